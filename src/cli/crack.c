// `unroll crack`: how sure the answer is, each solution's states, and its prediction.
#include <stdlib.h>

#include "cli.h"

enum { ROW_WIDTH = 72, MOST_IN_A_ROW = 16, TRUTHS_IN_A_ROW = 32, GROUP = 8 };

static double number(const ur_node *object, const char *key) {
  return strtod(cli_text(object, key), NULL);
}

static void print_seconds(double seconds) {
  if (seconds < 1)
    printf("%.3g ms", seconds * 1000);
  else
    printf("%.3g s", seconds);
}

static void print_explanation(const ur_node *answer) {
  const ur_node *plan = ur_node_get(answer, "explain");
  const ur_node *costs = ur_node_get(plan, "costs");
  printf("Structure  %s\n", cli_text(plan, "structure"));
  printf("Bits       %.1f observed, %.1f unknown\n", number(plan, "bits_observed"),
         number(plan, "bits_unknown"));
  for (size_t i = 0; i < ur_node_count(costs); i++) {
    printf("%-11s%s: about ", i ? "" : "Estimates", cli_text(ur_node_at(costs, i), "method"));
    print_seconds(number(ur_node_at(costs, i), "seconds"));
    putchar('\n');
  }
  if (*cli_text(answer, "method"))
    printf("Method     %s%s%s\n", cli_text(answer, "method"), *cli_text(plan, "detail") ? ": " : "",
           cli_text(plan, "detail"));
  fputs("Cost       ", stdout);
  print_seconds(number(plan, "seconds"));
  printf("; candidates replayed: %s\n\n", cli_text(plan, "candidates"));
}

static void print_verdict(const ur_node *answer, size_t listed) {
  double count = number(answer, "count");
  double miss_chance = number(answer, "miss_chance");
  printf("%s %s", cli_text(answer, "count"), count == 1 ? "state fits" : "states fit");
  if (cli_holds(answer, "complete"))
    puts(". The search was complete: no other can.");
  else if (miss_chance > 0)
    printf(". The search was not complete: the chance that it missed the true state is %.2g.\n"
           "--exhaustive covers the cases that it left out.\n",
           miss_chance);
  else
    puts(". The search was not complete: others may.");
  if ((double)listed < count)
    printf("The first %zu follow; --limit lists more.\n", listed);
}

// Truth values come as 1 and a dot, which the eye tells apart.
static const char *cell_text(const ur_node *value) {
  if (ur_node_kind_of(value) != UR_NODE_BOOL)
    return ur_node_text(value);
  return strcmp(ur_node_text(value), "true") == 0 ? "1" : ".";
}

static size_t widest_cell(const ur_node *values) {
  size_t widest = 1;
  for (size_t i = 0; i < ur_node_count(values); i++)
    if (strlen(cell_text(ur_node_at(values, i))) > widest)
      widest = strlen(cell_text(ur_node_at(values, i)));
  return widest;
}

// Each row starts with the number, from 1, of its first value.
static void print_prediction(const ur_node *values) {
  size_t count = ur_node_count(values);
  bool truths = ur_node_kind_of(ur_node_at(values, 0)) == UR_NODE_BOOL;
  size_t width = widest_cell(values);
  size_t per_row = truths ? TRUTHS_IN_A_ROW : MOST_IN_A_ROW;
  while (per_row > 1 && per_row * (width + 1) > ROW_WIDTH)
    per_row /= 2;
  printf("next %zu%s:\n", count, truths ? " (1 is true, . is false)" : "");
  for (size_t i = 0; i < count; i++) {
    if (i % per_row == 0)
      printf("%6zu:", i + 1);
    printf("%s %*s", i % per_row % GROUP ? "" : " ", (int)width, cell_text(ur_node_at(values, i)));
    if ((i + 1) % per_row == 0 || i + 1 == count)
      putchar('\n');
  }
}

static void print_solution(const ur_node *solution, bool on_one_line) {
  fputs(on_one_line ? "before: " : "\nbefore: ", stdout);
  cli_print_state(ur_node_get(solution, "state"));
  fputs(on_one_line ? "  after: " : "\nafter:  ", stdout);
  cli_print_state(ur_node_get(solution, "after"));
  putchar('\n');
  if (ur_node_count(ur_node_get(solution, "next")))
    print_prediction(ur_node_get(solution, "next"));
}

static void print_answer(const ur_node *answer) {
  const ur_node *solutions = ur_node_get(answer, "solutions");
  size_t listed = ur_node_count(solutions);
  if (ur_node_get(answer, "explain"))
    print_explanation(answer);
  if (ur_node_get(answer, "error") && listed == 0)
    return;
  print_verdict(answer, listed);
  bool is_table = listed > 1 && !ur_node_get(ur_node_at(solutions, 0), "next");
  if (is_table)
    putchar('\n');
  for (size_t i = 0; i < listed; i++)
    print_solution(ur_node_at(solutions, i), is_table);
}

const cli_view cli_crack = {"crack", NULL, print_answer};
