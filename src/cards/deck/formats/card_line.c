// line = ["SB:"] [count] ["[" set "]"] name ["(" set ")" [number]] {mark} ["#" note]
#include "cards/deck/formats/card_line.h"

#include "base/csv.h"

#define TIMES "×"

static ur_span before(ur_span text, uint32_t end) {
  return ur_span_trim(ur_span_slice(text, 0, end));
}

static ur_span after(ur_span text, uint32_t start) {
  return ur_span_trim(ur_span_from(text, start));
}

static char last_of(ur_span text) { return ur_span_at(text, text.length - 1); }

// Where `word` first comes, or the length.
static uint32_t find(ur_span text, const char *word) {
  uint32_t at = 0;
  while (at < text.length && !ur_span_starts(ur_span_from(text, at), word))
    at++;
  return at;
}

static bool ends_word(ur_span text, uint32_t at) {
  return at >= text.length || ur_is_space(ur_span_at(text, at));
}

// Where a times sign that starts at `at` ends; `at` if there is none.
static uint32_t skip_times(ur_span text, uint32_t at) {
  if (ur_span_starts(ur_span_from(text, at), TIMES))
    return at + (uint32_t)strlen(TIMES);
  return at + (ur_lower(ur_span_at(text, at)) == 'x' || ur_span_at(text, at) == '*');
}

// Where the name may start after the digits that end at `end`, or 0 if they are not a count.
static uint32_t skip_count_suffix(ur_span text, uint32_t end) {
  uint32_t sign = ur_span_skip(text, end, " \t");
  uint32_t past = skip_times(text, sign);
  char c = ur_span_at(text, sign);
  char next = ur_span_at(text, past);
  if (past > sign && sign == end && (ends_word(text, past) || (c != 'X' && next != ur_lower(next))))
    return past;
  if (past > sign && c != 'X' && ends_word(text, past)) // A name may start with the word "X".
    return past;
  if ((c == ',' || c == ';') && !ur_is_digit(ur_span_at(text, sign + 1)))
    return sign + 1;
  return ends_word(text, end) ? end : 0;
}

// count = digits [times] | times digits | "(" digits ")" | "[" digits "]"
static ur_status take_count(ur_card_line *line, ur_diag *diag) {
  ur_span text = line->name;
  char first = ur_span_at(text, 0);
  bool is_bracketed = first == '(' || first == '[';
  uint32_t start = is_bracketed || first == '-' ? 1 : skip_times(text, 0);
  uint32_t end = ur_span_skip_digits(text, start);
  if (end == start)
    return UR_OK;
  uint32_t rest = first == '-' ? 0 : skip_count_suffix(text, end);
  if (is_bracketed) {
    end = skip_times(text, end);
    rest = ur_span_at(text, end) == (first == '(' ? ')' : ']') ? end + 1 : 0;
  }
  if (!rest && start && first != '-')
    return UR_OK;
  if (!rest) {
    ur_diag_set(diag, text, "expected a whole number of cards, a space and a name");
    ur_diag_hint(diag, "write it like '4 Island', or start the line with # if it is a note");
    return UR_ERR_INPUT;
  }
  line->has_count = true;
  line->name = after(text, rest);
  ur_span digits = ur_span_slice(text, start, ur_span_skip_digits(text, start));
  return ur_listing_count(&line->count, digits, digits, diag);
}

// "Island x4", and two columns of a spreadsheet.
static ur_status take_final_count(ur_card_line *line, ur_diag *diag) {
  ur_span text = line->name;
  uint32_t start = text.length;
  while (start && ur_is_digit(ur_span_at(text, start - 1)))
    start--;
  if (!start || start == text.length)
    return UR_OK;
  ur_span name = before(text, start);
  uint32_t sign = name.length;
  while (sign && !ends_word(name, sign - 1))
    sign--;
  if (sign && skip_times(name, sign) == name.length)
    name = before(name, sign);
  else if ((last_of(name) == ',' || last_of(name) == ';' || last_of(name) == ':') &&
           !ur_is_digit(ur_span_at(name, name.length - 2))) // Not "Borrowing 100,000".
    name = before(name, name.length - 1);
  else if (ur_span_at(text, start - 1) != '\t')
    return UR_OK;
  line->has_count = true;
  line->name = name;
  return ur_listing_count(&line->count, ur_span_from(text, start), ur_span_from(text, start), diag);
}

