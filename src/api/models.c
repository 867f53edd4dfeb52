// The commands "list" and "show".
#include "api/options.h"
#include "base/text.h"
#include "lang/library.h"

// What follows "//" on the line at `*at`, which moves to the next line. NULL when it is no comment.
static const char *next_comment(const char **at, ur_arena *arena, bool *failed) {
  if (strncmp(*at, "//", 2) != 0)
    return NULL;
  const char *start = *at + 2 + strspn(*at + 2, " ");
  size_t length = strcspn(start, "\n");
  *at = start + length + (start[length] == '\n');
  const char *line = ur_arena_string(arena, start, length);
  *failed |= !line;
  return line;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// A library file opens with a comment: its summary, and on a later line how it was checked.
static ur_status describe(ur_query *query, const ur_source *model) {
  bool failed = false;
  const char *at = model->text;
  const char *summary = next_comment(&at, &query->work, &failed);
  const char *line = NULL;
  do
    line = next_comment(&at, &query->work, &failed);
  while (line && !starts_with(line, "Checked against:") && !starts_with(line, "Unverified:"));
  if (failed)
    return ur_fail_memory(&query->diag);
  ur_node *node = ur_add_node(query->results, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", model->name);
  ur_add_string(node, "summary", summary);
  ur_add_string(node, "standing", line);
  return ur_results_flush(query);
}

ur_status ur_answer_list(ur_query *query) {
  ur_results_begin(query, "models");
  for (size_t i = 0; i < ur_library_count; i++)
    UR_TRY(describe(query, &ur_library[i]));
  return UR_OK;
}

ur_status ur_answer_show(ur_query *query) {
  const char *model = ur_text_of(query, "model");
  const ur_source *source = NULL;
  if (ur_query_file(query, model) || strpbrk(model, "./"))
    UR_TRY(ur_text_read(&source, &query->work, &query->host, model, &query->diag));
  else
    UR_TRY(ur_library_find(&source, model, UR_NOWHERE, &query->diag));
  ur_add_string(query->answer, "name", source->name);
  ur_add_string(query->answer, "source", source->text);
  return UR_OK;
}
