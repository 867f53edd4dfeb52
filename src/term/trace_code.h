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

#endif
