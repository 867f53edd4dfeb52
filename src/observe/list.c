// Observations as a list of values, perhaps under a title.
//
// The danger is text that reads well but means something else: a table of several columns, a
// decimal comma, a thousands separator. Each gets an error or a warning.
#include "base/csv.h"
#include "observe/reader.h"
#include "observe/tokens.h"

enum { COUNTING_ROWS = 6 }; // As many rows that count up are hardly luck.

// What a line holds, before it is read.
typedef struct {
  ur_span text;
  size_t tokens, values;
  bool has_cells; // A delimiter or a tab stands between two tokens.
  bool has_word, starts_with_value;
} line_shape;

typedef struct {
  const ur_entry_reader *reader;
  bool decimal_commas;

  ur_span first_title, doubtful_title;
  ur_span first_heading; // The first title of several cells, none of them a value.
  line_shape heading;    // The last title.
  size_t rows, first_row_tokens;
  unsigned margin;    // Empty cells before the first row's first value.
  ur_span uneven_row; // The first that has another number of them.

  // Rows at the top whose first value is one more than the row's before.
  size_t counting_rows;
  ur_u128 last_counter;

  // Numbers like 1,234, and whether a comma somewhere else shows that commas only separate.
  ur_span first_grouped;
  size_t grouped_commas;
  bool commas_separate;
} list;

static ur_status fail_table(const list *l) {
  ur_span at = l->heading.values && l->first_heading.length ? l->first_heading : l->heading.text;
  ur_diag_set(l->reader->diag, at, "this looks like a table of several columns");
  ur_diag_hint(l->reader->diag,
               "choose one with --column NAME, or start the line with # if it is only a title");
  return UR_ERR_INPUT;
}

static line_shape shape_of(const list *l, ur_span line) {
  line_shape shape = {.text = line};
  ur_tokens tokens = {.rest = line, .decimal_commas = l->decimal_commas};
  for (uint32_t gap = line.offset; ur_tokens_seek(&tokens); gap = tokens.rest.offset) {
    ur_span blank = {line.source, gap, tokens.rest.offset - gap};
    shape.has_cells |= shape.tokens && (tokens.delimiters || ur_span_has(blank, '\t'));
    bool is_value = ur_take_repeat(&tokens.rest).length || ur_take_skip(l->reader, &tokens.rest);
    ur_span token = ur_tokens_take(&tokens);
    ur_entry entry;
    is_value = is_value || ur_value_entry(&entry, l->reader->of, token, ',', NULL) == UR_OK;
    char first = ur_span_at(token, 0);
    shape.has_word |= !is_value && (ur_is_letter(first) || (first & 0x80));
    shape.starts_with_value |= is_value && shape.tokens == 0;
    shape.values += is_value;
    shape.tokens++;
  }
  return shape;
}

static bool is_title(line_shape shape) {
  static const char *const placeholders[] = {"n/a", "na", "nan", "null", "none", "inf", "infinity"};
  for (size_t i = 0; i < UR_COUNT_OF(placeholders); i++)
    if (ur_span_is(shape.text, placeholders[i]))
      return false;
  return shape.has_word && !shape.starts_with_value && shape.values * 2 <= shape.tokens;
}

static void note_title(list *l, line_shape shape) {
  const ur_type *type = l->reader->of->type;
  bool could_be_slip = shape.values || type->enumerators || type->scalar.kind == UR_BOOL;
  could_be_slip |= l->heading.tokens == 1 && !shape.has_cells; // It stands under a heading.
  could_be_slip |= ur_span_skip(shape.text, 0, "OoIl") == shape.text.length; // For 0 or 1.
  for (uint32_t i = 0; shape.tokens == 1 && i < shape.text.length; i++)
    could_be_slip |= ur_is_digit(ur_span_at(shape.text, i));
  if (could_be_slip)
    l->doubtful_title = shape.text;
  if (!l->first_title.length)
    l->first_title = shape.text;
  if (!l->first_heading.length && shape.has_cells && !shape.values)
    l->first_heading = shape.text;
  l->heading = shape;
}

// Under a heading of several cells, no row may have several. Under any other, two rows of its width
// make a table; their first column, of row names, may have no heading.
static ur_status check_one_column(list *l, line_shape row) {
  bool as_wide =
      l->rows == 1 && row.tokens == l->first_row_tokens && row.tokens <= l->heading.tokens + 1;
  l->first_row_tokens = row.tokens;
  if (row.tokens < 2 || !(as_wide || (l->heading.has_cells && row.has_cells)))
    return UR_OK;
  return fail_table(l);
}

