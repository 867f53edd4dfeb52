// `unroll list`.
#include "cli.h"

enum { PAGE_WIDTH = 100 };

// Prints `text` from `column`, where the cursor is, and goes back there when a line is full.
static void print_wrapped(const char *text, int column) {
  int used = column;
  while (*text) {
    int length = (int)strcspn(text, " ");
    if (used > column && used + 1 + length > PAGE_WIDTH) {
      printf("\n%*s", column, "");
      used = column;
    }
    used += printf("%s%.*s", used > column ? " " : "", length, text);
    text += length;
    text += strspn(text, " ");
  }
  putchar('\n');
}

static void print_remark(const char *label, const char *text, int indent) {
  if (*text)
    print_wrapped(text, printf("%*s%s ", indent, "", label));
}

static void print_answer(const ur_node *answer) {
  const ur_node *models = ur_node_get(answer, "models");
  int width = 0;
  for (size_t i = 0; i < ur_node_count(models); i++) {
    int length = (int)strlen(cli_text(ur_node_at(models, i), "name"));
    width = length > width ? length : width;
  }
  for (size_t i = 0; i < ur_node_count(models); i++) {
    const ur_node *model = ur_node_at(models, i);
    print_wrapped(cli_text(model, "summary"), printf("%-*s  ", width, cli_text(model, "name")));
    print_remark("Checked against:", cli_text(model, "checked_against"), width + 4);
    print_remark("UNVERIFIED:", cli_text(model, "unverified"), width + 4);
  }
}

const cli_view cli_list = {"list", NULL, print_answer};
