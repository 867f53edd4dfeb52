// Expressions from the unary operators down to names.
#include <stdio.h>

#include "lang/parser.h"

static const ur_expr *expand_macro(ur_compiler *c, const ur_symbol *symbol, ur_span at) {
  ur_cursor here = c->at;
  c->at = (ur_cursor){symbol->module, symbol->macro, NULL};
  ur_expr expr = *ur_parse_expression(c);
  if (ur_peek(c)->kind != UR_TOKEN_END)
    ur_error(c, at, "the macro '%s' is not an expression", symbol->name->text);
  c->at = here;
  expr.span = at;
  return ur_new_expr(c, &expr);
}

static const ur_expr *value_of(ur_compiler *c, const ur_symbol *symbol, ur_span at) {
  if (symbol->is_ambiguous)
    return ur_refuse(c, at, "put its enum's name in front", "'%s' is in more than one enum",
                     symbol->name->text);
  if (symbol->variable)
    return ur_place(c, symbol->variable, at);
  if (symbol->constant)
    return ur_constant(c, symbol->constant->type, symbol->constant->value, at);
  if (symbol->macro)
    return expand_macro(c, symbol, at);
  return ur_error(c, at, "'%s' is no value; name something in it, as in `%s.x`", symbol->name->text,
                  symbol->name->text);
}

// enumerator = type ("." | "::") NAME
static const ur_expr *qualified_enumerator(ur_compiler *c, const ur_token *start) {
  const ur_token *after = start;
  const ur_type *type = ur_named_type(c, &after);
  if (!type || !type->enumerators || !ur_among(after, ". :: "))
    return NULL;
  c->at.token = after + 1;
  const ur_token *name = ur_expect_name(c);
  const ur_enumerator *enumerator = ur_find_enumerator(type, name->name);
  if (enumerator || ur_failed(c))
    return ur_constant(c, type, enumerator ? enumerator->value : 0, ur_since(c, start));
  ur_error(c, name->span, "'%s' has no value '%s'", type->name, name->name->text);
  ur_suggestion suggestion = {.typed = name->name->text};
  for (uint32_t i = 0; i < type->count; i++)
    ur_suggest_offer(&suggestion, type->enumerators[i].name);
  ur_suggest_hint(&suggestion, c->diag);
  return &c->no_expr;
}

// Joins the rest of a name such as `Math.abs`.
static const ur_name *dotted_name(ur_compiler *c, const ur_name *name) {
  for (int parts = 1; parts < 4 && ur_among(ur_peek(c), ". :: "); parts++) {
    ur_next(c);
    char text[160];
    snprintf(text, sizeof text, "%.90s.%.60s", name->text, ur_expect_name(c)->name->text);
    name = ur_intern(c, text, strlen(text));
  }
  return name;
}

// A model keeps to its language, but events and queries may spell an enum's value in any case.
// NULL unless just one name is spelt so.
static const ur_symbol *enumerator_in_any_case(ur_compiler *c, ur_query query) {
  if (c->at.body || c->at.module->is_loading || ur_in_model(c, query.span))
    return NULL;
  const ur_name *found = NULL;
  for (size_t i = 0; i < c->symbols.capacity; i++) {
    const ur_symbol *symbol = c->symbols.slots[i];
    if (!symbol || !symbol->constant || !ur_span_is(query.span, symbol->name->text))
      continue;
    if (found && found != symbol->name)
      return NULL;
    found = symbol->name;
  }
  query.name = found;
  return found ? ur_find(c, query) : NULL;
}

// name = (NAME ".")* NAME arguments? | enumerator
static const ur_expr *name(ur_compiler *c) {
  const ur_token *start = ur_peek(c);
  ur_query query = {.space = UR_SPACE_VALUE};
  const ur_token *last = ur_skip_qualifiers(c, start, &query.inside);
  if (ur_failed(c))
    return &c->no_expr;
  c->at.token = last;
  if (last->kind != UR_TOKEN_WORD)
    return ur_expected(c, "a name");
  query.name = ur_next(c)->name;
  query.span = ur_since(c, start);
  if (ur_sees(c, "("))
    return ur_parse_call(c, start, query);
  const ur_symbol *symbol = ur_find(c, query);
  if (symbol)
    return value_of(c, symbol, query.span);
  const ur_expr *expr = qualified_enumerator(c, start);
  if (expr)
    return expr;
  query.name = dotted_name(c, query.name);
  query.span = ur_since(c, start);
  if (ur_sees(c, "("))
    return ur_parse_call(c, start, query);
  expr = query.inside ? NULL : ur_builtin_constant(c, query.name->text, query.span);
  if (expr)
    return expr;
  symbol = enumerator_in_any_case(c, query);
  return symbol ? value_of(c, symbol, query.span) : ur_unknown_name(c, query);
}

