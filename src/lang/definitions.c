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

typedef struct {
  const char *name;
  ur_expr *constant; // What the name stands for. The closing brace settles its type.
} member;

typedef struct {
  ur_type *type;
  bool may_widen; // A C enum that names no type.
  UR_LIST(member) members;
} enumeration;

static const ur_expr *implied_value(ur_compiler *c, const enumeration *e, const ur_token *name) {
  if (e->members.count == 0)
    return ur_constant(c, e->type, 0, name->span);
  const ur_expr *last = e->members.items[e->members.count - 1].constant;
  ur_scalar scalar = last->type->scalar;
  if (ur_key(scalar, last->value) == ur_mask(scalar.bits))
    ur_refuse(c, name->span, "give it a value, or the enum a wider type: `enum E : i64`",
              "'%s' overflows: the value before it is the greatest '%s'", name->name->text,
              ur_scalar_type(scalar)->name);
  return ur_constant(c, last->type, last->value + 1, name->span);
}

static const ur_expr *given_value(ur_compiler *c, const enumeration *e, const ur_token *name) {
  const ur_expr *given = ur_parse_conditional(c);
  const ur_type *base = ur_scalar_type(e->type->scalar);
  if (ur_require_integer(c, given) && ur_is_constant(given) && !ur_fits(c, given, base)) {
    if (e->may_widen)
      return ur_constant(c, ur_scalar_type(given->type->scalar), given->value, name->span);
    // Decompilers write a flag in the top bit unsigned, whatever the enum's type.
    if (given->type->scalar.bits == base->scalar.bits) {
      ur_warn(c, given->span, "cast it if that is meant, or change the enum's type",
              "'%s' does not fit in '%s', so it changes sign", name->name->text, base->name);
      given = ur_convert(c, given, base);
    }
  }
  return ur_constant(c, e->type, ur_fitting_constant(c, given, e->type, "an enum's value"),
                     name->span);
}

// enumerator = NAME ("=" conditional)?
static void enumerator(ur_compiler *c, enumeration *e) {
  const ur_token *name = ur_expect_name(c);
  if (ur_sees(c, "("))
    ur_refuse(c, name->span, "keep the data in an array, and index it by the enum",
              "enums with fields are not supported");
  const ur_expr *value = ur_accept(c, "=") ? given_value(c, e, name) : implied_value(c, e, name);
  if (ur_fits(c, value, e->type))
    value = ur_constant(c, e->type, ur_convert(c, value, e->type)->value, name->span);
  ur_define(c, name, (ur_symbol){.constant = value, .is_weak = !ur_in_c(c)});
  UR_PUSH(c, &e->members, (member){name->name->text, (ur_expr *)value});
}

// As gcc does for an enum that int cannot hold: the enum takes the narrowest type that can,
// unsigned unless a value is negative, and the names that fit in an int stay ints.
static void widen(ur_compiler *c, const enumeration *e) {
  const ur_type *plain = ur_int_type(c);
  ur_scalar scalar = UR_UINT_TYPE(plain->scalar.bits);
  bool is_needed = false;
  for (size_t i = 0; i < e->members.count; i++) {
    is_needed |= e->members.items[i].constant->type != e->type;
    if (ur_is_negative(e->members.items[i].constant))
      scalar.kind = UR_SIGNED;
  }
  if (!is_needed)
    return;
  for (size_t i = 0; i < e->members.count; i++) {
    ur_expr *constant = e->members.items[i].constant;
    if (constant->type == e->type)
      constant->type = plain;
    while (scalar.bits < 128 && !ur_fits(c, constant, ur_scalar_type(scalar)))
      scalar.bits *= 2;
  }
  e->type->scalar = scalar;
  for (size_t i = 0; i < e->members.count; i++) {
    ur_expr *constant = e->members.items[i].constant;
    if (constant->type != plain) {
      constant->value = ur_fitting_constant(c, constant, e->type, "an enum's value");
      constant->type = e->type;
    }
  }
}

static void list_enumerators(ur_compiler *c, const enumeration *e) {
  ur_enumerator *list = ur_allocate(c, e->members.count, sizeof *list);
  if (!list)
    return;
  for (size_t i = 0; i < e->members.count; i++) {
    member m = e->members.items[i];
    list[i] = (ur_enumerator){m.name, ur_convert(c, m.constant, e->type)->value};
  }
  e->type->enumerators = list;
  e->type->count = (uint32_t)e->members.count;
}

// enum-body = (":" type)? "{" enumerator ("," enumerator)* ","? ";"? "}"
static void enum_body(ur_compiler *c, ur_type *type) {
  const ur_token *start = ur_peek(c);
  enumeration e = {type, .may_widen = ur_in_c(c) && !ur_sees(c, ":")};
  const ur_type *base = ur_accept(c, ":") ? ur_parse_type(c) : ur_int_type(c);
  if (!ur_is_scalar(base) || ur_is_float(base) || ur_is_bool(base))
    ur_error(c, ur_since(c, start), "an enum's values must be integers");
  *type = (ur_type){UR_TYPE_SCALAR, type->name, 1, .scalar = base->scalar};
  ur_expect(c, "{");
  do
    enumerator(c, &e);
  while (ur_accept(c, ",") && !ur_among(ur_peek(c), "} ; "));
  ur_accept(c, ";");
  ur_expect(c, "}");
  if (!ur_failed(c)) {
    widen(c, &e);
    list_enumerators(c, &e);
  }
  UR_LIST_FREE(&e.members);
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
