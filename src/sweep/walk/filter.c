#include "sweep/walk/filter.h"

#include <math.h>

#include "sweep/walk/needs.h"
#include "term/demand.h"

enum {
  MOST_TERMS = 1 << 17,
  MOST_ENTRIES = 1024,
  MOST_TESTS = 48,
  MOST_PARTS = 256, // Of one entry.
  DEEPEST = 64,     // Into a conjunction.
  TURNS_GUESS = 4,
};

// A replay costs up to some ten thousand times what a lane does.
static const double FEW_SURVIVORS = 0x1p-20;

static const double ENOUGH_WITHOUT_IDLE = 0x1p-12;

// One conjunct of a need.
typedef struct {
  ur_need need;
  double rank; // Work for each bit that it tells: a vector goes on until all its lanes fail.
} part;

typedef struct {
  ur_filter *filter;
  ur_graph *graph;
  ur_sampler sampler;
  ur_needs needs;
  UR_LIST(part) parts;    // Of the present entry.
  UR_LIST(ur_term) known; // All conjuncts so far.
  UR_LIST(ur_term) roots; // Scratch.
  uint64_t samples;       // Those that pass all tests.
  double passing;         // The share that passes all tests without an escape,
  double escaping;        // and the share that has taken one of the first
  size_t escapes_counted; // so many.
  ur_diag *diag;
} builder;

// Whether `term` is *a && *b.
static bool is_conjunction(ur_term *a, ur_term *b, ur_graph *graph, ur_term term) {
  bool negated = ur_is_op(graph, term, UR_OP_NOT);
  if (negated)
    term = ur_node_of(graph, term)->a;
  if (!ur_is_op(graph, term, negated ? UR_OP_OR : UR_OP_AND))
    return false;
  ur_node node = *ur_node_of(graph, term);
  *a = negated ? ur_term_not(graph, node.a) : node.a;
  *b = negated ? ur_term_not(graph, node.b) : node.b;
  return true;
}

// Shared operands make a conjunction a graph, so `fuel` bounds the search.
static bool has_conjunct(ur_graph *graph, ur_term whole, ur_term conjunct, unsigned *fuel) {
  ur_term a, b;
  if (whole == conjunct)
    return true;
  if (*fuel == 0 || !is_conjunction(&a, &b, graph, whole))
    return false;
  --*fuel;
  return has_conjunct(graph, a, conjunct, fuel) || has_conjunct(graph, b, conjunct, fuel);
}

static bool is_known(const builder *b, ur_term term) {
  for (size_t i = 0; i < b->known.count; i++)
    if (b->known.items[i] == term)
      return true;
  return term == UR_TRUE;
}

// Needs must come in the order of their escapes, since each is simplified by those before it.
static ur_status split(builder *b, ur_need need, unsigned depth) {
  ur_term first, second;
  if (is_known(b, need.holds) || b->parts.count >= MOST_PARTS)
    return UR_OK;
  if (!UR_LIST_PUSH(&b->known, need.holds))
    return ur_fail_memory(b->diag);
  if (depth < DEEPEST && is_conjunction(&first, &second, b->graph, need.holds)) {
    UR_TRY(split(b, (ur_need){first, need.escapes}, depth + 1));
    return split(b, (ur_need){second, need.escapes}, depth + 1);
  }
  // An early return leaves !(reached && failed).
  if (depth < DEEPEST &&
      is_conjunction(&first, &second, b->graph, ur_term_not(b->graph, need.holds)) &&
      (is_known(b, first) || is_known(b, second))) {
    ur_term failed = is_known(b, first) ? second : first;
    return split(b, (ur_need){ur_term_not(b->graph, failed), need.escapes}, depth + 1);
  }
  return UR_LIST_PUSH(&b->parts, (part){need, 0}) ? UR_OK : ur_fail_memory(b->diag);
}

static ur_term with_escapes(builder *b, ur_need need) {
  ur_term any = UR_FALSE;
  for (size_t i = 0; i < need.escapes; i++) {
    ur_escape escape = b->needs.escapes.items[i];
    if (!has_conjunct(b->graph, escape.guard, need.holds, &(unsigned){DEEPEST}))
      any = ur_term_or(b->graph, any, escape.holds);
  }
  return ur_term_or(b->graph, any, need.holds);
}

