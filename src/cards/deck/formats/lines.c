// Every format that has a card on each line. They share one reader, since players mix them.
#include "base/csv.h"
#include "cards/deck/formats/card_line.h"
#include "cards/deck/formats/headings.h"
#include "cards/deck/formats/totals.h"

enum { USUAL_SIDEBOARD = 15 };

// What a spreadsheet put around a list that has no header. It makes all rows equally long.
typedef struct {
  bool has_cells;  // Every line has a semicolon, or every line a comma.
  bool has_margin; // Every line starts with one.
} sheet;

typedef struct {
  ur_listing *listing;
  ur_list_style style;
  sheet sheet;
  bool has_marked_sideboard; // Some line starts with "SB:".
  bool has_sideboard_heading, has_counts;
  bool
      has_unnamed_main; // A blank line has already ended the commander, so none starts a sideboard.

  ur_deck_part part;
  bool has_subgroups;      // The part's heading came straight before a group's.
  ur_list_heading heading; // The latest.
  uint32_t under_heading;

  // Runs of the main deck's cards between blank lines.
  bool in_block, is_labelled;
  uint32_t blocks;
  size_t sideboard_start; // Where a second run starts, if nothing labels it; else 0.
} reader;

static sheet sheet_of(ur_span text) {
  bool has_semicolons = true, has_commas = true, has_margin = true;
  while (text.length) {
    ur_span line = ur_span_trim(ur_span_take_line(&text));
    if (ur_csv_is_empty_row(line))
      continue;
    has_semicolons &= ur_span_has(line, ';');
    has_commas &= ur_span_has(line, ',');
    has_margin &= ur_span_skip(line, 0, ";,") > 0;
  }
  return (sheet){has_semicolons || has_commas, has_margin};
}

// A row that is one cell, such as "4 Ebb, the Tide", loses its quotes if it starts with a count.
static ur_span take_line(const reader *r, ur_span *text) {
  ur_span line = ur_span_trim(ur_span_take_line(text));
  if (ur_span_starts(line, "```") || (ur_span_starts(line, ";") && !r->sheet.has_cells))
    return line;
  if (ur_csv_is_empty_row(line))
    return ur_span_slice(line, 0, 0);
  if (r->sheet.has_margin)
    line = ur_span_from(line, ur_span_skip(line, 0, ";, "));
  line = ur_csv_without_filler(line);
  if (ur_span_at(line, 0) != '"' || !ur_is_digit(ur_span_at(line, 1)))
    return line;
  ur_csv row = {.rest = line, .delimiter = '\n'};
  return ur_csv_cell(&row);
}

static bool is_comment(ur_span line) {
  return ur_span_starts(line, "//") || ur_span_starts(line, "#") || ur_span_starts(line, ";") ||
         ur_span_starts(line, "```");
}

// A heading's total shows lines that were lost in pasting, and cards that were taken for headings.
static void check_total(const reader *r) {
  const ur_list_heading *h = &r->heading;
  if (h->has_total && h->total != r->under_heading && h->part != UR_PART_OUTSIDE &&
      (r->under_heading || h->part >= UR_PART_GROUP))
    ur_listing_warn(r->listing, h->line, "this heading says %u, but the cards under it come to %u",
                    h->total, r->under_heading);
}

static void enter(reader *r, ur_list_heading next) {
  check_total(r);
  if (next.part < UR_PART_GROUP) {
    r->in_block &= next.part == r->part;
    r->part = next.part;
    r->has_subgroups = false;
    r->has_unnamed_main &= next.part != UR_PART_MAIN;
  } else if (!r->under_heading && r->part != UR_PART_ABOUT) {
    r->has_subgroups = true;
  } else if (!r->has_subgroups &&
             (next.part == UR_PART_GROUP || next.has_total || r->part != UR_PART_SIDEBOARD)) {
    r->part = UR_PART_MAIN; // Sites that sort their headings put "Sorcery" after "Sideboard".
  }
  r->has_sideboard_heading |= next.part == UR_PART_SIDEBOARD;
  r->heading = next;
  r->under_heading = 0;
  r->is_labelled = true;
}

// A commander or a companion is followed by the deck, with a heading or without.
static void end_short_part(reader *r) {
  bool is_short = r->part == UR_PART_COMMANDER || r->part == UR_PART_COMPANION;
  if (is_short && r->under_heading && r->style != UR_STYLE_FORGE) {
    enter(r, (ur_list_heading){.part = UR_PART_MAIN});
    r->has_unnamed_main = true;
  }
}

