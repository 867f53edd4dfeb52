// Values and states as text.
#include "cli.h"

static void print_children(const ur_node *node) {
  for (size_t i = 0; i < ur_node_count(node); i++) {
    const ur_node *child = ur_node_at(node, i);
    if (i)
      putchar(',');
    if (ur_node_key(child))
      printf("%s=", ur_node_key(child));
    cli_print_value(child);
  }
}

void cli_print_value(const ur_node *value) {
  ur_node_kind kind = ur_node_kind_of(value);
  if (kind != UR_NODE_LIST && kind != UR_NODE_OBJECT) {
    fputs(ur_node_text(value), stdout);
    return;
  }
  putchar(kind == UR_NODE_LIST ? '[' : '{');
  print_children(value);
  putchar(kind == UR_NODE_LIST ? ']' : '}');
}

size_t cli_value_width(const ur_node *value) {
  ur_node_kind kind = ur_node_kind_of(value);
  if (kind != UR_NODE_LIST && kind != UR_NODE_OBJECT)
    return strlen(ur_node_text(value));
  size_t width = strlen("[]");
  for (size_t i = 0; i < ur_node_count(value); i++) {
    const ur_node *child = ur_node_at(value, i);
    const char *key = ur_node_key(child);
    width += (i > 0) + (key ? strlen(key) + 1 : 0) + cli_value_width(child);
  }
  return width;
}

void cli_print_state(const ur_node *state) { print_children(state); }
