// The protocol between threads, with a toy job whose findings are the candidates' own numbers.
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/list.h"
#include "base/workers.h"
#include "cluster/lead.h"
#include "cluster/mailroom.h"
#include "cluster/pace.h"
#include "support/testing.h"

enum { RANKS = 4, ODD_RANK = 2, PADDING = 56, FINDING_BYTES = 8 + PADDING, VERDICT_AT = 30000 };
enum { MOST_A_REPORT = UR_REPORT_BYTES / FINDING_BYTES };

// What ODD_RANK does, or what is done to its messages.
typedef enum {
  NOTHING,
  LAGS,
  FAILS,
  WARNS,
  HAS_OTHER_SEARCH,
  HAS_OTHER_VERSION,
  REPORT_IS_CUT,
  REPORT_IS_MOVED,
  REPORT_IS_UNTRUE,
  ANY_RANK_MEETS_A_VERDICT,
} trouble;

// Members get no context, so there is one scene at a time.
static struct {
  ur_mailroom *room;
  ur_transport plain; // Rank 0's, before any trouble.
  char received[2 * UR_REPORT_BYTES];
  trouble trouble;
  atomic_uint begun; // The ranks that hold a range.
  atomic_bool is_released;
  atomic_uint dismissed;
  ur_backlog backlog;
  ur_u128 next, enough;
  uint64_t recorded, taken;
  size_t most_held;
  unsigned polls_while_full, warnings;
  ur_status status, next_status;
  ur_diag diag, warning;
} scene;

// The transports' threads tell the ranks apart.
static unsigned rank_of(const ur_member *member) { return ur_member_threads(member) - 1; }

static bool has_trouble(const ur_member *member, trouble which) {
  return rank_of(member) == ODD_RANK && scene.trouble == which;
}

// No rank starts before all have a range, so each plays its part however busy the machine is.
static bool await_the_others(ur_member *member) {
  scene.begun |= 1u << rank_of(member);
  while (scene.begun != (1u << RANKS) - 1 || (has_trouble(member, LAGS) && !scene.is_released)) {
    if (!ur_member_poll(member))
      return false;
    usleep(1000);
  }
  return true;
}

static ur_status work(void *member, ur_u128 first, uint64_t *count, ur_buf *out, ur_diag *diag) {
  if (!await_the_others(member))
    return UR_ERR_CANCELLED;
  if (has_trouble(member, FAILS))
    return ur_fail_memory(diag);
  *count = *count < MOST_A_REPORT ? *count : MOST_A_REPORT;
  for (uint64_t i = 0; i < *count; i++) {
    if (scene.trouble == ANY_RANK_MEETS_A_VERDICT && first + i >= VERDICT_AT) {
      *count = i;
      return UR_FAIL(diag, UR_ERR_BUDGET, UR_NOWHERE, "stuck at %d", (int)(first + i));
    }
    ur_put_number(out, (uint64_t)first + i + has_trouble(member, REPORT_IS_UNTRUE));
    ur_buf_add(out, (char[PADDING]){0}, PADDING);
  }
  return UR_OK;
}

static ur_status take_job(ur_member *member, ur_reader question, ur_diag *diag) {
  const char *identity = has_trouble(member, HAS_OTHER_SEARCH) ? "other" : ur_get_text(&question);
  if (!ur_member_is_asked(member, identity))
    return UR_NO;
  if (has_trouble(member, WARNS))
    ur_member_warn(member, &(ur_diag){.message = "it is slow"});
  return ur_member_serve(member, &(ur_service){1e6, 1 + 3 * rank_of(member), work, member}, diag);
}

static bool is_true(ur_report report) {
  if (report.findings.left != (report.last - report.first + 1) * FINDING_BYTES)
    return false;
  for (uint64_t i = 0; i <= report.last - report.first; i++) {
    ur_reader in = {report.findings.at + i * FINDING_BYTES, FINDING_BYTES, false};
    if (ur_get_number(&in) != (uint64_t)report.first + i)
      return false;
  }
  return true;
}

static ur_status record(void *context, ur_report report, ur_diag *diag) {
  (void)context, (void)diag;
  scene.recorded += (uint64_t)(report.last - report.first) + 1;
  return is_true(report) ? UR_OK : UR_NO;
}

