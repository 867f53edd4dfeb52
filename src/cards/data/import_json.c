// Scryfall and MTGJSON give the same facts under different names, so one reader serves both.
#include <stdio.h>

#include "base/arena.h"
#include "base/decimal.h"
#include "base/list.h"
#include "cards/data/import.h"
#include "cards/data/scanner.h"
#include "cards/data/wording.h"

typedef struct {
  ur_scanner *in;
  const ur_card_sink *sink;
  ur_diag *diag;
  ur_arena arena; // The text of one card.
  ur_buf keywords;
} reader;

// One object: a card or a face of one.
typedef struct {
  ur_card_face face;
  const char *face_name, *side;
} record;

static const char *keep_text(reader *r) {
  const char *text = ur_scan_scalar(r->in);
  const char *copy = ur_arena_string(&r->arena, text, strlen(text));
  if (!copy)
    ur_scan_check(r->in, ur_fail_memory(r->diag));
  return copy;
}

static void read_colours(reader *r, ur_given_colours *colours) {
  colours->is_given = true;
  for (size_t i = 0; ur_scan_item(r->in, i); i++)
    colours->set |= ur_wording_mana_bit(*ur_scan_scalar(r->in));
}

static void read_keywords(reader *r) {
  ur_buf_puts(&r->keywords, "");
  for (size_t i = 0; ur_scan_item(r->in, i); i++) {
    const char *keyword = ur_scan_scalar(r->in);
    ur_wording_add_keyword(&r->keywords, keyword, strlen(keyword));
  }
}

// The first is the front's, which MTGJSON lists first.
static void read_mana_value(reader *r, ur_card_draft *draft) {
  const char *text = ur_scan_scalar(r->in);
  ur_source source = {.name = "", .text = text, .length = strlen(text)};
  ur_decimal decimal;
  if (!ur_decimal_scan(&decimal, ur_span_all(&source), '.')) {
    ur_scan_fail(r->in, "a mana value must be a number");
  } else if (!draft->has_mana_value) {
    ur_scalar type = {UR_FLOAT, 64};
    draft->mana_value = ur_as_double(type, ur_decimal_nearest(&decimal, type));
    draft->has_mana_value = true;
  }
}

static bool is(const char *key, const char *name) { return *key == *name && !strcmp(key, name); }

static const char **text_field(record *entry, ur_card_draft *draft, const char *key) {
  ur_card_face *face = &entry->face;
  const struct {
    const char *key, **field;
  } fields[] = {
      {"name", &face->name},          {"faceName", &entry->face_name},
      {"type", &face->type_line},     {"type_line", &face->type_line},
      {"manaCost", &face->mana_cost}, {"mana_cost", &face->mana_cost},
      {"text", &face->text},          {"oracle_text", &face->text},
      {"power", &face->power},        {"toughness", &face->toughness},
      {"side", &entry->side},         {"layout", draft->layout ? NULL : &draft->layout},
  };
  for (size_t i = 0; i < UR_COUNT_OF(fields); i++)
    if (is(key, fields[i].key))
      return fields[i].field;
  return NULL;
}

static void read_field(reader *r, record *entry, ur_card_draft *draft, const char *key) {
  const char **text = text_field(entry, draft, key);
  if (ur_scan_peek(r->in) == 'n') // A null is the same as no field.
    key = "";
  if (*key && text)
    *text = keep_text(r);
  else if (is(key, "colors"))
    read_colours(r, &entry->face.colours);
  else if (is(key, "color_identity") || is(key, "colorIdentity"))
    read_colours(r, &draft->identity);
  else if (is(key, "produced_mana") || is(key, "producedMana"))
    read_colours(r, &draft->makes);
  else if (is(key, "keywords"))
    read_keywords(r);
  else if (is(key, "cmc") || is(key, "manaValue") || is(key, "convertedManaCost"))
    read_mana_value(r, draft);
  else if (is(key, "set_type") || is(key, "isFunny"))
    draft->is_novelty = strstr("funny memorabilia true", ur_scan_scalar(r->in)) != NULL;
  else
    ur_scan_skip(r->in);
}

