// Ranges that a loop's variables keep to, by induction: each starts as that of its initial value,
// and is widened for as long as some turn can leave it.
#include "check/prover/flatten.h"

enum { MOST_CAREFUL_ROUNDS = 6 };
#define STEP_SECONDS 0.1

typedef struct {
  ur_prover *prover;
  const bool *needed;
  uint32_t number;
  UR_LIST(uint32_t) guessed; // Indices into `loop_variables`.
  bool widened;
  ur_diag *diag;
} induction;

// Moves *best to any key at or beside `key` that lies between it and `from`.
static void offer_stop(ur_u128 *best, ur_u128 from, ur_u128 key) {
  for (unsigned i = 0; i < 3; i++) {
    ur_u128 stop = key - 1 + i;
    if (from < *best ? from < stop && stop < *best : *best < stop && stop < from)
      *best = stop;
  }
}

// The first key from `from` towards `limit` near an end of something that the loop compares.
static ur_u128 next_stop(const induction *n, ur_scalar type, ur_u128 from, ur_u128 limit) {
  const ur_graph *graph = n->prover->graph;
  for (ur_term term = 0; term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    if (!n->needed[term] || node->loop != n->number || node->kind != UR_TERM_OP ||
        !ur_op_compares(node->op) || ur_node_of(graph, node->a)->type.kind == UR_FLOAT)
      continue;
    for (int i = 0; i < 4; i++) {
      const ur_node *side = ur_node_of(graph, i & 1 ? node->a : node->b);
      ur_value end = ur_from_key(side->type, i & 2 ? side->range.high : side->range.low);
      offer_stop(&limit, from, ur_key(type, ur_op_eval(UR_OP_CONVERT, side->type, type, end, 0)));
    }
  }
  return limit;
}

// Whether a turn that is followed by another may leave the variable outside `range`.
static ur_status may_leave(bool *out, induction *n, const ur_loop_variable *variable,
                           ur_range range) {
  ur_prover *prover = n->prover;
  ur_term roots[] = {variable->next, ur_loop_of(prover->graph, n->number)->again,
                     variable->carried};
  ur_term copies[UR_COUNT_OF(roots)];
  ur_flattening how = {0};
  UR_TRY(ur_flatten(copies, &how, prover, roots, UR_COUNT_OF(roots), n->diag));
  ur_verdict verdict = UR_GAVE_UP;
  if (copies[0]) {
    ur_graph *flat = &prover->flat;
    ur_term outside = ur_term_not(flat, ur_term_within(flat, copies[0], range));
    ur_term leaves = ur_term_and(flat, ur_term_and(flat, copies[1], how.assumed), outside);
    UR_TRY(ur_prover_decide(&verdict, prover, leaves, STEP_SECONDS, n->diag));
  }
  *out = verdict != UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

static ur_status widen(induction *n, uint32_t index, bool careful) {
  const ur_loop_variable *variable = &n->prover->graph->loop_variables.items[index];
  ur_scalar type = ur_node_of(n->prover->graph, variable->carried)->type;
  ur_range *range = &n->prover->turn_bounds.items[index].range;
  ur_u128 last = ur_mask(type.bits);
  bool below = false;
  bool above = false;
  if (range->low > 0)
    UR_TRY(may_leave(&below, n, variable, (ur_range){range->low, last}));
  if (range->high < last)
    UR_TRY(may_leave(&above, n, variable, (ur_range){0, range->high}));
  careful &= type.kind != UR_FLOAT;
  if (below)
    range->low = careful ? next_stop(n, type, range->low, 0) : 0;
  if (above)
    range->high = careful ? next_stop(n, type, range->high, last) : last;
  n->widened |= below || above;
  return UR_OK;
}

static ur_status guess_and_widen(induction *n) {
  const ur_graph *graph = n->prover->graph;
  const ur_loop *loop = ur_loop_of(graph, n->number);
  for (uint32_t i = loop->first; i < loop->first + loop->count; i++) {
    const ur_loop_variable *variable = &graph->loop_variables.items[i];
    ur_turn_bound *bound = &n->prover->turn_bounds.items[i];
    if (!n->needed[variable->carried] || bound->known)
      continue;
    if (!UR_LIST_PUSH(&n->guessed, i))
      return ur_fail_memory(n->diag);
    *bound = (ur_turn_bound){true, ur_node_of(graph, variable->initial)->range};
  }
  for (unsigned round = 0; round == 0 || n->widened; round++) {
    n->widened = false;
    for (size_t i = 0; i < n->guessed.count; i++)
      UR_TRY(widen(n, n->guessed.items[i], round < MOST_CAREFUL_ROUNDS));
  }
  return UR_OK;
}

ur_status ur_prover_bound_loops(ur_prover *prover, ur_term term, ur_diag *diag) {
  bool *needed = NULL;
  ur_status status = ur_prover_needed(&needed, prover, &term, 1, diag);
  for (uint32_t number = 1; status == UR_OK && number < prover->graph->loops.count; number++) {
    induction n = {prover, needed, number, .diag = diag};
    status = guess_and_widen(&n);
    for (size_t i = 0; status != UR_OK && i < n.guessed.count; i++)
      prover->turn_bounds.items[n.guessed.items[i]].known = false;
    UR_LIST_FREE(&n.guessed);
  }
  free(needed);
  return status;
}
