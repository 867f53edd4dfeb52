// Rank 0's link to the members. It is a member itself, on a thread of its own, so that the thread
// that hands out ranges is never busy with one.
#ifndef UR_CLUSTER_CLUSTER_H
#define UR_CLUSTER_CLUSTER_H

#include "cluster/member.h"

struct ur_cluster {
  ur_transport transport;
  uint64_t job; // The number of the latest.
  // Whoever asks a query sets these.
  ur_take_job_fn *take_job;
  ur_buf question; // What `take_job` needs to come to the same search.
  ur_buf warnings; // The messages of those that have been given.
  double power;    // How many times faster all ranks are than rank 0 alone.
};

// A cluster is not worth starting for less than this on one machine.
#define UR_WORTH_CLUSTER_SECONDS 0.1

#endif
