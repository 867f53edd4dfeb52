// Builds Z3's formulas. Every term is a bit vector, bools and floats too. A builder gives NULL when
// Z3 fails or an operand is NULL, so only the last result needs a check.
#ifndef UR_CHECK_PROVER_FORMULA_H
#define UR_CHECK_PROVER_FORMULA_H

#include <z3.h>

#include "base/loader.h"
#include "check/prover/smt.h"

// clang-format off
#define UR_Z3_FUNCTIONS(X)                                                                         \
  X(Z3_mk_config) X(Z3_del_config) X(Z3_mk_context) X(Z3_del_context) X(Z3_set_error_handler)      \
  X(Z3_mk_tactic) X(Z3_tactic_and_then) X(Z3_tactic_inc_ref) X(Z3_tactic_dec_ref)                  \
  X(Z3_mk_solver_from_tactic) X(Z3_solver_inc_ref) X(Z3_solver_dec_ref) X(Z3_solver_assert)        \
  X(Z3_solver_check) X(Z3_solver_interrupt) X(Z3_solver_get_model) X(Z3_model_inc_ref)             \
  X(Z3_model_dec_ref) X(Z3_model_eval) X(Z3_get_numeral_uint64) X(Z3_get_sort)                     \
  X(Z3_get_bv_sort_size) X(Z3_mk_bv_sort) X(Z3_mk_unsigned_int64) X(Z3_mk_fresh_const)             \
  X(Z3_mk_ite) X(Z3_mk_eq) X(Z3_mk_not) X(Z3_mk_and) X(Z3_mk_concat) X(Z3_mk_extract)              \
  X(Z3_mk_zero_ext) X(Z3_mk_sign_ext) X(Z3_mk_bvadd) X(Z3_mk_bvsub) X(Z3_mk_bvmul)                 \
  X(Z3_mk_bvudiv) X(Z3_mk_bvurem) X(Z3_mk_bvand) X(Z3_mk_bvor) X(Z3_mk_bvxor) X(Z3_mk_bvnot)       \
  X(Z3_mk_bvneg) X(Z3_mk_bvshl) X(Z3_mk_bvlshr) X(Z3_mk_bvashr) X(Z3_mk_bvult) X(Z3_mk_bvule)      \
  X(Z3_mk_bvslt) X(Z3_mk_fpa_sort) X(Z3_mk_fpa_rne) X(Z3_mk_fpa_to_fp_bv) X(Z3_mk_fpa_to_ieee_bv)  \
  X(Z3_mk_fpa_to_fp_float) X(Z3_mk_fpa_to_fp_unsigned) X(Z3_mk_fpa_add) X(Z3_mk_fpa_sub)           \
  X(Z3_mk_fpa_mul) X(Z3_mk_fpa_div) X(Z3_mk_fpa_sqrt) X(Z3_mk_fpa_is_nan) X(Z3_mk_fpa_eq)          \
  X(Z3_mk_fpa_lt) X(Z3_mk_fpa_leq) X(Z3_mk_implies)
// clang-format on

typedef struct {
  UR_Z3_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} ur_z3_calls;

struct ur_smt {
  ur_z3_calls calls;
  Z3_context context;
  Z3_tactic tactics[2];    // Without floats, and with them; made when first used.
  UR_LIST(Z3_ast) by_term; // NULL until it is translated.
  size_t translated;
};

// An operation whose operands are translated. `range` holds its result.
typedef struct {
  ur_op op;
  ur_scalar type, result;
  Z3_ast a, b;
  ur_range a_range, b_range, range;
} ur_smt_operation;

Z3_ast ur_smt_integer_op(ur_smt *s, const ur_smt_operation *o);
// For one whose operands or result are floats.
Z3_ast ur_smt_float_op(ur_smt *s, const ur_smt_operation *o);
// The truth of the slice's root, with its inputs in range.
Z3_ast ur_smt_translate(ur_smt *s, const ur_slice *slice);

// Applies Z3_mk_NAME.
#define UR_Z1(s, name, a) ur_smt_unary(s, (s)->calls.Z3_mk_##name, a)
#define UR_Z2(s, name, a, b) ur_smt_binary(s, (s)->calls.Z3_mk_##name, a, b)
#define UR_Z3(s, name, a, b, c) ur_smt_ternary(s, (s)->calls.Z3_mk_##name, a, b, c)

Z3_ast ur_smt_unary(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast), Z3_ast a);
Z3_ast ur_smt_binary(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast, Z3_ast), Z3_ast a, Z3_ast b);
Z3_ast ur_smt_ternary(ur_smt *s, Z3_ast (*make)(Z3_context, Z3_ast, Z3_ast, Z3_ast), Z3_ast a,
                      Z3_ast b, Z3_ast c);

// These give bit vectors.
Z3_ast ur_smt_number(ur_smt *s, unsigned bits, ur_u128 value);
Z3_ast ur_smt_unknown(ur_smt *s, unsigned bits);
Z3_ast ur_smt_field(ur_smt *s, Z3_ast a, unsigned lowest, unsigned bits);
Z3_ast ur_smt_resize(ur_smt *s, Z3_ast a, unsigned bits, bool is_signed);
Z3_ast ur_smt_bit_of(ur_smt *s, Z3_ast truth);
Z3_ast ur_smt_key(ur_smt *s, ur_scalar type, Z3_ast a);
// `a` where its key is in `range`, and else the first value there.
Z3_ast ur_smt_confine(ur_smt *s, ur_scalar type, Z3_ast a, ur_range range);

// These give truths.
Z3_ast ur_smt_both(ur_smt *s, Z3_ast a, Z3_ast b);
Z3_ast ur_smt_bit_is_set(ur_smt *s, Z3_ast a, unsigned bit);
Z3_ast ur_smt_within(ur_smt *s, ur_scalar type, Z3_ast a, ur_range range);

#endif
