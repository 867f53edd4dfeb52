// Sets state variables or params from what a user typed or saved.
#ifndef UR_API_ASSIGN_H
#define UR_API_ASSIGN_H

#include "api/session.h"

typedef struct {
  ur_session *session;
  ur_storage storage;
  ur_value *cells;
  bool *is_set; // By a cell's address.
} ur_assignment;

// A variable, or an element of one.
typedef struct {
  const ur_variable *variable;
  const ur_type *type;
  uint32_t address;
} ur_part;

static inline ur_part ur_whole(const ur_variable *variable) {
  return (ur_part){variable, variable->type, variable->address};
}

// Reads "name", "name[2]" or "name[2][0]".
ur_status ur_part_read(ur_part *out, ur_session *session, ur_storage storage, ur_span text);

// An error if `variable` declares a range that leaves `value` out.
ur_status ur_check_declared(ur_session *session, const ur_variable *variable, ur_value value,
                            ur_span at);

ur_status ur_assignment_init(ur_assignment *out, ur_session *session, ur_storage storage,
                             ur_value *cells);

// Reads "a=1,b=[2,3],c={x=4,y=5},d[1]=6,e=@e.csv". The only state variable needs no name.
ur_status ur_assign_text(ur_assignment *to, ur_span text);

// Reads a state as JSON prints it, or takes the state at which a whole answer left off.
ur_status ur_assign_json(ur_assignment *to, const ur_source *source);

// Sets an array from the CSV file at `path`. A file with axes sets just the elements they name.
ur_status ur_assign_table(ur_assignment *to, ur_part part, ur_span path);

// Reads the option `name`: text, JSON, or "@" and a JSON file.
ur_status ur_assign_state(ur_assignment *to, const char *name);

// Notes that `part` has been set. It is an error if it was before, or if it is out of range.
ur_status ur_assignment_accept(ur_assignment *to, ur_part part, ur_span at);

// Cuts "NAME =" off the front of `item`. Without one, the result has no source.
ur_span ur_take_name(ur_span *item);

// Cuts the first item off a list whose commas may also stand in brackets and character literals.
// After the last item, `rest` has no source.
ur_span ur_next_item(ur_span *rest);

#endif
