// Turns comparisons of floats into comparisons of integers, where that changes nothing.
#include <math.h>

#include "solve/count/counter.h"
#include "solve/facts.h"
#include "term/range.h"

#define WIDE UR_INT_TYPE(128)

// Scaled integers stay so far from overflow and underflow, even in a 32-bit float.
enum { MOST_BITS = 100, MOST_EXPONENT = 120, FACT_WORK = 3000 };

// A float that is `integer` * 2^exponent, rounded to its type. The sign of a zero is left open.
typedef struct {
  ur_term integer; // Of the type WIDE; UR_NO_TERM if the float is not known to be such.
  int exponent;
  bool exact; // Rounding changes nothing.
} scaled;

static int bits_of(const ur_graph *graph, ur_term integer) {
  ur_range keys = ur_node_of(graph, integer)->range;
  ur_u128 zero = ur_key(WIDE, 0);
  ur_u128 below = keys.low < zero ? zero - keys.low : 0;
  ur_u128 above = keys.high > zero ? keys.high - zero : 0;
  return (int)ur_bit_length(below | above);
}

static scaled make_scaled(const ur_graph *graph, ur_scalar type, ur_term integer, int exponent) {
  int bits = bits_of(graph, integer);
  if (!integer || bits > MOST_BITS || exponent < -MOST_EXPONENT || exponent + bits > MOST_EXPONENT)
    return (scaled){0};
  return (scaled){integer, exponent, bits <= (type.bits == 32 ? 24 : 53)};
}

static scaled scale_constant(ur_graph *graph, ur_scalar type, double real) {
  if (!isfinite(real))
    return (scaled){0};
  int exponent = 0;
  int64_t digits = (int64_t)ldexp(frexp(real, &exponent), 53);
  int zeros = digits ? __builtin_ctzll((uint64_t)digits) : 53;
  ur_term integer = ur_term_constant(graph, WIDE, (ur_value)(digits / (INT64_C(1) << zeros)));
  return make_scaled(graph, type, integer, exponent - 53 + zeros);
}

// Gives two exact floats one exponent.
static bool align(ur_graph *graph, scaled *x, scaled *y) {
  if (!x->exact || !y->exact)
    return false;
  scaled *coarse = x->exponent > y->exponent ? x : y;
  int by = abs(x->exponent - y->exponent);
  if (bits_of(graph, coarse->integer) + by > MOST_BITS)
    return false;
  coarse->integer = ur_term_with(graph, UR_OP_SHL, coarse->integer, (ur_value)by);
  coarse->exponent -= by;
  return true;
}

static bool is_unit(const ur_graph *graph, scaled x) {
  return x.exact && ur_is_constant(graph, x.integer) && ur_constant_of(graph, x.integer) == 1;
}

static scaled scale_op(ur_graph *graph, const ur_node *node, scaled x, scaled y) {
  ur_scalar type = node->type;
  switch (node->op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
    if (!align(graph, &x, &y))
      break;
    return make_scaled(graph, type, ur_term_op(graph, node->op, WIDE, x.integer, y.integer),
                       x.exponent);
  case UR_OP_MUL:
    if (!x.exact || !y.exact)
      break;
    return make_scaled(graph, type, ur_term_op(graph, UR_OP_MUL, WIDE, x.integer, y.integer),
                       x.exponent + y.exponent);
  case UR_OP_DIV:
    if (!x.exact || !is_unit(graph, y))
      break;
    return make_scaled(graph, type, x.integer, x.exponent - y.exponent);
  case UR_OP_NEG:
    if (!x.exact)
      break;
    return make_scaled(graph, type, ur_term_op(graph, UR_OP_NEG, WIDE, x.integer, UR_NO_TERM),
                       x.exponent);
  case UR_OP_CONVERT:
    if (!x.exact)
      break;
    return make_scaled(graph, type, x.integer, x.exponent);
  default: break;
  }
  return (scaled){0};
}

static scaled scale_item(ur_graph *graph, const ur_count_slice *s, const ur_node *node,
                         const scaled *known) {
  const ur_count_item *a = &s->items[node->a];
  if (node->kind == UR_TERM_CONSTANT)
    return scale_constant(graph, node->type,
                          ur_as_double(node->type, ur_from_key(node->type, node->range.low)));
  if (node->kind != UR_TERM_OP)
    return (scaled){0};
  if (a->node.type.kind == UR_FLOAT)
    return scale_op(graph, node, known[node->a], known[node->b]);
  if (node->op != UR_OP_CONVERT || !ur_range_fits(a->node.type, a->node.range, WIDE))
    return (scaled){0};
  return make_scaled(graph, node->type, ur_term_convert(graph, WIDE, a->term), 0);
}

