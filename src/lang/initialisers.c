// Initialisers are read into a flat list of entries, then become initial cells or assignments.
#include "lang/parser.h"

typedef struct {
  ur_compiler *c;
  ur_initialiser result;
  const ur_expr *pending; // Parsed to see whether it is a whole struct; it was not.
  uint32_t row_length;    // How many elements the latest list gave.
} reader;

static const ur_type *fill(reader *r, const ur_type *type, uint32_t offset, bool is_member);

static void add(reader *r, const ur_type *type, uint32_t offset, const ur_expr *value) {
  ur_entry entry = {offset, ur_convert(r->c, value, type), value};
  UR_PUSH(r->c, &r->result.entries, entry);
}

static const ur_expr *take_value(reader *r) {
  const ur_expr *value = r->pending ? r->pending : ur_parse_assignment(r->c);
  r->pending = NULL;
  return value;
}

// Whether `given` is `wanted` with its open lengths filled in.
static void require_shape(ur_compiler *c, const ur_type *wanted, const ur_type *given, ur_span at) {
  const ur_type *a = wanted;
  const ur_type *b = given;
  for (; ur_is_array(a) && ur_is_array(b) && (!a->count || a->count == b->count); b = b->element)
    a = a->element;
  if (!ur_same_type(a, b))
    ur_error(c, at, "expected '%s', but this is '%s'", wanted->name, given->name);
}

static bool at_designator(const ur_token *token) { return ur_among(token, ". [ "); }

static bool at_creation(const ur_token *token) {
  return ur_is(token, "new") && token[1].kind == UR_TOKEN_WORD;
}

// designator = "." NAME | "[" conditional "]"
static uint32_t designator(ur_compiler *c, const ur_type *type) {
  const ur_token *start = ur_next(c);
  if (ur_is(start, ".")) {
    const ur_field *field = ur_find_field(c, type, ur_expect_name(c));
    return field ? (uint32_t)(field - type->fields) : 0;
  }
  ur_value index = ur_fitting_constant(c, ur_parse_conditional(c), ur_scalar_type(UR_UINT_TYPE(32)),
                                       "this index");
  ur_expect(c, "]");
  if (!ur_is_array(type) || index >= (type->count ? type->count : UR_MAX_CELLS))
    ur_error(c, ur_since(c, start), "'%s' has no such element", type->name);
  return (uint32_t)index;
}

// Moves *offset on to a member of `type`, and gives that member's type.
static const ur_type *descend(const ur_type *type, uint32_t index, uint32_t *offset) {
  *offset += ur_is_array(type) ? index * type->element->cells : type->fields[index].offset;
  return ur_is_array(type) ? type->element : type->fields[index].type;
}

// item = (designator+ "=")? value
static const ur_type *item(reader *r, const ur_type *type, uint32_t offset, uint32_t *index) {
  ur_compiler *c = r->c;
  const ur_token *start = ur_peek(c);
  bool is_designated = !r->pending && at_designator(start);
  if (is_designated)
    *index = designator(c, type);
  if (type->count && *index >= type->count)
    ur_error(c, start->span, "too many values for '%s'", type->name);
  if (ur_is_array(type) && offset + (*index + UINT64_C(1)) * type->element->cells > UR_MAX_CELLS)
    ur_error(c, start->span, "this is larger than the limit of %d values", UR_MAX_CELLS);
  if (ur_failed(c))
    return type;
  const ur_type *member = descend(type, *index, &offset);
  const ur_type *inner = member;
  while (is_designated && at_designator(ur_peek(c)) && ur_require_size(c, inner, start->span)) {
    uint32_t inner_index = designator(c, inner);
    if (!ur_failed(c))
      inner = descend(inner, inner_index, &offset);
  }
  if (is_designated)
    ur_expect(c, "=");
  const ur_type *filled = fill(r, inner, offset, true);
  const ur_token *next = ur_peek(c);
  if (inner != member && ur_is(next, ",") && !at_designator(next + 1) && !ur_is(next + 1, "}"))
    ur_error(c, next[1].span, "after a nested designator, this value needs one of its own");
  return inner == member ? filled : member;
}

