// Dense elimination over GF(2), by M4RI.
#ifndef UR_BASE_M4RI_H
#define UR_BASE_M4RI_H

#include "base/diag.h"

// Column c of a row is bit c % 64 of its word c / 64. Bits past the last column are 0.
typedef struct {
  uint64_t *words;
  size_t rows, columns;
} ur_bit_matrix;

static inline size_t ur_words_for(size_t bits) { return (bits + 63) / 64; }

static inline uint64_t *ur_bit_row(const ur_bit_matrix *matrix, size_t row) {
  return matrix->words + row * ur_words_for(matrix->columns);
}

static inline bool ur_bit_at(const uint64_t *row, size_t column) {
  return row[column / 64] >> column % 64 & 1;
}

static inline void ur_bit_flip(uint64_t *row, size_t column) {
  row[column / 64] ^= (uint64_t)1 << column % 64;
}

// Brings it to reduced row echelon form, and sets `rows` to its rank. UR_ERR_SYSTEM when M4RI
// cannot be loaded. M4RI aborts when memory runs out, so the caller bounds the size; and as it may
// be built with unguarded caches, only one thread of a process may call this at a time.
ur_status ur_bit_matrix_reduce(ur_bit_matrix *matrix, ur_diag *diag);

#endif
