// What the board reader's two files share.
#ifndef UR_CARDS_COMBAT_BOARD_READER_H
#define UR_CARDS_COMBAT_BOARD_READER_H

#include "cards/combat/board.h"
#include "cards/combat/board_words.h"

enum { UR_MOST_SIZE = 9999 };

typedef struct {
  ur_board_file *file;
  ur_arena *arena;
  ur_board_cards cards;
  ur_card_index *index; // NULL until a line has a name.
  const ur_host *host;
  ur_diag *diag;
  unsigned side;
  bool has_side[2];
  uint32_t line_number;
} ur_board_reader;

// One line's creature.
typedef struct {
  ur_span line;
  int count;
  bool has_size;
  ur_creature creature; // Its name is NULL if it has neither a label nor a card.
  ur_traits traits;
} ur_board_entry;

static inline ur_span ur_trim_gaps(ur_span text) {
  text = ur_span_from(text, ur_span_skip(text, 0, UR_WORD_GAPS));
  while (text.length && strchr(UR_WORD_GAPS, ur_span_at(text, text.length - 1)))
    text.length--;
  return text;
}

// `what` names it in the error.
ur_status ur_board_read_number(int *out, ur_span text, const char *what, int least, int most,
                               ur_diag *diag);

// The first name that a creature is given stays.
ur_status ur_board_set_name(ur_board_reader *in, ur_board_entry *item, const char *name,
                            size_t length);

// Reads a card's name and any words after it, on a line that has no size.
ur_status ur_board_read_name(ur_board_reader *in, ur_board_entry *item, ur_span text);

// Reads what stands before a size: known words, a card's name or a label.
ur_status ur_board_read_lead(ur_board_reader *in, ur_board_entry *item, ur_span lead);

#endif
