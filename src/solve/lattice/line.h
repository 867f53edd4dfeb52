// Tests evenly spaced values of x against all rows, in exact arithmetic.
#ifndef UR_SOLVE_LATTICE_LINE_H
#define UR_SOLVE_LATTICE_LINE_H

#include "solve/lattice/crew.h"

// start, start + step, ..., start + last * step, modulo m.
typedef struct {
  ur_u128 start, step, last;
} ur_line;

// Reports the solutions on a line. If `shared`, the line is cut into tasks for the crew.
void ur_line_search(ur_walker *walker, const ur_lattice_problem *problem, ur_line line,
                    bool shared);

#endif
