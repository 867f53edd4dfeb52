// How kernels run on an OpenCL device: batches, full reports, loops, tests left out and failures.
#include <math.h>
#include <unistd.h>

#include "base/workers.h"
#include "support/opencl.h"
#include "term/graph.h"

enum { SPACING = 1000 };

static const ur_scalar u32 = {UR_UNSIGNED, 32}, u64 = {UR_UNSIGNED, 64};
static const ur_scalar f32 = {UR_FLOAT, 32}, f64 = {UR_FLOAT, 64};

// A kernel over a counter that each lane starts SPACING after the last.
typedef struct {
  ur_graph graph;
  ur_term counter;
  ur_kernel_input input;
  ur_kernel_test tests[4];
  ur_kernel_spec spec;
  ur_device device;
  ur_kernel *kernel;
  ur_value *starts;
} trial;

static ur_graph *begin(trial *t) {
  *t = (trial){.device = test_device};
  assert_int_equal(ur_graph_init(&t->graph, NULL), UR_OK);
  t->counter = ur_term_input(&t->graph, u32, (ur_range){0, 1 << 30});
  t->input = (ur_kernel_input){t->counter, ur_term_with(&t->graph, UR_OP_ADD, t->counter, 1), 0};
  t->spec = (ur_kernel_spec){&t->graph, &t->input, 1, t->tests, 0, UR_NO_TERM};
  return &t->graph;
}

static void add_test(trial *t, ur_term holds, double chance) {
  t->tests[t->spec.test_count++] = (ur_kernel_test){holds, chance};
}

static void load(trial *t, bool gives_bytes) {
  t->kernel = opencl_kernel(&t->spec, &t->device, gives_bytes);
  t->starts = test_calloc(ur_kernel_lanes(t->kernel), sizeof *t->starts);
  for (unsigned lane = 0; lane < ur_kernel_lanes(t->kernel); lane++)
    t->starts[lane] = (ur_value)lane * SPACING;
}

static void end(trial *t) {
  ur_kernel_free(t->kernel);
  test_free(t->starts);
  ur_graph_release(&t->graph);
}

// `value` is for an exact kernel.
static void expect(const trial *t, uint32_t rounds, bool (*is_reported)(uint32_t counter),
                   uint64_t (*value)(uint32_t counter)) {
  kernel_outcome got = opencl_run(t->kernel, value, (ur_kernel_call){t->starts, rounds});
  for (size_t place = 0; place < got.lanes * rounds; place++) {
    uint32_t counter = (uint32_t)(place % got.lanes * SPACING + place / got.lanes);
    if (got.reported[place] != is_reported(counter))
      fail_msg("%u was %sreported", counter, got.reported[place] ? "" : "not ");
    if (value)
      assert_int_equal(got.values[place], got.reported[place] ? OVERWRITTEN : value(counter));
  }
  kernel_outcome_free(&got);
}

static uint64_t mixed(uint32_t counter) { return (counter * UINT64_C(0x5deece66d) + 11) >> 7; }

static ur_term mixed_term(trial *t) {
  ur_graph *g = &t->graph;
  ur_term product = ur_term_with(g, UR_OP_MUL, ur_term_convert(g, u64, t->counter), 0x5deece66d);
  return ur_term_with(g, UR_OP_SHR, ur_term_with(g, UR_OP_ADD, product, 11), 7);
}

static bool is_multiple(uint32_t counter) { return mixed(counter) % 11 == 0; }
static bool is_no_multiple(uint32_t counter) { return !is_multiple(counter); }

static ur_term multiple_term(trial *t) {
  return ur_term_with(&t->graph, UR_OP_EQ, ur_term_with(&t->graph, UR_OP_REM, mixed_term(t), 11),
                      0);
}

// With many compute units, even one round has more finds than a report holds.
TEST(a_full_report_loses_nothing) {
  for (int is_wide = 0; is_wide < 2; is_wide++) {
    trial t;
    ur_graph *g = begin(&t);
    t.device.compute_units = is_wide ? 1500 : 2;
    add_test(&t, ur_term_not(g, multiple_term(&t)), 1e-9);
    load(&t, false);
    expect(&t, is_wide ? 7 : 5000, is_no_multiple, NULL);
    expect(&t, 1, is_no_multiple, NULL);
    end(&t);
  }
}

TEST(values_do_not_overwrite_what_was_put_in_place_of_misses) {
  trial t;
  begin(&t);
  t.device.compute_units = 1500;
  add_test(&t, multiple_term(&t), 0.9);
  t.spec.value = mixed_term(&t);
  load(&t, false);
  expect(&t, 7, is_no_multiple, mixed);
  end(&t);
}

