#include "search/live_bits.h"

#include "term/demand.h"
#include "term/trace.h"

enum { MOST_AXES = 64, MOST_EXPRESSIONS = 256, TERM_LIMIT = 1 << 17 };

// A term whose bits matter: all of them, or those that are live on one axis.
typedef struct {
  ur_term term;
  const ur_u128 *bits;
} outlet;

typedef struct {
  ur_space *space;
  ur_graph graph;
  ur_tracer tracer;
  UR_LIST(ur_term) before; // The program's `global_end` cells.
  UR_LIST(outlet) outlets;
  ur_u128 live[MOST_AXES];
} analysis;

static bool all_live(const analysis *a) {
  for (size_t i = 0; i < a->space->axes.count; i++)
    if (ur_axis_free_bits(&a->space->axes.items[i]) & ~a->live[i])
      return false;
  return true;
}

// Spreads demand from the outlets until the live bits stop growing.
static ur_status spread(analysis *a, ur_diag *diag) {
  ur_u128 *bits = calloc(a->graph.nodes.count, sizeof *bits);
  if (!bits)
    return ur_fail_memory(diag);
  for (bool grew = true; grew && !all_live(a);) {
    for (size_t i = 0; i < a->outlets.count; i++) {
      outlet o = a->outlets.items[i];
      bits[o.term] |= o.bits ? *o.bits : ur_mask(ur_node_of(&a->graph, o.term)->type.bits);
    }
    ur_demand_bits(bits, &a->graph);
    grew = false;
    for (size_t i = 0; i < a->space->axes.count; i++) {
      ur_u128 reached = bits[a->before.items[a->space->axes.items[i].address]];
      grew |= (reached & ~a->live[i]) != 0;
      a->live[i] |= reached;
    }
  }
  free(bits);
  return UR_OK;
}

// Notes the outlets of the trace just made, and puts the cells back for the next.
static ur_status note_trace(analysis *a, ur_term value, ur_diag *diag) {
  const ur_program *program = a->tracer.program;
  bool noted = UR_LIST_PUSH(&a->outlets, (outlet){value, NULL}) &&
               UR_LIST_PUSH(&a->outlets, (outlet){a->tracer.stopped, NULL});
  for (uint32_t i = 0; i < program->global_end && noted; i++) {
    ur_term after = ur_tracer_cell(&a->tracer, i);
    if (after != a->before.items[i])
      noted =
          UR_LIST_PUSH(&a->outlets, (outlet){after, i < program->state_end ? &a->live[i] : NULL});
    ur_tracer_set_cell(&a->tracer, i, a->before.items[i]);
  }
  a->tracer.stopped = UR_FALSE;
  return noted ? spread(a, diag) : ur_fail_memory(diag);
}

static ur_status add_expression(analysis *a, const ur_expr *expr, bool is_seen, ur_diag *diag) {
  ur_term value = UR_NO_TERM;
  if (!expr || all_live(a))
    return UR_OK;
  UR_TRY(ur_trace(&value, &a->tracer, expr, diag));
  return note_trace(a, is_seen ? value : UR_NO_TERM, diag);
}

static ur_status add_function(analysis *a, const ur_function *function, bool is_seen,
                              ur_diag *diag) {
  ur_term arguments[UR_MAX_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const ur_type *type = function->arguments[i]->type;
    if (type->kind != UR_TYPE_SCALAR)
      return UR_OK;
    arguments[i] = ur_term_input(&a->graph, type->scalar, ur_full_range(type->scalar));
  }
  ur_term value = UR_NO_TERM;
  UR_TRY(ur_trace_call(&value, &a->tracer, function, arguments, diag));
  return note_trace(a, is_seen ? value : UR_NO_TERM, diag);
}

// In a model that marks no function with `draws`, any that both moves the state and gives a value
// counts as one. A function that stirs the state without drawing may bring more bits into play.
static ur_status add_draws(analysis *a, ur_diag *diag) {
  const ur_program *program = a->tracer.program;
  bool marked = false;
  for (uint32_t i = 0; i < program->function_count; i++)
    marked |= program->functions[i]->draws.low != NULL;
  for (uint32_t i = 0; i < program->function_count && !all_live(a); i++) {
    const ur_function *function = program->functions[i];
    bool is_draw = function->result && (function->draws.low || !marked);
    bool stirs = (function->effects & UR_READS_STATE) && !(function->effects & UR_DRAWS);
    if ((function->effects & UR_WRITES_STATE) && (is_draw || stirs))
      UR_TRY(add_function(a, function, is_draw, diag));
  }
  return UR_OK;
}

static ur_status add_entries(analysis *a, const ur_observations *seen, ur_diag *diag) {
  const ur_expr *added[MOST_EXPRESSIONS];
  size_t count = 0;
  for (size_t i = 0; i < seen->entries.count && !all_live(a); i++) {
    const ur_expr *expr = seen->entries.items[i].expr;
    size_t at = 0;
    while (at < count && added[at] != expr)
      at++;
    if (at < count || seen->entries.items[i].kind == UR_ENTRY_SKIP)
      continue;
    if (count == MOST_EXPRESSIONS)
      return UR_ERR_LIMIT;
    added[count++] = expr;
    UR_TRY(add_expression(a, expr, true, diag));
  }
  return UR_OK;
}

static ur_status analyse(analysis *a, const ur_search *search, ur_diag *diag) {
  const ur_program *program = search->start->program;
  UR_TRY(ur_graph_init(&a->graph, diag));
  a->graph.limit = TERM_LIMIT;
  UR_TRY(ur_tracer_init(&a->tracer, &a->graph, program, search->start->cells, diag));
  ur_tracer_forget(&a->tracer);
  for (uint32_t i = 0; i < program->global_end; i++)
    if (!UR_LIST_PUSH(&a->before, ur_tracer_cell(&a->tracer, i)))
      return ur_fail_memory(diag);
  UR_TRY(add_expression(a, search->step, false, diag));
  UR_TRY(add_draws(a, diag));
  UR_TRY(add_expression(a, search->predict, true, diag));
  return add_entries(a, search->seen, diag);
}

ur_status ur_find_live_bits(ur_space *space, const ur_search *search, ur_diag *diag) {
  if (space->axes.count > MOST_AXES)
    return UR_OK;
  analysis a = {.space = space};
  ur_status status = analyse(&a, search, diag);
  for (size_t i = 0; status == UR_OK && i < space->axes.count; i++) {
    ur_axis *axis = &space->axes.items[i];
    if (ur_axis_free_bits(axis) & ~a.live[i])
      axis->live = ur_axis_free_bits(axis) & a.live[i];
  }
  UR_LIST_FREE(&a.before);
  UR_LIST_FREE(&a.outlets);
  ur_tracer_release(&a.tracer);
  ur_graph_release(&a.graph);
  return status == UR_ERR_MEMORY ? status : UR_OK;
}
