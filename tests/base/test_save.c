#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/save.h"
#include "support/scratch.h"
#include "support/testing.h"

static void assert_holds(const char *path, const char *text) {
  ur_buf bytes = scratch_read(path);
  assert_string_equal(bytes.text, text);
  ur_buf_free(&bytes);
}

static size_t count_files(void **fixture) {
  DIR *folder = opendir(scratch_file(fixture, ".").text);
  size_t count = 0;
  while (folder && readdir(folder))
    count++;
  assert_true(folder && closedir(folder) == 0);
  return count - 2;
}

static void a_replaced_file_keeps_its_link_and_permissions(void **fixture) {
  scratch_path file = scratch_file(fixture, "file"), link = scratch_file(fixture, "link");
  ur_diag diag;
  assert_ok(ur_file_save(file.text, "the first", 9, &diag), &diag);
  assert_holds(file.text, "the first");
  assert_int_equal(chmod(file.text, 0640), 0);
  assert_int_equal(symlink("file", link.text), 0);
  assert_ok(ur_file_save(link.text, "new", 3, &diag), &diag);
  assert_holds(file.text, "new");
  struct stat status;
  assert_int_equal(stat(file.text, &status), 0);
  assert_int_equal(status.st_mode & 0777, 0640);
  assert_int_equal(count_files(fixture), 2);
}

static void a_write_that_fails_halfway_changes_nothing(void **fixture) {
  scratch_path file = scratch_file(fixture, "file");
  scratch_write(file.text, "old", 3);
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
  assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
  ur_diag diag;
  ur_status status = ur_file_save(file.text, "too long", 8, &diag);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
  assert_int_equal(status, UR_ERR_SYSTEM);
  assert_non_null(strstr(diag.message, "file: File too large"));
  assert_holds(file.text, "old");
  assert_int_equal(count_files(fixture), 1);
}

// Past the size limit, the system kills a process in the middle of its write.
static void a_killed_writer_leaves_nothing_behind(void **fixture) {
  int unnamed = open(*fixture, O_WRONLY | O_TMPFILE, 0600);
  if (unnamed >= 0)
    close(unnamed);
  scratch_path file = scratch_file(fixture, "file");
  scratch_write(file.text, "old", 3);
  pid_t child = fork();
  if (child == 0) {
    (void)signal(SIGXFSZ, SIG_DFL);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
    _exit(ur_file_save(file.text, "too long", 8, NULL));
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
  assert_holds(file.text, "old");
  assert_int_equal(count_files(fixture), unnamed >= 0 ? 1 : 2);
}

static void a_bad_path_is_explained(void **fixture) {
  ur_diag diag;
  assert_int_equal(ur_file_save(scratch_file(fixture, "no/a").text, "", 0, &diag), UR_ERR_SYSTEM);
  assert_non_null(strstr(diag.message, "no/a: its folder does not exist"));
  assert_int_equal(ur_file_save(scratch_file(fixture, ".").text, "", 0, &diag), UR_ERR_SYSTEM);
  assert_non_null(strstr(diag.message, "Is a directory"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      scratch_test(a_replaced_file_keeps_its_link_and_permissions),
      scratch_test(a_write_that_fails_halfway_changes_nothing),
      scratch_test(a_killed_writer_leaves_nothing_behind),
      scratch_test(a_bad_path_is_explained),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
