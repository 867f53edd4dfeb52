#include "sweep/opencl/expression.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { ON_INTEGERS = 1, ON_FLOATS = 2, ON_BOTH = 3, BY_SIGN = 4 };

// `cost` is for 32 bits. The simplifier leaves none of the comparisons that are missing.
static const struct {
  char name[12];
  uint8_t traits, cost;
} functions[UR_OP_COUNT] = {
    [UR_OP_ADD] = {"add", ON_BOTH, 1},
    [UR_OP_SUB] = {"sub", ON_BOTH, 1},
    [UR_OP_MUL] = {"mul", ON_BOTH, 2},
    [UR_OP_DIV] = {"div", ON_BOTH | BY_SIGN, 25},
    [UR_OP_REM] = {"rem", ON_BOTH | BY_SIGN, 25},
    [UR_OP_AND] = {"and", ON_INTEGERS, 1},
    [UR_OP_OR] = {"or", ON_INTEGERS, 1},
    [UR_OP_XOR] = {"xor", ON_INTEGERS, 1},
    [UR_OP_SHL] = {"shl", ON_INTEGERS, 1},
    [UR_OP_SHR] = {"shr", ON_INTEGERS | BY_SIGN, 1},
    [UR_OP_ROTL] = {"rotl", ON_INTEGERS, 1},
    [UR_OP_ROTR] = {"rotr", ON_INTEGERS, 1},
    [UR_OP_MIN] = {"min", ON_BOTH | BY_SIGN, 1},
    [UR_OP_MAX] = {"max", ON_BOTH | BY_SIGN, 1},
    [UR_OP_LDEXP] = {"ldexp", ON_FLOATS, 10},
    [UR_OP_EQ] = {"eq", ON_BOTH, 1},
    [UR_OP_NE] = {"ne", ON_FLOATS, 1},
    [UR_OP_LT] = {"lt", ON_BOTH | BY_SIGN, 1},
    [UR_OP_LE] = {"le", ON_FLOATS, 1},
    [UR_OP_NEG] = {"neg", ON_BOTH, 1},
    [UR_OP_NOT] = {"not", ON_INTEGERS, 1},
    [UR_OP_ABS] = {"abs", ON_BOTH | BY_SIGN, 1},
    [UR_OP_POPCOUNT] = {"popcount", ON_INTEGERS, 2},
    [UR_OP_CLZ] = {"clz", ON_INTEGERS, 2},
    [UR_OP_CTZ] = {"ctz", ON_INTEGERS, 4},
    [UR_OP_FLOOR] = {"floor", ON_FLOATS, 2},
    [UR_OP_CEIL] = {"ceil", ON_FLOATS, 2},
    [UR_OP_TRUNC] = {"trunc", ON_FLOATS, 2},
    [UR_OP_ROUND] = {"round", ON_FLOATS, 6},
    [UR_OP_ROUND_EVEN] = {"round_even", ON_FLOATS, 2},
    [UR_OP_ROUND_UP] = {"round_up", ON_FLOATS, 5},
    [UR_OP_SQRT] = {"sqrt", ON_FLOATS, 15},
    [UR_OP_CONVERT] = {"", ON_BOTH, 1},
    [UR_OP_SATURATE] = {"", ON_FLOATS, 6},
    [UR_OP_BITCAST] = {"", ON_BOTH, 0},
};

