#include "check/endless/escape.h"

#include "base/workers.h"
#include "term/graph.h"

// Enough for a pack of cards, where each free slot needs a draw of its own.
enum { MOST_DRAWS_TRIED = 64 };

// The conjuncts of `holds` that are not among those of `known`.
static ur_term given(ur_terms *terms, ur_term holds, ur_term known) {
  ur_term_list parts = {0}, known_parts = {0};
  ur_add_conjuncts(terms, &parts, holds);
  ur_add_conjuncts(terms, &known_parts, known);
  ur_term rest = UR_TRUE;
  for (size_t i = 0; i < parts.count; i++)
    if (!ur_list_has(&known_parts, parts.items[i]))
      rest = ur_term_and(terms->graph, rest, parts.items[i]);
  UR_LIST_FREE(&parts);
  UR_LIST_FREE(&known_parts);
  return rest;
}

void ur_escape_init(ur_escape *e, const ur_checker *checker, const ur_cut *loop, double deadline) {
  ur_graph *graph = &loop->traced->graph;
  *e = (ur_escape){loop, .terms = {.graph = graph}, .exact = UR_TRUE, .deadline = deadline,
                   .diag = checker->diag};
  e->again = given(&e->terms, loop->cut->a, loop->cut->guard);
  for (const ur_event *event = loop->turn + 1; event < loop->cut; event++) {
    if (event->kind == UR_EVENT_DRAW)
      ur_list_add(&e->terms, &e->luck, event->c);
    if (event->kind == UR_EVENT_BEYOND)
      e->exact = ur_term_and(graph, e->exact,
                             ur_term_not(graph, given(&e->terms, event->guard, loop->cut->guard)));
  }
  e->draw_count = e->luck.count;
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++)
    if (loop->decides[carry->a] && ur_carry_address(loop, carry) < checker->program->state_end) {
      ur_list_add(&e->terms, &e->luck, carry->a);
      e->reads_state = true;
    }
}

void ur_escape_release(ur_escape *e) {
  ur_terms_release(&e->terms);
  UR_LIST_FREE(&e->luck);
}

ur_term ur_escape_now(const ur_escape *e, ur_term otherwise) {
  ur_graph *graph = e->terms.graph;
  return ur_term_and(graph, e->exact, ur_term_or(graph, ur_term_not(graph, e->again), otherwise));
}

// What `holds` says of a turn, said of the next one.
static ur_term a_turn_later(ur_escape *e, ur_term holds) {
  const ur_cut *loop = e->loop;
  ur_graph *graph = e->terms.graph;
  size_t count = 0;
  ur_swap *swaps = calloc(loop->carry_count + e->draw_count + 1, sizeof *swaps);
  if (!swaps) {
    ur_graph_fail(graph, UR_ERR_MEMORY);
    return UR_NO_TERM;
  }
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++)
    swaps[count++] = (ur_swap){carry->a, carry->b};
  for (size_t i = 0; i < e->draw_count; i++) {
    ur_node draw = *ur_node_of(graph, e->luck.items[i]);
    swaps[count] = (ur_swap){e->luck.items[i], ur_term_input(graph, draw.type, draw.range)};
    ur_list_add(&e->terms, &e->luck, swaps[count++].to);
  }
  holds = ur_replace(&e->terms, holds, swaps, count);
  free(swaps);
  return holds;
}

ur_term ur_escape_within(ur_escape *e, unsigned turns) {
  return ur_escape_now(e, turns > 1 ? a_turn_later(e, ur_escape_within(e, turns - 1)) : UR_FALSE);
}

// `root`, with each of the INPUTs at its value.
static ur_term fix(ur_escape *e, ur_term root, const ur_term_list *inputs, const ur_value *values) {
  ur_graph *graph = e->terms.graph;
  ur_swap *swaps = calloc(inputs->count + 1, sizeof *swaps);
  if (!swaps) {
    ur_graph_fail(graph, UR_ERR_MEMORY);
    return UR_NO_TERM;
  }
  for (size_t i = 0; i < inputs->count; i++) {
    ur_node input = *ur_node_of(graph, inputs->items[i]);
    swaps[i] =
        (ur_swap){inputs->items[i], ur_term_constant(graph, input.type, values[input.index])};
  }
  root = ur_replace(&e->terms, root, swaps, inputs->count);
  free(swaps);
  return root;
}

