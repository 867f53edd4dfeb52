// The options "journal" and "shard", which `crack`, `find` and `odds` share.
#ifndef UR_API_SHARING_H
#define UR_API_SHARING_H

#include "api/session.h"
#include "search/shard.h"

// Checks that the journal may be written, and gives the text that names the question in it. The
// session's observations, if it has any, have been read.
ur_status ur_journal_prepare(const char **fingerprint, ur_session *session);

// Zeroes *out when the option is absent.
ur_status ur_option_shard(ur_shard *out, ur_query *query);

// Adds "shard" to the answer. `is_complete` tells whether all of the shard has been settled.
void ur_add_shard(ur_query *query, ur_shard shard, const ur_shard_place *place, bool is_complete);

#endif
