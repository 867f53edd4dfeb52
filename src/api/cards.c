// The command "cards".
#include <math.h>

#include "api/card_data.h"
#include "api/options.h"
#include "base/span.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cards/filter.h"

enum { DEFAULT_LIMIT = 100 };

typedef enum { BY_NAME, BY_MANA_VALUE, BY_POWER, BY_TOUGHNESS, BY_TYPE } sort_key;

typedef struct {
  double rank;     // The least is listed first.
  int type_order;  // 1 or -1 when type lines break ties, forwards or backwards; else 0.
  uint64_t number; // Among the matches, which come in order of name.
  ur_card card;
} hit;

typedef struct {
  ur_query *query;
  ur_card_filter *filter;
  sort_key sort;
  bool reverse;
  uint64_t limit, count;
  UR_LIST(hit) hits;
  bool is_full; // `hits` starts with `limit` of them, in order.
} search;

static ur_status read_sort(search *s) {
  static const struct {
    const char *name;
    sort_key key;
  } sorts[] = {{"name", BY_NAME},           {"mv", BY_MANA_VALUE}, {"cmc", BY_MANA_VALUE},
               {"pow", BY_POWER},           {"power", BY_POWER},   {"tou", BY_TOUGHNESS},
               {"toughness", BY_TOUGHNESS}, {"type", BY_TYPE}};
  if (!ur_has(s->query, "sort"))
    return UR_OK;
  ur_span name;
  UR_TRY(ur_option_span(&name, s->query, "sort"));
  ur_suggestion near = {.typed = ur_span_text(name)};
  for (size_t i = 0; i < UR_COUNT_OF(sorts); i++) {
    s->sort = sorts[i].key;
    if (ur_span_is(name, sorts[i].name))
      return UR_OK;
    ur_suggest_offer(&near, sorts[i].name);
  }
  ur_diag_set(&s->query->diag, name, "cards cannot be sorted by '%.*s'", UR_QUOTED(name));
  if (!ur_suggest_hint(&near, &s->query->diag))
    ur_diag_hint(&s->query->diag, "choose name, mv, pow, tou or type");
  return UR_ERR_INPUT;
}

static ur_status read_words(ur_span *out, ur_query *query) {
  ur_buf text = {0};
  for (const ur_setting *word = NULL; (word = ur_next_setting(query, "query", word));)
    ur_buf_printf(&text, "%s%s", text.length ? " " : "", word->value);
  const ur_source *source = NULL;
  ur_status status = text.failed ? ur_fail_memory(&query->diag)
                                 : ur_text_decode(&source, &query->work, "QUERY", text.text,
                                                  text.length, &query->diag);
  ur_buf_free(&text);
  UR_TRY(status);
  *out = ur_span_all(source);
  return UR_OK;
}

// A card that has no power comes last either way.
static double rank_of(const search *s, const ur_card *card) {
  if (s->sort == BY_TYPE)
    return 0;
  double value = s->sort == BY_NAME ? (double)s->count
                 : s->sort == BY_MANA_VALUE
                     ? card->mana_value
                     : ur_card_strength(s->sort == BY_POWER ? card->power : card->toughness);
  return isnan(value) ? INFINITY : s->reverse ? -value : value;
}

static int compare_hits(const void *left, const void *right) {
  const hit *a = left, *b = right;
  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  int types = a->type_order ? strcmp(a->card.type_line, b->card.type_line) : 0;
  if (types)
    return types < 0 ? -a->type_order : a->type_order;
  return (a->number > b->number) - (a->number < b->number);
}

static void keep_the_first(search *s) {
  if (s->hits.count)
    qsort(s->hits.items, s->hits.count, sizeof(hit), compare_hits);
  s->is_full = s->hits.count >= s->limit;
  if (s->is_full)
    s->hits.count = s->limit;
}

