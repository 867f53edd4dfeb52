// Counts what the facts say, where they are all about inputs: intervals and residues.
#include "base/modular.h"
#include "solve/count/counter.h"
#include "solve/facts.h"

enum { MOST_MODULI = 16, MOST_STEPS = 1 << 22, STEP_WORK = 20, FACT_WORK = 500 };

// Residues that hold together, from the least modulus up.
typedef struct {
  const ur_fact *facts;
  uint32_t count;
  ur_u128 periods[MOST_MODULI];    // Of the facts up to this one; 0 when too long.
  ur_u128 per_period[MOST_MODULI]; // The keys that they leave in one period, plus 1; 0 if unknown.
  uint32_t steps;
} residues;

static ur_u128 count_below(residues *r, uint32_t count, ur_u128 end);

// Walks the runs of keys that the last of `count` facts leaves.
static ur_u128 count_runs(residues *r, uint32_t count, ur_u128 end) {
  const ur_fact *fact = &r->facts[count - 1];
  ur_u128 total = 0;
  for (ur_u128 start = 0; r->steps < MOST_STEPS; start += fact->modulus) {
    ur_u128 room = end - start;
    for (uint32_t i = 0; i < fact->set.count && fact->set.pieces[i].low < room; i++) {
      ur_range run = fact->set.pieces[i];
      total += count_below(r, count - 1, run.high < room ? start + run.high + 1 : end) -
               count_below(r, count - 1, start + run.low);
    }
    if (room <= fact->modulus)
      break;
  }
  return total;
}

// The keys below `end` that the first `count` facts leave.
static ur_u128 count_below(residues *r, uint32_t count, ur_u128 end) {
  r->steps++;
  if (count == 0 || end == 0)
    return end;
  ur_u128 period = r->periods[count - 1];
  if (!period || end < period)
    return count_runs(r, count, end);
  if (!r->per_period[count - 1])
    r->per_period[count - 1] = count_runs(r, count, period) + 1;
  return end / period * (r->per_period[count - 1] - 1) + count_runs(r, count, end % period);
}

static bool leaves_key(const residues *r, ur_u128 key) {
  for (uint32_t i = 0; i < r->count; i++)
    if (!ur_set_has(&r->facts[i].set, key % r->facts[i].modulus))
      return false;
  return true;
}

static void find_periods(residues *r) {
  ur_u128 period = 1;
  for (uint32_t i = 0; i < r->count; i++) {
    ur_u128 modulus = r->facts[i].modulus;
    if (period &&
        __builtin_mul_overflow(period / ur_gcd(period % modulus, modulus), modulus, &period))
      period = 0;
    r->periods[i] = period;
  }
}

// Multiplies `chance`, without reducing it, by that of `count` facts about one input.
static bool count_input(mpq_t chance, ur_counter *c, const ur_fact *facts, uint32_t count) {
  ur_range range = ur_node_of(&c->graph, facts->term)->range;
  bool bounded = facts->modulus == 0;
  ur_set keys = bounded ? ur_set_clip(&facts->set, range) : ur_set_of(range);
  residues r = {.facts = facts + bounded, .count = count - bounded};
  if (r.count > MOST_MODULI)
    return false;
  find_periods(&r);
  mpz_t total, size;
  mpz_inits(total, size, NULL);
  for (uint32_t i = 0; i < keys.count; i++) {
    ur_range run = keys.pieces[i];
    ur_mpz_set_size(size, count_below(&r, r.count, run.high) - count_below(&r, r.count, run.low));
    mpz_add(total, total, size);
    mpz_sub_ui(total, total, !leaves_key(&r, run.high));
  }
  ur_mpz_set_size(size, ur_range_span(range));
  mpz_mul(mpq_numref(chance), mpq_numref(chance), total);
  mpz_mul(mpq_denref(chance), mpq_denref(chance), size);
  mpz_clears(total, size, NULL);
  return ur_count_spend(c, (uint64_t)STEP_WORK * r.steps) && r.steps < MOST_STEPS;
}

static bool tally_facts(ur_counter *c, const ur_facts *facts) {
  mpq_ptr chance = ur_tally_slot(c, true);
  if (!chance)
    return true;
  mpq_set_ui(chance, 1, 1);
  const ur_fact *list = facts->list.items;
  bool counted = true;
  for (uint32_t first = 0, end = 0; counted && first < facts->list.count; first = end) {
    while (end < facts->list.count && list[end].term == list[first].term)
      end++;
    counted = count_input(chance, c, &list[first], end - first);
  }
  mpq_canonicalize(chance);
  c->tally.count -= !counted || mpq_sgn(chance) == 0;
  return counted;
}

static bool say_all_of_inputs(const ur_graph *graph, const ur_facts *facts) {
  for (size_t i = 0; i < facts->list.count; i++) {
    const ur_fact *fact = &facts->list.items[i];
    if (fact->set.widened || ur_node_of(graph, fact->term)->kind != UR_TERM_INPUT)
      return false;
  }
  return !facts->dropped;
}

// Keeps an input to the keys that a fact leaves it. This is sound even if the facts dropped some.
static bool narrow_input(ur_counter *c, ur_count_slice *s, const ur_facts *facts,
                         const ur_fact *fact) {
  ur_node input = *ur_node_of(&c->graph, fact->term);
  if (input.kind != UR_TERM_INPUT || fact->modulus || ur_set_covers(&fact->set, input.range))
    return false;
  bool settled = facts->list.count == 1 && say_all_of_inputs(&c->graph, facts);
  ur_set keys = ur_set_clip(&fact->set, input.range);
  // Loose facts may shave a few keys off a range again and again.
  if (!settled && facts->dropped && ur_set_size(&keys) > 0.75 * (double)ur_range_span(input.range))
    return false;
  uint32_t place = 1;
  while (s->items[place].term != fact->term)
    place++;
  for (uint32_t i = 0; i < keys.count; i++) {
    ur_count_problem part = ur_count_slice_replace(
        c, s, place, ur_count_input(c, fact->term, input.type, keys.pieces[i]));
    part.given = settled ? UR_TRUE : part.given;
    ur_count_case(c, part, ur_range_span(keys.pieces[i]), ur_range_span(input.range));
  }
  return true;
}

bool ur_count_by_facts(ur_counter *c, ur_count_slice *s) {
  if (s->problem.given == UR_TRUE)
    return false;
  ur_facts facts = {0};
  ur_status status = ur_facts_require(&facts, &c->graph, s->problem.given, (ur_stop){0}, c->diag);
  bool solved = !ur_count_fail(c, status) || !ur_count_spend(c, (uint64_t)FACT_WORK * s->count) ||
                facts.impossible;
  if (!solved && s->problem.term == UR_TRUE && say_all_of_inputs(&c->graph, &facts))
    solved = tally_facts(c, &facts);
  for (size_t i = 0; !solved && i < facts.list.count; i++)
    solved = narrow_input(c, s, &facts, &facts.list.items[i]);
  ur_facts_release(&facts);
  return solved;
}
