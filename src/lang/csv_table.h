// A table of values in a CSV file: as `map` writes it, as a spreadsheet saves that, or plain.
#ifndef UR_LANG_CSV_TABLE_H
#define UR_LANG_CSV_TABLE_H

#include "base/arena.h"
#include "lang/tree.h"

typedef struct {
  ur_span *cells; // Row by row, without the axes. None is empty.
  uint32_t width, height;
  bool has_axes;            // Its corner is `y\x`, with each x to the right and each y below.
  int64_t first_x, first_y; // 0 without axes.
  ur_span first_row;        // For messages about the whole table.
  char delimiter;
} ur_csv_table;

// Cuts `source` into at least one cell, in `arena`. Each axis must count up by one.
// `array` is the type to fill. With NULL only axes are looked for, and there may be no cells.
ur_status ur_csv_table_read(ur_csv_table *out, ur_arena *arena, const ur_source *source,
                            const ur_type *array, ur_diag *diag);

// The value of cell number `index`, as the scalar `type`.
ur_status ur_csv_table_value(ur_value *out, const ur_csv_table *table, size_t index,
                             const ur_type *type, ur_diag *diag);

// The scalar type in an array of one or two dimensions. Any other type is an error, at `at`.
ur_status ur_csv_table_element(const ur_type **out, const ur_type *array, ur_span at,
                               ur_diag *diag);

// An error unless the table has the lengths of that array, where they are not open. One row or one
// column fits an array of one dimension.
ur_status ur_csv_table_fits(const ur_csv_table *table, const ur_type *array, ur_diag *diag);

#endif
