// The names on a board: cards and labels.
#include "cards/combat/board_reader.h"

ur_status ur_board_set_name(ur_board_reader *in, ur_board_entry *item, const char *name,
                            size_t length) {
  if (!item->creature.name)
    item->creature.name = ur_arena_string(in->arena, name, length);
  return item->creature.name ? UR_OK : ur_fail_memory(in->diag);
}

// *out is NULL if there is no such card.
static ur_status find_card(const ur_card **out, ur_board_reader *in, ur_span name) {
  *out = NULL;
  if (!in->index)
    UR_TRY(in->cards.open(&in->index, in->cards.context));
  const char *text = ur_arena_string(in->arena, ur_span_text(name), name.length);
  if (!text)
    return ur_fail_memory(in->diag);
  const ur_card *card = NULL;
  ur_status status = ur_card_find(&card, in->index, text, in->diag);
  if (status == UR_OK)
    *out = card;
  return status == UR_NO ? UR_OK : status;
}

static ur_status find_nearest(const char **out, ur_board_reader *in, ur_span name) {
  const char *text = ur_arena_string(in->arena, ur_span_text(name), name.length);
  return text ? ur_card_nearest(out, in->index, text, in->diag) : ur_fail_memory(in->diag);
}

static bool is_printed_number(int *out, const char *text, int least) {
  ur_source source = {.name = "", .text = text, .length = strlen(text)};
  return ur_board_read_number(out, ur_span_all(&source), "", least, UR_MOST_SIZE, NULL) == UR_OK;
}

static ur_status use_card(ur_board_reader *in, ur_board_entry *item, const ur_card *card,
                          ur_span name) {
  const char *type = strstr(card->type_line, "Creature"), *back = strstr(card->type_line, " // ");
  if (!type || (back && back < type)) {
    ur_diag_set(in->diag, name, "%s is not a creature: it is %s", card->name, card->type_line);
    ur_diag_hint(in->diag, "if it has become one, give its size and a label: 3/3 \"%.*s\"",
                 UR_QUOTED(name));
    return UR_ERR_INPUT;
  }
  if (!item->has_size && !(is_printed_number(&item->creature.power, card->power, 0) &&
                           is_printed_number(&item->creature.toughness, card->toughness, 1))) {
    ur_diag_set(in->diag, name, "%s is printed as %s/%s, so its size must be given", card->name,
                card->power, card->toughness);
    ur_diag_hint(in->diag, "write it after the name: %.*s 3/4", UR_QUOTED(name));
    return UR_ERR_INPUT;
  }
  ur_traits_of_card(&item->traits, card);
  back = strstr(card->name, " // ");
  return ur_board_set_name(in, item, card->name,
                           back ? (size_t)(back - card->name) : strlen(card->name));
}

static ur_span without_last_word(ur_span text) {
  while (text.length && !strchr(UR_WORD_GAPS, ur_span_at(text, text.length - 1)))
    text.length--;
  return ur_trim_gaps(text);
}

// `known` is a shorter name that `text` begins with, or empty.
static ur_status fail_name(ur_board_reader *in, ur_span text, ur_span name, ur_span known) {
  const char *near = NULL;
  UR_TRY(find_nearest(&near, in, name));
  if (known.length && (!near || strlen(near) <= known.length)) {
    ur_traits traits = {0};
    ur_status status = ur_traits_read(&traits, ur_span_from(text, known.length), in->diag);
    ur_buf_free(&traits.not_modelled);
    return status;
  }
  ur_diag_set(in->diag, name, "there is no card '%.*s'", UR_QUOTED(name));
  if (!ur_card_index_source(in->index))
    ur_diag_hint(in->diag, "give card data with --cards FILE, or a size such as 2/2");
  else if (near)
    ur_diag_hint(in->diag, "did you mean '%s'?", near);
  return UR_ERR_INPUT;
}

// Reads the longest name that only known words follow. With `is_optional`, *found may be false.
static ur_status read_card(bool *found, ur_board_reader *in, ur_board_entry *item, ur_span text,
                           bool is_optional) {
  ur_span shortest = text, known = UR_NOWHERE;
  *found = false;
  for (ur_span name = text; name.length; name = without_last_word(name)) {
    const ur_card *card = NULL;
    UR_TRY(find_card(&card, in, name));
    ur_span rest = ur_span_from(text, name.length);
    bool fits = ur_traits_are_all(rest);
    *found = card && fits;
    if (*found) {
      UR_TRY(use_card(in, item, card, name));
      return ur_traits_read(&item->traits, rest, in->diag);
    }
    if (fits)
      shortest = name;
    if (card && !known.length)
      known = name;
  }
  return is_optional ? UR_OK : fail_name(in, text, shortest, known);
}

// A number by itself or beside an "x": "Ogre;2", "Ogre x2", but not "R2D2" or "T-800".
static bool has_count(ur_span label) {
  for (uint32_t at = 0; at < label.length; at++) {
    uint32_t end = ur_span_skip_digits(label, at);
    if (end == at)
      continue;
    char before = at ? ur_lower(ur_span_at(label, at - 1)) : ' ';
    char after = ur_lower(ur_span_at(label, end));
    if (before == 'x' || after == 'x' ||
        (!ur_is_letter(before) && before != '-' && !ur_is_letter(after) && after != '-'))
      return true;
    at = end;
  }
  return false;
}

// A label adds nothing to a creature, so it warns of one that seems meant to.
static ur_status use_label(ur_board_reader *in, ur_board_entry *item, ur_span label) {
  const char *near = NULL;
  if (ur_card_index_source(in->index))
    UR_TRY(find_nearest(&near, in, label));
  if (near || has_count(label) || ur_traits_are_among(label)) {
    ur_diag warning = {0};
    ur_diag_set(&warning, label, "'%.*s' is no card, so it is only a label", UR_QUOTED(label));
    if (near)
      ur_diag_hint(&warning, "did you mean '%s'? Double quotes mark a label", near);
    else
      ur_diag_hint(
          &warning,
          "a count begins the line, abilities go after the size, and double quotes mark a label");
    ur_host_warn(in->host, &warning);
  }
  return ur_board_set_name(in, item, ur_span_text(label), label.length);
}

ur_status ur_board_read_lead(ur_board_reader *in, ur_board_entry *item, ur_span lead) {
  if (ur_traits_are_all(lead))
    return ur_traits_read(&item->traits, lead, in->diag);
  bool is_card = false;
  UR_TRY(read_card(&is_card, in, item, lead, true));
  return is_card ? UR_OK : use_label(in, item, lead);
}

ur_status ur_board_read_name(ur_board_reader *in, ur_board_entry *item, ur_span text) {
  bool found = false;
  return read_card(&found, in, item, text, false);
}
