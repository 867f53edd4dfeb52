#include "check/overflow.h"

#include <gmp.h>
#include <math.h>

#include "base/number.h"
#include "stream/cycles.h"
#include "term/range.h"

static bool is_integer(ur_scalar type) {
  return type.kind == UR_SIGNED || type.kind == UR_UNSIGNED;
}

// One that C makes to store, pass or return a value. Those between the operands of one operator
// are left out, and so is the one that ends a `>>>`.
static bool is_lossy_conversion(const ur_expr *conversion, const ur_expr *user) {
  const ur_expr *from = conversion->a;
  ur_scalar to = conversion->type->scalar;
  bool ends_shift = from->kind == UR_EXPR_OP && from->op == UR_OP_SHR && to.kind == UR_SIGNED &&
                    from->type->scalar.bits == to.bits;
  return conversion->is_implicit && !(user && user->kind == UR_EXPR_OP) && !ends_shift &&
         !ur_range_fits(from->type->scalar, ur_full_range(from->type->scalar), to);
}

bool ur_is_truncation(const ur_expr *operation) {
  return operation->op == UR_OP_CONVERT && operation->a->type->scalar.kind == UR_FLOAT &&
         is_integer(operation->type->scalar);
}

// The type that must hold a truncated float. A cast to a narrow unsigned one goes through 64 signed
// bits, and means to keep the low ones.
static ur_scalar holder_of(const ur_expr *truncation) {
  ur_scalar type = truncation->type->scalar;
  bool cuts = !truncation->is_implicit && type.kind == UR_UNSIGNED && type.bits < 64;
  return cuts ? UR_INT_TYPE(64) : type;
}

// The whole parts that fit: from `least`, and below `limit`. Both are exact.
typedef struct {
  double least, limit;
} whole_parts;

static whole_parts fitting_parts(const ur_expr *truncation) {
  ur_scalar type = holder_of(truncation);
  double limit = ldexp(1, type.bits - (type.kind == UR_SIGNED));
  return (whole_parts){type.kind == UR_SIGNED ? -limit : 0, limit};
}

bool ur_can_overflow(const ur_expr *operation, const ur_expr *user) {
  ur_scalar type = operation->type->scalar;
  if (ur_is_truncation(operation))
    return true;
  if (!is_integer(type) || !is_integer(operation->a->type->scalar))
    return false;
  switch (operation->op) {
  case UR_OP_CONVERT: return is_lossy_conversion(operation, user);
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_NEG:
  case UR_OP_SHL: return !operation->is_implicit;
  case UR_OP_ABS:
  case UR_OP_DIV: return type.kind == UR_SIGNED;
  default: return false;
  }
}

static ur_term compare(ur_graph *graph, ur_op op, ur_term a, ur_term b) {
  return ur_term_op(graph, op, UR_BOOL_TYPE, a, b);
}

// Where the value of `a` is none of `type`'s.
static ur_term outside(ur_graph *graph, ur_term a, ur_scalar type) {
  ur_scalar own = ur_node_of(graph, a)->type;
  ur_range fitting = ur_full_range(own);
  ur_u128 most = ur_mask(type.bits - (type.kind == UR_SIGNED));
  if (most < ur_from_key(own, fitting.high))
    fitting.high = ur_key(own, most);
  if (type.kind == UR_UNSIGNED)
    fitting.low = ur_key(own, 0);
  else if (own.kind == UR_SIGNED && type.bits < own.bits)
    fitting.low = ur_key(own, 0) - ur_sign_bit(type);
  return ur_term_not(graph, ur_term_within(graph, a, fitting));
}

static ur_term least_over_minus_one(ur_graph *graph, ur_scalar type, ur_term a, ur_term b) {
  if (type.kind != UR_SIGNED)
    return UR_FALSE;
  return ur_term_and(graph, ur_term_with(graph, UR_OP_EQ, a, ur_sign_bit(type)),
                     ur_term_with(graph, UR_OP_EQ, b, ur_mask(type.bits)));
}

