#include "solve/ways.h"

#include "base/workers.h"

enum { MOST_TRACES = 128, MOST_TURNS = 1000 };

// A route this much rarer than the ones that fit is left unfollowed.
static const double NEGLIGIBLE = 0x1p-44;
// An entry that takes longer than this counts as one that cannot be traced.
static const double LONGEST_SECONDS = 2;
// A side likelier than this says too little to be worth a fact on an unfollowed route.
static const double UNREMARKABLE = 0.9;

// A route is a list of decisions at forks, from the last back to the first.
typedef struct route {
  const struct route *earlier;
  uint32_t length;
  bool takes, in_loop; // The side of this fork; whether any fork so far decided a loop's turn.
  ur_term holds;
  double own_chance, chance; // Of this decision; of all of them.
} route;

typedef struct {
  ur_ways *ways;
  ur_tracer *tracer;
  ur_stop stop;
  UR_LIST(const route *) open;     // Routes that no trace has taken yet.
  UR_LIST(const route *) scripted; // The start of the route being traced, in order.
  const route *taken;
  double traced, fitting; // Chances of the routes traced, and of those that can fit.
  ur_status status;
  double deadline;
} finder;

ur_term ur_entry_condition(ur_graph *graph, const ur_entry *entry, ur_term value) {
  if (entry->kind != UR_ENTRY_SEEN)
    return UR_TRUE;
  ur_term within = ur_term_within(graph, value, entry->keys);
  return entry->excluded ? ur_term_not(graph, within) : within;
}

static double chance_of(finder *f, ur_term condition, bool *exact) {
  ur_facts facts = {0};
  if (f->status == UR_OK)
    f->status = ur_facts_require(&facts, f->tracer->graph, condition, f->stop, NULL);
  double chance = ur_facts_chance(f->tracer->graph, &facts);
  *exact = !facts.dropped && chance < 1;
  ur_facts_release(&facts);
  return chance;
}

// Facts overstate a chance when they drop something, so the side that drops nothing is believed.
// A side gets 0 only if it is proved impossible.
static void weigh_sides(double chances[2], finder *f, const ur_term sides[2]) {
  bool exact[2] = {false, false};
  for (int i = 0; i < 2; i++)
    chances[i] = chance_of(f, sides[i], &exact[i]);
  int rarer = chances[1] < chances[0];
  if (chances[rarer] == 0 || exact[rarer] || chances[rarer] < 0.5)
    chances[!rarer] = 1 - chances[rarer];
  else
    chances[0] = chances[1] = 0.5;
}

static const route *extend(finder *f, const ur_fork *fork, bool takes, ur_term holds,
                           double chance) {
  const route *earlier = f->taken;
  route step = {earlier, earlier->length + 1,     takes, earlier->in_loop || fork->repeats, holds,
                chance,  earlier->chance * chance};
  const route *longer = ur_arena_copy(&f->ways->arena, &step, sizeof step);
  if (!longer)
    f->status = UR_ERR_MEMORY;
  return longer ? longer : earlier;
}

// Follows the script, then the likelier side of each fork, and notes the other side as open.
static ur_fork_choice choose(void *context, const ur_fork *fork) {
  finder *f = context;
  if (f->taken->length < f->scripted.count) {
    f->taken = f->scripted.items[f->taken->length];
    return f->taken->takes ? UR_FORK_TAKE : UR_FORK_AVOID;
  }
  ur_term sides[2] = {ur_term_not(f->tracer->graph, fork->condition), fork->condition};
  double chances[2];
  weigh_sides(chances, f, sides);
  bool gone_far = fork->repeats && (fork->turn >= MOST_TURNS || f->taken->chance < NEGLIGIBLE);
  bool takes = chances[1] > chances[0] && !gone_far && f->status == UR_OK;
  if (chances[!takes] > 0 &&
      !UR_LIST_PUSH(&f->open, extend(f, fork, !takes, sides[!takes], chances[!takes])))
    f->status = UR_ERR_MEMORY;
  f->taken = extend(f, fork, takes, sides[takes], chances[takes]);
  return takes ? UR_FORK_TAKE : UR_FORK_AVOID;
}

// Adds the way unless its facts contradict each other. With no `after`, `share` is the caller's.
static ur_status add_way(finder *f, ur_way way, const route *path, ur_term outcome, ur_diag *diag) {
  const ur_graph *graph = f->tracer->graph;
  if (ur_seconds() > f->deadline)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "this entry has too many ways to come about");
  ur_status status = ur_graph_check(graph, diag);
  if (status == UR_OK)
    status = ur_facts_require(&way.facts, graph, outcome, f->stop, diag);
  for (const route *r = path; r->length && status == UR_OK && !way.facts.impossible; r = r->earlier)
    if (way.after || r->own_chance < UNREMARKABLE)
      status = ur_facts_require(&way.facts, graph, r->holds, f->stop, diag);
  if (status == UR_OK && !way.facts.impossible) {
    if (way.after) {
      way.share = ur_facts_chance(graph, &way.facts);
      way.share = way.share < path->chance ? way.share : path->chance;
      f->fitting += path->chance;
    }
    if (UR_LIST_PUSH(&f->ways->list, way))
      return UR_OK;
    status = ur_fail_memory(diag);
  }
  ur_facts_release(&way.facts);
  return status;
}

