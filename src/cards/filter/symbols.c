// The terms that compare sets of colours and mana costs.
#include <stdio.h>

#include "base/list.h"
#include "base/span.h"
#include "base/suggest.h"
#include "cards/filter/term.h"

static const char colour_letters[] = "wubrgc"; // In the order of their bits.

static const struct {
  const char *name, *letters;
} colour_names[] = {
    {"white", "w"},        {"blue", "u"},        {"black", "b"},         {"red", "r"},
    {"green", "g"},        {"colorless", "c"},   {"colourless", "c"},    {"multicolor", "m"},
    {"multicolour", "m"},  {"multi", "m"},       {"multicolored", "m"},  {"multicoloured", "m"},
    {"azorius", "wu"},     {"dimir", "ub"},      {"rakdos", "br"},       {"gruul", "rg"},
    {"selesnya", "gw"},    {"orzhov", "wb"},     {"izzet", "ur"},        {"golgari", "bg"},
    {"boros", "rw"},       {"simic", "gu"},      {"bant", "gwu"},        {"esper", "wub"},
    {"grixis", "ubr"},     {"jund", "brg"},      {"naya", "rgw"},        {"abzan", "wbg"},
    {"jeskai", "urw"},     {"sultai", "bgu"},    {"mardu", "rwb"},       {"temur", "gur"},
    {"silverquill", "wb"}, {"prismari", "ur"},   {"witherbloom", "bg"},  {"lorehold", "rw"},
    {"quandrix", "gu"},    {"chaos", "ubrg"},    {"aggression", "brgw"}, {"altruism", "rgwu"},
    {"growth", "gwub"},    {"artifice", "wubr"},
};

static unsigned set_of(const ur_card_term *term, const ur_card *card) {
  if (term->set == UR_SET_MAKES)
    return card->makes;
  return term->set == UR_SET_COLOURS ? card->colours : card->identity;
}

static bool colours_compare(const ur_card_term *term, const ur_card *card) {
  unsigned has = set_of(term, card);
  return term->orders & ur_order_of(term->colours & ~has, has & ~term->colours);
}

static bool colour_counts_compare(const ur_card_term *term, const ur_card *card) {
  int count = __builtin_popcount(set_of(term, card));
  return term->orders & ur_order_of(count<term->number, count> term->number);
}

static ur_status count_colours(ur_card_term *term, unsigned orders, int count) {
  term->test = colour_counts_compare;
  term->orders = orders ? orders : UR_ORDER_SAME;
  term->number = count;
  return UR_OK;
}

static ur_status read_multicolour(ur_card_term *term, unsigned orders, ur_span at, ur_diag *diag) {
  if (orders & UR_ORDER_APART)
    return count_colours(term, UR_ORDER_LESS, 2);
  if (!orders || orders == UR_ORDER_SAME || orders == (UR_ORDER_SAME | UR_ORDER_MORE))
    return count_colours(term, UR_ORDER_MORE, 1);
  return UR_FAIL(diag, UR_ERR_INPUT, at, "compare with a number of colours here, as in c<2");
}

static ur_status refuse_colours(ur_span value, const char *typed, ur_diag *diag) {
  ur_diag_set(diag, value, "'%s' is not a colour", typed);
  ur_suggestion near = {.typed = typed};
  for (size_t i = 0; i < UR_COUNT_OF(colour_names); i++)
    ur_suggest_offer(&near, colour_names[i].name);
  if (!ur_suggest_hint(&near, diag))
    ur_diag_hint(diag, "write letters from wubrg, c for none, m for several, a name or a count");
  return UR_ERR_INPUT;
}

ur_status ur_card_term_colours(ur_card_term *term, ur_card_set set, unsigned orders, ur_span value,
                               ur_diag *diag) {
  char typed[64];
  snprintf(typed, sizeof typed, "%.*s", UR_QUOTED(value));
  const char *letters = typed;
  for (size_t i = 0; i < UR_COUNT_OF(colour_names); i++)
    if (ur_span_is(value, colour_names[i].name))
      letters = colour_names[i].letters;
  term->set = set;
  if (!letters[1] && *letters >= '0' && *letters <= (set == UR_SET_MAKES ? '6' : '5'))
    return count_colours(term, orders, *letters - '0');
  if (!letters[1] && ur_lower(*letters) == 'm')
    return read_multicolour(term, orders, value, diag);
  for (; *letters; letters++) {
    const char *found = strchr(colour_letters, ur_lower(*letters));
    if (!found)
      return refuse_colours(value, typed, diag);
    term->colours |= 1u << (found - colour_letters);
  }
  if (set != UR_SET_MAKES && term->colours & UR_COLOURLESS) {
    if (term->colours != UR_COLOURLESS)
      return UR_FAIL(diag, UR_ERR_INPUT, value, "a card cannot be both coloured and colourless");
    term->colours = 0;
  }
  // A colon asks for at least these colours; of an identity, that it fits a commander with them.
  unsigned colon = set == UR_SET_IDENTITY || !term->colours ? UR_ORDER_LESS : UR_ORDER_MORE;
  term->orders = orders ? orders : colon | UR_ORDER_SAME;
  term->test = colours_compare;
  return UR_OK;
}

