// Builds terms in canonical form. Each rewrite gives UR_NO_TERM when it does not apply.
#include "base/modular.h"
#include "term/graph.h"
#include "term/range.h"

// Nodes are passed by value, because building a term moves them.
static ur_node node_at(const ur_graph *graph, ur_term term) { return *ur_node_of(graph, term); }

// Matches `op`(x, constant).
static bool match_with(const ur_graph *graph, ur_term term, ur_op op, ur_term *x,
                       ur_value *constant) {
  const ur_node *node = ur_node_of(graph, term);
  if (!ur_is_op(graph, term, op) || !ur_is_constant(graph, node->b))
    return false;
  *x = node->a;
  *constant = ur_constant_of(graph, node->b);
  return true;
}

static bool are_opposite(const ur_graph *graph, ur_term a, ur_term b) {
  return (ur_is_op(graph, a, UR_OP_NOT) && ur_node_of(graph, a)->a == b) ||
         (ur_is_op(graph, b, UR_OP_NOT) && ur_node_of(graph, b)->a == a);
}

// Splits a term into x * multiplier + increment.
static ur_affine split_affine(const ur_graph *graph, ur_term term, ur_term *x) {
  ur_affine map = UR_AFFINE_IDENTITY;
  *x = term;
  match_with(graph, *x, UR_OP_ADD, x, &map.increment);
  match_with(graph, *x, UR_OP_MUL, x, &map.multiplier);
  return map;
}

static ur_term build_affine(ur_graph *graph, ur_term x, ur_affine map) {
  return ur_term_with(graph, UR_OP_ADD, ur_term_with(graph, UR_OP_MUL, x, map.multiplier),
                      map.increment);
}

// ((x * A + C) & M) * B + D, of which only bits within M are wanted, is one multiply-add of x.
static ur_term fold_masked_steps(ur_graph *graph, ur_term a, ur_value mask) {
  ur_term masked = UR_NO_TERM;
  ur_term inner = UR_NO_TERM;
  ur_term x = UR_NO_TERM;
  ur_value inner_mask = 0;
  ur_affine second = split_affine(graph, a, &masked);
  if (!match_with(graph, masked, UR_OP_AND, &inner, &inner_mask) || (mask & ~inner_mask))
    return UR_NO_TERM;
  ur_affine first = split_affine(graph, inner, &x);
  if (x == inner)
    return UR_NO_TERM;
  ur_term folded = build_affine(graph, x, ur_affine_then(first, second, mask + 1));
  return ur_term_with(graph, UR_OP_AND, folded, mask);
}

// Matches (high << count) | low, where `low` is below 2^count: two fields of one word.
static bool match_fields(const ur_graph *graph, ur_term term, ur_term *high, ur_term *low,
                         ur_value *count) {
  const ur_node *node = ur_node_of(graph, term);
  ur_term shifted = UR_NO_TERM;
  for (int side = 0; side < 2 && ur_is_op(graph, term, UR_OP_OR); side++) {
    *high = side ? node->a : node->b;
    *low = side ? node->b : node->a;
    ur_range range = ur_node_of(graph, *low)->range;
    if (match_with(graph, *high, UR_OP_SHL, &shifted, count) &&
        ur_range_is_natural(node->type, range) &&
        ur_from_key(node->type, range.high) >> *count == 0)
      return true;
  }
  return false;
}

static ur_term rewrite_mask(ur_graph *graph, ur_term a, ur_value mask) {
  ur_node node = node_at(graph, a);
  if (mask == ur_mask(node.type.bits))
    return a;
  ur_term high, low;
  ur_value count;
  if (match_fields(graph, a, &high, &low, &count) && mask >> count == 0)
    return ur_term_with(graph, UR_OP_AND, low, mask);
  if (!ur_is_power_of_two(mask + 1))
    return UR_NO_TERM;
  if (ur_range_is_natural(node.type, node.range) && ur_from_key(node.type, node.range.high) <= mask)
    return a;
  return fold_masked_steps(graph, a, mask);
}

// Multiplying out a sum that does not wrap would lose its range, so only a wrapping one is opened.
static ur_term rewrite_product(ur_graph *graph, ur_term a, ur_value factor, bool wraps) {
  ur_term x = UR_NO_TERM;
  ur_value addend = 0;
  if (factor == 1)
    return a;
  if (wraps && match_with(graph, a, UR_OP_ADD, &x, &addend))
    return build_affine(graph, x, (ur_affine){factor, addend * factor});
  return UR_NO_TERM;
}

