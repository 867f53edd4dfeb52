// The XML formats: MTGO's .dek, LackeyCCG's .dek and Cockatrice's .cod.
#include <expat.h>

#include "base/loader.h"
#include "cards/deck/formats/listing.h"

#define EXPAT_FUNCTIONS(X)                                                                         \
  X(XML_ParserCreate)                                                                              \
  X(XML_ParserFree)                                                                                \
  X(XML_Parse)                                                                                     \
  X(XML_StopParser)                                                                                \
  X(XML_SetUserData)                                                                               \
  X(XML_SetElementHandler)                                                                         \
  X(XML_SetCharacterDataHandler)                                                                   \
  X(XML_SetStartDoctypeDeclHandler)                                                                \
  X(XML_GetCurrentByteIndex)                                                                       \
  X(XML_GetCurrentByteCount)                                                                       \
  X(XML_GetErrorCode)                                                                              \
  X(XML_ErrorString)

typedef struct {
  EXPAT_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} expat_calls;

typedef enum { MTGO, LACKEY, COCKATRICE } dialect;

typedef struct {
  expat_calls expat;
  XML_Parser parser;
  ur_listing *listing;
  ur_span document;
  ur_status status;
  dialect dialect;
  uint32_t depth;
  uint32_t zone_depth; // Of the open zone; 0 outside one.
  ur_deck_part zone;
  ur_span card; // LackeyCCG's open card, until its name has been read.
  ur_buf text;  // Since the last start tag.
} reader;

static ur_status load(expat_calls *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_EXPAT_SONAME);
  if (library EXPAT_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_EXPAT_SONAME, "a deck in XML needs Expat",
                      "install libexpat1, or export the deck as text");
}

static ur_span here(const reader *r) {
  XML_Index index = r->expat.XML_GetCurrentByteIndex(r->parser);
  uint32_t start = index < 0 ? 0 : (uint32_t)index;
  return ur_span_slice(r->document, start,
                       start + (uint32_t)r->expat.XML_GetCurrentByteCount(r->parser));
}

// Lets the span functions read a string of Expat's. It lasts as long as `holder`.
static ur_span span_of(ur_source *holder, const char *text) {
  *holder = (ur_source){.name = "", .text = text ? text : "", .length = text ? strlen(text) : 0};
  return ur_span_all(holder);
}

static bool is(const char *text, const char *word) {
  ur_source holder;
  return ur_span_is(span_of(&holder, text), word);
}

static const char *attribute(const char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (is(attributes[0], name))
      return attributes[1];
  return NULL;
}

static ur_status add_card(reader *r, const char *name, const char *count, ur_deck_part part) {
  ur_source holder;
  ur_listed_card card = {.part = part, .span = here(r)};
  UR_TRY(ur_listing_count(&card.count, span_of(&holder, count), card.span, r->listing->diag));
  return ur_listing_add(r->listing, span_of(&holder, name), card);
}

static ur_status add_mtgo_card(reader *r, const char **attributes) {
  const char *side = attribute(attributes, "Sideboard");
  if (side && !is(side, "true") && !is(side, "false"))
    return UR_FAIL(r->listing->diag, UR_ERR_INPUT, here(r),
                   "Sideboard must be 'true' or 'false', not '%.60s'", side);
  ur_deck_part part = is(side, "true") ? UR_PART_SIDEBOARD : UR_PART_MAIN;
  if (part == UR_PART_SIDEBOARD && is(attribute(attributes, "Annotation"), UR_MTGO_COMMANDER))
    part = UR_PART_COMMANDER;
  return add_card(r, attribute(attributes, "Name"), attribute(attributes, "Quantity"), part);
}

static void open_zone(reader *r, const char *name) {
  ur_source holder;
  r->zone_depth = r->depth;
  r->zone = ur_deck_part_named(span_of(&holder, name));
  if (r->zone > UR_PART_OUTSIDE)
    r->zone = UR_PART_OUTSIDE;
}

static ur_status open_root(reader *r, const char *element) {
  if (!is(element, "deck") && !is(element, "cockatrice_deck"))
    return UR_FAIL(r->listing->diag, UR_ERR_INPUT, here(r),
                   "<%.60s> does not start a deck of MTGO, Cockatrice or LackeyCCG", element);
  r->dialect = is(element, "deck") ? MTGO : COCKATRICE;
  return UR_OK;
}

