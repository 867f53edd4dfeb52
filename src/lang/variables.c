// Declarations of variables, with the marks of state and params.
#include "lang/parser.h"

typedef struct {
  ur_specifiers specifiers;
  const ur_token *name;
  const ur_type *type;
  ur_initialiser initialiser;
  bool is_initialised;
  const ur_expr *bits, *low, *high, *file_offset;
  const ur_token *file_kind;
  bool is_big_endian;
} declaration;

static bool is_marked(const declaration *d) { return d->specifiers.storage != UR_STORAGE_GLOBAL; }

static bool accept_mark(ur_compiler *c, const char *mark, bool is_allowed, const char *owners) {
  ur_span at = ur_peek(c)->span;
  if (!ur_accept(c, mark))
    return false;
  if (!is_allowed)
    ur_error(c, at, "'%s' goes only with %s", mark, owners);
  return true;
}

static const ur_token *file_kind(ur_compiler *c) {
  const ur_token *token = ur_peek(c);
  if (token->kind != UR_TOKEN_STRING)
    ur_expected(c, "the file's ending or name in quotes, such as \"EXE\"");
  else if (strspn(token->name->text + 1, ". ") == token->name->length - 2 ||
           strpbrk(token->name->text, "/\\*?"))
    ur_refuse(c, token->span, "write \"EXE\" or \"CIV.EXE\", with no folder or wildcard",
              "%.60s is not a file's ending or name", token->name->text);
  return ur_next(c);
}

// details = (":" conditional | "=" value | "in" conditional ".." conditional | "at" conditional
//            | "of" STRING | "big")*
static void details(ur_compiler *c, declaration *d) {
  ur_storage storage = d->specifiers.storage;
  for (;;) {
    if (!d->is_initialised && ur_accept(c, "=")) {
      d->initialiser = ur_parse_initialiser(c, d->type);
      d->type = d->initialiser.type;
      d->is_initialised = true;
    } else if (!d->bits && accept_mark(c, ":", storage == UR_STORAGE_STATE, "`state`")) {
      d->bits = ur_parse_conditional(c);
    } else if (!d->low && accept_mark(c, "in", is_marked(d), "`state` and `param`")) {
      d->low = ur_parse_conditional(c);
      ur_expect(c, "..");
      d->high = ur_parse_conditional(c);
    } else if (!d->file_offset && accept_mark(c, "at", storage == UR_STORAGE_PARAM, "`param`")) {
      d->file_offset = ur_parse_conditional(c);
    } else if (!d->file_kind && accept_mark(c, "of", d->file_offset, "`at OFFSET`, after it")) {
      d->file_kind = file_kind(c);
    } else if (!d->is_big_endian &&
               accept_mark(c, "big", d->file_offset, "`at OFFSET`, after it")) {
      d->is_big_endian = true;
    } else {
      return;
    }
  }
}

static const ur_type *innermost(const ur_type *type) {
  while (ur_is_array(type))
    type = type->element;
  return type;
}

static void keep_bits(ur_compiler *c, ur_variable_info *info, const ur_expr *count) {
  ur_variable *variable = &info->variable;
  ur_scalar scalar = innermost(variable->type)->scalar;
  ur_value bits = ur_fitting_constant(c, count, ur_int_type(c), "the number of bits");
  if (scalar.kind != UR_SIGNED && scalar.kind != UR_UNSIGNED)
    ur_error(c, count->span, "only an integer can keep its low bits");
  else if (bits < 1 || bits > scalar.bits)
    ur_error(c, count->span, "'%s' can keep from 1 to %u bits", variable->name, scalar.bits);
  if (ur_failed(c) || bits == scalar.bits)
    return;
  variable->kept_bits = (uint8_t)bits;
  variable->range = (ur_range){ur_key(scalar, 0), ur_key(scalar, ur_mask((unsigned)bits))};
  for (uint32_t i = 0; info->values && i < variable->type->cells; i++)
    info->values[i] &= ur_mask((unsigned)bits);
}

