#include "solve/lattice/target.h"

#include "solve/lattice/vector.h"

// Each round gains at least 20 bits.
enum { ROUND_LIMIT = 12 };

// Makes `offset`, which is roughly right, exact for the target's tag.
static void refresh_offset(ur_target *target, double *offset, const ur_basis *basis,
                           const ur_lattice_row *rows) {
  ur_u128 m = basis->modulus;
  for (unsigned i = 0; i < basis->size; i++) {
    const ur_lattice_row *row = &rows[basis->axes[i].row];
    ur_u128 residue = ur_mod_sub(ur_affine_apply(row->map, target->tag, m), row->slack / 2, m);
    double half_step = row->slack & 1 ? basis->axes[i].scale / 2 : 0;
    offset[i] = ur_basis_coordinate(basis, i, residue, offset[i]) - half_step;
  }
  double rest[UR_BASIS_LIMIT];
  memcpy(rest, offset, sizeof rest);
  ur_basis_project(basis, rest, target->along, basis->size);
}

// Babai's nearest plane.
static void move_closer(ur_target *target, double *offset, const ur_basis *basis) {
  for (unsigned k = basis->size; k-- > 0;) {
    const ur_basis_vector *vector = &basis->vectors[k];
    double times = -rint(target->along[k] / vector->along[k]);
    ur_vector_add(target->along, target->along, times, vector->along, k + 1);
    ur_vector_add(offset, offset, times, vector->at, basis->size);
    target->tag = ur_tag_add(target->tag, times, vector->tag, basis->modulus);
  }
}

void ur_target_place(ur_target *out, const ur_basis *basis, double condition,
                     const ur_lattice_row *rows) {
  unsigned n = basis->size;
  double offset[UR_BASIS_LIMIT] = {0};
  *out = (ur_target){0};
  refresh_offset(out, offset, basis, rows);
  double distance = ur_vector_length(offset, n);
  for (unsigned round = 0; round < ROUND_LIMIT && distance > 1; round++) {
    double before = distance;
    move_closer(out, offset, basis);
    refresh_offset(out, offset, basis, rows);
    distance = ur_vector_length(offset, n);
    if (distance > before / 16)
      break;
  }
  // Gram-Schmidt is exact for vectors that are each off by a few n roundings. A point of the box
  // is within `reach`, so its multiple of a vector is at most reach times the dual's length.
  double reach = distance + sqrt(n);
  out->error = 0x1p-48 * (n + 4) * condition * reach;
}
