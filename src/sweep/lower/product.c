#include "sweep/lower/product.h"

#include "sweep/lower/build.h"

static ur_term high_half(ur_graph *graph, ur_term x) {
  return ur_term_with(graph, UR_OP_SHR, x, 32);
}

static ur_term low_half(ur_graph *graph, ur_term x) {
  return ur_term_with(graph, UR_OP_AND, x, UINT32_MAX);
}

static ur_term multiply_add(ur_graph *graph, ur_term x, ur_term y, ur_term addend) {
  return ur_term_apply(graph, UR_OP_ADD, ur_term_apply(graph, UR_OP_MUL, x, y), addend);
}

// A product of two halves has room for two more halves, so no sum here wraps.
ur_term ur_lower_high_product(ur_graph *graph, ur_term x, ur_term y, uint64_t addend) {
  ur_term x_low = low_half(graph, x);
  ur_term x_high = high_half(graph, x);
  ur_term y_low = low_half(graph, y);
  ur_term y_high = high_half(graph, y);
  ur_term bottom = multiply_add(graph, x_low, y_low,
                                ur_term_constant(graph, UR_UINT_TYPE(64), (uint32_t)addend));
  ur_term carry = ur_term_with(graph, UR_OP_ADD, high_half(graph, bottom), addend >> 32);
  ur_term left = multiply_add(graph, x_low, y_high, carry);
  ur_term right = multiply_add(graph, x_high, y_low, low_half(graph, left));
  ur_term top = multiply_add(graph, x_high, y_high, high_half(graph, left));
  return ur_term_apply(graph, UR_OP_ADD, top, high_half(graph, right));
}
