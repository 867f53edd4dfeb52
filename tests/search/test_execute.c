// Carrying out plans, with a stand-in method that proposes backwards or cannot get ready.
#include "search/execute.h"
#include "support/cracking.h"

enum { STATES = 400000, DENSE_FROM = 250000 };

static bool fits(ur_u128 state) { return state % 9973 == 5 || state >= DENSE_FROM; }

typedef struct {
  test_model model;
  ur_observations seen;
  ur_space space;
  ur_host host;
  ur_problem problem;
  ur_search search;
  ur_search_result result;
  ur_status readiness;
  unsigned warnings;
  ur_u128 expected; // No solution before this one is still to come.
} rig;

static ur_status get_ready(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  (void)coverage, (void)sink;
  return UR_FAIL(diag, ((rig *)work)->readiness, UR_NOWHERE, "no compiler");
}

static ur_status scan_backwards(void *work, unsigned worker, ur_u128 first, uint64_t count,
                                const ur_sink *sink) {
  (void)work;
  for (ur_value state = first + count; state-- > first;)
    if (fits(state) || state % 1000 == 0)
      UR_TRY(sink->propose(sink->context, worker, &state));
  return UR_OK;
}

static void keep_work(void *work) { (void)work; }

static const ur_method backwards = {"backwards", NULL, get_ready, keep_work, scan_backwards};

static void count_warning(void *context, const ur_diag *warning) {
  assert_string_equal(warning->message, "no compiler");
  ((rig *)context)->warnings++;
}

static ur_status expect_next(void *context, const ur_solution *solution) {
  rig *r = context;
  while (!fits(r->expected))
    r->expected++;
  assert_int_equal(solution->candidate[0], r->expected++);
  return UR_OK;
}

static void set_up(rig *r) {
  *r = (rig){.model = model_compile("state u32 s in 0..399999;")};
  r->seen = observe_text(&r->model, NULL, "s % 9973 == 5 || s >= 250000");
  assert_int_equal(ur_space_of_states(&r->space, r->model.program, NULL), UR_OK);
  r->host = (ur_host){.context = r, .warn = count_warning};
  r->problem = (ur_problem){.start = &r->model.machine,
                            .space = &r->space,
                            .entries = r->seen.entries.items,
                            .entry_count = 1,
                            .threads = 3};
  r->search = (ur_search){.finds = true,
                          .limit = SIZE_MAX,
                          .host = &r->host,
                          .report = expect_next,
                          .report_context = r};
}

// The interpreter comes first if it has a `share` below 1, and else second.
static ur_status execute(rig *r, double interpreter_seconds, double share, ur_diag *diag) {
  ur_plans plans = {.count = 2, .threads = 3};
  plans.options[0] = (ur_option){
      .method = &backwards, .plan = {.work = r, .seconds = 1, .stretch = 100001}, .share = 1};
  plans.options[1] = (ur_option){.method = &ur_method_interpret, .share = share};
  assert_ok(ur_method_interpret.plan(&plans.options[1].plan, &r->problem, diag), diag);
  plans.options[1].plan.seconds = interpreter_seconds;
  ur_plans_sort(&plans);
  ur_tally tally = {.search = &r->search, .problem = &r->problem, .result = &r->result};
  ur_outcome outcome;
  ur_status status = ur_execute(&outcome, &plans, &tally, diag);
  assert_ok(ur_tally_close(&tally, diag), diag);
  ur_plans_release(&plans);
  ur_arena_release(&r->result.arena);
  ur_space_release(&r->space);
  ur_observations_release(&r->seen);
  model_free(&r->model);
  return status;
}

TEST(matches_come_in_order_even_from_a_stretch_too_dense_to_hold) {
  rig r;
  set_up(&r);
  ur_diag diag = {0};
  assert_ok(execute(&r, 10, 1, &diag), &diag);
  assert_int_equal(r.expected, STATES);
  assert_string_equal(r.result.method, "backwards");
}

TEST(a_method_that_does_not_end_early_hands_over_to_a_faster_one) {
  rig r;
  set_up(&r);
  ur_diag diag = {0};
  assert_ok(execute(&r, 10, 1e-6, &diag), &diag);
  assert_int_equal(r.expected, STATES);
  assert_string_equal(r.result.method, "backwards");
  assert_in_range(r.result.explanation.candidates, STATES - DENSE_FROM + STATES / 10, STATES - 1);
}

TEST(a_method_that_cannot_get_ready_warns_and_gives_way) {
  rig r;
  set_up(&r);
  r.readiness = UR_ERR_SYSTEM;
  ur_diag diag = {0};
  assert_ok(execute(&r, 10, 1, &diag), &diag);
  assert_int_equal(r.expected, STATES);
  assert_int_equal(r.warnings, 1);
  assert_string_equal(r.result.method, "interpreter");
}

TEST(the_method_that_takes_over_may_be_refused) {
  rig r;
  set_up(&r);
  r.readiness = UR_ERR_SYSTEM;
  ur_diag diag = {0};
  assert_int_equal(execute(&r, 3 * 5 * 3600, 1, &diag), UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, "about 5 hours"));
  assert_non_null(strstr(diag.hint, "--force"));
  assert_int_equal(r.result.count, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(matches_come_in_order_even_from_a_stretch_too_dense_to_hold),
      cmocka_unit_test(a_method_that_does_not_end_early_hands_over_to_a_faster_one),
      cmocka_unit_test(a_method_that_cannot_get_ready_warns_and_gives_way),
      cmocka_unit_test(the_method_that_takes_over_may_be_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
