// Finds every x modulo m for which some multiples of x fall in given intervals.
#ifndef UR_SOLVE_LATTICE_LATTICE_H
#define UR_SOLVE_LATTICE_LATTICE_H

#include "base/host.h"
#include "base/modular.h"

// (map.multiplier * x + map.increment) mod m <= slack.
typedef struct {
  ur_affine map;
  ur_u128 slack;
} ur_lattice_row;

// Rows may be many, weak, repeated or contradictory, and their multipliers may share factors with
// m.
typedef struct {
  ur_u128 modulus; // At least 2; 0 stands for 2^128.
  const ur_lattice_row *rows;
  size_t row_count;
} ur_lattice_problem;

typedef struct {
  unsigned dimension; // Rows in the lattice; the rest filter its points.
  double nodes;       // Expected size of the search tree.
  double seconds;     // Expected time on one core, reduction included.
  double miss_chance; // 0 for a complete search; see pruned.h.
} ur_lattice_cost;

// What a solve would cost, from the rows' widths alone. Takes microseconds.
ur_lattice_cost ur_lattice_estimate(const ur_lattice_problem *problem);

typedef struct {
  // Gets each solution once, in no fixed order, on any thread. Calls with one `worker` number,
  // which is below `threads`, never overlap, and worker 0 is the calling thread. Any status but
  // UR_OK ends the solve, which returns it and leaves the diagnostic alone.
  ur_status (*found)(void *context, unsigned worker, ur_u128 x);
  void *context;
  unsigned threads; // At least 1. The others start only once the search has proved long.
  const ur_host *host;
} ur_lattice_sink;

// Complete: UR_OK means that every x that satisfies all rows was reported, and no other.
// `spent` may be NULL; it gets the dimension, nodes and time that were really used.
ur_status ur_lattice_solve(ur_lattice_cost *spent, const ur_lattice_problem *problem,
                           const ur_lattice_sink *sink, ur_diag *diag);

#endif
