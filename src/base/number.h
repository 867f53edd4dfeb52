// Numbers as people type and read them. Nothing here depends on the C locale.
//
// Text comes as a span, so that an error points at it. For an option's value:
//   ur_source source = {.name = "--seed", .text = text, .length = strlen(text)};
//   ur_integer_parse(&seed, ur_span_all(&source), diag);
// Spaces around the text are ignored. Every failure is UR_ERR_INPUT.
#ifndef UR_BASE_NUMBER_H
#define UR_BASE_NUMBER_H

#include "base/span.h"
#include "base/value.h"

typedef struct {
  ur_u128 magnitude;
  bool negative;   // Never for zero.
  bool is_pattern; // Written with 0x, 0o or 0b and no minus, so it may spell a signed type's bits.
} ur_integer;

// Reads -12, 017 (decimal), 0x1f, 0o17, 0b101, 1_000_000, 1e9, 2.5e6, 2^48, 2^48-1 and 12L.
ur_status ur_integer_parse(ur_integer *out, ur_span text, ur_diag *diag);

// Below, at or above zero as `a` is below, equal to or above `b`.
int ur_integer_compare(ur_integer a, ur_integer b);

// False when `type` cannot hold the number. 0xffffffff fits an i32, as -1; 4294967295 does not.
// A float takes the nearest value.
bool ur_integer_fit(ur_value *out, ur_integer number, ur_scalar type);

// The number that a value of an integer type, or a bool, stands for.
ur_integer ur_integer_of(ur_scalar type, ur_value value);

// Cuts `A..B` into its ends. Without "..", gives false and sets both to the whole text.
bool ur_range_split(ur_span *low, ur_span *high, ur_span text);

// An error for a range of integers with another mark for its dots: 0-1000 or 0:1000.
ur_status ur_range_check_dots(ur_span text, ur_diag *diag);

// Reads `A..B`, or one integer that is both ends. A range that runs backwards is an error.
ur_status ur_integer_range_parse(ur_integer *low, ur_integer *high, ur_span text, ur_diag *diag);

// Reads 0.731, .5, 1e-3, 1.5f, inf, nan or any integer, as the nearest value of a float type.
ur_status ur_real_parse(ur_value *out, ur_span text, ur_scalar type, ur_diag *diag);

// Reads an integer or a real, as `type` asks. A number that it cannot hold is an error.
ur_status ur_number_parse(ur_value *out, ur_span text, ur_scalar type, ur_diag *diag);

typedef struct {
  char text[136];
} ur_number_text;

// `radix` is 2, 8, 10 or 16; all but 10 get their prefix, so that the text reads back: "-0x1f".
ur_number_text ur_integer_format(ur_integer number, unsigned radix);

// An integer as above, a bool as "true" or "false", and a float as the shortest decimal that reads
// back in its own type: "0.731", "3.0", "1e-7", "-inf", "nan".
ur_number_text ur_number_format(ur_scalar type, ur_value value, unsigned radix);

#endif
