// Moves along an affine step.
#include "stream/affine.h"

#include "base/number.h"
#include "lang/cells.h"
#include "stream/form.h"
#include "stream/orbit.h"

static ur_u128 residue_at(const ur_affine_cell *cell, ur_u128 key) {
  return ur_residue(cell->type, ur_from_key(cell->type, key), cell->modulus);
}

ur_value ur_affine_value(const ur_affine_cell *cell, ur_u128 residue) {
  ur_u128 first = cell->window.low;
  return ur_from_key(cell->type,
                     first + ur_mod_sub(residue, residue_at(cell, first), cell->modulus));
}

static ur_value apply(const ur_affine_cell *cell, ur_affine map, ur_value value) {
  ur_u128 m = cell->modulus;
  return ur_affine_value(cell, ur_affine_apply(map, ur_residue(cell->type, value, m), m));
}

static bool affine_covers(const void *shape, const ur_value *cells) {
  const ur_affine_shape *affine = shape;
  for (size_t i = 0; i < affine->step->moving.count; i++) {
    const ur_affine_cell *cell = &affine->cells[i];
    if (!ur_range_has(cell->domain, ur_key(cell->type, cells[cell->address])))
      return false;
  }
  return true;
}

static ur_status affine_advance(const void *shape, ur_value *cells, ur_u128 steps, ur_diag *diag) {
  (void)diag;
  const ur_affine_shape *affine = shape;
  for (size_t i = 0; steps && i < affine->step->moving.count; i++) {
    const ur_affine_cell *cell = &affine->cells[i];
    ur_affine map = ur_affine_power(cell->map, steps, cell->modulus);
    cells[cell->address] = apply(cell, map, cells[cell->address]);
  }
  return UR_OK;
}

// The keys first, first + stride, ...
typedef struct {
  ur_u128 first, stride;
  size_t count; // Anything over UR_MAX_PREIMAGES is too many.
} progression;

// m / divisor, where either may be 2^128.
static ur_u128 divide_modulus(ur_u128 m, ur_u128 divisor) {
  return divisor ? (m - divisor) / divisor + 1 : 1;
}

// Solves a * d = b (mod m) for the distance d from the least key: with g = gcd(a, m), there is a
// solution in every m / g, or none.
static progression find_preimages(const ur_step *step, const ur_affine_cell *cell, ur_value value,
                                  ur_u128 steps) {
  ur_range keys = ur_shared_keys(cell->domain, ur_step_declared_range(step, cell->address));
  if (!ur_cell_variable(step->program, cell->address)->has_range)
    keys = ur_shared_keys(keys, cell->window);
  ur_u128 m = cell->modulus;
  ur_affine map = ur_affine_power(cell->map, steps, m);
  ur_u128 b = ur_mod_sub(ur_residue(cell->type, value, m),
                         ur_affine_apply(map, residue_at(cell, keys.low), m), m);
  ur_u128 g = ur_gcd(map.multiplier, m);
  progression found = {keys.low, divide_modulus(m, g), 0};
  if (keys.low > keys.high || !ur_range_has(cell->window, ur_key(cell->type, value)) ||
      ur_mod(b, g))
    return found;
  ur_u128 d = 0;
  ur_u128 inverse;
  if (map.multiplier && ur_mod_inverse(&inverse, map.multiplier / g, found.stride))
    d = ur_mod_mul(b / g, inverse, found.stride);
  if (d > keys.high - keys.low)
    return found;
  found.first += d;
  ur_u128 more = found.stride ? (keys.high - found.first) / found.stride : 0;
  found.count = (size_t)(more < UR_MAX_PREIMAGES ? more : UR_MAX_PREIMAGES) + 1;
  return found;
}

static ur_status affine_rewind(ur_states *out, const void *shape, const ur_value *cells,
                               ur_u128 steps, ur_diag *diag) {
  const ur_affine_shape *affine = shape;
  const ur_step *step = affine->step;
  progression found[UR_MAX_AFFINE_CELLS];
  uint64_t count = 1;
  for (size_t i = 0; i < step->moving_state; i++) {
    found[i] = find_preimages(step, &affine->cells[i], cells[affine->cells[i].address], steps);
    if (!found[i].count)
      return UR_OK;
    count *= count > UR_MAX_PREIMAGES ? 1 : found[i].count;
  }
  if (count > UR_MAX_PREIMAGES) {
    ur_diag_set(diag, UR_NOWHERE, "over %d states lead to this one: the step loses information",
                UR_MAX_PREIMAGES);
    ur_diag_hint(diag, "go back fewer steps, or bound the state with `in A..B`");
    return UR_ERR_LIMIT;
  }
  UR_TRY(ur_states_fill(out, step->program, cells, count, diag));
  for (size_t row = 0; row < count; row++) {
    ur_value *state = out->cells + row * step->program->state_end;
    for (size_t i = step->moving_state, rest = row; i--; rest /= found[i].count) {
      ur_u128 key = found[i].first + found[i].stride * (rest % found[i].count);
      state[affine->cells[i].address] = ur_from_key(affine->cells[i].type, key);
    }
  }
  return UR_OK;
}

