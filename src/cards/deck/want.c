// Reads a condition.
#include "base/span.h"
#include "cards/deck/formula.h"

// Sums are merged only while they stay this small, so that no deck or turn overflows one.
enum { MOST_WEIGHT = 100000, MOST_DEPTH = 100 };

typedef struct {
  ur_want *want;
  ur_span rest;
  unsigned depth;
  const ur_deck *deck;
  ur_card_index *index;
  const ur_host *host;
  ur_diag *diag;
} parser;

// A spelling comes before any that it begins with.
static const struct {
  const char *spelling;
  int precedence;
  ur_part_kind kind;
  ur_op op;
} operators[] = {
    {"||", 1, UR_PART_EITHER, UR_OP_OR}, {"or", 1, UR_PART_EITHER, UR_OP_OR},
    {"&&", 2, UR_PART_BOTH, UR_OP_AND},  {"and", 2, UR_PART_BOTH, UR_OP_AND},
    {"|", 3, UR_PART_OP, UR_OP_OR},      {"^", 4, UR_PART_OP, UR_OP_XOR},
    {"&", 5, UR_PART_OP, UR_OP_AND},     {"==", 6, UR_PART_OP, UR_OP_EQ},
    {"!=", 6, UR_PART_OP, UR_OP_NE},     {"<<", 8, UR_PART_OP, UR_OP_SHL},
    {">>", 8, UR_PART_OP, UR_OP_SHR},    {"<=", 7, UR_PART_OP, UR_OP_LE},
    {">=", 7, UR_PART_OP, UR_OP_GE},     {"≤", 7, UR_PART_OP, UR_OP_LE},
    {"≥", 7, UR_PART_OP, UR_OP_GE},      {"<", 7, UR_PART_OP, UR_OP_LT},
    {">", 7, UR_PART_OP, UR_OP_GT},      {"+", 9, UR_PART_OP, UR_OP_ADD},
    {"-", 9, UR_PART_OP, UR_OP_SUB},     {"*", 10, UR_PART_OP, UR_OP_MUL},
    {"/", 10, UR_PART_OP, UR_OP_DIV},    {"%", 10, UR_PART_OP, UR_OP_REM},
};
enum { ABOVE_AND = 3, ABOVE_ALL = 11 };

static uint32_t word_length(ur_span text) {
  uint32_t length = 0;
  while (ur_is_letter(ur_span_at(text, length)) || ur_is_digit(ur_span_at(text, length)))
    length++;
  return length;
}

static bool starts(ur_span text, const char *token) {
  uint32_t length = ur_is_letter(*token) ? word_length(text) : (uint32_t)strlen(token);
  return length <= text.length && ur_span_is(ur_span_slice(text, 0, length), token);
}

static void skip(parser *p, size_t length) {
  p->rest = ur_span_trim(ur_span_from(p->rest, (uint32_t)length));
}

static bool take(parser *p, const char *token) {
  bool is_next = starts(p->rest, token);
  if (is_next)
    skip(p, strlen(token));
  return is_next;
}

// The next word or character.
static ur_span next_token(const parser *p) {
  uint32_t length = word_length(p->rest);
  while (length < p->rest.length && (!length || (ur_span_at(p->rest, length) & 0xc0) == 0x80))
    length++;
  return ur_span_slice(p->rest, 0, length);
}

static ur_status expected(const parser *p, const char *what) {
  ur_span at = next_token(p);
  if (!at.length)
    return UR_FAIL(p->diag, UR_ERR_INPUT, at, "expected %s, but the condition ends", what);
  ur_diag_set(p->diag, at, "expected %s, not '%.*s'", what, UR_QUOTED(at));
  if (starts(at, "="))
    ur_diag_hint(p->diag, "compare with ==, >= or <=");
  else if (starts(at, "."))
    ur_diag_hint(p->diag, "numbers are whole: write a >= 1.5 * b as 2 * a >= 3 * b");
  return UR_ERR_INPUT;
}

static ur_status expect(parser *p, const char *token, const char *what) {
  return take(p, token) ? UR_OK : expected(p, what);
}

static uint16_t newest(const parser *p) { return (uint16_t)(p->want->part_count - 1); }

static ur_status add_part(parser *p, const ur_want_part *part) {
  if (p->want->part_count == UR_MOST_PARTS)
    return UR_FAIL(p->diag, UR_ERR_INPUT, next_token(p),
                   "a condition may have at most %d numbers and operators", UR_MOST_PARTS);
  p->want->parts[p->want->part_count++] = *part;
  return UR_OK;
}

static ur_status add_constant(parser *p, int32_t value) {
  return add_part(p, &(ur_want_part){.constant = value});
}

static int64_t total_weight(const ur_want_part *sum) {
  int64_t total = abs(sum->per_turn);
  for (int i = 0; i < UR_MOST_GROUPS; i++)
    total += abs(sum->weights[i]);
  return total;
}

