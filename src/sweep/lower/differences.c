// Strength reduction for sums: what is quadratic in a counter, modulo 2^k, is stepped by two adds,
// and the addends that are the same in all rounds are added to each other first.
#include "sweep/lower/linear_passes.h"
#include "sweep/lower/strides.h"

// In the next round the term is greater by `first`, which is then greater by `second`, a uniform.
typedef struct {
  ur_term first, second;
} differences;

static ur_term apply(ur_graph *graph, ur_op op, ur_term a, ur_term b) {
  return ur_term_op(graph, op, ur_node_of(graph, a)->type, a, b);
}

// (a + s)(b + t) = ab + (a + s)t + bs.
static differences of_product(ur_graph *graph, ur_term a, ur_term s, ur_term b, ur_term t) {
  ur_term left = apply(graph, UR_OP_MUL, apply(graph, UR_OP_ADD, a, s), t);
  ur_term both = apply(graph, UR_OP_MUL, s, t);
  return (differences){apply(graph, UR_OP_ADD, left, apply(graph, UR_OP_MUL, b, s)),
                       apply(graph, UR_OP_ADD, both, both)};
}

static differences each(ur_graph *graph, ur_op op, differences a, differences b) {
  return (differences){apply(graph, op, a.first, b.first), apply(graph, op, a.second, b.second)};
}

static differences of_operation(const ur_editor *editor, const differences *known,
                                const ur_term *strides, ur_node node) {
  ur_graph *graph = editor->graph;
  differences a = known[node.a], b = known[node.b], none = {UR_NO_TERM, UR_NO_TERM};
  if (!a.first || (node.b && !b.first))
    return none;
  if (node.op == UR_OP_ADD || node.op == UR_OP_SUB)
    return each(graph, node.op, a, b);
  if (node.op == UR_OP_CONVERT && node.type.bits <= ur_node_of(graph, node.a)->type.bits)
    return (differences){ur_term_convert(graph, node.type, a.first),
                         ur_term_convert(graph, node.type, a.second)};
  if (node.op != UR_OP_MUL && node.op != UR_OP_SHL)
    return none;
  if (editor->origin[node.b] == UR_FROM_UNIFORM)
    return each(graph, node.op, a, (differences){node.b, node.b});
  if (node.op == UR_OP_MUL && editor->origin[node.a] == UR_FROM_UNIFORM)
    return each(graph, node.op, b, (differences){node.a, node.a});
  if (node.op == UR_OP_MUL && strides[node.a] && strides[node.b])
    return of_product(graph, node.a, strides[node.a], node.b, strides[node.b]);
  return none;
}

static ur_term carry_quadratic(ur_editor *editor, ur_term term, differences by) {
  ur_node node = *ur_node_of(editor->graph, term);
  if (editor->input_count + 2 > editor->input_limit)
    return UR_NO_TERM;
  ur_kernel_input *slope = ur_editor_carry(editor, by.first, ur_full_range(node.type));
  ur_kernel_input *value = ur_editor_carry(editor, term, node.range);
  slope->next = apply(editor->graph, UR_OP_ADD, slope->term, by.second);
  value->next = apply(editor->graph, UR_OP_ADD, value->term, slope->term);
  return value->term;
}

static void carry_quadratics(ur_pass *pass, ur_lowered *kernel) {
  ur_editor editor;
  if (!ur_editor_init(&editor, pass, kernel))
    return;
  differences *known = ur_pass_array(pass, editor.count, sizeof *known);
  bool *is_known = ur_pass_array(pass, editor.count, sizeof *is_known);
  double *costs = ur_pass_array(pass, editor.count, sizeof *costs); // Of the quadratic part.
  const ur_term *strides = ur_find_strides(&editor);
  if (!strides)
    return;
  for (ur_term term = 1; term < editor.count && editor.graph->status == UR_OK; term++) {
    ur_node node = *ur_node_of(editor.graph, term);
    if (strides[term])
      known[term] = (differences){strides[term], ur_term_constant(editor.graph, node.type, 0)};
    else if (node.kind == UR_TERM_OP && editor.weight[term] > 0 && node.type.kind != UR_FLOAT &&
             node.type.kind != UR_BOOL)
      known[term] = of_operation(&editor, known, strides, node);
    is_known[term] = known[term].first && !strides[term];
  }
  const double *exits = ur_editor_exits(&editor, is_known);
  if (!exits || editor.graph->status != UR_OK)
    return;
  for (ur_term term = 1; term < editor.count; term++) {
    const ur_node *node = ur_node_of(editor.graph, term);
    double cost = ur_editor_cost(&editor, term) + costs[node->a] + costs[node->b];
    bool pays = is_known[term] && cost * exits[term] > (node->type.bits > 32 ? 6 : 3);
    ur_term input = pays ? carry_quadratic(&editor, term, known[term]) : UR_NO_TERM;
    costs[term] = input || !is_known[term] ? 0 : cost;
    ur_editor_replace(&editor, term, input);
  }
  ur_editor_commit(&editor);
}

ur_rule ur_carry_quadratics(void) { return (ur_rule){.finish = carry_quadratics}; }

static bool is_uniform(const ur_editor *editor, ur_term term) {
  return editor->origin[term] == UR_FROM_UNIFORM;
}

// A sum as its varying part and its uniform part.
typedef struct {
  ur_term varying, uniform;
} split_sum;

static void gather_uniforms(ur_pass *pass, ur_lowered *kernel) {
  ur_editor editor;
  if (!ur_editor_init(&editor, pass, kernel))
    return;
  ur_graph *graph = editor.graph;
  split_sum *sums = ur_pass_array(pass, editor.count, sizeof *sums);
  for (ur_term term = 1; term < editor.count && graph->status == UR_OK; term++) {
    ur_node node = *ur_node_of(graph, term);
    ur_term equal = UR_NO_TERM;
    if (ur_is_op(graph, term, UR_OP_ADD) && node.type.kind != UR_FLOAT && editor.weight[term] > 0 &&
        is_uniform(&editor, node.a) != is_uniform(&editor, node.b)) {
      ur_term uniform = is_uniform(&editor, node.a) ? node.a : node.b;
      ur_term varying = uniform == node.a ? node.b : node.a;
      split_sum inner = sums[varying];
      sums[term] = (split_sum){editor.map[varying], uniform};
      if (inner.uniform) {
        sums[term] = (split_sum){inner.varying, apply(graph, UR_OP_ADD, inner.uniform, uniform)};
        equal = apply(graph, UR_OP_ADD, sums[term].varying, sums[term].uniform);
      }
    }
    ur_editor_replace(&editor, term, equal);
  }
  ur_editor_commit(&editor);
}

ur_rule ur_gather_uniforms(void) { return (ur_rule){.finish = gather_uniforms}; }
