#include "lang/csv_table.h"

#include "base/csv.h"
#include "base/list.h"
#include "lang/compiler.h"
#include "lang/value_parse.h"

typedef struct {
  ur_csv_table table;
  ur_csv csv;
  uint32_t margin;      // Empty columns to the left of the corner.
  UR_LIST(ur_span) row; // The latest, from the margin to its last cell that is not empty.
  ur_span line;         // Its first line.
  UR_LIST(ur_span) cells;
  ur_diag *diag;
} reader;

static const char delimiters[] = "\t;,|";

static bool is_blank(ur_span line) { return ur_span_skip(line, 0, "\t;,| \"") == line.length; }

// The first that cuts `line` in two or more; else a single column's.
static char delimiter_of(ur_span line) {
  line = ur_span_trim(line);
  for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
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

// Whatever stands above a corner is a title. Without one, the table starts at the first cell.
static void find_start(reader *r, ur_span text) {
  r->csv.rest = ur_span_from(text, text.length);
  while (text.length) {
    ur_span from = text;
    ur_span line = ur_span_take_line(&text);
    for (const char *each = delimiters; *each && ur_span_has(line, '\\'); each++)
      r->table.has_axes = r->table.has_axes || find_corner(r, line, *each);
    if (r->table.has_axes || find_corner(r, line, ' ')) {
      r->table.has_axes = true;
      r->csv.rest = from;
      return;
    }
    if (!r->csv.rest.length && !is_blank(line) && !ur_span_starts(line, "sep="))
      r->csv = (ur_csv){.rest = from, .delimiter = delimiter_of(line)};
  }
}

static ur_status take_row(reader *r) {
  ur_span rest = r->csv.rest;
  r->line = ur_span_take_line(&rest);
  r->row.count = 0;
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

// Without axes, nothing tells an empty row between others from one whose values were lost.
static ur_status read_rows(reader *r) {
  ur_span empty = UR_NOWHERE;
  while (r->csv.rest.length) {
    UR_TRY(take_row(r));
    bool is_first = !r->table.first_row.source;
    if (is_first)
      r->table.first_row = r->line;
    if (!r->row.count)
      empty = empty.source ? empty : r->line;
    else if (empty.source && !r->table.has_axes)
      return UR_FAIL(r->diag, UR_ERR_INPUT, empty, "this row is empty; fill it or remove it");
    else
      UR_TRY(is_first && r->table.has_axes ? read_heading(r) : add_row(r));
  }
  return UR_OK;
}

static ur_status read_table(reader *r, ur_arena *arena, const ur_source *source) {
  find_start(r, ur_span_all(source));
  r->table.delimiter = r->csv.delimiter;
  UR_TRY(read_rows(r));
  if (!r->cells.count)
    return UR_FAIL(r->diag, UR_ERR_INPUT, ((ur_span){source, 0, 0}), "the table has no values");
  r->table.cells = ur_arena_array(arena, r->cells.count, sizeof(ur_span));
  if (!r->table.cells)
    return ur_fail_memory(r->diag);
  memcpy(r->table.cells, r->cells.items, r->cells.count * sizeof(ur_span));
  return UR_OK;
}

ur_status ur_csv_table_read(ur_csv_table *out, ur_arena *arena, const ur_source *source,
                            ur_diag *diag) {
  reader r = {.diag = diag};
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
  ur_source respelt = {cell.source->name, text, cell.length};
  return ur_value_parse(out, ur_span_all(&respelt), type, NULL) == UR_OK;
}

ur_status ur_csv_table_value(ur_value *out, const ur_csv_table *table, size_t index,
                             const ur_type *type, ur_diag *diag) {
  ur_span cell = table->cells[index];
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
  ur_diag_hint(diag,
               "an array is [rows][columns]; axes count as values unless their corner is y\\x");
  return UR_ERR_INPUT;
}
