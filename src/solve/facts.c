// Facts are pushed back latest term first, so all that is known of a term is merged before it is
// looked through. The sides of a disjunction move in step, and join as soon as that loses nothing.
#include "solve/facts.h"

#include <math.h>

#include "base/modular.h"
#include "solve/conjunction.h"
#include "solve/preimage/preimage.h"

// Past these limits, which are for one condition, facts stay where they are.
enum { MAX_STEPS = 1 << 16, MAX_SIDE_STEPS = 1 << 13, MAX_DEPTH = 300 };

enum { SPLIT_BUCKETS = 64 };

// A disjunction that has been worked out. Shared terms meet the same one many times.
typedef struct {
  ur_fact fact;
  ur_facts outcome;
  uint32_t older; // In the same bucket, numbered from 1.
} split;

typedef struct {
  const ur_graph *graph;
  ur_stop stop;
  ur_cases *cases; // Scratch, kept out of the recursion's frames.
  UR_LIST(split) splits;
  uint32_t newest[SPLIT_BUCKETS];
  uint32_t steps, side_steps, depth;
  bool out_of_memory;
} pusher;

static void push_term(pusher *p, ur_facts *facts, ur_term term);

// The latest term before `end` that has a fact, or UR_NO_TERM.
static ur_term latest_before(const ur_facts *facts, ur_term end) {
  size_t index = ur_facts_find(facts, end);
  return index && !facts->impossible ? facts->list.items[index - 1].term : UR_NO_TERM;
}

static bool may_go_on(const pusher *p) {
  return !p->out_of_memory && p->steps < MAX_STEPS &&
         (p->depth == 0 || p->side_steps < MAX_SIDE_STEPS);
}

static void add_case(pusher *p, ur_facts *facts, const ur_case *one) {
  for (uint32_t i = 0; i < one->count; i++)
    p->out_of_memory |= !ur_facts_add(facts, p->graph, one->facts[i]);
}

// Leaves `a` or `b` in `a`. Their facts are about terms before `end`.
static void join(pusher *p, ur_facts *a, ur_facts *b, ur_term end) {
  while (may_go_on(p) && !ur_facts_unite_exactly(a, b, p->graph)) {
    ur_term in_a = latest_before(a, end);
    ur_term in_b = latest_before(b, end);
    end = in_a > in_b ? in_a : in_b;
    if (end == UR_NO_TERM)
      break;
    push_term(p, a, end);
    push_term(p, b, end);
  }
  p->out_of_memory |= !ur_facts_unite(a, b, p->graph);
}

// What follows from any of the cases in the scratch.
static ur_facts join_cases(pusher *p, ur_term end) {
  ur_facts sides[UR_MAX_CASES] = {0};
  uint32_t count = p->cases->count;
  bool loose = p->cases->loose;
  for (uint32_t i = 0; i < count; i++)
    add_case(p, &sides[i], &p->cases->items[i]);
  p->depth++;
  for (uint32_t i = 1; i < count; i++) {
    join(p, &sides[0], &sides[i], end);
    ur_facts_release(&sides[i]);
  }
  p->depth--;
  sides[0].dropped |= loose;
  return sides[0];
}

static const split *find_split(const pusher *p, const ur_fact *fact) {
  for (uint32_t n = p->newest[fact->term % SPLIT_BUCKETS]; n; n = p->splits.items[n - 1].older)
    if (ur_fact_equal(&p->splits.items[n - 1].fact, fact))
      return &p->splits.items[n - 1];
  return NULL;
}

static const split *work_out_split(pusher *p, const ur_fact *fact) {
  const split *done = find_split(p, fact);
  if (done || p->depth >= MAX_DEPTH || p->side_steps >= MAX_SIDE_STEPS)
    return done;
  ur_facts outcome = join_cases(p, fact->term);
  uint32_t *newest = &p->newest[fact->term % SPLIT_BUCKETS];
  if (!UR_LIST_PUSH(&p->splits, (split){*fact, outcome, *newest})) {
    ur_facts_release(&outcome);
    p->out_of_memory = true;
    return NULL;
  }
  *newest = (uint32_t)p->splits.count;
  return &p->splits.items[*newest - 1];
}

// A disjunction whose sides have nothing in common is better left whole than dropped.
static bool add_outcome(pusher *p, ur_facts *facts, const split *done) {
  if (!done || (done->outcome.dropped && !done->outcome.impossible && !done->outcome.list.count))
    return false;
  p->out_of_memory |= !ur_facts_add_all(facts, p->graph, &done->outcome);
  return true;
}

static bool is_refuted(const ur_facts *facts, const ur_case *one) {
  for (uint32_t i = 0; i < one->count; i++)
    if (ur_facts_refute(facts, &one->facts[i]))
      return true;
  return false;
}

