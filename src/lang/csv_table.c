#include "lang/csv_table.h"

#include "base/csv.h"
#include "base/list.h"
#include "lang/compiler.h"
#include "lang/value_parse.h"

typedef struct {
  ur_csv_table table;
  const ur_type *array, *element; // NULL if only the axes are wanted.
  ur_csv csv;
  uint32_t margin;      // Empty columns to the left of the corner.
  UR_LIST(ur_span) row; // The latest, from the margin to its last cell that is not empty.
  ur_span line;         // Its first line.
  UR_LIST(ur_span) cells;
  ur_diag *diag;
} reader;

static const char delimiters[] = "\t;,| ";

static bool is_blank(ur_span line) {
  return ur_csv_is_empty_row(line) || ur_span_starts(line, "# ");
}

// The first that cuts `line` in two or more; else a single column's.
static char delimiter_of(ur_span line) {
  line = ur_span_trim(line);
  for (const char *delimiter = delimiters; *delimiter; delimiter++) {
    ur_csv csv = {.rest = line, .delimiter = *delimiter};
    ur_csv_cell(&csv);
    if (!csv.row_ended)
      return *delimiter;
  }
  return '\n';
}

// Whether the first cell of `line` that is not empty is the corner.
static bool find_corner(reader *r, ur_span line, char delimiter) {
  ur_csv csv = {.rest = line, .delimiter = delimiter};
  ur_span cell = ur_csv_cell(&csv);
  uint32_t margin = 0;
  for (; !cell.length && !csv.row_ended; margin++)
    cell = ur_csv_cell(&csv);
  if (!ur_span_is(cell, "y\\x"))
    return false;
  r->margin = margin;
  r->csv.delimiter = delimiter;
  return true;
}

// Whatever stands above a corner is a title.
static bool find_axes(reader *r, ur_span text) {
  while (text.length) {
    r->csv.rest = text;
    ur_span line = ur_span_take_line(&text);
    for (const char *each = delimiters; *each && ur_span_has(line, '\\'); each++)
      if (find_corner(r, line, *each))
        return true;
  }
  return false;
}

static bool is_value(const reader *r, ur_span cell) {
  ur_value value = 0;
  return ur_is_digit(ur_span_at(cell, 0)) ||
         (cell.length && ur_value_parse(&value, cell, r->element, NULL) == UR_OK);
}

static bool starts_with_word(const reader *r, ur_span line) {
  ur_span word = ur_span_from(line, ur_span_skip(line, 0, "\t;,| \""));
  uint32_t end = 0;
  while (end < word.length && !ur_span_skip(ur_span_from(word, end), 0, "\t;,| \""))
    end++;
  char first = ur_span_at(word, 0);
  return (ur_is_letter(first) || (first & 0x80)) && !is_value(r, ur_span_slice(word, 0, end));
}

typedef struct {
  uint32_t margin, filled, values; // Counts of cells.
} row_shape;

static row_shape shape_of(const reader *r, ur_span line) {
  row_shape shape = {0};
  for (ur_csv csv = {.rest = line, .delimiter = r->csv.delimiter}; !csv.row_ended;) {
    ur_span cell = ur_csv_cell(&csv);
    shape.margin += !cell.length && !shape.filled;
    shape.filled += cell.length > 0;
    shape.values += is_value(r, cell);
  }
  return shape;
}

// A title has no value. So that a row of slips is not lost, it is also narrower than the table, or
// apart from it. Gives the text from the first line of `above` that is none, to the file's end.
static ur_span skip_titles(const reader *r, ur_span above, ur_span below) {
  ur_span rows = below;
  uint32_t width = shape_of(r, ur_span_take_line(&rows)).filled;
  while (above.length) {
    ur_span line = ur_span_take_line(&above), rest = above;
    row_shape shape = shape_of(r, line);
    bool is_apart = rest.length && is_blank(ur_span_take_line(&rest));
    if (!is_blank(line) && (shape.values || (shape.filled >= width && !is_apart)))
      return ur_span_from(ur_span_all(line.source), line.offset);
  }
  return below;
}

