// What a program that is built on the command line calls.
#ifndef UR_CLI_FRONT_H
#define UR_CLI_FRONT_H

#include "unroll/cluster.h"

// Runs the command in `words`, which end at NULL, and gives the exit code. `cluster` may be NULL.
int cli_main(char **words, ur_cluster *cluster);

#endif
