#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/workers.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "sweep/cache.h"
#include "sweep/compiler.h"

#define RETURNING(value) "long ur_kernel_entry(long x) { return " value "; }"

static int set_up(void **fixture) {
  return scratch_set_up(fixture) || mkdir(scratch_file(fixture, "tmp").text, 0700) ||
         setenv("TMPDIR", scratch_file(fixture, "tmp").text, 1) ||
         setenv("XDG_CACHE_HOME", scratch_file(fixture, "cache").text, 1) || unsetenv("CC");
}

// Counts the files that match, and names the first.
static size_t find(scratch_path *first, void **fixture, const char *pattern) {
  glob_t found;
  size_t count = glob(scratch_file(fixture, pattern).text, 0, NULL, &found) ? 0 : found.gl_pathc;
  if (count && first)
    (void)snprintf(first->text, sizeof first->text, "%s", found.gl_pathv[0]);
  globfree(&found);
  return count;
}

static long call(const ur_module *module, long x) {
  long (*entry)(long) = NULL;
  memcpy(&entry, &module->entry, sizeof entry);
  return entry(x);
}

// Checks the code's result for 5, and tells whether it came from the cache.
static bool run(const char *source, unsigned vector_bits, const ur_host *host, long expected) {
  ur_module module;
  ur_diag diag;
  assert_ok(ur_module_build(&module, source, vector_bits, host, &diag), &diag);
  assert_int_equal(call(&module, 5), expected);
  bool was_cached = module.was_cached;
  ur_module_release(&module);
  return was_cached;
}

static bool triple(const ur_host *host) { return run(RETURNING("3 * x"), 128, host, 15); }

static void expect_failure(const char *source, const char *words) {
  ur_module module;
  ur_diag diag;
  assert_int_equal(ur_module_build(&module, source, 128, NULL, &diag), UR_ERR_SYSTEM);
  assert_null(module.handle);
  if (!strstr(diag.message, words))
    fail_msg("'%s' lacks '%s'", diag.message, words);
}

static void use_script(void **fixture, const char *script) {
  scratch_path path = scratch_file(fixture, "my cc");
  scratch_write(path.text, script, strlen(script));
  assert_int_equal(chmod(path.text, 0700), 0);
  assert_int_equal(setenv("CC", path.text, 1), 0);
}

TEST(caches_by_source_and_compiler) {
  use_script(fixture, "#!/bin/sh\necho >> \"$0.runs\"; exec cc \"$@\"\n");
  assert_false(triple(NULL));
  assert_true(triple(NULL));
  ur_buf runs = scratch_read(scratch_file(fixture, "my cc.runs").text);
  assert_int_equal(runs.length, 1);
  ur_buf_free(&runs);
  assert_false(run(RETURNING("4 * x"), 128, NULL, 20));
  use_script(fixture, "#!/bin/sh\nexec cc \"$@\"\n");
  assert_false(triple(NULL));

  scratch_path entry;
  assert_int_equal(find(&entry, fixture, "cache/unroll/*"), 3);
  struct stat info;
  assert_int_equal(stat(entry.text, &info), 0);
  assert_int_equal(info.st_mode & 077, 0);
  assert_int_equal(stat(scratch_file(fixture, "cache/unroll").text, &info), 0);
  assert_int_equal(info.st_mode & 077, 0);
}

TEST(limits_vectors_to_the_width_asked) {
  const char *source = "long ur_kernel_entry(long x) {\n"
                       "#if defined __AVX512F__\n return 512;\n"
                       "#elif defined __AVX2__\n return 256;\n"
                       "#endif\n return 128; }";
  for (unsigned bits = 128; bits <= ur_cpu_vector_bits(); bits *= 2)
    assert_false(run(source, bits, NULL, bits));
}

// Fused, (1 + 5e) * (1 - 5e) - 1 is -25e^2; unfused it is 0.
TEST(keeps_the_arithmetic_of_models) {
  run("long ur_kernel_entry(long x) {"
      "  double e = x * 0x1p-40; long top = 0x7ffffffffffffffa + x; char bytes[64];"
      "  __builtin_memset(bytes, 1, x);"
      "  return ((1 + e) * (1 - e) - 1 == 0) + 2 * (top + x < top) + 4 * bytes[x - 1] +"
      "         8 * (long)(((unsigned __int128)x << 64) / ((unsigned __int128)top * 10)); }",
      ur_cpu_vector_bits(), NULL, 15);
}

TEST(rebuilds_a_damaged_entry) {
  triple(NULL);
  scratch_path entry;
  assert_int_equal(find(&entry, fixture, "cache/unroll/*"), 1);
  ur_buf bytes = scratch_read(entry.text);
  scratch_write(entry.text, bytes.text, bytes.length / 2);
  assert_false(triple(NULL));
  bytes.text[bytes.length / 2] ^= 1;
  scratch_write(entry.text, bytes.text, bytes.length);
  assert_int_equal(chmod(entry.text, 0600), 0);
  assert_false(triple(NULL));
  assert_true(triple(NULL));
  ur_buf_free(&bytes);
}

