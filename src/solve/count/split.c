// Takes a problem apart: into independent parts, or into cases.
#include "solve/count/counter.h"

enum { MOST_CASES = 1 << 12, MOST_PARTS = 64 };

typedef struct {
  uint32_t place;
  bool negated;
} part;

// The operands of a tree of ANDs, seen through NOTs and negated ORs.
typedef struct {
  part items[MOST_PARTS];
  uint32_t count;
} conjunction;

static void open_up(conjunction *all, const ur_count_slice *s) {
  for (uint32_t i = 0; i < all->count;) {
    part *one = &all->items[i];
    const ur_count_item *item = &s->items[one->place];
    if (ur_item_is(item, UR_OP_NOT)) {
      *one = (part){item->node.a, !one->negated};
    } else if (ur_item_is(item, one->negated ? UR_OP_OR : UR_OP_AND) && all->count < MOST_PARTS) {
      one->place = item->node.a;
      all->items[all->count++] = (part){item->node.b, one->negated};
    } else {
      i++;
    }
  }
}

// Grows `support` until each part lies inside or outside it. Gives whether any lies outside.
static bool close_support(uint64_t *support, const conjunction *all, const ur_count_slice *s) {
  bool outside = false;
  for (uint64_t before = 0; before != *support;) {
    before = *support;
    outside = false;
    for (uint32_t i = 0; i < all->count; i++) {
      uint64_t own = s->items[all->items[i].place].support;
      outside |= own && !(own & *support);
      *support |= own & *support ? own : 0;
    }
  }
  return outside;
}

static ur_term join_parts(ur_graph *graph, const ur_count_slice *s, const conjunction *all,
                          uint64_t support, bool inside) {
  ur_term joined = UR_TRUE;
  for (uint32_t i = 0; i < all->count; i++) {
    const ur_count_item *item = &s->items[all->items[i].place];
    if (((item->support & support) != 0) == inside)
      joined = ur_term_and(graph, joined,
                           all->items[i].negated ? ur_term_not(graph, item->term) : item->term);
  }
  return joined;
}

bool ur_count_by_independence(ur_counter *c, ur_count_slice *s) {
  if (s->inputs < 2)
    return false;
  bool is_chance = s->problem.term == UR_TRUE;
  bool negated = is_chance && ur_item_is(&s->items[s->given], UR_OP_OR);
  conjunction all = {{{s->given, negated}}, 1};
  open_up(&all, s);
  uint64_t support = s->items[is_chance ? all.items[0].place : s->term].support;
  if (!close_support(&support, &all, s))
    return false;
  ur_term inside = join_parts(&c->graph, s, &all, support, true);
  ur_term outside = join_parts(&c->graph, s, &all, support, false);
  size_t first = c->tally.count;
  mpq_t factor;
  mpq_init(factor);
  ur_count_condition(factor, c, outside);
  if (mpq_sgn(factor))
    ur_count_solve(c, (ur_count_problem){s->problem.term, inside});
  ur_tally_scale(c, first, factor);
  if (negated) {
    mpq_set_ui(factor, 1, 1);
    if (c->tally.count > first)
      mpq_sub(factor, factor, c->tally.items[--c->tally.count].chance);
    mpq_ptr entry = mpq_sgn(factor) ? ur_tally_slot(c, true) : NULL;
    if (entry)
      mpq_set(entry, factor);
  }
  mpq_clear(factor);
  return true;
}

// One case for each value of the term at `place`.
static void split_on(ur_counter *c, ur_count_slice *s, uint32_t place) {
  const ur_count_item *item = &s->items[place];
  size_t first = c->tally.count;
  for (uint32_t i = 0; i <= ur_range_span(item->node.range) && c->status == UR_OK; i++) {
    ur_u128 key = item->node.range.low + i;
    if (item->node.kind == UR_TERM_INPUT) {
      ur_count_within(c, s, place, (ur_range){key, key});
    } else {
      ur_value value = ur_from_key(item->node.type, key);
      ur_count_problem one =
          ur_count_slice_replace(c, s, place, ur_term_constant(&c->graph, item->node.type, value));
      one.given =
          ur_term_and(&c->graph, one.given, ur_term_with(&c->graph, UR_OP_EQ, item->term, value));
      ur_count_solve(c, one);
    }
    if (i % 16 == 15)
      ur_tally_join(c, first);
  }
}

