// What `seed()` makes of its argument, forwards and backwards, in a model with one state cell.
#ifndef UR_SEARCH_SEED_MAP_H
#define UR_SEARCH_SEED_MAP_H

#include "eval/machine.h"
#include "solve/space.h"
#include "term/term.h"

typedef struct {
  const ur_axis *axis;
  ur_graph graph;
  ur_term state;      // As a function of the seed, which is input 0.
  bool keeps_globals; // Every seed leaves them as they were.
} ur_seed_map;

// UR_ERR_LIMIT if `seed()` has a loop that stays one. Release the map whatever the status.
ur_status ur_seed_map_init(ur_seed_map *map, const ur_machine *start, const ur_axis *axis,
                           ur_diag *diag);
void ur_seed_map_release(ur_seed_map *map);

// At most how many seeds ur_seed_map_back visits for one `mask`; infinite if `seed()` is not a
// chain of simple operations with constants.
double ur_seed_map_fan(const ur_seed_map *map, ur_u128 mask);

// Visits every seed on the axis whose state agrees with `state` in the bits of `mask`, and perhaps
// others. The fan must be finite. Any status but UR_OK ends it.
ur_status ur_seed_map_back(const ur_seed_map *map, ur_u128 mask, ur_value state,
                           ur_status (*visit)(void *context, ur_value seed), void *context);

#endif
