// Runs tests on every candidate of a coset.
//
// Each lane takes a part of the coset, and walks the first few directions within it. Where a lane
// starts is an input, so one kernel serves all cosets that begin with the same directions.
#ifndef UR_SWEEP_COSET_COSET_KERNEL_H
#define UR_SWEEP_COSET_COSET_KERNEL_H

#include "sweep/walk/layout.h"

typedef struct ur_coset_kernel ur_coset_kernel;

// Whether cosets with so many directions go on the problem's device. A call there takes as long as
// the CPU does over a smaller one.
static inline bool ur_coset_is_for_device(const ur_problem *problem, unsigned count) {
  return problem->offload && count >= 17;
}

// As ur_coset_seconds, on the problem's device if they go there.
double ur_coset_seconds_for(const ur_problem *problem, double cosets, unsigned count);

// Compiles as many of the tests as fit, for cosets like this one. They are terms of `graph`, which
// grows, on the inputs of a layout from ur_layout_trace_open. UR_ERR_LIMIT if none fits, and
// UR_ERR_SYSTEM when there is no compiler. The caller frees *out, even on failure.
ur_status ur_coset_kernel_new(ur_coset_kernel **out, ur_graph *graph, const ur_layout *layout,
                              const ur_kernel_test *tests, size_t test_count, const ur_coset *like,
                              ur_diag *diag);
void ur_coset_kernel_free(ur_coset_kernel *kernel);

bool ur_coset_kernel_serves(const ur_coset_kernel *kernel, const ur_coset *coset);

// Gives the sink's `propose` each candidate that passes the compiled tests, in the space or not,
// from the problem's threads. Sets no diagnostic.
ur_status ur_coset_kernel_run(const ur_coset_kernel *kernel, const ur_coset *coset,
                              const ur_sink *sink);

#endif
