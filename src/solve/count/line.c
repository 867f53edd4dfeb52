// Lattice points under a line: a comparison of sums of multiples of two inputs, none of which
// wraps.
#include "solve/count/counter.h"

enum { MOST_ITEMS = 64, X = 0, Y = 1, CONSTANT = 2, LINE_WORK = 10000 };

// parts[X] * x + parts[Y] * y + parts[CONSTANT], where x and y count their inputs' keys from 0.
typedef struct {
  mpz_t parts[3];
} linear;

typedef struct {
  linear forms[MOST_ITEMS]; // By place.
  mpz_t sizes[2];
  uint32_t inputs;
  mpz_t low, high, bound; // Scratch.
} line;

static void set_key(mpz_t out, ur_scalar type, ur_u128 key) {
  ur_u128 zero = ur_key(type, 0);
  ur_mpz_set_size(out, key < zero ? zero - key : key - zero);
  mpz_sub_ui(out, out, 1);
  if (key < zero)
    mpz_neg(out, out);
}

static bool fits(line *l, const linear *form, ur_scalar type) {
  mpz_set(l->low, form->parts[CONSTANT]);
  mpz_set(l->high, form->parts[CONSTANT]);
  for (uint32_t i = 0; i < l->inputs; i++) {
    mpz_sub_ui(l->bound, l->sizes[i], 1);
    mpz_addmul(mpz_sgn(form->parts[i]) < 0 ? l->low : l->high, form->parts[i], l->bound);
  }
  set_key(l->bound, type, 0);
  bool above = mpz_cmp(l->low, l->bound) >= 0;
  set_key(l->bound, type, ur_mask(type.bits));
  return above && mpz_cmp(l->high, l->bound) <= 0;
}

static bool read_part(mpz_t out, const ur_count_slice *s, const ur_count_item *item, const line *l,
                      int part) {
  mpz_srcptr a = l->forms[item->node.a].parts[part];
  const linear *b = &l->forms[item->node.b];
  ur_value constant;
  bool fixed = ur_item_constant(&constant, s, item);
  switch (item->node.op) {
  case UR_OP_ADD: mpz_add(out, a, b->parts[part]); return true;
  case UR_OP_LT:
  case UR_OP_EQ:
  case UR_OP_SUB: mpz_sub(out, a, b->parts[part]); return true;
  case UR_OP_NEG: mpz_neg(out, a); return true;
  case UR_OP_CONVERT: mpz_set(out, a); return true;
  case UR_OP_MUL: mpz_mul(out, a, b->parts[CONSTANT]); return fixed;
  case UR_OP_SHL: mpz_mul_2exp(out, a, (unsigned)constant % 128); return fixed;
  default: return false;
  }
}

static bool read_form(line *l, const ur_count_slice *s, uint32_t place) {
  const ur_node *node = &s->items[place].node;
  linear *form = &l->forms[place];
  if (node->kind == UR_TERM_INPUT) {
    ur_mpz_set_size(l->sizes[l->inputs], ur_range_span(node->range));
    mpz_set_ui(form->parts[l->inputs++], 1);
  }
  if (node->kind == UR_TERM_INPUT || node->kind == UR_TERM_CONSTANT) {
    set_key(form->parts[CONSTANT], node->type, node->range.low);
    return true;
  }
  if (node->kind != UR_TERM_OP || ur_op_compares(node->op) != (place == s->given))
    return false;
  for (int part = X; part <= CONSTANT; part++)
    if (!read_part(form->parts[part], s, &s->items[place], l, part))
      return false;
  return place == s->given || fits(l, form, node->type);
}

// Adds the sum of floor((a * i + b) / m) for i below n, by Euclid's algorithm. None is negative,
// and all four are used up.
static void add_floor_sum(mpz_t sum, mpz_t n, mpz_t m, mpz_t a, mpz_t b) {
  mpz_t whole, pairs;
  mpz_inits(whole, pairs, NULL);
  while (mpz_sgn(n) > 0) {
    mpz_fdiv_qr(whole, a, a, m);
    mpz_bin_ui(pairs, n, 2);
    mpz_addmul(sum, whole, pairs);
    mpz_fdiv_qr(whole, b, b, m);
    mpz_addmul(sum, whole, n);
    mpz_addmul(b, a, n);
    mpz_fdiv_qr(n, b, b, m);
    mpz_swap(m, a);
  }
  mpz_clears(whole, pairs, NULL);
}

