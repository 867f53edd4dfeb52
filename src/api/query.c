#include "api/query.h"

#include <string.h>

#include "api/arithmetic_mode.h"
#include "api/cluster.h"
#include "api/devices.h"
#include "api/out_file.h"
#include "base/text.h"

enum { PASSING_BYTES = 1 << 16 };

const char *ur_version(void) { return UR_VERSION; }

static ur_diagnostic publish(const ur_diag *diag) {
  return (ur_diagnostic){.message = diag->message,
                         .hint = diag->hint,
                         .file = diag->file,
                         .line = diag->line,
                         .column = diag->column,
                         .excerpt = diag->excerpt,
                         .caret = diag->caret,
                         .width = diag->width};
}

static void pass_warning(void *context, const ur_diag *warning) {
  ur_query *query = context;
  ur_question_note_warning(query, warning);
  ur_diagnostic published = publish(warning);
  if (query->on_warning)
    query->on_warning(query->warning_context, &published);
}

static bool pass_progress(void *context, const ur_work *work) {
  ur_query *query = context;
  ur_progress progress = {work->task, work->done, work->total, work->found};
  return !query->on_progress || query->on_progress(query->progress_context, &progress);
}

const ur_added_file *ur_query_file(const ur_query *query, const char *path) {
  for (size_t i = query->files.count; i-- > 0;)
    if (strcmp(query->files.items[i].path, path) == 0)
      return &query->files.items[i];
  return NULL;
}

static ur_status fetch_file(ur_query *query, const char *path, ur_buf *out, ur_diag *diag) {
  if (!ur_query_file(query, path) && query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "reading '%s' is not allowed here", path);
  if (query->lost_input)
    return ur_fail_memory(diag);
  const ur_added_file *file = ur_query_file(query, path);
  if (!file)
    return ur_file_read(out, path, diag);
  ur_buf_add(out, file->bytes, file->length);
  return out->failed ? ur_fail_memory(diag) : UR_OK;
}

static ur_status read_file(void *context, const char *path, ur_buf *out, ur_diag *diag) {
  size_t before = out->length;
  UR_TRY(fetch_file(context, path, out, diag));
  UR_TRY(ur_check_input(context, path, diag));
  ur_question_add_file(context, path, out->text ? out->text + before : "", out->length - before);
  return UR_OK;
}

ur_query *ur_query_new(void) {
  ur_query *query = calloc(1, sizeof *query);
  if (query)
    query->host = (ur_host){query, pass_warning, pass_progress, read_file};
  return query;
}

void ur_query_free(ur_query *query) {
  if (!query)
    return;
  ur_tree_release(&query->tree);
  UR_LIST_FREE(&query->settings);
  UR_LIST_FREE(&query->files);
  ur_arena_release(&query->given);
  free(query);
}

static const char *keep(ur_query *query, const char *bytes, size_t length) {
  const char *copy = ur_arena_string(&query->given, bytes, length);
  query->lost_input |= !copy;
  return copy;
}

void ur_query_set(ur_query *query, const char *name, const char *value) {
  ur_setting setting = {.name = name ? keep(query, name, strlen(name)) : NULL,
                        .value = value ? keep(query, value, strlen(value)) : NULL};
  if (!UR_LIST_PUSH(&query->settings, setting))
    query->lost_input = true;
}

void ur_query_add_file(ur_query *query, const char *path, const void *bytes, size_t length) {
  ur_added_file file = {keep(query, path, strlen(path)), keep(query, bytes, length), length};
  if (query->lost_input || !UR_LIST_PUSH(&query->files, file))
    query->lost_input = true;
}

void ur_query_on_warning(ur_query *query, ur_warning_fn *callback, void *context) {
  query->on_warning = callback;
  query->warning_context = context;
}

void ur_query_on_progress(ur_query *query, ur_progress_fn *callback, void *context) {
  query->on_progress = callback;
  query->progress_context = context;
}

void ur_query_on_result(ur_query *query, ur_result_fn *callback, void *context) {
  query->on_result = callback;
  query->result_context = context;
}

