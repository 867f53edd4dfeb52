// Reads a choice such as t < 0 ? t + m : t. Each side is read under what the condition says there.
#include "stream/reader.h"

enum { MAX_DEPTH = 6 }; // Operations between a side, or a condition, and the term that they share.

// A condition as "the key of `term` lies in `keys`".
typedef struct {
  ur_term term;
  ur_range keys;
} comparison;

// What holds of one term on one side.
typedef struct {
  ur_term term;
  ur_spread spread;
} fact;

typedef struct {
  ur_reading reading;
  bool is_possible;
  bool is_pinned; // The compared term has one value here, so `zero` is 0.
  ur_form zero;
} side;

// (t & 2^k) == 0, where no higher bit of t can be set.
static bool read_top_bit_test(comparison *out, const ur_graph *graph, const ur_node *test) {
  if (!ur_is_op_with(graph, test->a, UR_OP_AND) || ur_constant_of(graph, test->b))
    return false;
  const ur_node *masked = ur_node_of(graph, test->a);
  ur_value bit = ur_constant_of(graph, masked->b);
  ur_range range = ur_node_of(graph, masked->a)->range;
  ur_u128 zero = ur_key(masked->type, 0);
  if (ur_popcount(bit) != 1 ||
      (bit != ur_sign_bit(masked->type) && (range.low < zero || (range.high - zero) / 2 >= bit)))
    return false;
  *out = (comparison){masked->a, {zero, zero + (bit - 1)}};
  return true;
}

static comparison read_comparison(const ur_graph *graph, ur_term condition) {
  const ur_node *node = ur_node_of(graph, condition);
  comparison result = {UR_NO_TERM, {0, 0}};
  if (node->kind != UR_TERM_OP || !ur_op_compares(node->op) || !ur_is_integer_term(graph, node->a))
    return result;
  const ur_node *a = ur_node_of(graph, node->a);
  const ur_node *b = ur_node_of(graph, node->b);
  ur_u128 last = ur_mask(a->type.bits);
  if (node->op == UR_OP_LT && b->kind == UR_TERM_CONSTANT && b->range.low > 0)
    return (comparison){node->a, {0, b->range.low - 1}};
  if (node->op == UR_OP_LT && a->kind == UR_TERM_CONSTANT && a->range.low < last)
    return (comparison){node->b, {a->range.low + 1, last}};
  if (node->op == UR_OP_EQ && b->kind == UR_TERM_CONSTANT &&
      !read_top_bit_test(&result, graph, node))
    return (comparison){node->a, b->range};
  return result;
}

ur_term ur_linear_compared(const ur_graph *graph, ur_term condition) {
  return read_comparison(graph, condition).term;
}

// Moves a fact down through added constants and casts that lose nothing.
static void push_down(fact *known, const ur_linear *linear) {
  const ur_graph *graph = linear->graph;
  for (unsigned i = 0; i < MAX_DEPTH && known->term != linear->x; i++) {
    const ur_node *node = ur_node_of(graph, known->term);
    if (ur_is_op_with(graph, known->term, UR_OP_ADD))
      known->spread.base -= ur_constant_of(graph, node->b);
    else if (!ur_is_integer_cast(graph, known->term) ||
             ur_node_of(graph, node->a)->type.bits > node->type.bits)
      return;
    known->term = node->a;
  }
}

// Makes a spread that is right in `type` right in wider types too.
static bool widen(ur_spread *spread, ur_scalar type) {
  spread->base = (ur_value)ur_as_integer(type, spread->base & ur_mask(type.bits));
  return ur_spread_fits(spread, type);
}

// False unless `term` is the fact's own, after some added constants, casts and masks.
static bool spread_under(ur_spread *out, const ur_graph *graph, const fact *known, ur_term term,
                         unsigned depth) {
  if (term == known->term) {
    *out = known->spread;
    return true;
  }
  const ur_node *node = ur_node_of(graph, term);
  unsigned masked = ur_low_mask_bits(graph, term);
  bool adds = ur_is_op_with(graph, term, UR_OP_ADD);
  if (!depth || !(adds || masked || ur_is_integer_cast(graph, term)) ||
      !spread_under(out, graph, known, node->a, depth - 1))
    return false;
  if (adds)
    out->base += ur_constant_of(graph, node->b);
  ur_scalar from = masked ? UR_UINT_TYPE(masked) : ur_node_of(graph, node->a)->type;
  return from.bits >= node->type.bits || widen(out, from);
}

