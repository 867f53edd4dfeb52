// One of Forge's card scripts: lines of `Key:value`, with a line ALTERNATE between the faces.
#include "base/arena.h"
#include "base/list.h"
#include "base/span.h"
#include "cards/data/import.h"
#include "cards/data/wording.h"

typedef struct {
  ur_card_draft draft;
  ur_arena arena;
  ur_buf text, keywords;
  ur_buf abilities; // This face's keywords, a line each, for a script with no `Oracle`.
  bool failed, is_copy;
} script_reader;

// Takes what was built in `text`.
static const char *keep(script_reader *r, ur_buf *text) {
  const char *copy = ur_arena_string(&r->arena, text->length ? text->text : "", text->length);
  r->failed |= !copy || text->failed;
  text->length = 0;
  return copy;
}

static void add_span(ur_buf *out, ur_span span) {
  ur_buf_add(out, ur_span_text(span), span.length);
}

static const char *keep_span(script_reader *r, ur_span span) {
  add_span(&r->text, span);
  return keep(r, &r->text);
}

static ur_span take_until(ur_span *text, char stop) {
  uint32_t end = 0;
  while (end < text->length && ur_span_at(*text, end) != stop)
    end++;
  ur_span taken = ur_span_trim(ur_span_slice(*text, 0, end));
  *text = ur_span_trim(ur_span_from(*text, end + (end < text->length)));
  return taken;
}

// "2W" is {2/W}, "RW" is {R/W}, and "PB" and "BP" are both {B/P}.
static void add_symbol(ur_buf *out, ur_span symbol) {
  uint32_t digits = ur_span_skip_digits(symbol, 0);
  ur_buf_puts(out, "{");
  add_span(out, ur_span_slice(symbol, 0, digits));
  bool is_first = digits == 0;
  for (uint32_t i = digits; i < symbol.length; i++) {
    char c = ur_span_at(symbol, i);
    if (!ur_is_letter(c) || c == 'P')
      continue;
    ur_buf_printf(out, "%s%c", is_first ? "" : "/", c);
    is_first = false;
  }
  ur_buf_puts(out, ur_span_has(symbol, 'P') ? "/P}" : "}");
}

static const char *read_cost(script_reader *r, ur_span value) {
  while (value.length && !ur_span_is(value, "no cost"))
    add_symbol(&r->text, take_until(&value, ' '));
  return keep(r, &r->text);
}

static bool is_subtype(ur_span word) {
  static const char *const others[] = {
      "Basic",      "Legendary", "Snow",     "World",       "Ongoing",      "Host",
      "Artifact",   "Battle",    "Creature", "Enchantment", "Instant",      "Kindred",
      "Tribal",     "Land",      "Sorcery",  "Plane",       "Planeswalker", "Conspiracy",
      "Phenomenon", "Dungeon",   "Scheme",   "Token",       "Emblem",       "Vanguard"};
  for (size_t i = 0; i < UR_COUNT_OF(others); i++)
    if (ur_span_is(word, others[i]))
      return false;
  return true;
}

static const char *read_types(script_reader *r, ur_span value) {
  for (bool has_dash = false; value.length;) {
    ur_span word = take_until(&value, ' ');
    bool needs_dash = !has_dash && is_subtype(word);
    if (r->text.length)
      ur_buf_puts(&r->text, needs_dash ? " — " : " ");
    has_dash |= needs_dash;
    add_span(&r->text, word);
  }
  return keep(r, &r->text);
}

static const char *read_oracle(script_reader *r, ur_span value) {
  for (uint32_t i = 0; i < value.length; i++) {
    bool is_break = ur_span_at(value, i) == '\\' && ur_span_at(value, i + 1) == 'n';
    ur_buf_add(&r->text, is_break ? "\n" : ur_span_text(value) + i, 1);
    i += is_break;
  }
  return keep(r, &r->text);
}

static ur_given_colours read_colours(ur_span value) {
  static const char *const names[] = {"white", "blue", "black", "red", "green"};
  ur_given_colours colours = {.is_given = true};
  while (value.length) {
    ur_span name = take_until(&value, ',');
    for (size_t i = 0; i < UR_COUNT_OF(names); i++)
      colours.set |= ur_span_is(name, names[i]) ? 1U << i : 0;
  }
  return colours;
}

