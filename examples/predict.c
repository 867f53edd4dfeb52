// Which droppers will fire their last slot next?
//
//   predict examples/lamps.txt
//
// Recovers a Minecraft server's generator from what 256 droppers did, and prints the next 32.
#include <stdio.h>

#include <unroll/unroll.h>

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: predict FILE\n", stderr);
    return 2;
  }
  ur_query *query = ur_query_new();
  if (!query)
    return 2;
  ur_query_set(query, "model", "minecraft");
  ur_query_set(query, "file", argv[1]);
  ur_query_set(query, "of", "dropper(8) == 7");
  ur_query_set(query, "next", "32");
  if (ur_query_ask(query, "crack") != UR_OK) {
    fprintf(stderr, "predict: %s\n", ur_query_error(query)->message);
    ur_query_free(query);
    return 1;
  }

  const ur_node *solutions = ur_node_get(ur_query_answer(query), "solutions");
  for (size_t i = 0; i < ur_node_count(solutions); i++) {
    const ur_node *solution = ur_node_at(solutions, i);
    const ur_node *next = ur_node_get(solution, "next");
    printf("state %s:", ur_node_text(ur_node_get(ur_node_get(solution, "state"), "seed")));
    for (size_t k = 0; k < ur_node_count(next); k++)
      printf(" %s", ur_node_text(ur_node_at(next, k)));
    putchar('\n');
  }
  ur_query_free(query);
  return 0;
}
