#include "api/assign.h"

#include "base/text.h"
#include "observe/value_text.h"

ur_status ur_assignment_init(ur_assignment *out, ur_session *session, ur_storage storage,
                             ur_value *cells) {
  bool *is_set = ur_arena_array(&session->query->work, session->program->param_end, sizeof(bool));
  *out = (ur_assignment){session, storage, cells, is_set};
  return is_set ? UR_OK : ur_fail_memory(session->diag);
}

// The index of the first `mark` outside brackets and character literals, else the length.
static uint32_t find_outside(ur_span text, char mark) {
  uint32_t depth = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    char c = ur_span_at(text, i);
    if (c == mark && depth == 0)
      return i;
    if (c == '\'')
      i += ur_span_at(text, i + 1) == '\\' ? 3 : 2;
    depth += c == '[' || c == '{';
    depth -= depth && (c == ']' || c == '}');
  }
  return text.length;
}

ur_span ur_next_item(ur_span *rest) {
  uint32_t end = find_outside(*rest, ',');
  ur_span item = ur_span_trim(ur_span_slice(*rest, 0, end));
  *rest = end < rest->length ? ur_span_from(*rest, end + 1) : UR_NOWHERE;
  return item;
}

ur_span ur_take_name(ur_span *item) {
  uint32_t equals = find_outside(*item, '=');
  if (equals == item->length)
    return UR_NOWHERE;
  ur_span name = ur_span_trim(ur_span_slice(*item, 0, equals));
  *item = ur_span_trim(ur_span_from(*item, equals + 1));
  return name;
}

static ur_span without_brackets(ur_span text) {
  char open = ur_span_at(text, 0);
  if (open != '[' && open != '{')
    return text;
  ur_span inside = ur_span_from(text, 1);
  uint32_t close = find_outside(inside, open == '[' ? ']' : '}');
  return close + 1 == inside.length ? ur_span_slice(inside, 0, close) : text;
}

static ur_status read_value(ur_value *cells, ur_span text, const ur_type *type, ur_diag *diag);

static ur_status read_field(ur_value *cells, ur_span item, const ur_field *field, ur_diag *diag) {
  ur_span name = ur_take_name(&item);
  if (name.source && !ur_span_is(name, field->name))
    return UR_FAIL(diag, UR_ERR_INPUT, name, "the field '%s' comes here", field->name);
  return read_value(cells + field->offset, item, field->type, diag);
}

static ur_status read_value(ur_value *cells, ur_span text, const ur_type *type, ur_diag *diag) {
  if (type->kind == UR_TYPE_SCALAR)
    return ur_value_parse(cells, text, type, diag);
  uint32_t count = 0;
  for (ur_span rest = without_brackets(text); rest.source; count++) {
    ur_span item = ur_next_item(&rest);
    if (count >= type->count)
      continue;
    UR_TRY(type->kind == UR_TYPE_STRUCT
               ? read_field(cells, item, &type->fields[count], diag)
               : read_value(cells + count * type->element->cells, item, type->element, diag));
  }
  if (count == type->count)
    return UR_OK;
  ur_diag_set(diag, text, "%s takes %u values, not %u", type->name, type->count, count);
  ur_diag_hint(diag, "write an array as [1,2,3] and a struct as {x=1,y=2}");
  return UR_ERR_INPUT;
}

ur_status ur_check_declared(ur_session *session, const ur_variable *variable, ur_value value,
                            ur_span at) {
  ur_scalar type = session->program->cell_types[variable->address];
  ur_range range = variable->range;
  if ((!variable->has_range && !variable->kept_bits) || ur_range_has(range, ur_key(type, value)))
    return UR_OK;
  return UR_FAIL(session->diag, UR_ERR_INPUT, at, "%s is outside %s..%s, the range of %s",
                 ur_number_format(type, value, 10).text,
                 ur_number_format(type, ur_from_key(type, range.low), 10).text,
                 ur_number_format(type, ur_from_key(type, range.high), 10).text, variable->name);
}

ur_status ur_assignment_accept(ur_assignment *to, ur_part part, ur_span at) {
  for (uint32_t i = part.address; i < part.address + part.type->cells; i++) {
    if (to->is_set[i])
      return UR_FAIL(to->session->diag, UR_ERR_INPUT, at, "%s is set twice", part.variable->name);
    to->is_set[i] = true;
    UR_TRY(ur_check_declared(to->session, part.variable, to->cells[i], at));
  }
  return UR_OK;
}

// After `text` has failed as a value: says so if it seems to be a file's name that lacks its "@".
static ur_status offer_file(ur_status status, ur_span text, ur_diag *diag) {
  static const char *const endings[] = {".json", ".csv", ".tsv", ".txt"};
  if (status != UR_ERR_INPUT || ur_span_has(text, '=') || ur_span_has(text, '@'))
    return status;
  bool is_file = ur_span_is(text, "-");
  for (size_t i = 0; i < UR_COUNT_OF(endings); i++) {
    uint32_t length = (uint32_t)strlen(endings[i]);
    is_file |=
        text.length > length && ur_span_is(ur_span_from(text, text.length - length), endings[i]);
  }
  if (is_file)
    ur_diag_hint(diag, "to read a file, write @%.*s", UR_QUOTED(text));
  return status;
}