// items = item ("," item)*. Without braces of its own, it stops when `type` is full.
static const ur_type *items(reader *r, const ur_type *type, uint32_t offset, bool is_braced) {
  ur_compiler *c = r->c;
  const ur_token *start = ur_peek(c);
  uint32_t length = 0;
  // Rows of an open length are kept as long as the first.
  bool has_open_rows = ur_is_array(type) && !type->element->cells;
  for (uint32_t index = 0; !ur_failed(c); ur_next(c)) {
    const ur_token *first = ur_peek(c);
    const ur_type *element = item(r, type, offset, &index);
    if (has_open_rows && length == 0 && index == 0)
      type = ur_array_type(c, element, type->count, first->span);
    else if (has_open_rows && r->row_length != type->element->count)
      ur_refuse(c, ur_since(c, first), "pad the short rows", "the rows must all have one length");
    length = ++index > length ? index : length;
    const ur_token *next = ur_peek(c) + 1;
    if (!ur_sees(c, ",") || ur_is(next, "}") ||
        (!is_braced && (index == type->count || at_designator(next))))
      break;
  }
  r->row_length = length;
  return type->count || ur_failed(c) ? type : ur_array_type(c, type->element, length, start->span);
}

// braced = "{" (items | value)? ","? "}"
static const ur_type *braced(reader *r, const ur_type *type, uint32_t offset) {
  ur_next(r->c);
  r->row_length = 0;
  if (!ur_sees(r->c, "}"))
    type = ur_is_scalar(type) ? fill(r, type, offset, true) : items(r, type, offset, true);
  ur_accept(r->c, ",");
  ur_expect(r->c, "}");
  return type;
}

// creation = "new" type ("(" ")")? braced?
static const ur_type *creation(reader *r, const ur_type *wanted, uint32_t offset) {
  ur_compiler *c = r->c;
  const ur_token *start = ur_next(c);
  const ur_type *type = ur_parse_type(c);
  if (ur_is_scalar(type) || (ur_accept(c, "(") && !ur_accept(c, ")")))
    ur_refuse_left_out(c, "new", start->span);
  r->row_length = type->count;
  if (ur_sees(c, "{") && (ur_is_array(type) || ur_require_size(c, type, start->span)))
    type = braced(r, type, offset);
  if (wanted)
    require_shape(c, wanted, type, ur_since(c, start));
  return type;
}

static const ur_type *characters(reader *r, const ur_type *type, uint32_t offset) {
  ur_compiler *c = r->c;
  const ur_expr *text = ur_parse_string(c);
  if (ur_failed(c))
    return type;
  uint32_t count = r->row_length = text->type->count;
  if (type->count && count - ur_in_c(c) > type->count)
    ur_error(c, text->span, "this text is too long for '%s'", type->name);
  const ur_value *values = ur_variable_info_of(text->variable)->values;
  for (uint32_t i = 0; i < count - ur_in_c(c); i++)
    add(r, type->element, offset + i, ur_constant(c, text->type->element, values[i], text->span));
  return type->count ? type : ur_array_type(c, type->element, count, text->span);
}

// value = braced | creation | table | string | assignment | items
static const ur_type *fill(reader *r, const ur_type *type, uint32_t offset, bool is_member) {
  ur_compiler *c = r->c;
  const ur_token *start = r->pending ? c->end : ur_peek(c);
  if (at_creation(start))
    return creation(r, type, offset);
  if (ur_is(start, "{") && ur_enter(c)) {
    type = braced(r, type, offset);
    ur_leave(c);
    return type;
  }
  if (ur_is_array(type) && !is_member && ur_starts_table(start))
    return ur_parse_table(c, &r->result, type);
  if (ur_is_array(type) && start->kind == UR_TOKEN_STRING && ur_is_scalar(type->element))
    return characters(r, type, offset);
  if (is_member && ur_is_array(type) && type->count)
    return items(r, type, offset, false);
  const ur_expr *value = take_value(r);
  if (is_member && type->kind == UR_TYPE_STRUCT && value->type != type) {
    r->pending = value;
    return items(r, type, offset, false);
  }
  if (ur_is_array(type))
    ur_refuse(c, value->span, "an array has only one name; to copy it, write a loop",
              "an array is initialised with braces or `new`");
  add(r, type, offset, value);
  return type;
}

// For `var` and `auto`.
static const ur_type *infer(reader *r) {
  if (at_creation(ur_peek(r->c)))
    return creation(r, NULL, 0);
  r->pending = ur_parse_assignment(r->c);
  return fill(r, r->pending->type, 0, false);
}

