#include "cards/deck/ways.h"

#include <string.h>

#include "base/row_set.h"

enum { MOST_STATES = 200000, MOST_MOVES = 20000000, MOST_TABLE_LIMBS = 16000000 };
enum { SLOTS_IN_VALUE = sizeof(ur_value) / sizeof(int32_t) };

_Static_assert(GMP_NUMB_BITS == 64, "two limbs are taken as one 128-bit number");

typedef union {
  int32_t slots[UR_MOST_PARTS];
  ur_value row[UR_MOST_PARTS / SLOTS_IN_VALUE];
} progress;

typedef struct {
  ur_row_set rows;
  UR_LIST(uint32_t) fewest; // For each state, the fewest cards that reach it.
} state_set;

typedef struct {
  ur_ways *ways;
  const ur_want *want;
  uint32_t most_held;
  size_t moves;
  int32_t weights[UR_MOST_PARTS];
  ur_bounds to_come[UR_MOST_PARTS];
  state_set now, next;
} builder;

ur_status ur_ways_refuse(const char *what, double most, ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "this question is too large: it needs more than %.0f %s", most,
              what);
  ur_diag_hint(diag, "count fewer groups, or ones that overlap less, or ask about an earlier turn");
  return UR_ERR_LIMIT;
}

static ur_card_class class_for(const ur_draw_question *question, size_t entry) {
  const ur_want *keep = ur_takes_mulligans(question) ? question->keep : NULL;
  return (ur_card_class){{ur_want_groups_of(question->want, entry), ur_want_groups_of(keep, entry)},
                         0};
}

// Members of earlier groups come first, so that each group is soon complete and can be forgotten.
static int compare_classes(const void *left, const void *right) {
  const ur_card_class *a = left, *b = right;
  for (int i = 0; i < 2; i++)
    if (a->groups[i] != b->groups[i])
      return a->groups[i] >> __builtin_ctzll(a->groups[i] ^ b->groups[i]) & 1 ? -1 : 1;
  return 0;
}

size_t ur_ways_class_of(const ur_ways *ways, size_t entry) {
  ur_card_class sought = class_for(ways->question, entry);
  size_t i = 0;
  while (i < ways->class_count && compare_classes(&ways->classes[i], &sought))
    i++;
  return i;
}

static ur_status sort_into_classes(ur_ways *ways) {
  const ur_deck *deck = ways->question->deck;
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    if (entry->zone != UR_ZONE_MAIN || !entry->count)
      continue;
    size_t number = ur_ways_class_of(ways, i);
    if (number == UR_MOST_CLASSES)
      return ur_ways_refuse("classes of cards", UR_MOST_CLASSES, ways->diag);
    if (number == ways->class_count)
      ways->classes[ways->class_count++] = class_for(ways->question, i);
    ways->classes[number].count += entry->count;
    ways->library += entry->count;
  }
  qsort(ways->classes, ways->class_count, sizeof *ways->classes, compare_classes);
  return UR_OK;
}

// Finds what a card of the class weighs, and adds `copies` of it to those still to come.
static void weigh_class(builder *b, uint64_t groups, int64_t copies) {
  for (size_t i = 0; i < b->want->part_count; i++) {
    int32_t weight = b->weights[i] = ur_want_weight(&b->want->parts[i], groups);
    *(weight < 0 ? &b->to_come[i].low : &b->to_come[i].high) += weight * copies;
  }
}

static ur_status reach(uint32_t *out, builder *b, const progress *state, uint32_t cards) {
  state_set *set = &b->next;
  size_t number = ur_row_set_find(&set->rows, state->row);
  if (number == MOST_STATES)
    return ur_ways_refuse("kinds of hand at once", MOST_STATES, b->ways->diag);
  if (number < set->fewest.count) {
    if (cards < set->fewest.items[number])
      set->fewest.items[number] = cards;
  } else if (!UR_LIST_PUSH(&set->fewest, cards) || !ur_row_set_add(&set->rows, state->row)) {
    return ur_fail_memory(b->ways->diag);
  }
  *out = (uint32_t)number;
  return UR_OK;
}

static void move_on(builder *b) {
  state_set spent = b->now;
  b->now = b->next;
  b->next = spent;
  ur_row_set_clear(&b->next.rows);
  b->next.fewest.count = 0;
}

static void load_state(progress *out, const state_set *set, size_t number) {
  memcpy(out->row, ur_row_set_at(&set->rows, number), set->rows.width * sizeof(ur_value));
}

