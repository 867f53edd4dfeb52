// Strength reduction modulo 2^k: a multiple of a counter becomes a counter of its own.
#include "sweep/lower/strides.h"

#include "sweep/lower/linear_passes.h"

// Two values of the term differ by at most its range's width. Of the numbers that the stride can
// stand for, only the least may be that small.
bool ur_exact_stride(ur_i128 *out, const ur_graph *graph, ur_term term, ur_term stride) {
  const ur_node *node = ur_node_of(graph, term);
  if (!stride || !ur_is_constant(graph, stride) || node->type.bits > 64)
    return false;
  *out = ur_as_integer(UR_INT_TYPE(node->type.bits), ur_constant_of(graph, stride));
  ur_u128 size = (ur_u128)(*out < 0 ? -*out : *out);
  return node->range.high - node->range.low + size <= ur_mask(node->type.bits);
}

static ur_term counter_stride(const ur_editor *editor, ur_term input) {
  const ur_node *next = ur_node_of(editor->graph, editor->next[input]);
  if (!ur_is_op(editor->graph, editor->next[input], UR_OP_ADD))
    return UR_NO_TERM;
  ur_term other = next->a == input ? next->b : next->b == input ? next->a : UR_NO_TERM;
  return editor->origin[other] == UR_FROM_UNIFORM ? other : UR_NO_TERM;
}

static ur_term converted_stride(ur_graph *graph, ur_scalar to, ur_term term, ur_term stride) {
  ur_i128 exact = 0;
  if (to.bits <= ur_node_of(graph, term)->type.bits)
    return ur_term_convert(graph, to, stride);
  return ur_exact_stride(&exact, graph, term, stride) ? ur_term_constant(graph, to, (ur_value)exact)
                                                      : UR_NO_TERM;
}

static ur_term operation_stride(const ur_editor *editor, const ur_term *strides, ur_node node) {
  ur_graph *graph = editor->graph;
  ur_term a = strides[node.a];
  ur_term b = strides[node.b];
  if (!a || (node.b && !b))
    return UR_NO_TERM;
  if (node.op == UR_OP_MUL && editor->origin[node.a] == UR_FROM_UNIFORM)
    return ur_term_op(graph, UR_OP_MUL, node.type, node.a, b);
  switch (node.op) {
  case UR_OP_ADD:
  case UR_OP_SUB: return ur_term_op(graph, node.op, node.type, a, b);
  case UR_OP_NEG:
  case UR_OP_NOT: return ur_term_op(graph, UR_OP_NEG, node.type, a, UR_NO_TERM);
  case UR_OP_MUL:
  case UR_OP_SHL:
    return editor->origin[node.b] == UR_FROM_UNIFORM
               ? ur_term_op(graph, node.op, node.type, a, node.b)
               : UR_NO_TERM;
  case UR_OP_CONVERT: return converted_stride(graph, node.type, node.a, a);
  default: return UR_NO_TERM;
  }
}

ur_term *ur_find_strides(const ur_editor *editor) {
  ur_term *strides = ur_pass_array(editor->pass, editor->count, sizeof *strides);
  for (ur_term term = 1; term < editor->count && editor->graph->status == UR_OK; term++) {
    ur_node node = *ur_node_of(editor->graph, term);
    if (node.type.kind == UR_FLOAT || node.type.kind == UR_BOOL || editor->weight[term] == 0 ||
        editor->origin[term] == UR_FROM_ANYTHING)
      continue;
    if (editor->origin[term] == UR_FROM_UNIFORM)
      strides[term] = ur_term_constant(editor->graph, node.type, 0);
    else if (node.kind == UR_TERM_INPUT)
      strides[term] = counter_stride(editor, term);
    else if (node.kind == UR_TERM_OP)
      strides[term] = operation_stride(editor, strides, node);
  }
  return editor->graph->status == UR_OK ? strides : NULL;
}

static ur_term carry(ur_editor *editor, ur_term term, ur_term stride) {
  ur_node node = *ur_node_of(editor->graph, term);
  ur_kernel_input *input = ur_editor_carry(editor, term, node.range);
  if (!input)
    return UR_NO_TERM;
  input->next = ur_term_op(editor->graph, UR_OP_ADD, node.type, input->term, stride);
  return input->term;
}

static void carry_strides(ur_pass *pass, ur_lowered *kernel) {
  ur_editor editor;
  if (!ur_editor_init(&editor, pass, kernel))
    return;
  bool *has_stride = ur_pass_array(pass, editor.count, sizeof *has_stride);
  double *costs = ur_pass_array(pass, editor.count, sizeof *costs); // From the inputs up.
  const ur_term *strides = ur_find_strides(&editor);
  if (!strides)
    return;
  for (ur_term term = 1; term < editor.count; term++)
    has_stride[term] = strides[term] != UR_NO_TERM;
  const double *exits = ur_editor_exits(&editor, has_stride);
  if (!exits)
    return;
  for (ur_term term = 1; term < editor.count; term++) {
    const ur_node *node = ur_node_of(editor.graph, term);
    double cost = ur_editor_cost(&editor, term) + costs[node->a] + costs[node->b];
    double upkeep = node->type.bits > 32 ? 3 : 1.5; // The add, and something for the register.
    bool pays = has_stride[term] && cost * exits[term] > upkeep;
    ur_term input = pays ? carry(&editor, term, strides[term]) : UR_NO_TERM;
    costs[term] = input ? 0 : cost;
    ur_editor_replace(&editor, term, input);
  }
  ur_editor_commit(&editor);
}

ur_rule ur_carry_strides(void) { return (ur_rule){.finish = carry_strides}; }
