#include "sweep/lower/pass.h"

#include "term/demand.h"
#include "term/graph.h"
#include "term/range.h"

typedef struct {
  ur_pass pass;
  ur_rule rule;
  uint32_t *loops;     // By old loop: its new number, once it is open.
  bool *closed;        // By old loop.
  uint32_t *positions; // By old loop variable: its place in the new loop, which has no idle ones.
  ur_term *terms;      // Room for any table, or any loop's initial values.
} copier;

void *ur_pass_array(ur_pass *pass, size_t count, size_t size) {
  void *items = ur_arena_array(&pass->scratch, count + 1, size);
  if (!items)
    ur_graph_fail(pass->graph, UR_ERR_MEMORY);
  return items;
}

ur_term ur_pass_bound(ur_pass *pass, ur_term term, ur_range range) {
  ur_node *node = &pass->graph->nodes.items[term];
  ur_range both = {node->range.low > range.low ? node->range.low : range.low,
                   node->range.high < range.high ? node->range.high : range.high};
  if (both.low < both.high) // Only a constant may have one key.
    node->range = both;
  return term;
}

static void mark_root(ur_pass *pass, ur_term root) {
  pass->needed[root] = true;
  pass->uses[root]++;
}

static void count_reads(ur_pass *pass, const ur_node *node) {
  pass->uses[node->a]++;
  pass->uses[node->b]++;
  pass->uses[node->c]++;
  for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
    pass->uses[pass->from->elements.items[node->index + i]]++;
  if (node->kind != UR_TERM_CARRIED)
    return;
  const ur_loop_variable *variable = ur_loop_variable_of(pass->from, node->count, node->index);
  pass->uses[variable->initial]++;
  pass->uses[variable->next]++;
  pass->uses[ur_loop_of(pass->from, node->count)->entered]++;
  pass->uses[ur_loop_of(pass->from, node->count)->again]++;
}

static void find_needed(ur_pass *pass) {
  const ur_kernel_spec *spec = pass->spec;
  for (size_t i = 0; i < spec->input_count; i++) {
    pass->needed[spec->inputs[i].term] = true;
    mark_root(pass, spec->inputs[i].next);
    mark_root(pass, spec->inputs[i].initial);
  }
  for (size_t i = 0; i < spec->test_count; i++)
    mark_root(pass, spec->tests[i].holds);
  mark_root(pass, spec->value);
  ur_demand_terms(pass->needed, pass->from, NULL, 0);
  for (ur_term term = 1; term < pass->from->nodes.count; term++)
    if (pass->needed[term])
      count_reads(pass, ur_node_of(pass->from, term));
}

static ur_term copy_input(ur_pass *pass, const ur_node *node) {
  uint32_t count = pass->graph->input_count;
  pass->graph->input_count = node->index;
  ur_term input = ur_term_input(pass->graph, node->type, node->range);
  pass->graph->input_count = count;
  return input;
}

static ur_term copy_lookup(copier *c, const ur_node *node) {
  const ur_pass *pass = &c->pass;
  const ur_node *table = ur_node_of(pass->from, node->a);
  for (uint32_t i = 0; i < table->count; i++)
    c->terms[i] = pass->map[pass->from->elements.items[table->index + i]];
  return ur_term_lookup(pass->graph, c->terms, table->count, pass->map[node->b]);
}

static ur_term to_loop_type(copier *c, const ur_loop_variable *variable, ur_term old) {
  ur_pass *pass = &c->pass;
  if (!c->rule.loop_type)
    return pass->map[old];
  return ur_term_convert(pass->graph, c->rule.loop_type(pass, variable), pass->map[old]);
}

static void open_loop(copier *c, uint32_t number) {
  const ur_pass *pass = &c->pass;
  const ur_loop *old = ur_loop_of(pass->from, number);
  ur_loop loop = {.parent = c->loops[old->parent], .span = old->span};
  for (uint32_t i = 0; i < old->count; i++) {
    const ur_loop_variable *variable = ur_loop_variable_of(pass->from, number, i);
    c->positions[old->first + i] = loop.count;
    if (pass->needed[variable->carried])
      c->terms[loop.count++] = to_loop_type(c, variable, variable->initial);
  }
  c->loops[number] = ur_loop_open(pass->graph, loop, c->terms);
}

// Makes all results at once, since they must lie together.
static void close_loop(copier *c, uint32_t number) {
  const ur_pass *pass = &c->pass;
  const ur_loop *old = ur_loop_of(pass->from, number);
  ur_loop *loop = &pass->graph->loops.items[c->loops[number]];
  loop->entered = pass->map[old->entered];
  loop->again = pass->map[old->again];
  for (uint32_t i = 0; i < old->count; i++) {
    const ur_loop_variable *variable = ur_loop_variable_of(pass->from, number, i);
    if (pass->needed[variable->carried])
      ur_loop_variable_of(pass->graph, c->loops[number], c->positions[old->first + i])->next =
          to_loop_type(c, variable, variable->next);
  }
  for (uint32_t i = 0; i < loop->count; i++)
    ur_loop_result(pass->graph, c->loops[number], i);
  c->closed[number] = true;
}

