#include "solve/preimage/rules.h"

enum { BITS_DEPTH = 6 }; // How far back to look for bits that are always clear.

static ur_u128 bits_within(const ur_node *node) {
  ur_value low = ur_from_key(node->type, node->range.low);
  ur_value high = ur_from_key(node->type, node->range.high);
  return high | ur_mask(ur_bit_length(low ^ high));
}

static ur_u128 from_bit(unsigned lowest) { return ~ur_mask(lowest); }

static ur_u128 possible_bits(const ur_graph *graph, ur_term term, unsigned depth);

static ur_u128 bits_of_op(const ur_graph *graph, const ur_node *node, unsigned depth) {
  ur_scalar type = ur_node_of(graph, node->a)->type;
  ur_u128 a = possible_bits(graph, node->a, depth);
  ur_u128 b = node->b ? possible_bits(graph, node->b, depth) : 0;
  bool fixed = node->b && ur_is_constant(graph, node->b);
  switch (node->op) {
  case UR_OP_AND: return a & b;
  case UR_OP_OR:
  case UR_OP_XOR: return a | b;
  case UR_OP_ADD: return a & b ? from_bit(ur_trailing_zeros(a | b)) : a | b;
  case UR_OP_MUL:
    return ur_is_power_of_two(b) ? a * b : from_bit(ur_trailing_zeros(a) + ur_trailing_zeros(b));
  case UR_OP_SHL:
  case UR_OP_SHR: return fixed ? ur_op_eval(node->op, type, type, a, b) : from_bit(0);
  case UR_OP_CONVERT: return (ur_u128)ur_as_integer(type, a);
  default: return from_bit(0);
  }
}

static ur_u128 possible_bits(const ur_graph *graph, ur_term term, unsigned depth) {
  const ur_node *node = ur_node_of(graph, term);
  if (depth == 0 || node->kind != UR_TERM_OP || node->type.kind == UR_BOOL ||
      ur_node_of(graph, node->a)->type.kind == UR_FLOAT)
    return bits_within(node);
  return bits_within(node) & bits_of_op(graph, node, depth - 1);
}

ur_u128 ur_possible_bits(const ur_graph *graph, ur_term term) {
  return possible_bits(graph, term, BITS_DEPTH);
}

static ur_u128 lowest_run(ur_u128 mask) { return mask & ~(mask + (mask & -mask)); }

// That the operand's bit pattern, ANDed with the run of bits `field`, is in `patterns`.
static ur_fact field_fact(const ur_unary *f, ur_u128 field, const ur_set *patterns) {
  ur_u128 unit = field & -field;
  ur_u128 modulus = field + unit;
  ur_set reachable = ur_set_clip(patterns, (ur_range){0, field});
  ur_set values = ur_set_divide(&reachable, unit);
  ur_set low_bits = ur_set_stretch(&values, unit);
  return (ur_fact){f->operand, false, modulus,
                   ur_set_rotate(&low_bits, ur_key_bias(f->type), modulus)};
}

// One value under a mask with holes fixes each run of bits by itself.
static bool invert_fields(ur_cases *out, const ur_unary *f, ur_u128 mask, const ur_set *patterns) {
  ur_set reachable = ur_set_clip(patterns, (ur_range){0, mask});
  if (reachable.count == 0)
    return true;
  ur_range hull = ur_set_hull(&reachable);
  if (hull.low != hull.high)
    return false;
  if (hull.low & ~mask)
    return true;
  ur_fact facts[UR_CASE_FACTS - 1];
  uint32_t count = 0;
  for (; mask; mask ^= lowest_run(mask)) {
    if (count == UR_COUNT_OF(facts))
      return false;
    ur_set value = ur_set_of_key(hull.low & lowest_run(mask));
    facts[count++] = field_fact(f, lowest_run(mask), &value);
  }
  ur_cases_add(out, f->graph, facts, count);
  return true;
}

static bool invert_mask(ur_cases *out, const ur_unary *f, ur_u128 mask, const ur_set *patterns) {
  // Bits that are always clear may as well be kept, which can close the mask's holes.
  ur_u128 possible = ur_possible_bits(f->graph, f->operand);
  ur_u128 kept = mask & possible;
  ur_u128 field = ur_mask(ur_bit_length(kept)) & from_bit(ur_trailing_zeros(kept));
  if (kept == 0 || (field & possible) != kept)
    return invert_fields(out, f, mask, patterns);
  ur_fact fact = field_fact(f, field, patterns);
  ur_cases_add(out, f->graph, &fact, 1);
  return true;
}

// XOR moves each aligned block of 2^n numbers as a whole.
static void add_flipped(ur_set *out, ur_range range, ur_u128 flips) {
  for (;;) {
    ur_u128 extra = range.high - range.low;
    ur_u128 fits = extra + 1 ? ur_mask(ur_bit_length(extra + 1) - 1) : extra;
    ur_u128 block = ur_mask(ur_trailing_zeros(range.low)) & fits;
    ur_u128 start = (range.low ^ flips) & ~block;
    ur_set_add(out, (ur_range){start, start | block});
    if (block == extra)
      return;
    range.low += block + 1;
  }
}

static bool invert_xor(ur_cases *out, const ur_unary *f, ur_u128 modulus, const ur_set *results) {
  ur_set keys = {.widened = results->widened};
  for (uint32_t i = 0; i < results->count; i++)
    add_flipped(&keys, results->pieces[i], f->constant & (modulus - 1));
  return ur_cases_add_one(out, f->graph, f->operand, modulus, keys);
}

static bool invert_rotation(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  ur_u128 members[UR_SET_PIECES];
  uint32_t count = 0;
  if (f->constant_first || fact->modulus ||
      !ur_set_members(members, &count, UR_SET_PIECES, &fact->set))
    return false;
  ur_unary back = *f;
  back.op = f->op == UR_OP_ROTL ? UR_OP_ROTR : UR_OP_ROTL;
  ur_set keys = {0};
  for (uint32_t i = 0; i < count; i++)
    ur_set_add_arc(&keys, ur_unary_at(&back, members[i]), 0, 0);
  return ur_cases_add_one(out, f->graph, f->operand, 0, keys);
}

bool ur_invert_bitwise(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  ur_u128 modulus = fact->modulus ? fact->modulus : ur_wrap_modulus(f->result);
  if (!ur_is_power_of_two(modulus))
    return false;
  switch (f->op) {
  case UR_OP_AND:
  case UR_OP_OR: { // x | c is (x & ~c) + c.
    ur_u128 added = f->op == UR_OP_OR ? f->constant : 0;
    ur_u128 mask = f->op == UR_OP_OR ? ~f->constant : f->constant;
    ur_set patterns = ur_set_rotate(&fact->set, -added - ur_key_bias(f->type), modulus);
    return !patterns.widened && invert_mask(out, f, mask & (modulus - 1), &patterns);
  }
  case UR_OP_XOR: return invert_xor(out, f, modulus, &fact->set);
  case UR_OP_ROTL:
  case UR_OP_ROTR: return invert_rotation(out, f, fact);
  default: return false;
  }
}