// primary = "unchecked"? "(" expression ")" | NUMBER | CHARACTER | string | compound | name
static const ur_expr *primary(ur_compiler *c) {
  const ur_token *token = ur_peek(c);
  if (ur_is(token, "unchecked") && ur_is(token + 1, "("))
    ur_next(c);
  if (ur_is(token, "(") && ur_is(token + 1, "{"))
    return ur_refuse(c, token->span, "write a function", "statement expressions are not supported");
  if (ur_is(token, "switch"))
    return ur_refuse(c, token->span, "write a switch statement, or `?:`",
                     "switch expressions are not supported");
  if (ur_accept(c, "(")) {
    const ur_expr *inner = ur_parse_expression(c);
    ur_expect(c, ")");
    return inner;
  }
  switch (token->kind) {
  case UR_TOKEN_NUMBER: return ur_parse_number(c, NULL);
  case UR_TOKEN_CHARACTER: return ur_parse_character(c);
  case UR_TOKEN_STRING: return ur_parse_string(c);
  case UR_TOKEN_WORD: break;
  default: return ur_expected(c, "an expression");
  }
  if (ur_is(token, "new") && token[1].kind == UR_TOKEN_WORD)
    return ur_parse_compound(c, NULL);
  if (token->name->word_class == UR_WORD_RESERVED && !ur_among(token, "true false "))
    return ur_expected(c, "an expression");
  return name(c);
}

// Ghidra writes `x._2_1_` for the one byte that lies two bytes into x.
static const ur_expr *byte_range(ur_compiler *c, const ur_expr *whole, const ur_name *name,
                                 ur_span at) {
  const char *text = name->text;
  if (name->length != 5 || text[0] != '_' || text[2] != '_' || text[4] != '_' ||
      !strchr("01234567", text[1]) || !strchr("1248", text[3]))
    return NULL;
  const ur_type *type = ur_scalar_type(UR_UINT_TYPE((text[3] - '0') * 8));
  return ur_read_part(c, whole, type, (unsigned)(text[1] - '0') * 8, at);
}

// member = NAME | ("length" | "Length" | "ordinal") ("(" ")")? | "charAt" "(" expression ")"
static const ur_expr *member(ur_compiler *c, const ur_expr *whole, const ur_token *start) {
  const ur_token *name = ur_expect_name(c);
  bool is_array = ur_is_array(whole->type);
  if (is_array && ur_is(name, "charAt") && ur_sees(c, "(")) {
    const ur_expr *index = primary(c);
    return ur_index(c, whole, index, ur_since(c, start));
  }
  if (is_array ? ur_among(name, "length Length ")
               : whole->type->enumerators && ur_is(name, "ordinal")) {
    if (ur_accept(c, "("))
      ur_expect(c, ")");
    return is_array ? ur_length(c, whole, ur_since(c, start))
                    : ur_cast(c, whole, ur_int_type(c), ur_since(c, start));
  }
  ur_span at = ur_since(c, start);
  const ur_expr *part = ur_is_scalar(whole->type) ? byte_range(c, whole, name->name, at) : NULL;
  return part ? part : ur_select(c, whole, ur_find_field(c, whole->type, name), at);
}

// postfix = primary ("[" expression ("," expression)* "]" | "." member | "++" | "--")*
static const ur_expr *postfix(ur_compiler *c, const ur_expr *expr, const ur_token *start) {
  for (;;) {
    const ur_token *sign = ur_peek(c);
    if (ur_accept(c, "[")) {
      do {
        const ur_expr *index = ur_in_c(c) ? ur_parse_expression(c) : ur_parse_assignment(c);
        if (!ur_sees(c, ","))
          ur_expect(c, "]");
        expr = ur_index(c, expr, index, ur_since(c, start));
      } while (c->at.token < ur_after(sign) && ur_accept(c, ","));
    } else if (ur_accept(c, ".")) {
      expr = member(c, expr, start);
    } else if (ur_accept(c, "++") || ur_accept(c, "--")) {
      expr = ur_increment(c, expr, sign, true, ur_since(c, start));
    } else {
      return ur_is(sign, "->") && ur_in_c(c) ? ur_refuse_pointer(c, sign->span)
                                             : ur_fold_read(c, expr);
    }
  }
}