// "[THS] Plains" and "[NEO:225] Plains"
static void take_leading_set(ur_card_line *line) {
  uint32_t close = find(line->name, "]");
  if (ur_span_at(line->name, 0) != '[' || close == line->name.length)
    return;
  bool has_number = find(line->name, ":") < close;
  ur_list_style_note(&line->style, has_number ? UR_STYLE_XMAGE : UR_STYLE_WORKSTATION);
  line->name = after(line->name, close + 1);
}

static void take_note(ur_card_line *line) {
  ur_span text = line->name;
  bool in_label = false; // Archidekt's labels have a colour: "^Have, #37d67a^".
  for (uint32_t at = 1; at < text.length; at++) {
    if (ur_span_at(text, at) == '^')
      in_label = !in_label && ur_span_has(ur_span_from(text, at + 1), '^');
    if (in_label || ur_span_at(text, at) != '#' || !ends_word(text, at - 1))
      continue;
    ur_span note = ur_span_from(text, at);
    if (find(note, "!Commander") < note.length) {
      line->part = UR_PART_COMMANDER;
      ur_list_style_note(&line->style, UR_STYLE_DECKSTATS);
    }
    line->name = before(text, at);
    return;
  }
}

static void read_mark(ur_card_line *line, char kind, ur_span inside) {
  ur_deck_part part = kind == '[' ? ur_deck_part_of_categories(inside) : UR_PART_UNKNOWN;
  if ((kind == '*' && ur_span_is(inside, "CMDR")) ||
      (kind == '(' && ur_span_is(inside, "commander")))
    part = UR_PART_COMMANDER;
  if (kind == '*' && ur_span_is(inside, "CMPN"))
    part = UR_PART_COMPANION;
  if (part != UR_PART_UNKNOWN)
    line->part = part;
  if (kind == '^' || ur_span_has(inside, '{'))
    ur_list_style_note(&line->style, UR_STYLE_ARCHIDEKT);
  if (kind == '*' && inside.length == 1)
    ur_list_style_note(&line->style, UR_STYLE_MOXFIELD);
}

// Names have brackets too: "Suit (Used)". Set codes are short, and in one case.
static bool is_set_code(ur_span text) {
  bool has_upper = false;
  bool has_lower = false;
  for (uint32_t i = 0; i < text.length; i++) {
    char c = ur_span_at(text, i);
    if (!ur_is_letter(c) && !ur_is_digit(c) && c != '_' && c != '-')
      return false;
    has_upper |= c != ur_lower(c);
    has_lower |= c >= 'a' && c <= 'z';
  }
  return text.length <= 8 && !(has_upper && has_lower);
}

// mark = "*F*" | "[" categories "]" | "^" label "^" | "<" variant ">" | "(Commander)"
static bool take_mark(ur_card_line *line) {
  static const char closers[] = "*]^>)";
  static const char openers[] = "*[^<(";
  ur_span text = line->name;
  const char *closer = text.length > 2 ? strchr(closers, last_of(text)) : NULL;
  if (!closer || !*closer)
    return false;
  char kind = openers[closer - closers];
  uint32_t open = text.length - 2;
  while (open && !(ur_span_at(text, open) == kind && ends_word(text, open - 1)))
    open--;
  ur_span inside = ur_span_slice(text, open + 1, text.length - 1);
  if (!open || (kind == '(' && !ur_span_is(inside, "commander") && !ur_span_is(inside, "foil")))
    return false;
  read_mark(line, kind, inside);
  line->name = before(text, open);
  return true;
}