ur_initialiser ur_parse_initialiser(ur_compiler *c, const ur_type *type) {
  const ur_token *start = ur_peek(c);
  reader r = {.c = c};
  if (type && !ur_is_array(type))
    ur_require_size(c, type, start->span);
  if (ur_failed(c))
    return (ur_initialiser){.type = c->no_expr.type};
  r.result.type = type ? fill(&r, type, 0, false) : infer(&r);
  ur_require_size(c, r.result.type, ur_since(c, start));
  if (ur_failed(c)) {
    r.result.type = c->no_expr.type;
    r.result.entries.count = 0;
  }
  return r.result;
}

static bool is_known(const ur_expr *value) {
  return ur_is_constant(value) ||
         (value->kind == UR_EXPR_VARIABLE && value->variable->storage == UR_STORAGE_CONSTANT &&
          !ur_variable_info_of(value->variable)->may_be_written);
}

bool ur_is_known(const ur_initialiser *initialiser) {
  for (size_t i = 0; i < initialiser->entries.count; i++)
    if (!is_known(initialiser->entries.items[i].value))
      return false;
  return true;
}

void ur_set_initial_values(ur_compiler *c, ur_variable_info *variable, const ur_initialiser *from) {
  if (from->entries.count == 0 || ur_failed(c))
    return;
  ur_value *values = variable->values = ur_allocate(c, from->type->cells, sizeof *values);
  for (size_t i = 0; values && i < from->entries.count; i++) {
    const ur_entry *entry = &from->entries.items[i];
    if (ur_is_constant(entry->value)) {
      values[entry->offset] = entry->value->value;
      continue;
    }
    const ur_value *cells = ur_variable_info_of(entry->value->variable)->values;
    for (uint32_t cell = 0; cell < entry->value->type->cells; cell++)
      values[entry->offset + cell] = cells ? cells[cell] : 0;
  }
}

static const ur_expr *place_of(ur_compiler *c, const ur_variable *variable, ur_entry entry) {
  ur_span at = variable->span;
  const ur_expr *place = ur_place(c, variable, at);
  while (!ur_failed(c) && !ur_same_type(place->type, entry.value->type)) {
    const ur_type *type = place->type;
    if (ur_is_array(type)) {
      const ur_type *index_type = ur_scalar_type(UR_INT_TYPE(32));
      place = ur_index(c, place,
                       ur_constant(c, index_type, entry.offset / type->element->cells, at), at);
      entry.offset %= type->element->cells;
    } else {
      const ur_field *field = ur_field_at(type, entry.offset);
      place = ur_select(c, place, field, at);
      entry.offset -= field->offset;
    }
  }
  return place;
}

void ur_store_entries(ur_compiler *c, ur_sequence *out, const ur_variable *variable,
                      const ur_initialiser *from) {
  uint32_t written_end = 0;
  for (size_t i = 0; i < from->entries.count && !ur_failed(c); i++) {
    ur_entry entry = from->entries.items[i];
    if (!ur_is_scalar(from->type) && ur_is_constant(entry.value) && entry.value->value == 0 &&
        entry.offset >= written_end)
      continue;
    if (written_end < entry.offset + entry.value->type->cells)
      written_end = entry.offset + entry.value->type->cells;
    ur_span at = entry.value->span;
    ur_append(out, ur_evaluate(c, ur_store(c, place_of(c, variable, entry), entry.value, at)));
  }
}

// compound = braced | creation
const ur_expr *ur_parse_compound(ur_compiler *c, const ur_type *type) {
  const ur_token *start = ur_peek(c);
  ur_initialiser from = ur_parse_initialiser(c, type);
  ur_span at = ur_since(c, start);
  ur_variable_info *known = ur_new_variable(c, "(literal)", from.type, UR_STORAGE_CONSTANT, at);
  known->is_const = true;
  const ur_expr *result = ur_place(c, &known->variable, at);
  if (ur_is_known(&from)) {
    ur_set_initial_values(c, known, &from);
  } else {
    const ur_variable *built = ur_temporary(c, from.type, at);
    result = ur_store(c, ur_place(c, built, at), result, at);
    for (size_t i = 0; i < from.entries.count; i++) {
      ur_entry entry = from.entries.items[i];
      result = ur_then(c, result, ur_store(c, place_of(c, built, entry), entry.value, at));
    }
    result = ur_then(c, result, ur_place(c, built, at));
  }
  UR_LIST_FREE(&from.entries);
  return result;
}
