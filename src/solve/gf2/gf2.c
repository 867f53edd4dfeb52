// The method for a state that is linear over GF(2): the bits that observations fix become
// equations, and what they leave free is tried.
#include <math.h>
#include <stdio.h>

#include "base/workers.h"
#include "solve/gf2/walk.h"

enum { MOST_FREEDOM = 62, SAMPLED_ENTRIES = 256, MOST_ANALYSED_WORDS = 64 };

static const double ENTRY_SECONDS = 2e-5;
static const double ELIMINATION_SECONDS = 1.2e-13; // Times the cube of the unknowns.
static const double LONGEST_SECONDS = 3600;        // For the freedom of one set of equations.
// How long to go on through rarer ways, and the chance of a miss that is not worth it.
static const double PATIENCE_SECONDS = 20, TOLERABLE_MISS = 1e-4;
static const double BRIEF_SECONDS = 1;

typedef struct {
  ur_gf2_reader reader;
  ur_value *state;         // Holds the position being tried.
  bool arrived;            // In planning.
  double freedom;          // As planned.
  double bits;             // What all entries tell, at a low estimate.
  double likeliest_chance; // That the draws went the likeliest way.
  const ur_sink *sink;
  double found_chance;   // Of the likeliest way on which a solution was confirmed.
  double solved_down_to; // Earlier passes have solved the forks that are at least this likely,
  double unsolved;       // but for these, which left too much freedom.
  size_t solves, most_freedom;
} gf2;

static bool is_large(const gf2 *g) { return g->reader.equations.unknowns > UR_MOST_SMALL_UNKNOWNS; }

static ur_status propose(gf2 *g, const ur_solution_space *space, ur_diag *diag) {
  const ur_problem *problem = g->reader.problem;
  size_t width = problem->space->axes.count;
  ur_value *states = calloc(space->vectors.rows * width, sizeof *states);
  if (!states)
    return ur_fail_memory(diag);
  memcpy(states, g->state, width * sizeof *states);
  for (size_t row = 0; row < space->vectors.rows; row++)
    ur_gf2_state_of(states + row * width, &g->reader, ur_bit_row(&space->vectors, row));
  ur_coset coset = {states, states + width, (unsigned)space->freedom};
  ur_status status = ur_sink_propose_coset(g->sink, problem, &coset);
  free(states);
  if (status == UR_ERR_CANCELLED)
    ur_diag_set(diag, UR_NOWHERE, "interrupted");
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}

static ur_status refuse_freedom(const gf2 *g, size_t freedom, size_t entries, ur_diag *diag) {
  size_t unknowns = g->reader.equations.unknowns;
  ur_diag_set(
      diag, UR_NOWHERE,
      "too few observations: they fix %zu of the state's %zu bits, and leave too many to try",
      unknowns - freedom, unknowns);
  if (freedom < unknowns && entries == g->reader.problem->entry_count)
    ur_diag_hint(diag, "add at least %.0f more like them",
                 ceil((double)freedom * (double)entries / (double)(unknowns - freedom)));
  return UR_ERR_LIMIT;
}

// A large state is too slow to replay for more than a little freedom. For a small one the planner
// has weighed the likeliest way, and a rarer one may cost as much.
static size_t freedom_to_try(const gf2 *g) {
  if (is_large(g))
    return 16;
  size_t freedom = (size_t)fmin(g->freedom, MOST_FREEDOM);
  while (freedom < MOST_FREEDOM && ur_coset_seconds(1, (unsigned)freedom + 1) < LONGEST_SECONDS)
    freedom++;
  return freedom;
}

static ur_status solve(ur_gf2_walk *walk, const ur_gf2_path *path, ur_diag *diag) {
  gf2 *g = walk->context;
  bool is_first_pass = g->solved_down_to == INFINITY;
  if (!is_first_pass && !path->is_stuck &&
      (!path->has_forked || path->likelihood >= g->solved_down_to))
    return UR_OK;
  // The search has already left out the idle bits of a smaller state.
  if (g->reader.problem->space->axes.count > MOST_ANALYSED_WORDS && !g->reader.problem->is_literal)
    UR_TRY(ur_gf2_zero_idle_bits(&g->reader, path->cells, diag));
  ur_solution_space space;
  uint64_t confirmed = g->sink->confirmed(g->sink->context);
  ur_status status = ur_equations_solve(&space, &g->reader.equations, freedom_to_try(g), diag);
  g->solves++;
  if (status == UR_OK && space.vectors.rows) {
    status = propose(g, &space, diag);
    g->most_freedom = space.freedom > g->most_freedom ? space.freedom : g->most_freedom;
  } else if (status == UR_OK && is_first_pass) {
    status = refuse_freedom(g, space.freedom, path->entries, diag);
  } else if (status == UR_OK) {
    g->unsolved += path->chance;
  }
  free(space.vectors.words);
  if (g->sink->confirmed(g->sink->context) > confirmed)
    g->found_chance = fmax(g->found_chance, path->chance);
  return status;
}

