// A network of sums and constant multiples is a weighted sum of its leaves modulo 2^k. That is
// cheaper when the network is deep and the first tests read few of its outputs.
#include "sweep/lower/editor.h"
#include "sweep/lower/linear_passes.h"

enum { MAX_OUTPUTS = 64 };
#define LEAST_WEIGHT (1.0 / 64) // Rarer outputs share the network as it is.
#define LEAST_GAIN 1.25

typedef struct {
  ur_editor editor;
  bool *is_sum;
  double *exits;
  double *sharers; // The total weight of the outputs that need the term.
  // Of the output that was last expanded: the terms under it, and how often it counts each.
  bool *reached;
  ur_value *factors;
} network;

static bool is_sum(const ur_editor *editor, ur_term term) {
  const ur_node *node = ur_node_of(editor->graph, term);
  ur_scalar from = ur_node_of(editor->graph, node->a)->type;
  if (node->kind != UR_TERM_OP || node->type.kind == UR_FLOAT || node->type.kind == UR_BOOL ||
      editor->origin[term] == UR_FROM_UNIFORM)
    return false;
  switch (node->op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_NEG: return true;
  case UR_OP_MUL:
  case UR_OP_SHL: return ur_is_constant(editor->graph, node->b);
  case UR_OP_CONVERT: return from.kind != UR_FLOAT && from.bits == node->type.bits;
  default: return false;
  }
}

static void count_in(network *net, ur_term term, ur_value factor) {
  net->reached[term] = true;
  net->factors[term] += factor;
}

static void count_operands(network *net, ur_term term) {
  const ur_graph *graph = net->editor.graph;
  const ur_node *node = ur_node_of(graph, term);
  ur_value factor = net->factors[term];
  if (node->op == UR_OP_MUL || node->op == UR_OP_SHL) {
    ur_value scale =
        ur_op_eval(node->op, node->type, node->type, 1, ur_constant_of(graph, node->b));
    count_in(net, node->a, factor * scale);
    return;
  }
  count_in(net, node->a, node->op == UR_OP_NEG ? -factor : factor);
  if (node->b)
    count_in(net, node->b, node->op == UR_OP_SUB ? -factor : factor);
}

static void expand(network *net, ur_term output) {
  memset(net->reached, 0, (output + 1) * sizeof *net->reached);
  memset(net->factors, 0, (output + 1) * sizeof *net->factors);
  count_in(net, output, 1);
  for (ur_term term = output; term > UR_NO_TERM; term--)
    if (net->reached[term] && net->is_sum[term])
      count_operands(net, term);
}

// Each output bears a share of the network's cost, by its weight.
static bool pays(const network *net, ur_term output) {
  const ur_editor *editor = &net->editor;
  bool is_wide = ur_node_of(editor->graph, output)->type.bits > 32;
  double shared = 0;
  double alone = 0;
  for (ur_term term = 1; term <= output; term++) {
    if (!net->reached[term])
      continue;
    if (net->is_sum[term])
      shared += ur_editor_cost(editor, term) * editor->weight[term] / net->sharers[term];
    else if (editor->origin[term] != UR_FROM_UNIFORM)
      alone += is_wide ? 12 : 3;
  }
  return alone * LEAST_GAIN < shared;
}

static ur_term add_leaves(const network *net, ur_term output, ur_term sum, bool uniform) {
  const ur_editor *editor = &net->editor;
  ur_graph *graph = editor->graph;
  ur_scalar type = ur_node_of(graph, output)->type;
  for (ur_term term = 1; term < output; term++) {
    if (!net->reached[term] || net->is_sum[term] ||
        (editor->origin[term] == UR_FROM_UNIFORM) != uniform)
      continue;
    ur_term leaf = ur_term_convert(graph, type, editor->map[term]);
    ur_term part = ur_term_with(graph, UR_OP_MUL, leaf, net->factors[term]);
    sum = ur_term_op(graph, UR_OP_ADD, type, sum, part);
  }
  return sum;
}

// Uniform leaves come first, so that their sum is uniform too.
static ur_term collapse(network *net, ur_term output) {
  ur_graph *graph = net->editor.graph;
  expand(net, output);
  if (!pays(net, output))
    return UR_NO_TERM;
  ur_term zero = ur_term_constant(graph, ur_node_of(graph, output)->type, 0);
  return add_leaves(net, output, add_leaves(net, output, zero, true), false);
}

// A sum of leaves alone is already as short as it can be.
static bool is_output(const network *net, ur_term term) {
  const ur_node *node = ur_node_of(net->editor.graph, term);
  return net->is_sum[term] && net->exits[term] >= LEAST_WEIGHT &&
         (net->is_sum[node->a] || net->is_sum[node->b]);
}

// Lists the deepest outputs, since each takes a walk over the graph.
static size_t find_outputs(ur_term outputs[MAX_OUTPUTS], network *net) {
  size_t count = 0;
  for (ur_term output = net->editor.count - 1; output && count < MAX_OUTPUTS; output--) {
    if (!is_output(net, output))
      continue;
    outputs[count++] = output;
    expand(net, output);
    for (ur_term term = 1; term <= output; term++)
      net->sharers[term] += net->reached[term] ? net->exits[output] : 0;
  }
  return count;
}

static void collapse_sums(ur_pass *pass, ur_lowered *kernel) {
  network net;
  ur_editor *editor = &net.editor;
  if (!ur_editor_init(editor, pass, kernel))
    return;
  net.is_sum = ur_pass_array(pass, editor->count, sizeof *net.is_sum);
  net.sharers = ur_pass_array(pass, editor->count, sizeof *net.sharers);
  net.reached = ur_pass_array(pass, editor->count, sizeof *net.reached);
  net.factors = ur_pass_array(pass, editor->count, sizeof *net.factors);
  if (pass->graph->status != UR_OK)
    return;
  for (ur_term term = 1; term < editor->count; term++)
    net.is_sum[term] = is_sum(editor, term);
  net.exits = ur_editor_exits(editor, net.is_sum);
  if (!net.exits)
    return;
  ur_term outputs[MAX_OUTPUTS];
  size_t left = find_outputs(outputs, &net);
  for (ur_term term = 1; term < editor->count; term++) {
    bool is_listed = left && outputs[left - 1] == term;
    left -= is_listed;
    ur_editor_replace(editor, term, is_listed ? collapse(&net, term) : UR_NO_TERM);
  }
  ur_editor_commit(editor);
}

ur_rule ur_collapse_sums(void) { return (ur_rule){.finish = collapse_sums}; }
