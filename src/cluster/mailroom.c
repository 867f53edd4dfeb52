#include "cluster/mailroom.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct letter {
  struct letter *next;
  ur_message message;
  char bytes[];
} letter;

typedef struct {
  ur_mailroom *room;
  letter *oldest, *newest;
  letter *delivered; // Its reader has it until the next.
} mailbox;

struct ur_mailroom {
  unsigned size;
  pthread_mutex_t lock; // Guards the rest.
  bool is_closed;
  mailbox boxes[];
};

ur_mailroom *ur_mailroom_new(unsigned size) {
  ur_mailroom *room = calloc(1, sizeof *room + size * sizeof(mailbox));
  if (!room)
    return NULL;
  room->size = size;
  room->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  for (unsigned i = 0; i < size; i++)
    room->boxes[i].room = room;
  return room;
}

static letter *take_oldest(mailbox *box) {
  free(box->delivered);
  box->delivered = box->oldest;
  if (box->oldest)
    box->oldest = box->oldest->next;
  return box->delivered;
}

void ur_mailroom_free(ur_mailroom *room) {
  if (!room)
    return;
  for (unsigned i = 0; i < room->size; i++)
    while (take_oldest(&room->boxes[i]))
      continue;
  pthread_mutex_destroy(&room->lock);
  free(room);
}

void ur_mailroom_close(ur_mailroom *room) {
  pthread_mutex_lock(&room->lock);
  room->is_closed = true;
  pthread_mutex_unlock(&room->lock);
}

static bool post(void *context, unsigned to, const void *bytes, size_t length) {
  const mailbox *own = context;
  ur_mailroom *room = own->room;
  letter *added = malloc(sizeof *added + length);
  if (!added)
    return false;
  added->next = NULL;
  added->message = (ur_message){(unsigned)(own - room->boxes), added->bytes, length};
  memcpy(added->bytes, bytes, length);
  mailbox *box = &room->boxes[to];
  pthread_mutex_lock(&room->lock);
  *(box->oldest ? &box->newest->next : &box->oldest) = added;
  box->newest = added;
  bool is_open = !room->is_closed;
  pthread_mutex_unlock(&room->lock);
  return is_open;
}

static ur_status collect(void *context, ur_message *out) {
  mailbox *box = context;
  pthread_mutex_lock(&box->room->lock);
  const letter *taken = take_oldest(box);
  ur_status status = box->room->is_closed ? UR_ERR_SYSTEM : taken ? UR_OK : UR_NO;
  pthread_mutex_unlock(&box->room->lock);
  if (taken)
    *out = taken->message;
  return status;
}

ur_transport ur_mailroom_transport(ur_mailroom *room, unsigned rank, unsigned threads) {
  return (ur_transport){.rank = rank,
                        .size = room->size,
                        .threads = threads,
                        .all_threads = threads * room->size,
                        .context = &room->boxes[rank],
                        .send = post,
                        .receive = collect};
}
