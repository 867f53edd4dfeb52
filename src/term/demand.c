#include "term/demand.h"

#define ALL_BITS (~(ur_u128)0)

// One of the two arrays is in use.
typedef struct {
  const ur_graph *graph;
  ur_u128 *bits;
  bool *needed;
  ur_term at;   // Sweeps run from the last term to the first,
  bool revisit; // and are repeated when a loop reaches one that has been passed.
} sweep;

static void want(sweep *s, ur_term term, ur_u128 bits) {
  if (term == UR_NO_TERM)
    return;
  bool grew = false;
  if (!s->bits) {
    grew = !s->needed[term];
    s->needed[term] = true;
  } else {
    bits &= ur_mask(ur_node_of(s->graph, term)->type.bits);
    grew = bits & ~s->bits[term];
    s->bits[term] |= bits;
  }
  s->revisit |= grew && term > s->at;
}

// Result bits at `type.bits` and above are copies of the sign, or zero.
static ur_u128 with_sign(ur_scalar type, ur_u128 bits, bool reaches_past) {
  return reaches_past && type.kind == UR_SIGNED ? bits | ur_sign_bit(type) : bits;
}

static ur_u128 through_shift(const ur_node *node, ur_u128 bits, unsigned count) {
  ur_scalar type = node->type;
  switch (node->op) {
  case UR_OP_SHL: return bits >> count;
  case UR_OP_SHR: return with_sign(type, bits << count, ur_bit_length(bits) + count > type.bits);
  case UR_OP_ROTL: return ur_op_eval(UR_OP_ROTR, type, type, bits, count);
  default: return ur_op_eval(UR_OP_ROTL, type, type, bits, count);
  }
}

// The bits of operand a that `bits` of an operation's result depend on.
static ur_u128 through_op(const ur_graph *graph, const ur_node *node, ur_u128 bits) {
  ur_scalar type = ur_node_of(graph, node->a)->type;
  bool fixed = ur_is_constant(graph, node->b);
  ur_value constant = ur_constant_of(graph, node->b);
  if (type.kind == UR_FLOAT || node->type.kind == UR_FLOAT)
    return ALL_BITS;
  switch (node->op) {
  case UR_OP_MUL:
    return ur_mask(ur_bit_length(bits)) >> (fixed && constant ? ur_trailing_zeros(constant) : 0);
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_NEG: return ur_mask(ur_bit_length(bits));
  case UR_OP_AND: return fixed ? bits & constant : bits;
  case UR_OP_OR: return fixed ? bits & ~constant : bits;
  case UR_OP_XOR:
  case UR_OP_NOT: return bits;
  case UR_OP_SHL:
  case UR_OP_SHR:
  case UR_OP_ROTL:
  case UR_OP_ROTR: return fixed ? through_shift(node, bits, (unsigned)constant & 127) : ALL_BITS;
  case UR_OP_CONVERT: return with_sign(type, bits, ur_bit_length(bits) > type.bits);
  default: return ALL_BITS;
  }
}

static void want_loop_variable(sweep *s, const ur_node *node, ur_u128 bits) {
  const ur_loop_variable *variable = ur_loop_variable_of(s->graph, node->count, node->index);
  want(s, variable->initial, bits);
  want(s, variable->next, bits);
  want(s, ur_loop_of(s->graph, node->count)->entered, 1);
  want(s, ur_loop_of(s->graph, node->count)->again, 1);
  if (s->needed) // Whoever runs the loop keeps the variable there.
    want(s, variable->carried, bits);
}

static void want_operands(sweep *s, const ur_node *node, ur_u128 bits) {
  switch (node->kind) {
  case UR_TERM_OP: {
    ur_u128 operand = through_op(s->graph, node, bits);
    want(s, node->a, operand);
    want(s, node->b, ur_is_constant(s->graph, node->b) ? ALL_BITS : operand);
    break;
  }
  case UR_TERM_CHOICE:
    want(s, node->a, 1);
    want(s, node->b, bits);
    want(s, node->c, bits);
    break;
  case UR_TERM_LOOKUP:
    want(s, node->a, bits);
    want(s, node->b, ALL_BITS);
    break;
  case UR_TERM_TABLE:
    for (uint32_t i = 0; i < node->count; i++)
      want(s, s->graph->elements.items[node->index + i], bits);
    break;
  case UR_TERM_CARRIED:
  case UR_TERM_RESULT: want_loop_variable(s, node, bits); break;
  default: break;
  }
}

static void settle(sweep *s) {
  do {
    s->revisit = false;
    for (s->at = (ur_term)s->graph->nodes.count - 1; s->at > UR_NO_TERM; s->at--) {
      ur_u128 bits = s->bits ? s->bits[s->at] : s->needed && s->needed[s->at];
      if (bits)
        want_operands(s, ur_node_of(s->graph, s->at), bits);
    }
  } while (s->revisit);
}

void ur_demand_bits(ur_u128 *bits, const ur_graph *graph) {
  sweep s = {.graph = graph};
  s.bits = bits;
  settle(&s);
}

void ur_demand_terms(bool *needed, const ur_graph *graph, const ur_term *roots, size_t count) {
  for (size_t i = 0; i < count; i++)
    needed[roots[i]] = true;
  settle(&(sweep){graph, .needed = needed});
}
