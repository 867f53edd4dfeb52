#include "base/m4ri.h"

#include <m4ri/m4ri.h>

#include "base/loader.h"

#define M4RI_FUNCTIONS(X) X(mzd_init) X(mzd_free) X(mzd_echelonize_pluq)

typedef struct {
  M4RI_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} m4ri_calls;

static ur_status load(m4ri_calls *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_M4RI_SONAME);
  if (library M4RI_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_M4RI_SONAME, "a state this large needs M4RI", "install libm4ri-dev");
}

ur_status ur_bit_matrix_reduce(ur_bit_matrix *matrix, ur_diag *diag) {
  if (matrix->rows == 0)
    return UR_OK;
  m4ri_calls m4ri;
  UR_TRY(load(&m4ri, diag));
  size_t row_bytes = ur_words_for(matrix->columns) * sizeof(uint64_t);
  mzd_t *copy = m4ri.mzd_init((rci_t)matrix->rows, (rci_t)matrix->columns);
  for (size_t row = 0; row < matrix->rows; row++)
    memcpy(mzd_row(copy, (rci_t)row), ur_bit_row(matrix, row), row_bytes);
  matrix->rows = (size_t)m4ri.mzd_echelonize_pluq(copy, true);
  for (size_t row = 0; row < matrix->rows; row++)
    memcpy(ur_bit_row(matrix, row), mzd_row(copy, (rci_t)row), row_bytes);
  m4ri.mzd_free(copy);
  return UR_OK;
}