static ur_status count_find(void *context, unsigned lane, uint32_t round) {
  *(uint64_t *)context += 1 + (uint64_t)lane * round;
  return UR_OK;
}

TEST(values_can_be_bytes) {
  enum { ROUNDS = 50 };
  trial t;
  begin(&t);
  t.spec.value = mixed_term(&t);
  load(&t, true);
  size_t lanes = ur_kernel_lanes(t.kernel);
  uint8_t *bytes = test_malloc(lanes * ROUNDS);
  uint64_t misses = 0;
  assert_int_equal(
      ur_kernel_values(bytes, t.kernel, (ur_kernel_call){t.starts, ROUNDS}, count_find, &misses),
      UR_OK);
  assert_int_equal(misses, 0);
  for (size_t place = 0; place < lanes * ROUNDS; place++)
    assert_int_equal(bytes[place], mixed(place % lanes * SPACING + place / lanes) & 255);
  test_free(bytes);
  end(&t);
}

// A 128-bit state that starts from a seed and a key, and steps by that key.
TEST(inputs_start_and_step_across_batches) {
  enum { ROUNDS = 200, KEY = 12345 };
  const ur_scalar u128 = UR_UINT_TYPE(128);
  const ur_u128 factor = (ur_u128)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645;
  trial t;
  ur_graph *g = begin(&t);
  ur_term key = ur_term_input(g, u128, ur_full_range(u128));
  ur_term state = ur_term_input(g, u128, ur_full_range(u128));
  ur_kernel_input inputs[] = {
      {key, 0, 0},
      t.input,
      {state, ur_term_op(g, UR_OP_ADD, u128, ur_term_with(g, UR_OP_MUL, state, factor), key),
       ur_term_op(g, UR_OP_XOR, u128, ur_term_convert(g, u128, t.counter), key)}};
  ur_term top = ur_term_convert(g, u64, ur_term_with(g, UR_OP_SHR, state, 64));
  t.kernel = opencl_kernel(&(ur_kernel_spec){g, inputs, 3, .value = top}, &t.device, false);
  size_t lanes = ur_kernel_lanes(t.kernel);
  t.starts = test_calloc(2 * lanes, sizeof *t.starts);
  t.starts[0] = factor + KEY;
  for (size_t lane = 0; lane < lanes; lane++)
    t.starts[lanes + lane] = lane;
  kernel_outcome got = opencl_run(t.kernel, true, (ur_kernel_call){t.starts, ROUNDS});
  for (size_t lane = 0; lane < lanes; lane++) {
    ur_u128 x = lane ^ t.starts[0];
    for (size_t round = 0; round < ROUNDS; round++, x = x * factor + t.starts[0])
      assert_int_equal(got.values[round * lanes + lane], (uint64_t)(x >> 64));
  }
  kernel_outcome_free(&got);
  end(&t);
}

static bool takes_ten_turns_or_for_ever(uint32_t counter) {
  return ur_bit_length(counter) == 10 || (counter >= 3005 && counter < 3010);
}

// while (x != 0) x >>= 1, with a count of the turns; but five counters in a row never change, which
// makes their lane stop short of its batch.
TEST(a_lane_that_never_leaves_a_loop_is_reported) {
  trial t;
  ur_graph *g = begin(&t);
  ur_loop head = {.entered = ur_term_with(g, UR_OP_NE, t.counter, 0), .count = 2};
  uint32_t loop = ur_loop_open(g, head, (ur_term[]){t.counter, ur_term_constant(g, u64, 0)});
  ur_loop_variable *v = ur_loop_variable_of(g, loop, 0);
  v[0].next = ur_term_choice(g, ur_term_within(g, t.counter, (ur_range){3005, 3009}), v[0].carried,
                             ur_term_with(g, UR_OP_SHR, v[0].carried, 1));
  v[1].next = ur_term_with(g, UR_OP_ADD, v[1].carried, 1);
  g->loops.items[loop].again = ur_term_with(g, UR_OP_NE, v[0].next, 0);
  add_test(&t, ur_term_with(g, UR_OP_EQ, ur_loop_result(g, loop, 1), 10), 0.1);
  load(&t, false);
  expect(&t, 300, takes_ten_turns_or_for_ever, NULL);
  end(&t);
}

static bool is_below_100(uint32_t counter) { return counter < 100; }

