// The lattice method: a best-first search over the ways that the observations may have gone.
//
// A case fixes the way of each observation up to some point, and leaves the later ones open.
// Solving it takes the likeliest way of each open observation until the clues are ample; every
// other way passed on that walk is a new case. Observations beyond the walk assume nothing, since
// the interpreter replays them. So the cases always partition all runs, and those still queued at
// the end are exactly what was left out. A rare retry is itself a strong clue, which keeps the tree
// finite.
#include <math.h>
#include <stdio.h>

#include "base/heap.h"
#include "base/number.h"
#include "base/workers.h"
#include "lang/cells.h"
#include "solve/affine/stages.h"
#include "solve/affine/system.h"

enum { MOST_CASES = 4 << 20, MOST_QUICK_CASES = 512 };

// With a solution in hand, the search may stop once the rest is this unlikely,
static const double ACCEPTED_MISS = 1e-4;
// unless finishing should take no longer than this.
static const double QUICK_SECONDS = 0.003;
// How long to go on into unlikely cases, on top of ten times the first case's time.
static const double PATIENCE_SECONDS = 20;
// A case that would take longer is left out even of an exhaustive search.
static const double HOPELESS_SECONDS = 3600;

// Observation `entry` went way `passage`; earlier ones as in the parent, or else the likeliest way.
typedef struct search_case {
  const struct search_case *parent;
  size_t entry;
  ur_passage *passage;
  double chance;
} search_case;

typedef struct {
  ur_stages stages;
  ur_system system;
  ur_arena arena;
  ur_heap queue;
  UR_LIST(const search_case *) lineage;
  UR_LIST(search_case) passed; // The other ways met on the last walk.
  double walked_chance;        // Of the ways that the last walk took.
  double queued_chance;
  double first_seconds;
  uint64_t solved;
  ur_system_cost first_cost;
  const ur_sink *sink;
  ur_value *candidates; // One for each worker.
} search;

static bool note_other_ways(search *s, const search_case *parent, size_t entry,
                            const ur_stage *stage) {
  for (size_t i = 1; i < stage->count; i++) {
    ur_passage *other = &stage->passages[i];
    if (other->possibility != UR_IMPOSSIBLE &&
        !UR_LIST_PUSH(&s->passed,
                      (search_case){parent, entry, other, s->walked_chance * other->share}))
      return false;
  }
  s->walked_chance *= stage->passages[0].share;
  return true;
}

// Gathers a case's clues into the system. NULL is the first case, which fixes nothing. UR_NO if the
// walk meets an observation that cannot be.
static ur_status walk(search *s, const search_case *fixed, ur_diag *diag) {
  const ur_problem *problem = s->stages.problem;
  s->lineage.count = s->passed.count = 0;
  s->walked_chance = fixed ? fixed->chance : 1;
  for (const search_case *c = fixed; c; c = c->parent)
    if (!UR_LIST_PUSH(&s->lineage, c))
      return ur_fail_memory(diag);
  ur_system_clear(&s->system);
  ur_affine to_scene = UR_AFFINE_IDENTITY;
  if (!ur_system_add(&s->system, s->stages.start.clues, s->stages.start.clue_count, to_scene))
    return ur_fail_memory(diag);
  ur_scene *scene = s->stages.first;
  for (size_t i = 0; scene && i < problem->entry_count && !ur_system_is_ample(&s->system); i++) {
    const ur_stage *stage = NULL;
    UR_TRY(ur_stage_of(&stage, &s->stages, scene, &problem->entries[i], diag));
    if (stage->count == 0)
      return UR_NO;
    const ur_passage *passage = &stage->passages[0];
    if (s->lineage.count == 0 && !note_other_ways(s, fixed, i, stage))
      return ur_fail_memory(diag);
    if (s->lineage.count && s->lineage.items[s->lineage.count - 1]->entry == i)
      passage = s->lineage.items[--s->lineage.count]->passage;
    if (!ur_system_add(&s->system, passage->clues, passage->clue_count, to_scene))
      return ur_fail_memory(diag);
    to_scene = ur_affine_then(to_scene, passage->advance, s->system.modulus);
    scene = passage->next;
  }
  return UR_OK;
}