// The natural x and y with p * x + q * y <= most, where p and q are positive.
static void count_triangle(mpz_t out, const mpz_t p, const mpz_t q, const mpz_t most) {
  mpz_set_ui(out, 0);
  if (mpz_sgn(most) < 0)
    return;
  mpz_t n, m, a, b;
  mpz_inits(n, b, NULL);
  mpz_init_set(m, q);
  mpz_init_set(a, p);
  mpz_fdiv_qr(n, b, most, p);
  mpz_add_ui(n, n, 1);
  mpz_set(out, n);
  add_floor_sum(out, n, m, a, b);
  mpz_clears(n, m, a, b, NULL);
}

// Adds the points where the form is at most `most`: a triangle, less those past the box's sides.
static void add_box(mpz_t sum, line *l, const linear *form, long most, bool subtract) {
  for (int corner = 0; corner < 4; corner++) {
    mpz_set_si(l->bound, most);
    mpz_sub(l->bound, l->bound, form->parts[CONSTANT]);
    for (int i = X; i <= Y; i++)
      if (corner >> i & 1)
        mpz_submul(l->bound, form->parts[i], l->sizes[i]);
    count_triangle(l->low, form->parts[X], form->parts[Y], l->bound);
    ((corner == 1 || corner == 2) != subtract ? mpz_sub : mpz_add)(sum, sum, l->low);
  }
}

static bool tally_line(ur_counter *c, line *l, linear *form, bool is_equation) {
  for (int i = X; i <= Y; i++) {
    if (mpz_sgn(form->parts[i]) == 0)
      return false;
    if (mpz_sgn(form->parts[i]) < 0) { // Count this input from its other end.
      mpz_sub_ui(l->bound, l->sizes[i], 1);
      mpz_addmul(form->parts[CONSTANT], form->parts[i], l->bound);
      mpz_neg(form->parts[i], form->parts[i]);
    }
  }
  mpq_ptr chance = ur_count_spend(c, LINE_WORK) ? ur_tally_slot(c, true) : NULL;
  if (!chance)
    return true;
  mpq_set_ui(chance, 0, 1);
  add_box(mpq_numref(chance), l, form, -1, is_equation);
  if (is_equation)
    add_box(mpq_numref(chance), l, form, 0, false);
  mpz_mul(mpq_denref(chance), l->sizes[X], l->sizes[Y]);
  mpq_canonicalize(chance);
  c->tally.count -= mpq_sgn(chance) == 0;
  return true;
}

bool ur_count_by_line(ur_counter *c, ur_count_slice *s) {
  if (s->inputs != 2 || s->has_floats || s->problem.term != UR_TRUE || s->count > MOST_ITEMS ||
      s->items[s->given].node.kind != UR_TERM_OP)
    return false;
  line l = {.inputs = 0};
  mpz_inits(l.sizes[X], l.sizes[Y], l.low, l.high, l.bound, NULL);
  for (uint32_t i = 0; i < s->count; i++)
    mpz_inits(l.forms[i].parts[X], l.forms[i].parts[Y], l.forms[i].parts[CONSTANT], NULL);
  bool solved = true;
  for (uint32_t i = 1; i < s->count && solved; i++)
    solved = read_form(&l, s, i);
  solved =
      solved && tally_line(c, &l, &l.forms[s->given], ur_item_is(&s->items[s->given], UR_OP_EQ));
  for (uint32_t i = 0; i < s->count; i++)
    mpz_clears(l.forms[i].parts[X], l.forms[i].parts[Y], l.forms[i].parts[CONSTANT], NULL);
  mpz_clears(l.sizes[X], l.sizes[Y], l.low, l.high, l.bound, NULL);
  return solved;
}
