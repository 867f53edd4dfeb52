// Writes a deck for another program. What is written reads back as the same deck, or is refused.
#include <strings.h>

#include "base/suggest.h"
#include "base/text.h"
#include "cards/deck/formats/card_line.h"
#include "cards/deck/formats/totals.h"

typedef enum {
  WHOLE,         // "Fire // Ice", "Front // Back"
  FRONT,         // "Fire // Ice", "Front"
  FRONT_OR_SLASH // "Fire/Ice", "Front"
} spelling;

typedef struct writer writer;

typedef struct {
  const char *name;
  ur_status (*write)(writer *w);
  spelling spelling;
} deck_format;

struct writer {
  ur_buf *out;
  const ur_deck *deck;
  const deck_format *format;
  ur_buf name;
  bool has_lines; // It is a plain list, not XML or CSV.
  ur_diag *diag;
};

// Without card data a split card cannot be told from one with two faces, and both parts are kept.
// The text lasts until the next call.
static const char *spell(writer *w, const ur_deck_entry *entry) {
  spelling how = w->format->spelling;
  bool is_split = !entry->card || strstr(entry->card->mana_cost, " // ");
  if (how == WHOLE || (how == FRONT && is_split))
    return entry->name;
  w->name.length = 0;
  const char *rest = entry->name;
  for (const char *cut = strstr(rest, " // "); cut; cut = strstr(rest, " // ")) {
    ur_buf_add(&w->name, rest, (size_t)(cut - rest));
    ur_buf_puts(&w->name, is_split ? "/" : "");
    rest = is_split ? cut + strlen(" // ") : "";
  }
  ur_buf_puts(&w->name, rest);
  return w->name.failed ? entry->name : w->name.text;
}

static ur_status check_line(const writer *w, const ur_deck_entry *entry, const char *name,
                            size_t start) {
  if (w->out->failed)
    return ur_fail_memory(w->diag);
  ur_source line = {.name = "", .text = w->out->text + start, .length = w->out->length - start};
  ur_card_line read;
  uint32_t total;
  if (ur_card_line_parse(&read, ur_span_trim(ur_span_all(&line)), NULL) == UR_OK &&
      ur_span_is(read.name, name) && !ur_span_is(read.name, "sideboard") &&
      !ur_total_line_parse(&total, ur_span_all(&line)))
    return UR_OK;
  ur_diag_set(w->diag, entry->span, "the name '%s' would be misread in the format '%s'", name,
              w->format->name);
  ur_diag_hint(w->diag, "'dek', 'cockatrice' and 'csv' can hold any name");
  return UR_ERR_INPUT;
}

// A zone as "PREFIX COUNT SET NAME" lines under a heading; nothing if it is empty.
static ur_status write_lines(writer *w, ur_zone zone, const char *heading, const char *prefix,
                             const char *set) {
  for (size_t i = 0; i < w->deck->entries.count; i++) {
    const ur_deck_entry *entry = &w->deck->entries.items[i];
    if (entry->zone != zone)
      continue;
    ur_buf_puts(w->out, heading);
    heading = "";
    w->has_lines = true;
    size_t start = w->out->length;
    const char *name = spell(w, entry);
    ur_buf_printf(w->out, "%s%u %s%s\n", prefix, entry->count, set, name);
    UR_TRY(check_line(w, entry, name, start));
  }
  return UR_OK;
}

static ur_status write_arena(writer *w) {
  if (w->deck->title)
    ur_buf_printf(w->out, "About\nName %s\n\n", w->deck->title);
  UR_TRY(write_lines(w, UR_ZONE_COMMANDER, "Commander\n", "", ""));
  bool has_commander = ur_deck_size(w->deck, UR_ZONE_COMMANDER);
  UR_TRY(write_lines(w, UR_ZONE_MAIN, has_commander ? "\nDeck\n" : "Deck\n", "", ""));
  return write_lines(w, UR_ZONE_SIDEBOARD, "\nSideboard\n", "", "");
}

