#include "term/compute.h"

#include "term/demand.h"

typedef struct {
  const ur_graph *graph;
  const ur_value *inputs;
  ur_value *values;
  ur_value *next_values; // One for each loop variable.
  bool *needed;
  ur_term *first, *following; // The needed terms of each loop, as linked lists in order.
  uint64_t turns_left;
} computer;

static bool compute_terms(computer *c, uint32_t loop);

// Leaves each variable's result in its CARRIED term. False when the turns run out.
static bool run_loop(computer *c, uint32_t number) {
  const ur_loop *loop = ur_loop_of(c->graph, number);
  const ur_loop_variable *variables = ur_loop_variable_of(c->graph, number, 0);
  ur_value *next = c->next_values + loop->first;
  for (uint32_t i = 0; i < loop->count; i++)
    c->values[variables[i].carried] = c->values[variables[i].initial];
  for (bool again = c->values[loop->entered]; again;) {
    if (c->turns_left-- == 0 || !compute_terms(c, number))
      return false;
    again = c->values[loop->again];
    for (uint32_t i = 0; i < loop->count; i++)
      next[i] = c->values[variables[i].next];
    for (uint32_t i = 0; i < loop->count; i++)
      c->values[variables[i].carried] = next[i];
  }
  return true;
}

static ur_value compute_term(const computer *c, ur_term term) {
  const ur_node *node = ur_node_of(c->graph, term);
  const ur_value *values = c->values;
  switch (node->kind) {
  case UR_TERM_CONSTANT: return ur_constant_of(c->graph, term);
  case UR_TERM_INPUT: return c->inputs[node->index];
  case UR_TERM_OP:
    return ur_op_eval(node->op, ur_node_of(c->graph, node->a)->type, node->type, values[node->a],
                      values[node->b]);
  case UR_TERM_CHOICE: return values[values[node->a] ? node->b : node->c];
  case UR_TERM_LOOKUP: {
    const ur_node *table = ur_node_of(c->graph, node->a);
    uint32_t at = values[node->b] < table->count ? (uint32_t)values[node->b] : table->count - 1;
    return values[c->graph->elements.items[table->index + at]];
  }
  case UR_TERM_RESULT:
    return values[ur_loop_variable_of(c->graph, node->count, node->index)->carried];
  default: return values[term];
  }
}

static bool compute_terms(computer *c, uint32_t loop) {
  uint32_t finished = 0; // A loop's results lie together, after all that it reads.
  for (ur_term term = c->first[loop]; term; term = c->following[term]) {
    const ur_node *node = ur_node_of(c->graph, term);
    if (node->kind == UR_TERM_RESULT && node->count != finished) {
      finished = node->count;
      if (!run_loop(c, finished))
        return false;
    }
    c->values[term] = compute_term(c, term);
  }
  return true;
}

static ur_status compute_roots(computer *c, ur_value *out, const ur_term *roots, size_t count) {
  ur_demand_terms(c->needed, c->graph, roots, count);
  for (ur_term term = (ur_term)c->graph->nodes.count - 1; term > UR_NO_TERM; term--) {
    if (!c->needed[term])
      continue;
    uint32_t loop = ur_node_of(c->graph, term)->loop;
    c->following[term] = c->first[loop];
    c->first[loop] = term;
  }
  if (!compute_terms(c, 0))
    return UR_ERR_BUDGET;
  for (size_t i = 0; i < count; i++)
    out[i] = c->values[roots[i]];
  return UR_OK;
}

ur_status ur_term_compute(ur_value *values, const ur_graph *graph, const ur_term *roots,
                          size_t count, const ur_value *inputs, uint64_t turns) {
  size_t size = graph->nodes.count;
  computer c = {
      .graph = graph,
      .inputs = inputs,
      .values = calloc(size + graph->loop_variables.count, sizeof(ur_value)),
      .needed = calloc(size, sizeof(bool)),
      .following = calloc(size + graph->loops.count, sizeof(ur_term)),
      .turns_left = turns,
  };
  ur_status status = UR_ERR_MEMORY;
  if (c.values && c.needed && c.following) {
    c.next_values = c.values + size;
    c.first = c.following + size;
    status = compute_roots(&c, values, roots, count);
  }
  free(c.values);
  free(c.needed);
  free(c.following);
  return status;
}
