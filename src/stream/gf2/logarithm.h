// How many laps lie between two vectors.
#ifndef UR_STREAM_GF2_LOGARITHM_H
#define UR_STREAM_GF2_LOGARITHM_H

#include "stream/gf2/recurrence.h"

typedef struct {
  ur_u128 laps;
  ur_u128 period; // In laps; 0 when it is unknown, and longer than the search went.
} ur_lap_count;

// The fewest laps from the vector of `from`, which has just been settled, to that of `to`. UR_NO,
// with no diagnostic, when there is no way, and UR_ERR_LIMIT when the search gives up. It uses both
// vectors up.
ur_status ur_count_laps(ur_lap_count *out, ur_recurrence *from, ur_recurrence *to,
                        const ur_host *host, ur_diag *diag);

#endif
