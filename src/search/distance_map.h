// The numbers of steps that lead from one whole state to another, on any stream that has distances
// and periods.
#ifndef UR_SEARCH_DISTANCE_MAP_H
#define UR_SEARCH_DISTANCE_MAP_H

#include "search/advance_map.h"

// Visits each wanted number of steps after which the machine's state is `to`. Uses the machine's
// host, and leaves it as it was.
ur_status ur_distance_map_back(const ur_stream *stream, ur_machine *from, const ur_value *to,
                               const ur_advance_visitor *visitor, ur_diag *diag);

// Tries a hard distance from the machine's state, which it changes, and gives the period.
// UR_ERR_LIMIT unless the stream can measure every distance from there.
ur_status ur_distance_map_try(double *period, const ur_stream *stream, ur_machine *from,
                              ur_diag *diag);

#endif
