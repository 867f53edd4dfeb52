// A typed range `A..B`, as keys of a model's type.
#ifndef UR_API_RANGES_H
#define UR_API_RANGES_H

#include "api/session.h"

// An end is a value of the scalar `type`, or a date; one alone is both ends. A range that runs
// backwards, or that the type cannot hold, is an error, but for these:
// - an upper end one past the type, as in 0..2^32, is clipped, with a warning;
// - a signed type's bits may be spelt unsigned, if that gives one range: 0..0xffffffff is them all.
ur_status ur_range_read(ur_range *out, ur_session *session, ur_span text, const ur_type *type);

#endif
