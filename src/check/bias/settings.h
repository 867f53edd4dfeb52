// Looks for a setting of the params under which one reduction is biased.
#ifndef UR_CHECK_BIAS_SETTINGS_H
#define UR_CHECK_BIAS_SETTINGS_H

#include "check/bias/reduction.h"
#include "check/bias/skew.h"

typedef struct {
  ur_checker *checker;
  ur_traced *traced;
  ur_terms terms;
  ur_counter *counter;
  ur_term_list sources; // The INPUTs that the reduction spreads.
  ur_term_list setting; // The other INPUTs that it reads.
  // When it finds one: the outcomes, and the inputs of a run that gives the likeliest.
  ur_skew skew;
  ur_value *run;
  bool was_excused; // A biased setting did not lead to this call of the reduction.
} ur_bias_search;

// `given` is what is known of the sources where the reduction runs. The caller frees `run`.
ur_status ur_find_biased_setting(ur_verdict *out, ur_bias_search *search,
                                 const ur_reduction *reduction, ur_term given);

#endif
