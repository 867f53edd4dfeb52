// An error in MPI itself ends the job, which is its default, so no status is checked.
#include "link.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TAG = 0, CLOSING_NAP_NANOSECONDS = 1000000 };

struct mpi_parcel {
  mpi_parcel *next;
  MPI_Request request;
  int peer, length;
  char bytes[];
};

static mpi_parcel *append(mpi_parcel **list, int peer, int length) {
  mpi_parcel *parcel = malloc(sizeof *parcel + (size_t)length);
  if (!parcel)
    return NULL;
  parcel->next = NULL;
  parcel->peer = peer;
  parcel->length = length;
  while (*list)
    list = &(*list)->next;
  return *list = parcel;
}

static bool is_through(mpi_parcel *parcel) {
  int is_done = 0;
  MPI_Test(&parcel->request, &is_done, MPI_STATUS_IGNORE);
  return is_done;
}

static mpi_parcel *remove_at(mpi_parcel **place) {
  mpi_parcel *parcel = *place;
  *place = parcel->next;
  return parcel;
}

static void drop_sent(mpi_link *link) {
  for (mpi_parcel **place = &link->sending; *place;) {
    if (is_through(*place))
      free(remove_at(place));
    else
      place = &(*place)->next;
  }
}

// The analyser expects a wait for each request in the function that makes it.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
static bool start_sending(void *context, unsigned to, const void *bytes, size_t length) {
  mpi_link *link = context;
  mpi_parcel *parcel = length <= INT_MAX ? append(&link->sending, (int)to, (int)length) : NULL;
  if (!parcel)
    return false;
  memcpy(parcel->bytes, bytes, length);
  MPI_Isend(parcel->bytes, parcel->length, MPI_BYTE, parcel->peer, TAG, MPI_COMM_WORLD,
            &parcel->request);
  return true;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

// A probe looks first and only then lets MPI make progress, so one that fails is made again.
static bool start_receiving(mpi_link *link) {
  int has_come = 0, length = 0;
  MPI_Message message;
  MPI_Status status;
  for (int tries = 0; tries < 2 && !has_come; tries++)
    MPI_Improbe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &has_come, &message, &status);
  if (!has_come)
    return true;
  MPI_Get_count(&status, MPI_BYTE, &length);
  mpi_parcel *parcel = append(&link->arriving, status.MPI_SOURCE, length);
  if (parcel)
    MPI_Imrecv(parcel->bytes, length, MPI_BYTE, &message, &parcel->request);
  return parcel != NULL;
}

static bool is_first_from_peer(const mpi_link *link, const mpi_parcel *parcel) {
  const mpi_parcel *first = link->arriving;
  while (first->peer != parcel->peer)
    first = first->next;
  return first == parcel;
}

// A long message needs its sender's help to arrive, and other ranks' may pass it meanwhile.
static ur_status receive(void *context, ur_message *out) {
  mpi_link *link = context;
  free(link->delivered);
  link->delivered = NULL;
  drop_sent(link);
  if (!start_receiving(link))
    return UR_ERR_MEMORY;
  for (mpi_parcel **place = &link->arriving; *place; place = &(*place)->next) {
    if (is_first_from_peer(link, *place) && is_through(*place)) {
      const mpi_parcel *parcel = link->delivered = remove_at(place);
      *out = (ur_message){(unsigned)parcel->peer, parcel->bytes, (size_t)parcel->length};
      return UR_OK;
    }
  }
  return UR_NO;
}

ur_transport mpi_link_transport(mpi_link *link) {
  int rank = 0, size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return (ur_transport){.rank = (unsigned)rank,
                        .size = (unsigned)size,
                        .context = link,
                        .send = start_sending,
                        .receive = receive};
}

void mpi_link_close(mpi_link *link) {
  for (drop_sent(link); link->sending; drop_sent(link))
    nanosleep(&(struct timespec){.tv_nsec = CLOSING_NAP_NANOSECONDS}, NULL);
  free(link->delivered);
  link->delivered = NULL;
}
