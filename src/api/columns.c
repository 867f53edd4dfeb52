#include "api/columns.h"

#include "api/unknowns.h"

// A state of up to this many cells is shown beside an advance.
enum { SHORT_STATE = 4 };

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static size_t key_width(ur_scalar type, ur_u128 key, unsigned radix) {
  ur_value value = ur_from_key(type, key);
  if (radix != 10 && type.kind == UR_SIGNED) // A negative one shows its bits.
    type.kind = UR_UNSIGNED;
  return strlen(ur_number_format(type, value, radix).text);
}

static size_t scalar_width(const ur_type *type, ur_range keys, unsigned radix) {
  ur_scalar scalar = type->scalar;
  if (scalar.kind == UR_FLOAT)
    return strlen(scalar.bits == 32 ? "-0.000123456789" : "-0.00012345678901234567");
  size_t width = 0;
  for (uint32_t i = 0; type->enumerators && i < type->count; i++)
    width = larger(width, strlen(type->enumerators[i].name));
  if (width)
    return width;
  return larger(key_width(scalar, keys.low, radix), key_width(scalar, keys.high, radix));
}

static size_t type_width(const ur_type *type, unsigned radix) {
  if (type->kind == UR_TYPE_SCALAR)
    return scalar_width(type, ur_full_range(type->scalar), radix);
  if (type->kind == UR_TYPE_ARRAY)
    return 1 + type->count * (type_width(type->element, radix) + 1);
  size_t width = 1;
  for (const ur_field *field = type->fields; field < type->fields + type->count; field++)
    width += strlen(field->name) + 1 + type_width(field->type, radix) + 1;
  return width;
}

static void add_column(ur_node *columns, const char *key, const char *heading, size_t width) {
  ur_node *column = ur_add_node(columns, NULL, UR_NODE_OBJECT);
  ur_add_string(column, "key", key);
  ur_add_string(column, "heading", heading);
  ur_add_count(column, "width", width);
}

static void add_variable(ur_node *columns, const char *key, const ur_variable *variable,
                         unsigned radix) {
  const ur_type *type = variable->type;
  add_column(columns, key, variable->name,
             type->kind == UR_TYPE_SCALAR ? scalar_width(type, variable->range, radix)
                                          : type_width(type, radix));
}

static void add_unknowns(ur_node *columns, const ur_session *session, const ur_space *space) {
  const ur_program *program = session->program;
  const ur_axis *seed = ur_axis_of(space, UR_AXIS_SEED);
  const ur_axis *advance = ur_axis_of(space, UR_AXIS_ADVANCE);
  for (uint32_t i = 0; i < program->variable_count; i++)
    if (ur_is_unknown(space, program->variables[i]))
      add_variable(columns, "params", program->variables[i], session->radix);
  if (seed)
    add_column(columns, "seed", "seed",
               scalar_width(program->seed->arguments[0]->type, seed->range, session->radix));
  if (advance)
    add_column(columns, "advance", "advance", key_width(advance->type, advance->range.high, 10));
  if (ur_axis_of(space, UR_AXIS_STATE) || (advance && program->state_end <= SHORT_STATE))
    for (uint32_t i = 0; i < ur_state_variable_count(program); i++)
      add_variable(columns, "state", program->variables[i], session->radix);
}

void ur_add_columns(ur_session *session, const ur_search *search) {
  ur_query *query = session->query;
  ur_node *columns = ur_add_node(query->answer, "columns", UR_NODE_LIST);
  add_unknowns(columns, session, search->space);
  const ur_setting *shown = NULL;
  for (size_t i = 0; (shown = ur_next_setting(query, "show", shown)); i++)
    add_column(columns, "show", shown->value, type_width(search->show[i]->type, session->radix));
  if (search->best)
    add_column(columns, "best", ur_text_of(query, "best"),
               type_width(search->best->type, session->radix));
}
