// Writes a tree as JSON. Numbers keep their text, which a JSON library would print its own way.
#include <stdio.h>
#include <string.h>

#include "api/node.h"

typedef struct {
  ur_write_fn *write;
  void *context;
} sink;

static bool put(const sink *out, const char *text) {
  return out->write(out->context, text, strlen(text));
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

// The bytes at the start of `text` that need no escape.
static size_t plain_length(const unsigned char *text) {
  size_t at = 0;
  while (text[at] >= ' ' && text[at] != '"' && text[at] != '\\' && character_length(text + at))
    at += character_length(text + at);
  return at;
}

// A byte that is not UTF-8, as in an odd file name, becomes the replacement character.
static bool put_escape(const sink *out, unsigned char byte) {
  char escape[8] = {'\\', (char)(byte == '\n' ? 'n' : byte)};
  if (byte != '\n' && byte != '"' && byte != '\\')
    snprintf(escape, sizeof escape, "\\u%04x", byte < ' ' ? byte : 0xFFFDU);
  return put(out, escape);
}

static bool put_string(const sink *out, const char *text) {
  bool written = put(out, "\"");
  while (written && *text) {
    size_t length = plain_length((const unsigned char *)text);
    written = length ? out->write(out->context, text, length) : put_escape(out, *text);
    text += length ? length : 1;
  }
  return written && put(out, "\"");
}

static bool put_node(const sink *out, const ur_node *node);

static bool put_children(const sink *out, const ur_node *node) {
  for (size_t i = 0; i < node->count; i++) {
    const ur_node *child = node->children[i];
    if (i && !put(out, ","))
      return false;
    if (child->key && !(put_string(out, child->key) && put(out, ":")))
      return false;
    if (!put_node(out, child))
      return false;
  }
  return true;
}

static bool put_node(const sink *out, const ur_node *node) {
  switch (node ? node->kind : UR_NODE_NULL) {
  case UR_NODE_BOOL:
  case UR_NODE_NUMBER: return put(out, node->text);
  case UR_NODE_STRING: return put_string(out, node->text);
  case UR_NODE_LIST: return put(out, "[") && put_children(out, node) && put(out, "]");
  case UR_NODE_OBJECT: return put(out, "{") && put_children(out, node) && put(out, "}");
  default: return put(out, "null");
  }
}

bool ur_node_write_json(const ur_node *node, ur_write_fn *write, void *context) {
  return put_node(&(sink){write, context}, node);
}
