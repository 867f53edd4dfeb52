// Says why a search has no answer, and what would give it one.
#ifndef UR_SEARCH_REFUSAL_H
#define UR_SEARCH_REFUSAL_H

#include "search/doubts.h"

// A finite time, as people say it: "3 days".
typedef struct {
  char text[32];
} ur_duration;
ur_duration ur_duration_of(double seconds);

// Each sets the diagnostic, and gives the status that the search ends with.

ur_status ur_refuse_too_few(const ur_problem *problem, double bits_observed, ur_diag *diag);

// The space has so many more candidates than `ur_state_bits` can tell apart that no observations
// would be enough.
ur_status ur_refuse_too_wide(const ur_problem *problem, ur_diag *diag);

ur_status ur_refuse_too_long(const ur_problem *problem, double seconds, bool has_structure,
                             ur_diag *diag);

// A `find` has `found` matches so far, and at that rate needs `seconds` more.
ur_status ur_refuse_too_rare(const ur_problem *problem, uint64_t found, double seconds,
                             ur_diag *diag);

// Something fits the first `fit` entries, and nothing was found for the first `unfit`.
ur_status ur_report_no_fit(const ur_problem *problem, size_t fit, size_t unfit,
                           const ur_coverage *coverage, ur_diag *diag);

// The same three for observations with gaps or errors. Some candidate got through `fitted` entries.
ur_status ur_refuse_doubts_too_few(const ur_doubts *doubts, ur_diag *diag);
ur_status ur_refuse_doubts_too_long(const ur_doubts *doubts, double seconds, ur_diag *diag);
ur_status ur_report_doubts_no_fit(const ur_doubts *doubts, size_t fitted,
                                  const ur_coverage *coverage, ur_diag *diag);

// The bits seemed enough, but no method could solve what the gaps and errors leave of them.
ur_status ur_refuse_doubts_too_thin(const ur_doubts *doubts, ur_diag *diag);

// Nothing was found for a `find`.
ur_status ur_report_no_match(const ur_problem *problem, const ur_coverage *coverage, ur_diag *diag);

#endif
