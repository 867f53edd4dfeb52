// Observations as one column of a spreadsheet.
#include "base/csv.h"
#include "observe/reader.h"

typedef struct {
  const ur_entry_reader *reader;
  ur_span name;    // As the user gave it: a heading or a number.
  ur_span heading; // Empty if the column has none.
  ur_span rest;

  char delimiter;      // NUL until the heading is found.
  size_t index, width; // The column's place among the heading's cells, and their number.
  ur_span empty_row;   // The first row with nothing in the column; harmless if no value follows.
  bool warned;         // Of summary rows.
} sheet;

typedef struct {
  ur_span first; // The first cell that is not empty.
  ur_span cell;  // The column's; empty if the row is too short.
  size_t width;  // Up to the last cell that is not empty.
} row;

// Folds ASCII and the accented letters of Latin-1.
static char folded_at(ur_span text, uint32_t at) {
  unsigned char c = (unsigned char)ur_span_at(text, at);
  bool accented = ur_span_at(text, at - 1) == '\xc3' && c >= 0x80 && c <= 0x9e;
  return (char)(accented ? c + 0x20 : ur_lower((char)c));
}

static bool same_heading(ur_span a, ur_span b) {
  for (uint32_t i = 0; a.length == b.length && i < a.length; i++)
    if (folded_at(a, i) != folded_at(b, i))
      return false;
  return a.length == b.length;
}

// Takes the next row as the heading if it names the column. A row with the name twice is an error.
static ur_status try_heading(bool *found, sheet *s, char delimiter) {
  ur_csv csv = {.rest = s->rest, .delimiter = delimiter};
  if (ur_span_starts(csv.rest, "# ")) // As NumPy writes it.
    csv.rest = ur_span_from(csv.rest, 2);
  size_t width = 0;
  size_t index = 0;
  ur_span match = {0};
  for (; !csv.row_ended; width++) {
    ur_span cell = ur_csv_cell(&csv);
    if (!same_heading(cell, s->name))
      continue;
    if (match.length && delimiter != ' ')
      return UR_FAIL(s->reader->diag, UR_ERR_INPUT, cell,
                     "two columns are headed '%.*s'; rename one of them", UR_QUOTED(cell));
    match = cell;
    index = width;
  }
  *found = match.length && (width > 1 || delimiter == '\n');
  if (*found)
    *s = (sheet){s->reader, s->name, match, csv.rest, delimiter, index, width, UR_NOWHERE, false};
  return UR_OK;
}

static ur_status find_heading(bool *found, sheet *s, const char *delimiters) {
  *found = false;
  for (; *delimiters && !*found; delimiters++)
    UR_TRY(try_heading(found, s, *delimiters));
  return UR_OK;
}

static row take_row(sheet *s) {
  ur_csv csv = {.rest = s->rest, .delimiter = s->delimiter};
  row taken = {.cell = ur_span_slice(s->rest, 0, 0)};
  for (size_t i = 0; !csv.row_ended; i++) {
    ur_span cell = ur_csv_cell(&csv);
    if (i == s->index)
      taken.cell = cell;
    if (cell.length && !taken.width)
      taken.first = cell;
    if (cell.length)
      taken.width = i + 1;
  }
  s->rest = csv.rest;
  return taken;
}

static bool is_summary(ur_span label) {
  static const char *const words[] = {"total", "totals", "grand total", "subtotal",
                                      "sum",   "mean",   "average"};
  label.length -= ur_span_at(label, label.length - 1) == ':';
  for (size_t i = 0; i < UR_COUNT_OF(words); i++)
    if (ur_span_is(label, words[i]))
      return true;
  return false;
}

// cell = [count "x"] ("skip" steps | value)
static ur_status read_cell(const sheet *s, ur_span cell) {
  const ur_entry_reader *reader = s->reader;
  if (s->empty_row.length) {
    ur_diag_set(reader->diag, s->empty_row, "this row has nothing in column '%.*s'",
                UR_QUOTED(s->name));
    ur_diag_hint(reader->diag, "write ? for a value that went unseen, or remove the row");
    return UR_ERR_INPUT;
  }
  ur_span text = cell;
  ur_span repeat = ur_take_repeat(&text);
  ur_entry entry;
  char point = s->delimiter == ';' ? ',' : '.';
  UR_TRY(ur_take_skip(reader, &text)
             ? ur_skip_entry(&entry, cell, text, reader->diag)
             : ur_value_entry(&entry, reader->of, text, point, reader->diag));
  return ur_add_entries(reader, &entry, repeat);
}

