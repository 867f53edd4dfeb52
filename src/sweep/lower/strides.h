// Finds the integer terms that grow by the same amount in every round.
#ifndef UR_SWEEP_LOWER_STRIDES_H
#define UR_SWEEP_LOWER_STRIDES_H

#include "sweep/lower/editor.h"

// By term: a uniform term of its type that it grows by, wrapping as it must, or UR_NO_TERM. NULL
// when the pass has failed.
ur_term *ur_find_strides(const ur_editor *editor);

// True when the term's range proves that its value grows by the constant *out, and never wraps.
bool ur_exact_stride(ur_i128 *out, const ur_graph *graph, ur_term term, ur_term stride);

#endif
