#include "observe/reader.h"

#include "observe/tokens.h"
#include "observe/value_text.h"

static bool is_spreadsheet_error(ur_span text) {
  static const char *const errors[] = {"#N/A",   "#REF!", "#DIV/0!", "#VALUE!",
                                       "#NAME?", "#NUM!", "#NULL!",  "#ERROR!"};
  for (size_t i = 0; i < UR_COUNT_OF(errors); i++)
    if (ur_span_starts(text, errors[i]))
      return true;
  return false;
}

ur_span ur_without_comment(ur_span line) {
  for (uint32_t at = 0; at < line.length; at++) {
    char c = ur_span_at(line, at);
    if (c == '"') {
      const char *from = ur_span_text(line) + at;
      const char *close = memchr(from + 1, '"', line.length - at - 1);
      at += close ? (uint32_t)(close - from) : 0;
    } else if (c == '\'' && ur_character_length(line, at)) {
      at += ur_character_length(line, at) - 1;
    } else if ((c == '#' && !is_spreadsheet_error(ur_span_from(line, at))) ||
               (c == '/' && ur_span_at(line, at + 1) == '/')) {
      line.length = at;
    }
  }
  return ur_span_trim(line);
}

bool ur_is_ruled_line(ur_span line) {
  if (ur_span_starts(line, "```"))
    return !ur_span_has(line, ' ');
  return ur_span_skip(line, 0, "-=+|: \t") == line.length &&
         (memmem(ur_span_text(line), line.length, "---", 3) ||
          memmem(ur_span_text(line), line.length, "===", 3));
}

ur_span ur_take_repeat(ur_span *text) {
  static const char times[] = "\xc3\x97"; // The multiplication sign.
  ur_span none = ur_span_slice(*text, 0, 0);
  if (!ur_is_digit(ur_span_at(*text, 0)))
    return none;
  uint32_t count_end = ur_span_skip(*text, 0, "0123456789_e^");
  uint32_t at = ur_span_skip(*text, count_end, " \t");
  bool apart = at > count_end;
  if (ur_lower(ur_span_at(*text, at)) == 'x') {
    if (apart ? !ur_is_space(ur_span_at(*text, at + 1)) : ur_span_at(*text, 0) == '0')
      return none; // The x starts a name, or belongs to 0x1f.
    at++;
  } else if (ur_span_starts(ur_span_from(*text, at), times)) {
    at += sizeof times - 1;
  } else {
    return none;
  }
  ur_span count = ur_span_slice(*text, 0, count_end);
  *text = ur_span_from(*text, ur_span_skip(*text, at, " \t"));
  return count;
}

bool ur_take_skip(const ur_entry_reader *reader, ur_span *text) {
  enum { WORD = 4 };
  if (ur_lower(ur_span_at(*text, 0)) != 's' || !ur_span_starts(*text, "skip") ||
      (text->length > WORD && !ur_is_space(ur_span_at(*text, WORD))))
    return false;
  ur_span steps = ur_span_from(*text, ur_span_skip(*text, WORD, " \t"));
  char first = ur_span_at(steps, 0);
  ur_value ignored = 0;
  bool could_be_name =
      reader->of ? ur_value_named(&ignored, ur_span_slice(*text, 0, WORD), reader->of->type)
                 : ur_span_skip(steps, 0, "(=!<>") > 0;
  if (could_be_name && !ur_is_digit(first))
    return false;
  *text = steps;
  return true;
}

ur_status ur_skip_entry(ur_entry *out, ur_span whole, ur_span steps, ur_diag *diag) {
  if (steps.length == 0 || ur_span_is(steps, "?")) {
    ur_diag_set(diag, whole, "skip needs a number of steps");
    ur_diag_hint(diag, "write skip 3, or skip 0..200 for a gap of unknown length");
    return UR_ERR_INPUT;
  }
  ur_integer least;
  ur_integer most;
  UR_TRY(ur_integer_range_parse(&least, &most, steps, diag));
  if (least.negative)
    return UR_FAIL(diag, UR_ERR_INPUT, steps, "cannot skip a negative number of steps");
  *out = (ur_entry){.kind = UR_ENTRY_SKIP,
                    .least_steps = least.magnitude,
                    .most_steps = most.magnitude,
                    .span = whole};
  return UR_OK;
}

ur_status ur_add_entries(const ur_entry_reader *reader, const ur_entry *entry, ur_span repeat) {
  ur_observations *out = reader->out;
  ur_integer count = {.magnitude = 1};
  if (repeat.length)
    UR_TRY(ur_integer_parse(&count, repeat, reader->diag));
  if (count.magnitude > UR_MAX_ENTRIES - out->entries.count)
    return UR_FAIL(reader->diag, UR_ERR_INPUT, repeat.length ? repeat : entry->span,
                   "too many observations: the limit is %d", UR_MAX_ENTRIES);
  size_t total = out->entries.count + (size_t)count.magnitude;
  if (!UR_LIST_RESERVE(&out->entries, total))
    return ur_fail_memory(reader->diag);
  while (out->entries.count < total)
    out->entries.items[out->entries.count++] = *entry;
  return UR_OK;
}

void ur_warn_reading(const ur_entry_reader *reader, ur_span at, const char *message,
                     const char *hint) {
  ur_diag warning;
  ur_diag_set(&warning, at, "%s", message);
  ur_diag_hint(&warning, "%s", hint);
  ur_host_warn(reader->host, &warning);
}
