// A transport between threads of one process.
#ifndef UR_CLUSTER_MAILROOM_H
#define UR_CLUSTER_MAILROOM_H

#include "unroll/cluster.h"

typedef struct ur_mailroom ur_mailroom;

// NULL when there is no memory.
ur_mailroom *ur_mailroom_new(unsigned size);
void ur_mailroom_free(ur_mailroom *room);

// For one thread at a time. Every rank is taken to have `threads`.
ur_transport ur_mailroom_transport(ur_mailroom *room, unsigned rank, unsigned threads);

// From now on every send and receive fails.
void ur_mailroom_close(ur_mailroom *room);

#endif
