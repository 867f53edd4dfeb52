// A function is announced by name, declared when its signature is first needed, and defined once
// its whole file is known. So functions may come in any order.
#include "lang/parser.h"

void ur_announce_function(ur_compiler *c, const ur_token *start, const ur_token *name) {
  ur_function_info *info = ur_allocate(c, 1, sizeof *info);
  if (!info || !UR_PUSH(c, &c->functions, info))
    return;
  ur_module *module = c->at.module;
  *info = (ur_function_info){.module = module, .start = start, .name = name};
  const char *text = name->name->text;
  info->function =
      (ur_function){module->instance[0] ? ur_format(c, "%s%s", module->instance, text) : text,
                    name->span, &ur_void_type, .in_root = module->index == 0};
  const ur_symbol *symbol = ur_defined_here(c, UR_SPACE_FUNCTION, name->name);
  if (!symbol) {
    ur_define(c, name, (ur_symbol){.space = UR_SPACE_FUNCTION, .overloads = info});
    return;
  }
  ur_function_info *last = symbol->overloads;
  for (unsigned count = 2; last->next_overload; last = last->next_overload)
    if (++count > UR_MAX_OVERLOADS)
      ur_error(c, name->span, "'%s' passes the limit of %d overloads", text, UR_MAX_OVERLOADS);
  last->next_overload = info;
}

// argument = specifiers declarator
static const ur_variable *argument(ur_compiler *c, const ur_token **name) {
  ur_specifiers specifiers = ur_parse_specifiers(c);
  const ur_type *type = specifiers.type ? specifiers.type : ur_expected(c, "a type")->type;
  type = ur_parse_declarator(c, type, name);
  ur_span at = (*name)->span;
  if (ur_sees(c, "="))
    ur_refuse(c, at, "write an overload without it", "default arguments are not supported");
  bool is_array = ur_is_array(type);
  ur_require_size(c, is_array ? type->element : type, at);
  if (is_array) // As in C, a length written here binds nothing.
    type = ur_array_type(c, type->element, 0, at);
  ur_variable_info *info = ur_new_variable(c, (*name)->name->text, type,
                                           is_array ? UR_STORAGE_REFERENCE : UR_STORAGE_LOCAL, at);
  info->is_const = specifiers.is_const && (ur_in_c(c) || !is_array);
  return &info->variable;
}

// argument-list = "(" ("void" | argument ("," argument)*)? ")"
static void argument_list(ur_compiler *c, ur_function_info *info) {
  const ur_variable *arguments[UR_MAX_ARGUMENTS];
  const ur_token *names[UR_MAX_ARGUMENTS];
  uint32_t count = 0;
  ur_expect(c, "(");
  if (ur_sees(c, "void") && ur_is(ur_peek(c) + 1, ")"))
    ur_next(c);
  for (bool more = !ur_sees(c, ")"); more; more = ur_accept(c, ",")) {
    if (ur_sees(c, "..."))
      ur_refuse(c, ur_peek(c)->span, "pass an array", "variadic functions are not supported");
    if (count == UR_MAX_ARGUMENTS) {
      ur_error(c, info->name->span, "this passes the limit of %d arguments", UR_MAX_ARGUMENTS);
      return;
    }
    arguments[count] = argument(c, &names[count]);
    ur_variable_info_of(arguments[count])->position = count;
    count++;
  }
  ur_expect(c, ")");
  info->function.arguments = ur_keep(c, arguments, count * sizeof(const ur_variable *));
  info->argument_names = ur_keep(c, names, count * sizeof(const ur_token *));
  info->function.argument_count = ur_failed(c) ? 0 : count;
}

// signature = type? NAME argument-list. Only a constructor has no type.
static void signature(ur_compiler *c, ur_function_info *info) {
  ur_function *function = &info->function;
  if (ur_skip_modifiers(c, info->start) == info->name) {
    const ur_symbol *class = ur_find(c, (ur_query){.name = info->name->name});
    if (!class || !class->inside)
      ur_error(c, function->span, "'%s' needs a result type, or `void`", function->name);
    if (info->name != info->start && ur_is(info->name - 1, "static"))
      ur_warn(c, function->span, "drop `static`, and call it from seed()",
              "the static constructor '%s' runs only when it is called", function->name);
    c->at.token = info->name;
  } else {
    function->type = ur_parse_type(c);
  }
  if (ur_expect_name(c) != info->name)
    ur_error(c, function->span, "expected only a type before '%s'", function->name);
  if (ur_is_array(function->type))
    ur_refuse(c, function->span, "fill an array that is passed in, or return a struct",
              "a function cannot return an array");
  if (function->type->kind != UR_TYPE_VOID && ur_require_size(c, function->type, function->span))
    function->result =
        &ur_new_variable(c, "(result)", function->type, UR_STORAGE_LOCAL, function->span)->variable;
  argument_list(c, info);
}