static ur_status take(void *context, ur_report report, ur_diag *diag) {
  (void)context;
  if (report.first < scene.next || !is_true(report))
    return UR_FAIL(diag, UR_ERR_MODEL, UR_NOWHERE, "a report is out of order, or has changed");
  scene.next = report.last + 1;
  scene.taken += (uint64_t)(report.last - report.first) + 1;
  return scene.enough && report.last >= scene.enough ? UR_NO : UR_OK;
}

static ur_status watch(void *context, double done, double pace, ur_diag *diag) {
  (void)context, (void)done, (void)pace, (void)diag;
  if (scene.backlog.held_bytes > scene.most_held)
    scene.most_held = scene.backlog.held_bytes;
  scene.polls_while_full += scene.backlog.held_bytes >= UR_BACKLOG_BYTES;
  scene.is_released = scene.polls_while_full > 100;
  return UR_OK;
}

static void warn(void *context, const ur_diag *warning) {
  (void)context;
  scene.warning = *warning;
  scene.warnings++;
}

enum { HEADER_BYTES = 16, VERSION_AT = HEADER_BYTES + 8 };

static bool send_with_trouble(void *context, unsigned to, const void *bytes, size_t length) {
  char copy[256];
  memcpy(copy, bytes, length);
  if (scene.trouble == HAS_OTHER_VERSION && to == ODD_RANK && copy[0] == UR_MESSAGE_JOB)
    copy[VERSION_AT] = 'X';
  return scene.plain.send(context, to, copy, length);
}

static ur_status receive_with_trouble(void *context, ur_message *out) {
  UR_TRY(scene.plain.receive(context, out));
  out->bytes = memcpy(scene.received, out->bytes, out->length);
  if (out->from == ODD_RANK && scene.received[0] == UR_MESSAGE_REPORT) {
    out->length -= scene.trouble == REPORT_IS_CUT;
    scene.received[HEADER_BYTES] ^= scene.trouble == REPORT_IS_MOVED;
  }
  return UR_OK;
}

static ur_status lead_toy(ur_cluster *cluster, ur_diag *diag) {
  ur_host host = {.warn = warn};
  ur_job job = {"toy", &scene.backlog, record, take, watch, NULL, &host};
  ur_status status = ur_lead(cluster, &job, diag);
  ur_backlog_release(&scene.backlog);
  return status;
}

static void play_part(void *has_second_job, unsigned rank) {
  ur_transport transport = ur_mailroom_transport(scene.room, rank, rank + 1);
  if (rank) {
    scene.dismissed += ur_member_run(&transport, take_job) == UR_OK;
    return;
  }
  scene.plain = transport;
  transport.send = send_with_trouble;
  transport.receive = receive_with_trouble;
  ur_cluster *cluster = ur_cluster_new(&transport);
  cluster->take_job = take_job;
  ur_put_text(&cluster->question, "toy");
  scene.status = lead_toy(cluster, &scene.diag);
  if (has_second_job) {
    scene.next = scene.enough = scene.taken = 0;
    ur_backlog_add(&scene.backlog, 0, 199999);
    scene.next_status = lead_toy(cluster, &scene.diag);
  }
  ur_cluster_free(cluster);
}

static void set_scene(trouble which, ur_u128 last) {
  memset(&scene, 0, sizeof scene);
  scene.trouble = which;
  assert_true(ur_backlog_add(&scene.backlog, 0, last));
}

static void play(bool has_second_job) {
  scene.room = ur_mailroom_new(RANKS);
  ur_workers_run(RANKS, play_part, has_second_job ? &scene : NULL);
  ur_mailroom_free(scene.room);
  assert_int_equal(scene.dismissed, RANKS - 1);
}

TEST(every_candidate_comes_once_and_in_order) {
  set_scene(NOTHING, 299999);
  ur_u128 middle = (ur_u128)1 << 64, top = ur_mask(128);
  assert_true(ur_backlog_add(&scene.backlog, 300005, 300005));
  assert_true(ur_backlog_add(&scene.backlog, middle - 5000, middle + 4999));
  assert_true(ur_backlog_add(&scene.backlog, top - 9999, top));
  play(false);
  assert_ok(scene.status, &scene.diag);
  assert_int_equal(scene.taken, 320001);
  assert_int_equal(scene.recorded, 320001);
}

TEST(a_lagging_member_holds_the_others_back) {
  uint64_t count = 3 * UR_BACKLOG_BYTES / FINDING_BYTES;
  set_scene(LAGS, count - 1);
  play(false);
  assert_ok(scene.status, &scene.diag);
  assert_int_equal(scene.taken, count);
  assert_in_range(scene.most_held, UR_BACKLOG_BYTES,
                  UR_BACKLOG_BYTES + (RANKS * UR_RANGES_HELD + 1) * UR_REPORT_BYTES);
}

