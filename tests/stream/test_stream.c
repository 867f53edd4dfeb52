// Streams of generators as people write them, against plain stepping and brute force.
#include <stdio.h>

#include "base/list.h"
#include "stream/stream.h"
#include "support/models.h"

enum { MAX_CELLS = 8 };

typedef struct {
  test_model model;
  ur_stream *stream;
  ur_value *cells;
  size_t state_size; // In bytes.
} generator;

static void open_generator(generator *out, const char *text) {
  out->model = model_compile(text);
  ur_diag diag;
  const ur_program *program = out->model.program;
  assert_true(program->global_end <= MAX_CELLS);
  assert_ok(ur_stream_new(&out->stream, &out->model.machine, program->step, &diag), &diag);
  out->cells = out->model.machine.cells;
  out->state_size = program->state_end * sizeof(ur_value);
}

static void close_generator(generator *it) {
  ur_stream_free(it->stream);
  model_free(&it->model);
}

static ur_status step_plainly(generator *it, unsigned steps) {
  for (unsigned i = 0; i < steps; i++)
    UR_TRY(ur_eval(NULL, &it->model.machine, it->model.program->step, NULL));
  return UR_OK;
}

static void advance(generator *it, ur_u128 steps) {
  ur_diag diag;
  assert_ok(ur_stream_advance(it->stream, &it->model.machine, steps, &diag), &diag);
}

static ur_states rewind_by(generator *it, ur_u128 steps) {
  ur_states states;
  ur_diag diag;
  assert_ok(ur_stream_rewind(&states, it->stream, &it->model.machine, steps, &diag), &diag);
  return states;
}

// Globals must agree too, and so must an error.
static void check_advance(generator *it, unsigned steps, const char *text) {
  size_t size = it->model.program->global_end * sizeof(ur_value);
  ur_value start[MAX_CELLS];
  ur_value expected[MAX_CELLS];
  memcpy(start, it->cells, size);
  ur_status status = step_plainly(it, steps);
  memcpy(expected, it->cells, size);
  memcpy(it->cells, start, size);
  if (ur_stream_advance(it->stream, &it->model.machine, steps, NULL) != status ||
      (status == UR_OK && memcmp(it->cells, expected, size) != 0))
    fail_msg("%u steps from %llu differ in: %s", steps, (unsigned long long)start[0], text);
}

static void check_any_states(generator *it, test_random *random, const char *text) {
  const ur_program *program = it->model.program;
  for (unsigned round = 0; round < 60; round++) {
    for (uint32_t i = 0; i < program->state_end; i++) {
      unsigned bits = program->cell_types[i].bits;
      const ur_value edges[] = {0, ur_mask(bits), ur_mask(bits - 1), ur_mask(bits - 1) - 1};
      ur_value any = random_u128(random) & ur_mask(bits) >> random_below(random, bits);
      it->cells[i] = round < UR_COUNT_OF(edges) ? edges[round] & ur_mask(bits) : any;
    }
    check_advance(it, (unsigned)random_below(random, 200), text);
  }
}

// A jump too long for plain steps must be undone by a rewind, and measured by a distance.
static void check_round_trip(generator *it) {
  const ur_u128 steps = (ur_u128)1000000007 * 1000000007;
  for (uint32_t i = 0; i < it->model.program->state_end; i++)
    it->cells[i] = 1;
  assert_int_equal(step_plainly(it, 2), UR_OK);
  ur_value start[MAX_CELLS];
  ur_value end[MAX_CELLS];
  memcpy(start, it->cells, it->state_size);
  advance(it, steps);
  memcpy(end, it->cells, it->state_size);
  ur_states states = rewind_by(it, steps);
  assert_int_equal(states.count, 1);
  assert_memory_equal(states.cells, start, it->state_size);
  free(states.cells);
  memcpy(it->cells, start, it->state_size);
  ur_u128 distance;
  ur_diag diag;
  assert_ok(ur_stream_distance(&distance, it->stream, &it->model.machine, end, &diag), &diag);
  assert_true(distance <= steps);
  advance(it, distance);
  assert_memory_equal(it->cells, end, it->state_size);
}

#define MINSTD "affine modulo 2147483647: s = 16807 * s"
#define BORLAND "affine modulo 2^32: s = 22695477 * s + 1"

