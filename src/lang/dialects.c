// The widths of each dialect, and the types and constants that need no definition.
#include <float.h>
#include <math.h>

#include "lang/build.h"
#include "lang/shorthand.h"

// Widths that depend on the dialect.
enum { INT = 2, LONG, POINTER };

static const struct {
  ur_scalar scalar;
  const char *names;
} named_types[] = {
    {{UR_BOOL, 1}, "bool boolean _Bool Boolean "},
    {U(8), "u8 uint8_t byte uchar undefined undefined1 _BYTE BYTE uint8 _BOOL1 bool8 Byte UINT8 "},
    {U(16), "u16 uint16_t ushort undefined2 _WORD WORD word uint16 UInt16 USHORT UINT16 "},
    {U(32), "u32 uint32_t undefined4 _DWORD DWORD dword uint32 UInt32 bool32 UINT32 "},
    {U(64), "u64 uint64_t ulonglong undefined8 _QWORD QWORD qword uint64 UInt64 UINT64 ULONGLONG "},
    {U(128), "u128 uint128_t __uint128_t _OWORD UInt128 "},
    {I(8), "i8 s8 int8_t sbyte schar int8 SByte "},
    {I(16), "i16 s16 int16_t sword int16 Int16 "},
    {I(32), "i32 s32 int32_t sdword int32 Int32 _BOOL4 "},
    {I(64), "i64 s64 int64_t longlong sqword int64 Int64 _BOOL8 "},
    {I(128), "i128 int128_t __int128_t Int128 "},
    {F(32), "f32 Single "},
    {F(64), "f64 Double "},
    {U(8), "uint_least8_t uint_fast8_t "},
    {U(16), "uint_least16_t "},
    {U(32), "uint_least32_t "},
    {U(64), "uint_least64_t uint_fast64_t uintmax_t "},
    {I(8), "int_least8_t int_fast8_t "},
    {I(16), "int_least16_t "},
    {I(32), "int_least32_t "},
    {I(64), "int_least64_t int_fast64_t intmax_t "},
    {U(INT), "uint UINT "},
    {I(INT), "BOOL "},
    {U(LONG), "ulong uint_fast32_t "},
    {I(LONG), "int_fast32_t "},
    {U(POINTER), "size_t uintptr_t uint_fast16_t "},
    {I(POINTER), "ssize_t intptr_t ptrdiff_t int_fast16_t "},
};

unsigned ur_int_bits(const ur_compiler *c) {
  return c->at.module->dialect == UR_DIALECT_C16 ? 16 : 32;
}

unsigned ur_long_bits(const ur_compiler *c) {
  ur_dialect dialect = c->at.module->dialect;
  return dialect == UR_DIALECT_C16 || dialect == UR_DIALECT_C32 ? 32 : 64;
}

static const ur_type *sized(const ur_compiler *c, ur_scalar scalar) {
  if (scalar.bits == INT || (scalar.bits == POINTER && ur_int_bits(c) == 16))
    scalar.bits = (uint8_t)ur_int_bits(c);
  else if (scalar.bits == LONG || scalar.bits == POINTER)
    scalar.bits = (uint8_t)ur_long_bits(c);
  return ur_scalar_type(scalar);
}

const ur_type *ur_int_type(const ur_compiler *c) { return sized(c, UR_INT_TYPE(INT)); }

const ur_type *ur_char_type(const ur_compiler *c) {
  return ur_scalar_type(ur_in_c(c) ? UR_INT_TYPE(8) : UR_UINT_TYPE(16));
}

const ur_type *ur_size_type(const ur_compiler *c) {
  return ur_in_c(c) ? sized(c, UR_UINT_TYPE(POINTER)) : ur_int_type(c);
}

static const ur_type *type_called(const ur_compiler *c, const char *name) {
  for (size_t i = 0; i < UR_COUNT_OF(named_types); i++)
    if (ur_listed(name, named_types[i].names))
      return sized(c, named_types[i].scalar);
  return NULL;
}

const ur_type *ur_builtin_type(ur_compiler *c, const ur_token *name) {
  if (ur_in_java(c) && ur_among(name, "byte Byte "))
    return ur_scalar_type(UR_INT_TYPE(8));
  if (!ur_in_c(c) && ur_among(name, "String string "))
    return ur_array_type(c, ur_char_type(c), 0, name->span);
  if (ur_is(name, "time_t"))
    return sized(c, UR_INT_TYPE(LONG));
  return type_called(c, name->name->text);
}

void ur_offer_types(ur_suggestion *suggestion) {
  static const char common[][9] = {"int",     "long",     "unsigned", "short",    "char",
                                   "void",    "float",    "double",   "bool",     "boolean",
                                   "uint8_t", "uint16_t", "uint32_t", "uint64_t", "int32_t",
                                   "int64_t", "u8",       "u16",      "u32",      "u64",
                                   "state",   "param",    "return",   "const",    "static"};
  for (size_t i = 0; i < UR_COUNT_OF(common); i++)
    ur_suggest_offer(suggestion, common[i]);
}

