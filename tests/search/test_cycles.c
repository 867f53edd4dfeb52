// Cycles, periods and earlier states, against a table of the step.
#include <stdio.h>

#include "search/states/states.h"
#include "stream/step.h"
#include "support/models.h"

#define NOWHERE UINT32_MAX

// The state is `a`, below `a_size`, and perhaps `b`, below `b_size`.
typedef struct {
  test_model model;
  ur_stream *stream;
  uint32_t b_size, count;
  uint32_t *next;   // NOWHERE if the step stops or leaves the states.
  uint32_t *length; // Of the cycle that a state lies on, or 0.
  uint32_t *leader; // One state for each cycle.
} subject;

static uint32_t number_of(const subject *it, const ur_value *cells) {
  ur_u128 number = it->b_size > 1 ? cells[0] * it->b_size + cells[1] : cells[0];
  return number < it->count ? (uint32_t)number : NOWHERE;
}

static void put(subject *it, uint32_t number) {
  it->model.machine.cells[0] = number / it->b_size;
  if (it->b_size > 1)
    it->model.machine.cells[1] = number % it->b_size;
}

static void mark_cycles(subject *it) {
  uint32_t *marks = calloc(it->count, sizeof *marks);
  for (uint32_t start = 0; start < it->count; start++) {
    uint32_t at = start, length = 1;
    for (; at != NOWHERE && !marks[at]; at = it->next[at])
      marks[at] = start + 1;
    if (at == NOWHERE || marks[at] != start + 1)
      continue;
    for (uint32_t x = it->next[at]; x != at; x = it->next[x])
      length++;
    for (uint32_t x = at; !it->length[x]; x = it->next[x]) {
      it->length[x] = length;
      it->leader[x] = at;
    }
  }
  free(marks);
}

// With no `step`, the table comes from the interpreter.
static void open_subject(subject *it, const char *text, uint32_t a_size, uint32_t b_size,
                         uint32_t (*step)(uint32_t)) {
  *it = (subject){.model = model_compile(text), .b_size = b_size, .count = a_size * b_size};
  ur_machine *machine = &it->model.machine;
  ur_diag diag;
  assert_ok(ur_stream_new(&it->stream, machine, machine->program->step, &diag), &diag);
  it->next = calloc(3 * (size_t)it->count, sizeof *it->next);
  it->length = it->next + it->count;
  it->leader = it->length + it->count;
  for (uint32_t i = 0; i < it->count; i++) {
    put(it, i);
    it->next[i] = step ? step(i)
                  : ur_eval(NULL, machine, machine->program->step, NULL) == UR_OK
                      ? number_of(it, machine->cells)
                      : NOWHERE;
  }
  mark_cycles(it);
}

static void close_subject(subject *it) {
  free(it->next);
  ur_stream_free(it->stream);
  model_free(&it->model);
}

// Each cycle is listed once, with its length, in order, and the counts agree.
static void check_list(subject *it, const ur_cycles *cycles) {
  bool *is_listed = calloc(it->count, sizeof *is_listed);
  uint64_t before = UINT64_MAX, listed_states = 0, counted_states = 0, states = 0;
  for (size_t i = 0; i < cycles->listed.count; i++) {
    uint32_t state = number_of(it, cycles->cells.items + i * cycles->program->state_end);
    uint64_t length = mpz_get_ui(cycles->lengths.items[cycles->listed.items[i]].length);
    assert_true(state != NOWHERE && length <= before && !is_listed[it->leader[state]]);
    assert_int_equal(length, it->length[state]);
    is_listed[it->leader[state]] = true;
    listed_states += before = length;
  }
  for (size_t i = 0; i < cycles->lengths.count; i++)
    counted_states +=
        mpz_get_ui(cycles->lengths.items[i].length) * mpz_get_ui(cycles->lengths.items[i].count);
  for (uint32_t i = 0; i < it->count; i++)
    states += it->length[i] != 0;
  assert_int_equal(listed_states, states);
  assert_int_equal(counted_states, states);
  assert_int_equal(mpz_get_ui(cycles->states), it->count);
  free(is_listed);
}

