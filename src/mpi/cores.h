// Shares each host's cores among its ranks.
#ifndef UR_MPI_CORES_H
#define UR_MPI_CORES_H

#include "unroll/cluster.h"

// Unless told otherwise, mpirun binds a rank to one core or socket, which would leave the others
// idle. This undoes that. Call it before any thread starts.
void mpi_undo_default_binding(void);

// Sets `threads` and `all_threads`. Every rank must call it.
void mpi_share_cores(ur_transport *transport);

#endif
