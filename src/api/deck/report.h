// The parts of the command "deck". Each adds its members to the query's answer.
#ifndef UR_API_DECK_REPORT_H
#define UR_API_DECK_REPORT_H

#include "api/options.h"
#include "cards/deck/draws.h"

typedef struct {
  ur_query *query;
  ur_card_index *index;
  ur_draw_question question; // It holds the deck.
} ur_deck_report;

// summary.c

// The format, the sizes, the commanders and the unknown cards.
ur_status ur_deck_add_heading(const ur_deck_report *report);

// "entries": the list as it was read, in every zone, with what the data says of each card.
void ur_deck_add_entries(const ur_deck_report *report);

// "colours", "types" and "curve", of the library's known cards.
void ur_deck_add_makeup(const ur_deck_report *report);

// chances.c

// "cards": each card of the library, with its chance of being drawn by each turn.
void ur_deck_add_drawn(const ur_deck_report *report);

// "casting" for each known spell, in the deck itself and in `count` variants of it.
ur_status ur_deck_add_casting(const ur_deck_report *report, const ur_deck *variants, size_t count);

// The want's chance for `deck`: "by_turn", and with --turn, that turn's chance. With --keep,
// "mulligans".
ur_status ur_deck_add_odds(ur_node *parent, const ur_deck_report *report, const ur_deck *deck);

// vary.c, hands.c

ur_status ur_deck_add_variants(const ur_deck_report *report);
ur_status ur_deck_add_hands(const ur_deck_report *report);

// files.c

// Refuses a bad -o before any work is done.
ur_status ur_deck_check_file(const ur_deck_report *report);
bool ur_deck_file_is_chart(const ur_query *query);

// A chart is drawn from the finished answer.
ur_status ur_deck_write_file(const ur_deck_report *report);

#endif
