// The functions that need no definition, under the names that each language and decompiler uses.
#include "lang/parser.h"
#include "lang/shorthand.h"

typedef struct builtin builtin;
typedef const ur_expr *builder(ur_compiler *c, const builtin *row, const ur_call *call);

// Operands are first converted to `from`, and the result to `to`. Where one has no bits, the
// builder decides.
struct builtin {
  const char *names;
  builder *build;
  ur_op op;
  uint32_t arguments;
  ur_scalar from, to;
  unsigned shift;
};

#define ANY                                                                                        \
  { 0, 0 }

static const ur_expr *as(ur_compiler *c, const ur_expr *expr, ur_scalar scalar) {
  return scalar.bits ? ur_convert(c, expr, ur_scalar_type(scalar)) : expr;
}

static const ur_expr *apply(ur_compiler *c, ur_op op, const ur_type *type, const ur_call *call) {
  const ur_expr *a = ur_convert(c, call->arguments[0], type);
  const ur_expr *b = call->count > 1 ? ur_convert(c, call->arguments[1], type) : NULL;
  return ur_operation(c, op, type, a, b, call->span);
}

static const ur_expr *arithmetic(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_type *type = ur_common_type(c, call->arguments[0], call->arguments[call->count - 1]);
  if (row->from.bits)
    type = ur_scalar_type(row->from);
  // C's abs takes a signed argument, so abs(a - b) works on unsigned a and b.
  if (row->op == UR_OP_ABS && type->scalar.kind == UR_UNSIGNED && ur_in_c(c))
    type = ur_scalar_type(UR_INT_TYPE(type->scalar.bits));
  return as(c, apply(c, row->op, type, call), row->to);
}

// C's abs takes an int, while C++'s is overloaded. The text does not say which of them it is.
static const ur_expr *plain_abs(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_type *type = call->arguments[0]->type;
  unsigned bits = type->scalar.bits;
  if (ur_in_c(c) && ur_in_model(c, call->span) && strcmp(call->name, "std.abs") != 0 &&
      (ur_is_float(type) || bits > ur_int_bits(c))) {
    const char *exact = ur_is_float(type)         ? (bits == 32 ? "fabsf" : "fabs")
                        : bits <= ur_long_bits(c) ? "labs"
                        : bits == 64              ? "llabs"
                                                  : "std::abs";
    ur_warn(c, call->span,
            ur_format(c, "write `%s(x)` to keep it, or `abs((int)x)` if the game is in C", exact),
            "'abs' keeps this '%s', as in C++; C's would cut it to an int", type->name);
  }
  return arithmetic(c, row, call);
}

static const ur_expr *long_abs(ur_compiler *c, const builtin *row, const ur_call *call) {
  return apply(c, row->op, ur_scalar_type(UR_INT_TYPE(ur_long_bits(c))), call);
}

static const ur_expr *to_long(ur_compiler *c, const builtin *row, const ur_call *call) {
  return as(c, arithmetic(c, row, call), UR_INT_TYPE(ur_long_bits(c)));
}

// Ghidra's operations on floats keep their operand's size.
static const ur_expr *own_precision(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_type *type = call->arguments[0]->type;
  return apply(c, row->op, ur_is_float(type) ? type : ur_scalar_type(UR_FLOAT_TYPE(64)), call);
}

static const ur_expr *inexact(ur_compiler *c, const builtin *row, const ur_call *call) {
  if (!c->noted_inexact && (!c->at.module->is_library || c->is_compiled)) {
    c->noted_inexact = true;
    ur_warn(c, call->name_span, NULL,
            "'%s' is this system's; its last bit may differ from the game's", call->name);
  }
  return arithmetic(c, row, call);
}

// Java's gives an integer and rounds halves up.
static const ur_expr *java_round(ur_compiler *c, const builtin *row, const ur_call *call) {
  ur_scalar given = call->arguments[0]->type->scalar;
  unsigned bits = given.kind == UR_FLOAT ? given.bits : 32;
  const ur_expr *rounded = apply(c, row->op, ur_scalar_type(UR_FLOAT_TYPE(bits)), call);
  return ur_operation(c, UR_OP_SATURATE, ur_scalar_type(UR_INT_TYPE(bits)), rounded, NULL,
                      call->span);
}