static const struct {
  const char *state, *step, *description;
} spellings[] = {
    {"state u32 s;", "s = s * 22695477 + 1;", BORLAND},
    {"state int s;", "s = (int)((long)s * 22695477 + 1);", BORLAND},
    {"state u64 s;", "s = (u32)(s * 22695477 + 1);", BORLAND},
    {"state u64 s;", "s = (s * 22695477 + 1) % 4294967296;", BORLAND},
    {"state u32 s; u32 a = 22695477;", "s = s * a + 1;", BORLAND},
    {"state u32 s; param u32 a = 22695477;", "s = s * a + 1;", BORLAND},
    {"state u32 s; int calls;", "s = s * 22695477 + 1; calls++;", BORLAND},
    {"state u32 s; int last;", "s = s * 22695477 + 1; last = s >> 16;", BORLAND},
    {"state u32 s;",
     "u32 lo = s & 0xffff, hi = s >> 16, p = lo * 0x4e35 + 1;"
     "s = (hi * 0x4e35 + lo * 0x15a + (p >> 16)) << 16 | p & 0xffff;",
     BORLAND},
    {"state u32 s;",
     "u16 lo = s, hi = s >> 16; u32 p = (u32)lo * 0x4e35 + 1;"
     "hi = hi * 0x4e35 + lo * 0x15a + (u16)(p >> 16); lo = p; s = ((u32)hi << 16) + lo;",
     BORLAND},
    {"dialect c16; state long s;",
     "unsigned lo = s, hi = s >> 16; unsigned long p = (unsigned long)lo * 0x4e35;"
     "hi = hi * 0x4e35 + lo * 0x15a + (unsigned)(p >> 16);"
     "s = ((long)hi << 16 | (unsigned)p) + 1;",
     BORLAND},
    {"state u64 s;", "s = (s * 0x5deece66d + 11) & 0xffffffffffff;",
     "affine modulo 2^48: s = 25214903917 * s + 11"},
    {"state u64 s;", "s = (s * 0x5deece66d + 11) << 16 >> 16;",
     "affine modulo 2^48: s = 25214903917 * s + 11"},
    {"state u128 s;", "s = s * 0xda942042e4dd58b5 + 1;",
     "affine modulo 2^128: s = 15750249268501108917 * s + 1"},
    {"state u16 s;", "s = (s << 2) + s + 1;", "affine modulo 2^16: s = 5 * s + 1"},
    {"state u8 s;", "s = ~(s - (s << 3));", "affine modulo 2^8: s = 7 * s + 255"},
    {"state u32 s;", "for (int i = 0; i < 3; i++) s = s * 5 + 1 & 0x7fffffff;",
     "affine modulo 2^31: s = 125 * s + 31"},
    {"state u32 s;", "s = (u64)s * 16807 % 2147483647;", MINSTD},
    {"state long s;", "s = s * 16807 % 2147483647;", MINSTD},
    {"state long s;", "assert(s != 0); s = s * 16807 % 2147483647;", MINSTD},
    {"state u32 s;", "u64 p = (u64)s * 16807; s = p - p / 2147483647 * 2147483647;", MINSTD},
    {"state int s;", "s = 16807 * (s % 127773) - 2836 * (s / 127773); if (s < 0) s += 2147483647;",
     MINSTD},
    {"state int s;",
     "int t = 16807 * (s % 127773) - 2836 * (s / 127773); s = t > 0 ? t : t + 2147483647;", MINSTD},
    {"state long s;",
     "long k = s / 127773; s = 16807 * (s - k * 127773) - 2836 * k; if (s < 0) s += 2147483647;",
     MINSTD},
    {"state int s;",
     "int k = s / 127773; s = 16807 * (s - k * 127773) - 2836 * k; if (s < 0) s += 2147483647;",
     MINSTD},
    {"state u32 s;",
     "s = s % 127773 * 16807 + s / 127773 * -2836; if ((int)s < 0) s += 0x7fffffff;", MINSTD},
    {"state int s;", "s = s * 16807 + s / 127773 * -0x7fffffff; if (s < 0) s += 0x7fffffff;",
     MINSTD},
    {"state int s;",
     "int t = 16807 * (s % 127773) - 2836 * (s / 127773); s = t + (t >> 31 & 0x7fffffff);", MINSTD},
    {"state u32 s;",
     "u64 p = (u64)s * 16807; s = (p & 0x7fffffff) + (p >> 31);"
     "if (s >= 0x7fffffff) s -= 0x7fffffff;",
     MINSTD},
    {"state u32 s;",
     "u64 p = (u64)s * 16807; u32 x = (p & 0x7fffffff) + (p >> 31);"
     "s = (x & 0x7fffffff) + (x >> 31);",
     MINSTD},
    {"state u32 s;",
     "u32 lo = 16807 * (s & 0xffff), hi = 16807 * (s >> 16);"
     "lo += (hi & 0x7fff) << 16; lo += hi >> 15; if (lo > 0x7fffffff) lo -= 0x7fffffff; s = lo;",
     MINSTD},
    {"state u32 s;",
     "u64 p = (u64)s * 16807; s = (p & 0x7fffffff) + (p >> 31);"
     "if (s & 0x80000000) s = (s & 0x7fffffff) + 1;",
     MINSTD},
    {"state u64 s;", "s = (u128)s * 0xfffffffffffffffb % 0xffffffffffffffff;",
     "affine modulo 18446744073709551615: s = 18446744073709551611 * s"},
    {"state int s;", "s = (s * 9301 + 49297) % 233280;",
     "no known structure"}, // The product overflows.
    {"state long s;", "s = (s * 9301 + 49297) % 233280;",
     "affine modulo 233280: s = 9301 * s + 49297"},
    {"state int a; state int b; state int c;",
     "a = a * 171 % 30269; b = b * 172 % 30307; c = c * 170 % 30323;",
     "affine modulo 30269: a = 171 * a; modulo 30307: b = 172 * b; modulo 30323: c = 170 * c"},
    {"state int i;", "if (++i == 100) i = 0;", "affine modulo 100: i = i + 1"},
    {"state u8 i;", "i = i >= 54 ? 0 : i + 1;", "affine modulo 55: i = i + 1"},
    {"state u32 s[2];", "s[1] += 7;", "affine modulo 2^32: s[1] = s[1] + 7"},
    {"state u64 s; state u64 inc = 3;", "s = s * 5 + (inc | 1);",
     "affine modulo 2^64: s = 5 * s + 3, where inc is 3"},
    {"state u32 s;", "s ^= s << 13; s ^= s >> 17; s ^= s << 5;", "linear over GF(2) in 32 bits"},
    {"state u32 a; state u32 b;", "u32 sum = a + b; a = b; b = sum;", "no known structure"},
    {"state u32 s; u32 carry;", "s = s * 5 + carry; carry++;", "no known structure"},
    {"state u8 s;", "s = s * 5 + 1; assert(s != 77);", "no known structure"},
    {"state u8 s; int quotient;", "s += 3; quotient = 100 / s;", "no known structure"},
};

