// How many candidates to hand a member.
#ifndef UR_CLUSTER_PACE_H
#define UR_CLUSTER_PACE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  double rate;    // Candidates a second.
  double most;    // For the next range, by what the last one showed.
  uint64_t grain; // Ranges are multiples of this.
} ur_pace;

ur_pace ur_pace_of_estimate(double rate, uint64_t grain);

// After a range. `kept_bytes` is the memory that its findings take while they wait.
void ur_pace_update(ur_pace *pace, uint64_t count, double seconds, size_t kept_bytes);

// `seconds_left` is how long all members together need for what is not handed out yet.
uint64_t ur_pace_count(const ur_pace *pace, double seconds_left);

#endif
