#include "solve/conjunction.h"
#include "solve/preimage/rules.h"

enum { MAX_TABLE = 1 << 16 }; // Elements read for one lookup.

ur_unary ur_unary_with(const ur_graph *graph, const ur_node *node, bool of_b, ur_value constant) {
  ur_term operand = of_b ? node->b : node->a;
  const ur_node *source = ur_node_of(graph, operand);
  return (ur_unary){graph,   node->op,      source->type, node->type,
                    operand, source->range, constant,     of_b};
}

bool ur_unary_of(ur_unary *out, const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  if (node->kind != UR_TERM_OP)
    return false;
  if (node->b == UR_NO_TERM)
    *out = ur_unary_with(graph, node, false, 0);
  else if (ur_is_constant(graph, node->b))
    *out = ur_unary_with(graph, node, false, ur_constant_of(graph, node->b));
  else if (ur_is_constant(graph, node->a))
    *out = ur_unary_with(graph, node, true, ur_constant_of(graph, node->a));
  else
    return false;
  return true;
}

ur_u128 ur_unary_at(const ur_unary *f, ur_u128 key) {
  ur_value x = ur_from_key(f->type, key);
  ur_value a = f->constant_first ? f->constant : x;
  ur_value b = f->constant_first ? x : f->constant;
  return ur_key(f->result, ur_op_eval(f->op, f->type, f->result, a, b));
}

void ur_cases_add(ur_cases *cases, const ur_graph *graph, const ur_fact *facts, uint32_t count) {
  ur_case *added = &cases->items[cases->count];
  added->count = 0;
  bool widened = false;
  for (uint32_t i = 0; i < count; i++) {
    ur_fact *fact = &added->facts[added->count];
    *fact = facts[i];
    ur_fact_truth truth = ur_fact_settle(fact, graph);
    if (truth == UR_FACT_NEVER)
      return;
    widened |= fact->set.widened;
    added->count += truth == UR_FACT_SOMETIMES;
  }
  cases->loose |= widened;
  cases->count++;
}

bool ur_cases_add_one(ur_cases *cases, const ur_graph *graph, ur_term term, ur_u128 modulus,
                      ur_set set) {
  ur_cases_add(cases, graph, &(ur_fact){term, false, modulus, set}, 1);
  return true;
}

bool ur_whole_keys(ur_set *out, const ur_graph *graph, const ur_fact *fact) {
  ur_set keys = ur_set_of(ur_node_of(graph, fact->term)->range);
  *out = ur_set_unfold(&fact->set, fact->modulus, &keys);
  return !out->widened;
}

static bool invert_by_form(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  return f->type.kind != UR_FLOAT && f->result.kind != UR_FLOAT &&
         (ur_invert_arithmetic(out, f, fact) || ur_invert_bitwise(out, f, fact));
}

bool ur_invert_unary(ur_cases *out, const ur_unary *f, const ur_fact *fact) {
  if (invert_by_form(out, f, fact))
    return true;
  ur_fact whole = {.term = fact->term};
  if (!ur_whole_keys(&whole.set, f->graph, fact))
    return false;
  if (fact->modulus && invert_by_form(out, f, &whole))
    return true;
  ur_set keys;
  return ur_invert_monotone(&keys, f, &whole.set) &&
         !(keys.widened && ur_set_covers(&keys, f->range)) &&
         ur_cases_add_one(out, f->graph, f->operand, 0, keys);
}

static bool invert_logic(ur_cases *out, const ur_graph *graph, const ur_fact *fact) {
  const ur_node *node = ur_node_of(graph, fact->term);
  if (node->type.kind != UR_BOOL || (node->op != UR_OP_AND && node->op != UR_OP_OR))
    return false;
  bool holds = ur_set_has(&fact->set, 1);
  ur_fact sides[] = {ur_fact_that(node->a, holds), ur_fact_that(node->b, holds)};
  if (holds == (node->op == UR_OP_AND)) {
    ur_cases_add(out, graph, sides, 2);
  } else {
    ur_cases_add(out, graph, &sides[0], 1);
    ur_cases_add(out, graph, &sides[1], 1);
  }
  return true;
}

static ur_fact moved_to(ur_term term, const ur_fact *fact) {
  return (ur_fact){term, false, fact->modulus, fact->set};
}

// Where one side always fits, the other need not say that it was chosen: c or (not c and x) is c or
// x.
static bool invert_choice(ur_cases *out, const ur_graph *graph, const ur_fact *fact) {
  const ur_node *node = ur_node_of(graph, fact->term);
  ur_fact yes[] = {moved_to(node->b, fact), ur_fact_that(node->a, true)};
  ur_fact no[] = {moved_to(node->c, fact), ur_fact_that(node->a, false)};
  bool yes_fits = ur_fact_settle(&yes[0], graph) == UR_FACT_ALWAYS;
  bool no_fits = ur_fact_settle(&no[0], graph) == UR_FACT_ALWAYS;
  ur_cases_add(out, graph, yes, no_fits ? 1 : 2);
  ur_cases_add(out, graph, no, yes_fits ? 1 : 2);
  return true;
}

static bool invert_lookup(ur_cases *out, const ur_graph *graph, const ur_fact *fact) {
  const ur_node *node = ur_node_of(graph, fact->term);
  const ur_node *table = ur_node_of(graph, node->a);
  ur_range range = ur_node_of(graph, node->b)->range;
  uint32_t last = range.high < table->count ? (uint32_t)range.high : table->count - 1;
  uint32_t first = range.low < last ? (uint32_t)range.low : last;
  if (last - first >= MAX_TABLE)
    return false;
  ur_set indices = {0};
  for (uint32_t i = first; i <= last; i++) {
    const ur_node *element = ur_node_of(graph, graph->elements.items[table->index + i]);
    if (element->kind != UR_TERM_CONSTANT)
      return false;
    if (ur_set_has(&fact->set, ur_mod(element->range.low, fact->modulus)))
      ur_set_add(&indices, (ur_range){i, i == last ? range.high : i});
  }
  return ur_cases_add_one(out, graph, node->b, 0, indices);
}

static bool invert_op(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop) {
  ur_unary f;
  if (ur_unary_of(&f, graph, fact->term))
    return ur_invert_unary(out, &f, fact) || ur_invert_composite(out, graph, fact, stop);
  return invert_logic(out, graph, fact) || ur_invert_rounding(out, graph, fact, stop) ||
         ur_invert_composite(out, graph, fact, stop) || ur_invert_xorshift(out, graph, fact) ||
         ur_invert_pair(out, graph, fact);
}

bool ur_preimage(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop) {
  ur_cases_clear(out);
  switch (ur_node_of(graph, fact->term)->kind) {
  case UR_TERM_OP: return invert_op(out, graph, fact, stop);
  case UR_TERM_CHOICE: return invert_choice(out, graph, fact);
  case UR_TERM_LOOKUP: return invert_lookup(out, graph, fact);
  default: return false;
  }
}

bool ur_preimage_given(ur_cases *out, const ur_graph *graph, const ur_fact *fact,
                       const ur_facts *known) {
  ur_unary f;
  if (!ur_unary_of(&f, graph, fact->term))
    return false;
  size_t index = ur_facts_find(known, f.operand);
  const ur_fact *bound = index < known->list.count ? &known->list.items[index] : NULL;
  if (!bound || bound->term != f.operand || bound->modulus)
    return false;
  f.range = ur_set_hull(&bound->set);
  return ur_invert_unary(out, &f, fact) && out->count <= 1;
}