static record read_face(reader *r, ur_card_draft *draft) {
  record face = {0};
  const char *key;
  for (size_t i = 0; (key = ur_scan_member(r->in, i)); i++)
    read_field(r, &face, draft, key);
  return face;
}

static void add_face(reader *r, ur_card_draft *draft, ur_card_face face) {
  if (draft->face_count == UR_MAX_FACES)
    ur_scan_fail(r->in, "this card has too many faces");
  else
    draft->faces[draft->face_count++] = face;
}

static void finish(reader *r, ur_card_draft *draft) {
  const ur_card_face *front = draft->face_count ? &draft->faces[0] : &draft->whole;
  if (!front->name || !*front->name || (!front->type_line && !draft->layout))
    ur_scan_fail(r->in, "the object that ends here is not a card: it needs a name and a type line");
  draft->keywords = r->keywords.text;
  if (ur_scan_is_ok(r->in))
    ur_scan_check(r->in, r->keywords.failed ? ur_fail_memory(r->diag)
                                            : ur_card_draft_finish(draft, r->sink, r->diag));
  ur_arena_release(&r->arena);
  ur_buf_free(&r->keywords);
}

// A list of faces, with sides from "a" on. Any other entry is a variant that shares the name.
static void read_atomic_card(reader *r) {
  if (ur_scan_peek(r->in) == '{')
    ur_scan_fail(r->in, "expected a card's list of faces; of MTGJSON's files, use AtomicCards");
  ur_card_draft draft = {0};
  for (size_t i = 0; ur_scan_item(r->in, i); i++) {
    record entry = read_face(r, &draft);
    if (entry.face_name)
      entry.face.name = entry.face_name;
    if (i == 0 || (entry.side && *entry.side == (char)('a' + draft.face_count)))
      add_face(r, &draft, entry.face);
  }
  finish(r, &draft);
}

static void read_object(reader *r, bool is_outermost);

// MTGJSON's cards by name, or a list of Scryfall's.
static void read_collection(reader *r) {
  if (ur_scan_peek(r->in) == '[')
    for (size_t i = 0; ur_scan_item(r->in, i); i++)
      read_object(r, false);
  else
    for (size_t i = 0; ur_scan_member(r->in, i); i++)
      read_atomic_card(r);
}

// One of Scryfall's cards, or an object that has the cards under "data".
static void read_object(reader *r, bool is_outermost) {
  ur_card_draft draft = {0};
  record card = {0};
  const char *key;
  for (size_t i = 0; (key = ur_scan_member(r->in, i)); i++) {
    if (is_outermost && is(key, "data")) {
      read_collection(r);
      while (ur_scan_member(r->in, ++i))
        ur_scan_skip(r->in);
      return;
    }
    if (is(key, "card_faces") && ur_scan_peek(r->in) != 'n')
      for (size_t j = 0; ur_scan_item(r->in, j); j++)
        add_face(r, &draft, read_face(r, &draft).face);
    else
      read_field(r, &card, &draft, key);
  }
  draft.whole = card.face;
  finish(r, &draft);
}

ur_status ur_import_json(const char *path, const ur_card_sink *sink, ur_diag *diag) {
  reader r = {.sink = sink, .diag = diag};
  UR_TRY(ur_scanner_open(&r.in, path, sink->host, diag));
  for (int c; (c = ur_scan_peek(r.in)) != EOF;) {
    if (c == '[')
      read_collection(&r);
    else if (c == '{')
      read_object(&r, true);
    else
      ur_scan_fail(r.in, "expected '{' or '[': card data is Scryfall's bulk data, MTGJSON's "
                         "AtomicCards or a Forge card folder");
  }
  ur_arena_release(&r.arena);
  ur_buf_free(&r.keywords);
  return ur_scanner_close(r.in);
}
