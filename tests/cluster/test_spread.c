// Real searches through the public API, on a cluster of threads.
#include <string.h>

#include "base/workers.h"
#include "cluster/mailroom.h"
#include "search/spread/haul.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "unroll/unroll.h"

enum { RANKS = 3 };

static const char MODEL[] = "state u64 s; void step() { s = s * 69069 + 1; }\n"
                            "u64 f() { return s * rotl(s, 23) + s; }";

typedef struct {
  const char *command, *operand;
  unsigned all_threads;
  bool invents_matches;
  ur_mailroom *room;
  ur_transport plain;
  ur_buf forged;
  unsigned reports;
  ur_status status;
  char message[256];
} trial;

static bool forward(void *context, unsigned to, const void *bytes, size_t length) {
  const trial *t = context;
  return t->plain.send(t->plain.context, to, bytes, length);
}

// A sound report, but that its first candidate is no match.
static void invent_match(trial *t, ur_message *message, uint64_t job, ur_reader in) {
  ur_haul haul = {.first = ur_get_wide(&in)};
  ur_buf findings = {0};
  if (UR_LIST_PUSH(&haul.matches, haul.first))
    ur_haul_write(&findings, &haul);
  ur_buf_free(&t->forged);
  t->forged = ur_message_start(UR_MESSAGE_REPORT, job);
  ur_put_wide(&t->forged, haul.first);
  ur_put_number(&t->forged, ur_get_number(&in));
  ur_put_real(&t->forged, 1);
  ur_put_number(&t->forged, UR_OK);
  ur_put_bytes(&t->forged, findings.text, findings.length);
  *message = (ur_message){message->from, t->forged.text, t->forged.length};
  ur_buf_free(&findings);
  ur_haul_release(&haul);
}

static ur_status count_reports(void *context, ur_message *out) {
  trial *t = context;
  UR_TRY(t->plain.receive(t->plain.context, out));
  ur_reader in = {out->bytes, out->length, false};
  uint64_t kind = ur_get_number(&in), job = ur_get_number(&in);
  t->reports += kind == UR_MESSAGE_REPORT;
  if (kind == UR_MESSAGE_REPORT && t->invents_matches)
    invent_match(t, out, job, in);
  return UR_OK;
}

static bool proceed(void *context, const ur_progress *progress) {
  (void)progress;
  return ((const trial *)context)->reports < 5;
}

static void ask(trial *t, ur_cluster *cluster) {
  ur_query *query = ur_query_new();
  ur_query_add_file(query, "wide.roll", MODEL, strlen(MODEL));
  ur_query_set(query, NULL, "wide.roll");
  ur_query_set(query, NULL, t->operand);
  ur_query_set(query, "seed", "1");
  ur_query_set(query, "within", "0..2^48");
  ur_query_set_cluster(query, cluster);
  ur_query_on_progress(query, proceed, t);
  t->status = ur_query_ask(query, t->command);
  if (ur_query_error(query))
    strncat(t->message, ur_query_error(query)->message, sizeof t->message - 1);
  ur_query_free(query);
}

static void play_part(void *context, unsigned rank) {
  trial *t = context;
  ur_transport transport = ur_mailroom_transport(t->room, rank, 1);
  if (rank) {
    ur_cluster_work(&transport);
    return;
  }
  t->plain = transport;
  transport = (ur_transport){0, RANKS, 1, t->all_threads, t, forward, count_reports};
  ur_cluster *cluster = ur_cluster_new(&transport);
  ask(t, cluster);
  ur_cluster_free(cluster);
}

static trial play(trial t) {
  t.room = ur_mailroom_new(RANKS);
  ur_workers_run(RANKS, play_part, &t);
  ur_mailroom_free(t.room);
  ur_buf_free(&t.forged);
  return t;
}

TEST(the_refusal_reckons_with_the_whole_cluster) {
  static const char *const commands[] = {"find", "odds"};
  for (size_t i = 0; i < UR_COUNT_OF(commands); i++) {
    trial small = play((trial){commands[i], "f() == 0", .all_threads = 1});
    assert_int_equal(small.status, UR_ERR_LIMIT);
    assert_non_null(strstr(small.message, "would take about"));
    trial large = play((trial){commands[i], "f() == 0", .all_threads = 1 << 20});
    assert_int_equal(large.status, UR_ERR_CANCELLED);
    assert_true(large.reports >= 5);
  }
}

TEST(a_false_match_is_caught) {
  trial t = play((trial){"find", "f() == 0", .all_threads = 1 << 20, .invents_matches = true});
  assert_int_equal(t.status, UR_ERR_SYSTEM);
  assert_non_null(strstr(t.message, "sent a message that is damaged or untrue"));
}

TEST(counts_that_do_not_add_up_are_caught) {
  trial t = play((trial){"odds", "f() == 0", .all_threads = 1 << 20, .invents_matches = true});
  assert_int_equal(t.status, UR_ERR_SYSTEM);
  assert_non_null(strstr(t.message, "sent a message that is damaged or untrue"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_refusal_reckons_with_the_whole_cluster),
      cmocka_unit_test(a_false_match_is_caught),
      cmocka_unit_test(counts_that_do_not_add_up_are_caught),
  };
  return cmocka_run_group_tests(tests, scratch_cache_set_up, scratch_tear_down);
}