static uint64_t bits_of_root(uint32_t counter) {
  return (uint64_t)ur_from_double(f64, sqrt(counter - 100.0));
}

TEST(the_bits_of_a_nan_are_left_to_the_interpreter) {
  for (int is_cast = 0; is_cast < 2; is_cast++) {
    trial t;
    ur_graph *g = begin(&t);
    ur_term less =
        ur_term_with(g, UR_OP_SUB, ur_term_convert(g, f64, t.counter), ur_from_double(f64, 100));
    t.spec.value = ur_term_op(g, UR_OP_SQRT, f64, less, UR_NO_TERM);
    if (is_cast)
      t.spec.value = ur_term_op(g, UR_OP_BITCAST, u64, t.spec.value, UR_NO_TERM);
    load(&t, false);
    expect(&t, 200, is_below_100, bits_of_root);
    end(&t);
  }
}

static uint64_t unfused(uint32_t counter) {
  double x = counter * 0.1;
  return (uint64_t)ur_from_double(f64, x * x - 1e6);
}

static bool never(uint32_t counter) { return counter == UINT32_MAX; }

TEST(a_product_is_rounded_before_it_is_added) {
  trial t;
  ur_graph *g = begin(&t);
  ur_term x =
      ur_term_with(g, UR_OP_MUL, ur_term_convert(g, f64, t.counter), ur_from_double(f64, 0.1));
  t.spec.value =
      ur_term_with(g, UR_OP_SUB, ur_term_op(g, UR_OP_MUL, f64, x, x), ur_from_double(f64, 1e6));
  load(&t, false);
  expect(&t, 100, never, unfused);
  end(&t);
}

// Whether the fraction of op(counter) is small, which no lowering turns into a test of integers.
static ur_term small_fraction(trial *t, ur_op op, ur_scalar type) {
  ur_graph *g = &t->graph;
  ur_term x = ur_term_op(g, op, type, ur_term_convert(g, type, t->counter), UR_NO_TERM);
  x = ur_term_op(g, UR_OP_SUB, type, x, ur_term_op(g, UR_OP_FLOOR, type, x, UR_NO_TERM));
  return ur_term_with(g, UR_OP_LT, x, ur_from_double(type, 0.25));
}

static void expect_refusal(trial *t, const char *reason) {
  ur_kernel *kernel = NULL;
  ur_diag diag;
  assert_int_equal(ur_kernel_new_on_device(&kernel, &t->spec, &t->device, false, &diag),
                   UR_ERR_LIMIT);
  assert_null(kernel);
  assert_non_null(strstr(diag.message, reason));
}

static void expect_left_out(trial *t, ur_term inexact, const char *reason) {
  add_test(t, inexact, 0.25);
  expect_refusal(t, reason);
  add_test(t, multiple_term(t), 0.125);
  t->spec.value = t->counter;
  expect_refusal(t, reason);
  t->spec.value = UR_NO_TERM;
  load(t, false);
  assert_int_equal(ur_kernel_tests_left_out(t->kernel), 1);
  assert_true(ur_kernel_pass_chance(t->kernel) == 0.125);
  assert_non_null(strstr(ur_kernel_describe(t->kernel), reason));
  assert_null(strstr(ur_kernel_source(t->kernel), "cl_khr_fp64"));
  expect(t, 100, is_multiple, NULL);
  end(t);
}

TEST(tests_that_a_device_cannot_compute_exactly_are_left_out) {
  trial t;
  begin(&t);
  expect_left_out(&t, small_fraction(&t, UR_OP_SIN, f64), "sin");
  begin(&t);
  t.device.has_doubles = false;
  expect_left_out(&t, small_fraction(&t, UR_OP_SQRT, f64), "doubles");
  begin(&t);
  t.device.has_float_denormals = false;
  expect_left_out(&t, small_fraction(&t, UR_OP_SQRT, f32), "denormals");
  begin(&t);
  t.device.rounds_float_divide = false;
  expect_left_out(&t, small_fraction(&t, UR_OP_SQRT, f32), "square root");
}