// Reads `term` where the comparison's keys hold. They may run past the last key to the first.
static void read_side(side *out, const ur_linear *linear, ur_term term, comparison holds) {
  const ur_graph *graph = linear->graph;
  ur_u128 m = linear->modulus;
  ur_linear_value_of(&out->reading.value, linear, term);
  out->reading.range = ur_linear_range_of(linear, term);
  out->is_possible = true;
  out->is_pinned = false;
  if (holds.term == UR_NO_TERM)
    return;
  fact known;
  known.term = holds.term;
  ur_linear_spread_of(&known.spread, linear, holds.term, false);
  out->is_possible =
      ur_spread_narrow(&known.spread, ur_node_of(graph, holds.term)->type, holds.keys, m);
  out->is_pinned = known.spread.width == 0;
  out->zero = known.spread.offset;
  push_down(&known, linear);
  ur_spread spread;
  ur_scalar type = ur_node_of(graph, term)->type;
  if (spread_under(&spread, graph, &known, term, MAX_DEPTH) && ur_spread_fits(&spread, type))
    ur_linear_settle(&out->reading, &spread, type, m);
}

// Whether the other side's form is right on this side too, as in i == 99 ? 0 : i + 1.
static bool agrees(const side *here, const side *other, ur_u128 m) {
  const ur_u128 weights[] = {0, 1, m - 1};
  for (unsigned i = 0; i < (here->is_pinned ? UR_COUNT_OF(weights) : 1); i++) {
    ur_form difference = here->reading.value;
    ur_form_add(&difference, &other->reading.value, m - 1, m);
    if (weights[i])
      ur_form_add(&difference, &here->zero, weights[i], m);
    if (ur_form_vanishes(&difference, m))
      return true;
  }
  return false;
}

void ur_linear_read_choice(ur_reading *out, const ur_linear *linear, const ur_node *node) {
  comparison holds = read_comparison(linear->graph, node->a);
  comparison fails = {holds.term, {holds.keys.high + 1, holds.keys.low - 1}};
  side yes;
  side no;
  read_side(&yes, linear, node->b, holds);
  read_side(&no, linear, node->c, fails);
  if (!yes.is_possible || !no.is_possible) {
    *out = yes.is_possible ? yes.reading : no.reading;
    return;
  }
  out->range = ur_range_hull(yes.reading.range, no.reading.range);
  if (agrees(&yes, &no, linear->modulus))
    out->value = no.reading.value;
  else if (agrees(&no, &yes, linear->modulus))
    out->value = yes.reading.value;
}

static bool read_corrected_side(side *out, const ur_linear *linear, ur_term term, ur_range keys,
                                ur_value addend) {
  ur_scalar type = ur_node_of(linear->graph, term)->type;
  ur_spread spread;
  ur_linear_spread_of(&spread, linear, term, false);
  out->is_pinned = false;
  out->reading.range = ur_full_range(type);
  if (!ur_spread_narrow(&spread, type, keys, linear->modulus))
    return false;
  spread.base += addend;
  return ur_linear_settle(&out->reading, &spread, type, linear->modulus);
}

bool ur_linear_read_correction(ur_reading *out, const ur_linear *linear, ur_term term,
                               ur_value addend) {
  ur_scalar type = ur_node_of(linear->graph, term)->type;
  ur_u128 zero = ur_key(type, 0);
  side yes;
  side no;
  if (!read_corrected_side(&yes, linear, term, (ur_range){0, zero - 1}, addend) ||
      !read_corrected_side(&no, linear, term, (ur_range){zero, ur_mask(type.bits)}, 0))
    return false;
  out->range = ur_range_hull(yes.reading.range, no.reading.range);
  if (agrees(&yes, &no, linear->modulus))
    out->value = no.reading.value;
  return true;
}
