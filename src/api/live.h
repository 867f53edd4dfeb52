// `crack` with "live": a line at a time from the caller, and a record of each.
#ifndef UR_API_LIVE_H
#define UR_API_LIVE_H

#include "api/searching.h"
#include "search/narrowing.h"

typedef struct {
  ur_session *session; // Its `seen` holds the entries that stand.
  ur_narrowing narrowing;
  ur_standing standing; // Where they leave things,
  ur_status status;     // with this status,
  ur_diag why;          // and this reason if it is not UR_OK.
  ur_node *records;
} ur_live;

// Takes lines until there are no more, then answers as `crack` does.
ur_status ur_answer_live(ur_session *session, ur_search *search);

// live_record.c

// Adds the text of entry `index`, in a form that reads back as that one entry.
void ur_live_add_entry(ur_node *parent, const char *key, const ur_live *live, size_t index);

// Adds "error", with all that a front end needs to point at the place.
void ur_live_add_error(ur_node *record, ur_status status, const ur_diag *why);

// Adds "entries", "status" and what goes with it.
void ur_live_add_standing(ur_node *record, const ur_live *live);

// Adds "solutions", if they are few enough to read at a glance.
ur_status ur_live_add_solutions(ur_node *record, const ur_live *live);

#endif
