// Steps in which each moving cell is affine in itself, under a modulus of its own.
#ifndef UR_STREAM_AFFINE_H
#define UR_STREAM_AFFINE_H

#include "stream/structure.h"

enum { UR_MAX_AFFINE_CELLS = 64 };

typedef struct {
  uint32_t address;
  ur_scalar type;
  ur_affine map;
  ur_u128 modulus;
  ur_range domain; // The keys for which `map` is right. The step never leaves them.
  ur_range window; // `modulus` keys that hold every result, so that a residue fixes it.
} ur_affine_cell;

typedef struct {
  const ur_step *step;
  ur_affine_cell cells[]; // As in the step's `moving`.
} ur_affine_shape;

extern const ur_structure ur_affine_structure;

ur_status ur_affine_read(void **shape, const ur_step *step, ur_diag *diag);
ur_status ur_affine_cycles(ur_cycles *out, const void *shape, const ur_host *host, ur_diag *diag);
ur_status ur_affine_period(mpz_t length, uint64_t *tail, const void *shape, const ur_value *cells,
                           const ur_host *host, ur_diag *diag);

// The value in the cell's window that has this residue.
ur_value ur_affine_value(const ur_affine_cell *cell, ur_u128 residue);

#endif
