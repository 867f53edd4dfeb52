// Every worker runs rounds of trials on a basis of its own. Worker 0 also judges, after each of its
// rounds, whether those of all workers have made a miss unlikely enough.
#include "solve/lattice/pruned.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/workers.h"
#include "solve/lattice/choose.h"
#include "solve/lattice/misses.h"
#include "solve/lattice/pruning.h"
#include "solve/lattice/reduce.h"
#include "solve/lattice/trials.h"

// Rows that leave more values of x to a point see a far smaller modulus than the estimates assume.
enum { MOST_LIFTS = 16 };

static const double usual_miss = 1e-4;
// The complete search is kept if it is this quick, or within this factor of the pruned one.
static const double quick_seconds = 1.5;
static const double worthwhile_factor = 20;
// Among more solutions than this, some would always be missed.
static const double most_strays = 1e4;
// The search gives up after this long on one core, plus this many times its estimate.
static const double patience_seconds = 20;
static const double patience_factor = 30;
// It hands over to the complete search once it has taken this share of that one's time.
static const double handover_share = 0.25;

typedef struct {
  const ur_lattice_problem *problem;
  const ur_lattice_sink *sink;
  ur_windows windows;
  ur_pruning_plan plan;
  double accepted_miss;
  double handover_seconds;
  bool stops_at_first; // No second solution is expected.
  bool hands_over;     // Worker 0's verdict.
  ur_basis basis;
  ur_trials **trials; // For each worker, made when it starts.
  ur_misses misses;   // Worker 0's.

  pthread_mutex_t lock;   // Guards the rest.
  UR_LIST(ur_u128) found; // In ascending order.
  ur_pruned_round *latest;
  double seconds, nodes;
  ur_status status; // The first failure of a round, with its diagnostic.
  ur_diag failure;
} hunt;

// What ur_pruned_solve would cost.
static ur_lattice_cost pruned_cost(const ur_lattice_problem *problem) {
  ur_windows windows;
  ur_windows_find(&windows, problem);
  ur_pruning_plan plan = ur_pruning_choose(&windows);
  double seconds = plan.strays <= most_strays ? plan.seconds : INFINITY;
  return (ur_lattice_cost){plan.dimension, seconds / UR_ZIGZAG_NODE_SECONDS, seconds, usual_miss};
}

ur_lattice_cost ur_pruned_or_complete(const ur_lattice_problem *problem) {
  ur_lattice_cost complete = ur_lattice_estimate(problem);
  if (complete.seconds <= quick_seconds)
    return complete;
  ur_lattice_cost pruned = pruned_cost(problem);
  return pruned.seconds * worthwhile_factor < complete.seconds ? pruned : complete;
}

// UR_NO if x is there already.
static ur_status remember(hunt *self, ur_u128 x) {
  size_t place = self->found.count;
  for (size_t low = 0; low < place;) {
    size_t middle = (low + place) / 2;
    if (self->found.items[middle] == x)
      return UR_NO;
    if (self->found.items[middle] < x)
      low = middle + 1;
    else
      place = middle;
  }
  if (!UR_LIST_PUSH(&self->found, x))
    return self->status = ur_fail_memory(&self->failure);
  ur_u128 *slot = self->found.items + place;
  memmove(slot + 1, slot, (self->found.count - 1 - place) * sizeof x);
  *slot = x;
  return UR_OK;
}

static ur_status report_once(void *context, unsigned worker, ur_u128 x) {
  hunt *self = context;
  pthread_mutex_lock(&self->lock);
  ur_status status = remember(self, x);
  pthread_mutex_unlock(&self->lock);
  if (status != UR_OK)
    return status == UR_NO ? UR_OK : status;
  UR_TRY(self->sink->found(self->sink->context, worker, x));
  if (self->stops_at_first)
    ur_walker_finish(self->trials[worker]->walker);
  return UR_OK;
}

static ur_status run_round(hunt *self, ur_walker *walker, ur_diag *diag) {
  ur_trials **slot = &self->trials[walker->number];
  if (!*slot)
    *slot = ur_trials_new(self->problem, &self->windows, &self->basis, walker->number);
  ur_trials *trials = *slot;
  if (!trials)
    return ur_fail_memory(diag);
  UR_TRY(ur_trials_round(trials, walker, diag));
  ur_pruned_round *round = NULL;
  if (!walker->stopped && !(round = ur_pruned_round_new(&trials->basis, trials->zigzag.bound)))
    return ur_fail_memory(diag);
  pthread_mutex_lock(&self->lock);
  if (round) {
    round->earlier = self->latest;
    self->latest = round;
  }
  self->seconds += trials->seconds;
  self->nodes += trials->nodes;
  pthread_mutex_unlock(&self->lock);
  return UR_OK;
}

static ur_status judge(hunt *self, ur_walker *walker, ur_diag *diag) {
  pthread_mutex_lock(&self->lock);
  const ur_pruned_round *latest = self->latest;
  double seconds = self->seconds;
  bool found = self->found.count > 0;
  pthread_mutex_unlock(&self->lock);
  if (!found && seconds < self->plan.seconds)
    return UR_OK;
  double goal = self->accepted_miss / (found ? self->plan.strays : 1);
  if (!ur_misses_update(&self->misses, latest, goal, walker))
    return ur_fail_memory(diag);
  bool sure = ur_misses_chance(&self->misses) <= goal;
  self->hands_over = !sure && !walker->stopped && seconds > self->handover_seconds;
  if (sure || self->hands_over || seconds > patience_seconds + patience_factor * self->plan.seconds)
    ur_walker_finish(walker);
  return UR_OK;
}

