// The options that say what a search does not know: "seeds", "within", "unknown" and "all-states".
#ifndef UR_API_UNKNOWNS_H
#define UR_API_UNKNOWNS_H

#include "api/session.h"
#include "solve/space.h"

// Whether any of them is given.
bool ur_names_unknowns(const ur_query *query);

// Reads them, and the start point, in a started session. With none of them, the whole state is
// unknown. The caller releases *out, even on failure.
ur_status ur_unknowns_read(ur_space *out, ur_session *session);

// The first axis of this kind, or NULL.
const ur_axis *ur_axis_of(const ur_space *space, ur_axis_kind kind);

// Whether any cell of a param has an axis.
bool ur_is_unknown(const ur_space *space, const ur_variable *param);

// Adds "params", "seed" and "advance" to a solution, where the space has them.
void ur_add_unknowns(ur_node *solution, const ur_session *session, const ur_space *space,
                     const ur_value *candidate);

#endif