// The work of computing `term` as well as the tests so far.
static ur_status work_with(double *out, builder *b, ur_term term) {
  const ur_filter *filter = b->filter;
  bool *needed = calloc(b->graph->nodes.count, sizeof *needed);
  if (!needed || !UR_LIST_RESERVE(&b->roots, filter->tests.count + 1)) {
    free(needed);
    return ur_fail_memory(b->diag);
  }
  for (size_t i = 0; i < filter->tests.count; i++)
    b->roots.items[i] = filter->tests.items[i].holds;
  b->roots.items[filter->tests.count] = term;
  ur_demand_terms(needed, b->graph, b->roots.items, filter->tests.count + 1);
  *out = 0;
  for (ur_term t = 0; t < b->graph->nodes.count; t++)
    if (needed[t] && !ur_is_constant(b->graph, t))
      *out += ur_node_of(b->graph, t)->loop ? TURNS_GUESS : 1;
  free(needed);
  return UR_OK;
}

static int compare_parts(const void *first, const void *second) {
  const part *a = first, *b = second;
  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  return (a->need.holds > b->need.holds) - (a->need.holds < b->need.holds);
}

static ur_status sort_parts(builder *b) {
  double done;
  if (b->parts.count < 2)
    return UR_OK;
  UR_TRY(work_with(&done, b, UR_TRUE));
  for (size_t i = 0; i < b->parts.count; i++) {
    part *p = &b->parts.items[i];
    ur_estimate estimate;
    double work;
    UR_TRY(ur_sampler_estimate(&estimate, &b->sampler, p->need.holds, b->samples, b->diag));
    UR_TRY(work_with(&work, b, with_escapes(b, p->need)));
    p->rank = estimate.chance < 1 ? (work - done) / -log(estimate.chance) : INFINITY;
  }
  qsort(b->parts.items, b->parts.count, sizeof(part), compare_parts);
  return UR_OK;
}

static bool has_enough(const builder *b) {
  return b->passing < b->filter->few_survivors || b->filter->tests.count >= MOST_TESTS;
}

static ur_status add_test(builder *b, ur_need need, size_t entries) {
  ur_estimate estimate;
  UR_TRY(ur_sampler_estimate(&estimate, &b->sampler, need.holds, b->samples, b->diag));
  ur_term holds = with_escapes(b, need);
  UR_TRY(ur_graph_check(b->graph, b->diag));
  if (estimate.chance == 1 || holds == UR_TRUE)
    return UR_OK;
  double before = fmin(b->passing + b->escaping, 1);
  for (; b->escapes_counted < need.escapes; b->escapes_counted++)
    b->escaping += b->passing * b->needs.escapes.items[b->escapes_counted].chance;
  b->passing *= estimate.chance;
  b->samples = estimate.samples;
  ur_filter_mark mark = {fmin(b->passing + b->escaping, before), entries, b->graph->nodes.count};
  bool added = UR_LIST_PUSH(&b->filter->tests, (ur_kernel_test){holds, mark.survivors / before}) &&
               UR_LIST_PUSH(&b->filter->marks, mark);
  return added ? UR_OK : ur_fail_memory(b->diag);
}

static int compare_needs(const void *first, const void *second) {
  const ur_need *a = first, *b = second;
  if (a->escapes != b->escapes)
    return a->escapes < b->escapes ? -1 : 1;
  return (a->holds > b->holds) - (a->holds < b->holds);
}

static ur_status test_needs(builder *b, size_t entries) {
  if (b->needs.list.count > 1)
    qsort(b->needs.list.items, b->needs.list.count, sizeof(ur_need), compare_needs);
  b->parts.count = 0;
  for (size_t i = 0; i < b->needs.list.count; i++)
    UR_TRY(split(b, b->needs.list.items[i], 0));
  b->needs.list.count = 0;
  UR_TRY(ur_graph_check(b->graph, b->diag));
  UR_TRY(sort_parts(b));
  for (size_t i = 0; i < b->parts.count && !has_enough(b); i++)
    UR_TRY(add_test(b, b->parts.items[i].need, entries));
  return UR_OK;
}