// Makes `a` into x * a + y * b, unless that is too large.
static bool merge_sums(ur_want_part *a, int32_t x, const ur_want_part *b, int32_t y) {
  int64_t constant = (int64_t)x * a->constant + (int64_t)y * b->constant;
  if (llabs(constant) > UR_LARGEST_WANT_NUMBER ||
      abs(x) * total_weight(a) + abs(y) * total_weight(b) > MOST_WEIGHT)
    return false;
  a->constant = (int32_t)constant;
  a->per_turn = x * a->per_turn + y * b->per_turn;
  for (int i = 0; i < UR_MOST_GROUPS; i++)
    a->weights[i] = x * a->weights[i] + y * b->weights[i];
  return true;
}

static bool fold(ur_want_part *a, ur_op op, const ur_want_part *b) {
  if (a->kind != UR_PART_SUM || b->kind != UR_PART_SUM)
    return false;
  if (op == UR_OP_MUL)
    return !total_weight(a) ? merge_sums(a, 0, b, a->constant)
                            : !total_weight(b) && merge_sums(a, b->constant, b, 0);
  return (op == UR_OP_ADD || op == UR_OP_SUB) && merge_sums(a, 1, b, op == UR_OP_ADD ? 1 : -1);
}

// The right operand is the newest part.
static ur_status add_binary(parser *p, ur_part_kind kind, ur_op op, uint16_t left) {
  if (fold(&p->want->parts[left], op, &p->want->parts[newest(p)])) {
    p->want->part_count--;
    return UR_OK;
  }
  return add_part(
      p,
      &(ur_want_part){.kind = kind, .op = op, .operands = {left, newest(p)}, .operand_count = 2});
}

static ur_status apply_constant(parser *p, ur_op op, int32_t right) {
  uint16_t left = newest(p);
  UR_TRY(add_constant(p, right));
  return add_binary(p, UR_PART_OP, op, left);
}

// The length of the quotation mark that starts the text, or 0.
static uint32_t quote_length(ur_span text) {
  static const char *const marks[] = {"\"", "'", "\\\"", "“", "”", "„", "‘", "’"};
  for (size_t i = 0; i < UR_COUNT_OF(marks); i++)
    if (starts(text, marks[i]))
      return (uint32_t)strlen(marks[i]);
  return 0;
}

// A query ends at a quotation mark that the call's bracket follows, so it may hold quotes itself.
// Some shells strip the quotes; then it ends at that bracket.
static ur_status take_query(ur_span *query, parser *p) {
  uint32_t start = quote_length(p->rest);
  int open_brackets = 0;
  for (uint32_t i = start; i < p->rest.length; i++) {
    ur_span here = ur_span_from(p->rest, i);
    uint32_t mark = start ? quote_length(here) : 0;
    if (!open_brackets && (mark || !start) && starts(ur_span_trim(ur_span_from(here, mark)), ")")) {
      *query = ur_span_trim(ur_span_slice(p->rest, start, i));
      skip(p, i + mark);
      return query->length ? expect(p, ")", "')'") : expected(p, "a card's name or a query");
    }
    open_brackets += starts(here, "(") - (open_brackets && starts(here, ")"));
  }
  ur_diag_set(p->diag, p->rest, "this query is not closed");
  ur_diag_hint(p->diag, "write count(\"Island\") or count(\"t:land\")");
  return UR_ERR_INPUT;
}

static ur_status find_group(size_t *number, parser *p, ur_span query) {
  ur_want *want = p->want;
  for (*number = 0; *number < want->group_count; ++*number)
    if (ur_span_is(query, want->groups[*number].query))
      return UR_OK;
  if (*number == UR_MOST_GROUPS)
    return UR_FAIL(p->diag, UR_ERR_INPUT, query, "a condition may count at most %d groups",
                   UR_MOST_GROUPS);
  bool *has = ur_arena_array(&want->arena, p->deck->entries.count + 1, sizeof *has);
  const char *text = ur_arena_string(&want->arena, ur_span_text(query), query.length);
  if (!has || !text)
    return ur_fail_memory(p->diag);
  want->groups[want->group_count++] = (ur_want_group){text, has};
  return ur_want_group_fill(has, query, p->deck, p->index, p->host, p->diag);
}

// count = "count" "(" query ")"
static ur_status parse_count(parser *p) {
  ur_span query = p->rest;
  size_t group;
  UR_TRY(expect(p, "(", "'('"));
  UR_TRY(take_query(&query, p));
  UR_TRY(find_group(&group, p, query));
  ur_want_part sum = {.kind = UR_PART_SUM};
  sum.weights[group] = 1;
  return add_part(p, &sum);
}

static ur_status parse_choice(parser *p);
static ur_status parse_binary(parser *p, int least_precedence);

// extreme = ("min" | "max") "(" choice ("," choice)+ ")"
static ur_status parse_extreme(parser *p, ur_op op) {
  UR_TRY(expect(p, "(", "'('"));
  UR_TRY(parse_choice(p));
  UR_TRY(expect(p, ",", "','"));
  do {
    uint16_t left = newest(p);
    UR_TRY(parse_choice(p));
    UR_TRY(add_binary(p, UR_PART_OP, op, left));
  } while (take(p, ","));
  return expect(p, ")", "')'");
}

