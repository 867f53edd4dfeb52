// Carries a distribution over runs forward through the routines.
//
// Runs wait at merging actions, where equal ones become one. The earliest place with any waiting is
// always taken next, so all that can reach a place have done so before it is taken.
#ifndef UR_ODDS_IDEAL_FLOW_H
#define UR_ODDS_IDEAL_FLOW_H

#include "odds/ideal/wide.h"
#include "odds/odds.h"

// How a call or a split can turn out. All its masses have one denominator.
typedef struct {
  ur_crowd results;
  ur_mass stopped, left_out;
  ur_whole whole;
} ur_turnout;

// Turnouts, found by a row of what they depend on.
typedef struct {
  ur_rows keys;
  UR_LIST(ur_turnout *) turnouts;
} ur_memo;

// The denominators around a draw. The runs of one crowd share them.
typedef struct {
  uint32_t size;
  ur_whole before, after;
} ur_draw_note;

typedef struct {
  ur_crowd waiting;
  ur_draw_note last_draw;
  // Of a loop:
  uint64_t last_turn;   // When not 0, it has endless outcomes, and is cut after this many turns.
  bool has_many_states; // Too many to solve for.
} ur_station;

// A routine at work. There is no recursion, so each needs just one.
typedef struct {
  const ur_routine *routine;
  ur_station *stations; // By action.
  ur_mass stopped, left_out;
  // When not 0, a loop that ends here is only being explored: runs that leave it are dropped.
  uint32_t fence;
  ur_memo calls;
} ur_frame;

typedef struct {
  const ur_odds_question *question;
  ur_distribution *answer; // Gets the places of the first error and of an endless loop.
  ur_routines routines;
  ur_frame *frames;
  ur_value *cells;
  UR_LIST(ur_value) saved; // A stack of rows.
  ur_wholes wholes;
  ur_wide wide;
  ur_memo splits;
  uint64_t callers_slots; // The wide draws that the callers hold.
  uint64_t work, next_check;
  size_t memo_bytes;
  double started;
  ur_diag *diag;
} ur_flow;

// All of these give UR_NO when a loop has been given a `last_turn`, and the work must start again.

// flow.c. Runs the cells from an action to where they wait, forking as they must.
ur_status ur_flow_run(ur_flow *flow, ur_frame *frame, uint32_t place, ur_weight weight);

// stations.c. Leaves the cells to wait at a merging action.
ur_status ur_flow_wait(ur_flow *flow, ur_frame *frame, uint32_t place, ur_weight weight);
// Runs on all that wait at one action, and then all at the actions after it and before `end`.
ur_status ur_flow_release(ur_flow *flow, ur_frame *frame, uint32_t place, uint32_t end);
// Runs a whole routine from the cells. The results wait at its RETURN.
ur_status ur_flow_routine(ur_flow *flow, ur_frame *frame);
// Counts work, and checks the limits and the host.
ur_status ur_flow_spend(ur_flow *flow, uint64_t work, ur_span at);
// Sets the diagnostic, with the reason.
ur_status ur_flow_too_large(const ur_flow *flow, ur_span at, const char *reason);

// Pushes the cells that are live at an action on `saved`, and gives their list.
ur_status ur_flow_save(ur_cell_list *out, ur_flow *flow, const ur_frame *frame, uint32_t place);

static inline void ur_flow_load(ur_flow *flow, ur_cell_list list, const ur_value *row) {
  ur_value *cells = flow->cells;
  for (uint32_t i = 0; i < list.count; i++)
    cells[list.addresses[i]] = row[i];
}

// loops.c. Runs all that wait at a LOOP until they have left it.
ur_status ur_flow_loop(ur_flow *flow, ur_frame *frame, uint32_t head);

// turnouts.c. The cells are as they were afterwards, but for a pruned condition.
ur_status ur_flow_call(const ur_turnout **out, ur_flow *flow, ur_frame *frame, uint32_t place);
// The results are rows of a condition and a value.
ur_status ur_flow_split(const ur_turnout **out, ur_flow *flow, ur_value term, ur_span at);
void ur_memo_release(ur_memo *memo);

#endif
