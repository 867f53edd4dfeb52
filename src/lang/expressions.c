// Expressions from the comma down to the binary operators.
#include "lang/parser.h"

enum { LOGICAL_OR = 1, LOGICAL_AND };

static const ur_operator operators[] = {
    {"||", LOGICAL_OR, UR_OP_OR}, {"&&", LOGICAL_AND, UR_OP_AND},
    {"|", 3, UR_OP_OR},           {"^", 4, UR_OP_XOR},
    {"&", 5, UR_OP_AND},          {"==", 6, UR_OP_EQ},
    {"!=", 6, UR_OP_NE},          {"<", 7, UR_OP_LT},
    {"<=", 7, UR_OP_LE},          {">", 7, UR_OP_GT},
    {">=", 7, UR_OP_GE},          {"<<", 8, UR_OP_SHL},
    {">>", 8, UR_OP_SHR},         {">>>", 8, UR_OP_SHR},
    {"+", 9, UR_OP_ADD},          {"-", 9, UR_OP_SUB},
    {"*", 10, UR_OP_MUL},         {"/", 10, UR_OP_DIV},
    {"%", 10, UR_OP_REM},
};

// The operator spelt by the token without its last `dropped` characters.
static const ur_operator *find_operator(const ur_token *token, uint32_t dropped) {
  size_t length = token->name->length - dropped;
  if (token->kind != UR_TOKEN_SIGN || length == 0 || length > 3)
    return NULL;
  for (size_t i = 0; i < UR_COUNT_OF(operators); i++) {
    const char *sign = operators[i].sign;
    if (sign[0] == token->name->text[0] && !sign[length] &&
        !memcmp(sign, token->name->text, length))
      return &operators[i];
  }
  return NULL;
}

static bool is_decimal(const ur_token *token) {
  return token->kind == UR_TOKEN_NUMBER &&
         strspn(token->name->text, "0123456789uUlL") == token->name->length;
}

static void warn_of_power(ur_compiler *c, const ur_token *start, const ur_token *caret) {
  const ur_token *base = caret - 1;
  if (!is_decimal(base) || !is_decimal(caret + 1) || (base != start && caret->is_spaced))
    return;
  long value = strtol(base->name->text, NULL, 10);
  if (value != 2 && value != 10)
    return;
  ur_span at = ur_since(c, base);
  ur_warn(c, at, value == 2 ? "for a power of two, shift: `1LL << 48`" : "write the number out",
          "'%.*s' is an exclusive or (xor), not a power", UR_QUOTED(at));
}

static const ur_expr *logical(ur_compiler *c, ur_op op, const ur_expr *a, const ur_expr *b,
                              ur_span at) {
  const ur_expr *settled = ur_implicit(ur_constant(c, ur_bool_type(), op == UR_OP_OR, at));
  a = ur_truth(c, a);
  b = ur_truth(c, b);
  return op == UR_OP_OR ? ur_choice(c, a, settled, b, at) : ur_choice(c, a, b, settled, at);
}

// binary = unary (OPERATOR binary)*
static const ur_expr *binary(ur_compiler *c, unsigned least_precedence) {
  const ur_token *start = ur_peek(c);
  const ur_expr *left = ur_parse_unary(c);
  for (;;) {
    if (ur_in_java(c) && ur_sees(c, "instanceof"))
      ur_refuse_left_out(c, "instanceof", ur_peek(c)->span);
    const ur_operator *operation = find_operator(ur_peek(c), 0);
    if (!operation || operation->precedence < least_precedence)
      return left;
    const ur_token *sign = ur_next(c);
    if (operation->op == UR_OP_MUL && ur_sees(c, "*") && !ur_peek(c)->is_spaced)
      return ur_refuse(c, sign->span, "write pow(a, b), or `1 << n`", "there is no '**' operator");
    const ur_expr *right = binary(c, operation->precedence + 1);
    if (operation->op == UR_OP_XOR)
      warn_of_power(c, start, sign);
    left = operation->precedence <= LOGICAL_AND
               ? logical(c, operation->op, left, right, ur_since(c, start))
               : ur_apply(c, operation, left, right, ur_since(c, start));
  }
}

