#include "sweep/walk/needs.h"

#include "term/range.h"

enum {
  MOST_TRACED_STEPS = 1 << 12,
  MOST_TRIED_FORKS = 16, // In one entry.
  MOST_TRIALS = 96,      // In all.
  // A kept loop would carry a larger state, and index it by a term. So its loops are unrolled.
  MOST_LOOPING_CELLS = 16,
  MOST_UNROLLED_TURNS = 12,
};

// Below this, replaying a fork's candidates is cheaper than following it in every lane.
static const double RARE = 1.0 / 2000;
// What ur_sampler_estimate gives when no sample holds and it knows no more.
static const double UNSEEN = 1.0 / 250;

// An entry that more candidates than this pass tells little.
static const double WEAK = 0.55;

// One trace of an entry.
typedef struct {
  ur_needs *needs;
  // For the forks that are no loop's, in order. UR_FORK_MERGE leaves the choice to their chances.
  ur_fork_choice forced[MOST_TRIED_FORKS];
  size_t forks;
  ur_term *cells_before;
  size_t escapes_before, needs_before;
  ur_status status;
  ur_diag *diag;
} attempt;

static ur_term no_turns(ur_graph *graph) { return ur_term_constant(graph, UR_UINT_TYPE(32), 0); }

static ur_status add_need(ur_needs *needs, ur_term holds, ur_diag *diag) {
  return UR_LIST_PUSH(&needs->list, (ur_need){holds, needs->escapes.count}) ? UR_OK
                                                                            : ur_fail_memory(diag);
}

// Adds an escape if `side` is rare, or else if it `must`.
static bool escapes_by(attempt *a, ur_term side, bool must) {
  ur_estimate estimate;
  if (a->status == UR_OK)
    a->status = ur_sampler_estimate(&estimate, a->needs->sampler, side, UR_ALL_SAMPLES, a->diag);
  if (a->status != UR_OK)
    return true;
  if (!must && estimate.chance > RARE && !(estimate.is_guess && estimate.chance < UNSEEN))
    return false;
  if (!UR_LIST_PUSH(&a->needs->escapes, (ur_escape){side, side, estimate.chance}))
    a->status = ur_fail_memory(a->diag);
  return true;
}

static ur_fork_choice choose(void *context, const ur_fork *fork) {
  attempt *a = context;
  ur_tracer *tracer = a->needs->tracer;
  ur_term followed = a->needs->followed;
  if (followed &&
      (followed == fork->condition || followed == ur_term_not(tracer->graph, fork->condition)))
    return followed == fork->condition ? UR_FORK_TAKE : UR_FORK_AVOID;
  if (fork->repeats) {
    if (escapes_by(a, fork->condition, fork->turn >= MOST_UNROLLED_TURNS))
      return UR_FORK_AVOID;
    return tracer->program->state_end > MOST_LOOPING_CELLS ? UR_FORK_MERGE : UR_FORK_KEEP_LOOP;
  }
  ur_term opposite = ur_term_not(tracer->graph, fork->condition);
  ur_fork_choice forced = a->forks < MOST_TRIED_FORKS ? a->forced[a->forks] : UR_FORK_MERGE;
  a->forks++;
  if (forced != UR_FORK_MERGE) {
    if (a->status == UR_OK)
      a->status = add_need(a->needs, forced == UR_FORK_TAKE ? fork->condition : opposite, a->diag);
    return forced;
  }
  if (escapes_by(a, fork->condition, false))
    return UR_FORK_AVOID;
  return escapes_by(a, opposite, false) ? UR_FORK_TAKE : UR_FORK_MERGE;
}

static ur_status trace_with(ur_term *out, attempt *a, const ur_expr *expr) {
  ur_tracer *tracer = a->needs->tracer;
  tracer->choose = choose;
  tracer->context = a;
  ur_status status = ur_trace(out, tracer, expr, a->diag);
  tracer->choose = NULL;
  return a->status == UR_OK ? status : a->status;
}

// Traces the entry from its start. *fits holds where it is accepted.
static ur_status trace_entry(ur_term *fits, attempt *a, const ur_entry *entry) {
  ur_tracer *tracer = a->needs->tracer;
  ur_graph *graph = tracer->graph;
  for (uint32_t i = 0; i < tracer->program->global_end; i++)
    ur_tracer_set_cell(tracer, i, a->cells_before[i]);
  tracer->stopped = UR_FALSE;
  tracer->turns = no_turns(graph);
  a->needs->escapes.count = a->escapes_before;
  a->needs->list.count = a->needs_before;
  a->forks = 0;
  ur_term value;
  UR_TRY(trace_with(&value, a, entry->expr));
  *fits = ur_term_not(graph, tracer->stopped);
  if (entry->kind == UR_ENTRY_SEEN && value != UR_NO_TERM) {
    ur_term within = ur_term_within(graph, value, entry->keys);
    *fits = ur_term_and(graph, *fits, entry->excluded ? ur_term_not(graph, within) : within);
  }
  return ur_graph_check(graph, a->diag);
}

