// Fails unroll's allocations, each in a process of its own. A question must then end in
// UR_ERR_MEMORY, or as it does with memory to spare. `test_memory all [TEXT...]` fails one from
// every chain of calls, for the questions that hold a TEXT; without arguments it takes a sample.
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/sha256.h"
#include "failing_allocator.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "unroll/unroll.h"

enum { SAMPLE = 8, MOST_WORDS = 24, MOST_PLACES = 1 << 18, PATIENCE_SECONDS = 120 };

static scratch_path cache;
static bool takes_all;
static char **chosen; // The TEXTs, then NULL.

static const struct {
  const char *path, *text;
} inputs[] = {
    {"toy.roll", "state u32 s;\n"
                 "param int bonus = 0 in -3..3;\n"
                 "param u8 weights[3] = {1, 2, 3}; param u8 rate = 65 at 2;\n"
                 "enum Mode { EASY, HARD }; param Mode mode = EASY;\n"
                 "void seed(int n) { s = (u32)n * 3 + (u32)bonus; }\n"
                 "void step() { s = s * 1664525 + 1013904223; }\n"
                 "u32 next() { step(); u32 x = (s ^ s >> 15) * 0x2c1b3c6d; return x ^ x >> 13; }\n"
                 "int roll(u32 sides) { return next() % sides; }\n"},
    {"shifts.roll", "state u32 s;\n"
                    "void step() { s ^= s << 13; s ^= s >> 17; s ^= s << 5; }\n"
                    "u32 next() { step(); return s; }\n"},
    {"squares.roll", "state u32 s;\n"
                     "int roll() { s = s * (2 * s + 5) + 1; return (s >> 8) % 12; }\n"},
    {"small.roll", "state u16 s; param int most = 3 in 0..4; enum Item { SWORD, BOW, AXE };\n"
                   "u16 next() wraps { s = s * 5 + 1; return s >> 4; }\n"
                   "int draw() { int n = 0; while (next() % 4 < most) n++; return n; }\n"
                   "Item loot() { return next() % 2; }\n"},
    {"rolls.csv", "turn;roll\n1;33\n2;1\n3;197\n4;79\n5;209\n6;208\n"},
    {"state.json", "{\"s\": 9}"},
    {"weights.csv", "4,5,6\n"},
    {"game.bin", "MZA and more"},
    {"deck.csv", "Count,Name\n20,Island\n20,Forest\n"},
    {"deck.cod", "<cockatrice_deck><zone name=\"main\"><card number=\"20\" name=\"Island\"/>"
                 "<card number=\"20\" name=\"Forest\"/></zone></cockatrice_deck>"},
};

// Questions

typedef struct {
  char text[1024];
  const char *command, *names[MOST_WORDS], *values[MOST_WORDS];
  size_t count, next_line;
} question;

static void add_word(question *q, char *word) {
  assert_true(q->count < MOST_WORDS);
  bool is_option = strncmp(word, "--", 2) == 0;
  q->names[q->count] = is_option ? strsep(&word, " ") + 2 : NULL;
  q->values[q->count++] = word;
}

static void parse_question(question *q, const char *line) {
  *q = (question){0};
  (void)snprintf(q->text, sizeof q->text, "%s  ", line);
  for (char *escape; (escape = strstr(q->text, "\\n"));)
    escape[0] = '\r', escape[1] = '\n';
  for (char *word = q->text, *end; (end = strstr(word, "  ")); word = end + 2) {
    *end = '\0';
    if (q->command)
      add_word(q, word);
    else
      q->command = word;
  }
}

static bool is_named(const question *q, size_t word, const char *name) {
  return q->names[word] && strcmp(q->names[word], name) == 0;
}

static const char *next_line(void *context, const ur_node *record) {
  (void)record;
  question *q = context;
  while (q->next_line < q->count)
    if (is_named(q, q->next_line++, "line"))
      return q->values[q->next_line - 1];
  return NULL;
}

// One thread, unless the question asks for more, so that allocations come in the same order.
static void set_options(ur_query *query, question *q) {
  assert_int_equal(setenv("XDG_CACHE_HOME", cache.text, 1), 0);
  bool needs_threads = strstr("crack find odds map jump", q->command);
  for (size_t i = 0; i < q->count; i++) {
    needs_threads &= !is_named(q, i, "threads");
    if (is_named(q, i, "uncached"))
      assert_int_equal(setenv("XDG_CACHE_HOME", "/dev/null", 1), 0);
    else if (!is_named(q, i, "line"))
      ur_query_set(query, q->names[i], q->values[i]);
  }
  if (needs_threads)
    ur_query_set(query, "threads", "1");
  ur_query_on_line(query, next_line, q);
}

