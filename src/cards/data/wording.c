#include "cards/data/wording.h"

#include "base/list.h"
#include "base/span.h"

enum { ALL_COLOURS = UR_COLOURLESS - 1, LONGEST_KEYWORD = 40 };

typedef struct {
  const char *start, *end;
} phrase;

static phrase whole(const char *text) { return (phrase){text, text + strlen(text)}; }

// Where `words` first stand, in either case and not within longer words; else NULL.
static const char *find(phrase in, const char *words) {
  size_t length = strlen(words);
  for (const char *at = in.start; (size_t)(in.end - at) >= length; at++) {
    size_t same = 0;
    while (same < length && ur_lower(at[same]) == ur_lower(words[same]))
      same++;
    if (same == length && (at == in.start || !ur_is_letter(at[-1]) || !ur_is_letter(*words)) &&
        (!ur_is_letter(at[length]) || !ur_is_letter(words[length - 1])))
      return at;
  }
  return NULL;
}

static phrase before(phrase in, const char *words) {
  const char *at = find(in, words);
  return (phrase){in.start, at ? at : in.end};
}

// Takes from *text up to the first of `stops`, and steps over that.
static phrase take(const char **text, const char *stops) {
  phrase taken = {*text, *text + strcspn(*text, stops)};
  *text = taken.end + (*taken.end != 0);
  return taken;
}

static phrase trimmed(phrase in) {
  while (in.start < in.end && ur_is_space(*in.start))
    in.start++;
  while (in.start < in.end && ur_is_space(in.end[-1]))
    in.end--;
  return in;
}

unsigned ur_wording_mana_bit(char letter) {
  static const char letters[] = "WUBRGC";
  const char *at = letter ? strchr(letters, letter) : NULL;
  return at ? 1U << (at - letters) : 0;
}

bool ur_wording_has_type(const char *type_line, const char *type) {
  return find(before(whole(type_line), "—"), type) != NULL;
}

unsigned ur_wording_land_colours(const char *type_line) {
  static const char *const types[] = {"Plains", "Island", "Swamp", "Mountain", "Forest"};
  unsigned colours = 0;
  if (ur_wording_has_type(type_line, "Land"))
    for (size_t i = 0; i < UR_COUNT_OF(types); i++)
      colours |= find(whole(type_line), types[i]) ? 1U << i : 0;
  return colours;
}

static unsigned symbols_in(phrase in) {
  unsigned mana = 0;
  bool is_reminder = false, is_symbol = false;
  for (const char *at = in.start; at < in.end; at++) {
    is_reminder = *at == '(' || (is_reminder && *at != ')');
    is_symbol = *at == '{' || (is_symbol && *at != '}');
    mana |= is_symbol && !is_reminder ? ur_wording_mana_bit(*at) : 0;
  }
  return mana;
}

unsigned ur_wording_colours(const char *text) { return symbols_in(whole(text)) & ALL_COLOURS; }

double ur_wording_mana_value(const char *mana_cost) {
  double total = 0;
  for (const char *at = mana_cost; (at = strchr(at, '{'));) {
    at++;
    if (ur_is_digit(*at))
      total += (double)strtoul(at, NULL, 10);
    else if (*at == 'H')
      total += 0.5;
    else if (!strchr("XYZ", *at))
      total += 1;
  }
  return total;
}

unsigned ur_wording_makes(const char *text) {
  unsigned mana = 0;
  while (*text) {
    phrase sentence = take(&text, ".\n");
    const char *verb = find(sentence, "add");
    sentence.start = verb ? verb : find(sentence, "adds");
    if (!sentence.start)
      continue;
    sentence = before(before(sentence, "for each"), "where");
    unsigned named = symbols_in(sentence);
    mana |= named;
    if (!find(sentence, "mana"))
      continue;
    if (find(sentence, "type"))
      mana |= ALL_COLOURS | UR_COLOURLESS;
    else if (find(sentence, "color") || find(sentence, "colors"))
      mana |= ALL_COLOURS;
  }
  return mana;
}

ur_land_entry ur_wording_entry(const char *text) {
  while (*text) {
    phrase sentence = take(&text, ".\n");
    if (!find(sentence, "enters tapped") && !find(sentence, "enters the battlefield tapped") &&
        !find(sentence, "comes into play tapped"))
      continue;
    return find(sentence, "unless") || find(sentence, "if") ? UR_MAY_ENTER_TAPPED
                                                            : UR_ENTERS_TAPPED;
  }
  return UR_ENTERS_UNTAPPED;
}

void ur_wording_add_keyword(ur_buf *list, const char *keyword, size_t length) {
  if (!length || length > LONGEST_KEYWORD || memchr(keyword, ',', length))
    return;
  char entry[LONGEST_KEYWORD + 3] = ",";
  for (size_t i = 0; i < length; i++)
    entry[i + 1] = ur_lower(keyword[i]);
  entry[length + 1] = ',';
  if (!list->text ||
      (strncmp(list->text, entry + 1, length + 1) != 0 && !strstr(list->text, entry)))
    ur_buf_puts(list, entry + 1);
}

// Adds the keyword that starts `part`, without its cost, number or object.
static void add_keyword_of(ur_buf *list, phrase part) {
  static const char *const objects[] = {"from", "for", "with", "onto", "a", "an", "X", "and", "or"};
  part = trimmed(part);
  const char *end = part.start;
  while (end < part.end && (ur_is_letter(*end) || strchr(" -'", *end)))
    end++;
  part.end = end;
  for (size_t i = 0; i < UR_COUNT_OF(objects); i++)
    part = before(part, objects[i]);
  if (find(part, "enchant") == part.start || find(part, "equip") == part.start)
    part = before(part, " ");
  part = trimmed(part);
  size_t length = (size_t)(part.end - part.start);
  if (length < 4 || !strncmp(part.start, "LEVEL", 5)) // Chapters and levels head lines too.
    return;
  ur_wording_add_keyword(list, part.start, length);
  if (memcmp(part.end - 4, "walk", 4) == 0)
    ur_wording_add_keyword(list, "landwalk", strlen("landwalk"));
  if (length > 7 && memcmp(part.end - 7, "cycling", 7) == 0)
    ur_wording_add_keyword(list, "cycling", strlen("cycling"));
}

static size_t count_words(phrase in) {
  size_t count = 1;
  for (const char *at = in.start; at < in.end; at++)
    count += *at == ' ';
  return count;
}

// A line of keywords is no sentence: it has no final stop, or is a word or two before a dash.
static void add_keywords_of(ur_buf *list, phrase line) {
  line = trimmed(before(line, "("));
  phrase head = trimmed(before(line, "—"));
  if (head.end == head.start || strchr(".\":", head.end[-1]) || find(head, "choose") ||
      (head.end != line.end && count_words(head) > 2))
    return;
  for (const char *at = head.start; at < head.end;) {
    phrase part = take(&at, ",;\n");
    part.end = part.end < head.end ? part.end : head.end;
    add_keyword_of(list, part);
    if (find(part, "enchant") || find(part, "partner with")) // Their objects can hold commas.
      return;
  }
}

void ur_wording_keywords(ur_buf *list, const char *text) {
  while (*text)
    add_keywords_of(list, take(&text, "\n"));
}
