// Dynamic programming: each block of the first attacker joins each reply that the remaining guards
// have to the remaining attackers. Covering survives such sums, so each level can drop what is
// covered.
#include "cards/combat/replies.h"

#include <string.h>

typedef struct {
  ur_reply reply;
  size_t start; // Of its sequels.
  // Covers all its sequels, and no more than it must: for a quick comparison.
  ur_outcome hull;
} draft;

typedef struct {
  ur_battle *battle;
  unsigned side;
  UR_LIST(draft) drafts;
  UR_LIST(ur_sequel) sequels;
} sieve;

// Adds to the sequels from `start` on, which do not cover each other.
static void add_sequel(sieve *s, size_t start, ur_sequel sequel) {
  ur_sequel *items = s->sequels.items;
  for (size_t i = start; i < s->sequels.count; i++)
    if (ur_outcome_covers(&items[i].outcome, &sequel.outcome))
      return;
  size_t kept = start;
  for (size_t i = start; i < s->sequels.count; i++)
    if (!ur_outcome_covers(&sequel.outcome, &items[i].outcome))
      items[kept++] = items[i];
  s->sequels.count = kept;
  if (!UR_LIST_PUSH(&s->sequels, sequel))
    ur_battle_starve(s->battle);
}

static ur_outcome hull_of(const ur_sequel *sequels, size_t count) {
  ur_outcome hull = sequels[0].outcome;
  for (size_t i = 1; i < count; i++) {
    const ur_outcome *next = &sequels[i].outcome;
    hull.lost &= next->lost;
    hull.killed |= next->killed;
    hull.damage = next->damage > hull.damage ? next->damage : hull.damage;
    hull.early_damage =
        next->early_damage > hull.early_damage ? next->early_damage : hull.early_damage;
    hull.gain = next->gain > hull.gain ? next->gain : hull.gain;
  }
  return hull;
}

// Whether the attacker can do after block `a` all that it can after `b`.
static inline bool concedes_all(const sieve *s, const draft *a, const draft *b) {
  if (!ur_outcome_covers(&a->hull, &b->hull))
    return false;
  const ur_sequel *more = s->sequels.items + a->start, *less = s->sequels.items + b->start;
  for (size_t j = 0; j < b->reply.count; j++) {
    size_t i = 0;
    while (i < a->reply.count && !ur_outcome_covers(&more[i].outcome, &less[j].outcome))
      i++;
    if (i == a->reply.count)
      return false;
  }
  return true;
}

static void sift(sieve *s, const draft *new) {
  draft *drafts = s->drafts.items;
  for (size_t i = s->drafts.count; i-- > 0;)
    if (concedes_all(s, new, &drafts[i])) {
      s->sequels.count = new->start;
      return;
    }
  size_t kept = 0;
  for (size_t i = 0; i < s->drafts.count; i++)
    if (!concedes_all(s, &drafts[i], new))
      drafts[kept++] = drafts[i];
  s->drafts.count = kept;
  if (!UR_LIST_PUSH(&s->drafts, *new))
    ur_battle_starve(s->battle);
}

static void join(sieve *s, ur_troop blockers, const ur_fight *fight, const ur_reply *rest) {
  draft new = {
      .reply = {.blockers = blockers, .value = fight->best.value + rest->value, .rest = rest},
      .start = s->sequels.count};
  for (uint32_t i = 0; i < fight->count; i++)
    for (uint32_t j = 0; j < rest->count && ur_battle_step(s->battle); j++) {
      ur_outcome sum =
          ur_outcome_sum(s->battle, s->side, &fight->endings[i].whole, &rest->sequels[j].outcome);
      add_sequel(s, new.start, (ur_sequel){sum, i, j});
    }
  if (s->battle->is_stopped || s->sequels.count == new.start)
    return;
  new.reply.count = s->sequels.count - new.start;
  new.hull = hull_of(s->sequels.items + new.start, new.reply.count);
  sift(s, &new);
}

static void draft_replies(sieve *s, ur_troop attackers, ur_troop guards) {
  const ur_army *army = &s->battle->armies[s->side], *foes = &s->battle->armies[!s->side];
  unsigned first = ur_troop_first(attackers);
  ur_troop others = ur_troop_minus(army, attackers, 1u << first);
  ur_troop able = guards & army->stoppers[first], idle = able;
  do {
    ur_troop blockers = ur_troop_minus(foes, able, idle);
    if (!ur_menace_allows(&army->members[first], blockers))
      continue;
    const ur_fight *fight = ur_fight_between(s->battle, s->side, first, blockers);
    const ur_replies *rest =
        ur_replies_to(s->battle, s->side, others, ur_troop_minus(foes, guards, blockers));
    for (size_t i = 0; fight && rest && i < rest->count; i++)
      join(s, blockers, fight, &rest->items[i]);
  } while (!s->battle->is_stopped && ur_troop_next(foes, able, &idle));
}

static int by_value(const void *left, const void *right) {
  const draft *a = left, *b = right;
  if (a->reply.value != b->reply.value)
    return a->reply.value < b->reply.value ? -1 : 1;
  return (a->start > b->start) - (a->start < b->start);
}

static ur_replies *keep_drafts(sieve *s, ur_memo_key key) {
  size_t total = 0, count = s->drafts.count;
  for (size_t i = 0; i < count; i++)
    total += s->drafts.items[i].reply.count;
  ur_sequel *sequels = ur_battle_alloc(s->battle, total * sizeof *sequels);
  ur_replies *replies =
      ur_battle_remember(s->battle, key, NULL, sizeof *replies + count * sizeof(ur_reply));
  if (!replies)
    return NULL;
  *replies = (ur_replies){.count = count};
  if (count > 1)
    qsort(s->drafts.items, count, sizeof(draft), by_value);
  for (size_t i = 0; i < count; i++) {
    const draft *kept = &s->drafts.items[i];
    replies->items[i] = kept->reply;
    replies->items[i].sequels =
        memcpy(sequels, s->sequels.items + kept->start, kept->reply.count * sizeof *sequels);
    sequels += kept->reply.count;
  }
  return replies;
}

ur_replies *ur_replies_to(ur_battle *battle, unsigned side, ur_troop attackers, ur_troop guards) {
  guards &= ur_troop_stoppers(&battle->armies[side], attackers);
  ur_memo_key key = ur_memo_about(UR_MEMO_REPLIES, side, attackers, guards);
  ur_replies *replies = ur_battle_recall(battle, key);
  if (replies)
    return replies;
  sieve s = {.battle = battle, .side = side};
  if (attackers)
    draft_replies(&s, attackers, guards);
  else if (!UR_LIST_PUSH(&s.sequels, (ur_sequel){0}) ||
           !UR_LIST_PUSH(&s.drafts, (draft){.reply.count = 1}))
    ur_battle_starve(battle);
  replies = keep_drafts(&s, key);
  UR_LIST_FREE(&s.drafts);
  UR_LIST_FREE(&s.sequels);
  return replies;
}