TEST(what_an_inexact_step_or_loop_feeds_is_inexact) {
  trial t;
  ur_graph *g = begin(&t);
  ur_term inexact = small_fraction(&t, UR_OP_LOG, f64);
  ur_loop head = {.entered = UR_TRUE, .count = 1};
  uint32_t loop = ur_loop_open(g, head, &t.counter);
  ur_loop_variable *v = ur_loop_variable_of(g, loop, 0);
  v->next = ur_term_with(g, UR_OP_SHR, v->carried, 1);
  g->loops.items[loop].again = ur_term_and(g, inexact, ur_term_with(g, UR_OP_NE, v->next, 0));
  add_test(&t, ur_term_with(g, UR_OP_EQ, ur_loop_result(g, loop, 0), 0), 0.25);
  expect_refusal(&t, "log");
  t.tests[0].holds = multiple_term(&t);
  t.input.next = ur_term_choice(g, inexact, t.input.next, t.counter);
  expect_refusal(&t, "log");
  ur_graph_release(g);
}

enum { THREADS = 4, THREAD_ROUNDS = 3000 };

typedef struct {
  const trial *trial;
  uint64_t sums[THREADS];
} crowd;

// Each takes another number of rounds.
static void sum_finds(void *context, unsigned worker) {
  crowd *c = context;
  ur_kernel_call call = {c->trial->starts, THREAD_ROUNDS + worker};
  if (ur_kernel_filter(c->trial->kernel, call, count_find, &c->sums[worker]) != UR_OK)
    c->sums[worker] = 0;
}

TEST(threads_share_a_kernel) {
  trial t;
  begin(&t);
  add_test(&t, multiple_term(&t), 0.125);
  load(&t, false);
  crowd c = {.trial = &t};
  ur_workers_run(THREADS, sum_finds, &c);
  for (unsigned worker = 0; worker < THREADS; worker++) {
    uint64_t sum = 0;
    for (unsigned lane = 0; lane < ur_kernel_lanes(t.kernel); lane++)
      for (uint32_t round = 0; round < THREAD_ROUNDS + worker; round++)
        if (is_multiple(lane * SPACING + round))
          count_find(&sum, lane, round);
    assert_int_equal(c.sums[worker], sum);
  }
  end(&t);
}

// What stands in for the driver's launch: it gives `code` in place of launch number `failing`.
static struct {
  unsigned count, failing, added_microseconds;
  cl_int code;
} launches;

static cl_int CL_API_CALL faulty_launch(cl_command_queue queue, cl_kernel kernel,
                                        cl_uint dimensions, const size_t *offset,
                                        const size_t *size, const size_t *group, cl_uint waits,
                                        const cl_event *wait_list, cl_event *event) {
  if (++launches.count == launches.failing)
    return launches.code;
  usleep(launches.added_microseconds);
  return test_device.cl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size, group,
                                               waits, wait_list, event);
}

// Batches start at one round, so a thousand rounds take more than two launches.
static void expect_failure(cl_int code, const char *message) {
  trial t;
  begin(&t);
  t.device.cl.clEnqueueNDRangeKernel = faulty_launch;
  launches.count = 0;
  launches.failing = 3;
  launches.code = code;
  add_test(&t, multiple_term(&t), 0.125);
  load(&t, false);
  for (int call = 0; call < 2; call++) {
    uint64_t sum = 0;
    ur_diag diag = {0};
    ur_status status =
        ur_kernel_filter(t.kernel, (ur_kernel_call){t.starts, 1000}, count_find, &sum);
    assert_int_equal(ur_kernel_explain_failure(t.kernel, status, &diag), UR_ERR_SYSTEM);
    assert_non_null(strstr(diag.message, message));
  }
  end(&t);
}

TEST(a_failed_launch_ends_the_search_even_if_the_driver_is_silent) {
  expect_failure(CL_OUT_OF_RESOURCES, "failed to start a kernel (OpenCL error -5)");
  expect_failure(CL_SUCCESS, "ran only 0 of");
}

TEST(batches_grow_only_while_they_are_short) {
  trial t;
  begin(&t);
  t.device.cl.clEnqueueNDRangeKernel = faulty_launch;
  add_test(&t, multiple_term(&t), 0.125);
  load(&t, false);
  launches.count = launches.failing = 0;
  expect(&t, 2000, is_multiple, NULL);
  assert_in_range(launches.count, 7, 1000);
  launches.added_microseconds = 200000; // Each batch is then at most a quarter of the last.
  for (int call = 0; call < 2; call++) {
    launches.count = 0;
    expect(&t, 4, is_multiple, NULL);
  }
  assert_int_equal(launches.count, 4);
  launches.added_microseconds = 0;
  end(&t);
}

// The driver's leaks are overlooked, so what is taken from it is counted here.
static struct { int asked, failing, held; } buffers;

