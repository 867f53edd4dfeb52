// Steps that are linear over GF(2), against plain stepping, brute force and published jumps.
#include <stdio.h>

#include "stream/gf2/lap.h"
#include "support/models.h"

enum { MAX_CELLS = 640 };

typedef struct {
  ur_value cells[MAX_CELLS];
} snapshot;

typedef struct {
  test_model model;
  const char *name;
  ur_stream *stream;
  ur_step step;
  void *lap;
  size_t size; // Of the state, in bytes.
} generator;

static void open_generator(generator *out, test_model model, const char *name) {
  *out = (generator){.model = model, .name = name};
  ur_diag diag;
  const ur_program *program = model.program;
  assert_true(program->global_end <= MAX_CELLS);
  assert_ok(ur_stream_new(&out->stream, &out->model.machine, program->step, &diag), &diag);
  assert_ok(ur_step_init(&out->step, &out->model.machine, program->step, &diag), &diag);
  void *lap;
  if (ur_lap_read(&lap, &out->step, &diag) != UR_OK)
    fail_msg("not read as linear: %s", name);
  out->lap = lap;
  out->size = program->state_end * sizeof(ur_value);
}

static void close_generator(generator *it) {
  ur_lap_free(it->lap);
  ur_step_release(&it->step);
  ur_stream_free(it->stream);
  model_free(&it->model);
}

static snapshot save(const generator *it) {
  snapshot state = {0};
  memcpy(state.cells, it->model.machine.cells, it->size);
  return state;
}

static void restore(generator *it, const ur_value *cells) {
  memcpy(it->model.machine.cells, cells, it->size);
}

static bool is_at(const generator *it, const ur_value *cells) {
  return !memcmp(it->model.machine.cells, cells, it->size);
}