static void bound(ur_compiler *c, ur_variable_info *info, const declaration *d) {
  ur_variable *variable = &info->variable;
  const ur_type *cell = innermost(variable->type);
  if (!ur_is_scalar(cell)) {
    ur_error(c, d->low->span, "a struct cannot have a range");
    return;
  }
  ur_range range = {ur_key(cell->scalar, ur_fitting_constant(c, d->low, cell, "this bound")),
                    ur_key(cell->scalar, ur_fitting_constant(c, d->high, cell, "this bound"))};
  if (range.low > range.high)
    ur_refuse(c, d->low->span, "write the lower bound first", "this range is empty");
  if (!ur_range_has(variable->range, range.low) || !ur_range_has(variable->range, range.high))
    ur_error(c, d->low->span, "this range does not fit in %u bits", variable->kept_bits);
  variable->range = range;
  variable->has_range = true;
  bool needs_value = variable->has_value || variable->storage == UR_STORAGE_PARAM;
  for (uint32_t i = 0; needs_value && i < variable->type->cells; i++)
    if (!ur_range_has(range, ur_key(cell->scalar, info->values ? info->values[i] : 0)))
      ur_refuse(c, variable->span, variable->has_value ? NULL : "give it one with `= VALUE`",
                "the value of '%s' is outside its range", variable->name);
}

// State, and a number in hex, may be a pattern of bits: then either sign will do.
static void require_fit(ur_compiler *c, const declaration *d, ur_entry entry) {
  const ur_expr *given = entry.given;
  const ur_type *type = entry.value->type;
  if (!ur_is_constant(given) || ur_is_float(type) || ur_is_bool(type))
    return;
  bool is_pattern = d->specifiers.storage == UR_STORAGE_STATE ||
                    ur_span_starts(given->span, "0x") || ur_span_starts(given->span, "0X");
  if (is_pattern && !ur_is_float(given->type)) {
    ur_scalar either = {ur_is_negative(given) ? UR_SIGNED : UR_UNSIGNED, type->scalar.bits};
    type = ur_scalar_type(either);
  }
  ur_fitting_constant(c, given, type, "this value");
}

static void place_in_file(ur_compiler *c, ur_variable *variable, const declaration *d) {
  if (!ur_is_scalar(innermost(variable->type)))
    ur_refuse(c, d->file_offset->span, "give each field a param and an offset of its own",
              "a struct cannot have an offset, since its padding differs between compilers");
  variable->has_offset = true;
  variable->is_big_endian = d->is_big_endian;
  variable->file_offset = (uint64_t)ur_fitting_constant(
      c, d->file_offset, ur_scalar_type(UR_UINT_TYPE(64)), "the offset");
  if (!d->file_kind || ur_failed(c))
    return;
  const ur_name *quoted = d->file_kind->name;
  int start = quoted->text[1] == '.' ? 2 : 1;
  variable->file_kind = ur_format(c, "%.*s", (int)quoted->length - 1 - start, quoted->text + start);
}

static void apply_marks(ur_compiler *c, ur_variable_info *info, const declaration *d) {
  for (size_t i = 0; i < d->initialiser.entries.count; i++)
    require_fit(c, d, d->initialiser.entries.items[i]);
  // `new int[624]` gives a length, not a value.
  info->variable.has_value = d->is_initialised && (d->initialiser.entries.count || ur_in_c(c));
  if (d->bits)
    keep_bits(c, info, d->bits);
  if (d->low)
    bound(c, info, d);
  if (d->file_offset)
    place_in_file(c, &info->variable, d);
}

const ur_variable *ur_declare_local(ur_compiler *c, const ur_token *name, const ur_type *type) {
  const ur_variable *variable =
      &ur_new_variable(c, name->name->text, type, UR_STORAGE_LOCAL, name->span)->variable;
  ur_define(c, name, (ur_symbol){.variable = variable});
  UR_PUSH(c, &c->at.body->locals, variable);
  return variable;
}