// A solution that was found makes another way unlikely by as many bits as the entries have to
// spare.
static double miss_chance(const gf2 *g, double left_out) {
  double prior = fmin(left_out / (double)g->reader.positions.count, 1);
  double spare = g->bits - ur_space_bits(g->reader.problem->space);
  double rival = prior * exp2(-fmin(fmax(spare, 0), 100));
  return g->found_chance > 0 ? fmin(prior, rival / (rival + g->found_chance)) : prior;
}

static ur_status walk_positions(gf2 *g, ur_gf2_walk *walk, ur_diag *diag) {
  const ur_positions *positions = &g->reader.positions;
  walk->left_out = walk->postponed = 0;
  for (uint64_t number = 0; number < positions->count; number++) {
    ur_positions_set(g->state, positions, number);
    UR_TRY(ur_gf2_walk_from(walk, g->state, diag));
  }
  walk->left_out += g->unsolved;
  g->solved_down_to = walk->least_likelihood;
  return UR_OK;
}

static bool should_go_on(const gf2 *g, const ur_gf2_walk *walk) {
  ur_effort effort = g->reader.problem->effort;
  if (walk->postponed == 0 || effort == UR_EFFORT_LIKELY || ur_seconds() > walk->deadline ||
      walk->least_likelihood < 0x1p-200)
    return false;
  return effort == UR_EFFORT_EXHAUSTIVE || g->found_chance == 0 ||
         miss_chance(g, walk->left_out) > TOLERABLE_MISS;
}

// How long it takes to try every state, with no equation.
static double seconds_for_all(const gf2 *g) {
  size_t unknowns = g->reader.equations.unknowns;
  return unknowns > MOST_FREEDOM
             ? INFINITY
             : ur_coset_seconds((double)g->reader.positions.count, (unsigned)unknowns);
}

static ur_status try_all(ur_coverage *coverage, gf2 *g, ur_diag *diag) {
  ur_solution_space space;
  ur_status status = ur_equations_solve(&space, &g->reader.equations, MOST_FREEDOM, diag);
  for (uint64_t number = 0; number < g->reader.positions.count && status == UR_OK; number++) {
    ur_positions_set(g->state, &g->reader.positions, number);
    status = propose(g, &space, diag);
  }
  free(space.vectors.words);
  snprintf(coverage->detail, sizeof coverage->detail,
           "the draws can have gone too many ways, so every state was tried");
  return status;
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  gf2 *g = work;
  const ur_problem *problem = g->reader.problem;
  g->sink = sink;
  g->solved_down_to = INFINITY;
  double patience = problem->effort == UR_EFFORT_EXHAUSTIVE ? LONGEST_SECONDS : PATIENCE_SECONDS;
  bool may_try_all = problem->effort != UR_EFFORT_LIKELY && seconds_for_all(g) < patience;
  if (may_try_all)
    patience = seconds_for_all(g);
  ur_gf2_walk walk = {&g->reader, problem->entry_count, 2, ur_seconds() + patience,
                      solve,      .context = g};
  double left_out = INFINITY;
  do {
    UR_TRY(walk_positions(g, &walk, diag));
    left_out = fmin(left_out, walk.left_out); // The deadline may have cut the last pass short.
    walk.least_likelihood /= 16;
  } while (should_go_on(g, &walk));
  // The ways' chances are estimates, and with several solutions no spare bits cover their error.
  bool is_doubtful = sink->confirmed(sink->context) > 1 && seconds_for_all(g) < BRIEF_SECONDS;
  double tolerable = problem->effort == UR_EFFORT_EXHAUSTIVE || !g->found_chance || is_doubtful
                         ? 0
                         : TOLERABLE_MISS;
  if (may_try_all && left_out > 0 && miss_chance(g, left_out) >= tolerable)
    return try_all(coverage, g, diag);
  coverage->left_out = left_out > 0;
  coverage->miss_chance = miss_chance(g, left_out);
  snprintf(coverage->detail, sizeof coverage->detail,
           "solved %zu system%s from %zu entries, which left %zu of %zu bits to try", g->solves,
           g->solves == 1 ? "" : "s", walk.furthest, g->most_freedom, g->reader.equations.unknowns);
  return UR_OK;
}

