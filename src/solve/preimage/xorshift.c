// x ^ (x >> k) is one to one, and its high bits depend only on those of x. So it takes each aligned
// block of keys to another. Hashes such as SplitMix64's are made of it and of odd products.
#include "solve/preimage/rules.h"

// 0 unless `shifted` is x moved right by a constant with zeros coming in.
static unsigned shift_of(const ur_graph *graph, ur_term shifted, ur_term x) {
  const ur_node *node = ur_node_of(graph, shifted);
  bool matches = ur_is_op(graph, shifted, UR_OP_SHR) && node->a == x &&
                 node->type.kind == UR_UNSIGNED && ur_is_constant(graph, node->b);
  return matches ? (unsigned)ur_constant_of(graph, node->b) : 0;
}

// Adds the preimage of the least aligned block around `part`. False if that is more than `part`.
static bool add_block(ur_set *keys, ur_range part, unsigned shift) {
  ur_u128 inside = ur_mask(ur_bit_length(part.low ^ part.high));
  ur_u128 x = part.low;
  for (unsigned by = shift; by < 128; by *= 2)
    x ^= x >> by;
  ur_set_add(keys, (ur_range){x & ~inside, x | inside});
  return part.high - part.low == inside;
}

bool ur_invert_xorshift(ur_cases *out, const ur_graph *graph, const ur_fact *fact) {
  const ur_node *node = ur_node_of(graph, fact->term);
  unsigned shift = node->op == UR_OP_XOR ? shift_of(graph, node->b, node->a) : 0;
  if (!shift || fact->modulus)
    return false;
  ur_set keys = {0};
  bool is_exact = true;
  for (uint32_t i = 0; i < fact->set.count; i++) {
    ur_range piece = fact->set.pieces[i];
    ur_u128 middle = piece.high & ~(ur_mask(ur_bit_length(piece.low ^ piece.high)) >> 1);
    if (middle > piece.low)
      is_exact &= add_block(&keys, (ur_range){piece.low, middle - 1}, shift);
    is_exact &= add_block(&keys, (ur_range){middle, piece.high}, shift);
  }
  if (ur_set_covers(&keys, ur_node_of(graph, node->a)->range))
    return false;
  out->loose |= !is_exact;
  return ur_cases_add_one(out, graph, node->a, 0, keys);
}