// Each stem takes the endings in `limit`.
static const struct {
  char stem[10];
  ur_scalar scalar;
} limited_types[] = {
    {"CHAR", I(8)},     {"SCHAR", I(8)},    {"UCHAR", U(8)},   {"SHRT", I(16)},
    {"USHRT", U(16)},   {"INT", I(INT)},    {"UINT", U(INT)},  {"LONG", I(LONG)},
    {"ULONG", U(LONG)}, {"LLONG", I(64)},   {"ULLONG", U(64)}, {"Byte", I(8)},
    {"Short", I(16)},   {"Integer", I(32)}, {"Long", I(64)},   {"Character", U(16)},
    {"sbyte", I(8)},    {"byte", U(8)},     {"short", I(16)},  {"ushort", U(16)},
    {"char", U(16)},    {"int", I(32)},     {"uint", U(32)},   {"long", I(64)},
    {"ulong", U(64)},   {"Int16", I(16)},   {"UInt16", U(16)}, {"Int32", I(32)},
    {"UInt32", U(32)},  {"Int64", I(64)},   {"UInt64", U(64)},
};

static const ur_expr *limit(ur_compiler *c, const ur_type *type, const char *ending, ur_span at) {
  if (ur_listed(ending, ".SIZE .BYTES "))
    return ur_constant(c, ur_int_type(c), type->scalar.bits / (ending[1] == 'S' ? 1U : 8U), at);
  bool is_greatest = ur_listed(ending, "_MAX .MAX_VALUE .MaxValue ");
  if (!is_greatest && !ur_listed(ending, "_MIN .MIN_VALUE .MinValue "))
    return NULL;
  ur_value value = ur_from_key(type->scalar, is_greatest ? ur_mask(type->scalar.bits) : 0);
  const ur_expr *constant = ur_constant(c, type, value, at);
  return ending[0] == '_' ? ur_promote(c, constant) : constant;
}

// The limits of stdint.h are named for their types: UINT_FAST16_MAX for uint_fast16_t.
static const ur_expr *stdint_limit(ur_compiler *c, const char *name, ur_span at) {
  const char *ending = strrchr(name, '_');
  char type_name[sizeof "uint_least64_t"];
  size_t stem = ending ? (size_t)(ending - name) : 0;
  if (stem == 0 || stem + sizeof "_t" > sizeof type_name)
    return NULL;
  for (size_t i = 0; i < stem; i++) {
    if (name[i] >= 'a')
      return NULL;
    type_name[i] = ur_lower(name[i]);
  }
  memcpy(type_name + stem, "_t", sizeof "_t");
  const ur_type *type = type_called(c, type_name);
  return type ? limit(c, type, ending, at) : NULL;
}

static const struct {
  unsigned bits;
  double value;
  const char *names;
} reals[] = {
    {64, M_PI, "M_PI Math.PI "},
    {64, M_E, "M_E Math.E "},
    {32, M_PI, "MathF.PI Mathf.PI "},
    {32, FLT_MAX, "FLT_MAX Float.MAX_VALUE float.MaxValue Single.MaxValue "},
    {64, DBL_MAX, "DBL_MAX Double.MAX_VALUE double.MaxValue Double.MaxValue "},
    {32, -FLT_MAX, "float.MinValue Single.MinValue "},
    {64, -DBL_MAX, "double.MinValue Double.MinValue "},
    {32, FLT_MIN, "FLT_MIN Float.MIN_NORMAL "},
    {64, DBL_MIN, "DBL_MIN Double.MIN_NORMAL "},
    {32, FLT_TRUE_MIN, "Float.MIN_VALUE float.Epsilon "},
    {64, DBL_TRUE_MIN, "Double.MIN_VALUE double.Epsilon "},
    {32, FLT_EPSILON, "FLT_EPSILON "},
    {64, DBL_EPSILON, "DBL_EPSILON "},
    {32, INFINITY, "INFINITY Float.POSITIVE_INFINITY float.PositiveInfinity "},
    {64, INFINITY, "HUGE_VAL Double.POSITIVE_INFINITY double.PositiveInfinity "},
    {32, -INFINITY, "Float.NEGATIVE_INFINITY float.NegativeInfinity "},
    {64, -INFINITY, "Double.NEGATIVE_INFINITY double.NegativeInfinity "},
    {32, NAN, "NAN Float.NaN float.NaN "},
    {64, NAN, "Double.NaN double.NaN "},
};

const ur_expr *ur_builtin_constant(ur_compiler *c, const char *name, ur_span at) {
  if (ur_listed(name, "true false True False TRUE FALSE "))
    return ur_constant(c, ur_bool_type(), (name[0] | 32) == 't', at);
  if (strcmp(name, "CHAR_BIT") == 0)
    return ur_constant(c, ur_int_type(c), 8, at);
  for (size_t i = 0; i < UR_COUNT_OF(reals); i++) {
    ur_scalar scalar = UR_FLOAT_TYPE(reals[i].bits);
    if (ur_listed(name, reals[i].names))
      return ur_constant(c, ur_scalar_type(scalar), ur_from_double(scalar, reals[i].value), at);
  }
  const ur_expr *standard = stdint_limit(c, name, at);
  if (standard)
    return standard;
  size_t stem = strcspn(name, "._");
  if (ur_in_csharp(c) && strncmp(name, "Byte.", 5) == 0)
    return limit(c, ur_scalar_type(UR_UINT_TYPE(8)), name + stem, at);
  for (size_t i = 0; i < UR_COUNT_OF(limited_types); i++)
    if (strlen(limited_types[i].stem) == stem && memcmp(limited_types[i].stem, name, stem) == 0)
      return limit(c, sized(c, limited_types[i].scalar), name + stem, at);
  return NULL;
}
