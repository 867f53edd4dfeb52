// Counts an integer problem bit by bit. With the inputs' bits interleaved, sums, comparisons, masks
// and small moduli make small diagrams at any width.
#include "solve/count/circuit.h"
#include "solve/count/counter.h"

enum { STEP_WORK = 150, WORD_WORK = 300, FEW_STEPS = 1 << 14, MOST_STEPS = 1 << 20 };
enum { MOST_ITEMS = 1 << 14, MOST_INPUTS = 128, MOST_FAILURES = 4, WIDE_BITS = 18 };

// Which bits of different inputs lie side by side.
typedef enum { ALIGN_LOWEST, ALIGN_HIGHEST, ONE_AFTER_ANOTHER, ORDERS } bit_order;

typedef struct {
  ur_counter *counter;
  const ur_count_slice *slice;
  ur_bdds bdds;
  ur_bdd_word *words; // By place.
  uint32_t levels;
  mpz_t points;
  size_t first; // In the tally.
} diagram;

// An input's variables are the bits of its distance from its least value.
static unsigned open_bits(const ur_node *input) {
  return input->kind == UR_TERM_INPUT ? ur_bit_length(ur_range_span(input->range)) : 0;
}

static void place_variables(diagram *d, bit_order order) {
  const ur_count_slice *s = d->slice;
  unsigned widest = 0;
  for (uint32_t i = 1; i < s->count; i++) {
    const ur_node *node = &s->items[i].node;
    d->words[i] =
        ur_bdd_word_constant(open_bits(node) ? 0 : ur_from_key(node->type, node->range.low));
    widest = open_bits(node) > widest ? open_bits(node) : widest;
    for (unsigned bit = 0; order == ONE_AFTER_ANOTHER && bit < open_bits(node); bit++)
      d->words[i].bits[bit] = ur_bdd_variable(&d->bdds, ++d->levels);
  }
  for (unsigned row = 0; order != ONE_AFTER_ANOTHER && row < widest; row++) {
    for (uint32_t i = 1; i < s->count; i++) {
      unsigned bits = open_bits(&s->items[i].node);
      unsigned bit = order == ALIGN_LOWEST ? row : row + bits - widest;
      if (bit < bits)
        d->words[i].bits[bit] = ur_bdd_variable(&d->bdds, ++d->levels);
    }
  }
}

// Turns the distance in `word` into the input's value, and gives where that is in range.
static ur_bdd settle_input(ur_bdds *b, const ur_node *input, ur_bdd_word *word) {
  ur_bdd_word low = ur_bdd_word_constant(ur_from_key(input->type, input->range.low));
  ur_bdd_word span = ur_bdd_word_constant(ur_range_span(input->range));
  ur_bdd beyond = ur_bdd_word_less(b, UR_UINT_TYPE(input->type.bits), &span, word);
  *word = ur_bdd_word_op(b, UR_OP_ADD, input->type, input->type, word, &low);
  return ur_bdd_not(b, beyond);
}

static ur_bdd_word look_up(diagram *d, const ur_node *table, const ur_bdd_word *index) {
  const uint32_t *elements = &d->slice->elements.items[table->index];
  ur_bdd_word out = d->words[elements[0]];
  for (uint32_t i = 1; i < table->count && !d->bdds.failed; i++) {
    ur_bdd_word here = ur_bdd_word_constant(i);
    ur_bdd earlier = ur_bdd_word_less(&d->bdds, UR_UINT_TYPE(32), index, &here);
    out = ur_bdd_word_choice(&d->bdds, earlier, &out, &d->words[elements[i]]);
  }
  return out;
}

// Gives where the inputs are in range and the condition holds.
static ur_bdd build_words(diagram *d) {
  const ur_count_slice *s = d->slice;
  ur_bdds *b = &d->bdds;
  ur_bdd_word *words = d->words;
  ur_bdd in_range = 1;
  for (uint32_t i = 1; i < s->count && !b->failed; i++) {
    const ur_node *node = &s->items[i].node;
    const ur_node *a = &s->items[node->a].node;
    if (node->kind == UR_TERM_INPUT)
      in_range = ur_bdd_and(b, in_range, settle_input(b, node, &words[i]));
    else if (node->kind == UR_TERM_OP)
      words[i] = ur_bdd_word_op(b, node->op, a->type, node->type, &words[node->a], &words[node->b]);
    else if (node->kind == UR_TERM_CHOICE)
      words[i] = ur_bdd_word_choice(b, words[node->a].bits[0], &words[node->b], &words[node->c]);
    else if (node->kind == UR_TERM_LOOKUP)
      words[i] = look_up(d, a, &words[node->b]);
  }
  return ur_bdd_and(b, in_range, words[s->given].bits[0]);
}

