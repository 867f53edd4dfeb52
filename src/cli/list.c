// `unroll list`.
#include "cli.h"

static void print_answer(const ur_node *answer) {
  const ur_node *models = ur_node_get(answer, "models");
  int width = 0;
  for (size_t i = 0; i < ur_node_count(models); i++) {
    int length = (int)strlen(cli_text(ur_node_at(models, i), "name"));
    width = length > width ? length : width;
  }
  for (size_t i = 0; i < ur_node_count(models); i++) {
    const ur_node *model = ur_node_at(models, i);
    printf("%-*s  %s\n", width, cli_text(model, "name"), cli_text(model, "summary"));
    if (*cli_text(model, "standing"))
      printf("%*s  %s\n", width, "", cli_text(model, "standing"));
  }
}

const cli_view cli_list = {"list", NULL, print_answer};
