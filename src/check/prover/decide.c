// Decides a bool without loops, by the cheapest step that can.
#include <math.h>

#include "base/workers.h"
#include "check/prover/boxes.h"
#include "check/prover/samples.h"
#include "check/prover/smt.h"
#include "check/prover/state.h"
#include "solve/facts.h"

// Work is counted in terms computed.
#define SAMPLING_WORK 4e4
#define HALVING_WORK 3e5
#define ENUMERATING_WORK 2e6
#define WORK_A_SECOND 1e8
#define FIRST_SOLVER_SECONDS 0.2
enum { MOST_SAMPLES = 600, LEAST_SAMPLES = 8, MOST_CASES = 256 };

typedef struct {
  ur_prover *prover;
  ur_term holds;
  ur_slice slice;
  double deadline;
  ur_verdict verdict; // A find is in the slice's `values`.
  ur_diag *diag;
} question;

static void sample(question *q) {
  double rounds = fmin(MOST_SAMPLES, LEAST_SAMPLES + SAMPLING_WORK / (double)q->slice.steps.count);
  if (ur_slice_sample(&q->slice, &q->prover->seed, (size_t)rounds))
    q->verdict = UR_FOUND_POSSIBLE;
}

static ur_status try_samples(question *q) {
  if (!ur_slice_bound(&q->slice).high)
    q->verdict = UR_PROVED_IMPOSSIBLE;
  else
    sample(q);
  return UR_OK;
}

// Narrows an input to the hull of a fact about it. False if that leaves nothing.
static bool apply_fact(ur_slice *slice, uint32_t place, const ur_fact *fact) {
  ur_set whole = ur_set_of(slice->ranges[place]);
  ur_set left = fact->modulus ? ur_set_unfold(&fact->set, fact->modulus, &whole)
                              : ur_set_intersection(&fact->set, &whole);
  if (left.count)
    slice->ranges[place] = ur_set_hull(&left);
  return left.count;
}

static ur_status try_facts(question *q) {
  ur_facts facts = {0};
  ur_status status = ur_facts_require(&facts, &q->prover->flat, q->holds, (ur_stop){0}, q->diag);
  bool possible = !facts.impossible;
  bool narrowed = false;
  for (size_t i = 0; i < facts.list.count && status == UR_OK; i++) {
    for (size_t j = 0; j < q->slice.inputs.count && possible; j++) {
      uint32_t place = q->slice.inputs.items[j];
      if (q->slice.steps.items[place].term != facts.list.items[i].term)
        continue;
      possible = apply_fact(&q->slice, place, &facts.list.items[i]);
      narrowed = true;
    }
  }
  ur_facts_release(&facts);
  UR_TRY(status);
  if (!possible)
    q->verdict = UR_PROVED_IMPOSSIBLE;
  return possible && narrowed ? try_samples(q) : UR_OK;
}

static void halve(question *q, double work, bool widest_first) {
  ur_box_search search = {.work = work, .widest_first = widest_first};
  if (ur_search_boxes(&search, &q->slice))
    q->verdict = UR_PROVED_IMPOSSIBLE;
  else if (search.found)
    q->verdict = UR_FOUND_POSSIBLE;
}

static bool can_enumerate(const question *q, double work) {
  return ur_slice_volume(&q->slice) * (double)q->slice.steps.count <= work;
}

static ur_status try_boxes(question *q) {
  halve(q, HALVING_WORK, false);
  if (q->verdict == UR_GAVE_UP && q->slice.inputs.count > 1)
    halve(q, HALVING_WORK, true);
  if (q->verdict == UR_GAVE_UP && can_enumerate(q, ENUMERATING_WORK))
    halve(q, INFINITY, false);
  return UR_OK;
}

static ur_status solve_until(question *q, double deadline) {
  ur_prover *prover = q->prover;
  if (!prover->smt || ur_smt_is_crowded(prover->smt)) {
    ur_smt_free(prover->smt);
    ur_status status = ur_smt_new(&prover->smt, q->diag);
    if (status != UR_OK) {
      ur_smt_free(prover->smt);
      prover->smt = NULL;
      return status;
    }
  }
  UR_TRY(ur_smt_solve(&q->verdict, prover->smt, &q->slice, deadline, prover->host, q->diag));
  if (q->verdict == UR_FOUND_POSSIBLE && !ur_slice_compute(&q->slice))
    q->verdict = UR_GAVE_UP;
  return UR_OK;
}

static ur_status try_solver(question *q) { return solve_until(q, q->deadline); }

// The input with the fewest values above one, if they are few; else the count of inputs.
static size_t input_to_fix(const ur_slice *slice) {
  size_t best = slice->inputs.count;
  ur_u128 best_width = MOST_CASES;
  for (size_t i = 0; i < slice->inputs.count && slice->inputs.count > 1; i++) {
    ur_range range = ur_slice_node(slice, slice->inputs.items[i])->range;
    if (range.high - range.low < best_width) {
      best = i;
      best_width = range.high - range.low;
    }
  }
  return best;
}

