// Which cells a step changes, and its terms with those cells unknown.
#ifndef UR_STREAM_STEP_H
#define UR_STREAM_STEP_H

#include "eval/machine.h"
#include "term/term.h"

typedef struct ur_step {
  const ur_expr *expr;
  const ur_program *program;
  // The cells that it may carry from one run to the next and change, in order: state, then globals.
  // A global that it only overwrites is left out.
  UR_LIST(uint32_t) moving;
  size_t moving_state;
  // The cells that it may read but never changes. Their values count as constants.
  UR_LIST(uint32_t) settings;
  ur_value *cells; // As they were when it was read, below the program's `global_end`.
  bool is_traced;  // If not, whatever it might change is taken to be moving.
} ur_step;

// Release `step` whatever the status.
ur_status ur_step_init(ur_step *step, const ur_machine *machine, const ur_expr *expr,
                       ur_diag *diag);
void ur_step_release(ur_step *step);

bool ur_step_has_settings(const ur_step *step, const ur_value *cells);

// The keys that a cell can ever hold, and those that it may start with.
ur_range ur_step_possible_range(const ur_step *step, uint32_t address);
ur_range ur_step_declared_range(const ur_step *step, uint32_t address);
// Whether each moving cell of the state lies in the second.
bool ur_step_is_declared(const ur_step *step, const ur_value *cells);

typedef struct {
  ur_graph graph;
  ur_term *before, *after; // One for each moving cell.
  ur_term stopped;
  bool always_ends; // It is proved to meet no error and no endless loop.
} ur_step_terms;

// Traces the step with each moving cell unknown, within `ranges` unless that is NULL. UR_NO when it
// is too large or never ends. Release `terms` whatever the status.
ur_status ur_step_trace(ur_step_terms *terms, const ur_step *step, const ur_range *ranges,
                        ur_diag *diag);
void ur_step_terms_release(ur_step_terms *terms);

#endif