// #3 may number a row, so a comment needs a space after its mark, or no delimiter.
static bool is_comment(const sheet *s, ur_span line) {
  return ur_without_comment(line).length == 0 &&
         (ur_span_skip_digits(line, 1) == 1 || !ur_span_has(line, s->delimiter)) &&
         (s->delimiter == ' ' || ur_span_at(line, 1) != s->delimiter);
}

static ur_status read_row(sheet *s) {
  ur_span after = s->rest;
  ur_span line = ur_span_trim(ur_span_take_line(&after));
  if (is_comment(s, line) || ur_is_ruled_line(line)) {
    s->rest = after;
    return UR_OK;
  }
  row taken = take_row(s);
  if (!taken.width || (s->heading.length && same_heading(taken.cell, s->heading)))
    return UR_OK;
  ur_span steps = s->delimiter == ' ' ? ur_without_comment(line) : ur_without_comment(taken.first);
  ur_span skip = steps;
  if (!(taken.cell.length && s->delimiter != ' ') && ur_take_skip(s->reader, &steps))
    return read_cell(s, skip);
  if (taken.first.offset != taken.cell.offset && is_summary(taken.first)) {
    if (!s->warned)
      ur_warn_reading(s->reader, line, "summary rows such as this are left out",
                      "if it holds an observation, change its first cell");
    s->warned = true;
    return UR_OK;
  }
  if (taken.width > s->width || (s->delimiter == ' ' && taken.width < s->width)) {
    ur_diag_set(s->reader->diag, line, "this row has %zu cells, but the first has %zu", taken.width,
                s->width);
    ur_diag_hint(s->reader->diag, "put quotes around a cell that holds the separator, as \"0,5\"");
    return UR_ERR_INPUT;
  }
  ur_span cell = ur_without_comment(taken.cell);
  if (cell.length)
    return read_cell(s, cell);
  if (!s->empty_row.length)
    s->empty_row = line;
  return UR_OK;
}

// Points at the likeliest heading: the last line of words before the first that starts a number.
static ur_status fail_no_heading(const sheet *s) {
  ur_span rest = ur_span_all(s->reader->out->source);
  ur_span heading = ur_span_slice(rest, 0, 0);
  while (rest.length) {
    ur_span line = ur_span_take_line(&rest);
    uint32_t start = ur_span_skip(line, 0, "\",;| \t-");
    if (ur_is_digit(ur_span_at(line, start)))
      break;
    if (start < line.length && (!heading.length || rest.length))
      heading = line;
  }
  ur_diag_set(s->reader->diag, heading, "no column is headed '%.*s'", UR_QUOTED(s->name));
  ur_diag_hint(s->reader->diag, "--column takes a heading, in any letter case, or a number from 1");
  return UR_ERR_INPUT;
}

// Titles may hold the column's name too, so until a value is read, a later heading takes over.
static ur_status read_sheet(sheet *s, const char *delimiters) {
  s->rest = ur_span_all(s->reader->out->source);
  while (s->rest.length) {
    bool found = false;
    if (!s->reader->out->entries.count)
      UR_TRY(find_heading(&found, s, delimiters));
    if (found)
      continue;
    if (s->delimiter)
      UR_TRY(read_row(s));
    else
      ur_span_take_line(&s->rest);
  }
  return UR_OK;
}

// The first of the delimiters that most lines hold, or '\n' for a single column.
static char likeliest_delimiter(ur_span text) {
  for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
    long lead = 0;
    for (ur_span rest = text; rest.length;) {
      ur_span line = ur_span_take_line(&rest);
      if (ur_without_comment(line).length)
        lead +=
            ur_span_has(*delimiter == ' ' ? ur_without_comment(line) : line, *delimiter) ? 1 : -1;
    }
    if (lead > 0)
      return *delimiter;
  }
  return '\n';
}