static bool has_other_ways(const question *q) {
  return can_enumerate(q, WORK_A_SECOND) || input_to_fix(&q->slice) < q->slice.inputs.count;
}

static ur_status try_solver_briefly(question *q) {
  if (!has_other_ways(q))
    return UR_OK;
  double work = ur_slice_volume(&q->slice) * (double)q->slice.steps.count;
  double seconds = fmin(FIRST_SOLVER_SECONDS, work / WORK_A_SECOND);
  return solve_until(q, fmin(q->deadline, ur_seconds() + seconds));
}

static ur_status try_long_enumeration(question *q) {
  if (can_enumerate(q, WORK_A_SECOND * fmin(1, q->deadline - ur_seconds())))
    halve(q, INFINITY, false);
  return UR_OK;
}

static void take_model(question *q, uint32_t fixed, ur_value value) {
  for (size_t i = 0; i < q->slice.inputs.count; i++) {
    uint32_t place = q->slice.inputs.items[i];
    const ur_node *node = ur_slice_node(&q->slice, place);
    q->slice.values[place] = place == fixed ? value : ur_prover_model_value(q->prover, node);
  }
  q->verdict = ur_slice_compute(&q->slice) ? UR_FOUND_POSSIBLE : UR_GAVE_UP;
}

// With a param fixed, a product or a remainder by it is one by a constant.
static ur_status decide_cases(question *q, ur_term *inputs, size_t fixed) {
  uint32_t place = q->slice.inputs.items[fixed];
  const ur_node *node = ur_slice_node(&q->slice, place);
  double deadline = (ur_seconds() + q->deadline) / 2;
  for (ur_u128 i = 0; i <= node->range.high - node->range.low; i++) {
    ur_value value = ur_from_key(node->type, node->range.low + i);
    inputs[fixed] = ur_term_constant(&q->prover->flat, node->type, value);
    ur_term holds = UR_NO_TERM;
    UR_TRY(ur_prover_substitute(&holds, q->prover, &q->slice, inputs, q->diag));
    UR_TRY(ur_prover_decide(&q->verdict, q->prover, holds, deadline - ur_seconds(), q->diag));
    if (q->verdict == UR_FOUND_POSSIBLE)
      take_model(q, place, value);
    if (q->verdict != UR_PROVED_IMPOSSIBLE)
      break;
  }
  return UR_OK;
}

static ur_status try_cases(question *q) {
  size_t fixed = input_to_fix(&q->slice);
  if (fixed == q->slice.inputs.count)
    return UR_OK;
  ur_term *inputs = calloc(q->slice.inputs.count, sizeof *inputs);
  ur_status status = inputs ? decide_cases(q, inputs, fixed) : ur_fail_memory(q->diag);
  free(inputs);
  return status;
}

static ur_status take_steps(question *q) {
  static ur_status (*const steps[])(question *) = {
      try_samples,          try_facts, try_boxes,  try_solver_briefly,
      try_long_enumeration, try_cases, try_solver,
  };
  size_t first = q->prover->solver_only ? UR_COUNT_OF(steps) - 1 : 0;
  for (size_t i = first; i < UR_COUNT_OF(steps) && q->verdict == UR_GAVE_UP; i++) {
    UR_TRY(ur_host_poll(q->prover->host, (ur_work){.task = "checking"}, q->diag));
    if (ur_seconds() < q->deadline)
      UR_TRY(steps[i](q));
  }
  return UR_OK;
}

static ur_status keep_model(question *q) {
  ur_prover *prover = q->prover;
  while (prover->model.count < prover->flat.input_count)
    if (!UR_LIST_PUSH(&prover->model, 0))
      return ur_fail_memory(q->diag);
  ur_slice_make_plain(&q->slice);
  for (size_t i = 0; i < q->slice.inputs.count; i++) {
    uint32_t place = q->slice.inputs.items[i];
    prover->model.items[ur_slice_node(&q->slice, place)->index] = q->slice.values[place];
  }
  return UR_OK;
}

ur_status ur_prover_decide(ur_verdict *out, ur_prover *prover, ur_term holds, double seconds,
                           ur_diag *diag) {
  *out = UR_GAVE_UP;
  if (!holds || prover->flat.status != UR_OK)
    return UR_OK;
  if (holds == UR_FALSE || holds == UR_TRUE) {
    *out = holds == UR_TRUE ? UR_FOUND_POSSIBLE : UR_PROVED_IMPOSSIBLE;
    return UR_OK;
  }
  question q = {prover, holds, .deadline = fmin(prover->deadline, ur_seconds() + seconds),
                .verdict = UR_GAVE_UP, .diag = diag};
  ur_status status = ur_slice_init(&q.slice, &prover->flat, holds, &prover->scratch, diag);
  if (status == UR_OK)
    status = take_steps(&q);
  if (status == UR_OK && q.verdict == UR_FOUND_POSSIBLE)
    status = keep_model(&q);
  ur_slice_release(&q.slice);
  *out = q.verdict;
  return status;
}
