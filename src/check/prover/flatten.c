#include "check/prover/flatten.h"

#include "term/demand.h"

enum { MOST_UNROLLED_TERMS = 1 << 16 };

typedef struct {
  ur_prover *prover;
  const ur_graph *graph;
  ur_graph *flat;
  ur_flattening *how;
  bool *needed;
  ur_term *copies;            // By term.
  ur_term *first, *following; // The needed terms of each loop, as linked lists in order.
  ur_term *starts, *results;  // By loop variable.
  ur_term *row;               // Room for any table.
  size_t room;                // For terms within loops.
} flattener;

static void copy_terms(flattener *f, uint32_t loop, ur_term guard);

static void assume(flattener *f, ur_term guard, ur_term fact) {
  ur_term holds = ur_term_or(f->flat, ur_term_not(f->flat, guard), fact);
  f->how->assumed = ur_term_and(f->flat, f->how->assumed, holds);
}

// The next needed variable from *at on, as an index into `loop_variables`.
static const ur_loop_variable *next_variable(const flattener *f, uint32_t number, uint32_t *at) {
  const ur_loop *loop = ur_loop_of(f->graph, number);
  for (*at = *at < loop->first ? loop->first : *at; *at < loop->first + loop->count; ++*at)
    if (f->needed[f->graph->loop_variables.items[*at].carried])
      return &f->graph->loop_variables.items[*at];
  return NULL;
}

static void copy_body(flattener *f, uint32_t number, ur_term guard) {
  const ur_loop_variable *variable = NULL;
  for (uint32_t i = 0; (variable = next_variable(f, number, &i)); i++)
    f->copies[variable->carried] = f->starts[i];
  copy_terms(f, number, guard);
}

// Copies a turn from `starts`. Where `runs` holds, its values go to `results`.
static ur_term take_turn(flattener *f, uint32_t number, ur_term guard, ur_term runs) {
  copy_body(f, number, ur_term_and(f->flat, guard, runs));
  const ur_loop_variable *variable = NULL;
  for (uint32_t i = 0; (variable = next_variable(f, number, &i)); i++) {
    f->starts[i] = f->copies[variable->next];
    f->results[i] = ur_term_choice(f->flat, runs, f->starts[i], f->results[i]);
  }
  return ur_term_and(f->flat, runs, f->copies[ur_loop_of(f->graph, number)->again]);
}

static void start_at_first_turn(flattener *f, uint32_t number) {
  const ur_loop_variable *variable = NULL;
  for (uint32_t i = 0; (variable = next_variable(f, number, &i)); i++)
    f->starts[i] = f->results[i] = f->copies[variable->initial];
}

static ur_range turn_range(const flattener *f, uint32_t index, ur_scalar type) {
  const ur_turn_bound *bound = &f->prover->turn_bounds.items[index];
  return bound->known ? bound->range : ur_full_range(type);
}

static void start_at_any_turn(flattener *f, uint32_t number, ur_term guard) {
  start_at_first_turn(f, number);
  const ur_loop_variable *variable = NULL;
  for (uint32_t i = 0; (variable = next_variable(f, number, &i)); i++) {
    ur_scalar type = ur_node_of(f->graph, variable->carried)->type;
    if (variable->next != variable->carried)
      f->starts[i] = ur_term_input(f->flat, type, turn_range(f, i, type));
  }
  if (!f->how->looks_back)
    return;
  ur_term is_later = ur_term_input(f->flat, UR_BOOL_TYPE, ur_full_range(UR_BOOL_TYPE));
  assume(f, ur_term_and(f->flat, guard, is_later), take_turn(f, number, guard, is_later));
  for (uint32_t i = 0; (variable = next_variable(f, number, &i)); i++) {
    ur_scalar type = ur_node_of(f->graph, variable->carried)->type;
    f->starts[i] = f->results[i];
    f->results[i] = f->copies[variable->initial];
    assume(f, guard, ur_term_within(f->flat, f->starts[i], turn_range(f, i, type)));
  }
}

static void copy_loop(flattener *f, uint32_t number, ur_term guard) {
  ur_term runs = f->copies[ur_loop_of(f->graph, number)->entered];
  if (f->how->turns) {
    start_at_first_turn(f, number);
    for (uint32_t turn = 0; turn < f->how->turns && runs != UR_FALSE && f->room; turn++)
      runs = take_turn(f, number, guard, runs);
  } else {
    start_at_any_turn(f, number, ur_term_and(f->flat, guard, runs));
    runs = take_turn(f, number, guard, runs);
  }
  assume(f, guard, ur_term_not(f->flat, runs));
}

static ur_term copy_term(flattener *f, ur_term term) {
  const ur_node *node = ur_node_of(f->graph, term);
  const ur_term *copies = f->copies;
  switch (node->kind) {
  case UR_TERM_CONSTANT:
    return ur_term_constant(f->flat, node->type, ur_constant_of(f->graph, term));
  case UR_TERM_INPUT: return ur_prover_flat_input(f->prover, term);
  case UR_TERM_OP:
    return ur_term_op(f->flat, node->op, node->type, copies[node->a], copies[node->b]);
  case UR_TERM_CHOICE:
    return ur_term_choice(f->flat, copies[node->a], copies[node->b], copies[node->c]);
  case UR_TERM_LOOKUP: {
    const ur_node *table = ur_node_of(f->graph, node->a);
    for (uint32_t i = 0; i < table->count; i++)
      f->row[i] = copies[f->graph->elements.items[table->index + i]];
    return ur_term_lookup(f->flat, f->row, table->count, copies[node->b]);
  }
  case UR_TERM_RESULT: return f->results[ur_loop_of(f->graph, node->count)->first + node->index];
  default: return copies[term];
  }
}