// "Name: title", "NAME : title", "Name=title" or "Name title".
static ur_status read_title(reader *r, ur_span line) {
  uint32_t start = ur_span_starts(line, "name") ? ur_span_skip(line, 4, " \t") : 0;
  bool has_sign = ur_span_at(line, start) == ':' || ur_span_at(line, start) == '=';
  if (!start || (start == 4 && !has_sign))
    return UR_OK;
  return ur_listing_set_title(r->listing, ur_span_from(line, start + has_sign));
}

// Players name the groups in comments, so "//Maybe" and "//Tokens" are in the deck.
static ur_status read_comment(reader *r, ur_span line) {
  ur_span words = ur_span_from(line, ur_span_skip(line, 0, "/#; \t"));
  ur_list_heading h;
  bool is_heading =
      ur_list_heading_parse(&h, words) && h.part != UR_PART_UNKNOWN && h.part != UR_PART_ABOUT;
  if (is_heading && h.part == UR_PART_OUTSIDE)
    is_heading = ur_span_starts(words, "maybeboard");
  if (ur_span_starts(line, "//")) {
    ur_list_style_note(&r->style, UR_STYLE_APPRENTICE);
    r->is_labelled = true;
  }
  if (is_heading && r->style != UR_STYLE_FORGE)
    enter(r, h);
  else
    end_short_part(r);
  return read_title(r, words);
}

// "[Main]". Forge has more sections than are known here, and none of those is in the deck.
static void enter_section(reader *r, ur_span line) {
  ur_span words = ur_span_slice(line, 1, line.length - 1);
  ur_list_heading h = {.line = line, .part = ur_deck_part_named(words)};
  if (ur_span_is(words, "shop") || ur_span_is(words, "general") || ur_span_is(words, "quest"))
    h.part = UR_PART_ABOUT;
  if (h.part == UR_PART_MAIN || h.part == UR_PART_ABOUT)
    r->style = UR_STYLE_FORGE;
  if (h.part == UR_PART_UNKNOWN && r->style == UR_STYLE_FORGE)
    h.part = UR_PART_OUTSIDE;
  enter(r, h);
}

static ur_deck_part part_of(const reader *r, const ur_card_line *card) {
  if (card->part == UR_PART_SIDEBOARD && r->part != UR_PART_MAIN)
    return r->part; // "SB:" under "Commander" or "Maybeboard".
  if (card->part != UR_PART_UNKNOWN)
    return card->part;
  if (r->part != UR_PART_SIDEBOARD || !r->has_marked_sideboard)
    return r->part;
  ur_listing_warn(r->listing, card->name,
                  "this card is put in the main deck, since it has no 'SB:' and others do");
  return UR_PART_MAIN;
}

static void extend_block(reader *r) {
  if (!r->in_block && r->part == UR_PART_MAIN && ++r->blocks == 2 && !r->is_labelled)
    r->sideboard_start = r->listing->cards.count;
  r->in_block = true;
  r->is_labelled = false;
}

static ur_status read_card(reader *r, ur_span line) {
  ur_card_line card;
  UR_TRY(ur_card_line_parse(&card, line, r->listing->diag));
  if (card.has_count && ur_span_is(card.name, "sideboard")) {
    enter(r, (ur_list_heading){line, UR_PART_SIDEBOARD, true, card.count});
    return UR_OK;
  }
  if (r->part == UR_PART_ABOUT)
    r->part = UR_PART_MAIN;
  if (card.has_count || !r->has_counts) // A title alone at the top is not a run of cards.
    extend_block(r);
  r->under_heading += card.count;
  ur_list_style_note(&r->style, card.style);
  bool ends_in_digit = ur_is_digit(ur_span_at(card.name, card.name.length - 1));
  bool may_be_note = !card.has_count && card.style == UR_STYLE_PLAIN && r->style != UR_STYLE_FORGE;
  return ur_listing_add(
      r->listing, card.name,
      (ur_listed_card){.count = card.count,
                       .part = part_of(r, &card),
                       .span = card.name.length ? card.name : line,
                       .is_doubtful = may_be_note && (r->has_counts || ends_in_digit)});
}

static bool is_xmage_setting(ur_span line) {
  return ur_span_starts(line, "NAME:") || ur_span_starts(line, "AUTHOR:") ||
         ur_span_starts(line, "LAYOUT MAIN:") || ur_span_starts(line, "LAYOUT SIDEBOARD:");
}

