// Tells a card's own keywords from text that only mentions or grants one.
#include "cards/combat/board_words.h"

static void list_rule(ur_traits *traits, ur_span rule) {
  ur_buf_printf(&traits->not_modelled, "%.*s\n", (int)rule.length, ur_span_text(rule));
}

// Reminder text ends a line, in brackets.
static ur_span without_reminder(ur_span line) {
  line = ur_span_trim(line);
  if (line.length && ur_span_at(line, line.length - 1) == ')')
    for (uint32_t at = line.length; at-- > 0;)
      if (ur_span_at(line, at) == '(')
        return ur_span_trim(ur_span_slice(line, 0, at));
  return line;
}

// A list of keywords has no final stop, and nothing that brings in a cost, a mode or a condition.
static bool is_sentence(ur_span line) {
  for (uint32_t at = 0; at < line.length; at++)
    if (strchr(".:\"|", ur_span_at(line, at)) || ur_span_starts(ur_span_from(line, at), "—") ||
        ur_span_starts(ur_span_from(line, at), "•"))
      return true;
  return false;
}

// A sentence counts only for the keywords that it begins with: "Flying, ward—Pay 2 life."
static void read_rule(ur_traits *traits, ur_span line) {
  bool is_prose = is_sentence(line), after_protection = false;
  while (line.length) {
    uint32_t end = 0;
    while (end < line.length && !strchr(",;", ur_span_at(line, end)))
      end++;
    ur_span part = ur_span_trim(ur_span_slice(line, 0, end));
    bool goes_on =
        after_protection && (ur_span_starts(part, "from ") || ur_span_starts(part, "and from "));
    after_protection = goes_on || ur_span_starts(part, "protection ");
    if (!ur_traits_add_keyword(traits, part, goes_on)) {
      list_rule(traits, is_prose ? line : part);
      if (is_prose)
        return;
    }
    line = ur_span_trim(ur_span_from(line, end + (end < line.length)));
  }
}

// What follows such a line holds only at some level, or is on another face.
static bool ends_own_rules(ur_span line) {
  return ur_span_is(line, "//") ||
         (ur_span_starts(line, "LEVEL ") && ur_is_digit(ur_span_at(line, 6)));
}

void ur_traits_of_card(ur_traits *traits, const ur_card *card) {
  ur_source source = {.name = card->name, .text = card->text, .length = strlen(card->text)};
  bool is_own = true;
  const char *where = "";
  traits->colours |= card->colours;
  for (ur_span text = ur_span_all(&source); text.length;) {
    ur_span line = without_reminder(ur_span_take_line(&text));
    is_own &= !ends_own_rules(line);
    if (is_own)
      read_rule(traits, line);
    else if (ur_span_is(line, "//"))
      where = "on its other face: ";
    else if (line.length)
      ur_buf_printf(&traits->not_modelled, "%s%.*s\n", where, (int)line.length, ur_span_text(line));
  }
}
