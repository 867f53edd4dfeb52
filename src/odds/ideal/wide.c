#include "odds/ideal/wide.h"

#include <math.h>

#include "odds/distribution.h"

void ur_wide_release(ur_wide *w) {
  if (w->counter)
    ur_counter_free(w->counter);
  ur_graph_release(&w->graph);
  ur_rows_release(&w->draws);
  ur_rows_release(&w->prunings);
  UR_LIST_FREE(&w->inputs);
  UR_LIST_FREE(&w->slots);
  UR_LIST_FREE(&w->pruned);
  UR_LIST_FREE(&w->conjuncts);
}

static ur_status start(ur_wide *w, ur_diag *diag) {
  w->draws.width = 3;
  w->prunings.width = 1;
  UR_TRY(ur_graph_init(&w->graph, diag));
  return ur_counter_new(&w->counter, &w->graph, w->host, diag);
}

ur_status ur_wide_draw(ur_value *out, ur_wide *w, ur_scalar type, ur_range range, uint64_t taken,
                       ur_diag *diag) {
  if (taken == UINT64_MAX)
    return UR_ERR_LIMIT;
  if (!w->counter)
    UR_TRY(start(w, diag));
  uint64_t slot = ~taken & (taken + 1);
  ur_value key[] = {slot | (ur_value)type.kind << 64 | (ur_value)type.bits << 72, range.low,
                    range.high};
  uint32_t number = ur_rows_add(&w->draws, key);
  if (number == UR_NO_ROW || (number == w->inputs.count &&
                              !UR_LIST_PUSH(&w->inputs, ur_term_input(&w->graph, type, range))))
    return ur_fail_memory(diag);
  *out = UR_TERM_MARK | w->inputs.items[number];
  return ur_graph_check(&w->graph, diag);
}

static ur_term term_of(ur_wide *w, ur_scalar type, ur_value cell) {
  return ur_holds_term(cell) ? (ur_term)cell : ur_term_constant(&w->graph, type, cell);
}

ur_status ur_wide_operate(ur_value *out, ur_wide *w, const ur_action *action, ur_value a,
                          ur_value b, ur_diag *diag) {
  *out = UR_TERM_MARK;
  if (a == UR_TERM_MARK || b == UR_TERM_MARK)
    return UR_OK;
  ur_term second = ur_op_operands(action->op) == 2 ? term_of(w, action->type, b) : UR_NO_TERM;
  ur_term term =
      ur_term_op(&w->graph, action->op, action->result, term_of(w, action->type, a), second);
  *out = ur_is_constant(&w->graph, term) ? ur_constant_of(&w->graph, term) : UR_TERM_MARK | term;
  return ur_graph_check(&w->graph, diag);
}

double ur_wide_value_count(const ur_wide *w, ur_term term) {
  const ur_node *node = ur_node_of(&w->graph, term);
  bool is_whole = node->kind == UR_TERM_OP && node->op >= UR_OP_FLOOR && node->op <= UR_OP_ROUND_UP;
  if (node->type.kind != UR_FLOAT || !is_whole)
    return (double)(node->range.high - node->range.low) + 1;
  double width = ur_as_double(node->type, ur_from_key(node->type, node->range.high)) -
                 ur_as_double(node->type, ur_from_key(node->type, node->range.low));
  return isnan(width) ? INFINITY : width + 1;
}

// Counting may have added inputs of its own, which no run holds.
static bool find_slots(ur_wide *w) {
  if (!UR_LIST_RESERVE(&w->slots, w->graph.nodes.count))
    return false;
  uint64_t *slots = w->slots.items;
  for (size_t draw = 0; w->slots.count < w->graph.nodes.count; w->slots.count++) {
    ur_term term = (ur_term)w->slots.count;
    const ur_node *node = ur_node_of(&w->graph, term);
    slots[term] = term ? slots[node->a] | slots[node->b] | slots[node->c] : 0;
    while (node->kind == UR_TERM_INPUT && draw < w->inputs.count && w->inputs.items[draw] < term)
      draw++;
    if (node->kind == UR_TERM_INPUT && draw < w->inputs.count && w->inputs.items[draw] == term)
      slots[term] = (uint64_t)ur_row_at(&w->draws, (uint32_t)draw)[0];
  }
  return true;
}

