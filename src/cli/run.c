// `unroll run`: one value a line, so that the output can be piped, or fed to `crack`.
#include "cli.h"

static void print_value(const ur_node *value, const ur_node *answer, size_t index) {
  (void)answer;
  (void)index;
  if (ur_node_kind_of(value) == UR_NODE_NULL)
    return;
  cli_print_value(value);
  putchar('\n');
}

static void print_answer(const ur_node *answer) {
  const ur_node *state = ur_node_get(answer, "state");
  if (ur_node_get(answer, "fitted"))
    printf("%s of %s observations fit.\n", cli_text(answer, "fitted"), cli_text(answer, "entries"));
  if (ur_node_get(answer, "error") || ur_node_count(state) == 0)
    return;
  const ur_node *gaps = ur_node_get(answer, "gaps");
  for (size_t i = 0; i < ur_node_count(gaps); i++)
    printf("# gap on line %s: %s steps\n",
           ur_node_text(ur_node_at(ur_node_get(answer, "gap_lines"), i)),
           ur_node_text(ur_node_at(gaps, i)));
  if (gaps && cli_number(answer, "ends") > 1)
    printf("# other lengths fit too: %s states may follow\n", cli_text(answer, "ends"));
  // Observations take this line as a comment.
  fputs("# state after: ", stdout);
  cli_print_state(state);
  putchar('\n');
}

const cli_view cli_run = {"run", print_value, print_answer};
