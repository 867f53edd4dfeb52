// What the commands that run a model share: the program, a machine, and the step.
#ifndef UR_API_SESSION_H
#define UR_API_SESSION_H

#include "api/options.h"
#include "observe/observations.h"
#include "stream/stream.h"

typedef struct {
  ur_query *query;
  ur_diag *diag; // The query's.
  ur_program *program;
  const ur_expr *step; // NULL when the model has none.
  const ur_expr *of;   // What "of" gave to `crack`, or NULL.
  unsigned radix;
  ur_observations seen;
  ur_machine machine;
  const bool *is_set;    // By address: the cells of params that "set" gave.
  const bool *is_given;  // The same for "set" or "read".
  ur_value *spare_cells; // Room for a copy of the state and the params.
  ur_stream *stream;     // NULL until ur_session_stream.
} ur_session;

// Loads the model, compiles the step, runs `work`, and releases everything.
ur_status ur_with_session(ur_query *query, ur_status (*work)(ur_session *session));

// Compiles the option `name`. Leaves *out as it is when the option is absent.
ur_status ur_session_expression(const ur_expr **out, ur_session *session, const char *name);

// Fills `seen` from the file that the option `name` gives, else from "saw". `of` may be NULL.
ur_status ur_session_observe(ur_session *session, const char *name, const ur_expr *of);

// Makes the machine, with the budget and the params. It must grow after anything is compiled.
ur_status ur_session_start(ur_session *session);

// An error if the model has no step.
ur_status ur_session_needs_step(ur_session *session);

// Makes the stream, once. It needs a step.
ur_status ur_session_stream(ur_session *session);

// The state variables, which are the first of the program's.
uint32_t ur_state_variable_count(const ur_program *program);

#endif
