#include "lang/types.h"

const ur_type ur_void_type = {.kind = UR_TYPE_VOID, .name = "void"};

#define SCALAR(text, kind, bits)                                                                   \
  {                                                                                                \
    UR_TYPE_SCALAR, text, 1, .scalar = { kind, bits }                                              \
  }
#define INTEGERS(letter, kind)                                                                     \
  {                                                                                                \
    SCALAR(letter "8", kind, 8), SCALAR(letter "16", kind, 16), SCALAR(letter "32", kind, 32),     \
        SCALAR(letter "64", kind, 64), SCALAR(letter "128", kind, 128)                             \
  }

const ur_type *ur_scalar_type(ur_scalar scalar) {
  static const ur_type boolean = SCALAR("bool", UR_BOOL, 1);
  static const ur_type floats[] = {SCALAR("float", UR_FLOAT, 32), SCALAR("double", UR_FLOAT, 64)};
  static const ur_type integers[2][5] = {INTEGERS("u", UR_UNSIGNED), INTEGERS("i", UR_SIGNED)};
  if (scalar.kind == UR_BOOL || scalar.bits < 8)
    return &boolean;
  if (scalar.kind == UR_FLOAT)
    return &floats[scalar.bits == 64];
  return &integers[scalar.kind == UR_SIGNED][__builtin_ctz(scalar.bits) - 3];
}

static ur_aggregate measure(const ur_type *type) {
  if (type->kind == UR_TYPE_ARRAY || type->kind == UR_TYPE_STRUCT)
    return *(const ur_aggregate *)type;
  uint32_t bytes = type->scalar.bits < 8 ? 1 : type->scalar.bits / 8U;
  return (ur_aggregate){.bytes = bytes, .alignment = bytes};
}

static uint32_t round_up(uint32_t bytes, uint32_t alignment) {
  return alignment ? (bytes + alignment - 1) / alignment * alignment : bytes;
}

uint32_t ur_size_in_bytes(const ur_type *type) {
  ur_aggregate size = measure(type);
  return round_up(size.bytes, size.alignment);
}

bool ur_require_size(ur_compiler *c, const ur_type *type, ur_span at) {
  if (type->kind == UR_TYPE_VOID)
    ur_error(c, at, "'void' holds no value");
  else if (ur_is_array(type) && type->cells == 0)
    ur_refuse(c, at, "give it a constant length, as in `int a[8]` or `int[] a = new int[8]`",
              "the length of this array is not known");
  else if (type->cells == 0)
    ur_error(c, at, "'%s' is not defined yet", type->name);
  return !ur_failed(c);
}

static bool within_limits(ur_compiler *c, uint64_t cells, uint32_t depth, ur_span at) {
  if (cells > UR_MAX_CELLS)
    ur_error(c, at, "this is larger than the limit of %d values", UR_MAX_CELLS);
  if (depth > UR_MAX_TYPE_DEPTH)
    ur_error(c, at, "arrays and structs are nested more than %d deep", UR_MAX_TYPE_DEPTH);
  return !ur_failed(c);
}

static const char *array_name(ur_compiler *c, const char *element, uint32_t length) {
  int stem = (int)strcspn(element, "[");
  if (length == 0)
    return ur_format(c, "%.*s[]%s", stem, element, element + stem);
  return ur_format(c, "%.*s[%u]%s", stem, element, length, element + stem);
}

const ur_type *ur_array_type(ur_compiler *c, const ur_type *element, uint32_t length, ur_span at) {
  ur_aggregate array = measure(element);
  if (!ur_is_array(element))
    ur_require_size(c, element, at);
  if (!within_limits(c, (uint64_t)element->cells * length, ++array.depth, at))
    return c->no_expr.type;
  array.bytes = ur_size_in_bytes(element) * length;
  array.type = (ur_type){UR_TYPE_ARRAY, array_name(c, element->name, length),
                         element->cells * length, length, .element = element};
  const ur_aggregate *kept = ur_keep(c, &array, sizeof array);
  return kept ? &kept->type : c->no_expr.type;
}

uint32_t ur_extend_struct(ur_compiler *c, ur_aggregate *whole, const ur_type *type, ur_span at) {
  ur_aggregate part = measure(type);
  uint32_t offset = whole->type.cells;
  if (!ur_require_size(c, type, at) || !within_limits(c, offset + type->cells, part.depth + 1, at))
    return 0;
  if (ur_int_bits(c) == 16 && part.alignment > 2)
    part.alignment = 2;
  whole->type.cells += type->cells;
  whole->bytes = round_up(whole->bytes, part.alignment) + ur_size_in_bytes(type);
  if (whole->alignment < part.alignment)
    whole->alignment = part.alignment;
  if (whole->depth <= part.depth)
    whole->depth = part.depth + 1;
  return offset;
}

bool ur_same_type(const ur_type *a, const ur_type *b) {
  for (; ur_is_array(a) && ur_is_array(b); a = a->element, b = b->element)
    if (a->count != b->count)
      return false;
  return a == b || (ur_is_scalar(a) && ur_is_scalar(b) && ur_scalar_equal(a->scalar, b->scalar));
}

const ur_field *ur_find_field(ur_compiler *c, const ur_type *type, const ur_token *name) {
  uint32_t count = type->kind == UR_TYPE_STRUCT ? type->count : 0;
  for (uint32_t i = 0; i < count; i++)
    if (type->fields[i].name == name->name->text)
      return &type->fields[i];
  if (ur_failed(c))
    return NULL;
  ur_error(c, name->span, "'%s' has no field '%s'", type->name, name->name->text);
  ur_suggestion suggestion = {.typed = name->name->text};
  for (uint32_t i = 0; i < count; i++)
    ur_suggest_offer(&suggestion, type->fields[i].name);
  ur_suggest_hint(&suggestion, c->diag);
  return NULL;
}

const ur_enumerator *ur_find_enumerator(const ur_type *type, const ur_name *name) {
  for (uint32_t i = 0; type->enumerators && i < type->count; i++)
    if (type->enumerators[i].name == name->text)
      return &type->enumerators[i];
  return NULL;
}

const ur_field *ur_field_at(const ur_type *type, uint32_t offset) {
  uint32_t low = 0;
  for (uint32_t high = type->count; high - low > 1;) {
    uint32_t middle = (low + high) / 2;
    if (type->fields[middle].offset <= offset)
      low = middle;
    else
      high = middle;
  }
  return &type->fields[low];
}

const ur_type *ur_type_cell(const ur_type *type, uint32_t offset) {
  for (;;) {
    if (ur_is_array(type)) {
      type = type->element;
      offset %= type->cells;
    } else if (type->kind == UR_TYPE_STRUCT) {
      const ur_field *field = ur_field_at(type, offset);
      type = field->type;
      offset -= field->offset;
    } else {
      return type;
    }
  }
}
