#include "cards/combat/board.h"

#include "base/csv.h"
#include "cards/combat/board_reader.h"

enum { DEFAULT_LIFE = 20, MOST_LIFE = 999999, LONGEST_NAME = 200, NO_SIDE = 2 };

static const char *const side_names[] = {"attacker", "defender"};

ur_status ur_board_read_number(int *out, ur_span text, const char *what, int least, int most,
                               ur_diag *diag) {
  bool is_valid = text.length > 0 && ur_span_skip_digits(text, 0) == text.length;
  *out = 0;
  for (uint32_t i = 0; is_valid && i < text.length && *out <= most; i++)
    *out = *out * 10 + (ur_span_at(text, i) - '0');
  if (is_valid && *out >= least && *out <= most)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_INPUT, text, "%s is %.*s, but must be a whole number in %d..%d", what,
                 UR_QUOTED(text), least, most);
}

// "//" is part of a split card's name, unless it begins the line.
static ur_span without_comment(ur_span line) {
  bool is_quoted = false;
  for (uint32_t i = 0; i < line.length; i++) {
    is_quoted ^= ur_span_at(line, i) == '"';
    if (!is_quoted && ur_span_at(line, i) == '#')
      line.length = i;
  }
  line = ur_span_trim(line);
  return ur_span_starts(line, "//") ? ur_span_slice(line, 0, 0) : line;
}

// Spreadsheets

// Takes a cell, and gives it with its quotes; *inside is what they hold, or empty if it has none.
static ur_span take_cell(ur_span *inside, ur_csv *row) {
  ur_span whole = row->rest;
  *inside = ur_csv_cell(row);
  whole.length = row->rest.offset - whole.offset - !row->row_ended;
  if (ur_span_at(whole, 0) != '"' || ur_span_at(whole, whole.length - 1) != '"' ||
      ur_span_has(*inside, '"'))
    inside->length = 0;
  return whole;
}

static bool quotes_all_text(ur_csv row) {
  while (!row.row_ended) {
    ur_span inside, whole = take_cell(&inside, &row);
    if (!inside.length && ur_span_skip(whole, 0, "0123456789\"") < whole.length)
      return false;
  }
  return true;
}

// A spreadsheet quotes all text, or else the cells that hold a separator. Other quotes mark a
// label, or are part of a card's name.
static void blank_cell_quotes(char *copy, ur_span line, char delimiter) {
  ur_csv row = {.rest = line, .delimiter = delimiter};
  bool quotes_all = quotes_all_text(row);
  while (!row.row_ended) {
    ur_span inside, whole = take_cell(&inside, &row);
    bool is_cell = whole.length == line.length
                       ? ur_span_has(inside, '/') || ur_span_starts(inside, side_names[0]) ||
                             ur_span_starts(inside, side_names[1])
                       : quotes_all || ur_span_has(inside, ',') || ur_span_has(inside, ';');
    if (inside.length && is_cell)
      copy[whole.offset] = copy[whole.offset + whole.length - 1] = ' ';
  }
}

// A copy with spaces for the quotes around cells, so that every place keeps its line and column.
static const ur_source *without_cell_quotes(ur_arena *arena, const ur_source *source) {
  char *copy = ur_arena_string(arena, source->text, source->length);
  for (ur_span text = ur_span_all(source); copy && text.length;) {
    ur_span line = ur_csv_without_filler(ur_span_take_line(&text));
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++)
      blank_cell_quotes(copy, line, *delimiter);
  }
  ur_source plain = {.name = source->name, .text = copy, .length = source->length};
  return copy ? ur_arena_copy(arena, &plain, sizeof plain) : NULL;
}

// Headings

