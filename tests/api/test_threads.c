// Queries side by side, each on threads of its own. `.ci/run threads` runs this under TSan.
#include <pthread.h>
#include <stdio.h>

#include "base/workers.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "unroll/unroll.h"

enum { SIDE_BY_SIDE = 2, MOST_WORDS = 16 };

// `value` is a mixer's output, which no solver can see through.
static const char MODEL[] = "state u64 s; void step() { s++; }\n"
                            "u64 mix(u64 x) { x *= x ^ 0x9e3779b97f4a7c15; return x ^ x >> 29; }\n"
                            "u32 value() { step(); return mix(mix(s)) >> 32; }";

typedef struct {
  const char *command;
  const char *key;               // The member of the answer that threads must not change.
  const char *words[MOST_WORDS]; // Names and values.
  bool has_journal;
} question;

typedef struct {
  const question *question;
  const char *threads;
  scratch_path journal;
  unsigned polls_left; // Before it is cancelled; 0 for never.
  pthread_t caller;
  bool strayed; // A callback ran on another thread.
  ur_status status;
  ur_buf member;
} asking;

static bool append(void *buf, const char *bytes, size_t length) {
  ur_buf_add(buf, bytes, length);
  return true;
}

static bool proceed(void *context, const ur_progress *progress) {
  (void)progress;
  asking *a = context;
  a->strayed |= !pthread_equal(a->caller, pthread_self());
  return a->polls_left == 0 || --a->polls_left > 0;
}

static void ask(void *askings, unsigned index) {
  asking *a = (asking *)askings + index;
  a->caller = pthread_self();
  ur_query *query = ur_query_new();
  ur_query_add_file(query, "mixer", MODEL, strlen(MODEL));
  for (const char *const *word = a->question->words; *word; word += 2)
    ur_query_set(query, word[0], word[1]);
  ur_query_set(query, "threads", a->threads);
  if (a->question->has_journal)
    ur_query_set(query, "journal", a->journal.text);
  ur_query_on_progress(query, proceed, a);
  a->status = ur_query_ask(query, a->question->command);
  const ur_node *member = ur_node_get(ur_query_answer(query), a->question->key);
  if (member)
    ur_node_write_json(member, append, &a->member);
  ur_query_free(query);
}

// The first SIDE_BY_SIDE are to run together, and the last alone on one thread.
static void prepare(asking *all, void **fixture, const question *q) {
  for (unsigned i = 0; i <= SIDE_BY_SIDE; i++) {
    const char name[] = {(char)('0' + i), '\0'};
    all[i] = (asking){q, i < SIDE_BY_SIDE ? "3" : "1", .journal = scratch_file(fixture, name)};
    (void)remove(all[i].journal.text);
  }
}

static void expect_alike(void **fixture, const question *q) {
  asking all[SIDE_BY_SIDE + 1];
  prepare(all, fixture, q);
  ur_workers_run(SIDE_BY_SIDE, ask, all);
  ask(all, SIDE_BY_SIDE);
  for (unsigned i = 0; i <= SIDE_BY_SIDE; i++) {
    if (all[i].status != UR_OK || all[i].strayed || !all[i].member.text)
      fail_msg("%s of %s: status %d", q->command, q->words[3], all[i].status);
    assert_string_equal(all[i].member.text, all[0].member.text);
  }
  for (unsigned i = 0; i <= SIDE_BY_SIDE; i++)
    ur_buf_free(&all[i].member);
}

static void expect_cancelled(void **fixture, const question *q) {
  asking all[SIDE_BY_SIDE + 1];
  prepare(all, fixture, q);
  for (unsigned i = 0; i < SIDE_BY_SIDE; i++)
    all[i].polls_left = 10 << i;
  ur_workers_run(SIDE_BY_SIDE, ask, all);
  for (unsigned i = 0; i < SIDE_BY_SIDE; i++) {
    assert_int_equal(all[i].status, UR_ERR_CANCELLED);
    assert_false(all[i].strayed);
    ur_buf_free(&all[i].member);
  }
}

// clang-format off
static void threads_change_no_answer(void **fixture) {
  static const question questions[] = {
      {"find", "solutions", {"model", "mixer", "cond", "value() < 99999", "seeds", "0..2^22",
                             "limit", "1000"}, true},
      {"find", "solutions", {"model", "mixer", "cond", "value() < 9999", "seeds", "0..2^30",
                             "limit", "5"}, false},
      {"odds", "outcomes", {"model", "mixer", "expr", "value() % 6", "seeds", "0..2^20"}, true},
      {"odds", "outcomes", {"model", "java", "expr", "nextDouble() * nextDouble() < 0.5",
                            "samples", "2e4"}, false},
      {"map", "densest", {"model", "mixer", "expr", "mix(x * 999 + y) % 9 == 0", "x", "0..299",
                          "y", "0..299", "count", NULL, "densest", "8x8"}, false},
      {"jump", "cycles", {"model", "mario64", "cycles", NULL}, false},
      {"crack", "solutions", {"model", "java", "saw", "12 x nextFloat() > 0.9f", "limit", "1000"},
       false},
  };
  for (size_t i = 0; i < sizeof questions / sizeof *questions; i++)
    expect_alike(fixture, &questions[i]);
}

static void all_threads_stop_when_cancelled(void **fixture) {
  static const question questions[] = {
      {"find", "solutions", {"model", "mixer", "cond", "value() + (u64)value() == 1",
                             "seeds", "0..2^56", "force", NULL}, true},
      {"map", "count", {"model", "mixer", "expr", "mix(x ^ mix(y)) % 9 == 0", "x", "0..999999",
                        "y", "0..999999", "count", NULL, "force", NULL}, false},
  };
  for (size_t i = 0; i < sizeof questions / sizeof *questions; i++)
    expect_cancelled(fixture, &questions[i]);
}
// clang-format on

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(threads_change_no_answer, scratch_cache_set_up,
                                      scratch_tear_down),
      cmocka_unit_test_setup_teardown(all_threads_stop_when_cancelled, scratch_cache_set_up,
                                      scratch_tear_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