// Whether fixing an operand of this item makes it any simpler. Tests and the ANDs that join them
// are what a split leaves behind.
static bool gains_by_split(const ur_count_slice *s, const ur_count_item *item) {
  ur_value constant;
  if (ur_item_is(item, UR_OP_EQ) || ur_item_is(item, UR_OP_LT))
    return !ur_item_constant(&constant, s, item) &&
           s->items[item->node.a].node.kind != UR_TERM_CONSTANT;
  if (item->node.kind == UR_TERM_OP && item->node.type.kind != UR_BOOL)
    return s->items[item->node.a].support && s->items[item->node.b].support;
  return item->node.kind != UR_TERM_OP;
}

// The place of the earliest term that has few values and meets another unknown; else 0.
static uint32_t find_narrow_term(const ur_count_slice *s) {
  uint32_t best = 0;
  for (uint32_t i = 1; i < s->count; i++) {
    const ur_node *user = &s->items[i].node;
    const uint32_t operands[] = {user->a, user->b, user->kind == UR_TERM_INPUT ? i : 0};
    for (size_t j = 0; j < UR_COUNT_OF(operands) && gains_by_split(s, &s->items[i]); j++) {
      const ur_count_item *item = &s->items[operands[j]];
      if (item->support && item->node.kind != UR_TERM_TABLE && item->node.type.kind != UR_FLOAT &&
          ur_range_span(item->node.range) < MOST_CASES && (!best || operands[j] < best))
        best = operands[j];
    }
  }
  return best;
}

// Halves the range of the term, and goes on wherever it has a chance of lying.
static void find_values(ur_counter *c, ur_count_problem problem, ur_range keys, size_t first) {
  ur_term within = ur_term_within(&c->graph, problem.term, keys);
  ur_value value = ur_from_key(ur_node_of(&c->graph, problem.term)->type, keys.low);
  size_t before = c->tally.count;
  ur_count_solve(c, (ur_count_problem){UR_TRUE, ur_term_and(&c->graph, problem.given, within)});
  if (c->tally.count == before || c->status != UR_OK)
    return;
  if (keys.low == keys.high) {
    c->tally.items[before].value = value;
    if (c->tally.count - first > c->most_values)
      ur_count_fail(c, UR_ERR_LIMIT);
    return;
  }
  c->tally.count = before;
  ur_u128 middle = keys.low + ur_range_span(keys) / 2;
  find_values(c, problem, (ur_range){keys.low, middle}, first);
  find_values(c, problem, (ur_range){middle + 1, keys.high}, first);
}

static void halve_widest_input(ur_counter *c, ur_count_slice *s) {
  uint32_t widest = 0;
  for (uint32_t i = 1; i < s->count; i++)
    if (s->items[i].node.kind == UR_TERM_INPUT &&
        (!widest ||
         ur_range_span(s->items[i].node.range) > ur_range_span(s->items[widest].node.range)))
      widest = i;
  ur_range keys = s->items[widest].node.range;
  ur_u128 middle = keys.low | ur_mask(ur_bit_length(keys.low ^ keys.high) - 1);
  ur_count_within(c, s, widest, (ur_range){keys.low, middle});
  ur_count_within(c, s, widest, (ur_range){middle + 1, keys.high});
}

bool ur_count_by_splitting(ur_counter *c, ur_count_slice *s) {
  uint32_t narrow = find_narrow_term(s);
  const ur_node *term = &s->items[s->term].node;
  if (narrow)
    split_on(c, s, narrow);
  else if (s->problem.term != UR_TRUE && term->type.kind != UR_FLOAT)
    find_values(c, s->problem, term->range, c->tally.count);
  else if (s->inputs)
    halve_widest_input(c, s);
  return s->inputs > 0;
}