static ur_status open_element(reader *r, const char *element, const char **attributes) {
  if (r->depth == 1)
    return open_root(r, element);
  if (r->dialect == MTGO && is(element, "Cards"))
    return add_mtgo_card(r, attributes);
  if (r->dialect == MTGO && is(element, "superzone"))
    r->dialect = LACKEY;
  if (is(element, r->dialect == COCKATRICE ? "zone" : "superzone") && !r->zone_depth)
    open_zone(r, attribute(attributes, "name"));
  if (!is(element, "card"))
    return UR_OK;
  if (!r->zone_depth) {
    ur_listing_warn(r->listing, here(r), "this card is in no zone, so it is left out");
    return UR_OK;
  }
  if (r->dialect == LACKEY) {
    r->card = here(r);
    return UR_OK;
  }
  bool is_commander = is(attribute(attributes, "commander"), "true");
  return add_card(r, attribute(attributes, "name"), attribute(attributes, "number"),
                  is_commander ? UR_PART_COMMANDER : r->zone);
}

// LackeyCCG has an element for each copy: <card><name>Island</name></card>.
static ur_status close_element(reader *r, const char *element) {
  if (r->text.failed)
    return ur_fail_memory(r->listing->diag);
  ur_source holder;
  ur_span text = span_of(&holder, r->text.length ? r->text.text : NULL);
  if (r->depth == r->zone_depth)
    r->zone_depth = 0;
  if (r->depth == 2 && is(element, "deckname"))
    return ur_listing_set_title(r->listing, text);
  if (r->card.source && is(element, "card"))
    return UR_FAIL(r->listing->diag, UR_ERR_INPUT, r->card, "this card has no <name>");
  if (!r->card.source || !is(element, "name"))
    return UR_OK;
  ur_listed_card card = {.count = 1, .part = r->zone, .span = r->card};
  r->card = UR_NOWHERE;
  return ur_listing_add(r->listing, text, card);
}

// Expat may make a few more calls after it has been told to stop.
static void stop_unless_ok(reader *r, ur_status status) {
  r->status = status;
  if (status != UR_OK)
    r->expat.XML_StopParser(r->parser, XML_FALSE);
}

static void on_start(void *context, const char *element, const char **attributes) {
  reader *r = context;
  r->depth++;
  r->text.length = 0;
  if (r->status == UR_OK)
    stop_unless_ok(r, open_element(r, element, attributes));
}

static void on_end(void *context, const char *element) {
  reader *r = context;
  if (r->status == UR_OK)
    stop_unless_ok(r, close_element(r, element));
  r->depth--;
}

static void on_text(void *context, const char *text, int length) {
  ur_buf_add(&((reader *)context)->text, text, (size_t)length);
}

// With no document type there are no entities to expand or to fetch.
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
  reader *r = context;
  (void)name;
  if (system || public || has_subset)
    stop_unless_ok(
        r, UR_FAIL(r->listing->diag, UR_ERR_INPUT, here(r),
                   "a deck cannot define entities or refer to other files; remove the DOCTYPE"));
}

static ur_status parse(reader *r) {
  const expat_calls *expat = &r->expat;
  expat->XML_SetUserData(r->parser, r);
  expat->XML_SetElementHandler(r->parser, on_start, on_end);
  expat->XML_SetCharacterDataHandler(r->parser, on_text);
  expat->XML_SetStartDoctypeDeclHandler(r->parser, on_doctype);
  enum XML_Status result =
      expat->XML_Parse(r->parser, ur_span_text(r->document), (int)r->document.length, XML_TRUE);
  if (result == XML_STATUS_OK || r->status != UR_OK)
    return r->status;
  enum XML_Error error = expat->XML_GetErrorCode(r->parser);
  if (error == XML_ERROR_NO_MEMORY)
    return ur_fail_memory(r->listing->diag);
  return UR_FAIL(r->listing->diag, UR_ERR_INPUT, here(r), "broken XML: %s",
                 error == XML_ERROR_NO_ELEMENTS ? "it ends too soon"
                                                : expat->XML_ErrorString(error));
}

ur_status ur_listing_read_xml(ur_listing *listing, ur_span text) {
  static const char *const formats[] = {
      [MTGO] = "MTGO .dek", [LACKEY] = "LackeyCCG", [COCKATRICE] = "Cockatrice"};
  reader r = {.listing = listing, .document = ur_span_trim(text)};
  if (!ur_span_starts(r.document, "<"))
    return UR_NO;
  UR_TRY(load(&r.expat, listing->diag));
  r.parser = r.expat.XML_ParserCreate("UTF-8"); // It has been decoded, whatever it declares.
  if (!r.parser)
    return ur_fail_memory(listing->diag);
  ur_status status = parse(&r);
  r.expat.XML_ParserFree(r.parser);
  ur_buf_free(&r.text);
  listing->deck->format = formats[r.dialect];
  return status;
}
