// The input's parts are two journals, which are read and then merged. A line that ends in a space
// is given its check, which no mutation would find.
#include "harness.h"
#include "search/journal_text.h"
#include "unroll/unroll.h"

// A line `search ` is given this digest.
static ur_digest own_search(void) { return ur_sha256("", 0); }

static void add_line(ur_buf *out, const char *line, size_t length, const ur_digest *search) {
  ur_buf text = {0};
  ur_buf_add(&text, line, length);
  if (length && strcmp(text.text, "search ") == 0) {
    ur_buf_printf(out, "search %s\n", search->text);
  } else if (length && line[length - 1] == ' ') {
    ur_journal_write_note(out, search, text.text);
  } else {
    ur_buf_add(out, line, length);
    ur_buf_puts(out, "\n");
  }
  ur_buf_free(&text);
}

// The last line stays as it is, so that it may be torn.
static void add_checks(ur_buf *out, fuzz_bytes text, const ur_digest *search) {
  const char *at = text.bytes, *end = at + text.length;
  for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1)
    add_line(out, at, (size_t)(stop - at), search);
  ur_buf_add(out, at, (size_t)(end - at));
}

// As a search does that goes on from it.
static void read_to_resume(const ur_buf *journal, const ur_digest *search) {
  FILE *file = fmemopen(journal->text, journal->length, "r");
  assert(file);
  ur_journal_content content = {0};
  ur_diag diag = {0};
  if (fuzz_succeeded(ur_journal_read(&content, file, "journal", search, &diag), &diag))
    assert(content.length <= journal->length);
  ur_journal_content_release(&content);
  fclose(file);
}

static void add_journal(ur_query *query, const char *path, fuzz_bytes text) {
  if (!text.length)
    return;
  ur_digest search = own_search();
  ur_buf journal = {0};
  add_checks(&journal, text, &search);
  read_to_resume(&journal, &search);
  ur_query_add_file(query, path, journal.text, journal.length);
  ur_query_set(query, "journal", path);
  ur_buf_free(&journal);
}

static bool check_json(void *context, const char *bytes, size_t length) {
  (void)context;
  return memchr(bytes, '\n', length) == NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_bytes input = {(const char *)data, size};
  ur_query *query = ur_query_new();
  add_journal(query, "first", fuzz_take_part(&input));
  add_journal(query, "second", input);
  ur_status status = ur_query_ask(query, "merge");
  ur_diag diag = {0};
  if (ur_query_error(query))
    ur_diag_set(&diag, UR_NOWHERE, "%s", ur_query_error(query)->message);
  (void)fuzz_succeeded(status, &diag);
  if (!ur_node_write_json(ur_query_answer(query), check_json, NULL))
    abort();
  ur_query_free(query);
  return 0;
}