static void walk(ur_walker *walker, const void *context) {
  hunt *self = *(hunt *const *)context;
  ur_diag diag = {0};
  ur_status status = UR_OK;
  while (status == UR_OK && !walker->stopped) {
    if (!ur_walker_claim(walker))
      continue;
    status = run_round(self, walker, &diag);
    if (status == UR_OK && walker->number == 0 && !walker->stopped)
      status = judge(self, walker, &diag);
  }
  if (status == UR_OK)
    return;
  pthread_mutex_lock(&self->lock);
  self->status = status;
  self->failure = diag;
  pthread_mutex_unlock(&self->lock);
  ur_walker_finish(walker);
}

static ur_status reduce_first_window(hunt *self, ur_diag *diag) {
  for (unsigned i = 0; i < self->plan.dimension; i++) {
    const ur_lattice_row *row = &self->windows.rows[i];
    ur_basis_axis axis = {row->map.multiplier, 1 / ((double)row->slack + 1), 0, i};
    if (!ur_reduce_with(&self->basis, axis))
      UR_TRY(ur_reduce_exactly(&self->basis, diag));
  }
  double condition = 0;
  return ur_certify_basis(&self->basis, &condition, diag);
}

// The expected number of solutions one basis vector away from a solution. A poor multiplier makes
// vectors that are short in every row, and then this far exceeds what chance would give.
static double neighbours(const hunt *self) {
  ur_u128 m = self->windows.modulus;
  double expected = 0;
  for (unsigned k = 0; k < self->basis.size; k++) {
    ur_u128 tag = self->basis.vectors[k].tag;
    double chance = tag != 0;
    for (unsigned i = 0; i < self->windows.count && chance > 0; i++) {
      const ur_lattice_row *row = &self->windows.rows[i];
      ur_u128 up = ur_mod_mul(row->map.multiplier, tag, m);
      double width = (double)row->slack + 1;
      chance *= fmax(0, 1 - (double)up / width) + fmax(0, 1 - (double)(m - 1 - up) / width);
    }
    expected += 2 * chance;
  }
  return expected;
}

static ur_status run_rounds(ur_lattice_cost *spent, hunt *self, ur_diag *diag) {
  ur_lattice_sink once = {report_once, self, self->sink->threads, self->sink->host};
  double ticks = 0;
  ur_status status = ur_crew_run(&ticks, walk, &self, &once, 0, diag);
  double miss = ur_misses_chance(&self->misses);
  if (self->found.count)
    miss = fmax(-expm1(-self->plan.strays * miss), DBL_MIN);
  *spent = (ur_lattice_cost){self->plan.dimension, self->nodes, 0, miss};
  if (status == UR_OK && self->status == UR_OK && self->hands_over) {
    self->stops_at_first = false;
    status = ur_lattice_solve(spent, self->problem, &once, diag);
  }
  if (self->status == UR_OK)
    return status;
  *diag = self->failure;
  return self->status;
}

static ur_status run_hunt(ur_lattice_cost *spent, hunt *self, ur_diag *diag) {
  self->trials = calloc(self->sink->threads, sizeof(ur_trials *));
  if (!ur_basis_init(&self->basis, self->windows.modulus, self->plan.dimension) || !self->trials)
    return ur_fail_memory(diag);
  UR_TRY(reduce_first_window(self, diag));
  double nearby = neighbours(self);
  if (nearby > usual_miss || self->basis.lifts - 1 >= MOST_LIFTS)
    return ur_lattice_solve(spent, self->problem, self->sink, diag);
  self->plan.strays += nearby;
  // A point with several lifts is left to finish its round, so that all of them are reported.
  self->stops_at_first = self->plan.strays <= self->accepted_miss && self->basis.lifts == 1;
  self->handover_seconds =
      fmax(quick_seconds, handover_share * ur_lattice_estimate(self->problem).seconds);
  self->misses = (ur_misses){.windows = &self->windows, .size = self->plan.dimension};
  return run_rounds(spent, self, diag);
}

static void release(hunt *self) {
  for (unsigned i = 0; self->trials && i < self->sink->threads; i++)
    ur_trials_free(self->trials[i]);
  free(self->trials);
  for (ur_pruned_round *earlier = NULL; self->latest; self->latest = earlier) {
    earlier = self->latest->earlier;
    free(self->latest);
  }
  ur_basis_free(&self->basis);
  UR_LIST_FREE(&self->misses.missed);
  UR_LIST_FREE(&self->found);
  pthread_mutex_destroy(&self->lock);
}

ur_status ur_pruned_solve(ur_lattice_cost *spent, const ur_lattice_problem *problem,
                          double accepted_miss, const ur_lattice_sink *sink, ur_diag *diag) {
  double started = ur_seconds();
  *spent = (ur_lattice_cost){0};
  hunt self = {.problem = problem,
               .sink = sink,
               .accepted_miss = accepted_miss,
               .lock = PTHREAD_MUTEX_INITIALIZER};
  ur_windows_find(&self.windows, problem);
  self.plan = ur_pruning_choose(&self.windows);
  ur_status status = self.plan.dimension ? run_hunt(spent, &self, diag)
                                         : ur_lattice_solve(spent, problem, sink, diag);
  release(&self);
  spent->seconds = ur_seconds() - started;
  return status;
}