// `rest` follows `token`.
static ur_status check_comma(list *l, ur_span token, ur_span rest) {
  if (ur_span_at(rest, 0) != ',' || ur_span_skip(rest, 1, " \t") > 1 || rest.length == 1)
    return UR_OK;
  uint32_t end = ur_span_skip_digits(rest, 1);
  ur_span both = {token.source, token.offset, rest.offset + end - token.offset};
  bool is_quoted = token.offset + token.length < rest.offset;
  if (l->reader->of->type->scalar.kind == UR_FLOAT && !is_quoted &&
      ur_could_be_decimal_comma(token, rest)) {
    ur_diag_set(l->reader->diag, both,
                "%.*s is ambiguous: the comma could be a decimal comma or separate two values",
                UR_QUOTED(both));
    ur_diag_hint(l->reader->diag, "write a decimal point, put semicolons between the values, or "
                                  "name their column with --column; for two values, add a space");
    return UR_ERR_INPUT;
  }
  uint32_t sign = ur_span_at(token, 0) == '-';
  bool continues = token.offset && token.source->text[token.offset - 1] == ',';
  bool groups = !is_quoted && end == 4 && token.length <= 3 + sign &&
                ur_span_skip_digits(token, sign) == token.length &&
                (continues || ur_span_at(token, sign) != '0');
  l->commas_separate |= !groups;
  if (groups && l->grouped_commas++ == 0)
    l->first_grouped = both;
  return UR_OK;
}

static ur_status check_thousands(const list *l) {
  const ur_type *type = l->reader->of->type;
  if (!l->grouped_commas || l->commas_separate || type->enumerators || type->scalar.bits <= 8)
    return UR_OK;
  static const char hint[] = "remove thousands separators, or put a space after each comma";
  if (l->grouped_commas + 1 == l->reader->out->entries.count) {
    if (l->grouped_commas < 7) // No 64-bit number has more.
      ur_warn_reading(l->reader, l->first_grouped,
                      "these commas are taken to separate values, not thousands", hint);
    return UR_OK;
  }
  ur_diag_set(l->reader->diag, l->first_grouped,
              "%.*s is ambiguous: the comma could mark thousands or separate two values",
              UR_QUOTED(l->first_grouped));
  ur_diag_hint(l->reader->diag, "%s", hint);
  return UR_ERR_INPUT;
}

static ur_status check_brackets(const list *l, ur_span token) {
  const char *text = ur_span_text(token);
  if (!token.offset || text[-1] != '(' || text[token.length] != ')' || !ur_is_digit(text[0]))
    return UR_OK;
  ur_diag_set(l->reader->diag, token, "(%.*s) is ambiguous: brackets can mark a negative number",
              UR_QUOTED(token));
  ur_diag_hint(l->reader->diag, "write it with no brackets, and a minus if it is negative");
  return UR_ERR_INPUT;
}

// item = [count "x"] ("skip" steps | value)
static ur_status read_item(list *l, ur_tokens *tokens) {
  const ur_entry_reader *reader = l->reader;
  ur_span repeat = ur_take_repeat(&tokens->rest);
  ur_span whole = tokens->rest;
  bool is_skip = ur_take_skip(reader, &tokens->rest);
  ur_span token = ur_tokens_take(tokens);
  whole.length = tokens->rest.offset - whole.offset;
  UR_TRY(check_comma(l, token, tokens->rest));
  UR_TRY(check_brackets(l, token));
  ur_entry entry;
  char point = l->decimal_commas ? ',' : '.';
  UR_TRY(is_skip ? ur_skip_entry(&entry, whole, token, reader->diag)
                 : ur_value_entry(&entry, reader->of, token, point, reader->diag));
  return ur_add_entries(reader, &entry, repeat);
}

// R starts each line that it prints with the position of its first value: [1] 249 111.
static ur_span without_position(ur_span line) {
  uint32_t end = ur_span_skip_digits(line, 1);
  uint32_t next = ur_span_skip(line, end + 1, " ");
  bool has_position = ur_span_at(line, 0) == '[' && end > 1 && ur_span_at(line, end) == ']' &&
                      next > end + 1 && ur_span_at(line, next) != '[';
  return has_position ? ur_span_from(line, next) : line;
}

static ur_status read_row(list *l, ur_span line) {
  ur_tokens tokens = {.rest = line, .decimal_commas = l->decimal_commas};
  for (bool first = true; ur_tokens_seek(&tokens); first = false) {
    if (!first && tokens.delimiters > 1) {
      ur_diag_set(l->reader->diag, ur_span_slice(tokens.rest, 0, 1),
                  "there is an empty cell before this value");
      ur_diag_hint(l->reader->diag, "write ? for a value that went unseen, or remove the cell");
      return UR_ERR_INPUT;
    }
    if (first && !l->rows)
      l->margin = tokens.delimiters;
    if (first && tokens.delimiters != l->margin && !l->uneven_row.length)
      l->uneven_row = line;
    UR_TRY(read_item(l, &tokens));
  }
  return UR_OK;
}

