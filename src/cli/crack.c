// `unroll crack`: how sure the answer is, each solution, and its prediction.
#include "cli.h"

enum { ROW_WIDTH = 72, MOST_IN_A_ROW = 16, TRUTHS_IN_A_ROW = 32, GROUP = 8, LONGEST_STATE = 200 };

// What a solution is called.
static const char *noun(const ur_node *solution) {
  if (!solution || ur_node_get(solution, "params") || ur_node_get(solution, "advance"))
    return "solution";
  return ur_node_get(solution, "seed") ? "seed" : "state";
}

static void print_verdict(const ur_node *answer, size_t listed) {
  double count = cli_number(answer, "count");
  double miss_chance = cli_number(answer, "miss_chance");
  const char *what = noun(ur_node_at(ur_node_get(answer, "solutions"), 0));
  printf("%s %s%s", cli_text(answer, "count"), what, count == 1 ? " fits" : "s fit");
  if (ur_node_get(answer, "shard")) {
    puts(" in this shard.");
    cli_print_shard(answer);
  } else if (cli_holds(answer, "complete"))
    puts(". The search was complete: no other can.");
  else if (miss_chance > 0)
    printf(". The search was not complete: the chance that it missed the true %s is %.2g.\n"
           "--exhaustive covers the cases that it left out.\n",
           what, miss_chance);
  else
    puts(". The search was not complete: others may.");
  if (listed == 1 && count > 1)
    puts("The first follows; --limit lists more.");
  else if ((double)listed < count)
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
void cli_print_prediction(const ur_node *values) {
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

// A long state would bury the seed that says the same; JSON still has it.
static bool shows_states(const ur_node *solution) {
  return !ur_node_get(solution, "seed") ||
         cli_value_width(ur_node_get(solution, "state")) <= LONGEST_STATE;
}

static void print_numbers(const char *label, const ur_node *numbers) {
  for (size_t i = 0; i < ur_node_count(numbers); i++)
    printf("%s%s", i ? "," : label, ur_node_text(ur_node_at(numbers, i)));
}

static void print_doubts(const ur_node *solution, int width) {
  const ur_node *gaps = ur_node_get(solution, "gaps");
  for (size_t i = 0; i < ur_node_count(gaps); i++) {
    const char *length = ur_node_text(ur_node_at(gaps, i));
    printf("\n%-*s %s step%s on line %s", width, "gap:", length, strcmp(length, "1") ? "s" : "",
           ur_node_text(ur_node_at(ur_node_get(solution, "gap_lines"), i)));
  }
  const ur_node *corrections = ur_node_get(solution, "corrections");
  if (corrections && ur_node_count(corrections) == 0)
    printf("\n%-*s none", width, "wrong:");
  for (size_t i = 0; i < ur_node_count(corrections); i++) {
    const ur_node *wrong = ur_node_at(corrections, i);
    printf("\n%-*s entry %s on line %s says `%s`, but the game gave %s", width,
           "wrong:", cli_text(wrong, "entry"), cli_text(wrong, "line"), cli_text(wrong, "saw"),
           cli_text(wrong, "got"));
  }
}

void cli_print_solution(const ur_node *solution, bool on_one_line) {
  static const struct {
    const char *key, *label;
    bool is_state;
  } parts[] = {{"params", "params:", false},
               {"seed", "seed:", false},
               {"advance", "advance:", false},
               {"state", "before:", true},
               {"after", "after:", true}};
  int width =
      on_one_line ? 0 : (int)strlen(ur_node_get(solution, "advance") ? "advance:" : "before:");
  const char *gap = on_one_line ? "" : "\n";
  for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
    const ur_node *part = ur_node_get(solution, parts[i].key);
    bool is_object = ur_node_kind_of(part) == UR_NODE_OBJECT;
    if (!part || (parts[i].is_state && (!ur_node_count(part) || !shows_states(solution))))
      continue;
    printf("%s%-*s ", gap, width, parts[i].label);
    (is_object ? cli_print_state : cli_print_value)(part);
    gap = on_one_line ? "  " : "\n";
  }
  if (on_one_line) {
    print_numbers("  gaps: ", ur_node_get(solution, "gaps"));
    print_numbers("  wrong: ", ur_node_get(solution, "wrong"));
  } else {
    print_doubts(solution, width);
  }
  putchar('\n');
  if (ur_node_count(ur_node_get(solution, "next")))
    cli_print_prediction(ur_node_get(solution, "next"));
}

static void print_answer(const ur_node *answer) {
  const ur_node *solutions = ur_node_get(answer, "solutions");
  size_t listed = ur_node_count(solutions);
  if (ur_node_get(answer, "explain")) {
    cli_print_explanation(answer);
    putchar('\n');
  }
  if (ur_node_get(answer, "error") && listed == 0)
    return;
  print_verdict(answer, listed);
  bool is_table = listed > 1 && !ur_node_get(ur_node_at(solutions, 0), "next");
  if (is_table)
    putchar('\n');
  for (size_t i = 0; i < listed; i++)
    cli_print_solution(ur_node_at(solutions, i), is_table);
}

const cli_view cli_crack = {"crack", NULL, print_answer};
