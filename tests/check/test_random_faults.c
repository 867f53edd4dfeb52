// On random small models, the checker finds just the faults that trying everything does. The
// models are run here by plain C, one statement a line, in a dialect whose int has 16 bits.
#include "support/faults.h"

enum { MODELS = 150, STEPS = 6, HEAD_LINE = 2, TABLE = 5, MOST_DRAW = 7, MOST_COUNT = 3 };
// Three variables, then what is only read.
enum { SMALL, TINY, WORD, COUNT, OFFSET, FIRST_DRAW, SECOND_DRAW, LITERAL, OPERANDS };
static const char *const names[] = {"small", "tiny", "word", "count", "offset", "first", "second"};

typedef struct {
  char op; // One of + - * / % < >, the last two shifts; '[' indexes and '!' asserts.
  int target, a, b, literal;
  int condition; // It runs only if this operand is over 1; LITERAL for always.
  bool repeats;  // `count` times.
} step;

typedef struct {
  step steps[STEPS];
  int most; // That it promises to return.
} program;

// A bit for each kind, by line.
typedef struct {
  unsigned at[HEAD_LINE + STEPS + 1];
} faults;

static int pick(test_random *random, int bound) {
  return (int)random_below(random, (uint64_t)bound);
}

static program random_model(test_random *random) {
  static const int literals[] = {1, 2, 3, 5, 13, 40, 200, 9000};
  program p = {.most = pick(random, 300)};
  for (step *s = p.steps; s < p.steps + STEPS; s++) {
    s->op = "++--**/%<>[!"[pick(random, 12)];
    s->target = pick(random, COUNT);
    s->a = pick(random, LITERAL);
    s->b = pick(random, 3) ? pick(random, OPERANDS) : LITERAL;
    s->literal = literals[pick(random, UR_COUNT_OF(literals))];
    s->condition = pick(random, 2) ? pick(random, OPERANDS) : LITERAL;
    s->repeats = pick(random, 4) == 0;
  }
  return p;
}

static void print_step(ur_buf *text, const step *s) {
  if (s->repeats)
    ur_buf_puts(text, "for (int i = 0; i < count; i++) ");
  if (s->condition != LITERAL)
    ur_buf_printf(text, "if (%s > 1) ", names[s->condition]);
  if (s->op == '[') {
    ur_buf_printf(text, "%s = table[%s];\n", names[s->target], names[s->a]);
    return;
  }
  if (s->op == '!')
    ur_buf_printf(text, "assert(%s != ", names[s->a]);
  else
    ur_buf_printf(text, "%s = (%s %c%s ", names[s->target], names[s->a], s->op,
                  s->op == '<'   ? "<"
                  : s->op == '>' ? ">"
                                 : "");
  if (s->b == LITERAL)
    ur_buf_printf(text, "%d);\n", s->literal);
  else
    ur_buf_printf(text, "%s);\n", names[s->b]);
}

static void print_model(ur_buf *text, const program *p) {
  ur_buf_printf(
      text,
      "dialect c16; param int count = 1 in 0..%d; param int offset = 0 in -2..2; "
      "u8 small = 3; i8 tiny = 2; int word = 7; const u8 table[] = {0, 50, 100, 150, 200};"
      "\nint f() yields 0..%d { int first = uniform(0, %d), second = uniform(offset, %d);\n",
      MOST_COUNT, p->most, MOST_DRAW, MOST_DRAW);
  for (const step *s = p->steps; s < p->steps + STEPS; s++)
    print_step(text, s);
  ur_buf_puts(text, "return small; }\n");
}

static int64_t wrap(int64_t value, int64_t least, int64_t size, unsigned *kinds) {
  int64_t kept = ((value - least) % size + size) % size + least;
  *kinds |= (unsigned)(kept != value) << UR_BUG_WRAPAROUND;
  return kept;
}