// `value` has the term's bits from `bits` up, and `where` says so.
static void tally_values(diagram *d, ur_bdd where, ur_value value, unsigned bits) {
  ur_counter *c = d->counter;
  if (where == 0 || d->bdds.failed || c->status != UR_OK)
    return;
  if (bits-- > 0) {
    ur_bdd bit = d->words[d->slice->term].bits[bits];
    tally_values(d, ur_bdd_if(&d->bdds, bit, 0, where), value, bits);
    tally_values(d, ur_bdd_and(&d->bdds, bit, where), value | (ur_value)1 << bits, bits);
    return;
  }
  mpq_ptr chance = ur_tally_slot(c, value);
  if (!chance)
    return;
  ur_bdd_count(mpq_numref(chance), &d->bdds, where, d->levels);
  mpz_set(mpq_denref(chance), d->points);
  mpq_canonicalize(chance);
  if (c->tally.count - d->first > c->most_values && !d->bdds.failed)
    ur_count_fail(c, UR_ERR_LIMIT);
}

// False when the diagram grew too large.
static bool try_order(diagram *d, bit_order order, uint64_t most_steps) {
  ur_counter *c = d->counter;
  d->levels = 0;
  if (ur_bdds_init(&d->bdds, most_steps)) {
    place_variables(d, order);
    ur_bdd where = build_words(d);
    tally_values(d, where, 0, d->slice->items[d->slice->term].node.type.bits);
  }
  ur_count_allocated(c, !d->bdds.out_of_memory);
  ur_count_spend(c, STEP_WORK * d->bdds.steps + (uint64_t)WORD_WORK * d->slice->count);
  bool failed = d->bdds.failed;
  if (failed)
    c->tally.count = d->first;
  ur_bdds_release(&d->bdds);
  return !failed || c->status != UR_OK;
}

// A wide number times a long constant has a large diagram in any order.
static bool has_wide_product(const ur_count_slice *s) {
  for (uint32_t i = 1; i < s->count; i++) {
    const ur_count_item *item = &s->items[i];
    ur_value factor;
    if (!ur_item_is(item, UR_OP_MUL) || !ur_item_constant(&factor, s, item))
      continue;
    ur_value negative = -factor & ur_mask(item->node.type.bits);
    factor = negative < factor ? negative : factor;
    if (ur_range_span(s->items[item->node.a].node.range) >> WIDE_BITS &&
        ur_bit_length(factor) > ur_trailing_zeros(factor) + WIDE_BITS)
      return true;
  }
  return false;
}

// No order is best for every problem, so they take turns under a rising limit.
static bool try_orders(diagram *d) {
  const ur_count_slice *s = d->slice;
  double most = d->counter->failed_diagrams ? MOST_STEPS / 8 : MOST_STEPS;
  if (has_wide_product(s))
    most = FEW_STEPS;
  if (s->points <= d->counter->most_points && s->points < most)
    most = s->points;
  for (uint64_t steps = FEW_STEPS; steps == FEW_STEPS || (double)steps <= most; steps *= 8)
    for (bit_order order = 0; order < (s->inputs > 1 ? ORDERS : 1); order++)
      if (try_order(d, order, steps))
        return true;
  d->counter->failed_diagrams++;
  return false;
}

static void count_points(mpz_t out, const ur_count_slice *s) {
  mpz_t size;
  mpz_init(size);
  mpz_set_ui(out, 1);
  for (uint32_t i = 1; i < s->count; i++) {
    if (s->items[i].node.kind == UR_TERM_INPUT) {
      ur_mpz_set_size(size, ur_range_span(s->items[i].node.range));
      mpz_mul(out, out, size);
    }
  }
  mpz_clear(size);
}

bool ur_count_by_diagram(ur_counter *c, ur_count_slice *s) {
  if (s->has_floats || s->count > MOST_ITEMS || s->inputs > MOST_INPUTS ||
      c->failed_diagrams >= MOST_FAILURES)
    return false;
  diagram d = {c, s, .words = calloc(s->count, sizeof *d.words), .first = c->tally.count};
  if (!d.words)
    return !ur_count_fail(c, UR_ERR_MEMORY);
  mpz_init(d.points);
  count_points(d.points, s);
  bool solved = try_orders(&d);
  mpz_clear(d.points);
  free(d.words);
  return solved;
}
