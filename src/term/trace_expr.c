#include "term/trace_code.h"

#define ADDRESS UR_UINT_TYPE(32)

static ur_term address_term(ur_tracer *tracer, uint32_t address) {
  return ur_term_constant(tracer->graph, ADDRESS, address);
}

// The cells that an address may name: first + stride * position, for position < count.
typedef struct {
  uint32_t first, stride, count;
  ur_term position;
} reach;

static ur_u128 width_of(const ur_graph *graph, ur_term term) {
  return ur_node_of(graph, term)->range.high - ur_node_of(graph, term)->range.low;
}

// Undoes `op` with a constant, if the widths show that it did not wrap.
static uint32_t strip(const ur_graph *graph, ur_term *term, ur_op op) {
  const ur_node *node = ur_node_of(graph, *term);
  if (!ur_is_op(graph, *term, op) || !ur_is_constant(graph, node->b))
    return 1;
  uint32_t factor = op == UR_OP_MUL ? (uint32_t)ur_constant_of(graph, node->b) : 1;
  if (width_of(graph, *term) != width_of(graph, node->a) * factor)
    return 1;
  *term = node->a;
  return factor;
}

static reach reach_of(ur_tracer *tracer, ur_term address, ur_span at) {
  ur_graph *graph = tracer->graph;
  uint32_t last_cell = tracer->program->cell_count - 1;
  // A kept loop forgets the range of an address that it carries.
  address = ur_term_with(graph, UR_OP_MIN, address, last_cell);
  reach r = {.first = (uint32_t)ur_node_of(graph, address)->range.low};
  strip(graph, &address, UR_OP_ADD);
  r.stride = strip(graph, &address, UR_OP_MUL);
  r.count = (uint32_t)width_of(graph, address) + 1;
  r.position = ur_term_with(graph, UR_OP_SUB, address, ur_node_of(graph, address)->range.low);
  if (!ur_trace_spend(tracer, r.count, at))
    r.count = 0;
  return r;
}

static ur_term load(ur_tracer *tracer, ur_term address, ur_scalar type, ur_span at) {
  ur_trace_memory *m = tracer->memory;
  if (m->flow != UR_FLOW_ON || tracer->graph->status != UR_OK)
    return ur_term_constant(tracer->graph, type, 0);
  if (ur_is_constant(tracer->graph, address))
    return ur_tracer_cell(tracer, (uint32_t)ur_constant_of(tracer->graph, address));
  reach r = reach_of(tracer, address, at);
  if (!r.count || !ur_trace_allocated(tracer, UR_LIST_RESERVE(&m->elements, r.count)))
    return UR_NO_TERM;
  for (uint32_t i = 0, cell = r.first; i < r.count; i++, cell += r.stride) {
    bool can_be_meant = ur_scalar_equal(tracer->program->cell_types[cell], type);
    m->elements.items[i] =
        can_be_meant ? ur_tracer_cell(tracer, cell) : ur_term_constant(tracer->graph, type, 0);
  }
  return ur_term_lookup(tracer->graph, m->elements.items, r.count, r.position);
}

static void store(ur_tracer *tracer, ur_term address, ur_term value, ur_span at) {
  ur_graph *graph = tracer->graph;
  if (tracer->memory->flow != UR_FLOW_ON || graph->status != UR_OK)
    return;
  if (ur_node_of(graph, address)->range.low < tracer->program->state_end)
    tracer->memory->state_writes++;
  if (ur_is_constant(graph, address)) {
    ur_paths_write(tracer, (uint32_t)ur_constant_of(graph, address), value);
    return;
  }
  reach r = reach_of(tracer, address, at);
  for (uint32_t i = 0, cell = r.first; i < r.count; i++, cell += r.stride) {
    if (!ur_scalar_equal(tracer->program->cell_types[cell], ur_node_of(graph, value)->type))
      continue;
    ur_term meant = ur_term_with(graph, UR_OP_EQ, r.position, i);
    ur_paths_write(tracer, cell, ur_term_choice(graph, meant, value, ur_tracer_cell(tracer, cell)));
  }
}

static void copy(ur_tracer *tracer, ur_term to, ur_term from, const ur_type *type, ur_span at) {
  for (uint32_t i = 0; i < type->cells && ur_trace_spend(tracer, 1, at); i++) {
    ur_term source = ur_term_with(tracer->graph, UR_OP_ADD, from, i);
    ur_term value = load(tracer, source, ur_type_cell(type, i)->scalar, at);
    store(tracer, ur_term_with(tracer->graph, UR_OP_ADD, to, i), value, at);
  }
}