static ur_status write_mtgo(writer *w) {
  uint32_t commanders = ur_deck_size(w->deck, UR_ZONE_COMMANDER);
  if (commanders &&
      (ur_deck_size(w->deck, UR_ZONE_SIDEBOARD) ||
       !ur_sideboard_is_commanders(ur_deck_size(w->deck, UR_ZONE_MAIN), commanders))) {
    ur_diag_set(w->diag, UR_NOWHERE,
                "MTGO text can show a commander only in a deck of 100 cards with no sideboard");
    ur_diag_hint(w->diag, "write 'dek' instead, which MTGO also reads");
    return UR_ERR_INPUT;
  }
  UR_TRY(write_lines(w, UR_ZONE_MAIN, "", "", ""));
  return write_lines(w, commanders ? UR_ZONE_COMMANDER : UR_ZONE_SIDEBOARD, "\n", "", "");
}

static ur_status write_forge(writer *w) {
  ur_buf_printf(w->out, "[metadata]\nName=%s\n", w->deck->title ? w->deck->title : "");
  UR_TRY(write_lines(w, UR_ZONE_COMMANDER, "[Commander]\n", "", ""));
  UR_TRY(write_lines(w, UR_ZONE_MAIN, "[Main]\n", "", ""));
  return write_lines(w, UR_ZONE_SIDEBOARD, "[Sideboard]\n", "", "");
}

// Every line must name a printing, and a deck does not keep them.
static ur_status write_xmage(writer *w) {
  static const char no_printing[] = "[UNK:0] ";
  if (w->deck->title)
    ur_buf_printf(w->out, "NAME:%s\n", w->deck->title);
  UR_TRY(write_lines(w, UR_ZONE_MAIN, "", "", no_printing));
  UR_TRY(write_lines(w, UR_ZONE_SIDEBOARD, "", "SB: ", no_printing));
  return write_lines(w, UR_ZONE_COMMANDER, "# Commander\n", "SB: ", no_printing);
}

static void add_xml_text(ur_buf *out, const char *text) {
  static const char special[] = "&<>\"";
  static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  for (; *text; text++) {
    const char *found = strchr(special, *text);
    if (found)
      ur_buf_puts(out, entities[found - special]);
    else
      ur_buf_add(out, text, 1);
  }
}

static ur_status write_dek(writer *w) {
  ur_buf_puts(w->out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<Deck>\n"
                      "  <NetDeckID>0</NetDeckID>\n"
                      "  <PreconstructedDeckID>0</PreconstructedDeckID>\n");
  for (size_t i = 0; i < w->deck->entries.count; i++) {
    const ur_deck_entry *entry = &w->deck->entries.items[i];
    ur_buf_printf(w->out, "  <Cards CatID=\"0\" Quantity=\"%u\" Sideboard=\"%s\" Name=\"",
                  entry->count, entry->zone == UR_ZONE_MAIN ? "false" : "true");
    add_xml_text(w->out, spell(w, entry));
    ur_buf_printf(w->out, "\" Annotation=\"%s\" />\n",
                  entry->zone == UR_ZONE_COMMANDER ? UR_MTGO_COMMANDER : "0");
  }
  ur_buf_puts(w->out, "</Deck>\n");
  return UR_OK;
}

// The attribute "commander" is unroll's own.
static void write_cockatrice_zone(writer *w, bool is_main) {
  ur_buf_printf(w->out, "  <zone name=\"%s\">\n", is_main ? "main" : "side");
  for (size_t i = 0; i < w->deck->entries.count; i++) {
    const ur_deck_entry *entry = &w->deck->entries.items[i];
    if ((entry->zone == UR_ZONE_MAIN) != is_main)
      continue;
    ur_buf_printf(w->out, "    <card number=\"%u\" name=\"", entry->count);
    add_xml_text(w->out, spell(w, entry));
    ur_buf_puts(w->out, entry->zone == UR_ZONE_COMMANDER ? "\" commander=\"true\"/>\n" : "\"/>\n");
  }
  ur_buf_puts(w->out, "  </zone>\n");
}