// conditional = binary ("?" expression ":" assignment)?
const ur_expr *ur_parse_conditional(ur_compiler *c) {
  const ur_token *start = ur_peek(c);
  const ur_expr *test = binary(c, LOGICAL_OR);
  if (!ur_accept(c, "?"))
    return test;
  const ur_expr *yes = ur_parse_expression(c);
  ur_expect(c, ":");
  const ur_expr *no = ur_parse_assignment(c);
  return ur_conditional(c, test, yes, no, ur_since(c, start));
}

// assignment = conditional (OPERATOR? "=" assignment)?
const ur_expr *ur_parse_assignment(ur_compiler *c) {
  if (!ur_enter(c))
    return &c->no_expr;
  const ur_token *start = ur_peek(c);
  const ur_expr *expr = ur_parse_conditional(c);
  const ur_token *sign = ur_peek(c);
  if (sign->kind == UR_TOKEN_SIGN && sign->name->text[sign->name->length - 1] == '=') {
    ur_part part = c->part;
    ur_next(c);
    bool is_fresh = ur_is_array(expr->type) && ur_sees(c, "new");
    if (ur_is_array(expr->type) && (!is_fresh || expr->type->count == 0))
      ur_refuse(c, sign->span, "copy the elements in a loop", "an array cannot be assigned");
    const ur_expr *value = is_fresh ? ur_parse_compound(c, expr->type) : ur_parse_assignment(c);
    expr = ur_assign(c, expr, part, find_operator(sign, 1), value, ur_since(c, start));
  }
  ur_leave(c);
  return expr;
}

// As an operator, the comma of `chance() < 0,5` would throw the comparison away without a word.
static void refuse_comma_in_number(ur_compiler *c, const ur_token *comma) {
  ur_span text = ur_span_all(comma->span.source);
  uint32_t start = comma->span.offset, end = ur_span_skip_digits(text, start + 1);
  if (comma[-1].kind != UR_TOKEN_NUMBER || !ur_is_digit(ur_span_at(text, start - 1)) ||
      end == start + 1)
    return;
  ur_span number = ur_span_slice(text, comma[-1].span.offset, end);
  ur_refuse(
      c, number, "write 0.5 or 1000; for the comma operator, put a space after the comma",
      "%.*s is ambiguous: its comma could be a decimal comma, mark thousands or be an operator",
      UR_QUOTED(number));
}

// In `a == 1, b == 2`, people mean both.
static void refuse_lost_test(ur_compiler *c, const ur_expr *before, const ur_token *comma) {
  if (before->type == ur_bool_type() &&
      (before->kind == UR_EXPR_OP || before->kind == UR_EXPR_CHOICE))
    ur_refuse(c, comma->span, "join tests with &&, or put each event on a line of its own",
              "this comma would throw away the test before it");
}

// expression = assignment ("," assignment)*
static const ur_expr *parse_commas(ur_compiler *c, bool is_question) {
  const ur_token *start = ur_peek(c);
  const ur_expr *expr = ur_parse_assignment(c), *last = expr;
  while (ur_is(ur_peek(c), ",")) {
    const ur_token *comma = ur_next(c);
    refuse_comma_in_number(c, comma);
    if (is_question)
      refuse_lost_test(c, last, comma);
    last = ur_parse_assignment(c);
    if (ur_is_array(last->type))
      ur_require_number(c, last);
    expr = ur_new_expr(c, &(ur_expr){UR_EXPR_SEQUENCE, .type = last->type, expr, last,
                                     .span = ur_since(c, start)});
  }
  return expr;
}

const ur_expr *ur_parse_expression(ur_compiler *c) { return parse_commas(c, false); }
const ur_expr *ur_parse_question(ur_compiler *c) { return parse_commas(c, true); }
