// It is complete when the inner method is, because the inner space holds every state that a
// candidate can stand at, candidates differ in nothing else that an observation reads, and each
// state that fits is mapped to all the candidates that lead to it.
#include "search/via_state.h"

#include <math.h>

#include "base/workers.h"
#include "lang/cells.h"
#include "observe/replay.h"
#include "search/advance_map.h"
#include "search/distance_map.h"
#include "search/live_bits.h"
#include "search/seed_map.h"
#include "solve/candidate.h"
#include "stream/form.h"
#include "term/compute.h"

// Methods that solve for a whole state without going through candidates by number.
static const ur_method *const solvers[] = {&ur_method_lattice, &ur_method_gf2};

enum { POLL_INTERVAL = 1024, MOST_CELLS = 16 };

// The method does not apply if one distance takes longer than this.
static const double LONGEST_DISTANCE_SECONDS = 0.2;

typedef struct route route;

typedef struct {
  _Alignas(128) const route *route;
  unsigned number;
  ur_machine machine;
  ur_value seed;
  ur_u128 advance;
  uint64_t ticks;
  ur_diag diag; // Has a message once this worker has failed.
} worker;

struct route {
  const ur_problem *outer;
  const ur_axis *seeds, *advances; // Either may be NULL.
  ur_seed_map seeding;
  ur_value start; // The state before any step, when the seed is known.
  ur_affine_cell step;
  bool is_affine;
  bool by_distance; // Advances come from the stream, for any state but one affine cell.
  bool rewinds;     // With both axes: go back from the state, and not on from each seed.
  ur_affine reverse;
  ur_space space;
  ur_problem inner;
  const ur_method *solver;
  ur_plan plan;
  const ur_sink *sink;
  worker *workers;
};

static const ur_host *host_of(const worker *w) { return w->number ? NULL : w->route->outer->host; }

static ur_status tick(worker *w) {
  if (++w->ticks % POLL_INTERVAL)
    return UR_OK;
  const ur_sink *sink = w->route->sink;
  ur_work work = {"tracing states back", (double)w->ticks, 0, sink->confirmed(sink->context)};
  return ur_host_poll(host_of(w), work, &w->diag);
}

static ur_status propose(worker *w) {
  const route *r = w->route;
  ur_value candidate[] = {r->seeds ? w->seed : w->advance, w->advance};
  UR_TRY(tick(w));
  return r->sink->propose(r->sink->context, w->number, candidate);
}

static ur_status propose_seed(void *context, ur_value seed) {
  ((worker *)context)->seed = seed;
  return propose(context);
}

static ur_status propose_advance(void *context, ur_u128 advance) {
  ((worker *)context)->advance = advance;
  return propose(context);
}

static ur_status find_advances(worker *w, ur_value from, ur_value state) {
  ur_advance_visitor visitor = {w->route->advances->range, propose_advance, w, host_of(w)};
  return ur_advance_map_back(&w->route->step, from, state, &visitor, &w->diag);
}

static ur_status try_each_seed(worker *w, ur_value state) {
  const route *r = w->route;
  ur_u128 index = 0;
  do {
    ur_value from = 0;
    w->seed = ur_axis_value(r->seeds, index);
    if (ur_term_compute(&from, &r->seeding.graph, &r->seeding.state, 1, &w->seed, 0) != UR_OK)
      return ur_fail_memory(&w->diag);
    UR_TRY(find_advances(w, from, state));
    UR_TRY(tick(w));
  } while (index++ < ur_axis_last(r->seeds));
  return UR_OK;
}

static ur_status try_each_advance(worker *w, ur_value state) {
  const route *r = w->route;
  ur_u128 m = r->step.modulus;
  w->advance = r->advances->range.low;
  ur_u128 x = ur_affine_apply(ur_affine_power(r->reverse, w->advance, m),
                              ur_residue(r->step.type, state, m), m);
  do {
    UR_TRY(ur_seed_map_back(&r->seeding, m - 1, x, propose_seed, w));
    UR_TRY(tick(w));
    x = ur_affine_apply(r->reverse, x, m);
  } while (w->advance++ < r->advances->range.high);
  return UR_OK;
}