// For 128 bits, where there is no wider type.
static ur_term widest_overflow(ur_graph *graph, const ur_event *e, ur_scalar type) {
  if (e->expr->op == UR_OP_MUL) {
    ur_term back = ur_term_op(graph, UR_OP_DIV, type, e->value, e->b);
    ur_term lost = ur_term_and(graph, ur_term_with(graph, UR_OP_NE, e->b, 0),
                               compare(graph, UR_OP_NE, back, e->a));
    return ur_term_or(graph, lost, least_over_minus_one(graph, type, e->a, e->b));
  }
  ur_term went_back =
      compare(graph, e->expr->op == UR_OP_ADD ? UR_OP_LT : UR_OP_GT, e->value, e->a);
  return compare(graph, UR_OP_NE, went_back, ur_term_with(graph, UR_OP_LT, e->b, 0));
}

static ur_term arithmetic_overflow(ur_graph *graph, const ur_event *e, ur_scalar type) {
  if (type.bits == 128)
    return widest_overflow(graph, e, type);
  ur_scalar wide = {e->expr->op == UR_OP_SUB ? UR_SIGNED : type.kind, (uint8_t)(2 * type.bits)};
  ur_term a = ur_term_convert(graph, wide, e->a);
  ur_term b = ur_term_convert(graph, wide, e->b);
  return outside(graph, ur_term_op(graph, e->expr->op, wide, a, b), type);
}

static ur_term shift_overflow(ur_graph *graph, const ur_event *e, ur_scalar type) {
  ur_term most = ur_term_constant(graph, type, ur_from_key(type, ur_mask(type.bits)));
  ur_term least = ur_term_constant(graph, type, ur_from_key(type, 0));
  ur_term above = compare(graph, UR_OP_GT, e->a, ur_term_op(graph, UR_OP_SHR, type, most, e->b));
  ur_term below = compare(graph, UR_OP_LT, e->a, ur_term_op(graph, UR_OP_SHR, type, least, e->b));
  ur_range counts = {ur_key(type, 0), ur_key(type, type.bits - 1U)};
  return ur_term_and(graph, ur_term_within(graph, e->b, counts), ur_term_or(graph, above, below));
}

// Where the float's type has no `least - 1`, that rounds to `least`, and nothing lies between.
static ur_term truncation_overflow(ur_graph *graph, const ur_event *e) {
  ur_scalar type = e->expr->a->type->scalar;
  whole_parts parts = fitting_parts(e->expr);
  ur_value too_low = ur_from_double(type, parts.least - 1);
  ur_op clears = ur_as_double(type, too_low) == parts.least ? UR_OP_GE : UR_OP_GT;
  ur_term fits =
      ur_term_and(graph, ur_term_with(graph, clears, e->a, too_low),
                  ur_term_with(graph, UR_OP_LT, e->a, ur_from_double(type, parts.limit)));
  return ur_term_not(graph, fits);
}

ur_term ur_overflow_term(ur_graph *graph, const ur_event *operation) {
  ur_scalar type = operation->expr->type->scalar;
  if (ur_is_truncation(operation->expr))
    return truncation_overflow(graph, operation);
  switch (operation->expr->op) {
  case UR_OP_CONVERT: return outside(graph, operation->a, type);
  case UR_OP_SHL: return shift_overflow(graph, operation, type);
  case UR_OP_DIV: return least_over_minus_one(graph, type, operation->a, operation->b);
  case UR_OP_NEG:
  case UR_OP_ABS:
    return type.kind == UR_SIGNED ? ur_term_with(graph, UR_OP_EQ, operation->a, ur_sign_bit(type))
                                  : ur_term_with(graph, UR_OP_NE, operation->a, 0);
  default: return arithmetic_overflow(graph, operation, type);
  }
}

static void init_integer(mpz_t out, ur_scalar type, ur_value value) {
  ur_integer number = ur_integer_of(type, value);
  mpz_init(out);
  ur_mpz_set_wide(out, number.magnitude);
  if (number.negative)
    mpz_neg(out, out);
}

static ur_value machine_result(const ur_sight *operation) {
  const ur_expr *expr = operation->expr;
  return ur_op_eval(expr->op, expr->a->type->scalar, expr->type->scalar, operation->a,
                    operation->b);
}

