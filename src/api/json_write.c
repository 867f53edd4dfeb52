// Writes a tree as JSON. Numbers keep their text, which a JSON library would print its own way.
#include <stdio.h>
#include <string.h>

#include "api/node.h"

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

// Copies what needs no escape and no flush, and gives the rest.
static inline const char *put_simple(sink *out, const char *text) {
  size_t used = out->used;
  for (; used < sizeof out->bytes && (signed char)*text > '"' && *text != '\\'; text++)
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

// The length of the well-formed UTF-8 character at `text`, or 0.
static size_t character_length(const unsigned char *text) {
  unsigned lead = text[0];
  if (lead < 0x80)
    return 1;
  if (lead < 0xC2 || lead > 0xF4)
    return 0;
  unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (text[1] < least || text[1] > most)
    return 0;
  size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; i++)
    if ((text[i] & 0xC0) != 0x80)
      return 0;
  return length;
}

// The length of the character at `text`, or 0 if it needs an escape.
static size_t plain_length(const unsigned char *text) {
  return *text >= ' ' && *text != '"' && *text != '\\' ? character_length(text) : 0;
}

// A byte that is not UTF-8, as in an odd file name, becomes the replacement character.
static bool put_escape(sink *out, unsigned char byte) {
  char escape[8] = {'\\', (char)(byte == '\n' ? 'n' : byte)};
  if (byte != '\n' && byte != '"' && byte != '\\')
    snprintf(escape, sizeof escape, "\\u%04x", byte < ' ' ? byte : 0xFFFDU);
  return put(out, escape);
}

static bool put_string(sink *out, const char *text) {
  bool written = put_byte(out, '"');
  while (written && *(text = put_simple(out, text))) {
    size_t length = plain_length((const unsigned char *)text);
    if (!length)
      written = put_escape(out, *text++);
    for (; written && length; length--)
      written = put_byte(out, *text++);
  }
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