static cl_mem CL_API_CALL counted_create(cl_context context, cl_mem_flags flags, size_t size,
                                         void *host, cl_int *code) {
  *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (++buffers.asked == buffers.failing)
    return NULL;
  buffers.held++;
  return test_device.cl.clCreateBuffer(context, flags, size, host, code);
}

static cl_int CL_API_CALL counted_release(cl_mem buffer) {
  buffers.held--;
  return test_device.cl.clReleaseMemObject(buffer);
}

static ur_status load_and_run(trial *t, ur_diag *diag) {
  uint64_t sum = 0;
  assert_ok(ur_kernel_new_on_device(&t->kernel, &t->spec, &t->device, false, diag), diag);
  t->starts = test_calloc(ur_kernel_lanes(t->kernel), sizeof *t->starts);
  UR_TRY(ur_kernel_load(t->kernel, NULL, diag));
  ur_status status = ur_kernel_filter(t->kernel, (ur_kernel_call){t->starts, 9}, count_find, &sum);
  return ur_kernel_explain_failure(t->kernel, status, diag);
}

TEST(each_buffer_may_be_refused_and_none_is_kept) {
  ur_status status = UR_NO;
  for (buffers.failing = 1; status != UR_OK; buffers.failing++) {
    trial t;
    ur_diag diag = {0};
    begin(&t);
    t.device.cl.clCreateBuffer = counted_create;
    t.device.cl.clReleaseMemObject = counted_release;
    buffers.asked = 0;
    add_test(&t, multiple_term(&t), 0.125);
    status = load_and_run(&t, &diag);
    assert_int_equal(status, buffers.asked < buffers.failing ? UR_OK : UR_ERR_SYSTEM);
    assert_true(status == UR_OK || strstr(diag.message, "failed to allocate memory"));
    end(&t);
    assert_int_equal(buffers.held, 0);
  }
}

static cl_program CL_API_CALL garbled_create(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *code) {
  (void)count, (void)texts, (void)lengths;
  return test_device.cl.clCreateProgramWithSource(context, 1, &(const char *){"#error garbled"},
                                                  NULL, code);
}

TEST(a_driver_that_cannot_compile_is_quoted) {
  trial t;
  ur_diag diag = {0};
  begin(&t);
  t.device.cl.clCreateProgramWithSource = garbled_create;
  add_test(&t, multiple_term(&t), 0.125);
  assert_int_equal(load_and_run(&t, &diag), UR_ERR_SYSTEM);
  assert_non_null(strstr(diag.message, "failed to compile a kernel"));
  assert_non_null(strstr(diag.hint, "garbled"));
  end(&t);
}

static ur_status stop(void *context, unsigned lane, uint32_t round) {
  count_find(context, lane, round);
  return UR_ERR_CANCELLED;
}

TEST(a_call_that_is_ended_early_leaves_nothing_for_the_next) {
  trial t;
  begin(&t);
  add_test(&t, multiple_term(&t), 0.125);
  load(&t, false);
  uint64_t sum = 0;
  assert_int_equal(ur_kernel_filter(t.kernel, (ur_kernel_call){t.starts, 1000}, stop, &sum),
                   UR_ERR_CANCELLED);
  assert_int_equal(sum, 1);
  expect(&t, 100, is_multiple, NULL);
  end(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_full_report_loses_nothing),
      cmocka_unit_test(values_do_not_overwrite_what_was_put_in_place_of_misses),
      cmocka_unit_test(values_can_be_bytes),
      cmocka_unit_test(inputs_start_and_step_across_batches),
      cmocka_unit_test(a_lane_that_never_leaves_a_loop_is_reported),
      cmocka_unit_test(the_bits_of_a_nan_are_left_to_the_interpreter),
      cmocka_unit_test(a_product_is_rounded_before_it_is_added),
      cmocka_unit_test(tests_that_a_device_cannot_compute_exactly_are_left_out),
      cmocka_unit_test(what_an_inexact_step_or_loop_feeds_is_inexact),
      cmocka_unit_test(threads_share_a_kernel),
      cmocka_unit_test(a_failed_launch_ends_the_search_even_if_the_driver_is_silent),
      cmocka_unit_test(batches_grow_only_while_they_are_short),
      cmocka_unit_test(each_buffer_may_be_refused_and_none_is_kept),
      cmocka_unit_test(a_driver_that_cannot_compile_is_quoted),
      cmocka_unit_test(a_call_that_is_ended_early_leaves_nothing_for_the_next),
  };
  return cmocka_run_group_tests(tests, opencl_set_up, opencl_tear_down);
}