// Whether the entry surely fails, and comes to an end, when the fork goes this way.
static ur_status is_fatal(bool *out, attempt *a, const ur_entry *entry, size_t fork,
                          ur_fork_choice choice) {
  ur_needs *needs = a->needs;
  ur_term fits;
  needs->trials++;
  a->forced[fork] = choice;
  UR_TRY(trace_entry(&fits, a, entry));
  a->forced[fork] = UR_FORK_MERGE;
  *out = fits == UR_FALSE && a->forks > fork &&
         needs->list.items[needs->list.count - 1].escapes == needs->escapes.count &&
         needs->tracer->turns == no_turns(needs->tracer->graph);
  return UR_OK;
}

// Where one side of a fork can only fail, as in `a() && b()`, the other is needed. Later draws then
// come from a known step.
static ur_status trace_past_fatal_forks(ur_term *fits, attempt *a, const ur_entry *entry) {
  UR_TRY(trace_entry(fits, a, entry));
  if (!a->forks || entry->kind != UR_ENTRY_SEEN)
    return UR_OK;
  size_t forks = a->forks;
  for (size_t fork = 0; fork < forks && fork < MOST_TRIED_FORKS && a->needs->trials < MOST_TRIALS;
       fork++) {
    bool fatal;
    UR_TRY(is_fatal(&fatal, a, entry, fork, UR_FORK_AVOID));
    ur_fork_choice needed = UR_FORK_TAKE;
    if (!fatal) {
      UR_TRY(is_fatal(&fatal, a, entry, fork, UR_FORK_TAKE));
      needed = UR_FORK_AVOID;
    }
    if (fatal)
      a->forced[fork] = needed;
    // A rare side was not traced before, and may hold more forks.
    if (fatal && fork + 1 == forks) {
      UR_TRY(trace_entry(fits, a, entry));
      forks = a->forks;
    }
  }
  return trace_entry(fits, a, entry);
}

// One escape for each loop in the sum. Every later test then waits for the loop to end, even one
// that reads nothing from it.
static ur_status escape_long_loops(ur_needs *needs, ur_term turns, ur_diag *diag) {
  ur_graph *graph = needs->tracer->graph;
  ur_node node = *ur_node_of(graph, turns);
  if (node.kind == UR_TERM_OP) {
    UR_TRY(escape_long_loops(needs, node.a, diag));
    return escape_long_loops(needs, node.b, diag);
  }
  if (node.kind != UR_TERM_RESULT)
    return UR_OK;
  uint64_t budget = needs->most_turns ? needs->most_turns : needs->problem->start->budget;
  ur_range too_many = {budget < INT32_MAX ? budget : INT32_MAX, UINT32_MAX};
  ur_escape escape = {ur_term_within(graph, turns, too_many),
                      ur_loop_of(graph, node.count)->entered, 0};
  return UR_LIST_PUSH(&needs->escapes, escape) ? UR_OK : ur_fail_memory(diag);
}

static ur_status end_run(ur_needs *needs, ur_term fits, ur_diag *diag) {
  ur_tracer *tracer = needs->tracer;
  UR_TRY(escape_long_loops(needs, tracer->turns, diag));
  tracer->turns = no_turns(tracer->graph);
  tracer->stopped = UR_FALSE;
  return add_need(needs, fits, diag);
}

ur_status ur_needs_of_run(ur_needs *needs, ur_diag *diag) {
  return end_run(needs, ur_term_not(needs->tracer->graph, needs->tracer->stopped), diag);
}

ur_status ur_needs_of_value(ur_term *out, ur_needs *needs, const ur_expr *expr, ur_diag *diag) {
  attempt a = {needs, .diag = diag};
  UR_TRY(trace_with(out, &a, expr));
  return ur_needs_of_run(needs, diag);
}

static ur_status refuse_skip(const ur_entry *skip, ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_LIMIT, skip->span, "a kernel cannot take this skip");
}

static ur_term mapped(ur_graph *graph, ur_term state, ur_affine map, ur_u128 modulus) {
  ur_term product = ur_term_with(graph, UR_OP_MUL, state, map.multiplier);
  ur_term sum = ur_term_with(graph, UR_OP_ADD, product, map.increment);
  return ur_term_with(graph, UR_OP_AND, sum, modulus - 1);
}

