#include "term/graph.h"

#include "base/hash.h"
#include "term/range.h"

enum { DEFAULT_LIMIT = 4 << 20, FIRST_SLOT_COUNT = 1024 };

ur_term ur_graph_fail(ur_graph *graph, ur_status status) {
  if (graph->status == UR_OK)
    graph->status = status;
  return UR_NO_TERM;
}

static uint64_t hash_node(const ur_graph *graph, const ur_node *node) {
  uint64_t hash = ur_hash(0, node->kind | node->op << 8 | node->type.kind << 16 |
                                 (uint32_t)node->type.bits << 24 | (uint64_t)node->count << 32);
  if (node->kind == UR_TERM_CONSTANT)
    return ur_hash(ur_hash(hash, (uint64_t)node->range.low), (uint64_t)(node->range.low >> 64));
  if (node->kind != UR_TERM_TABLE)
    return ur_hash(ur_hash(hash, node->a | (uint64_t)node->b << 32),
                   node->c | (uint64_t)node->index << 32);
  for (uint32_t i = 0; i < node->count; i++)
    hash = ur_hash(hash, graph->elements.items[node->index + i]);
  return hash;
}

static bool same_node(const ur_graph *graph, const ur_node *x, const ur_node *y) {
  if (x->kind != y->kind || x->op != y->op || !ur_scalar_equal(x->type, y->type) ||
      x->count != y->count)
    return false;
  if (x->kind == UR_TERM_CONSTANT)
    return x->range.low == y->range.low;
  if (x->kind == UR_TERM_TABLE)
    return memcmp(&graph->elements.items[x->index], &graph->elements.items[y->index],
                  x->count * sizeof(ur_term)) == 0;
  return x->a == y->a && x->b == y->b && x->c == y->c && x->index == y->index;
}

static ur_term *find_slot(const ur_graph *graph, const ur_node *node) {
  size_t mask = graph->slot_count - 1;
  size_t at = hash_node(graph, node) & mask;
  while (graph->slots[at] && !same_node(graph, ur_node_of(graph, graph->slots[at]), node))
    at = (at + 1) & mask;
  return &graph->slots[at];
}

static bool grow_slots(ur_graph *graph) {
  size_t count = graph->slot_count ? graph->slot_count * 4 : FIRST_SLOT_COUNT;
  ur_term *slots = calloc(count, sizeof *slots);
  if (!slots)
    return false;
  free(graph->slots);
  graph->slots = slots;
  graph->slot_count = count;
  for (ur_term term = 1; term < graph->nodes.count; term++)
    *find_slot(graph, ur_node_of(graph, term)) = term;
  return true;
}

static ur_term find_or_add(ur_graph *graph, const ur_node *node) {
  if (graph->status != UR_OK)
    return UR_NO_TERM;
  if (graph->nodes.count * 2 >= graph->slot_count && !grow_slots(graph))
    return ur_graph_fail(graph, UR_ERR_MEMORY);
  ur_term *slot = find_slot(graph, node);
  if (*slot)
    return *slot;
  if (graph->nodes.count + graph->elements.count >= graph->limit)
    return ur_graph_fail(graph, UR_ERR_LIMIT);
  if (!UR_LIST_PUSH(&graph->nodes, *node))
    return ur_graph_fail(graph, UR_ERR_MEMORY);
  return *slot = (ur_term)graph->nodes.count - 1;
}

// The loops that one term can depend on are nested, and an inner loop has the higher number.
static uint32_t inner_loop(const ur_graph *graph, uint32_t loop, ur_term operand) {
  uint32_t other = ur_node_of(graph, operand)->loop;
  return other > loop ? other : loop;
}

ur_term ur_graph_intern(ur_graph *graph, ur_node node) {
  if (node.range.low == node.range.high)
    return ur_term_constant(graph, node.type, ur_from_key(node.type, node.range.low));
  node.loop = inner_loop(graph, node.loop, node.a);
  node.loop = inner_loop(graph, node.loop, node.b);
  node.loop = inner_loop(graph, node.loop, node.c);
  return find_or_add(graph, &node);
}

ur_term ur_term_constant(ur_graph *graph, ur_scalar type, ur_value value) {
  ur_u128 key = ur_key(type, value & ur_mask(type.bits));
  return find_or_add(graph, &(ur_node){UR_TERM_CONSTANT, .type = type, .range = {key, key}});
}

