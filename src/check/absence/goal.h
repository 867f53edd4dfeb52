// Something that a function is written to do, and whether any run does it.
#ifndef UR_CHECK_ABSENCE_GOAL_H
#define UR_CHECK_ABSENCE_GOAL_H

#include "check/absence/scope.h"

// That a BRANCH's test, or else the function's result, has `value`.
typedef struct {
  const ur_function *function;
  const ur_event *branch; // Stands for all events of that place.
  ur_value value;
} ur_goal;

// "Possible" too when no run even comes to the place: the code around it is then at fault.
ur_status ur_goal_decide(ur_verdict *out, ur_loose *loose, const ur_goal *goal);

#endif
