// Solves a system: writes every unknown in terms of those at which no reduced row starts, the
// "open" ones, and leaves to M4RI only what the equations that were put off say of those.
#include <string.h>

#include "solve/gf2/equations.h"

typedef struct {
  const ur_equations *equations;
  size_t open; // Their number, which is also the column of the constant in the two matrices.
  uint32_t *open_number; // By column of the system, for an open one and for the constant.
  ur_bit_matrix values;  // For each reduced row, the unknown that it starts at.
  ur_bit_matrix core;    // The equations that were put off.
  uint64_t *point;       // A value for each open unknown, and for the constant.
  bool *is_fixed;        // By open unknown: a row of the reduced core starts there.
} solver;

static void add_column(const solver *s, uint64_t *sum, size_t column) {
  uint32_t row = s->equations->row_at[column];
  if (row)
    ur_xor_words(sum, ur_bit_row(&s->values, row - 1), ur_words_for(s->open + 1));
  else
    ur_bit_flip(sum, s->open_number[column]);
}

static void substitute(const solver *s) {
  const ur_equations *e = s->equations;
  size_t words = ur_words_for(e->reduced.columns);
  for (size_t column = 0, open = 0; column <= e->unknowns; column++)
    s->open_number[column] = e->row_at[column] ? 0 : (uint32_t)open++;
  for (size_t first = e->unknowns; first-- > 0;) {
    if (!e->row_at[first])
      continue;
    const uint64_t *row = ur_bit_row(&e->reduced, e->row_at[first] - 1);
    for (size_t column = first; (column = ur_next_bit(row, words, column + 1)) <= e->unknowns;)
      add_column(s, ur_bit_row(&s->values, e->row_at[first] - 1), column);
  }
  for (size_t i = 0, row = 0; i < e->put_off.count; i++) {
    if (e->put_off.items[i] == UINT32_MAX)
      row++;
    else
      add_column(s, ur_bit_row(&s->core, row), e->put_off.items[i]);
  }
}

static bool dot(const uint64_t *a, const uint64_t *b, size_t words) {
  uint64_t sum = 0;
  for (size_t i = 0; i < words; i++)
    sum ^= a[i] & b[i];
  return __builtin_parityll(sum);
}

// The solution, of the system or of its homogeneous part, in which only this free column is 1.
static void make_vector(uint64_t *out, const solver *s, size_t free_column) {
  const ur_equations *e = s->equations;
  size_t words = ur_words_for(s->open + 1);
  memset(s->point, 0, words * sizeof *s->point);
  ur_bit_flip(s->point, free_column);
  for (size_t row = 0; row < s->core.rows; row++)
    if (ur_bit_at(ur_bit_row(&s->core, row), free_column))
      ur_bit_flip(s->point, ur_next_bit(ur_bit_row(&s->core, row), words, 0));
  for (size_t column = 0; column < e->unknowns; column++)
    if (e->row_at[column] ? dot(ur_bit_row(&s->values, e->row_at[column] - 1), s->point, words)
                          : ur_bit_at(s->point, s->open_number[column]))
      ur_bit_flip(out, column);
}

static ur_status solve(ur_solution_space *out, solver *s, size_t most, ur_diag *diag) {
  substitute(s);
  UR_TRY(ur_bit_matrix_reduce(&s->core, diag));
  for (size_t row = 0; row < s->core.rows; row++)
    s->is_fixed[ur_next_bit(ur_bit_row(&s->core, row), ur_words_for(s->open + 1), 0)] = true;
  if (s->is_fixed[s->open])
    return UR_NO;
  out->freedom = s->open - s->core.rows;
  if (out->freedom > most)
    return UR_OK;
  size_t columns = s->equations->reduced.columns;
  out->vectors.columns = columns;
  out->vectors.words = calloc((out->freedom + 1) * ur_words_for(columns), sizeof(uint64_t));
  if (!out->vectors.words)
    return ur_fail_memory(diag);
  for (size_t column = s->open + 1; column-- > 0;)
    if (!s->is_fixed[column])
      make_vector(ur_bit_row(&out->vectors, out->vectors.rows++), s, column);
  return UR_OK;
}

ur_status ur_equations_solve(ur_solution_space *out, const ur_equations *equations, size_t most,
                             ur_diag *diag) {
  size_t open = equations->unknowns - equations->reduced.rows;
  size_t words = ur_words_for(open + 1);
  *out = (ur_solution_space){0};
  solver s = {equations,
              open,
              calloc(equations->unknowns + 1, sizeof(uint32_t)),
              {calloc(equations->reduced.rows * words + 1, sizeof(uint64_t)),
               equations->reduced.rows, open + 1},
              {calloc(equations->put_off_count * words + 1, sizeof(uint64_t)),
               equations->put_off_count, open + 1},
              calloc(words, sizeof(uint64_t)),
              calloc(open + 1, sizeof(bool))};
  ur_status status = s.open_number && s.values.words && s.core.words && s.point && s.is_fixed
                         ? solve(out, &s, most, diag)
                         : ur_fail_memory(diag);
  free(s.open_number);
  free(s.values.words);
  free(s.core.words);
  free(s.point);
  free(s.is_fixed);
  return status;
}
