#include "api/read_params.h"

#include <inttypes.h>

#include "lang/cells.h"
#include "patch/game_file.h"

typedef struct {
  ur_session *session;
  bool *is_given;
  ur_game_file file;
} reader;

static ur_status check_value(const reader *in, ur_slot slot, ur_value value) {
  const ur_variable *param = slot.param;
  const ur_program *program = in->session->program;
  ur_scalar type = program->cell_types[param->address];
  ur_range range = ur_cell_range(program, param->address);
  if (ur_range_has(range, ur_key(type, value)))
    return UR_OK;
  ur_diag *diag = in->session->diag;
  ur_diag_set(diag, param->span, "%s holds %s at 0x%" PRIX64 ", outside %s..%s, the range of %s",
              in->file.path, ur_slot_value(slot, value).text, ur_slot_offset(slot),
              ur_slot_value(slot, ur_from_key(type, range.low)).text,
              ur_slot_value(slot, ur_from_key(type, range.high)).text,
              ur_slot_name(program, slot).text);
  ur_diag_hint(diag, "this may be another version of the file; --set overrides what it holds");
  return UR_ERR_INPUT;
}

static ur_status read_slot(reader *in, ur_slot slot) {
  ur_session *session = in->session;
  uint32_t address = slot.param->address + slot.index;
  UR_TRY(ur_require_place(slot.param, &in->file, session->diag));
  ur_value value = ur_slot_get(slot, &in->file);
  ur_value *cell = &session->machine.cells[address];
  UR_TRY(check_value(in, slot, value));
  if (in->is_given[address] && *cell != value) {
    ur_diag_set(session->diag, slot.param->span, "%s is %s in %s, but %s in a file read before it",
                ur_slot_name(session->program, slot).text, ur_slot_value(slot, value).text,
                in->file.path, ur_slot_value(slot, *cell).text);
    if (!slot.param->file_kind)
      ur_diag_hint(session->diag, "say which kind of file it lies in, as in `at 6 of \"SVE\"`");
    return UR_ERR_INPUT;
  }
  *cell = value;
  in->is_given[address] = true;
  return UR_OK;
}

static ur_status read_game_file(reader *in, const char *path) {
  ur_session *session = in->session;
  const ur_program *program = session->program;
  UR_TRY(ur_game_file_read(&in->file, path, &session->query->host, session->diag));
  UR_TRY(ur_require_known_kind(program, &in->file, session->diag));
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *param = program->variables[i];
    if (!ur_lies_in(param, &in->file))
      continue;
    for (ur_slot slot = {param, 0}; slot.index < param->type->cells; slot.index++)
      if (!session->is_set[param->address + slot.index])
        UR_TRY(read_slot(in, slot));
  }
  return UR_OK;
}

ur_status ur_read_params(ur_session *session) {
  ur_query *query = session->query;
  size_t size = session->program->param_end * sizeof(bool);
  reader in = {.session = session, .is_given = ur_arena_copy(&query->work, session->is_set, size)};
  if (!in.is_given)
    return ur_fail_memory(session->diag);
  session->is_given = in.is_given;
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "read", at));) {
    ur_status status = read_game_file(&in, at->value);
    ur_buf_free(&in.file.bytes);
    UR_TRY(status);
  }
  return UR_OK;
}
