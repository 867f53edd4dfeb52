// Builds the tree of an answer.
#ifndef UR_API_NODE_H
#define UR_API_NODE_H

#include "base/arena.h"
#include "base/diag.h"
#include "unroll/unroll.h"

enum { UR_ANSWER_LIMIT = 1 << 30 }; // Bytes in one tree.

// Zero-initialise. A failure sticks, and every builder takes a NULL parent and gives NULL back, so
// a writer checks once, with ur_tree_status.
typedef struct {
  ur_arena arena;
  ur_status failure;
} ur_tree;

struct ur_node {
  ur_tree *tree;
  const char *key;
  const char *text;  // As JSON has it, before quoting.
  const char *shown; // For people, where that differs; else NULL.
  ur_node **children;
  uint32_t count;
  ur_node_kind kind;
};

ur_node *ur_tree_root(ur_tree *tree, ur_node_kind kind);
ur_status ur_tree_status(const ur_tree *tree, ur_diag *diag);
void ur_tree_release(ur_tree *tree);

// A copy that lives as long as the tree.
const char *ur_tree_string(ur_tree *tree, const char *text);

// Each of these appends a child. `key` is NULL in a list; keys and texts are copied.
ur_node *ur_add_node(ur_node *parent, const char *key, ur_node_kind kind);
ur_node *ur_add_text(ur_node *parent, const char *key, ur_node_kind kind, const char *text);
void ur_add_string(ur_node *parent, const char *key, const char *text); // NULL adds a null.
void ur_add_bool(ur_node *parent, const char *key, bool value);
void ur_add_count(ur_node *parent, const char *key, uint64_t count);
void ur_add_measure(ur_node *parent, const char *key, double measure); // To six digits.

#endif
