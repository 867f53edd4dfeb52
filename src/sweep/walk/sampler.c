#include "sweep/walk/sampler.h"

#include <math.h>

#include "base/hash.h"
#include "base/modular.h"
#include "solve/facts.h"
#include "term/compute.h"

enum {
  SAMPLES = UR_SAMPLES,
  ENOUGH_SAMPLES = 24,
  ENOUGH_HITS = 4,
  MOST_TURNS = 1000,
  MOST_BYTES = 24 << 20,
};

static ur_value sample_input(const ur_sampler *s, const ur_node *input, unsigned sample) {
  if (input->index < s->chosen.count)
    return s->chosen.values[sample * s->chosen.count + input->index];
  uint64_t high = ur_hash(ur_hash(input->index + UINT64_C(1), sample), 1);
  ur_u128 bits = (ur_u128)high << 64 | ur_hash(ur_hash(high, 2), 3);
  ur_range range = input->range;
  return ur_from_key(input->type, range.low + ur_mod(bits, range.high - range.low + 1));
}

static ur_status new_row(ur_sampler *s, ur_term term, ur_diag *diag) {
  if (s->arena.total > MOST_BYTES)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "too many terms for a kernel");
  s->rows.items[term] = ur_arena_array(&s->arena, SAMPLES, sizeof(ur_value));
  return s->rows.items[term] ? UR_OK : ur_fail_memory(diag);
}

// Fills the rows of `results`. They stay 0 at a sample for which the loops run long.
static ur_status run_loops(ur_sampler *s, const ur_term *results, size_t count, ur_diag *diag) {
  const ur_graph *graph = s->graph;
  ur_value *inputs = calloc(graph->input_count + count + 1, sizeof *inputs);
  ur_status status = inputs ? UR_OK : UR_ERR_MEMORY;
  for (unsigned sample = 0; sample < SAMPLES && status != UR_ERR_MEMORY; sample++) {
    for (size_t i = 0; i < graph->nodes.count; i++)
      if (graph->nodes.items[i].kind == UR_TERM_INPUT)
        inputs[graph->nodes.items[i].index] = sample_input(s, &graph->nodes.items[i], sample);
    ur_value *values = inputs + graph->input_count;
    status = ur_term_compute(values, graph, results, count, inputs, MOST_TURNS);
    for (size_t i = 0; i < count && status == UR_OK; i++)
      s->rows.items[results[i]][sample] = values[i];
  }
  free(inputs);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : UR_OK;
}

// One run gives all of a loop's results.
static ur_status fill_results(ur_sampler *s, uint32_t loop, ur_diag *diag) {
  size_t base = s->stack.count;
  for (ur_term term = 0; term < s->graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(s->graph, term);
    if (node->kind != UR_TERM_RESULT || node->count != loop)
      continue;
    UR_TRY(new_row(s, term, diag));
    if (!UR_LIST_PUSH(&s->stack, term))
      return ur_fail_memory(diag);
  }
  size_t count = s->stack.count - base;
  s->stack.count = base;
  return run_loops(s, s->stack.items + base, count, diag);
}

static ur_value value_at(const ur_sampler *s, ur_term term, unsigned sample) {
  if (ur_is_constant(s->graph, term))
    return ur_constant_of(s->graph, term);
  return s->rows.items[term][sample];
}

static ur_value compute_at(const ur_sampler *s, const ur_node *node, unsigned sample) {
  if (node->kind == UR_TERM_INPUT)
    return sample_input(s, node, sample);
  const ur_node *a = ur_node_of(s->graph, node->a);
  if (node->kind == UR_TERM_CHOICE)
    return value_at(s, value_at(s, node->a, sample) ? node->b : node->c, sample);
  ur_value b = value_at(s, node->b, sample);
  if (node->kind == UR_TERM_OP)
    return ur_op_eval_inline(node->op, a->type, node->type, value_at(s, node->a, sample), b);
  uint32_t at = b < a->count ? (uint32_t)b : a->count - 1;
  return value_at(s, s->graph->elements.items[a->index + at], sample);
}

static bool is_known(const ur_sampler *s, ur_term term) {
  return s->rows.items[term] || ur_is_constant(s->graph, term);
}

static bool want(ur_sampler *s, ur_term term) {
  return is_known(s, term) || UR_LIST_PUSH(&s->stack, term);
}

static bool want_operands(ur_sampler *s, const ur_node *node) {
  if (node->kind != UR_TERM_LOOKUP)
    return want(s, node->a) && want(s, node->b) && want(s, node->c);
  const ur_node *table = ur_node_of(s->graph, node->a);
  for (uint32_t i = 0; i < table->count; i++)
    if (!want(s, s->graph->elements.items[table->index + i]))
      return false;
  return want(s, node->b);
}

