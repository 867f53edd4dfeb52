// The combat search against a plain one that tries every attack, block and division of damage.
// The plain one follows the Comprehensive Rules (508 to 510, and 702), and shares no code.
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cards/combat/board.h"
#include "support/testing.h"

enum { MOST = 5, WIN = 100, MEMO_SIZE = 1 << 15 };

// Before a combat. Combat 0 is the attacker's first, and 1 the first swing back.
typedef struct {
  int combat, life[2];
  uint32_t alive[2], tapped[2];
} position;

// Scores are the attacker's: WIN - c for a win in combat c, c - WIN for a loss, or 0.
typedef struct {
  const ur_combat_question *question;
  struct {
    position key;
    int score;
  } memo[MEMO_SIZE];
} referee;

// A combat whose blocks are declared, part way through its damage.
typedef struct {
  position now;
  const ur_clash *clash;
  int marked[2][MOST];
  uint32_t touched[2]; // Damaged by deathtouch.
} melee;

// Takes each way in which a combat can end.
typedef struct {
  referee *referee;
  const ur_clash *wanted; // If not NULL, only the ending that it describes counts.
  bool has_any;
  int best; // For the side that attacks.
} endings;

static int score_of(referee *ref, position at);

static bool has(uint32_t set, unsigned i) { return set >> i & 1; }

static const ur_creature *creature(const referee *ref, unsigned side, unsigned i) {
  return &ref->question->board->creatures[side][i];
}

static void finish(endings *out, const melee *fight, position before) {
  const ur_clash *wanted = out->wanted;
  for (unsigned side = 0; wanted && side < 2; side++)
    if (wanted->life[side] != fight->now.life[side] ||
        wanted->died[side] != (before.alive[side] & ~fight->now.alive[side]))
      return;
  position next = fight->now;
  next.combat++;
  int score = score_of(out->referee, next) * (fight->clash->side ? -1 : 1);
  if (!out->has_any || score > out->best)
    out->best = score;
  out->has_any = true;
}

static bool strikes(const ur_creature *who, int step) {
  return (who->abilities & UR_DOUBLE_STRIKE) || !(who->abilities & UR_FIRST_STRIKE) == (step == 1);
}

// `target` is a creature of the other side, or MOST for its player.
static void deal(const referee *ref, melee *fight, unsigned side, unsigned from, unsigned target,
                 int amount) {
  const ur_creature *source = creature(ref, side, from);
  if (amount == 0 ||
      (target < MOST && (creature(ref, !side, target)->protection & source->colours)))
    return;
  if (target == MOST) {
    fight->now.life[!side] -= amount;
  } else {
    fight->marked[!side][target] += amount;
    if (source->abilities & UR_DEATHTOUCH)
      fight->touched[!side] |= 1u << target;
  }
  if (source->abilities & UR_LIFELINK)
    fight->now.life[side] += amount;
}

static void assign(endings *out, melee fight, position before, int step, unsigned attacker);

// Gives each of `blockers` every possible share of `left`, and a trampler's player what remains.
static void divide(endings *out, melee fight, position before, int step, unsigned attacker,
                   uint32_t blockers, int left, bool all_lethal) {
  unsigned side = fight.clash->side;
  unsigned abilities = creature(out->referee, side, attacker)->abilities;
  if (!blockers) {
    if (left > 0 && !(all_lethal && (abilities & UR_TRAMPLE)))
      return;
    deal(out->referee, &fight, side, attacker, MOST, left);
    assign(out, fight, before, step, attacker + 1);
    return;
  }
  unsigned blocker = (unsigned)__builtin_ctz(blockers);
  int lethal = creature(out->referee, !side, blocker)->toughness - fight.marked[!side][blocker];
  if ((abilities & UR_DEATHTOUCH) && lethal > 1)
    lethal = 1;
  for (int share = 0; share <= left; share++) {
    melee next = fight;
    deal(out->referee, &next, side, attacker, blocker, share);
    divide(out, next, before, step, attacker, blockers & (blockers - 1), left - share,
           all_lethal && share >= lethal);
  }
}