// Forge also lists sentences and its own devices, such as "etbCounter", as keywords.
static void read_keyword(script_reader *r, ur_span value) {
  ur_span name = take_until(&value, ':');
  for (uint32_t i = 0; i < name.length; i++) {
    char c = ur_span_at(name, i);
    bool is_inner_capital = i > 0 && c != ur_lower(c) && ur_span_at(name, i - 1) != ' ';
    if (is_inner_capital || (!ur_is_letter(c) && c != ' '))
      return;
  }
  ur_wording_keywords(&r->keywords, keep_span(r, name) ? r->text.text : "");
  ur_buf_puts(&r->abilities, r->abilities.length ? "\n" : "");
  add_span(&r->abilities, name);
}

static const char *layout_of(ur_span mode) {
  if (ur_span_is(mode, "Split"))
    return "split";
  if (ur_span_is(mode, "Meld"))
    return "meld";
  return ur_span_is(mode, "Modal") ? "modal_dfc" : "transform";
}

static void read_line(script_reader *r, ur_card_face *face, ur_span key, ur_span value) {
  if (ur_span_is(key, "Name") || ur_span_is(key, "CopyFaceFrom")) {
    face->name = keep_span(r, value);
    r->is_copy |= face == r->draft.faces && !ur_span_is(key, "Name");
  } else if (ur_span_is(key, "ManaCost")) {
    face->mana_cost = read_cost(r, value);
  } else if (ur_span_is(key, "Types")) {
    face->type_line = read_types(r, value);
  } else if (ur_span_is(key, "PT")) {
    face->power = keep_span(r, take_until(&value, '/'));
    face->toughness = keep_span(r, value);
  } else if (ur_span_is(key, "Colors")) {
    face->colours = read_colours(value);
  } else if (ur_span_is(key, "K")) {
    read_keyword(r, value);
  } else if (ur_span_is(key, "Oracle")) {
    face->text = read_oracle(r, value);
  } else if (ur_span_is(key, "AlternateMode")) {
    r->draft.layout = layout_of(value);
  }
}

// Gives whether another face follows.
static bool read_face(script_reader *r, ur_span *rest) {
  ur_card_face *face = &r->draft.faces[r->draft.face_count++];
  bool has_next = false;
  while (rest->length && !has_next) {
    ur_span value = ur_span_take_line(rest), key = take_until(&value, ':');
    if (ur_span_is(key, "SPECIALIZE")) // What the card can become, during a game.
      break;
    has_next = ur_span_is(key, "ALTERNATE");
    read_line(r, face, key, value);
  }
  const char *abilities = keep(r, &r->abilities);
  if (!face->text)
    face->text = abilities;
  return has_next;
}

static ur_status finish(script_reader *r, const ur_source *script, const ur_card_sink *sink,
                        ur_diag *diag) {
  const ur_card_face *front = r->draft.faces;
  if (r->failed || r->keywords.failed)
    return ur_fail_memory(diag);
  if (r->is_copy || (!front->name && !front->type_line && !front->mana_cost)) {
    ur_diag warning;
    ur_diag_set(&warning, UR_NOWHERE, "skipping %s: %s", script->name,
                r->is_copy ? "it takes its front from another card" : "it is not a card script");
    ur_host_warn(sink->host, &warning);
    return UR_OK;
  }
  if (!front->name || !*front->name || !front->type_line)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s has no '%s:' line", script->name,
                   front->type_line ? "Name" : "Types");
  r->draft.keywords = r->keywords.text;
  r->draft.lacks_keywords = true;
  return ur_card_draft_finish(&r->draft, sink, diag);
}

ur_status ur_import_forge_script(const ur_source *script, const ur_card_sink *sink, ur_diag *diag) {
  script_reader r = {0};
  ur_span rest = ur_span_all(script);
  while (read_face(&r, &rest) && r.draft.face_count < UR_MAX_FACES)
    continue;
  ur_status status = finish(&r, script, sink, diag);
  ur_arena_release(&r.arena);
  ur_buf_free(&r.text);
  ur_buf_free(&r.keywords);
  ur_buf_free(&r.abilities);
  return status;
}
