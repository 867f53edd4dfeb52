// Estimates the chance that a bool holds, for inputs that are uniform over their ranges.
#ifndef UR_SWEEP_WALK_SAMPLER_H
#define UR_SWEEP_WALK_SAMPLER_H

#include "base/arena.h"
#include "term/term.h"

enum { UR_SAMPLES = 64 };

// Values to use for the first `count` inputs: values[sample * count + input].
typedef struct {
  const ur_value *values;
  size_t count;
} ur_chosen_samples;

// Keeps each term's values at fixed samples. Set `graph`, and `chosen` if any are, and zero the
// rest; the graph may grow.
typedef struct {
  const ur_graph *graph;
  ur_chosen_samples chosen;
  UR_LIST(ur_value *) rows; // By term; NULL until it is needed.
  UR_LIST(ur_term) stack;
  ur_arena arena;
} ur_sampler;

#define UR_ALL_SAMPLES UINT64_MAX

typedef struct {
  double chance;
  uint64_t samples; // A bit for each of those asked about at which it holds.
  bool is_guess;    // Too few samples hold, and the ranges told nothing.
} ur_estimate;

// Among the samples in `given`, while enough of those are left, and else among all. A chance too
// small for samples to show comes from the ranges of the terms. UR_ERR_LIMIT when too many terms
// have been needed.
ur_status ur_sampler_estimate(ur_estimate *out, ur_sampler *sampler, ur_term holds, uint64_t given,
                              ur_diag *diag);
void ur_sampler_release(ur_sampler *sampler);

#endif
