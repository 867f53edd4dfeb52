#include "check/bias/reduction.h"

#include <math.h>

#include "base/hash.h"

enum { MOST_DEPTH = 64, MOST_TRIES = 4096, LEAST_STATE_VALUES = 1 << 15 };

static void inherit(ur_origin *to, const ur_origin *from) {
  to->reads_draws |= from->reads_draws;
  to->reads_state |= from->reads_state;
  to->reads_cuts |= from->reads_cuts;
}

ur_origin *ur_find_origins(const ur_traced *traced, const ur_program *program) {
  const ur_graph *graph = &traced->graph;
  ur_origin *origins = calloc(graph->nodes.count, sizeof *origins);
  for (uint32_t cell = 0; origins && cell < program->state_end; cell++)
    origins[traced->cells[cell]].reads_state = !ur_is_constant(graph, traced->cells[cell]);
  for (size_t i = 0; origins && i < traced->watch.events.count; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (event->kind == UR_EVENT_CARRY && !ur_is_constant(graph, event->a))
      origins[event->a].reads_cuts = true;
    if (event->kind == UR_EVENT_DRAW && event->value >= event->c) {
      origins[event->c].reads_draws = true;
      origins[event->value].draw = event;
    }
  }
  for (ur_term term = 1; origins && term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    inherit(&origins[term], &origins[node->a]);
    inherit(&origins[term], &origins[node->b]);
    inherit(&origins[term], &origins[node->c]);
    for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
      inherit(&origins[term], &origins[graph->elements.items[node->index + i]]);
  }
  return origins;
}

typedef struct {
  ur_reduction *found;
  ur_terms *terms;
  const ur_origin *origins;
  ur_swap retry; // From the choice among all tries to the first.
  unsigned steps;
} reader;

static bool is_fixed(const reader *r, ur_term term) {
  const ur_origin *origin = &r->origins[term];
  return !origin->reads_draws && !origin->reads_state && !origin->reads_cuts;
}

static void mix(reader *r, uint64_t word) { r->found->shape = ur_hash(r->found->shape, word); }

static double read_draw(reader *r, const ur_event *draw) {
  const ur_graph *graph = r->terms->graph;
  ur_reduction *found = r->found;
  if (found->draw_count == UR_MOST_PIECES || found->state)
    return 0;
  for (size_t i = 0; i < found->draw_count; i++)
    if (found->draws[i] == draw)
      return 0;
  found->draws[found->draw_count++] = draw;
  mix(r, (uint64_t)draw->a << 32 | draw->b);
  ur_u128 low = ur_node_of(graph, draw->a)->range.high;
  ur_u128 high = ur_node_of(graph, draw->b)->range.low;
  return high > low ? (double)(high - low) + 1 : 1;
}

// The oldest term that a tree of choices can give.
static ur_term first_try(reader *r, ur_term term) {
  ur_node node = *ur_node_of(r->terms->graph, term);
  if (node.kind != UR_TERM_CHOICE || ++r->steps > MOST_TRIES)
    return r->origins[term].reads_draws ? term : UINT32_MAX;
  ur_term yes = first_try(r, node.b), no = first_try(r, node.c);
  return yes < no ? yes : no;
}

static ur_term gives(ur_graph *graph, ur_term term, ur_term wanted) {
  ur_node node = *ur_node_of(graph, term);
  if (term == wanted || node.kind != UR_TERM_CHOICE)
    return term == wanted ? UR_TRUE : UR_FALSE;
  ur_term yes = gives(graph, node.b, wanted);
  return ur_term_choice(graph, node.a, yes, gives(graph, node.c, wanted));
}

static double read_spread(reader *r, ur_term term, unsigned depth);

// A choice is a retry when the first try itself decides whether it is kept.
static double read_retry(reader *r, ur_term choice, unsigned depth) {
  ur_term first = first_try(r, choice);
  if (r->retry.from || first == UINT32_MAX || r->steps > MOST_TRIES)
    return 0;
  r->retry = (ur_swap){choice, first};
  r->found->kept = gives(r->terms->graph, choice, first);
  ur_term_list own = {0}, tested = {0};
  ur_add_inputs(r->terms, &own, first, UR_NO_TERM);
  ur_add_inputs(r->terms, &tested, r->found->kept, UR_NO_TERM);
  bool tests_itself = false, tests_others = false;
  for (size_t i = 0; i < tested.count; i++)
    if (!is_fixed(r, tested.items[i]))
      *(ur_list_has(&own, tested.items[i]) ? &tests_itself : &tests_others) = true;
  UR_LIST_FREE(&own);
  UR_LIST_FREE(&tested);
  return tests_itself && !tests_others ? read_spread(r, first, depth + 1) : 0;
}

static bool keeps_spread(ur_op op, bool is_left) {
  switch (op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_AND:
  case UR_OP_OR:
  case UR_OP_XOR: return true;
  case UR_OP_DIV:
  case UR_OP_REM:
  case UR_OP_SHL:
  case UR_OP_SHR:
  case UR_OP_LDEXP:
  case UR_OP_NEG:
  case UR_OP_NOT:
  case UR_OP_ABS:
  case UR_OP_FLOOR:
  case UR_OP_TRUNC:
  case UR_OP_CONVERT:
  case UR_OP_SATURATE: return is_left;
  default: return false;
  }
}

// Two pieces stand side by side only if there is room for every pair.
static double read_pieces(reader *r, ur_term term, ur_node node, unsigned depth) {
  if (node.type.kind == UR_FLOAT ||
      (node.op != UR_OP_ADD && node.op != UR_OP_OR && node.op != UR_OP_XOR))
    return 0;
  double left = read_spread(r, node.a, depth + 1);
  double right = left > 1 ? read_spread(r, node.b, depth + 1) : 0;
  return right > 1 && left * right <= ur_range_size(r->terms->graph, term) ? left * right : 0;
}