// "(ELD) 187", with ManaBox's "F" after it or not, and Workstation's choice of art, "(1)".
static void take_printing(ur_card_line *line) {
  ur_span text = line->name;
  for (uint32_t open = 1; open < text.length; open++) {
    if (ur_span_at(text, open) != '(' || !ends_word(text, open - 1))
      continue;
    uint32_t close = open + find(ur_span_from(text, open), ")");
    if (close == text.length)
      return;
    ur_span rest = after(text, close + 1);
    uint32_t number_end = 0;
    while (!ends_word(rest, number_end))
      number_end++;
    if (is_set_code(ur_span_slice(text, open + 1, close)) && after(rest, number_end).length <= 1) {
      line->name = before(text, open);
      ur_list_style_note(&line->style, UR_STYLE_ARENA);
      return;
    }
  }
}

// "Plains+|ALA|2", where the plus means foil.
static void take_forge_printing(ur_card_line *line) {
  uint32_t bar = find(line->name, "|");
  if (bar < line->name.length)
    ur_list_style_note(&line->style, UR_STYLE_FORGE);
  line->name = before(line->name, bar);
  if (last_of(line->name) == '+')
    line->name = before(line->name, line->name.length - 1);
}

// MD,4,"Name",SET
static ur_status parse_apprentice_row(ur_card_line *line, ur_diag *diag) {
  ur_csv row = {.rest = line->name, .delimiter = ','};
  line->part = ur_deck_part_named(ur_csv_cell(&row));
  ur_span count = ur_csv_cell(&row);
  line->name = ur_csv_cell(&row);
  line->has_count = true;
  line->style = UR_STYLE_APPRENTICE;
  return ur_listing_count(&line->count, count, count, diag);
}

// 4,"Name" or "Name";"4", from a spreadsheet that quotes all text, or every cell.
static bool take_quoted_cells(ur_card_line *line) {
  for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
    ur_csv row = {.rest = line->name, .delimiter = *delimiter};
    ur_span first = ur_csv_cell(&row);
    if (row.row_ended || ur_span_at(row.rest, 0) != '"' || find(row.rest, "!\"") < row.rest.length)
      continue;
    ur_span second = ur_csv_cell(&row);
    bool leads = ur_listing_count(&line->count, first, first, NULL) == UR_OK;
    if (row.row_ended && (leads || ur_listing_count(&line->count, second, second, NULL) == UR_OK)) {
      line->name = leads ? second : first;
      return true;
    }
    line->count = 1;
  }
  return false;
}

// A spreadsheet quotes a name that has a comma. Other quotes are part of the name.
static void unquote(ur_card_line *line) {
  ur_span name = line->name;
  if (ur_span_at(name, 0) == '"' && last_of(name) == '"' && ur_span_has(name, ',') &&
      find(name, "!\"") == name.length)
    line->name = ur_span_slice(name, 1, name.length - 1);
}

ur_status ur_card_line_parse(ur_card_line *out, ur_span text, ur_diag *diag) {
  *out = (ur_card_line){.name = text, .count = 1, .part = UR_PART_UNKNOWN};
  if (ur_span_starts(text, "MD,") || ur_span_starts(text, "SB,"))
    return parse_apprentice_row(out, diag);
  if (ur_span_starts(text, "SB:")) {
    out->name = after(text, 3);
    out->part = UR_PART_SIDEBOARD;
    out->style = UR_STYLE_APPRENTICE;
  }
  if (ur_span_starts(out->name, "- ") || ur_span_starts(out->name, "* "))
    out->name = after(out->name, 1);
  out->has_count = take_quoted_cells(out);
  if (!out->has_count)
    UR_TRY(take_count(out, diag));
  take_leading_set(out);
  take_note(out);
  take_forge_printing(out);
  if (!out->has_count)
    UR_TRY(take_final_count(out, diag));
  while (take_mark(out))
    continue;
  take_printing(out);
  while (take_mark(out))
    continue;
  unquote(out);
  return UR_OK;
}
