// An operation on two unknowns. For most values of one operand, the other's range decides the
// fact one way or the other. If only a few values are left open, each makes a case in which that
// operand is a constant: so the high part of a number is pinned, and then the low part.
#include <math.h>

#include "solve/preimage/rules.h"

enum { MAX_OPEN = UR_MAX_CASES - 1, MAX_CHAIN = 6 };

typedef struct {
  const ur_graph *graph;
  const ur_node *node;
  const ur_fact *fact;
  const ur_node *operands[2];
  bool is_sum;     // A sum or difference of integers, which wraps at `modulus`.
  ur_u128 modulus; // Only for a sum.
} pair;

typedef struct {
  uint32_t count;
  ur_u128 keys[MAX_OPEN];
} few_keys;

static ur_term operand_term(const pair *p, bool side) { return side ? p->node->b : p->node->a; }

static bool is_sum(const ur_graph *graph, const ur_node *node) {
  if (node->type.kind == UR_FLOAT)
    return false;
  if (node->op == UR_OP_OR || node->op == UR_OP_XOR)
    return !(ur_possible_bits(graph, node->a) & ur_possible_bits(graph, node->b));
  return node->op == UR_OP_ADD || node->op == UR_OP_SUB;
}

static bool is_finite(const ur_node *node) {
  ur_scalar type = node->type;
  return type.kind != UR_FLOAT ||
         (isfinite(ur_as_double(type, ur_from_key(type, node->range.low))) &&
          isfinite(ur_as_double(type, ur_from_key(type, node->range.high))));
}

// Whether the result moves one way with a, and one way with b, over both their ranges.
static bool is_monotone(const pair *p) {
  const ur_node *a = p->operands[0];
  const ur_node *b = p->operands[1];
  ur_u128 zero = ur_key(a->type, 0);
  if (!is_finite(a) || !is_finite(b))
    return false;
  switch (p->node->op) {
  case UR_OP_LT:
  case UR_OP_LE:
  case UR_OP_MIN:
  case UR_OP_MAX: return true;
  case UR_OP_ADD:
  case UR_OP_SUB: return a->type.kind == UR_FLOAT;
  case UR_OP_MUL: return a->type.kind == UR_FLOAT && a->range.low >= zero && b->range.low >= zero;
  case UR_OP_DIV: return a->range.low >= zero && b->range.low > zero;
  default: return false;
  }
}

static bool falls_with(const pair *p, bool side) {
  ur_op op = p->node->op;
  return side ? op == UR_OP_SUB || op == UR_OP_DIV : ur_op_compares(op);
}

// As a function of one side, with the other held at `key`.
static ur_unary holding(const pair *p, bool side, ur_u128 key) {
  ur_unary f = ur_unary_with(p->graph, p->node, side, ur_from_key(p->operands[0]->type, key));
  if (p->is_sum && f.op != UR_OP_SUB)
    f.op = UR_OP_ADD;
  return f;
}

// The end of the other side's range at which the result is least, or greatest.
static ur_u128 extreme(const pair *p, bool side, bool greatest) {
  ur_range other = p->operands[!side]->range;
  return greatest != falls_with(p, !side) ? other.high : other.low;
}

static ur_set sum_candidates(const pair *p, bool side, const ur_set *results) {
  ur_range other = p->operands[!side]->range;
  ur_u128 spread = other.high - other.low;
  ur_unary greatest = holding(p, side, extreme(p, side, true));
  ur_u128 at_zero = ur_unary_at(&greatest, 0);
  ur_set keys = {.widened = results->widened};
  for (uint32_t i = 0; i < results->count; i++) {
    ur_range piece = results->pieces[i];
    ur_u128 extra = piece.high - piece.low + spread;
    ur_set_add_arc(&keys, piece.low - at_zero, extra < spread ? ur_mask(128) : extra, p->modulus);
  }
  return falls_with(p, side) ? ur_set_negate(&keys, p->modulus) : keys;
}

