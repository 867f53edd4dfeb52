#include "base/csv.h"

static uint32_t skip_padding(const ur_csv *csv, uint32_t at) {
  while (ur_span_at(csv->rest, at) == ' ' ||
         (ur_span_at(csv->rest, at) == '\t' && csv->delimiter != '\t'))
    at++;
  return at;
}

static bool ends_cell(const ur_csv *csv, uint32_t at) {
  char c = ur_span_at(csv->rest, at);
  return at >= csv->rest.length || c == '\n' || c == csv->delimiter ||
         (c == '\t' && csv->delimiter == ' ');
}

// Where the quoted cell that starts at `open` closes, or 0 if it is not one.
static uint32_t closing_quote(const ur_csv *csv, uint32_t open) {
  if (ur_span_at(csv->rest, open) != '"')
    return 0;
  for (uint32_t at = open + 1; at < csv->rest.length; at++) {
    if (ur_span_at(csv->rest, at) != '"')
      continue;
    if (ur_span_at(csv->rest, at + 1) != '"')
      return ends_cell(csv, at + 1) || ends_cell(csv, skip_padding(csv, at + 1)) ? at : 0;
    at++;
  }
  return 0;
}

ur_span ur_csv_cell(ur_csv *csv) {
  uint32_t start = skip_padding(csv, 0);
  uint32_t close = closing_quote(csv, start);
  uint32_t end = close ? close + 1 : start;
  while (!ends_cell(csv, end))
    end++;
  ur_span cell =
      close ? ur_span_slice(csv->rest, start + 1, close) : ur_span_slice(csv->rest, start, end);
  end = skip_padding(csv, end);
  csv->row_ended = end == csv->rest.length || ur_span_at(csv->rest, end) == '\n';
  bool at_separator = end < csv->rest.length && (csv->row_ended || csv->delimiter != ' ');
  csv->rest = ur_span_from(csv->rest, end + at_separator);
  return ur_span_trim(cell);
}

ur_span ur_csv_without_filler(ur_span line) {
  for (;;) {
    if (line.length && ur_span_skip(line, line.length - 1, ";, \t") == line.length)
      line.length--;
    else if (line.length > 2 && ur_span_skip(line, line.length - 3, ";,\t") == line.length - 2 &&
             ur_span_is(ur_span_from(line, line.length - 2), "\"\""))
      line.length -= 2;
    else
      return line;
  }
}

bool ur_csv_is_empty_row(ur_span line) {
  return ur_span_skip(line, 0, "\t;,| \"") == line.length || ur_span_starts(line, "```") ||
         (ur_span_starts(line, "sep=") && ur_span_trim(line).length <= strlen("sep=;"));
}

static bool is_one_number(ur_span line) {
  uint32_t start = ur_span_at(line, 0) == '-', at = ur_span_skip_digits(line, start);
  bool may_group = at <= start + 3 && ur_span_at(line, start) != '0';
  while (may_group && ur_span_at(line, at) == ' ' && ur_span_skip_digits(line, at + 1) == at + 4)
    at += 4;
  if (ur_span_at(line, at) == '.' || ur_span_at(line, at) == ',')
    at = ur_span_skip_digits(line, at + 1);
  ur_span rest = ur_span_trim(ur_span_from(line, at));
  return !rest.length || ur_span_is(rest, "%");
}

ur_span ur_csv_lone_number_with(ur_span text, char mark) {
  ur_span first = UR_NOWHERE;
  if (mark == ' ' && !text.source->had_grouping_space)
    return first;
  while (text.length) {
    ur_span line = ur_span_trim(ur_span_take_line(&text));
    if (!ur_is_digit(ur_span_at(line, ur_span_at(line, 0) == '-')))
      continue;
    if (!is_one_number(line))
      return UR_NOWHERE;
    if (!first.length && ur_span_has(line, mark))
      first = line;
  }
  return first;
}
