// --explain: how a search was planned, and what it cost.
#include "cli.h"

static void print_seconds(double seconds) {
  if (seconds < 1)
    printf("%.3g ms", seconds * 1000);
  else if (seconds < 120)
    printf("%.3g s", seconds);
  else
    printf("%s", seconds < 1e100 ? cli_duration(seconds).text : "for ever");
}

void cli_print_explanation(const ur_node *answer) {
  const ur_node *plan = ur_node_get(answer, "explain");
  const ur_node *costs = ur_node_get(plan, "costs");
  printf("Structure  %s\n", cli_text(plan, "structure"));
  printf("Bits       %.1f observed, %.1f unknown\n", cli_number(plan, "bits_observed"),
         cli_number(plan, "bits_unknown"));
  for (size_t i = 0; i < ur_node_count(costs); i++) {
    printf("%-11s%s: about ", i ? "" : "Estimates", cli_text(ur_node_at(costs, i), "method"));
    print_seconds(cli_number(ur_node_at(costs, i), "seconds"));
    putchar('\n');
  }
  if (*cli_text(answer, "method"))
    printf("Method     %s%s%s\n", cli_text(answer, "method"), *cli_text(plan, "detail") ? ": " : "",
           cli_text(plan, "detail"));
  if (ur_node_get(answer, "device"))
    printf("Device     %s\n", ur_node_kind_of(ur_node_get(answer, "device")) == UR_NODE_STRING
                                  ? cli_text(answer, "device")
                                  : "none");
  fputs("Cost       ", stdout);
  print_seconds(cli_number(plan, "seconds"));
  printf("; candidates replayed: %s\n", cli_text(plan, "candidates"));
}
