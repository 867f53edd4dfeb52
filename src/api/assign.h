// Sets state variables or params from what a user typed or saved.
#ifndef UR_API_ASSIGN_H
#define UR_API_ASSIGN_H

#include "api/session.h"

typedef struct {
  ur_session *session;
  ur_storage storage;
  ur_value *cells;
  bool *is_set; // By a variable's address.
} ur_assignment;

ur_status ur_assignment_init(ur_assignment *out, ur_session *session, ur_storage storage,
                             ur_value *cells);

// Reads "a=1,b=[2,3],c={x=4,y=5}". The only state variable needs no name.
ur_status ur_assign_text(ur_assignment *to, ur_span text);

// Reads a state as JSON prints it, or takes the state at which a whole answer left off.
ur_status ur_assign_json(ur_assignment *to, const ur_source *source);

// Reads the option `name`: text, JSON, or "@" and a JSON file.
ur_status ur_assign_state(ur_assignment *to, const char *name);

// Notes that `variable` has been set. It is an error if it was before, or if it is out of range.
ur_status ur_assignment_accept(ur_assignment *to, const ur_variable *variable, ur_span at);

// Cuts the first item off a list whose commas may also stand in brackets and character literals.
// After the last item, `rest` has no source.
ur_span ur_next_item(ur_span *rest);

#endif
