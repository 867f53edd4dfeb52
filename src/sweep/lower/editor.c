#include "sweep/lower/editor.h"

#include <float.h>
#include <math.h>

#include "term/graph.h"

enum { MAX_ADDED_INPUTS = 64 };

// Later tests run on packed lanes, or on vectors with few lanes left.
static const double WASTE = 4;

static double reach_of(double chance) { return fmax(fmin(chance * WASTE, 1), DBL_MIN); }

double ur_editor_reach(const ur_editor *editor, size_t count) {
  double chance = 1;
  for (size_t i = 0; i < count; i++)
    chance *= editor->kernel->spec.tests[i].chance;
  return reach_of(chance);
}

static void raise_to(double *weights, ur_term term, double weight) {
  weights[term] = fmax(weights[term], weight);
}

static void weigh_roots(double *weights, const ur_kernel_spec *spec) {
  for (size_t i = 0; i < spec->input_count; i++)
    weights[spec->inputs[i].next] = 1;
  double chance = 1;
  for (size_t i = 0; i < spec->test_count; i++) {
    raise_to(weights, spec->tests[i].holds, reach_of(chance));
    chance *= spec->tests[i].chance;
  }
  raise_to(weights, spec->value, reach_of(chance));
}

static void weigh_operands(double *weights, const ur_editor *editor, ur_term term) {
  const ur_node *node = ur_node_of(editor->graph, term);
  raise_to(weights, node->a, editor->weight[term]);
  raise_to(weights, node->b, editor->weight[term]);
  raise_to(weights, node->c, editor->weight[term]);
  for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
    raise_to(weights, editor->graph->elements.items[node->index + i], editor->weight[term]);
}

static void inherit_origin(ur_editor *editor, ur_term term, ur_term operand) {
  if (editor->origin[operand] > editor->origin[term])
    editor->origin[term] = editor->origin[operand];
}

static void find_origin(ur_editor *editor, ur_term term) {
  const ur_node *node = ur_node_of(editor->graph, term);
  if (node->kind == UR_TERM_CARRIED || node->kind == UR_TERM_RESULT)
    editor->origin[term] = UR_FROM_ANYTHING;
  inherit_origin(editor, term, node->a);
  inherit_origin(editor, term, node->b);
  inherit_origin(editor, term, node->c);
  for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
    inherit_origin(editor, term, editor->graph->elements.items[node->index + i]);
}

static void survey(ur_editor *editor) {
  const ur_kernel_spec *spec = &editor->kernel->spec;
  for (size_t i = 0; i < spec->input_count; i++) {
    ur_kernel_input input = editor->inputs[i] = spec->inputs[i];
    editor->next[input.term] = input.next;
    if (input.initial || input.next)
      editor->origin[input.term] = input.initial ? UR_FROM_ANYTHING : UR_FROM_SUPPLIED;
  }
  for (ur_term term = 1; term < editor->count; term++) {
    editor->map[term] = term;
    find_origin(editor, term);
  }
  weigh_roots(editor->weight, spec);
  for (ur_term term = editor->count - 1; term > UR_NO_TERM; term--)
    weigh_operands(editor->weight, editor, term);
}

bool ur_editor_init(ur_editor *editor, ur_pass *pass, ur_lowered *kernel) {
  size_t count = pass->graph->nodes.count;
  size_t input_limit = kernel->spec.input_count + MAX_ADDED_INPUTS;
  *editor = (ur_editor){
      .pass = pass,
      .kernel = kernel,
      .graph = pass->graph,
      .count = (ur_term)count,
      .weight = ur_pass_array(pass, count, sizeof *editor->weight),
      .origin = ur_pass_array(pass, count, sizeof *editor->origin),
      .next = ur_pass_array(pass, count, sizeof *editor->next),
      .map = ur_pass_array(pass, count, sizeof *editor->map),
      .inputs = ur_arena_array(&kernel->arena, input_limit, sizeof *editor->inputs),
      .input_count = kernel->spec.input_count,
      .input_limit = input_limit,
  };
  if (!editor->inputs)
    ur_graph_fail(pass->graph, UR_ERR_MEMORY);
  if (!editor->inputs || pass->graph->status != UR_OK)
    return false;
  survey(editor);
  return true;
}

