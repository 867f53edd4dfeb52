// Finds the cards of a deck that a name or a query stands for.
#include "base/span.h"
#include "base/suggest.h"
#include "cards/data/names.h"
#include "cards/deck/draws.h"
#include "cards/deck/formula.h"
#include "cards/filter.h"

typedef struct {
  bool *has;
  const ur_deck *deck;
  ur_card_index *index;
  const ur_host *host;
  ur_diag *diag;
  ur_arena scratch;
} group_search;

// Whether a folded name is `typed`, or has it as its front face.
static bool is_spelling_of(const char *name, const char *typed) {
  size_t length = strlen(typed);
  return strncmp(name, typed, length) == 0 && (!name[length] || name[length] == '/');
}

// Sets *out to the entry with this name, in the main zone if it is there, or to the entries' count.
static ur_status find_entry(size_t *out, const ur_deck *deck, const char *name, ur_diag *diag) {
  ur_buf typed = {0}, folded = {0};
  ur_card_name_key(&typed, name);
  *out = deck->entries.count;
  for (size_t i = 0; i < deck->entries.count && typed.length; i++) {
    const ur_deck_entry *entry = &deck->entries.items[i];
    const char *spellings[] = {entry->name, entry->card ? entry->card->name : entry->name};
    for (size_t j = 0; j < UR_COUNT_OF(spellings); j++) {
      ur_card_name_key(&folded, spellings[j]);
      if (folded.length && is_spelling_of(folded.text, typed.text) &&
          (*out == deck->entries.count || deck->entries.items[*out].zone != UR_ZONE_MAIN))
        *out = i;
    }
  }
  bool failed = typed.failed || folded.failed;
  ur_buf_free(&typed);
  ur_buf_free(&folded);
  return failed ? ur_fail_memory(diag) : UR_OK;
}

static void hint_nearest(const ur_deck *deck, const char *name, ur_diag *diag) {
  ur_suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < deck->entries.count; i++)
    if (deck->entries.items[i].zone == UR_ZONE_MAIN)
      ur_suggest_offer(&suggestion, deck->entries.items[i].name);
  ur_suggest_hint(&suggestion, diag);
}

ur_status ur_deck_entry_named(size_t *out, const ur_deck *deck, ur_span name, ur_diag *diag) {
  name = ur_span_trim(name);
  ur_arena scratch = {0};
  const char *text = ur_arena_string(&scratch, ur_span_text(name), name.length);
  ur_status status = text ? find_entry(out, deck, text, diag) : ur_fail_memory(diag);
  if (status == UR_OK &&
      (*out == deck->entries.count || deck->entries.items[*out].zone != UR_ZONE_MAIN)) {
    status = UR_FAIL(diag, UR_ERR_INPUT, name, "the library has no '%.*s'", UR_QUOTED(name));
    hint_nearest(deck, text, diag);
  }
  ur_arena_release(&scratch);
  return status;
}

static ur_status fail_without_data(const group_search *s, ur_span query, const char *name) {
  ur_diag_set(s->diag, query, "'%.*s' needs card data, and there is none for '%s'",
              UR_QUOTED(query), name);
  const char *source = ur_card_index_source(s->index);
  if (source)
    ur_diag_hint(s->diag, "check its spelling, or give --cards newer data than %s", source);
  else
    ur_diag_hint(s->diag, "give --cards FILE, or count cards by name");
  return UR_ERR_INPUT;
}

static ur_status add_matches(bool *any, group_search *s, const ur_card_filter *filter,
                             ur_span query) {
  for (size_t i = 0; i < s->deck->entries.count; i++) {
    const ur_deck_entry *entry = &s->deck->entries.items[i];
    if (entry->zone != UR_ZONE_MAIN)
      continue;
    if (!entry->card && ur_card_filter_needs_data(filter))
      return fail_without_data(s, query, entry->name);
    ur_card bare = {.name = entry->name, .type_line = "", .mana_cost = "", .text = ""};
    bare.keywords = bare.power = bare.toughness = "";
    if (ur_card_filter_matches(filter, entry->card ? entry->card : &bare))
      *any = s->has[i] = true;
  }
  return UR_OK;
}