static void count_warning(void *context, const ur_diag *warning) {
  assert_non_null(strstr(warning->message, "another user can write"));
  ++*(int *)context;
}

TEST(does_without_a_cache_that_is_shared_or_missing) {
  int warnings = 0;
  ur_host host = {.context = &warnings, .warn = count_warning};
  triple(&host);
  const char *folders[] = {"cache/unroll", "cache"};
  for (int i = 0; i < 2; i++) {
    assert_int_equal(chmod(scratch_file(fixture, folders[i]).text, 0777), 0);
    assert_false(triple(&host));
    assert_int_equal(warnings, i + 1);
    assert_int_equal(chmod(scratch_file(fixture, folders[i]).text, 0700), 0);
  }
  scratch_write(scratch_file(fixture, "file").text, "", 0);
  assert_int_equal(setenv("XDG_CACHE_HOME", scratch_file(fixture, "file").text, 1), 0);
  assert_false(triple(&host));
  assert_int_equal(find(NULL, fixture, "tmp/*"), 0);
}

TEST(trims_old_entries_and_abandoned_builds) {
  triple(NULL);
  scratch_path entry;
  find(&entry, fixture, "cache/unroll/*");
  memset(strrchr(entry.text, '/') + 1, '0', UR_DIGEST_LENGTH);
  scratch_path abandoned = scratch_file(fixture, "cache/unroll/unroll-build-abcdef");
  scratch_write(entry.text, "", 0);
  const struct timespec long_ago[2] = {{.tv_sec = 1}, {.tv_sec = 1}};
  assert_int_equal(truncate(entry.text, UR_CACHE_BYTES) || mkdir(abandoned.text, 0700) ||
                       utimensat(AT_FDCWD, entry.text, long_ago, 0) ||
                       utimensat(AT_FDCWD, abandoned.text, long_ago, 0),
                   0);
  run(RETURNING("x"), 128, NULL, 5);
  assert_int_equal(find(NULL, fixture, "cache/unroll/*"), 2);
  assert_true(triple(NULL));
}

TEST(says_why_it_cannot_compile) {
  expect_failure(RETURNING("undeclared"), "undeclared");
  expect_failure("int other;", "ur_kernel_entry");
  use_script(fixture, "#!/bin/sh\nexit 7\n");
  expect_failure("", "exit status 7");
  use_script(fixture, "#!/bin/sh\n");
  expect_failure("", "built nothing");
  assert_int_equal(setenv("CC", scratch_file(fixture, "absent").text, 1), 0);
  expect_failure("", "no C compiler");
  assert_int_equal(find(NULL, fixture, "cache/unroll/*") + find(NULL, fixture, "tmp/*"), 0);
}

TEST(optimises_only_short_sources_fully) {
  use_script(fixture, "#!/bin/sh\ncase \"$*\" in *-O1*) full=1;; *) full=0;; esac\n"
                      "exec cc -DFULL=$full \"$@\"\n");
  char source[5000] = RETURNING("x + FULL");
  run(source, 128, NULL, 6);
  memset(source + strlen(source), '\n', 4000);
  run(source, 128, NULL, 5);
}

static bool proceed_until_littered(void *fixture, const ur_work *work) {
  (void)work;
  return !find(NULL, fixture, "cache/unroll/*/litter");
}

TEST(leaves_nothing_when_cancelled) {
  use_script(fixture, "#!/bin/sh\n: > \"$TMPDIR/litter\"; sleep 100; exit 1\n");
  ur_host host = {.context = fixture, .proceed = proceed_until_littered};
  ur_module module;
  assert_int_equal(ur_module_build(&module, "", 128, &host, NULL), UR_ERR_CANCELLED);
  assert_int_equal(find(NULL, fixture, "cache/unroll/*") + find(NULL, fixture, "tmp/*"), 0);
}

static void build_as_worker(void *modules, unsigned worker) {
  (void)ur_module_build((ur_module *)modules + worker, RETURNING("3 * x"), 128, NULL, NULL);
}

TEST(builds_on_several_threads_at_once) {
  ur_module modules[3] = {0};
  ur_workers_run(3, build_as_worker, modules);
  for (unsigned i = 0; i < 3; i++) {
    assert_non_null(modules[i].entry);
    assert_int_equal(call(&modules[i], 7), 21);
    ur_module_release(&modules[i]);
  }
  assert_int_equal(find(NULL, fixture, "cache/unroll/*"), 1);
}

#define isolated(name) cmocka_unit_test_setup_teardown(name, set_up, scratch_tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      isolated(caches_by_source_and_compiler),
      isolated(limits_vectors_to_the_width_asked),
      isolated(keeps_the_arithmetic_of_models),
      isolated(rebuilds_a_damaged_entry),
      isolated(does_without_a_cache_that_is_shared_or_missing),
      isolated(trims_old_entries_and_abandoned_builds),
      isolated(says_why_it_cannot_compile),
      isolated(optimises_only_short_sources_fully),
      isolated(leaves_nothing_when_cancelled),
      isolated(builds_on_several_threads_at_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