static unsigned count_in(const ur_symbol_bag *bag, uint64_t symbol) {
  for (unsigned i = 0; i < bag->kinds; i++)
    if (bag->symbols[i] == symbol)
      return bag->counts[i];
  return 0;
}

// Adds what stands between a pair of braces. False if it is no mana symbol.
static bool add_symbol(ur_symbol_bag *bag, const char *text, size_t length) {
  static const char parts[] = "wubrgcxyzsphld2";
  if (length && length < 8 && strspn(text, "0123456789") >= length) {
    unsigned amount = 0;
    for (size_t i = 0; i < length; i++)
      amount = amount * 10 + (unsigned)(text[i] - '0');
    bag->generic += amount;
    return true;
  }
  uint64_t symbol = 0;
  for (size_t i = 0; i < length; i++) {
    const char *part = strchr(parts, ur_lower(text[i]));
    if (part)
      symbol |= 1u << (part - parts);
    else if (text[i] != '/')
      return false;
  }
  unsigned kind = 0;
  while (kind < bag->kinds && bag->symbols[kind] != symbol)
    kind++;
  if (!symbol || kind == UR_SYMBOL_KINDS)
    return false;
  if (kind == bag->kinds)
    bag->counts[bag->kinds++] = 0;
  bag->symbols[kind] = symbol;
  bag->counts[kind]++;
  return true;
}

// Reads "{2}{W}{W}" or "2WW" up to `end`. Gives the first thing that is no symbol, or NULL.
static const char *read_cost(ur_symbol_bag *bag, const char *text, const char *end) {
  bag->generic = bag->kinds = 0;
  while (text < end) {
    bool braced = *text == '{';
    const char *stop = braced ? memchr(text, '}', (size_t)(end - text)) : text + 1;
    while (ur_is_digit(*text) && stop < end && ur_is_digit(*stop))
      stop++;
    if (!stop || !add_symbol(bag, text + braced, (size_t)(stop - text) - braced))
      return text;
    text = stop + braced;
  }
  return NULL;
}

static bool has_more(const ur_symbol_bag *a, const ur_symbol_bag *b) {
  for (unsigned i = 0; i < a->kinds; i++)
    if (a->counts[i] > count_in(b, a->symbols[i]))
      return true;
  return a->generic > b->generic;
}

// Either half of a split card will do. No cost at all is not {0}, and only differs.
static bool costs_compare(const ur_card_term *term, const ur_card *card) {
  if (!*card->mana_cost)
    return term->orders & UR_ORDER_APART;
  for (const char *face = card->mana_cost; *face; face += strspn(face, " /")) {
    const char *end = face + strcspn(face, " ");
    ur_symbol_bag cost;
    bool strange = read_cost(&cost, face, end) != NULL;
    bool more = strange || has_more(&cost, &term->cost);
    if (end > face && term->orders & ur_order_of(has_more(&term->cost, &cost), more))
      return true;
    face = end;
  }
  return false;
}

ur_status ur_card_term_cost(ur_card_term *term, unsigned orders, ur_span value, ur_diag *diag) {
  const char *text = ur_span_text(value);
  const char *fault = read_cost(&term->cost, text, text + value.length);
  if (fault) {
    ur_diag_set(diag, ur_span_from(value, (uint32_t)(fault - text)), "expected a mana symbol");
    ur_diag_hint(diag, "write a cost as 2WW or {2}{W}{W}, and a hybrid symbol as {G/W}");
    return UR_ERR_INPUT;
  }
  term->test = costs_compare;
  term->orders = orders ? orders : UR_ORDER_SAME | UR_ORDER_MORE;
  return UR_OK;
}
