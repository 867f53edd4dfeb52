#include "sweep/emit/lanes.h"

enum { MOST_LANES = 16 };

// Of word `word` of a value that is wider than 32 bits.
static size_t word_place(unsigned lanes, unsigned lane, unsigned word) {
  return (size_t)((word & 2) + (lane & 1)) * lanes + (lane & ~1U) + (word & 1);
}

void ur_lane_put(uint32_t *registers, unsigned lanes, unsigned lane, ur_scalar type,
                 ur_value value) {
  if (type.bits <= 32)
    registers[lane] =
        (uint32_t)(type.kind == UR_BOOL ? -value : (ur_value)ur_as_integer(type, value));
  else
    for (unsigned word = 0; word < ur_register_count(type); word++)
      registers[word_place(lanes, lane, word)] = (uint32_t)(value >> 32 * word);
}

static ur_value lane_get(const uint32_t *registers, unsigned lanes, unsigned lane, ur_scalar type) {
  if (type.bits <= 32)
    return registers[lane] & ur_mask(type.bits);
  ur_value value = 0;
  for (unsigned word = ur_register_count(type); word-- > 0;)
    value = value << 32 | registers[word_place(lanes, lane, word)];
  return value;
}

static uint64_t type_code(ur_scalar type) { return type.kind | (uint64_t)type.bits << 8; }
static ur_scalar coded_type(uint64_t code) {
  return (ur_scalar){(uint8_t)code, (uint8_t)(code >> 8)};
}

uint64_t ur_lanes_request(ur_op op, ur_scalar type, ur_scalar result, unsigned part) {
  return op | part << 8 | type_code(type) << 16 | type_code(result) << 32;
}

void ur_lanes_call(uint64_t request, uint32_t *registers, unsigned lanes) {
  ur_op op = (ur_op)(request & 0xff);
  unsigned part = (uint8_t)(request >> 8);
  ur_scalar type = coded_type(request >> 16);
  ur_scalar result = coded_type(request >> 32);
  const uint32_t *second = registers + (ur_op_operands(op) - 1) * ur_register_count(type) * lanes;
  uint32_t answer[4 * MOST_LANES];
  for (unsigned lane = part & 1; lane<lanes; lane += result.bits> 32 ? 2 : 1)
    ur_lane_put(answer, lanes, lane, result,
                ur_op_eval(op, type, result, lane_get(registers, lanes, lane, type),
                           lane_get(second, lanes, lane, type)));
  memcpy(registers, answer + part * lanes, lanes * sizeof *answer);
}
