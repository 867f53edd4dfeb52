// The grammar of a search: words, quotes, brackets, `or`, `and` and `-`.
#include "base/span.h"
#include "cards/filter/term.h"

enum { DEEPEST = 64 };

struct ur_card_filter {
  ur_arena arena;
  ur_card_term *root;
  bool needs_data;
};

typedef struct {
  ur_span rest;
  ur_arena arena;
  bool needs_data;
  unsigned depth;
  ur_diag *diag;
} parser;

static bool all_hold(const ur_card_term *group, const ur_card *card) {
  for (const ur_card_term *part = group->parts; part; part = part->next)
    if (part->test(part, card) == part->negated)
      return false;
  return true;
}

static bool any_holds(const ur_card_term *group, const ur_card *card) {
  for (const ur_card_term *part = group->parts; part; part = part->next)
    if (part->test(part, card) != part->negated)
      return true;
  return false;
}

static char peek(const parser *p) { return ur_span_at(p->rest, 0); }
static ur_span here(const parser *p) { return ur_span_slice(p->rest, 0, p->rest.length > 0); }
static bool ends_word(char c) { return !c || ur_is_space(c) || c == '(' || c == ')'; }

static ur_span take(parser *p, uint32_t length) {
  ur_span taken = ur_span_slice(p->rest, 0, length);
  p->rest = ur_span_from(p->rest, length);
  return taken;
}

static void skip_space(parser *p) { p->rest = ur_span_trim(p->rest); }

// The length of the quotation mark at `at`, or 0.
static uint32_t mark_length(ur_span text, uint32_t at, bool single) {
  static const char *const marks[2][4] = {{"\"", "“", "”", "„"}, {"'", "‘", "’", "‚"}};
  for (int i = 0; i < 4; i++)
    if (ur_span_starts(ur_span_from(text, at), marks[single][i]))
      return (uint32_t)strlen(marks[single][i]);
  return 0;
}

// Takes a quoted phrase, if one is next. A single mark closes one only at the end of a word, since
// it may be an apostrophe.
static bool take_quoted(ur_span *out, parser *p, bool single) {
  uint32_t open = mark_length(p->rest, 0, single);
  for (uint32_t at = open; open && at < p->rest.length; at++) {
    uint32_t close = mark_length(p->rest, at, single);
    if (close && (!single || ends_word(ur_span_at(p->rest, at + close)))) {
      *out = ur_span_slice(take(p, at + close), open, at);
      return true;
    }
  }
  return false;
}

// value = '"' text '"' | word
static ur_status take_value(ur_span *out, bool *quoted, parser *p) {
  *quoted = take_quoted(out, p, false) || take_quoted(out, p, true);
  if (*quoted)
    return UR_OK;
  uint32_t mark = mark_length(p->rest, 0, false), end = 0;
  if (mark)
    return UR_FAIL(p->diag, UR_ERR_INPUT, take(p, mark), "this quotation mark is never closed");
  while (!ends_word(ur_span_at(p->rest, end)) && !mark_length(p->rest, end, false))
    end++;
  *out = take(p, end);
  return UR_OK;
}

static uint32_t sign_length(ur_span text) {
  if (ur_span_starts(text, "!=") || ur_span_starts(text, "<=") || ur_span_starts(text, ">=") ||
      ur_span_starts(text, "=="))
    return 2;
  return ur_span_skip(text, 0, ":=<>") > 0;
}

static bool word_is_next(const parser *p, const char *word) {
  return ur_span_starts(p->rest, word) && ends_word(ur_span_at(p->rest, (uint32_t)strlen(word)));
}

// clause = key sign value
static ur_status parse_clause(ur_card_term *term, parser *p, uint32_t key_length) {
  ur_card_clause clause = {.key = take(p, key_length)};
  clause.sign = take(p, sign_length(p->rest));
  if (peek(p) == '/' && !ends_word(ur_span_at(p->rest, 1)))
    return UR_FAIL(p->diag, UR_ERR_INPUT, here(p), "regular expressions are not supported");
  bool quoted, about_name;
  UR_TRY(take_value(&clause.value, &quoted, p));
  UR_TRY(ur_card_term_read(term, &about_name, clause, &p->arena, p->diag));
  if (!quoted && term->test == ur_card_name_has_phrase)
    term->test = ur_card_name_has_word;
  p->needs_data |= !about_name;
  return UR_OK;
}

// name = ["!"] value
static ur_status parse_name(ur_card_term *term, parser *p) {
  ur_span start = here(p), value;
  bool exact = peek(p) == '!', quoted;
  take(p, exact);
  UR_TRY(take_value(&value, &quoted, p));
  if (!ur_span_trim(value).length)
    return UR_FAIL(p->diag, UR_ERR_INPUT, start, "expected a name here");
  ur_card_test *partial = quoted ? ur_card_name_has_phrase : ur_card_name_has_word;
  return ur_card_term_text(term, exact ? ur_card_is_named : partial, value, &p->arena, p->diag);
}

static ur_status parse_either(ur_card_term **out, parser *p);

