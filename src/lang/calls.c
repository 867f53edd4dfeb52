// Calls, and the choice among overloads.
#include "lang/parser.h"

enum { WIDENING = 2, TO_FLOAT = 100, NARROWING = 5000, IMPOSSIBLE = 1 << 20 };

static unsigned scalar_cost(ur_scalar from, ur_scalar to) {
  if (ur_scalar_equal(from, to))
    return 1;
  if (to.kind == UR_FLOAT && from.kind != UR_FLOAT)
    return TO_FLOAT + to.bits / 32U;
  bool keeps_values = to.bits > from.bits && (from.kind == UR_FLOAT) == (to.kind == UR_FLOAT) &&
                      !(from.kind == UR_SIGNED && to.kind == UR_UNSIGNED);
  if (keeps_values)
    return WIDENING + to.bits / 8U * 2 + (to.kind == UR_UNSIGNED);
  return NARROWING + (to.bits < from.bits ? (unsigned)(from.bits - to.bits) : 0U) + to.bits / 64U;
}

static unsigned argument_cost(const ur_type *from, const ur_type *to) {
  if (ur_is_array(to))
    return ur_is_array(from) && ur_same_type(from->element, to->element) ? 0 : IMPOSSIBLE;
  if (from == to)
    return 0;
  if (!ur_is_scalar(from) || !ur_is_scalar(to))
    return IMPOSSIBLE;
  return scalar_cost(from->scalar, to->scalar) + (to->enumerators ? TO_FLOAT : 0);
}

static unsigned call_cost(ur_compiler *c, ur_function_info *info, const ur_call *call) {
  ur_declare_function(c, info);
  const ur_function *function = &info->function;
  if (ur_failed(c) || function->argument_count != call->count)
    return IMPOSSIBLE;
  unsigned cost = 0;
  for (uint32_t i = 0; i < call->count; i++)
    cost += argument_cost(call->arguments[i]->type, function->arguments[i]->type);
  return cost;
}

static bool can_take(ur_compiler *c, const ur_symbol *symbol, const void *call) {
  for (ur_function_info *info = symbol->overloads; info; info = info->next_overload)
    if (call_cost(c, info, call) < IMPOSSIBLE)
      return true;
  return false;
}

static void add_signature(ur_buf *out, const ur_function *function) {
  ur_buf_printf(out, "%s(", function->name);
  for (uint32_t i = 0; i < function->argument_count; i++)
    ur_buf_printf(out, "%s%s %s", i ? ", " : "", function->arguments[i]->type->name,
                  function->arguments[i]->name);
  ur_buf_puts(out, ")");
}

static const ur_expr *refuse_call(ur_compiler *c, const ur_symbol *symbol, const ur_call *call,
                                  const char *fault) {
  ur_buf known = {0};
  ur_buf given = {0};
  for (const ur_function_info *info = symbol->overloads; info; info = info->next_overload) {
    ur_buf_puts(&known, known.length ? " or " : "write ");
    add_signature(&known, &info->function);
  }
  for (uint32_t i = 0; i < call->count; i++)
    ur_buf_printf(&given, "%s%s", i ? ", " : "", call->arguments[i]->type->name);
  if (ur_have(c, !known.failed && !given.failed))
    ur_refuse(c, call->span, known.text, "'%s' %s %u argument%s (%s)", call->name, fault,
              call->count, call->count == 1 ? "" : "s", given.text ? given.text : "");
  ur_buf_free(&known);
  ur_buf_free(&given);
  return &c->no_expr;
}

static const ur_expr *call_best(ur_compiler *c, const ur_symbol *symbol, const ur_call *call) {
  ur_function_info *best = NULL;
  unsigned least = IMPOSSIBLE;
  for (ur_function_info *info = symbol->overloads; info; info = info->next_overload) {
    unsigned cost = call_cost(c, info, call);
    if (cost <= least) {
      best = cost < least ? info : NULL;
      least = cost;
    }
  }
  if (!best)
    return refuse_call(c, symbol, call, "is ambiguous with");
  return ur_call_function(c, &best->function, call);
}

static const ur_expr *pass(ur_compiler *c, const ur_expr *argument, const ur_type *type,
                           bool is_last) {
  if (ur_is_array(type)) {
    if (argument->kind == UR_EXPR_SEQUENCE || argument->kind == UR_EXPR_ASSIGN)
      return ur_refuse(c, argument->span, "put it in a variable first",
                       "an array that is not constant cannot be built in a call");
    return argument;
  }
  if (type->kind != UR_TYPE_STRUCT || is_last)
    return ur_convert(c, argument, type);
  // A later argument might change the struct before the call copies it.
  const ur_expr *copy = ur_place(c, ur_temporary(c, type, argument->span), argument->span);
  return ur_implicit(ur_store(c, copy, argument, argument->span));
}

const ur_expr *ur_call_function(ur_compiler *c, const ur_function *function, const ur_call *call) {
  const ur_expr **arguments = ur_allocate(c, call->count, sizeof(const ur_expr *));
  if (!arguments)
    return &c->no_expr;
  for (uint32_t i = 0; i < call->count; i++)
    arguments[i] = pass(c, call->arguments[i], function->arguments[i]->type, i + 1 == call->count);
  ur_expr expr = {UR_EXPR_CALL, .type = function->type, .function = function,
                  .arguments = arguments, .span = call->span};
  if (function->type->kind == UR_TYPE_STRUCT)
    expr.variable = ur_temporary(c, function->type, call->span);
  return ur_new_expr(c, &expr);
}

// The nearest file with a function that can take the arguments wins; then come the built-in ones.
static const ur_expr *resolve(ur_compiler *c, ur_query query, const ur_call *call) {
  query.space = UR_SPACE_FUNCTION;
  ur_query fitting = query;
  fitting.test = can_take;
  fitting.context = call;
  const ur_symbol *symbol = ur_find(c, fitting);
  if (ur_failed(c))
    return &c->no_expr;
  if (symbol)
    return call_best(c, symbol, call);
  const ur_expr *builtin = query.inside ? NULL : ur_call_builtin(c, call);
  if (builtin)
    return builtin;
  symbol = ur_find(c, query);
  return symbol ? refuse_call(c, symbol, call, "cannot take") : ur_unknown_name(c, query);
}

// arguments = "(" (assignment ("," assignment)*)? ")"
const ur_expr *ur_parse_call(ur_compiler *c, const ur_token *start, ur_query query) {
  ur_call call = {.name = query.name->text, .name_span = query.span};
  // The arguments of something like printf would fail first, and less clearly.
  if (!ur_find(
          c, (ur_query){.space = UR_SPACE_FUNCTION, .name = query.name, .inside = query.inside})) {
    ur_refuse_left_out(c, call.name, query.span);
    const ur_expr *origin = ur_parse_table_origin(c, start);
    if (origin)
      return origin;
  }
  ur_expect(c, "(");
  for (bool more = !ur_sees(c, ")"); more; more = ur_accept(c, ",")) {
    if (call.count == UR_MAX_ARGUMENTS)
      return ur_error(c, query.span, "this passes the limit of %d arguments", UR_MAX_ARGUMENTS);
    call.arguments[call.count++] = ur_parse_assignment(c);
  }
  ur_expect(c, ")");
  call.span = ur_since(c, start);
  return ur_failed(c) ? &c->no_expr : resolve(c, query, &call);
}
