// A system of linear equations over GF(2), built one equation at a time.
//
// Each equation is reduced as it comes, so a contradiction shows at once and later equations can be
// taken back. In a large system that is done only while it is cheap, which it is for the sparse
// equations that a Twister's first outputs give; the rest are put off, for M4RI.
#ifndef UR_SOLVE_GF2_EQUATIONS_H
#define UR_SOLVE_GF2_EQUATIONS_H

#include "base/host.h"
#include "base/list.h"
#include "base/m4ri.h"

enum { UR_MOST_SMALL_UNKNOWNS = 2048 };

// A row has a column for each unknown, and then one for its constant.
typedef struct {
  size_t unknowns;
  ur_bit_matrix reduced; // Each starts at a column at which no other does. Has room for one more.
  uint32_t *row_at;      // By column: 1 + the row that starts there, or 0.
  UR_LIST(uint32_t) put_off; // Equations as their columns, each ended by UINT32_MAX.
  size_t put_off_count, redundant_count;
  size_t fruitless; // Equations since the last that was not redundant.
} ur_equations;

// The caller releases *out, even on failure.
ur_status ur_equations_init(ur_equations *out, size_t unknowns, ur_diag *diag);
void ur_equations_release(ur_equations *equations);

// The XOR of these columns is 0; column `unknowns` stands for 1. UR_NO if that contradicts the
// rest.
ur_status ur_equations_add(ur_equations *equations, const uint32_t *columns, size_t count);

// Takes back all that was added since `earlier` was copied from it.
void ur_equations_undo(ur_equations *equations, const ur_equations *earlier);

// The solutions are row 0 of `vectors` XOR any of the others.
typedef struct {
  size_t freedom;
  ur_bit_matrix vectors; // Left empty if `freedom` is over `most`. The caller frees its words.
} ur_solution_space;

// UR_NO if there is no solution.
ur_status ur_equations_solve(ur_solution_space *out, const ur_equations *equations, size_t most,
                             ur_diag *diag);

// The first column from `from` on that is set in a row of `words` words, or words * 64.
static inline size_t ur_next_bit(const uint64_t *row, size_t words, size_t from) {
  size_t word = from / 64;
  uint64_t rest = word < words ? row[word] & UINT64_MAX << from % 64 : 0;
  while (!rest && ++word < words)
    rest = row[word];
  return rest ? word * 64 + (size_t)__builtin_ctzll(rest) : words * 64;
}

void ur_xor_words(uint64_t *restrict to, const uint64_t *restrict from, size_t count);

#endif
