#include "patch/changes.h"

#include <inttypes.h>

typedef UR_LIST(const ur_variable *) param_list;

static bool any_cell(const bool *flags, const ur_variable *param) {
  return memchr(flags + param->address, true, param->type->cells) != NULL;
}

static ur_status fail_elsewhere(const ur_variable *param, const ur_game_file *file, ur_diag *diag) {
  if (param->has_offset)
    return UR_FAIL(diag, UR_ERR_INPUT, param->span,
                   "%s lies in a file of the kind \"%s\", not in %s", param->name, param->file_kind,
                   file->path);
  ur_diag_set(diag, param->span, "%s has no place in a file, so it cannot be patched", param->name);
  ur_diag_hint(diag, "give its offset in the model, with `at OFFSET`");
  return UR_ERR_INPUT;
}

static int compare_places(const void *a, const void *b) {
  const ur_variable *first = *(const ur_variable *const *)a;
  const ur_variable *second = *(const ur_variable *const *)b;
  if (first->file_offset != second->file_offset)
    return first->file_offset < second->file_offset ? -1 : 1;
  return (first->address > second->address) - (first->address < second->address);
}

// The params that lie in the file, by offset.
static ur_status gather(param_list *out, const ur_game_file *file, const ur_patch_request *request,
                        ur_diag *diag) {
  const ur_program *program = request->program;
  UR_TRY(ur_require_known_kind(program, file, diag));
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    if (ur_lies_in(variable, file)) {
      if (!UR_LIST_PUSH(out, variable))
        return ur_fail_memory(diag);
    } else if (variable->storage == UR_STORAGE_PARAM && any_cell(request->is_set, variable)) {
      return fail_elsewhere(variable, file, diag);
    }
  }
  if (out->count > 1)
    qsort((void *)out->items, out->count, sizeof(const ur_variable *), compare_places);
  return UR_OK;
}

static ur_status check_places(const param_list *params, const ur_game_file *file, ur_diag *diag) {
  for (size_t i = 0; i < params->count; i++) {
    const ur_variable *param = params->items[i];
    const ur_variable *previous = i ? params->items[i - 1] : NULL;
    if (previous && param->file_offset - previous->file_offset < ur_place_size(previous))
      return UR_FAIL(diag, UR_ERR_INPUT, param->span, "%s and %s overlap at 0x%" PRIX64 " of %s",
                     previous->name, param->name, param->file_offset, file->path);
    UR_TRY(ur_require_place(param, file, diag));
  }
  return UR_OK;
}

static ur_status check_default(const ur_variable *param, const ur_game_file *file,
                               const ur_program *program, ur_diag *diag) {
  for (ur_slot slot = {param, 0}; slot.index < param->type->cells; slot.index++) {
    ur_value found = ur_slot_get(slot, file);
    ur_value expected = program->initial[param->address + slot.index];
    if (found == expected)
      continue;
    ur_diag_set(diag, param->span, "%s holds %s at 0x%" PRIX64 ", where %s should be %s",
                file->path, ur_slot_value(slot, found).text, ur_slot_offset(slot),
                ur_slot_name(program, slot).text, ur_slot_value(slot, expected).text);
    ur_diag_hint(diag,
                 "this may be another version of the file; if it is a save, or was patched "
                 "before, add --read %s to start from what it holds",
                 file->path);
    return UR_ERR_INPUT;
  }
  return UR_OK;
}

static ur_status change(ur_changes *out, ur_game_file *file, const ur_variable *param,
                        const ur_patch_request *request, ur_diag *diag) {
  for (ur_slot slot = {param, 0}; slot.index < param->type->cells; slot.index++) {
    uint32_t address = param->address + slot.index;
    ur_change made = {slot, ur_slot_get(slot, file), request->cells[address]};
    if (!request->is_given[address] || made.before == made.after)
      continue;
    if (!UR_LIST_PUSH(out, made))
      return ur_fail_memory(diag);
    ur_slot_put(slot, file, made.after);
  }
  return UR_OK;
}

static ur_status fail_unchanged(const param_list *params, const ur_game_file *file,
                                const ur_patch_request *request, ur_diag *diag) {
  for (size_t i = 0; i < params->count; i++)
    if (any_cell(request->is_set, params->items[i]))
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                     "nothing to change: %s already holds what --set gives", file->path);
  ur_diag_set(diag, UR_NOWHERE, "nothing to change in %s", file->path);
  if (params->count)
    ur_diag_hint(diag, "give a param a new value, as in --set %s=VALUE",
                 ur_slot_name(request->program, (ur_slot){params->items[0], 0}).text);
  return UR_ERR_INPUT;
}

static ur_status change_all(ur_changes *out, ur_game_file *file, const param_list *params,
                            const ur_patch_request *request, ur_diag *diag) {
  UR_TRY(check_places(params, file, diag));
  for (size_t i = 0; i < params->count && !request->skips_defaults; i++)
    UR_TRY(check_default(params->items[i], file, request->program, diag));
  for (size_t i = 0; i < params->count; i++)
    UR_TRY(change(out, file, params->items[i], request, diag));
  return out->count ? UR_OK : fail_unchanged(params, file, request, diag);
}

ur_status ur_patch_apply(ur_changes *out, ur_game_file *file, const ur_patch_request *request,
                         ur_diag *diag) {
  param_list params = {0};
  ur_status status = gather(&params, file, request, diag);
  if (status == UR_OK)
    status = change_all(out, file, &params, request, diag);
  UR_LIST_FREE(&params);
  return status;
}