// Adds to `facts` what `fact` says of earlier terms. False when it has to stay.
static bool push_fact(pusher *p, ur_facts *facts, const ur_fact *fact) {
  p->steps++;
  p->side_steps += p->depth > 0;
  if (!ur_preimage(p->cases, p->graph, fact, p->stop) &&
      !ur_preimage_given(p->cases, p->graph, fact, facts))
    return false;
  const ur_case *only = NULL;
  for (uint32_t i = 0; i < p->cases->count; i++) {
    if (p->cases->count > 1 && is_refuted(facts, &p->cases->items[i]))
      continue;
    if (only)
      return add_outcome(p, facts, work_out_split(p, fact));
    only = &p->cases->items[i];
  }
  facts->dropped |= p->cases->loose;
  facts->impossible |= !only;
  if (only)
    add_case(p, facts, only);
  return true;
}

static void push_term(pusher *p, ur_facts *facts, ur_term term) {
  if (ur_stops_at(p->stop, term))
    return;
  for (size_t stayed = 0; !facts->impossible && may_go_on(p);) {
    size_t index = ur_facts_find(facts, term) + stayed;
    if (index >= facts->list.count || facts->list.items[index].term != term)
      return;
    ur_fact fact = facts->list.items[index];
    if (push_fact(p, facts, &fact))
      ur_facts_remove(facts, ur_facts_find(facts, term) + stayed);
    else
      stayed++;
  }
}

// Facts that stay are set aside meanwhile, so that no later step has to move them.
static void push_all(pusher *p, ur_facts *facts) {
  UR_LIST(ur_fact) stayed = {0};
  for (ur_term term = latest_before(facts, UINT32_MAX); term; term = latest_before(facts, term)) {
    push_term(p, facts, term);
    for (size_t first = ur_facts_find(facts, term); facts->list.count > first; facts->list.count--)
      p->out_of_memory |= !UR_LIST_PUSH(&stayed, facts->list.items[facts->list.count - 1]);
  }
  for (size_t i = stayed.count; i-- > 0;)
    p->out_of_memory |= !UR_LIST_PUSH(&facts->list, stayed.items[i]);
  UR_LIST_FREE(&stayed);
}

// Masks and overflow stop a residue, but not the low bits that an even modulus fixes.
static void add_low_bits(pusher *p, ur_facts *facts, const ur_fact *fact) {
  if (ur_is_power_of_two(fact->modulus) || fact->modulus & 1 || ur_stops_at(p->stop, fact->term))
    return;
  ur_u128 power = fact->modulus & -fact->modulus;
  ur_facts low = {0};
  p->out_of_memory |= !ur_facts_add(
      &low, p->graph, (ur_fact){fact->term, false, power, ur_set_rotate(&fact->set, 0, power)});
  push_all(p, &low);
  low.list.count = ur_facts_find(&low, fact->term);
  low.dropped = false;
  for (size_t i = 0; i < low.list.count; i++)
    low.list.items[i].implied = true;
  p->out_of_memory |= !ur_facts_add_all(facts, p->graph, &low);
  ur_facts_release(&low);
}

ur_status ur_facts_require(ur_facts *facts, const ur_graph *graph, ur_term condition, ur_stop stop,
                           ur_diag *diag) {
  ur_cases scratch;
  pusher p = {.graph = graph, .stop = stop, .cases = &scratch};
  ur_facts found = {0};
  p.out_of_memory = !ur_facts_add(&found, graph, ur_fact_that(condition, true));
  push_all(&p, &found);
  p.out_of_memory |= !ur_facts_add_all(facts, graph, &found);
  for (size_t i = 0; i < found.list.count && !facts->impossible; i++)
    add_low_bits(&p, facts, &found.list.items[i]);

  ur_facts_release(&found);
  for (size_t i = 0; i < p.splits.count; i++)
    ur_facts_release(&p.splits.items[i].outcome);
  UR_LIST_FREE(&p.splits);
  return p.out_of_memory ? ur_fail_memory(diag) : UR_OK;
}

static double length_of(ur_scalar type, ur_range keys) {
  return ur_as_double(type, ur_from_key(type, keys.high)) -
         ur_as_double(type, ur_from_key(type, keys.low));
}

// Floats crowd around zero, so their share is one of length wherever the range has a length.
double ur_fact_chance(const ur_graph *graph, const ur_fact *fact) {
  if (fact->modulus)
    return ur_set_size(&fact->set) / (double)fact->modulus;
  const ur_node *node = ur_node_of(graph, fact->term);
  ur_set set = ur_set_clip(&fact->set, node->range);
  double share = 0;
  for (uint32_t i = 0; node->type.kind == UR_FLOAT && i < set.count; i++)
    share += length_of(node->type, set.pieces[i]) / length_of(node->type, node->range);
  if (share > 0 && isfinite(share))
    return share;
  return ur_set_size(&set) / ((double)(node->range.high - node->range.low) + 1);
}

double ur_facts_chance(const ur_graph *graph, const ur_facts *facts) {
  double chance = facts->impossible ? 0 : 1;
  for (size_t i = 0; i < facts->list.count; i++)
    if (!facts->list.items[i].implied)
      chance *= ur_fact_chance(graph, &facts->list.items[i]);
  return chance;
}

void ur_facts_release(ur_facts *facts) {
  UR_LIST_FREE(&facts->list);
  *facts = (ur_facts){0};
}
