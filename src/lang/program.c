#include "base/text.h"
#include "lang/parser.h"

// Each call from outside starts afresh, whatever became of the last.
static void begin(ur_compiler *c, const ur_host *host, ur_diag *diag) {
  static const ur_source no_text = {.name = "", .text = "", .length = 0};
  c->host = host;
  c->diag = diag;
  c->status = UR_OK;
  c->arena_limit = c->arena.total + UR_MAX_COMPILE_BYTES;
  c->at = (ur_cursor){c->modules[0], c->end, NULL};
  c->no_name = (ur_name){.text = ""};
  for (int i = 0; i < UR_LOOKAHEAD; i++)
    c->end[i] = (ur_token){.name = &c->no_name, .span = {.source = &no_text}};
  const ur_type *type = ur_scalar_type(UR_INT_TYPE(32));
  c->no_expr = (ur_expr){UR_EXPR_CONSTANT, .type = type, .span = c->end[0].span};
  c->no_variable = (ur_variable_info){.variable = {.name = "", .type = type}};
}

static ur_function_info *made_up_function(ur_compiler *c, const char *name, ur_sequence body) {
  ur_span at = body.head->stmt.span;
  ur_function_info *info = ur_allocate(c, 1, sizeof *info);
  if (!info || !UR_PUSH(c, &c->functions, info))
    return NULL;
  info->function = (ur_function){name, at, &ur_void_type,
                                 .body = &ur_fill(ur_new_node(c, UR_STMT_BLOCK, at), body)->stmt};
  return info;
}

static const ur_function *overload_taking(const ur_symbol *symbol, uint32_t scalars) {
  for (const ur_function_info *info = symbol->overloads; info; info = info->next_overload)
    if (info->function.argument_count == scalars &&
        (scalars == 0 || ur_is_scalar(info->function.arguments[0]->type)))
      return &info->function;
  return NULL;
}

static bool takes(ur_compiler *c, const ur_symbol *symbol, const void *scalars) {
  (void)c;
  return overload_taking(symbol, *(const uint32_t *)scalars) != NULL;
}

static const ur_function *root_function(ur_compiler *c, const char *name, uint32_t scalars) {
  const ur_symbol *symbol = ur_find(c, (ur_query){.space = UR_SPACE_FUNCTION,
                                                  .name = ur_intern(c, name, strlen(name)),
                                                  .test = takes,
                                                  .context = &scalars});
  return symbol ? overload_taking(symbol, scalars) : NULL;
}

static const ur_variable *only_state(const ur_compiler *c) {
  const ur_variable *only = NULL;
  for (size_t i = 0; i < c->variables.count; i++) {
    if (c->variables.items[i]->variable.storage != UR_STORAGE_STATE)
      continue;
    if (only)
      return NULL;
    only = &c->variables.items[i]->variable;
  }
  return only;
}

static const ur_function *find_seed(ur_compiler *c) {
  const ur_function *seed = root_function(c, "seed", 1);
  const ur_variable *state = only_state(c);
  if (seed || !state || !ur_is_scalar(state->type))
    return seed;
  ur_span at = state->span;
  const ur_variable *value =
      &ur_new_variable(c, "seed", state->type, UR_STORAGE_LOCAL, at)->variable;
  ur_node *store = ur_evaluate(c, ur_store(c, ur_place(c, state, at), ur_place(c, value, at), at));
  ur_function_info *info = made_up_function(c, "seed", (ur_sequence){store, store});
  if (!info)
    return NULL;
  info->function.arguments = ur_keep(c, &value, sizeof(const ur_variable *));
  info->function.argument_count = 1;
  return &info->function;
}

static const ur_function *only_draw(const ur_compiler *c) {
  const ur_function *only = NULL;
  for (size_t i = 0; i < c->functions.count; i++) {
    const ur_function *function = &c->functions.items[i]->function;
    if (!function->draws.low || function->argument_count)
      continue;
    if (only)
      return NULL;
    only = function;
  }
  return only;
}

static const ur_expr *find_step(ur_compiler *c) {
  const ur_function *step = root_function(c, "step", 0);
  step = step ? step : only_draw(c);
  return step ? ur_call_function(c, step, &(ur_call){.span = step->span}) : NULL;
}

static void link_program(ur_compiler *c) {
  ur_program *program = &c->program;
  c->at.module = c->modules[0];
  program->name = c->modules[0]->source->name;
  // The functions that are made up below stay out of this list.
  program->function_count = (uint32_t)c->functions.count;
  const ur_function **functions = ur_allocate(c, c->functions.count, sizeof(const ur_function *));
  for (size_t i = 0; functions && i < c->functions.count; i++)
    functions[i] = &c->functions.items[i]->function;
  program->functions = functions;
  program->step = find_step(c);
  program->seed = find_seed(c);
  if (c->setup.head)
    program->setup = (const ur_function *)made_up_function(c, "(setup)", c->setup);
  ur_analyse_functions(c);
  ur_name_variables(c);
  ur_place_variables(c);
  c->is_compiled = true;
}

static ur_compiler *new_compiler(const ur_host *host, ur_diag *diag) {
  ur_compiler *c = calloc(1, sizeof *c);
  if (c) {
    c->program.compiler = c;
    begin(c, host, diag);
    ur_names_init(c);
  }
  return c;
}

static ur_status finish(ur_program **out, ur_compiler *c) {
  if (!ur_failed(c))
    link_program(c);
  ur_status status = c->status;
  if (status == UR_OK)
    *out = &c->program;
  else
    ur_program_free(&c->program);
  return status;
}

