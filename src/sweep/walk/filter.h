// A search's space and first entries, as the tests of a kernel.
#ifndef UR_SWEEP_WALK_FILTER_H
#define UR_SWEEP_WALK_FILTER_H

#include "sweep/walk/layout.h"

// Kernels count the turns only of kept loops, so under a smaller budget they could finish a
// candidate that the interpreter does not.
#define UR_LEAST_FILTER_BUDGET (UR_DEFAULT_BUDGET / 100)

// What is true of the tests up to one.
typedef struct {
  double survivors; // The estimated share of candidates that pass them.
  size_t entries;   // How many they come from.
  size_t terms;     // How many tracing those made: a measure of the interpreter's work.
} ur_filter_mark;

// Each test alone passes every candidate that fits, or that would use up the step budget.
typedef struct {
  ur_graph graph;
  ur_layout layout;
  UR_LIST(ur_kernel_test) tests;
  UR_LIST(ur_filter_mark) marks; // One for each test.
  double few_survivors;          // No test is added past this share.
  bool skips_idle;               // See ur_needs_unless_idle.
} ur_filter;

// Takes entries until survivors are rare, or until one cannot be traced. The caller releases *out,
// even on failure.
ur_status ur_filter_trace(ur_filter *out, const ur_problem *problem, ur_diag *diag);
// The same on ur_layout_trace_open, with tests that tell apart candidates like the UR_SAMPLES
// `typical` ones. A `thorough` filter goes on well past rare survivors, for where tests may be far
// from independent.
ur_status ur_filter_trace_open(ur_filter *out, const ur_problem *problem, const ur_value *typical,
                               bool thorough, ur_diag *diag);
void ur_filter_release(ur_filter *filter);

// With only the first `test_count` tests.
ur_kernel_spec ur_filter_spec(const ur_filter *filter, size_t test_count);

#endif
