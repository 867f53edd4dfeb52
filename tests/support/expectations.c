#include "support/expectations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/testing.h"

static void spell_digits(ur_buf *out, ur_u128 value, unsigned base) {
  if (value >= base)
    spell_digits(out, value / base, base);
  ur_buf_add(out, &"0123456789abcdef"[value % base], 1);
}

void value_spell(ur_buf *out, const ur_type *type, ur_value value) {
  ur_scalar scalar = type->scalar;
  if (type->kind != UR_TYPE_SCALAR) {
    ur_buf_puts(out, type->name);
    return;
  }
  for (uint32_t i = 0; type->enumerators && i < type->count; i++) {
    if (type->enumerators[i].value == value) {
      ur_buf_puts(out, type->enumerators[i].name);
      return;
    }
  }
  if (scalar.kind == UR_BOOL) {
    ur_buf_puts(out, value ? "true" : "false");
  } else if (scalar.kind == UR_FLOAT) {
    ur_buf_printf(out, scalar.bits == 32 ? "%#.9gf" : "%#.17g", ur_as_double(scalar, value));
  } else {
    bool negative = scalar.kind == UR_SIGNED && ur_as_integer(scalar, value) < 0;
    ur_buf_puts(out, negative ? "-" : "");
    spell_digits(out, negative ? -value & ur_mask(scalar.bits) : value, 10);
  }
}

static bool float_is(ur_scalar type, ur_value value, const char *text) {
  char *end = NULL;
  double real = type.bits == 32 ? strtof(text, &end) : strtod(text, &end);
  if (end == text || (*end && (type.bits != 32 || strcmp(end, "f") != 0)))
    return false;
  return isnan(real) ? isnan(ur_as_double(type, value)) : ur_from_double(type, real) == value;
}

bool value_is(const ur_type *type, ur_value value, const char *text) {
  if (type->kind == UR_TYPE_SCALAR && type->scalar.kind == UR_FLOAT)
    return float_is(type->scalar, value, text);
  ur_buf spelt = {0};
  if (type->kind == UR_TYPE_SCALAR && strncmp(text, "0x", 2) == 0) {
    ur_buf_puts(&spelt, "0x");
    spell_digits(&spelt, value, 16);
  } else {
    value_spell(&spelt, type, value);
  }
  bool same = spelt.text && strcmp(spelt.text, text) == 0;
  ur_buf_free(&spelt);
  return same;
}

void read_test_file(ur_buf *out, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    fail_msg("cannot open %s", path);
    return;
  }
  char block[4096];
  size_t length = sizeof block;
  while (length == sizeof block) {
    length = fread(block, 1, sizeof block, file);
    ur_buf_add(out, block, length);
  }
  fclose(file);
  assert_true(out->text && !out->failed);
}
