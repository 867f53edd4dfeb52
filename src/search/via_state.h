// Searches seeds and advances by solving for the state, and then asking what leads to it.
#ifndef UR_SEARCH_VIA_STATE_H
#define UR_SEARCH_VIA_STATE_H

#include "solve/method.h"

extern const ur_method ur_method_via_state;

#endif
