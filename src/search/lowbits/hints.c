#include "search/lowbits/hints.h"

#include <math.h>

#include "base/modular.h"
#include "solve/facts.h"
#include "term/demand.h"

enum {
  MOST_ENTRIES = 1024,
  MOST_HINTS = 768,
  MOST_PROJECTED = 256, // Past this many hints, a fact gives only itself.
  MOST_BARREN_TERMS = 4000,
  SPARE_BITS = 32, // Seeds that are close agree on far more hints than chance would have it.
};

// Hints that assume more than this are not taken.
static const double MOST_MISS_CHANCE = 0.01;

typedef struct {
  ur_hints *hints;
  ur_graph *graph;
  ur_sampler sampler;
  ur_needs needs;
  UR_LIST(ur_u128) demand;
  size_t escapes;      // Of the present need.
  unsigned fewest;     // The fewest bits that any hint reads,
  double fewest_bits;  // and what the hints that read no more than that tell.
  size_t fruitful_end; // The graph's size at the last hint.
  ur_diag *diag;
} finder;

unsigned ur_words_count(const ur_axis_words *mask) {
  unsigned count = 0;
  for (size_t i = 0; i < UR_HINT_AXES; i++)
    count += ur_popcount(mask->on[i]);
  return count;
}

ur_axis_words ur_words_without(const ur_axis_words *mask, const ur_axis_words *others) {
  ur_axis_words rest;
  for (size_t i = 0; i < UR_HINT_AXES; i++)
    rest.on[i] = mask->on[i] & ~others->on[i];
  return rest;
}

// UR_NO if the term needs a loop.
static ur_status find_reads(ur_axis_words *out, finder *f, ur_term term) {
  ur_hints *hints = f->hints;
  size_t count = f->graph->nodes.count;
  if (!UR_LIST_RESERVE(&f->demand, count))
    return ur_fail_memory(f->diag);
  ur_u128 *bits = memset(f->demand.items, 0, count * sizeof *bits);
  bits[term] = 1;
  ur_demand_bits(bits, f->graph);
  *out = (ur_axis_words){0};
  for (size_t i = 0; i < hints->layout.inputs.count; i++) {
    out->on[i] = bits[hints->layout.inputs.items[i].term] & hints->open.on[i];
    hints->read.on[i] |= out->on[i];
  }
  if (f->graph->loops.count <= 1)
    return UR_OK;
  bool *needed = memset(bits, 0, count * sizeof *needed);
  ur_demand_terms(needed, f->graph, &term, 1);
  for (ur_term t = 0; t <= term; t++)
    if (needed[t] && ur_node_of(f->graph, t)->kind == UR_TERM_RESULT)
      return UR_NO;
  return UR_OK;
}

// One that an earlier hint repeats, in other terms or not, adds nothing.
static bool is_repeat(const ur_hints *hints, const ur_hint *hint) {
  bool telling = ur_popcount(hint->samples) >= 4 && ur_popcount(~hint->samples) >= 4;
  for (size_t i = 0; i < hints->list.count; i++) {
    const ur_hint *other = &hints->list.items[i];
    if (other->holds == hint->holds || (telling && other->samples == hint->samples))
      return true;
  }
  return false;
}

// UR_NO if the term is no hint, for reading every bit or needing a loop.
static ur_status add_hint(finder *f, ur_term holds, double bits) {
  ur_hint hint = {holds, .bits = bits, .escapes = f->escapes};
  UR_TRY(ur_graph_check(f->graph, f->diag));
  if (holds == UR_TRUE)
    return UR_OK;
  UR_TRY(find_reads(&hint.reads, f, holds));
  unsigned count = ur_words_count(&hint.reads);
  if (count == ur_words_count(&f->hints->open))
    return UR_NO;
  ur_estimate estimate;
  UR_TRY(ur_sampler_estimate(&estimate, &f->sampler, holds, UR_ALL_SAMPLES, f->diag));
  hint.samples = estimate.samples;
  // A fact takes its term as uniform, which it may not be.
  hint.bits = is_repeat(f->hints, &hint) ? 0 : fmin(bits, -log2(estimate.chance) * 1.5);
  if (count < f->fewest) {
    f->fewest = count;
    f->fewest_bits = 0;
  }
  f->fewest_bits += count == f->fewest ? hint.bits : 0;
  f->fruitful_end = f->graph->nodes.count;
  return UR_LIST_PUSH(&f->hints->list, hint) ? UR_OK : ur_fail_memory(f->diag);
}

static ur_term fact_as_term(ur_graph *graph, const ur_fact *fact) {
  ur_term term = fact->term, any = UR_FALSE;
  ur_scalar type = ur_node_of(graph, term)->type;
  if (fact->modulus) {
    term = ur_term_convert(graph, UR_UINT_TYPE(type.bits), term);
    term = ur_term_with(graph, UR_OP_XOR, term, ur_key(type, 0));
    term = ur_is_power_of_two(fact->modulus)
               ? ur_term_with(graph, UR_OP_AND, term, fact->modulus - 1)
               : ur_term_with(graph, UR_OP_REM, term, fact->modulus);
  }
  for (uint32_t i = 0; i < fact->set.count; i++)
    any = ur_term_or(graph, any, ur_term_within(graph, term, fact->set.pieces[i]));
  return any;
}

