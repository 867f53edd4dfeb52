// `unroll odds`: what the odds are over, their table, and what sums them up.
#include "odds.h"

// The distribution that a table's summary is of.
static const ur_node *distribution(const ur_node *answer, size_t index) {
  if (index == 0)
    return answer;
  const ur_node *other = ur_node_get(answer, "other");
  return other ? other : ur_node_at(ur_node_get(answer, "versus"), index - 1);
}

static void print_heading(const ur_node *answer, const ur_node *table) {
  bool is_exact = true;
  for (size_t i = 0; i < ur_node_count(ur_node_get(table, "summaries")); i++)
    is_exact &= cli_holds(distribution(answer, i), "exact");
  bool is_sampled = ur_node_get(answer, "samples");
  printf("%s of %s",
         is_sampled ? "Estimated odds"
         : is_exact ? "Exact odds"
                    : "Odds",
         cli_text(table, "expr"));
  if (*cli_text(table, "given"))
    printf(", given %s,", cli_text(table, "given"));
  printf(" over %s\n\n", cli_text(answer, "over"));
}

static void print_mean(const ur_node *summary, const ur_node *odds) {
  printf("mean %s", cli_text(summary, "mean"));
  const ur_node *interval = ur_node_get(odds, "mean_interval");
  if (ur_node_get(summary, "mean_fraction"))
    printf(" (%s)", cli_text(summary, "mean_fraction"));
  else if (interval)
    printf(" (%s to %s)", ur_node_text(ur_node_at(interval, 0)),
           ur_node_text(ur_node_at(interval, 1)));
  printf(", standard deviation %s", cli_text(summary, "deviation"));
  puts(ur_node_get(summary, "error_mass") ? ", among the runs that give a value" : "");
}

static void print_place(const ur_node *place) {
  if (ur_node_get(place, "file"))
    printf(" at %s:%s", cli_text(place, "file"), cli_text(place, "line"));
}

// Whether the summary has `key`; if so, its line is begun.
static bool begin_line(const ur_node *summary, const char *key, bool is_titled) {
  if (ur_node_get(summary, key) && is_titled)
    printf("%s: ", cli_text(summary, "title"));
  return ur_node_get(summary, key);
}

static void print_summary(const ur_node *summary, const ur_node *odds, bool is_titled) {
  if (begin_line(summary, "mean", is_titled))
    print_mean(summary, odds);
  if (begin_line(summary, "given", is_titled))
    printf("the condition holds in %s of runs\n", cli_text(summary, "given"));
  if (begin_line(summary, "error_mass", is_titled)) {
    const ur_node *example = ur_node_get(odds, "error_example");
    printf("%s of runs stop with an error, for example", cli_text(summary, "error_mass"));
    print_place(example);
    printf(": %s\n", cli_text(example, "message"));
  }
  if (begin_line(summary, "left_out", is_titled)) {
    printf("not exact: %s is left out, where the endless loop", cli_text(summary, "left_out"));
    print_place(ur_node_get(odds, "endless_loop"));
    puts(" was cut short");
  }
  if (ur_node_get(odds, "samples") && begin_line(summary, "title", is_titled))
    printf("not exact: from %s samples, with --sample-seed %s\n", cli_text(odds, "samples"),
           cli_text(odds, "sample_seed"));
}

static void print_comparison(const ur_node *answer) {
  const ur_node *other = ur_node_get(answer, "other");
  if (!other)
    return;
  const char *real = strcmp(cli_text(other, "basis"), "real") == 0 ? " of the real generator" : "";
  printf("The odds over %s%s ", cli_text(other, "over"), real);
  if (cli_holds(other, "differs"))
    printf("differ: see the column \"%s\".\n", cli_text(other, "basis"));
  else if (cli_holds(answer, "exact") && cli_holds(other, "exact"))
    puts("are the same.");
  else
    puts("are the same, but for what is left out.");
}

static void print_answer(const ur_node *answer) {
  const ur_node *table = ur_node_get(answer, "table"), *summaries = ur_node_get(table, "summaries");
  if (!ur_node_get(table, "folded"))
    return;
  print_heading(answer, table);
  if (ur_node_count(ur_node_get(table, "rows"))) {
    cli_print_odds_table(table, ur_node_get(answer, "other"));
    const ur_node *first = ur_node_at(summaries, 0);
    if (ur_node_count(first) > 1 || ur_node_count(summaries) > 1 || ur_node_get(answer, "other") ||
        ur_node_get(answer, "samples"))
      putchar('\n');
  }
  for (size_t i = 0; i < ur_node_count(summaries); i++)
    print_summary(ur_node_at(summaries, i), distribution(answer, i), ur_node_count(summaries) > 1);
  print_comparison(answer);
  if (cli_holds(table, "folded"))
    puts("A row A..B sums several values; --all lists each.");
  cli_print_shard(answer);
  if (ur_node_get(answer, "written"))
    printf("\nwrote %s\n", cli_text(answer, "written"));
}

const cli_view cli_odds = {"odds", NULL, print_answer};
