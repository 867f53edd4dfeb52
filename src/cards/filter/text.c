// The terms that look for text. They allocate nothing, since they run once for every card.
#include "base/list.h"
#include "base/span.h"
#include "cards/filter/term.h"
#include "cards/index.h"

enum { NAME_ROOM = 1024 };

static const char face_joint[] = " // ";

static bool is_word_part(char c) { return ur_is_letter(c) || ur_is_digit(c) || c & 0x80; }

// Whether `text` begins with `length` bytes of `other`, in either case.
static bool begins(const char *text, const char *other, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (ur_lower(text[i]) != ur_lower(other[i]))
      return false;
  return true;
}

static ur_phrase phrase_of(const char *text, size_t length) {
  static const char commonest_first[] = " etaroinsclduhmpygfw";
  ur_phrase phrase = {text, length, 0};
  size_t best = 0;
  for (size_t i = 0; i < length; i++) {
    const char *known = strchr(commonest_first, text[i]);
    size_t rarity = known ? (size_t)(known - commonest_first) : sizeof commonest_first;
    if (rarity > best) {
      best = rarity;
      phrase.rarest = i;
    }
  }
  return phrase;
}

// The first place at or after `from` where the phrase stands, or NULL.
static const char *find(const char *from, const ur_phrase *phrase) {
  if (!phrase->length)
    return from;
  char rare = phrase->text[phrase->rarest];
  const char either_case[] = {rare, (char)(ur_is_letter(rare) ? rare - 'a' + 'A' : 0), 0};
  for (const char *at = from; (at = strpbrk(at, either_case)); at++)
    if ((size_t)(at - from) >= phrase->rarest &&
        begins(at - phrase->rarest, phrase->text, phrase->length))
      return at - phrase->rarest;
  return NULL;
}

// Text without accents, in `room` if it had any. Folding does not lengthen text fourfold, so the
// buffer never has to grow.
static const char *plain(const char *text, char room[NAME_ROOM]) {
  size_t length = 0;
  bool ascii = true;
  for (; text[length]; length++)
    ascii &= !(text[length] & 0x80);
  if (ascii || length >= NAME_ROOM / 4)
    return text;
  room[0] = 0;
  ur_buf folded = {.text = room, .capacity = NAME_ROOM};
  ur_card_name_fold(&folded, text);
  return room;
}

static size_t face_length(const char *face) {
  const char *joint = strstr(face, face_joint);
  return joint ? (size_t)(joint - face) : strlen(face);
}

static const char *next_face(const char *face) {
  const char *joint = strstr(face, face_joint);
  return joint ? joint + strlen(face_joint) : NULL;
}

// Whether the text up to `end` has just the letters and digits of `word`.
static bool same_letters(const char *text, const char *end, const char *word) {
  for (;; text++, word++) {
    while (text < end && !is_word_part(*text))
      text++;
    while (*word && !is_word_part(*word))
      word++;
    if (text == end || ur_lower(*text) != *word)
      return text == end && !*word;
  }
}

bool ur_card_is_named(const ur_card_term *term, const ur_card *card) {
  char room[NAME_ROOM];
  const char *name = plain(card->name, room);
  if (same_letters(name, name + strlen(name), term->phrase.text))
    return true;
  for (const char *face = name; face; face = next_face(face))
    if (same_letters(face, face + face_length(face), term->phrase.text))
      return true;
  return false;
}

bool ur_card_name_has_phrase(const ur_card_term *term, const ur_card *card) {
  char room[NAME_ROOM];
  return find(plain(card->name, room), &term->phrase) != NULL;
}

// As `begins`, but `text` may have punctuation that `word` leaves out.
static bool begins_loosely(const char *text, const char *word) {
  for (; *word; text++)
    if (ur_lower(*text) == *word)
      word++;
    else if (!*text || *text == ' ' || is_word_part(*text))
      return false;
  return true;
}

bool ur_card_name_has_word(const ur_card_term *term, const ur_card *card) {
  char room[NAME_ROOM];
  for (const char *at = plain(card->name, room); *at; at++)
    if (ur_lower(*at) == term->phrase.text[0] && begins_loosely(at, term->phrase.text))
      return true;
  return false;
}

// Only from the start of a word: an Orc is no sorcery, and a Rat no Pirate.
bool ur_card_has_type(const ur_card_term *term, const ur_card *card) {
  for (const char *at = card->type_line; (at = find(at, &term->phrase)); at++)
    if (at == card->type_line || !ur_is_letter(at[-1]))
      return true;
  return false;
}

bool ur_card_has_keyword(const ur_card_term *term, const ur_card *card) {
  for (const char *at = card->keywords; (at = find(at, &term->phrase)); at++)
    if ((at == card->keywords || at[-1] == ',') && at[term->phrase.length] == ',')
      return true;
  return false;
}