// The entries before the first that was seen, which make no sample of the rest.
static size_t silent_start(const ur_problem *problem) {
  size_t count = 0;
  while (count < problem->entry_count && problem->entries[count].kind != UR_ENTRY_SEEN)
    count++;
  return count;
}

static ur_status take_measure(ur_gf2_walk *walk, const ur_gf2_path *path, ur_diag *diag) {
  (void)diag;
  gf2 *g = walk->context;
  const ur_equations *equations = &g->reader.equations;
  double rank = (double)(equations->reduced.rows + equations->put_off_count);
  size_t silent = silent_start(g->reader.problem);
  double share =
      (double)(path->entries - silent) / (double)(g->reader.problem->entry_count - silent);
  g->arrived = true;
  if (path->entries <= silent || !ur_gf2_stays_linear(&g->reader, path->cells))
    return UR_ERR_LIMIT;
  g->freedom = fmax((double)equations->unknowns - (is_large(g) ? rank / share : rank), 0);
  g->likeliest_chance = is_large(g) ? pow(path->chance, 1 / share) : path->chance;
  g->bits = is_large(g) ? path->bits / share : (path->bits + path->bits / share) / 2;
  g->bits += g->reader.positions.bits_ruled_out;
  return UR_OK;
}

static void describe(ur_plan *out, const gf2 *g) {
  const ur_positions *positions = &g->reader.positions;
  int length = snprintf(out->structure, sizeof out->structure, "linear over GF(2) in %zu bits",
                        g->reader.equations.unknowns);
  char *rest = out->structure + length;
  size_t room = sizeof out->structure - (size_t)length;
  if (positions->are_interchangeable)
    snprintf(rest, room, ", in a buffer whose positions all give the same sequences");
  else if (positions->count > 1)
    snprintf(rest, room, ", at each of %llu positions", (unsigned long long)positions->count);
}

// Follows the likeliest way from each position in turn, until one meets no contradiction.
static ur_status measure(gf2 *g, ur_gf2_walk *walk, ur_diag *diag) {
  const ur_positions *positions = &g->reader.positions;
  for (uint64_t number = 0; number < positions->count && !g->arrived; number++) {
    ur_positions_set(g->state, positions, positions->count - 1 - number);
    UR_TRY(ur_gf2_walk_from(walk, g->state, diag));
  }
  return UR_OK;
}

static ur_status plan(ur_plan *out, const ur_problem *problem, ur_diag *diag) {
  if (!ur_space_is_states(problem->space) || problem->entry_count == 0)
    return UR_OK;
  gf2 *g = out->work = calloc(1, sizeof *g);
  if (!g || !(g->state = calloc(problem->space->axes.count, sizeof *g->state)))
    return ur_fail_memory(diag);
  UR_TRY(ur_gf2_reader_init(&g->reader, problem, diag));
  ur_gf2_walk walk = {&g->reader, problem->entry_count, 2, 0, take_measure, .context = g};
  size_t sampled = silent_start(problem) + SAMPLED_ENTRIES;
  if (is_large(g) && walk.most_entries > sampled)
    walk.most_entries = sampled;
  UR_TRY(measure(g, &walk, diag));
  bool lost_at_once = !g->arrived && walk.furthest == 0 && walk.left_out > 2 * walk.postponed;
  if (lost_at_once || g->freedom == (double)g->reader.equations.unknowns)
    return UR_ERR_LIMIT;
  if (!problem->is_literal)
    UR_TRY(ur_positions_merge(&g->reader.positions, problem, diag));
  double positions = (double)g->reader.positions.count;
  double entries = (double)(is_large(g) ? problem->entry_count : walk.furthest);
  out->seconds = positions * (fmin(entries, 1e5) * ENTRY_SECONDS +
                              pow((double)g->reader.equations.unknowns, 3) * ELIMINATION_SECONDS);
  // Only solving tells how much of a large state is left free.
  if (!is_large(g))
    out->seconds += ur_coset_seconds(positions, (unsigned)g->freedom);
  if (g->arrived)
    out->seconds /= g->likeliest_chance; // As many ways have to be tried, at the least.
  out->bits_observed =
      is_large(g) && g->freedom == 0 ? fmax(g->bits, ur_space_bits(problem->space)) : g->bits;
  describe(out, g);
  return UR_OK;
}

static void release(void *work) {
  gf2 *g = work;
  ur_gf2_reader_release(&g->reader);
  free(g->state);
  free(g);
}

const ur_method ur_method_gf2 = {"gf2", plan, run, release, NULL};
