// Follows the observations from one position, adding equations until they fix the state. Where an
// observation can have taken different numbers of draws, the walk forks.
#ifndef UR_SOLVE_GF2_WALK_H
#define UR_SOLVE_GF2_WALK_H

#include "solve/gf2/reader.h"

// Where one line of the walk has got to.
typedef struct {
  ur_term *cells;
  size_t entries;
  double chance;     // That the draws went this way,
  double likelihood; // and that as a share of the likeliest way's.
  double bits;       // What the entries tell, as equations or not.
  bool has_forked;   // It took a way other than the first, though perhaps one just as likely.
  bool is_stuck; // Its next entry could not be traced. Another walk might get further, or less far.
} ur_gf2_path;

typedef struct ur_gf2_walk {
  ur_gf2_reader *reader;
  size_t most_entries;
  double least_likelihood; // Lines that fork to below it are left out.
  double deadline;         // By ur_seconds. After it, all but the likeliest are.
  // Gets each line that ends without a contradiction, while the reader has its equations.
  ur_status (*arrive)(struct ur_gf2_walk *walk, const ur_gf2_path *path, ur_diag *diag);
  void *context;
  // The walk adds to these: the chance of the ways that it left out, and of those among them that a
  // lower `least_likelihood` would take.
  double left_out, postponed;
  size_t furthest; // The most entries that a line got through.
} ur_gf2_walk;

// `state` holds the position. Leaves the reader's equations as it found them.
ur_status ur_gf2_walk_from(ur_gf2_walk *walk, const ur_value *state, ur_diag *diag);

#endif