static void bury(const referee *ref, melee *fight) {
  for (unsigned side = 0; side < 2; side++) {
    for (unsigned i = 0; i < ref->question->board->counts[side]; i++) {
      const ur_creature *who = creature(ref, side, i);
      if ((fight->marked[side][i] >= who->toughness || has(fight->touched[side], i)) &&
          !(who->abilities & UR_INDESTRUCTIBLE))
        fight->now.alive[side] &= ~(1u << i);
    }
  }
}

// Step 0 is for first strike. Nothing dies, and nobody loses, until a step's damage is all dealt.
static void assign(endings *out, melee fight, position before, int step, unsigned attacker) {
  const referee *ref = out->referee;
  unsigned side = fight.clash->side;
  while (attacker < MOST && !has(fight.clash->attackers & fight.now.alive[side], attacker))
    attacker++;
  if (attacker == MOST) {
    bury(ref, &fight);
    if (step == 1 || fight.now.life[!side] <= 0)
      finish(out, &fight, before);
    else
      assign(out, fight, before, 1, 0);
    return;
  }
  const ur_creature *who = creature(ref, side, attacker);
  uint32_t declared = fight.clash->blockers[attacker], left = declared & fight.now.alive[!side];
  for (unsigned i = 0; i < MOST; i++)
    if (has(left, i) && strikes(creature(ref, !side, i), step))
      deal(ref, &fight, !side, i, attacker, creature(ref, !side, i)->power);
  if (strikes(who, step) && (left || (who->abilities & UR_TRAMPLE))) {
    divide(out, fight, before, step, attacker, left, who->power, true);
    return;
  }
  if (strikes(who, step) && !declared)
    deal(ref, &fight, side, attacker, MOST, who->power);
  assign(out, fight, before, step, attacker + 1);
}

static uint32_t tapped_by(const referee *ref, const ur_clash *clash) {
  uint32_t tapped = 0;
  for (unsigned i = 0; i < MOST; i++)
    if (has(clash->attackers, i) && !(creature(ref, clash->side, i)->abilities & UR_VIGILANCE))
      tapped |= 1u << i;
  return tapped;
}

static void fight_out(endings *out, position at, const ur_clash *clash) {
  melee fight = {.now = at, .clash = clash};
  fight.now.tapped[clash->side] |= tapped_by(out->referee, clash);
  assign(out, fight, at, 0, 0);
}

static bool may_block(const ur_creature *blocker, const ur_creature *attacker) {
  if (attacker->protection & blocker->colours)
    return false;
  return !(attacker->abilities & UR_FLYING) || (blocker->abilities & (UR_FLYING | UR_REACH));
}

static bool are_blocks_legal(const referee *ref, position at, const ur_clash *clash) {
  unsigned side = clash->side;
  uint32_t idle = at.alive[!side] & ~at.tapped[!side];
  for (unsigned a = 0; a < MOST; a++) {
    uint32_t blockers = clash->blockers[a];
    const ur_creature *attacker = creature(ref, side, a);
    if ((blockers & ~idle) || (blockers && !has(clash->attackers, a)) ||
        ((attacker->abilities & UR_MENACE) && __builtin_popcount(blockers) == 1))
      return false;
    for (unsigned b = 0; b < MOST; b++)
      if (has(blockers, b) && !may_block(creature(ref, !side, b), attacker))
        return false;
    idle &= ~blockers;
  }
  return true;
}

// The least that the attacking side can be held to, once `idle` have chosen what to block.
static int best_blocks(referee *ref, position at, ur_clash *clash, uint32_t idle) {
  if (!idle) {
    endings out = {.referee = ref};
    if (are_blocks_legal(ref, at, clash))
      fight_out(&out, at, clash);
    return out.has_any ? out.best : INT_MAX;
  }
  uint32_t rest = idle & (idle - 1);
  int least = best_blocks(ref, at, clash, rest);
  for (unsigned a = 0; a < MOST; a++) {
    if (!has(clash->attackers, a))
      continue;
    clash->blockers[a] ^= idle ^ rest;
    int score = best_blocks(ref, at, clash, rest);
    clash->blockers[a] ^= idle ^ rest;
    least = score < least ? score : least;
  }
  return least;
}

