#include "lang/build.h"

bool ur_require_number(ur_compiler *c, const ur_expr *expr) {
  if (expr->type->kind == UR_TYPE_VOID)
    ur_error(c, expr->span, "'%.*s' gives no value", UR_QUOTED(expr->span));
  else if (!ur_is_scalar(expr->type))
    ur_refuse(c, expr->span,
              ur_is_array(expr->type) ? "index it, as in `a[i]`; an array is not a pointer here"
                                      : "name one of its fields",
              "expected a number, but this is '%s'", expr->type->name);
  return !ur_failed(c);
}

bool ur_require_integer(ur_compiler *c, const ur_expr *expr) {
  if (ur_require_number(c, expr) && ur_is_float(expr->type))
    ur_refuse(c, expr->span, "cast it, as in `(int)x`", "expected an integer, but this is '%s'",
              expr->type->name);
  return !ur_failed(c);
}

// Always a fresh node.
static const ur_expr *change_type(ur_compiler *c, const ur_expr *expr, const ur_type *type,
                                  ur_span at) {
  if (ur_is_bool(type))
    return ur_operation(c, UR_OP_NE, type, expr, ur_constant(c, expr->type, 0, at), at);
  if (!ur_is_float(expr->type) || ur_is_float(type))
    return ur_operation(c, UR_OP_CONVERT, type, expr, NULL, at);
  ur_op op = ur_in_java(c) ? UR_OP_SATURATE : UR_OP_CONVERT;
  if (type->scalar.bits >= ur_int_bits(c))
    return ur_operation(c, op, type, expr, NULL, at);
  expr = ur_implicit(ur_operation(c, op, ur_int_type(c), expr, NULL, at));
  return ur_operation(c, UR_OP_CONVERT, type, expr, NULL, at);
}

const ur_expr *ur_convert(ur_compiler *c, const ur_expr *expr, const ur_type *type) {
  if (ur_same_type(expr->type, type))
    return expr;
  if (!ur_is_scalar(type))
    return ur_error(c, expr->span, "expected '%s', but this is '%s'", type->name, expr->type->name);
  if (!ur_require_number(c, expr))
    return &c->no_expr;
  return ur_implicit(change_type(c, expr, type, expr->span));
}

bool ur_fits(ur_compiler *c, const ur_expr *constant, const ur_type *type) {
  const ur_expr *converted = ur_convert(c, constant, type);
  ur_scalar from = constant->type->scalar;
  return ur_op_eval(UR_OP_CONVERT, type->scalar, from, converted->value, 0) == constant->value &&
         (from.kind == UR_FLOAT || ur_is_negative(constant) == ur_is_negative(converted));
}

static bool may_wrap(const ur_expr *expr) {
  return expr->kind == UR_EXPR_OP && !ur_is_float(expr->type) &&
         (expr->op <= UR_OP_MUL || expr->op == UR_OP_SHL || expr->op == UR_OP_NEG);
}

const ur_expr *ur_cast(ur_compiler *c, const ur_expr *expr, const ur_type *type, ur_span at) {
  if (type->kind == UR_TYPE_VOID)
    return ur_new_expr(c, &(ur_expr){UR_EXPR_SEQUENCE, .type = type, expr,
                                     ur_constant(c, ur_bool_type(), 0, at), .span = at});
  // A cast of arithmetic to its own type stays in the tree: it tells `check` that a wrap is meant.
  if ((expr->type == type && !may_wrap(expr)) || !ur_is_scalar(type) || !ur_require_number(c, expr))
    return ur_convert(c, expr, type);
  return change_type(c, expr, type, at);
}

const ur_expr *ur_truth(ur_compiler *c, const ur_expr *expr) {
  // As in `assert(x && "why")`.
  if (expr->kind == UR_EXPR_VARIABLE && expr->variable->name[0] == '"')
    return ur_constant(c, ur_bool_type(), 1, expr->span);
  return ur_convert(c, expr, ur_bool_type());
}