static uint32_t common_margin(const reader *r, ur_span text) {
  uint32_t margin = UINT32_MAX;
  while (text.length && margin) {
    ur_span line = ur_span_take_line(&text);
    uint32_t own = is_blank(line) ? margin : shape_of(r, line).margin;
    margin = own < margin ? own : margin;
  }
  return margin == UINT32_MAX ? 0 : margin;
}

// Without axes, the table starts below any titles, in the first column that has anything in it.
static void find_matrix(reader *r, ur_span all) {
  ur_span below = ur_span_from(all, all.length), first = below;
  for (ur_span text = all; text.length && !below.length;) {
    ur_span from = text, line = ur_span_take_line(&text);
    if (!is_blank(line) && !first.length)
      first = from;
    if (!is_blank(line) && !starts_with_word(r, line))
      below = from;
  }
  ur_span rest = below = below.length ? below : first;
  r->csv.delimiter = delimiter_of(ur_span_take_line(&rest));
  r->csv.rest = skip_titles(r, ur_span_slice(all, 0, below.offset), below);
  r->margin = common_margin(r, r->csv.rest);
}

static ur_status take_row(reader *r) {
  ur_span rest = r->csv.rest;
  r->line = ur_span_take_line(&rest);
  r->row.count = 0;
  if (is_blank(r->line)) {
    r->csv.rest = rest;
    return UR_OK;
  }
  r->csv.row_ended = false;
  for (uint32_t column = 0; !r->csv.row_ended; column++) {
    ur_span cell = ur_csv_cell(&r->csv);
    if (column < r->margin && cell.length)
      return UR_FAIL(r->diag, UR_ERR_INPUT, cell, "this cell is to the left of the table");
    if (column >= r->margin && !UR_LIST_PUSH(&r->row, cell))
      return ur_fail_memory(r->diag);
    if (r->row.count > UR_MAX_CELLS)
      return UR_FAIL(r->diag, UR_ERR_INPUT, cell, "this row passes %d cells", UR_MAX_CELLS);
  }
  while (r->row.count && !r->row.items[r->row.count - 1].length)
    r->row.count--;
  return UR_OK;
}

// Reads the coordinate that stands `index` places along an axis, which sets *first if that is 0.
static ur_status read_coordinate(int64_t *first, uint32_t index, ur_span cell, char axis,
                                 ur_diag *diag) {
  ur_integer number;
  ur_value bits = 0;
  if (ur_integer_parse(&number, cell, NULL) != UR_OK ||
      !ur_integer_fit(&bits, number, UR_INT_TYPE(64)))
    return UR_FAIL(diag, UR_ERR_INPUT, cell, "expected a whole number for %c, not '%.*s'", axis,
                   UR_QUOTED(cell));
  int64_t value = (int64_t)(uint64_t)bits;
  if (index == 0)
    *first = value;
  if (value >= *first && (uint64_t)value - (uint64_t)*first == index)
    return UR_OK;
  ur_diag_set(diag, cell, "%c = %lld does not follow %c = %lld", axis, (long long)value, axis,
              (long long)*first + (index - 1));
  ur_diag_hint(diag, "%s must count up by one, with none missing",
               axis == 'x' ? "columns" : "rows");
  return UR_ERR_INPUT;
}

static ur_status read_heading(reader *r) {
  ur_csv_table *table = &r->table;
  table->width = (uint32_t)r->row.count - 1;
  for (uint32_t i = 0; i < table->width; i++)
    UR_TRY(read_coordinate(&table->first_x, i, r->row.items[i + 1], 'x', r->diag));
  return UR_OK;
}

static ur_status check_width(const reader *r) {
  size_t wanted = (size_t)r->table.width + r->table.has_axes;
  if (r->row.count == wanted)
    return UR_OK;
  ur_span last = r->row.items[r->row.count - 1];
  ur_span at = r->row.count > wanted ? r->row.items[wanted] : ur_span_from(last, last.length);
  ur_diag_set(r->diag, at, "this row ends in column %zu, but the first ends in column %zu",
              r->margin + r->row.count, r->margin + wanted);
  ur_diag_hint(r->diag, "every cell of the table needs a value, and nothing may stand beside it");
  return UR_ERR_INPUT;
}

