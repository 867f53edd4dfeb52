#include "cluster/pace.h"

#include <math.h>

#include "cluster/member.h"

enum { MOST_GROWTH = 8 };

// An estimate may be far out, so the first range is as short as the last ones.
static const double SHORTEST_SECONDS = 0.02;
static const double CLOCK_TICK_SECONDS = 1e-6;
static const double MOST_COUNT = 0x1p62;

ur_pace ur_pace_of_estimate(double rate, uint64_t grain) {
  rate = fmin(rate, MOST_COUNT);
  return (ur_pace){rate, rate * SHORTEST_SECONDS, grain ? grain : 1};
}

void ur_pace_update(ur_pace *pace, uint64_t count, double seconds, size_t kept_bytes) {
  pace->rate = fmin((double)count / fmax(seconds, CLOCK_TICK_SECONDS), MOST_COUNT);
  pace->most = (double)count * fmin(MOST_GROWTH, UR_REPORT_BYTES / 2.0 / ((double)kept_bytes + 1));
}

// Near the end ranges shrink, so that slow and fast members finish together.
uint64_t ur_pace_count(const ur_pace *pace, double seconds_left) {
  double seconds = fmax(seconds_left / (2 * UR_RANGES_HELD), SHORTEST_SECONDS);
  double count = fmin(pace->rate * fmin(seconds, UR_RANGE_SECONDS), fmin(pace->most, MOST_COUNT));
  uint64_t grains = (uint64_t)count / pace->grain;
  return (grains ? grains : 1) * pace->grain;
}
