// Gives variables their addresses and their public names.
#include "lang/parser.h"

static const char *file_stem(ur_compiler *c, const ur_module *module) {
  const char *slash = strrchr(module->path, '/');
  const char *base = slash ? slash + 1 : module->path;
  return ur_format(c, "%.*s", (int)strcspn(base, "."), base);
}

// Takes the name, unless the scope that make_unique opened has it already.
static bool claim(ur_compiler *c, const char *text) {
  ur_token name = {.name = ur_intern(c, text, strlen(text))};
  if (ur_defined_here(c, UR_SPACE_VALUE, name.name))
    return false;
  ur_define(c, &name, (ur_symbol){0});
  return true;
}

// Names are keys in JSON. A variable that a later one shadows gets its file's name in front.
static void make_unique(ur_compiler *c, ur_storage storage) {
  ur_body claims = {0};
  c->at.body = &claims;
  ur_open_scope(c);
  for (size_t i = c->variables.count; i-- > 0;) {
    ur_variable_info *info = c->variables.items[i];
    while (info->variable.storage == storage && !ur_failed(c) && !claim(c, info->variable.name))
      info->variable.name = ur_format(c, "%s.%s", file_stem(c, info->module), info->variable.name);
  }
  ur_close_scope(c);
  c->at.body = NULL;
}

void ur_name_variables(ur_compiler *c) {
  make_unique(c, UR_STORAGE_STATE);
  make_unique(c, UR_STORAGE_PARAM);
}

static void place(ur_compiler *c, ur_variable_info *info) {
  ur_variable *variable = &info->variable;
  bool is_reference = variable->storage == UR_STORAGE_REFERENCE;
  uint32_t cells = is_reference ? 2 : variable->type->cells;
  variable->address = c->program.cell_count;
  for (uint32_t i = 0; i < cells; i++) {
    c->initial.items[variable->address + i] = info->values ? info->values[i] : 0;
    c->cell_types.items[variable->address + i] =
        is_reference ? UR_UINT_TYPE(32) : ur_type_cell(variable->type, i)->scalar;
  }
  c->initial.count = c->cell_types.count = c->program.cell_count += cells;
}

static uint32_t place_all(ur_compiler *c, ur_storage first, ur_storage last) {
  for (size_t i = c->placed; i < c->variables.count; i++) {
    ur_storage storage = c->variables.items[i]->variable.storage;
    if (first <= storage && storage <= last)
      place(c, c->variables.items[i]);
  }
  return c->program.cell_count;
}

static void list_variables(ur_compiler *c) {
  const ur_variable **list = ur_allocate(c, c->variables.count, sizeof(const ur_variable *));
  for (ur_storage storage = UR_STORAGE_STATE; list && storage <= UR_STORAGE_GLOBAL; storage++)
    for (size_t i = 0; i < c->variables.count; i++)
      if (c->variables.items[i]->variable.storage == storage)
        list[c->program.variable_count++] = &c->variables.items[i]->variable;
  c->program.variables = list;
}

void ur_place_variables(ur_compiler *c) {
  ur_program *program = &c->program;
  size_t room = c->cell_count + (size_t)1;
  if (!ur_failed(c))
    ur_have(c, UR_LIST_RESERVE(&c->initial, room) && UR_LIST_RESERVE(&c->cell_types, room));
  program->initial = c->initial.items;
  program->cell_types = c->cell_types.items;
  if (ur_failed(c))
    return;
  if (!c->is_compiled) {
    program->state_end = place_all(c, UR_STORAGE_STATE, UR_STORAGE_STATE);
    program->param_end = place_all(c, UR_STORAGE_PARAM, UR_STORAGE_PARAM);
    program->global_end = place_all(c, UR_STORAGE_GLOBAL, UR_STORAGE_GLOBAL);
    list_variables(c);
  } else {
    place_all(c, UR_STORAGE_PARAM, UR_STORAGE_PARAM);
  }
  place_all(c, UR_STORAGE_CONSTANT, UR_STORAGE_REFERENCE);
  c->placed = c->variables.count;
}