// Gives whether it was by algebra.
static bool check_cycles(subject *it, uint32_t start, bool must_walk) {
  uint32_t entry = start, tail = 0;
  for (; entry != NOWHERE && !it->length[entry]; entry = it->next[entry])
    tail++;
  put(it, start);
  ur_cycle_question question = {it->stream, &it->model.machine, entry != NOWHERE, must_walk, 2};
  ur_cycle_answer answer;
  ur_diag diag;
  assert_ok(ur_find_cycles(&answer, &question, 1 << 21, &diag), &diag);
  check_list(it, &answer.cycles);
  if (entry != NOWHERE) {
    assert_int_equal(mpz_get_ui(answer.period), it->length[entry]);
    assert_int_equal(answer.tail, tail);
  }
  bool has_walked = answer.has_walked;
  ur_cycle_answer_release(&answer);
  return !has_walked;
}

static uint32_t after(const subject *it, uint32_t state, uint64_t steps) {
  while (steps-- && state != NOWHERE)
    state = it->next[state];
  return state;
}

static ur_states earlier(subject *it, uint32_t target, ur_u128 steps) {
  ur_states states;
  ur_diag diag;
  put(it, target);
  assert_ok(ur_find_earlier(&states, it->stream, &it->model.machine, steps, 2, &diag), &diag);
  return states;
}

static void check_earlier(subject *it, uint32_t start, unsigned steps) {
  while (after(it, start, steps) == NOWHERE)
    start++;
  uint32_t target = after(it, start, steps);
  ur_states states = earlier(it, target, steps);
  bool *leads = calloc(2 * (size_t)it->count, sizeof *leads), *now = leads;
  now[target] = true;
  for (unsigned i = 0; i < steps; i++) {
    bool *sooner = now == leads ? leads + it->count : leads;
    for (uint32_t x = 0; x < it->count; x++)
      sooner[x] = it->next[x] != NOWHERE && now[it->next[x]];
    now = sooner;
  }
  size_t found = 0;
  for (uint32_t x = 0; x < it->count; x++)
    if (now[x]) {
      assert_true(found < states.count);
      assert_int_equal(number_of(it, states.cells + found++ * it->model.program->state_end), x);
    }
  assert_int_equal(found, states.count);
  free(leads);
  free(states.cells);
}

static unsigned below(test_random *random, unsigned bound) {
  return (unsigned)random_below(random, bound);
}

TEST(affine_steps_by_algebra) {
  static const unsigned moduli[] = {2, 4, 8, 9, 16, 27, 36, 64, 81, 97, 100, 125, 210, 256, 360};
  test_random random = {1};
  unsigned by_algebra = 0;
  for (unsigned i = 0; i < 1000; i++) {
    unsigned m = moduli[below(&random, UR_COUNT_OF(moduli))], n = 2 + below(&random, 17);
    char text[256];
    int length =
        snprintf(text, sizeof text, "state u32 a in 0..%u; void one() { a = (a * %u + %u) %% %u; }",
                 m - 1, below(&random, m), i % 3 ? below(&random, m) : 0, m);
    snprintf(text + length, sizeof text - (size_t)length,
             i % 2 ? "state u32 b in 0..%u; void step() { one(); b = (b * %u + %u) %% %u; }"
                   : "void step() { one(); }",
             n - 1, below(&random, n), below(&random, n), n);
    subject it;
    open_subject(&it, text, m, i % 2 ? n : 1, NULL);
    // A cell that the step leaves alone counts as a constant.
    if (ur_stream_step(it.stream)->moving_state == 1 + i % 2)
      by_algebra += check_cycles(&it, below(&random, it.count), false);
    close_subject(&it);
  }
  assert_true(by_algebra > 700);
}

