// Lists the terms of a problem, and builds them again with some replaced.
#include "solve/count/counter.h"

enum { ITEM_WORK = 100 };

static bool reach(ur_counter *c, ur_term term) {
  if (c->places.items[term])
    return true;
  c->places.items[term] = UR_LIST_PUSH(&c->found, term);
  return ur_count_allocated(c, c->places.items[term]);
}

static bool reach_operands(ur_counter *c, const ur_graph *graph, const ur_node *node) {
  if (node->kind == UR_TERM_CARRIED || node->kind == UR_TERM_RESULT ||
      (node->kind == UR_TERM_INPUT && node->type.kind == UR_FLOAT))
    return ur_count_fail(c, UR_ERR_LIMIT);
  for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
    if (!reach(c, graph->elements.items[node->index + i]))
      return false;
  return reach(c, node->a) && reach(c, node->b) && reach(c, node->c);
}

static int compare_terms(const void *a, const void *b) {
  return (*(const ur_term *)a > *(const ur_term *)b) - (*(const ur_term *)a < *(const ur_term *)b);
}

static bool find_terms(ur_counter *c, const ur_graph *graph, ur_count_problem problem) {
  if (!ur_count_allocated(c, UR_LIST_RESERVE(&c->places, graph->nodes.count)))
    return false;
  while (c->places.count < graph->nodes.count)
    c->places.items[c->places.count++] = 0;
  if (!reach(c, UR_NO_TERM) || !reach(c, problem.term) || !reach(c, problem.given))
    return false;
  for (size_t i = 1; i < c->found.count; i++)
    if (!reach_operands(c, graph, ur_node_of(graph, c->found.items[i])))
      return false;
  qsort(c->found.items, c->found.count, sizeof(ur_term), compare_terms);
  return ur_count_spend(c, ITEM_WORK * c->found.count);
}

static uint32_t use(ur_count_slice *s, const ur_counter *c, ur_count_item *user, ur_term term) {
  uint32_t place = c->places.items[term];
  s->items[place].uses++;
  if (user)
    user->support |= s->items[place].support;
  return place;
}

static bool add_item(ur_count_slice *s, ur_counter *c, const ur_graph *graph, ur_term term) {
  ur_count_item *item = &s->items[s->count];
  ur_node *node = &item->node;
  c->places.items[term] = s->count++;
  *item = (ur_count_item){*ur_node_of(graph, term), .term = term};
  node->a = use(s, c, item, node->a);
  node->b = use(s, c, item, node->b);
  node->c = use(s, c, item, node->c);
  s->has_floats |= node->type.kind == UR_FLOAT;
  if (node->kind == UR_TERM_INPUT) {
    item->support = UINT64_C(1) << s->inputs++ % 64;
    s->points *= (double)ur_range_span(node->range) + 1;
  }
  if (node->kind != UR_TERM_TABLE)
    return true;
  const ur_term *elements = &graph->elements.items[node->index];
  node->index = (uint32_t)s->elements.count;
  for (uint32_t i = 0; i < node->count; i++)
    if (!ur_count_allocated(c, UR_LIST_PUSH(&s->elements, use(s, c, item, elements[i]))))
      return false;
  return ur_count_spend(c, 10 * (uint64_t)node->count);
}

bool ur_count_slice_make(ur_count_slice *out, ur_counter *c, const ur_graph *graph,
                         ur_count_problem problem) {
  *out = (ur_count_slice){.problem = problem, .points = 1};
  bool made = find_terms(c, graph, problem);
  out->items = made ? calloc(c->found.count, sizeof *out->items) : NULL;
  made = made && ur_count_allocated(c, out->items);
  for (size_t i = 0; made && i < c->found.count; i++)
    made = add_item(out, c, graph, c->found.items[i]);
  if (made) {
    out->term = use(out, c, NULL, problem.term);
    out->given = use(out, c, NULL, problem.given);
  }
  while (c->found.count)
    c->places.items[c->found.items[--c->found.count]] = 0;
  return made;
}

void ur_count_slice_release(ur_count_slice *slice) {
  free(slice->items);
  UR_LIST_FREE(&slice->elements);
}

static ur_term current(const ur_count_slice *s, uint32_t place) {
  return s->items[place].image ? s->items[place].image : s->items[place].term;
}

static ur_term rebuild_lookup(ur_counter *c, const ur_count_slice *s, const ur_node *node) {
  const ur_node *table = &s->items[node->a].node;
  ur_term *elements = calloc(table->count, sizeof *elements);
  if (!elements) {
    ur_count_fail(c, UR_ERR_MEMORY);
    return UR_NO_TERM;
  }
  for (uint32_t i = 0; i < table->count; i++)
    elements[i] = current(s, s->elements.items[table->index + i]);
  ur_term term = ur_term_lookup(&c->graph, elements, table->count, current(s, node->b));
  free(elements);
  return term;
}

// UR_NO_TERM for a term that stays as it is.
static ur_term rebuild(ur_counter *c, const ur_count_slice *s, const ur_node *node) {
  if (node->kind == UR_TERM_LOOKUP)
    return rebuild_lookup(c, s, node);
  if (!s->items[node->a].image && !s->items[node->b].image && !s->items[node->c].image)
    return UR_NO_TERM;
  ur_term a = current(s, node->a);
  ur_term b = current(s, node->b);
  return node->kind == UR_TERM_CHOICE ? ur_term_choice(&c->graph, a, b, current(s, node->c))
                                      : ur_term_op(&c->graph, node->op, node->type, a, b);
}

ur_count_problem ur_count_slice_rebuild(ur_counter *c, ur_count_slice *s) {
  for (uint32_t i = 1; i < s->count && ur_count_spend(c, ITEM_WORK); i++)
    if (!s->items[i].image)
      s->items[i].image = rebuild(c, s, &s->items[i].node);
  ur_count_problem problem = {current(s, s->term), current(s, s->given)};
  for (uint32_t i = 0; i < s->count; i++)
    s->items[i].image = UR_NO_TERM;
  return ur_count_spend(c, 0) ? problem : (ur_count_problem){UR_TRUE, UR_FALSE};
}

ur_count_problem ur_count_slice_replace(ur_counter *c, ur_count_slice *s, uint32_t place,
                                        ur_term with) {
  s->items[place].image = with;
  return ur_count_slice_rebuild(c, s);
}
