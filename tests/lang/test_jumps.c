// Random functions full of gotos, switches and loops must do what their flat jump code does.
#include "base/list.h"
#include "support/models.h"

enum { PROGRAMS = 1500, LABELS = 5, FUEL = 40, MOST_PLACES = 4096 };

typedef enum { MIX, BURN, JUMP, JUMP_UNLESS_BIT, JUMP_IF_CASE } opcode;

typedef struct {
  opcode opcode;
  uint32_t operand, place;
} instruction;

typedef struct {
  test_random random;
  ur_buf text;
  UR_LIST(instruction) code;
  size_t places[MOST_PLACES]; // The first LABELS are the labels.
  uint32_t place_count, labels_placed;
} writer;

// Places; 0 for none.
typedef struct {
  uint32_t on_break, on_continue;
} exits;

static uint32_t pick(writer *w, uint32_t bound) {
  return (uint32_t)random_below(&w->random, bound);
}

static void emit(writer *w, opcode op, uint32_t operand, uint32_t place) {
  assert_true(UR_LIST_PUSH(&w->code, (instruction){op, operand, place}));
}

static uint32_t new_place(writer *w) {
  assert_true(w->place_count < MOST_PLACES);
  return w->place_count++;
}

static void mark(writer *w, uint32_t place) { w->places[place] = w->code.count; }

static void burn(writer *w) {
  ur_buf_puts(&w->text, "if (--fuel == 0) return x;\n");
  emit(w, BURN, 0, 0);
}

static void label(writer *w) {
  ur_buf_printf(&w->text, "L%u: ", w->labels_placed);
  mark(w, w->labels_placed++);
  burn(w);
}

// Writes "KEYWORD (test) {", and gives the place to go to when the test fails.
static uint32_t open_test(writer *w, const char *keyword) {
  uint32_t bit = pick(w, 16);
  uint32_t otherwise = new_place(w);
  ur_buf_printf(&w->text, "%s (x >> %u & 1) {\n", keyword, bit);
  emit(w, JUMP_UNLESS_BIT, bit, otherwise);
  return otherwise;
}

static void statements(writer *w, unsigned depth, exits to);

static void branch(writer *w, unsigned depth, exits to) {
  uint32_t otherwise = open_test(w, "if");
  uint32_t end = new_place(w);
  statements(w, depth, to);
  ur_buf_puts(&w->text, "} else {\n");
  emit(w, JUMP, 0, end);
  mark(w, otherwise);
  statements(w, depth, to);
  ur_buf_puts(&w->text, "}\n");
  mark(w, end);
}

static void loop(writer *w, unsigned depth) {
  uint32_t top = new_place(w);
  mark(w, top);
  uint32_t end = open_test(w, "while");
  burn(w);
  statements(w, depth, (exits){end, top});
  ur_buf_puts(&w->text, "}\n");
  emit(w, JUMP, 0, top);
  mark(w, end);
}

static void selection(writer *w, unsigned depth, exits to) {
  enum { CASES = 4 };
  uint32_t entries[CASES];
  uint32_t fallback = pick(w, CASES + 1);
  to.on_break = new_place(w);
  for (uint32_t i = 0; i < CASES; i++) {
    entries[i] = new_place(w);
    emit(w, JUMP_IF_CASE, i, entries[i]);
  }
  emit(w, JUMP, 0, fallback < CASES ? entries[fallback] : to.on_break);
  ur_buf_puts(&w->text, "switch (x % 5) {\n");
  for (uint32_t i = 0; i < CASES; i++) {
    ur_buf_printf(&w->text, i == fallback ? "default:\n" : "case %u:\n", i);
    mark(w, entries[i]);
    statements(w, depth, to);
  }
  ur_buf_puts(&w->text, "}\n");
  mark(w, to.on_break);
}

static void leap(writer *w, exits to) {
  uint32_t skip = pick(w, 4) ? open_test(w, "if") : 0;
  uint32_t kind = pick(w, 4);
  uint32_t target = kind == 0 ? to.on_break : kind == 1 ? to.on_continue : 0;
  if (target) {
    ur_buf_puts(&w->text, kind == 0 ? "break;\n" : "continue;\n");
  } else {
    target = pick(w, LABELS);
    ur_buf_printf(&w->text, "goto L%u;\n", target);
  }
  emit(w, JUMP, 0, target);
  if (skip) {
    ur_buf_puts(&w->text, "}\n");
    mark(w, skip);
  }
}

static void statements(writer *w, unsigned depth, exits to) {
  for (uint32_t count = pick(w, 3) + depth; count > 0; count--) {
    uint32_t kind = pick(w, depth ? 10 : 6);
    if (kind == 0 && w->labels_placed < LABELS) {
      label(w);
    } else if (kind < 4) {
      uint32_t added = pick(w, 1000);
      ur_buf_printf(&w->text, "x = x * 69069 + %u;\n", added);
      emit(w, MIX, added, 0);
    } else if (kind < 6) {
      leap(w, to);
    } else if (kind < 8) {
      branch(w, depth - 1, to);
    } else if (kind == 8) {
      loop(w, depth - 1);
    } else {
      selection(w, depth - 1, to);
    }
  }
}

static uint32_t run_flat(const writer *w, uint32_t x) {
  unsigned fuel = FUEL;
  for (size_t next = 0; next < w->code.count && fuel;) {
    instruction now = w->code.items[next++];
    if (now.opcode == MIX)
      x = x * 69069 + now.operand;
    else if (now.opcode == BURN)
      fuel--;
    else if (now.opcode == JUMP || (now.opcode == JUMP_IF_CASE && x % 5 == now.operand) ||
             (now.opcode == JUMP_UNLESS_BIT && !(x >> now.operand & 1)))
      next = w->places[now.place];
  }
  return x;
}

static void compare(writer *w) {
  ur_diag diag = {0};
  ur_program *program = NULL;
  ur_machine machine;
  assert_ok(ur_program_compile(&program, "m", w->text.text, w->text.length, NULL, &diag), &diag);
  assert_ok(ur_machine_init(&machine, program, &diag), &diag);
  for (int trial = 0; trial < 20; trial++) {
    ur_value x = (uint32_t)random_u64(&w->random);
    ur_value got = 0;
    assert_ok(ur_eval_call(&got, &machine, program->functions[0], &x, &diag), &diag);
    if (got != run_flat(w, (uint32_t)x))
      fail_msg("f(%u) differs in:\n%s", (uint32_t)x, w->text.text);
  }
  ur_machine_release(&machine);
  ur_program_free(program);
}

TEST(lowered_jumps_match_flat_code) {
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    writer w = {.random = {seed}, .place_count = LABELS};
    ur_buf_printf(&w.text, "u32 f(u32 x) { int fuel = %d;\n", FUEL);
    statements(&w, 1 + seed % 3, (exits){0});
    while (w.labels_placed < LABELS) {
      label(&w);
      statements(&w, 1, (exits){0});
    }
    ur_buf_puts(&w.text, "return x; }\n");
    compare(&w);
    ur_buf_free(&w.text);
    UR_LIST_FREE(&w.code);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(lowered_jumps_match_flat_code)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