// Called after each row, which starts at entry `start`.
static void watch_for_row_numbers(list *l, size_t start) {
  const ur_observations *out = l->reader->out;
  if (l->counting_rows != l->rows || out->entries.count < start + 2)
    return;
  ur_u128 counter = out->entries.items[start].keys.low;
  if (l->rows && counter != l->last_counter + 1)
    return;
  l->last_counter = counter;
  if (++l->counting_rows == COUNTING_ROWS)
    ur_warn_reading(l->reader, out->entries.items[0].span,
                    "the first column counts up like row numbers, but is read as values",
                    "to read one column, give the columns headings and use --column NAME");
}

static bool has_tokens(ur_span line) {
  return ur_tokens_seek(&(ur_tokens){.rest = line}) && !ur_is_ruled_line(line);
}

static ur_status read_line(list *l, ur_span raw) {
  bool heads_row_numbers = !l->rows && ur_span_at(raw, 0) == '#' && ur_span_skip(raw, 1, ",;") > 1;
  ur_span line = heads_row_numbers ? raw : without_position(ur_without_comment(raw));
  if (!has_tokens(line))
    return UR_OK;
  if (l->rows < 2 || l->heading.has_cells) {
    line_shape shape = shape_of(l, line);
    if (!l->rows && is_title(shape)) {
      note_title(l, shape);
      return UR_OK;
    }
    if (l->heading.tokens)
      UR_TRY(check_one_column(l, shape));
  }
  size_t start = l->reader->out->entries.count;
  UR_TRY(read_row(l, line));
  watch_for_row_numbers(l, start);
  l->rows++;
  return UR_OK;
}

static bool has_in_a_line(ur_span text, char delimiter) {
  while (text.length)
    if (ur_span_has(ur_without_comment(ur_span_take_line(&text)), delimiter))
      return true;
  return false;
}

// Between semicolons, 3,0;4,0 is likelier two integers as a spreadsheet shows them than a matrix.
static bool commas_lead_only_zeros(ur_span text) {
  bool has_comma = false;
  for (uint32_t at = 1; at < text.length; at++) {
    if (ur_span_at(text, at) != ',' || !ur_is_digit(ur_span_at(text, at - 1)))
      continue;
    at = ur_span_skip(text, at + 1, "0");
    if (ur_span_at(text, at - 1) != '0' ||
        (at < text.length && !strchr(";\n", ur_span_at(text, at))))
      return false;
    has_comma = true;
  }
  return has_comma;
}

static bool has_decimal_commas(const ur_entry_reader *reader, ur_span text) {
  ur_scalar type = reader->of->type->scalar;
  if (type.kind == UR_FLOAT)
    return has_in_a_line(text, ';') || has_in_a_line(text, '\t');
  if (type.kind == UR_BOOL || !commas_lead_only_zeros(text) || !has_in_a_line(text, ';'))
    return false;
  ur_warn_reading(reader, ur_span_take_line(&text),
                  "commas before zeros are taken as decimal commas",
                  "if they separate values, put a space after each");
  return true;
}

// No line was a row of values, so the first title is what the user needs to hear about.
static ur_status fail_only_titles(list *l) {
  if (l->heading.has_cells && l->heading.values)
    return fail_table(l);
  ur_status status = read_row(l, l->first_title);
  if (ur_span_has(l->first_title, '('))
    ur_diag_hint(l->reader->diag, "with --of, list only the values; for events, leave out --of");
  return status;
}

ur_status ur_read_list(const ur_entry_reader *reader) {
  ur_span rest = ur_span_all(reader->out->source);
  list l = {.reader = reader, .decimal_commas = has_decimal_commas(reader, rest)};
  while (rest.length)
    UR_TRY(read_line(&l, ur_span_take_line(&rest)));
  if (!l.rows && l.first_title.length)
    return fail_only_titles(&l);
  if (l.doubtful_title.length)
    ur_warn_reading(reader, l.doubtful_title, "this line is taken as a title, not as values",
                    "if it is one, a # before it silences this warning");
  if (l.uneven_row.length)
    ur_warn_reading(reader, l.uneven_row,
                    "this row and the first start in different columns; empty cells are left out",
                    "write ? for a value that went unseen");
  ur_span grouped = ur_csv_lone_number_with(ur_span_all(reader->out->source), ' ');
  if (grouped.length && !ur_span_has(grouped, '%') && reader->of->type->scalar.bits > 8)
    ur_warn_reading(reader, grouped, "no-break spaces are taken to separate values, not thousands",
                    "to read one number a line, give --column 1");
  return check_thousands(&l);
}
