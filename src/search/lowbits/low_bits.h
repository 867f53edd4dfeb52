// The method that decides first those bits on which some of what was seen depends alone.
#ifndef UR_SEARCH_LOWBITS_LOW_BITS_H
#define UR_SEARCH_LOWBITS_LOW_BITS_H

#include "solve/method.h"

extern const ur_method ur_method_low_bits;

#endif