static ur_term rewrite_division(ur_graph *graph, ur_op op, ur_term a, ur_value divisor) {
  ur_node node = node_at(graph, a);
  if (op == UR_OP_DIV && divisor == 1)
    return a;
  if (!ur_range_is_natural(node.type, node.range) ||
      ur_key(node.type, divisor) <= ur_key(node.type, 0))
    return UR_NO_TERM;
  if (op == UR_OP_REM && node.range.high < ur_key(node.type, divisor))
    return a;
  if (!ur_is_power_of_two(divisor))
    return UR_NO_TERM;
  return op == UR_OP_REM ? ur_term_with(graph, UR_OP_AND, a, divisor - 1)
                         : ur_term_with(graph, UR_OP_SHR, a, ur_trailing_zeros(divisor));
}

static ur_term rewrite_shift(ur_graph *graph, ur_op op, ur_term a, ur_value count) {
  ur_scalar type = ur_node_of(graph, a)->type;
  ur_term x = UR_NO_TERM;
  ur_value earlier = 0;
  if (count > ur_shift_mask(type))
    return ur_term_with(graph, op, a, count & ur_shift_mask(type));
  if (count == 0)
    return a;
  if (match_with(graph, a, op, &x, &earlier) && earlier + count < type.bits)
    return ur_term_with(graph, op, x, earlier + count);
  ur_term low;
  if (op == UR_OP_SHR && match_fields(graph, a, &x, &low, &earlier) && earlier <= count)
    return ur_term_with(graph, op, x, count);
  if (op == UR_OP_SHR && type.kind == UR_UNSIGNED && count < type.bits &&
      match_with(graph, a, UR_OP_SHL, &x, &earlier) && earlier == count)
    return ur_term_with(graph, UR_OP_AND, x, ur_mask(type.bits - (unsigned)count));
  return UR_NO_TERM;
}

static ur_term rewrite_equals(ur_graph *graph, ur_term a, ur_value value) {
  ur_node node = node_at(graph, a);
  if (node.type.kind == UR_BOOL)
    return value ? a : ur_term_not(graph, a);
  if (ur_is_op(graph, a, UR_OP_CONVERT) && ur_node_of(graph, node.a)->type.kind == UR_BOOL)
    return value ? node.a : ur_term_not(graph, node.a); // Other values fall outside its range.
  if (node.kind == UR_TERM_CHOICE && ur_is_constant(graph, node.b) && ur_is_constant(graph, node.c))
    return ur_term_choice(graph, node.a, ur_term_with(graph, UR_OP_EQ, node.b, value),
                          ur_term_with(graph, UR_OP_EQ, node.c, value));
  return UR_NO_TERM;
}

static bool associates(ur_op op) {
  return op == UR_OP_ADD || op == UR_OP_MUL || op == UR_OP_AND || op == UR_OP_OR || op == UR_OP_XOR;
}

static ur_term rewrite_with_constant(ur_graph *graph, ur_node node, ur_value constant) {
  ur_term x = UR_NO_TERM;
  ur_value earlier = 0;
  ur_u128 ones = ur_mask(node.type.bits);
  if (associates(node.op) && match_with(graph, node.a, node.op, &x, &earlier))
    return ur_term_with(graph, node.op, x,
                        ur_op_eval(node.op, node.type, node.type, earlier, constant));
  switch (node.op) {
  case UR_OP_SUB: return ur_term_with(graph, UR_OP_ADD, node.a, -constant);
  case UR_OP_XOR:
    if (constant == ones)
      return ur_term_not(graph, node.a);
    return constant == 0 ? node.a : UR_NO_TERM;
  case UR_OP_OR:
    if (constant == ones)
      return node.b;
    return constant == 0 ? node.a : UR_NO_TERM;
  case UR_OP_ADD:
  case UR_OP_ROTL:
  case UR_OP_ROTR: return constant == 0 ? node.a : UR_NO_TERM;
  case UR_OP_MUL:
    return rewrite_product(graph, node.a, constant, node.range.high - node.range.low == ones);
  case UR_OP_AND: return rewrite_mask(graph, node.a, constant);
  case UR_OP_DIV:
  case UR_OP_REM: return rewrite_division(graph, node.op, node.a, constant);
  case UR_OP_SHL:
  case UR_OP_SHR: return rewrite_shift(graph, node.op, node.a, constant);
  case UR_OP_EQ: return rewrite_equals(graph, node.a, constant);
  default: return UR_NO_TERM;
  }
}

