// The inside of a ur_linear, shared by the files that hold its rules.
#ifndef UR_STREAM_READER_H
#define UR_STREAM_READER_H

#include "stream/form.h"
#include "stream/linear.h"
#include "term/range.h"

// What is known of an integer term.
typedef struct {
  ur_form value;
  ur_range range; // Within the node's own.
} ur_reading;

typedef struct {
  ur_affine affine;
  uint32_t first, count; // In `atoms`.
} ur_kept_form;

typedef struct {
  ur_kept_form value;
  ur_range range;
  ur_value ones;   // The bits that can be set.
  uint32_t spread; // From 1, in `spreads`, if it may have wrapped by less than a whole turn.
} ur_kept_reading;

typedef struct {
  ur_value base;
  ur_u128 width;
  ur_kept_form offset;
} ur_kept_spread;

struct ur_linear {
  const ur_graph *graph;
  ur_term x;
  ur_u128 modulus;
  UR_LIST(uint32_t) places; // For each term, from 1, in `readings`; 0 until it is read.
  UR_LIST(ur_kept_reading) readings;
  UR_LIST(ur_kept_spread) spreads;
  UR_LIST(ur_atom) atoms;
  UR_LIST(ur_term) pending;
};

// These four are for terms that have been read.
ur_range ur_linear_range_of(const ur_linear *linear, ur_term term);
void ur_linear_value_of(ur_form *out, const ur_linear *linear, ur_term term);
// With `exact`, the spread gives the term's value itself, in any wider type too. Otherwise it may
// be that of the arithmetic before it wrapped.
void ur_linear_spread_of(ur_spread *out, const ur_linear *linear, ur_term term, bool exact);
// Sets *out to the value of `base` plus d, and narrows its range. False, leaving the range alone,
// when that is right only up to a multiple of 2^bits.
bool ur_linear_settle(ur_reading *out, const ur_spread *spread, ur_scalar type, ur_u128 m);

// The integer term that a condition compares with a constant, or UR_NO_TERM.
ur_term ur_linear_compared(const ur_graph *graph, ur_term condition);
// Reads a CHOICE, once its sides and its compared term have been read.
void ur_linear_read_choice(ur_reading *out, const ur_linear *linear, const ur_node *node);

// Reads t < 0 ? t + addend : t, for a signed term that has been read, if nothing overflows.
bool ur_linear_read_correction(ur_reading *out, const ur_linear *linear, ur_term term,
                               ur_value addend);
// Reads an operation that is one of a few idioms. It may narrow the range even when it is not.
bool ur_linear_read_idiom(ur_reading *out, const ur_linear *linear, const ur_node *node);

static inline bool ur_can_be_negative(ur_scalar type, ur_range range) {
  return !ur_range_is_natural(type, range);
}

static inline bool ur_is_integer_term(const ur_graph *graph, ur_term term) {
  return ur_node_of(graph, term)->type.kind != UR_FLOAT;
}

// An operation whose second operand is a constant.
static inline bool ur_is_op_with(const ur_graph *graph, ur_term term, ur_op op) {
  return ur_is_op(graph, term, op) && ur_is_constant(graph, ur_node_of(graph, term)->b);
}

// A cast between integers that keeps the low bits.
static inline bool ur_is_integer_cast(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  return (ur_is_op(graph, term, UR_OP_CONVERT) || ur_is_op(graph, term, UR_OP_BITCAST)) &&
         node->type.kind != UR_BOOL && node->type.kind != UR_FLOAT &&
         ur_is_integer_term(graph, node->a);
}

// k, when the term is a & (2^k - 1) for some k below its width; else 0.
static inline unsigned ur_low_mask_bits(const ur_graph *graph, ur_term term) {
  if (!ur_is_op_with(graph, term, UR_OP_AND))
    return 0;
  const ur_node *node = ur_node_of(graph, term);
  ur_value mask = ur_constant_of(graph, node->b);
  unsigned bits = ur_bit_length(mask);
  return mask == ur_mask(bits) && bits < node->type.bits ? bits : 0;
}

#endif
