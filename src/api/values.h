// A model's values and states, as nodes of an answer.
#ifndef UR_API_VALUES_H
#define UR_API_VALUES_H

#include "api/session.h"

// `cells` holds the whole value. `radix` changes what people see, never the JSON.
void ur_add_value(ur_node *parent, const char *key, const ur_type *type, const ur_value *cells,
                  unsigned radix);

// An object keyed by variable, from the program's `state_end` cells.
void ur_add_state(ur_node *parent, const char *key, const ur_session *session,
                  const ur_value *cells);

// An integer that may be wide, as a decimal string.
void ur_add_wide(ur_node *parent, const char *key, ur_integer number, unsigned radix);

// Appends a gap's length to one list, and its line to another.
void ur_add_gap(ur_node *gaps, ur_node *lines, const ur_entry *gap, ur_u128 length);

#endif
