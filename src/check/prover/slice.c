#include "check/prover/slice.h"

#include <math.h>

#include "term/range.h"

static bool visit(ur_slice *slice, ur_places *place_of, ur_term term) {
  if (term == UR_NO_TERM || place_of->items[term])
    return true;
  if (!UR_LIST_PUSH(&slice->steps, (ur_slice_step){.term = term}))
    return false;
  place_of->items[term] = 1;
  return true;
}

static bool gather(ur_slice *slice, const ur_graph *graph, const ur_term *roots, size_t count,
                   ur_places *place_of) {
  bool ok = UR_LIST_PUSH(&slice->steps, (ur_slice_step){0});
  for (size_t i = 0; ok && i < count; i++)
    ok = visit(slice, place_of, roots[i]);
  for (size_t i = 1; ok && i < slice->steps.count; i++) {
    const ur_node *node = ur_node_of(graph, slice->steps.items[i].term);
    ok = visit(slice, place_of, node->a) && visit(slice, place_of, node->b) &&
         visit(slice, place_of, node->c);
    for (uint32_t j = 0; ok && node->kind == UR_TERM_TABLE && j < node->count; j++)
      ok = visit(slice, place_of, graph->elements.items[node->index + j]);
  }
  return ok;
}

static int by_term(const void *a, const void *b) {
  ur_term x = ((const ur_slice_step *)a)->term;
  ur_term y = ((const ur_slice_step *)b)->term;
  return (x > y) - (x < y);
}

static bool lay_step(ur_slice *slice, const ur_graph *graph, uint32_t place, uint32_t *place_of) {
  ur_slice_step *step = &slice->steps.items[place];
  const ur_node *node = ur_node_of(graph, step->term);
  place_of[step->term] = place;
  step->node = *node;
  step->node.a = place_of[node->a];
  step->node.b = place_of[node->b];
  step->node.c = place_of[node->c];
  step->operand_type = ur_node_of(graph, node->a)->type;
  slice->ranges[place] = node->range;
  slice->values[place] = ur_from_key(node->type, ur_plain_key(node->type, node->range));
  if (node->kind != UR_TERM_TABLE)
    return node->kind != UR_TERM_INPUT || UR_LIST_PUSH(&slice->inputs, place);
  step->node.index = (uint32_t)slice->elements.count;
  for (uint32_t i = 0; i < node->count; i++)
    if (!UR_LIST_PUSH(&slice->elements, place_of[graph->elements.items[node->index + i]]))
      return false;
  return true;
}

static bool lay_out(ur_slice *slice, const ur_graph *graph, uint32_t *place_of) {
  size_t count = slice->steps.count;
  qsort(slice->steps.items, count, sizeof *slice->steps.items, by_term);
  slice->values = calloc(count, sizeof *slice->values);
  slice->ranges = calloc(count, sizeof *slice->ranges);
  bool ok = slice->values && slice->ranges;
  for (uint32_t place = 0; ok && place < count; place++)
    ok = lay_step(slice, graph, place, place_of);
  return ok;
}

ur_status ur_slice_init(ur_slice *slice, const ur_graph *graph, ur_term root, ur_places *scratch,
                        ur_diag *diag) {
  return ur_slice_init_all(slice, graph, &root, 1, scratch, diag);
}

ur_status ur_slice_init_all(ur_slice *slice, const ur_graph *graph, const ur_term *roots,
                            size_t count, ur_places *scratch, ur_diag *diag) {
  *slice = (ur_slice){0};
  while (scratch->count < graph->nodes.count)
    if (!UR_LIST_PUSH(scratch, 0))
      return ur_fail_memory(diag);
  bool ok = gather(slice, graph, roots, count, scratch) && lay_out(slice, graph, scratch->items);
  slice->root = scratch->items[roots[0]];
  for (size_t i = 0; i < slice->steps.count; i++)
    scratch->items[slice->steps.items[i].term] = 0;
  return ok ? UR_OK : ur_fail_memory(diag);
}

void ur_slice_release(ur_slice *slice) {
  UR_LIST_FREE(&slice->steps);
  UR_LIST_FREE(&slice->elements);
  UR_LIST_FREE(&slice->inputs);
  free(slice->values);
  free(slice->ranges);
  *slice = (ur_slice){0};
}

static uint32_t element_at(const ur_slice *slice, const ur_node *lookup, ur_u128 index) {
  const ur_node *table = ur_slice_node(slice, lookup->a);
  return table->index + (index < table->count ? (uint32_t)index : table->count - 1);
}

ur_value ur_slice_compute(ur_slice *slice) {
  ur_value *values = slice->values;
  for (size_t place = 1; place < slice->steps.count; place++) {
    const ur_slice_step *step = &slice->steps.items[place];
    const ur_node *node = &step->node;
    if (node->kind == UR_TERM_OP)
      values[place] = ur_op_eval_inline(node->op, step->operand_type, node->type, values[node->a],
                                        values[node->b]);
    else if (node->kind == UR_TERM_CHOICE)
      values[place] = values[values[node->a] ? node->b : node->c];
    else if (node->kind == UR_TERM_LOOKUP)
      values[place] = values[slice->elements.items[element_at(slice, node, values[node->b])]];
  }
  return values[slice->root];
}

