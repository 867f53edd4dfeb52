#include "solve/lattice/trials.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "solve/lattice/bkz.h"
#include "solve/lattice/choose.h"
#include "solve/lattice/line.h"
#include "solve/lattice/pruning.h"
#include "solve/lattice/target.h"

enum { FIRST_BLOCK = 10, BLOCK_STEP = 2 };

static const double first_budget = 3e-3;
static const double growth = 1.1;       // Of the budget, from round to round.
static const double tours_a_round = 3;  // Blocks grow while this many tours fit in the budget.
static const double boldest_change = 2; // In effort, from round to round.
static const double damping = 0.7;      // Of that change, since bases differ by chance.
// Blocks over this share of the dimension lead every shuffle back to one basis, and the same
// misses.
static const double widest_block = 0.5;
static const double nodes_a_leaf = 5; // What filtering one costs.

ur_trials *ur_trials_new(const ur_lattice_problem *problem, const ur_windows *windows,
                         const ur_basis *basis, uint64_t seed) {
  ur_trials *trials = calloc(1, sizeof *trials);
  if (!trials || !ur_basis_init(&trials->basis, basis->modulus, basis->capacity)) {
    ur_trials_free(trials);
    return NULL;
  }
  trials->problem = problem;
  trials->windows = windows;
  trials->seed = seed;
  trials->budget = first_budget;
  trials->effort =
      log(first_budget / UR_ZIGZAG_NODE_SECONDS / ur_windows_count(windows, basis->size));
  ur_basis_copy(&trials->basis, basis);
  return trials;
}

void ur_trials_free(ur_trials *trials) {
  if (trials)
    ur_basis_free(&trials->basis);
  free(trials);
}

static ur_status renew_basis(ur_trials *trials, double *condition, ur_diag *diag) {
  ur_basis *basis = &trials->basis;
  if (trials->seed)
    ur_bkz_shuffle(basis, trials->seed);
  trials->seed = ur_hash(trials->seed, 1);
  UR_TRY(ur_certify_basis(basis, condition, diag));
  unsigned block = FIRST_BLOCK;
  do {
    double seconds = ur_bkz_tour(basis, &trials->zigzag, block, trials->walker);
    UR_TRY(ur_certify_basis(basis, condition, diag));
    trials->seconds += seconds;
    if (seconds * tours_a_round < trials->budget)
      block += BLOCK_STEP;
    ur_walker_check_in(trials->walker);
  } while (trials->seconds < trials->budget && block <= widest_block * basis->size &&
           !trials->walker->stopped);
  return UR_OK;
}

static bool filter_leaf(ur_zigzag *zigzag, double square) {
  (void)square;
  ur_trials *trials = zigzag->context;
  const ur_basis *basis = &trials->basis;
  ur_u128 m = basis->modulus;
  for (unsigned k = zigzag->changed; k-- > 0;)
    trials->tags[k] = ur_tag_add(trials->tags[k + 1], zigzag->times[k], basis->vectors[k].tag, m);
  ur_line lifts = {ur_mod_mul(trials->tags[0], trials->unit, m), ur_mod(basis->lift_step, m),
                   basis->lifts - 1};
  ur_line_search(trials->walker, trials->problem, lifts, false);
  zigzag->nodes += nodes_a_leaf;
  return !trials->walker->stopped;
}

static bool check_in(ur_zigzag *zigzag) {
  ur_trials *trials = zigzag->context;
  ur_walker_check_in(trials->walker);
  return !trials->walker->stopped;
}

static void search_windows(ur_trials *trials, double condition) {
  const ur_basis *basis = &trials->basis;
  ur_zigzag *zigzag = &trials->zigzag;
  unsigned n = basis->size;
  ur_zigzag_load(zigzag, basis, 0, n);
  ur_pruning_bounds(zigzag->bound, zigzag->height, n, trials->effort);
  zigzag->leaf = filter_leaf;
  zigzag->pause = check_in;
  zigzag->context = trials;
  zigzag->nodes = 0;
  for (unsigned start = 0; start < trials->windows->count && !trials->walker->stopped; start++) {
    if (trials->windows->reach[start] < n)
      continue;
    ur_lattice_row rows[UR_BASIS_LIMIT];
    trials->unit = ur_window_rows(rows, trials->windows, start, n);
    ur_target target;
    ur_target_place(&target, basis, condition, rows);
    trials->tags[n] = target.tag;
    ur_zigzag_run(zigzag, target.along);
  }
  trials->nodes = zigzag->nodes;
}

ur_status ur_trials_round(ur_trials *trials, ur_walker *walker, ur_diag *diag) {
  trials->walker = walker;
  trials->seconds = 0;
  double condition = 0;
  UR_TRY(renew_basis(trials, &condition, diag));
  search_windows(trials, condition);
  double searching = (trials->nodes + 1) * UR_ZIGZAG_NODE_SECONDS;
  trials->seconds += searching;
  trials->budget *= growth;
  trials->effort += fmin(damping * log(trials->budget / searching), boldest_change);
  return UR_OK;
}