// x - x / c * c is x % c.
static ur_term rewrite_difference(ur_graph *graph, ur_term a, ur_term b) {
  ur_term quotient = UR_NO_TERM;
  ur_term x = UR_NO_TERM;
  ur_value factor = 0;
  ur_value divisor = 0;
  if (match_with(graph, b, UR_OP_MUL, &quotient, &factor) &&
      match_with(graph, quotient, UR_OP_DIV, &x, &divisor) && x == a && factor == divisor)
    return ur_term_with(graph, UR_OP_REM, a, divisor);
  return UR_NO_TERM;
}

static ur_term rewrite_related_operands(ur_graph *graph, ur_node node) {
  if (node.op == UR_OP_SUB && node.a != node.b)
    return rewrite_difference(graph, node.a, node.b);
  bool same = node.a == node.b;
  if (!same && !are_opposite(graph, node.a, node.b))
    return UR_NO_TERM;
  switch (node.op) {
  case UR_OP_AND: return same ? node.a : ur_term_constant(graph, node.type, 0);
  case UR_OP_OR: return same ? node.a : ur_term_constant(graph, node.type, ~(ur_value)0);
  case UR_OP_EQ: return same ? UR_TRUE : UR_FALSE;
  case UR_OP_XOR:
  case UR_OP_SUB:
  case UR_OP_LT: return same ? ur_term_constant(graph, node.type, 0) : UR_NO_TERM;
  default: return UR_NO_TERM;
  }
}

static ur_term rewrite_extreme(const ur_graph *graph, ur_node node) {
  ur_range a = ur_node_of(graph, node.a)->range;
  ur_range b = ur_node_of(graph, node.b)->range;
  if (a.high > b.low && b.high > a.low)
    return UR_NO_TERM;
  return (a.high <= b.low) == (node.op == UR_OP_MIN) ? node.a : node.b;
}

static ur_term rewrite_conversion(ur_graph *graph, ur_term a, ur_scalar to) {
  ur_node middle = node_at(graph, a);
  if (to.kind == UR_BOOL)
    return ur_term_not(graph, ur_term_with(graph, UR_OP_EQ, a, 0));
  const ur_node *first = ur_node_of(graph, middle.a);
  if (!ur_is_op(graph, a, UR_OP_CONVERT) || first->type.kind == UR_FLOAT)
    return UR_NO_TERM;
  bool narrows = to.kind != UR_FLOAT && to.bits <= middle.type.bits;
  return narrows || ur_range_fits(first->type, first->range, middle.type)
             ? ur_term_convert(graph, to, middle.a)
             : UR_NO_TERM;
}

static ur_term rewrite_integer(ur_graph *graph, ur_node node) {
  ur_node a = node_at(graph, node.a);
  switch (node.op) {
  case UR_OP_LE: return ur_term_not(graph, ur_term_op(graph, UR_OP_LT, node.type, node.b, node.a));
  case UR_OP_CONVERT: return rewrite_conversion(graph, node.a, node.type);
  case UR_OP_BITCAST:
    return node.type.kind == UR_FLOAT ? UR_NO_TERM : ur_term_convert(graph, node.type, node.a);
  case UR_OP_NEG:
  case UR_OP_NOT: return ur_is_op(graph, node.a, node.op) ? a.a : UR_NO_TERM;
  case UR_OP_ABS: return ur_range_is_natural(a.type, a.range) ? node.a : UR_NO_TERM;
  case UR_OP_MIN:
  case UR_OP_MAX: return rewrite_extreme(graph, node);
  default: break;
  }
  if (!node.b)
    return UR_NO_TERM;
  return ur_is_constant(graph, node.b)
             ? rewrite_with_constant(graph, node, ur_constant_of(graph, node.b))
             : rewrite_related_operands(graph, node);
}

