#include "search/journal_text.h"

#include <errno.h>

#include "base/number.h"

#define MAGIC "unroll journal "
#define SEARCH "search "
#define TITLE "title "
#define RECORD "done "
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { VERSION = 1, CHECK_LENGTH = 16, HEADER_LINE = 256, TITLE_LENGTH = 200 };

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
  ur_buf_printf(out, MAGIC "%d\n" SEARCH "%s\n" TITLE, VERSION, search->text);
  for (size_t i = 0; i < length; i++)
    ur_buf_add(out, (unsigned char)title[i] < ' ' ? " " : &title[i], 1);
  ur_buf_puts(out, "\n");
}

static void write_number(ur_buf *out, ur_u128 number) {
  ur_buf_printf(out, "%s ", ur_integer_format((ur_integer){.magnitude = number}, 10).text);
}

void ur_journal_write_records(ur_buf *out, const ur_digest *search, const ur_stretches *stretches) {
  for (size_t i = 0; i < stretches->count; i++) {
    const ur_stretch *stretch = &stretches->items[i];
    size_t start = out->length;
    ur_buf_puts(out, RECORD);
    write_number(out, stretch->first);
    write_number(out, stretch->last);
    write_number(out, stretch->unfinished);
    for (size_t m = 0; m < stretch->match_count; m++)
      write_number(out, stretch->matches[m]);
    if (out->failed)
      return;
    ur_digest check = check_of(search, out->text + start, out->length - start);
    ur_buf_printf(out, "%.*s\n", CHECK_LENGTH, check.text);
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

static ur_status refuse_first_line(const char *line, const char *path, ur_diag *diag) {
  long version = starts_with(line, MAGIC) ? strtol(line + strlen(MAGIC), NULL, 10) : 0;
  if (version > VERSION) {
    ur_diag_set(diag, UR_NOWHERE, "%s is a journal of version %ld, and this unroll reads up to %d",
                path, version, VERSION);
    ur_diag_hint(diag, "go on with the newer unroll that wrote it, or name another file");
  } else {
    ur_diag_set(diag, UR_NOWHERE, "%s is not an unroll journal", path);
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

static ur_status read_header(bool *torn, FILE *file, const char *path, const ur_digest *search,
                             ur_diag *diag) {
  char expected[HEADER_LINE];
  header_line line = read_header_line(file);
  const char *first = line.text + (starts_with(line.text, BYTE_ORDER_MARK) ? 3 : 0);
  snprintf(expected, sizeof expected, MAGIC "%d", VERSION);
  if (!agrees(first, line.torn, expected))
    return refuse_first_line(first, path, diag);
  line = read_header_line(file);
  snprintf(expected, sizeof expected, SEARCH "%s", search->text);
  if (!agrees(line.text, line.torn, expected))
    return refuse_other_search(file, path, diag);
  *torn = line.torn;
  return UR_OK;
}

// Reads digits and the space after them.
static bool read_number(ur_u128 *out, const char **at, const char *end) {
  const char *start = *at;
  for (*out = 0; *at < end && ur_is_digit(**at); ++*at)
    if (__builtin_mul_overflow(*out, 10, out) || __builtin_add_overflow(*out, **at - '0', out))
      return false;
  return *at > start && *at < end && *(*at)++ == ' ';
}

typedef UR_LIST(ur_u128) match_list;

// UR_NO for a line that is not a sound record. The stretch borrows `matches`.
static ur_status read_record(ur_stretch *out, match_list *matches, const char *line, size_t length,
                             const ur_digest *search) {
  if (length < strlen(RECORD) + CHECK_LENGTH || !starts_with(line, RECORD))
    return UR_NO;
  const char *at = line + strlen(RECORD), *end = line + length - CHECK_LENGTH;
  ur_u128 unfinished = 0, match = 0;
  if (memcmp(check_of(search, line, length - CHECK_LENGTH).text, end, CHECK_LENGTH) != 0 ||
      !read_number(&out->first, &at, end) || !read_number(&out->last, &at, end) ||
      !read_number(&unfinished, &at, end) || out->first > out->last || unfinished > UINT64_MAX)
    return UR_NO;
  for (matches->count = 0; at < end;) {
    if (!read_number(&match, &at, end) || match < out->first || match > out->last ||
        (matches->count && match <= matches->items[matches->count - 1]))
      return UR_NO;
    if (!UR_LIST_PUSH(matches, match))
      return UR_ERR_MEMORY;
  }
  out->matches = matches->items;
  out->match_count = matches->count;
  out->unfinished = (uint64_t)unfinished;
  return UR_OK;
}

// False when memory runs out. A line that is skipped leaves a hole, which the search does again.
static bool read_records(ur_journal_content *out, FILE *file, const ur_digest *search) {
  char *line = NULL;
  size_t capacity = 0;
  match_list matches = {0};
  ur_status status = UR_OK;
  for (ssize_t got; status != UR_ERR_MEMORY && (got = getline(&line, &capacity, file)) > 0;) {
    ur_stretch stretch = {0};
    bool ended = line[got - 1] == '\n';
    status = read_record(&stretch, &matches, line, trimmed_length(line, (size_t)got), search);
    if (status == UR_OK && !ur_stretches_overlap(&out->stretches, &stretch) &&
        !ur_stretches_add(&out->stretches, &stretch))
      status = UR_ERR_MEMORY;
    if (ended || status == UR_OK) {
      out->length += (size_t)got;
      out->open_line = !ended;
    }
  }
  free(line);
  UR_LIST_FREE(&matches);
  return status != UR_ERR_MEMORY && feof(file);
}

ur_status ur_journal_read(ur_journal_content *out, FILE *file, const char *path,
                          const ur_digest *search, ur_diag *diag) {
  bool torn = false;
  ur_status status = read_header(&torn, file, path, search, diag);
  if (status == UR_OK && !torn) {
    size_t before_title = (size_t)ftello(file);
    out->length = before_title;
    if (!read_records(out, file, search))
      status = ur_fail_memory(diag);
    if (out->length == before_title)
      out->length = 0;
  }
  if (ferror(file))
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot read the journal %s: %s", path,
                   strerror(errno));
  return status;
}
