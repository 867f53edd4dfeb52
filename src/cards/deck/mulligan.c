#include "cards/deck/mulligan.h"

#include <string.h>

#define MOST_STEPS 1e10
#define MOST_BYTES 512e6

enum { HAND = UR_OPENING_HAND, MOST_PLANS = 1 << HAND };

// One way to bottom some of the cards dealt so far.
typedef struct {
  uint8_t classes[HAND], count;
  uint32_t keep_state;
} plan;

// The first plan bottoms nothing.
typedef struct {
  plan plans[MOST_PLANS];
  size_t count;
  UR_LIST(mp_limb_t) tables;
} plan_set;

typedef struct {
  const ur_ways *ways;
  plan_set *sets; // For each stage.
  uint32_t most_bottomed, first_draws;
  uint64_t hands;
  mpz_t keepers, best, candidate, weights[UR_MOST_CLASSES + 1];
  mpz_t wanted[HAND][UR_MOST_DRAW_TURNS + 1]; // By cards bottomed and cards drawn.
} search;

static void for_each_number(search *s, void (*act)(mpz_ptr)) {
  act(s->keepers);
  act(s->best);
  act(s->candidate);
  for (size_t i = 0; i <= s->ways->class_count; i++)
    act(s->weights[i]);
  for (size_t i = 0; i < HAND; i++)
    for (size_t j = 0; j <= s->ways->draws; j++)
      act(s->wanted[i][j]);
}

// Release it even on failure.
static ur_status start_search(search *s, const ur_ways *ways, uint32_t most_bottomed) {
  *s = (search){.ways = ways, .most_bottomed = most_bottomed};
  for_each_number(s, mpz_init);
  mpz_set_ui(s->weights[0], 1);
  s->sets = calloc(ways->class_count + 1, sizeof *s->sets);
  if (!s->sets || !UR_LIST_PUSH(&s->sets->tables, 1))
    return ur_fail_memory(ways->diag);
  while (s->sets->tables.count < ur_ways_row_limbs(ways))
    if (!UR_LIST_PUSH(&s->sets->tables, 0))
      return ur_fail_memory(ways->diag);
  s->sets->count = 1;
  return UR_OK;
}

static void release_search(search *s) {
  for_each_number(s, mpz_clear);
  for (size_t i = 0; s->sets && i <= s->ways->class_count; i++)
    UR_LIST_FREE(&s->sets[i].tables);
  free(s->sets);
}

// Makes the next stage's plans, for a hand with `dealt` cards of this class.
static ur_status extend_plans(search *s, size_t stage, uint32_t dealt) {
  const ur_want_stage *keep = &s->ways->machines[UR_OF_KEEP].stages[stage];
  plan_set *from = &s->sets[stage], *to = from + 1;
  size_t size = ur_ways_table_limbs(s->ways, stage + 1);
  to->count = 0;
  for (size_t i = 0; i < from->count; i++) {
    const mp_limb_t *table = from->tables.items + i * ur_ways_table_limbs(s->ways, stage);
    plan longer = from->plans[i];
    for (uint32_t held = dealt;; held--) {
      if (!UR_LIST_RESERVE(&to->tables, (to->count + 1) * size))
        return ur_fail_memory(s->ways->diag);
      ur_ways_advance(to->tables.items + to->count * size, s->ways, stage, table, dealt, held);
      longer.keep_state = keep->next[from->plans[i].keep_state * keep->choices + held];
      to->plans[to->count++] = longer;
      if (!held || longer.count == s->most_bottomed)
        break;
      longer.classes[longer.count++] = (uint8_t)stage;
    }
  }
  return UR_OK;
}

static ur_want_verdict keep_verdict(const search *s, const plan *p) {
  return s->ways->machines[UR_OF_KEEP].verdicts[p->keep_state];
}

