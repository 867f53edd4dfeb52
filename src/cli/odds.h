// `unroll odds`: the table's layout.
#ifndef UR_CLI_ODDS_H
#define UR_CLI_ODDS_H

#include "cli.h"

// Prints an answer's "table". With `is_aside`, all but its first distribution are kept narrow.
void cli_print_odds_table(const ur_node *table, bool is_aside);

#endif
