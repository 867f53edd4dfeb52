#include "support/planted.h"

ur_pattern typed_pattern_of(uint64_t *values, ur_area area, const ur_type *type) {
  uint64_t by_key[256] = {0};
  for (size_t i = 0; i < (size_t)area.width * area.height; i++)
    by_key[(uint8_t)ur_key(type->scalar, values[i])]++;
  ur_value_count counts[256];
  ur_grid grid = {.area = area, .type = type, .values = values, .counts = counts};
  for (unsigned key = 0; key < 256; key++)
    if (by_key[key])
      counts[grid.count_count++] = (ur_value_count){ur_from_key(type->scalar, key), by_key[key]};
  ur_pattern pattern;
  ur_diag diag = {0};
  assert_ok(ur_pattern_analyse(&pattern, &grid, &diag), &diag);
  return pattern;
}

ur_pattern pattern_of(uint64_t *values, int width, int height) {
  static const ur_type boolean = {.kind = UR_TYPE_SCALAR, .scalar = {UR_BOOL, 1}};
  return typed_pattern_of(values, (ur_area){0, 0, (uint32_t)width, (uint32_t)height}, &boolean);
}

bool civ_special(int x, int y, int x_mul, int y_mul) {
  return y >= 2 && y <= 47 && 4 * (x % 4) + y % 4 == (x_mul * (x / 4) + y_mul * (y / 4)) % 16;
}

bool darkpanda_special(int x, int y, int seed) {
  int r = (int)((214013 * (0xBABE0000 + (uint32_t)seed) + 2531011) >> 16 & 0x7FFF);
  int n = (0xBABE * x + seed * y + 32768) % 65536 - 32768;
  return (((uint32_t)(r * n) >> 15 & 0xFFFF) ^ 0xCAFE) % 5 == 0;
}