static ur_status fill_row(ur_sampler *s, ur_term term, ur_diag *diag) {
  const ur_node *node = ur_node_of(s->graph, term);
  if (node->kind == UR_TERM_RESULT)
    return fill_results(s, node->count, diag);
  UR_TRY(new_row(s, term, diag));
  for (unsigned sample = 0; sample < SAMPLES; sample++)
    s->rows.items[term][sample] = compute_at(s, node, sample);
  return UR_OK;
}

// Chains of terms are too long to recurse through.
static ur_status fill_rows(ur_sampler *s, ur_term root, ur_diag *diag) {
  s->stack.count = 0;
  if (!UR_LIST_RESERVE(&s->rows, s->graph->nodes.count))
    return ur_fail_memory(diag);
  while (s->rows.count < s->graph->nodes.count)
    s->rows.items[s->rows.count++] = NULL;
  if (!want(s, root))
    return ur_fail_memory(diag);
  while (s->stack.count) {
    size_t depth = s->stack.count;
    ur_term term = s->stack.items[depth - 1];
    if (is_known(s, term))
      s->stack.count--;
    else if (!want_operands(s, ur_node_of(s->graph, term)))
      return ur_fail_memory(diag);
    else if (s->stack.count == depth)
      UR_TRY(fill_row(s, term, diag));
  }
  return UR_OK;
}

// A fact's chance takes its term as uniform over its range, which may be far wider than the truth.
static bool fills_its_range(const ur_sampler *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term);
  if (!s->rows.items[term] || node->kind == UR_TERM_RESULT || node->type.kind == UR_FLOAT)
    return false;
  ur_range seen = {node->range.high, node->range.low};
  for (unsigned sample = 0; sample < SAMPLES; sample++) {
    ur_u128 key = ur_key(node->type, s->rows.items[term][sample]);
    seen = (ur_range){key < seen.low ? key : seen.low, key > seen.high ? key : seen.high};
  }
  return seen.high - seen.low >= (node->range.high - node->range.low) / 4;
}

static bool is_sparse_integer(const ur_sampler *s, ur_term term) {
  ur_scalar_kind kind = ur_node_of(s->graph, term)->type.kind;
  return !ur_is_constant(s->graph, term) && (kind == UR_UNSIGNED || kind == UR_SIGNED) &&
         !fills_its_range(s, term);
}

// Facts go no further back than the last term that they can be believed about.
static bool is_last_full_term(void *context, ur_term term) {
  const ur_sampler *s = context;
  const ur_node *node = ur_node_of(s->graph, term);
  return node->kind == UR_TERM_OP && node->type.kind != UR_BOOL && fills_its_range(s, term) &&
         (is_sparse_integer(s, node->a) || is_sparse_integer(s, node->b));
}

// Gives 1 where the facts cannot be believed.
static ur_status chance_by_facts(double *out, ur_sampler *s, ur_term holds, ur_diag *diag) {
  const ur_graph *graph = s->graph;
  ur_facts facts = {0};
  ur_status status = ur_facts_require(&facts, graph, holds, (ur_stop){is_last_full_term, s}, diag);
  *out = ur_facts_chance(graph, &facts);
  for (size_t i = 0; i < facts.list.count; i++)
    if (!facts.list.items[i].implied && !fills_its_range(s, facts.list.items[i].term))
      *out = 1;
  ur_facts_release(&facts);
  return status;
}

ur_status ur_sampler_estimate(ur_estimate *out, ur_sampler *sampler, ur_term holds, uint64_t given,
                              ur_diag *diag) {
  UR_TRY(fill_rows(sampler, holds, diag));
  uint64_t samples = 0;
  for (unsigned sample = 0; sample < SAMPLES; sample++)
    samples |= (uint64_t)value_at(sampler, holds, sample) << sample;
  uint64_t among = ur_popcount(given) >= ENOUGH_SAMPLES ? given : UR_ALL_SAMPLES;
  double hits = ur_popcount(samples & among);
  double tries = ur_popcount(among);
  *out = (ur_estimate){hits / tries, samples & given, false};
  if (hits >= ENOUGH_HITS)
    return UR_OK;
  double by_facts;
  UR_TRY(chance_by_facts(&by_facts, sampler, holds, diag));
  bool agree = by_facts < 2 * ENOUGH_HITS / tries && (!samples || by_facts > 0.1 / SAMPLES);
  out->chance = agree ? by_facts : (hits + 0.25) / tries;
  out->is_guess = !agree;
  return UR_OK;
}

void ur_sampler_release(ur_sampler *sampler) {
  UR_LIST_FREE(&sampler->rows);
  UR_LIST_FREE(&sampler->stack);
  ur_arena_release(&sampler->arena);
}
