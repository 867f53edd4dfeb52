#include "patch/game_file.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/span.h"
#include "base/text.h"
#include "lang/cells.h"
#include "observe/value_text.h"

ur_status ur_game_file_read(ur_game_file *out, const char *path, const ur_host *host,
                            ur_diag *diag) {
  *out = (ur_game_file){.path = path};
  UR_TRY(ur_host_read(&out->bytes, host, path, diag));
  out->is_cut = out->bytes.length > UR_TEXT_LIMIT;
  if (out->is_cut)
    out->bytes.length = UR_TEXT_LIMIT;
  return UR_OK;
}

// Whether `path` is `kind`, or ends in it after a dot or a slash, in any letter case.
static bool has_kind(const char *path, const char *kind) {
  if (strlen(kind) > strlen(path))
    return false;
  const char *tail = path + strlen(path) - strlen(kind);
  for (size_t i = 0; kind[i]; i++)
    if (ur_lower(tail[i]) != ur_lower(kind[i]))
      return false;
  return tail == path || tail[-1] == '.' || tail[-1] == '/';
}

bool ur_lies_in(const ur_variable *variable, const ur_game_file *file) {
  return variable->has_offset &&
         (!variable->file_kind || has_kind(file->path, variable->file_kind));
}

// Lists each kind once, for as long as there is room.
static void hint_at_kinds(const ur_program *program, ur_diag *diag) {
  char kinds[256] = "";
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const char *kind = program->variables[i]->file_kind;
    char quoted[80];
    snprintf(quoted, sizeof quoted, "\"%.60s\"", kind ? kind : "");
    size_t used = strlen(kinds);
    if (kind && !strstr(kinds, quoted) && used + strlen(quoted) + strlen(" or ") < sizeof kinds)
      snprintf(kinds + used, sizeof kinds - used, "%s%s", used ? " or " : "", quoted);
  }
  ur_diag_hint(diag, "the file's ending or name must be %s", kinds);
}

ur_status ur_require_known_kind(const ur_program *program, const ur_game_file *file,
                                ur_diag *diag) {
  bool has_offsets = false;
  for (uint32_t i = 0; i < program->variable_count; i++) {
    if (ur_lies_in(program->variables[i], file))
      return UR_OK;
    has_offsets |= program->variables[i]->has_offset;
  }
  if (has_offsets) {
    ur_diag_set(diag, UR_NOWHERE, "%s is no kind of file that %s knows", file->path, program->name);
    hint_at_kinds(program, diag);
  } else {
    ur_diag_set(diag, UR_NOWHERE, "no param of %s has a place in a file", program->name);
    ur_diag_hint(diag, "mark one with its offset: param u8 rate = 13 at 0x1C885;");
  }
  return UR_ERR_INPUT;
}

static const ur_type *cell_type(const ur_variable *param) { return ur_type_cell(param->type, 0); }

unsigned ur_slot_size(ur_slot slot) { return (cell_type(slot.param)->scalar.bits + 7U) / 8; }

uint64_t ur_slot_offset(ur_slot slot) {
  return slot.param->file_offset + (uint64_t)slot.index * ur_slot_size(slot);
}

uint64_t ur_place_size(const ur_variable *param) {
  return (uint64_t)param->type->cells * ur_slot_size((ur_slot){param, 0});
}

ur_status ur_require_place(const ur_variable *param, const ur_game_file *file, ur_diag *diag) {
  uint64_t size = ur_place_size(param), length = file->bytes.length;
  if (size <= length && param->file_offset <= length - size)
    return UR_OK;
  if (file->is_cut)
    return UR_FAIL(diag, UR_ERR_INPUT, param->span,
                   "%s lies past the first %d MiB of %s, which is the limit", param->name,
                   UR_TEXT_LIMIT >> 20, file->path);
  return UR_FAIL(diag, UR_ERR_INPUT, param->span,
                 "%s is too short: it ends at 0x%" PRIX64 ", but %s takes %" PRIu64
                 " byte%s at 0x%" PRIX64,
                 file->path, length, param->name, size, size == 1 ? "" : "s", param->file_offset);
}

// Where the byte of this rank lies, counting from the least significant.
static size_t byte_offset(ur_slot slot, unsigned rank) {
  return ur_slot_offset(slot) + (slot.param->is_big_endian ? ur_slot_size(slot) - 1 - rank : rank);
}

ur_value ur_slot_get(ur_slot slot, const ur_game_file *file) {
  ur_value value = 0;
  for (unsigned rank = ur_slot_size(slot); rank-- > 0;)
    value = value << 8 | (unsigned char)file->bytes.text[byte_offset(slot, rank)];
  return value;
}

void ur_slot_put(ur_slot slot, ur_game_file *file, ur_value value) {
  unsigned char *bytes = (unsigned char *)file->bytes.text;
  for (unsigned rank = 0; rank < ur_slot_size(slot); rank++, value >>= 8)
    bytes[byte_offset(slot, rank)] = (unsigned char)value;
}

const ur_type *ur_slot_type(ur_slot slot, ur_value value) {
  static const ur_type byte = {
      .kind = UR_TYPE_SCALAR, .name = "u8", .cells = 1, .scalar = {UR_UNSIGNED, 8}};
  const ur_type *type = cell_type(slot.param);
  return type->scalar.kind == UR_BOOL && value > 1 ? &byte : type;
}

ur_slot_label ur_slot_name(const ur_program *program, ur_slot slot) {
  ur_buf name = {0};
  ur_cell_name(&name, program, slot.param->address + slot.index);
  ur_slot_label out;
  snprintf(out.text, sizeof out.text, "%s", name.failed ? slot.param->name : name.text);
  ur_buf_free(&name);
  return out;
}

ur_slot_label ur_slot_value(ur_slot slot, ur_value value) {
  const ur_type *type = ur_slot_type(slot, value);
  const char *name = ur_enumerator_name(type, value);
  ur_number_text number = ur_number_format(type->scalar, value, 10);
  ur_slot_label out;
  snprintf(out.text, sizeof out.text, "%s", name ? name : number.text);
  return out;
}
