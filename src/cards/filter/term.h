// The parts of a parsed search.
#ifndef UR_CARDS_FILTER_TERM_H
#define UR_CARDS_FILTER_TERM_H

#include "base/arena.h"
#include "cards/filter.h"

// A comparison is the set of orders that satisfy it. Only sets can be APART: neither holds the
// other.
enum { UR_ORDER_LESS = 1, UR_ORDER_SAME = 2, UR_ORDER_MORE = 4, UR_ORDER_APART = 8 };

typedef enum {
  UR_STAT_NUMBER,
  UR_STAT_MANA_VALUE,
  UR_STAT_POWER,
  UR_STAT_TOUGHNESS,
  UR_STAT_TOTAL, // Power and toughness together.
} ur_card_stat;

typedef enum { UR_SET_COLOURS, UR_SET_IDENTITY, UR_SET_MAKES } ur_card_set;

enum { UR_SYMBOL_KINDS = 16 };

// A mana cost as a multiset. A symbol is the set of the characters in it, so {G/W} is {W/G}.
typedef struct {
  unsigned generic, kinds;
  uint64_t symbols[UR_SYMBOL_KINDS];
  unsigned counts[UR_SYMBOL_KINDS];
} ur_symbol_bag;

// Text to look for, in lower case.
typedef struct {
  const char *text;
  size_t length;
  size_t
      rarest; // Where its least common character is: a search skips from one of those to the next.
} ur_phrase;

typedef struct ur_card_term ur_card_term;
typedef bool ur_card_test(const ur_card_term *term, const ur_card *card);

struct ur_card_term {
  ur_card_test *test;
  bool negated;
  ur_card_term *parts, *next; // A group's first part, and the next part of the same group.
  unsigned orders;
  ur_phrase phrase;
  const char *pattern; // Rules text with a `~` in it, or NULL.
  ur_card_stat left, right;
  double number;
  ur_card_set set;
  unsigned colours;
  ur_symbol_bag cost;
};

// `key`, `sign` and `value` as in mv>=3; the value has lost its quotes.
typedef struct {
  ur_span key, sign, value;
} ur_card_clause;

// Fills a zeroed term. *about_name says whether it reads only the name.
ur_status ur_card_term_read(ur_card_term *term, bool *about_name, ur_card_clause clause,
                            ur_arena *arena, ur_diag *diag);

// These fill a zeroed term too. `test` is one of the tests of text, below.
ur_status ur_card_term_text(ur_card_term *term, ur_card_test *test, ur_span text, ur_arena *arena,
                            ur_diag *diag);
ur_status ur_card_term_colours(ur_card_term *term, ur_card_set set, unsigned orders, ur_span value,
                               ur_diag *diag); // `orders` is 0 for a colon.
ur_status ur_card_term_cost(ur_card_term *term, unsigned orders, ur_span value, ur_diag *diag);

ur_status ur_card_term_check_words(const ur_card_term *term, ur_card_index *index,
                                   const ur_host *host, ur_diag *diag);

ur_card_test ur_card_is_named, ur_card_name_has_word, ur_card_name_has_phrase, ur_card_has_type,
    ur_card_has_rules, ur_card_has_text, ur_card_has_keyword;

static inline unsigned ur_order_of(bool has_less, bool has_more) {
  if (has_less)
    return has_more ? UR_ORDER_APART : UR_ORDER_LESS;
  return has_more ? UR_ORDER_MORE : UR_ORDER_SAME;
}

#endif