static const ur_axis *axis_of(const search *s) {
  return &s->stages.problem->space->axes.items[s->stages.axis];
}

// The states with one residue: one, unless the variable has room for more than the modulus.
static double states_a_residue(const search *s) {
  return ceil(((double)ur_axis_last(axis_of(s)) + 1) / ur_modulus_size(s->system.modulus));
}

static ur_status case_seconds(double *out, const search *s, ur_diag *diag) {
  UR_TRY(ur_system_seconds(out, &s->system, diag));
  *out += (ur_system_strays(&s->system) + 1) * states_a_residue(s) * UR_REPLAY_SECONDS;
  return UR_OK;
}

// Proposes each state in the declared range whose residue is x.
static ur_status propose_states(void *context, unsigned worker, ur_u128 x) {
  const search *s = context;
  const ur_axis *axis = axis_of(s);
  ur_u128 m = s->system.modulus;
  ur_value *candidate = s->candidates + worker * s->stages.problem->space->axes.count;
  ur_range keys = axis->range;
  ur_u128 zero = ur_key(axis->type, 0);
  if (axis->live != ur_mask(axis->type.bits) && axis->live < ur_sign_bit(axis->type))
    keys = (ur_range){zero, zero + ur_mask(ur_bit_length(axis->live))};
  ur_u128 past_low = ur_mod_sub(ur_mod_add(x, ur_mod(zero, m), m), ur_mod(keys.low, m), m);
  for (ur_u128 last = keys.high - keys.low; past_low <= last; past_low += m) {
    candidate[s->stages.axis] = ur_from_key(axis->type, keys.low + past_low);
    UR_TRY(s->sink->propose(s->sink->context, worker, candidate));
    if (last - past_low <= m - 1)
      break;
  }
  return UR_OK;
}

static ur_status stop_at_first(void *context, unsigned worker, ur_u128 x) {
  (void)context, (void)worker, (void)x;
  return UR_NO;
}

// Most ways that need several rare events fit no state at all. One solve then rules them out
// wherever they recur.
static ur_status test_passage(search *s, ur_passage *passage, ur_diag *diag) {
  passage->possibility = UR_POSSIBLE;
  ur_system_clear(&s->system);
  if (!ur_system_add(&s->system, passage->clues, passage->clue_count, UR_AFFINE_IDENTITY))
    return ur_fail_memory(diag);
  double seconds = INFINITY;
  if (ur_system_is_ample(&s->system))
    UR_TRY(ur_system_seconds(&seconds, &s->system, diag));
  if (seconds > QUICK_SECONDS)
    return UR_OK;
  ur_lattice_sink sink = {stop_at_first, NULL, 1, s->stages.problem->host};
  ur_system_cost spent;
  ur_status status = ur_system_solve(&spent, &s->system, &sink, diag);
  if (status == UR_OK && spent.lattice.miss_chance == 0)
    passage->possibility = UR_IMPOSSIBLE;
  return status == UR_NO ? UR_OK : status;
}

static void leave_out(ur_coverage *coverage, double chance) {
  coverage->left_out = true;
  coverage->miss_chance += chance;
}

static ur_status queue_passed(ur_coverage *coverage, search *s, ur_diag *diag) {
  for (size_t i = 0; i < s->passed.count; i++) {
    const search_case *passed = &s->passed.items[i];
    if (s->solved + s->queue.items.count >= MOST_CASES) {
      leave_out(coverage, passed->chance);
      continue;
    }
    search_case *kept = ur_arena_copy(&s->arena, passed, sizeof *passed);
    if (!kept || !ur_heap_push(&s->queue, kept->chance, kept))
      return ur_fail_memory(diag);
    s->queued_chance += kept->chance;
  }
  return UR_OK;
}

