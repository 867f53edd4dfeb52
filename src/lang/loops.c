// Every loop becomes LOOP { test; BLOCK { body }; step }, where `continue` leaves the block.
#include "lang/parser.h"

typedef struct {
  ur_node *node;
  const ur_name *label;
  ur_sequence turn;
} loop;

static void add_test(ur_compiler *c, loop *l, const ur_expr *test) {
  test = ur_truth(c, test);
  if (ur_is_constant(test) && test->value)
    return;
  ur_node *leave = ur_break(c, l->node, test->span);
  ur_node *check = ur_if(c, test, (ur_sequence){0}, (ur_sequence){leave, leave});
  check->stmt.is_implicit = leave->stmt.is_implicit = true;
  ur_append(&l->turn, check);
}

static void add_body(ur_compiler *c, loop *l) {
  ur_body *function = c->at.body;
  ur_node *block = ur_new_node(c, UR_STMT_BLOCK, l->node->stmt.span);
  ur_exit named = {function->exits, l->label, l->node, block};
  ur_exit plain = {&named, NULL, l->node, block};
  ur_sequence body = {0};
  function->exits = &plain;
  ur_open_scope(c);
  ur_parse_statement(c, &body);
  ur_close_scope(c);
  function->exits = named.outer;
  block->stmt.is_implicit = true;
  if (block->is_target)
    ur_append(&l->turn, ur_fill(block, body));
  else
    ur_concatenate(&l->turn, body);
}

// condition = "(" expression ")"
static void condition(ur_compiler *c, loop *l) {
  ur_expect(c, "(");
  add_test(c, l, ur_parse_expression(c));
  ur_expect(c, ")");
}

// counted = (declaration | expression? ";") expression? ";" expression? ")" statement
static void counted(ur_compiler *c, ur_sequence *out, loop *l) {
  if (ur_starts_declaration(c)) {
    ur_parse_declaration(c, out);
  } else {
    if (!ur_sees(c, ";"))
      ur_append(out, ur_evaluate(c, ur_parse_expression(c)));
    ur_expect(c, ";");
  }
  if (!ur_sees(c, ";"))
    add_test(c, l, ur_parse_expression(c));
  ur_expect(c, ";");
  const ur_expr *step = ur_sees(c, ")") ? NULL : ur_parse_expression(c);
  ur_expect(c, ")");
  add_body(c, l);
  if (step)
    ur_append(&l->turn, ur_evaluate(c, step));
}

static ur_node *set(ur_compiler *c, const ur_expr *place, const ur_expr *value) {
  return ur_evaluate(c, ur_implicit(ur_store(c, place, value, value->span)));
}

// The same array, with each index on the way to it worked out once, beforehand.
static const ur_expr *pin(ur_compiler *c, ur_sequence *out, const ur_expr *place) {
  if (place->kind == UR_EXPR_VARIABLE)
    return place;
  ur_expr copy = *place;
  if (place->kind != UR_EXPR_INDEX && place->kind != UR_EXPR_FIELD) {
    const ur_expr *saved = ur_place(c, ur_temporary(c, place->type, place->span), place->span);
    ur_append(out, set(c, saved, place));
    return saved;
  }
  copy.a = pin(c, out, place->a);
  if (place->b && !ur_is_constant(place->b)) {
    copy.b = ur_place(c, ur_temporary(c, place->b->type, place->span), place->b->span);
    ur_append(out, set(c, copy.b, place->b));
  }
  return ur_new_expr(c, &copy);
}

// each = specifiers declarator (":" | "in") expression ")" statement
static void each(ur_compiler *c, ur_sequence *out, loop *l) {
  const ur_token *name = NULL;
  const ur_type *type = ur_parse_declarator(c, ur_parse_specifiers(c).type, &name);
  if (!ur_accept(c, "in"))
    ur_expect(c, ":");
  const ur_expr *array = ur_parse_expression(c);
  ur_span at = array->span;
  ur_expect(c, ")");
  if (!ur_is_array(array->type))
    ur_error(c, at, "'%.*s' is not an array", UR_QUOTED(at));
  if (ur_failed(c))
    return;
  type = type ? type : array->type->element;
  if (ur_is_array(type))
    ur_refuse(c, name->span, "loop over an index", "a loop variable cannot be an array");
  ur_require_size(c, type, name->span);
  array = pin(c, out, array);
  const ur_type *counter = ur_scalar_type(UR_INT_TYPE(32));
  const ur_expr *index = ur_place(c, ur_temporary(c, counter, at), at);
  ur_append(out, set(c, index, ur_constant(c, counter, 0, at)));
  add_test(c, l, ur_implicit(ur_binary(c, UR_OP_LT, index, ur_length(c, array, at), at)));
  const ur_expr *element = ur_place(c, ur_declare_local(c, name, type), name->span);
  ur_append(&l->turn, set(c, element, ur_index(c, array, index, at)));
  add_body(c, l);
  const ur_expr *next = ur_binary(c, UR_OP_ADD, index, ur_constant(c, counter, 1, at), at);
  ur_append(&l->turn, set(c, index, ur_implicit(next)));
}

static bool has_semicolon(const ur_token *open) {
  for (const ur_token *token = open + 1; token < open + open->reach; token = ur_after(token))
    if (ur_is(token, ";"))
      return true;
  return false;
}

// loop = "while" condition statement | "do" statement "while" condition ";"
//      | ("for" | "foreach") "(" (counted | each)
void ur_parse_loop(ur_compiler *c, ur_sequence *out, const ur_name *label) {
  const ur_token *keyword = ur_next(c);
  loop l = {ur_new_node(c, UR_STMT_LOOP, keyword->span), label, {0}};
  ur_open_scope(c);
  if (ur_is(keyword, "while")) {
    condition(c, &l);
    add_body(c, &l);
  } else if (ur_is(keyword, "do")) {
    add_body(c, &l);
    ur_expect(c, "while");
    condition(c, &l);
    ur_expect(c, ";");
  } else {
    bool is_counted = has_semicolon(ur_peek(c));
    ur_expect(c, "(");
    (is_counted ? counted : each)(c, out, &l);
  }
  ur_close_scope(c);
  ur_append(out, ur_fill(l.node, l.turn));
}
