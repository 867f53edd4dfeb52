// The numbers of steps that lead from one state to another, for an affine step on one state cell.
#ifndef UR_SEARCH_ADVANCE_MAP_H
#define UR_SEARCH_ADVANCE_MAP_H

#include "stream/affine.h"

// UR_NO unless the step is affine in the only state cell, and carries nothing else along.
ur_status ur_advance_map_read(ur_affine_cell *out, const ur_machine *machine, const ur_expr *step,
                              ur_diag *diag);

// Makes a power-of-two modulus forget all but the low bits in `live`.
void ur_advance_map_narrow(ur_affine_cell *cell, ur_u128 live);

// The step backwards; false if it loses information.
bool ur_advance_map_reverse(ur_affine *out, const ur_affine_cell *cell);

// The length, less one, of the cycle that `from` ends up on.
ur_status ur_advance_map_cycle(ur_u128 *out, const ur_affine_cell *cell, ur_value from,
                               const ur_host *host, ur_diag *diag);

typedef struct {
  ur_range wanted;
  ur_status (*visit)(void *context, ur_u128 advance); // Any status but UR_OK ends the visits.
  void *context;
  const ur_host *host;
} ur_advance_visitor;

// Visits the wanted ones of first, first + period, ... A period of 0 stands for 2^128.
ur_status ur_advance_visit_laps(ur_u128 first, ur_u128 period, const ur_advance_visitor *visitor);

// Visits each wanted number of steps after which `from` has the residue of `to`.
ur_status ur_advance_map_back(const ur_affine_cell *cell, ur_value from, ur_value to,
                              const ur_advance_visitor *visitor, ur_diag *diag);

#endif
