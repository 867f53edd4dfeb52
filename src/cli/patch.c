// `unroll patch`.
#include "cli.h"

static int column_width(const ur_node *changes, const char *key) {
  size_t width = strlen(key);
  for (size_t i = 0; i < ur_node_count(changes); i++) {
    size_t own = strlen(cli_text(ur_node_at(changes, i), key));
    width = own > width ? own : width;
  }
  return (int)width;
}

static void print_answer(const ur_node *answer) {
  if (!ur_node_get(answer, "written"))
    return;
  const ur_node *changes = ur_node_get(answer, "changes");
  int name_width = column_width(changes, "param"), old_width = column_width(changes, "old");
  printf("%-9s  %-*s  %-*s  new\n", "offset", name_width, "param", old_width, "old");
  for (size_t i = 0; i < ur_node_count(changes); i++) {
    const ur_node *change = ur_node_at(changes, i);
    printf("0x%-7llX  %-*s  %-*s  %s\n", strtoull(cli_text(change, "offset"), NULL, 10), name_width,
           cli_text(change, "param"), old_width, cli_text(change, "old"), cli_text(change, "new"));
  }
  printf("wrote %s\n", cli_text(answer, "written"));
}

const cli_view cli_patch = {"patch", NULL, print_answer};