static ur_status measure_from_each_start(worker *w, const ur_value *state) {
  const route *r = w->route;
  ur_advance_visitor visitor = {r->advances->range, propose_advance, w, host_of(w)};
  ur_u128 index = 0;
  do {
    w->seed = r->seeds ? ur_axis_value(r->seeds, index) : 0;
    ur_diag diag = {0};
    ur_status status = ur_candidate_load(&w->machine, r->outer, (ur_value[]){w->seed, 0}, &diag);
    if (status == UR_OK)
      status = ur_distance_map_back(r->outer->stream, &w->machine, state, &visitor, &diag);
    if (status != UR_OK && status != UR_ERR_MODEL) {
      if (!w->diag.message[0] && status != UR_NO)
        w->diag = diag;
      return status;
    }
    UR_TRY(tick(w));
  } while (r->seeds && index++ < ur_axis_last(r->seeds));
  return UR_OK;
}

// Mapping a state back can cost far more than replaying it.
static bool is_ruled_out(worker *w, const ur_value *state) {
  const ur_problem *inner = &w->route->inner;
  ur_replay outcome = {0};
  ur_status status = ur_candidate_load(&w->machine, inner, state, NULL);
  if (status == UR_OK)
    status = ur_replay_entries(&outcome, &w->machine, inner->stream, inner->entries,
                               inner->entry_count, NULL);
  return status == UR_NO || status == UR_ERR_MODEL;
}

static ur_status map_back(void *context, unsigned number, const ur_value *state) {
  const route *r = context;
  worker *w = &r->workers[number];
  if (is_ruled_out(w, state))
    return UR_OK;
  if (r->by_distance)
    return measure_from_each_start(w, state);
  if (!r->seeds)
    return find_advances(w, r->start, *state);
  if (!r->advances)
    return ur_seed_map_back(&r->seeding, r->space.axes.items->live, *state, propose_seed, w);
  return r->rewinds ? try_each_advance(w, *state) : try_each_seed(w, *state);
}

static uint64_t confirmed(void *context) {
  const ur_sink *sink = ((const route *)context)->sink;
  return sink->confirmed(sink->context);
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  route *r = work;
  unsigned count = r->outer->threads;
  r->sink = sink;
  r->workers = aligned_alloc(_Alignof(worker), count * sizeof(worker));
  if (!r->workers)
    return ur_fail_memory(diag);
  for (unsigned i = 0; i < count; i++)
    r->workers[i] = (worker){.route = r, .number = i};
  for (unsigned i = 0; i < count; i++)
    UR_TRY(ur_machine_clone(&r->workers[i].machine, r->outer->start, diag));
  r->workers[0].machine.host = r->outer->host;
  ur_status status =
      r->solver->run(coverage, r->plan.work, &(ur_sink){map_back, confirmed, r, NULL}, diag);
  for (unsigned i = 0; i < count && diag; i++)
    if (r->workers[i].diag.message[0])
      *diag = r->workers[i].diag;
  return status;
}

static bool read_axes(route *r) {
  const ur_space *space = r->outer->space;
  const ur_program *program = r->outer->start->program;
  for (size_t i = 0; i < space->axes.count; i++) {
    const ur_axis *axis = &space->axes.items[i];
    if (axis->kind != UR_AXIS_SEED && axis->kind != UR_AXIS_ADVANCE)
      return false;
    *(axis->kind == UR_AXIS_SEED ? &r->seeds : &r->advances) = axis;
  }
  for (uint32_t i = 0; i < program->state_end; i++)
    if (program->cell_types[i].kind == UR_FLOAT)
      return false;
  return space->axes.count && (program->state_end == 1 || (r->advances && program->state_end &&
                                                           program->state_end <= MOST_CELLS));
}

// The keys that the state may have before any step, and whether the globals are then untouched.
static ur_status read_start(ur_range *keys, bool *keeps_globals, route *r, ur_diag *diag) {
  const ur_machine *start = r->outer->start;
  if (r->seeds) {
    UR_TRY(ur_seed_map_init(&r->seeding, start, r->seeds, diag));
    *keys = ur_node_of(&r->seeding.graph, r->seeding.state)->range;
    *keeps_globals = r->seeding.keeps_globals;
    return UR_OK;
  }
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, start, diag));
  ur_status status = ur_candidate_load(&machine, r->outer, &(ur_value){0}, diag);
  r->start = machine.cells[0];
  keys->low = keys->high = ur_key(start->program->cell_types[0], r->start);
  uint32_t end = start->program->state_end;
  *keeps_globals = memcmp(machine.cells + end, start->cells + end,
                          (start->program->global_end - end) * sizeof(ur_value)) == 0;
  ur_machine_release(&machine);
  return status == UR_ERR_MODEL ? UR_ERR_LIMIT : status;
}

