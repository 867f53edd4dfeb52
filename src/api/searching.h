// What `crack` and `find` share: a search's options, and its answer.
#ifndef UR_API_SEARCHING_H
#define UR_API_SEARCHING_H

#include "api/session.h"
#include "search/search.h"

// Starts a search of the session's observations, with the options that need no machine.
ur_status ur_search_options(ur_search *out, ur_session *session);

// An error unless `expr` is a scalar. `role` names it in the message: "a prediction".
ur_status ur_needs_scalar(const ur_expr *expr, const char *role, ur_diag *diag);

// Starts the session, reads the space into `search`, runs `work`, and releases the space.
ur_status ur_with_space(ur_session *session, ur_search *search,
                        ur_status (*work)(ur_session *session, ur_search *search));

// Adds "count", "complete", "method" and what goes with them.
void ur_add_summary(ur_query *query, const ur_search_result *result);

// Adds a solution to the answer's main list, and passes it on.
ur_status ur_add_solution(ur_session *session, const ur_search *search,
                          const ur_solution *solution);

// Runs the search, and adds its summary and solutions.
ur_status ur_answer_search(ur_session *session, ur_search *search);

#endif
