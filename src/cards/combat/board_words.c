#include "cards/combat/board_words.h"

#include <stdio.h>

#include "base/suggest.h"
#include "cards/combat/board.h"

enum { ALL_COLOURS = UR_WHITE | UR_BLUE | UR_BLACK | UR_RED | UR_GREEN };

typedef enum { ABILITY, COLOUR, MARK, PROTECTION, FILLER, NOT_MODELLED } word_kind;

typedef struct {
  const char *text;
  word_kind kind;
  unsigned bit;
} known_word;

// clang-format off
#define LISTED(text) {text, NOT_MODELLED, 0}

static const known_word known_words[] = {
  {"white", COLOUR, UR_WHITE}, {"blue", COLOUR, UR_BLUE}, {"black", COLOUR, UR_BLACK},
  {"red", COLOUR, UR_RED}, {"green", COLOUR, UR_GREEN},
  {"flying", ABILITY, UR_FLYING}, {"reach", ABILITY, UR_REACH},
  {"vigilance", ABILITY, UR_VIGILANCE}, {"trample", ABILITY, UR_TRAMPLE},
  {"first strike", ABILITY, UR_FIRST_STRIKE}, {"double strike", ABILITY, UR_DOUBLE_STRIKE},
  {"deathtouch", ABILITY, UR_DEATHTOUCH}, {"lifelink", ABILITY, UR_LIFELINK},
  {"menace", ABILITY, UR_MENACE}, {"defender", ABILITY, UR_CANNOT_ATTACK},
  {"indestructible", ABILITY, UR_INDESTRUCTIBLE},
  {"protection", PROTECTION, 0}, {"pro", PROTECTION, 0},
  {"tapped", MARK, UR_IS_TAPPED}, {"sick", MARK, UR_IS_SICK}, {"summoning sick", MARK, UR_IS_SICK},
  {"attacking", MARK, UR_IS_ATTACKING}, {"haste", MARK, UR_HAS_HASTE},
  {"and", FILLER, 0}, {"with", FILLER, 0}, {"untapped", FILLER, 0}, {"colourless", FILLER, 0},
  {"colorless", FILLER, 0}, {"creature", FILLER, 0}, {"token", FILLER, 0}, {"tokens", FILLER, 0},
  LISTED("afflict"), LISTED("annihilator"), LISTED("banding"), LISTED("battle cry"),
  LISTED("bushido"), LISTED("changeling"), LISTED("decayed"), LISTED("exalted"), LISTED("fear"),
  LISTED("flanking"), LISTED("flash"), LISTED("forestwalk"), LISTED("hexproof"),
  LISTED("horsemanship"), LISTED("infect"), LISTED("intimidate"), LISTED("islandwalk"),
  LISTED("melee"), LISTED("mentor"), LISTED("mountainwalk"), LISTED("persist"),
  LISTED("plainswalk"), LISTED("prowess"), LISTED("rampage"), LISTED("regenerate"),
  LISTED("shadow"), LISTED("shroud"), LISTED("skulk"), LISTED("swampwalk"), LISTED("toxic"),
  LISTED("training"), LISTED("unblockable"), LISTED("undying"), LISTED("ward"), LISTED("wither"),
};

static const char *const every_colour[] = {
  "all colors", "all colours", "each color", "each colour",
};
// clang-format on

static ur_span skip_gaps(ur_span text) {
  return ur_span_from(text, ur_span_skip(text, 0, UR_WORD_GAPS "."));
}

static uint32_t word_end(ur_span text, uint32_t at) {
  while (at < text.length && !strchr(UR_WORD_GAPS, ur_span_at(text, at)))
    at++;
  return at;
}

// Takes `phrase`, and the gaps after it, off *text. Its spaces may be hyphens, or be left out.
static bool take(ur_span *text, const char *phrase) {
  uint32_t at = 0;
  for (; *phrase; phrase++) {
    if (*phrase == ' ')
      at = ur_span_skip(*text, at, " \t-_");
    else if (ur_lower(ur_span_at(*text, at++)) != *phrase)
      return false;
  }
  if (ur_is_letter(ur_span_at(*text, at)))
    return false;
  *text = skip_gaps(ur_span_from(*text, at));
  return true;
}

static const known_word *take_known(ur_span *text) {
  for (size_t i = 0; i < UR_COUNT_OF(known_words); i++)
    if (take(text, known_words[i].text))
      return &known_words[i];
  return NULL;
}

// 0, with nothing taken, if no colour comes next.
static unsigned take_colours(ur_span *text) {
  for (size_t i = 0; i < UR_COUNT_OF(every_colour); i++)
    if (take(text, every_colour[i]))
      return ALL_COLOURS;
  ur_span rest = *text;
  const known_word *word = take_known(&rest);
  if (!word || word->kind != COLOUR)
    return 0;
  *text = rest;
  return word->bit;
}

// colours = ["and"] ["from"] COLOUR {["and"] ["from"] COLOUR}
// The last needs one of the two words: in "from red, blue", blue might be the creature's colour.
static ur_status take_protection(unsigned *out, ur_span *text, ur_diag *diag) {
  unsigned colours = 0;
  ur_span doubtful = UR_NOWHERE;
  for (;;) {
    ur_span rest = *text;
    bool has_and = take(&rest, "and"), has_from = take(&rest, "from");
    ur_span word = ur_span_slice(rest, 0, word_end(rest, 0));
    unsigned next = take_colours(&rest);
    if (!next && (has_from || !colours))
      return UR_FAIL(diag, UR_ERR_INPUT, word,
                     "protection must be from white, blue, black, red, green or all colours");
    if (!next)
      break;
    doubtful = colours && !has_and && !has_from ? word : UR_NOWHERE;
    colours |= next;
    *text = rest;
  }
  if (doubtful.source) {
    ur_diag_set(diag, doubtful, "'%.*s' may be the creature's colour or a second protection",
                UR_QUOTED(doubtful));
    ur_diag_hint(diag, "put its own colour before 'protection', and join protections with 'and'");
    return UR_ERR_INPUT;
  }
  *out |= colours;
  return UR_OK;
}

