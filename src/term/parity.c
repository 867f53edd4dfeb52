// One pass from the inputs finds the linear bits. A parity is then carried back to the inputs by
// the transpose of each operation, so no term ever holds a matrix.
#include "term/parity.h"

#include "base/modular.h"
#include "term/range.h"

// How far back the two sides of a choice are followed to show that they differ by a constant.
enum { MOST_COMPARED_TERMS = 24 };

typedef struct ur_term_bits {
  ur_u128 linear;
  ur_u128 ones;       // The bits that can be 1.
  ur_u128 difference; // Of a choice: b ^ c, in its linear bits.
  ur_u128 wanted;     // During a walk back.
  bool is_waiting;
} term_bits;

static term_bits *bits_of(const ur_parities *p, ur_term term) { return &p->bits.items[term]; }
static bool is_odd(ur_u128 bits) { return ur_popcount(bits) & 1; }
static bool is_one_bit(ur_u128 bits) { return bits && ur_is_power_of_two(bits); }

// A comparison that only reads one bit.
typedef struct {
  ur_parity bit; // Its mask is 0 for any other comparison.
  bool inverted;
} bit_test;

static bit_test tested_bit(const ur_parities *p, const ur_node *node) {
  bool bound_is_above = ur_is_constant(p->graph, node->b);
  ur_term tested = bound_is_above ? node->a : node->b;
  ur_term bound = bound_is_above ? node->b : node->a;
  ur_scalar type = ur_node_of(p->graph, tested)->type;
  ur_u128 ones = bits_of(p, tested)->ones;
  if (type.kind == UR_FLOAT || !ur_is_constant(p->graph, bound) || !ones)
    return (bit_test){{0}, false};
  // A comparison moves one way with the lower bits, so the ends of their range speak for all.
  ur_u128 top = (ur_u128)1 << (ur_bit_length(ones) - 1);
  ur_value samples[] = {0, ones ^ top, top, ones}, constant = ur_constant_of(p->graph, bound);
  bool results[4];
  for (int i = 0; i < 4; i++)
    results[i] = ur_op_eval(node->op, type, node->type, bound_is_above ? samples[i] : constant,
                            bound_is_above ? constant : samples[i]);
  bool decides = results[0] == results[1] && results[2] == results[3] && results[0] != results[2];
  return (bit_test){{tested, decides && (node->op == UR_OP_LT || ones == top) ? top : 0},
                    results[0]};
}

static ur_value element_of(const ur_graph *graph, const ur_node *lookup, uint32_t index) {
  return ur_constant_of(graph, graph->elements.items[ur_node_of(graph, lookup->a)->index + index]);
}

static void want(ur_parities *p, ur_term term, ur_u128 mask) {
  term_bits *bits = bits_of(p, term);
  mask &= bits->ones;
  if (ur_is_constant(p->graph, term)) {
    p->scratch.constant ^= is_odd(mask);
    return;
  }
  bits->wanted ^= mask;
  if (mask && !bits->is_waiting) {
    bits->is_waiting = ur_heap_push(&p->waiting, term, bits);
    p->out_of_memory |= !bits->is_waiting;
  }
}

// Bits that move past the top of a signed operand are copies of its sign.
static ur_u128 with_sign(ur_scalar type, ur_u128 mask, ur_u128 past_top) {
  return type.kind == UR_SIGNED && is_odd(past_top) ? mask ^ ur_sign_bit(type) : mask;
}

static ur_u128 shifted_back(const ur_node *node, ur_u128 mask, unsigned count) {
  ur_scalar type = node->type;
  switch (node->op) {
  case UR_OP_SHL: return mask >> count;
  case UR_OP_SHR:
    return with_sign(type, mask << count & ur_mask(type.bits),
                     count < type.bits ? mask & ~ur_mask(type.bits - count) : mask);
  case UR_OP_ROTL: return ur_op_eval(UR_OP_ROTR, type, type, mask, count);
  default: return ur_op_eval(UR_OP_ROTL, type, type, mask, count);
  }
}