// In Java and C#, the elements of a `final` array can change, and a `final` can be set later.
static bool is_const(const ur_compiler *c, const declaration *d) {
  return d->specifiers.is_const && (ur_in_c(c) || (d->is_initialised && !ur_is_array(d->type)));
}

static void declare_local(ur_compiler *c, ur_sequence *out, const declaration *d) {
  const ur_variable *variable = ur_declare_local(c, d->name, d->type);
  ur_variable_info_of(variable)->is_const = is_const(c, d);
  if (!d->is_initialised || !ur_is_scalar(d->type))
    ur_append(out, ur_clear(c, variable));
  ur_store_entries(c, out, variable, &d->initialiser);
}

static void declare_lasting(ur_compiler *c, const declaration *d, bool is_known) {
  const char *name = d->name->name->text;
  ur_storage storage = d->specifiers.storage;
  if (!is_known && (is_marked(d) || c->at.body))
    ur_refuse(c, d->name->span, "compute it in seed(), or in a plain global",
              "the initial value of '%s' must be a constant", name);
  bool is_table = d->specifiers.is_const && d->initialiser.entries.count;
  if (!is_marked(d) && is_known && (is_const(c, d) || is_table))
    storage = UR_STORAGE_CONSTANT;
  if (c->at.module->instance[0])
    name = ur_format(c, "%s%s", c->at.module->instance, name);
  ur_variable_info *info = ur_new_variable(c, name, d->type, storage, d->name->span);
  if (ur_failed(c))
    return;
  info->is_const = is_const(c, d) && storage != UR_STORAGE_STATE;
  info->may_be_written = storage == UR_STORAGE_CONSTANT && !info->is_const;
  if (is_known)
    ur_set_initial_values(c, info, &d->initialiser);
  else
    ur_store_entries(c, &c->setup, &info->variable, &d->initialiser);
  if (is_marked(d))
    apply_marks(c, info, d);
  ur_define(c, d->name, (ur_symbol){.variable = &info->variable});
}

static void declare(ur_compiler *c, ur_sequence *out, declaration *d) {
  if (d->type && d->specifiers.is_typedef) {
    ur_define_type(c, d->name, d->type);
    return;
  }
  if (ur_sees(c, "("))
    ur_refuse(c, d->name->span, "define it at the top level", "a function cannot be declared here");
  if (ur_in_csharp(c) && !c->at.body && ur_among(ur_peek(c), "{ => "))
    ur_refuse(c, d->name->span, "write a variable or a function", "properties are not supported");
  if (is_marked(d) && c->at.body)
    ur_error(c, d->name->span, "state and params are declared outside functions");
  details(c, d);
  if (!d->type) {
    ur_error(c, d->name->span, "'%s' needs a type, or a value to take one from",
             d->name->name->text);
    return;
  }
  ur_require_size(c, d->type, d->name->span);
  bool is_known = ur_is_known(&d->initialiser);
  if (c->at.body && !d->specifiers.is_static && !(is_const(c, d) && is_known))
    declare_local(c, out, d);
  else
    declare_lasting(c, d, is_known);
}

// declaration = specifiers (declarator details ("," declarator details)*)? ";"
void ur_parse_declaration(ur_compiler *c, ur_sequence *out) {
  const ur_token *keyword = ur_skip_modifiers(c, ur_peek(c));
  ur_specifiers specifiers = ur_parse_specifiers(c);
  // Java and C# put no semicolon after a type's closing brace.
  bool is_closed = !ur_failed(c) && ur_is(c->at.token - 1, "}") && !ur_in_c(c) &&
                   ur_among(keyword, "struct enum ");
  if (ur_accept(c, ";") || is_closed)
    return;
  do {
    declaration d = {.specifiers = specifiers};
    d.type = ur_parse_declarator(c, specifiers.type, &d.name);
    declare(c, out, &d);
    UR_LIST_FREE(&d.initialiser.entries);
  } while (ur_accept(c, ","));
  ur_expect(c, ";");
}
