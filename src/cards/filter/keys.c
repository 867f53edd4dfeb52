// What each key of a search means, and the keys that compare numbers.
#include <math.h>
#include <stdio.h>

#include "base/list.h"
#include "base/span.h"
#include "base/suggest.h"
#include "cards/filter/term.h"

typedef struct {
  const char *names[4];
  enum { TEXT, COLOURS, STAT, COST } kind;
  ur_card_test *test;
  ur_card_set set;
  ur_card_stat stat;
} search_key;

static const search_key keys[] = {
    {{"name", "n"}, TEXT, .test = ur_card_name_has_phrase},
    {{"type", "t"}, TEXT, .test = ur_card_has_type},
    {{"oracle", "o"}, TEXT, .test = ur_card_has_rules},
    {{"fulloracle", "fo"}, TEXT, .test = ur_card_has_text},
    {{"keyword", "kw"}, TEXT, .test = ur_card_has_keyword},
    {{"color", "colour", "colors", "c"}, COLOURS, .set = UR_SET_COLOURS},
    {{"identity", "id", "ci"}, COLOURS, .set = UR_SET_IDENTITY},
    {{"produces"}, COLOURS, .set = UR_SET_MAKES},
    {{"manavalue", "mv", "cmc"}, STAT, .stat = UR_STAT_MANA_VALUE},
    {{"power", "pow"}, STAT, .stat = UR_STAT_POWER},
    {{"toughness", "tou"}, STAT, .stat = UR_STAT_TOUGHNESS},
    {{"powtou", "pt"}, STAT, .stat = UR_STAT_TOTAL},
    {{"mana", "m"}, COST, .test = NULL},
};

// Scryfall has these, so they are not slips of the pen.
static const char *const unsupported[] = {
    "a",      "artist", "b",   "banned", "block", "cn",    "date",    "devotion", "e",
    "f",      "format", "ft",  "flavor", "game",  "has",   "in",      "is",       "lang",
    "legal",  "loy",    "not", "order",  "otag",  "r",     "rarity",  "s",        "set",
    "unique", "usd",    "eur", "tix",    "year",  "frame", "loyalty", "edition",  "restricted",
};

static const search_key *find_key(ur_span name) {
  for (size_t i = 0; i < UR_COUNT_OF(keys); i++)
    for (size_t j = 0; j < UR_COUNT_OF(keys[i].names) && keys[i].names[j]; j++)
      if (ur_span_is(name, keys[i].names[j]))
        return &keys[i];
  return NULL;
}

static ur_status refuse_key(ur_span name, ur_diag *diag) {
  char typed[64];
  snprintf(typed, sizeof typed, "%.*s", UR_QUOTED(name));
  ur_suggestion near = {.typed = typed};
  for (size_t i = 0; i < UR_COUNT_OF(keys); i++)
    for (size_t j = 0; j < UR_COUNT_OF(keys[i].names) && keys[i].names[j]; j++)
      ur_suggest_offer(&near, keys[i].names[j]);
  ur_diag_set(diag, name, "there is no search key '%s'", typed);
  for (size_t i = 0; i < UR_COUNT_OF(unsupported); i++)
    if (ur_span_is(name, unsupported[i])) {
      ur_diag_set(diag, name, "Scryfall's key '%s' is not supported", typed);
      near.best = NULL;
    }
  if (!ur_suggest_hint(&near, diag))
    ur_diag_hint(diag, "the keys are name, t, o, fo, kw, c, id, produces, m, mv, pow, tou and pt; "
                       "put a name that has a colon in quotes");
  return UR_ERR_INPUT;
}

// Reads a number such as 3, -1 or .5, and gives where it ends.
static const char *read_amount(double *out, const char *text) {
  double sign = *text == '-' ? -1 : 1, digits = 0, scale = 1;
  text += *text == '-' || *text == '+';
  for (; ur_is_digit(*text); text++)
    digits = digits * 10 + (*text - '0');
  if (*text == '.')
    for (text++; ur_is_digit(*text); text++) {
      digits = digits * 10 + (*text - '0');
      scale *= 10;
    }
  *out = sign * digits / scale;
  return text;
}

double ur_card_strength(const char *printed) {
  double amount = NAN;
  if (*printed)
    read_amount(&amount, printed + (*printed == '*'));
  return amount;
}

