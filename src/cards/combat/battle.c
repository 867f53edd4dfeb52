#include "cards/combat/battle.h"

#include <string.h>

#include "base/workers.h"

// Past this the search gives its best so far, as it does when time runs out.
#define MOST_BYTES ((size_t)1 << 30)

void ur_battle_release(ur_battle *battle) {
  free(battle->memos);
  ur_arena_release(&battle->arena);
}

void ur_battle_poll(ur_battle *battle) {
  if (battle->is_stopped)
    return;
  battle->status = ur_host_poll(battle->host, battle->work, battle->diag);
  battle->is_stopped = battle->status != UR_OK ||
                       (battle->deadline > 0 && ur_seconds() > battle->deadline) ||
                       battle->bytes_kept + 3 * battle->memo_slots * sizeof(ur_memo) > MOST_BYTES;
}

void ur_battle_starve(ur_battle *battle) {
  battle->status = ur_fail_memory(battle->diag);
  battle->is_stopped = true;
}

void *ur_battle_alloc(ur_battle *battle, size_t size) {
  if (battle->is_stopped)
    return NULL;
  void *memory = ur_arena_alloc(&battle->arena, size);
  if (!memory)
    ur_battle_starve(battle);
  battle->bytes_kept += size;
  return memory;
}

static bool grow_table(ur_battle *battle) {
  ur_memo *old = battle->memos;
  size_t old_slots = battle->memo_slots, slots = old ? 2 * old_slots : 256;
  ur_memo *memos = calloc(slots, sizeof *memos);
  if (!memos) {
    ur_battle_starve(battle);
    return false;
  }
  battle->memos = memos;
  battle->memo_slots = slots;
  for (size_t i = 0; old && i < old_slots; i++)
    if (old[i].key.tag)
      *ur_battle_slot(battle, old[i].key) = old[i];
  free(old);
  return true;
}

void *ur_battle_remember(ur_battle *battle, ur_memo_key key, const void *value, size_t size) {
  void *copy = ur_battle_alloc(battle, size);
  if (!copy || (2 * battle->memo_count >= battle->memo_slots && !grow_table(battle)))
    return NULL;
  if (value)
    memcpy(copy, value, size);
  *ur_battle_slot(battle, key) = (ur_memo){key, copy};
  battle->memo_count++;
  return copy;
}
