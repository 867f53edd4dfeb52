#include "observe/replay.h"
#include "support/models.h"

typedef struct {
  ur_status status;
  ur_replay replay;
  ur_diag diag;
} outcome;

// next() gives 1, 2, 3, ...
static outcome replay(const char *of, const char *text, bool with_stream) {
  test_model model = model_compile("state u32 s;\n"
                                   "void step() { s += 1; }\n"
                                   "u32 next() { step(); return s; }\n");
  outcome got = {0};
  ur_observation_format format = {.of = of ? model_expression(&model, of) : NULL};
  ur_source source = {.name = "seen.txt", .text = text, .length = strlen(text)};
  ur_observations seen;
  assert_ok(ur_observations_read(&seen, model.program, &source, format, NULL, &got.diag),
            &got.diag);
  model_eval(&model, "s = 0");
  ur_stream *stream = NULL;
  if (with_stream)
    assert_ok(ur_stream_new(&stream, &model.machine, model.program->step, &got.diag), &got.diag);
  got.status = ur_replay_entries(&got.replay, &model.machine, stream, seen.entries.items,
                                 seen.entries.count, &got.diag);
  if (stream)
    ur_stream_free(stream);
  ur_observations_release(&seen);
  model_free(&model);
  return got;
}

TEST(entries_that_hold) {
  outcome got = replay("next()", "1 ? 2..3 !5 skip 1e9 1000000005", true);
  assert_ok(got.status, &got.diag);
  assert_int_equal(got.replay.fitted, 6);
}

TEST(the_first_difference) {
  outcome got = replay("next()", "1 2 4 9", false);
  assert_int_equal(got.status, UR_NO);
  assert_int_equal(got.replay.fitted, 2);
  assert_int_equal(got.replay.got, 3);
}

TEST(a_model_that_stops) {
  outcome got = replay(NULL, "step()\n6 / (next() - 2) == 1", false);
  assert_int_equal(got.status, UR_ERR_MODEL);
  assert_int_equal(got.replay.fitted, 1);
}

TEST(skips_that_cannot_be_run) {
  outcome got = replay("next()", "1\nskip 0..5", true);
  assert_int_equal(got.status, UR_ERR_INPUT);
  assert_non_null(strstr(got.diag.message, "unknown length"));
  got = replay("next()", "1\nskip 5", false);
  assert_int_equal(got.status, UR_ERR_INPUT);
  assert_int_equal(got.diag.line, 2);
  assert_non_null(strstr(got.diag.hint, "--step"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(entries_that_hold),
      cmocka_unit_test(the_first_difference),
      cmocka_unit_test(a_model_that_stops),
      cmocka_unit_test(skips_that_cannot_be_run),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
