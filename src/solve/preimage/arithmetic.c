#include "solve/preimage/rules.h"

// How far the result moves when the operand rises by one, until it wraps.
typedef struct {
  ur_u128 size;
  bool falls;
} slope;

static slope slope_of_constant(ur_scalar type, ur_value constant) {
  bool negative = type.kind != UR_BOOL && (constant & ur_sign_bit(type));
  return (slope){negative ? -constant & ur_mask(type.bits) : constant, negative};
}

static bool is_never_negative(const ur_unary *f) { return f->range.low >= ur_key_bias(f->type); }

// False unless f is linear modulo 2^bits.
static bool find_slope(slope *out, const ur_unary *f) {
  *out = (slope){1, false};
  switch (f->op) {
  case UR_OP_ADD:
  case UR_OP_BITCAST: return true;
  case UR_OP_CONVERT: return f->result.kind != UR_BOOL;
  case UR_OP_SUB: out->falls = f->constant_first; return true;
  case UR_OP_NEG:
  case UR_OP_NOT: out->falls = true; return true;
  case UR_OP_ABS:
    out->falls = !is_never_negative(f);
    return !out->falls || f->range.high <= ur_key_bias(f->type);
  case UR_OP_MUL: *out = slope_of_constant(f->type, f->constant); return out->size != 0;
  case UR_OP_SHL: out->size <<= f->constant & ur_shift_mask(f->type); return !f->constant_first;
  case UR_OP_AND: // A mask of low bits, above which the operand does not change.
    return ur_is_power_of_two(f->constant + 1) && (f->range.low ^ f->range.high) <= f->constant;
  default: return false;
  }
}

static bool wraps(const ur_unary *f, slope by) {
  ur_u128 start = ur_unary_at(f, f->range.low);
  ur_u128 room = by.falls ? start : ur_mask(f->result.bits) - start;
  return f->range.high - f->range.low > room / by.size;
}

static ur_set unwrapped_preimage(const ur_unary *f, slope by, const ur_set *results) {
  ur_u128 start = ur_unary_at(f, f->range.low);
  ur_u128 end = ur_unary_at(f, f->range.high);
  ur_set moves = ur_set_clip(results, by.falls ? (ur_range){end, start} : (ur_range){start, end});
  moves = ur_set_rotate(&moves, -start, 0);
  if (by.falls)
    moves = ur_set_negate(&moves, 0);
  ur_set steps = ur_set_divide(&moves, by.size);
  return ur_set_rotate(&steps, f->range.low, 0);
}

// Multiplies each member of a small set. False for a large one.
static bool multiply_members(ur_set *out, const ur_set *set, ur_u128 factor, ur_u128 modulus) {
  ur_u128 members[UR_SET_PIECES];
  uint32_t count = 0;
  if (set->widened || !ur_set_members(members, &count, UR_SET_PIECES, set))
    return false;
  *out = (ur_set){0};
  for (uint32_t i = 0; i < count; i++)
    ur_set_add_arc(out, ur_mod_mul(members[i], factor, modulus), 0, modulus);
  return true;
}

// Replaces the set by the x for which x * unit is a member. That scatters all but a few members.
static bool divide_by_unit(ur_set *set, ur_u128 unit, ur_u128 modulus) {
  if (unit == 1 || modulus == 1)
    return true;
  if (unit == modulus - 1) {
    *set = ur_set_negate(set, modulus);
    return true;
  }
  ur_u128 inverse = 0;
  if (set->widened || !ur_mod_inverse(&inverse, unit, modulus))
    return false;
  if (multiply_members(set, set, inverse, modulus))
    return true;
  ur_range all = {0, modulus - 1};
  ur_set others = ur_set_complement(set, all);
  if (!multiply_members(&others, &others, inverse, modulus))
    return false;
  *set = ur_set_complement(&others, all);
  return true;
}

// For a modulus under which f is linear over its whole range.
static bool invert_congruence(ur_cases *out, const ur_unary *f, slope by, ur_u128 modulus,
                              const ur_set *results) {
  ur_u128 factor = ur_mod(by.size, modulus);
  if (by.falls)
    factor = ur_mod_sub(0, factor, modulus);
  ur_u128 start = ur_mod(ur_unary_at(f, f->range.low), modulus);
  if (factor == 0) {
    if (ur_set_has(results, start))
      ur_cases_add(out, f->graph, NULL, 0);
    return true;
  }
  ur_u128 offset =
      ur_mod_sub(ur_mod_mul(factor, ur_mod(f->range.low, modulus), modulus), start, modulus);
  ur_set products = ur_set_rotate(results, offset, modulus);
  ur_u128 common = ur_gcd(factor, modulus);
  ur_u128 period = (modulus - 1) / common + 1;
  ur_set keys = ur_set_divide(&products, common);
  return divide_by_unit(&keys, factor / common, period) &&
         ur_cases_add_one(out, f->graph, f->operand, period, keys);
}

static bool invert_linear(ur_cases *out, const ur_unary *f, slope by, const ur_fact *fact) {
  if (wraps(f, by)) {
    ur_u128 modulus = fact->modulus ? fact->modulus : ur_wrap_modulus(f->result);
    return ur_is_power_of_two(modulus) && invert_congruence(out, f, by, modulus, &fact->set);
  }
  if (fact->modulus)
    return invert_congruence(out, f, by, fact->modulus, &fact->set);
  return ur_cases_add_one(out, f->graph, f->operand, 0, unwrapped_preimage(f, by, &fact->set));
}

