#include "search/journal_text.h"

#include <errno.h>

#include "base/span.h"
#include "search/journal_record.h"

#define MAGIC "unroll journal "
#define SEARCH "search "
#define TITLE "title "
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { CHECK_LENGTH = 16, HEADER_LINE = UR_JOURNAL_HEADER_LINE, TITLE_LENGTH = 200 };

bool ur_journal_notes_have(const ur_journal_notes *notes, const char *text, size_t length) {
  for (size_t i = 0; i < notes->count; i++)
    if (strlen(notes->items[i]) == length && memcmp(notes->items[i], text, length) == 0)
      return true;
  return false;
}

bool ur_journal_notes_add(ur_journal_notes *notes, const char *text, size_t length) {
  if (ur_journal_notes_have(notes, text, length))
    return true;
  char *copy = UR_LIST_RESERVE(notes, notes->count + 1) ? strndup(text, length) : NULL;
  if (copy)
    notes->items[notes->count++] = copy;
  return copy != NULL;
}

void ur_journal_notes_release(ur_journal_notes *notes) {
  for (size_t i = 0; i < notes->count; i++)
    free(notes->items[i]);
  UR_LIST_FREE(notes);
}

// Covers the search too, so that a record of another search is never taken for one of this.
static ur_digest check_of(const ur_digest *search, const char *record, size_t length) {
  char both[2 * UR_DIGEST_LENGTH];
  memcpy(both, search->text, UR_DIGEST_LENGTH);
  memcpy(both + UR_DIGEST_LENGTH, ur_sha256(record, length).text, UR_DIGEST_LENGTH);
  return ur_sha256(both, sizeof both);
}

void ur_journal_write_header(ur_buf *out, const ur_digest *search, const char *title) {
  size_t length = strnlen(title, TITLE_LENGTH);
  while (length && (title[length] & 0xC0) == 0x80) // Cut between characters.
    length--;
  ur_buf_printf(out, MAGIC "%d\n" SEARCH "%s\n" TITLE, UR_JOURNAL_VERSION, search->text);
  for (size_t i = 0; i < length; i++)
    ur_buf_add(out, (unsigned char)title[i] < ' ' ? " " : &title[i], 1);
  ur_buf_puts(out, "\n");
}

// Ends the line that begins at `start`.
static void write_check(ur_buf *out, const ur_digest *search, size_t start) {
  if (out->failed)
    return;
  ur_digest check = check_of(search, out->text + start, out->length - start);
  ur_buf_printf(out, "%.*s\n", CHECK_LENGTH, check.text);
}

void ur_journal_write_note(ur_buf *out, const ur_digest *search, const char *note) {
  size_t start = out->length;
  ur_buf_puts(out, note);
  write_check(out, search, start);
}

