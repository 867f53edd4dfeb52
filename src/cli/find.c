// `unroll find`: a table whose rows appear as they are found.
#include "cli.h"

static bool has_key(const ur_node *column, const char *key) {
  return strcmp(cli_text(column, "key"), key) == 0;
}

// Java's state variable is called `seed`, and must not pass for the argument of seed().
static const char *heading(const ur_node *column) {
  const char *name = cli_text(column, "heading");
  return has_key(column, "state") && strcmp(name, "seed") == 0 ? "state" : name;
}

// Pads on the left a text of `length` characters.
static void start_cell(const ur_node *columns, size_t index, size_t length) {
  const ur_node *column = ur_node_at(columns, index);
  size_t least = strlen(heading(column));
  size_t width = (size_t)cli_number(column, "width");
  width = width > least ? width : least;
  printf("%s%*s", index ? "  " : "", (int)(width > length ? width - length : 0), "");
}

static void print_headings(const ur_node *columns) {
  for (size_t i = 0; i < ur_node_count(columns); i++) {
    start_cell(columns, i, strlen(heading(ur_node_at(columns, i))));
    fputs(heading(ur_node_at(columns, i)), stdout);
  }
  putchar('\n');
}

static void print_row(const ur_node *solution, const ur_node *answer, size_t index) {
  const ur_node *columns = ur_node_get(answer, "columns");
  if (index == 0)
    print_headings(columns);
  size_t shown = 0;
  for (size_t i = 0; i < ur_node_count(columns); i++) {
    const ur_node *column = ur_node_at(columns, i);
    const ur_node *value = ur_node_get(solution, cli_text(column, "key"));
    if (has_key(column, "show"))
      value = ur_node_at(value, shown++);
    else if (has_key(column, "params") || has_key(column, "state"))
      value = ur_node_get(value, cli_text(column, "heading"));
    start_cell(columns, i, cli_value_width(value));
    cli_print_value(value);
  }
  putchar('\n');
}

static void print_verdict(const ur_node *answer) {
  const ur_node *columns = ur_node_get(answer, "columns");
  bool is_ranked = has_key(ur_node_at(columns, ur_node_count(columns) - 1), "best");
  double count = cli_number(answer, "count"), limit = cli_number(answer, "limit");
  printf("\n%s %s", cli_text(answer, "count"), count == 1 ? "match" : "matches");
  if (count > limit)
    printf(", of which the %s %s listed", is_ranked ? "best" : "first", limit == 1 ? "is" : "are");
  bool has_stopped = !is_ranked && count >= limit;
  if (ur_node_get(answer, "shard")) {
    puts(has_stopped ? ". The shard stopped there; --limit finds more." : ".");
    cli_print_shard(answer);
  } else if (cli_holds(answer, "complete"))
    puts(". The search was complete.");
  else if (has_stopped)
    puts(". The search stopped there; --limit finds more.");
  else if (ur_node_get(answer, "miss_chance"))
    printf(". The search was not complete: the chance that it missed any one match is %.2g.\n"
           "--exhaustive covers the cases that it left out.\n",
           cli_number(answer, "miss_chance"));
  else
    puts(". The search was not complete: there may be others.");
}

static void print_answer(const ur_node *answer) {
  if (!ur_node_get(answer, "error"))
    print_verdict(answer);
  if (!ur_node_get(answer, "explain"))
    return;
  if (cli_number(answer, "count") > 0)
    putchar('\n');
  cli_print_explanation(answer);
}

const cli_view cli_find = {"find", print_row, print_answer};
