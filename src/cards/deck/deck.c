// Turns what a file lists into a deck: names are looked up, and equal ones added together.
#include "cards/deck/deck.h"

#include "base/hash.h"
#include "base/row_set.h"
#include "cards/deck/formats/totals.h"

typedef struct {
  ur_listing listing;
  ur_card_index *index;
  UR_LIST(const char *) keys; // The folded name of each entry.
  ur_row_set hashes;          // Of the keys.
  ur_buf text;
} builder;

static ur_status keep_text(const char **out, builder *b) {
  *out = b->text.failed ? NULL
                        : ur_arena_string(&b->listing.deck->arena, b->text.text, b->text.length);
  b->text.length = 0;
  return *out ? UR_OK : ur_fail_memory(b->listing.diag);
}

// "Fire/Ice" and "Fire /// Ice" become "Fire // Ice".
static void add_with_usual_slashes(ur_buf *out, const char *name) {
  while (*name) {
    size_t gap = strspn(name, " /");
    bool has_slash = memchr(name, '/', gap) != NULL;
    if (has_slash && out->length && name[gap])
      ur_buf_puts(out, " // ");
    else if (!has_slash)
      ur_buf_add(out, name, 1);
    name += has_slash ? gap : 1;
  }
}

static ur_status identify(ur_deck_entry *entry, const char **key, builder *b, const char *name) {
  ur_status status = b->index ? ur_card_find(&entry->card, b->index, name, b->listing.diag) : UR_NO;
  if (status == UR_NO) {
    entry->card = NULL;
    add_with_usual_slashes(&b->text, name);
    status = keep_text(&entry->name, b);
  } else if (status == UR_OK) {
    entry->name = entry->card->name;
  }
  UR_TRY(status);
  ur_card_name_fold(&b->text, entry->name);
  return keep_text(key, b);
}

static ur_status warn_of_unknown(builder *b, const ur_listed_card *listed) {
  const char *nearest = NULL;
  UR_TRY(ur_card_nearest(&nearest, b->index, listed->name, b->listing.diag));
  ur_diag warning;
  ur_diag_set(&warning, listed->span, "unknown card '%s'", listed->name);
  if (nearest)
    ur_diag_hint(&warning, "did you mean '%s'?", nearest);
  else
    ur_diag_hint(&warning, "it stays in the deck, with no type, colour or cost");
  ur_host_warn(b->listing.host, &warning);
  return UR_OK;
}

// Spares a new name the search through all entries.
static ur_status note_key(bool *may_be_known, builder *b, const char *key) {
  ur_value hash = 0;
  for (; *key; key++)
    hash = ur_hash((uint64_t)hash, (unsigned char)*key);
  *may_be_known = ur_row_set_find(&b->hashes, &hash) < b->hashes.count;
  return *may_be_known || ur_row_set_add(&b->hashes, &hash) ? UR_OK
                                                            : ur_fail_memory(b->listing.diag);
}

static ur_status add_entry(builder *b, const ur_listed_card *listed) {
  ur_deck *deck = b->listing.deck;
  bool is_companion = listed->part == UR_PART_COMPANION;
  ur_deck_entry entry = {.count = listed->count,
                         .zone = is_companion ? UR_ZONE_SIDEBOARD : (ur_zone)listed->part,
                         .span = listed->span};
  const char *key = NULL;
  UR_TRY(identify(&entry, &key, b, listed->name));
  if (!entry.card)
    ur_listing_warn_of_doubts(&b->listing, listed);
  bool is_new_name = true, may_be_known = false;
  UR_TRY(note_key(&may_be_known, b, key));
  for (size_t i = 0; may_be_known && i < b->keys.count; i++) {
    if (strcmp(b->keys.items[i], key) != 0)
      continue;
    is_new_name = false;
    if (deck->entries.items[i].zone == entry.zone) {
      deck->entries.items[i].count += is_companion ? 0 : entry.count;
      return UR_OK;
    }
  }
  if (!entry.card && is_new_name && b->index && ur_card_index_source(b->index))
    UR_TRY(warn_of_unknown(b, listed));
  bool is_added = UR_LIST_PUSH(&b->keys, key) && UR_LIST_PUSH(&deck->entries, entry);
  return is_added ? UR_OK : ur_fail_memory(b->listing.diag);
}