// After one step a cell is in its window, and after 128 more it has lost all that it will lose.
enum { LONGEST_TAIL = 129 };

static ur_status affine_distance(ur_u128 *out, const void *shape, const ur_value *cells,
                                 const ur_value *target, const ur_host *host, ur_diag *diag) {
  const ur_affine_shape *affine = shape;
  size_t count = affine->step->moving_state;
  ur_value values[UR_MAX_AFFINE_CELLS];
  for (size_t i = 0; i < count; i++)
    values[i] = cells[affine->cells[i].address];
  for (*out = 0; *out < LONGEST_TAIL; ++*out) {
    bool arrived = true;
    for (size_t i = 0; i < count; i++) {
      arrived &= values[i] == target[affine->cells[i].address];
      values[i] = apply(&affine->cells[i], affine->cells[i].map, values[i]);
    }
    if (arrived)
      return UR_OK;
  }
  ur_orbit orbits[UR_MAX_AFFINE_CELLS];
  for (size_t i = 0; i < count; i++) {
    const ur_affine_cell *cell = &affine->cells[i];
    ur_u128 m = cell->modulus;
    if (!ur_range_has(cell->window, ur_key(cell->type, target[cell->address])))
      return UR_NO;
    orbits[i] = (ur_orbit){cell->map, m, ur_residue(cell->type, values[i], m),
                           ur_residue(cell->type, target[cell->address], m)};
  }
  ur_u128 rest;
  UR_TRY(ur_orbit_distance(&rest, orbits, count, host, diag));
  return __builtin_add_overflow(*out, rest, out) ? ur_fail_too_far(diag) : UR_OK;
}

static void put_number(ur_buf *out, ur_u128 number) {
  ur_buf_puts(out, ur_number_format(UR_UINT_TYPE(128), number, 10).text);
}

static void describe_cell(ur_buf *out, const ur_step *step, const ur_affine_cell *cell) {
  if (ur_is_power_of_two(cell->modulus))
    ur_buf_printf(out, "2^%u", ur_trailing_zeros(cell->modulus));
  else
    put_number(out, cell->modulus);
  ur_buf_puts(out, ": ");
  ur_cell_name(out, step->program, cell->address);
  ur_buf_puts(out, " = ");
  if (cell->map.multiplier > 1) {
    put_number(out, cell->map.multiplier);
    ur_buf_puts(out, " * ");
  }
  if (cell->map.multiplier) {
    ur_cell_name(out, step->program, cell->address);
    ur_buf_puts(out, cell->map.increment ? " + " : "");
  }
  if (cell->map.increment || !cell->map.multiplier)
    put_number(out, cell->map.increment);
}

static void affine_describe(ur_buf *out, const void *shape) {
  const ur_affine_shape *affine = shape;
  const ur_step *step = affine->step;
  if (!step->moving_state) {
    ur_buf_puts(out, "the step leaves the state as it is");
    return;
  }
  for (size_t i = 0; i < step->moving_state; i++) {
    ur_buf_puts(out, i ? "; modulo " : "affine modulo ");
    describe_cell(out, step, &affine->cells[i]);
  }
  for (size_t i = 0; i < step->settings.count; i++) {
    uint32_t address = step->settings.items[i];
    if (address >= step->program->state_end)
      continue;
    ur_buf_puts(out, ", where ");
    ur_cell_name(out, step->program, address);
    ur_buf_printf(
        out, " is %s",
        ur_number_format(step->program->cell_types[address], step->cells[address], 10).text);
  }
}

const ur_structure ur_affine_structure = {
    .read = ur_affine_read,
    .release = free,
    .describe = affine_describe,
    .covers = affine_covers,
    .advance = affine_advance,
    .rewind = affine_rewind,
    .distance = affine_distance,
    .cycles = ur_affine_cycles,
    .period = ur_affine_period,
};