static ur_status add_row(reader *r) {
  ur_csv_table *table = &r->table;
  if (table->has_axes)
    UR_TRY(read_coordinate(&table->first_y, table->height, r->row.items[0], 'y', r->diag));
  else if (table->height == 0)
    table->width = (uint32_t)r->row.count;
  UR_TRY(check_width(r));
  if (r->cells.count + table->width > UR_MAX_CELLS)
    return UR_FAIL(r->diag, UR_ERR_INPUT, r->line, "the table passes the limit of %d values",
                   UR_MAX_CELLS);
  for (size_t i = table->has_axes; i < r->row.count; i++) {
    if (!r->row.items[i].length) {
      ur_diag_set(r->diag, r->row.items[i], "the cell in column %zu is empty", r->margin + i + 1);
      ur_diag_hint(r->diag, r->cells.count || table->has_axes
                                ? "write a value, such as 0 or false"
                                : "if this row and column are axes, write y\\x here");
      return UR_ERR_INPUT;
    }
    if (!UR_LIST_PUSH(&r->cells, r->row.items[i]))
      return ur_fail_memory(r->diag);
  }
  table->height++;
  return UR_OK;
}

// Whether the row just taken, which is empty, could be one whose values were lost unnoticed. Axes
// or a declared height would show that, and a spreadsheet writes such a row's separators.
static bool could_be_lost_row(const reader *r) {
  if (r->table.has_axes || r->array->count || ur_span_starts(r->line, "# "))
    return false;
  return r->table.width == 1 || ur_span_has(r->line, r->csv.delimiter);
}

static ur_status read_rows(reader *r) {
  ur_span empty = UR_NOWHERE;
  while (r->csv.rest.length) {
    UR_TRY(take_row(r));
    bool is_first = !r->table.first_row.source;
    if (is_first)
      r->table.first_row = r->line;
    if (!r->row.count)
      empty = !empty.source && could_be_lost_row(r) ? r->line : empty;
    else if (empty.source)
      return UR_FAIL(r->diag, UR_ERR_INPUT, empty, "this row is empty; fill it or remove it");
    else
      UR_TRY(is_first && r->table.has_axes ? read_heading(r) : add_row(r));
  }
  return UR_OK;
}

static ur_status read_table(reader *r, ur_arena *arena, const ur_source *source) {
  r->table.has_axes = find_axes(r, ur_span_all(source));
  if (!r->table.has_axes && !r->array)
    return UR_OK;
  if (!r->table.has_axes)
    find_matrix(r, ur_span_all(source));
  r->table.delimiter = r->csv.delimiter;
  UR_TRY(read_rows(r));
  if (!r->cells.count)
    return UR_FAIL(r->diag, UR_ERR_INPUT, ((ur_span){source, 0, 0}), "the table has no values");
  ur_span grouped = ur_csv_lone_number_with(ur_span_all(source), ' ');
  if (grouped.length && r->table.delimiter == ' ' && r->table.height > 1 && !r->table.has_axes) {
    ur_diag_set(r->diag, grouped,
                "%.*s is ambiguous: a no-break space could mark thousands or separate cells",
                UR_QUOTED(grouped));
    ur_diag_hint(r->diag,
                 "save numbers with no thousands separator, and cells with commas between them");
    return UR_ERR_INPUT;
  }
  r->table.cells = ur_arena_array(arena, r->cells.count, sizeof(ur_span));
  if (!r->table.cells)
    return ur_fail_memory(r->diag);
  memcpy(r->table.cells, r->cells.items, r->cells.count * sizeof(ur_span));
  return UR_OK;
}

ur_status ur_csv_table_read(ur_csv_table *out, ur_arena *arena, const ur_source *source,
                            const ur_type *array, ur_diag *diag) {
  reader r = {.array = array, .diag = diag};
  if (array)
    UR_TRY(ur_csv_table_element(&r.element, array, UR_NOWHERE, diag));
  ur_status status = read_table(&r, arena, source);
  UR_LIST_FREE(&r.row);
  UR_LIST_FREE(&r.cells);
  *out = r.table;
  return status;
}

