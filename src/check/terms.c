#include "check/terms.h"

#include "lang/cells.h"
#include "observe/value_text.h"
#include "term/graph.h"

void ur_terms_release(ur_terms *terms) {
  UR_LIST_FREE(&terms->marks);
  UR_LIST_FREE(&terms->parts);
}

static bool allocated(ur_terms *terms, bool is_allocated) {
  if (!is_allocated)
    ur_graph_fail(terms->graph, UR_ERR_MEMORY);
  return is_allocated;
}

bool ur_list_has(const ur_term_list *list, ur_term term) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] == term)
      return true;
  return false;
}

void ur_list_add(ur_terms *terms, ur_term_list *list, ur_term term) {
  if (!ur_list_has(list, term))
    allocated(terms, UR_LIST_PUSH(list, term));
}

static void add_part(ur_terms *terms, ur_term term, ur_term hidden) {
  if (term && term != hidden && !terms->marks.items[term] &&
      allocated(terms, UR_LIST_PUSH(&terms->parts, term)))
    terms->marks.items[term] = term;
}

static int by_index(const void *left, const void *right) {
  ur_term a = *(const ur_term *)left, b = *(const ur_term *)right;
  return (a > b) - (a < b);
}

static void clear_marks(ur_terms *terms) {
  for (size_t i = 0; i < terms->parts.count; i++)
    terms->marks.items[terms->parts.items[i]] = UR_NO_TERM;
}

static void list_parts(ur_terms *terms, ur_term root, ur_term hidden) {
  const ur_graph *graph = terms->graph;
  terms->parts.count = 0;
  while (terms->marks.count < graph->nodes.count)
    if (!allocated(terms, UR_LIST_PUSH(&terms->marks, UR_NO_TERM)))
      return;
  add_part(terms, root, hidden);
  for (size_t i = 0; i < terms->parts.count; i++) {
    const ur_node *node = ur_node_of(graph, terms->parts.items[i]);
    add_part(terms, node->a, hidden);
    add_part(terms, node->b, hidden);
    add_part(terms, node->c, hidden);
    for (uint32_t k = 0; node->kind == UR_TERM_TABLE && k < node->count; k++)
      add_part(terms, graph->elements.items[node->index + k], hidden);
  }
  clear_marks(terms);
  if (terms->parts.count)
    qsort(terms->parts.items, terms->parts.count, sizeof(ur_term), by_index);
}

void ur_add_inputs(ur_terms *terms, ur_term_list *list, ur_term root, ur_term hidden) {
  list_parts(terms, root, hidden);
  for (size_t i = 0; i < terms->parts.count; i++)
    if (ur_node_of(terms->graph, terms->parts.items[i])->kind == UR_TERM_INPUT)
      ur_list_add(terms, list, terms->parts.items[i]);
}

bool ur_reads_any(ur_terms *terms, ur_term root, const ur_term_list *list, ur_term hidden) {
  list_parts(terms, root, hidden);
  for (size_t i = 0; i < list->count; i++)
    if (ur_list_has(&terms->parts, list->items[i]))
      return true;
  return false;
}

void ur_add_conjuncts(ur_terms *terms, ur_term_list *list, ur_term holds) {
  ur_graph *graph = terms->graph;
  size_t at = list->count;
  allocated(terms, UR_LIST_PUSH(list, holds));
  while (at < list->count && graph->status == UR_OK) {
    ur_term term = list->items[at];
    bool is_nor =
        ur_is_op(graph, term, UR_OP_NOT) && ur_is_op(graph, ur_node_of(graph, term)->a, UR_OP_OR);
    ur_node node = *ur_node_of(graph, is_nor ? ur_node_of(graph, term)->a : term);
    if (!is_nor && !ur_is_op(graph, term, UR_OP_AND)) {
      at++;
      continue;
    }
    list->items[at] = list->items[--list->count];
    ur_list_add(terms, list, is_nor ? ur_term_not(graph, node.a) : node.a);
    ur_list_add(terms, list, is_nor ? ur_term_not(graph, node.b) : node.b);
  }
}

static ur_term copy_lookup(ur_terms *terms, ur_node lookup) {
  ur_graph *graph = terms->graph;
  ur_node table = *ur_node_of(graph, lookup.a);
  ur_term *elements = calloc(table.count, sizeof *elements);
  if (!allocated(terms, elements))
    return UR_NO_TERM;
  for (uint32_t i = 0; i < table.count; i++)
    elements[i] = terms->marks.items[graph->elements.items[table.index + i]];
  ur_term copy = ur_term_lookup(graph, elements, table.count, terms->marks.items[lookup.b]);
  free(elements);
  return copy;
}

// The marks hold the copies of its operands.
static ur_term copy_part(ur_terms *terms, ur_term term) {
  ur_node node = *ur_node_of(terms->graph, term);
  const ur_term *copies = terms->marks.items;
  switch (node.kind) {
  case UR_TERM_OP:
    return ur_term_op(terms->graph, node.op, node.type, copies[node.a], copies[node.b]);
  case UR_TERM_CHOICE:
    return ur_term_choice(terms->graph, copies[node.a], copies[node.b], copies[node.c]);
  case UR_TERM_LOOKUP: return copy_lookup(terms, node);
  default: return term;
  }
}

ur_term ur_replace(ur_terms *terms, ur_term root, const ur_swap *swaps, size_t count) {
  list_parts(terms, root, UR_NO_TERM);
  ur_term copy = UR_NO_TERM;
  for (size_t i = 0; i < terms->parts.count && terms->graph->status == UR_OK; i++) {
    ur_term part = terms->parts.items[i];
    size_t k = 0;
    while (k < count && swaps[k].from != part)
      k++;
    copy = terms->marks.items[part] = k < count ? swaps[k].to : copy_part(terms, part);
  }
  clear_marks(terms);
  return copy;
}

ur_term ur_inputs_equal(ur_graph *graph, const ur_term *inputs, size_t count,
                        const ur_value *values) {
  ur_term all = UR_TRUE;
  for (size_t i = 0; i < count; i++) {
    const ur_node *node = ur_node_of(graph, inputs[i]);
    ur_u128 key = ur_key(node->type, values[node->index]);
    all = ur_term_and(graph, all, ur_term_within(graph, inputs[i], (ur_range){key, key}));
  }
  return all;
}

void ur_describe_setting(ur_buf *out, const ur_checker *checker, const ur_traced *traced,
                         const ur_term_list *inputs, const ur_value *values) {
  const char *opening = "with ";
  for (uint32_t cell = checker->program->state_end; cell < checker->program->param_end; cell++) {
    if (!ur_list_has(inputs, traced->cells[cell]))
      continue;
    const ur_variable *variable = ur_cell_variable(checker->program, cell);
    ur_buf_puts(out, opening);
    ur_cell_name(out, checker->program, cell);
    ur_buf_puts(out, " = ");
    ur_value_print(out, ur_type_cell(variable->type, cell - variable->address),
                   values[ur_node_of(&traced->graph, traced->cells[cell])->index], 10);
    ur_buf_puts(out, ", ");
    opening = "";
  }
}