static ur_set monotone_candidates(const pair *p, bool side, const ur_set *results) {
  ur_unary least = holding(p, side, extreme(p, side, false));
  ur_unary greatest = holding(p, side, extreme(p, side, true));
  ur_set keys = {0};
  for (uint32_t i = 0; i < results->count; i++) {
    ur_set up_to = ur_set_of((ur_range){0, results->pieces[i].high});
    ur_set from = ur_set_of((ur_range){results->pieces[i].low, ur_mask(p->node->type.bits)});
    ur_set low_enough;
    ur_set high_enough;
    if (!ur_invert_monotone(&low_enough, &least, &up_to) ||
        !ur_invert_monotone(&high_enough, &greatest, &from))
      return ur_set_of(p->operands[side]->range);
    ur_set both = ur_set_intersection(&low_enough, &high_enough);
    ur_set_unite(&keys, &both);
  }
  return keys;
}

// At least the keys of one side, or their residues, with which the result can be in `results`.
static ur_set candidates(const pair *p, bool side, const ur_set *results) {
  ur_range range = p->operands[side]->range;
  if (p->is_sum) {
    ur_set keys = sum_candidates(p, side, results);
    return p->fact->modulus ? keys : ur_set_clip(&keys, range);
  }
  if (is_monotone(p))
    return monotone_candidates(p, side, results);
  if (p->node->op == UR_OP_EQ && p->operands[0]->type.kind != UR_FLOAT && !ur_set_has(results, 0))
    return ur_set_clip((ur_set[]){ur_set_of(range)}, p->operands[!side]->range);
  return ur_set_of(range);
}

// The members of `set` that end in as many zero bits as the term always does.
static bool list_aligned(few_keys *out, const ur_graph *graph, ur_term term, const ur_set *set) {
  ur_scalar type = ur_node_of(graph, term)->type;
  ur_u128 bits = type.kind == UR_FLOAT ? 1 : ur_possible_bits(graph, term) | ur_sign_bit(type);
  ur_u128 unit = bits & -bits;
  ur_set multiples = ur_set_divide(set, unit);
  if (!ur_set_members(out->keys, &out->count, MAX_OPEN, &multiples))
    return false;
  for (uint32_t i = 0; i < out->count; i++)
    out->keys[i] *= unit;
  return true;
}

// At least the keys of the operand that `f`, which is `term`, takes into `set`.
static bool find_sources(ur_set *out, const ur_unary *f, ur_term term, const ur_set *set) {
  ur_cases cases;
  ur_cases_clear(&cases);
  ur_fact fact = {term, false, 0, *set};
  if (set->widened || !ur_invert_unary(&cases, f, &fact) || cases.count > 1)
    return false;
  const ur_case *only = &cases.items[0];
  *out = cases.count ? ur_set_of(f->range) : (ur_set){0};
  if (cases.count && only->count && !only->facts[0].modulus)
    *out = only->facts[0].set;
  return true;
}

// At least the members of `set` that the term can take, and no non-member. False for too many.
static bool list_reachable(few_keys *out, const ur_graph *graph, ur_term term, const ur_set *set,
                           unsigned depth) {
  if (list_aligned(out, graph, term, set))
    return true;
  ur_unary f;
  ur_set sources;
  few_keys found;
  if (depth == 0 || !ur_unary_of(&f, graph, term) || !find_sources(&sources, &f, term, set) ||
      !list_reachable(&found, graph, f.operand, &sources, depth - 1))
    return false;
  out->count = 0;
  for (uint32_t i = 0; i < found.count; i++) {
    ur_u128 key = ur_unary_at(&f, found.keys[i]);
    if (ur_set_has(set, key))
      out->keys[out->count++] = key;
  }
  return true;
}

// Adds the case in which one side has `key`.
static bool add_pinned(ur_cases *out, const pair *p, bool side, ur_u128 key) {
  ur_unary f = holding(p, !side, key);
  ur_cases other;
  ur_cases_clear(&other);
  if (!ur_invert_unary(&other, &f, p->fact) || other.count > 1)
    return false;
  if (other.count) {
    ur_case *both = &other.items[0];
    both->facts[both->count++] =
        (ur_fact){operand_term(p, side), false, p->fact->modulus, ur_set_of_key(key)};
    ur_cases_add(out, p->graph, both->facts, both->count);
    out->loose |= other.loose;
  }
  return true;
}

