#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "search/journal.h"
#include "support/scratch.h"
#include "support/testing.h"

#define IDENTITY "a search"

// The tests' search has PIECES stretches of WIDTH candidates, and matches the multiples of STRIDE.
enum { PIECES = 12, WIDTH = 10, STRIDE = 7 };

typedef struct {
  bool done[PIECES];
  size_t count;
} progress;

static ur_status add_piece(ur_journal *journal, size_t piece, ur_diag *diag) {
  ur_u128 matches[WIDTH];
  ur_stretch stretch = {piece * WIDTH, piece * WIDTH + WIDTH - 1, matches, .unfinished = 1};
  for (ur_u128 n = stretch.first; n <= stretch.last; n++)
    if (n % STRIDE == 0)
      matches[stretch.match_count++] = n;
  return ur_journal_add(journal, &stretch, diag);
}

// Checks that the stretch is whole pieces, new, and has exactly their matches.
static ur_status restore_pieces(void *context, const ur_stretch *stretch) {
  progress *p = context;
  assert_true(stretch->first % WIDTH == 0 && (stretch->last + 1) % WIDTH == 0);
  assert_true(stretch->last < PIECES * WIDTH);
  assert_int_equal(stretch->unfinished, (stretch->last + 1 - stretch->first) / WIDTH);
  size_t matched = 0;
  for (size_t n = (size_t)stretch->first; n <= stretch->last; n++) {
    if (n % STRIDE == 0)
      assert_true(matched < stretch->match_count && stretch->matches[matched++] == n);
    if (n % WIDTH == 0) {
      assert_false(p->done[n / WIDTH]);
      p->done[n / WIDTH] = true;
      p->count++;
    }
  }
  assert_int_equal(matched, stretch->match_count);
  return UR_OK;
}

static ur_journal *open_pieces(progress *p, const char *path) {
  ur_diag diag = {0};
  ur_journal *journal = NULL;
  *p = (progress){0};
  assert_ok(ur_journal_open(&journal, path, IDENTITY, "two\nlines", restore_pieces, p, &diag),
            &diag);
  return journal;
}

static void close_ok(ur_journal *journal) {
  ur_diag diag = {0};
  assert_ok(ur_journal_close(journal, &diag), &diag);
}

// Gives the number of pieces that were on record.
static size_t finish_search(const char *path) {
  progress before, after;
  ur_journal *journal = open_pieces(&before, path);
  for (size_t i = 0; i < PIECES; i++)
    if (!before.done[i])
      assert_int_equal(add_piece(journal, i, NULL), UR_OK);
  close_ok(journal);
  close_ok(open_pieces(&after, path));
  assert_int_equal(after.count, PIECES);
  return before.count;
}

// One record a piece, out of order.
static ur_buf whole_journal(const char *path) {
  for (size_t i = 0; i < PIECES; i++) {
    progress p;
    ur_journal *journal = open_pieces(&p, path);
    assert_int_equal(add_piece(journal, i * 5 % PIECES, NULL), UR_OK);
    close_ok(journal);
  }
  return scratch_read(path);
}

static void a_cut_at_any_byte_keeps_every_whole_record(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  ur_buf text = whole_journal(path.text);
  size_t lines = 0;
  for (size_t length = 0; length <= text.length; length++) {
    lines += text.text[length] == '\n';
    scratch_write(path.text, text.text, length);
    assert_int_equal(finish_search(path.text), lines > 3 ? lines - 3 : 0);
  }
  ur_buf_free(&text);
}

static void damage_costs_only_the_records_that_it_touches(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  ur_buf text = whole_journal(path.text);
  for (char *at = strstr(text.text, "done"); *at; at++) {
    size_t lost = *at == '\n' && at[1] ? 2 : 1;
    *at ^= 4;
    scratch_write(path.text, text.text, text.length);
    *at ^= 4;
    assert_int_equal(finish_search(path.text), PIECES - lost);
  }
  ur_buf_free(&text);
}

static void a_journal_joined_to_itself_repeats_nothing(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  ur_buf text = whole_journal(path.text), twice = {0};
  ur_buf_printf(&twice, "%s%s", text.text, text.text);
  scratch_write(path.text, twice.text, twice.length);
  assert_int_equal(finish_search(path.text), PIECES);
  ur_buf_free(&text);
  ur_buf_free(&twice);
}

static void limit_file_size(rlim_t bytes) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
}

// Nothing is asserted under the limit, since the test's own output may go to a file.
static void a_full_disk_is_an_error_that_loses_nothing(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  size_t kept = 0;
  for (rlim_t room = 0; room < 400; room += 3) {
    ur_diag diag = {0};
    ur_journal *journal = NULL;
    unlink(path.text);
    limit_file_size(room);
    ur_status status =
        ur_journal_open(&journal, path.text, IDENTITY, "", restore_pieces, &(progress){0}, &diag);
    for (size_t i = 0; i < PIECES && status == UR_OK; i += 2)
      status = add_piece(journal, i, &diag);
    ur_status closed = ur_journal_close(journal, &diag);
    limit_file_size(RLIM_INFINITY);
    size_t now = finish_search(path.text);
    assert_true(now >= kept);
    kept = now;
    if (kept < PIECES / 2) {
      assert_true(status == UR_ERR_SYSTEM || closed == UR_ERR_SYSTEM);
      assert_non_null(strstr(diag.message, "cannot write the journal"));
    }
  }
  assert_int_equal(kept, PIECES / 2);
}

