#include "search/landings.h"

#include <math.h>

#include "base/modular.h"
#include "search/lead_in.h"
#include "search/planner.h"

enum { SHORTEST_GAP = 4096, MOST_GAPS = 16, MOST_LANDINGS = 1 << 21, POLL_EVERY = 1 << 10 };

// Finding a gap's landings may take this long at most.
static const double LONGEST_SECONDS = 30;

// Distances must be quick, and a state must stand for no other.
static bool applies(const ur_doubts *d) {
  const ur_problem *problem = d->problem;
  const ur_axis *axis = problem->space->axes.items;
  ur_affine map;
  ur_u128 modulus = 0;
  return d->errors == 0 && problem->space->axes.count == 1 &&
         ur_axis_last(axis) == axis->range.high - axis->range.low &&
         ur_stream_affine(&map, &modulus, problem->stream, NULL) == UR_OK &&
         (ur_is_power_of_two(modulus) || modulus <= UINT32_MAX) && ur_steps_only_reorder(problem);
}

static int compare_places(const void *a, const void *b) {
  return (*(const ur_u128 *)a > *(const ur_u128 *)b) - (*(const ur_u128 *)a < *(const ur_u128 *)b);
}

// A state on another cycle than the origin's has no place, and no start that has one reaches it.
static ur_status place_states(ur_landings *out, const ur_confirmer *found, ur_machine *machine,
                              ur_diag *diag) {
  const ur_problem *problem = found->problem;
  ur_candidate_sample(&out->origin, problem, 0);
  machine->cells[0] = out->origin;
  UR_TRY(ur_stream_advance(problem->stream, machine, 1, diag));
  UR_TRY(ur_stream_distance(&out->last, problem->stream, machine, &out->origin, diag));
  machine->cells[0] = out->origin;
  out->places = calloc(found->count + 1, sizeof *out->places);
  if (!out->places)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < found->count; i++) {
    ur_status status = ur_stream_distance(&out->places[out->count], problem->stream, machine,
                                          &found->found.items[i], diag);
    if (status != UR_OK && status != UR_NO)
      return status;
    out->count += status == UR_OK;
    if (i % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(problem->host,
                          (ur_work){"placing states", (double)i, (double)found->count, 0}, diag));
  }
  qsort(out->places, out->count, sizeof *out->places, compare_places);
  return UR_OK;
}

static ur_status keep_landings(ur_doubts *d, size_t gap, const ur_confirmer *found, ur_diag *diag) {
  ur_landings landings = {.gap = &d->problem->entries[gap]};
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, d->problem->start, diag));
  ur_status status = place_states(&landings, found, &machine, diag);
  ur_machine_release(&machine);
  if (status == UR_OK && !UR_LIST_PUSH(&d->landings, landings))
    status = ur_fail_memory(diag);
  if (status != UR_OK)
    free(landings.places);
  return status;
}

static ur_status solve_run(ur_doubts *d, size_t gap, const ur_problem *run, double seconds,
                           ur_diag *diag) {
  ur_confirmer found;
  UR_TRY(ur_confirmer_init(&found, run, MOST_LANDINGS, diag));
  ur_plans plans;
  ur_coverage coverage = {0};
  ur_status status = ur_plans_make(&plans, run, diag);
  if (status == UR_OK)
    status = ur_plan_seconds(&plans.options[0].plan, 1, plans.threads) < seconds
                 ? ur_plans_run(&coverage, &plans, &found, diag)
                 : UR_NO;
  if (status == UR_OK)
    status = found.unfinished ? UR_NO : keep_landings(d, gap, &found, diag);
  if (status == UR_OK) {
    d->coverage.left_out |= coverage.left_out;
    d->coverage.miss_chance += coverage.miss_chance;
  }
  ur_plans_release(&plans);
  ur_confirmer_release(&found);
  // Without landings the gap is walked.
  return status == UR_NO || status == UR_ERR_LIMIT || status == UR_ERR_BUDGET ? UR_OK : status;
}

// A gap would be walked once for each state that fits the better of the runs beside it.
static ur_status consider_gap(ur_doubts *d, size_t from, size_t gap, size_t to, ur_diag *diag) {
  const ur_problem *problem = d->problem;
  double unknown = ur_space_bits(problem->space);
  double before = exp2(unknown - ur_doubts_net_bits(d, from, gap));
  double after = exp2(unknown - ur_doubts_net_bits(d, gap + 1, to));
  double walks = (1 + fmin(before, after)) * ur_gap_choices(&problem->entries[gap]);
  double seconds = fmin(walks * UR_ENTRY_SECONDS, LONGEST_SECONDS) - after * UR_DISTANCE_SECONDS;
  ur_problem run = *problem;
  run.entries += gap + 1;
  run.entry_count = to - gap - 1;
  run.explain = false;
  return seconds > 0 && after < MOST_LANDINGS / 2.0 ? solve_run(d, gap, &run, seconds, diag)
                                                    : UR_OK;
}

ur_status ur_find_landings(ur_doubts *d, ur_diag *diag) {
  const ur_entry *entries = d->problem->entries;
  size_t count = d->problem->entry_count, from = 0, considered = 0;
  for (size_t gap = ur_next_gap(entries, 0, count); gap < count && considered < MOST_GAPS;) {
    size_t to = ur_next_gap(entries, gap + 1, count);
    if (ur_gap_choices(&entries[gap]) >= SHORTEST_GAP) {
      if (considered++ == 0 && !applies(d))
        return UR_OK;
      UR_TRY(consider_gap(d, from, gap, to, diag));
    }
    from = gap + 1;
    gap = to;
  }
  return UR_OK;
}