static ur_status parse_number(parser *p) {
  ur_span digits = ur_span_slice(p->rest, 0, ur_span_skip_digits(p->rest, 0));
  int64_t value = 0;
  for (uint32_t i = 0; i < digits.length; i++)
    if ((value = 10 * value + ur_span_at(digits, i) - '0') > UR_LARGEST_WANT_NUMBER)
      return UR_FAIL(p->diag, UR_ERR_INPUT, digits, "this number is too large");
  skip(p, digits.length);
  return add_constant(p, (int32_t)value);
}

// primary = number | count | extreme | "turn" | "true" | "false" | "(" choice ")"
static ur_status parse_primary(parser *p) {
  ur_span token = next_token(p);
  if (ur_is_digit(ur_span_at(token, 0)))
    return parse_number(p);
  if (take(p, "count"))
    return parse_count(p);
  if (take(p, "min") || take(p, "max"))
    return parse_extreme(p, ur_span_is(token, "min") ? UR_OP_MIN : UR_OP_MAX);
  if (take(p, "true") || take(p, "false"))
    return add_constant(p, ur_span_is(token, "true"));
  if (take(p, "turn")) {
    p->want->turn = token;
    return add_part(p, &(ur_want_part){.per_turn = 1});
  }
  if (take(p, "(")) {
    UR_TRY(parse_choice(p));
    return expect(p, ")", "an operator or ')'");
  }
  expected(p, "a number, count(), min(), max() or turn");
  ur_diag_hint(p->diag, "a condition looks like count(\"Island\") >= 2");
  return UR_ERR_INPUT;
}

// unary = ("!" | "-" | "~" | "+") unary | primary
// `not` takes a whole comparison, as it does in speech.
static ur_status parse_unary(parser *p) {
  ur_span sign = next_token(p);
  if (!(take(p, "not") || take(p, "!") || take(p, "-") || take(p, "~") || take(p, "+")))
    return parse_primary(p);
  UR_TRY(parse_binary(p, starts(sign, "not") ? ABOVE_AND : ABOVE_ALL));
  switch (ur_span_at(sign, 0)) {
  case '+': return UR_OK;
  case '-': return apply_constant(p, UR_OP_MUL, -1);
  case '~': return apply_constant(p, UR_OP_XOR, -1);
  default: return apply_constant(p, UR_OP_EQ, 0);
  }
}

static ur_status parse_binary(parser *p, int least_precedence) {
  if (++p->depth > MOST_DEPTH)
    return UR_FAIL(p->diag, UR_ERR_INPUT, next_token(p),
                   "this is nested too deeply: the limit is %d", MOST_DEPTH);
  UR_TRY(parse_unary(p));
  for (int previous = 0;;) {
    size_t i = 0;
    while (i < UR_COUNT_OF(operators) && !starts(p->rest, operators[i].spelling))
      i++;
    if (i == UR_COUNT_OF(operators) || operators[i].precedence < least_precedence)
      break;
    // C would accept it, and compare a truth value with the last number.
    if (operators[i].precedence == previous && ur_op_compares(operators[i].op)) {
      ur_diag_set(p->diag, next_token(p), "comparisons do not chain");
      ur_diag_hint(p->diag, "write 2 <= n <= 5 as 2 <= n && n <= 5");
      return UR_ERR_INPUT;
    }
    previous = operators[i].precedence;
    uint16_t left = newest(p);
    skip(p, strlen(operators[i].spelling));
    UR_TRY(parse_binary(p, previous + 1));
    UR_TRY(add_binary(p, operators[i].kind, operators[i].op, left));
  }
  p->depth--;
  return UR_OK;
}

// choice = binary ("?" choice ":" choice)?
static ur_status parse_choice(parser *p) {
  UR_TRY(parse_binary(p, 1));
  if (!take(p, "?"))
    return UR_OK;
  ur_want_part choice = {.kind = UR_PART_CHOICE, .operands = {newest(p)}, .operand_count = 3};
  UR_TRY(parse_choice(p));
  choice.operands[1] = newest(p);
  UR_TRY(expect(p, ":", "':'"));
  UR_TRY(parse_choice(p));
  choice.operands[2] = newest(p);
  return add_part(p, &choice);
}

ur_status ur_want_parse(ur_want **out, ur_span text, const ur_deck *deck, ur_card_index *index,
                        const ur_host *host, ur_diag *diag) {
  *out = NULL;
  parser p = {calloc(1, sizeof(ur_want)), ur_span_trim(text), 0, deck, index, host, diag};
  if (!p.want)
    return ur_fail_memory(diag);
  p.want->text = p.rest;
  ur_status status = parse_choice(&p);
  if (status == UR_OK && p.rest.length)
    status = expected(&p, "an operator");
  if (status == UR_OK)
    *out = p.want;
  else
    ur_want_free(p.want);
  return status;
}

void ur_want_free(ur_want *want) {
  if (want)
    ur_arena_release(&want->arena);
  free(want);
}
