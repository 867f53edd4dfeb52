// Proposes the candidates of a coset one by one.
#include <math.h>

#include "solve/method.h"

enum { POLL_EVERY = 1 << 12 };

static bool is_in_space(const ur_space *space, const ur_value *candidate) {
  for (size_t i = 0; i < space->axes.count; i++)
    if (!ur_range_has(space->axes.items[i].range, ur_key(space->axes.items[i].type, candidate[i])))
      return false;
  return true;
}

// In Gray code order, each differs from the last by one direction.
static ur_status propose_each(const ur_sink *sink, const ur_problem *problem, const ur_coset *coset,
                              ur_value *candidate) {
  size_t width = problem->space->axes.count;
  uint64_t total = (uint64_t)1 << coset->count;
  memcpy(candidate, coset->base, width * sizeof *candidate);
  for (uint64_t done = 1;; done++) {
    if (is_in_space(problem->space, candidate))
      UR_TRY(sink->propose(sink->context, 0, candidate));
    if (done == total)
      return UR_OK;
    if (done % POLL_EVERY == 0)
      UR_TRY(
          ur_host_poll(problem->host, (ur_work){"search", (double)done, (double)total, 0}, NULL));
    for (size_t i = 0; i < width; i++)
      candidate[i] ^= coset->directions[ur_trailing_zeros(done) * width + i];
  }
}

ur_status ur_sink_propose_coset(const ur_sink *sink, const ur_problem *problem,
                                const ur_coset *coset) {
  if (sink->propose_coset)
    return sink->propose_coset(sink->context, coset);
  ur_value *candidate = calloc(problem->space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? propose_each(sink, problem, coset, candidate) : UR_ERR_MEMORY;
  free(candidate);
  return status;
}

double ur_coset_seconds(double cosets, unsigned count) {
  return cosets * exp2(count) * UR_REPLAY_SECONDS;
}
