#include "cards/data/draft.h"

#include <string.h>

#include "base/list.h"
#include "cards/data/wording.h"

static const char *or_empty(const char *text) { return text ? text : ""; }

static bool has_layout(const ur_card_draft *draft, const char *layout) {
  return strcmp(or_empty(draft->layout), layout) == 0;
}

static bool is_card(const ur_card_draft *draft, const ur_card_face *front) {
  static const char *const layouts[] = {"token",      "double_faced_token", "emblem", "art_series",
                                        "front_card", "vanguard",           "planar", "scheme"};
  static const char *const types[] = {"Token",  "Emblem",     "Card",    "Plane",
                                      "Scheme", "Phenomenon", "Vanguard"};
  for (size_t i = 0; i < UR_COUNT_OF(layouts); i++)
    if (has_layout(draft, layouts[i]))
      return false;
  for (size_t i = 0; i < UR_COUNT_OF(types); i++)
    if (ur_wording_has_type(front->type_line, types[i]))
      return false;
  return true;
}

static ur_card_face filled(ur_card_face face) {
  const char **fields[] = {&face.name, &face.type_line, &face.mana_cost,
                           &face.text, &face.power,     &face.toughness};
  for (size_t i = 0; i < UR_COUNT_OF(fields); i++)
    *fields[i] = or_empty(*fields[i]);
  return face;
}

// The faces of a reversible card are two pictures of one card; melded faces are cards of their own.
static size_t list_faces(ur_card_face out[UR_MAX_FACES], const ur_card_draft *draft) {
  out[0] = filled(draft->whole);
  for (size_t i = 0; i < draft->face_count; i++)
    out[i] = filled(draft->faces[i]);
  bool is_single = has_layout(draft, "reversible_card") || has_layout(draft, "meld");
  return is_single || !draft->face_count ? 1 : draft->face_count;
}

typedef struct {
  ur_buf name, type_line, mana_cost, text, keywords;
} joined_faces;

static void join(ur_buf *out, const char *separator, const char *text) {
  ur_buf_puts(out, out->length && *text ? separator : "");
  ur_buf_puts(out, text);
}

static unsigned colours_of(const ur_card_face *face) {
  return face->colours.is_given ? face->colours.set : ur_wording_colours(face->mana_cost);
}

// `is_cast` is whether the face counts towards the card's cost and colours.
static void add_face(ur_card *card, joined_faces *joined, const ur_card_face *face, bool is_cast) {
  join(&joined->name, " // ", face->name);
  join(&joined->type_line, " // ", face->type_line);
  join(&joined->text, "\n", face->text);
  unsigned by_type = ur_wording_land_colours(face->type_line);
  card->makes |= by_type | ur_wording_makes(face->text);
  card->identity |= by_type | colours_of(face) | ur_wording_colours(face->mana_cost) |
                    ur_wording_colours(face->text);
  if (!is_cast)
    return;
  join(&joined->mana_cost, " // ", face->mana_cost);
  card->mana_value += ur_wording_mana_value(face->mana_cost);
  card->colours |= colours_of(face);
}

static void prefer_given(ur_card *card, const ur_card_draft *draft) {
  if (draft->has_mana_value)
    card->mana_value = draft->mana_value;
  if (draft->whole.colours.is_given)
    card->colours = draft->whole.colours.set;
  if (draft->identity.is_given)
    card->identity = draft->identity.set;
  if (draft->makes.is_given)
    card->makes = draft->makes.set;
}

static ur_card_rank rank_of(const ur_card_draft *draft) {
  if (has_layout(draft, "reversible_card"))
    return UR_RANK_REVERSIBLE;
  return draft->is_novelty ? UR_RANK_NOVELTY : UR_RANK_REAL;
}

ur_status ur_card_draft_finish(const ur_card_draft *draft, const ur_card_sink *sink,
                               ur_diag *diag) {
  ur_card_face faces[UR_MAX_FACES];
  size_t count = list_faces(faces, draft);
  if (!is_card(draft, &faces[0]))
    return UR_OK;
  ur_card card = {.power = faces[0].power, .toughness = faces[0].toughness};
  joined_faces joined = {0};
  bool is_split = has_layout(draft, "split") || has_layout(draft, "aftermath");
  ur_buf_puts(&joined.keywords, or_empty(draft->keywords));
  for (size_t i = 0; i < count; i++) {
    join(&joined.text, "\n", i > 0 ? "//" : "");
    add_face(&card, &joined, &faces[i], i == 0 || is_split);
    if (!draft->keywords || draft->lacks_keywords)
      ur_wording_keywords(&joined.keywords, faces[i].text);
  }
  if (joined.keywords.text && strstr(joined.keywords.text, "devoid,"))
    card.colours = 0;
  prefer_given(&card, draft);
  card.is_land = ur_wording_has_type(faces[0].type_line, "Land");
  card.has_land_back = count > 1 && has_layout(draft, "modal_dfc") &&
                       ur_wording_has_type(faces[1].type_line, "Land");
  if (card.is_land || card.has_land_back)
    card.entry = ur_wording_entry(faces[card.is_land ? 0 : 1].text);

  ur_buf *texts[] = {&joined.name, &joined.type_line, &joined.mana_cost, &joined.text,
                     &joined.keywords};
  const char **fields[] = {&card.name, &card.type_line, &card.mana_cost, &card.text,
                           &card.keywords};
  bool failed = false;
  for (size_t i = 0; i < UR_COUNT_OF(texts); i++) {
    *fields[i] = texts[i]->text;
    failed |= texts[i]->failed;
  }
  ur_status status =
      failed ? ur_fail_memory(diag) : sink->take(sink->context, &card, rank_of(draft), diag);
  for (size_t i = 0; i < UR_COUNT_OF(texts); i++)
    ur_buf_free(texts[i]);
  return status;
}