static ur_status fail_unknown(ur_span text, ur_diag *diag) {
  ur_span word = ur_span_slice(text, 0, word_end(text, 0));
  ur_span pair = ur_span_slice(text, 0, word_end(text, ur_span_skip(text, word.length, " -")));
  ur_diag_set(diag, word, "'%.*s' is not an ability, a colour or a state", UR_QUOTED(word));
  ur_diag_hint(diag, "a label goes before the size, or in double quotes");
  const ur_span tries[] = {pair, word};
  ur_suggestion best = {0};
  for (size_t i = 0; i < UR_COUNT_OF(tries); i++) {
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", UR_QUOTED(tries[i]));
    for (char *c = typed; *c; c++)
      *c = ur_lower(*c);
    ur_suggestion near = {.typed = typed};
    for (size_t k = 0; k < UR_COUNT_OF(known_words); k++)
      ur_suggest_offer(&near, known_words[k].text);
    if (near.best && (!best.best || near.distance < best.distance))
      best = (ur_suggestion){.best = near.best, .distance = near.distance};
  }
  ur_suggest_hint(&best, diag);
  return UR_ERR_INPUT;
}

// Such a keyword may have a number: "toxic 2".
static void list_keyword(ur_traits *traits, const char *keyword, ur_span *rest) {
  uint32_t digits = ur_span_skip_digits(*rest, 0);
  ur_buf_printf(&traits->not_modelled, "%s%s%.*s\n", keyword, digits ? " " : "", (int)digits,
                ur_span_text(*rest));
  *rest = skip_gaps(ur_span_from(*rest, digits));
}

ur_status ur_traits_read(ur_traits *traits, ur_span words, ur_diag *diag) {
  for (words = skip_gaps(words); words.length;) {
    const known_word *word = take_known(&words);
    if (!word)
      return fail_unknown(words, diag);
    switch (word->kind) {
    case ABILITY: traits->abilities |= word->bit; break;
    case COLOUR: traits->colours |= word->bit; break;
    case MARK: traits->marks |= word->bit; break;
    case PROTECTION: UR_TRY(take_protection(&traits->protection, &words, diag)); break;
    case NOT_MODELLED: list_keyword(traits, word->text, &words); break;
    case FILLER: break;
    }
  }
  return UR_OK;
}

bool ur_traits_are_all(ur_span text) {
  ur_traits traits = {0};
  ur_status status = ur_traits_read(&traits, text, NULL);
  ur_buf_free(&traits.not_modelled);
  return status == UR_OK;
}

static bool is_near_ability(ur_span word) {
  char typed[64];
  snprintf(typed, sizeof typed, "%.*s", UR_QUOTED(word));
  ur_suggestion near = {.typed = typed};
  for (size_t i = 0; i < UR_COUNT_OF(known_words); i++)
    if (known_words[i].kind == ABILITY || known_words[i].kind == MARK)
      ur_suggest_offer(&near, known_words[i].text);
  return near.best && ur_lower(typed[0]) == near.best[0];
}

bool ur_traits_are_among(ur_span text) {
  for (text = skip_gaps(text); text.length;) {
    const known_word *word = take_known(&text);
    if (word ? word->kind != FILLER : is_near_ability(ur_span_slice(text, 0, word_end(text, 0))))
      return true;
    if (!word)
      text = skip_gaps(ur_span_from(text, word_end(text, 0)));
  }
  return false;
}

bool ur_traits_add_keyword(ur_traits *traits, ur_span keyword, bool goes_on) {
  unsigned colours = 0;
  if (goes_on || take(&keyword, "protection")) {
    if (take_protection(&colours, &keyword, NULL) != UR_OK || keyword.length)
      return false;
    traits->protection |= colours;
    return true;
  }
  const known_word *word = take_known(&keyword);
  if (!word || keyword.length)
    return false;
  if (word->kind == ABILITY)
    traits->abilities |= word->bit;
  else if (word->kind == MARK && word->bit == UR_HAS_HASTE)
    traits->marks |= word->bit;
  else
    return false;
  return true;
}

static void describe_set(ur_buf *out, const char **gap, const char *prefix, word_kind kind,
                         unsigned set) {
  for (size_t i = 0; i < UR_COUNT_OF(known_words); i++) {
    if (known_words[i].kind == kind && (known_words[i].bit & set)) {
      ur_buf_printf(out, "%s%s%s", *gap, prefix, known_words[i].text);
      *gap = ", ";
    }
  }
}

void ur_creature_describe(ur_buf *out, const ur_creature *creature) {
  const char *gap = " ";
  ur_buf_printf(out, "%d/%d", creature->power, creature->toughness);
  describe_set(out, &gap, "", COLOUR, creature->colours);
  describe_set(out, &gap, "", ABILITY, creature->abilities);
  describe_set(out, &gap, "protection from ", COLOUR, creature->protection);
}
