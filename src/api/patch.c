// The command "patch".
#include <strings.h>

#include "api/out_file.h"
#include "api/values.h"
#include "base/text.h"
#include "patch/ips.h"

static bool is_ips(const char *path) {
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, ".ips") == 0;
}

static ur_status save_copy(ur_query *query, const ur_game_file *file) {
  if (file->is_cut)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "%s is too large to copy: the limit is %d MiB", file->path, UR_TEXT_LIMIT >> 20);
  return ur_save_output(query, ur_real_path(query, file->path), &file->bytes);
}

static ur_status save_ips(ur_query *query, const ur_game_file *file, const ur_changes *changes) {
  ur_buf bytes = {0};
  ur_status status = ur_ips_write(&bytes, changes, file, &query->diag);
  if (status == UR_OK)
    status = ur_save_output(query, NULL, &bytes);
  ur_buf_free(&bytes);
  return status;
}

static void add_changes(const ur_session *session, const ur_changes *changes) {
  ur_node *list = ur_add_node(session->query->answer, "changes", UR_NODE_LIST);
  for (size_t i = 0; i < changes->count; i++) {
    const ur_change *change = &changes->items[i];
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(node, "param", ur_slot_name(session->program, change->slot).text);
    ur_add_count(node, "offset", ur_slot_offset(change->slot));
    ur_add_count(node, "size", ur_slot_size(change->slot));
    ur_add_value(node, "old", ur_slot_type(change->slot, change->before), &change->before, 10);
    ur_add_value(node, "new", ur_slot_type(change->slot, change->after), &change->after, 10);
  }
}

static ur_status patch_file(ur_session *session, ur_game_file *file, ur_changes *changes) {
  ur_query *query = session->query;
  const char *input = ur_text_of(query, "file"), *output = ur_text_of(query, "o");
  UR_TRY(ur_game_file_read(file, input, &query->host, session->diag));
  ur_patch_request request = {.program = session->program,
                              .cells = session->machine.cells,
                              .is_given = session->is_given,
                              .is_set = session->is_set,
                              .skips_defaults =
                                  ur_has(query, "force") || ur_input_at(query, "read", input)};
  UR_TRY(ur_patch_apply(changes, file, &request, session->diag));
  // The list comes first, so that an answer too large to give leaves no file behind.
  add_changes(session, changes);
  UR_TRY(ur_tree_status(&query->tree, session->diag));
  UR_TRY(is_ips(output) ? save_ips(query, file, changes) : save_copy(query, file));
  ur_add_string(query->answer, "format", is_ips(output) ? "ips" : "copy");
  return UR_OK;
}

static ur_status patch(ur_session *session) {
  UR_TRY(ur_check_output(session->query));
  UR_TRY(ur_session_start(session));
  ur_game_file file = {0};
  ur_changes changes = {0};
  ur_status status = patch_file(session, &file, &changes);
  UR_LIST_FREE(&changes);
  ur_buf_free(&file.bytes);
  return status;
}

ur_status ur_answer_patch(ur_query *query) { return ur_with_session(query, patch); }
