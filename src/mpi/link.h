// unroll's transport over MPI. No call waits, since Open MPI's blocking calls spin on a core.
#ifndef UR_MPI_LINK_H
#define UR_MPI_LINK_H

#include "unroll/cluster.h"

typedef struct mpi_parcel mpi_parcel;

// Zero-initialise. Both lists are oldest first.
typedef struct {
  mpi_parcel *sending, *arriving, *delivered;
} mpi_link;

// Over MPI_COMM_WORLD, with no threads set.
ur_transport mpi_link_transport(mpi_link *link);

// Waits until all that was sent has left.
void mpi_link_close(mpi_link *link);

#endif