// heading = ("attacker" | "defender") ["life"] [NUMBER] ["life"]
// Gives the side, or NO_SIDE for another line: "Defender of the Ford", or "defender 0/4".
static unsigned match_heading(ur_span *life, ur_span line) {
  line = ur_trim_gaps(line);
  for (unsigned side = 0; side < 2; side++) {
    if (!ur_span_starts(line, side_names[side]) || ur_span_has(line, '/'))
      continue;
    ur_span rest = ur_span_from(line, (uint32_t)strlen(side_names[side]));
    rest = ur_span_from(rest, ur_span_skip(rest, ur_span_starts(rest, "s"), UR_WORD_GAPS));
    bool says_life = ur_span_starts(rest, "life") && !ur_is_letter(ur_span_at(rest, 4));
    if (says_life && rest.length > 4)
      rest = ur_span_from(rest, ur_span_skip(rest, 4, " \t:=,;"));
    else if (rest.length > 4 && ur_span_is(ur_span_from(rest, rest.length - 4), "life"))
      rest.length -= 4;
    *life = ur_span_trim(rest);
    if (says_life || !life->length || ur_is_digit(ur_span_at(*life, 0)))
      return side;
  }
  return NO_SIDE;
}

static ur_status begin_side(ur_board_reader *in, unsigned side, ur_span line, ur_span life) {
  if (in->has_side[side])
    return UR_FAIL(in->diag, UR_ERR_INPUT, line, "the %s has a heading already", side_names[side]);
  in->has_side[side] = true;
  in->side = side;
  if (!life.length)
    return UR_OK;
  return ur_board_read_number(&in->file->board.life[side], life, "life", 1, MOST_LIFE, in->diag);
}

// Counts, sizes and labels

// The length of the "2/3" that `text` begins with, or 0.
static uint32_t size_length(ur_span text) {
  uint32_t sign = ur_span_at(text, 0) == '-', power_end = ur_span_skip_digits(text, sign);
  uint32_t slash = ur_span_skip(text, power_end, " ");
  if (power_end == sign || ur_span_at(text, slash) != '/')
    return 0;
  uint32_t start = ur_span_skip(text, slash + 1, " -"), end = ur_span_skip_digits(text, start);
  return end > start ? end : 0;
}

// Whether `rest`, which follows some digits, goes on as "1,000" does.
static bool is_in_grouped_number(ur_span rest) {
  return ur_span_at(rest, 0) == ',' && ur_span_skip_digits(rest, 1) == 4;
}

static ur_status take_count(ur_board_entry *item, ur_span *text, ur_diag *diag) {
  if (ur_span_starts(*text, "- ") || ur_span_starts(*text, "* "))
    *text = ur_span_trim(ur_span_from(*text, 2));
  if (ur_span_starts(*text, "x") && ur_is_digit(ur_span_at(*text, 1)))
    *text = ur_span_from(*text, 1);
  uint32_t digits = ur_span_skip_digits(*text, 0);
  if (!digits || size_length(*text))
    return UR_OK;
  uint32_t end = ur_span_skip(*text, digits, " \t");
  ur_span rest = ur_span_from(*text, end);
  if (ur_span_starts(rest, "x") && !ur_is_letter(ur_span_at(rest, 1)))
    end++;
  else if (ur_span_starts(rest, "×"))
    end += (uint32_t)strlen("×");
  else if (ur_span_skip(rest, 0, ",;") && !is_in_grouped_number(rest))
    end = ur_span_skip(*text, end, ",;");
  else if (end == digits)
    return UR_OK;
  ur_span number = ur_span_slice(*text, 0, digits);
  *text = ur_span_trim(ur_span_from(*text, end));
  return ur_board_read_number(&item->count, number, "the count", 0, UR_MOST_CREATURES, diag);
}