static double real_of_key(ur_scalar type, ur_u128 key) {
  return ur_as_double(type, ur_from_key(type, key));
}

static ur_u128 key_of_real(ur_scalar type, double real) {
  return ur_key(type, ur_from_double(type, real));
}

// The maths library errs by about one place in exp and log, so it is not quite monotone.
static ur_range library_bound(ur_op op, ur_scalar type, ur_range a) {
  enum { SLACK = 4 };
  double low = real_of_key(type, a.low);
  if (!isfinite(low) || !isfinite(real_of_key(type, a.high)) || (op == UR_OP_LOG && low < 0))
    return ur_full_range(type);
  if (op == UR_OP_SIN || op == UR_OP_COS)
    return (ur_range){key_of_real(type, -1), key_of_real(type, 1)};
  ur_u128 least = key_of_real(type, op == UR_OP_EXP ? 0 : -INFINITY);
  ur_u128 most = key_of_real(type, INFINITY);
  ur_u128 from = ur_key(type, ur_op_eval(op, type, type, ur_from_key(type, a.low), 0)) - SLACK;
  ur_u128 to = ur_key(type, ur_op_eval(op, type, type, ur_from_key(type, a.high), 0)) + SLACK;
  return (ur_range){from > least ? from : least, to < most ? to : most};
}

// ur_op_range, and tighter for remainders and the functions of the maths library.
static ur_range tight_range(ur_op op, ur_scalar type, ur_scalar result, ur_range a, ur_range b) {
  if (type.kind == UR_FLOAT && op >= UR_OP_EXP && op <= UR_OP_COS && a.low != a.high)
    return library_bound(op, type, a);
  ur_u128 zero = ur_key(type, 0);
  if (op == UR_OP_REM && type.kind != UR_FLOAT && a.low >= zero && b.low > zero) {
    ur_u128 quotient = (a.low - zero) / (b.high - zero);
    if (quotient == (a.high - zero) / (b.low - zero))
      return (ur_range){a.low - quotient * (b.high - zero), a.high - quotient * (b.low - zero)};
  }
  return ur_op_range(op, type, result, a, b);
}

static ur_range lookup_bound(const ur_slice *slice, const ur_node *node) {
  ur_range index = slice->ranges[node->b];
  uint32_t last = element_at(slice, node, index.high);
  ur_range range = slice->ranges[slice->elements.items[last]];
  for (uint32_t i = element_at(slice, node, index.low); i < last; i++)
    range = ur_range_hull(range, slice->ranges[slice->elements.items[i]]);
  return range;
}

// Whether a is a remainder by b, and b is above zero. Ranges alone cannot tell that a < b.
static bool is_remainder_by(const ur_slice *slice, uint32_t a, uint32_t b) {
  const ur_node *node = ur_slice_node(slice, a);
  return node->kind == UR_TERM_OP && node->op == UR_OP_REM && node->b == b &&
         node->type.kind != UR_FLOAT && slice->ranges[b].low > ur_key(node->type, 0);
}

static ur_range op_bound(const ur_slice *slice, const ur_slice_step *step) {
  const ur_node *node = &step->node;
  if (node->op == UR_OP_LT || node->op == UR_OP_EQ) {
    if (is_remainder_by(slice, node->a, node->b))
      return (ur_range){node->op == UR_OP_LT, node->op == UR_OP_LT};
    if (is_remainder_by(slice, node->b, node->a))
      return (ur_range){false, false};
  }
  return tight_range(node->op, step->operand_type, node->type, slice->ranges[node->a],
                     slice->ranges[node->b]);
}

static ur_range step_bound(const ur_slice *slice, const ur_slice_step *step) {
  const ur_node *node = &step->node;
  const ur_range *ranges = slice->ranges;
  if (node->kind == UR_TERM_OP)
    return op_bound(slice, step);
  if (node->kind == UR_TERM_LOOKUP)
    return lookup_bound(slice, node);
  if (ranges[node->a].low == ranges[node->a].high)
    return ranges[ranges[node->a].low ? node->b : node->c];
  return ur_range_hull(ranges[node->b], ranges[node->c]);
}

ur_range ur_slice_bound(ur_slice *slice) {
  for (size_t place = 1; place < slice->steps.count; place++) {
    const ur_slice_step *step = &slice->steps.items[place];
    if (!step->node.a)
      continue;
    ur_range range = step_bound(slice, step);
    ur_range known = step->node.range;
    slice->ranges[place] = (ur_range){range.low > known.low ? range.low : known.low,
                                      range.high < known.high ? range.high : known.high};
  }
  return slice->ranges[slice->root];
}

double ur_slice_volume(const ur_slice *slice) {
  double volume = 1;
  for (size_t i = 0; i < slice->inputs.count; i++) {
    ur_range range = slice->ranges[slice->inputs.items[i]];
    volume *= (double)(range.high - range.low) + 1;
  }
  return volume;
}