double ur_editor_cost(const ur_editor *editor, ur_term term) {
  const ur_node *node = ur_node_of(editor->graph, term);
  if (editor->origin[term] == UR_FROM_UNIFORM || !node->a)
    return 0;
  bool is_wide = node->type.bits > 32;
  if (ur_is_op(editor->graph, term, UR_OP_CONVERT) &&
      ur_node_of(editor->graph, node->a)->type.bits == node->type.bits)
    return 0;
  if (ur_is_op(editor->graph, term, UR_OP_MUL))
    return is_wide ? 10 : 2;
  if (ur_is_op(editor->graph, term, UR_OP_DIV) || ur_is_op(editor->graph, term, UR_OP_REM))
    return is_wide ? 30 : 8;
  return is_wide ? 2 : 1;
}

double *ur_editor_exits(const ur_editor *editor, const bool *inside) {
  double *exits = ur_pass_array(editor->pass, editor->count, sizeof *exits);
  if (!exits)
    return NULL;
  weigh_roots(exits, &editor->kernel->spec);
  for (ur_term term = 1; term < editor->count; term++)
    if (!inside[term])
      weigh_operands(exits, editor, term);
  return exits;
}

static ur_term rebuild_lookup(const ur_editor *editor, const ur_term *map, ur_term term) {
  ur_graph *graph = editor->graph;
  ur_term index = ur_node_of(graph, term)->b;
  const ur_node *table = ur_node_of(graph, ur_node_of(graph, term)->a);
  ur_term *elements = malloc(table->count * sizeof *elements);
  if (!elements)
    return ur_graph_fail(graph, UR_ERR_MEMORY);
  bool changed = map[index] != index;
  for (uint32_t i = 0; i < table->count; i++) {
    elements[i] = map[graph->elements.items[table->index + i]];
    changed |= elements[i] != graph->elements.items[table->index + i];
  }
  if (changed)
    term = ur_term_lookup(graph, elements, table->count, map[index]);
  free(elements);
  return term;
}

ur_term ur_editor_rebuild(const ur_editor *editor, const ur_term *map, ur_term term) {
  ur_node node = *ur_node_of(editor->graph, term);
  if (editor->graph->status != UR_OK)
    return UR_NO_TERM;
  if (node.kind == UR_TERM_LOOKUP)
    return rebuild_lookup(editor, map, term);
  if (map[node.a] == node.a && map[node.b] == node.b && map[node.c] == node.c)
    return term;
  return node.kind == UR_TERM_CHOICE
             ? ur_term_choice(editor->graph, map[node.a], map[node.b], map[node.c])
             : ur_term_op(editor->graph, node.op, node.type, map[node.a], map[node.b]);
}

void ur_editor_replace(ur_editor *editor, ur_term term, ur_term equal) {
  if (editor->weight[term] == 0)
    return;
  if (!equal)
    equal = ur_editor_rebuild(editor, editor->map, term);
  editor->map[term] = ur_pass_bound(editor->pass, equal, ur_node_of(editor->graph, term)->range);
}

ur_kernel_input *ur_editor_carry(ur_editor *editor, ur_term initial, ur_range range) {
  if (editor->input_count == editor->input_limit)
    return NULL;
  ur_term term = ur_term_input(editor->graph, ur_node_of(editor->graph, initial)->type, range);
  ur_kernel_input *input = &editor->inputs[editor->input_count++];
  *input = (ur_kernel_input){.term = term, .initial = initial};
  return input;
}

static ur_term mapped(const ur_editor *editor, ur_term term) {
  return term < editor->count ? editor->map[term] : term;
}

void ur_editor_commit(ur_editor *editor) {
  ur_kernel_spec *spec = &editor->kernel->spec;
  ur_kernel_test *tests =
      ur_arena_array(&editor->kernel->arena, spec->test_count + 1, sizeof *tests);
  if (!tests) {
    ur_graph_fail(editor->graph, UR_ERR_MEMORY);
    return;
  }
  for (size_t i = 0; i < spec->test_count; i++)
    tests[i] = (ur_kernel_test){mapped(editor, spec->tests[i].holds), spec->tests[i].chance};
  for (size_t i = 0; i < editor->input_count; i++)
    editor->inputs[i].next = mapped(editor, editor->inputs[i].next);
  spec->tests = tests;
  spec->inputs = editor->inputs;
  spec->input_count = editor->input_count;
  spec->value = mapped(editor, spec->value);
}