// `guard` holds where the turn that these terms belong to is taken.
static void copy_terms(flattener *f, uint32_t loop, ur_term guard) {
  uint32_t finished = 0; // A loop's results lie together, after all that it reads.
  for (ur_term term = f->first[loop]; term && f->room; term = f->following[term]) {
    const ur_node *node = ur_node_of(f->graph, term);
    if (node->kind == UR_TERM_RESULT && node->count != finished) {
      finished = node->count;
      copy_loop(f, finished, guard);
    }
    if (!f->room)
      return;
    f->copies[term] = copy_term(f, term);
    f->room = f->flat->status == UR_OK ? f->room - (loop != 0) : 0;
  }
}

// Copies the terms outside all loops, then those of some turn of each loop down to this one.
static void copy_down_to(flattener *f, uint32_t number) {
  if (!number) {
    copy_terms(f, 0, UR_TRUE);
    return;
  }
  const ur_loop *loop = ur_loop_of(f->graph, number);
  copy_down_to(f, loop->parent);
  uint32_t first = 0;
  if (f->room && next_variable(f, number, &first))
    start_at_any_turn(f, number, UR_TRUE);
  copy_body(f, number, UR_TRUE);
}

static void copy_roots(flattener *f, ur_term *copies, const ur_term *roots, size_t count) {
  ur_demand_terms(f->needed, f->graph, roots, count);
  for (ur_term term = (ur_term)f->graph->nodes.count - 1; term > UR_NO_TERM; term--) {
    if (!f->needed[term])
      continue;
    uint32_t loop = ur_node_of(f->graph, term)->loop;
    f->following[term] = f->first[loop];
    f->first[loop] = term;
    f->how->has_loops |= loop != 0;
  }
  uint32_t innermost = 0;
  for (size_t i = 0; i < count; i++)
    if (ur_node_of(f->graph, roots[i])->loop > innermost)
      innermost = ur_node_of(f->graph, roots[i])->loop;
  copy_down_to(f, innermost);
  for (size_t i = 0; i < count; i++)
    copies[i] = f->room ? f->copies[roots[i]] : UR_NO_TERM;
}

ur_status ur_flatten(ur_term *copies, ur_flattening *how, ur_prover *prover, const ur_term *roots,
                     size_t count, ur_diag *diag) {
  const ur_graph *graph = prover->graph;
  size_t size = graph->nodes.count;
  size_t variables = graph->loop_variables.count;
  ur_term *terms =
      calloc(2 * size + graph->loops.count + 2 * variables + graph->elements.count, sizeof *terms);
  bool *needed = calloc(size, sizeof *needed);
  how->assumed = UR_TRUE;
  how->has_loops = false;
  bool ok = terms && needed;
  if (ok) {
    flattener f = {prover, graph, &prover->flat, how, needed, terms, .room = MOST_UNROLLED_TERMS};
    f.following = f.copies + size;
    f.first = f.following + size;
    f.starts = f.first + graph->loops.count;
    f.results = f.starts + variables;
    f.row = f.results + variables;
    copy_roots(&f, copies, roots, count);
  }
  free(terms);
  free(needed);
  return ok ? UR_OK : ur_fail_memory(diag);
}

ur_status ur_flatten_condition(ur_term *copy, ur_flattening *how, ur_prover *prover, ur_term holds,
                               ur_diag *diag) {
  UR_TRY(ur_flatten(copy, how, prover, &holds, 1, diag));
  if (*copy)
    *copy = ur_term_and(&prover->flat, *copy, how->assumed);
  return UR_OK;
}

static ur_term substitute_step(ur_graph *flat, const ur_slice *slice, size_t place,
                               ur_term *copies) {
  const ur_node *node = ur_slice_node(slice, place);
  if (node->kind == UR_TERM_OP)
    return ur_term_op(flat, node->op, node->type, copies[node->a], copies[node->b]);
  if (node->kind == UR_TERM_CHOICE)
    return ur_term_choice(flat, copies[node->a], copies[node->b], copies[node->c]);
  if (node->kind != UR_TERM_LOOKUP)
    return copies[place] ? copies[place] : slice->steps.items[place].term;
  const ur_node *table = ur_slice_node(slice, node->a);
  ur_term *row = copies + slice->steps.count;
  for (uint32_t i = 0; i < table->count; i++)
    row[i] = copies[slice->elements.items[table->index + i]];
  return ur_term_lookup(flat, row, table->count, copies[node->b]);
}

ur_status ur_prover_substitute(ur_term *out, ur_prover *prover, const ur_slice *slice,
                               const ur_term *inputs, ur_diag *diag) {
  ur_term *copies = calloc(slice->steps.count + slice->elements.count, sizeof *copies);
  if (!copies)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < slice->inputs.count; i++)
    copies[slice->inputs.items[i]] = inputs[i];
  for (size_t place = 1; place < slice->steps.count; place++)
    copies[place] = substitute_step(&prover->flat, slice, place, copies);
  *out = copies[slice->root];
  free(copies);
  return UR_OK;
}
