// What the parts of the combat search share: the armies, the clock and the table of results.
#ifndef UR_CARDS_COMBAT_BATTLE_H
#define UR_CARDS_COMBAT_BATTLE_H

#include "base/arena.h"
#include "base/hash.h"
#include "cards/combat/army.h"

typedef enum {
  UR_MEMO_FIGHT = 1,
  UR_MEMO_REPLIES,
  UR_MEMO_FLOOR,
  UR_MEMO_LETHAL,
  UR_MEMO_SWING,
  UR_MEMO_POSITION,
} ur_memo_topic;

typedef struct {
  ur_troop troops[3];
  uint32_t tag; // Never 0.
} ur_memo_key;

typedef struct {
  ur_memo_key key;
  void *value;
} ur_memo;

// Once `is_stopped`, every function of the search returns soon, and its result means nothing.
typedef struct {
  ur_army armies[2];
  const ur_host *host;
  ur_diag *diag;
  ur_work work;
  double deadline; // 0 for none.
  bool is_stopped;
  ur_status status; // UR_OK if it stopped only because time or its share of memory was spent.
  uint64_t steps, positions;
  ur_arena arena;
  size_t bytes_kept;
  ur_memo *memos;
  size_t memo_count, memo_slots;
} ur_battle;

void ur_battle_release(ur_battle *battle);
void ur_battle_poll(ur_battle *battle);
// Stops the search for want of memory.
void ur_battle_starve(ur_battle *battle);

// Counts a small piece of work. False if the search has stopped.
static inline bool ur_battle_step(ur_battle *battle) {
  if (++battle->steps % 4096 == 0)
    ur_battle_poll(battle);
  return !battle->is_stopped;
}

// Memory that lasts as long as the battle, or NULL if the search has stopped.
void *ur_battle_alloc(ur_battle *battle, size_t size);
// Files a copy of `value` under a new key and gives the copy, or NULL if the search has stopped.
// With no `value`, the caller fills it in.
void *ur_battle_remember(ur_battle *battle, ur_memo_key key, const void *value, size_t size);

static inline ur_memo_key ur_memo_about(ur_memo_topic topic, unsigned side, ur_troop attackers,
                                        ur_troop blockers) {
  return (ur_memo_key){{attackers, blockers, 0}, (uint32_t)topic << 1 | side};
}

// The key's slot, or the empty one where it belongs. The table must have slots.
static inline ur_memo *ur_battle_slot(const ur_battle *battle, ur_memo_key key) {
  uint64_t hash = ur_hash(ur_hash(0, (uint64_t)key.tag << 32 | key.troops[2]),
                          (uint64_t)key.troops[0] << 32 | key.troops[1]);
  for (hash = ur_hash(hash, 0);; hash++) {
    ur_memo *memo = &battle->memos[hash & (battle->memo_slots - 1)];
    if (!memo->key.tag ||
        (memo->key.tag == key.tag && memo->key.troops[0] == key.troops[0] &&
         memo->key.troops[1] == key.troops[1] && memo->key.troops[2] == key.troops[2]))
      return memo;
  }
}

static inline void *ur_battle_recall(const ur_battle *battle, ur_memo_key key) {
  return battle->memos ? ur_battle_slot(battle, key)->value : NULL;
}

#endif