// A label in double quotes may begin or end the line. A card's name may do so too, so a line
// without a size has none.
static ur_status take_label(ur_board_reader *in, ur_board_entry *item, ur_span *text) {
  const char *start = ur_span_text(*text), *open = memchr(start, '"', text->length);
  const char *close =
      open ? memchr(open + 1, '"', text->length - (size_t)(open - start) - 1) : NULL;
  if (!close || close == open + 1 || !ur_span_has(*text, '/'))
    return UR_OK;
  ur_span before = ur_span_slice(*text, 0, (uint32_t)(open - start));
  ur_span after = ur_span_from(*text, (uint32_t)(close - start) + 1);
  if (before.length && after.length)
    return UR_OK;
  *text = ur_span_trim(before.length ? before : after);
  return ur_board_set_name(in, item, open + 1, (size_t)(close - open) - 1);
}

static ur_status read_size(ur_creature *creature, ur_span size, ur_diag *diag) {
  uint32_t slash = ur_span_skip(size, 0, "-0123456789 ");
  ur_span power = ur_span_trim(ur_span_slice(size, 0, slash));
  ur_span toughness = ur_span_trim(ur_span_from(size, slash + 1));
  UR_TRY(ur_board_read_number(&creature->power, power, "power", 0, UR_MOST_SIZE, diag));
  return ur_board_read_number(&creature->toughness, toughness, "toughness", 1, UR_MOST_SIZE, diag);
}

// Creatures

// Where the first size that begins a word lies; the length if there is none.
static uint32_t find_size(ur_span text) {
  uint32_t at = 0;
  while (at < text.length && !(size_length(ur_span_from(text, at)) &&
                               (at == 0 || strchr(UR_WORD_GAPS, ur_span_at(text, at - 1)))))
    at++;
  return at;
}

// creature = [COUNT ["x"]] (NAME [SIZE] | [LABEL] SIZE) {WORD}
static ur_status read_entry(ur_board_reader *in, ur_board_entry *item) {
  ur_span text = item->line;
  UR_TRY(take_count(item, &text, in->diag));
  UR_TRY(take_label(in, item, &text));
  uint32_t at = find_size(text);
  ur_span lead = ur_trim_gaps(ur_span_slice(text, 0, at)), rest = ur_span_from(text, at);
  item->has_size = rest.length > 0;
  if (lead.length > LONGEST_NAME || (!lead.length && !item->has_size))
    return UR_FAIL(in->diag, UR_ERR_INPUT, item->line,
                   "expected a size such as 2/2, or a card's name");
  if (!item->has_size)
    return ur_board_read_name(in, item, lead);
  UR_TRY(read_size(&item->creature, ur_span_slice(rest, 0, size_length(rest)), in->diag));
  UR_TRY(ur_board_read_lead(in, item, lead));
  return ur_traits_read(&item->traits, ur_span_from(rest, size_length(rest)), in->diag);
}

static bool can_attack(const ur_creature *creature) {
  return !creature->is_tapped && !creature->is_sick && !(creature->abilities & UR_CANNOT_ATTACK);
}

static ur_status finish_creature(ur_board_reader *in, ur_board_entry *item) {
  ur_creature *creature = &item->creature;
  unsigned marks = item->traits.marks;
  creature->abilities = item->traits.abilities;
  creature->colours = item->traits.colours;
  creature->protection = item->traits.protection;
  // One that is attacking was tapped by its attack.
  creature->is_tapped = (marks & UR_IS_TAPPED) && !(marks & UR_IS_ATTACKING);
  creature->is_sick = (marks & UR_IS_SICK) && !(marks & UR_HAS_HASTE);
  if ((marks & UR_IS_ATTACKING) && (in->side != 0 || !can_attack(creature)))
    return UR_FAIL(in->diag, UR_ERR_INPUT, item->line, "this creature cannot be attacking: it %s",
                   in->side != 0       ? "is the defender's"
                   : creature->is_sick ? "is sick"
                                       : "has defender");
  ur_buf words = {0};
  ur_creature_describe(&words, creature);
  ur_status status = words.failed || item->traits.not_modelled.failed
                         ? ur_fail_memory(in->diag)
                         : ur_board_set_name(in, item, words.text, words.length);
  ur_buf_free(&words);
  return status;
}