// These work at the operand's own width, with no promotion.
static const ur_expr *bitwise(ur_compiler *c, const builtin *row, const ur_call *call) {
  for (uint32_t i = 0; i < call->count; i++)
    ur_require_integer(c, call->arguments[i]);
  const ur_type *type =
      ur_scalar_type(row->from.bits ? row->from : call->arguments[0]->type->scalar);
  const ur_expr *result = apply(c, row->op, ur_is_bool(type) ? ur_int_type(c) : type, call);
  return call->count == 1 ? ur_convert(c, result, ur_int_type(c)) : result;
}

static const ur_expr *long_bitwise(ur_compiler *c, const builtin *row, const ur_call *call) {
  builtin sized = *row;
  sized.from = UR_UINT_TYPE(ur_long_bits(c));
  return bitwise(c, &sized, call);
}

static const ur_expr *int_bitwise(ur_compiler *c, const builtin *row, const ur_call *call) {
  builtin sized = *row;
  sized.from = UR_UINT_TYPE(ur_int_bits(c));
  return bitwise(c, &sized, call);
}

static const ur_expr *recast(ur_compiler *c, const builtin *row, const ur_call *call) {
  return ur_operation(c, row->op, ur_scalar_type(row->to), as(c, call->arguments[0], row->from),
                      NULL, call->span);
}

// UINT32_C and its kin.
static const ur_expr *typed_constant(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_type *type = row->to.bits < ur_int_bits(c) ? ur_int_type(c) : ur_scalar_type(row->to);
  ur_require_integer(c, call->arguments[0]);
  return ur_constant(c, type, ur_fitting_constant(c, call->arguments[0], type, "this value"),
                     call->span);
}

static const ur_expr *part(ur_compiler *c, const builtin *row, const ur_call *call) {
  return ur_read_part(c, call->arguments[0], ur_scalar_type(row->to), row->shift, call->span);
}

// IDA's HIBYTE and HIWORD take the top of the operand, whatever its width.
static const ur_expr *top_part(ur_compiler *c, const builtin *row, const ur_call *call) {
  unsigned bits = call->arguments[0]->type->scalar.bits;
  unsigned shift = bits > row->to.bits ? bits - row->to.bits : row->to.bits;
  return ur_read_part(c, call->arguments[0], ur_scalar_type(row->to), shift, call->span);
}

static const ur_expr *concatenation(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_type *type = ur_scalar_type(row->to);
  const ur_expr *high = as(c, as(c, call->arguments[0], row->from), row->to);
  const ur_expr *low = as(c, call->arguments[1], row->to);
  const ur_expr *mask = ur_constant(c, type, ur_mask(row->shift), call->span);
  const ur_expr *shift = ur_constant(c, type, row->shift, call->span);
  high = ur_implicit(ur_operation(c, UR_OP_SHL, type, high, shift, call->span));
  low = ur_implicit(ur_operation(c, UR_OP_AND, type, low, mask, call->span));
  return ur_operation(c, UR_OP_OR, type, high, low, call->span);
}

// Whether the sum overflows, unsigned: CARRY4(a, b) is ~a < b.
static const ur_expr *carry(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = as(c, call->arguments[0], row->from);
  const ur_expr *room = ur_operation(c, UR_OP_NOT, a->type, a, NULL, call->span);
  return ur_operation(c, row->op, ur_bool_type(), room, as(c, call->arguments[1], row->from),
                      call->span);
}

static const ur_expr *clamp(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *raised =
      ur_binary(c, UR_OP_MAX, call->arguments[0], call->arguments[1], call->span);
  return ur_binary(c, row->op, raised, call->arguments[2], call->span);
}

static const ur_expr *saved(ur_compiler *c, const ur_expr **value, const ur_type *type) {
  ur_span at = (*value)->span;
  const ur_expr *place = ur_place(c, ur_temporary(c, type, at), at);
  const ur_expr *store = ur_implicit(ur_store(c, place, *value, at));
  *value = place;
  return store;
}