static void want_operands(ur_parities *p, const ur_node *node, ur_u128 mask) {
  ur_value constant = ur_constant_of(p->graph, node->b);
  ur_scalar type = ur_node_of(p->graph, node->a)->type;
  ur_u128 ones = bits_of(p, node->a)->ones;
  switch (node->op) {
  case UR_OP_NOT: p->scratch.constant ^= is_odd(mask); break;
  case UR_OP_AND:
  case UR_OP_BITCAST: break;
  case UR_OP_OR:
    if (ur_is_constant(p->graph, node->b)) {
      p->scratch.constant ^= is_odd(mask & constant);
      mask &= ~constant;
    } else {
      want(p, node->b, mask);
    }
    break;
  case UR_OP_XOR:
  case UR_OP_ADD:
  case UR_OP_SUB: want(p, node->b, mask); break;
  case UR_OP_NEG:
  case UR_OP_MUL:
    constant = node->op == UR_OP_NEG ? ur_mask(type.bits) : constant;
    mask = is_one_bit(ones) ? ones * is_odd(mask & ones * constant)
                            : mask >> ur_trailing_zeros(constant);
    break;
  case UR_OP_CONVERT: mask = with_sign(type, mask, mask & ~ur_mask(type.bits)); break;
  case UR_OP_EQ:
  case UR_OP_LT: {
    bit_test test = tested_bit(p, node);
    p->scratch.constant ^= test.inverted;
    want(p, test.bit.term, test.bit.mask);
    return;
  }
  default: mask = shifted_back(node, mask, (unsigned)constant & 127);
  }
  want(p, node->a, mask);
}

static void want_sources(ur_parities *p, ur_term term, ur_u128 mask) {
  const ur_node *node = ur_node_of(p->graph, term);
  if (node->kind == UR_TERM_INPUT) {
    p->out_of_memory |= !UR_LIST_PUSH(&p->scratch.parts, (ur_parity){term, mask});
  } else if (node->kind == UR_TERM_CHOICE) {
    want(p, node->c, mask);
    want(p, node->a, is_odd(mask & bits_of(p, term)->difference));
  } else if (node->kind == UR_TERM_LOOKUP) {
    ur_value first = element_of(p->graph, node, 0);
    p->scratch.constant ^= is_odd(mask & first);
    for (uint32_t bit = 1; bit < ur_node_of(p->graph, node->a)->count; bit *= 2)
      want(p, node->b, is_odd(mask & (first ^ element_of(p->graph, node, bit))) ? bit : 0);
  } else {
    want_operands(p, node, mask);
  }
}

// Expands the XOR of two parities. False if that takes over `fuel` terms.
static bool walk_back(ur_parities *p, ur_parity first, ur_parity second, size_t fuel) {
  p->scratch.parts.count = 0;
  p->scratch.constant = false;
  want(p, first.term, first.mask);
  want(p, second.term, second.mask);
  bool finished = true;
  while (p->waiting.items.count) {
    term_bits *bits = ur_heap_pop(&p->waiting);
    ur_u128 mask = bits->wanted;
    bits->wanted = bits->is_waiting = false;
    finished &= !mask || fuel > 0;
    if (mask && fuel > 0) {
      fuel--;
      want_sources(p, (ur_term)(bits - p->bits.items), mask);
    }
  }
  return finished;
}

static void read_choice(ur_parities *p, const ur_node *node, term_bits *out) {
  term_bits yes = *bits_of(p, node->b), no = *bits_of(p, node->c);
  out->ones = yes.ones | no.ones;
  bool follows_condition = bits_of(p, node->a)->linear;
  for (ur_u128 rest = yes.linear & no.linear & out->ones; rest; rest &= rest - 1) {
    ur_u128 bit = rest & -rest;
    if (!walk_back(p, (ur_parity){node->b, bit}, (ur_parity){node->c, bit}, MOST_COMPARED_TERMS) ||
        p->scratch.parts.count || (p->scratch.constant && !follows_condition))
      continue;
    out->linear |= bit;
    out->difference |= p->scratch.constant ? bit : 0;
  }
}

// A table of constants, such as a CRC's, is linear where each element is the XOR of those at its
// index's bits.
static void read_lookup(const ur_parities *p, const ur_node *node, term_bits *out) {
  const ur_node *table = ur_node_of(p->graph, node->a);
  const term_bits *index = bits_of(p, node->b);
  if (!ur_is_power_of_two(table->count) || index->ones >= table->count ||
      index->ones & ~index->linear)
    return;
  ur_u128 linear = out->ones;
  for (uint32_t i = 0; i < table->count; i++) {
    if (!ur_is_constant(p->graph, p->graph->elements.items[table->index + i]))
      return;
    linear &= ~(element_of(p->graph, node, i) ^ element_of(p->graph, node, i & (i - 1)) ^
                element_of(p->graph, node, i & -i) ^ element_of(p->graph, node, 0));
  }
  out->linear = linear;
}

static ur_u128 up_to_lowest(ur_u128 bits) { return bits ^ (bits - 1); }

static void read_product(term_bits a, ur_value factor, term_bits *out) {
  unsigned zeros = ur_trailing_zeros(factor);
  if (is_one_bit(a.ones)) {
    out->ones &= a.ones * factor;
    out->linear = a.linear & a.ones ? out->ones : 0;
  } else if (zeros < 128) {
    // The next copy of the operand starts at the factor's second bit.
    ur_u128 next_copy = (factor & (factor - 1)) * (a.ones & -a.ones);
    out->ones &= next_copy ? ~ur_mask(zeros) : ~(ur_u128)0;
    out->linear = ~(~a.linear << zeros) & ur_mask(ur_trailing_zeros(next_copy));
  }
}

