// Runs the checker on one expression of a model.
#ifndef UR_TESTS_FAULTS_H
#define UR_TESTS_FAULTS_H

#include "check/check.h"
#include "support/models.h"

// The result refers to `subject`, which this fills in. The caller releases it.
ur_check_result faults_of(test_model *model, ur_subject *subject, const char *text);

// Whether this kind is something that happens in a run, rather than a broken promise about odds.
static inline bool is_fault(ur_bug_kind kind) {
  return kind != UR_BUG_UNREACHABLE && kind != UR_BUG_BIAS && kind != UR_BUG_ORDER;
}

// Replays a finding as `unroll run` would.
ur_status replay_finding(ur_value *out, test_model *model, const ur_bug *bug, ur_diag *diag);

#endif
