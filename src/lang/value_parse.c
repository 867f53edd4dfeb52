#include "lang/value_parse.h"

#include "base/list.h"

enum { NAMES_IN_HINT = 12 };

static ur_span unqualified(ur_span text) {
  uint32_t start = text.length;
  while (start && ur_span_at(text, start - 1) != '.' && ur_span_at(text, start - 1) != ':')
    start--;
  bool is_range = start > 1 && ur_span_at(text, start - 2) == '.';
  return is_range ? text : ur_span_from(text, start);
}

// How many different values `text` could name: 0, 1, or 2 for several.
static int find_enumerator(ur_value *out, ur_span text, const ur_type *type) {
  ur_span name = unqualified(text);
  int found = 0;
  for (uint32_t i = 0; type->enumerators && i < type->count; i++) {
    const ur_enumerator *enumerator = &type->enumerators[i];
    if (!ur_span_is(name, enumerator->name))
      continue;
    if (found < 2 && (!found || *out != enumerator->value))
      found++;
    *out = enumerator->value;
    if (memcmp(ur_span_text(name), enumerator->name, name.length) == 0)
      return 1;
  }
  return found;
}

static bool find_truth(ur_value *out, ur_span text, ur_scalar type) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
  size_t count = type.kind == UR_BOOL ? UR_COUNT_OF(words) : 2;
  for (size_t i = 0; i < count; i++) {
    *out = i % 2;
    if (ur_span_is(text, words[i]))
      return true;
  }
  return false;
}

static bool find_character(ur_value *out, ur_span text) {
  static const char escapes[] = "0abtnvfr\\'\"";
  static const char meanings[] = "\0\a\b\t\n\v\f\r\\'\"";
  bool escaped = ur_span_at(text, 1) == '\\';
  if (text.length != 3U + escaped || ur_span_at(text, text.length - 1) != '\'')
    return false;
  char c = ur_span_at(text, 1U + escaped);
  const char *escape = memchr(escapes, c, sizeof escapes - 1);
  *out = (unsigned char)(escaped && escape ? meanings[escape - escapes] : c);
  return !escaped || escape;
}

static bool starts_name(char c) { return ur_is_letter(c) || c == '_'; }

bool ur_value_named(ur_value *out, ur_span text, const ur_type *type) {
  char first = ur_span_at(text, 0);
  if (type->scalar.kind == UR_FLOAT)
    return false;
  if (first == '\'')
    return type->scalar.kind != UR_BOOL && find_character(out, text);
  if (!starts_name(first))
    return false;
  return type->enumerators ? find_enumerator(out, text, type) == 1
                           : find_truth(out, text, type->scalar);
}

static ur_status fail_enumerator(ur_span text, const ur_type *type, ur_diag *diag) {
  ur_value ignored = 0;
  if (find_enumerator(&ignored, text, type) > 1)
    return UR_FAIL(diag, UR_ERR_INPUT, text,
                   "'%.*s' is ambiguous: several values of %s differ from it only in letter case",
                   UR_QUOTED(text), type->name);
  ur_diag_set(diag, text, "'%.*s' is not a value of %s", UR_QUOTED(text), type->name);
  ur_buf names = {0};
  for (uint32_t i = 0; diag && i < type->count && i < NAMES_IN_HINT; i++)
    ur_buf_printf(&names, "%s%s", i ? ", " : "", type->enumerators[i].name);
  if (names.text && !names.failed)
    ur_diag_hint(diag, "its values are %s%s", names.text,
                 type->count > NAMES_IN_HINT ? ", ..." : "");
  ur_buf_free(&names);
  return UR_ERR_INPUT;
}

ur_status ur_value_parse(ur_value *out, ur_span text, const ur_type *type, ur_diag *diag) {
  text = ur_span_trim(text);
  if (ur_value_named(out, text, type))
    return UR_OK;
  if (type->enumerators && starts_name(ur_span_at(text, 0)))
    return fail_enumerator(text, type, diag);
  ur_status status = ur_number_parse(out, text, type->scalar, diag);
  if (status == UR_OK || type->scalar.kind != UR_BOOL)
    return status;
  ur_diag_set(diag, text, "'%.*s' is neither true nor false", UR_QUOTED(text));
  ur_diag_hint(diag, "write true or false, 1 or 0, yes or no, or on or off");
  return UR_ERR_INPUT;
}
