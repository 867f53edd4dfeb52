#include "api/sharing.h"

#include "api/values.h"
#include "base/sha256.h"

static void add_digest(ur_buf *out, const char *label, const char *text, size_t length) {
  ur_buf_printf(out, "%s %s\n", label, ur_sha256(text, length).text);
}

// Files count by their text and not their names, so a search may move to another folder.
static ur_status take_fingerprint(const char **out, ur_session *session) {
  static const char *const options[] = {"cond", "of",   "column", "step",
                                        "show", "best", "expr",   "given"};
  ur_query *query = session->query;
  ur_buf text = {0};
  const ur_source *source = NULL;
  for (uint32_t i = 0; (source = ur_program_source(session->program, i)); i++)
    add_digest(&text, "model", source->text, source->length);
  if (session->seen.source)
    add_digest(&text, "seen", session->seen.source->text, session->seen.source->length);
  for (size_t i = 0; i < UR_COUNT_OF(options); i++)
    for (const ur_setting *at = NULL; (at = ur_next_setting(query, options[i], at));)
      add_digest(&text, options[i], at->value, strlen(at->value));
  *out = text.failed ? NULL : ur_arena_string(&query->work, text.text, text.length);
  ur_buf_free(&text);
  return *out ? UR_OK : ur_fail_memory(session->diag);
}

ur_status ur_journal_prepare(const char **fingerprint, ur_session *session) {
  ur_query *query = session->query;
  const char *path = ur_text_of(query, "journal");
  if (query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE, "writing '%s' is not allowed here",
                   path);
  if (!*path || ur_query_file(query, path))
    return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE, "--journal needs a real file's name");
  return take_fingerprint(fingerprint, session);
}

static bool read_positive(uint32_t *out, const char *text, size_t length) {
  ur_source source = {.name = "--shard", .text = text, .length = (uint32_t)length};
  ur_integer number = {0};
  ur_diag ignored;
  ur_status status = ur_integer_parse(&number, ur_span_all(&source), &ignored);
  *out = (uint32_t)number.magnitude;
  return status == UR_OK && !number.negative && number.magnitude >= 1 &&
         number.magnitude <= UINT32_MAX;
}

ur_status ur_option_shard(ur_shard *out, ur_query *query) {
  *out = (ur_shard){0};
  const char *text = ur_text_of(query, "shard");
  if (!text)
    return UR_OK;
  const char *slash = strchr(text, '/');
  if (slash && read_positive(&out->index, text, (size_t)(slash - text)) &&
      read_positive(&out->count, slash + 1, strlen(slash + 1)) && out->index <= out->count)
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "--shard needs I/N, with I from 1 to N, not '%s'", text);
  ur_diag_hint(&query->diag, "the first of eight is --shard 1/8; N may be up to %u", UINT32_MAX);
  return UR_ERR_INPUT;
}

void ur_add_shard(ur_query *query, ur_shard shard, const ur_shard_place *place, bool is_complete) {
  ur_node *node = ur_add_node(query->answer, "shard", UR_NODE_OBJECT);
  ur_add_count(node, "index", shard.index);
  ur_add_count(node, "of", shard.count);
  ur_add_bool(node, "complete", is_complete);
  if (!place->is_known || place->is_empty)
    return;
  ur_add_string(node, "range", place->text);
  ur_add_wide(node, "first_number", (ur_integer){.magnitude = place->numbers.low}, 10);
  ur_add_wide(node, "last_number", (ur_integer){.magnitude = place->numbers.high}, 10);
}