// Outcomes

typedef struct {
  ur_status status;
  ur_buf answer, files;
  size_t allocations, leaks;
} outcome;

// Another method may stand in for one that had no memory. It must find the same.
static void describe(ur_buf *out, const ur_node *node) {
  const char *key = ur_node_key(node) ? ur_node_key(node) : "";
  if (strcmp(key, "method") == 0)
    return;
  ur_buf_printf(out, "%s(%s", key, ur_node_text(node));
  for (size_t i = 0; i < ur_node_count(node); i++)
    describe(out, ur_node_at(node, i));
  ur_buf_puts(out, ")");
}

// Leaves the files that it wrote.
static outcome ask(const char *line, allocation_range failing, uint64_t *places) {
  question q;
  parse_question(&q, line);
  outcome got = {.status = UR_ERR_MEMORY};
  allocator_start(failing, places, MOST_PLACES);
  ur_query *query = ur_query_new();
  if (query) {
    set_options(query, &q);
    got.status = ur_query_ask(query, q.command);
  }
  got.allocations = allocator_stop();
  describe(&got.answer, query ? ur_query_answer(query) : NULL);
  ur_query_free(query);
  got.leaks = allocator_live_blocks();
  return got;
}

static void release(outcome *got) {
  ur_buf_free(&got->answer);
  ur_buf_free(&got->files);
}

static int is_file(const struct dirent *item) { return item->d_name[strspn(item->d_name, ".")]; }

// A journal may cut the same ground into other stretches, so it is judged by what it says.
static void describe_file(ur_buf *out, const char *name) {
  outcome read = {0};
  if (strcmp(name, "out.journal") == 0)
    read = ask("merge  out.journal", (allocation_range){0}, NULL);
  else
    read.answer = scratch_read(name);
  ur_buf_printf(out, "%s %s\n", name, ur_sha256(read.answer.text, read.answer.length).text);
  release(&read);
}

// Lists the current folder's files, and removes them.
static void take_files(ur_buf *out) {
  struct dirent **items = NULL;
  int count = scandir(".", &items, is_file, alphasort);
  ur_buf_puts(out, "");
  for (int i = 0; i < count; i++) {
    describe_file(out, items[i]->d_name);
    (void)remove(items[i]->d_name);
    free(items[i]);
  }
  free((void *)items);
}

// A search that ran out of memory goes on from its journal, which must lead it to the right answer.
static outcome ask_and_clear(const char *line, allocation_range failing, uint64_t *places) {
  outcome got = ask(line, failing, places);
  if (got.status == UR_ERR_MEMORY && !got.leaks && strstr(line, "--journal")) {
    release(&got);
    got = ask(line, (allocation_range){0}, NULL);
  }
  take_files(&got.files);
  return got;
}

// Trials

static const char *fault_of(const outcome *got, const outcome *right) {
  if (got->leaks)
    return "a leak";
  bool has_right_files = strcmp(got->files.text, right->files.text) == 0;
  if (got->status == UR_ERR_MEMORY && got->files.length && !has_right_files)
    return "a file that is not whole";
  // A live session outlasts a search that fails, and says so in a record.
  if (got->status == UR_ERR_MEMORY || strstr(got->answer.text, "(failed)error(kind(memory)"))
    return strstr(got->answer.text, "message()") ? "an error with no message" : NULL;
  if (got->status != right->status || strcmp(got->answer.text, right->answer.text) != 0)
    return "another answer";
  return has_right_files ? NULL : "another file";
}

static void print_difference(const char *got, const char *right) {
  size_t same = 0;
  while (got[same] && got[same] == right[same])
    same++;
  size_t from = same < 60 ? 0 : same - 60;
  (void)fprintf(stderr, "  got   %.300s\n  right %.300s\n", got + from, right + from);
}

static void on_crash(int number) {
  allocator_print_failure(); // NOLINT(bugprone-signal-handler,cert-sig30-c)
  _exit(number);
}

