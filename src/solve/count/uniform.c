// Changes of variable: a term that is uniform, and is all that the problem sees of an input,
// becomes an input itself.
#include "base/modular.h"
#include "solve/count/counter.h"
#include "term/range.h"

// Each input may double the cases of a period or a quotient.
enum { MOST_UNEVEN_INPUTS = 6, MOST_DEPTH = 64 };

static bool is_private_input(const ur_count_item *item) {
  return item->node.kind == UR_TERM_INPUT && item->uses == 1;
}

static bool is_integer(const ur_node *node) {
  return node->type.kind == UR_SIGNED || node->type.kind == UR_UNSIGNED;
}

static bool is_conversion(const ur_count_slice *s, const ur_count_item *item) {
  return ur_item_is(item, UR_OP_CONVERT) && is_integer(&item->node) &&
         is_integer(&s->items[item->node.a].node);
}

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

// That a term is uniform over `range`, whatever else the problem sees, by the input at `source`.
typedef struct {
  uint32_t source; // 0 when it is not known to be.
  ur_range range;
} uniform;

// How many low bits of a term are uniform, by an input that nothing else sees.
static unsigned uniform_bits(uint32_t *source, const ur_count_slice *s, uint32_t place,
                             unsigned depth) {
  const ur_count_item *item = &s->items[place];
  const ur_node *node = &item->node;
  if (!is_integer(node) || (depth && item->uses != 1) || depth++ > MOST_DEPTH)
    return 0;
  if (node->kind == UR_TERM_INPUT) {
    *source = place;
    return ur_trailing_zeros(ur_range_span(node->range) + 1);
  }
  ur_value constant;
  bool fixed = ur_item_constant(&constant, s, item);
  uint32_t other = 0;
  unsigned bits = node->kind == UR_TERM_OP ? uniform_bits(source, s, node->a, depth) : 0;
  switch (node->kind == UR_TERM_OP ? node->op : UR_OP_COUNT) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_XOR: {
    unsigned other_bits = uniform_bits(&other, s, node->b, depth);
    *source = other_bits > bits ? other : *source;
    return other_bits > bits ? other_bits : bits;
  }
  case UR_OP_MUL: return fixed && constant & 1 ? bits : 0;
  case UR_OP_AND: return fixed ? least(bits, ur_trailing_zeros(~constant)) : 0;
  case UR_OP_CONVERT: return least(bits, node->type.bits);
  case UR_OP_NEG:
  case UR_OP_NOT: return bits;
  case UR_OP_ROTL:
  case UR_OP_ROTR: return bits == node->type.bits ? bits : 0;
  default: return 0;
  }
}

// A term with 2^n keys is told by its low n bits.
static uniform by_low_bits(const ur_count_slice *s, uint32_t place) {
  uniform found = {0, s->items[place].node.range};
  ur_u128 span = ur_range_span(found.range);
  if (!ur_is_power_of_two(span + 1) ||
      uniform_bits(&found.source, s, place, 0) < ur_bit_length(span))
    found.source = 0;
  return found;
}

// x + c, c - x and conversions move a range whole, if the result has as many keys.
static uniform by_moving(const ur_count_slice *s, uint32_t place) {
  const ur_count_item *item = &s->items[place];
  const ur_node *node = &item->node;
  uint32_t source = s->items[node->a].support ? node->a : node->b;
  const ur_count_item *input = &s->items[source];
  bool moves = is_conversion(s, item) || ur_item_is(item, UR_OP_NEG) ||
               ur_item_is(item, UR_OP_ADD) || ur_item_is(item, UR_OP_SUB);
  moves = moves && is_private_input(input) && item->support == input->support &&
          (!node->b || s->items[node->a + node->b - source].node.kind == UR_TERM_CONSTANT) &&
          ur_range_span(node->range) == ur_range_span(input->node.range);
  return (uniform){moves ? source : 0, node->range};
}

// high * n + low, where `low` has n keys. With OR or XOR, they must be the bits below high's.
static uniform by_joining(const ur_count_slice *s, uint32_t place, uint32_t scaled, uint32_t low) {
  const ur_count_item *item = &s->items[place];
  const ur_count_item *product = &s->items[scaled];
  const ur_count_item *high = &s->items[product->node.a];
  ur_range lows = s->items[low].node.range;
  ur_scalar type = item->node.type;
  ur_value size;
  if (!is_private_input(&s->items[low]) || product->uses != 1 || !is_private_input(high) ||
      !ur_item_constant(&size, s, product))
    return (uniform){0};
  if (ur_item_is(product, UR_OP_SHL) && size < type.bits)
    size = (ur_u128)1 << size;
  else if (!ur_item_is(product, UR_OP_MUL))
    return (uniform){0};
  bool are_fields = ur_is_power_of_two(size) && lows.low == ur_key(type, 0);
  bool adds = ur_item_is(item, UR_OP_ADD) ||
              (are_fields && (ur_item_is(item, UR_OP_OR) || ur_item_is(item, UR_OP_XOR)));
  ur_u128 span;
  if (!adds || !size || ur_range_span(lows) != size - 1 ||
      __builtin_mul_overflow(ur_range_span(high->node.range), size, &span) ||
      __builtin_add_overflow(span, size - 1, &span) || span > ur_mask(type.bits))
    return (uniform){0};
  if (span == ur_mask(type.bits))
    return (uniform){low, ur_full_range(type)};
  ur_value start = ur_from_key(type, high->node.range.low) * size + ur_from_key(type, lows.low);
  ur_u128 key = ur_key(type, start & ur_mask(type.bits));
  return (uniform){key <= ur_mask(type.bits) - span ? low : 0, {key, key + span}};
}

