#include "api/values.h"

#include <math.h>

#include "observe/value_text.h"

static ur_node_kind kind_of(ur_scalar type, ur_value value) {
  if (type.kind == UR_BOOL)
    return UR_NODE_BOOL;
  if (type.kind == UR_FLOAT)
    return isfinite(ur_as_double(type, value)) ? UR_NODE_NUMBER : UR_NODE_STRING;
  return type.bits > 32 ? UR_NODE_STRING : UR_NODE_NUMBER;
}

static void show_in_radix(ur_node *node, ur_integer number, unsigned radix) {
  if (node && radix != 10)
    node->shown = ur_tree_string(node->tree, ur_integer_format(number, radix).text);
}

static void add_scalar(ur_node *parent, const char *key, const ur_type *type, ur_value value,
                       unsigned radix) {
  const char *name = ur_enumerator_name(type, value);
  if (name) {
    ur_add_string(parent, key, name);
    return;
  }
  ur_scalar scalar = type->scalar;
  ur_node *node =
      ur_add_text(parent, key, kind_of(scalar, value), ur_number_format(scalar, value, 10).text);
  if (scalar.kind == UR_SIGNED || scalar.kind == UR_UNSIGNED) // A negative one shows its bits.
    show_in_radix(node, (ur_integer){.magnitude = value}, radix);
}

void ur_add_value(ur_node *parent, const char *key, const ur_type *type, const ur_value *cells,
                  unsigned radix) {
  switch (type->kind) {
  case UR_TYPE_VOID: ur_add_node(parent, key, UR_NODE_NULL); break;
  case UR_TYPE_SCALAR: add_scalar(parent, key, type, *cells, radix); break;
  case UR_TYPE_ARRAY: {
    ur_node *list = ur_add_node(parent, key, UR_NODE_LIST);
    for (uint32_t i = 0; i < type->count; i++)
      ur_add_value(list, NULL, type->element, cells + i * type->element->cells, radix);
    break;
  }
  case UR_TYPE_STRUCT: {
    ur_node *object = ur_add_node(parent, key, UR_NODE_OBJECT);
    for (const ur_field *field = type->fields; field < type->fields + type->count; field++)
      ur_add_value(object, field->name, field->type, cells + field->offset, radix);
    break;
  }
  }
}

void ur_add_state(ur_node *parent, const char *key, const ur_session *session,
                  const ur_value *cells) {
  ur_node *object = ur_add_node(parent, key, UR_NODE_OBJECT);
  uint32_t count = ur_state_variable_count(session->program);
  for (uint32_t i = 0; i < count; i++) {
    const ur_variable *variable = session->program->variables[i];
    ur_add_value(object, variable->name, variable->type, cells + variable->address, session->radix);
  }
}

void ur_add_wide(ur_node *parent, const char *key, ur_integer number, unsigned radix) {
  show_in_radix(ur_add_text(parent, key, UR_NODE_STRING, ur_integer_format(number, 10).text),
                number, radix);
}

void ur_add_gap(ur_node *gaps, ur_node *lines, const ur_entry *gap, ur_u128 length) {
  ur_add_text(gaps, NULL, UR_NODE_NUMBER, ur_number_format(UR_UINT_TYPE(128), length, 10).text);
  ur_add_count(lines, NULL, ur_span_line(gap->span));
}