static bool should_swap(const ur_graph *graph, ur_op op, ur_term a, ur_term b) {
  if (ur_node_of(graph, a)->type.kind == UR_FLOAT || !(associates(op) || op == UR_OP_EQ))
    return false;
  return ur_is_constant(graph, a) || (!ur_is_constant(graph, b) && a > b);
}

ur_term ur_term_op(ur_graph *graph, ur_op op, ur_scalar result, ur_term a, ur_term b) {
  if (graph->status != UR_OK)
    return UR_NO_TERM;
  ur_scalar type = ur_node_of(graph, a)->type;
  if (ur_is_constant(graph, a) && ur_is_constant(graph, b))
    return ur_term_constant(
        graph, result,
        ur_op_eval(op, type, result, ur_constant_of(graph, a), ur_constant_of(graph, b)));
  if (op == UR_OP_GT || op == UR_OP_GE)
    return ur_term_op(graph, op == UR_OP_GT ? UR_OP_LT : UR_OP_LE, result, b, a);
  if (op == UR_OP_NE)
    return ur_term_not(graph, ur_term_op(graph, UR_OP_EQ, result, a, b));
  if (op >= UR_OP_CONVERT && ur_scalar_equal(type, result))
    return a;
  bool swap = should_swap(graph, op, a, b);
  ur_node node = {UR_TERM_OP, (uint8_t)op, result, .a = swap ? b : a, .b = swap ? a : b};
  node.range = ur_op_range(op, type, result, ur_node_of(graph, node.a)->range,
                           ur_node_of(graph, node.b)->range);
  ur_term simpler = UR_NO_TERM;
  if (type.kind != UR_FLOAT && node.range.low != node.range.high)
    simpler = rewrite_integer(graph, node);
  return simpler ? simpler : ur_graph_intern(graph, node);
}

// The range of `branch` where `condition` has the value `holds`. It is narrower than the branch's
// own when the condition bounds the branch or its first operand: t < 0 ? t + m : t.
static ur_range branch_range(const ur_graph *graph, ur_term condition, bool holds, ur_term branch) {
  const ur_node *test = ur_node_of(graph, condition);
  const ur_node *node = ur_node_of(graph, branch);
  bool bound_is_above = ur_is_constant(graph, test->b);
  ur_term tested = bound_is_above ? test->a : test->b;
  ur_term bound = bound_is_above ? test->b : test->a;
  const ur_node *subject = ur_node_of(graph, tested);
  if (!ur_is_op(graph, condition, UR_OP_LT) || !ur_is_constant(graph, bound) ||
      subject->type.kind == UR_FLOAT)
    return node->range;
  // The test is not constant, so both of its sides are non-empty.
  ur_u128 last_below = ur_node_of(graph, bound)->range.low - bound_is_above;
  ur_range range = holds == bound_is_above ? (ur_range){subject->range.low, last_below}
                                           : (ur_range){last_below + 1, subject->range.high};
  if (branch == tested)
    return range;
  if (node->kind == UR_TERM_OP && node->a == tested)
    return ur_op_range(node->op, subject->type, node->type, range,
                       ur_node_of(graph, node->b)->range);
  return node->range;
}

ur_term ur_term_choice(ur_graph *graph, ur_term condition, ur_term yes, ur_term no) {
  if (ur_is_constant(graph, condition) || yes == no)
    return condition == UR_TRUE ? yes : no;
  if (ur_is_op(graph, condition, UR_OP_NOT))
    return ur_term_choice(graph, ur_node_of(graph, condition)->a, no, yes);
  ur_node first = node_at(graph, yes);
  ur_node second = node_at(graph, no);
  if (first.kind == UR_TERM_CHOICE && first.a == condition)
    return ur_term_choice(graph, condition, first.b, no);
  if (second.kind == UR_TERM_CHOICE && second.a == condition)
    return ur_term_choice(graph, condition, yes, second.c);
  if (yes == UR_TRUE)
    return ur_term_or(graph, condition, no);
  if (no == UR_FALSE)
    return ur_term_and(graph, condition, yes);
  if (yes == UR_FALSE)
    return ur_term_and(graph, ur_term_not(graph, condition), no);
  if (no == UR_TRUE)
    return ur_term_or(graph, ur_term_not(graph, condition), yes);
  ur_range range = ur_range_hull(branch_range(graph, condition, true, yes),
                                 branch_range(graph, condition, false, no));
  return ur_graph_intern(graph, (ur_node){UR_TERM_CHOICE, .type = first.type, .a = condition,
                                          .b = yes, .c = no, .range = range});
}

