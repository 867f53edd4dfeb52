#include "api/outline.h"

#include "api/reseeding.h"
#include "api/values.h"

const char *ur_type_kind_name(const ur_type *type) {
  if (type->kind != UR_TYPE_SCALAR)
    return type->kind == UR_TYPE_ARRAY ? "array" : "struct";
  if (type->enumerators)
    return "enum";
  if (type->scalar.kind == UR_BOOL)
    return "bool";
  return type->scalar.kind == UR_FLOAT ? "float" : "integer";
}

static ur_node *add_named(ur_node *list, const char *name, const ur_type *type) {
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", name);
  ur_add_string(node, "type", type->name);
  return node;
}

static void add_end(ur_node *node, const char *key, ur_scalar type, ur_u128 end) {
  ur_add_string(node, key, ur_number_format(type, ur_from_key(type, end), 10).text);
}

static void add_enumerators(ur_node *node, const ur_variable *param) {
  const ur_type *type = param->type;
  ur_node *names = ur_add_node(node, "enumerators", UR_NODE_LIST);
  for (uint32_t i = 0; i < type->count; i++) {
    ur_u128 key = ur_key(type->scalar, type->enumerators[i].value);
    if (key >= param->range.low && key <= param->range.high)
      ur_add_string(names, NULL, type->enumerators[i].name);
  }
}

static void add_param(ur_node *list, const ur_program *program, const ur_variable *param) {
  const ur_type *type = param->type;
  ur_node *node = add_named(list, param->name, type);
  ur_add_string(node, "kind", ur_type_kind_name(type));
  ur_add_bool(node, "ranged", param->has_range);
  if (type->kind != UR_TYPE_SCALAR) {
    ur_add_string(node, "value", NULL);
    return;
  }
  ur_add_value(node, "value", type, program->initial + param->address, 10);
  if (type->enumerators) {
    add_enumerators(node, param);
  } else if (type->scalar.kind == UR_FLOAT ? param->has_range : type->scalar.kind != UR_BOOL) {
    add_end(node, "low", type->scalar, param->range.low);
    add_end(node, "high", type->scalar, param->range.high);
  }
}

static void add_function(ur_node *list, const ur_function *function) {
  ur_node *node = add_named(list, function->name, function->type);
  ur_node *arguments = ur_add_node(node, "arguments", UR_NODE_LIST);
  for (uint32_t i = 0; i < function->argument_count; i++)
    add_named(arguments, function->arguments[i]->name, function->arguments[i]->type);
  ur_add_bool(node, "draws", function->effects & UR_DRAWS || function->draws.low);
  if (function->in_root)
    ur_add_count(node, "line", ur_span_line(function->span));
  else
    ur_add_string(node, "line", NULL);
}

ur_status ur_add_outline(ur_session *session) {
  const ur_program *program = session->program;
  ur_node *answer = session->query->answer;
  ur_node *params = ur_add_node(answer, "params", UR_NODE_LIST);
  ur_node *state = ur_add_node(answer, "state", UR_NODE_LIST);
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    if (variable->storage == UR_STORAGE_PARAM)
      add_param(params, program, variable);
    else if (variable->storage == UR_STORAGE_STATE)
      add_named(state, variable->name, variable->type);
  }
  ur_node *functions = ur_add_node(answer, "functions", UR_NODE_LIST);
  for (uint32_t i = 0; i < program->function_count; i++)
    add_function(functions, program->functions[i]);
  ur_add_bool(answer, "has_seed", program->seed);
  ur_add_bool(answer, "has_step", program->step);
  bool accumulates;
  UR_TRY(ur_seed_accumulates(program, &accumulates, session->diag));
  ur_add_bool(answer, "seed_accumulates", accumulates);
  return UR_OK;
}