static ur_status link_state(uint32_t *next, builder *b, size_t number, uint32_t choices) {
  for (uint32_t held = 0; held < choices; held++) {
    uint32_t cards = b->now.fewest.items[number] + held;
    next[held] = UR_NO_STATE;
    if (cards > b->most_held)
      continue;
    progress state;
    load_state(&state, &b->now, number);
    for (size_t i = 0; i < b->want->part_count; i++)
      state.slots[i] += b->weights[i] * (int32_t)held;
    ur_progress_settle(state.slots, b->want, b->to_come);
    UR_TRY(reach(&next[held], b, &state, cards));
  }
  return UR_OK;
}

static ur_status link_stage(ur_want_stage *stage, builder *b, uint32_t copies) {
  stage->state_count = b->now.rows.count;
  stage->choices = 1 + (copies < b->most_held ? copies : b->most_held);
  size_t moves = stage->state_count * stage->choices;
  if ((b->moves += moves) > MOST_MOVES)
    return ur_ways_refuse("steps between kinds of hand", MOST_MOVES, b->ways->diag);
  stage->next = ur_arena_array(&b->ways->arena, moves, sizeof *stage->next);
  if (!stage->next)
    return ur_fail_memory(b->ways->diag);
  for (size_t i = 0; i < stage->state_count; i++) {
    if (i % 1024 == 0)
      UR_TRY(ur_host_poll(b->ways->host, (ur_work){.task = "sorting hands"}, b->ways->diag));
    UR_TRY(link_state(stage->next + i * stage->choices, b, i, stage->choices));
  }
  move_on(b);
  return UR_OK;
}

static ur_status link_stages(builder *b, int which, uint32_t turn) {
  ur_ways *ways = b->ways;
  ur_want_machine *machine = &ways->machines[which];
  progress state = {{0}};
  uint32_t first;
  ur_progress_start(state.slots, b->want, turn);
  UR_TRY(reach(&first, b, &state, 0));
  move_on(b);
  for (size_t i = 0; i < ways->class_count; i++)
    weigh_class(b, ways->classes[i].groups[which], ways->classes[i].count);
  for (size_t i = 0; i < ways->class_count; i++) {
    weigh_class(b, ways->classes[i].groups[which], -(int64_t)ways->classes[i].count);
    UR_TRY(link_stage(&machine->stages[i], b, ways->classes[i].count));
  }
  size_t count = machine->stages[ways->class_count].state_count = b->now.rows.count;
  if (!(machine->verdicts = ur_arena_alloc(&ways->arena, count)))
    return ur_fail_memory(ways->diag);
  for (size_t i = 0; i < count; i++) {
    load_state(&state, &b->now, i);
    machine->verdicts[i] = (uint8_t)ur_progress_verdict(state.slots, b->want);
  }
  return UR_OK;
}

static ur_status build_machine(ur_ways *ways, int which, const ur_want *want, uint32_t turn) {
  if (!want) {
    ur_want *always = ur_arena_alloc(&ways->arena, sizeof *always);
    if (!always)
      return ur_fail_memory(ways->diag);
    always->parts[always->part_count++].constant = 1;
    want = always;
  }
  builder b = {.ways = ways, .want = want};
  b.most_held = ways->opening + (which == UR_OF_WANT ? ways->draws : 0);
  b.now.rows.width = b.next.rows.width = (want->part_count - 1) / SLOTS_IN_VALUE + 1;
  ur_status status = link_stages(&b, which, turn);
  ur_row_set_release(&b.now.rows);
  ur_row_set_release(&b.next.rows);
  UR_LIST_FREE(&b.now.fewest);
  UR_LIST_FREE(&b.next.fewest);
  return status;
}

static ur_status tabulate_binomials(ur_ways *ways, mpz_t value) {
  mpz_bin_uiui(value, ways->library,
               ways->draws < ways->library / 2 ? ways->draws : ways->library / 2);
  ways->limbs = mpz_size(value) < 2 ? 2 : mpz_size(value);
  for (size_t i = 0; i < ways->class_count; i++) {
    if (ur_ways_table_limbs(ways, i + 1) > MOST_TABLE_LIMBS)
      return ur_ways_refuse("bytes for one table", MOST_TABLE_LIMBS * 8.0, ways->diag);
    mp_limb_t *cell = ways->binomials[i] =
        ur_arena_array(&ways->arena, (ways->opening + 1) * ur_ways_row_limbs(ways), sizeof *cell);
    if (!cell)
      return ur_fail_memory(ways->diag);
    uint32_t count = ways->classes[i].count;
    for (uint32_t aside = 0; aside <= ways->opening && aside <= count; aside++)
      for (uint32_t drawn = 0; drawn <= ways->draws; drawn++, cell += ways->limbs) {
        mpz_bin_uiui(value, count - aside, drawn);
        memcpy(cell, mpz_limbs_read(value), mpz_size(value) * sizeof *cell);
      }
  }
  return UR_OK;
}

