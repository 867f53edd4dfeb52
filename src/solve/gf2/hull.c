#include "solve/gf2/hull.h"

// Keeps the masks under which `difference` is even.
static void allow(ur_hull *hull, ur_u128 difference) {
  ur_u128 dropped = 0;
  unsigned kept = 0;
  for (unsigned i = 0; i < hull->count; i++) {
    ur_u128 mask = hull->masks[i];
    if (!(ur_popcount(mask & difference) & 1))
      hull->masks[kept++] = mask;
    else if (dropped)
      hull->masks[kept++] = mask ^ dropped;
    else
      dropped = mask;
  }
  hull->count = kept;
}

// The key in it with the most low zeros, or its one key. The keys on each side of that vary freely
// in their low bits.
static ur_u128 middle_of(ur_range piece) {
  return piece.low == piece.high
             ? piece.low
             : piece.high & ~(ur_mask(ur_bit_length(piece.low ^ piece.high)) >> 1);
}

void ur_hull_of(ur_hull *out, const ur_graph *graph, const ur_fact *fact, ur_u128 usable) {
  const ur_node *node = ur_node_of(graph, fact->term);
  ur_set set = fact->modulus ? fact->set : ur_set_clip(&fact->set, node->range);
  out->count = 0;
  if (node->type.kind == UR_FLOAT || set.count == 0)
    return;
  usable &= (fact->modulus & -fact->modulus) - 1;
  for (uint32_t i = 0; i < set.count; i++) {
    ur_range piece = set.pieces[i];
    ur_u128 middle = middle_of(piece);
    if (piece.low < piece.high)
      usable &= ~ur_mask(ur_bit_length((middle - 1 - piece.low) | (piece.high - middle)));
  }
  for (; usable; usable &= usable - 1)
    out->masks[out->count++] = usable & -usable;
  ur_u128 first = set.pieces[0].low;
  for (uint32_t i = 0; i < set.count; i++) {
    allow(out, first ^ set.pieces[i].low);
    allow(out, first ^ set.pieces[i].high);
  }
  out->sample = ur_from_key(node->type, first);
}
