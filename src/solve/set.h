// Sets of keys, as a few ranges.
#ifndef UR_SOLVE_SET_H
#define UR_SOLVE_SET_H

#include "base/value.h"

enum { UR_SET_PIECES = 8 };

// Sorted ranges that neither touch nor overlap. An operation that would need more pieces fills in
// the narrowest gaps, so a set may grow but never loses a member. Zero-initialise for the empty
// set.
typedef struct {
  uint32_t count;
  bool widened; // It, or a set that it was made from, has grown so.
  ur_range pieces[UR_SET_PIECES];
} ur_set;

static inline ur_set ur_set_of(ur_range range) { return (ur_set){.count = 1, .pieces = {range}}; }
static inline ur_set ur_set_of_key(ur_u128 key) { return ur_set_of((ur_range){key, key}); }

// From the least member to the greatest. The set must have one.
static inline ur_range ur_set_hull(const ur_set *set) {
  return (ur_range){set->pieces[0].low, set->pieces[set->count - 1].high};
}

bool ur_set_has(const ur_set *set, ur_u128 key);
// Whether it has all of `range`, and whether it has any.
bool ur_set_covers(const ur_set *set, ur_range range);
bool ur_set_meets(const ur_set *set, ur_range range);
bool ur_set_includes(const ur_set *set, const ur_set *part);
bool ur_set_equal(const ur_set *a, const ur_set *b);

// The number of members.
double ur_set_size(const ur_set *set);
// Lists them in order. False when there are more than `limit`.
bool ur_set_members(ur_u128 *out, uint32_t *count, uint32_t limit, const ur_set *set);

void ur_set_add(ur_set *set, ur_range range);
void ur_set_unite(ur_set *set, const ur_set *other);
ur_set ur_set_intersection(const ur_set *a, const ur_set *b);
ur_set ur_set_clip(const ur_set *set, ur_range range);
// The rest of `range`. `set` must not be widened, or members would be lost.
ur_set ur_set_complement(const ur_set *set, ur_range range);

// The q for which q * `factor` is a member.
ur_set ur_set_divide(const ur_set *set, ur_u128 factor);
// The x for which x / `factor`, rounded down, is a member. They must fit in 128 bits.
ur_set ur_set_stretch(const ur_set *set, ur_u128 factor);

// Sets of residues. A modulus of 0 stands for 2^128.

// Adds the residues of `start` and of the `extra` numbers after it.
void ur_set_add_arc(ur_set *set, ur_u128 start, ur_u128 extra, ur_u128 modulus);
// The residues of x + `by`, and of -x, for each member x, which may be over the modulus.
ur_set ur_set_rotate(const ur_set *set, ur_u128 by, ur_u128 modulus);
ur_set ur_set_negate(const ur_set *set, ur_u128 modulus);
// The members of `within` whose residues are in `residues`. Where a piece of `within` spans more
// periods than a set has pieces, all of it is taken.
ur_set ur_set_unfold(const ur_set *residues, ur_u128 modulus, const ur_set *within);

#endif