ur_expression ur_expression_format(const char *format, ...) {
  ur_expression result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

const char *ur_expression_type(ur_scalar type) {
  if (type.kind == UR_FLOAT)
    return type.bits == 32 ? "f32" : "f64";
  return type.bits <= 32 ? "u32" : type.bits == 64 ? "u64" : "u128";
}

ur_expression ur_expression_to_bits(ur_scalar type, const char *value) {
  if (type.kind != UR_FLOAT)
    return ur_expression_format("%s", value);
  return ur_expression_format("as_%s(%s)", type.bits == 32 ? "uint" : "ulong", value);
}

ur_expression ur_expression_from_bits(ur_scalar type, const char *bits) {
  if (type.kind != UR_FLOAT)
    return ur_expression_format("%s", bits);
  return ur_expression_format("as_%s(%s)", type.bits == 32 ? "float" : "double", bits);
}

static ur_expression literal(ur_scalar type, ur_value value) {
  if (type.bits > 64)
    return ur_expression_format("((u128)(0x%" PRIx64 "UL,0x%" PRIx64 "UL))", (uint64_t)value,
                                (uint64_t)(value >> 64));
  ur_expression bits =
      ur_expression_format("0x%" PRIx64 "%s", (uint64_t)value, type.bits == 64 ? "UL" : "U");
  return ur_expression_from_bits(type, bits.text);
}

ur_expression ur_expression_name(const ur_graph *graph, ur_term term) {
  if (ur_is_constant(graph, term))
    return literal(ur_node_of(graph, term)->type, ur_constant_of(graph, term));
  return ur_expression_format("t%" PRIu32, term);
}

static char letter_of(ur_scalar type) { return "uuif"[type.kind]; }
static unsigned held_bits(ur_scalar type) { return 32 * ur_word_count(type); }

// The same number in 32 bits or more.
static ur_expression extended(ur_scalar type, ur_expression a) {
  if (type.kind != UR_SIGNED || type.bits >= 32)
    return a;
  return ur_expression_format("extend(%s,%uU)", a.text, type.bits);
}

static ur_expression cut(ur_scalar type, ur_expression a) {
  if (type.bits >= 32)
    return a;
  return ur_expression_format("(%s&0x%xU)", a.text, (unsigned)ur_mask(type.bits));
}

static ur_expression resized(ur_scalar from, ur_scalar to, ur_expression a) {
  a = extended(from, a);
  for (unsigned bits = held_bits(from); bits < held_bits(to); bits *= 2)
    a = ur_expression_format("u%u_of_%c%u(%s)", 2 * bits, letter_of(from), bits, a.text);
  if (to.bits < held_bits(from) && from.bits > 32)
    a = ur_expression_format("(%s)%s%s", ur_expression_type(to), a.text,
                             from.bits > 64 ? ".x" : "");
  return cut(to, a);
}

static ur_expression converted(ur_scalar from, ur_scalar to, ur_expression a) {
  if (ur_scalar_equal(from, to))
    return a;
  if (to.kind == UR_BOOL)
    return ur_expression_format("bool_of_%s(%s)", ur_expression_type(from), a.text);
  if (from.kind != UR_FLOAT && to.kind != UR_FLOAT)
    return resized(from, to, a);
  return cut(to, ur_expression_format("%c%u_of_%c%u(%s)", letter_of(to),
                                      to.kind == UR_SIGNED ? to.bits : held_bits(to),
                                      letter_of(from), held_bits(from), extended(from, a).text));
}

static ur_expression saturated(ur_scalar from, ur_scalar to, ur_expression a) {
  bool is_signed = to.kind == UR_SIGNED;
  double bound = ldexp(1, to.bits - is_signed);
  ur_expression high = literal(from, ur_from_double(from, bound));
  ur_expression low = literal(from, ur_from_double(from, is_signed ? -bound : 0));
  return ur_expression_format("%s!=%s?small_u%u(0):%s>=%s?%s:%s<=%s?%s:%s", a.text, a.text,
                              held_bits(to), a.text, high.text,
                              literal(to, ur_from_key(to, ur_mask(to.bits))).text, a.text, low.text,
                              literal(to, ur_from_key(to, 0)).text, converted(from, to, a).text);
}

// By such a divisor, every step of x - trunc(x / d) * d is exact.
static bool is_remainder_by_power(const ur_graph *graph, const ur_node *node) {
  int exponent = 0;
  return node->op == UR_OP_REM && node->type.kind == UR_FLOAT && ur_is_constant(graph, node->b) &&
         frexp(ur_as_double(node->type, ur_constant_of(graph, node->b)), &exponent) == 0.5 &&
         exponent >= 1 && exponent <= 64;
}

static ur_expression called(const ur_graph *graph, const ur_node *node, ur_scalar type) {
  if (type.kind == UR_SIGNED && !(functions[node->op].traits & BY_SIGN))
    type.kind = UR_UNSIGNED;
  ur_expression a = extended(type, ur_expression_name(graph, node->a));
  ur_expression b = extended(type, ur_expression_name(graph, node->b));
  if (is_remainder_by_power(graph, node)) {
    double inverse = 1 / ur_as_double(type, ur_constant_of(graph, node->b));
    return ur_expression_format("rem_by_power_f%u(%s,%s,%s)", type.bits, a.text, b.text,
                                literal(type, ur_from_double(type, inverse)).text);
  }
  return ur_expression_format("%s_%c%u(%s%s%s)", functions[node->op].name, letter_of(type),
                              held_bits(type), a.text, node->b ? "," : "", node->b ? b.text : "");
}

// For most operations on under 32 bits, that on 32 gives the right low bits.
static ur_expression on_few_bits(const ur_graph *graph, const ur_node *node, ur_scalar type) {
  ur_expression a = ur_expression_name(graph, node->a), b = ur_expression_name(graph, node->b);
  switch (node->op) {
  case UR_OP_ROTL: return ur_expression_format("rotl_within(%s,%s,%u)", a.text, b.text, type.bits);
  case UR_OP_ROTR:
    return ur_expression_format("rotl_within(%s,0-%s,%u)", a.text, b.text, type.bits);
  case UR_OP_CLZ: return ur_expression_format("(clz_u32(%s)-%u)", a.text, 32U - type.bits);
  case UR_OP_CTZ: return ur_expression_format("ctz_u32(%s|%uU)", a.text, 1U << type.bits);
  default: return called(graph, node, type);
  }
}

bool ur_expression_exists(const ur_graph *graph, const ur_node *node) {
  bool is_real = ur_node_of(graph, node->a)->type.kind == UR_FLOAT;
  return functions[node->op].traits & (is_real ? ON_FLOATS : ON_INTEGERS);
}

ur_expression ur_expression_of_op(const ur_graph *graph, const ur_node *node) {
  ur_scalar type = ur_node_of(graph, node->a)->type;
  ur_expression a = ur_expression_name(graph, node->a);
  switch (node->op) {
  case UR_OP_CONVERT: return converted(type, node->type, a);
  case UR_OP_SATURATE: return saturated(type, node->type, a);
  case UR_OP_BITCAST:
    return ur_expression_from_bits(node->type, ur_expression_to_bits(type, a.text).text);
  default: break;
  }
  ur_expression whole = type.bits < 32 ? on_few_bits(graph, node, type) : called(graph, node, type);
  return ur_op_compares(node->op) ? whole : cut(type, whole);
}

// A desktop's card takes 16 to 64 times as long over a double as over a float.
double ur_expression_cost(const ur_graph *graph, const ur_node *node) {
  ur_scalar type = ur_node_of(graph, node->a)->type;
  double cost = functions[node->op].cost, words = ur_word_count(type);
  if (type.kind == UR_FLOAT || node->type.kind == UR_FLOAT) {
    bool is_single = ur_word_count(node->type) == 1 && words == 1;
    return (is_remainder_by_power(graph, node) ? 6 : cost) * (is_single ? 1 : 16);
  }
  if (node->op == UR_OP_DIV || node->op == UR_OP_REM)
    return type.bits > 64 ? 2000 : cost * words * words;
  return node->op == UR_OP_MUL ? cost * words * (words + 1) / 2 : cost * words;
}
