#include "solve/gf2/equations.h"

#include <string.h>

// Past either limit, an equation of a large system is put off.
enum { MOST_REDUCTIONS = 48, MOST_WEIGHT = 600 };

void ur_xor_words(uint64_t *restrict to, const uint64_t *restrict from, size_t count) {
  size_t i = 0;
  for (; i + 4 <= count; i += 4) // Written so that -O2 uses vectors.
    for (size_t j = 0; j < 4; j++)
      to[i + j] ^= from[i + j];
  for (; i < count; i++)
    to[i] ^= from[i];
}

ur_status ur_equations_init(ur_equations *out, size_t unknowns, ur_diag *diag) {
  *out = (ur_equations){.unknowns = unknowns, .reduced.columns = unknowns + 1};
  out->reduced.words = calloc((unknowns + 1) * ur_words_for(unknowns + 1), sizeof(uint64_t));
  out->row_at = calloc(unknowns + 1, sizeof *out->row_at);
  return out->reduced.words && out->row_at ? UR_OK : ur_fail_memory(diag);
}

void ur_equations_release(ur_equations *equations) {
  free(equations->reduced.words);
  free(equations->row_at);
  UR_LIST_FREE(&equations->put_off);
  *equations = (ur_equations){0};
}

static ur_status put_off(ur_equations *e, const uint32_t *columns, size_t count) {
  if (e->put_off.count + count + 1 > e->put_off.capacity &&
      !UR_LIST_RESERVE(&e->put_off, 2 * e->put_off.count + count + 1))
    return UR_ERR_MEMORY;
  memcpy(e->put_off.items + e->put_off.count, columns, count * sizeof *columns);
  e->put_off.count += count;
  e->put_off.items[e->put_off.count++] = UINT32_MAX;
  e->put_off_count++;
  e->fruitless = 0;
  return UR_OK;
}

static size_t weight(const uint64_t *row, size_t words) {
  size_t total = 0;
  for (size_t i = 0; i < words; i++)
    total += row[i] ? (size_t)__builtin_popcountll(row[i]) : 0;
  return total;
}

ur_status ur_equations_add(ur_equations *e, const uint32_t *columns, size_t count) {
  size_t words = ur_words_for(e->reduced.columns);
  bool is_large = e->unknowns > UR_MOST_SMALL_UNKNOWNS;
  uint64_t *row = ur_bit_row(&e->reduced, e->reduced.rows);
  memset(row, 0, words * sizeof *row);
  for (size_t i = 0; i < count; i++)
    ur_bit_flip(row, columns[i]);
  size_t first = ur_next_bit(row, words, 0);
  for (unsigned reductions = 0; first < e->unknowns && e->row_at[first]; reductions++) {
    if (is_large && reductions == MOST_REDUCTIONS)
      return put_off(e, columns, count);
    size_t word = first / 64;
    ur_xor_words(row + word, ur_bit_row(&e->reduced, e->row_at[first] - 1) + word, words - word);
    first = ur_next_bit(row, words, first);
  }
  if (first >= e->unknowns) {
    e->redundant_count++;
    e->fruitless++;
    return first == e->unknowns ? UR_NO : UR_OK;
  }
  if (is_large && weight(row, words) > MOST_WEIGHT)
    return put_off(e, columns, count);
  e->row_at[first] = (uint32_t)++e->reduced.rows;
  e->fruitless = 0;
  return UR_OK;
}

void ur_equations_undo(ur_equations *e, const ur_equations *earlier) {
  size_t words = ur_words_for(e->reduced.columns);
  while (e->reduced.rows > earlier->reduced.rows)
    e->row_at[ur_next_bit(ur_bit_row(&e->reduced, --e->reduced.rows), words, 0)] = 0;
  e->put_off.count = earlier->put_off.count;
  e->put_off_count = earlier->put_off_count;
  e->redundant_count = earlier->redundant_count;
  e->fruitless = earlier->fruitless;
}
