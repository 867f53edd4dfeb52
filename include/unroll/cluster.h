// Spreads "find", "crack" and "odds" over several processes, by any means of sending messages.
//
// Rank 0 asks its queries as usual, and gets the answers that one machine would give. The other
// ranks call ur_cluster_work, and are sent all that they need, files included.
#ifndef UNROLL_CLUSTER_H
#define UNROLL_CLUSTER_H

#include <stdbool.h>
#include <stddef.h>

#include "unroll/status.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default) // All else in the library is hidden.
#endif

struct ur_query; // From unroll.h.
typedef struct ur_cluster ur_cluster;

typedef struct ur_message {
  unsigned from;
  const void *bytes;
  size_t length;
} ur_message;

// Messages from one rank to another arrive whole and in order. Neither function may wait for
// another rank. They are called only on the thread that called the library.
typedef struct ur_transport {
  unsigned rank, size;
  // How many threads this rank should use, and all ranks together, unless "threads" is set.
  unsigned threads, all_threads;
  void *context;
  // Takes a copy of the bytes. False if it cannot.
  bool (*send)(void *context, unsigned to, const void *bytes, size_t length);
  // UR_OK with a message, which lasts until the next `receive`; UR_NO if none has come; else a
  // failure. It is called every few milliseconds, which lets a transport carry on with its sends.
  ur_status (*receive)(void *context, ur_message *out);
} ur_transport;

// For rank 0. The transport is copied. NULL when there is no memory.
ur_cluster *ur_cluster_new(const ur_transport *transport);

// Dismisses the other ranks, and waits until each has answered. Takes NULL.
void ur_cluster_free(ur_cluster *cluster);

// The query's long searches go to the cluster, which serves one query at a time. NULL ends that.
void ur_query_set_cluster(struct ur_query *query, ur_cluster *cluster);

// For every other rank: works until it is dismissed. Trouble with a search goes to rank 0, so this
// fails only if the transport does. The caller must then end the job, or rank 0 waits for ever.
ur_status ur_cluster_work(const ur_transport *transport);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
