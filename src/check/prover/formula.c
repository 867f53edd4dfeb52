#include "check/prover/formula.h"

Z3_ast ur_smt_unary(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast), Z3_ast a) {
  return a ? make(s->context, a) : NULL;
}

Z3_ast ur_smt_binary(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast, Z3_ast), Z3_ast a, Z3_ast b) {
  return a && b ? make(s->context, a, b) : NULL;
}

Z3_ast ur_smt_ternary(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast, Z3_ast, Z3_ast), Z3_ast a,
                      Z3_ast b, Z3_ast c) {
  return a && b && c ? make(s->context, a, b, c) : NULL;
}

Z3_ast ur_smt_number(ur_smt *s, unsigned bits, ur_u128 value) {
  if (bits > 64)
    return UR_Z2(s, concat, ur_smt_number(s, bits - 64, value >> 64), ur_smt_number(s, 64, value));
  Z3_sort sort = s->calls.Z3_mk_bv_sort(s->context, bits);
  return sort ? s->calls.Z3_mk_unsigned_int64(s->context, (uint64_t)(value & ur_mask(bits)), sort)
              : NULL;
}

Z3_ast ur_smt_unknown(ur_smt *s, unsigned bits) {
  Z3_sort sort = s->calls.Z3_mk_bv_sort(s->context, bits);
  return sort ? s->calls.Z3_mk_fresh_const(s->context, "x", sort) : NULL;
}

Z3_ast ur_smt_field(ur_smt *s, Z3_ast a, unsigned lowest, unsigned bits) {
  return a ? s->calls.Z3_mk_extract(s->context, lowest + bits - 1, lowest, a) : NULL;
}

Z3_ast ur_smt_resize(ur_smt *s, Z3_ast a, unsigned bits, bool is_signed) {
  if (!a)
    return NULL;
  unsigned had = s->calls.Z3_get_bv_sort_size(s->context, s->calls.Z3_get_sort(s->context, a));
  if (bits <= had)
    return bits == had ? a : ur_smt_field(s, a, 0, bits);
  return (is_signed ? s->calls.Z3_mk_sign_ext : s->calls.Z3_mk_zero_ext)(s->context, bits - had, a);
}

Z3_ast ur_smt_bit_of(ur_smt *s, Z3_ast truth) {
  return UR_Z3(s, ite, truth, ur_smt_number(s, 1, 1), ur_smt_number(s, 1, 0));
}

Z3_ast ur_smt_key(ur_smt *s, ur_scalar type, Z3_ast a) {
  if (type.kind < UR_SIGNED)
    return a;
  Z3_ast flipped = UR_Z2(s, bvxor, a, ur_smt_number(s, type.bits, ur_sign_bit(type)));
  if (type.kind == UR_SIGNED)
    return flipped;
  return UR_Z3(s, ite, ur_smt_bit_is_set(s, a, type.bits - 1U), UR_Z1(s, bvnot, a), flipped);
}

Z3_ast ur_smt_confine(ur_smt *s, ur_scalar type, Z3_ast a, ur_range range) {
  return UR_Z3(s, ite, ur_smt_within(s, type, a, range), a,
               ur_smt_number(s, type.bits, ur_from_key(type, range.low)));
}

Z3_ast ur_smt_both(ur_smt *s, Z3_ast a, Z3_ast b) {
  return a && b ? s->calls.Z3_mk_and(s->context, 2, (Z3_ast[]){a, b}) : NULL;
}

Z3_ast ur_smt_bit_is_set(ur_smt *s, Z3_ast a, unsigned bit) {
  return UR_Z2(s, eq, ur_smt_field(s, a, bit, 1), ur_smt_number(s, 1, 1));
}

Z3_ast ur_smt_within(ur_smt *s, ur_scalar type, Z3_ast a, ur_range range) {
  Z3_ast key = ur_smt_key(s, type, a);
  return ur_smt_both(s, UR_Z2(s, bvule, ur_smt_number(s, type.bits, range.low), key),
                     UR_Z2(s, bvule, key, ur_smt_number(s, type.bits, range.high)));
}