typedef struct {
  ur_escape *escape;
  ur_term way_out;
  ur_term_list outer, luck; // The INPUTs that `way_out` reads.
  ur_value *inputs;
} search;

// Takes any state that is left, finds the luck that serves it, and strikes off all that this
// serves.
static ur_status strike_off(ur_verdict *out, search *s, ur_term left) {
  ur_escape *e = s->escape;
  ur_traced *traced = e->loop->traced;
  for (int round = 0; round < MOST_DRAWS_TRIED && ur_seconds() < e->deadline; round++) {
    free(s->inputs);
    UR_TRY(ur_traced_find(out, &s->inputs, traced, left, e->diag));
    if (!s->inputs)
      return UR_OK;
    ur_verdict verdict = UR_GAVE_UP;
    ur_value *luck = NULL;
    UR_TRY(
        ur_traced_find(&verdict, &luck, traced, fix(e, s->way_out, &s->outer, s->inputs), e->diag));
    if (verdict == UR_PROVED_IMPOSSIBLE)
      return UR_OK;
    if (!luck)
      break;
    ur_term served = fix(e, s->way_out, &s->luck, luck);
    left = ur_term_and(&traced->graph, left, ur_term_not(&traced->graph, served));
    free(luck);
  }
  *out = UR_GAVE_UP;
  return UR_OK;
}

// For when the right draw moves with the state, as in "until it is `target`". What `states` says of
// other inputs is dropped, so a gap may be no dead end; that there is none still holds.
static ur_status rule_out_gaps(ur_verdict *out, search *s, ur_term states) {
  ur_escape *e = s->escape;
  ur_traced *traced = e->loop->traced;
  ur_term_list parts = {0}, read = {0};
  ur_term wanted = UR_TRUE;
  ur_add_conjuncts(&e->terms, &parts, states);
  for (size_t i = 0; i < parts.count; i++) {
    read.count = 0;
    ur_add_inputs(&e->terms, &read, parts.items[i], UR_NO_TERM);
    while (read.count && ur_list_has(&s->outer, read.items[read.count - 1]))
      read.count--;
    if (!read.count)
      wanted = ur_term_and(&traced->graph, wanted, parts.items[i]);
  }
  UR_LIST_FREE(&parts);
  UR_LIST_FREE(&read);
  free(s->inputs);
  s->inputs = calloc(traced->graph.input_count + 1, sizeof *s->inputs);
  if (!s->inputs)
    return ur_fail_memory(e->diag);
  return ur_prover_find_gap(out, s->inputs, traced->prover, s->outer.items, s->outer.count, wanted,
                            s->way_out, e->diag);
}

ur_status ur_escape_find_dead_end(ur_verdict *out, ur_value **inputs, ur_escape *e, ur_term states,
                                  ur_term way_out) {
  search s = {e, .way_out = way_out};
  ur_term_list read = {0};
  ur_add_inputs(&e->terms, &read, way_out, UR_NO_TERM);
  for (size_t i = 0; i < read.count; i++)
    ur_list_add(&e->terms, ur_list_has(&e->luck, read.items[i]) ? &s.luck : &s.outer,
                read.items[i]);
  *out = UR_GAVE_UP;
  ur_status status = strike_off(out, &s, states);
  if (status == UR_OK && *out == UR_GAVE_UP && ur_seconds() < e->deadline)
    status = rule_out_gaps(out, &s, states);
  *inputs = status == UR_OK && *out == UR_FOUND_POSSIBLE ? s.inputs : NULL;
  if (!*inputs)
    free(s.inputs);
  UR_LIST_FREE(&read);
  UR_LIST_FREE(&s.outer);
  UR_LIST_FREE(&s.luck);
  return status;
}
