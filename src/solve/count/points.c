// Ways that evaluate a problem at chosen points: all of them, or the steps of a monotone function.
#include "base/hash.h"
#include "solve/count/counter.h"

enum { OP_WORK = 8, POINTS_A_POLL = 1 << 12 };

typedef struct {
  const ur_count_slice *slice;
  ur_value *values;            // By place.
  uint32_t *inputs, *computed; // Places.
  uint32_t computed_count;
} evaluator;

// Starts with each input at its least. Release it whatever the result.
static bool evaluator_init(evaluator *e, ur_counter *c, const ur_count_slice *s) {
  *e = (evaluator){s, calloc(s->count, sizeof *e->values), calloc(s->count, sizeof *e->inputs),
                   NULL, 0};
  if (!e->values || !e->inputs)
    return ur_count_fail(c, UR_ERR_MEMORY), false;
  e->computed = e->inputs + s->inputs;
  for (uint32_t i = 1, inputs = 0; i < s->count; i++) {
    const ur_node *node = &s->items[i].node;
    e->values[i] = ur_from_key(node->type, node->range.low);
    if (node->kind == UR_TERM_INPUT)
      e->inputs[inputs++] = i;
    else if (node->a)
      e->computed[e->computed_count++] = i;
  }
  return true;
}

static void evaluator_release(evaluator *e) {
  free(e->values);
  free(e->inputs);
}

static void evaluate(const evaluator *e) {
  const ur_count_item *items = e->slice->items;
  ur_value *values = e->values;
  for (uint32_t i = 0; i < e->computed_count; i++) {
    uint32_t place = e->computed[i];
    const ur_node *node = &items[place].node;
    const ur_node *a = &items[node->a].node;
    if (node->kind == UR_TERM_OP) {
      values[place] =
          ur_op_eval_inline(node->op, a->type, node->type, values[node->a], values[node->b]);
    } else if (node->kind == UR_TERM_CHOICE) {
      values[place] = values[values[node->a] ? node->b : node->c];
    } else {
      uint32_t index = values[node->b] < a->count ? (uint32_t)values[node->b] : a->count - 1;
      values[place] = values[e->slice->elements.items[a->index + index]];
    }
  }
}

static void next_point(const evaluator *e) {
  for (uint32_t i = 0; i < e->slice->inputs; i++) {
    const ur_node *node = &e->slice->items[e->inputs[i]].node;
    ur_value *value = &e->values[e->inputs[i]];
    ur_u128 key = ur_key(node->type, *value);
    *value = ur_from_key(node->type, key < node->range.high ? key + 1 : node->range.low);
    if (key < node->range.high)
      return;
  }
}

typedef struct {
  ur_value value;
  uint64_t count; // 0 for an empty bin.
} bin;

// A hash table, at most half full. A small value lies at its own place, so the order is often kept.
typedef struct {
  bin *bins;
  size_t size, used;
} histogram;

static bin *bin_of(const histogram *h, ur_value value) {
  uint64_t high = ((uint64_t)value >> __builtin_ctzll(h->size)) ^ (uint64_t)(value >> 64);
  uint64_t hash = ur_hash(0, high);
  size_t at = ((uint64_t)value + hash) & (h->size - 1);
  while (h->bins[at].count && h->bins[at].value != value)
    at = (at + (hash >> 32 | 1)) & (h->size - 1);
  return &h->bins[at];
}

static bool grow(histogram *h) {
  size_t size = h->size ? 4 * h->size : 16;
  histogram larger = {calloc(size, sizeof(bin)), size, h->used};
  if (!larger.bins)
    return false;
  for (size_t i = 0; i < h->size; i++)
    if (h->bins[i].count)
      *bin_of(&larger, h->bins[i].value) = h->bins[i];
  free(h->bins);
  *h = larger;
  return true;
}

static bool count_value(histogram *h, ur_counter *c, ur_value value) {
  if (2 * h->used >= h->size && !grow(h))
    return ur_count_fail(c, UR_ERR_MEMORY);
  bin *found = bin_of(h, value);
  found->value = value;
  h->used += found->count++ == 0;
  return h->used <= c->most_values || ur_count_fail(c, UR_ERR_LIMIT);
}