// The length of the longest way in which a card speaks of itself at `text`, or 0.
static size_t self_length(const char *text, const ur_card *card) {
  static const char *const nouns[] = {
      "creature", "spell", "land",    "artifact",     "enchantment", "permanent",
      "card",     "aura",  "vehicle", "saga",         "equipment",   "class",
      "case",     "siege", "battle",  "planeswalker",
  };
  for (const char *face = card->name; face; face = next_face(face)) {
    size_t whole = face_length(face), before_comma = strcspn(face, ",");
    if (begins(text, face, whole))
      return whole;
    if (before_comma < whole && begins(text, face, before_comma))
      return before_comma;
  }
  if (begins(text, "this ", 5))
    for (size_t i = 0; i < UR_COUNT_OF(nouns); i++)
      if (begins(text + 5, nouns[i], strlen(nouns[i])))
        return 5 + strlen(nouns[i]);
  return 0;
}

static bool begins_with_self(const char *text, const char *pattern, const ur_card *card) {
  for (; *pattern; pattern++) {
    size_t length = *pattern == '~' ? self_length(text, card) : ur_lower(*text) == *pattern;
    if (!length)
      return false;
    text += length;
  }
  return true;
}

static bool is_in_reminder(const char *text, const char *at) {
  while (at > text && at[-1] != '(' && at[-1] != ')' && at[-1] != '\n')
    at--;
  return at > text && at[-1] == '(';
}

// Where a pattern might start: any of these bytes, in either case. A card has at most five faces.
typedef struct {
  char bytes[16];
  size_t count;
} initials;

static void add_initial(initials *set, char c) {
  if (set->count + 2 >= sizeof set->bytes)
    return;
  set->bytes[set->count++] = ur_lower(c);
  if (ur_is_letter(c))
    set->bytes[set->count++] = (char)(ur_lower(c) - 'a' + 'A');
}

static initials initials_of(const char *pattern, const ur_card *card) {
  initials set = {0};
  add_initial(&set, *pattern == '~' ? (char)'t' : *pattern); // As in "this creature".
  for (const char *face = card->name; *pattern == '~' && face; face = next_face(face))
    add_initial(&set, *face);
  return set;
}

// For a pattern with a `~`. The phrase is its longest piece without one, which rules out most
// cards.
static bool has_pattern(const ur_card_term *term, const ur_card *card, bool reminders) {
  if (!find(card->text, &term->phrase))
    return false;
  initials starts = initials_of(term->pattern, card);
  for (const char *at = card->text; (at = strpbrk(at, starts.bytes)); at++) {
    bool inside_word = *term->pattern == '~' && at > card->text && is_word_part(at[-1]);
    if (!inside_word && begins_with_self(at, term->pattern, card) &&
        (reminders || !is_in_reminder(card->text, at)))
      return true;
  }
  return false;
}

bool ur_card_has_text(const ur_card_term *term, const ur_card *card) {
  return term->pattern ? has_pattern(term, card, true) : find(card->text, &term->phrase) != NULL;
}

bool ur_card_has_rules(const ur_card_term *term, const ur_card *card) {
  if (term->pattern)
    return has_pattern(term, card, false);
  for (const char *at = card->text; (at = find(at, &term->phrase)); at++)
    if (!is_in_reminder(card->text, at))
      return true;
  return false;
}

static ur_phrase longest_piece(const char *pattern) {
  ur_phrase longest = phrase_of(pattern, 0);
  while (*pattern) {
    size_t length = strcspn(pattern, "~");
    if (length > longest.length)
      longest = phrase_of(pattern, length);
    pattern += length + (pattern[length] == '~');
  }
  return longest;
}

// Rules text keeps its accents and dashes, but its apostrophes are plain.
static void add_lower_case(ur_buf *out, const char *text) {
  for (; *text; text++) {
    char c = ur_lower(*text);
    if (begins(text, "’", strlen("’"))) {
      c = '\'';
      text += strlen("’") - 1;
    }
    ur_buf_add(out, &c, 1);
  }
}

ur_status ur_card_term_text(ur_card_term *term, ur_card_test *test, ur_span text, ur_arena *arena,
                            ur_diag *diag) {
  const char *typed = ur_arena_string(arena, ur_span_text(text), text.length);
  if (!typed)
    return ur_fail_memory(diag);
  bool in_rules = test == ur_card_has_rules || test == ur_card_has_text;
  bool in_name = !in_rules && test != ur_card_has_type && test != ur_card_has_keyword;
  char room[NAME_ROOM];
  ur_buf lower = {0};
  add_lower_case(&lower, in_name ? plain(typed, room) : typed);
  const char *kept =
      lower.failed ? NULL : ur_arena_string(arena, lower.text ? lower.text : "", lower.length);
  ur_buf_free(&lower);
  if (!kept)
    return ur_fail_memory(diag);
  term->test = test;
  term->pattern = in_rules && strchr(kept, '~') ? kept : NULL;
  term->phrase = term->pattern ? longest_piece(kept) : phrase_of(kept, strlen(kept));
  return UR_OK;
}