TEST(reads_each_spelling_and_moves_as_the_interpreter_does) {
  test_random random = {1};
  unsigned misread = 0;
  for (size_t i = 0; i < UR_COUNT_OF(spellings); i++) {
    char text[512];
    snprintf(text, sizeof text, "%s void step() { %s }", spellings[i].state, spellings[i].step);
    generator it;
    open_generator(&it, text);
    const char *description = ur_stream_describe(it.stream);
    if (strcmp(description, spellings[i].description) != 0) {
      print_error("%s\n  is read as: %s\n", text, description);
      misread++;
    }
    check_any_states(&it, &random, text);
    if (strstr(description, "affine"))
      check_round_trip(&it);
    close_generator(&it);
  }
  assert_int_equal(misread, 0);
}

static void check_rewind(generator *it, unsigned size, unsigned steps, const char *text) {
  ur_value target = it->cells[0];
  ur_states states = rewind_by(it, steps);
  assert_true(it->cells[0] == target);
  size_t found = 0;
  for (unsigned start = 0; start < size; start++) {
    it->cells[0] = start;
    if (step_plainly(it, steps) == UR_OK && it->cells[0] == target &&
        (found == states.count || states.cells[found++] != start))
      fail_msg("%u steps back from %u miss %u in: %s", steps, (unsigned)target, start, text);
  }
  assert_int_equal(found, states.count);
  free(states.cells);
}

static void check_distance(generator *it, ur_value target, const char *text) {
  ur_u128 distance = 0;
  ur_status status = ur_stream_distance(&distance, it->stream, &it->model.machine, &target, NULL);
  ur_status expected = UR_OK;
  unsigned steps = 0;
  while (expected == UR_OK && it->cells[0] != target)
    expected = ++steps > 256 ? UR_NO : step_plainly(it, 1);
  if (status != expected || (status == UR_OK && distance != steps))
    fail_msg("the distance to %u is wrong in: %s", (unsigned)target, text);
}