ur_status ur_ways_new(ur_ways **out, const ur_draw_question *question, uint32_t turn,
                      const ur_host *host, ur_diag *diag) {
  ur_ways *ways = *out = calloc(1, sizeof *ways);
  if (!ways)
    return ur_fail_memory(diag);
  ways->question = question;
  ways->host = host;
  ways->diag = diag;
  UR_TRY(sort_into_classes(ways));
  ways->opening = ur_takes_mulligans(question) ? UR_OPENING_HAND : 0;
  ways->draws = ur_cards_seen(ways->library, turn, question->on_draw) - ways->opening;
  UR_TRY(build_machine(ways, UR_OF_WANT, question->want, turn));
  if (ways->opening)
    UR_TRY(build_machine(ways, UR_OF_KEEP, question->keep, 1));
  mpz_t value;
  mpz_init(value);
  ur_status status = tabulate_binomials(ways, value);
  mpz_clear(value);
  return status;
}

void ur_ways_free(ur_ways *ways) {
  if (ways)
    ur_arena_release(&ways->arena);
  free(ways);
}

// Adds `factor` times each of `count` numbers to those at `out`. The results are known to fit.
static void add_multiples(mp_limb_t *out, const mp_limb_t *in, size_t count,
                          const mp_limb_t *factor, size_t limbs) {
  const mp_limb_t *end = in + count * limbs;
  if (limbs == 2) {
    ur_u128 wide_factor = (ur_u128)factor[1] << 64 | factor[0];
    for (; in < end; in += 2, out += 2) {
      ur_u128 sum = ((ur_u128)out[1] << 64 | out[0]) + ((ur_u128)in[1] << 64 | in[0]) * wide_factor;
      out[0] = (mp_limb_t)sum;
      out[1] = (mp_limb_t)(sum >> 64);
    }
  }
  for (; in < end; in += limbs, out += limbs)
    for (size_t i = 0; i < limbs; i++)
      if (factor[i])
        mpn_addmul_1(out + i, in, (mp_size_t)(limbs - i), factor[i]);
}

void ur_ways_advance(mp_limb_t *out, const ur_ways *ways, size_t stage, const mp_limb_t *table,
                     uint32_t aside, uint32_t held) {
  const ur_want_stage *from = &ways->machines[UR_OF_WANT].stages[stage];
  size_t row = ur_ways_row_limbs(ways), limbs = ways->limbs;
  const mp_limb_t *binomials = ways->binomials[stage] + aside * row;
  uint32_t left = ways->classes[stage].count - aside;
  memset(out, 0, ur_ways_table_limbs(ways, stage + 1) * sizeof *out);
  for (size_t state = 0; state < from->state_count; state++, table += row) {
    size_t fewest = 0;
    while (fewest <= ways->draws && mpn_zero_p(table + fewest * limbs, (mp_size_t)limbs))
      fewest++;
    // A state that has any ways is within the limit on cards, so each move here exists.
    const uint32_t *next = from->next + state * from->choices + held;
    for (size_t drawn = 0; drawn <= left && fewest + drawn <= ways->draws; drawn++)
      add_multiples(out + next[drawn] * row + (fewest + drawn) * limbs, table + fewest * limbs,
                    ways->draws + 1 - fewest - drawn, binomials + drawn * limbs, limbs);
  }
}

ur_status ur_ways_wanted(mpz_t out, const ur_ways *ways, const mp_limb_t *table, uint32_t draws) {
  const ur_want_machine *machine = &ways->machines[UR_OF_WANT];
  mpz_set_ui(out, 0);
  for (size_t i = 0; i < machine->stages[ways->class_count].state_count; i++) {
    if (machine->verdicts[i] == UR_WANT_FAILS)
      continue;
    mpz_t cell;
    mpz_roinit_n(cell, table + i * ur_ways_row_limbs(ways) + draws * ways->limbs,
                 (mp_size_t)ways->limbs);
    if (machine->verdicts[i] == UR_WANT_UNDEFINED && mpz_sgn(cell))
      return ur_want_fail_undefined(ways->question->want, ways->diag);
    mpz_add(out, out, cell);
  }
  return UR_OK;
}
