#include "sweep/walk/pacing.h"

#include <math.h>

enum {
  LEAST_LANES = 64,
  LEAST_ROUNDS = 16,
  MOST_LANE_BYTES = 1 << 29, // For all threads together.
};

static const double COUNTER_SECONDS = 1e-8, LOAD_SECONDS = 1.5e-6, STEP_SECONDS = 4e-8;
static const double PLACING_SHARE = 0.02;

// Sending a lane to a device, and a call's own cost there.
static const double SENDING_SECONDS = 1e-8, CALL_SECONDS = 1e-4;
// Threads place lanes while the device runs those of others, so placing may take this share of
// their time without holding it up. A smaller one would only make it slower to stop.
static const double FEEDING_SHARE = 0.15;
static const double LONGEST_PLACING_SECONDS = 0.1;

static double seconds_a_lane(const ur_layout *layout) {
  return layout->advances ? LOAD_SECONDS : COUNTER_SECONDS;
}

static double walking_seconds(const ur_layout *layout) {
  return layout->advances && !layout->jumps && !layout->mixes_rows ? STEP_SECONDS : 0;
}

static double rounds_a_stretch(const ur_layout *layout, double kernel_seconds_each) {
  double rounds = seconds_a_lane(layout) / (PLACING_SHARE * kernel_seconds_each);
  return exp2(fmin(fmax(ceil(log2(rounds)), 4), 18));
}

double ur_layout_seconds_each(const ur_layout *layout, double kernel_seconds_each) {
  double rounds = rounds_a_stretch(layout, kernel_seconds_each);
  return seconds_a_lane(layout) / fmin(rounds, (double)layout->last_position + 1) +
         walking_seconds(layout);
}

static double feeding_seconds(const ur_layout *layout, unsigned lanes) {
  return CALL_SECONDS + lanes * (seconds_a_lane(layout) + SENDING_SECONDS);
}

static uint64_t stretch_on_device(const ur_layout *layout, unsigned lanes, double seconds_each) {
  double seconds = fmax(feeding_seconds(layout, lanes) / layout->problem->threads, CALL_SECONDS);
  double rounds = ceil(seconds / FEEDING_SHARE / seconds_each / lanes);
  return lanes * (uint64_t)fmin(fmax(rounds, LEAST_ROUNDS), 1 << 24);
}

uint64_t ur_layout_stretch(const ur_layout *layout, unsigned lanes, double kernel_seconds_each) {
  // Where a lane can jump into the middle of a row, a device need not take whole ones.
  if (layout->problem->offload && (layout->jumps || !layout->mixes_rows))
    return stretch_on_device(layout, lanes, kernel_seconds_each);
  if (layout->mixes_rows)
    return ((uint64_t)layout->last_position + 1) * lanes;
  return layout->stride * lanes * (uint64_t)rounds_a_stretch(layout, kernel_seconds_each);
}

double ur_layout_feeding_seconds_each(const ur_layout *layout, unsigned lanes, uint64_t stretch) {
  double row = (double)layout->last_position + 1;
  double in_a_call = fmin((double)stretch, layout->mixes_rows ? row * lanes : row);
  return feeding_seconds(layout, lanes) / in_a_call + walking_seconds(layout);
}

void ur_layout_fit_lanes(const ur_layout *layout, ur_kernel *kernel, double candidates) {
  const ur_problem *problem = layout->problem;
  candidates = fmin(candidates, exp2(ur_space_bits(problem->space)));
  // A lane's inputs and its start, on the host and again on their way to the device.
  double bytes = 2.0 * sizeof(ur_value) * (double)(layout->inputs.count + 1) * problem->threads;
  double lanes = fmin(MOST_LANE_BYTES / bytes, LONGEST_PLACING_SECONDS / seconds_a_lane(layout));
  // With n lanes a call takes n * placing + running / n, which is least where the two are equal.
  double placing = (seconds_a_lane(layout) + SENDING_SECONDS) / problem->threads;
  double running = candidates * ur_kernel_seconds_each(kernel) * ur_kernel_lanes(kernel);
  lanes = fmin(lanes, fmin(sqrt(running / placing), candidates / LEAST_ROUNDS));
  ur_kernel_limit_lanes(kernel, (unsigned)exp2(floor(log2(fmax(lanes, LEAST_LANES)))));
}
