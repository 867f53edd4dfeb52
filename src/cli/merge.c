// `unroll merge`, and what a shard's own answer says of being one.
#include "table.h"

bool cli_print_shard(const ur_node *answer) {
  const ur_node *shard = ur_node_get(answer, "shard");
  if (!shard)
    return false;
  printf("This is only shard %s/%s", cli_text(shard, "index"), cli_text(shard, "of"));
  if (!ur_node_get(shard, "range"))
    puts(", which has no candidates.");
  else
    printf(": %s.\n", cli_text(shard, "range"));
  if (ur_node_get(answer, "miss_chance"))
    printf("Some cases were left out, with a chance of %.2g of holding the answer.\n",
           cli_number(answer, "miss_chance"));
  else if (!cli_holds(shard, "complete"))
    puts("Its search was not complete, so it may hold others.");
  puts("'unroll merge' joins the journals of all shards.");
  return true;
}

static void print_match(const ur_node *match) {
  for (size_t i = 0; i < ur_node_count(match); i++) {
    const ur_node *part = ur_node_at(match, i);
    printf("%s%s: ", i ? "  " : "", ur_node_key(part));
    (ur_node_kind_of(part) == UR_NODE_OBJECT ? cli_print_state : cli_print_value)(part);
  }
  putchar('\n');
}

static void print_matches(const ur_node *answer) {
  const ur_node *matches = ur_node_get(answer, "solutions");
  size_t listed = ur_node_count(matches);
  double count = cli_number(answer, "count");
  for (size_t i = 0; i < listed; i++)
    print_match(ur_node_at(matches, i));
  printf("%s%s %s", listed ? "\n" : "", cli_text(answer, "count"),
         count == 1 ? "match" : "matches");
  puts((double)listed < count ? "; --limit lists more." : ".");
  double settled = cli_holds(answer, "complete") ? 0 : cli_number(answer, "settled");
  if (settled == 1)
    puts("The whole search begins with the first of them.");
  else if (settled > 1)
    printf("The whole search begins with the first %s of them.\n", cli_text(answer, "settled"));
  if (ur_node_get(answer, "miss_chance"))
    printf("Some cases were left out, with a chance of %.2g of holding the answer.\n",
           cli_number(answer, "miss_chance"));
  if (ur_node_get(answer, "unfinished"))
    puts("Some candidates used up the step budget, and may fit or not.");
}

static void print_counts(const ur_node *answer) {
  static const cli_column columns[] = {
      {.heading = "value", .key = "value"}, {.heading = "count", .key = "count"}, {0}};
  const ur_node *counts = ur_node_get(answer, "counts");
  if (ur_node_count(counts)) {
    cli_print_table(counts, columns);
    putchar('\n');
  }
  printf("%s counted", cli_text(answer, "counted"));
  if (cli_number(answer, "excluded") > 0)
    printf(", %s ruled out by --given", cli_text(answer, "excluded"));
  if (cli_number(answer, "stopped") > 0)
    printf(", %s stopped with an error", cli_text(answer, "stopped"));
  puts((double)ur_node_count(counts) < cli_number(answer, "values") ? "; --limit lists more values."
                                                                    : ".");
}

static void print_missing(const ur_node *range) {
  printf("missing: %s", cli_text(range, "range"));
  const ur_node *ways = ur_node_get(range, "shards");
  for (size_t i = 0; i < ur_node_count(ways); i++) {
    const ur_node *shards = ur_node_at(ways, i);
    const char *first = cli_text(shards, "first"), *last = cli_text(shards, "last");
    const char *of = cli_text(shards, "of"), *lead = i ? ", or" : ", in";
    if (strcmp(first, last) == 0)
      printf("%s shard %s/%s", lead, first, of);
    else
      printf("%s shards %s/%s to %s/%s", lead, first, of, last, of);
  }
  putchar('\n');
}

static void print_answer(const ur_node *answer) {
  if (!ur_node_get(answer, "complete"))
    return;
  printf("%s\n\n", cli_text(answer, "title"));
  (ur_node_get(answer, "counts") ? print_counts : print_matches)(answer);
  const ur_node *missing = ur_node_get(answer, "missing");
  for (size_t i = 0; i < ur_node_count(missing); i++)
    print_missing(ur_node_at(missing, i));
  if (ur_node_count(missing) == 0)
    puts(cli_holds(answer, "complete") ? "The search is complete." : "No range is missing.");
  if (ur_node_get(answer, "written"))
    printf("wrote %s\n", cli_text(answer, "written"));
}

const cli_view cli_merge = {"merge", NULL, print_answer};