static bool globals_matter(const route *r, bool start_keeps_globals) {
  const ur_problem *problem = r->outer;
  unsigned step = problem->step ? ur_expr_effects(problem->step) : 0, all = step;
  for (size_t i = 0; i < problem->entry_count; i++)
    if (problem->entries[i].kind != UR_ENTRY_SKIP)
      all |= ur_expr_effects(problem->entries[i].expr);
  return (all & UR_READS_GLOBALS) &&
         (!start_keeps_globals || (r->advances && (step & UR_WRITES_GLOBALS)));
}

// Later states need not lie in their declared ranges.
static ur_status open_ranges(route *r) {
  r->by_distance = true;
  if (!ur_stream_jumps(r->outer->stream))
    return UR_ERR_LIMIT;
  for (uint32_t i = 0; i < r->space.axes.count; i++)
    r->space.axes.items[i].range = ur_step_possible_range(ur_stream_step(r->outer->stream), i);
  return UR_OK;
}

// The keys that the state may have at the first observation. They need not be the declared ones.
static ur_status read_reach(ur_range *keys, route *r, ur_diag *diag) {
  const ur_problem *outer = r->outer;
  bool keeps_globals = false;
  UR_TRY(read_start(keys, &keeps_globals, r, diag));
  if (globals_matter(r, keeps_globals))
    return UR_ERR_LIMIT;
  if (r->space.axes.count > 1)
    return open_ranges(r);
  ur_status status =
      outer->step ? ur_advance_map_read(&r->step, outer->start, outer->step, diag) : UR_NO;
  if (status != UR_OK && status != UR_NO)
    return status;
  r->is_affine = status == UR_OK && ur_range_has(r->step.domain, keys->low) &&
                 ur_range_has(r->step.domain, keys->high);
  ur_range later = r->is_affine ? r->step.window : ur_cell_range(outer->start->program, 0);
  keys->low = later.low < keys->low ? later.low : keys->low;
  keys->high = later.high > keys->high ? later.high : keys->high;
  return r->advances && !r->is_affine ? open_ranges(r) : UR_OK;
}

// Dead bits are left out only from the top, where both maps can do without them.
static ur_status drop_dead_bits(route *r, ur_diag *diag) {
  const ur_problem *outer = r->outer;
  if (r->by_distance || (r->advances && !ur_is_power_of_two(r->step.modulus)))
    return UR_OK;
  ur_observations seen = {.entries.items = (ur_entry *)outer->entries,
                          .entries.count = outer->entry_count};
  ur_search search = {.start = outer->start, .step = outer->step, .seen = &seen};
  UR_TRY(ur_find_live_bits(&r->space, &search, diag));
  ur_axis *axis = r->space.axes.items;
  axis->live = ur_mask(ur_bit_length(axis->live));
  if (r->advances)
    ur_advance_map_narrow(&r->step, axis->live);
  return axis->live ? UR_OK : UR_ERR_LIMIT;
}

static ur_status choose_solver(route *r, ur_diag *diag) {
  for (size_t i = 0; i < UR_COUNT_OF(solvers); i++) {
    ur_plan plan = {0};
    ur_status status = solvers[i]->plan(&plan, &r->inner, diag);
    if (status == UR_OK && plan.work && (!r->solver || plan.seconds < r->plan.seconds)) {
      if (r->solver)
        r->solver->release(r->plan.work);
      r->solver = solvers[i];
      r->plan = plan;
    } else if (plan.work) {
      solvers[i]->release(plan.work);
    }
    if (status != UR_OK && status != UR_ERR_LIMIT && status != UR_ERR_BUDGET)
      return status;
  }
  return r->solver ? UR_OK : UR_ERR_LIMIT;
}