ur_term ur_term_input(ur_graph *graph, ur_scalar type, ur_range range) {
  ur_node node = {UR_TERM_INPUT, .type = type, .index = graph->input_count++, .range = range};
  return find_or_add(graph, &node);
}

ur_term ur_graph_table(ur_graph *graph, const ur_term *elements, uint32_t count) {
  size_t first = graph->elements.count;
  if (!UR_LIST_RESERVE(&graph->elements, first + count))
    return ur_graph_fail(graph, UR_ERR_MEMORY);
  memcpy(&graph->elements.items[first], elements, count * sizeof *elements);
  const ur_node *element = ur_node_of(graph, elements[0]);
  ur_node node = {UR_TERM_TABLE, .type = element->type, .index = (uint32_t)first, .count = count,
                  .range = element->range};
  for (uint32_t i = 0; i < count; i++) {
    node.range = ur_range_hull(node.range, ur_node_of(graph, elements[i])->range);
    node.loop = inner_loop(graph, node.loop, elements[i]);
  }
  ur_term table = find_or_add(graph, &node);
  if (table && ur_node_of(graph, table)->index == first)
    graph->elements.count += count;
  return table;
}

uint32_t ur_loop_open(ur_graph *graph, ur_loop loop, const ur_term *initial) {
  uint32_t number = (uint32_t)graph->loops.count;
  loop.first = (uint32_t)graph->loop_variables.count;
  if (!UR_LIST_PUSH(&graph->loops, loop))
    return ur_graph_fail(graph, UR_ERR_MEMORY);
  for (uint32_t i = 0; i < loop.count; i++) {
    ur_scalar type = ur_node_of(graph, initial[i])->type;
    ur_node node = {UR_TERM_CARRIED, .type = type,   .index = i,
                    .count = number, .loop = number, .range = ur_full_range(type)};
    ur_term carried = find_or_add(graph, &node);
    if (!UR_LIST_PUSH(&graph->loop_variables, (ur_loop_variable){initial[i], carried, carried}))
      return ur_graph_fail(graph, UR_ERR_MEMORY);
  }
  return graph->status == UR_OK ? number : 0;
}

ur_term ur_loop_result(ur_graph *graph, uint32_t loop, uint32_t index) {
  const ur_loop_variable *variable = ur_loop_variable_of(graph, loop, index);
  if (variable->next == variable->carried)
    return variable->initial;
  const ur_node *next = ur_node_of(graph, variable->next);
  ur_range range = next->range;
  if (ur_loop_of(graph, loop)->entered != UR_TRUE)
    range = ur_range_hull(range, ur_node_of(graph, variable->initial)->range);
  return ur_graph_intern(graph, (ur_node){UR_TERM_RESULT, .type = next->type, .index = index,
                                          .count = loop, .loop = ur_loop_of(graph, loop)->parent,
                                          .range = range});
}

ur_status ur_graph_init(ur_graph *graph, ur_diag *diag) {
  *graph = (ur_graph){.limit = DEFAULT_LIMIT};
  // UR_NO_TERM reads as a constant, so that code may run on harmlessly after a failure.
  if (!UR_LIST_PUSH(&graph->nodes, (ur_node){UR_TERM_CONSTANT, .type = UR_BOOL_TYPE}) ||
      !UR_LIST_PUSH(&graph->loops, (ur_loop){0}))
    ur_graph_fail(graph, UR_ERR_MEMORY);
  ur_term_constant(graph, UR_BOOL_TYPE, false);
  ur_term_constant(graph, UR_BOOL_TYPE, true);
  ur_status status = ur_graph_check(graph, diag);
  if (status != UR_OK)
    ur_graph_release(graph);
  return status;
}

void ur_graph_release(ur_graph *graph) {
  UR_LIST_FREE(&graph->nodes);
  UR_LIST_FREE(&graph->elements);
  UR_LIST_FREE(&graph->loops);
  UR_LIST_FREE(&graph->loop_variables);
  free(graph->slots);
  *graph = (ur_graph){0};
}

ur_status ur_graph_check(const ur_graph *graph, ur_diag *diag) {
  if (graph->status == UR_ERR_LIMIT)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the model is too large to analyse: it passes the limit of %zu terms",
                   graph->limit);
  return graph->status == UR_OK ? UR_OK : ur_fail_memory(diag);
}
