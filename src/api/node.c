#include "api/node.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/printable.h"

enum { FIRST_ROOM = 4 };

static void *allocate(ur_tree *tree, size_t size) {
  if (tree->failure == UR_OK && tree->arena.total + size > UR_ANSWER_LIMIT)
    tree->failure = UR_ERR_INPUT;
  if (tree->failure != UR_OK)
    return NULL;
  void *memory = ur_arena_alloc(&tree->arena, size);
  if (!memory)
    tree->failure = UR_ERR_MEMORY;
  return memory;
}

ur_node *ur_tree_root(ur_tree *tree, ur_node_kind kind) {
  ur_node *node = allocate(tree, sizeof *node);
  if (node)
    *node = (ur_node){.tree = tree, .kind = kind};
  return node;
}

ur_status ur_tree_status(const ur_tree *tree, ur_diag *diag) {
  if (tree->failure == UR_OK)
    return UR_OK;
  if (tree->failure == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  ur_diag_set(diag, UR_NOWHERE, "the answer is past the limit of %d MB", UR_ANSWER_LIMIT >> 20);
  ur_diag_hint(diag, "ask for fewer results");
  return tree->failure;
}

void ur_tree_release(ur_tree *tree) {
  ur_arena_release(&tree->arena);
  tree->failure = UR_OK;
}

const char *ur_tree_string(ur_tree *tree, const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = allocate(tree, size);
  return copy ? memcpy(copy, text, size) : NULL;
}

// The room for children is their count rounded up to a power of two, and at least FIRST_ROOM.
static bool make_room(ur_node *parent) {
  size_t count = parent->count;
  if (count & (count - 1) || (count && count < FIRST_ROOM))
    return true;
  ur_node **children = allocate(parent->tree, (count ? 2 * count : FIRST_ROOM) * sizeof *children);
  if (!children)
    return false;
  if (count)
    memcpy(children, parent->children, count * sizeof *children);
  parent->children = children;
  return true;
}

// Front ends print a node's text as it is. JSON, which has escapes, keeps the original.
static void show_printably(ur_node *node) {
  size_t size = strlen(node->text) + 1;
  char *shown = allocate(node->tree, size);
  if (shown)
    ur_make_printable(memcpy(shown, node->text, size));
  node->shown = shown;
}

ur_node *ur_add_text(ur_node *parent, const char *key, ur_node_kind kind, const char *text) {
  size_t key_size = key ? strlen(key) + 1 : 0, text_size = text ? strlen(text) + 1 : 0;
  ur_node *node = parent ? allocate(parent->tree, sizeof *node + key_size + text_size) : NULL;
  if (!node || !make_room(parent))
    return NULL;
  char *strings = (char *)(node + 1);
  node->tree = parent->tree;
  node->kind = kind;
  node->key = key ? memcpy(strings, key, key_size) : NULL;
  node->text = text ? memcpy(strings + key_size, text, text_size) : NULL;
  if (kind == UR_NODE_STRING && text && !ur_is_printable(text))
    show_printably(node);
  parent->children[parent->count++] = node;
  return node;
}

ur_node *ur_add_node(ur_node *parent, const char *key, ur_node_kind kind) {
  return ur_add_text(parent, key, kind, NULL);
}

void ur_add_string(ur_node *parent, const char *key, const char *text) {
  ur_add_text(parent, key, text ? UR_NODE_STRING : UR_NODE_NULL, text);
}

void ur_add_bool(ur_node *parent, const char *key, bool value) {
  ur_add_text(parent, key, UR_NODE_BOOL, value ? "true" : "false");
}

void ur_add_count(ur_node *parent, const char *key, uint64_t count) {
  char text[24];
  snprintf(text, sizeof text, "%" PRIu64, count);
  ur_add_text(parent, key, UR_NODE_NUMBER, text);
}

void ur_add_measure(ur_node *parent, const char *key, double measure) {
  if (!isfinite(measure)) {
    ur_add_node(parent, key, UR_NODE_NULL);
    return;
  }
  char text[32];
  snprintf(text, sizeof text, "%.6g", measure);
  char *comma = strchr(text, ','); // The host program may have set a locale.
  if (comma)
    *comma = '.';
  ur_add_text(parent, key, UR_NODE_NUMBER, text);
}

ur_node_kind ur_node_kind_of(const ur_node *node) { return node ? node->kind : UR_NODE_NULL; }

const char *ur_node_text(const ur_node *node) {
  if (!node || !node->text)
    return "";
  return node->shown ? node->shown : node->text;
}

size_t ur_node_count(const ur_node *node) { return node ? node->count : 0; }

const ur_node *ur_node_at(const ur_node *node, size_t index) {
  return node && index < node->count ? node->children[index] : NULL;
}

const ur_node *ur_node_get(const ur_node *node, const char *key) {
  if (!node || node->kind != UR_NODE_OBJECT)
    return NULL;
  for (size_t i = 0; i < node->count; i++)
    if (strcmp(node->children[i]->key, key) == 0)
      return node->children[i];
  return NULL;
}

const char *ur_node_key(const ur_node *node) { return node ? node->key : NULL; }
