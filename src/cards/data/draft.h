// A card as a data file gives it, with the gaps that it leaves.
#ifndef UR_CARDS_DATA_DRAFT_H
#define UR_CARDS_DATA_DRAFT_H

#include "base/host.h"
#include "cards/card.h"

enum { UR_MAX_FACES = 8 };

typedef struct {
  bool is_given;
  unsigned set;
} ur_given_colours;

// Text that was not given is NULL.
typedef struct {
  const char *name, *type_line, *mana_cost, *text, *power, *toughness;
  ur_given_colours colours;
} ur_card_face;

typedef struct {
  ur_card_face whole; // The only face, when `faces` is empty.
  ur_card_face faces[UR_MAX_FACES];
  size_t face_count;
  const char *layout;   // As Scryfall names it.
  const char *keywords; // As in ur_card.
  bool lacks_keywords;  // The text may have more of them.
  bool has_mana_value, is_novelty;
  double mana_value;
  ur_given_colours identity, makes;
} ur_card_draft;

// Of cards with one name, the first of the best rank is kept.
typedef enum { UR_RANK_REAL, UR_RANK_NOVELTY, UR_RANK_REVERSIBLE, UR_RANK_BUILT_IN } ur_card_rank;

typedef struct {
  ur_status (*take)(void *context, const ur_card *card, ur_card_rank rank, ur_diag *diag);
  void *context;
  const ur_host *host;
} ur_card_sink;

// Works out what was not given, and passes the card on, unless it is a token or the like.
ur_status ur_card_draft_finish(const ur_card_draft *draft, const ur_card_sink *sink, ur_diag *diag);

#endif