static const ur_type *promoted(const ur_compiler *c, const ur_type *type) {
  return type->scalar.bits < ur_int_bits(c) ? ur_int_type(c) : ur_scalar_type(type->scalar);
}

const ur_expr *ur_promote(ur_compiler *c, const ur_expr *expr) {
  return ur_convert(c, expr, promoted(c, expr->type));
}

// C# mixes a uint with a signed value as longs, unless that is a constant which a uint can hold.
static bool widens_uint(const ur_expr *a, const ur_expr *b) {
  return ur_scalar_equal(a->type->scalar, UR_UINT_TYPE(32)) && b->type->scalar.kind == UR_SIGNED &&
         b->type->scalar.bits <= 32 && (!ur_is_constant(b) || ur_is_negative(b));
}

const ur_type *ur_common_type(ur_compiler *c, const ur_expr *a, const ur_expr *b) {
  const ur_type *left = promoted(c, a->type);
  const ur_type *right = promoted(c, b->type);
  if (ur_is_float(left) != ur_is_float(right))
    return ur_is_float(left) ? left : right;
  if (ur_in_csharp(c) && (widens_uint(a, b) || widens_uint(b, a)))
    return ur_scalar_type(UR_INT_TYPE(64));
  if (left->scalar.bits != right->scalar.bits)
    return left->scalar.bits > right->scalar.bits ? left : right;
  return left->scalar.kind == UR_UNSIGNED ? left : right;
}

const ur_expr *ur_unary(ur_compiler *c, char sign, const ur_expr *a, ur_span at) {
  if (sign == '!' && ur_is_scalar(a->type) && !ur_is_bool(a->type))
    return ur_operation(c, UR_OP_EQ, ur_bool_type(), a, ur_constant(c, a->type, 0, at), at);
  if (sign == '!')
    return ur_operation(c, UR_OP_NOT, ur_bool_type(), ur_truth(c, a), NULL, at);
  if (sign == '~')
    ur_require_integer(c, a);
  const ur_type *type = promoted(c, a->type);
  if (sign == '+')
    return ur_cast(c, a, type, at);
  if (sign == '-' && ur_in_csharp(c) && ur_scalar_equal(type->scalar, UR_UINT_TYPE(32)))
    type = ur_scalar_type(UR_INT_TYPE(64));
  return ur_operation(c, sign == '-' ? UR_OP_NEG : UR_OP_NOT, type, ur_convert(c, a, type), NULL,
                      at);
}

const ur_expr *ur_binary(ur_compiler *c, ur_op op, const ur_expr *a, const ur_expr *b, ur_span at) {
  bool shifts = op == UR_OP_SHL || op == UR_OP_SHR;
  bool is_bitwise = op == UR_OP_AND || op == UR_OP_OR || op == UR_OP_XOR;
  if (shifts || is_bitwise) {
    ur_require_integer(c, a);
    ur_require_integer(c, b);
  }
  if (!ur_require_number(c, a) || !ur_require_number(c, b))
    return &c->no_expr;
  const ur_type *type = shifts ? promoted(c, a->type) : ur_common_type(c, a, b);
  if (ur_is_bool(a->type) && ur_is_bool(b->type) &&
      (op == UR_OP_EQ || op == UR_OP_NE || (is_bitwise && !ur_in_c(c))))
    type = ur_bool_type();
  a = ur_convert(c, a, type);
  b = ur_convert(c, b, type);
  return ur_operation(c, op, ur_op_compares(op) ? ur_bool_type() : type, a, b, at);
}

static const ur_type *unsigned_like(const ur_type *type) {
  return ur_scalar_type(UR_UINT_TYPE(type->scalar.bits));
}

const ur_expr *ur_unsigned_shift(ur_compiler *c, const ur_expr *a, const ur_expr *b, ur_span at) {
  if (!ur_require_integer(c, a))
    return &c->no_expr;
  const ur_type *type = promoted(c, a->type);
  a = ur_convert(c, a, unsigned_like(type));
  return ur_convert(c, ur_binary(c, UR_OP_SHR, a, b, at), type);
}

