// The operations of the model language, defined once for all engines.
#ifndef UR_BASE_OP_H
#define UR_BASE_OP_H

#include "base/value.h"

// Columns: name, printed form, number of operands. Both operands have one type, which the result
// shares, except where noted. A bool is a one-bit unsigned integer.
#define UR_OPS(X)                                                                                  \
  X(ADD, "+", 2)                                                                                   \
  X(SUB, "-", 2)                                                                                   \
  X(MUL, "*", 2)                                                                                   \
  X(DIV, "/", 2) /* Integers round to zero; the least over -1 wraps; x / 0 is 0. */                \
  X(REM, "%", 2) /* Has the dividend's sign; an integer x % 0 is 0; fmod on floats. */             \
  X(AND, "&", 2)                                                                                   \
  X(OR, "|", 2)                                                                                    \
  X(XOR, "^", 2)                                                                                   \
  X(SHL, "<<", 2) /* The count is masked by ur_shift_mask. */                                      \
  X(SHR, ">>", 2) /* The same; arithmetic on a signed type. */                                     \
  X(ROTL, "rotl", 2)                                                                               \
  X(ROTR, "rotr", 2)                                                                               \
  X(MIN, "min", 2) /* On floats these two give NaN for a NaN, and put -0 below +0. */              \
  X(MAX, "max", 2)                                                                                 \
  X(POW, "pow", 2)                                                                                 \
  X(LDEXP, "ldexp", 2) /* The exponent is a float too, holding an integer. */                      \
  X(EQ, "==", 2)       /* These six give a bool. */                                                \
  X(NE, "!=", 2)                                                                                   \
  X(LT, "<", 2)                                                                                    \
  X(LE, "<=", 2)                                                                                   \
  X(GT, ">", 2)                                                                                    \
  X(GE, ">=", 2)                                                                                   \
  X(NEG, "-", 1)                                                                                   \
  X(NOT, "~", 1)                                                                                   \
  X(ABS, "abs", 1)                                                                                 \
  X(POPCOUNT, "popcount", 1)                                                                       \
  X(CLZ, "clz", 1) /* These two give the width for 0. */                                           \
  X(CTZ, "ctz", 1)                                                                                 \
  X(FLOOR, "floor", 1)                                                                             \
  X(CEIL, "ceil", 1)                                                                               \
  X(TRUNC, "trunc", 1)                                                                             \
  X(ROUND, "round", 1)       /* Halves go away from zero, as in C. */                              \
  X(ROUND_EVEN, "rint", 1)   /* Halves go to the even neighbour, as in C#. */                      \
  X(ROUND_UP, "round_up", 1) /* Halves go up, as in Java. */                                       \
  X(SQRT, "sqrt", 1)                                                                               \
  X(EXP, "exp", 1)                                                                                 \
  X(LOG, "log", 1)                                                                                 \
  X(SIN, "sin", 1)                                                                                 \
  X(COS, "cos", 1)                                                                                 \
  X(CONVERT, "convert", 1)   /* To any type, as C does on x86; to bool is "not zero". */           \
  X(SATURATE, "saturate", 1) /* A float to an integer as Java does: clamped, NaN gives 0. */       \
  X(BITCAST, "bitcast", 1)   /* To another type of the same width. */

#define UR_OP_AS_ENUM(name, symbol, operands) UR_OP_##name,
typedef enum { UR_OPS(UR_OP_AS_ENUM) UR_OP_COUNT } ur_op;

const char *ur_op_symbol(ur_op op);
unsigned ur_op_operands(ur_op op);

static inline bool ur_op_compares(ur_op op) { return op >= UR_OP_EQ && op <= UR_OP_GE; }

// x86 keeps five bits of the count even for a 16-bit shift.
static inline unsigned ur_shift_mask(ur_scalar type) {
  return type.bits < 32 ? 31 : type.bits - 1U;
}

// Total: whoever must stop at a division by zero tests for it first. `type` is the operands' type.
ur_value ur_op_eval(ur_op op, ur_scalar type, ur_scalar result, ur_value a, ur_value b);

// ur_op_eval for an inner loop: the commonest operations on up to 64 bits take no call.
__attribute__((always_inline)) static inline ur_value
ur_op_eval_inline(ur_op op, ur_scalar type, ur_scalar result, ur_value a, ur_value b) {
  if (type.kind == UR_FLOAT || type.bits > 64)
    return ur_op_eval(op, type, result, a, b);
  uint64_t x = (uint64_t)a;
  uint64_t y = (uint64_t)b;
  uint64_t mask = UINT64_MAX >> (64 - type.bits);
  uint64_t sign = (uint64_t)(type.kind == UR_SIGNED) << (type.bits - 1);
  switch (op) {
  case UR_OP_ADD: return (x + y) & mask;
  case UR_OP_SUB: return (x - y) & mask;
  case UR_OP_MUL: return (x * y) & mask;
  case UR_OP_AND: return x & y;
  case UR_OP_OR: return x | y;
  case UR_OP_XOR: return x ^ y;
  case UR_OP_SHL: return (x << (y & ur_shift_mask(type))) & mask;
  case UR_OP_EQ: return x == y;
  case UR_OP_NE: return x != y;
  case UR_OP_LT: return (x ^ sign) < (y ^ sign);
  case UR_OP_LE: return (x ^ sign) <= (y ^ sign);
  case UR_OP_GT: return (x ^ sign) > (y ^ sign);
  case UR_OP_GE: return (x ^ sign) >= (y ^ sign);
  case UR_OP_NEG: return -x & mask;
  case UR_OP_NOT: return x ^ mask;
  case UR_OP_SHR:
    if (!(x & sign))
      return x >> (y & ur_shift_mask(type));
    break;
  case UR_OP_DIV:
  case UR_OP_REM:
    if (!y || ((x | y) & sign))
      break;
    if (!((x | y) >> 32)) // Several times quicker on many CPUs.
      return op == UR_OP_DIV ? (uint32_t)x / (uint32_t)y : (uint32_t)x % (uint32_t)y;
    return op == UR_OP_DIV ? x / y : x % y;
  case UR_OP_CONVERT:
    if (result.kind == UR_BOOL)
      return x != 0;
    if (result.kind != UR_FLOAT && result.bits <= 64)
      return ((x ^ sign) - sign) & (UINT64_MAX >> (64 - result.bits));
    break;
  default: break;
  }
  return ur_op_eval(op, type, result, x, y);
}

#endif