ur_term ur_term_lookup(ur_graph *graph, const ur_term *elements, uint32_t count, ur_term index) {
  // Only the elements that the index can reach go into the table.
  ur_range reach = ur_node_of(graph, index)->range;
  uint32_t first = reach.low < count ? (uint32_t)reach.low : count - 1;
  uint32_t last = reach.high < count ? (uint32_t)reach.high : count - 1;
  uint32_t differs = first;
  while (differs <= last && elements[differs] == elements[first])
    differs++;
  if (differs > last)
    return elements[first];
  index = ur_term_with(graph, UR_OP_SUB, index, first);
  ur_term table = ur_graph_table(graph, elements + first, last - first + 1);
  const ur_node *node = ur_node_of(graph, table);
  return ur_graph_intern(graph, (ur_node){UR_TERM_LOOKUP, .type = node->type, .a = table,
                                          .b = index, .range = node->range});
}

static ur_term same_type_op(ur_graph *graph, ur_op op, ur_term a, ur_term b) {
  return ur_term_op(graph, op, ur_op_compares(op) ? UR_BOOL_TYPE : ur_node_of(graph, a)->type, a,
                    b);
}

ur_term ur_term_not(ur_graph *graph, ur_term a) {
  return same_type_op(graph, UR_OP_NOT, a, UR_NO_TERM);
}

ur_term ur_term_and(ur_graph *graph, ur_term a, ur_term b) {
  if (a == UR_TRUE || b == UR_TRUE)
    return a == UR_TRUE ? b : a;
  return same_type_op(graph, UR_OP_AND, a, b);
}

ur_term ur_term_or(ur_graph *graph, ur_term a, ur_term b) {
  return same_type_op(graph, UR_OP_OR, a, b);
}

ur_term ur_term_convert(ur_graph *graph, ur_scalar to, ur_term a) {
  return ur_term_op(graph, UR_OP_CONVERT, to, a, UR_NO_TERM);
}

ur_term ur_term_with(ur_graph *graph, ur_op op, ur_term a, ur_value constant) {
  return same_type_op(graph, op, a, ur_term_constant(graph, ur_node_of(graph, a)->type, constant));
}

// A float's key as an unsigned integer.
static ur_term float_key(ur_graph *graph, ur_term a) {
  ur_scalar type = UR_UINT_TYPE(ur_node_of(graph, a)->type.bits);
  ur_term bits = ur_term_op(graph, UR_OP_BITCAST, type, a, UR_NO_TERM);
  ur_term positive = ur_term_with(graph, UR_OP_LT, bits, ur_sign_bit(type));
  return ur_term_choice(graph, positive, ur_term_with(graph, UR_OP_XOR, bits, ur_sign_bit(type)),
                        ur_term_not(graph, bits));
}

// Float comparisons, which solvers see through, do unless the range parts the zeros or holds a NaN.
static bool compares_as_keys(ur_node node, ur_range range) {
  ur_u128 zero = ur_key(node.type, 0);
  ur_u128 infinity = ur_key(node.type, ur_from_double(node.type, __builtin_inf()));
  bool has_negative_zero = ur_range_has(node.range, zero - 1);
  return range.high <= infinity && range.low >= ur_mask(node.type.bits) - infinity &&
         range.high != zero - 1 && (range.low != zero || !has_negative_zero);
}

ur_term ur_term_within(ur_graph *graph, ur_term a, ur_range range) {
  ur_node node = node_at(graph, a);
  if (range.low <= node.range.low && node.range.high <= range.high)
    return UR_TRUE;
  if (node.type.kind == UR_FLOAT && !compares_as_keys(node, range))
    return ur_term_within(graph, float_key(graph, a), range);
  if (range.low == range.high)
    return ur_term_with(graph, UR_OP_EQ, a, ur_from_key(node.type, range.low));
  ur_term above = ur_term_with(graph, UR_OP_GE, a, ur_from_key(node.type, range.low));
  return ur_term_and(graph, above,
                     ur_term_with(graph, UR_OP_LE, a, ur_from_key(node.type, range.high)));
}