// Whether `?:` gives the type of `kept` unpromoted, which shows in the choice of an overload. Java
// and C# take a byte to a short, and Java takes an int constant to any type that holds it
// (JLS 15.25).
static bool absorbs(ur_compiler *c, const ur_expr *kept, const ur_expr *other) {
  ur_scalar to = kept->type->scalar, from = other->type->scalar;
  if (ur_in_c(c) || !ur_is_scalar(kept->type) || (to.bits != 8 && to.bits != 16))
    return false;
  if (from.bits == 8 && to.bits == 16)
    return from.kind == UR_UNSIGNED || to.kind == UR_SIGNED;
  return ur_in_java(c) && other->type == ur_int_type(c) && ur_is_constant(other) &&
         ur_fits(c, other, kept->type);
}

const ur_expr *ur_conditional(ur_compiler *c, const ur_expr *test, const ur_expr *yes,
                              const ur_expr *no, ur_span at) {
  if (ur_is_array(yes->type))
    return ur_refuse(c, at, "choose between their elements: `c ? a[i] : b[i]`",
                     "'?:' cannot choose between arrays");
  const ur_type *type = yes->type;
  if (ur_is_scalar(type) && !ur_same_type(type, no->type))
    type = absorbs(c, yes, no)   ? ur_scalar_type(yes->type->scalar)
           : absorbs(c, no, yes) ? ur_scalar_type(no->type->scalar)
                                 : ur_common_type(c, yes, no);
  test = ur_truth(c, test);
  yes = ur_convert(c, yes, type);
  return ur_choice(c, test, yes, ur_convert(c, no, type), at);
}

static const ur_expr *shift(ur_compiler *c, ur_op op, const ur_expr *a, unsigned by, ur_span at) {
  if (by == 0)
    return a;
  return ur_implicit(ur_operation(c, op, a->type, a, ur_constant(c, a->type, by, at), at));
}

const ur_expr *ur_read_part(ur_compiler *c, const ur_expr *whole, const ur_type *type,
                            unsigned shift_by, ur_span at) {
  if (!ur_require_integer(c, whole))
    return &c->no_expr;
  if (shift_by && shift_by + type->scalar.bits > whole->type->scalar.bits)
    return ur_error(c, at, "this reads past the end of '%s'", whole->type->name);
  const ur_expr *moved = shift(c, UR_OP_SHR, whole, shift_by, at);
  const ur_expr *expr = ur_operation(c, UR_OP_CONVERT, type, moved, NULL, at);
  c->part = (ur_part){expr, whole, shift_by};
  return expr;
}

const ur_expr *ur_replace_part(ur_compiler *c, ur_part part, const ur_expr *value, ur_span at) {
  const ur_type *type = unsigned_like(part.whole->type);
  const ur_type *narrow = part.expr->type;
  ur_value others = ~(ur_mask(narrow->scalar.bits) << part.shift);
  const ur_expr *old = ur_convert(c, ur_old_value(c, part.whole), type);
  const ur_expr *kept = ur_operation(c, UR_OP_AND, type, old, ur_constant(c, type, others, at), at);
  value = ur_convert(c, ur_convert(c, ur_convert(c, value, narrow), unsigned_like(narrow)), type);
  return ur_operation(c, UR_OP_OR, type, kept, shift(c, UR_OP_SHL, value, part.shift, at), at);
}

ur_value ur_fitting_constant(ur_compiler *c, const ur_expr *expr, const ur_type *type,
                             const char *what) {
  if (!ur_is_constant(expr)) {
    ur_error(c, expr->span, "%s must be a constant", what);
    return 0;
  }
  if (!ur_is_float(type) && !ur_fits(c, expr, type))
    ur_error(c, expr->span, "%s does not fit in '%s'", what, type->name);
  return ur_convert(c, expr, type)->value;
}
