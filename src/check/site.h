// A place where one kind of fault might happen, and a run that shows it happening.
#ifndef UR_CHECK_SITE_H
#define UR_CHECK_SITE_H

#include "check/traced.h"

typedef struct {
  ur_bug_kind kind;
  const ur_event *event; // One of those at the place.
  // Where it is reported. A library's assert is reported at the call that breaks it.
  const ur_function *function;
  ur_span span;
  ur_term fails; // Holds where it goes wrong.
} ur_site;

// Reports the fault if the interpreter shows it, on the run that `inputs` propose.
ur_status ur_site_confirm(bool *is_confirmed, ur_checker *checker, const ur_traced *traced,
                          const ur_site *site, const ur_value *inputs);

#endif
