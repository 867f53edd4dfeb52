// A member's side of the protocol: takes a job, and works on the ranges that it is handed.
#ifndef UR_CLUSTER_MEMBER_H
#define UR_CLUSTER_MEMBER_H

#include "cluster/wire.h"

typedef struct ur_member ur_member;

// Works its way from the question to ur_member_serve. The question lasts only until the member is
// first polled.
typedef ur_status ur_take_job_fn(ur_member *member, ur_reader question, ur_diag *diag);

// Takes jobs until it is dismissed. Fails only if the transport does.
ur_status ur_member_run(const ur_transport *transport, ur_take_job_fn *take_job);

unsigned ur_member_threads(const ur_member *member);

// Whether this is the search that rank 0 has. One question may hold several.
bool ur_member_is_asked(ur_member *member, const char *identity);

// For the host's callbacks. False once the job has ended. Rank 0 gives the warnings that come
// before ur_member_is_asked itself, so those are dropped.
bool ur_member_poll(ur_member *member);
void ur_member_warn(ur_member *member, const ur_diag *warning);

// Work on a range should be cut short past either of these.
enum { UR_REPORT_BYTES = 1 << 18 };
#define UR_LONGEST_RANGE_SECONDS (4 * UR_RANGE_SECONDS)

typedef struct {
  double pace;    // Candidates a second, as estimated.
  uint64_t grain; // Ranges are best a multiple of this.
  // Tries candidates from `first` on, and writes its findings. It may lower *count to as many as it
  // has tried, which is 0 only on failure. A verdict comes after those candidates, and their
  // findings count.
  ur_status (*work)(void *context, ur_u128 first, uint64_t *count, ur_buf *findings, ur_diag *diag);
  void *context;
} ur_service;

// Never gives UR_OK: UR_ERR_CANCELLED when rank 0 has ended the job.
ur_status ur_member_serve(ur_member *member, const ur_service *service, ur_diag *diag);

#endif
