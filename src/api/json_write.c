// Writes a tree as JSON. Numbers keep their text, which a JSON library would print its own way.
#include <stdio.h>
#include <string.h>

#include "api/node.h"
#include "base/printable.h"
#include "base/text.h"

// Gathers the small pieces, since a call of `write` costs more than making one.
typedef struct {
  ur_write_fn *write;
  void *context;
  size_t used;
  char bytes[1024];
} sink;

static bool flush(sink *out) {
  size_t length = out->used;
  out->used = 0;
  return out->write(out->context, out->bytes, length);
}

static inline bool put_byte(sink *out, char byte) {
  if (out->used == sizeof out->bytes && !flush(out))
    return false;
  out->bytes[out->used++] = byte;
  return true;
}

static inline bool is_simple(char c) { return c >= ' ' && c < 0x7f && c != '"' && c != '\\'; }

// Copies what needs no escape and no flush, and gives the rest.
static inline const char *put_simple(sink *out, const char *text) {
  size_t used = out->used;
  for (; used < sizeof out->bytes && is_simple(*text); text++)
    out->bytes[used++] = *text;
  out->used = used;
  return text;
}

static bool put(sink *out, const char *text) {
  for (text = put_simple(out, text); *text; text++)
    if (!put_byte(out, *text))
      return false;
  return true;
}

// Takes one character. A byte that is not UTF-8, as in an odd file name, becomes the replacement
// character.
static bool put_character(sink *out, const char **text) {
  const char *start = *text;
  uint32_t code = ur_utf8_next(text);
  char spelt[12] = {0};
  if (code == '\n' || code == '"' || code == '\\')
    snprintf(spelt, sizeof spelt, "\\%c", code == '\n' ? 'n' : (char)code);
  else if (code == '\t' || ur_drives_terminal(code) || code > 0x10ffff)
    snprintf(spelt, sizeof spelt, "\\u%04x", code > 0x10ffff ? 0xfffdU : code);
  else
    memcpy(spelt, start, (size_t)(*text - start));
  return put(out, spelt);
}

static bool put_string(sink *out, const char *text) {
  bool written = put_byte(out, '"');
  while (written && *(text = put_simple(out, text)))
    written = put_character(out, &text);
  return written && put_byte(out, '"');
}

static bool put_node(sink *out, const ur_node *node);

static bool put_children(sink *out, const ur_node *node) {
  for (size_t i = 0; i < node->count; i++) {
    const ur_node *child = node->children[i];
    if (i && !put_byte(out, ','))
      return false;
    if (child->key && !(put_string(out, child->key) && put_byte(out, ':')))
      return false;
    if (!put_node(out, child))
      return false;
  }
  return true;
}

static bool put_node(sink *out, const ur_node *node) {
  switch (node ? node->kind : UR_NODE_NULL) {
  case UR_NODE_BOOL:
  case UR_NODE_NUMBER: return put(out, node->text);
  case UR_NODE_STRING: return put_string(out, node->text);
  case UR_NODE_LIST: return put_byte(out, '[') && put_children(out, node) && put_byte(out, ']');
  case UR_NODE_OBJECT: return put_byte(out, '{') && put_children(out, node) && put_byte(out, '}');
  default: return put(out, "null");
  }
}

bool ur_node_write_json(const ur_node *node, ur_write_fn *write, void *context) {
  sink out; // Not zeroed: that would take as long as writing a result.
  out.write = write;
  out.context = context;
  out.used = 0;
  return put_node(&out, node) && flush(&out);
}