TEST(small_steps_by_walking) {
  test_random random = {2};
  for (unsigned i = 0; i < 100; i++) {
    unsigned m = 2 + below(&random, 300), n = 2 + below(&random, 12);
    char text[256];
    snprintf(text, sizeof text,
             "state u16 a in 0..%u; state u8 b in 0..%u; void step() { a = (a * a + b * %u + 7 / "
             "(a ^ %u)) %% %u; b = (b + a %% 5 + 1) %% %u; }",
             m - 1, n - 1, below(&random, m), below(&random, 2 * m), m + i % 2, n);
    subject it;
    open_subject(&it, text, m, n, NULL);
    check_cycles(&it, below(&random, it.count), true);
    close_subject(&it);
  }
}

enum { LARGE = 1 << 21, LARGE_A = 2900, LARGE_B = 390 };

static uint32_t shuffle(uint32_t a) {
  a = (a * 747796405 + 1) % LARGE;
  return a ^ a >> 13;
}

TEST(a_permutation_on_kernels) {
  subject it;
  open_subject(&it, "state u32 a : 21; void step() { a = a * 747796405 + 1; a ^= a >> 13; }", LARGE,
               1, shuffle);
  check_cycles(&it, 5, true);
  ur_states states = earlier(&it, after(&it, 5, 1000), ((ur_u128)it.length[5] << 70) + 1000);
  assert_int_equal(states.count, 1);
  assert_int_equal(states.cells[0], 5);
  free(states.cells);
  close_subject(&it);
}

static bool stop_the_walk(void *context, const ur_work *work) {
  (void)context;
  return strcmp(work->task, "walking every state") != 0;
}

TEST(a_walk_is_cancelled_while_other_workers_are_busy) {
  test_model model = model_compile("state u32 a; void step() { a = a * 5 + 1; a ^= a >> 13; }");
  ur_stream *stream;
  ur_cycle_answer answer;
  ur_diag diag;
  assert_ok(ur_stream_new(&stream, &model.machine, model.program->step, &diag), &diag);
  model.machine.host = &(ur_host){.proceed = stop_the_walk};
  ur_cycle_question question = {.stream = stream, .machine = &model.machine, .threads = 4};
  assert_int_equal(ur_find_cycles(&answer, &question, 1, &diag), UR_ERR_CANCELLED);
  assert_string_equal(diag.message, "interrupted");
  ur_cycle_answer_release(&answer);
  ur_stream_free(stream);
  model_free(&model);
}

static uint32_t scramble(uint32_t number) {
  uint32_t a = number / LARGE_B, b = number % LARGE_B;
  if (a == 77 && b < 9)
    return NOWHERE;
  if (a >= 2000) // Many short cycles.
    return a * LARGE_B + (b + a % 50 * 30) % LARGE_B;
  return (a * a + b * 31 + a / 3) % 2001 * LARGE_B + (b * b + a + b / 7) % LARGE_B;
}

TEST(tails_stops_and_short_cycles_on_kernels) {
  subject it;
  open_subject(&it,
               "state int a in 0..2899; state u16 b in 0..389; void step() {"
               "  int x = a, y = b / (a != 77 || b >= 9);"
               "  if (a >= 2000) { b = (y + a % 50 * 30) % 390; return; }"
               "  a = (x * x + y * 31 + x / 3) % 2001; b = (y * y + x + y / 7) % 390; }",
               LARGE_A, LARGE_B, scramble);
  check_cycles(&it, 12345, true);
  check_earlier(&it, 999, 1);
  check_earlier(&it, 4321, 18);
  close_subject(&it);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(affine_steps_by_algebra),
      cmocka_unit_test(small_steps_by_walking),
      cmocka_unit_test(a_permutation_on_kernels),
      cmocka_unit_test(a_walk_is_cancelled_while_other_workers_are_busy),
      cmocka_unit_test(tails_stops_and_short_cycles_on_kernels),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