// bracket = "(" either ")"
static ur_status parse_bracket(ur_card_term **out, parser *p) {
  ur_span open = take(p, 1);
  if (++p->depth > DEEPEST)
    return UR_FAIL(p->diag, UR_ERR_INPUT, open, "brackets are nested more than %d deep", DEEPEST);
  UR_TRY(parse_either(out, p));
  if (peek(p) != ')')
    return UR_FAIL(p->diag, UR_ERR_INPUT, open, "this bracket is never closed");
  take(p, 1);
  p->depth--;
  return UR_OK;
}

static ur_status new_term(ur_card_term **out, parser *p, ur_card_test *test) {
  *out = ur_arena_alloc(&p->arena, sizeof **out);
  if (!*out)
    return ur_fail_memory(p->diag);
  (*out)->test = test;
  return UR_OK;
}

static ur_status refuse(parser *p, const char *message, const char *hint) {
  ur_diag_set(p->diag, here(p), "%s", message);
  ur_diag_hint(p->diag, "%s", hint);
  return UR_ERR_INPUT;
}

// simple = bracket | clause | name
static ur_status parse_simple(ur_card_term **out, parser *p) {
  if (peek(p) == '(')
    return parse_bracket(out, p);
  if (ends_word(peek(p)) || word_is_next(p, "or") || word_is_next(p, "and"))
    return refuse(p, "expected something to search for here", "for example: t:creature -c:u");
  if (sign_length(p->rest))
    return refuse(p, "this sign has no key before it", "write it without spaces, as in mv>=3");
  if (peek(p) == '|' || ur_span_starts(p->rest, "&&"))
    return refuse(p, "a search does not join its parts with signs", "write 'or' or 'and'");
  UR_TRY(new_term(out, p, NULL));
  uint32_t end = 0;
  while (ur_is_letter(ur_span_at(p->rest, end)) || ur_span_at(p->rest, end) == '_')
    end++;
  if (end && sign_length(ur_span_from(p->rest, end)))
    return parse_clause(*out, p, end);
  ur_span after = ur_span_from(p->rest, 1);
  if (peek(p) == '!' && ur_is_letter(ur_span_at(after, 0))) {
    for (end = 0; ur_is_letter(ur_span_at(after, end));)
      end++;
    if (sign_length(ur_span_from(after, end)))
      return refuse(p, "'!' asks for an exact name", "to leave cards out, write '-'");
  }
  return parse_name(*out, p);
}

// term = {"-"} simple
static ur_status parse_term(ur_card_term **out, parser *p) {
  bool negated = take(p, ur_span_skip(p->rest, 0, "-")).length % 2;
  UR_TRY(parse_simple(out, p));
  (*out)->negated ^= negated;
  skip_space(p);
  return UR_OK;
}

// both = term {["and"] term}
static ur_status parse_both(ur_card_term **out, parser *p) {
  UR_TRY(new_term(out, p, all_hold));
  for (ur_card_term **last = &(*out)->parts;; last = &(*last)->next) {
    skip_space(p);
    UR_TRY(parse_term(last, p));
    if (word_is_next(p, "and"))
      take(p, 3);
    else if (!p->rest.length || peek(p) == ')' || word_is_next(p, "or"))
      return UR_OK;
  }
}

// either = both {"or" both}
static ur_status parse_either(ur_card_term **out, parser *p) {
  UR_TRY(new_term(out, p, any_holds));
  for (ur_card_term **last = &(*out)->parts;; last = &(*last)->next) {
    UR_TRY(parse_both(last, p));
    if (!word_is_next(p, "or"))
      return UR_OK;
    take(p, 2);
  }
}

static ur_status parse_filter(ur_card_filter **out, parser *p) {
  ur_card_term *root;
  UR_TRY(parse_either(&root, p));
  if (p->rest.length)
    return UR_FAIL(p->diag, UR_ERR_INPUT, here(p), "this bracket was never opened");
  *out = ur_arena_alloc(&p->arena, sizeof **out);
  if (!*out)
    return ur_fail_memory(p->diag);
  **out = (ur_card_filter){p->arena, root, p->needs_data};
  return UR_OK;
}

ur_status ur_card_filter_parse(ur_card_filter **out, ur_span text, ur_diag *diag) {
  *out = NULL;
  parser p = {.rest = text, .diag = diag};
  ur_status status = parse_filter(out, &p);
  if (status != UR_OK)
    ur_arena_release(&p.arena);
  return status;
}

void ur_card_filter_free(ur_card_filter *filter) {
  if (!filter)
    return;
  ur_arena arena = filter->arena; // The filter lives in it.
  ur_arena_release(&arena);
}

bool ur_card_filter_needs_data(const ur_card_filter *filter) { return filter->needs_data; }

bool ur_card_filter_matches(const ur_card_filter *filter, const ur_card *card) {
  return any_holds(filter->root, card);
}

ur_status ur_card_filter_check_words(const ur_card_filter *filter, ur_card_index *index,
                                     const ur_host *host, ur_diag *diag) {
  return ur_card_term_check_words(filter->root, index, host, diag);
}
