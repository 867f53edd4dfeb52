// `unroll check`: findings as a compiler prints them, then a summary; or a SARIF log.
#include "cli.h"

static void print_detail(const char *text) {
  while (*text) {
    size_t length = strcspn(text, "\n");
    printf("  %.*s\n", (int)length, text);
    text += length + (text[length] == '\n');
  }
}

static void print_bug(const ur_node *bug, bool is_found) {
  char label[64];
  snprintf(label, sizeof label, is_found ? "%s" : "undecided (%s)", cli_text(bug, "kind"));
  cli_print_finding(&(ur_diagnostic){.message = cli_text(bug, "message"),
                                     .hint = "",
                                     .file = cli_text(bug, "file"),
                                     .line = (uint32_t)cli_number(bug, "line"),
                                     .column = (uint32_t)cli_number(bug, "column"),
                                     .excerpt = cli_text(bug, "excerpt"),
                                     .caret = (uint32_t)cli_number(bug, "caret"),
                                     .width = (uint32_t)cli_number(bug, "width")},
                    label, is_found);
  print_detail(cli_text(bug, "detail"));
  if (*cli_text(bug, "replay"))
    printf("  replay: %s\n", cli_text(bug, "replay"));
  putchar('\n');
}

static size_t print_bugs(const ur_node *bugs, bool are_found) {
  for (size_t i = 0; i < ur_node_count(bugs); i++)
    print_bug(ur_node_at(bugs, i), are_found);
  return ur_node_count(bugs);
}

static void print_answer(const ur_node *answer) {
  const ur_node *subjects = ur_node_get(answer, "subjects");
  if (ur_node_get(answer, "sarif")) {
    cli_json_document(ur_node_get(answer, "sarif"));
    return;
  }
  if (!subjects)
    return;
  size_t found = print_bugs(ur_node_get(answer, "findings"), true);
  size_t open = print_bugs(ur_node_get(answer, "undecided"), false);
  if (ur_node_count(subjects) == 1)
    printf("Checked %s", ur_node_text(ur_node_at(subjects, 0)));
  else
    printf("Checked %zu functions", ur_node_count(subjects));
  printf(": found %zu, proved %s impossible, gave up on %zu.\n", found, cli_text(answer, "proved"),
         open);
}

const cli_view cli_check = {"check", NULL, print_answer};
