// Puts candidates on the interpreter.
#ifndef UR_SOLVE_CANDIDATE_H
#define UR_SOLVE_CANDIDATE_H

#include "solve/method.h"

// Sets the machine to where the candidate stands before the first observation. UR_ERR_MODEL and
// UR_ERR_BUDGET come from the model's set-up, seeding or steps.
ur_status ur_candidate_load(ur_machine *machine, const ur_problem *problem,
                            const ur_value *candidate, ur_diag *diag);

// Loads candidates one after another. It remembers where the last one stood on the advance axis, so
// that a later one costs only the steps between them. Zero-initialise to get a new one.
typedef struct {
  ur_machine walker;
  ur_value *candidate; // Where `walker` stands, if `placed`.
  bool placed;
  ur_status stop; // How the model stopped on the way there, if it did.
} ur_cursor;

// As ur_candidate_load. A cursor serves one problem.
ur_status ur_cursor_load(ur_cursor *cursor, ur_machine *machine, const ur_problem *problem,
                         const ur_value *candidate, ur_diag *diag);
void ur_cursor_release(ur_cursor *cursor);

// As ur_space_sample, but quick to load: where the generator may not jump, the advance is a small
// one, which may lie outside the space.
void ur_candidate_sample(ur_value *candidate, const ur_problem *problem, uint64_t number);

#endif
