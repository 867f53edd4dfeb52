// Sums in which a number meets its own remainder or quotient, as in the tests that generators use
// to reject a draw.
#include "solve/preimage/rules.h"

enum { MAX_PARTS = 2, MAX_NESTING = 4 };

// constant + the sum of factors[i] * terms[i], modulo 2^bits.
typedef struct {
  const ur_graph *graph;
  ur_stop stop;
  ur_value constant;
  uint32_t count;
  ur_term terms[MAX_PARTS];
  ur_value factors[MAX_PARTS];
} sum;

// A remainder or quotient by a constant.
static bool divides(ur_unary *out, const ur_graph *graph, ur_term term) {
  return ur_unary_of(out, graph, term) && (out->op == UR_OP_REM || out->op == UR_OP_DIV) &&
         !out->constant_first && out->constant != 0;
}

static bool add_part(sum *s, ur_term term, ur_value factor) {
  if (s->count == MAX_PARTS)
    return false;
  s->terms[s->count] = term;
  s->factors[s->count++] = factor;
  return true;
}

// Takes `term` apart, but not `whole`, which is the dividend.
static bool collect(sum *s, ur_term term, ur_value factor, ur_term whole, unsigned depth) {
  const ur_node *node = ur_node_of(s->graph, term);
  if (node->kind == UR_TERM_CONSTANT) {
    s->constant += factor * ur_constant_of(s->graph, term);
    return true;
  }
  if (ur_stops_at(s->stop, term) && term != whole)
    return false;
  if (node->kind != UR_TERM_OP || term == whole || depth == 0)
    return add_part(s, term, factor);
  if (node->op == UR_OP_ADD || node->op == UR_OP_SUB)
    return collect(s, node->a, factor, whole, depth - 1) &&
           collect(s, node->b, node->op == UR_OP_ADD ? factor : -factor, whole, depth - 1);
  if (node->op == UR_OP_NEG)
    return collect(s, node->a, -factor, whole, depth - 1);
  if (node->op == UR_OP_MUL && ur_is_constant(s->graph, node->b))
    return collect(s, node->a, factor * ur_constant_of(s->graph, node->b), whole, depth - 1);
  return add_part(s, term, factor);
}

// The first division by a constant among the parts of a sum, or UR_NO_TERM.
static ur_term find_division(ur_unary *out, const ur_graph *graph, ur_term term, unsigned depth) {
  if (divides(out, graph, term))
    return term;
  const ur_node *node = ur_node_of(graph, term);
  bool is_linear = node->op == UR_OP_ADD || node->op == UR_OP_SUB || node->op == UR_OP_NEG ||
                   node->op == UR_OP_MUL;
  if (node->kind != UR_TERM_OP || !is_linear || depth == 0)
    return UR_NO_TERM;
  ur_term found = node->b ? find_division(out, graph, node->b, depth - 1) : UR_NO_TERM;
  return found ? found : find_division(out, graph, node->a, depth - 1);
}

static ur_u128 rounded_at(const void *remainder, ur_u128 key) {
  const ur_unary *f = remainder;
  return (key - ur_unary_at(f, key) + ur_key_bias(f->type)) & ur_mask(f->type.bits);
}

// The keys of y for which `factor` * y + `constant` has a key in `results`; `factor` is 1 or -1.
static ur_set strip(const ur_set *results, ur_scalar type, ur_value factor, ur_value constant) {
  ur_set keys = ur_set_rotate(results, -constant, ur_wrap_modulus(type));
  return factor == 1 ? keys : ur_set_negate(&keys, ur_wrap_modulus(type));
}

bool ur_invert_rounding(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop) {
  ur_scalar type = ur_node_of(graph, fact->term)->type;
  if (type.kind == UR_FLOAT || type.kind == UR_BOOL)
    return false;
  ur_unary f;
  ur_term division = find_division(&f, graph, fact->term, MAX_NESTING);
  sum s = {.graph = graph, .stop = stop};
  if (!division || !collect(&s, fact->term, 1, f.operand, MAX_NESTING) || s.count != MAX_PARTS)
    return false;
  bool dividend = s.terms[1] == f.operand;
  ur_value mask = ur_mask(type.bits);
  ur_value factor = s.factors[dividend] & mask;
  ur_value cancelling = f.op == UR_OP_REM ? factor : factor * f.constant;
  ur_set results;
  if (s.terms[dividend] != f.operand || s.terms[!dividend] != division ||
      (factor != 1 && factor != mask) || ((s.factors[!dividend] + cancelling) & mask) ||
      !ur_whole_keys(&results, graph, fact))
    return false;

  ur_fact stripped = {.set = strip(&results, type, factor, s.constant)};
  if (f.op == UR_OP_DIV) {
    f.op = UR_OP_REM;
    return ur_invert_arithmetic(out, &f, &stripped);
  }
  ur_set keys = {0};
  ur_bisect(&keys, rounded_at, &f, f.range, &stripped.set);
  return ur_cases_add_one(out, graph, f.operand, 0, keys);
}