static void init_true_result(mpz_t out, const ur_sight *operation) {
  ur_scalar type = operation->expr->a->type->scalar;
  mpz_t b;
  init_integer(out, type, operation->a);
  init_integer(b, type, operation->b);
  switch (operation->expr->op) {
  case UR_OP_ADD: mpz_add(out, out, b); break;
  case UR_OP_SUB: mpz_sub(out, out, b); break;
  case UR_OP_MUL: mpz_mul(out, out, b); break;
  case UR_OP_DIV: mpz_tdiv_q(out, out, b); break;
  case UR_OP_SHL: mpz_mul_2exp(out, out, (unsigned)operation->b); break;
  case UR_OP_NEG: mpz_neg(out, out); break;
  case UR_OP_ABS: mpz_abs(out, out); break;
  default: break;
  }
  mpz_clear(b);
}

bool ur_overflows(const ur_sight *operation) {
  const ur_expr *expr = operation->expr;
  if (ur_is_truncation(expr)) {
    double whole = trunc(ur_as_double(expr->a->type->scalar, operation->a));
    whole_parts parts = fitting_parts(expr);
    return !(whole >= parts.least && whole < parts.limit);
  }
  if ((expr->op == UR_OP_DIV && operation->b == 0) ||
      (expr->op == UR_OP_SHL && operation->b >= expr->type->scalar.bits))
    return false;
  mpz_t meant;
  mpz_t given;
  init_true_result(meant, operation);
  init_integer(given, expr->type->scalar, machine_result(operation));
  bool differ = mpz_cmp(meant, given) != 0;
  mpz_clears(meant, given, NULL);
  return differ;
}

// Shows `width` bits of two's complement, in a field of `field` bits.
static void add_bits(ur_buf *text, const char *label, const mpz_t number, unsigned width,
                     unsigned field) {
  ur_buf_printf(text, "%-6s", label);
  for (unsigned bit = field; bit-- > 0;) {
    ur_buf_puts(text, bit >= width ? " " : mpz_tstbit(number, bit) ? "1" : "0");
    if (bit % 8 == 0)
      ur_buf_puts(text, " ");
  }
  char digits[96];
  gmp_snprintf(digits, sizeof digits, "%Zd", number);
  ur_buf_printf(text, " = %s", digits);
}

static void describe_bits(ur_buf *text, const mpz_t meant, const mpz_t given, ur_scalar type) {
  unsigned needed = (unsigned)mpz_sizeinbase(meant, 2) + 1;
  unsigned field = needed > type.bits ? (needed + 7) / 8 * 8 : type.bits + 8U;
  add_bits(text, "true", meant, field, field);
  ur_buf_puts(text, ", in two's complement\n");
  add_bits(text, "kept", given, type.bits, field);
  ur_buf_printf(text, ", the low %u bits read as %s", type.bits,
                type.kind == UR_SIGNED ? "signed" : "unsigned");
}

void ur_overflow_describe(ur_buf *message, ur_buf *bits, const ur_sight *operation) {
  const ur_expr *expr = operation->expr;
  ur_scalar type = expr->type->scalar;
  ur_number_text a = ur_number_format(expr->a->type->scalar, operation->a, 10);
  if (ur_is_truncation(expr)) {
    ur_buf_printf(
        message, "the result of '%.*s' is %s, which %s %u-bit integer cannot hold, so x86 gives %s",
        UR_QUOTED(expr->a->span), a.text, type.kind == UR_SIGNED ? "a signed" : "an unsigned",
        type.bits, ur_number_format(type, machine_result(operation), 10).text);
    return;
  }
  if (expr->b)
    ur_buf_printf(message, "%s %s %s", a.text, ur_op_symbol(expr->op),
                  ur_number_format(type, operation->b, 10).text);
  else if (expr->op == UR_OP_CONVERT)
    ur_buf_printf(message, "the result of '%.*s'", UR_QUOTED(expr->span));
  else
    ur_buf_printf(message, "%s(%s)", ur_op_symbol(expr->op), a.text);
  mpz_t meant;
  mpz_t given;
  init_true_result(meant, operation);
  init_integer(given, type, machine_result(operation));
  char outcome[256];
  gmp_snprintf(outcome, sizeof outcome,
               " is %Zd, which %s %u-bit integer cannot hold, so it wraps round to %Zd", meant,
               type.kind == UR_SIGNED ? "a signed" : "an unsigned", type.bits, given);
  ur_buf_puts(message, outcome);
  describe_bits(bits, meant, given, type);
  mpz_clears(meant, given, NULL);
}
