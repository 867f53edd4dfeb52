// The option "vary": the same question for each count of one card.
#include "api/card_data.h"
#include "api/deck/report.h"

enum { MOST_VARIANTS = 101 };

typedef struct {
  size_t entry;
  uint32_t low, high;
} count_range;

static ur_status fail_form(ur_span text, ur_diag *diag) {
  ur_diag_set(diag, text, "--vary needs a card's name and its counts");
  ur_diag_hint(diag, "for example: --vary 'Island=3..9'");
  return UR_ERR_INPUT;
}

static ur_status read_range(count_range *out, const ur_deck_report *report) {
  ur_diag *diag = &report->query->diag;
  ur_span text;
  UR_TRY(ur_option_span(&text, report->query, "vary"));
  const char *equals = strrchr(ur_span_text(text), '=');
  if (!equals)
    return fail_form(text, diag);
  uint32_t at = (uint32_t)(equals - ur_span_text(text));
  ur_span name = ur_span_trim(ur_span_slice(text, 0, at)), counts = ur_span_from(text, at + 1);
  UR_TRY(ur_deck_entry_named(&out->entry, report->question.deck, name, diag));
  ur_integer low, high;
  UR_TRY(ur_integer_range_parse(&low, &high, counts, diag));
  if (low.negative || high.magnitude > UR_MOST_DECK_CARDS)
    return UR_FAIL(diag, UR_ERR_INPUT, counts, "a count must lie in 0..%d", UR_MOST_DECK_CARDS);
  if (high.magnitude - low.magnitude >= MOST_VARIANTS)
    return UR_FAIL(diag, UR_ERR_INPUT, counts, "--vary takes at most %d counts", MOST_VARIANTS);
  out->low = (uint32_t)low.magnitude;
  out->high = (uint32_t)high.magnitude;
  return UR_OK;
}

// The other cards whose counts are not the list's: as "trades", and as "10 Forest, 2 Swamp".
static ur_status add_traded(ur_node *node, const ur_deck_report *report, const ur_deck *varied,
                            size_t entry) {
  const ur_deck *deck = report->question.deck;
  ur_buf text = {0};
  ur_node *trades = ur_add_node(node, "trades", UR_NODE_LIST);
  for (size_t i = 0; i < deck->entries.count; i++) {
    const ur_deck_entry *other = &varied->entries.items[i];
    if (i == entry || other->count == deck->entries.items[i].count)
      continue;
    ur_buf_printf(&text, "%s%u %s", text.length ? ", " : "", other->count, other->name);
    ur_node *trade = ur_add_node(trades, NULL, UR_NODE_OBJECT);
    ur_add_string(trade, "name", other->name);
    ur_add_count(trade, "count", other->count);
  }
  ur_add_string(node, "traded", text.text);
  ur_status status = text.failed ? ur_fail_memory(&report->query->diag) : UR_OK;
  ur_buf_free(&text);
  return status;
}

static ur_status add_variant(ur_node *list, const ur_deck_report *report, const ur_deck *varied,
                             size_t entry) {
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_count(node, "count", varied->entries.items[entry].count);
  ur_add_count(node, "main", ur_deck_size(varied, UR_ZONE_MAIN));
  UR_TRY(add_traded(node, report, varied, entry));
  return report->question.want ? ur_deck_add_odds(node, report, varied) : UR_OK;
}

// Fills `decks`, which the caller releases.
static ur_status add_range(ur_deck *decks, const ur_deck_report *report, count_range range) {
  ur_query *query = report->query;
  const ur_deck_entry *card = &report->question.deck->entries.items[range.entry];
  ur_add_string(query->answer, "varied", card->name);
  ur_add_bool(query->answer, "varies_land", card->card && card->card->is_land);
  ur_node *list = ur_add_node(query->answer, "variants", UR_NODE_LIST);
  size_t count = range.high - range.low + 1;
  for (uint32_t i = 0; i < count; i++) {
    UR_TRY(ur_deck_vary(&decks[i], &report->question, range.entry, range.low + i, &query->diag));
    UR_TRY(add_variant(list, report, &decks[i], range.entry));
  }
  return report->question.want ? UR_OK : ur_deck_add_casting(report, decks, count);
}

ur_status ur_deck_add_variants(const ur_deck_report *report) {
  count_range range = {0};
  UR_TRY(read_range(&range, report));
  if (!report->question.want)
    UR_TRY(ur_card_data_require(report->query, report->index, "--vary without --want"));
  ur_deck decks[MOST_VARIANTS] = {0};
  ur_status status = add_range(decks, report, range);
  for (size_t i = 0; i < MOST_VARIANTS; i++)
    ur_deck_release(&decks[i]);
  return status;
}