// Whether a signed sum or difference overflows: it then lies on the wrong side of `a`.
static const ur_expr *overflow(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = call->arguments[0];
  const ur_expr *b = call->arguments[1];
  ur_span at = call->span;
  const ur_type *type = ur_scalar_type(row->from);
  const ur_expr *first = saved(c, &a, type);
  const ur_expr *second = saved(c, &b, type);
  const ur_expr *result = ur_implicit(ur_operation(c, row->op, type, a, b, at));
  const ur_expr *moved_as_if_negative = row->op == UR_OP_ADD
                                            ? ur_binary(c, UR_OP_LT, result, a, at)
                                            : ur_binary(c, UR_OP_LT, a, result, at);
  const ur_expr *is_negative = ur_binary(c, UR_OP_LT, b, ur_constant(c, type, 0, at), at);
  return ur_then(c, first,
                 ur_then(c, second, ur_binary(c, UR_OP_NE, moved_as_if_negative, is_negative, at)));
}

static const ur_expr *swapped_bytes(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = call->arguments[0];
  ur_span at = call->span;
  const ur_type *type = ur_scalar_type(row->from);
  ur_require_integer(c, a);
  const ur_expr *first = saved(c, &a, type);
  const ur_expr *result = ur_constant(c, type, 0, at);
  for (unsigned low = 0; low < row->from.bits; low += 8) {
    const ur_expr *turn = ur_constant(c, type, (2 * low + 8) % row->from.bits, at);
    const ur_expr *mask = ur_constant(c, type, (ur_value)0xff << low, at);
    const ur_expr *byte =
        ur_operation(c, UR_OP_AND, type, ur_operation(c, row->op, type, a, turn, at), mask, at);
    result = ur_operation(c, UR_OP_OR, type, result, byte, at);
  }
  return ur_then(c, first, as(c, result, row->to));
}

static const ur_expr *is_nan(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = call->arguments[0];
  const ur_expr *first = saved(c, &a, ur_scalar_type(row->from));
  return ur_then(c, first, ur_binary(c, row->op, a, a, call->span));
}

// C's fmin and fmax, which pass over a NaN.
static const ur_expr *extreme(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = call->arguments[0];
  const ur_expr *b = call->arguments[1];
  ur_span at = call->span;
  const ur_type *type = ur_scalar_type(row->from);
  bool is_known = ur_is_constant(a) && ur_is_constant(b);
  const ur_expr *first = is_known ? NULL : saved(c, &a, type);
  const ur_expr *second = is_known ? NULL : saved(c, &b, type);
  a = ur_convert(c, a, type);
  b = ur_convert(c, b, type);
  const ur_expr *left = ur_implicit(ur_choice(c, ur_binary(c, UR_OP_EQ, a, a, at), a, b, at));
  const ur_expr *right = ur_implicit(ur_choice(c, ur_binary(c, UR_OP_EQ, b, b, at), b, a, at));
  const ur_expr *result = ur_operation(c, row->op, type, left, right, at);
  return is_known ? result : ur_then(c, first, ur_then(c, second, result));
}

// Java's signum, which gives back a zero or a NaN. Math's takes an integer as a float.
static const ur_expr *signum(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = call->arguments[0];
  ur_span at = call->span;
  ur_scalar real = ur_is_float(a->type) ? a->type->scalar : UR_FLOAT_TYPE(32);
  const ur_type *type = ur_scalar_type(row->from.bits ? row->from : real);
  const ur_expr *first = ur_is_constant(a) ? NULL : saved(c, &a, type);
  a = ur_convert(c, a, type);
  const ur_expr *zero = ur_constant(c, type, 0, at);
  const ur_expr *one = ur_convert(c, ur_constant(c, ur_int_type(c), 1, at), type);
  const ur_expr *rest = ur_implicit(
      ur_choice(c, ur_binary(c, UR_OP_LT, a, zero, at), ur_unary(c, '-', one, at), a, at));
  const ur_expr *result =
      as(c, ur_implicit(ur_choice(c, ur_binary(c, UR_OP_LT, zero, a, at), one, rest, at)), row->to);
  return first ? ur_then(c, first, result) : result;
}