static int64_t shift(char op, int64_t a, int64_t b, unsigned *kinds) {
  int64_t factor = INT64_C(1) << (b & 31);
  int64_t result = op == '<' ? a * factor : (a - (a & (factor - 1))) / factor;
  if (b >= 0 && b < 16)
    return result;
  unsigned ignored = 0;
  *kinds |= 1U << UR_BUG_SHIFT;
  return wrap(result, INT16_MIN, 1 << 16, &ignored);
}

static bool stop(ur_bug_kind kind, unsigned *kinds) {
  *kinds |= 1U << kind;
  return false;
}

// False when the run stops.
static bool run_step(const step *s, int64_t *values, unsigned *kinds) {
  int64_t a = values[s->a];
  int64_t b = s->b == LITERAL ? s->literal : values[s->b];
  if (s->op == '!')
    return a != b || stop(UR_BUG_ASSERT, kinds);
  if (s->op == '[' && (a < 0 || a >= TABLE))
    return stop(UR_BUG_INDEX, kinds);
  switch (s->op) {
  case '+': a += b; break;
  case '-': a -= b; break;
  case '*': a *= b; break;
  case '[': a *= 50; break;
  case '<':
  case '>': a = shift(s->op, a, b, kinds); break;
  default:
    if (b == 0)
      return stop(UR_BUG_DIVIDE, kinds);
    a = s->op == '/' ? a / b : a % b;
  }
  a = wrap(a, INT16_MIN, 1 << 16, kinds);
  values[s->target] = s->target == WORD ? a : wrap(a, s->target == TINY ? INT8_MIN : 0, 256, kinds);
  return true;
}

static void run_model(faults *out, const program *p, int64_t *values) {
  for (int i = 0; i < STEPS; i++) {
    const step *s = &p->steps[i];
    for (int64_t turn = 0; turn < (s->repeats ? values[COUNT] : 1); turn++)
      if ((s->condition == LITERAL || values[s->condition] > 1) &&
          !run_step(s, values, &out->at[HEAD_LINE + 1 + i]))
        return;
  }
  out->at[HEAD_LINE] |= (unsigned)(values[SMALL] > p->most) << UR_BUG_OUT_OF_RANGE;
}

static faults try_everything(const program *p) {
  faults all = {0};
  for (int count = 0; count <= MOST_COUNT; count++)
    for (int offset = -2; offset <= 2; offset++)
      for (int first = 0; first <= MOST_DRAW; first++)
        for (int second = offset; second <= MOST_DRAW; second++)
          run_model(&all, p, (int64_t[]){3, 2, 7, count, offset, first, second});
  return all;
}

static faults ask_checker(const char *text) {
  test_model model = model_compile(text);
  ur_subject subject;
  ur_check_result result = faults_of(&model, &subject, "f()");
  faults found = {0};
  for (size_t i = 0; i < result.findings.count; i++) {
    const ur_bug *bug = &result.findings.items[i];
    if (!is_fault(bug->kind))
      continue;
    found.at[ur_span_line(bug->span)] |= 1U << bug->kind;
    assert_int_not_equal(replay_finding(NULL, &model, bug, NULL), UR_ERR_INPUT);
  }
  for (size_t i = 0; i < result.undecided.count; i++)
    if (is_fault(result.undecided.items[i].kind))
      fail_msg("%s, in\n%s", result.undecided.items[i].message, text);
  ur_check_result_release(&result);
  model_free(&model);
  return found;
}

TEST(findings_agree_with_brute_force) {
  test_random random = {5};
  unsigned kinds_met = 0;
  for (int i = 0; i < MODELS; i++) {
    program p = random_model(&random);
    ur_buf text = {0};
    print_model(&text, &p);
    faults expected = try_everything(&p);
    faults found = ask_checker(text.text);
    for (size_t line = 0; line < UR_COUNT_OF(found.at); line++) {
      if (found.at[line] != expected.at[line])
        fail_msg("line %zu has kinds %#x, not %#x, in\n%s", line, expected.at[line], found.at[line],
                 text.text);
      kinds_met |= expected.at[line];
    }
    ur_buf_free(&text);
  }
  assert_int_equal(ur_popcount(kinds_met), 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(findings_agree_with_brute_force)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