static void enumerate(ur_counter *c, const evaluator *e) {
  const ur_count_slice *s = e->slice;
  uint64_t points = (uint64_t)s->points;
  uint64_t work = (uint64_t)OP_WORK * (e->computed_count + 1);
  histogram h = {0};
  for (uint64_t i = 1; i <= points; i++, next_point(e)) {
    evaluate(e);
    if (e->values[s->given] && !count_value(&h, c, e->values[s->term]))
      break;
    if (i % POINTS_A_POLL == 0 && !ur_count_spend(c, work * POINTS_A_POLL))
      break;
  }
  ur_count_spend(c, work * (points % POINTS_A_POLL));
  for (size_t i = 0; i < h.size; i++)
    if (h.bins[i].count)
      ur_tally_add_share(c, h.bins[i].value, h.bins[i].count - 1, points - 1);
  free(h.bins);
}

bool ur_count_by_enumeration(ur_counter *c, ur_count_slice *s, double most_points) {
  if (s->points > most_points || s->points > c->most_points)
    return false;
  evaluator e;
  if (evaluator_init(&e, c, s))
    enumerate(c, &e);
  evaluator_release(&e);
  return true;
}

// An operation that may wrap or meet a NaN has been given its type's full range.
static bool is_monotone(const ur_count_slice *s, const ur_node *node) {
  bool a_fixed = s->items[node->a].node.kind == UR_TERM_CONSTANT;
  bool b_fixed = !node->b || s->items[node->b].node.kind == UR_TERM_CONSTANT;
  if (node->kind != UR_TERM_OP || ur_range_span(node->range) == ur_mask(node->type.bits))
    return false;
  switch (node->op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_MIN:
  case UR_OP_MAX: return a_fixed || b_fixed;
  case UR_OP_DIV:
  case UR_OP_SHL:
  case UR_OP_SHR:
  case UR_OP_LDEXP:
  case UR_OP_NEG:
  case UR_OP_NOT:
  case UR_OP_FLOOR:
  case UR_OP_CEIL:
  case UR_OP_TRUNC:
  case UR_OP_ROUND:
  case UR_OP_ROUND_EVEN:
  case UR_OP_ROUND_UP:
  case UR_OP_SQRT:
  case UR_OP_CONVERT:
  case UR_OP_SATURATE: return b_fixed;
  default: return false;
  }
}

static ur_value value_at(ur_counter *c, const evaluator *e, ur_u128 key) {
  e->values[*e->inputs] = ur_from_key(e->slice->items[*e->inputs].node.type, key);
  evaluate(e);
  c->work += (uint64_t)OP_WORK * e->computed_count;
  return e->values[e->slice->term];
}

// The last key of `keys` that gives `value`, as the first does. The search gallops from `guess`.
static ur_u128 end_of_step(ur_counter *c, const evaluator *e, ur_value value, ur_range keys,
                           ur_u128 guess) {
  for (ur_u128 stride = 1; keys.low < keys.high; stride *= 2) {
    if (guess <= keys.low || guess > keys.high || !stride) {
      guess = keys.high - ur_range_span(keys) / 2;
      stride = 0;
    }
    if (value_at(c, e, guess) == value) {
      keys.low = guess;
      guess += stride;
    } else {
      keys.high = guess - 1;
      guess -= stride;
    }
  }
  return keys.low;
}

static void tally_steps(ur_counter *c, const evaluator *e) {
  ur_range all = e->slice->items[*e->inputs].node.range;
  ur_range rest = all;
  ur_u128 span = 0;
  for (size_t steps = 1; c->status == UR_OK; steps++) {
    ur_value value = value_at(c, e, rest.low);
    span = end_of_step(c, e, value, rest, rest.low + span) - rest.low;
    ur_tally_add_share(c, value, span, ur_range_span(all));
    if (span == ur_range_span(rest))
      return;
    rest.low += span + 1;
    if (steps == c->most_values)
      ur_count_fail(c, UR_ERR_LIMIT);
  }
}

bool ur_count_by_steps(ur_counter *c, ur_count_slice *s) {
  if (s->inputs != 1 || s->problem.given != UR_TRUE)
    return false;
  for (uint32_t i = 1; i < s->count; i++)
    if (s->items[i].node.a && !is_monotone(s, &s->items[i].node))
      return false;
  evaluator e;
  if (evaluator_init(&e, c, s))
    tally_steps(c, &e);
  evaluator_release(&e);
  return true;
}
