// Shorthands for matching and building integer terms.
#ifndef UR_SWEEP_LOWER_BUILD_H
#define UR_SWEEP_LOWER_BUILD_H

#include "term/range.h"
#include "term/term.h"

// By value, because building a term moves the nodes.
static inline ur_node ur_node_at(const ur_graph *graph, ur_term term) {
  return *ur_node_of(graph, term);
}

static inline bool ur_is_integer(ur_scalar type) {
  return type.kind == UR_UNSIGNED || type.kind == UR_SIGNED;
}

// Matches `op`(x, constant), and leaves the outputs alone otherwise.
static inline bool ur_match_with(const ur_graph *graph, ur_term term, ur_op op, ur_term *x,
                                 ur_value *constant) {
  const ur_node *node = ur_node_of(graph, term);
  if (!ur_is_op(graph, term, op) || !ur_is_constant(graph, node->b))
    return false;
  *x = node->a;
  *constant = ur_constant_of(graph, node->b);
  return true;
}

// Whether it converts one integer type to another.
static inline bool ur_is_integer_cast(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  return ur_is_op(graph, term, UR_OP_CONVERT) && ur_is_integer(node->type) &&
         ur_is_integer(ur_node_of(graph, node->a)->type);
}

// Whether every value of an integer term is one of the type `to`.
static inline bool ur_term_fits(const ur_graph *graph, ur_term term, ur_scalar to) {
  const ur_node *node = ur_node_of(graph, term);
  return ur_range_fits(node->type, node->range, to);
}

static inline bool ur_is_natural(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  return ur_range_is_natural(node->type, node->range);
}

// The greatest value of a natural term.
static inline ur_u128 ur_greatest(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  return ur_from_key(node->type, node->range.high);
}

static inline ur_term ur_as_unsigned(ur_graph *graph, unsigned bits, ur_term a) {
  return ur_term_convert(graph, UR_UINT_TYPE(bits), a);
}

// An operation whose result has the type of its operands.
static inline ur_term ur_term_apply(ur_graph *graph, ur_op op, ur_term a, ur_term b) {
  return ur_term_op(graph, op, ur_node_of(graph, a)->type, a, b);
}

#endif
