// Reads terms as multiplier * x + increment modulo m, for one integer input x.
#ifndef UR_STREAM_LINEAR_H
#define UR_STREAM_LINEAR_H

#include "base/modular.h"
#include "term/term.h"

// "Value" below is the integer that a term's type gives it, so a signed one may be negative.
// The modulus is at least 2; 0 stands for 2^128.
typedef struct ur_linear ur_linear;

// The reader remembers what it has worked out, and follows the graph as that grows.
ur_status ur_linear_new(ur_linear **out, const ur_graph *graph, ur_term x, ur_u128 modulus,
                        ur_diag *diag);
void ur_linear_free(ur_linear *linear);

// True when value(term) = out->multiplier * value(x) + out->increment (mod m) is proved, for every
// x in the input's range. False says nothing.
bool ur_linear_form(ur_affine *out, ur_linear *linear, ur_term term);

// The keys that a term can take. The reader sees through more conditions than the graph does, so
// this may be narrower than the node's range.
ur_range ur_linear_range(ur_linear *linear, ur_term term);

enum { UR_MAX_MODULI = 48 };

// Lists moduli that the constants nearest to `next` suggest, largest first, and gives their number.
size_t ur_linear_moduli(ur_u128 out[UR_MAX_MODULI], const ur_graph *graph, ur_term next);

// Finds the largest modulus under which `next`, the new value of x, has a form, and under which
// the term's range holds at most `modulus` values, so that its residue fixes it. It tries
// ur_linear_moduli and the powers of two up to the size of the term's type.
bool ur_linear_modulus(ur_u128 *modulus, const ur_graph *graph, ur_term x, ur_term next);

#endif
