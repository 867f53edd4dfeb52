// Whether a bool can hold: with loops, by turns of trying to prove and trying to find.
#include "base/workers.h"
#include "check/prover/flatten.h"
#include "check/prover/samples.h"
#include "term/compute.h"

enum { SAMPLE_RUNS = 48, SAMPLE_TURNS = 1 << 10, MOST_RUNS = 1 << 12, RUN_TURNS = 1 << 14 };

typedef struct {
  ur_prover *prover;
  ur_term holds;
  ur_value *inputs;
  UR_LIST(ur_term) used; // The inputs that it reads.
  ur_verdict verdict;
  ur_diag *diag;
} finder;

static bool is_open(const finder *f) { return ur_node_of(f->prover->graph, f->holds)->loop != 0; }

static bool goes_on(const finder *f) {
  return f->verdict == UR_GAVE_UP && ur_seconds() < f->prover->deadline;
}

// Gives a share of the time that is left to a flat bool. Only a confirmed find sets the verdict.
static ur_status attempt(bool *impossible, finder *f, ur_term copy, double share) {
  ur_verdict verdict = UR_GAVE_UP;
  double seconds = share * (f->prover->deadline - ur_seconds());
  UR_TRY(ur_prover_decide(&verdict, f->prover, copy, seconds, f->diag));
  *impossible = verdict == UR_PROVED_IMPOSSIBLE;
  if (verdict != UR_FOUND_POSSIBLE || is_open(f))
    return UR_OK;
  bool confirmed = false;
  ur_prover_read_model(f->inputs, f->prover);
  UR_TRY(ur_prover_confirm(&confirmed, f->prover, f->holds, f->inputs, f->diag));
  f->verdict = confirmed ? UR_FOUND_POSSIBLE : UR_GAVE_UP;
  return UR_OK;
}

static ur_status summarise(finder *f, ur_flattening *how, double share) {
  ur_term copy = UR_NO_TERM;
  bool impossible = false;
  UR_TRY(ur_flatten_condition(&copy, how, f->prover, f->holds, f->diag));
  UR_TRY(attempt(&impossible, f, copy, how->has_loops ? share : 1));
  if (impossible)
    f->verdict = UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

static ur_status summarise_with_bounds(finder *f) {
  UR_TRY(ur_prover_bound_loops(f->prover, f->holds, f->diag));
  return summarise(f, &(ur_flattening){.looks_back = true}, is_open(f) ? 1 : 0.3);
}

// This proves too, if no run takes more turns.
static ur_status unroll(finder *f, uint32_t turns, double share) {
  if (is_open(f) || !goes_on(f))
    return UR_OK;
  ur_flattening how = {.turns = turns};
  ur_term copy = UR_NO_TERM;
  bool impossible = false;
  UR_TRY(ur_flatten_condition(&copy, &how, f->prover, f->holds, f->diag));
  UR_TRY(attempt(&impossible, f, copy, share));
  if (impossible)
    UR_TRY(attempt(&impossible, f, ur_term_not(&f->prover->flat, how.assumed), share));
  if (impossible)
    f->verdict = UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

// Runs the loops themselves.
static ur_status run(bool *ended, finder *f, uint64_t turns) {
  UR_TRY(ur_host_poll(f->prover->host, (ur_work){.task = "checking"}, f->diag));
  ur_value value = false;
  ur_status status = ur_term_compute(&value, f->prover->graph, &f->holds, 1, f->inputs, turns);
  *ended = status == UR_OK;
  if (*ended && value)
    f->verdict = UR_FOUND_POSSIBLE;
  return status == UR_ERR_MEMORY ? ur_fail_memory(f->diag) : UR_OK;
}

static ur_status run_samples(finder *f) {
  for (size_t round = 0; round < SAMPLE_RUNS && !is_open(f) && goes_on(f); round++) {
    for (size_t i = 0; i < f->used.count; i++) {
      const ur_node *node = ur_node_of(f->prover->graph, f->used.items[i]);
      f->inputs[node->index] =
          ur_from_key(node->type, ur_sample_key(&f->prover->seed, round, node->type, node->range));
    }
    bool ended = false;
    UR_TRY(run(&ended, f, SAMPLE_TURNS));
  }
  return UR_OK;
}

// Sets the inputs to combination `number`. False when there are not so many.
static bool set_combination(finder *f, ur_u128 number) {
  for (size_t i = 0; i < f->used.count; i++) {
    const ur_node *node = ur_node_of(f->prover->graph, f->used.items[i]);
    ur_u128 size = node->range.high - node->range.low + 1;
    f->inputs[node->index] = ur_from_key(node->type, node->range.low + (size ? number % size : 0));
    number = size ? number / size : 0;
  }
  return number == 0;
}

static ur_status run_all(finder *f) {
  if (is_open(f) || set_combination(f, MOST_RUNS))
    return UR_OK;
  bool ended = true;
  for (uint32_t number = 0; ended && goes_on(f); number++) {
    if (set_combination(f, number))
      UR_TRY(run(&ended, f, RUN_TURNS));
    else
      f->verdict = UR_PROVED_IMPOSSIBLE;
  }
  return UR_OK;
}

static ur_status list_used_inputs(finder *f) {
  const ur_graph *graph = f->prover->graph;
  bool *needed = NULL;
  UR_TRY(ur_prover_needed(&needed, f->prover, &f->holds, 1, f->diag));
  bool ok = true;
  for (ur_term term = 0; ok && term < graph->nodes.count; term++)
    if (needed[term] && ur_node_of(graph, term)->kind == UR_TERM_INPUT)
      ok = UR_LIST_PUSH(&f->used, term);
  free(needed);
  return ok ? UR_OK : ur_fail_memory(f->diag);
}

static ur_status find_through_loops(finder *f) {
  UR_TRY(list_used_inputs(f));
  if (!f->prover->solver_only) {
    UR_TRY(run_samples(f));
    if (goes_on(f))
      UR_TRY(run_all(f));
  }
  if (goes_on(f))
    UR_TRY(summarise_with_bounds(f));
  UR_TRY(unroll(f, 2, 0.2));
  UR_TRY(unroll(f, 12, 0.3));
  UR_TRY(unroll(f, 66, 0.5));
  return unroll(f, 300, 1);
}

ur_status ur_prover_find(ur_verdict *out, ur_value *inputs, ur_prover *prover, ur_term holds,
                         ur_diag *diag) {
  *out = UR_GAVE_UP;
  UR_TRY(ur_prover_begin(inputs, prover, diag));
  finder f = {prover, holds, inputs, .verdict = UR_GAVE_UP, .diag = diag};
  ur_flattening how = {0};
  ur_status status = summarise(&f, &how, 0.1);
  if (status == UR_OK && how.has_loops && goes_on(&f))
    status = find_through_loops(&f);
  UR_LIST_FREE(&f.used);
  *out = f.verdict;
  return ur_prover_end(prover, status, diag);
}
