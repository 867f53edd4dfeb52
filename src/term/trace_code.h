// The tracer's walk over the typed tree. A path that has ended gives zeros of the right type.
#ifndef UR_TERM_TRACE_CODE_H
#define UR_TERM_TRACE_CODE_H

#include "term/paths.h"

// A scalar's value, an aggregate's address as a u32, or UR_NO_TERM for void.
ur_term ur_trace_expr(ur_tracer *tracer, const ur_expr *expr);

// Runs a function whose arguments are set.
ur_term ur_trace_body(ur_tracer *tracer, const ur_function *function);

void ur_trace_statements(ur_tracer *tracer, const ur_stmt *list);
void ur_trace_loop(ur_tracer *tracer, const ur_stmt *loop);
// Whether unrolling it has been tried in vain.
bool ur_trace_knows_loop(const ur_tracer *tracer, const ur_stmt *loop);

// Records the event with these fields, if the trace is watched. The guard defaults to the present.
#define UR_NOTE(tracer, ...)                                                                       \
  ((tracer)->watch ? ur_trace_record(tracer, (ur_event){__VA_ARGS__}) : (void)0)

// The rest are for a watched trace.
void ur_trace_record(ur_tracer *tracer, ur_event event);
// Where the present path runs, and the model has not stopped.
ur_term ur_trace_running(ur_tracer *tracer);
ur_term ur_trace_draw(ur_tracer *tracer, const ur_expr *expr, ur_term low, ur_term high);
// The arguments are set.
ur_term ur_trace_watched_call(ur_tracer *tracer, const ur_expr *call);
void ur_trace_watched_loop(ur_tracer *tracer, const ur_stmt *loop);

#endif
