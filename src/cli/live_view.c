// The records of `crack --live`, as text.
#include "live.h"

void cli_live_print_error(const ur_node *record, size_t line) {
  const ur_node *error = ur_node_get(record, "error");
  ur_diagnostic diagnostic = {.message = cli_text(error, "message"),
                              .hint = cli_text(error, "hint"),
                              .file = cli_text(error, "file"),
                              .line = (uint32_t)cli_number(error, "line"),
                              .column = (uint32_t)cli_number(error, "column"),
                              .excerpt = cli_text(error, "excerpt"),
                              .caret = (uint32_t)cli_number(error, "caret"),
                              .width = (uint32_t)cli_number(error, "width")};
  if (line && !*diagnostic.file) {
    diagnostic.file = "<stdin>";
    diagnostic.line = (uint32_t)line;
    diagnostic.column = diagnostic.caret + 1;
  }
  cli_print_error(&diagnostic);
}

static void print_more_entries(const ur_node *record) {
  double more = cli_number(record, "more_entries");
  if (more > 0)
    printf("; about %.0f more %s", more, more == 1 ? "entry" : "entries");
  puts(".");
}

static void print_waiting(const ur_node *record) {
  if (cli_number(record, "bits_left") > 0) {
    printf("About %.1f bits left", cli_number(record, "bits_left"));
    print_more_entries(record);
  }
  if (ur_node_get(record, "seconds"))
    printf("A search would take about %s. More entries should make it quick; `go` runs it now.\n",
           cli_duration(cli_number(record, "seconds")).text);
  else
    puts("The search ran long and was stopped; a wrong entry can cause that. Type more, or `go`.");
}

static void print_likeliest(const ur_node *record) {
  const ur_node *likeliest = ur_node_get(record, "likeliest");
  size_t count = ur_node_count(likeliest), width = 0, shown = 0;
  for (; shown < count && width < 64; shown++) {
    const ur_node *share = ur_node_at(likeliest, shown);
    double percent = 100 * cli_number(share, "share");
    width +=
        (size_t)printf("%s %s (%.*g%%)", shown ? "," : "likeliest next:", cli_text(share, "value"),
                       percent > 99 ? 6 : 2, percent);
  }
  double others = cli_number(record, "next_values") - (double)shown;
  if (others > 0)
    printf(", and %.0f more", others);
  if (count)
    putchar('\n');
}

// A long state would push the prediction off the screen. Beside a seed it is left out anyway.
static bool is_readable(const ur_node *solution) {
  enum { LONGEST_STATE = 200 };
  return ur_node_get(solution, "seed") ||
         cli_value_width(ur_node_get(solution, "state")) <= LONGEST_STATE;
}

static void print_found(const ur_node *record, bool is_locked) {
  bool is_one = cli_number(record, "count") == 1;
  printf("%s%s %s", is_locked ? "Locked on: " : "", cli_text(record, "count"),
         is_one ? "candidate" : "candidates");
  if (is_locked && !is_one)
    fputs(", which agree on what comes next", stdout);
  if (!is_locked)
    printf(" (%.1f bits) left", cli_number(record, "bits_left"));
  if (ur_node_get(record, "miss_chance"))
    printf(" (chance that the search missed the true one: %.2g)",
           cli_number(record, "miss_chance"));
  else if (!cli_holds(record, "complete"))
    fputs(" (the search was not complete)", stdout);
  print_more_entries(record);
  const ur_node *solutions = ur_node_get(record, "solutions");
  for (size_t i = 0; is_locked && i < ur_node_count(solutions); i++)
    if (is_readable(ur_node_at(solutions, i)))
      cli_print_solution(ur_node_at(solutions, i), true);
  if (ur_node_count(ur_node_get(record, "next")))
    cli_print_prediction(ur_node_get(record, "next"));
  else
    print_likeliest(record);
}

static void print_failure(const ur_node *record) {
  cli_live_print_error(record, 0);
  if (cli_number(record, "culprit") == cli_number(record, "entries"))
    printf("`undo` takes entry %s back; `fix N ENTRY` changes an earlier one.\n",
           cli_text(record, "entries"));
  else
    puts("`list` shows the entries, `fix N ENTRY` changes one, and `undo` takes the last back.");
}

static void print_change(const ur_node *record) {
  const ur_node *removed = ur_node_get(record, "removed");
  for (size_t i = 0; i < ur_node_count(removed); i++)
    printf("Took back entry %.0f: %s\n", cli_number(record, "entries") + (double)i + 1,
           ur_node_text(ur_node_at(removed, i)));
  if (ur_node_get(record, "was"))
    printf("Entry %s was %s, and is now %s\n", cli_text(record, "entry"), cli_text(record, "was"),
           cli_text(record, "text"));
  if (cli_holds(record, "as_predicted"))
    fputs("As predicted. ", stdout);
  else if (ur_node_get(record, "predicted"))
    printf("The prediction was %s.\n", cli_text(record, "predicted"));
}

void cli_live_print_record(const ur_node *record) {
  const char *status = cli_text(record, "status");
  print_change(record);
  if (strcmp(status, "empty") == 0) {
    puts("No entries yet.");
  } else if (strcmp(status, "open") == 0) {
    printf("About %.1f bits left", cli_number(record, "bits_left"));
    print_more_entries(record);
  } else if (strcmp(status, "waiting") == 0) {
    print_waiting(record);
  } else if (strcmp(status, "cancelled") == 0) {
    puts("The search was cancelled, and the entries stay. Type more, or `go` to search again.");
  } else if (strcmp(status, "failed") == 0) {
    print_failure(record);
  } else {
    print_found(record, strcmp(status, "locked") == 0);
  }
}

void cli_live_print_entries(const ur_node *texts) {
  enum { ROW_WIDTH = 64, SHORT_TEXT = 12, IN_A_ROW = 10 };
  size_t count = ur_node_count(texts), widest = 1;
  for (size_t i = 0; i < count; i++)
    if (strlen(ur_node_text(ur_node_at(texts, i))) > widest)
      widest = strlen(ur_node_text(ur_node_at(texts, i)));
  size_t per_row = widest > SHORT_TEXT                   ? 1
                   : (widest + 1) * IN_A_ROW > ROW_WIDTH ? IN_A_ROW / 2
                                                         : IN_A_ROW;
  for (size_t i = 0; i < count; i++) {
    if (i % per_row == 0)
      printf("%6zu: ", i + 1);
    printf(" %*s", per_row > 1 ? (int)widest : 0, ur_node_text(ur_node_at(texts, i)));
    if ((i + 1) % per_row == 0 || i + 1 == count)
      putchar('\n');
  }
  if (count == 0)
    puts("No entries yet.");
}

void cli_live_print_help(void) {
  puts("Type what you see, in order. With --of: values, such as 4, 3..5, !7, or ? for one unseen.\n"
       "Without it: one event a line, such as nextInt(6) == 3. `skip 3` is three unseen steps.\n"
       "  undo [N]      take back the last entry, or the last N\n"
       "  fix N ENTRY   change entry N\n"
       "  list          show the entries\n"
       "  save FILE     write them to a new file that crack reads; save! overwrites\n"
       "  go            search now, however long it takes; Ctrl-C cancels it\n"
       "  quit          leave; so does Ctrl-D");
}