TEST(late_reports_of_one_job_do_not_reach_the_next) {
  set_scene(NOTHING, (ur_u128)1 << 60);
  scene.enough = 250000;
  play(true);
  assert_ok(scene.status, &scene.diag);
  assert_ok(scene.next_status, &scene.diag);
  assert_int_equal(scene.taken, 200000);
}

TEST(a_verdict_comes_after_all_that_precedes_it) {
  set_scene(ANY_RANK_MEETS_A_VERDICT, 9999999);
  play(false);
  assert_int_equal(scene.status, UR_ERR_BUDGET);
  assert_string_equal(scene.diag.message, "stuck at 30000");
  assert_int_equal(scene.taken, VERDICT_AT);
}

TEST(a_verdict_past_the_limit_does_not_count) {
  set_scene(ANY_RANK_MEETS_A_VERDICT, 9999999);
  scene.enough = VERDICT_AT - 1;
  play(false);
  assert_ok(scene.status, &scene.diag);
}

TEST(trouble_names_its_rank) {
  static const struct {
    trouble trouble;
    ur_status status;
    const char *message;
  } cases[] = {
      {FAILS, UR_ERR_MEMORY, "rank 2: out of memory"},
      {HAS_OTHER_SEARCH, UR_ERR_INPUT, "rank 2: it reads the command as another search"},
      {HAS_OTHER_VERSION, UR_ERR_INPUT, "rank 2: it runs unroll " UR_VERSION ", but rank 0"},
      {REPORT_IS_CUT, UR_ERR_SYSTEM, "rank 2 sent a message that is damaged"},
      {REPORT_IS_MOVED, UR_ERR_SYSTEM, "rank 2 sent a message that is damaged"},
      {REPORT_IS_UNTRUE, UR_ERR_SYSTEM, "rank 2 sent a message that is damaged or untrue"},
  };
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++) {
    set_scene(cases[i].trouble, 9999999);
    play(false);
    assert_int_equal(scene.status, cases[i].status);
    assert_memory_equal(scene.diag.message, cases[i].message, strlen(cases[i].message));
  }
}

TEST(a_warning_names_its_rank) {
  set_scene(WARNS, 299999);
  play(false);
  assert_ok(scene.status, &scene.diag);
  assert_int_equal(scene.warnings, 1);
  assert_string_equal(scene.warning.message, "rank 2: it is slow");
}

// Members of very different speeds, with estimates that are far out, on a simulated clock.
TEST(slow_and_fast_members_finish_together) {
  const double rates[RANKS] = {1e6, 3e7, 1e9, 2e9}, all = 1e6 + 3e7 + 1e9 + 2e9;
  ur_pace paces[RANKS];
  double free_at[RANKS] = {0}, left = 60 * all;
  unsigned hand_outs = 0;
  for (unsigned i = 0; i < RANKS; i++)
    paces[i] = ur_pace_of_estimate(3e7, 64);
  for (; left > 0; hand_outs++) {
    unsigned idle = 0;
    for (unsigned i = 0; i < RANKS; i++)
      idle = free_at[i] < free_at[idle] ? i : idle;
    uint64_t count = ur_pace_count(&paces[idle], left / all);
    assert_int_equal(count % 64, 0);
    left -= (double)count;
    free_at[idle] += (double)count / rates[idle];
    ur_pace_update(&paces[idle], count, (double)count / rates[idle], 0);
  }
  for (unsigned i = 0; i < RANKS; i++)
    assert_float_equal(free_at[i], 60, 0.05);
  assert_in_range(hand_outs, RANKS * 50 / UR_RANGE_SECONDS, RANKS * 70 / UR_RANGE_SECONDS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_candidate_comes_once_and_in_order),
      cmocka_unit_test(a_lagging_member_holds_the_others_back),
      cmocka_unit_test(late_reports_of_one_job_do_not_reach_the_next),
      cmocka_unit_test(a_verdict_comes_after_all_that_precedes_it),
      cmocka_unit_test(a_verdict_past_the_limit_does_not_count),
      cmocka_unit_test(trouble_names_its_rank),
      cmocka_unit_test(a_warning_names_its_rank),
      cmocka_unit_test(slow_and_fast_members_finish_together),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