static bool is_attack_legal(const referee *ref, position at, uint32_t attack) {
  unsigned side = (unsigned)at.combat % 2;
  for (unsigned i = 0; i < MOST; i++) {
    const ur_creature *who = creature(ref, side, i);
    if (has(attack, i) && ((who->abilities & UR_CANNOT_ATTACK) || (at.combat == 0 && who->is_sick)))
      return false;
  }
  if (at.combat == 0 && ref->question->has_attack && attack != ref->question->attack)
    return false;
  return !(attack & ~(at.alive[side] & ~at.tapped[side]));
}

static position untapped(position at) {
  if (at.combat > 0)
    at.tapped[at.combat % 2] = 0;
  return at;
}

static int score_of(referee *ref, position at) {
  if (at.life[0] <= 0 || at.life[1] <= 0)
    return (WIN - (at.combat - 1)) * (at.life[0] <= 0 ? -1 : 1);
  if (at.combat == 2 * (int)ref->question->turns - 1)
    return 0;
  at = untapped(at);
  uint32_t slot = (uint32_t)at.combat;
  for (unsigned side = 0; side < 2; side++)
    slot = ((slot * 61 + (uint32_t)at.life[side]) * 37 + at.alive[side]) * 41 + at.tapped[side];
  slot %= MEMO_SIZE;
  if (memcmp(&ref->memo[slot].key, &at, sizeof at) == 0)
    return ref->memo[slot].score;
  ur_clash clash = {.side = (unsigned)at.combat % 2};
  int best = INT_MIN;
  for (; clash.attackers < 1u << MOST; clash.attackers++) {
    if (is_attack_legal(ref, at, clash.attackers)) {
      int score = best_blocks(ref, at, &clash, at.alive[!clash.side] & ~at.tapped[!clash.side]);
      best = score > best ? score : best;
    }
  }
  ref->memo[slot].key = at;
  return ref->memo[slot].score = clash.side ? -best : best;
}

static position first_position(const ur_board *board) {
  position at = {.life = {board->life[0], board->life[1]}};
  for (unsigned side = 0; side < 2; side++) {
    at.alive[side] = (1u << board->counts[side]) - 1;
    for (unsigned i = 0; i < board->counts[side]; i++)
      at.tapped[side] |= (uint32_t)board->creatures[side][i].is_tapped << i;
  }
  return at;
}

// What is wrong with the line, or NULL. Best play by both never changes the score.
static const char *fault_in_line(referee *ref, const ur_combat_answer *answer, int score) {
  position at = first_position(ref->question->board);
  for (size_t i = 0; i < answer->line.count; i++) {
    const ur_clash *clash = &answer->line.items[i];
    at = untapped(at);
    if (at.life[0] <= 0 || at.life[1] <= 0 || clash->side != i % 2)
      return "a combat is out of turn";
    if (!is_attack_legal(ref, at, clash->attackers) || !are_blocks_legal(ref, at, clash))
      return "an attack or a block is illegal";
    endings said = {.referee = ref, .wanted = clash}, any = {.referee = ref};
    fight_out(&said, at, clash);
    fight_out(&any, at, clash);
    if (!said.has_any)
      return "no division of damage has the result that is given";
    if (said.best != any.best || said.best * (clash->side ? -1 : 1) != score)
      return "a move is not the best";
    at.tapped[clash->side] |= tapped_by(ref, clash);
    for (unsigned side = 0; side < 2; side++) {
      at.life[side] = clash->life[side];
      at.alive[side] &= ~clash->died[side];
    }
    at.combat++;
  }
  bool is_over = at.life[0] <= 0 || at.life[1] <= 0;
  return is_over || at.combat == 2 * (int)ref->question->turns - 1 ? NULL : "the line stops short";
}

static ur_creature random_creature(test_random *random, uint64_t rarity) {
  ur_creature made = {.name = "creature"};
  made.power = (int)random_below(random, 5);
  made.toughness = 1 + (int)random_below(random, 4);
  for (unsigned ability = 1; ability <= UR_INDESTRUCTIBLE; ability *= 2)
    if (random_below(random, ability == UR_CANNOT_ATTACK ? 12 : rarity) == 0)
      made.abilities |= ability;
  made.colours = (unsigned)random_below(random, 4);
  made.protection = random_below(random, rarity) ? 0 : (unsigned)random_below(random, 4);
  made.is_tapped = random_below(random, 10) == 0;
  made.is_sick = random_below(random, 10) == 0;
  return made;
}