static int try_here(const char *line, allocation_range failing, const outcome *right) {
  static const int crashes[] = {SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGBUS, SIGALRM};
  for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
    (void)signal(crashes[i], on_crash);
  alarm(PATIENCE_SECONDS);
  outcome got = ask_and_clear(line, failing, NULL);
  const char *fault = fault_of(&got, right);
  if (!fault)
    return 0;
  (void)fprintf(stderr, "%s\n", fault);
  print_difference(got.answer.text, right->answer.text);
  allocator_print_failure();
  return 1;
}

static bool survives(const char *line, allocation_range failing, const outcome *right) {
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0)
    _exit(try_here(line, failing, right));
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (status != 0)
    print_error("wait status %#x when allocations %zu to %zu fail in: %s\n\n", (unsigned)status,
                failing.first, failing.last, line);
  return status == 0;
}

// Whether no question has reached an allocation by this chain of calls before.
static bool is_new_place(uint64_t place) {
  static uint64_t seen[MOST_PLACES];
  size_t at = place % (MOST_PLACES - 1);
  while (seen[at] && seen[at] != place)
    at = (at + 1) % MOST_PLACES;
  bool is_new = !seen[at];
  seen[at] = place;
  return is_new;
}

// Gives the number of faults. Now and then memory stays short after the first failure.
static size_t count_faults(const char *line, test_random *random) {
  static uint64_t places[MOST_PLACES];
  static size_t firsts[MOST_PLACES];
  outcome cold = ask_and_clear(line, (allocation_range){0}, NULL); // It fills the caches.
  outcome right = ask_and_clear(line, (allocation_range){0}, places);
  if (fault_of(&right, &cold)) {
    print_difference(right.answer.text, cold.answer.text);
    fail_msg("%s with memory to spare, in: %s", fault_of(&right, &cold), line);
  }
  assert_true(right.allocations > 0);
  size_t count = 0, faults = 0;
  for (size_t i = 0; i < right.allocations && i < MOST_PLACES; i++)
    if (is_new_place(places[i]))
      firsts[count++] = i + 1;
  print_message("status %d, %zu new chains: %s\n", right.status, count, line);
  (void)fflush(stdout);
  for (size_t i = 0; i < (takes_all ? count : 0) + SAMPLE; i++) {
    size_t number = 1 + random_below(random, right.allocations);
    if (takes_all ? i < count : count && i % 4)
      number = firsts[takes_all ? i : random_below(random, count)];
    size_t last = random_below(random, 8) ? number : SIZE_MAX;
    faults += !survives(line, (allocation_range){number, last}, &right);
  }
  release(&cold);
  release(&right);
  return faults;
}

static void enter_scratch_folder(void **fixture) {
  cache = scratch_file(fixture, "cache");
  char *examples = realpath("examples", NULL);
  assert_non_null(examples);
  assert_int_equal(chdir(*fixture) || symlink(examples, "examples") || mkdir("work", 0700), 0);
  free(examples);
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
    scratch_write(inputs[i].path, inputs[i].text, strlen(inputs[i].text));
  assert_int_equal(chdir("work"), 0);
}

// Writes the shards' journals, and has the card data remembered.
static void prepare(void) {
  static const char *const lines[] = {
      "find  ../toy.roll  roll(1000) == 7  --seeds 0..9999  --shard 1/2  --journal ../1.journal",
      "find  ../toy.roll  roll(1000) == 7  --seeds 0..9999  --shard 2/2  --journal ../2.journal",
      "cards  warden  --cards ../examples/invented_cards.jsonl"};
  for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
    outcome got = ask(lines[i], (allocation_range){0}, NULL);
    assert_int_equal(got.status, UR_OK);
    release(&got);
  }
}

static bool is_chosen(const char *line) {
  for (char **text = chosen; *text; text++)
    if (strstr(line, *text))
      return true;
  return !*chosen;
}

static void a_failed_allocation_is_an_error_or_changes_nothing(void **fixture) {
  ur_buf questions = scratch_read("tests/api/memory_questions.txt");
  enter_scratch_folder(fixture);
  prepare();
  test_random random = {1};
  size_t faults = 0;
  for (char *rest = questions.text, *line; (line = strsep(&rest, "\n"));)
    if (*line && *line != '#' && is_chosen(line))
      faults += count_faults(line, &random);
  ur_buf_free(&questions);
  assert_int_equal(faults, 0);
}

int main(int count, char **words) {
  takes_all = count > 1 && strcmp(words[1], "all") == 0;
  chosen = words + 1 + takes_all;
  const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
      a_failed_allocation_is_an_error_or_changes_nothing, scratch_set_up, scratch_tear_down)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
