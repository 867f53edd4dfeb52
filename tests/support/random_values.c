#include <math.h>

#include "base/list.h"
#include "support/random_program.h"

static double random_real(test_random *random) {
  static const double edges[] = {0.0,    -0.0,     0.5,   -1.5, 2.5,      0x1p31,    -0x1p31,
                                 0x1p63, 0x1p-149, 1e300, NAN,  INFINITY, -INFINITY, 0x1p24};
  if (random_below(random, 4) == 0)
    return edges[random_below(random, UR_COUNT_OF(edges))];
  double fraction = (double)(int64_t)random_u64(random) * 0x1p-63;
  return ldexp(fraction, (int)random_below(random, random_below(random, 2) ? 8 : 70));
}

ur_value random_value(test_random *random, ur_scalar type) {
  if (type.kind == UR_FLOAT)
    return ur_from_double(type, random_real(random));
  ur_value near = (ur_value)random_below(random, 5) - 2;
  ur_value value = random_u128(random);
  switch (random_below(random, 8)) {
  case 0: value = near; break;
  case 1: value = ur_sign_bit(type) + near; break;
  case 2: value = ((ur_value)1 << random_below(random, type.bits)) + near; break;
  case 3: value &= ur_mask((unsigned)random_below(random, type.bits)); break;
  case 4: value &= 15; break;
  default: break;
  }
  return value & ur_mask(type.bits);
}

void random_cells(ur_value *cells, test_random *random, const ur_program *program) {
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    for (uint32_t offset = 0; offset < variable->type->cells; offset++) {
      ur_scalar type = program->cell_types[variable->address + offset];
      ur_u128 key = ur_key(type, random_value(random, type));
      ur_range range = variable->range;
      if ((variable->has_range || variable->kept_bits) && !ur_range_has(range, key))
        key = range.low + key % (range.high - range.low + 1);
      cells[variable->address + offset] = ur_from_key(type, key);
    }
  }
}