static ur_term length_of(ur_tracer *tracer, const ur_expr *array) {
  if (array->kind == UR_EXPR_VARIABLE && array->variable->storage == UR_STORAGE_REFERENCE)
    return ur_tracer_cell(tracer, array->variable->address + 1);
  return address_term(tracer, array->type->count);
}

static ur_term element_address(ur_tracer *tracer, const ur_expr *expr) {
  ur_graph *graph = tracer->graph;
  ur_term base = ur_trace_expr(tracer, expr->a);
  ur_term index = ur_trace_expr(tracer, expr->b);
  UR_NOTE(tracer, UR_EVENT_INDEX, .expr = expr, .a = index, .b = length_of(tracer, expr->a));
  // At this width, a negative index turns into one that is too large.
  unsigned bits = expr->b->type->scalar.bits;
  ur_scalar wide = UR_UINT_TYPE(bits < 32 ? 32 : bits);
  ur_term length = ur_term_convert(graph, wide, length_of(tracer, expr->a));
  index = ur_term_convert(graph, wide, index);
  ur_paths_stop(tracer, ur_term_op(graph, UR_OP_GE, UR_BOOL_TYPE, index, length));
  ur_term last = ur_term_with(graph, UR_OP_SUB, length, 1);
  index = ur_term_convert(graph, ADDRESS, ur_term_op(graph, UR_OP_MIN, wide, index, last));
  ur_term offset = ur_term_with(graph, UR_OP_MUL, index, expr->type->cells);
  return ur_term_op(graph, UR_OP_ADD, ADDRESS, base, offset);
}

static ur_term place_address(ur_tracer *tracer, const ur_expr *place) {
  if (place->kind == UR_EXPR_INDEX)
    return element_address(tracer, place);
  if (place->kind == UR_EXPR_FIELD)
    return ur_term_with(tracer->graph, UR_OP_ADD, ur_trace_expr(tracer, place->a), place->value);
  const ur_variable *variable = place->variable;
  return variable->storage == UR_STORAGE_REFERENCE ? ur_tracer_cell(tracer, variable->address)
                                                   : address_term(tracer, variable->address);
}

static ur_term read_place(ur_tracer *tracer, const ur_expr *place) {
  if (place->type->kind != UR_TYPE_SCALAR)
    return place_address(tracer, place);
  if (place->kind == UR_EXPR_VARIABLE)
    return ur_tracer_cell(tracer, place->variable->address);
  return load(tracer, place_address(tracer, place), place->type->scalar, place->span);
}

static ur_term assign(ur_tracer *tracer, const ur_expr *expr) {
  ur_trace_memory *m = tracer->memory;
  const ur_type *type = expr->a->type;
  ur_term address = place_address(tracer, expr->a);
  if (type->kind != UR_TYPE_SCALAR) {
    copy(tracer, address, ur_trace_expr(tracer, expr->b), type, expr->span);
    return address;
  }
  // Loading from an unknown address builds a table, so it is done only when the value is used.
  bool wanted =
      ur_is_constant(tracer->graph, address) || expr->gives_old || ur_expr_reads_old(expr->b);
  ur_term outer = m->old;
  ur_term old = m->old = wanted ? load(tracer, address, type->scalar, expr->span) : UR_NO_TERM;
  ur_term value = ur_trace_expr(tracer, expr->b);
  m->old = outer;
  store(tracer, address, value, expr->span);
  return expr->gives_old ? old : value;
}

static ur_term operate(ur_tracer *tracer, const ur_expr *expr) {
  ur_term a = ur_trace_expr(tracer, expr->a);
  ur_term b = expr->b ? ur_trace_expr(tracer, expr->b) : UR_NO_TERM;
  UR_NOTE(tracer, UR_EVENT_OP, .expr = expr, .a = a, .b = b,
          .value = ur_term_op(tracer->graph, expr->op, expr->type->scalar, a, b));
  if ((expr->op == UR_OP_DIV || expr->op == UR_OP_REM) && expr->type->scalar.kind != UR_FLOAT)
    ur_paths_stop(tracer, ur_term_with(tracer->graph, UR_OP_EQ, b, 0));
  return ur_term_op(tracer->graph, expr->op, expr->type->scalar, a, b);
}

static void pass_argument(ur_tracer *tracer, const ur_variable *to, const ur_expr *from,
                          ur_term value) {
  if (to->storage == UR_STORAGE_REFERENCE) {
    ur_paths_write(tracer, to->address + 1, length_of(tracer, from));
    ur_paths_write(tracer, to->address, value);
  } else if (to->type->kind == UR_TYPE_SCALAR) {
    ur_paths_write(tracer, to->address, value);
  } else {
    copy(tracer, address_term(tracer, to->address), value, to->type, from->span);
  }
}