void ur_declare_function(ur_compiler *c, ur_function_info *info) {
  if (info->is_busy)
    ur_error(c, info->name->span, "the signature of '%s' needs itself", info->function.name);
  if (info->marks || ur_failed(c))
    return;
  ur_cursor here = c->at;
  c->at = (ur_cursor){info->module, info->start, NULL};
  info->is_busy = true;
  signature(c, info);
  info->is_busy = false;
  info->marks = c->at.token;
  c->at = here;
}

static bool same_arguments(const ur_function *a, const ur_function *b) {
  for (uint32_t i = 0; a->argument_count == b->argument_count && i < a->argument_count; i++) {
    const ur_type *left = a->arguments[i]->type;
    const ur_type *right = b->arguments[i]->type;
    if (ur_is_array(left) ? !ur_same_type(left, right) : left != right)
      return false;
  }
  return a->argument_count == b->argument_count;
}

static void refuse_repeat(ur_compiler *c, ur_function_info *info) {
  for (ur_function_info *other = info->next_overload; other; other = other->next_overload) {
    ur_declare_function(c, other);
    if (!ur_failed(c) && same_arguments(&info->function, &other->function))
      ur_error(c, other->name->span, "'%s' is already defined with these arguments, on line %u",
               info->function.name, ur_span_line(info->name->span));
  }
}

static const ur_expr *bound(ur_compiler *c, const ur_type *type) {
  const ur_expr *expr = ur_parse_conditional(c);
  if (ur_is_constant(expr))
    return ur_constant(c, type, ur_fitting_constant(c, expr, type, "this bound"), expr->span);
  return ur_convert(c, expr, type);
}

// bounds = conditional ".." conditional
static void bounds(ur_compiler *c, ur_bounds *out, const ur_type *type, const ur_token *mark) {
  if (!ur_is_scalar(type) || out->low) {
    ur_error(c, mark->span, "'%s' goes once, on a function that returns a number",
             mark->name->text);
    return;
  }
  out->low = bound(c, type);
  ur_expect(c, "..");
  out->high = bound(c, type);
  if (ur_is_constant(out->low) && ur_is_constant(out->high) &&
      ur_key(type->scalar, out->low->value) > ur_key(type->scalar, out->high->value))
    ur_refuse(c, ur_since(c, mark), "write the lower bound first", "this range is empty");
}

// marks = ("draws" bounds | "yields" bounds | "wraps" | "throws" NAME ("," NAME)* | "noexcept")*
static void marks(ur_compiler *c, ur_function *function) {
  while (ur_peek(c)->kind == UR_TOKEN_WORD) {
    const ur_token *mark = ur_next(c);
    if (ur_among(mark, "draws yields ")) {
      bounds(c, ur_is(mark, "draws") ? &function->draws : &function->yields, function->type, mark);
    } else if (ur_is(mark, "wraps")) {
      function->wraps = true;
    } else if (ur_is(mark, "throws")) {
      do
        ur_expect_name(c);
      while (ur_accept(c, ",") || ur_accept(c, "."));
    } else if (!ur_among(mark, "noexcept const ")) {
      ur_refuse(c, mark->span, "a function's marks are `draws A..B`, `yields A..B` and `wraps`",
                "unknown mark '%s'", mark->name->text);
    }
  }
}

// body = block | "=>" expression ";"
static ur_sequence statements(ur_compiler *c, const ur_function *function) {
  ur_sequence list = {0};
  if (ur_accept(c, "=>")) {
    const ur_expr *value = ur_parse_expression(c);
    if (function->result)
      ur_return(c, &list, value, value->span);
    else
      ur_append(&list, ur_evaluate(c, value));
    ur_expect(c, ";");
    return list;
  }
  ur_parse_block(c, &list);
  if (ur_failed(c) || !function->result || !ur_completes(list))
    return list;
  ur_span end = c->at.token[-1].span;
  if (!c->at.body->returns)
    ur_error(c, end, "'%s' ends without returning a value", function->name);
  // Reaching the end stops the run: there is no value to give.
  const ur_expr *stop = ur_assertion(c, ur_constant(c, ur_bool_type(), 0, end), end);
  ur_append(&list, ur_evaluate(c, ur_implicit(stop)));
  return list;
}

// function = signature marks body
void ur_define_function(ur_compiler *c, ur_function_info *info) {
  ur_function *function = &info->function;
  ur_declare_function(c, info);
  refuse_repeat(c, info);
  if (ur_failed(c))
    return;
  ur_body body = {.info = info, .block = ur_new_node(c, UR_STMT_BLOCK, function->span)};
  ur_cursor here = c->at;
  c->at = (ur_cursor){info->module, info->marks, &body};
  ur_open_scope(c);
  for (uint32_t i = 0; i < function->argument_count; i++)
    ur_define(c, info->argument_names[i], (ur_symbol){.variable = function->arguments[i]});
  marks(c, function);
  function->body = &ur_fill(body.block, statements(c, function))->stmt;
  ur_lower_gotos(c, &body);
  ur_close_scope(c);
  c->at = here;
  UR_LIST_FREE(&body.gotos);
  UR_LIST_FREE(&body.labels);
  UR_LIST_FREE(&body.locals);
}