// Rounding is monotone, so the integers for which `op` holds with a constant end at some key.
static ur_term compare_rounded(ur_graph *graph, ur_op op, const ur_node *bound, scaled x,
                               bool bound_first) {
  ur_scalar type = bound->type;
  ur_value constant = ur_from_key(type, bound->range.low);
  ur_range keys = ur_node_of(graph, x.integer)->range;
  for (keys.high++; keys.low < keys.high;) {
    ur_u128 middle = keys.low + ur_range_span(keys) / 2;
    ur_value value = ur_op_eval(UR_OP_CONVERT, WIDE, type, ur_from_key(WIDE, middle), 0);
    value = ur_from_double(type, ldexp(ur_as_double(type, value), x.exponent));
    bool holds = ur_op_eval(op, type, UR_BOOL_TYPE, bound_first ? constant : value,
                            bound_first ? value : constant);
    keys = holds == bound_first ? (ur_range){keys.low, middle} : (ur_range){middle + 1, keys.high};
  }
  return ur_term_with(graph, bound_first ? UR_OP_GE : UR_OP_LT, x.integer,
                      ur_from_key(WIDE, keys.low));
}

static ur_term compare_scaled(ur_graph *graph, const ur_count_slice *s, const ur_node *test,
                              scaled x, scaled y) {
  const ur_node *a = &s->items[test->a].node;
  const ur_node *b = &s->items[test->b].node;
  if (test->op != UR_OP_EQ && x.integer && b->kind == UR_TERM_CONSTANT)
    return compare_rounded(graph, test->op, b, x, false);
  if (test->op != UR_OP_EQ && y.integer && a->kind == UR_TERM_CONSTANT)
    return compare_rounded(graph, test->op, a, y, true);
  return align(graph, &x, &y) ? ur_term_op(graph, test->op, UR_BOOL_TYPE, x.integer, y.integer)
                              : UR_NO_TERM;
}

typedef struct {
  const ur_graph *graph;
  ur_term test;
} peeling;

static bool is_past_floats(void *context, ur_term term) {
  const peeling *p = context;
  return term != p->test && ur_node_of(p->graph, term)->type.kind != UR_FLOAT;
}

// What the facts make of a test, if that is exactly a few ranges of one integer.
static ur_term compare_by_facts(ur_counter *c, ur_term test) {
  ur_graph *graph = &c->graph;
  ur_facts facts = {0};
  ur_stop stop = {is_past_floats, &(peeling){graph, test}};
  bool known = ur_count_fail(c, ur_facts_require(&facts, graph, test, stop, c->diag)) &&
               ur_count_spend(c, FACT_WORK) && !facts.dropped && facts.list.count == 1;
  const ur_fact *fact = facts.list.items;
  known = known && !facts.impossible && !fact->modulus && !fact->set.widened &&
          is_past_floats(stop.context, fact->term);
  ur_term ranges = known || facts.impossible ? UR_FALSE : UR_NO_TERM;
  for (uint32_t i = 0; known && i < fact->set.count; i++)
    ranges = ur_term_or(graph, ranges, ur_term_within(graph, fact->term, fact->set.pieces[i]));
  ur_facts_release(&facts);
  return ranges;
}

bool ur_count_without_floats(ur_counter *c, ur_count_slice *s) {
  if (!s->has_floats)
    return false;
  scaled *known = calloc(s->count, sizeof *known);
  if (!known)
    return !ur_count_fail(c, UR_ERR_MEMORY);
  bool changed = false;
  for (uint32_t i = 1; i < s->count && ur_count_spend(c, 0); i++) {
    ur_count_item *item = &s->items[i];
    const ur_node *node = &item->node;
    if (node->type.kind == UR_FLOAT)
      known[i] = scale_item(&c->graph, s, node, known);
    if (node->kind != UR_TERM_OP || !ur_op_compares(node->op) ||
        s->items[node->a].node.type.kind != UR_FLOAT)
      continue;
    item->image = compare_scaled(&c->graph, s, node, known[node->a], known[node->b]);
    item->image = item->image ? item->image : compare_by_facts(c, item->term);
    changed |= item->image != UR_NO_TERM;
  }
  free(known);
  if (changed)
    ur_count_solve(c, ur_count_slice_rebuild(c, s));
  return changed;
}