ur_term ur_trace_body(ur_tracer *tracer, const ur_function *function) {
  if (function->own_effects & UR_WRITES_STATE)
    tracer->memory->path.draws++;
  ur_trace_statements(tracer, function->body);
  if (!function->result)
    return UR_NO_TERM;
  uint32_t address = function->result->address;
  return function->type->kind == UR_TYPE_SCALAR ? ur_tracer_cell(tracer, address)
                                                : address_term(tracer, address);
}

// Kept out of line, so that only calls pay for the arguments' room on the stack.
__attribute__((noinline)) static ur_term call(ur_tracer *tracer, const ur_expr *expr) {
  const ur_function *function = expr->function;
  ur_term arguments[UR_MAX_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < function->argument_count; i++)
    arguments[i] = ur_trace_expr(tracer, expr->arguments[i]);
  for (uint32_t i = 0; i < function->argument_count; i++)
    pass_argument(tracer, function->arguments[i], expr->arguments[i], arguments[i]);
  ur_term result =
      tracer->watch ? ur_trace_watched_call(tracer, expr) : ur_trace_body(tracer, function);
  if (function->type->kind != UR_TYPE_STRUCT)
    return result;
  ur_term temporary = address_term(tracer, expr->variable->address);
  copy(tracer, temporary, result, function->type, expr->span);
  return temporary;
}

static ur_term expr_side(ur_tracer *tracer, const void *expr) {
  return expr ? ur_trace_expr(tracer, expr) : UR_NO_TERM;
}

static ur_term choose(ur_tracer *tracer, const ur_expr *expr) {
  ur_term condition = ur_trace_expr(tracer, expr->a);
  UR_NOTE(tracer, UR_EVENT_BRANCH, .expr = expr, .a = condition);
  if (tracer->memory->flow != UR_FLOW_ON)
    condition = UR_TRUE;
  return ur_paths_branch(tracer, condition, expr->span, expr_side, expr->b, expr->c);
}

static ur_term refuse_uniform(ur_tracer *tracer, const ur_expr *expr) {
  ur_trace_memory *m = tracer->memory;
  if (m->flow == UR_FLOW_ON) {
    ur_diag_set(m->diag, expr->span, "uniform() is an ideal draw, with no generator behind it");
    ur_diag_hint(m->diag, "call the game's own generator here");
    ur_trace_fail(tracer, UR_ERR_INPUT);
  }
  return ur_term_constant(tracer->graph, expr->type->scalar, 0);
}

static ur_term draw_uniform(ur_tracer *tracer, const ur_expr *expr) {
  ur_term low = ur_trace_expr(tracer, expr->a);
  return ur_trace_draw(tracer, expr, low, ur_trace_expr(tracer, expr->b));
}

static ur_term check(ur_tracer *tracer, const ur_expr *expr) {
  ur_term claim = ur_trace_expr(tracer, expr->a);
  UR_NOTE(tracer, UR_EVENT_ASSERT, .expr = expr, .a = claim);
  ur_paths_stop(tracer, ur_term_not(tracer->graph, claim));
  return UR_NO_TERM;
}

static ur_term value_of(ur_tracer *tracer, const ur_expr *expr) {
  ur_graph *graph = tracer->graph;
  switch (expr->kind) {
  case UR_EXPR_CONSTANT: return ur_term_constant(graph, expr->type->scalar, expr->value);
  case UR_EXPR_VARIABLE:
  case UR_EXPR_INDEX:
  case UR_EXPR_FIELD: return read_place(tracer, expr);
  case UR_EXPR_LENGTH:
    return ur_term_convert(graph, expr->type->scalar,
                           ur_tracer_cell(tracer, expr->variable->address + 1));
  case UR_EXPR_OP: return operate(tracer, expr);
  case UR_EXPR_CHOICE: return choose(tracer, expr);
  case UR_EXPR_SEQUENCE: ur_trace_expr(tracer, expr->a); return ur_trace_expr(tracer, expr->b);
  case UR_EXPR_ASSIGN: return assign(tracer, expr);
  case UR_EXPR_OLD: return tracer->memory->old;
  case UR_EXPR_CALL: return call(tracer, expr);
  case UR_EXPR_ASSERT: return check(tracer, expr);
  case UR_EXPR_UNIFORM:
    return tracer->watch ? draw_uniform(tracer, expr) : refuse_uniform(tracer, expr);
  }
  return UR_NO_TERM;
}

ur_term ur_trace_expr(ur_tracer *tracer, const ur_expr *expr) {
  ur_term value = value_of(tracer, expr);
  return expr->type->kind == UR_TYPE_VOID ? UR_NO_TERM : value;
}
