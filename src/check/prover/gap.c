// Looks for a wanted point that has no witness. Few points are gone through; of many, those that a
// recipe reaches are struck off until none is left or one has no witness.
#include "check/prover/gap.h"

#include "base/workers.h"
#include "check/prover/boxes.h"
#include "check/prover/flatten.h"

enum { FEW_POINTS = 1024, MOST_RECIPES = 16, VERSIONS = 3 };
#define COUNTING_WORK 3e5
#define WORK_A_SECOND 1e8

// With loops, a witness comes from some turns of them, and its absence from their summary.
static const uint32_t version_turns[VERSIONS] = {4, 0, 66};

typedef struct {
  ur_gap_space space;
  ur_term reached;
  ur_reach versions[VERSIONS]; // Made when first needed.
  bool has_loops;
  ur_reach *witnessed; // The version that reached the latest point, or NULL.
  bool found, doubtful;
  size_t points;
  ur_status status; // Of the walk through the points.
} gap_search;

// Leaves it empty if it is too large.
static ur_status make_version(gap_search *g, size_t version) {
  if (g->versions[version].axes)
    return UR_OK;
  ur_prover *prover = g->space.prover;
  ur_flattening how = {.turns = version_turns[version], .looks_back = true};
  if (!how.turns)
    UR_TRY(ur_prover_bound_loops(prover, g->reached, g->space.diag));
  ur_term copy = UR_NO_TERM;
  UR_TRY(ur_flatten_condition(&copy, &how, prover, g->reached, g->space.diag));
  g->has_loops = how.has_loops;
  return copy ? ur_reach_init(&g->versions[version], &g->space, copy) : UR_OK;
}

static ur_status examine_point(gap_search *g) {
  UR_TRY(ur_host_poll(g->space.prover->host, (ur_work){.task = "checking"}, g->space.diag));
  g->witnessed = NULL;
  for (size_t i = 0; i < VERSIONS && (i == 0 || g->has_loops); i++) {
    UR_TRY(make_version(g, i));
    ur_verdict verdict = UR_GAVE_UP;
    if (g->versions[i].axes)
      UR_TRY(ur_reach_point(&verdict, &g->versions[i], &g->space));
    g->found = verdict == UR_PROVED_IMPOSSIBLE && (!g->has_loops || !version_turns[i]);
    if (verdict == UR_FOUND_POSSIBLE && version_turns[i])
      g->witnessed = &g->versions[i];
    if (g->found || g->witnessed)
      break;
  }
  return UR_OK;
}

static bool count_point(void *context, const ur_slice *slice) {
  (void)slice;
  return ++((gap_search *)context)->points <= FEW_POINTS;
}

static bool take_point(void *context, const ur_slice *slice) {
  gap_search *g = context;
  for (size_t i = 0; i < slice->inputs.count; i++)
    g->space.point[i] = slice->values[slice->inputs.items[i]];
  g->status = examine_point(g);
  g->doubtful |= !g->witnessed;
  return g->status == UR_OK && !g->found && ur_seconds() < g->space.prover->deadline;
}

// Sets *complete if `take` saw every point where `open` holds.
static ur_status walk(bool *complete, gap_search *g, ur_term open, double work,
                      bool (*take)(void *context, const ur_slice *slice)) {
  ur_slice slice;
  g->status = ur_gap_slice(&slice, &g->space, open);
  ur_box_search search = {.work = work, .take = take, .context = g};
  *complete = g->status == UR_OK && ur_search_boxes(&search, &slice);
  ur_slice_release(&slice);
  return g->status;
}

