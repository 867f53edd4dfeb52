// Solves a large family of problems with wide rows, which differ only in their increments, at once.
//
// A few rows make a dense lattice, and each member is moved by a point of it, so that all of their
// boxes nearly coincide. One search lists the points of a box that holds them all. Each point is
// then tested against 512 members at a time: a table for each further row gives, for the top bits
// of the point's value, a bit for each member that it may satisfy.
#ifndef UR_SOLVE_LATTICE_JOIN_H
#define UR_SOLVE_LATTICE_JOIN_H

#include "solve/lattice/lattice.h"

typedef struct {
  ur_lattice_problem shape; // Narrowest rows first; their increments play no part.
  size_t members;
  // Both may be called on any thread. `found` is as in a ur_lattice_sink.
  uint64_t (*increment)(void *context, size_t member, size_t row);
  ur_status (*found)(void *context, unsigned worker, size_t member, uint64_t x);
  void *context;
  unsigned threads;
  const ur_host *host;
} ur_join;

// Infinite unless the modulus is a power of two from 2^8 to 2^62, and there are rows enough.
ur_lattice_cost ur_join_estimate(const ur_lattice_problem *shape, double members);

// For a shape with a finite estimate. Reports each member's solutions once each, and no other x.
ur_status ur_join_solve(ur_lattice_cost *spent, const ur_join *join, ur_diag *diag);

#endif