// Whether the cell is as 1.234 or 1,234, where `mark` may be a point or may group thousands.
static bool may_be_grouped(ur_span cell, char mark) {
  uint32_t start = ur_span_skip(cell, 0, "+-");
  uint32_t end = ur_span_skip_digits(cell, start);
  return end > start && end - start <= 3 && ur_span_at(cell, start) != '0' &&
         ur_span_at(cell, end) == mark && cell.length == end + 4 &&
         ur_span_skip_digits(cell, end + 1) == cell.length;
}

static ur_status refuse_spelling(ur_span cell, const char *fault, ur_diag *diag) {
  ur_diag_set(diag, cell, "'%.*s' %s", UR_QUOTED(cell), fault);
  ur_diag_hint(diag, "format the cells as plain numbers, with every digit and no grouping");
  return UR_ERR_INPUT;
}

// False unless the cell is a value once its comma is a point.
static bool read_decimal_comma(ur_value *out, ur_span cell, const ur_type *type) {
  char text[64];
  if (cell.length >= sizeof text || !ur_span_has(cell, ','))
    return false;
  for (uint32_t i = 0; i <= cell.length; i++)
    text[i] = (char)(ur_span_at(cell, i) == ',' ? '.' : ur_span_at(cell, i));
  ur_source respelt = {.name = cell.source->name, .text = text, .length = cell.length};
  return ur_value_parse(out, ur_span_all(&respelt), type, NULL) == UR_OK;
}

ur_status ur_csv_table_value(ur_value *out, const ur_csv_table *table, size_t index,
                             const ur_type *type, ur_diag *diag) {
  ur_span cell = table->cells[index];
  cell = ur_span_from(cell, ur_span_starts(cell, "'-i")); // `map` writes '-inf, as text.
  bool is_real = type->scalar.kind == UR_FLOAT;
  bool has_commas = table->delimiter == ';'; // As where the decimal mark is a comma.
  if (((!is_real || has_commas) && may_be_grouped(cell, '.')) ||
      ((!is_real || !has_commas) && may_be_grouped(cell, ',')))
    return refuse_spelling(cell, "may have a decimal mark or grouped thousands", diag);
  if (!is_real && ur_span_has(cell, 'E') && ur_span_has(cell, '+'))
    return refuse_spelling(cell, "may have been rounded by a spreadsheet", diag);
  if (read_decimal_comma(out, cell, type))
    return UR_OK;
  return ur_value_parse(out, cell, type, diag);
}

ur_status ur_csv_table_element(const ur_type **out, const ur_type *array, ur_span at,
                               ur_diag *diag) {
  const ur_type *element = array;
  for (unsigned depth = 0; depth < 2 && element->kind == UR_TYPE_ARRAY; depth++)
    element = element->element;
  *out = element;
  if (element != array && element->kind == UR_TYPE_SCALAR)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_INPUT, at,
                 "a table fills an array of numbers with one or two dimensions, not '%s'",
                 array->name);
}

ur_status ur_csv_table_fits(const ur_csv_table *table, const ur_type *array, ur_diag *diag) {
  const ur_type *row = array->element;
  bool fits = row->kind == UR_TYPE_ARRAY
                  ? (!array->count || array->count == table->height) &&
                        (!row->count || row->count == table->width)
                  : (table->width == 1 || table->height == 1) &&
                        (!array->count || array->count == table->width * table->height);
  if (fits)
    return UR_OK;
  ur_diag_set(diag, table->first_row, "the table is %u high and %u wide, which does not fit '%s'",
              table->height, table->width, array->name);
  bool may_have_decimal_commas = table->delimiter == ',' && table->width == 2 &&
                                 row->kind == UR_TYPE_SCALAR && row->scalar.kind == UR_FLOAT;
  ur_diag_hint(
      diag, may_have_decimal_commas
                ? "if these are decimal commas, write points, or end each line with a semicolon"
                : "an array is [rows][columns]; axes count as values unless their corner is y\\x");
  return UR_ERR_INPUT;
}