static bool list_conjuncts(ur_wide *w, ur_term condition) {
  w->conjuncts.count = 0;
  if (!UR_LIST_PUSH(&w->conjuncts, condition))
    return false;
  for (size_t i = 0; i < w->conjuncts.count; i++)
    while (ur_is_op(&w->graph, w->conjuncts.items[i], UR_OP_AND)) {
      const ur_node *node = ur_node_of(&w->graph, w->conjuncts.items[i]);
      w->conjuncts.items[i] = node->a;
      if (!UR_LIST_PUSH(&w->conjuncts, node->b))
        return false;
    }
  return true;
}

static int compare_terms(const void *a, const void *b) {
  return (*(const ur_term *)a > *(const ur_term *)b) - (*(const ur_term *)a < *(const ur_term *)b);
}

// In order and with no repeats, so that a run that learns nothing new keeps its condition.
static ur_term bearing_on(ur_wide *w, uint64_t slots) {
  const ur_term *parts = w->conjuncts.items;
  qsort(w->conjuncts.items, w->conjuncts.count, sizeof *parts, compare_terms);
  for (uint64_t before = 0; before != slots;) {
    before = slots;
    for (size_t i = 0; i < w->conjuncts.count; i++)
      slots |= w->slots.items[parts[i]] & slots ? w->slots.items[parts[i]] : 0;
  }
  ur_term kept = UR_TRUE;
  for (size_t i = 0; i < w->conjuncts.count; i++)
    if (w->slots.items[parts[i]] & slots && (i == 0 || parts[i] != parts[i - 1]))
      kept = ur_term_and(&w->graph, kept, parts[i]);
  return kept;
}

static bool prune(ur_term *condition, ur_wide *w, uint64_t slots) {
  if (!(w->slots.items[*condition] & slots)) {
    *condition = UR_TRUE;
    return true;
  }
  uint32_t number = ur_rows_add(&w->prunings, &(ur_value){slots | (ur_value)*condition << 64});
  if (number == UR_NO_ROW ||
      (number == w->pruned.count &&
       !(list_conjuncts(w, *condition) && UR_LIST_PUSH(&w->pruned, bearing_on(w, slots)))))
    return false;
  *condition = w->pruned.items[number];
  return find_slots(w);
}

ur_status ur_wide_prune(uint64_t *taken, ur_wide *w, ur_value *cells, ur_cell_list list,
                        ur_diag *diag) {
  if (!w->counter)
    return UR_OK;
  if (!find_slots(w))
    return ur_fail_memory(diag);
  for (uint32_t i = 1; i < list.count; i++)
    if (ur_holds_term(cells[list.addresses[i]]))
      *taken |= w->slots.items[(ur_term)cells[list.addresses[i]]];
  ur_term condition = (ur_term)cells[list.addresses[0]];
  if (!prune(&condition, w, *taken))
    return ur_fail_memory(diag);
  cells[list.addresses[0]] = condition;
  *taken |= w->slots.items[condition];
  return ur_graph_check(&w->graph, diag);
}

typedef struct {
  ur_crowd *out;
  ur_wide *wide;
  ur_wholes *wholes;
  ur_term term, condition;
  mpq_t total, share;
} splitting;

static ur_status add_value(void *context, ur_value value, const mpq_t chance) {
  splitting *s = context;
  ur_graph *graph = &s->wide->graph;
  ur_u128 key = ur_key(ur_node_of(graph, s->term)->type, value);
  ur_term has_value = ur_term_within(graph, s->term, (ur_range){key, key});
  ur_value row[] = {ur_term_and(graph, s->condition, has_value), value};
  mpq_div(s->share, chance, s->total);
  ur_weight weight = {mpq_numref(s->share), ur_whole_of(s->wholes, mpq_denref(s->share))};
  return mpq_sgn(chance) == 0 || ur_crowd_add(s->out, s->wholes, row, weight) ? UR_OK
                                                                              : UR_ERR_MEMORY;
}

ur_status ur_wide_split(ur_crowd *out, ur_wide *w, ur_wholes *wholes, ur_term term,
                        ur_term condition, ur_diag *diag) {
  splitting s = {out, w, wholes, term, .condition = condition};
  mpq_inits(s.total, s.share, NULL);
  ur_status status = ur_count_chance(s.total, w->counter, condition, diag);
  if (status == UR_OK)
    status = ur_count_values(w->counter, term, condition, UR_MOST_OUTCOMES, add_value, &s, diag);
  mpq_clears(s.total, s.share, NULL);
  if (status == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  return status == UR_OK ? ur_graph_check(&w->graph, diag) : status;
}