static double stat_of(const ur_card_term *term, ur_card_stat stat, const ur_card *card) {
  switch (stat) {
  case UR_STAT_MANA_VALUE: return card->mana_value;
  case UR_STAT_POWER: return ur_card_strength(card->power);
  case UR_STAT_TOUGHNESS: return ur_card_strength(card->toughness);
  case UR_STAT_TOTAL: return ur_card_strength(card->power) + ur_card_strength(card->toughness);
  default: return term->number;
  }
}

static bool stats_compare(const ur_card_term *term, const ur_card *card) {
  double left = stat_of(term, term->left, card), right = stat_of(term, term->right, card);
  return !isnan(left) && !isnan(right) && term->orders & ur_order_of(left<right, left> right);
}

static bool has_parity(const ur_card_term *term, const ur_card *card) {
  return fmod(card->mana_value, 2) == term->number;
}

static bool has_star(const ur_card_term *term, const ur_card *card) {
  return strchr(term->left == UR_STAT_POWER ? card->power : card->toughness, '*') != NULL;
}

static bool read_number(double *out, ur_span value) {
  char text[32];
  snprintf(text, sizeof text, "%.*s", UR_QUOTED(value));
  return value.length < sizeof text && strpbrk(text, "0123456789") && !*read_amount(out, text);
}

static ur_status read_stat(ur_card_term *term, ur_card_stat stat, unsigned orders, ur_span value,
                           ur_diag *diag) {
  *term = (ur_card_term){.test = stats_compare, .left = stat, .orders = orders};
  const search_key *other = find_key(value);
  bool equal = orders == UR_ORDER_SAME, odd = ur_span_is(value, "odd");
  if (other && other->kind == STAT) {
    term->right = other->stat;
  } else if (equal && stat == UR_STAT_MANA_VALUE && (odd || ur_span_is(value, "even"))) {
    term->test = has_parity;
    term->number = odd;
  } else if (equal && ur_span_is(value, "*") &&
             (stat == UR_STAT_POWER || stat == UR_STAT_TOUGHNESS)) {
    term->test = has_star;
  } else if (!read_number(&term->number, value)) {
    return UR_FAIL(diag, UR_ERR_INPUT, value, "expected a number, mv, pow or tou, not '%.*s'",
                   UR_QUOTED(value));
  }
  return UR_OK;
}

// A colon gives 0: its meaning depends on the key.
static unsigned orders_of(ur_span sign) {
  if (ur_span_is(sign, "!="))
    return UR_ORDER_LESS | UR_ORDER_MORE | UR_ORDER_APART;
  return (ur_span_has(sign, '<') ? UR_ORDER_LESS : 0) |
         (ur_span_has(sign, '=') ? UR_ORDER_SAME : 0) |
         (ur_span_has(sign, '>') ? UR_ORDER_MORE : 0);
}

ur_status ur_card_term_read(ur_card_term *term, bool *about_name, ur_card_clause clause,
                            ur_arena *arena, ur_diag *diag) {
  const search_key *key = find_key(clause.key);
  if (!key)
    return refuse_key(clause.key, diag);
  if (!ur_span_trim(clause.value).length)
    return UR_FAIL(diag, UR_ERR_INPUT, clause.sign, "expected a value straight after '%.*s%.*s'",
                   UR_QUOTED(clause.key), UR_QUOTED(clause.sign));
  *about_name = key->test == ur_card_name_has_phrase;
  unsigned orders = orders_of(clause.sign);
  if (key->kind == COLOURS)
    return ur_card_term_colours(term, key->set, orders, clause.value, diag);
  if (key->kind == COST)
    return ur_card_term_cost(term, orders, clause.value, diag);
  if (key->kind == STAT)
    return read_stat(term, key->stat, orders ? orders : UR_ORDER_SAME, clause.value, diag);
  if (orders & ~(unsigned)UR_ORDER_SAME) {
    ur_diag_set(diag, clause.sign, "text cannot be compared with '%.*s'", UR_QUOTED(clause.sign));
    ur_diag_hint(diag, "write %.*s:TEXT, with '-' in front to leave those cards out",
                 UR_QUOTED(clause.key));
    return UR_ERR_INPUT;
  }
  return ur_card_term_text(term, key->test, clause.value, arena, diag);
}