// Java's floorDiv and floorMod: one step down from C's, when the remainder has the wrong sign.
static const ur_expr *floored(ur_compiler *c, const builtin *row, const ur_call *call) {
  const ur_expr *a = call->arguments[0];
  const ur_expr *b = call->arguments[1];
  ur_span at = call->span;
  const ur_type *type = ur_common_type(c, a, b);
  const ur_expr *first = saved(c, &a, type);
  const ur_expr *second = saved(c, &b, type);
  const ur_expr *zero = ur_constant(c, type, 0, at);
  const ur_expr *rest = ur_binary(c, UR_OP_NE, ur_binary(c, UR_OP_REM, a, b, at), zero, at);
  const ur_expr *differ = ur_binary(c, UR_OP_LT, ur_binary(c, UR_OP_XOR, a, b, at), zero, at);
  const ur_expr *wrong = ur_operation(c, UR_OP_AND, ur_bool_type(), rest, differ, at);
  const ur_expr *step = row->op == UR_OP_REM ? b : ur_constant(c, type, ur_mask(128), at);
  const ur_expr *result = ur_binary(c, UR_OP_ADD, ur_binary(c, row->op, a, b, at),
                                    ur_implicit(ur_choice(c, wrong, step, zero, at)), at);
  return ur_then(c, first, ur_then(c, second, result));
}

static const ur_expr *uniform(ur_compiler *c, const builtin *row, const ur_call *call) {
  (void)row;
  ur_require_integer(c, call->arguments[0]);
  ur_require_integer(c, call->arguments[1]);
  const ur_type *type = ur_common_type(c, call->arguments[0], call->arguments[1]);
  if (call->arguments[0]->type == call->arguments[1]->type && call->arguments[0]->type->enumerators)
    type = call->arguments[0]->type;
  const ur_expr *low = ur_convert(c, call->arguments[0], type);
  const ur_expr *high = ur_convert(c, call->arguments[1], type);
  return ur_new_expr(c, &(ur_expr){UR_EXPR_UNIFORM, .type = type, low, high, .span = call->span});
}

#define REAL(name, upper, build, op, arguments)                                                    \
  {name " Math." name " Math." upper " ", build, op, arguments, F(64), ANY, 0}, {                  \
    name "f MathF." upper " ", build, op, arguments, F(32), ANY, 0                                 \
  }

#define BITS(name, java, csharp, op)                                                               \
  {name " BitOperations." csharp " ", bitwise, op, 1, ANY, ANY, 0},                                \
      {"__builtin_" name " ", int_bitwise, op, 1, ANY, ANY, 0},                                    \
      {"__builtin_" name "l ", long_bitwise, op, 1, ANY, ANY, 0},                                  \
      {"Integer." java " ", bitwise, op, 1, I(32), ANY, 0}, {                                      \
    "Long." java " __builtin_" name "ll ", bitwise, op, 1, I(64), ANY, 0                           \
  }

#define ROTATE(name, ida, side, lower_side, op)                                                    \
  {name " BitOperations.Rotate" side " ", bitwise, op, 2, ANY, ANY, 0},                            \
      {"_" name " ", int_bitwise, op, 2, ANY, ANY, 0},                                             \
      {"_l" name " ", long_bitwise, op, 2, ANY, ANY, 0},                                           \
      {"Integer.rotate" side " ", bitwise, op, 2, I(32), ANY, 0},                                  \
      {"Long.rotate" side " ", bitwise, op, 2, I(64), ANY, 0},                                     \
      {"_" name "8 " ida "1__ rotate" lower_side "8 ", bitwise, op, 2, U(8), ANY, 0},              \
      {"_" name "16 " ida "2__ rotate" lower_side "16 ", bitwise, op, 2, U(16), ANY, 0},           \
      {ida "4__ rotate" lower_side "32 ", bitwise, op, 2, U(32), ANY, 0}, {                        \
    "_" name "64 " ida "8__ rotate" lower_side "64 ", bitwise, op, 2, U(64), ANY, 0                \
  }

#define PART(names, ...)                                                                           \
  { names, part, UR_OP_CONVERT, 1, ANY, __VA_ARGS__ }

