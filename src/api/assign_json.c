// Reads a state from JSON.
#include <jansson.h>

#include "api/assign.h"
#include "observe/value_text.h"

static ur_status read_scalar(ur_value *out, const json_t *json, const ur_type *type,
                             ur_diag *diag) {
  ur_number_text number = {""};
  if (json_is_integer(json))
    number = ur_number_format(UR_INT_TYPE(64), (uint64_t)json_integer_value(json), 10);
  else if (json_is_real(json))
    number = ur_number_format(UR_FLOAT_TYPE(64),
                              ur_from_double(UR_FLOAT_TYPE(64), json_real_value(json)), 10);
  else if (json_is_boolean(json))
    number = ur_number_format(UR_BOOL_TYPE, json_is_true(json), 10);
  else if (!json_is_string(json))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "expected one value of type %s", type->name);
  // Jansson has rounded it to a double, and a rounded state is a wrong one.
  if (json_is_real(json) && type->scalar.kind != UR_FLOAT)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s is not written as an integer", number.text);
  const char *text = json_is_string(json) ? json_string_value(json) : number.text;
  ur_source source = {.name = "", .text = text, .length = strlen(text)};
  return ur_value_parse(out, ur_span_all(&source), type, diag);
}

static ur_status read_value(ur_value *cells, const json_t *json, const ur_type *type,
                            ur_diag *diag) {
  if (type->kind == UR_TYPE_SCALAR)
    return read_scalar(cells, json, type, diag);
  bool is_array = type->kind == UR_TYPE_ARRAY;
  if ((is_array ? json_array_size(json) : json_object_size(json)) != type->count)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s takes %s of %u values", type->name,
                   is_array ? "an array" : "an object", type->count);
  for (uint32_t i = 0; is_array && i < type->count; i++)
    UR_TRY(
        read_value(cells + i * type->element->cells, json_array_get(json, i), type->element, diag));
  for (uint32_t i = 0; !is_array && i < type->count; i++) {
    const ur_field *field = &type->fields[i];
    const json_t *member = json_object_get(json, field->name);
    if (!member)
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the field '%s' is missing", field->name);
    UR_TRY(read_value(cells + field->offset, member, field->type, diag));
  }
  return UR_OK;
}

static ur_status read_variable(ur_assignment *to, const char *name, const json_t *json) {
  ur_diag *diag = to->session->diag;
  const ur_variable *variable = NULL;
  UR_TRY(ur_program_variable(&variable, to->session->program, to->storage, name, diag));
  UR_TRY(read_value(to->cells + variable->address, json, variable->type, diag));
  return ur_assignment_accept(to, ur_whole(variable), UR_NOWHERE);
}

// A member that is not a state variable, and so must be one of an answer's own.
static json_t *answer_member(const ur_assignment *to, const json_t *json, const char *key) {
  const ur_variable *variable = NULL;
  if (ur_program_variable(&variable, to->session->program, to->storage, key, NULL) == UR_OK)
    return NULL;
  return json_object_get(json, key);
}

// Goes from an answer, or one of its solutions, to the state at which it left off.
static ur_status find_state(json_t **json, const ur_assignment *to, const char *file) {
  json_t *list = answer_member(to, *json, "solutions");
  if (!list)
    list = answer_member(to, *json, "states");
  if (list) {
    json_t *count = json_object_get(*json, "count"); // More than are listed, under --limit.
    size_t states = json_is_integer(count) ? (size_t)json_integer_value(count) : 1;
    if (states == 1)
      states = json_array_size(list);
    if (states != 1)
      return UR_FAIL(to->session->diag, UR_ERR_INPUT, UR_NOWHERE,
                     "the answer in %s has %zu states, and one is needed", file, states);
    *json = json_array_get(list, 0);
  }
  if (answer_member(to, *json, "after"))
    *json = json_object_get(*json, "after");
  else if (answer_member(to, *json, "version"))
    *json = json_object_get(*json, "state");
  if (json_object_size(*json) == 0)
    return UR_FAIL(to->session->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "%s holds no state: an object keyed by variable is needed", file);
  return UR_OK;
}

static ur_status read_state(ur_assignment *to, json_t *json, const char *file) {
  UR_TRY(find_state(&json, to, file));
  for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
    const char *name = json_object_iter_key(at);
    ur_status status = read_variable(to, name, json_object_iter_value(at));
    if (status != UR_OK) {
      ur_diag cause = *to->session->diag;
      ur_diag_set(to->session->diag, UR_NOWHERE, "%s: \"%s\": %s", file, name, cause.message);
      ur_diag_hint(to->session->diag, "%s", cause.hint);
      return status;
    }
  }
  return UR_OK;
}

static ur_status fail_syntax(const json_error_t *error, const ur_source *source, ur_diag *diag) {
  if (json_error_code(error) == json_error_out_of_memory)
    return ur_fail_memory(diag);
  ur_span at = {source, error->position > 0 ? (uint32_t)error->position - 1 : 0, 1};
  ur_diag_set(diag, at, "this is not JSON: %s", error->text);
  if (json_error_code(error) == json_error_numeric_overflow)
    ur_diag_hint(diag, "put a wide integer in double quotes");
  return UR_ERR_INPUT;
}

ur_status ur_assign_json(ur_assignment *to, const ur_source *source) {
  json_error_t error = {0};
  json_t *json = json_loadb(source->text, source->length, JSON_REJECT_DUPLICATES, &error);
  if (!json)
    return fail_syntax(&error, source, to->session->diag);
  ur_status status = read_state(to, json, source->name);
  json_decref(json);
  return status;
}