ur_status ur_program_load(ur_program **out, const char *model, const ur_host *host, ur_diag *diag) {
  *out = NULL;
  ur_compiler *c = new_compiler(host, diag);
  if (!c)
    return ur_fail_memory(diag);
  if (!ur_failed(c))
    ur_load_root(c, model);
  return finish(out, c);
}

ur_status ur_program_compile(ur_program **out, const char *name, const char *text, size_t length,
                             const ur_host *host, ur_diag *diag) {
  *out = NULL;
  ur_compiler *c = new_compiler(host, diag);
  if (!c)
    return ur_fail_memory(diag);
  const ur_source *source = NULL;
  if (!ur_failed(c))
    c->status = ur_text_decode(&source, &c->arena, name, text, length, diag);
  if (source && !ur_failed(c))
    ur_compile_root(c, source);
  return finish(out, c);
}

void ur_program_free(ur_program *program) {
  if (!program)
    return;
  ur_compiler *c = program->compiler;
  for (unsigned i = 0; i < c->module_count; i++)
    UR_LIST_FREE(&c->modules[i]->tokens);
  UR_LIST_FREE(&c->tables);
  UR_LIST_FREE(&c->variables);
  UR_LIST_FREE(&c->initial);
  UR_LIST_FREE(&c->cell_types);
  UR_LIST_FREE(&c->functions);
  ur_arena_release(&c->arena);
  free(c);
}

ur_status ur_program_expression(const ur_expr **out, ur_program *program, ur_span span,
                                const ur_host *host, ur_diag *diag) {
  ur_compiler *c = program->compiler;
  begin(c, host, diag);
  ur_tokens tokens = {0};
  ur_tokenize(c, &tokens, span, false);
  c->at.token = ur_failed(c) ? c->end : tokens.items;
  const ur_expr *expr = ur_parse_question(c);
  ur_accept(c, ";");
  if (ur_peek(c)->kind != UR_TOKEN_END)
    ur_expected(c, "an operator or the end");
  ur_analyse_expression(c, expr);
  ur_place_variables(c);
  UR_LIST_FREE(&tokens);
  c->variables.count = c->placed;
  c->cell_count = program->cell_count;
  *out = ur_failed(c) ? NULL : expr;
  return c->status;
}

ur_status ur_program_add_input(uint32_t *address, ur_program *program, const char *name,
                               unsigned bits, ur_diag *diag) {
  ur_compiler *c = program->compiler;
  begin(c, NULL, diag);
  const ur_type *type = bits <= ur_int_bits(c) ? ur_int_type(c) : ur_scalar_type(UR_INT_TYPE(bits));
  ur_token token = {.name = ur_intern(c, name, strlen(name)), .span = c->end[0].span};
  ur_variable_info *info = ur_new_variable(c, token.name->text, type, UR_STORAGE_PARAM, token.span);
  ur_place_variables(c);
  ur_symbol *earlier = ur_failed(c) ? NULL : ur_defined_here(c, UR_SPACE_VALUE, token.name);
  if (earlier)
    earlier->is_weak = true;
  ur_define(c, &token, (ur_symbol){.variable = &info->variable});
  c->variables.count = c->placed;
  c->cell_count = program->cell_count;
  *address = info->variable.address;
  return c->status;
}

const ur_source *ur_program_source(const ur_program *program, uint32_t index) {
  const ur_compiler *c = program->compiler;
  if (index < c->module_count)
    return c->modules[index]->source;
  index -= c->module_count;
  return index < c->tables.count ? c->tables.items[index] : NULL;
}

bool ur_program_is_c(const ur_program *program, ur_span at) {
  const ur_compiler *c = program->compiler;
  ur_dialect dialect = c->modules[0]->dialect;
  for (unsigned i = 1; i < c->module_count; i++)
    if (c->modules[i]->source == at.source)
      dialect = c->modules[i]->dialect;
  return dialect != UR_DIALECT_JAVA && dialect != UR_DIALECT_CSHARP;
}

static const char *storage_name(ur_storage storage) {
  return storage == UR_STORAGE_STATE   ? "state variable"
         : storage == UR_STORAGE_PARAM ? "param"
                                       : "global";
}

static ur_status no_such_variable(const ur_program *program, ur_storage storage, const char *name,
                                  ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "%s has no %s '%s'", program->name, storage_name(storage), name);
  ur_suggestion suggestion = {.typed = name};
  ur_buf known = {0};
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    if (variable->storage != storage)
      continue;
    ur_suggest_offer(&suggestion, variable->name);
    ur_buf_printf(&known, "%s%s", known.length ? ", " : "", variable->name);
  }
  if (!ur_suggest_hint(&suggestion, diag) && !known.failed)
    ur_diag_hint(diag, "it has %s", known.text ? known.text : "none");
  ur_buf_free(&known);
  return UR_ERR_INPUT;
}

// What the root file sees keeps its plain name in JSON too, so one search serves both.
ur_status ur_program_variable(const ur_variable **out, const ur_program *program,
                              ur_storage storage, const char *name, ur_diag *diag) {
  for (uint32_t i = 0; i < program->variable_count; i++) {
    *out = program->variables[i];
    if ((*out)->storage == storage && strcmp((*out)->name, name) == 0)
      return UR_OK;
  }
  *out = NULL;
  return no_such_variable(program, storage, name, diag);
}