static ur_status solve_case(ur_coverage *coverage, search *s, const search_case *fixed,
                            double seconds_left, ur_diag *diag) {
  const ur_problem *problem = s->stages.problem;
  if (fixed && fixed->passage->possibility == UR_UNTESTED)
    UR_TRY(test_passage(s, fixed->passage, diag));
  if (fixed && fixed->passage->possibility == UR_IMPOSSIBLE)
    return UR_OK;
  ur_status walked = walk(s, fixed, diag);
  if (walked == UR_ERR_LIMIT || walked == UR_ERR_BUDGET) {
    leave_out(coverage, fixed ? fixed->chance : 1);
    return UR_OK;
  }
  if (walked != UR_OK && walked != UR_NO)
    return walked;
  UR_TRY(queue_passed(coverage, s, diag));
  if (walked == UR_NO)
    return UR_OK;
  double seconds = 0;
  if (fixed)
    UR_TRY(case_seconds(&seconds, s, diag));
  if (fixed && seconds > seconds_left) {
    leave_out(coverage, s->walked_chance);
    return UR_OK;
  }
  s->solved++;
  ur_lattice_sink sink = {propose_states, s, problem->threads, problem->host};
  uint64_t known = s->sink->confirmed(s->sink->context);
  ur_system_cost spent;
  ur_status status = ur_system_solve(&spent, &s->system, &sink, diag);
  if (!fixed)
    s->first_cost = spent;
  double case_chance = s->sink->confirmed(s->sink->context) > known ? 1 : s->walked_chance;
  if (spent.lattice.miss_chance > 0)
    leave_out(coverage, case_chance * spent.lattice.miss_chance);
  return status;
}

static bool worth_going_on(const search *s, double seconds_left) {
  ur_effort effort = s->stages.problem->effort;
  if (effort == UR_EFFORT_EXHAUSTIVE)
    return true;
  if (seconds_left <= 0)
    return false;
  if (s->queued_chance > ACCEPTED_MISS ||
      (effort == UR_EFFORT_NORMAL && s->sink->confirmed(s->sink->context) == 0))
    return true;
  double queued = (double)s->queue.items.count;
  return s->solved < MOST_QUICK_CASES && queued * s->first_seconds <= QUICK_SECONDS;
}

static ur_status solve_cases(ur_coverage *coverage, search *s, ur_diag *diag) {
  const ur_problem *problem = s->stages.problem;
  UR_TRY(solve_case(coverage, s, NULL, INFINITY, diag));
  double deadline = ur_seconds() + PATIENCE_SECONDS + 10 * s->first_cost.lattice.seconds;
  while (s->queue.items.count) {
    double left =
        problem->effort == UR_EFFORT_EXHAUSTIVE ? HOPELESS_SECONDS : deadline - ur_seconds();
    if (!worth_going_on(s, left))
      break;
    const search_case *next = ur_heap_pop(&s->queue);
    s->queued_chance -= next->chance;
    UR_TRY(solve_case(coverage, s, next, left, diag));
    ur_work work = {"trying less likely cases", (double)s->solved,
                    (double)(s->solved + s->queue.items.count),
                    s->sink->confirmed(s->sink->context)};
    UR_TRY(ur_host_poll(problem->host, work, diag));
  }
  for (size_t i = 0; i < s->queue.items.count; i++)
    leave_out(coverage, s->queue.items.items[i].priority);
  return UR_OK;
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  search *s = work;
  const ur_problem *problem = s->stages.problem;
  s->sink = sink;
  s->candidates =
      ur_arena_array(&s->arena, problem->threads * problem->space->axes.count, sizeof(ur_value));
  if (!s->candidates)
    return ur_fail_memory(diag);
  ur_status status = solve_cases(coverage, s, diag);
  char way[112];
  ur_system_describe(way, sizeof way, &s->first_cost);
  snprintf(coverage->detail, sizeof coverage->detail,
           "%s over %.0f nodes; cases of draw counts: %llu solved, %zu left", way,
           s->first_cost.lattice.nodes, (unsigned long long)s->solved, s->queue.items.count);
  return status;
}

