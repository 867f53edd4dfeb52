// A question is copied into a graph of the counter's own, where inputs can be made freely. They are
// numbered afresh, so the same question about other inputs finds the same answer.
#include "solve/count/counter.h"

#include "base/hash.h"

enum { MOST_WORK = 1000000000, POLL_WORK = 4000000, MOST_POINTS = 1 << 22, KEPT_TERMS = 1 << 17 };

bool ur_count_fail(ur_counter *c, ur_status status) {
  if (c->status == UR_OK)
    c->status = status == UR_ERR_MEMORY ? ur_fail_memory(c->diag) : status;
  return c->status == UR_OK;
}

bool ur_count_spend(ur_counter *c, uint64_t work) {
  c->work += work;
  if (c->graph.status != UR_OK)
    return ur_count_fail(c, c->graph.status == UR_ERR_MEMORY ? UR_ERR_MEMORY : UR_ERR_LIMIT);
  if (c->work > MOST_WORK)
    return ur_count_fail(c, UR_ERR_LIMIT);
  if (c->work - c->polled > POLL_WORK && c->status == UR_OK) {
    c->polled = c->work;
    c->status = ur_host_poll(c->host, (ur_work){.task = "counting"}, c->diag);
  }
  return c->status == UR_OK;
}

static ur_term input_in_slot(ur_counter *c, uint32_t slot, ur_scalar type, ur_range range) {
  if (range.low == range.high)
    return ur_term_constant(&c->graph, type, ur_from_key(type, range.low));
  uint64_t hash = ur_hash(ur_hash(0, slot * 256 + type.bits), (uint64_t)range.low);
  ur_term *cached = &c->inputs[ur_hash(hash, (uint64_t)range.high) % UR_COUNT_INPUT_CACHE];
  const ur_node *node = ur_node_of(&c->graph, *cached);
  if (*cached && c->slots.items[node->index] == slot && ur_scalar_equal(node->type, type) &&
      node->range.low == range.low && node->range.high == range.high)
    return *cached;
  c->slots.count = c->graph.input_count;
  if (!ur_count_allocated(c, UR_LIST_PUSH(&c->slots, slot)))
    return UR_NO_TERM;
  return *cached = ur_term_input(&c->graph, type, range);
}

ur_term ur_count_input(ur_counter *c, ur_term old, ur_scalar type, ur_range range) {
  return input_in_slot(c, c->slots.items[ur_node_of(&c->graph, old)->index], type, range);
}

static void forget(ur_counter *c) {
  for (size_t i = 0; i < c->answers.count; i++)
    mpq_clear(c->answers.items[i]);
  c->answers.count = c->answer_of.count = 0;
  memset(c->inputs, 0, sizeof c->inputs);
  ur_graph_release(&c->graph);
  c->graph = (ur_graph){0};
}

static ur_count_problem copy_in(ur_counter *c, ur_count_problem question) {
  ur_count_slice s;
  if (ur_count_slice_make(&s, c, c->source, question)) {
    for (uint32_t i = 1, slot = 0; i < s.count; i++) {
      const ur_node *node = &s.items[i].node;
      if (node->kind == UR_TERM_INPUT || node->kind == UR_TERM_CONSTANT)
        s.items[i].image = input_in_slot(c, slot, node->type, node->range);
      slot += node->kind == UR_TERM_INPUT;
    }
    question = ur_count_slice_rebuild(c, &s);
  }
  ur_count_slice_release(&s);
  return question;
}

static ur_status answer(ur_counter *c, ur_count_problem question, size_t most, ur_diag *diag) {
  if (c->graph.nodes.count > KEPT_TERMS || c->graph.status != UR_OK)
    forget(c);
  if (!c->graph.nodes.count)
    UR_TRY(ur_graph_init(&c->graph, diag));
  c->status = UR_OK;
  c->diag = diag;
  c->most_values = most;
  c->tally.count = c->work = c->polled = c->failed_diagrams = 0;
  ur_count_solve(c, copy_in(c, question));
  return c->status;
}

ur_status ur_count_chance(mpq_t out, ur_counter *counter, ur_term holds, ur_diag *diag) {
  UR_TRY(answer(counter, (ur_count_problem){UR_TRUE, holds}, 1, diag));
  if (counter->tally.count)
    mpq_set(out, counter->tally.items[0].chance);
  else
    mpq_set_ui(out, 0, 1);
  return UR_OK;
}

static void release_entries(ur_tally_entry *entries, size_t count) {
  for (size_t i = 0; i < count; i++)
    mpq_clear(entries[i].chance);
  free(entries);
}

ur_status ur_count_values(ur_counter *counter, ur_term term, ur_term given, size_t most,
                          ur_status (*each)(void *context, ur_value value, const mpq_t chance),
                          void *context, ur_diag *diag) {
  UR_TRY(answer(counter, (ur_count_problem){term, given}, most ? most : 1, diag));
  if (counter->tally.count > most)
    return UR_ERR_LIMIT;
  // The tally is taken away meanwhile, so that `each` may ask questions of its own.
  __typeof__(counter->tally) tally = counter->tally;
  size_t initialised = counter->initialised;
  memset(&counter->tally, 0, sizeof tally);
  counter->initialised = 0;
  ur_status status = UR_OK;
  for (size_t i = 0; i < tally.count && status == UR_OK; i++)
    status = each(context, tally.items[i].value, tally.items[i].chance);
  release_entries(counter->tally.items, counter->initialised);
  counter->tally = tally;
  counter->initialised = initialised;
  return status;
}

ur_status ur_counter_new(ur_counter **out, ur_graph *graph, const ur_host *host, ur_diag *diag) {
  *out = malloc(sizeof **out);
  if (!*out)
    return ur_fail_memory(diag);
  **out = (ur_counter){.source = graph, .host = host, .most_points = MOST_POINTS};
  return UR_OK;
}

void ur_counter_free(ur_counter *counter) {
  if (!counter)
    return;
  forget(counter);
  release_entries(counter->tally.items, counter->initialised);
  UR_LIST_FREE(&counter->slots);
  UR_LIST_FREE(&counter->answer_of);
  UR_LIST_FREE(&counter->answers);
  UR_LIST_FREE(&counter->places);
  UR_LIST_FREE(&counter->found);
  free(counter);
}