// An operation that moves or copies bits does the same to a set of them.
static void read_move(const ur_parities *p, const ur_node *node, term_bits a, term_bits *out) {
  ur_scalar type = ur_node_of(p->graph, node->a)->type;
  ur_value count = ur_constant_of(p->graph, node->b);
  out->ones &= ur_op_eval(node->op, type, node->type, a.ones, count);
  out->linear = ~ur_op_eval(node->op, type, node->type, ~a.linear & ur_mask(type.bits), count);
}

static void read_operation(const ur_parities *p, const ur_node *node, term_bits *out) {
  term_bits a = *bits_of(p, node->a), b = *bits_of(p, node->b);
  bool is_fixed = ur_is_constant(p->graph, node->b);
  ur_u128 both = a.linear & b.linear, overlap = a.ones & b.ones;
  if (node->op != UR_OP_BITCAST &&
      (node->type.kind == UR_FLOAT || ur_node_of(p->graph, node->a)->type.kind == UR_FLOAT))
    return;
  switch (node->op) {
  case UR_OP_NOT: out->linear = a.linear; break;
  case UR_OP_AND: *out = (term_bits){.linear = is_fixed ? a.linear : 0, .ones = overlap}; break;
  case UR_OP_OR:
    *out = (term_bits){.linear = is_fixed ? a.linear | b.ones : both & ~overlap,
                       .ones = a.ones | b.ones};
    break;
  case UR_OP_XOR: *out = (term_bits){.linear = both, .ones = a.ones | b.ones}; break;
  case UR_OP_ADD:
    out->ones &= overlap ? out->ones : a.ones | b.ones;
    out->linear = both & up_to_lowest(overlap);
    break;
  case UR_OP_SUB: out->linear = both & up_to_lowest(b.ones); break;
  case UR_OP_NEG: read_product(a, ur_mask(node->type.bits), out); break;
  case UR_OP_MUL:
    if (is_fixed)
      read_product(a, b.ones, out);
    break;
  case UR_OP_SHL:
  case UR_OP_SHR:
  case UR_OP_ROTL:
  case UR_OP_ROTR:
  case UR_OP_CONVERT:
  case UR_OP_BITCAST:
    if (is_fixed && node->type.kind != UR_BOOL)
      read_move(p, node, a, out);
    break;
  case UR_OP_EQ:
  case UR_OP_LT: {
    ur_parity bit = tested_bit(p, node).bit;
    out->linear = (bits_of(p, bit.term)->linear & bit.mask) != 0;
    break;
  }
  default: break;
  }
}

static term_bits read_term(ur_parities *p, ur_term term) {
  const ur_node *node = ur_node_of(p->graph, term);
  ur_u128 all = ur_mask(node->type.bits);
  term_bits bits = {.ones = all};
  if (node->type.kind != UR_FLOAT && ur_range_is_natural(node->type, node->range))
    bits.ones = ur_mask(ur_bit_length(ur_from_key(node->type, node->range.high)));
  switch (node->kind) {
  case UR_TERM_CONSTANT:
    bits = (term_bits){.linear = all, .ones = ur_constant_of(p->graph, term)};
    break;
  case UR_TERM_INPUT: bits.linear = all; break;
  case UR_TERM_OP: read_operation(p, node, &bits); break;
  case UR_TERM_CHOICE: read_choice(p, node, &bits); break;
  case UR_TERM_LOOKUP: read_lookup(p, node, &bits); break;
  default: break;
  }
  bits.linear = (bits.linear | ~bits.ones) & all;
  return bits;
}

ur_u128 ur_linear_bits(ur_parities *p, ur_term term) {
  p->out_of_memory |= !UR_LIST_RESERVE(&p->bits, (size_t)term + 1);
  if (p->out_of_memory)
    return 0;
  for (; p->bits.count <= term; p->bits.count++)
    p->bits.items[p->bits.count] = read_term(p, (ur_term)p->bits.count);
  return bits_of(p, term)->linear;
}

const ur_parity_sum *ur_parity_expand(ur_parities *p, ur_parity parity) {
  ur_linear_bits(p, parity.term);
  if (!p->out_of_memory)
    walk_back(p, parity, (ur_parity){UR_FALSE, 0}, SIZE_MAX);
  return &p->scratch;
}

void ur_parities_release(ur_parities *p) {
  UR_LIST_FREE(&p->bits);
  UR_LIST_FREE(&p->scratch.parts);
  ur_heap_release(&p->waiting);
}