static ur_status test_entries(builder *b, const ur_problem *problem) {
  UR_TRY(ur_needs_of_run(&b->needs, b->diag));
  UR_TRY(test_needs(b, 0));
  for (size_t i = 0; i < problem->entry_count && i < MOST_ENTRIES && !has_enough(b); i++) {
    const ur_entry *entry = &problem->entries[i];
    UR_TRY(b->filter->skips_idle ? ur_needs_unless_idle(&b->needs, entry, b->diag)
                                 : ur_needs_of_entry(&b->needs, entry, b->diag));
    UR_TRY(test_needs(b, i + 1));
  }
  return UR_OK;
}

static ur_status add_tests(ur_filter *filter, ur_tracer *tracer, ur_chosen_samples typical,
                           ur_diag *diag) {
  builder b = {filter,       &filter->graph, .sampler.graph = &filter->graph,
               .passing = 1, .diag = diag,   .samples = UR_ALL_SAMPLES};
  b.sampler.chosen = typical;
  b.needs = (ur_needs){filter->layout.problem, tracer, .sampler = &b.sampler};
  ur_status status = test_entries(&b, filter->layout.problem);
  ur_sampler_release(&b.sampler);
  ur_needs_release(&b.needs);
  UR_LIST_FREE(&b.parts);
  UR_LIST_FREE(&b.known);
  UR_LIST_FREE(&b.roots);
  if (status != UR_ERR_LIMIT && status != UR_ERR_BUDGET)
    return status;
  filter->graph.status = UR_OK; // The tests so far were made before it was full.
  return UR_OK;
}

static ur_status trace(ur_filter *out, const ur_problem *problem, ur_chosen_samples typical,
                       ur_diag *diag) {
  UR_TRY(ur_graph_init(&out->graph, diag));
  out->graph.limit = MOST_TERMS;
  ur_tracer tracer;
  UR_TRY(
      ur_tracer_init(&tracer, &out->graph, problem->start->program, problem->start->cells, diag));
  tracer.host = problem->host;
  tracer.turns = ur_term_constant(&out->graph, UR_UINT_TYPE(32), 0);
  ur_status status = (typical.count ? ur_layout_trace_open : ur_layout_trace)(&out->layout, &tracer,
                                                                              problem, diag);
  if (status == UR_OK)
    status = add_tests(out, &tracer, typical, diag);
  ur_tracer_release(&tracer);
  return status;
}

ur_status ur_filter_trace(ur_filter *out, const ur_problem *problem, ur_diag *diag) {
  *out = (ur_filter){.few_survivors = FEW_SURVIVORS};
  return trace(out, problem, (ur_chosen_samples){0}, diag);
}

ur_status ur_filter_trace_open(ur_filter *out, const ur_problem *problem, const ur_value *typical,
                               bool thorough, ur_diag *diag) {
  ur_chosen_samples samples = {typical, problem->space->axes.count};
  double few_survivors = thorough ? pow(FEW_SURVIVORS, 4) : FEW_SURVIVORS;
  *out = (ur_filter){.few_survivors = few_survivors, .skips_idle = true};
  UR_TRY(trace(out, problem, samples, diag));
  if (out->marks.count && out->marks.items[out->marks.count - 1].survivors < ENOUGH_WITHOUT_IDLE)
    return UR_OK;
  ur_filter_release(out);
  *out = (ur_filter){.few_survivors = few_survivors};
  return trace(out, problem, samples, diag);
}

void ur_filter_release(ur_filter *filter) {
  ur_layout_release(&filter->layout);
  UR_LIST_FREE(&filter->tests);
  UR_LIST_FREE(&filter->marks);
  ur_graph_release(&filter->graph);
}

ur_kernel_spec ur_filter_spec(const ur_filter *filter, size_t test_count) {
  return (ur_kernel_spec){&filter->graph,
                          filter->layout.inputs.items,
                          filter->layout.inputs.count,
                          filter->tests.items,
                          test_count,
                          UR_NO_TERM};
}