void ur_query_on_file(ur_query *query, ur_file_fn *callback, void *context) {
  query->on_file = callback;
  query->file_context = context;
}

void ur_query_on_line(ur_query *query, ur_line_fn *callback, void *context) {
  query->on_line = callback;
  query->line_context = context;
}

void ur_results_begin(ur_query *query, const char *key) {
  query->results = ur_add_node(query->answer, key, UR_NODE_LIST);
  if (query->on_result)
    query->results = ur_tree_root(&query->passing, UR_NODE_LIST);
}

ur_status ur_results_flush(ur_query *query) {
  UR_TRY(ur_tree_status(&query->tree, &query->diag));
  UR_TRY(ur_tree_status(&query->passing, &query->diag));
  if (query->results->tree != &query->passing)
    return UR_OK;
  if (query->on_result && !query->on_result(query->result_context, ur_node_at(query->results, 0)))
    return UR_FAIL(&query->diag, UR_ERR_CANCELLED, UR_NOWHERE, "interrupted");
  query->results->count = 0;
  if (query->passing.arena.total > PASSING_BYTES) {
    ur_tree_release(&query->passing);
    query->results = ur_tree_root(&query->passing, UR_NODE_LIST);
  }
  return UR_OK;
}

static const char *failure_name(ur_status status) {
  switch (status) {
  case UR_NO: return "no";
  case UR_ERR_INPUT: return "input";
  case UR_ERR_MODEL: return "model";
  case UR_ERR_BUDGET: return "budget";
  case UR_ERR_LIMIT: return "limit";
  case UR_ERR_CANCELLED: return "cancelled";
  case UR_ERR_MEMORY: return "memory";
  default: return "system";
  }
}

static void start_answer(ur_query *query) {
  ur_tree_release(&query->tree);
  query->answer = ur_tree_root(&query->tree, UR_NODE_OBJECT);
  ur_add_string(query->answer, "version", UR_VERSION);
}

ur_node *ur_add_error(ur_node *parent, ur_status status, const ur_diag *diag) {
  ur_node *error = ur_add_node(parent, "error", UR_NODE_OBJECT);
  ur_add_string(error, "kind", failure_name(status));
  ur_add_string(error, "message", diag->message);
  if (*diag->hint)
    ur_add_string(error, "hint", diag->hint);
  if (*diag->file) {
    ur_add_string(error, "file", diag->file);
    ur_add_count(error, "line", diag->line);
    ur_add_count(error, "column", diag->column);
  }
  return error;
}

static ur_status record_failure(ur_query *query, ur_status status) {
  ur_add_error(query->answer, status, &query->diag);
  if (query->tree.failure != UR_OK) { // A caller that is told "no" may count on an answer.
    query->answer = NULL;
    status = ur_tree_status(&query->tree, &query->diag);
  }
  query->error = publish(&query->diag);
  return status;
}

static ur_status run_command(ur_query *query, const char *name) {
  if (query->lost_input)
    return ur_fail_memory(&query->diag);
  const ur_command *command = NULL;
  UR_TRY(ur_command_find(&command, name, &query->diag));
  UR_TRY(ur_options_bind(query, command));
  ur_question_start(query, name);
  return ur_with_device(query, command->answer);
}

ur_status ur_query_ask(ur_query *query, const char *command) {
  query->error = (ur_diagnostic){0};
  query->diag = (ur_diag){0};
  start_answer(query);
  ur_arithmetic_mode callers = ur_arithmetic_mode_reset();
  ur_status status = run_command(query, command);
  ur_arithmetic_mode_restore(&callers);
  ur_arena_release(&query->work);
  ur_tree_release(&query->passing);
  if (query->tree.failure != UR_OK) { // A tree with holes in it would mislead.
    status = ur_tree_status(&query->tree, &query->diag);
    start_answer(query);
  }
  return status == UR_OK ? UR_OK : record_failure(query, status);
}

const ur_node *ur_query_answer(const ur_query *query) { return query->answer; }

const ur_diagnostic *ur_query_error(const ur_query *query) {
  return query->error.message ? &query->error : NULL;
}
