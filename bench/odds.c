// Times one `odds` query in process.
//
//   bench_odds MODEL EXPR
//
// Prints the CPU seconds from before the query is made until its fractions are text, and then each
// value and its chance, one a line.
#include <stdio.h>
#include <sys/resource.h>

#include <unroll/unroll.h>

// Not the process's CPU clock: under a limit on CPU time, Linux moves that only at each tick.
static double cpu_seconds(void) {
  struct rusage used;
  getrusage(RUSAGE_SELF, &used);
  return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static void print_outcomes(const ur_node *outcomes) {
  for (size_t i = 0; i < ur_node_count(outcomes); i++) {
    const ur_node *outcome = ur_node_at(outcomes, i);
    printf("%s %s\n", ur_node_text(ur_node_get(outcome, "value")),
           ur_node_text(ur_node_get(outcome, "probability")));
  }
}

// The peer is timed after its import. This does the like: it brings the code into memory. No answer
// or model is kept from one query to the next.
static void load_code(void) {
  ur_query *query = ur_query_new();
  if (!query)
    return;
  ur_query_set(query, "model", "dice");
  ur_query_set(query, "expr", "roll(2, 2)");
  ur_query_ask(query, "odds");
  ur_query_free(query);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: bench_odds MODEL EXPR\n", stderr);
    return 2;
  }
  load_code();
  double start = cpu_seconds();
  ur_query *query = ur_query_new();
  if (!query)
    return 2;
  ur_query_set(query, "model", argv[1]);
  ur_query_set(query, "expr", argv[2]);
  ur_status status = ur_query_ask(query, "odds");
  double seconds = cpu_seconds() - start;

  if (status == UR_OK) {
    printf("%.6f\n", seconds);
    print_outcomes(ur_node_get(ur_query_answer(query), "outcomes"));
  } else {
    fprintf(stderr, "bench_odds: %s\n", ur_query_error(query)->message);
  }
  ur_query_free(query);
  return status == UR_OK ? 0 : 1;
}