static void step_plainly(generator *it, size_t steps) {
  for (size_t i = 0; i < steps; i++)
    assert_int_equal(ur_eval(NULL, &it->model.machine, it->model.program->step, NULL), UR_OK);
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

static ur_status distance_to(ur_u128 *out, generator *it, const ur_value *target, ur_diag *diag) {
  return ur_stream_distance(out, it->stream, &it->model.machine, target, diag);
}

static void scramble(generator *it, test_random *random) {
  const ur_lap *lap = it->lap;
  for (size_t i = 0; i < lap->words.count; i++)
    it->model.machine.cells[lap->words.items[i].address] =
        random_u128(random) & lap->words.items[i].mask;
  step_plainly(it, 2 * lap->places.count + random_below(random, lap->places.count));
}

static void check_advance(generator *it, size_t steps) {
  snapshot start = save(it);
  step_plainly(it, steps);
  snapshot end = save(it);
  restore(it, start.cells);
  advance(it, steps);
  if (!is_at(it, end.cells))
    fail_msg("%zu steps differ in: %s", steps, it->name);
}

static void check_rewind(generator *it, ur_u128 steps) {
  snapshot start = save(it);
  advance(it, steps);
  ur_states states = rewind_by(it, steps);
  size_t found = 0;
  for (size_t i = 0; i < states.count; i++)
    found += !memcmp(states.cells + i * it->model.program->state_end, start.cells, it->size);
  if (found != 1)
    fail_msg("the start is not among %zu earlier states in: %s", states.count, it->name);
  free(states.cells);
}

static void check_distance(generator *it, ur_u128 steps) {
  snapshot start = save(it);
  advance(it, steps);
  snapshot end = save(it);
  restore(it, start.cells);
  ur_u128 distance;
  ur_diag diag;
  assert_ok(distance_to(&distance, it, end.cells, &diag), &diag);
  assert_true(distance <= steps);
  advance(it, distance);
  assert_true(is_at(it, end.cells));
}

#define XORSHIFT32 "s ^= s << 13; s ^= s >> 17; s ^= s << 5;"

static const struct {
  const char *text, *description;
} spellings[] = {
    {"state u32 s; void step() {" XORSHIFT32 "}", "linear over GF(2) in 32 bits"},
    {"state long s; void step() { s ^= s << 21; s ^= (u64)s >> 35; s ^= s << 4; }",
     "linear over GF(2) in 64 bits"},
    {"state u16 s; void step() { s = s >> 1 ^ (-(s & 1) & 0xB400); }",
     "linear over GF(2) in 16 bits"},
    {"state u32 s; void step() { s = s >> 1 | ((s ^ s >> 2 ^ s >> 3 ^ s >> 5) & 1) << 15; }",
     "linear over GF(2) in 16 bits"},
    {"state u16 s in 1..32767; void step() { s = (s << 1 | (s >> 14 ^ s >> 13) & 1) & 32767; }",
     "linear over GF(2) in 15 bits"},
    {"state u8 s; void step() { s = s << 1 | ~(s >> 7 ^ s >> 5 ^ s >> 4 ^ s >> 3) & 1; }",
     "affine over GF(2) in 8 bits"},
    {"state u128 s; void step() { if (s >> 127) s = s << 1 ^ 0x87; else s <<= 1; }",
     "linear over GF(2) in 128 bits"},
    {"state u32 s; state u32 d; int calls; void step() {" XORSHIFT32 "d += 362437; calls++; }",
     "linear over GF(2) in 32 bits, beside the counter d"},
    {"state u32 r[16]; state u32 at; void step() {" // WELL512
     "u32 a = r[at], c = r[(at + 13) & 15], b = a ^ c ^ a << 16 ^ c << 15;"
     "c = r[(at + 9) & 15]; c ^= c >> 11; a = r[at] = b ^ c;"
     "u32 d = a ^ (a << 5 & 0xDA442D24); at = (at + 15) & 15; a = r[at];"
     "r[at] = a ^ b ^ d ^ a << 2 ^ b << 18 ^ c << 28; }",
     "linear over GF(2) in 512 bits, as at goes a lap of 16 steps"},
};

TEST(spellings_are_read_and_moved_along) {
  test_random random = {1};
  for (size_t i = 0; i < UR_COUNT_OF(spellings); i++) {
    generator it;
    open_generator(&it, model_compile(spellings[i].text), spellings[i].text);
    assert_string_equal(ur_stream_describe(it.stream), spellings[i].description);
    scramble(&it, &random);
    check_advance(&it, 40000);
    check_rewind(&it, 1001);
    check_distance(&it, 100003);
    close_generator(&it);
  }
}

TEST(library_generators_move_far) {
  const char *names[] = {
      "xoroshiro128plus", "xoroshiro64star", "xoshiro256plus", "taus88", "luajit", "unity", "v8"};
  test_random random = {2};
  for (size_t i = 0; i < UR_COUNT_OF(names); i++) {
    generator it;
    open_generator(&it, model_load(names[i]), names[i]);
    scramble(&it, &random);
    check_advance(&it, 40000 + random_below(&random, 100));
    check_rewind(&it, random_u128(&random));
    check_distance(&it, random_below(&random, 100000));
    close_generator(&it);
  }
}

TEST(long_distances_are_logarithms) {
  const char *names[] = {"xoroshiro64star", "taus88"};
  test_random random = {3};
  for (size_t i = 0; i < UR_COUNT_OF(names); i++) {
    generator it;
    open_generator(&it, model_load(names[i]), names[i]);
    scramble(&it, &random);
    check_distance(&it, random_u128(&random));
    close_generator(&it);
  }
}

TEST(a_twister_jumps_and_goes_back_along_its_cycle) {
  generator it;
  open_generator(&it, model_load("mt19937"), "mt19937");
  // From libstdc++ 12: std::mt19937 g(1); g.discard(100000000); printf("%lu", g());
  model_eval(&it.model, "seed(1)");
  advance(&it, 100000000);
  assert_int_equal(model_integer(&it.model, "next()"), 3051281137);
  test_random random = {4};
  scramble(&it, &random);
  check_advance(&it, 5000);
  check_rewind(&it, 1);
  check_rewind(&it, (ur_u128)1 << 100);
  close_generator(&it);
}

// The JUMP constants of Blackman and Vigna's reference code, at prng.di.unimi.it.
static const struct {
  const char *name;
  unsigned log_steps, bits;
  uint64_t polynomial[4];
} published[] = {
    {"xoroshiro128plus", 64, 128, {0xdf900294d8f554a5, 0x170865df4b3201fc}},
    {"xoroshiro128plusplus", 64, 128, {0x2bd7a6a6e99c2ddc, 0x0992ccaf6a6fca05}},
    {"xoshiro128plus", 64, 128, {0xf542d2d38764000b, 0x77f2db5b6fa035c3}},
    {"xoshiro256plus",
     128,
     256,
     {0x180ec6d33cfd0aba, 0xd5a61266f0c9392c, 0xa9582618e03fc9aa, 0x39abdc4529b1661c}},
};

TEST(jumps_agree_with_published_polynomials) {
  test_random random = {5};
  for (size_t i = 0; i < UR_COUNT_OF(published); i++) {
    generator it;
    open_generator(&it, model_load(published[i].name), published[i].name);
    scramble(&it, &random);
    snapshot start = save(&it);
    snapshot sum = {0};
    for (unsigned bit = 0; bit < published[i].bits; bit++, step_plainly(&it, 1))
      for (size_t j = 0; ur_row_bit(published[i].polynomial, bit) && j < 4; j++)
        sum.cells[j] ^= save(&it).cells[j];
    restore(&it, start.cells);
    advance(&it, (ur_u128)1 << (published[i].log_steps - 1));
    advance(&it, (ur_u128)1 << (published[i].log_steps - 1));
    assert_true(is_at(&it, sum.cells));
    close_generator(&it);
  }
}

// A small generator: four bits in each of a and b, and one of up to three places.
typedef struct {
  generator it;
  unsigned count;
  unsigned next[256 * 3];
} small;

static snapshot small_state(unsigned number) {
  return (snapshot){{number >> 4 & 15, number & 15, number >> 8}};
}

static unsigned small_number(const ur_value *cells) {
  return (unsigned)(cells[0] << 4 | cells[1] | cells[2] << 8);
}

static void put_mixing(ur_buf *text, test_random *random) {
  for (uint64_t n = 1 + random_below(random, 3); n--;)
    for (const char *to = "ab"; *to; to++)
      ur_buf_printf(text, "%c %s (%c %s %u & %u) ^ %u; ", *to, random_below(random, 6) ? "^=" : "=",
                    "ab"[random_below(random, 2)], random_below(random, 2) ? "<<" : ">>",
                    (unsigned)random_below(random, 3), (unsigned)(15 & ~random_below(random, 3)),
                    random_below(random, 5) ? 0U : 5U);
}

static void check_small_rewind(small *s, unsigned target, unsigned steps) {
  restore(&s->it, small_state(target).cells);
  ur_states states = rewind_by(&s->it, steps);
  size_t found = 0;
  for (unsigned from = 0; from < s->count; from++) {
    unsigned at = from;
    for (unsigned i = 0; i < steps; i++)
      at = s->next[at];
    if (at == target && (found == states.count || small_number(states.cells + 3 * found++) != from))
      fail_msg("%u is missing, %u steps before %u in: %s", from, steps, target, s->it.name);
  }
  if (found != states.count)
    fail_msg("too many states %u steps before %u in: %s", steps, target, s->it.name);
  free(states.cells);
}

static void check_small_orbit(small *s, unsigned start, test_random *random) {
  unsigned reached[256 * 3] = {0}; // Steps, plus 1.
  unsigned visited = 0;
  unsigned at = start;
  for (; !reached[at]; at = s->next[at])
    reached[at] = ++visited;
  restore(&s->it, small_state(start).cells);
  mpz_t length;
  mpz_init(length);
  uint64_t tail;
  assert_int_equal(ur_lap_period(length, &tail, s->it.lap, s->it.model.machine.cells, NULL, NULL),
                   UR_OK);
  if (tail != reached[at] - 1 || mpz_get_ui(length) != visited - tail)
    fail_msg("wrong period from %u, %s: %s", start, ur_stream_describe(s->it.stream), s->it.name);
  mpz_clear(length);
  for (unsigned target = 0; target < s->count; target++) {
    if (random_below(random, reached[target] ? 1 + visited / 8 : s->count / 8))
      continue;
    ur_u128 distance;
    ur_status status = distance_to(&distance, &s->it, small_state(target).cells, NULL);
    if (reached[target] ? status != UR_OK || distance != reached[target] - 1 : status != UR_NO)
      fail_msg("wrong distance from %u to %u in: %s", start, target, s->it.name);
  }
}

static void write_small(ur_buf *text, unsigned places, test_random *random) {
  ur_buf_printf(text, "state u8 a in 0..15; state u8 b in 0..15; state u8 at in 0..%u; ",
                places - 1);
  ur_buf_puts(text, "void step() { if (at == 0) { u8 t = a; a = b; b = t; ");
  put_mixing(text, random);
  ur_buf_puts(text, "} else if (at == 1) { ");
  put_mixing(text, random);
  ur_buf_printf(text, places > 1 ? "} at = (at + 1) %% %u; }" : "} }", places);
}

TEST(small_generators_agree_with_brute_force) {
  test_random random = {6};
  for (unsigned round = 0; round < 200; round++) {
    ur_buf text = {0};
    small s = {.count = 256 * (1 + round % 3)};
    write_small(&text, s.count / 256, &random);
    open_generator(&s.it, model_compile(text.text), text.text);
    for (unsigned i = 0; i < s.count; i++) {
      restore(&s.it, small_state(i).cells);
      step_plainly(&s.it, 1);
      s.next[i] = small_number(s.it.model.machine.cells);
    }
    for (unsigned i = 0; i < 3; i++) {
      unsigned start = (unsigned)random_below(&random, s.count);
      check_small_orbit(&s, start, &random);
      check_small_rewind(&s, start, 1 + (unsigned)random_below(&random, 4));
      restore(&s.it, small_state(start).cells);
      check_advance(&s.it, random_below(&random, 400));
      check_small_rewind(&s, small_number(s.it.model.machine.cells),
                         1 + (unsigned)random_below(&random, 150));
    }
    close_generator(&s.it);
    ur_buf_free(&text);
  }
}

// Each period is the product of 2^d - 1 over these d, as the generator's authors give it.
TEST(periods_are_the_published_ones) {
  const struct {
    const char *name;
    unsigned degrees[4];
  } periods[] = {{"xoroshiro128plus", {128}},
                 {"xoshiro256plus", {256}},
                 {"taus88", {31, 29, 28}},
                 {"luajit", {63, 58, 55, 47}}};
  test_random random = {7};
  mpz_t length, factor;
  mpz_inits(length, factor, NULL);
  for (size_t i = 0; i < UR_COUNT_OF(periods); i++) {
    generator it;
    open_generator(&it, model_load(periods[i].name), periods[i].name);
    scramble(&it, &random);
    uint64_t tail;
    assert_int_equal(ur_lap_period(length, &tail, it.lap, it.model.machine.cells, NULL, NULL),
                     UR_OK);
    for (size_t j = 0; j < 4 && periods[i].degrees[j]; j++) {
      mpz_ui_pow_ui(factor, 2, periods[i].degrees[j]);
      mpz_sub_ui(factor, factor, 1);
      assert_true(mpz_divisible_p(length, factor));
      mpz_divexact(length, length, factor);
    }
    assert_int_equal(mpz_cmp_ui(length, 1), 0);
    close_generator(&it);
  }
  mpz_clears(length, factor, NULL);
}

TEST(too_many_earlier_states_are_refused) {
  generator it;
  open_generator(&it, model_compile("state u32 s; void step() { s >>= 1; }"), "a shift");
  ur_states states;
  ur_diag diag;
  assert_int_equal(ur_stream_rewind(&states, it.stream, &it.model.machine, 25, &diag),
                   UR_ERR_LIMIT);
  assert_non_null(strstr(diag.message, "loses information"));
  close_generator(&it);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(spellings_are_read_and_moved_along),
      cmocka_unit_test(library_generators_move_far),
      cmocka_unit_test(long_distances_are_logarithms),
      cmocka_unit_test(a_twister_jumps_and_goes_back_along_its_cycle),
      cmocka_unit_test(jumps_agree_with_published_polynomials),
      cmocka_unit_test(small_generators_agree_with_brute_force),
      cmocka_unit_test(periods_are_the_published_ones),
      cmocka_unit_test(too_many_earlier_states_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