static double size_of(const ur_axis *axis) { return axis ? (double)ur_axis_last(axis) + 1 : 1; }

static bool is_before(void *deadline, const ur_work *work) {
  (void)work;
  return ur_seconds() < *(const double *)deadline;
}

static ur_status try_distance(double *period, const route *r, const ur_host *timer, ur_diag *diag) {
  ur_value start[] = {r->seeds ? ur_axis_value(r->seeds, ur_axis_last(r->seeds)) : 0, 0};
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, r->outer->start, diag));
  machine.host = timer;
  ur_status status = ur_candidate_load(&machine, r->outer, start, diag);
  if (status == UR_OK)
    status = ur_distance_map_try(period, r->outer->stream, &machine, diag);
  ur_machine_release(&machine);
  return status == UR_ERR_MODEL || status == UR_NO ? UR_ERR_LIMIT : status;
}

// The time to find one state's advances from one start. A distance may be a discrete logarithm,
// whose cost depends on how the modulus factors, so one is tried.
static ur_status cost_advances(double *seconds, const route *r, ur_diag *diag) {
  double started = ur_seconds(), deadline = started + LONGEST_DISTANCE_SECONDS;
  ur_host timer = {.context = &deadline, .proceed = is_before};
  ur_u128 cycle = 0;
  double period = 1;
  ur_status status = r->by_distance ? try_distance(&period, r, &timer, diag)
                                    : ur_advance_map_cycle(&cycle, &r->step,
                                                           r->seeds ? 1 : r->start, &timer, diag);
  double laps = size_of(r->advances) / ((double)cycle + period);
  *seconds = ur_seconds() - started + laps * UR_REPLAY_SECONDS;
  return status == UR_ERR_CANCELLED ? UR_ERR_LIMIT : status;
}

// The time to map one state back, by the cheaper way.
static ur_status cost_mapping(double *seconds, route *r, ur_diag *diag) {
  if (!r->advances) {
    *seconds = ur_seed_map_fan(&r->seeding, r->space.axes.items->live) * UR_REPLAY_SECONDS;
    return isinf(*seconds) ? UR_ERR_LIMIT : UR_OK;
  }
  UR_TRY(cost_advances(seconds, r, diag));
  *seconds *= size_of(r->seeds);
  if (r->seeds && !r->by_distance && ur_is_power_of_two(r->step.modulus) &&
      ur_advance_map_reverse(&r->reverse, &r->step)) {
    double fan = ur_seed_map_fan(&r->seeding, r->step.modulus - 1);
    double rewinding = size_of(r->advances) * fan * UR_REPLAY_SECONDS;
    r->rewinds = rewinding < *seconds;
    *seconds = fmin(*seconds, rewinding);
  }
  return UR_OK;
}

static ur_status plan(ur_plan *out, const ur_problem *problem, ur_diag *diag) {
  route *r = out->work = calloc(1, sizeof *r);
  if (!r)
    return ur_fail_memory(diag);
  r->outer = problem;
  if (!read_axes(r))
    return UR_ERR_LIMIT;
  UR_TRY(ur_space_of_states(&r->space, problem->start->program, diag));
  UR_TRY(read_reach(&r->space.axes.items->range, r, diag));
  UR_TRY(drop_dead_bits(r, diag));
  r->inner = *problem;
  r->inner.space = &r->space;
  r->inner.is_literal = true;
  UR_TRY(choose_solver(r, diag));
  double each = 0;
  UR_TRY(cost_mapping(&each, r, diag));
  double states = 1 + exp2(ur_space_bits(&r->space) - r->plan.bits_observed);
  out->seconds = r->plan.seconds + states * each;
  out->bits_observed = r->plan.bits_observed;
  memcpy(out->structure, r->plan.structure, sizeof out->structure);
  return UR_OK;
}

static void release(void *work) {
  route *r = work;
  for (unsigned i = 0; r->workers && i < r->outer->threads; i++)
    ur_machine_release(&r->workers[i].machine);
  free(r->workers);
  if (r->solver)
    r->solver->release(r->plan.work);
  ur_space_release(&r->space);
  ur_seed_map_release(&r->seeding);
  free(r);
}

const ur_method ur_method_via_state = {"via-state", plan, run, release, NULL};
