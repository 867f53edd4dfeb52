// What tells one search from another in a journal.
#ifndef UR_SEARCH_IDENTITY_H
#define UR_SEARCH_IDENTITY_H

#include "solve/method.h"

// Appends all that decides which candidates match and how they are numbered. `fingerprint` may be
// NULL.
void ur_identity_write(ur_buf *out, const ur_problem *problem, const char *fingerprint);

// The same for a cluster's members, who are sent every option and file but have their own library.
void ur_identity_across_hosts(ur_buf *out, const ur_problem *problem);

#endif
