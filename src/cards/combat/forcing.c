// Alpha-beta over two values. More life never hurts, so one result in the transposition table
// settles the same creatures at many lives.
#include "cards/combat/forcing.h"

typedef struct finding {
  int own_life, other_life; // The winner's first.
  bool can;
  struct finding *next;
} finding;

typedef struct {
  finding *findings;
  ur_troop favourite; // The last attack that served the attacking side.
} dossier;

ur_position ur_position_after(const ur_battle *battle, const ur_position *at, ur_troop attack,
                              const ur_outcome *outcome) {
  unsigned side = at->side;
  const ur_army *army = &battle->armies[side], *foes = &battle->armies[!side];
  ur_troop absent = (attack & ~army->vigilant) | (outcome->lost & army->vigilant);
  ur_position next = {.side = !side};
  next.life[side] = at->life[side] + outcome->gain;
  next.life[!side] = at->life[!side] - outcome->damage;
  next.alive[side] = ur_troop_minus(army, at->alive[side], outcome->lost);
  next.untapped[side] = ur_troop_minus(army, at->untapped[side], absent);
  next.alive[!side] = next.untapped[!side] =
      ur_troop_minus(foes, at->alive[!side], outcome->killed);
  next.ready = next.alive[!side] & foes->aggressive;
  return next;
}

bool ur_outcome_upholds(ur_battle *battle, const ur_position *at, ur_troop attack,
                        const ur_outcome *outcome, ur_claim claim) {
  if (ur_outcome_kills(outcome, at->life[!at->side]))
    return (claim.winner == at->side && claim.combats > 0) == claim.can;
  ur_position next = ur_position_after(battle, at, attack, outcome);
  return ur_can_force(battle, &next, claim.winner, claim.combats - 1) == claim.can;
}

bool ur_reply_concedes(ur_battle *battle, const ur_position *at, ur_troop attack,
                       const ur_reply *reply, ur_claim claim) {
  for (size_t i = 0; i < reply->count; i++)
    if (ur_outcome_upholds(battle, at, attack, &reply->sequels[i].outcome, claim))
      return true;
  return false;
}

bool ur_attack_upholds(ur_battle *battle, const ur_position *at, ur_troop attack, ur_claim claim) {
  ur_replies *replies = ur_replies_to(battle, at->side, attack, at->untapped[!at->side]);
  if (!replies)
    return false;
  size_t favourite = replies->favourite;
  if (!ur_reply_concedes(battle, at, attack, &replies->items[favourite], claim))
    return false;
  for (size_t i = 0; i < replies->count && !battle->is_stopped; i++)
    if (i != favourite && !ur_reply_concedes(battle, at, attack, &replies->items[i], claim)) {
      replies->favourite = i;
      return false;
    }
  return true;
}

// Tries `*attack` first, and leaves there the attack that upholds the claim.
static bool find_attack(ur_troop *attack, ur_battle *battle, const ur_position *at,
                        ur_claim claim) {
  const ur_army *army = &battle->armies[at->side];
  ur_troop favourite = *attack, part = at->ready;
  if (ur_attack_upholds(battle, at, favourite, claim))
    return true;
  if (at->is_declared)
    return false;
  do {
    // To win, large attacks are the likelier; to hold out, small ones.
    ur_troop next = claim.can ? part : ur_troop_minus(army, at->ready, part);
    if (next != favourite && ur_attack_upholds(battle, at, next, claim)) {
      *attack = next;
      return true;
    }
  } while (!battle->is_stopped && ur_troop_next(army, at->ready, &part));
  return false;
}

static bool can_kill_now(ur_battle *battle, const ur_position *at) {
  ur_troop attack;
  ur_assault assault = ur_all_out(at);
  return at->is_declared ? ur_is_lethal(battle, assault) : ur_find_lethal(&attack, battle, assault);
}

static bool search(ur_troop *favourite, ur_battle *battle, const ur_position *at, unsigned winner,
                   int combats) {
  bool is_winners_turn = at->side == winner;
  battle->positions++;
  bool succeeds = can_kill_now(battle, at) ||
                  find_attack(favourite, battle, at, (ur_claim){winner, combats, is_winners_turn});
  return succeeds == is_winners_turn;
}

static bool settles(const finding *known, const finding *asked) {
  if (known->can)
    return asked->own_life >= known->own_life && asked->other_life <= known->other_life;
  return asked->own_life <= known->own_life && asked->other_life >= known->other_life;
}

static void record(ur_battle *battle, dossier *file, finding new) {
  for (finding **link = &file->findings; *link;)
    if (settles(&new, *link))
      *link = (*link)->next;
    else
      link = &(*link)->next;
  finding *kept = ur_battle_alloc(battle, sizeof *kept);
  if (!kept)
    return;
  *kept = new;
  kept->next = file->findings;
  file->findings = kept;
}

static bool look_up_or_search(ur_battle *battle, const ur_position *at, unsigned winner,
                              int combats) {
  dossier fresh = {NULL, at->side == winner || at->is_declared ? at->ready : 0};
  if (at->is_opening)
    return search(&fresh.favourite, battle, at, winner, combats);
  // The last combat is the winner's, so their number tells who the winner is.
  ur_memo_key key = ur_memo_about(UR_MEMO_POSITION, at->side, at->alive[0], at->alive[1]);
  key.troops[2] = at->untapped[!at->side];
  key.tag |= (uint32_t)combats << 8;
  dossier *file = ur_battle_recall(battle, key);
  if (!file)
    file = ur_battle_remember(battle, key, &fresh, sizeof fresh);
  if (!file)
    return false;
  finding asked = {.own_life = at->life[winner], .other_life = at->life[!winner]};
  for (const finding *known = file->findings; known; known = known->next)
    if (settles(known, &asked))
      return known->can;
  asked.can = search(&file->favourite, battle, at, winner, combats);
  record(battle, file, asked);
  return asked.can;
}

bool ur_can_force(ur_battle *battle, const ur_position *at, unsigned winner, int combats) {
  bool is_winners_turn = at->side == winner;
  int turns = (combats + is_winners_turn) / 2;
  if (turns <= 0 || !ur_battle_step(battle))
    return false;
  combats = 2 * turns - is_winners_turn;
  if (combats == 1)
    return can_kill_now(battle, at);
  const ur_army *army = &battle->armies[winner];
  if (turns * ur_troop_force(army, at->alive[winner] & army->aggressive) < at->life[!winner])
    return false;
  return look_up_or_search(battle, at, winner, combats);
}