// What a tree of XORs has of one input.
typedef struct {
  uint32_t plain, left, right; // Uses of it: as it is, and shifted.
  bool other;
} xor_terms;

static void read_xor(xor_terms *out, const ur_count_slice *s, uint32_t place, uint32_t input,
                     uint32_t *shifted, unsigned depth) {
  const ur_count_item *item = &s->items[place];
  const ur_node *node = &item->node;
  ur_value constant;
  bool fixed = ur_item_constant(&constant, s, item);
  bool logical = ur_range_is_natural(node->type, s->items[node->a].node.range);
  if (place == input) {
    ++*(shifted ? shifted : &out->plain);
  } else if (!(item->support & s->items[input].support)) {
    return;
  } else if ((depth && item->uses != 1) || depth++ > MOST_DEPTH ||
             node->type.bits != s->items[input].node.type.bits) {
    out->other = true;
  } else if (ur_item_is(item, UR_OP_XOR)) {
    read_xor(out, s, node->a, input, shifted, depth);
    read_xor(out, s, node->b, input, shifted, depth);
  } else if (is_conversion(s, item) || (shifted && fixed && ur_item_is(item, UR_OP_AND))) {
    read_xor(out, s, node->a, input, shifted, depth);
  } else if (!shifted && fixed && constant && ur_item_is(item, UR_OP_SHL)) {
    read_xor(out, s, node->a, input, &out->left, depth);
  } else if (!shifted && fixed && constant && ur_item_is(item, UR_OP_SHR) && logical) {
    read_xor(out, s, node->a, input, &out->right, depth);
  } else if (!shifted && fixed && ur_item_is(item, UR_OP_AND)) {
    xor_terms masked = {0};
    read_xor(&masked, s, node->a, input, NULL, depth);
    *out = (xor_terms){out->plain, out->left + masked.left, out->right + masked.right,
                       out->other || masked.other || masked.plain};
  } else {
    out->other = true;
  }
}

// x ^ (x >> 11) ^ y, and the like: shifts that all go one way make a triangular matrix.
static uniform by_xorshift(const ur_count_slice *s, uint32_t place) {
  const ur_count_item *item = &s->items[place];
  ur_range full = ur_full_range(item->node.type);
  for (uint32_t i = 1; i < place && ur_item_is(item, UR_OP_XOR); i++) {
    const ur_count_item *input = &s->items[i];
    if (input->node.kind != UR_TERM_INPUT || ur_range_span(input->node.range) != full.high)
      continue;
    xor_terms terms = {0};
    read_xor(&terms, s, place, i, NULL, 0);
    if (!terms.other && terms.plain == 1 && !(terms.left && terms.right) &&
        input->uses == 1 + terms.left + terms.right)
      return (uniform){i, full};
  }
  return (uniform){0};
}

// A quotient rounds down unless it is a division of a negative number. 0 for any other item.
static ur_u128 divisor_of(const ur_count_slice *s, const ur_count_item *item) {
  const ur_count_item *input = &s->items[item->node.a];
  ur_scalar type = item->node.type;
  ur_value constant;
  if (!is_integer(&item->node) || !is_private_input(input) || !ur_item_constant(&constant, s, item))
    return 0;
  if (ur_item_is(item, UR_OP_SHR))
    return constant < type.bits ? (ur_u128)1 << constant : 0;
  bool natural =
      ur_range_is_natural(type, input->node.range) && ur_key(type, constant) > ur_key(type, 0);
  return ur_item_is(item, UR_OP_DIV) && natural ? constant : 0;
}

// How many of an input's keys lie before the first whole run of `divisor`, and after the last.
static void find_ragged_ends(ur_u128 *head, ur_u128 *tail, const ur_node *input, ur_u128 divisor) {
  ur_u128 before = ur_from_key(input->type, input->range.low) % divisor;
  *head = before ? divisor - before : 0;
  *tail = (ur_from_key(input->type, input->range.high) % divisor + 1) % divisor;
}

static uniform by_dividing(const ur_count_slice *s, uint32_t place) {
  const ur_count_item *item = &s->items[place];
  ur_u128 divisor = divisor_of(s, item);
  ur_u128 head = 1;
  ur_u128 tail = 1;
  if (divisor)
    find_ragged_ends(&head, &tail, &s->items[item->node.a].node, divisor);
  return (uniform){head || tail ? 0 : item->node.a, item->node.range};
}

