// Gaussian elimination on a few hundred vectors, one at a time.
#ifndef UR_STREAM_GF2_SPAN_H
#define UR_STREAM_GF2_SPAN_H

#include "base/list.h"
#include "base/value.h"

// A row is a vector of `length` values followed by a label, which is XORed along with it and so
// tells what it was made from. Set `length` and `size`, and zero the rest.
typedef struct {
  size_t length, size; // Of a vector, and of a row.
  UR_LIST(ur_value) rows;
} ur_bit_span;

static inline void ur_values_xor(ur_value *restrict out, const ur_value *restrict values,
                                 size_t count) {
  for (size_t i = 0; i < count; i++)
    out[i] ^= values[i];
}

// Clears from `row` what the span can. True when no vector is left.
static inline bool ur_bit_span_reduce(const ur_bit_span *span, ur_value *row) {
  for (size_t at = 0; at < span->rows.count; at += span->size) {
    const ur_value *known = span->rows.items + at;
    size_t first = 0;
    while (!known[first])
      first++;
    if (row[first] & known[first] & -known[first])
      ur_values_xor(row, known, span->size);
  }
  for (size_t i = 0; i < span->length; i++)
    if (row[i])
      return false;
  return true;
}

// Adds a row that was reduced and still has a vector. False when memory runs out.
static inline bool ur_bit_span_add(ur_bit_span *span, const ur_value *row) {
  if (!UR_LIST_RESERVE(&span->rows, span->rows.count + span->size))
    return false;
  memcpy(span->rows.items + span->rows.count, row, span->size * sizeof *row);
  span->rows.count += span->size;
  return true;
}

#endif