// A fact also holds modulo each power of two that divides its modulus, and those read fewer bits.
static ur_status add_fact(finder *f, const ur_fact *fact) {
  ur_node node = *ur_node_of(f->graph, fact->term);
  unsigned powers = node.type.kind == UR_FLOAT ? 0
                    : fact->modulus            ? ur_trailing_zeros(fact->modulus)
                                               : node.type.bits - 1U;
  double chance = 1;
  for (unsigned power = 1; power <= powers && f->hints->list.count < MOST_PROJECTED; power++) {
    ur_u128 modulus = (ur_u128)1 << power;
    ur_fact low = {fact->term, .modulus = modulus, .set = ur_set_rotate(&fact->set, 0, modulus)};
    double narrower = ur_fact_chance(f->graph, &low);
    if (narrower >= chance || modulus == fact->modulus ||
        modulus > node.range.high - node.range.low)
      continue;
    UR_TRY(add_hint(f, fact_as_term(f->graph, &low), log2(chance / narrower)));
    chance = narrower;
  }
  double bits = log2(chance / fmax(ur_fact_chance(f->graph, fact), 0x1p-128));
  return add_hint(f, fact_as_term(f->graph, fact), fmax(bits, 0));
}

static double chance_of(const ur_escape *escapes, size_t count) {
  double chance = 0;
  for (size_t i = 0; i < count; i++)
    chance += escapes[i].chance;
  return chance;
}

static ur_status add_need(finder *f, ur_need need) {
  ur_facts facts = {0};
  f->escapes = need.escapes;
  ur_status status = ur_facts_require(&facts, f->graph, need.holds, (ur_stop){0}, f->diag);
  // If only an escape can fit, it is not rare among the solutions, and must not be assumed away.
  bool must_escape = !f->needs.followed && chance_of(f->needs.escapes.items, need.escapes) > 0;
  if (status == UR_OK && facts.impossible)
    status = must_escape ? UR_ERR_LIMIT : add_hint(f, UR_FALSE, 1);
  for (size_t i = 0;
       i < facts.list.count && !facts.impossible && (status == UR_OK || status == UR_NO); i++)
    status = add_fact(f, &facts.list.items[i]);
  if (facts.dropped && (status == UR_OK || status == UR_NO))
    status = add_hint(f, need.holds, 0);
  ur_facts_release(&facts);
  return status == UR_NO ? UR_OK : status;
}

double ur_hints_miss_chance(const ur_hints *hints, size_t count) {
  return chance_of(hints->escapes.items, count);
}

static bool may_assume(const finder *f, size_t escapes) {
  double chance = chance_of(f->needs.escapes.items, escapes);
  return f->hints->problem->effort == UR_EFFORT_EXHAUSTIVE ? chance == 0
                                                           : chance <= MOST_MISS_CHANCE;
}

static bool wants_more(const finder *f) {
  return f->hints->list.count < MOST_HINTS && f->fewest_bits < f->fewest + (double)SPARE_BITS &&
         f->graph->nodes.count < f->fruitful_end + MOST_BARREN_TERMS &&
         may_assume(f, f->needs.escapes.count);
}

static ur_status read_entries(finder *f) {
  const ur_problem *problem = f->hints->problem;
  for (size_t i = 0; i < problem->entry_count && i < MOST_ENTRIES && wants_more(f); i++) {
    f->needs.list.count = 0;
    UR_TRY(ur_needs_of_entry(&f->needs, &problem->entries[i], f->diag));
    for (size_t n = 0; n < f->needs.list.count; n++)
      if (may_assume(f, f->needs.list.items[n].escapes))
        UR_TRY(add_need(f, f->needs.list.items[n]));
  }
  return UR_OK;
}

static ur_status trace_start(ur_hints *hints, ur_diag *diag) {
  const ur_problem *problem = hints->problem;
  const ur_program *program = problem->start->program;
  UR_TRY(ur_tracer_init(&hints->tracer, hints->graph, program, problem->start->cells, diag));
  hints->tracer.host = problem->host;
  UR_TRY(ur_layout_trace_open(&hints->layout, &hints->tracer, problem, diag));
  for (uint32_t i = 0; i < program->global_end; i++)
    if (!UR_LIST_PUSH(&hints->start, ur_tracer_cell(&hints->tracer, i)))
      return ur_fail_memory(diag);
  return UR_OK;
}

ur_status ur_hints_find(ur_hints *hints, ur_term followed, ur_diag *diag) {
  ur_graph *graph = hints->graph;
  if (!hints->layout.problem)
    UR_TRY(trace_start(hints, diag));
  for (uint32_t i = 0; i < hints->start.count; i++)
    ur_tracer_set_cell(&hints->tracer, i, hints->start.items[i]);
  hints->tracer.turns = ur_term_constant(graph, UR_UINT_TYPE(32), 0);
  hints->list.count = hints->escapes.count = 0;
  finder f = {hints,
              graph,
              .sampler.graph = graph,
              .fewest = ur_words_count(&hints->open),
              .fruitful_end = graph->nodes.count,
              .diag = diag};
  f.needs = (ur_needs){hints->problem, &hints->tracer, &f.sampler, .followed = followed};
  ur_status status = read_entries(&f);
  if (status == UR_ERR_LIMIT || status == UR_ERR_BUDGET)
    status = graph->status = UR_OK; // The hints so far stand.
  for (size_t i = 0; i < f.needs.escapes.count && status == UR_OK; i++)
    if (!UR_LIST_PUSH(&hints->escapes, f.needs.escapes.items[i]))
      status = ur_fail_memory(diag);
  ur_sampler_release(&f.sampler);
  ur_needs_release(&f.needs);
  UR_LIST_FREE(&f.demand);
  return status;
}

void ur_hints_release(ur_hints *hints) {
  ur_tracer_release(&hints->tracer);
  ur_layout_release(&hints->layout);
  UR_LIST_FREE(&hints->list);
  UR_LIST_FREE(&hints->escapes);
  UR_LIST_FREE(&hints->start);
}
