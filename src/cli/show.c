// `unroll show`.
#include "cli.h"

static void print_param(const ur_node *param) {
  printf("param %s %s", cli_text(param, "type"), cli_text(param, "name"));
  if (*cli_text(param, "value"))
    printf(" = %s", cli_text(param, "value"));
  if (cli_holds(param, "ranged") && *cli_text(param, "low"))
    printf(" in %s..%s", cli_text(param, "low"), cli_text(param, "high"));
  putchar('\n');
}

static void print_state(const ur_node *variable) {
  printf("state %s %s\n", cli_text(variable, "type"), cli_text(variable, "name"));
}

static void print_function(const ur_node *function) {
  const ur_node *arguments = ur_node_get(function, "arguments");
  printf("%s %s(", cli_text(function, "type"), cli_text(function, "name"));
  for (size_t i = 0; i < ur_node_count(arguments); i++) {
    const ur_node *argument = ur_node_at(arguments, i);
    printf("%s%s %s", i ? ", " : "", cli_text(argument, "type"), cli_text(argument, "name"));
  }
  puts(")");
}

static void print_each(const ur_node *list, void (*print)(const ur_node *item)) {
  for (size_t i = 0; i < ur_node_count(list); i++)
    print(ur_node_at(list, i));
}

static void print_answer(const ur_node *answer) {
  fputs(cli_text(answer, "source"), stdout);
  print_each(ur_node_get(answer, "state"), print_state);
  print_each(ur_node_get(answer, "params"), print_param);
  print_each(ur_node_get(answer, "functions"), print_function);
}

const cli_view cli_show = {"show", NULL, print_answer};
