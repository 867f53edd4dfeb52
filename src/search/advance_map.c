#include "search/advance_map.h"

#include "stream/form.h"
#include "stream/orbit.h"

// A map that loses information has lost all that it will after this many steps.
enum { LONGEST_TAIL = 128 };

ur_status ur_advance_map_read(ur_affine_cell *out, const ur_machine *machine, const ur_expr *step,
                              ur_diag *diag) {
  ur_step read;
  void *shape = NULL;
  ur_status status = ur_step_init(&read, machine, step, diag);
  if (status == UR_OK && (read.moving.count != 1 || read.moving_state != 1))
    status = UR_NO;
  if (status == UR_OK)
    status = ur_affine_structure.read(&shape, &read, diag);
  if (status == UR_OK) {
    *out = ((const ur_affine_shape *)shape)->cells[0];
    ur_affine_structure.release(shape);
  }
  ur_step_release(&read);
  return status;
}

void ur_advance_map_narrow(ur_affine_cell *cell, ur_u128 live) {
  ur_u128 mask = (cell->modulus - 1) & live;
  cell->modulus = mask + 1;
  cell->map = (ur_affine){cell->map.multiplier & mask, cell->map.increment & mask};
}

bool ur_advance_map_reverse(ur_affine *out, const ur_affine_cell *cell) {
  ur_u128 m = cell->modulus;
  if (!ur_mod_inverse(&out->multiplier, cell->map.multiplier, m))
    return false;
  out->increment = ur_mod_sub(0, ur_mod_mul(out->multiplier, cell->map.increment, m), m);
  return true;
}

static unsigned tail_length(const ur_affine_cell *cell) {
  return ur_gcd(cell->map.multiplier, cell->modulus) == 1 ? 0 : LONGEST_TAIL;
}

static ur_status distance(ur_u128 *out, const ur_affine_cell *cell, ur_u128 from, ur_u128 to,
                          const ur_host *host, ur_diag *diag) {
  ur_orbit orbit = {cell->map, cell->modulus, from, to};
  return ur_orbit_distance(out, &orbit, 1, host, diag);
}

ur_status ur_advance_map_cycle(ur_u128 *out, const ur_affine_cell *cell, ur_value from,
                               const ur_host *host, ur_diag *diag) {
  ur_u128 m = cell->modulus;
  ur_affine tail = ur_affine_power(cell->map, tail_length(cell), m);
  ur_u128 x = ur_affine_apply(tail, ur_residue(cell->type, from, m), m);
  return distance(out, cell, ur_affine_apply(cell->map, x, m), x, host, diag);
}

ur_status ur_advance_visit_laps(ur_u128 first, ur_u128 period, const ur_advance_visitor *visitor) {
  ur_range wanted = visitor->wanted;
  ur_u128 at = first;
  if (first < wanted.low &&
      __builtin_add_overflow(wanted.low, ur_mod_sub(0, ur_mod(wanted.low - first, period), period),
                             &at))
    return UR_OK;
  while (at <= wanted.high) {
    UR_TRY(visitor->visit(visitor->context, at));
    if (!period || __builtin_add_overflow(at, period, &at))
      break;
  }
  return UR_OK;
}

ur_status ur_advance_map_back(const ur_affine_cell *cell, ur_value from, ur_value to,
                              const ur_advance_visitor *visitor, ur_diag *diag) {
  ur_u128 m = cell->modulus;
  ur_u128 x = ur_residue(cell->type, from, m), target = ur_residue(cell->type, to, m);
  unsigned tail = tail_length(cell);
  for (unsigned taken = 0; taken < tail; taken++, x = ur_affine_apply(cell->map, x, m))
    if (x == target && ur_range_has(visitor->wanted, taken))
      UR_TRY(visitor->visit(visitor->context, taken));
  ur_u128 first = 0, cycle = 0;
  ur_status status = distance(&first, cell, x, target, visitor->host, diag);
  if (status != UR_OK)
    return status == UR_NO ? UR_OK : status;
  if (__builtin_add_overflow(first, tail, &first) || first > visitor->wanted.high)
    return UR_OK;
  UR_TRY(ur_advance_map_cycle(&cycle, cell, from, visitor->host, diag));
  return ur_advance_visit_laps(first, cycle + 1, visitor);
}
