// `unroll show`.
#include "cli.h"

static void print_answer(const ur_node *answer) { fputs(cli_text(answer, "source"), stdout); }

const cli_view cli_show = {"show", NULL, print_answer};