static const builtin builtins[] = {
    {"min Math.min Math.Min MathF.Min Mathf.Min Integer.min Long.min __min ", arithmetic, UR_OP_MIN,
     2, ANY, ANY, 0},
    {"max Math.max Math.Max MathF.Max Mathf.Max Integer.max Long.max __max ", arithmetic, UR_OP_MAX,
     2, ANY, ANY, 0},
    {"abs ", plain_abs, UR_OP_ABS, 1, ANY, ANY, 0},
    {"Math.abs Math.Abs MathF.Abs Mathf.Abs ABS ", arithmetic, UR_OP_ABS, 1, ANY, ANY, 0},
    {"uniform ", uniform, UR_OP_ADD, 2, ANY, ANY, 0},
    {"labs ", long_abs, UR_OP_ABS, 1, ANY, ANY, 0},
    {"llabs abs64 ", arithmetic, UR_OP_ABS, 1, I(64), ANY, 0},
    {"abs32 ", arithmetic, UR_OP_ABS, 1, I(32), U(32), 0},
    {"Math.clamp Math.Clamp Mathf.Clamp ", clamp, UR_OP_MIN, 3, ANY, ANY, 0},
    {"Math.floorDiv ", floored, UR_OP_DIV, 2, ANY, ANY, 0},
    {"Math.floorMod ", floored, UR_OP_REM, 2, ANY, ANY, 0},
    {"Math.round ", java_round, UR_OP_ROUND_UP, 1, ANY, ANY, 0},
    {"round ", arithmetic, UR_OP_ROUND, 1, F(64), ANY, 0},
    {"roundf ", arithmetic, UR_OP_ROUND, 1, F(32), ANY, 0},
    {"lround ", to_long, UR_OP_ROUND, 1, F(64), ANY, 0},
    {"llround ", arithmetic, UR_OP_ROUND, 1, F(64), I(64), 0},
    {"lroundf ", to_long, UR_OP_ROUND, 1, F(32), ANY, 0},
    {"llroundf ", arithmetic, UR_OP_ROUND, 1, F(32), I(64), 0},
    {"lrint ", to_long, UR_OP_ROUND_EVEN, 1, F(64), ANY, 0},
    {"llrint ", arithmetic, UR_OP_ROUND_EVEN, 1, F(64), I(64), 0},
    {"lrintf ", to_long, UR_OP_ROUND_EVEN, 1, F(32), ANY, 0},
    {"llrintf ", arithmetic, UR_OP_ROUND_EVEN, 1, F(32), I(64), 0},
    {"Math.signum ", signum, UR_OP_LT, 1, ANY, ANY, 0},
    {"Integer.signum ", signum, UR_OP_LT, 1, I(32), I(32), 0},
    {"Long.signum ", signum, UR_OP_LT, 1, I(64), I(32), 0},
    {"Mathf.FloorToInt ", arithmetic, UR_OP_FLOOR, 1, F(32), I(32), 0},
    {"Mathf.CeilToInt ", arithmetic, UR_OP_CEIL, 1, F(32), I(32), 0},
    {"Mathf.RoundToInt ", arithmetic, UR_OP_ROUND_EVEN, 1, F(32), I(32), 0},
    REAL("rint", "Round", arithmetic, UR_OP_ROUND_EVEN, 1),
    REAL("floor", "Floor", arithmetic, UR_OP_FLOOR, 1),
    REAL("ceil", "Ceiling", arithmetic, UR_OP_CEIL, 1),
    REAL("trunc", "Truncate", arithmetic, UR_OP_TRUNC, 1),
    REAL("sqrt", "Sqrt", arithmetic, UR_OP_SQRT, 1),
    REAL("fmod", "fmod", arithmetic, UR_OP_REM, 2),
    REAL("fabs", "fabs", arithmetic, UR_OP_ABS, 1),
    REAL("fmin", "fmin", extreme, UR_OP_MIN, 2),
    REAL("fmax", "fmax", extreme, UR_OP_MAX, 2),
    REAL("ldexp", "ScaleB", arithmetic, UR_OP_LDEXP, 2),
    REAL("pow", "Pow", inexact, UR_OP_POW, 2),
    REAL("exp", "Exp", inexact, UR_OP_EXP, 1),
    REAL("log", "Log", inexact, UR_OP_LOG, 1),
    REAL("sin", "Sin", inexact, UR_OP_SIN, 1),
    REAL("cos", "Cos", inexact, UR_OP_COS, 1),
    BITS("popcount", "bitCount", "PopCount", UR_OP_POPCOUNT),
    BITS("clz", "numberOfLeadingZeros", "LeadingZeroCount", UR_OP_CLZ),
    BITS("ctz", "numberOfTrailingZeros", "TrailingZeroCount", UR_OP_CTZ),
    ROTATE("rotl", "__ROL", "Left", "left", UR_OP_ROTL),
    ROTATE("rotr", "__ROR", "Right", "right", UR_OP_ROTR),
    {"Integer.divideUnsigned ", arithmetic, UR_OP_DIV, 2, U(32), I(32), 0},
    {"Integer.remainderUnsigned ", arithmetic, UR_OP_REM, 2, U(32), I(32), 0},
    {"Long.divideUnsigned ", arithmetic, UR_OP_DIV, 2, U(64), I(64), 0},
    {"Long.remainderUnsigned ", arithmetic, UR_OP_REM, 2, U(64), I(64), 0},
    {"Integer.toUnsignedLong ", recast, UR_OP_CONVERT, 1, U(32), I(64), 0},
    {"Short.toUnsignedInt ", recast, UR_OP_CONVERT, 1, U(16), I(32), 0},
    {"Byte.toUnsignedInt ", recast, UR_OP_CONVERT, 1, U(8), I(32), 0},
    {"Float.floatToIntBits Float.floatToRawIntBits BitConverter.SingleToInt32Bits ", recast,
     UR_OP_BITCAST, 1, F(32), I(32), 0},
    {"BitConverter.SingleToUInt32Bits COERCE_UNSIGNED_INT ", recast, UR_OP_BITCAST, 1, F(32), U(32),
     0},
    {"Float.intBitsToFloat BitConverter.Int32BitsToSingle BitConverter.UInt32BitsToSingle "
     "COERCE_FLOAT ",
     recast, UR_OP_BITCAST, 1, I(32), F(32), 0},
    {"Double.doubleToLongBits Double.doubleToRawLongBits BitConverter.DoubleToInt64Bits ", recast,
     UR_OP_BITCAST, 1, F(64), I(64), 0},
    {"BitConverter.DoubleToUInt64Bits ", recast, UR_OP_BITCAST, 1, F(64), U(64), 0},
    {"Double.longBitsToDouble BitConverter.Int64BitsToDouble BitConverter.UInt64BitsToDouble "
     "COERCE_DOUBLE ",
     recast, UR_OP_BITCAST, 1, I(64), F(64), 0},
    {"INT8_C ", typed_constant, UR_OP_CONVERT, 1, ANY, I(8), 0},
    {"INT16_C ", typed_constant, UR_OP_CONVERT, 1, ANY, I(16), 0},
    {"INT32_C ", typed_constant, UR_OP_CONVERT, 1, ANY, I(32), 0},
    {"INT64_C INTMAX_C ", typed_constant, UR_OP_CONVERT, 1, ANY, I(64), 0},
    {"UINT8_C ", typed_constant, UR_OP_CONVERT, 1, ANY, U(8), 0},
    {"UINT16_C ", typed_constant, UR_OP_CONVERT, 1, ANY, U(16), 0},
    {"UINT32_C ", typed_constant, UR_OP_CONVERT, 1, ANY, U(32), 0},
    {"UINT64_C UINTMAX_C ", typed_constant, UR_OP_CONVERT, 1, ANY, U(64), 0},
    PART("LOBYTE ", U(8), 0),
    PART("LOWORD ", U(16), 0),
    PART("LODWORD ", U(32), 0),
    PART("SLOBYTE ", I(8), 0),
    PART("SLOWORD ", I(16), 0),
    PART("SLODWORD ", I(32), 0),
    PART("BYTE1 ", U(8), 8),
    PART("BYTE2 ", U(8), 16),
    PART("BYTE3 ", U(8), 24),
    PART("BYTE4 ", U(8), 32),
    PART("BYTE5 ", U(8), 40),
    PART("BYTE6 ", U(8), 48),
    PART("SBYTE1 ", I(8), 8),
    PART("SBYTE2 ", I(8), 16),
    PART("WORD1 ", U(16), 16),
    PART("WORD2 ", U(16), 32),
    {"HIBYTE ", top_part, UR_OP_CONVERT, 1, ANY, U(8), 0},
    {"HIWORD ", top_part, UR_OP_CONVERT, 1, ANY, U(16), 0},
    {"HIDWORD ", top_part, UR_OP_CONVERT, 1, ANY, U(32), 0},
    {"SHIBYTE ", top_part, UR_OP_CONVERT, 1, ANY, I(8), 0},
    {"SHIWORD ", top_part, UR_OP_CONVERT, 1, ANY, I(16), 0},
    {"SHIDWORD ", top_part, UR_OP_CONVERT, 1, ANY, I(32), 0},
    {"__PAIR16__ ", concatenation, UR_OP_OR, 2, U(8), U(16), 8},
    {"__PAIR32__ ", concatenation, UR_OP_OR, 2, U(16), U(32), 16},
    {"__PAIR64__ ", concatenation, UR_OP_OR, 2, U(32), U(64), 32},
    {"__SPAIR64__ ", concatenation, UR_OP_OR, 2, U(32), I(64), 32},
    {"__PAIR128__ ", concatenation, UR_OP_OR, 2, U(64), U(128), 64},
    {"SQRT ", own_precision, UR_OP_SQRT, 1, ANY, ANY, 0},
    {"POPCOUNT ", bitwise, UR_OP_POPCOUNT, 1, ANY, ANY, 0},
    {"LZCOUNT ", bitwise, UR_OP_CLZ, 1, ANY, ANY, 0},
    {"NAN isnan Double.isNaN Float.isNaN ", is_nan, UR_OP_NE, 1, F(64), ANY, 0},
    {"bswap16 _byteswap_ushort ", swapped_bytes, UR_OP_ROTL, 1, U(16), ANY, 0},
    {"bswap32 _byteswap_ulong ", swapped_bytes, UR_OP_ROTL, 1, U(32), ANY, 0},
    {"bswap64 _byteswap_uint64 ", swapped_bytes, UR_OP_ROTL, 1, U(64), ANY, 0},
    {"Integer.reverseBytes ", swapped_bytes, UR_OP_ROTL, 1, U(32), I(32), 0},
    {"Long.reverseBytes ", swapped_bytes, UR_OP_ROTL, 1, U(64), I(64), 0},
    {"SCARRY1 ", overflow, UR_OP_ADD, 2, I(8), ANY, 0},
    {"SCARRY2 ", overflow, UR_OP_ADD, 2, I(16), ANY, 0},
    {"SCARRY4 ", overflow, UR_OP_ADD, 2, I(32), ANY, 0},
    {"SCARRY8 ", overflow, UR_OP_ADD, 2, I(64), ANY, 0},
    {"SBORROW1 ", overflow, UR_OP_SUB, 2, I(8), ANY, 0},
    {"SBORROW2 ", overflow, UR_OP_SUB, 2, I(16), ANY, 0},
    {"SBORROW4 ", overflow, UR_OP_SUB, 2, I(32), ANY, 0},
    {"SBORROW8 ", overflow, UR_OP_SUB, 2, I(64), ANY, 0},
    {"CARRY1 ", carry, UR_OP_LT, 2, U(8), ANY, 0},
    {"CARRY2 ", carry, UR_OP_LT, 2, U(16), ANY, 0},
    {"CARRY4 ", carry, UR_OP_LT, 2, U(32), ANY, 0},
    {"CARRY8 ", carry, UR_OP_LT, 2, U(64), ANY, 0},
};

