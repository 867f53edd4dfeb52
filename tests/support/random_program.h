// Seeded random programs, on which every engine must agree.
#ifndef UR_TESTS_RANDOM_PROGRAM_H
#define UR_TESTS_RANDOM_PROGRAM_H

#include "lang/program.h"
#include "support/testing.h"

// The expression to run. Its arguments are params, so they can be unknowns.
#define RANDOM_PROGRAM_ENTRY "entry(first, second)"

// Appends program number `seed` to `model` and, unless that is NULL, to `c`. Every run of it ends,
// and a few stop with an error.
//
// The C is GNU C for -fwrapv, with the order of evaluation and the stops spelt out. It follows
// `random_program_prelude` and any other programs, and defines
//
//   int run_SEED(unsigned __int128 *cells);
//
// which gives 1 for a stop. Otherwise it updates the cells below the model's `global_end`, and
// leaves the result in the next one.
void random_program(ur_buf *model, ur_buf *c, uint64_t seed);
extern const char random_program_prelude[];

// A value's bits, often near an edge of its type.
ur_value random_value(test_random *random, ur_scalar type);

// Sets state, params and globals to random values within their declared ranges.
void random_cells(ur_value *cells, test_random *random, const ur_program *program);

#endif
