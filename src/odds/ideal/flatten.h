// What the two halves of flattening share: flatten.c has statements and routines, and
// flatten_expr.c expressions.
#ifndef UR_ODDS_IDEAL_FLATTEN_H
#define UR_ODDS_IDEAL_FLATTEN_H

#include "odds/ideal/routine.h"

// A function that takes an array is written out at each call, where it is known which one it gets.
typedef struct ur_array_binding {
  const struct ur_array_binding *outer;
  const ur_variable *reference;
  uint32_t holder;
} ur_array_binding;

// Of one routine. It never fails by itself: `status` keeps the reason.
typedef struct ur_flattener {
  ur_routines *routines;
  struct ur_flattening *shared;
  ur_routine routine;
  UR_LIST(const ur_stmt *) breaks; // By action: where a JUMP is to go after, or NULL.
  const ur_array_binding *arrays;
  size_t temporaries; // In use.
  uint32_t old;       // The cell for UR_EXPR_OLD.
} ur_flattener;

// Cells that are left 0 are absent. Gives the action's place.
uint32_t ur_flat_emit(ur_flattener *f, ur_action action);
// Points a JUMP or a BRANCH at the next action.
void ur_flat_land(ur_flattener *f, uint32_t place);

// Cells are given as 1 + their address, so that 0 is none.
uint32_t ur_flat_constant(ur_flattener *f, ur_value value);
uint32_t ur_flat_temporary(ur_flattener *f);
// The first of `count` new cells, with a holder of their own.
uint32_t ur_flat_block(ur_flattener *f, uint32_t count, uint32_t *holder);
// 0 for what never changes.
uint32_t ur_flat_holder(ur_flattener *f, const ur_variable *variable);

void ur_flat_statements(ur_flattener *f, const ur_stmt *list);
// The number of the function's routine, which is made if need be.
uint32_t ur_flat_routine(ur_flattener *f, const ur_function *function);

// The cell with a scalar's value, or 0 for any other type.
uint32_t ur_flat_value(ur_flattener *f, const ur_expr *expr);
// For one whose value is not wanted.
void ur_flat_effects(ur_flattener *f, const ur_expr *expr);

#endif
