// Finds the types and keywords of a search that no card has. Their lists grow with every set, so
// only the card data can tell a slip from a new one.
#include "base/span.h"
#include "base/suggest.h"
#include "cards/filter/term.h"

typedef struct {
  const ur_card_term *term;
  ur_suggestion near;
  char best[64];
} hunt;

// UR_NO ends the walk at the first card that has the word.
static ur_status look_at(void *context, const ur_card *card) {
  const hunt *h = context;
  return h->term->test(h->term, card) ? UR_NO : UR_OK;
}

static ur_status offer_words(void *context, const ur_card *card) {
  hunt *h = context;
  bool is_type = h->term->test == ur_card_has_type;
  const char *gap = is_type ? " " : ",";
  for (const char *at = is_type ? card->type_line : card->keywords; *at; at += strspn(at, gap)) {
    char word[sizeof h->best] = {0};
    size_t length = strcspn(at, gap);
    for (size_t i = 0; i < length && i < sizeof word - 1; i++)
      word[i] = ur_lower(at[i]);
    ur_suggest_offer(&h->near, word);
    if (h->near.best == word)
      h->near.best = memcpy(h->best, word, sizeof word);
    at += length;
  }
  return UR_OK;
}

ur_status ur_card_term_check_words(const ur_card_term *term, ur_card_index *index,
                                   const ur_host *host, ur_diag *diag) {
  for (const ur_card_term *part = term->parts; part; part = part->next)
    UR_TRY(ur_card_term_check_words(part, index, host, diag));
  if (term->test != ur_card_has_type && term->test != ur_card_has_keyword)
    return UR_OK;
  hunt h = {.term = term, .near = {.typed = term->phrase.text}};
  ur_status status = ur_card_index_walk(index, look_at, &h, diag);
  if (status != UR_OK)
    return status == UR_NO ? UR_OK : status;
  UR_TRY(ur_card_index_walk(index, offer_words, &h, diag));
  ur_diag warning;
  ur_diag_set(&warning, UR_NOWHERE, "no card in the data has the %s '%s'",
              term->test == ur_card_has_type ? "type" : "keyword", term->phrase.text);
  ur_suggest_hint(&h.near, &warning);
  ur_host_warn(host, &warning);
  return UR_OK;
}
