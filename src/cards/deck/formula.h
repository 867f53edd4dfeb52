// The inside of a condition, and what is known of it while a hand is counted piece by piece.
#ifndef UR_CARDS_DECK_FORMULA_H
#define UR_CARDS_DECK_FORMULA_H

#include "base/op.h"
#include "cards/deck/want.h"

enum { UR_MOST_GROUPS = 64, UR_MOST_PARTS = 256, UR_LARGEST_WANT_NUMBER = 1000000000 };

typedef enum { UR_PART_SUM, UR_PART_OP, UR_PART_BOTH, UR_PART_EITHER, UR_PART_CHOICE } ur_part_kind;

// A sum is constant + per_turn * turn + each group's weight times its count. It fits 32 bits.
typedef struct {
  ur_part_kind kind;
  ur_op op;
  uint16_t operands[3], operand_count;
  int32_t constant, per_turn, weights[UR_MOST_GROUPS];
} ur_want_part;

// A tree: operands come before their user, and the root is last.
struct ur_want {
  ur_want_part parts[UR_MOST_PARTS];
  ur_want_group groups[UR_MOST_GROUPS];
  size_t part_count, group_count;
  ur_span text, turn; // `turn` is where that word stands; it has no source if nowhere.
  ur_arena arena;
};

// Sets `has` for each entry of the deck.
ur_status ur_want_group_fill(bool *has, ur_span query, const ur_deck *deck, ur_card_index *index,
                             const ur_host *host, ur_diag *diag);

// A bit for each group that has the entry. 0 if `want` is NULL.
uint64_t ur_want_groups_of(const ur_want *want, size_t entry);

// What one card of these groups adds to a sum.
int32_t ur_want_weight(const ur_want_part *sum, uint64_t groups);

typedef struct {
  int64_t low, high;
} ur_bounds;

// Progress has a slot for each part: a sum's value so far, or another part's once it is certain.
void ur_progress_start(int32_t *progress, const ur_want *want, uint32_t turn);

// Records what has become certain, and forgets what no longer matters, so that hands with the same
// prospects have the same progress. `to_come` bounds what may yet be added to each sum.
void ur_progress_settle(int32_t *progress, const ur_want *want, const ur_bounds *to_come);

// Undefined is what a division by zero or too large a number leaves, where it matters.
typedef enum { UR_WANT_FAILS, UR_WANT_HOLDS, UR_WANT_UNDEFINED } ur_want_verdict;

// When no more cards are to come.
ur_want_verdict ur_progress_verdict(const int32_t *progress, const ur_want *want);

ur_status ur_want_fail_undefined(const ur_want *want, ur_diag *diag);

// `cards` are places in the deck's entries. A NULL `want` holds.
ur_status ur_want_holds(bool *out, const ur_want *want, const uint32_t *cards, size_t count,
                        uint32_t turn, ur_diag *diag);

#endif