// "Deck (60 cards)" and "Cards (60)" are headings, but "Total (60)" is not.
static bool is_total(uint32_t *total, ur_span line) {
  ur_list_heading h;
  return ur_total_line_parse(total, line) &&
         (!ur_list_heading_parse(&h, line) ||
          (h.part == UR_PART_UNKNOWN && !ur_span_starts(line, "cards")));
}

static ur_status read_line(reader *r, ur_span line) {
  ur_list_heading h;
  uint32_t total;
  if (!line.length) {
    end_short_part(r);
    r->in_block = false;
  } else if (is_comment(line)) {
    return read_comment(r, line);
  } else if (is_xmage_setting(line)) {
    return read_title(r, line);
  } else if (ur_span_at(line, 0) == '[' &&
             memchr(ur_span_text(line), ']', line.length) == ur_span_text(line) + line.length - 1) {
    enter_section(r, line);
  } else if (r->part == UR_PART_ABOUT && !ur_is_digit(ur_span_at(line, 0)) &&
             (r->style == UR_STYLE_FORGE || ur_span_starts(line, "name "))) {
    return read_title(r, line);
  } else if (is_total(&total, line)) {
    return ur_listing_add_total(r->listing, line, total, r->under_heading);
  } else if (ur_list_heading_parse(&h, line)) {
    if (h.part < UR_PART_GROUP && h.part != UR_PART_SIDEBOARD && !h.has_total)
      ur_list_style_note(&r->style, UR_STYLE_ARENA);
    enter(r, h);
  } else if (ur_span_skip(line, 0, " -=*~") < line.length) { // Not a rule across the page.
    return read_card(r, line);
  }
  return UR_OK;
}

// What has to be known of the whole list before its first line is read.
static void survey(reader *r, ur_span text) {
  while (text.length) {
    ur_span line = take_line(r, &text);
    ur_card_line card;
    uint32_t total;
    if (is_comment(line) || is_total(&total, line) ||
        ur_card_line_parse(&card, line, NULL) != UR_OK)
      continue;
    r->has_marked_sideboard |= ur_span_starts(line, "SB:") && line.length > 3;
    r->has_counts |= card.has_count;
  }
}

// A blank line starts the sideboard if nothing else does, and it cuts the list in just two.
static void split_at_blank_line(reader *r) {
  ur_listing *listing = r->listing;
  size_t start = r->sideboard_start;
  if (r->blocks != 2 || !start || start == listing->cards.count || r->style == UR_STYLE_FORGE ||
      listing->cards.items[start - 1].part != UR_PART_MAIN || r->has_sideboard_heading ||
      r->has_unnamed_main)
    return;
  for (size_t i = 0; i < listing->cards.count; i++)
    if (listing->cards.items[i].part == UR_PART_SIDEBOARD)
      return;
  uint32_t moved = 0;
  for (size_t i = start; i < listing->cards.count; i++) {
    ur_listed_card *card = &listing->cards.items[i];
    if (card->part == UR_PART_MAIN) {
      card->part = UR_PART_SIDEBOARD;
      moved += card->count;
    }
  }
  ur_list_style_note(&r->style, UR_STYLE_MTGO);
  if (moved > USUAL_SIDEBOARD)
    ur_listing_warn(listing, listing->cards.items[start].span,
                    "the %u cards after the blank line are taken as the sideboard; remove that "
                    "line if they are in the main deck",
                    moved);
}

ur_status ur_listing_read_lines(ur_listing *listing, ur_span text) {
  static const char *const formats[] = {
      [UR_STYLE_PLAIN] = "plain list",    [UR_STYLE_MTGO] = "MTGO text",
      [UR_STYLE_ARENA] = "MTG Arena",     [UR_STYLE_APPRENTICE] = "Apprentice",
      [UR_STYLE_MOXFIELD] = "Moxfield",   [UR_STYLE_WORKSTATION] = "Magic Workstation",
      [UR_STYLE_DECKSTATS] = "deckstats", [UR_STYLE_ARCHIDEKT] = "Archidekt",
      [UR_STYLE_XMAGE] = "XMage",         [UR_STYLE_FORGE] = "Forge"};
  reader r = {.listing = listing, .sheet = sheet_of(text)};
  survey(&r, text);
  while (text.length)
    UR_TRY(read_line(&r, take_line(&r, &text)));
  check_total(&r);
  if (!ur_listing_drop_counted_headings(listing))
    split_at_blank_line(&r);
  listing->deck->format = formats[r.style];
  return UR_OK;
}