static ur_status write_cockatrice(writer *w) {
  ur_buf_puts(
      w->out,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<cockatrice_deck version=\"1\">\n  <deckname>");
  add_xml_text(w->out, w->deck->title ? w->deck->title : "");
  ur_buf_puts(w->out, "</deckname>\n  <comments></comments>\n");
  write_cockatrice_zone(w, true);
  write_cockatrice_zone(w, false);
  ur_buf_puts(w->out, "</cockatrice_deck>\n");
  return UR_OK;
}

static ur_status write_csv(writer *w) {
  static const char *const sections[] = {[UR_ZONE_MAIN] = "main",
                                         [UR_ZONE_SIDEBOARD] = "sideboard",
                                         [UR_ZONE_COMMANDER] = "commander"};
  ur_buf_puts(w->out, "Count,Name,Section\n");
  for (size_t i = 0; i < w->deck->entries.count; i++) {
    const ur_deck_entry *entry = &w->deck->entries.items[i];
    const char *name = spell(w, entry);
    ur_source cell = {.name = "", .text = name, .length = strlen(name)};
    ur_buf_printf(w->out, "%u,\"%s", entry->count,
                  ur_csv_needs_guard(ur_span_all(&cell)) ? "'" : "");
    for (; *name; name++)
      ur_buf_add(w->out, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    ur_buf_printf(w->out, "\",%s\n", sections[entry->zone]);
  }
  return UR_OK;
}

static const deck_format FORMATS[] = {
    {"arena", write_arena, FRONT},      {"mtgo", write_mtgo, FRONT_OR_SLASH},
    {"dek", write_dek, FRONT_OR_SLASH}, {"forge", write_forge, FRONT},
    {"xmage", write_xmage, FRONT},      {"cockatrice", write_cockatrice, FRONT},
    {"csv", write_csv, WHOLE},
};

// UR_NO if the text gives another number of cards in some zone.
static ur_status read_back(const writer *w) {
  ur_arena arena = {0};
  ur_deck again = {0};
  const ur_source *source = NULL;
  ur_status status = ur_text_decode(&source, &arena, "", w->out->text, w->out->length, NULL);
  if (status == UR_OK)
    status = ur_deck_read(&again, source, NULL, NULL, NULL);
  for (ur_zone zone = UR_ZONE_MAIN; zone <= UR_ZONE_COMMANDER && status == UR_OK; zone++)
    status = ur_deck_size(w->deck, zone) == ur_deck_size(&again, zone) ? UR_OK : UR_NO;
  ur_deck_release(&again);
  ur_arena_release(&arena);
  return status;
}

// A line that is sound by itself may still pass for a table's header, say, and hide the list.
static ur_status check_whole_list(const writer *w) {
  ur_status status = read_back(w);
  if (status == UR_OK || status == UR_ERR_MEMORY)
    return status == UR_OK ? UR_OK : ur_fail_memory(w->diag);
  ur_diag_set(w->diag, UR_NOWHERE, "a name or the title would be misread in the format '%s'",
              w->format->name);
  ur_diag_hint(w->diag, "'dek', 'cockatrice' and 'csv' can hold any name");
  return UR_ERR_INPUT;
}

ur_status ur_deck_write(ur_buf *out, const ur_deck *deck, const char *format, ur_diag *diag) {
  writer w = {.out = out, .deck = deck, .diag = diag};
  ur_suggestion suggestion = {.typed = format};
  for (size_t i = 0; i < UR_COUNT_OF(FORMATS); i++) {
    ur_suggest_offer(&suggestion, FORMATS[i].name);
    if (!strcasecmp(format, FORMATS[i].name))
      w.format = &FORMATS[i];
  }
  if (!w.format) {
    ur_diag_set(diag, UR_NOWHERE, "'%s' is not a deck format", format);
    if (!ur_suggest_hint(&suggestion, diag))
      ur_diag_hint(diag, "the formats are arena, mtgo, dek, forge, xmage, cockatrice and csv");
    return UR_ERR_INPUT;
  }
  ur_status status = w.format->write(&w);
  if (w.name.failed || out->failed)
    status = ur_fail_memory(diag);
  else if (status == UR_OK && w.has_lines)
    status = check_whole_list(&w);
  ur_buf_free(&w.name);
  return status;
}
