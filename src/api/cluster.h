// A query's question as rank 0 sends it to a cluster's members.
#ifndef UR_API_CLUSTER_H
#define UR_API_CLUSTER_H

#include "api/query.h"

// Starts the question afresh, from a query that is bound. These do nothing without a cluster.
void ur_question_start(ur_query *query, const char *command);
void ur_question_add_file(ur_query *query, const char *path, const char *bytes, size_t length);

// No member repeats a warning that has been noted.
void ur_question_note_warning(ur_query *query, const ur_diag *warning);

#endif