// Whether the delimiter is rather a part of the numbers in a single column: 48 985, or 0,731. A
// heading of several cells says that it is not.
static bool splits_numbers(const sheet *s, ur_span text) {
  bool is_real = s->reader->of->type->scalar.kind == UR_FLOAT;
  if (s->index > 0 || !(s->delimiter == ' ' || (s->delimiter == ',' && is_real)))
    return false;
  ur_span first = ur_csv_lone_number_with(text, s->delimiter), heading = UR_NOWHERE;
  for (ur_span above = ur_span_slice(text, 0, first.offset); above.length;) {
    ur_span line = ur_without_comment(ur_span_take_line(&above));
    heading = line.length && !ur_is_digit(ur_span_at(line, 0)) ? line : heading;
  }
  return first.length && !(s->delimiter == ',' && heading.length && ur_span_has(heading, ','));
}

// Whether the cell is meant as an entry, though it may be a mistyped one.
static bool is_entry(const sheet *s, ur_span cell) {
  ur_entry entry;
  ur_diag ignored = {0};
  return ur_is_digit(ur_span_at(cell, 0)) || ur_take_skip(s->reader, &cell) ||
         (cell.length &&
          ur_value_entry(&entry, s->reader->of, ur_without_comment(cell), '.', &ignored) == UR_OK);
}

// A title fills one cell. Split at spaces, "Run 3" fills two, and only the rows below give it away.
static bool is_title(const sheet *s, row taken) {
  if (s->delimiter == '\n' || is_entry(s, taken.first))
    return false;
  sheet below = *s;
  row next = {0};
  while (below.rest.length && !next.width)
    next = take_row(&below);
  return taken.width == 1 ||
         (s->delimiter == ' ' && next.width &&
          (is_entry(s, taken.cell) ? is_entry(s, next.first) || !is_entry(s, next.cell)
                                   : taken.width != next.width));
}

// Passes the titles, and then the heading if there is one.
static void find_first_row(sheet *s) {
  while (s->rest.length) {
    ur_span start = s->rest;
    ur_span after = start;
    ur_span line = ur_span_trim(ur_span_take_line(&after));
    if (is_comment(s, line) || ur_is_ruled_line(line)) {
      s->rest = after;
      continue;
    }
    row taken = take_row(s);
    if (!taken.width || is_title(s, taken))
      continue;
    s->width = taken.width;
    if (is_entry(s, taken.cell) || (!taken.cell.length && is_entry(s, taken.first)))
      s->rest = start;
    else
      s->heading = taken.cell;
    return;
  }
}

static ur_status read_numbered(sheet *s) {
  ur_span text = s->rest = ur_span_all(s->reader->out->source);
  size_t number = 0;
  for (uint32_t i = 0; i < s->name.length && number <= text.length; i++)
    number = number * 10 + (size_t)(ur_span_at(s->name, i) - '0');
  s->index = number - 1;
  s->delimiter = likeliest_delimiter(text);
  if (splits_numbers(s, text))
    s->delimiter = '\n';
  find_first_row(s);
  if (number == 0 || (s->width && number > s->width)) {
    ur_diag_set(s->reader->diag, ur_span_take_line(&text),
                "there is no column %.*s; they count from 1 to %zu", UR_QUOTED(s->name), s->width);
    ur_diag_hint(s->reader->diag, "for a heading that is a number, write --column '\"%.*s\"'",
                 UR_QUOTED(s->name));
    return UR_ERR_INPUT;
  }
  while (s->rest.length)
    UR_TRY(read_row(s));
  return UR_OK;
}

ur_status ur_read_column(const ur_entry_reader *reader, const char *heading) {
  ur_source name = {.name = "--column", .text = heading, .length = strlen(heading)};
  sheet s = {.reader = reader, .name = ur_span_trim(ur_span_all(&name))};
  if (s.name.length && ur_span_skip_digits(s.name, 0) == s.name.length)
    return read_numbered(&s);
  if (s.name.length > 2 && ur_span_at(s.name, 0) == '"' &&
      ur_span_at(s.name, s.name.length - 1) == '"')
    s.name = ur_span_slice(s.name, 1, s.name.length - 1);
  UR_TRY(read_sheet(&s, "\t;,|\n"));
  if (!s.delimiter) // Any sentence splits at spaces, so they come last.
    UR_TRY(read_sheet(&s, " "));
  bool is_blank = ur_span_trim(ur_span_all(reader->out->source)).length == 0;
  return s.delimiter || is_blank ? UR_OK : fail_no_heading(&s);
}
