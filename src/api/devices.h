// The option "device".
#ifndef UR_API_DEVICES_H
#define UR_API_DEVICES_H

#include "api/options.h"

// Runs `answer` with the device that the option names as the query's `offload`, which is NULL for
// the CPU. If the option was given, it then adds "device": the name of the one that ran, or null.
ur_status ur_with_device(ur_query *query, ur_status (*answer)(ur_query *query));

#endif