static ur_status assign(ur_assignment *to, ur_part part, ur_span text) {
  if (ur_span_at(text, 0) == '@')
    return ur_assign_table(to, part, ur_span_from(text, 1));
  ur_diag *diag = to->session->diag;
  ur_status status = read_value(to->cells + part.address, text, part.type, diag);
  UR_TRY(part.type->kind == UR_TYPE_ARRAY ? offer_file(status, text, diag) : status);
  return ur_assignment_accept(to, part, text);
}

// Takes "[I]" off the front of `rest`.
static ur_status take_index(ur_part *part, ur_span *rest, ur_diag *diag) {
  const ur_type *array = part->type;
  uint32_t close = 1 + find_outside(ur_span_from(*rest, 1), ']');
  if (ur_span_at(*rest, 0) != '[' || close == rest->length)
    return UR_FAIL(diag, UR_ERR_INPUT, *rest, "expected an index such as [0]");
  if (array->kind != UR_TYPE_ARRAY)
    return UR_FAIL(diag, UR_ERR_INPUT, *rest, "%s is not an array", array->name);
  ur_span text = ur_span_slice(*rest, 1, close);
  ur_integer index;
  UR_TRY(ur_integer_parse(&index, text, diag));
  if (index.negative || index.magnitude >= array->count)
    return UR_FAIL(diag, UR_ERR_INPUT, text, "index %.*s is outside an array of %u",
                   UR_QUOTED(text), array->count);
  part->type = array->element;
  part->address += (uint32_t)index.magnitude * array->element->cells;
  *rest = ur_span_trim(ur_span_from(*rest, close + 1));
  return UR_OK;
}

ur_status ur_part_read(ur_part *out, ur_session *session, ur_storage storage, ur_span text) {
  uint32_t bracket = find_outside(text, '[');
  ur_span name = ur_span_trim(ur_span_slice(text, 0, bracket));
  const char *spelt = ur_arena_string(&session->query->work, ur_span_text(name), name.length);
  if (!spelt)
    return ur_fail_memory(session->diag);
  const ur_variable *variable = NULL;
  UR_TRY(ur_program_variable(&variable, session->program, storage, spelt, session->diag));
  *out = ur_whole(variable);
  for (ur_span rest = ur_span_from(text, bracket); rest.length;)
    UR_TRY(take_index(out, &rest, session->diag));
  return UR_OK;
}

static ur_status assign_named(ur_assignment *to, ur_span item) {
  ur_session *session = to->session;
  ur_span name = ur_take_name(&item);
  if (!name.source) {
    ur_diag_set(session->diag, item, "expected NAME=VALUE");
    if (to->storage != UR_STORAGE_STATE && item.offset &&
        item.source->text[item.offset - 1] == ',' && ur_is_digit(ur_span_at(item, 0)))
      ur_diag_hint(session->diag, "a comma ends a value; write 0.5, 1000, or an array as [1,2,3]");
    else if (to->storage == UR_STORAGE_STATE)
      ur_diag_hint(session->diag, "name each state variable, as in %s=1; an array is [1,2,3]",
                   session->program->variables[0]->name);
    return UR_ERR_INPUT;
  }
  ur_part part;
  UR_TRY(ur_part_read(&part, session, to->storage, name));
  return assign(to, part, item);
}

ur_status ur_assign_text(ur_assignment *to, ur_span text) {
  const ur_program *program = to->session->program;
  if (to->storage == UR_STORAGE_STATE && ur_state_variable_count(program) == 1 &&
      find_outside(text, '=') == text.length)
    return assign(to, ur_whole(program->variables[0]), ur_span_trim(text));
  while (text.source)
    UR_TRY(assign_named(to, ur_next_item(&text)));
  return UR_OK;
}

static bool is_json(ur_span text) {
  return ur_span_at(text, 0) == '{' && ur_span_at(ur_span_trim(ur_span_from(text, 1)), 0) == '"';
}

ur_status ur_assign_state(ur_assignment *to, const char *name) {
  ur_session *session = to->session;
  ur_query *query = session->query;
  if (session->program->state_end == 0)
    return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE, "%s has no state for --%s to give",
                   session->program->name, name);
  const char *value = ur_text_of(query, name);
  ur_span text = UR_NOWHERE;
  if (value[0] == '@') {
    UR_TRY(ur_text_read(&text.source, &query->work, &query->host, value + 1, session->diag));
    return ur_assign_json(to, text.source);
  }
  UR_TRY(ur_option_span(&text, query, name));
  if (is_json(text))
    return ur_assign_json(to, text.source);
  return offer_file(ur_assign_text(to, text), text, session->diag);
}