static void what_failed_is_written_once_there_is_room(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  progress p;
  struct stat file;
  ur_journal *journal = open_pieces(&p, path.text);
  assert_int_equal(stat(path.text, &file), 0);
  limit_file_size((rlim_t)file.st_size + 9);
  ur_status status = add_piece(journal, 3, NULL);
  limit_file_size(RLIM_INFINITY);
  assert_int_equal(status, UR_ERR_SYSTEM);
  assert_int_equal(add_piece(journal, 5, NULL), UR_OK);
  close_ok(journal);
  assert_int_equal(finish_search(path.text), 2);
}

static ur_status print_stretch(void *context, const ur_stretch *stretch) {
  ur_buf_printf(context, "%lld..%lld/%d", (long long)stretch->first, (long long)stretch->last,
                (int)stretch->unfinished);
  for (size_t i = 0; i < stretch->match_count; i++)
    ur_buf_printf(context, " %lld", (long long)stretch->matches[i]);
  ur_buf_puts(context, ";");
  return UR_OK;
}

static void assert_refused(const char *path, const char *identity, const char *message) {
  ur_diag diag = {0};
  ur_journal *journal = NULL;
  ur_buf before = scratch_read(path), restored = {0};
  assert_int_equal(ur_journal_open(&journal, path, identity, "", print_stretch, &restored, &diag),
                   UR_ERR_INPUT);
  assert_true(!journal && !restored.text);
  assert_non_null(strstr(diag.message, message));
  ur_buf after = scratch_read(path);
  assert_int_equal(before.length, after.length);
  assert_memory_equal(before.text, after.text, before.length);
  ur_buf_free(&before);
  ur_buf_free(&after);
}

static void other_files_are_refused_and_left_untouched(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  finish_search(path.text);
  assert_refused(path.text, "another", "journal of a different search: two lines");
  static const char *const files[][2] = {
      {"unroll journal 3\nanything\n", "journal of version 3"},
      {"unroll journal 10", "journal of version 10"},
      {"unroll journal 1\nsearch x", "different search"},
      {"my notes", "not an unroll journal"},
      {"\n", "not an unroll journal"},
      {" ", "not an unroll journal"},
  };
  for (size_t i = 0; i < UR_COUNT_OF(files); i++) {
    scratch_write(path.text, files[i][0], strlen(files[i][0]));
    assert_refused(path.text, IDENTITY, files[i][1]);
  }
  scratch_write(path.text, "\0\0\0", 3);
  assert_refused(path.text, IDENTITY, "not an unroll journal");
}

static void assert_restores(const char *path, const char *expected) {
  ur_diag diag = {0};
  ur_journal *journal = NULL;
  ur_buf restored = {0};
  assert_ok(ur_journal_open(&journal, path, IDENTITY, "", print_stretch, &restored, &diag), &diag);
  close_ok(journal);
  assert_string_equal(restored.text, expected);
  ur_buf_free(&restored);
}

// The fixture was made from docs/journal.md with Python's hashlib. It must stay readable.
static void version_1_is_read_with_either_line_end(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  ur_buf text = scratch_read("tests/search/fixtures/version1.journal"), windows = {0};
  ur_buf_puts(&windows, "\xEF\xBB\xBF");
  for (const char *at = text.text; *at; at++)
    ur_buf_printf(&windows, *at == '\n' ? "\r%c" : "%c", *at);
  for (int i = 0; i < 2; i++) {
    ur_buf *form = i ? &windows : &text;
    scratch_write(path.text, form->text, form->length);
    assert_restores(path.text, "0..149/1 7 42 149;200..299/2;-10..-1/0 -1;");
    ur_buf_free(form);
  }
}

static ur_status ignore(void *context, const ur_stretch *stretch) {
  (void)context, (void)stretch;
  return UR_OK;
}

static void a_long_file_is_compacted_and_stays_locked(void **fixture) {
  scratch_path path = scratch_file(fixture, "j");
  for (unsigned parity = 0; parity < 2; parity++) {
    ur_journal *journal = NULL;
    assert_int_equal(ur_journal_open(&journal, path.text, IDENTITY, "", ignore, NULL, NULL), UR_OK);
    for (ur_u128 n = parity; n < 2000; n += 2) {
      ur_stretch stretch = {n, n, &n, .match_count = n % 999 == 0};
      assert_int_equal(ur_journal_add(journal, &stretch, NULL), UR_OK);
    }
    assert_refused(path.text, IDENTITY, "in use by a running search");
    close_ok(journal);
  }
  assert_restores(path.text, "0..1999/0 0 999 1998;");
  struct stat file;
  assert_int_equal(stat(path.text, &file), 0);
  assert_true(file.st_size < 200);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      scratch_test(a_cut_at_any_byte_keeps_every_whole_record),
      scratch_test(damage_costs_only_the_records_that_it_touches),
      scratch_test(a_journal_joined_to_itself_repeats_nothing),
      scratch_test(a_full_disk_is_an_error_that_loses_nothing),
      scratch_test(what_failed_is_written_once_there_is_room),
      scratch_test(other_files_are_refused_and_left_untouched),
      scratch_test(version_1_is_read_with_either_line_end),
      scratch_test(a_long_file_is_compacted_and_stays_locked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
