// Where a command starts from.
#ifndef UR_API_START_H
#define UR_API_START_H

#include "api/session.h"

// The type of seed()'s argument. It is an error, which names `option`, if there is no seed().
ur_status ur_seed_type(const ur_type **out, ur_session *session, const char *option);

// The value of the option "seed".
ur_status ur_start_seed(ur_value *out, ur_session *session);

// Warns if the seed would put the state outside its declared range. The machine stays as it is.
ur_status ur_start_check_seed(ur_session *session, ur_value seed);

// Whether the observations seem to depend on the state that they start from. Those that seed the
// generator themselves do not. It is a guess, fit only for a warning.
bool ur_start_matters(const ur_session *session);

// The same guess for one expression.
bool ur_uses_start(const ur_machine *start, const ur_expr *expr);

// Applies "seed" or "state" to a started session's machine. With `reads_state`, it warns of state
// that nothing has set.
ur_status ur_start_point(ur_session *session, bool reads_state);

// The option "threads"; 0 when it is absent.
ur_status ur_start_threads(unsigned *out, ur_session *session);

// Every state that lies `steps` on from the machine's, or back. When there is none the status is
// UR_NO. The caller frees out->cells whatever the status. The machine may have moved.
ur_status ur_start_moved(ur_states *out, ur_session *session, ur_integer steps);

#endif
