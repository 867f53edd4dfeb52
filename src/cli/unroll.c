// The program `unroll`: the command line, on one machine.
#include "front.h"

int main(int argc, char **argv) { return cli_main(argv + (argc > 0), NULL); }