// The bottoming rule. Leaves the plan's ways to meet the want in s->best. Of equals it takes the
// first, which has the most cards from the last classes.
static ur_status choose_plan(const plan **out, search *s, uint32_t bottomed, uint32_t draws) {
  const plan_set *set = &s->sets[s->ways->class_count];
  size_t size = ur_ways_table_limbs(s->ways, s->ways->class_count);
  bool found = false, best_keeps = false;
  for (size_t i = 0; i < set->count; i++) {
    bool keeps = keep_verdict(s, &set->plans[i]) == UR_WANT_HOLDS;
    if (set->plans[i].count != bottomed || keeps < best_keeps)
      continue;
    UR_TRY(ur_ways_wanted(s->candidate, s->ways, set->tables.items + i * size, draws));
    if (!found || keeps > best_keeps || mpz_cmp(s->candidate, s->best) > 0) {
      mpz_swap(s->best, s->candidate);
      *out = &set->plans[i];
      best_keeps = keeps;
      found = true;
    }
  }
  return UR_OK;
}

static ur_status score_hand(search *s) {
  const ur_ways *ways = s->ways;
  if (s->hands++ % 256 == 0)
    UR_TRY(ur_host_poll(ways->host, (ur_work){.task = "opening hands"}, ways->diag));
  ur_want_verdict fresh = keep_verdict(s, &s->sets[ways->class_count].plans[0]);
  if (fresh == UR_WANT_UNDEFINED)
    return ur_want_fail_undefined(ways->question->keep, ways->diag);
  mpz_srcptr weight = s->weights[ways->class_count];
  if (fresh == UR_WANT_HOLDS)
    mpz_add(s->keepers, s->keepers, weight);
  for (uint32_t n = fresh == UR_WANT_HOLDS ? 0 : s->most_bottomed; n <= s->most_bottomed; n++)
    for (uint32_t draws = s->first_draws; draws <= ways->draws; draws++) {
      const plan *chosen;
      UR_TRY(choose_plan(&chosen, s, n, draws));
      mpz_addmul(s->wanted[n][draws], s->best, weight);
    }
  return UR_OK;
}

// `undealt` cards of the hand are to come from the `pool` cards of this class and those after it.
static ur_status deal_hands(search *s, size_t stage, uint32_t undealt, uint32_t pool) {
  if (stage == s->ways->class_count)
    return score_hand(s);
  uint32_t count = s->ways->classes[stage].count, later = pool - count;
  for (uint32_t n = undealt > later ? undealt - later : 0; n <= undealt && n <= count; n++) {
    mpz_bin_uiui(s->weights[stage + 1], count, n);
    mpz_mul(s->weights[stage + 1], s->weights[stage + 1], s->weights[stage]);
    UR_TRY(extend_plans(s, stage, n));
    UR_TRY(deal_hands(s, stage + 1, undealt - n, later));
  }
  return UR_OK;
}

// Moves a count of plans, by cards dealt and cards bottomed, past a class. Gives how many there are
// with at least `fewest_dealt`.
static double count_plans(double plans[HAND + 1][HAND], uint32_t copies, uint32_t most_bottomed,
                          uint32_t fewest_dealt) {
  double total = 0;
  for (uint32_t dealt = HAND + 1; dealt-- > fewest_dealt;)
    for (uint32_t bottomed = 0; bottomed <= most_bottomed; bottomed++) {
      for (uint32_t n = 1; n <= dealt && n <= copies; n++)
        for (uint32_t lost = 0; lost <= n && lost <= bottomed; lost++)
          plans[dealt][bottomed] += plans[dealt - n][bottomed - lost];
      total += plans[dealt][bottomed];
    }
  return total;
}

static ur_status check_memory(const ur_ways *ways) {
  double bytes = 0;
  for (size_t i = 0; i <= ways->class_count; i++)
    bytes += (double)(ur_ways_table_limbs(ways, i) * sizeof(mp_limb_t)) * MOST_PLANS;
  return bytes > MOST_BYTES ? ur_ways_refuse("bytes for mulligans", MOST_BYTES, ways->diag) : UR_OK;
}

