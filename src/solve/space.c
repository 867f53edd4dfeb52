#include "solve/space.h"

#include <math.h>

#include "base/hash.h"
#include "base/modular.h"
#include "lang/cells.h"

ur_status ur_space_of_states(ur_space *out, const ur_program *program, ur_diag *diag) {
  *out = (ur_space){0};
  for (uint32_t address = 0; address < program->state_end; address++) {
    ur_scalar type = program->cell_types[address];
    ur_axis axis = {UR_AXIS_STATE, address, type, ur_cell_range(program, address),
                    ur_mask(type.bits)};
    if (!UR_LIST_PUSH(&out->axes, axis))
      return ur_fail_memory(diag);
  }
  return UR_OK;
}

void ur_space_release(ur_space *space) { UR_LIST_FREE(&space->axes); }

static bool all_live(const ur_axis *axis) { return axis->live == ur_mask(axis->type.bits); }

ur_u128 ur_axis_last(const ur_axis *axis) {
  return all_live(axis) ? axis->range.high - axis->range.low : ur_mask(ur_popcount(axis->live));
}

ur_u128 ur_axis_free_bits(const ur_axis *axis) {
  ur_u128 width = axis->range.high - axis->range.low;
  bool from_zero = axis->range.low == ur_key(axis->type, 0) && ur_is_power_of_two(width + 1);
  return axis->type.kind != UR_FLOAT && (from_zero || width == ur_mask(axis->type.bits)) ? width
                                                                                         : 0;
}

ur_value ur_axis_value(const ur_axis *axis, ur_u128 index) {
  if (all_live(axis))
    return ur_from_key(axis->type, axis->range.low + index);
  ur_value value = 0;
  for (ur_u128 bits = axis->live; index; index >>= 1, bits &= bits - 1)
    value |= index & 1 ? bits & -bits : 0;
  return value;
}

void ur_space_candidate(ur_value *candidate, const ur_space *space, ur_u128 number) {
  for (size_t i = space->axes.count; i-- > 0;) {
    ur_u128 last = ur_axis_last(&space->axes.items[i]);
    bool carries = number > last;
    candidate[i] = ur_axis_value(&space->axes.items[i], carries ? number % (last + 1) : number);
    number = carries ? number / (last + 1) : 0;
  }
}

static ur_u128 axis_index(const ur_axis *axis, ur_value value) {
  if (all_live(axis))
    return ur_key(axis->type, value) - axis->range.low;
  ur_u128 index = 0;
  for (ur_u128 bits = axis->live, place = 1; bits; bits &= bits - 1, place <<= 1)
    index |= value & bits & -bits ? place : 0;
  return index;
}

ur_u128 ur_space_number(const ur_space *space, const ur_value *candidate) {
  ur_u128 number = 0;
  for (size_t i = 0; i < space->axes.count; i++) {
    const ur_axis *axis = &space->axes.items[i];
    number = number * (ur_axis_last(axis) + 1) + axis_index(axis, candidate[i]);
  }
  return number;
}

bool ur_space_last(ur_u128 *out, const ur_space *space) {
  *out = 0;
  for (size_t i = 0; i < space->axes.count; i++) {
    ur_u128 last = ur_axis_last(&space->axes.items[i]);
    if (*out && (last == ur_mask(128) || *out > (ur_mask(128) - last) / (last + 1)))
      return false;
    *out = *out * (last + 1) + last;
  }
  return true;
}

bool ur_space_has(const ur_space *space, const ur_value *candidate) {
  for (size_t i = 0; i < space->axes.count; i++)
    if (!ur_range_has(space->axes.items[i].range, ur_key(space->axes.items[i].type, candidate[i])))
      return false;
  return true;
}

const ur_axis *ur_space_advance(const ur_space *space) {
  size_t count = space->axes.count;
  return count && space->axes.items[count - 1].kind == UR_AXIS_ADVANCE
             ? &space->axes.items[count - 1]
             : NULL;
}

const char *ur_space_noun(const ur_space *space) {
  static const char *const nouns[] = {[UR_AXIS_PARAM] = "setting",
                                      [UR_AXIS_SEED] = "seed",
                                      [UR_AXIS_STATE] = "state",
                                      [UR_AXIS_ADVANCE] = "advance"};
  size_t count = space->axes.count;
  bool alike = count && space->axes.items[0].kind == space->axes.items[count - 1].kind;
  return alike ? nouns[space->axes.items[0].kind] : "candidate";
}

bool ur_space_is_states(const ur_space *space) {
  size_t count = space->axes.count;
  return count && space->axes.items[0].kind == UR_AXIS_STATE &&
         space->axes.items[count - 1].kind == UR_AXIS_STATE;
}

void ur_space_sample(ur_value *candidate, const ur_space *space, uint64_t number) {
  uint64_t hash = number;
  for (size_t i = 0; i < space->axes.count; i++) {
    ur_u128 bits = 0;
    for (int round = 0; round < 4; round++) {
      hash = ur_hash(hash + 1, (uint64_t)round);
      bits = bits << 64 | hash;
    }
    const ur_axis *axis = &space->axes.items[i];
    candidate[i] = ur_axis_value(axis, ur_mod(bits, ur_axis_last(axis) + 1));
  }
}

double ur_space_bits(const ur_space *space) {
  double bits = 0;
  for (size_t i = 0; i < space->axes.count; i++)
    bits += log2((double)ur_axis_last(&space->axes.items[i]) + 1);
  return bits;
}

const ur_variable *ur_longest_state_array(const ur_program *program) {
  const ur_variable *longest = NULL;
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    if (variable->storage == UR_STORAGE_STATE && variable->type->kind == UR_TYPE_ARRAY &&
        (!longest || variable->type->cells > longest->type->cells))
      longest = variable;
  }
  return longest;
}