// How many values `term` spreads its draws over, at the least; 0 if it gives them another shape.
static double read_spread(reader *r, ur_term term, unsigned depth) {
  const ur_graph *graph = r->terms->graph;
  ur_node node = *ur_node_of(graph, term);
  const ur_origin *origin = &r->origins[term];
  double size = ur_range_size(graph, term);
  if (depth > MOST_DEPTH || origin->is_biased)
    return 0;
  if (origin->draw)
    return read_draw(r, origin->draw);
  mix(r, (uint64_t)node.op << 16 | (uint64_t)node.type.kind << 8 | node.type.bits);
  if (node.kind == UR_TERM_INPUT && origin->reads_state && !r->found->state &&
      !r->found->draw_count && size >= LEAST_STATE_VALUES) {
    r->found->state = term;
    return size;
  }
  if (node.kind == UR_TERM_CHOICE)
    return read_retry(r, term, depth);
  if (node.kind != UR_TERM_OP)
    return 0;
  bool is_left = !is_fixed(r, node.a);
  if (is_left && !is_fixed(r, node.b))
    return read_pieces(r, term, node, depth);
  ur_term fixed = is_left ? node.b : node.a;
  if (!keeps_spread(node.op, is_left))
    return 0;
  mix(r, fixed);
  double count = read_spread(r, is_left ? node.a : node.b, depth + 1);
  // A param may narrow it by any amount.
  bool may_narrow =
      fixed && !ur_is_constant(graph, fixed) && node.op != UR_OP_ADD && node.op != UR_OP_SUB;
  return fmin(count, may_narrow ? 1 : size);
}

static bool is_rounding(ur_op op) { return op >= UR_OP_FLOOR && op <= UR_OP_ROUND_UP; }

// Takes roundings and offsets off a float, to leave the scaled draw.
static ur_term without_offsets(reader *r, ur_term term) {
  for (;;) {
    ur_node node = *ur_node_of(r->terms->graph, term);
    bool adds = node.op == UR_OP_ADD || node.op == UR_OP_SUB;
    bool widens =
        node.op == UR_OP_CONVERT && ur_node_of(r->terms->graph, node.a)->type.kind == UR_FLOAT;
    if (node.kind != UR_TERM_OP || node.type.kind != UR_FLOAT || r->origins[term].is_biased ||
        !(is_rounding(node.op) || widens || (adds && is_fixed(r, node.a) != is_fixed(r, node.b))))
      return term;
    bool is_left = !is_fixed(r, node.a);
    mix(r, (uint64_t)(is_left ? node.b : node.a) << 8 | node.op);
    term = is_left ? node.a : node.b;
  }
}

// Whether the only factor of `term` that is no constant is an integer.
static bool is_multiple(const reader *r, ur_term term, bool has_factor) {
  const ur_graph *graph = r->terms->graph;
  const ur_node *node = ur_node_of(graph, term);
  if (r->origins[term].draw || node->kind != UR_TERM_OP)
    return has_factor && node->kind == UR_TERM_INPUT;
  bool is_left = !is_fixed(r, node->a);
  ur_term other = is_left ? node->b : node->a;
  if (other && is_fixed(r, other) && !ur_is_constant(graph, other)) {
    while (ur_is_op(graph, other, UR_OP_CONVERT) && ur_node_of(graph, other)->type.kind == UR_FLOAT)
      other = ur_node_of(graph, other)->a;
    if (has_factor || node->op != UR_OP_MUL || ur_node_of(graph, other)->type.kind == UR_FLOAT)
      return false;
    has_factor = true;
  }
  return is_multiple(r, is_left ? node->a : node->b, has_factor);
}

// UR_NO_TERM unless the event is of the right kind.
static ur_term spread_of(reader *r, const ur_event *event) {
  ur_op op = event->expr->op;
  bool takes_float = event->expr->a->type->scalar.kind == UR_FLOAT;
  ur_scalar_kind result = event->expr->type->scalar.kind;
  const ur_origin *divisor = &r->origins[event->b];
  if (!takes_float && op == UR_OP_REM)
    return divisor->reads_state || divisor->reads_cuts ? UR_NO_TERM : event->a;
  if (!takes_float)
    return (op == UR_OP_DIV || op == UR_OP_SHR) && is_fixed(r, event->b) ? event->a : UR_NO_TERM;
  bool casts = (op == UR_OP_CONVERT || op == UR_OP_SATURATE) &&
               (result == UR_SIGNED || result == UR_UNSIGNED);
  return casts || is_rounding(op) ? without_offsets(r, event->a) : UR_NO_TERM;
}

bool ur_find_reduction(ur_reduction *out, ur_terms *terms, const ur_origin *origins,
                       const ur_event *event) {
  if (event->kind != UR_EVENT_OP)
    return false;
  *out = (ur_reduction){event, event->expr->op == UR_OP_REM, .kept = UR_TRUE};
  reader r = {out, terms, .origins = origins};
  ur_term spread = spread_of(&r, event);
  if (is_fixed(&r, spread) || is_fixed(&r, event->value))
    return false;
  out->count = read_spread(&r, spread, 0);
  if (out->count == 0)
    return false;
  mix(&r, event->b);
  mix(&r, (uintptr_t)event->expr);
  out->is_multiple = !out->is_remainder && is_multiple(&r, spread, false) &&
                     (!event->b || ur_is_constant(terms->graph, event->b));
  out->spread = ur_replace(terms, spread, &r.retry, 1);
  out->outcome = ur_replace(terms, event->value, &r.retry, 1);
  return true;
}