// Takes from *open the points that recipes reach.
static ur_status strike_off(ur_term *open, gap_search *g) {
  ur_prover *prover = g->space.prover;
  ur_graph *flat = &prover->flat;
  for (int round = 0; round < MOST_RECIPES; round++) {
    ur_verdict verdict = UR_GAVE_UP;
    UR_TRY(ur_prover_decide(&verdict, prover, *open, prover->seconds / 2, g->space.diag));
    if (verdict == UR_PROVED_IMPOSSIBLE)
      *open = UR_FALSE;
    if (verdict != UR_FOUND_POSSIBLE)
      break;
    for (size_t i = 0; i < g->space.outer.count; i++)
      g->space.point[i] = ur_prover_model_value(prover, ur_node_of(flat, g->space.outer.items[i]));
    UR_TRY(examine_point(g));
    if (!g->witnessed)
      break;
    ur_term covered = UR_NO_TERM;
    UR_TRY(ur_reach_generalise(&covered, g->witnessed, &g->space, *open));
    ur_term left = ur_term_and(flat, *open, ur_term_not(flat, covered));
    if (flat->status != UR_OK)
      break;
    *open = left;
  }
  return UR_OK;
}

static ur_status search(ur_verdict *out, gap_search *g, ur_term wanted) {
  ur_prover *prover = g->space.prover;
  ur_term open = UR_NO_TERM;
  ur_flattening how = {0};
  UR_TRY(ur_flatten_condition(&open, &how, prover, wanted, g->space.diag));
  if (!open || how.has_loops || prover->flat.status != UR_OK)
    return UR_OK;
  bool complete = false;
  if (!prover->solver_only)
    UR_TRY(walk(&complete, g, open, COUNTING_WORK, count_point));
  ur_term left = open;
  if (!complete)
    UR_TRY(strike_off(&left, g));
  // Recipes that left some points would only slow the walk.
  if (!g->found)
    UR_TRY(walk(&complete, g, left == UR_FALSE ? left : open, WORK_A_SECOND * prover->seconds,
                take_point));
  if (g->found)
    *out = UR_FOUND_POSSIBLE;
  else if (complete && !g->doubtful)
    *out = UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

static int by_number(const void *a, const void *b) {
  return (*(const ur_term *)a > *(const ur_term *)b) - (*(const ur_term *)a < *(const ur_term *)b);
}

static ur_status list_outer(ur_gap_space *space, const ur_term *outer, size_t count,
                            const ur_term conditions[2]) {
  bool *needed = NULL;
  UR_TRY(ur_prover_needed(&needed, space->prover, conditions, 2, space->diag));
  space->point = calloc(count + 1, sizeof *space->point);
  bool ok = space->point && UR_LIST_RESERVE(&space->outer, count + 1);
  for (size_t i = 0; ok && i < count; i++) {
    if (needed[outer[i]])
      space->outer.items[space->outer.count++] = ur_prover_flat_input(space->prover, outer[i]);
    needed[outer[i]] = false;
  }
  free(needed);
  if (!ok)
    return ur_fail_memory(space->diag);
  qsort(space->outer.items, space->outer.count, sizeof(ur_term), by_number);
  return UR_OK;
}

static void report_point(ur_value *inputs, const ur_gap_space *space) {
  for (size_t i = 0; i < space->prover->flat_inputs.count; i++)
    for (size_t axis = 0; axis < space->outer.count; axis++)
      if (space->prover->flat_inputs.items[i] == space->outer.items[axis])
        inputs[i] = space->point[axis];
}

ur_status ur_prover_find_gap(ur_verdict *out, ur_value *inputs, ur_prover *prover,
                             const ur_term *outer, size_t outer_count, ur_term wanted,
                             ur_term reached, ur_diag *diag) {
  *out = UR_GAVE_UP;
  UR_TRY(ur_prover_begin(inputs, prover, diag));
  if (ur_node_of(prover->graph, reached)->loop)
    return UR_OK;
  gap_search g = {{prover, .diag = diag}, .reached = reached};
  ur_status status = list_outer(&g.space, outer, outer_count, (ur_term[]){wanted, reached});
  if (status == UR_OK)
    status = search(out, &g, wanted);
  if (*out == UR_FOUND_POSSIBLE)
    report_point(inputs, &g.space);
  for (size_t i = 0; i < VERSIONS; i++)
    ur_reach_release(&g.versions[i]);
  UR_LIST_FREE(&g.space.outer);
  free(g.space.point);
  return ur_prover_end(prover, status, diag);
}
