#include "solve/lattice/reduce.h"

#include <flint/fmpz.h>
#include <flint/fmpz_lll.h>
#include <flint/fmpz_mat.h>
#include <math.h>

#include "base/loader.h"

#define FLINT_FUNCTIONS(X)                                                                         \
  X(fmpz_mat_init)                                                                                 \
  X(fmpz_mat_clear)                                                                                \
  X(fmpz_mat_one)                                                                                  \
  X(fmpz_set_ui_array)                                                                             \
  X(fmpz_get_ui_array)                                                                             \
  X(fmpz_set_d)                                                                                    \
  X(fmpz_get_d)                                                                                    \
  X(fmpz_mul)                                                                                      \
  X(fmpz_mod)                                                                                      \
  X(fmpz_lll_context_init_default)                                                                 \
  X(fmpz_lll)                                                                                      \
  X(flint_cleanup)

typedef struct {
  FLINT_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} flint_calls;

_Static_assert(FLINT_BITS == 64, "a 128-bit number is passed as two limbs");

// Times this, every axis's scale is a whole number.
static const double whole_scale = 0x1p192;

static ur_status load(flint_calls *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_FLINT_SONAME);
  if (library FLINT_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_FLINT_SONAME, "this lattice needs FLINT", "install libflint-dev");
}

static void set_number(const flint_calls *flint, fmpz *out, ur_u128 value, bool zero_is_2_128) {
  ulong limbs[] = {(ulong)value, (ulong)(value >> 64), zero_is_2_128 && value == 0};
  flint->fmpz_set_ui_array(out, limbs, 3);
}

typedef struct {
  fmpz_mat_t vectors, transform, scratch;
} matrices;

// Makes the basis the triangular one, and `vectors` its scaled coordinates.
static void start_afresh(const flint_calls *flint, ur_basis *basis, matrices *work) {
  unsigned n = basis->size;
  fmpz *weight = fmpz_mat_entry(work->scratch, 0, 0);
  ur_basis_clear(basis);
  for (unsigned i = 0; i < n; i++) {
    ur_u128 values[UR_BASIS_LIMIT];
    ur_basis_extend(basis, values, basis->axes[i]);
    flint->fmpz_set_d(weight, basis->axes[i].scale * whole_scale);
    for (unsigned k = 0; k <= i; k++) {
      // Each later axis will push this vector one place on.
      fmpz *entry = fmpz_mat_entry(work->vectors, k + (n - 1 - i), i);
      set_number(flint, entry, values[k], k == 0);
      flint->fmpz_mul(entry, entry, weight);
    }
  }
}

static ur_u128 transformed_tag(const flint_calls *flint, const ur_basis *basis, matrices *work,
                               unsigned k) {
  ur_u128 m = basis->modulus;
  fmpz *modulus = fmpz_mat_entry(work->scratch, 0, 0);
  set_number(flint, modulus, m, true);
  ur_u128 tag = 0;
  for (unsigned j = 0; j < basis->size; j++) {
    fmpz *times = fmpz_mat_entry(work->transform, k, j);
    ulong limbs[2];
    flint->fmpz_mod(times, times, modulus);
    flint->fmpz_get_ui_array(limbs, 2, times);
    ur_u128 residue = (ur_u128)limbs[1] << 64 | limbs[0];
    tag = ur_mod_add(tag, ur_mod_mul(residue, basis->vectors[j].tag, m), m);
  }
  return tag;
}

static void read_back(const flint_calls *flint, ur_basis *basis, matrices *work) {
  ur_u128 tags[UR_BASIS_LIMIT];
  unsigned n = basis->size;
  for (unsigned k = 0; k < n; k++)
    tags[k] = transformed_tag(flint, basis, work, k);
  for (unsigned k = 0; k < n; k++) {
    basis->vectors[k].tag = tags[k];
    for (unsigned i = 0; i < n; i++)
      basis->vectors[k].at[i] =
          flint->fmpz_get_d(fmpz_mat_entry(work->vectors, k, i)) / whole_scale;
  }
  ur_basis_refresh(basis);
}

ur_status ur_reduce_exactly(ur_basis *basis, ur_diag *diag) {
  flint_calls flint;
  UR_TRY(load(&flint, diag));
  matrices work;
  flint.fmpz_mat_init(work.vectors, basis->size, basis->size);
  flint.fmpz_mat_init(work.transform, basis->size, basis->size);
  flint.fmpz_mat_init(work.scratch, 1, 1);
  flint.fmpz_mat_one(work.transform);
  start_afresh(&flint, basis, &work);

  fmpz_lll_t settings;
  flint.fmpz_lll_context_init_default(settings);
  flint.fmpz_lll(work.vectors, work.transform, settings);
  read_back(&flint, basis, &work);

  flint.fmpz_mat_clear(work.vectors);
  flint.fmpz_mat_clear(work.transform);
  flint.fmpz_mat_clear(work.scratch);
  flint.flint_cleanup();
  return UR_OK;
}
