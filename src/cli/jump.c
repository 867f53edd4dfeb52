// `unroll jump`.
#include "cli.h"

static void print_row(const ur_node *row, const ur_node *answer, size_t index) {
  int width = (int)strlen(cli_text(answer, "modulus"));
  if (width < (int)strlen("multiplier"))
    width = (int)strlen("multiplier");
  if (index == 0)
    printf("# state = (multiplier * state + increment) mod %s\n%12s  %*s  %*s\n",
           cli_text(answer, "modulus"), "steps", width, "multiplier", width, "increment");
  printf("%12s  %*s  %*s\n", cli_text(row, "steps"), width, cli_text(row, "multiplier"), width,
         cli_text(row, "increment"));
}

static void print_result(const ur_node *item, const ur_node *answer, size_t index) {
  if (ur_node_get(answer, "table")) {
    print_row(item, answer, index);
    return;
  }
  cli_print_state(item);
  putchar('\n');
}

static void print_answer(const ur_node *answer) {
  if (ur_node_get(answer, "distance"))
    puts(cli_text(answer, "distance"));
}

const cli_view cli_jump = {"jump", print_result, print_answer};
