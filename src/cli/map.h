// `unroll map`: the grid in the terminal.
#ifndef UR_CLI_MAP_H
#define UR_CLI_MAP_H

#include "cli.h"

// Prints an answer's "drawing" with its axes, or says why it does not fit, and then its legend.
void cli_print_map(const ur_node *answer);

// `squares` as a share of the answer's area.
double cli_map_percent(const ur_node *answer, const ur_node *squares);

#endif