static uniform find_uniform(const ur_count_slice *s, uint32_t place) {
  const ur_node *node = &s->items[place].node;
  if (node->kind != UR_TERM_OP || !is_integer(node))
    return (uniform){0};
  uniform found = by_low_bits(s, place);
  found = found.source ? found : by_moving(s, place);
  found = found.source ? found : by_dividing(s, place);
  found = found.source ? found : by_joining(s, place, node->a, node->b);
  found = found.source ? found : by_joining(s, place, node->b, node->a);
  return found.source ? found : by_xorshift(s, place);
}

bool ur_count_by_uniform_term(ur_counter *c, ur_count_slice *s) {
  // Terms that share no input can be replaced together.
  uint64_t changed = 0;
  for (uint32_t i = s->count; i-- > 1;) {
    ur_count_item *item = &s->items[i];
    uniform found = item->support & changed ? (uniform){0} : find_uniform(s, i);
    if (!found.source)
      continue;
    item->image = ur_count_input(c, s->items[found.source].term, item->node.type, found.range);
    changed |= item->support;
  }
  if (changed)
    ur_count_solve(c, ur_count_slice_rebuild(c, s));
  return changed != 0;
}

bool ur_count_by_quotient(ur_counter *c, ur_count_slice *s) {
  for (uint32_t i = 1; i < s->count && s->inputs <= MOST_UNEVEN_INPUTS; i++) {
    ur_u128 divisor = divisor_of(s, &s->items[i]);
    if (!divisor)
      continue;
    uint32_t input = s->items[i].node.a;
    ur_range keys = s->items[input].node.range;
    ur_u128 head, tail;
    find_ragged_ends(&head, &tail, &s->items[input].node, divisor);
    if ((!head && !tail) || head > ur_range_span(keys) || tail > ur_range_span(keys))
      continue;
    ur_u128 cut = head ? keys.low + head - 1 : keys.high - tail;
    ur_count_within(c, s, input, (ur_range){keys.low, cut});
    ur_count_within(c, s, input, (ur_range){cut + 1, keys.high});
    return true;
  }
  return false;
}

// After how many keys of its first operand an item repeats, on one side of zero; else 0.
static ur_u128 period_of_user(const ur_count_slice *s, const ur_count_item *user) {
  ur_scalar type = user->node.type;
  ur_value constant;
  if (is_conversion(s, user))
    return ur_mask(type.bits) + 1;
  if (!ur_item_constant(&constant, s, user))
    return 0;
  if (ur_item_is(user, UR_OP_AND))
    return ur_mask(ur_bit_length(constant)) + 1;
  return ur_item_is(user, UR_OP_REM) && ur_key(type, constant) > ur_key(type, 0) ? constant : 0;
}

static ur_u128 period_of_input(const ur_count_slice *s, uint32_t place) {
  ur_u128 period = 1;
  uint32_t users = 0;
  for (uint32_t i = place + 1; i < s->count; i++) {
    if (s->items[i].node.a != place)
      continue;
    ur_u128 own = period_of_user(s, &s->items[i]);
    if (!own || __builtin_mul_overflow(period / ur_gcd(period % own, own), own, &period))
      return 0;
    users++;
  }
  return users == s->items[place].uses ? period : 0;
}

// Whole periods count as one, and what is left over as the start of one.
static void fold_periods(ur_counter *c, ur_count_slice *s, uint32_t place, ur_u128 period) {
  const ur_count_item *input = &s->items[place];
  ur_range keys = input->node.range;
  ur_u128 zero = ur_key(input->node.type, 0);
  if (keys.low < zero && keys.high >= zero) {
    ur_count_within(c, s, place, (ur_range){keys.low, zero - 1});
    ur_count_within(c, s, place, (ur_range){zero, keys.high});
    return;
  }
  ur_u128 span = ur_range_span(keys);
  ur_u128 extra = (span % period + 1) % period;
  ur_u128 start = keys.low < zero ? keys.low : zero;
  ur_term whole =
      ur_count_input(c, input->term, input->node.type, (ur_range){start, start + period - 1});
  ur_count_case(c, ur_count_slice_replace(c, s, place, whole), span - extra, span);
  start += (keys.low - start) % period;
  if (extra)
    ur_count_within(c, s, place, (ur_range){start, start + extra - 1});
}

bool ur_count_by_period(ur_counter *c, ur_count_slice *s) {
  for (uint32_t i = 1; i < s->count && s->inputs <= MOST_UNEVEN_INPUTS; i++) {
    const ur_node *node = &s->items[i].node;
    ur_u128 period = node->kind == UR_TERM_INPUT && is_integer(node) ? period_of_input(s, i) : 0;
    if (period && period <= ur_range_span(node->range)) {
      fold_periods(c, s, i, period);
      return true;
    }
  }
  return false;
}
