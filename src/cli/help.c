// `unroll help`, and each command's --help.
#include "cli.h"

enum { NAME_WIDTH = 23 };

static void print_overview(const ur_node *commands) {
  puts("unroll gives exact answers about a game's luck.\n\n"
       "Usage: unroll COMMAND [ARGUMENTS] [OPTIONS]\n\nCommands:");
  for (size_t i = 0; i < ur_node_count(commands); i++) {
    const ur_node *command = ur_node_at(commands, i);
    printf("  %-8s%s\n", cli_text(command, "name"), cli_text(command, "summary"));
  }
  puts("\n'unroll COMMAND --help' gives a command's options and examples;\n"
       "'unroll --version' gives the version.");
}

static void print_option(const ur_node *option) {
  const char *name = cli_text(option, "name");
  char flag[64];
  bool is_word = name[1] || strchr("xy", *name); // The axes' names are whole words.
  snprintf(flag, sizeof flag, "%s%s %s", is_word ? "--" : "-", name, cli_text(option, "value"));
  printf("  %-*s%s\n", NAME_WIDTH, flag, cli_text(option, "help"));
}

static void print_usage(const ur_node *command) {
  const ur_node *operands = ur_node_get(command, "operands");
  const ur_node *options = ur_node_get(command, "options");
  const ur_node *examples = ur_node_get(command, "examples");
  printf("%s.\n\nUsage: unroll %s", cli_text(command, "summary"), cli_text(command, "name"));
  for (size_t i = 0; i < ur_node_count(operands); i++) {
    const ur_node *operand = ur_node_at(operands, i);
    printf(cli_holds(operand, "required") ? " %s" : " [%s]", cli_text(operand, "value"));
  }
  puts(" [OPTIONS]\n");
  for (size_t i = 0; i < ur_node_count(operands); i++) {
    const ur_node *operand = ur_node_at(operands, i);
    printf("  %-*s%s\n", NAME_WIDTH, cli_text(operand, "value"), cli_text(operand, "help"));
  }
  for (size_t i = 0; i < ur_node_count(options); i++)
    print_option(ur_node_at(options, i));
  puts("\nExamples:");
  for (size_t i = 0; i < ur_node_count(examples); i++)
    printf("  unroll %s\n", ur_node_text(ur_node_at(examples, i)));
}

static void print_answer(const ur_node *answer) {
  const ur_node *commands = ur_node_get(answer, "commands");
  if (ur_node_count(commands) == 1)
    print_usage(ur_node_at(commands, 0));
  else if (commands)
    print_overview(commands);
}

const cli_view cli_help = {"help", NULL, print_answer};
