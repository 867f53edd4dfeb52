#include "solve/conjunction.h"

#include "base/modular.h"

ur_fact_truth ur_fact_settle(ur_fact *fact, const ur_graph *graph) {
  ur_range range = ur_node_of(graph, fact->term)->range;
  if (fact->modulus == 0 || range.high - range.low < fact->modulus) {
    ur_set keys = ur_set_of(range);
    fact->set = ur_set_unfold(&fact->set, fact->modulus, &keys);
    fact->modulus = 0;
  } else {
    range = (ur_range){0, fact->modulus - 1};
  }
  if (fact->set.count == 0)
    return UR_FACT_NEVER;
  return ur_set_covers(&fact->set, range) ? UR_FACT_ALWAYS : UR_FACT_SOMETIMES;
}

size_t ur_facts_find(const ur_facts *facts, ur_term term) {
  size_t low = 0;
  size_t high = facts->list.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (facts->list.items[middle].term < term)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool is_about(const ur_facts *facts, size_t index, ur_term term) {
  return index < facts->list.count && facts->list.items[index].term == term;
}

void ur_facts_remove(ur_facts *facts, size_t index) {
  ur_fact *place = facts->list.items + index;
  memmove(place, place + 1, (--facts->list.count - index) * sizeof *place);
}

static bool insert(ur_facts *facts, const ur_fact *fact) {
  if (!UR_LIST_RESERVE(&facts->list, facts->list.count + 1))
    return false;
  size_t index = ur_facts_find(facts, fact->term);
  while (is_about(facts, index, fact->term) && facts->list.items[index].modulus < fact->modulus)
    index++;
  ur_fact *place = facts->list.items + index;
  memmove(place + 1, place, (facts->list.count++ - index) * sizeof *place);
  *place = *fact;
  return true;
}

// Whether a key's residue under `coarse` decides that under `fine`.
static bool decides(ur_u128 coarse, ur_u128 fine) {
  return coarse == 0 || (fine != 0 && coarse % fine == 0);
}

// Writes both facts as one under coarse's modulus, unless that would break its set up.
static bool absorb(ur_fact *out, const ur_fact *coarse, const ur_fact *fine) {
  if (!decides(coarse->modulus, fine->modulus))
    return false;
  bool alike = coarse->modulus == fine->modulus;
  ur_set both = ur_set_unfold(&fine->set, alike ? 0 : fine->modulus, &coarse->set);
  if (!alike && (both.widened || both.count > coarse->set.count))
    return false;
  *out = (ur_fact){coarse->term, coarse->implied && fine->implied, coarse->modulus, both};
  return true;
}

// Whether no residue under the two moduli's common factor suits both facts.
static bool clash(const ur_fact *a, const ur_fact *b) {
  ur_u128 common = ur_gcd(a->modulus, b->modulus);
  ur_set of_a = ur_set_rotate(&a->set, 0, common);
  ur_set of_b = ur_set_rotate(&b->set, 0, common);
  return ur_set_intersection(&of_a, &of_b).count == 0;
}

bool ur_facts_refute(const ur_facts *facts, const ur_fact *fact) {
  for (size_t i = ur_facts_find(facts, fact->term); is_about(facts, i, fact->term); i++)
    if (clash(&facts->list.items[i], fact))
      return true;
  return false;
}

static void note_widening(ur_facts *facts, ur_fact *fact) {
  facts->dropped |= fact->set.widened;
  fact->set.widened = false;
}

bool ur_facts_add(ur_facts *facts, const ur_graph *graph, ur_fact fact) {
  ur_fact_truth truth = ur_fact_settle(&fact, graph);
  note_widening(facts, &fact);
  if (truth == UR_FACT_ALWAYS || facts->impossible)
    return true;
  size_t first = ur_facts_find(facts, fact.term);
  for (size_t i = first; fact.set.count && is_about(facts, i, fact.term);) {
    const ur_fact *known = &facts->list.items[i];
    if (absorb(&fact, known, &fact) || absorb(&fact, &fact, known)) {
      note_widening(facts, &fact);
      ur_facts_remove(facts, i);
      i = first;
    } else if (clash(&fact, known)) {
      fact.set.count = 0;
    } else {
      i++;
    }
  }
  facts->impossible = fact.set.count == 0;
  return facts->impossible || insert(facts, &fact);
}

bool ur_facts_add_all(ur_facts *facts, const ur_graph *graph, const ur_facts *more) {
  facts->impossible |= more->impossible;
  facts->dropped |= more->dropped;
  for (size_t i = 0; i < more->list.count; i++)
    if (!ur_facts_add(facts, graph, more->list.items[i]))
      return false;
  return true;
}

// The residues under `modulus` that `fact` allows; widened when that loses something.
static ur_set restate(const ur_fact *fact, ur_u128 modulus, const ur_graph *graph) {
  if (fact->modulus == modulus)
    return fact->set;
  ur_set all =
      ur_set_of(modulus ? (ur_range){0, modulus - 1} : ur_node_of(graph, fact->term)->range);
  if (decides(modulus, fact->modulus))
    return ur_set_unfold(&fact->set, fact->modulus, &all);
  if (decides(fact->modulus, modulus))
    all = ur_set_rotate(&fact->set, 0, modulus);
  all.widened = true;
  return all;
}

static bool implies(const ur_facts *facts, const ur_fact *fact, const ur_graph *graph) {
  for (size_t i = ur_facts_find(facts, fact->term); is_about(facts, i, fact->term); i++) {
    ur_set allowed = restate(&facts->list.items[i], fact->modulus, graph);
    if (ur_set_includes(&fact->set, &allowed))
      return true;
  }
  return false;
}

// Makes `fact` what follows from it or `other`, under the coarser of their moduli.
static void unite_facts(ur_fact *fact, const ur_fact *other, const ur_graph *graph) {
  ur_u128 modulus = decides(other->modulus, fact->modulus) ? other->modulus : fact->modulus;
  ur_set more = restate(other, modulus, graph);
  fact->set = restate(fact, modulus, graph);
  fact->modulus = modulus;
  ur_set_unite(&fact->set, &more);
}

// (P and x) or (P and y) is P and (x or y). Gives x's index, and the fact that takes its place.
static bool differ_in_one(ur_fact *either, size_t *index, const ur_facts *a, const ur_facts *b,
                          const ur_graph *graph) {
  if (a->list.count != b->list.count)
    return false;
  size_t differences = 0;
  for (size_t i = a->list.count; i-- > 0 && differences < 2;)
    if (!ur_fact_equal(&a->list.items[i], &b->list.items[i])) {
      *index = i;
      differences++;
    }
  if (differences != 1 || a->list.items[*index].term != b->list.items[*index].term)
    return false;
  *either = a->list.items[*index];
  unite_facts(either, &b->list.items[*index], graph);
  return !either->set.widened;
}

static bool takes_in(const ur_facts *wide, const ur_facts *narrow, const ur_graph *graph) {
  if (narrow->impossible || wide->impossible)
    return narrow->impossible;
  for (size_t i = wide->list.count; i-- > 0;)
    if (!implies(narrow, &wide->list.items[i], graph))
      return false;
  return true;
}

bool ur_facts_unite_exactly(const ur_facts *a, const ur_facts *b, const ur_graph *graph) {
  ur_fact either;
  size_t index = 0;
  return takes_in(a, b, graph) || takes_in(b, a, graph) ||
         differ_in_one(&either, &index, a, b, graph);
}

// Widens `fact` by as little as it takes to follow from `facts` too. False when nothing is left.
static bool widen_to_follow(ur_fact *fact, const ur_facts *facts, const ur_graph *graph) {
  ur_set allowed = ur_set_of((ur_range){0, fact->modulus - 1});
  for (size_t i = ur_facts_find(facts, fact->term); is_about(facts, i, fact->term); i++) {
    ur_set one = restate(&facts->list.items[i], fact->modulus, graph);
    allowed = ur_set_intersection(&allowed, &one);
  }
  ur_set_unite(&fact->set, &allowed);
  fact->set.widened = false;
  return ur_fact_settle(fact, graph) != UR_FACT_ALWAYS;
}

static void keep_common(ur_facts *a, const ur_facts *b, const ur_graph *graph) {
  size_t kept = 0;
  for (size_t i = 0; i < a->list.count; i++)
    if (widen_to_follow(&a->list.items[i], b, graph))
      a->list.items[kept++] = a->list.items[i];
  a->list.count = kept;
  a->dropped = true;
}

bool ur_facts_unite(ur_facts *a, ur_facts *b, const ur_graph *graph) {
  if (takes_in(a, b, graph))
    return true;
  if (takes_in(b, a, graph)) {
    ur_facts narrow = *a;
    *a = *b;
    *b = narrow;
    return true;
  }
  ur_fact either;
  size_t index = 0;
  if (!differ_in_one(&either, &index, a, b, graph)) {
    keep_common(a, b, graph);
    return true;
  }
  a->dropped |= b->dropped;
  ur_facts_remove(a, index);
  return ur_facts_add(a, graph, either);
}
