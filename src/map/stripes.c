// Stripes of three kinds: a short exact repeat, a wave, and streaks, where a mark tends to have
// another a short step away in one direction.
#include <math.h>
#include <stdlib.h>

#include "map/marks.h"

// Lengths here are in spacings: the side of the area that one mark has to itself.
#define LONGEST_STEP 1.5 // At which the eye still joins marks into a line.
#define RIVAL_STEP 1.25  // A step has rivals in other directions up to this many times as long.

// Whatever repeats both ways has sharp waves and likely steps. To be called striped, its lines must
// be this many spacings apart and this strong.
#define TILED_PERIOD 1.2
#define TILED_STRENGTH 0.5

enum { LEAST_REACH = 10, MOST_REACH = 400 }; // Bounds on the squared length of the longest step.
enum { LEAST_SIDE = 4 }; // In a narrower part, steps along it would have no rivals.

typedef struct {
  ur_shift shift;
  int32_t tries, hits; // Marks from which the step stays in the part, and lands on a mark.
} streak_step;

static double step_reach(const ur_marks *marks) {
  return fmax(LEAST_REACH, LONGEST_STEP * LONGEST_STEP / ur_marks_density(marks));
}

static double degrees_of(ur_shift shift) {
  return fmod(atan2(-shift.y, shift.x) * 180 / M_PI + 180, 180);
}

static size_t list_steps(streak_step *steps, int32_t radius, double reach) {
  size_t count = 0;
  for (int32_t y = 0; y <= radius; y++)
    for (int32_t x = y ? -radius : 1; x <= radius; x++)
      if (x * x + y * y <= reach)
        steps[count++] = (streak_step){.shift = {x, y}};
  return count;
}

static void take_steps(streak_step *steps, size_t count, const ur_marks *marks) {
  for (int32_t y = 0; y < marks->height; y++)
    for (int32_t x = 0; x < marks->width; x++) {
      if (!marks->at[y * marks->width + x])
        continue;
      for (streak_step *step = steps; step < steps + count; step++) {
        int32_t to_x = x + step->shift.x, to_y = y + step->shift.y;
        if (to_x >= 0 && to_x < marks->width && to_y < marks->height) {
          step->tries++;
          step->hits += marks->at[to_y * marks->width + to_x];
        }
      }
    }
}

static double hit_rate(streak_step step) { return step.tries ? (double)step.hits / step.tries : 0; }

// The best rate among steps 45 degrees or more from this one. Round clumps raise those as much.
static double rival_rate(const streak_step *steps, size_t count, ur_shift shift) {
  double best = 0, square = (double)ur_shift_square(shift);
  for (size_t i = 0; i < count; i++) {
    double other = (double)ur_shift_square(steps[i].shift);
    double cross = (double)ur_shift_cross(shift, steps[i].shift);
    if (other <= RIVAL_STEP * RIVAL_STEP * square && 2 * cross * cross >= square * other)
      best = fmax(best, hit_rate(steps[i]));
  }
  return best;
}

// Chernoff's bound on so many hits at the rate `usual` is exp(-surprise).
static double surprise_of(streak_step step, double usual) {
  double rate = hit_rate(step), misses = step.tries - step.hits;
  return step.hits * log(rate / usual) + (misses > 0 ? misses * log((1 - rate) / (1 - usual)) : 0);
}

static ur_stripes best_streaks(ur_shift *along, const streak_step *steps, size_t count,
                               const ur_marks *marks, double reach) {
  ur_stripes best = {.known = true, .chance = 1};
  double by_chance = (marks->count - 1.0) / (marks->squares - 1), most = 0;
  for (const streak_step *step = steps; step < steps + count; step++) {
    double rate = hit_rate(*step);
    if (rate <= by_chance || (double)ur_shift_square(step->shift) > reach)
      continue;
    double usual = fmax(by_chance, rival_rate(steps, count, step->shift));
    if (rate - usual < usual - by_chance || surprise_of(*step, usual) <= most)
      continue;
    most = surprise_of(*step, usual);
    *along = step->shift;
    best.degrees = degrees_of(step->shift);
    best.strength = (rate - usual) / (1 - by_chance);
    best.chance = fmin(1, (double)count * exp(-most));
  }
  return best;
}

static ur_status find_streaks(ur_stripes *out, ur_shift *along, const ur_marks *marks,
                              ur_diag *diag) {
  double reach = fmin(MOST_REACH, step_reach(marks)), with_rivals = reach * RIVAL_STEP * RIVAL_STEP;
  int32_t radius = (int32_t)sqrt(with_rivals);
  streak_step *steps = malloc((size_t)((2 * radius + 1) * (radius + 1)) * sizeof *steps);
  if (!steps)
    return ur_fail_memory(diag);
  size_t count = list_steps(steps, radius, with_rivals);
  take_steps(steps, count, marks);
  *out = best_streaks(along, steps, count, marks, reach);
  free(steps);
  return UR_OK;
}

static bool repeat_draws_lines(const ur_repeats *repeats, const ur_marks *marks) {
  double first = (double)ur_shift_square(repeats->shifts[0]);
  double second = repeats->count == 2 ? (double)ur_shift_square(repeats->shifts[1]) : INFINITY;
  return repeats->count && first <= step_reach(marks) && second > RIVAL_STEP * RIVAL_STEP * first;
}

// Gives lines along a shift the period of the wave that runs with them, if it is about as strong.
static ur_status add_period(ur_stripes *lines, ur_shift along, const ur_marks *marks,
                            ur_diag *diag) {
  ur_stripes wave;
  UR_TRY(ur_wave_find(&wave, marks, 1, &along, diag));
  if (wave.chance < UR_SIGNIFICANT && wave.strength >= 0.75 * lines->strength)
    lines->period = wave.period;
  return UR_OK;
}

// There are two tests, so each has half of the false alarms.
static void decide(ur_stripes *stripes, bool tiled) {
  stripes->chance = fmin(1, 2 * stripes->chance);
  stripes->found =
      stripes->chance < UR_SIGNIFICANT && (!tiled || stripes->strength >= TILED_STRENGTH);
}

static bool stands_out_more(const ur_stripes *a, const ur_stripes *b) {
  if (a->found != b->found)
    return a->found;
  bool both_real = fmax(a->chance, b->chance) < UR_SIGNIFICANT;
  return both_real ? a->strength > b->strength : a->chance < b->chance;
}

ur_status ur_stripes_find(ur_stripes *out, const ur_marks *marks, const ur_repeats *repeats,
                          ur_diag *diag) {
  ur_shift along = repeats->shifts[0];
  bool narrow = marks->width < LEAST_SIDE || marks->height < LEAST_SIDE;
  if (!narrow && repeat_draws_lines(repeats, marks)) {
    *out = (ur_stripes){.known = true, .found = true, .degrees = degrees_of(along), .strength = 1};
    return add_period(out, along, marks, diag);
  }
  bool tiled = repeats->count == 2;
  double least_period = tiled ? TILED_PERIOD / sqrt(ur_marks_density(marks)) : 1;
  ur_stripes streaks = {.known = true, .chance = 1};
  UR_TRY(ur_wave_find(out, marks, least_period, NULL, diag));
  if (!narrow)
    UR_TRY(find_streaks(&streaks, &along, marks, diag));
  decide(out, tiled);
  decide(&streaks, tiled);
  if (!stands_out_more(&streaks, out))
    return UR_OK;
  *out = streaks;
  return out->found ? add_period(out, along, marks, diag) : UR_OK;
}
