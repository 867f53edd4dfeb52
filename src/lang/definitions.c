// Definitions of structs, enums and type names.
#include "lang/parser.h"

enum { MAX_FIELDS = 4096 };

static const char unnamed[] = "(unnamed)";

void ur_define_type(ur_compiler *c, const ur_token *name, const ur_type *type) {
  const ur_symbol *earlier = ur_defined_here(c, UR_SPACE_TYPE, name->name);
  if (type->name == unnamed)
    ((ur_type *)type)->name = name->name->text;
  if (!earlier || !ur_same_type(earlier->type, type))
    ur_define(c, name, (ur_symbol){.space = UR_SPACE_TYPE, .type = type});
}

typedef UR_LIST(ur_field) field_list;

// fields = specifiers declarator ("," declarator)* ";"
static void fields(ur_compiler *c, ur_aggregate *whole, field_list *list) {
  const ur_type *base = ur_parse_type(c);
  do {
    const ur_token *name = NULL;
    const ur_type *type = ur_parse_declarator(c, base, &name);
    if (ur_sees(c, ":"))
      ur_refuse(c, name->span, "use a whole integer, and mask it", "bit-fields are not supported");
    if (ur_sees(c, "("))
      ur_refuse(c, name->span, "write a function that takes the struct",
                "methods of a struct are not supported");
    for (size_t i = 0; i < list->count; i++)
      if (list->items[i].name == name->name->text)
        ur_error(c, name->span, "the field '%s' is already defined", name->name->text);
    if (list->count == MAX_FIELDS)
      ur_error(c, name->span, "this struct passes the limit of %d fields", MAX_FIELDS);
    ur_field field = {name->name->text, type, ur_extend_struct(c, whole, type, name->span)};
    UR_PUSH(c, list, field);
  } while (ur_accept(c, ","));
  ur_expect(c, ";");
}

// struct-body = "{" fields+ "}"
static void struct_body(ur_compiler *c, ur_aggregate *declared) {
  const ur_token *start = ur_next(c);
  ur_aggregate whole = *declared; // It stays incomplete meanwhile, so it cannot contain itself.
  field_list list = {0};
  while (ur_before(c, "}"))
    fields(c, &whole, &list);
  if (list.count == 0)
    ur_error(c, start->span, "a struct needs a field");
  whole.type.fields = ur_keep(c, list.items, list.count * sizeof *list.items);
  whole.type.count = (uint32_t)list.count;
  if (!ur_failed(c))
    *declared = whole;
  UR_LIST_FREE(&list);
}

// enumerator = NAME ("=" conditional)?
static ur_enumerator enumerator(ur_compiler *c, const ur_type *type, ur_value implied) {
  const ur_token *name = ur_expect_name(c);
  if (ur_sees(c, "("))
    ur_refuse(c, name->span, "keep the data in an array, and index it by the enum",
              "enums with fields are not supported");
  const ur_expr *value = ur_constant(c, type, implied, name->span);
  if (ur_accept(c, "=")) {
    const ur_expr *given = ur_parse_conditional(c);
    ur_require_integer(c, given);
    // A flag in the top bit is written unsigned.
    bool is_pattern = given->type->scalar.bits == type->scalar.bits && ur_is_constant(given);
    ur_value bits =
        is_pattern ? given->value : ur_fitting_constant(c, given, type, "an enum's value");
    value = ur_constant(c, type, bits, name->span);
  }
  ur_define(c, name, (ur_symbol){.constant = value, .is_weak = !ur_in_c(c)});
  return (ur_enumerator){name->name->text, value->value};
}

// enum-body = (":" type)? "{" enumerator ("," enumerator)* ","? ";"? "}"
static void enum_body(ur_compiler *c, ur_type *type) {
  const ur_token *start = ur_peek(c);
  const ur_type *base = ur_accept(c, ":") ? ur_parse_type(c) : ur_int_type(c);
  if (!ur_is_scalar(base) || ur_is_float(base) || ur_is_bool(base))
    ur_error(c, ur_since(c, start), "an enum's values must be integers");
  *type = (ur_type){UR_TYPE_SCALAR, type->name, 1, .scalar = base->scalar};
  ur_expect(c, "{");
  UR_LIST(ur_enumerator) list = {0};
  do {
    ur_enumerator next = enumerator(c, type, list.count ? list.items[list.count - 1].value + 1 : 0);
    UR_PUSH(c, &list, next);
  } while (ur_accept(c, ",") && !ur_among(ur_peek(c), "} ; "));
  ur_accept(c, ";");
  ur_expect(c, "}");
  type->enumerators = ur_keep(c, list.items, list.count * sizeof *list.items);
  type->count = (uint32_t)list.count;
  UR_LIST_FREE(&list);
}

// The struct that an earlier `struct Tag;` in this scope named, or else a new type.
static ur_aggregate *type_to_define(ur_compiler *c, const ur_token *tag, bool is_struct) {
  const ur_symbol *earlier = tag ? ur_defined_here(c, UR_SPACE_TYPE, tag->name) : NULL;
  if (earlier && is_struct && earlier->type->kind == UR_TYPE_STRUCT && !earlier->type->cells)
    return (ur_aggregate *)earlier->type;
  ur_aggregate *fresh = ur_allocate(c, 1, sizeof *fresh);
  if (!fresh)
    return NULL;
  fresh->type = (ur_type){.kind = UR_TYPE_STRUCT, .name = tag ? tag->name->text : unnamed};
  if (tag)
    ur_define(c, tag, (ur_symbol){.space = UR_SPACE_TYPE, .type = &fresh->type});
  return ur_failed(c) ? NULL : fresh;
}

static const ur_type *tagged_type(ur_compiler *c, bool is_struct) {
  if (!is_struct && ur_sees(c, "class"))
    ur_next(c);
  const ur_token *after = ur_peek(c);
  const ur_type *known = ur_named_type(c, &after);
  if (known && !ur_among(after, "{ : ")) {
    c->at.token = after;
    return known;
  }
  const ur_token *tag = ur_among(ur_peek(c), "{ : ") ? NULL : ur_expect_name(c);
  if (tag && !is_struct && !ur_among(ur_peek(c), "{ : "))
    return ur_unknown_name(c,
                           (ur_query){.space = UR_SPACE_TYPE, .name = tag->name, .span = tag->span})
        ->type;
  ur_aggregate *type = type_to_define(c, tag, is_struct);
  if (type && !is_struct)
    enum_body(c, &type->type);
  else if (type && ur_sees(c, "{"))
    struct_body(c, type);
  return type && !ur_failed(c) ? &type->type : c->no_expr.type;
}

// tagged-type = "struct" NAME? struct-body? | "enum" NAME? enum-body?
const ur_type *ur_parse_tagged_type(ur_compiler *c) {
  const ur_token *keyword = ur_next(c);
  ur_refuse_left_out(c, keyword->name->text, keyword->span);
  if (!ur_enter(c))
    return c->no_expr.type;
  const ur_type *type = tagged_type(c, ur_is(keyword, "struct"));
  ur_leave(c);
  return type;
}
