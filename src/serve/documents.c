#include "documents.h"

#include <stdlib.h>
#include <string.h>

// A message that was cut short, or that quotes bad input, may not be UTF-8.
static json_t *lenient_string(const char *text) {
  json_t *string = json_string(text);
  char *plain = string ? NULL : strdup(text);
  if (!plain)
    return string;
  for (char *at = plain; *at; at++)
    if ((unsigned char)*at >= 0x80)
      *at = '?';
  string = json_string(plain);
  free(plain);
  return string;
}

json_t *serve_diagnostic_json(const ur_diagnostic *diagnostic) {
  return json_pack("{s:o s:o s:o s:I s:I s:o s:I s:I}",            //
                   "message", lenient_string(diagnostic->message), //
                   "hint", lenient_string(diagnostic->hint),       //
                   "file", lenient_string(diagnostic->file),       //
                   "line", (json_int_t)diagnostic->line,           //
                   "column", (json_int_t)diagnostic->column,       //
                   "excerpt", lenient_string(diagnostic->excerpt), //
                   "caret", (json_int_t)diagnostic->caret,         //
                   "width", (json_int_t)diagnostic->width);
}

static char *into_text(json_t *document) {
  char *text = json_dumps(document, JSON_COMPACT);
  json_decref(document);
  return text;
}

char *serve_refusal_text(const char *kind, const char *message) {
  return into_text(
      json_pack("{s:{s:s s:o}}", "error", "kind", kind, "message", lenient_string(message)));
}

char *serve_failure_text(const char *kind, const char *message, const char *hint) {
  ur_diagnostic diagnostic = {.message = message, .hint = hint, .file = "", .excerpt = ""};
  json_t *error = json_pack("{s:s s:o s:s*}", "kind", kind, "message", lenient_string(message),
                            "hint", *hint ? hint : NULL);
  return into_text(json_pack("{s:{s:s s:o} s:o}", "answer", "version", ur_version(), "error", error,
                             "diagnostic", serve_diagnostic_json(&diagnostic)));
}
