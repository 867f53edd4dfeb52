// A game's file, and the places in it that a model's `at` marks name.
#ifndef UR_PATCH_GAME_FILE_H
#define UR_PATCH_GAME_FILE_H

#include "lang/program.h"

typedef struct {
  const char *path;
  ur_buf bytes;
  bool is_cut; // The file passes the size limit, and `bytes` is only its start.
} ur_game_file;

// One scalar of a param: the param itself, or an element.
typedef struct {
  const ur_variable *param;
  uint32_t index; // In cells.
} ur_slot;

// Reads through the host. The caller frees out->bytes whatever the status.
ur_status ur_game_file_read(ur_game_file *out, const char *path, const ur_host *host,
                            ur_diag *diag);

// Whether `variable` has an offset, and names this kind of file or none.
bool ur_lies_in(const ur_variable *variable, const ur_game_file *file);

// An error, which lists the kinds that the model knows, unless some param lies in the file.
ur_status ur_require_known_kind(const ur_program *program, const ur_game_file *file, ur_diag *diag);

// An error unless the file is long enough to hold all of `param`.
ur_status ur_require_place(const ur_variable *param, const ur_game_file *file, ur_diag *diag);

// In bytes. A bool takes one, and an array's elements lie side by side.
uint64_t ur_place_size(const ur_variable *param);
unsigned ur_slot_size(ur_slot slot);
uint64_t ur_slot_offset(ur_slot slot);

// These two need ur_require_place to have passed. A bool's byte comes as it is, even above 1.
ur_value ur_slot_get(ur_slot slot, const ur_game_file *file);
void ur_slot_put(ur_slot slot, ur_game_file *file, ur_value value);

// The slot's own type, or u8 for a byte that is no bool.
const ur_type *ur_slot_type(ur_slot slot, ur_value value);

typedef struct {
  char text[256];
} ur_slot_label;

ur_slot_label ur_slot_name(const ur_program *program, ur_slot slot); // "odds[2]".
ur_slot_label ur_slot_value(ur_slot slot, ur_value value);

#endif