static ur_status add_filtered(group_search *s, ur_span query, const char *text) {
  ur_card_filter *filter;
  UR_TRY(ur_card_filter_parse(&filter, query, s->diag));
  bool any = false;
  ur_status status = add_matches(&any, s, filter, query);
  if (status == UR_OK && ur_card_index_source(s->index))
    status = ur_card_filter_check_words(filter, s->index, s->host, s->diag);
  ur_card_filter_free(filter);
  UR_TRY(status);
  ur_diag warning = {0};
  if (!any) {
    ur_diag_set(&warning, query, "no card in the library matches '%.*s'", UR_QUOTED(query));
    hint_nearest(s->deck, text, &warning);
    ur_host_warn(s->host, &warning);
    return UR_OK;
  }
  const ur_card *namesake;
  status = ur_card_find(&namesake, s->index, text, s->diag);
  if (status == UR_OK) {
    ur_diag_set(&warning, query,
                "the library has no '%s', so this counts other cards with that in their names",
                namesake->name);
    ur_host_warn(s->host, &warning);
  }
  return status == UR_NO ? UR_OK : status;
}

// Where the first " or " outside brackets and quotes starts, or 0.
static uint32_t find_or(ur_span query) {
  int depth = 0;
  bool quoted = false;
  for (uint32_t i = 0; i + 4 < query.length; i++) {
    char c = ur_span_at(query, i);
    if (c == '/' || (c == '\'' && (!i || !ur_is_letter(ur_span_at(query, i - 1)))) ||
        (c == '\xe2' && ur_span_at(query, i + 2) != '\x99'))
      return 0; // It may open some other kind of quotation, which is for the filter to read.
    quoted ^= c == '"';
    depth += quoted ? 0 : (c == '(') - (c == ')');
    if (!quoted && !depth && ur_span_is(ur_span_slice(query, i, i + 4), " or "))
      return i;
  }
  return 0;
}

// An exact name wins in each alternative of `Island or Swamp` too.
static ur_status add_query(group_search *s, ur_span query) {
  for (;;) {
    const char *text = ur_arena_string(&s->scratch, ur_span_text(query), query.length);
    if (!text)
      return ur_fail_memory(s->diag);
    size_t entry;
    UR_TRY(find_entry(&entry, s->deck, text, s->diag));
    if (entry < s->deck->entries.count) {
      s->has[entry] = s->deck->entries.items[entry].zone == UR_ZONE_MAIN;
      if (!s->has[entry]) {
        ur_diag warning = {0};
        ur_diag_set(&warning, query, "'%s' is not in the library, so it is never drawn", text);
        ur_host_warn(s->host, &warning);
      }
      return UR_OK;
    }
    uint32_t split = find_or(query);
    if (!split)
      return add_filtered(s, query, text);
    UR_TRY(add_query(s, ur_span_trim(ur_span_slice(query, 0, split))));
    query = ur_span_trim(ur_span_from(query, split + 4));
  }
}

// Takes the backslashes off \", into a new source if there are any.
static ur_status unescape(ur_span *query, ur_source *copy, group_search *s) {
  char *text = ur_arena_alloc(&s->scratch, query->length + 1);
  if (!text)
    return ur_fail_memory(s->diag);
  *copy = (ur_source){.name = query->source->name, .text = text, .length = 0};
  for (uint32_t i = 0; i < query->length; i++)
    if (ur_span_at(*query, i) != '\\' || !strchr("\"'", ur_span_at(*query, i + 1)))
      text[copy->length++] = ur_span_at(*query, i);
  if (copy->length < query->length)
    *query = ur_span_all(copy);
  return UR_OK;
}

ur_status ur_want_group_fill(bool *has, ur_span query, const ur_deck *deck, ur_card_index *index,
                             const ur_host *host, ur_diag *diag) {
  group_search s = {.deck = deck, .index = index, .host = host, .diag = diag};
  s.has = has;
  ur_source copy;
  ur_status status = unescape(&query, &copy, &s);
  if (status == UR_OK)
    status = add_query(&s, query);
  ur_arena_release(&s.scratch);
  return status;
}