static bool copy_texts(ur_card *card, ur_arena *arena) {
  const char **texts[] = {&card->name,     &card->type_line, &card->mana_cost, &card->text,
                          &card->keywords, &card->power,     &card->toughness};
  for (size_t i = 0; i < UR_COUNT_OF(texts); i++)
    if (!(*texts[i] = ur_arena_string(arena, *texts[i], strlen(*texts[i]))))
      return false;
  return true;
}

static ur_status keep(search *s, const ur_card *card) {
  int type_order = s->sort != BY_TYPE ? 0 : s->reverse ? -1 : 1;
  hit found = {rank_of(s, card), type_order, s->count, *card};
  s->count++;
  if (s->is_full && compare_hits(&found, &s->hits.items[s->limit - 1]) > 0)
    return UR_OK;
  if (!copy_texts(&found.card, &s->query->work) || !UR_LIST_PUSH(&s->hits, found))
    return ur_fail_memory(&s->query->diag);
  if (s->hits.count == 2 * s->limit)
    keep_the_first(s);
  return UR_OK;
}

static ur_status visit(void *context, const ur_card *card) {
  search *s = context;
  return ur_card_filter_matches(s->filter, card) ? keep(s, card) : UR_OK;
}

static ur_status fail_no_match(search *s, ur_card_index *index, ur_span text) {
  ur_diag *diag = &s->query->diag;
  const char *nearest = NULL;
  if (!ur_card_filter_needs_data(s->filter)) {
    ur_span name = ur_span_from(text, ur_span_starts(text, "name:") ? 5 : 0);
    name = ur_span_from(name, ur_span_skip(name, 0, "!\" "));
    const char *typed =
        ur_arena_string(&s->query->work, ur_span_text(name), strcspn(ur_span_text(name), "\""));
    UR_TRY(typed ? ur_card_nearest(&nearest, index, typed, diag) : ur_fail_memory(diag));
  }
  ur_add_string(s->query->answer, "nearest", nearest);
  ur_diag_set(diag, UR_NOWHERE, "no card in %s matches", ur_card_index_source(index));
  if (nearest)
    ur_diag_hint(diag, "did you mean '%s'?", nearest);
  return UR_NO;
}

// The whole text is tried as a name first: names have colons, brackets and "or" in them.
static ur_status find_cards(search *s, ur_card_index *index, ur_span text) {
  ur_diag *diag = &s->query->diag;
  const ur_card *named = NULL;
  ur_status status = ur_card_find(&named, index, ur_span_text(text), diag);
  if (status != UR_NO)
    return status == UR_OK ? keep(s, named) : status;
  UR_TRY(ur_card_filter_parse(&s->filter, text, diag));
  UR_TRY(ur_card_data_require(s->query, index, "this search"));
  UR_TRY(ur_card_filter_check_words(s->filter, index, &s->query->host, diag));
  return ur_card_index_walk(index, visit, s, diag);
}

static ur_status answer(search *s, ur_card_index *index, ur_span text) {
  UR_TRY(find_cards(s, index, text));
  keep_the_first(s);
  ur_node *root = s->query->answer;
  ur_add_string(root, "source", ur_card_index_source(index));
  ur_add_count(root, "count", s->count);
  ur_results_begin(s->query, "cards");
  for (size_t i = 0; i < s->hits.count; i++) {
    ur_add_card(s->query->results, NULL, &s->hits.items[i].card);
    UR_TRY(ur_results_flush(s->query));
  }
  return s->count ? UR_OK : fail_no_match(s, index, text);
}

ur_status ur_answer_cards(ur_query *query) {
  search s = {.query = query, .limit = DEFAULT_LIMIT, .reverse = ur_has(query, "reverse")};
  ur_span text;
  ur_card_index *index;
  UR_TRY(ur_option_count(&s.limit, query, "limit", 1, UINT32_MAX));
  UR_TRY(read_sort(&s));
  UR_TRY(read_words(&text, query));
  UR_TRY(ur_card_data_open(&index, query));
  ur_status status = answer(&s, index, text);
  UR_LIST_FREE(&s.hits);
  ur_card_filter_free(s.filter);
  ur_card_index_close(index);
  return status;
}