// OR and XOR add bits that the operand never has. The ends of its range may have them, so it is
// the sum that is inverted.
static bool invert_as_sum(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  ur_unary sum = *f;
  sum.op = UR_OP_ADD;
  return !(f->constant & ur_possible_bits(f->graph, f->operand)) &&
         invert_linear(out, &sum, (slope){1, false}, fact);
}

// Low bits pass through abs where they do not depend on the sign.
static bool invert_magnitude(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  ur_set mirrored = ur_set_negate(&fact->set, fact->modulus);
  return fact->modulus && ur_is_power_of_two(fact->modulus) &&
         ur_set_equal(&mirrored, &fact->set) &&
         ur_cases_add_one(out, f->graph, f->operand, fact->modulus, fact->set);
}

// For an f that divides by `divisor`, rounding down.
static bool invert_quotient(ur_cases *out, const ur_unary *f, ur_u128 divisor,
                            const ur_fact *fact) {
  ur_u128 zero = ur_key_bias(f->type);
  if (fact->modulus == 0) {
    ur_range reach = {ur_unary_at(f, f->range.low), ur_unary_at(f, f->range.high)};
    ur_set quotients = ur_set_clip(&fact->set, reach);
    ur_set keys = {.widened = quotients.widened};
    for (uint32_t i = 0; i < quotients.count; i++) {
      ur_range piece = quotients.pieces[i];
      ur_u128 high = (piece.high - zero) * divisor + zero + (divisor - 1);
      ur_set_add(&keys, (ur_range){(piece.low - zero) * divisor + zero,
                                   piece.high == reach.high ? f->range.high : high});
    }
    return ur_cases_add_one(out, f->graph, f->operand, 0, keys);
  }
  if (fact->modulus > ur_mask(128) / divisor)
    return false;
  ur_u128 period = fact->modulus * divisor;
  ur_set quotients = ur_set_rotate(&fact->set, fact->modulus - zero % fact->modulus, fact->modulus);
  ur_set values = ur_set_stretch(&quotients, divisor);
  return ur_cases_add_one(out, f->graph, f->operand, period, ur_set_rotate(&values, zero, period));
}

// The case in which the operand lies in `side` and leaves a remainder whose key is in `remainders`.
static void add_remainders(ur_cases *out, const ur_unary *f, ur_u128 divisor, ur_range side,
                           const ur_set *remainders) {
  if (side.low > f->range.high || side.high < f->range.low)
    return;
  // A number and its remainder are congruent, and so are their keys.
  ur_fact facts[] = {{f->operand, false, 0, ur_set_of(side)},
                     {f->operand, false, divisor, ur_set_rotate(remainders, 0, divisor)}};
  ur_cases_add(out, f->graph, facts, 2);
}

static bool invert_remainder(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  ur_u128 zero = ur_key_bias(f->type);
  ur_u128 divisor = zero ? slope_of_constant(f->type, f->constant).size : f->constant;
  if (divisor == 0)
    return false;
  if (fact->modulus)
    return divisor % fact->modulus == 0 &&
           ur_cases_add_one(out, f->graph, f->operand, fact->modulus, fact->set);
  ur_set above = ur_set_clip(&fact->set, (ur_range){zero, zero + (divisor - 1)});
  add_remainders(out, f, divisor, (ur_range){zero, ur_mask(f->type.bits)}, &above);
  if (zero) {
    ur_set below = ur_set_clip(&fact->set, (ur_range){zero - (divisor - 1), zero});
    add_remainders(out, f, divisor, (ur_range){0, zero - 1}, &below);
  }
  return true;
}

// Comparisons are the commonest step of all, and need no search.
static bool invert_comparison(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  ur_u128 pivot = ur_key(f->type, f->constant);
  ur_u128 top = ur_mask(f->type.bits);
  ur_set keys = {0};
  if (pivot > 0 && ur_set_has(&fact->set, ur_unary_at(f, 0)))
    ur_set_add(&keys, (ur_range){0, pivot - 1});
  if (ur_set_has(&fact->set, ur_unary_at(f, pivot)))
    ur_set_add(&keys, (ur_range){pivot, pivot});
  if (pivot < top && ur_set_has(&fact->set, ur_unary_at(f, top)))
    ur_set_add(&keys, (ur_range){pivot + 1, top});
  return ur_cases_add_one(out, f->graph, f->operand, 0, keys);
}

bool ur_invert_arithmetic(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  slope by;
  if (find_slope(&by, f))
    return invert_linear(out, f, by, fact);
  if (f->op == UR_OP_OR || f->op == UR_OP_XOR)
    return invert_as_sum(out, f, fact);
  if (f->op == UR_OP_ABS)
    return invert_magnitude(out, f, fact);
  if (ur_op_compares(f->op) || f->op == UR_OP_CONVERT) // To a bool, which compares with 0.
    return invert_comparison(out, f, fact);
  if (f->constant_first)
    return false;
  unsigned count = (unsigned)f->constant & ur_shift_mask(f->type);
  switch (f->op) {
  case UR_OP_SHR: return count < f->type.bits && invert_quotient(out, f, (ur_u128)1 << count, fact);
  case UR_OP_DIV:
    return is_never_negative(f) && ur_key(f->type, f->constant) > ur_key_bias(f->type) &&
           invert_quotient(out, f, f->constant, fact);
  case UR_OP_REM: return invert_remainder(out, f, fact);
  default: return false;
  }
}
