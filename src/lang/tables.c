// Arrays whose values come from a CSV file, which is read when the model is compiled.
#include "lang/csv_table.h"
#include "lang/parser.h"

static bool at_path(const ur_token *token) {
  return ur_is(token, "(") && token[1].kind == UR_TOKEN_STRING;
}

bool ur_starts_table(const ur_token *token) { return ur_is(token, "table") && at_path(token + 1); }

// Each file is read once, so that all that a model learns of it agrees.
static const ur_source *find_table(ur_compiler *c, const char *path, ur_span at) {
  for (size_t i = 0; i < c->tables.count; i++)
    if (strcmp(c->tables.items[i]->name, path) == 0)
      return c->tables.items[i];
  const ur_source *source = ur_failed(c) ? NULL : ur_read_source(c, path, at);
  if (!ur_failed(c))
    UR_PUSH(c, &c->tables, source);
  return source;
}

// file = "(" STRING ")"
static ur_csv_table read_file(ur_compiler *c, ur_arena *scratch, const ur_type *array) {
  ur_csv_table table = {0};
  ur_next(c);
  const ur_token *path = ur_next(c);
  ur_expect(c, ")");
  const ur_source *source =
      ur_failed(c) ? NULL : find_table(c, ur_resolve_path(c, path), path->span);
  if (!ur_failed(c))
    c->status = ur_csv_table_read(&table, scratch, source, array, c->diag);
  return table;
}

// Zeroes need no entry, but one entry shows that the array was given a value.
static void add_cells(ur_compiler *c, ur_initialiser *out, const ur_csv_table *table,
                      const ur_type *element, ur_span at) {
  for (uint32_t i = 0; i < table->width * table->height && !ur_failed(c); i++) {
    ur_value value = 0;
    c->status = ur_csv_table_value(&value, table, i, element, c->diag);
    if (value == 0 && i > 0)
      continue;
    const ur_expr *constant = ur_constant(c, element, value, at);
    ur_entry entry = {i, constant, constant};
    UR_PUSH(c, &out->entries, entry);
  }
}

// table = "table" file
const ur_type *ur_parse_table(ur_compiler *c, ur_initialiser *out, const ur_type *type) {
  const ur_token *start = ur_next(c);
  const ur_type *element = NULL;
  c->status = ur_csv_table_element(&element, type, start->span, c->diag);
  ur_arena scratch = {0};
  ur_csv_table table = read_file(c, &scratch, type);
  ur_span at = ur_failed(c) ? start->span : ur_since(c, start);
  if (!ur_failed(c))
    c->status = ur_csv_table_fits(&table, type, c->diag);
  add_cells(c, out, &table, element, at);
  ur_arena_release(&scratch);
  if (ur_failed(c))
    return type;
  if (type->element == element)
    return ur_array_type(c, element, table.width * table.height, at);
  return ur_array_type(c, ur_array_type(c, element, table.width, at), table.height, at);
}

// origin = ("table_x" | "table_y") file
const ur_expr *ur_parse_table_origin(ur_compiler *c, const ur_token *name) {
  if (!at_path(ur_peek(c)) || !ur_among(name, "table table_x table_y "))
    return NULL;
  if (ur_is(name, "table"))
    return ur_refuse(c, name->span, "write `const int t[][] = table(\"t.csv\");`",
                     "a table can only be the whole initial value of an array");
  ur_arena scratch = {0};
  ur_csv_table table = read_file(c, &scratch, NULL);
  ur_arena_release(&scratch);
  if (ur_failed(c))
    return &c->no_expr;
  ur_value first = (uint64_t)(ur_is(name, "table_x") ? table.first_x : table.first_y);
  return ur_constant(c, ur_scalar_type(UR_INT_TYPE(64)), first, ur_since(c, name));
}
