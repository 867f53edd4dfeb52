// Proposes the candidates of a coset one by one.
#include <math.h>

#include "solve/method.h"

enum { POLL_EVERY = 1 << 12, LARGE_COSET_DIRECTIONS = 28 };

static const double CALL_SECONDS = 2e-6; // Placing a kernel's lanes for one coset.

ur_work ur_coset_progress(const ur_coset *coset, double done) {
  bool is_large = coset->count >= LARGE_COSET_DIRECTIONS;
  return (ur_work){"search", is_large ? done : 0, is_large ? exp2(coset->count) : 0, 0};
}

// In Gray code order, each differs from the last by one direction.
static ur_status propose_each(const ur_sink *sink, const ur_problem *problem, const ur_coset *coset,
                              ur_value *candidate) {
  size_t width = problem->space->axes.count;
  uint64_t total = (uint64_t)1 << coset->count;
  memcpy(candidate, coset->base, width * sizeof *candidate);
  for (uint64_t done = 1;; done++) {
    if (ur_space_has(problem->space, candidate))
      UR_TRY(sink->propose(sink->context, 0, candidate));
    if (done == total)
      return UR_OK;
    if (done % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(problem->host, ur_coset_progress(coset, (double)done), NULL));
    for (size_t i = 0; i < width; i++)
      candidate[i] ^= coset->directions[ur_trailing_zeros(done) * width + i];
  }
}

ur_status ur_sink_propose_each(const ur_sink *sink, const ur_problem *problem,
                               const ur_coset *coset) {
  ur_value *candidate = calloc(problem->space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? propose_each(sink, problem, coset, candidate) : UR_ERR_MEMORY;
  free(candidate);
  return status;
}

ur_status ur_sink_propose_coset(const ur_sink *sink, const ur_problem *problem,
                                const ur_coset *coset) {
  return sink->propose_coset ? sink->propose_coset(sink->context, coset)
                             : ur_sink_propose_each(sink, problem, coset);
}

double ur_coset_seconds(double cosets, unsigned count) {
  double swept = CALL_SECONDS + exp2(count) * UR_COSET_KERNEL_SECONDS;
  return fmin(cosets * exp2(count) * UR_REPLAY_SECONDS, UR_COSET_SETUP_SECONDS + cosets * swept);
}