// Companions go last, so that one which the sideboard also lists is known to be there.
static ur_status add_entries(builder *b) {
  const ur_listing *listing = &b->listing;
  for (int companions = 0; companions <= 1; companions++)
    for (size_t i = 0; i < listing->cards.count; i++)
      if ((listing->cards.items[i].part == UR_PART_COMPANION) == companions)
        UR_TRY(add_entry(b, &listing->cards.items[i]));
  return UR_OK;
}

static void find_commanders_in_sideboard(ur_deck *deck) {
  if (ur_deck_size(deck, UR_ZONE_COMMANDER) ||
      !ur_sideboard_is_commanders(ur_deck_size(deck, UR_ZONE_MAIN),
                                  ur_deck_size(deck, UR_ZONE_SIDEBOARD)))
    return;
  for (size_t i = 0; i < deck->entries.count; i++)
    if (deck->entries.items[i].zone == UR_ZONE_SIDEBOARD)
      deck->entries.items[i].zone = UR_ZONE_COMMANDER;
}

static ur_status list_cards(ur_listing *listing, ur_span text) {
  ur_span start = ur_span_trim(text);
  if (ur_span_starts(start, "{")) {
    ur_diag_set(listing->diag, ur_span_slice(start, 0, 1), "this is JSON or RTF, not a deck list");
    ur_diag_hint(listing->diag, "export the deck as plain text");
    return UR_ERR_INPUT;
  }
  ur_status status = ur_listing_read_xml(listing, text);
  if (status == UR_NO)
    status = ur_listing_read_table(listing, text);
  return status == UR_NO ? ur_listing_read_lines(listing, text) : status;
}

static ur_status build(builder *b, const ur_source *source) {
  ur_listing *listing = &b->listing;
  UR_TRY(list_cards(listing, ur_span_all(source)));
  UR_TRY(add_entries(b));
  if (listing->outside)
    ur_listing_warn(listing, listing->first_outside,
                    "left out %u %s listed outside the deck (a maybeboard, tokens or the like)",
                    listing->outside, listing->outside == 1 ? "card" : "cards");
  if (!listing->cards.count)
    return UR_FAIL(listing->diag, UR_ERR_INPUT, ((ur_span){source, 0, 0}),
                   "there are no cards in this deck");
  if (!ur_deck_size(listing->deck, UR_ZONE_MAIN))
    return UR_FAIL(listing->diag, UR_ERR_INPUT, listing->cards.items[0].span,
                   "there are no cards in the main deck, only in the sideboard or as commander");
  ur_listing_check_totals(listing);
  find_commanders_in_sideboard(listing->deck);
  return UR_OK;
}

ur_status ur_deck_read(ur_deck *out, const ur_source *source, ur_card_index *index,
                       const ur_host *host, ur_diag *diag) {
  *out = (ur_deck){0};
  builder b = {
      .listing = {.deck = out, .host = host, .diag = diag}, .index = index, .hashes.width = 1};
  ur_status status = build(&b, source);
  ur_listing_release(&b.listing);
  UR_LIST_FREE(&b.keys);
  ur_row_set_release(&b.hashes);
  ur_buf_free(&b.text);
  return status;
}

void ur_deck_release(ur_deck *deck) {
  UR_LIST_FREE(&deck->entries);
  ur_arena_release(&deck->arena);
  *deck = (ur_deck){0};
}

uint32_t ur_deck_size(const ur_deck *deck, ur_zone zone) {
  uint32_t size = 0;
  for (size_t i = 0; i < deck->entries.count; i++)
    if (deck->entries.items[i].zone == zone)
      size += deck->entries.items[i].count;
  return size;
}