// Some creatures are copies, or copies but for being tapped, since the search merges equal ones.
static ur_board random_board(test_random *random, unsigned most, unsigned turns) {
  ur_board board = {0};
  uint64_t rarity = 3 + random_below(random, 6);
  for (unsigned side = 0; side < 2; side++) {
    board.life[side] = 1 + (int)random_below(random, 3 + 3 * turns);
    board.counts[side] = most - (unsigned)random_below(random, 2);
    for (unsigned i = 0; i < board.counts[side]; i++) {
      bool is_copy = i > 0 && random_below(random, 4) == 0;
      ur_creature *made = &board.creatures[side][i];
      *made = is_copy ? made[-1] : random_creature(random, rarity);
      made->is_tapped ^= is_copy && random_below(random, 6) == 0;
    }
  }
  return board;
}

static void print_board(const ur_combat_question *question) {
  ur_buf text = {0};
  for (unsigned side = 0; side < 2; side++) {
    ur_buf_printf(&text, "%s life %d\n", side ? "defender" : "attacker",
                  question->board->life[side]);
    for (unsigned i = 0; i < question->board->counts[side]; i++) {
      const ur_creature *who = &question->board->creatures[side][i];
      ur_creature_describe(&text, who);
      ur_buf_printf(&text, "%s%s%s\n", who->is_tapped ? " tapped" : "", who->is_sick ? " sick" : "",
                    side == 0 && has(question->attack, i) ? " attacking" : "");
    }
  }
  fprintf(stderr, "--turns %u\n%s", question->turns, text.failed ? "" : text.text);
  ur_buf_free(&text);
}

// Gives the score.
static int compare(referee *ref) {
  int score = score_of(ref, first_position(ref->question->board));
  unsigned turn = (unsigned)(WIN - abs(score)) / 2 + 1;
  ur_combat_answer answer = {0};
  ur_diag diag = {0};
  assert_ok(ur_combat_solve(&answer, ref->question, &diag), &diag);
  const char *fault = fault_in_line(ref, &answer, score);
  UR_LIST_FREE(&answer.line);
  if (answer.wins_in != (score > 0 ? turn : 0) || answer.loses_in != (score < 0 ? turn : 0))
    fault = "the verdict is wrong";
  if (fault) {
    print_board(ref->question);
    fail_msg("%s: wins in %u, loses in %u, score %d", fault, answer.wins_in, answer.loses_in,
             score);
  }
  return score;
}

static void compare_boards(unsigned boards, unsigned most, unsigned turns, bool gives_attack) {
  test_random random = {most * 100 + turns * 10 + gives_attack};
  unsigned wins = 0, losses = 0;
  for (unsigned i = 0; i < boards; i++) {
    ur_board board = random_board(&random, most, turns);
    ur_combat_question question = {.board = &board, .turns = turns, .seconds = 1e6};
    if (gives_attack)
      question.attack = ur_board_ready(&board) & ~(1u << random_below(&random, most + 1));
    question.has_attack = gives_attack;
    referee *ref = calloc(1, sizeof *ref);
    assert_non_null(ref);
    ref->question = &question;
    int score = compare(ref);
    free(ref);
    wins += score > 0;
    losses += score < 0;
  }
  assert_true(wins > 0 && wins + losses < boards && (losses > 0 || turns == 1));
}

TEST(one_turn) {
  compare_boards(300, 3, 1, false);
  compare_boards(100, 5, 1, false);
}

TEST(two_turns) {
  compare_boards(200, 3, 2, false);
  compare_boards(30, 4, 2, false);
}

TEST(three_turns) {
  compare_boards(150, 2, 3, false);
  compare_boards(100, 3, 3, false);
}

TEST(blocks_against_a_given_attack) {
  compare_boards(100, 4, 1, true);
  compare_boards(100, 3, 2, true);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_turn),
      cmocka_unit_test(two_turns),
      cmocka_unit_test(three_turns),
      cmocka_unit_test(blocks_against_a_given_attack),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
