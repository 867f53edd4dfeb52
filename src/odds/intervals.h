// How far an estimate from samples may be from the truth.
#ifndef UR_ODDS_INTERVALS_H
#define UR_ODDS_INTERVALS_H

#include "odds/distribution.h"

// The share of such intervals that hold the truth.
#define UR_CONFIDENCE 0.95

typedef struct {
  double low, high;
} ur_confidence;

// Wilson's score interval, for a chance of which `share` of `samples` runs came up.
ur_confidence ur_confidence_of_share(double share, uint64_t samples);

// Student's interval, for the mean of the runs that gave a value. It is too narrow where an outcome
// that was never drawn carries much of the mean. False if fewer than two gave one, or if a value is
// not finite.
bool ur_confidence_of_mean(ur_confidence *out, const ur_distribution *sampled);

#endif