typedef struct {
  ur_set allowed; // The fact can hold.
  ur_set certain; // It must.
  few_keys open;
  bool is_few;
} verdicts;

static verdicts judge(const pair *p, bool side) {
  ur_u128 modulus = p->fact->modulus;
  ur_range all = modulus ? (ur_range){0, modulus - 1} : p->node->range;
  ur_set failing = ur_set_complement(&p->fact->set, all);
  ur_set doubtful = candidates(p, side, &failing);
  doubtful.widened = false; // More doubt than is due only leaves more values open.
  verdicts v = {.allowed = candidates(p, side, &p->fact->set)};
  v.certain = ur_set_complement(&doubtful, modulus ? all : p->operands[side]->range);
  ur_set open = ur_set_intersection(&v.allowed, &doubtful);
  ur_term term = operand_term(p, side);
  v.is_few = modulus ? list_aligned(&v.open, p->graph, term, &open)
                     : list_reachable(&v.open, p->graph, term, &open, MAX_CHAIN);
  return v;
}

static bool split_on(ur_cases *out, const pair *p, bool side, const verdicts *v) {
  if (!v->is_few)
    return false;
  ur_cases_add_one(out, p->graph, operand_term(p, side), p->fact->modulus, v->certain);
  for (uint32_t i = 0; i < v->open.count; i++)
    if (!add_pinned(out, p, side, v->open.keys[i])) {
      ur_cases_clear(out);
      return false;
    }
  return true;
}

// Whether the fact holds for every pair of keys from `a` and `b`.
static bool holds_throughout(const pair *p, const ur_set *a, const ur_set *b) {
  if (p->is_sum || !is_monotone(p) || !a->count || !b->count)
    return false;
  pair box = *p;
  ur_node corners[] = {*p->operands[0], *p->operands[1]};
  corners[0].range = ur_set_hull(a);
  corners[1].range = ur_set_hull(b);
  box.operands[0] = &corners[0];
  box.operands[1] = &corners[1];
  ur_unary least = holding(&box, 0, extreme(&box, 0, false));
  ur_unary greatest = holding(&box, 0, extreme(&box, 0, true));
  ur_range reach = {ur_unary_at(&least, extreme(&box, 1, false)),
                    ur_unary_at(&greatest, extreme(&box, 1, true))};
  return ur_set_covers(&p->fact->set, reach);
}

static bool bound_both(ur_cases *out, const pair *p, const ur_set *a, const ur_set *b) {
  ur_fact facts[] = {{p->node->a, false, p->fact->modulus, *a},
                     {p->node->b, false, p->fact->modulus, *b}};
  ur_cases_add(out, p->graph, facts, 2);
  out->loose |= !holds_throughout(p, a, b);
  if (out->count == 0 || out->items[0].count > 0 || !out->loose)
    return true;
  ur_cases_clear(out);
  return false;
}

bool ur_invert_pair(ur_cases *out, const ur_graph *graph, const ur_fact *fact) {
  const ur_node *node = ur_node_of(graph, fact->term);
  pair p = {graph,
            node,
            fact,
            {ur_node_of(graph, node->a), ur_node_of(graph, node->b)},
            is_sum(graph, node),
            fact->modulus ? fact->modulus : ur_wrap_modulus(node->type)};
  ur_fact whole = {.term = fact->term};
  if (fact->modulus && !(p.is_sum && ur_is_power_of_two(fact->modulus))) {
    if (!ur_whole_keys(&whole.set, graph, fact))
      return false;
    p.fact = &whole;
    p.modulus = ur_wrap_modulus(node->type);
  }
  verdicts sides[] = {judge(&p, 0), judge(&p, 1)};
  bool first = sides[1].is_few && sides[1].open.count < sides[0].open.count;
  return split_on(out, &p, first, &sides[first]) || split_on(out, &p, !first, &sides[!first]) ||
         bound_both(out, &p, &sides[0].allowed, &sides[1].allowed);
}
