// A comparison with a constant, or a logical mix of several, is often a test that one earlier
// integer, its subject, lies in an interval. The solvers' facts say which.
#include "solve/facts.h"
#include "sweep/lower/between.h"
#include "sweep/lower/build.h"
#include "sweep/lower/rules.h"
#include "term/graph.h"

enum { LONGEST_CHAIN = 16 };

// The context is the subject of each old bool, or UR_NO_TERM.
static void prepare(ur_pass *pass) {
  pass->context = ur_pass_array(pass, pass->from->nodes.count, sizeof(ur_term));
}

// The one operand that is not constant, or UR_NO_TERM.
static ur_term varying_operand(const ur_graph *graph, const ur_node *node) {
  if (node->kind != UR_TERM_OP)
    return UR_NO_TERM;
  if (ur_is_constant(graph, node->b))
    return node->a;
  return ur_is_constant(graph, node->a) ? node->b : UR_NO_TERM;
}

// The term that `term` rises or falls with, apart from one wrap, or UR_NO_TERM.
static ur_term step_back(const ur_pass *pass, ur_term term) {
  const ur_graph *graph = pass->from;
  const ur_node *node = ur_node_of(graph, term);
  ur_term x = varying_operand(graph, node);
  ur_value divisor = 0;
  if (ur_is_op(graph, term, UR_OP_SUB) && ur_match_with(graph, node->b, UR_OP_REM, &x, &divisor))
    return x == node->a ? x : UR_NO_TERM;
  if (!x || ur_node_of(graph, x)->type.kind == UR_FLOAT || node->type.kind == UR_FLOAT)
    return x;
  switch (node->op) {
  case UR_OP_ADD: return pass->uses[term] == 1 ? x : UR_NO_TERM;
  case UR_OP_CONVERT:
    return ur_term_fits(graph, x, node->type) || ur_node_of(graph, x)->type.bits == node->type.bits
               ? x
               : UR_NO_TERM;
  case UR_OP_MUL:
  case UR_OP_SHL:
    return node->range.high - node->range.low < ur_mask(node->type.bits) ? x : UR_NO_TERM;
  case UR_OP_SUB:
  case UR_OP_NEG:
  case UR_OP_NOT:
  case UR_OP_DIV:
  case UR_OP_SHR: return x;
  default: return UR_NO_TERM;
  }
}

static unsigned lane_bits(const ur_graph *graph, ur_term term) {
  bool fits =
      ur_term_fits(graph, term, UR_UINT_TYPE(32)) || ur_term_fits(graph, term, UR_INT_TYPE(32));
  return fits ? 32 : ur_node_of(graph, term)->type.bits;
}

// The earliest of the narrowest integers on the way back from `term`.
static ur_term earliest_integer(const ur_pass *pass, ur_term term) {
  const ur_graph *graph = pass->from;
  ur_term best = UR_NO_TERM;
  for (int steps = 0; term && steps < LONGEST_CHAIN; steps++, term = step_back(pass, term))
    if (ur_is_integer(ur_node_of(graph, term)->type) &&
        (!best || lane_bits(graph, term) <= lane_bits(graph, best)))
      best = term;
  return best;
}

static ur_term subject_of(const ur_pass *pass, ur_term condition) {
  const ur_term *subjects = pass->context;
  const ur_node *node = ur_node_of(pass->from, condition);
  if (node->kind != UR_TERM_OP || node->type.kind != UR_BOOL)
    return UR_NO_TERM;
  if (ur_op_compares(node->op))
    return earliest_integer(pass, varying_operand(pass->from, node));
  return !node->b || subjects[node->a] == subjects[node->b] ? subjects[node->a] : UR_NO_TERM;
}

static bool is_subject(void *subject, ur_term term) { return term == *(ur_term *)subject; }

// The keys of `subject` for which the facts hold, if they say that and nothing else.
static bool exact_keys(ur_set *out, const ur_facts *facts, ur_term subject) {
  size_t found = 0;
  for (size_t i = 0; i < facts->list.count; i++) {
    const ur_fact *fact = &facts->list.items[i];
    if (fact->implied)
      continue;
    if (fact->term != subject || fact->modulus || fact->set.widened)
      return false;
    *out = fact->set;
    found++;
  }
  return found == 1 && !facts->dropped && !facts->impossible;
}

// One interval, or all but one.
static ur_term test_keys(ur_pass *pass, ur_term subject, const ur_set *keys) {
  ur_range range = ur_node_of(pass->from, subject)->range;
  ur_set held = ur_set_clip(keys, range);
  ur_set rest = ur_set_complement(&held, range);
  if (held.count == 1)
    return ur_lower_between(pass->graph, pass->map[subject], held.pieces[0]);
  if (rest.count != 1 || rest.widened)
    return UR_NO_TERM;
  return ur_term_not(pass->graph,
                     ur_lower_between(pass->graph, pass->map[subject], rest.pieces[0]));
}

static ur_term rewrite(ur_pass *pass, ur_term old, __attribute__((unused)) ur_term copy) {
  ur_term *subjects = pass->context;
  ur_term subject = subject_of(pass, old);
  if (!subject)
    return UR_NO_TERM;
  ur_facts facts = {0};
  ur_set keys = {0};
  ur_term test = UR_NO_TERM;
  ur_status status =
      ur_facts_require(&facts, pass->from, old, (ur_stop){is_subject, &subject}, NULL);
  if (status != UR_OK)
    ur_graph_fail(pass->graph, status);
  else if (exact_keys(&keys, &facts, subject))
    test = test_keys(pass, subject, &keys);
  ur_facts_release(&facts);
  subjects[old] = test ? subject : UR_NO_TERM;
  return test;
}

ur_rule ur_compare_rule(void) { return (ur_rule){.prepare = prepare, .rewrite = rewrite}; }