static const builtin *find_builtin(const char *name) {
  for (size_t i = 0; i < UR_COUNT_OF(builtins); i++)
    if (ur_listed(name, builtins[i].names))
      return &builtins[i];
  return NULL;
}

static const char *after_prefix(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

// Reads the two sizes in bytes that follow `stem` in one of Ghidra's names: each is 1 to 8, or 16.
static bool has_sizes(unsigned bits[2], const char *name, const char *stem) {
  const char *rest = after_prefix(name, stem);
  for (int i = 0; i < 2; i++) {
    if (!rest || *rest < '1' || *rest > '8')
      return false;
    bool is_sixteen = after_prefix(rest, "16") && (i == 1 || rest[2]);
    bits[i] = is_sixteen ? 128 : (unsigned)(*rest - '0') * 8;
    rest += is_sixteen ? 2 : 1;
  }
  return !*rest;
}

static ur_scalar holding(unsigned bits) {
  unsigned width = 8;
  while (width < bits)
    width *= 2;
  return UR_UINT_TYPE(width);
}

// CONCAT31(high, low). A size that no type has is kept in the next wider one.
static const ur_expr *concatenate(ur_compiler *c, const ur_call *call, const unsigned bits[2]) {
  if (!ur_require_integer(c, call->arguments[0]) || !ur_require_integer(c, call->arguments[1]))
    return &c->no_expr;
  builtin row = {.from = holding(bits[0]), .to = holding(bits[0] + bits[1]), .shift = bits[1]};
  const ur_expr *whole = concatenation(c, &row, call);
  const ur_expr *mask = ur_constant(c, whole->type, ur_mask(bits[0] + bits[1]), call->span);
  return ur_operation(c, UR_OP_AND, whole->type, whole, mask, call->span);
}

// Ghidra's CONCAT22(high, low), ZEXT48(x), SEXT24(x) and SUB168(x, bytes).
static const ur_expr *resize(ur_compiler *c, const ur_call *call) {
  unsigned bits[2];
  if (has_sizes(bits, call->name, "CONCAT") && call->count == 2 && bits[0] + bits[1] <= 128)
    return concatenate(c, call, bits);
  bool is_signed = has_sizes(bits, call->name, "SEXT");
  bool extends = is_signed || has_sizes(bits, call->name, "ZEXT");
  if (!(extends || has_sizes(bits, call->name, "SUB")) || call->count != (extends ? 1U : 2U) ||
      holding(bits[0]).bits != bits[0] || holding(bits[1]).bits != bits[1])
    return NULL;
  uint8_t kind = is_signed ? UR_SIGNED : UR_UNSIGNED;
  const ur_expr *whole = as(c, call->arguments[0], (ur_scalar){kind, (uint8_t)bits[0]});
  const ur_type *type = ur_scalar_type((ur_scalar){kind, (uint8_t)bits[1]});
  ur_value bytes = extends ? 0
                           : ur_fitting_constant(c, call->arguments[1],
                                                 ur_scalar_type(UR_UINT_TYPE(8)), "the offset");
  return ur_read_part(c, whole, type, (unsigned)bytes * 8, call->span);
}

const ur_expr *ur_call_builtin(ur_compiler *c, const ur_call *call) {
  static const char prefixes[][12] = {"__builtin_", "std.", "System.", "Strict", "java.lang."};
  if (ur_listed(call->name, "assert Debug.Assert ")) {
    if (call->count == 0 || call->count > 2 ||
        (call->count == 2 && ur_is_scalar(call->arguments[1]->type)))
      return ur_error(c, call->span, "'%s' takes one condition", call->name);
    return ur_assertion(c, ur_truth(c, call->arguments[0]), call->span);
  }
  const builtin *row = find_builtin(call->name);
  for (size_t i = 0; !row && i < UR_COUNT_OF(prefixes); i++) {
    const char *rest = after_prefix(call->name, prefixes[i]);
    row = rest ? find_builtin(rest) : NULL;
  }
  if (row && call->count != row->arguments)
    return ur_error(c, call->span, "'%s' takes %u argument%s, not %u", call->name, row->arguments,
                    row->arguments == 1 ? "" : "s", call->count);
  if (!row)
    return resize(c, call);
  for (uint32_t i = 0; i < call->count; i++)
    ur_require_number(c, call->arguments[i]);
  return ur_failed(c) ? &c->no_expr : row->build(c, row, call);
}

void ur_offer_builtins(ur_compiler *c, ur_suggestion *suggestion) {
  ur_suggest_offer(suggestion, "assert");
  for (size_t i = 0; i < UR_COUNT_OF(builtins); i++)
    for (const char *name = builtins[i].names, *end; (end = strchr(name, ' ')); name = end + 1)
      ur_suggest_offer(suggestion, ur_intern(c, name, (size_t)(end - name))->text);
}