// Adds up the bits along the likeliest ways: of every observation, or of those up to `enough`.
static ur_status measure(double *bits, search *s, double enough, ur_diag *diag) {
  const ur_problem *problem = s->stages.problem;
  ur_scene *scene = s->stages.first;
  for (size_t i = 0; scene && i < problem->entry_count && *bits < enough; i++) {
    const ur_stage *stage = NULL;
    UR_TRY(ur_stage_of(&stage, &s->stages, scene, &problem->entries[i], diag));
    *bits += stage->bits;
    scene = stage->count ? stage->passages[0].next : NULL;
  }
  return UR_OK;
}

// The expected number of cases tried before the true one grows as the square of the sum of the
// roots of their chances (Arikan, "An inequality on guessing", 1996).
static double expected_cases(const search *s) {
  double cases = 1;
  for (size_t i = 0; i < s->passed.count;) {
    size_t entry = s->passed.items[i].entry;
    double others = 0;
    double roots = 0;
    for (; i < s->passed.count && s->passed.items[i].entry == entry; i++) {
      others += s->passed.items[i].passage->share;
      roots += sqrt(s->passed.items[i].passage->share);
    }
    roots += sqrt(fmax(0, 1 - others));
    cases *= roots * roots;
  }
  return cases;
}

static void describe(char *out, size_t size, const ur_stages *stages) {
  const ur_problem *problem = stages->problem;
  ur_u128 m = stages->modulus;
  uint32_t address = problem->space->axes.items[stages->axis].address;
  const char *name = ur_cell_variable(problem->start->program, address)->name;
  ur_scalar wide = UR_UINT_TYPE(128);
  int used = ur_is_power_of_two(m)
                 ? snprintf(out, size, "affine modulo 2^%u", ur_bit_length(m - 1))
                 : snprintf(out, size, "affine modulo %.40s", ur_number_format(wide, m, 10).text);
  if (stages->has_step)
    snprintf(out + used, size - (size_t)used, ": %.24s = %.40s * %.24s + %.40s", name,
             ur_number_format(wide, stages->step.multiplier, 10).text, name,
             ur_number_format(wide, stages->step.increment, 10).text);
}

static ur_status plan(ur_plan *out, const ur_problem *problem, ur_diag *diag) {
  search *s = out->work = calloc(1, sizeof *s);
  if (!s)
    return ur_fail_memory(diag);
  UR_TRY(ur_stages_init(&s->stages, problem, diag));
  s->system.modulus = s->stages.modulus;
  s->system.may_prune = problem->effort != UR_EFFORT_EXHAUSTIVE;
  describe(out->structure, sizeof out->structure, &s->stages);
  ur_status walked = walk(s, NULL, diag);
  if (walked != UR_OK && walked != UR_NO)
    return walked;
  if (walked == UR_OK)
    UR_TRY(case_seconds(&s->first_seconds, s, diag));
  out->seconds = s->first_seconds * expected_cases(s);
  return measure(&out->bits_observed, s,
                 problem->explain ? INFINITY : ur_space_bits(problem->space), diag);
}

static void release(void *work) {
  search *s = work;
  ur_stages_release(&s->stages);
  ur_system_release(&s->system);
  ur_heap_release(&s->queue);
  UR_LIST_FREE(&s->lineage);
  UR_LIST_FREE(&s->passed);
  ur_arena_release(&s->arena);
  free(s);
}

const ur_method ur_method_lattice = {"lattice", plan, run, release, NULL};