TEST(small_generators_agree_with_brute_force) {
  static const char *const endings[] = {"", "s ^= s >> 3;", "assert(s != 9);", "s += 2;"};
  test_random random = {2};
  for (unsigned round = 0; round < 300; round++) {
    unsigned m = round % 3 ? 2 + (unsigned)random_below(&random, 250) : 2U << round % 8;
    unsigned size = round % 2 ? m : 1 + (unsigned)random_below(&random, 256);
    unsigned a = (unsigned)random_below(&random, m);
    unsigned c = round % 5 ? (unsigned)random_below(&random, m) : 0;
    char text[256];
    snprintf(text, sizeof text, "state u8 s in 0..%u; void step() { s = (s * %u + %u) %% %u; %s }",
             size - 1, a, c, m, endings[round < 150 ? 0 : random_below(&random, 4)]);
    generator it;
    open_generator(&it, text);
    for (unsigned i = 0; i < 6; i++) {
      it.cells[0] = random_below(&random, size);
      check_advance(&it, (unsigned)random_below(&random, 600), text);
      check_rewind(&it, size, 1 + (unsigned)random_below(&random, 12), text);
      it.cells[0] = random_below(&random, size);
      check_distance(&it, random_below(&random, m + 1) & 255, text);
    }
    close_generator(&it);
  }
}

TEST(a_rewind_leaves_out_bits_that_the_step_never_sets) {
  generator it;
  open_generator(&it, "state u32 s; void step() { s = s * 6 + 1 & 0xff; }");
  it.cells[0] = 7;
  ur_states states = rewind_by(&it, 1);
  assert_true(states.count == 2 && states.cells[0] == 1 && states.cells[1] == 129);
  free(states.cells);
  it.cells[0] = 0x107;
  assert_int_equal(rewind_by(&it, 1).count, 0);
  close_generator(&it);
}

TEST(a_short_cycle_needs_no_structure) {
  generator it;
  open_generator(&it, "state u8 s = 1; void step() { s = s >> 1 ^ (s & 1 ? 0xb8 : 0); }");
  ur_u128 turns = (ur_u128)255 << 100;
  advance(&it, turns + 1);
  assert_true(it.cells[0] == 0xb8);
  ur_states states = rewind_by(&it, turns + 1);
  assert_true(states.count == 1 && states.cells[0] == 1);
  free(states.cells);
  close_generator(&it);
}

TEST(follows_a_global_that_changes_between_moves) {
  const char *text = "state u32 s; u32 a = 5; void step() { s = s * a + 1; }";
  generator it;
  open_generator(&it, text);
  it.cells[1] = 9;
  check_advance(&it, 100, text);
  check_round_trip(&it);
  close_generator(&it);
}

static void check_rewind_is_refused(const char *text, const char *message) {
  generator it;
  open_generator(&it, text);
  ur_states states;
  ur_diag diag;
  assert_int_equal(ur_stream_rewind(&states, it.stream, &it.model.machine, 40, &diag),
                   UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, message));
  close_generator(&it);
}

TEST(says_why_it_cannot_rewind) {
  check_rewind_is_refused("state u64 s; void step() { s *= 2; }", "loses information");
  check_rewind_is_refused("state u32 s; void step() { s ^= s * s >> 1; }", "states to try");
  check_rewind_is_refused("state u8 s; u8 g; void step() { s += g++; }", "'g'");
}

static bool cancel(void *context, const ur_work *work) {
  (void)context;
  (void)work;
  return false;
}

TEST(a_long_walk_is_refused_or_cancelled_and_changes_nothing) {
  generator it;
  open_generator(&it, "state u64 s = 1; void step() { s += s * s | 5; }");
  ur_machine *machine = &it.model.machine;
  ur_diag diag;
  assert_int_equal(ur_stream_advance(it.stream, machine, (ur_u128)1 << 60, &diag), UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, "cannot be jumped"));
  const ur_host host = {.proceed = cancel};
  machine->host = &host;
  ur_u128 distance;
  const ur_value target = 2;
  assert_int_equal(ur_stream_distance(&distance, it.stream, machine, &target, &diag),
                   UR_ERR_CANCELLED);
  assert_true(it.cells[0] == 1);
  ur_affine map;
  ur_u128 modulus;
  assert_int_equal(ur_stream_affine(&map, &modulus, it.stream, &diag), UR_ERR_INPUT);
  close_generator(&it);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reads_each_spelling_and_moves_as_the_interpreter_does),
      cmocka_unit_test(small_generators_agree_with_brute_force),
      cmocka_unit_test(a_rewind_leaves_out_bits_that_the_step_never_sets),
      cmocka_unit_test(a_short_cycle_needs_no_structure),
      cmocka_unit_test(follows_a_global_that_changes_between_moves),
      cmocka_unit_test(says_why_it_cannot_rewind),
      cmocka_unit_test(a_long_walk_is_refused_or_cancelled_and_changes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
