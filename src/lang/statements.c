#include "lang/parser.h"

// block = "{" statement* "}"
void ur_parse_block(ur_compiler *c, ur_sequence *out) {
  ur_expect(c, "{");
  ur_open_scope(c);
  while (ur_before(c, "}"))
    ur_parse_statement(c, out);
  ur_close_scope(c);
}

static ur_sequence substatement(ur_compiler *c) {
  ur_sequence body = {0};
  ur_open_scope(c);
  ur_parse_statement(c, &body);
  ur_close_scope(c);
  return body;
}

// if = "if" "(" expression ")" statement ("else" statement)?
static void if_statement(ur_compiler *c, ur_sequence *out) {
  ur_expect(c, "(");
  const ur_expr *test = ur_truth(c, ur_parse_expression(c));
  ur_expect(c, ")");
  ur_sequence yes = substatement(c);
  ur_sequence no = ur_accept(c, "else") ? substatement(c) : (ur_sequence){0};
  ur_append(out, ur_if(c, test, yes, no));
}

// jump = ("break" | "continue") NAME? ";"
static void jump(ur_compiler *c, ur_sequence *out, const ur_token *keyword) {
  const ur_name *label = ur_peek(c)->kind == UR_TOKEN_WORD ? ur_next(c)->name : NULL;
  bool breaks = ur_is(keyword, "break");
  ur_span at = ur_since(c, keyword);
  ur_expect(c, ";");
  for (const ur_exit *exit = c->at.body->exits; exit; exit = exit->outer) {
    ur_node *target = breaks ? exit->on_break : exit->on_continue;
    if (target && exit->label == label) {
      ur_append(out, ur_break(c, target, at));
      return;
    }
  }
  if (label)
    ur_error(c, at, "no enclosing %s has the label '%s'", breaks ? "statement" : "loop",
             label->text);
  else
    ur_error(c, at, "'%s' is outside any loop%s", keyword->name->text, breaks ? " or switch" : "");
}

void ur_return(ur_compiler *c, ur_sequence *out, const ur_expr *value, ur_span at) {
  ur_body *body = c->at.body;
  const ur_function *function = &body->info->function;
  if (function->result && !value)
    ur_error(c, at, "'%s' must return a value", function->name);
  else if (function->result)
    value = ur_implicit(ur_store(c, ur_place(c, function->result, at), value, at));
  else if (value && value->type->kind != UR_TYPE_VOID)
    ur_error(c, value->span, "'%s' is void, and cannot return a value", function->name);
  if (value)
    ur_append(out, ur_evaluate(c, value));
  ur_append(out, ur_break(c, body->block, at));
  body->returns = true;
}

// return = "return" expression? ";"
static void return_statement(ur_compiler *c, ur_sequence *out, const ur_token *keyword) {
  const ur_expr *value = ur_sees(c, ";") ? NULL : ur_parse_expression(c);
  ur_return(c, out, value, ur_since(c, keyword));
  ur_expect(c, ";");
}

// throw = "throw" ... ";"
static void throw_statement(ur_compiler *c, ur_sequence *out, const ur_token *keyword) {
  while (ur_peek(c)->kind != UR_TOKEN_END && !ur_among(ur_peek(c), "; } "))
    ur_skip(c);
  ur_span at = ur_since(c, keyword);
  ur_append(out, ur_evaluate(c, ur_assertion(c, ur_constant(c, ur_bool_type(), 0, at), at)));
  ur_expect(c, ";");
}

// java-assert = "assert" expression (":" ...)? ";"
static void java_assert(ur_compiler *c, ur_sequence *out, const ur_token *keyword) {
  const ur_expr *claim = ur_truth(c, ur_parse_expression(c));
  ur_append(out, ur_evaluate(c, ur_assertion(c, claim, ur_since(c, keyword))));
  if (ur_accept(c, ":"))
    ur_skip_past(c, ";");
  else
    ur_expect(c, ";");
}