static ur_status check_steps(const search *s) {
  const ur_ways *ways = s->ways;
  double plans[HAND + 1][HAND] = {{1}}, steps = 0;
  uint32_t later = ways->library;
  for (size_t i = 0; i < ways->class_count; i++) {
    const ur_want_stage *stage = &ways->machines[UR_OF_WANT].stages[i];
    later -= ways->classes[i].count;
    steps += count_plans(plans, ways->classes[i].count, s->most_bottomed,
                         later < HAND ? HAND - later : 0) *
             (double)(ur_ways_table_limbs(ways, i) * stage->choices + 100);
  }
  return steps > MOST_STEPS ? ur_ways_refuse("steps for mulligans", MOST_STEPS, ways->diag) : UR_OK;
}

// The share of all sevens and their draws that are kept after `bottomed` mulligans and meet the
// want.
static void share_wanted(mpq_t out, search *s, uint32_t bottomed, uint32_t draws) {
  mpz_bin_uiui(s->best, s->ways->library, HAND);
  mpz_bin_uiui(mpq_denref(out), s->ways->library - HAND, draws);
  mpz_mul(mpq_denref(out), mpq_denref(out), s->best);
  mpz_set(mpq_numref(out), s->wanted[bottomed][draws]);
  mpq_canonicalize(out);
}

static uint32_t draws_by(const ur_ways *ways, uint32_t turn) {
  return ur_cards_seen(ways->library, turn, ways->question->on_draw) - HAND;
}

static void sum_up(ur_draw_odds *out, search *s, uint32_t first_turn, uint32_t last_turn) {
  mpq_t keeps, reached, share;
  mpq_inits(keeps, reached, share, NULL);
  mpz_set(mpq_numref(keeps), s->keepers);
  mpz_bin_uiui(mpq_denref(keeps), s->ways->library, HAND);
  mpq_canonicalize(keeps);
  mpq_set_ui(reached, 1, 1);
  for (uint32_t n = 0; n <= s->most_bottomed; n++) {
    if (n == s->most_bottomed)
      mpq_set_ui(keeps, 1, 1);
    mpq_mul(out->kept[HAND - n], reached, keeps);
    for (uint32_t turn = first_turn; turn <= last_turn; turn++) {
      share_wanted(share, s, n, draws_by(s->ways, turn));
      mpq_mul(share, share, reached);
      mpq_add(out->by_turn[turn], out->by_turn[turn], share);
    }
    if (mpq_sgn(out->kept[HAND - n]))
      mpq_div(out->given_kept[HAND - n], share, out->kept[HAND - n]);
    mpq_sub(reached, reached, out->kept[HAND - n]);
  }
  mpq_clears(keeps, reached, share, NULL);
}

ur_status ur_mulligan_odds(ur_draw_odds *out, const ur_ways *ways, uint32_t first_turn,
                           uint32_t last_turn) {
  UR_TRY(check_memory(ways));
  search s;
  ur_status status = start_search(&s, ways, HAND - ways->question->least_hand);
  s.first_draws = draws_by(ways, first_turn);
  if (status == UR_OK)
    status = check_steps(&s);
  if (status == UR_OK)
    status = deal_hands(&s, 0, HAND, ways->library);
  if (status == UR_OK)
    sum_up(out, &s, first_turn, last_turn);
  release_search(&s);
  return status;
}

ur_status ur_mulligan_bottom(uint8_t *out, const ur_ways *ways, const uint8_t *dealt,
                             uint32_t count) {
  UR_TRY(check_memory(ways));
  search s;
  const plan *chosen = NULL;
  ur_status status = start_search(&s, ways, count);
  for (size_t i = 0; i < ways->class_count && status == UR_OK; i++)
    status = extend_plans(&s, i, dealt[i]);
  if (status == UR_OK)
    status = choose_plan(&chosen, &s, count, ways->draws);
  if (chosen)
    memcpy(out, chosen->classes, count);
  release_search(&s);
  return status;
}
