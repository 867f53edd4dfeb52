// Inverts a few operations at once, where all that is unknown in them comes from one earlier term.
#include <math.h>

#include "solve/preimage/rules.h"

enum { MAX_TERMS = 24, MAX_TRIED_KEYS = 256 };

// Terms, latest first. Each is worked out from those after it and constants, but for the last,
// which is the source.
typedef struct {
  const ur_graph *graph;
  uint32_t count;
  ur_term terms[MAX_TERMS];
} composite;

static uint32_t place_of(const composite *c, ur_term term) {
  uint32_t place = 0;
  while (place < c->count && c->terms[place] > term)
    place++;
  return place;
}

static bool is_unknown(const ur_graph *graph, ur_term term) {
  return term != UR_NO_TERM && !ur_is_constant(graph, term);
}

static bool include(composite *c, ur_term term) {
  uint32_t place = place_of(c, term);
  if (!is_unknown(c->graph, term) || (place < c->count && c->terms[place] == term))
    return true;
  if (c->count == MAX_TERMS)
    return false;
  memmove(c->terms + place + 1, c->terms + place, (c->count++ - place) * sizeof *c->terms);
  c->terms[place] = term;
  return true;
}

// Opens the latest term until only one is left unopened.
static bool gather(composite *c, ur_stop stop) {
  uint32_t opened = 0;
  do {
    const ur_node *node = ur_node_of(c->graph, c->terms[opened]);
    if ((node->kind != UR_TERM_OP && node->kind != UR_TERM_CHOICE) ||
        ur_stops_at(stop, c->terms[opened]) || !include(c, node->a) || !include(c, node->b) ||
        !include(c, node->c))
      return false;
    opened++;
  } while (opened + 1 < c->count);
  return opened < c->count;
}

static ur_value value_of(const composite *c, const ur_value *values, ur_term term) {
  if (is_unknown(c->graph, term))
    return values[place_of(c, term)];
  return term ? ur_constant_of(c->graph, term) : 0;
}

static void compute(ur_value *values, const composite *c, ur_u128 key) {
  values[c->count - 1] = ur_from_key(ur_node_of(c->graph, c->terms[c->count - 1])->type, key);
  for (uint32_t i = c->count - 1; i-- > 0;) {
    const ur_node *node = ur_node_of(c->graph, c->terms[i]);
    ur_value a = value_of(c, values, node->a);
    if (node->kind == UR_TERM_CHOICE)
      values[i] = value_of(c, values, a ? node->b : node->c);
    else
      values[i] = ur_op_eval(node->op, ur_node_of(c->graph, node->a)->type, node->type, a,
                             value_of(c, values, node->b));
  }
}

static ur_u128 composite_at(const void *function, ur_u128 key) {
  const composite *c = function;
  ur_value values[MAX_TERMS] = {0};
  compute(values, c, key);
  return ur_key(ur_node_of(c->graph, c->terms[0])->type, values[0]);
}

// Whether a node that is never negative rises with its operands, which are never negative either.
// `a` and `b` are their greatest values.
static bool rises(const ur_graph *graph, const ur_node *node, ur_value a, ur_value b) {
  ur_scalar from = ur_node_of(graph, node->a)->type;
  bool real = node->type.kind == UR_FLOAT;
  ur_u128 room = ur_from_key(node->type, ur_mask(node->type.bits));
  bool by_constant = node->b && ur_is_constant(graph, node->b);
  switch (node->op) {
  case UR_OP_ADD: return real || a <= room - b;
  case UR_OP_MUL: return real || b == 0 || a <= room / b;
  case UR_OP_SHL: return by_constant && a <= room >> (b & ur_shift_mask(from));
  case UR_OP_DIV: return by_constant && b != 0;
  case UR_OP_SHR: return by_constant;
  case UR_OP_CONVERT: return real || (from.kind != UR_FLOAT && a <= room);
  case UR_OP_MIN:
  case UR_OP_MAX:
  case UR_OP_SQRT:
  case UR_OP_FLOOR: return true;
  default: return false;
  }
}

static bool is_plain(ur_scalar type, ur_value value) {
  return ur_key(type, value) >= ur_key(type, 0) &&
         (type.kind != UR_FLOAT || isfinite(ur_as_double(type, value)));
}

// Sums, products and the like of numbers that are finite and never negative, with no overflow.
static bool is_rising(const composite *c, const ur_node *source) {
  if (!is_plain(source->type, ur_from_key(source->type, source->range.low)))
    return false;
  ur_value greatest[MAX_TERMS] = {0};
  compute(greatest, c, source->range.high);
  for (uint32_t i = 0; i + 1 < c->count; i++) {
    const ur_node *node = ur_node_of(c->graph, c->terms[i]);
    ur_scalar from = ur_node_of(c->graph, node->a)->type;
    ur_value a = value_of(c, greatest, node->a);
    ur_value b = value_of(c, greatest, node->b);
    if (node->kind != UR_TERM_OP || !is_plain(from, a) || !is_plain(from, b) ||
        !rises(c->graph, node, a, b))
      return false;
  }
  return true;
}

static ur_set try_every_key(const composite *c, ur_range range, const ur_fact *fact) {
  ur_set keys = {0};
  for (ur_u128 i = 0; i <= range.high - range.low && !keys.widened; i++)
    if (ur_set_has(&fact->set, ur_mod(composite_at(c, range.low + i), fact->modulus)))
      ur_set_add(&keys, (ur_range){range.low + i, range.low + i});
  return keys;
}

bool ur_invert_composite(ur_cases *out, const ur_graph *graph, const ur_fact *fact, ur_stop stop) {
  composite c = {graph, 1, {fact->term}};
  if (!gather(&c, stop))
    return false;
  ur_term term = c.terms[c.count - 1];
  const ur_node *source = ur_node_of(graph, term);
  ur_set keys = {0};
  if (!fact->modulus && is_rising(&c, source))
    ur_bisect(&keys, composite_at, &c, source->range, &fact->set);
  else if (source->range.high - source->range.low < MAX_TRIED_KEYS)
    keys = try_every_key(&c, source->range, fact);
  else
    return false;
  return !keys.widened && ur_cases_add_one(out, graph, term, 0, keys);
}