static ur_status list_rules(ur_board_reader *in, const ur_board_entry *item) {
  for (const char *text = item->traits.not_modelled.text; text && *text;) {
    size_t length = strcspn(text, "\n");
    ur_unmodelled_rule rule = {item->creature.name, ur_arena_string(in->arena, text, length),
                               in->side, in->line_number};
    if (!rule.text || !UR_LIST_PUSH(&in->file->not_modelled, rule))
      return ur_fail_memory(in->diag);
    text += length + 1;
  }
  return UR_OK;
}

static ur_status add_creatures(ur_board_reader *in, ur_board_entry *item) {
  UR_TRY(read_entry(in, item));
  UR_TRY(finish_creature(in, item));
  unsigned *count = &in->file->board.counts[in->side];
  if (*count + (unsigned)item->count > UR_MOST_CREATURES)
    return UR_FAIL(in->diag, UR_ERR_INPUT, item->line, "the %s has more than %d creatures",
                   side_names[in->side], UR_MOST_CREATURES);
  for (int i = 0; i < item->count; i++) {
    if (item->traits.marks & UR_IS_ATTACKING)
      in->file->attacking |= UINT32_C(1) << *count;
    in->file->board.creatures[in->side][(*count)++] = item->creature;
  }
  return item->count ? list_rules(in, item) : UR_OK;
}

// It could be a card that stands above its side's heading, so the user hears of it.
static ur_status skip_title(const ur_board_reader *in, ur_span line) {
  ur_diag warning;
  ur_diag_set(&warning, line, "this line is above both sides, so it is taken as a title");
  ur_diag_hint(&warning, "if it is one, a # before it silences this warning");
  ur_host_warn(in->host, &warning);
  return UR_OK;
}

static ur_status read_line(ur_board_reader *in, ur_span line) {
  ur_span life = UR_NOWHERE;
  unsigned side = match_heading(&life, line);
  if (side != NO_SIDE)
    return begin_side(in, side, line, life);
  if (in->side == NO_SIDE && find_size(line) == line.length && !ur_is_digit(ur_span_at(line, 0)))
    return skip_title(in, line);
  if (in->side == NO_SIDE) {
    ur_diag_set(in->diag, line, "expected 'attacker' or 'defender' before any creature");
    ur_diag_hint(in->diag, "begin with a line such as 'attacker life 20'; a comment begins with #");
    return UR_ERR_INPUT;
  }
  ur_board_entry item = {.line = line, .count = 1};
  ur_status status = add_creatures(in, &item);
  ur_buf_free(&item.traits.not_modelled);
  return status;
}

ur_status ur_board_read(ur_board_file *out, ur_arena *arena, const ur_source *source,
                        ur_board_cards cards, const ur_host *host, ur_diag *diag) {
  *out = (ur_board_file){.board.life = {DEFAULT_LIFE, DEFAULT_LIFE}};
  ur_board_reader in = {
      .file = out, .arena = arena, .cards = cards, .host = host, .diag = diag, .side = NO_SIDE};
  source = without_cell_quotes(arena, source);
  if (!source)
    return ur_fail_memory(diag);
  for (ur_span text = ur_span_all(source); text.length;) {
    ur_span line = ur_csv_without_filler(without_comment(ur_span_take_line(&text)));
    in.line_number++;
    if (ur_csv_is_empty_row(line))
      continue;
    line = ur_span_from(line, ur_span_skip(line, 0, ",; \t"));
    if (ur_trim_gaps(line).length)
      UR_TRY(read_line(&in, line));
  }
  for (unsigned side = 0; side < 2; side++)
    if (!in.has_side[side])
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s has no line such as '%s life 20'",
                     source->name, side_names[side]);
  return UR_OK;
}

uint32_t ur_board_ready(const ur_board *board) {
  uint32_t ready = 0;
  for (unsigned i = 0; i < board->counts[0]; i++)
    if (can_attack(&board->creatures[0][i]))
      ready |= UINT32_C(1) << i;
  return ready;
}
