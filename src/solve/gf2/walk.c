#include "solve/gf2/walk.h"

#include <math.h>

#include "base/workers.h"

enum {
  // So little freedom is quicker to try than to narrow, once equations have begun to repeat.
  SLIGHT_FREEDOM = 6,
  FEW_REPEATS = 128,
  MANY_REPEATS = 4096,
  MOST_EQUATIONS_AN_UNKNOWN = 3,
  DEEPEST_FORK = 200,
};

static bool has_enough(const ur_equations *e) {
  size_t freedom = e->unknowns - e->reduced.rows;
  if (e->unknowns > UR_MOST_SMALL_UNKNOWNS &&
      e->reduced.rows + e->put_off_count + e->redundant_count >=
          MOST_EQUATIONS_AN_UNKNOWN * e->unknowns)
    return true;
  return freedom == 0 || e->fruitless >= (freedom <= SLIGHT_FREEDOM ? FEW_REPEATS : MANY_REPEATS);
}

static size_t cell_bytes(const ur_gf2_walk *w) {
  return w->reader->tracer.program->global_end * sizeof(ur_term);
}

static ur_status follow(ur_gf2_walk *w, ur_gf2_path path, unsigned depth, ur_diag *diag);

static double likelihood_after(const ur_gf2_path *path, const ur_ways *ways, size_t index) {
  return path->likelihood * (ways->list.items[index].share / ways->list.items[0].share);
}

// UR_NO if the way is impossible or is left out.
static ur_status take_way(ur_gf2_walk *w, ur_gf2_path *path, const ur_ways *ways, size_t index,
                          bool may_follow, ur_diag *diag) {
  const ur_way *way = &ways->list.items[index];
  path->chance *= way->share;
  path->likelihood = likelihood_after(path, ways, index);
  path->has_forked |= index > 0;
  if (may_follow || index == 0)
    UR_TRY(ur_gf2_require(w->reader, &way->facts, diag));
  if (!way->after || !may_follow) {
    w->left_out += fmax(path->chance, 0x1p-1000);
    w->postponed += way->after ? path->chance : 0;
    return UR_NO;
  }
  memcpy(path->cells, way->after, cell_bytes(w));
  path->bits -= log2(ur_facts_chance(&w->reader->graph, &way->facts));
  path->entries++;
  return UR_OK;
}

static ur_status follow_rarer_way(ur_gf2_walk *w, ur_gf2_path path, const ur_ways *ways,
                                  size_t index, unsigned depth, ur_diag *diag) {
  double likelihood = likelihood_after(&path, ways, index);
  bool may_follow =
      likelihood >= w->least_likelihood && depth < DEEPEST_FORK && ur_seconds() < w->deadline;
  ur_equations before = w->reader->equations;
  path.cells = malloc(cell_bytes(w));
  ur_status status =
      path.cells ? take_way(w, &path, ways, index, may_follow, diag) : ur_fail_memory(diag);
  if (status == UR_OK)
    status = follow(w, path, depth + 1, diag);
  free(path.cells);
  ur_equations_undo(&w->reader->equations, &before);
  return status == UR_NO ? UR_OK : status;
}

// Sets *stuck if the entry cannot be traced; the path then stays where it is.
static ur_status take_entry(bool *stuck, ur_gf2_walk *w, ur_gf2_path *path, unsigned depth,
                            ur_diag *diag) {
  const ur_entry *entry = &w->reader->problem->entries[path->entries];
  ur_ways ways = {0};
  ur_status status = entry->kind == UR_ENTRY_SKIP
                         ? ur_gf2_skip(path->cells, w->reader, entry, diag)
                         : ur_gf2_ways(&ways, w->reader, path->cells, entry, diag);
  *stuck = status == UR_ERR_LIMIT || status == UR_ERR_BUDGET;
  for (size_t i = 1; i < ways.list.count && status == UR_OK; i++)
    status = follow_rarer_way(w, *path, &ways, i, depth, diag);
  if (status == UR_OK && entry->kind == UR_ENTRY_SKIP)
    path->entries++;
  else if (status == UR_OK)
    status = ways.list.count ? take_way(w, path, &ways, 0, true, diag) : UR_NO;
  ur_ways_release(&ways);
  return *stuck ? UR_OK : status;
}

// UR_NO if the line ends before it arrives.
static ur_status follow(ur_gf2_walk *w, ur_gf2_path path, unsigned depth, ur_diag *diag) {
  const ur_equations *equations = &w->reader->equations;
  for (bool stuck = false; !stuck && path.entries < w->most_entries && !has_enough(equations);) {
    ur_work work = {"GF(2) equations", (double)path.entries, (double)w->most_entries, 0};
    UR_TRY(ur_host_poll(w->reader->problem->host, work, diag));
    UR_TRY(take_entry(&stuck, w, &path, depth, diag));
    path.is_stuck = stuck;
    w->furthest = path.entries > w->furthest ? path.entries : w->furthest;
    stuck |= !ur_gf2_stays_linear(w->reader, path.cells);
  }
  return w->arrive(w, &path, diag);
}

ur_status ur_gf2_walk_from(ur_gf2_walk *w, const ur_value *state, ur_diag *diag) {
  ur_gf2_path path = {malloc(cell_bytes(w)), .chance = 1, .likelihood = 1};
  if (!path.cells)
    return ur_fail_memory(diag);
  ur_equations before = w->reader->equations;
  ur_gf2_start(path.cells, w->reader, state);
  ur_status status = ur_graph_check(&w->reader->graph, diag);
  if (status == UR_OK)
    status = follow(w, path, 0, diag);
  ur_equations_undo(&w->reader->equations, &before);
  free(path.cells);
  return status == UR_NO ? UR_OK : status;
}
