// Scalar values of up to 128 bits, as every engine holds them.
#ifndef UR_BASE_VALUE_H
#define UR_BASE_VALUE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 ur_u128;
__extension__ typedef __int128 ur_i128;

// A scalar's bit pattern. Bits above its type's width are always zero, whatever its sign.
typedef ur_u128 ur_value;

typedef enum { UR_BOOL, UR_UNSIGNED, UR_SIGNED, UR_FLOAT } ur_scalar_kind;

typedef struct {
  uint8_t kind; // A ur_scalar_kind.
  uint8_t bits; // 1 for a bool; 8, 16, 32, 64 or 128 for an integer; 32 or 64 for a float.
} ur_scalar;

#define UR_BOOL_TYPE ((ur_scalar){UR_BOOL, 1})
#define UR_UINT_TYPE(bits) ((ur_scalar){UR_UNSIGNED, (uint8_t)(bits)})
#define UR_INT_TYPE(bits) ((ur_scalar){UR_SIGNED, (uint8_t)(bits)})
#define UR_FLOAT_TYPE(bits) ((ur_scalar){UR_FLOAT, (uint8_t)(bits)})

static inline bool ur_scalar_equal(ur_scalar a, ur_scalar b) {
  return a.kind == b.kind && a.bits == b.bits;
}

// The low `bits` bits set, for 0 to 128.
static inline ur_u128 ur_mask(unsigned bits) {
  return bits >= 128 ? ~(ur_u128)0 : ((ur_u128)1 << bits) - 1;
}

static inline ur_value ur_sign_bit(ur_scalar type) { return (ur_mask(type.bits) >> 1) + 1; }

// The number of bits needed to write `x`; 0 for 0.
static inline unsigned ur_bit_length(ur_u128 x) {
  if (x >> 64)
    return 128 - (unsigned)__builtin_clzll((uint64_t)(x >> 64));
  return x ? 64 - (unsigned)__builtin_clzll((uint64_t)x) : 0;
}

// 128 for 0.
static inline unsigned ur_trailing_zeros(ur_u128 x) { return ur_bit_length(~x & (x - 1)); }

static inline unsigned ur_popcount(ur_u128 x) {
  return (unsigned)(__builtin_popcountll((uint64_t)x) + __builtin_popcountll((uint64_t)(x >> 64)));
}

// An integer's value, extended by its sign if it has one. A u128 above 2^127 comes out negative.
static inline ur_i128 ur_as_integer(ur_scalar type, ur_value value) {
  ur_value sign = type.kind == UR_SIGNED ? ur_sign_bit(type) : 0;
  return (ur_i128)((value ^ sign) - sign);
}

static inline double ur_as_double(ur_scalar type, ur_value value) {
  union {
    uint32_t bits;
    float real;
  } narrow = {(uint32_t)value};
  union {
    uint64_t bits;
    double real;
  } wide = {(uint64_t)value};
  return type.bits == 32 ? narrow.real : wide.real;
}

// Rounds to nearest for a 32-bit float.
static inline ur_value ur_from_double(ur_scalar type, double real) {
  union {
    float real;
    uint32_t bits;
  } narrow = {(float)real};
  union {
    double real;
    uint64_t bits;
  } wide = {real};
  return type.bits == 32 ? narrow.bits : wide.bits;
}

// A value's key is its rank in its type: keys, compared as unsigned numbers, sort as the values do.
// A signed integer's key is its value plus 2^(bits-1). Float keys run -NaN, -inf ... -0, +0 ...
// +inf, +NaN. Ranges and sets of values are kept as keys, so one code serves every type.
static inline ur_u128 ur_key(ur_scalar type, ur_value value) {
  if (type.kind < UR_SIGNED)
    return value;
  ur_value sign = ur_sign_bit(type);
  return type.kind == UR_FLOAT && (value & sign) ? value ^ ur_mask(type.bits) : value ^ sign;
}

static inline ur_value ur_from_key(ur_scalar type, ur_u128 key) {
  if (type.kind < UR_SIGNED)
    return key;
  ur_value sign = ur_sign_bit(type);
  return type.kind == UR_FLOAT && !(key & sign) ? key ^ ur_mask(type.bits) : key ^ sign;
}

// Keys from `low` to `high`, both included.
typedef struct {
  ur_u128 low, high;
} ur_range;

static inline ur_range ur_full_range(ur_scalar type) { return (ur_range){0, ur_mask(type.bits)}; }

static inline bool ur_range_has(ur_range range, ur_u128 key) {
  return range.low <= key && key <= range.high;
}

#endif