static ur_status follow(finder *f, const route *start, const ur_term *before, const ur_entry *entry,
                        ur_diag *diag) {
  ur_tracer *tracer = f->tracer;
  uint32_t cell_count = tracer->program->global_end;
  ur_term *after = ur_arena_array(&f->ways->arena, cell_count, sizeof *after);
  if (!after || !UR_LIST_RESERVE(&f->scripted, start->length))
    return ur_fail_memory(diag);
  f->scripted.count = start->length;
  for (f->taken = start; f->taken->length; f->taken = f->taken->earlier)
    f->scripted.items[f->taken->length - 1] = f->taken;
  for (uint32_t i = 0; i < cell_count; i++)
    ur_tracer_set_cell(tracer, i, before[i]);
  tracer->stopped = UR_FALSE;
  ur_term value = UR_NO_TERM;
  UR_TRY(ur_trace(&value, tracer, entry->expr, diag));
  if (f->status != UR_OK)
    return ur_fail_memory(diag);
  for (uint32_t i = 0; i < cell_count; i++)
    after[i] = ur_tracer_cell(tracer, i);
  f->traced += f->taken->chance;
  ur_term fits = ur_entry_condition(tracer->graph, entry, value);
  ur_term outcome = ur_term_and(tracer->graph, fits, ur_term_not(tracer->graph, tracer->stopped));
  return add_way(f, (ur_way){.after = after}, f->taken, outcome, diag);
}

// The likeliest open route, if it is worth following.
static const route *take_open_route(finder *f) {
  size_t best = 0;
  for (size_t i = 1; i < f->open.count; i++)
    if (f->open.items[i]->chance > f->open.items[best]->chance)
      best = i;
  if (f->open.count == 0)
    return NULL;
  // Until something fits, only a loop is given up: `a && b && c` fits on its rarest route alone.
  double yardstick = f->fitting > 0 ? f->fitting : f->open.items[best]->in_loop ? 0x1p-16 : 0;
  if (f->open.items[best]->chance < NEGLIGIBLE * yardstick)
    return NULL;
  const route *likeliest = f->open.items[best];
  f->open.items[best] = f->open.items[--f->open.count];
  return likeliest;
}

static double total_share(const ur_ways *ways) {
  double total = 0;
  for (size_t i = 0; i < ways->list.count; i++)
    total += ways->list.items[i].share;
  return total;
}

static int by_share(const void *a, const void *b) {
  double x = ((const ur_way *)a)->share;
  double y = ((const ur_way *)b)->share;
  return (x < y) - (x > y);
}

static ur_status find_all(finder *f, const ur_term *before, const ur_entry *entry, ur_diag *diag) {
  static const route beginning = {.chance = 1};
  ur_ways *ways = f->ways;
  const route *next = &beginning;
  for (int traces = 1; next; traces++) {
    UR_TRY(follow(f, next, before, entry, diag));
    next = traces < MOST_TRACES ? take_open_route(f) : NULL;
  }
  // An unfollowed route is taken to fit as often as the followed ones do.
  double fit_chance = ways->list.count && f->traced > 0 ? total_share(ways) / f->traced : 1;
  for (size_t i = 0; i < f->open.count; i++) {
    const route *open = f->open.items[i];
    UR_TRY(add_way(f, (ur_way){.share = open->chance * fit_chance}, open, UR_TRUE, diag));
  }
  double total = total_share(ways);
  for (size_t i = 0; i < ways->list.count; i++)
    ways->list.items[i].share =
        total > 0 ? ways->list.items[i].share / total : 1 / (double)ways->list.count;
  if (ways->list.count > 1)
    qsort(ways->list.items, ways->list.count, sizeof(ur_way), by_share);
  return UR_OK;
}

ur_status ur_ways_find(ur_ways *out, ur_tracer *tracer, const ur_term *before,
                       const ur_entry *entry, ur_stop stop, ur_diag *diag) {
  *out = (ur_ways){0};
  finder f = {
      .ways = out, .tracer = tracer, .stop = stop, .deadline = ur_seconds() + LONGEST_SECONDS};
  tracer->choose = choose;
  tracer->context = &f;
  ur_status status = find_all(&f, before, entry, diag);
  tracer->choose = NULL;
  tracer->context = NULL;
  UR_LIST_FREE(&f.open);
  UR_LIST_FREE(&f.scripted);
  return status;
}

void ur_ways_release(ur_ways *ways) {
  for (size_t i = 0; i < ways->list.count; i++)
    ur_facts_release(&ways->list.items[i].facts);
  UR_LIST_FREE(&ways->list);
  ur_arena_release(&ways->arena);
}
