// A draw that takes several steps of a congruential generator is counted over the state after the
// first step, which is as uniform as the one before. The high part of the draw is then a range.
#include "base/modular.h"
#include "solve/count/counter.h"

// Matches (x * A + C) & M, where x is an input that runs from 0 to M. Gives the place of x, or 0.
static uint32_t match_step(ur_affine *step, const ur_count_slice *s, const ur_count_item *item) {
  ur_value mask;
  if (!ur_item_is(item, UR_OP_AND) || !ur_item_constant(&mask, s, item) ||
      !ur_is_power_of_two(mask + 1))
    return 0;
  item = &s->items[item->node.a];
  *step = UR_AFFINE_IDENTITY;
  if (ur_item_is(item, UR_OP_ADD) && ur_item_constant(&step->increment, s, item))
    item = &s->items[item->node.a];
  if (!ur_item_is(item, UR_OP_MUL) || !ur_item_constant(&step->multiplier, s, item))
    return 0;
  *step = (ur_affine){step->multiplier & mask, step->increment & mask};
  const ur_node *x = &s->items[item->node.a].node;
  bool whole = x->range.low == ur_key(x->type, 0) && ur_range_span(x->range) == mask;
  return x->kind == UR_TERM_INPUT && whole ? item->node.a : 0;
}

// The new input must not be so, or it would be restarted in its turn.
static bool is_only_multiplied(const ur_count_slice *s, uint32_t input) {
  uint32_t products = 0;
  for (uint32_t i = input + 1; i < s->count; i++)
    products += ur_item_is(&s->items[i], UR_OP_MUL) && s->items[i].node.a == input;
  return products == s->items[input].uses;
}

bool ur_count_by_restarting(ur_counter *c, ur_count_slice *s) {
  for (uint32_t i = 1; i < s->count; i++) {
    ur_affine step;
    uint32_t input = match_step(&step, s, &s->items[i]);
    ur_u128 mask = ur_range_span(s->items[input].node.range);
    ur_u128 inverse;
    if (!input || !is_only_multiplied(s, input) || is_only_multiplied(s, i) ||
        !ur_mod_inverse(&inverse, step.multiplier, mask + 1))
      continue;
    ur_term after = s->items[input].term;
    ur_term before = ur_term_with(&c->graph, UR_OP_MUL, after, inverse);
    before = ur_term_with(&c->graph, UR_OP_ADD, before, -(inverse * step.increment) & mask);
    s->items[input].image = ur_term_with(&c->graph, UR_OP_AND, before, mask);
    s->items[i].image = after;
    ur_count_solve(c, ur_count_slice_rebuild(c, s));
    return true;
  }
  return false;
}