// For one state cell that is affine modulo a power of two. The stream read the step under one
// setting of the params, so a trace must show that its map holds here.
static ur_status trace_jump(ur_needs *needs, const ur_entry *skip, ur_diag *diag) {
  const ur_problem *problem = needs->problem;
  ur_tracer *tracer = needs->tracer;
  ur_graph *graph = tracer->graph;
  ur_affine map;
  ur_u128 modulus;
  if (tracer->program->state_end != 1 || ur_expr_effects(problem->step) & UR_WRITES_GLOBALS ||
      ur_stream_affine(&map, &modulus, problem->stream, NULL) != UR_OK ||
      !ur_is_power_of_two(modulus))
    return refuse_skip(skip, diag);
  ur_term state = ur_tracer_cell(tracer, 0);
  ur_node node = *ur_node_of(graph, state);
  ur_range residues = ur_full_range(node.type);
  if (modulus - 1 < residues.high)
    residues = (ur_range){ur_key(node.type, 0), ur_key(node.type, modulus - 1)};
  ur_term any = ur_term_input(graph, node.type, ur_range_hull(residues, node.range));
  ur_tracer_set_cell(tracer, 0, any);
  UR_TRY(ur_trace(NULL, tracer, problem->step, diag));
  if (ur_tracer_cell(tracer, 0) != mapped(graph, any, map, modulus) ||
      tracer->stopped != UR_FALSE || tracer->turns != no_turns(graph))
    return refuse_skip(skip, diag);
  map = ur_affine_power(map, skip->least_steps, modulus);
  ur_tracer_set_cell(tracer, 0, mapped(graph, state, map, modulus));
  return UR_OK;
}

static ur_status trace_skip(attempt *a, const ur_entry *skip) {
  const ur_expr *step = a->needs->problem->step;
  if (!step || skip->least_steps != skip->most_steps)
    return refuse_skip(skip, a->diag);
  if (skip->least_steps > MOST_TRACED_STEPS)
    return trace_jump(a->needs, skip, a->diag);
  for (ur_u128 i = 0; i < skip->least_steps; i++)
    UR_TRY(trace_with(NULL, a, step));
  return ur_needs_of_run(a->needs, a->diag);
}

ur_status ur_needs_of_entry(ur_needs *needs, const ur_entry *entry, ur_diag *diag) {
  ur_tracer *tracer = needs->tracer;
  attempt a = {needs, .escapes_before = needs->escapes.count, .needs_before = needs->list.count,
               .diag = diag};
  if (entry->kind == UR_ENTRY_SKIP)
    return trace_skip(&a, entry);
  a.cells_before = calloc(tracer->program->global_end + 1, sizeof *a.cells_before);
  if (!a.cells_before)
    return ur_fail_memory(diag);
  for (uint32_t i = 0; i < tracer->program->global_end; i++)
    a.cells_before[i] = ur_tracer_cell(tracer, i);
  ur_term fits;
  ur_status status = trace_past_fatal_forks(&fits, &a, entry);
  free(a.cells_before);
  return status == UR_OK ? end_run(needs, fits, diag) : status;
}

// Whether the entry leaves the cells as they were on every path, the rare ones too.
static ur_status restores_cells(bool *out, ur_tracer *tracer, const ur_entry *entry,
                                ur_diag *diag) {
  uint32_t count = tracer->program->global_end;
  ur_term before[MOST_LOOPING_CELLS];
  *out = entry->kind == UR_ENTRY_SEEN && count <= MOST_LOOPING_CELLS;
  if (!*out)
    return UR_OK;
  for (uint32_t i = 0; i < count; i++)
    before[i] = ur_tracer_cell(tracer, i);
  UR_TRY(ur_trace(NULL, tracer, entry->expr, diag));
  for (uint32_t i = 0; i < count; i++) {
    *out &= ur_tracer_cell(tracer, i) == before[i];
    ur_tracer_set_cell(tracer, i, before[i]);
  }
  return UR_OK;
}

ur_status ur_needs_unless_idle(ur_needs *needs, const ur_entry *entry, ur_diag *diag) {
  size_t escapes = needs->escapes.count, count = needs->list.count;
  bool restores;
  UR_TRY(restores_cells(&restores, needs->tracer, entry, diag));
  UR_TRY(ur_needs_of_entry(needs, entry, diag));
  if (!restores || needs->list.count != count + 1)
    return UR_OK;
  ur_estimate estimate;
  UR_TRY(ur_sampler_estimate(&estimate, needs->sampler, needs->list.items[count].holds,
                             UR_ALL_SAMPLES, diag));
  if (estimate.chance > WEAK) {
    needs->escapes.count = escapes;
    needs->list.count = count;
  }
  return UR_OK;
}

void ur_needs_release(ur_needs *needs) {
  UR_LIST_FREE(&needs->escapes);
  UR_LIST_FREE(&needs->list);
}
