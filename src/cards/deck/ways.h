// Counts the ways to draw cards that meet a condition. Cards that the conditions cannot tell apart
// form a class. The classes are taken in order, and each moves the condition from one state to
// another according to how many of its cards are held.
#ifndef UR_CARDS_DECK_WAYS_H
#define UR_CARDS_DECK_WAYS_H

#include "cards/deck/draws.h"
#include "cards/deck/formula.h"

enum { UR_MOST_CLASSES = 256 };
enum { UR_OF_WANT, UR_OF_KEEP };

typedef struct {
  uint64_t groups[2]; // Indexed by UR_OF_WANT and UR_OF_KEEP.
  uint32_t count;
} ur_card_class;

// The states of a condition before one class. The first stage has one.
typedef struct {
  size_t state_count;
  uint32_t choices; // From 0 to choices - 1 of the class may be held.
  uint32_t *next;   // [state * choices + held]; UR_NO_STATE where no hand is that large.
} ur_want_stage;

#define UR_NO_STATE UINT32_MAX

typedef struct {
  ur_want_stage stages[UR_MOST_CLASSES + 1];
  uint8_t *verdicts; // For each state of the last stage.
} ur_want_machine;

// A table has, for each state of a stage and each number of draws from 0 to `draws`, a count of
// ways in `limbs` limbs.
typedef struct {
  const ur_draw_question *question;
  ur_card_class classes[UR_MOST_CLASSES]; // Cards that nothing counts are last.
  size_t class_count;
  uint32_t library, opening, draws;
  size_t limbs;
  ur_want_machine machines[2];
  mp_limb_t *binomials[UR_MOST_CLASSES]; // For each class, a row for each number set aside.
  ur_arena arena;
  const ur_host *host;
  ur_diag *diag;
} ur_ways;

static inline bool ur_takes_mulligans(const ur_draw_question *question) {
  return question->keep && question->least_hand < UR_OPENING_HAND;
}

ur_status ur_draw_question_check(const ur_draw_question *question, ur_diag *diag);

// Serves turns up to `turn`, which is also that word's value. With mulligans, the opening hand is
// set aside and is not among the draws. The caller frees *out, even on failure.
ur_status ur_ways_new(ur_ways **out, const ur_draw_question *question, uint32_t turn,
                      const ur_host *host, ur_diag *diag);
void ur_ways_free(ur_ways *ways);

ur_status ur_ways_refuse(const char *what, double most, ur_diag *diag);

size_t ur_ways_class_of(const ur_ways *ways, size_t entry);

static inline size_t ur_ways_row_limbs(const ur_ways *ways) {
  return (ways->draws + 1) * ways->limbs;
}

static inline size_t ur_ways_table_limbs(const ur_ways *ways, size_t stage) {
  return ways->machines[UR_OF_WANT].stages[stage].state_count * ur_ways_row_limbs(ways);
}

// Fills the next stage's table. `aside` cards of the class cannot be drawn, and `held` are in hand.
void ur_ways_advance(mp_limb_t *out, const ur_ways *ways, size_t stage, const mp_limb_t *table,
                     uint32_t aside, uint32_t held);

// From the last stage's table, the ways in which the want holds after this many draws.
ur_status ur_ways_wanted(mpz_t out, const ur_ways *ways, const mp_limb_t *table, uint32_t draws);

#endif