// goto = "goto" NAME ";"
static void goto_statement(ur_compiler *c, ur_sequence *out, const ur_token *keyword) {
  if (ur_among(ur_peek(c), "case default "))
    ur_refuse(c, keyword->span, "put a label there, and go to that",
              "'goto case' is not supported");
  ur_goto record = {.label_name = ur_expect_name(c)};
  ur_span at = ur_since(c, keyword);
  record.leap = ur_break(c, NULL, at);
  record.block =
      ur_fill(ur_new_node(c, UR_STMT_BLOCK, at), (ur_sequence){record.leap, record.leap});
  if (c->at.body->gotos.count == UR_MAX_GOTOS)
    ur_error(c, at, "this function passes the limit of %d gotos", UR_MAX_GOTOS);
  UR_PUSH(c, &c->at.body->gotos, record);
  ur_append(out, record.block);
  ur_expect(c, ";");
}

static bool starts_loop(const ur_token *token) {
  return ur_among(token, "for while do ") || (ur_is(token, "foreach") && ur_is(token + 1, "("));
}

// labelled = NAME ":" statement?
static void labelled(ur_compiler *c, ur_sequence *out) {
  const ur_token *name = ur_next(c);
  ur_next(c);
  ur_label label = {name, ur_new_node(c, UR_STMT_BLOCK, name->span)};
  if (!ur_in_java(c)) {
    UR_PUSH(c, &c->at.body->labels, label);
    ur_append(out, label.marker);
  }
  if (starts_loop(ur_peek(c))) {
    ur_parse_loop(c, out, name->name);
  } else if (ur_in_java(c)) {
    ur_exit exit = {c->at.body->exits, name->name, label.marker, NULL};
    c->at.body->exits = &exit;
    ur_append(out, ur_fill(label.marker, substatement(c)));
    c->at.body->exits = exit.outer;
  } else if (!ur_among(ur_peek(c), "} case default ")) {
    ur_parse_statement(c, out);
  }
}

static bool keyword_statement(ur_compiler *c, ur_sequence *out) {
  const ur_token *keyword = ur_peek(c);
  if (starts_loop(keyword))
    ur_parse_loop(c, out, NULL);
  else if (ur_is(keyword, "switch"))
    ur_parse_switch(c, out);
  else if (ur_accept(c, "if"))
    if_statement(c, out);
  else if (ur_accept(c, "return"))
    return_statement(c, out, keyword);
  else if (ur_accept(c, "break") || ur_accept(c, "continue"))
    jump(c, out, keyword);
  else if (ur_accept(c, "goto"))
    goto_statement(c, out, keyword);
  else if (ur_accept(c, "throw"))
    throw_statement(c, out, keyword);
  else if (ur_in_java(c) && ur_accept(c, "assert"))
    java_assert(c, out, keyword);
  else if (ur_among(keyword, "case default "))
    ur_error(c, keyword->span, "'%s' must stand directly inside a switch", keyword->name->text);
  else
    return false;
  return true;
}

// Two names in a row are a declaration, even when the first is misspelt.
bool ur_starts_declaration(ur_compiler *c) {
  const ur_token *token = ur_peek(c);
  if (token->kind != UR_TOKEN_WORD)
    return false;
  if (token[1].kind == UR_TOKEN_WORD && token->name->word_class != UR_WORD_RESERVED &&
      !ur_find(c, (ur_query){.name = token->name}))
    return true;
  return ur_starts_type(c, token);
}

// statement = block | ";" | labelled | loop | switch | if | return | jump | goto | throw
//           | java-assert | declaration | expression ";"
static void statement(ur_compiler *c, ur_sequence *out) {
  const ur_token *token = ur_peek(c);
  if (ur_is(token, "unchecked") && ur_is(token + 1, "{"))
    ur_next(c);
  if (ur_sees(c, "{")) {
    ur_parse_block(c, out);
  } else if (ur_accept(c, ";") || keyword_statement(c, out)) {
    return;
  } else if (token->kind == UR_TOKEN_WORD && ur_is(token + 1, ":")) {
    labelled(c, out);
  } else if (ur_starts_declaration(c)) {
    ur_parse_declaration(c, out);
  } else {
    ur_append(out, ur_evaluate(c, ur_parse_expression(c)));
    ur_expect(c, ";");
  }
}

void ur_parse_statement(ur_compiler *c, ur_sequence *out) {
  if (!ur_enter(c))
    return;
  statement(c, out);
  ur_leave(c);
}