static ur_term copy_loop_variable(copier *c, const ur_node *node) {
  ur_graph *graph = c->pass.graph;
  if (!c->loops[node->count])
    open_loop(c, node->count);
  if (graph->status != UR_OK)
    return UR_NO_TERM;
  uint32_t position = c->positions[ur_loop_of(c->pass.from, node->count)->first + node->index];
  if (node->kind == UR_TERM_CARRIED)
    return ur_loop_variable_of(graph, c->loops[node->count], position)->carried;
  if (!c->closed[node->count])
    close_loop(c, node->count);
  return ur_loop_result(graph, c->loops[node->count], position);
}

static ur_term copy_term(copier *c, ur_term term) {
  ur_pass *pass = &c->pass;
  const ur_node *node = ur_node_of(pass->from, term);
  const ur_term *map = pass->map;
  switch (node->kind) {
  case UR_TERM_CONSTANT:
    return ur_term_constant(pass->graph, node->type, ur_constant_of(pass->from, term));
  case UR_TERM_INPUT: return copy_input(pass, node);
  case UR_TERM_OP: return ur_term_op(pass->graph, node->op, node->type, map[node->a], map[node->b]);
  case UR_TERM_CHOICE: return ur_term_choice(pass->graph, map[node->a], map[node->b], map[node->c]);
  case UR_TERM_LOOKUP: return copy_lookup(c, node);
  default: return ur_term_convert(pass->graph, node->type, copy_loop_variable(c, node));
  }
}

// A loop's variable holds its initial value or one that a turn left.
static ur_range known_range(const ur_graph *graph, const ur_node *node) {
  if (node->kind != UR_TERM_CARRIED)
    return node->range;
  const ur_loop_variable *variable = ur_loop_variable_of(graph, node->count, node->index);
  return ur_range_hull(ur_node_of(graph, variable->initial)->range,
                       ur_node_of(graph, variable->next)->range);
}

static void copy_terms(copier *c) {
  ur_pass *pass = &c->pass;
  for (ur_term old = 1; old < pass->from->nodes.count && pass->graph->status == UR_OK; old++) {
    const ur_node *node = ur_node_of(pass->from, old);
    if (!pass->needed[old] || node->kind == UR_TERM_TABLE)
      continue;
    ur_term copy = copy_term(c, old);
    if (!c->rule.changes_unread_bits)
      ur_pass_bound(pass, copy, known_range(pass->from, node));
    ur_term better = copy && c->rule.rewrite ? c->rule.rewrite(pass, old, copy) : UR_NO_TERM;
    if (better && !c->rule.changes_unread_bits)
      ur_pass_bound(pass, better, ur_node_of(pass->graph, copy)->range);
    pass->map[old] = better ? better : copy;
  }
}

static void copy_spec(ur_lowered *out, ur_pass *pass) {
  const ur_kernel_spec *spec = pass->spec;
  const ur_term *map = pass->map;
  size_t input_count = spec->input_count + pass->added.count;
  ur_kernel_input *inputs = ur_arena_array(&out->arena, input_count + 1, sizeof *inputs);
  ur_kernel_test *tests = ur_arena_array(&out->arena, spec->test_count + 1, sizeof *tests);
  if (!inputs || !tests) {
    ur_graph_fail(pass->graph, UR_ERR_MEMORY);
    return;
  }
  for (size_t i = 0; i < spec->input_count; i++) {
    ur_kernel_input old = spec->inputs[i];
    inputs[i] = (ur_kernel_input){map[old.term], map[old.next], map[old.initial]};
  }
  for (size_t i = 0; i < pass->added.count; i++)
    inputs[spec->input_count + i] = pass->added.items[i];
  for (size_t i = 0; i < spec->test_count; i++)
    tests[i] = (ur_kernel_test){map[spec->tests[i].holds], spec->tests[i].chance};
  out->spec =
      (ur_kernel_spec){&out->graph, inputs, input_count, tests, spec->test_count, map[spec->value]};
}

static bool allocate(copier *c) {
  ur_pass *pass = &c->pass;
  const ur_graph *from = pass->from;
  pass->needed = ur_pass_array(pass, from->nodes.count, sizeof *pass->needed);
  pass->uses = ur_pass_array(pass, from->nodes.count, sizeof *pass->uses);
  pass->map = ur_pass_array(pass, from->nodes.count, sizeof *pass->map);
  c->loops = ur_pass_array(pass, from->loops.count, sizeof *c->loops);
  c->closed = ur_pass_array(pass, from->loops.count, sizeof *c->closed);
  c->positions = ur_pass_array(pass, from->loop_variables.count, sizeof *c->positions);
  c->terms =
      ur_pass_array(pass, from->elements.count + from->loop_variables.count, sizeof *c->terms);
  return pass->graph->status == UR_OK;
}

ur_status ur_pass_run(ur_lowered *out, const ur_kernel_spec *spec, ur_rule rule, ur_diag *diag) {
  *out = (ur_lowered){0};
  UR_TRY(ur_graph_init(&out->graph, diag));
  out->graph.input_count = spec->graph->input_count;
  copier c = {.pass = {.spec = spec, .from = spec->graph, .graph = &out->graph}, .rule = rule};
  if (allocate(&c)) {
    find_needed(&c.pass);
    if (rule.prepare)
      rule.prepare(&c.pass);
    copy_terms(&c);
    copy_spec(out, &c.pass);
    if (rule.finish && out->graph.status == UR_OK)
      rule.finish(&c.pass, out);
  }
  UR_LIST_FREE(&c.pass.added);
  ur_arena_release(&c.pass.scratch);
  return ur_graph_check(&out->graph, diag);
}