void ur_journal_write_records(ur_buf *out, const ur_digest *search, const ur_stretches *stretches) {
  for (size_t i = 0; i < stretches->count; i++) {
    size_t start = out->length;
    ur_record_write(out, &stretches->items[i]);
    write_check(out, search, start);
  }
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static size_t trimmed_length(const char *text, size_t length) {
  while (length && ur_is_space(text[length - 1]))
    length--;
  return length;
}

typedef struct {
  char text[HEADER_LINE]; // Without its line end.
  bool torn;              // The file ended first.
} header_line;

static header_line read_header_line(FILE *file) {
  header_line line = {0};
  size_t length = 0;
  for (int c; length < HEADER_LINE - 1 && (c = getc(file)) != EOF && c != '\n';)
    line.text[length++] = (unsigned char)c < ' ' && !ur_is_space((char)c) ? '?' : (char)c;
  line.torn = feof(file);
  if (!line.torn)
    line.text[trimmed_length(line.text, length)] = '\0';
  return line;
}

static ur_status refuse_first_line(const char *line, const char *path, bool is_to_write,
                                   ur_diag *diag) {
  long version = starts_with(line, MAGIC) ? strtol(line + strlen(MAGIC), NULL, 10) : 0;
  if (version > UR_JOURNAL_VERSION) {
    ur_diag_set(diag, UR_NOWHERE, "%s is a journal of version %ld, and this unroll reads up to %d",
                path, version, UR_JOURNAL_VERSION);
    ur_diag_hint(diag, "go on with the newer unroll that wrote it, or name another file");
  } else {
    ur_diag_set(diag, UR_NOWHERE, "%s is not an unroll journal", path);
    if (is_to_write)
      ur_diag_hint(diag, "it was left as it is; name a file that does not exist yet");
  }
  return UR_ERR_INPUT;
}

static ur_status refuse_other_search(FILE *file, const char *path, ur_diag *diag) {
  header_line title = read_header_line(file);
  bool has_title = starts_with(title.text, TITLE);
  ur_diag_set(diag, UR_NOWHERE, "%s is the journal of a different search%s%s", path,
              has_title ? ": " : "", has_title ? title.text + strlen(TITLE) : "");
  ur_diag_hint(diag, "it was left as it is; repeat that search exactly, or name another file");
  return UR_ERR_INPUT;
}

static bool agrees(const char *line, bool torn, const char *expected) {
  return torn ? starts_with(expected, line) : strcmp(expected, line) == 0;
}

// 0 if the line names no version that can be read.
static int version_of(const char *line, bool torn) {
  char expected[HEADER_LINE];
  for (int version = UR_JOURNAL_VERSION; version > 0; version--) {
    snprintf(expected, sizeof expected, MAGIC "%d", version);
    if (agrees(line, torn, expected))
      return version;
  }
  return 0;
}

static ur_status read_header(bool *torn, ur_journal_content *out, FILE *file, const char *path,
                             const ur_digest *search, ur_diag *diag) {
  header_line line = read_header_line(file);
  const char *first = line.text + (starts_with(line.text, BYTE_ORDER_MARK) ? 3 : 0);
  out->version = version_of(first, line.torn);
  if (!out->version)
    return refuse_first_line(first, path, search != NULL, diag);
  line = read_header_line(file);
  *torn = line.torn;
  memcpy(out->search.text, search ? search->text : line.text + strlen(SEARCH), UR_DIGEST_LENGTH);
  char expected[HEADER_LINE];
  snprintf(expected, sizeof expected, SEARCH "%s", out->search.text);
  if (agrees(line.text, line.torn, expected))
    return UR_OK;
  return search ? refuse_other_search(file, path, diag) : refuse_first_line("", path, false, diag);
}

// UR_NO for a line that fails its check.
static ur_status read_line(ur_journal_content *out, const char *line, size_t length) {
  if (length <= CHECK_LENGTH)
    return UR_NO;
  length -= CHECK_LENGTH;
  if (memcmp(check_of(&out->search, line, length).text, line + length, CHECK_LENGTH) != 0)
    return UR_NO;
  ur_status status = ur_record_read(&out->records, line, length);
  if (status != UR_NO)
    return status;
  return ur_journal_notes_add(&out->notes, line, length) ? UR_OK : UR_ERR_MEMORY;
}

static void keep_title(ur_journal_content *out, const char *line, size_t length) {
  if (out->title[0] || !starts_with(line, TITLE))
    return;
  char *to = out->title;
  for (size_t i = strlen(TITLE); i < length && i < HEADER_LINE; i++)
    *to++ = (unsigned char)line[i] < ' ' ? '?' : line[i];
}

// False when memory runs out. A line that is skipped leaves a hole, which the search does again.
static bool read_lines(ur_journal_content *out, FILE *file) {
  char *line = NULL;
  size_t capacity = 0;
  ur_status status = UR_OK;
  for (ssize_t got; status != UR_ERR_MEMORY && (got = getline(&line, &capacity, file)) > 0;) {
    bool ended = line[got - 1] == '\n';
    size_t length = trimmed_length(line, (size_t)got);
    keep_title(out, line, length);
    status = read_line(out, line, length);
    if (ended || status == UR_OK) {
      out->length += (size_t)got;
      out->open_line = !ended;
    }
  }
  free(line);
  return status != UR_ERR_MEMORY && feof(file);
}

ur_status ur_journal_read(ur_journal_content *out, FILE *file, const char *path,
                          const ur_digest *search, ur_diag *diag) {
  bool torn = false;
  ur_status status = read_header(&torn, out, file, path, search, diag);
  if (status == UR_OK && !torn) {
    size_t before_title = (size_t)ftello(file);
    out->length = before_title;
    if (!read_lines(out, file))
      status = ur_fail_memory(diag);
    if (out->length == before_title)
      out->length = 0;
  }
  if (ferror(file))
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot read the journal %s: %s", path,
                   strerror(errno));
  return status;
}

void ur_journal_content_release(ur_journal_content *content) {
  ur_journal_notes_release(&content->notes);
  ur_stretches_release(&content->records);
}
