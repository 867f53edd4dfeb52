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

static int length_width(const ur_node *answer) {
  const ur_node *lengths = ur_node_get(answer, "lengths");
  size_t width = strlen("length");
  for (size_t i = 0; i < ur_node_count(lengths); i++) {
    size_t own = strlen(cli_text(ur_node_at(lengths, i), "length"));
    width = own > width ? own : width;
  }
  return (int)width;
}

static void print_cycle(const ur_node *cycle, const ur_node *answer, size_t index) {
  int width = length_width(answer);
  if (index == 0)
    printf("%*s  %s\n", width, "length", "a state on it");
  printf("%*s  ", width, cli_text(cycle, "length"));
  cli_print_state(ur_node_get(cycle, "state"));
  putchar('\n');
}

static const char *plural(const ur_node *answer, const char *key) {
  return strcmp(cli_text(answer, key), "1") == 0 ? "" : "s";
}

static void print_lengths(const ur_node *answer) {
  const ur_node *lengths = ur_node_get(answer, "lengths");
  int width = length_width(answer);
  if (ur_node_count(lengths) &&
      strcmp(cli_text(answer, "count"), cli_text(answer, "listed")) != 0) {
    printf("\n%*s  %s\n", width, "length", "cycles");
    for (size_t i = 0; i < ur_node_count(lengths); i++)
      printf("%*s  %s\n", width, cli_text(ur_node_at(lengths, i), "length"),
             cli_text(ur_node_at(lengths, i), "count"));
  }
  printf("\n%s cycle%s; %s of %s states on none\n", cli_text(answer, "count"),
         plural(answer, "count"), cli_text(answer, "off_cycle"), cli_text(answer, "state_count"));
}

static void print_result(const ur_node *item, const ur_node *answer, size_t index) {
  if (ur_node_get(answer, "table")) {
    print_row(item, answer, index);
    return;
  }
  if (ur_node_get(answer, "cycles")) {
    print_cycle(item, answer, index);
    return;
  }
  cli_print_state(item);
  putchar('\n');
}

static void print_answer(const ur_node *answer) {
  if (ur_node_get(answer, "distance"))
    puts(cli_text(answer, "distance"));
  if (ur_node_get(answer, "lengths"))
    print_lengths(answer);
  if (ur_node_get(answer, "period"))
    printf("the start point has period %s, after %s step%s on no cycle\n",
           cli_text(answer, "period"), cli_text(answer, "tail"), plural(answer, "tail"));
}

const cli_view cli_jump = {"jump", print_result, print_answer};