// sizeof = "sizeof" ("(" type ")" | unary)
static const ur_expr *size_of(ur_compiler *c) {
  const ur_token *start = ur_next(c);
  const ur_type *type = NULL;
  if (ur_sees(c, "(") && ur_starts_type(c, ur_peek(c) + 1)) {
    ur_next(c);
    type = ur_parse_type(c);
    ur_expect(c, ")");
  } else {
    type = ur_parse_unary(c)->type;
  }
  ur_span at = ur_since(c, start);
  if (ur_is_array(type) && type->count == 0)
    return ur_refuse(c, at, "`a.length` gives its length",
                     "sizeof an array argument would be the size of a pointer");
  ur_require_size(c, type, at);
  return ur_constant(c, ur_size_type(c), ur_size_in_bytes(type), at);
}

// reinterpretation = "*" "(" type "*" ")" "&" unary
static const ur_expr *reinterpretation(ur_compiler *c) {
  const ur_token *start = ur_next(c);
  const ur_token *open = ur_peek(c);
  if (!ur_is(open, "(") || !ur_is(ur_after(open), "&") || !ur_is(ur_after(open) - 2, "*"))
    return ur_refuse_pointer(c, start->span);
  ur_next(c);
  const ur_type *type = ur_parse_specifiers(c).type;
  if (!type || !ur_is_scalar(type) || ur_is_bool(type) || ur_peek(c) != ur_after(open) - 2)
    return ur_refuse_pointer(c, start->span);
  c->at.token = ur_after(open) + 1;
  const ur_expr *whole = ur_parse_unary(c);
  ur_span at = ur_since(c, start);
  if (!ur_is_scalar(whole->type) || whole->type->scalar.bits < type->scalar.bits)
    return ur_refuse_pointer(c, at);
  if (!ur_is_float(type) && !ur_is_float(whole->type))
    return ur_read_part(c, whole, type, 0, at);
  if (whole->type->scalar.bits != type->scalar.bits)
    return ur_refuse_pointer(c, at);
  return ur_operation(c, UR_OP_BITCAST, type, whole, NULL, at);
}

// cast = "(" type ")" (unary | compound)
static const ur_expr *cast(ur_compiler *c) {
  const ur_token *start = ur_next(c);
  const ur_type *type = ur_parse_type(c);
  ur_expect(c, ")");
  if (ur_sees(c, "{"))
    return postfix(c, ur_parse_compound(c, type), start);
  const ur_expr *operand = ur_parse_unary(c);
  return ur_cast(c, operand, type, ur_since(c, start));
}

// unary = ("+" | "-" | "!" | "~" | "++" | "--") unary | sizeof | reinterpretation | cast | postfix
static const ur_expr *unary(ur_compiler *c) {
  const ur_token *start = ur_peek(c);
  if (start->kind != UR_TOKEN_SIGN)
    return ur_is(start, "sizeof") ? size_of(c) : postfix(c, primary(c), start);
  if (ur_is(start, "(") && ur_starts_type(c, start + 1))
    return cast(c);
  if (ur_is(start, "*"))
    return reinterpretation(c);
  if (ur_is(start, "&"))
    return ur_refuse_pointer(c, start->span);
  if (!ur_among(start, "- + ! ~ ++ -- "))
    return postfix(c, primary(c), start);
  ur_next(c);
  if (ur_is(start, "-") && ur_peek(c)->kind == UR_TOKEN_NUMBER)
    return ur_parse_number(c, start);
  const ur_expr *operand = ur_parse_unary(c);
  if (start->name->length == 2)
    return ur_increment(c, operand, start, false, ur_since(c, start));
  return ur_unary(c, start->name->text[0], operand, ur_since(c, start));
}

const ur_expr *ur_parse_unary(ur_compiler *c) {
  if (!ur_enter(c))
    return &c->no_expr;
  const ur_expr *expr = unary(c);
  ur_leave(c);
  return expr;
}
