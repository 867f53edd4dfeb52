// Both forms of a program are written as one text. In it, what follows @ is for the model alone,
// what follows $ is for C alone, and ` returns to both. # makes a name unique among C programs.
#include "support/random_program.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/list.h"

const char random_program_prelude[] =
    "#include <math.h>\n#include <setjmp.h>\n#include <stdbool.h>\n#include <string.h>\n"
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;\n"
    "typedef unsigned long long u64; typedef unsigned __int128 u128;\n"
    "typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;\n"
    "static jmp_buf stop;\n"
    "static void assert(bool holds) { if (!holds) longjmp(stop, 1); }\n"
    "static int at(u128 index, int length) { assert(index < length); return index; }\n"
    "#define LET __auto_type\n"
    "#define IN_ORDER(x, y, how) ({ LET a = (x); LET b = (y); how; })\n"
    "#define COMMON(x) ((__typeof__(a + b))(x))\n"
    "#define BY_MINUS_ONE (assert(b != 0), COMMON(-1) < 0 && COMMON(b) == -1)\n"
    "#define DIV (BY_MINUS_ONE ? -COMMON(a) : a / b)\n"
    "#define REM (BY_MINUS_ONE ? 0 : a % b)\n"
    "#define COUNT(n) ((int)((n) & (sizeof(+a) * 8 - 1)))\n"
    "#define BELOW (a < b || (a == b && signbit((double)a)))\n"
    "#define min(x, y) IN_ORDER(x, y, a != a ? a : b != b ? b : BELOW ? a : b)\n"
    "#define max(x, y) IN_ORDER(x, y, a != a ? a : b != b ? b : BELOW ? b : a)\n"
    "#define rotl(x, y) IN_ORDER(x, y, a << COUNT(b) | a >> COUNT(-b))\n"
    "#define rotr(x, y) IN_ORDER(x, y, a >> COUNT(b) | a << COUNT(-b))\n"
    "#define abs(x) ({ LET a = (x); a < 0 ? -a : a; })\n"
    "#define popcount(x) __builtin_popcountll(x)\n"
    "#define clz(x) ({ LET a = (x); (int)sizeof a * 8 - (a ? 64 - __builtin_clzll(a) : 0); })\n"
    "#define ctz(x) ({ LET a = (x); a ? __builtin_ctzll(a) : (int)sizeof a * 8; })\n"
    "static i32 to_i32(double x) { return fabs(x) < 0x1p31 ? (i32)x : 1U << 31; }\n"
    "static i64 to_i64(double x) { return fabs(x) < 0x1p63 ? (i64)x : 1ULL << 63; }\n"
    "#define LOAD(x) memcpy(&(x), cell++, sizeof(x));\n"
    "#define SAVE(x) *cell = 0, memcpy(cell++, &(x), sizeof(x));\n";

static const char *const integers[] = {"i32", "u32", "i32", "u32", "i64", "u64",  "i64",
                                       "u64", "i8",  "u8",  "i16", "u16", "u128", "bool"};
static const char *const reals[] = {"float", "double"};

enum { FUNCTIONS = 4, LIST_LENGTH = 4, MOST_VARIABLES = 256, DEEPEST_LOOP = 2 };

// A LIST is an array of the type that functions take. A RECORD has `x`, `real` and `y[3]`.
typedef enum { SCALAR, ARRAY, LIST, RECORD } shape;

typedef struct {
  char name[16];
  shape shape;
  const char *type; // Of a scalar or an element.
  unsigned length;
  bool is_fixed; // Never assigned to.
} variable;

typedef struct {
  const char *result, *scalars[2]; // `result` is NULL for a record.
  bool takes_list, takes_record;
} function;

typedef struct {
  test_random random;
  ur_buf text, cells;
  variable variables[MOST_VARIABLES]; // Those in scope.
  unsigned variable_count, names;
  function functions[FUNCTIONS];
  unsigned current; // The function being written, which may call those before it.
  unsigned calls_left, loops;
  bool can_break;
  const char *list_type;
} writer;

#define PUT(w, ...) ur_buf_printf(&(w)->text, __VA_ARGS__)
#define PICK(w, choices) ((choices)[below(w, UR_COUNT_OF(choices))])

static unsigned below(writer *w, size_t bound) { return (unsigned)random_below(&w->random, bound); }
static bool one_in(writer *w, unsigned n) { return below(w, n) == 0; }
static bool is_real(const char *type) { return type == reals[0] || type == reals[1]; }
static const char *any_type(writer *w) { return one_in(w, 6) ? PICK(w, reals) : PICK(w, integers); }

static void integer(writer *w, unsigned depth);
static void real(writer *w, unsigned depth);
static void condition(writer *w, unsigned depth);
static void block(writer *w, unsigned depth);

// Writes `pattern`, with an integer for each I, a float for each F and a condition for each Q that
// follows a backslash.
static void fill(writer *w, const char *pattern, unsigned depth) {
  for (const char *p = pattern; *p; p++) {
    if (*p != '\\')
      ur_buf_add(&w->text, p, 1);
    else if (*++p == 'I')
      integer(w, depth);
    else if (*p == 'F')
      real(w, depth);
    else
      condition(w, depth);
  }
}

static void value_for(writer *w, const char *type, unsigned depth) {
  fill(w, is_real(type) && !one_in(w, 4) ? "\\F" : "\\I", depth);
}

// Variables

static variable *declare(writer *w, variable fresh) {
  assert_true(w->variable_count < MOST_VARIABLES);
  if (!*fresh.name)
    snprintf(fresh.name, sizeof fresh.name, "v%u#", w->names++);
  w->variables[w->variable_count] = fresh;
  return &w->variables[w->variable_count++];
}

// The globals hold one of each shape, so these searches end.
static const variable *find_shape(writer *w, shape wanted) {
  for (;;) {
    const variable *found = &w->variables[below(w, w->variable_count)];
    if (found->shape == wanted)
      return found;
  }
}

static const variable *find_value(writer *w, bool wants_real, bool to_write) {
  for (;;) {
    const variable *found = &w->variables[below(w, w->variable_count)];
    if (found->shape == RECORD ||
        (is_real(found->type) == wants_real && !(to_write && found->is_fixed)))
      return found;
  }
}

static void subscript(writer *w, unsigned length, unsigned depth) {
  if (depth == 0 || one_in(w, 3)) {
    PUT(w, "[%u]", below(w, length));
    return;
  }
  bool may_stop = one_in(w, 25);
  fill(w, may_stop ? "[$at(`(i8)\\I" : "[$at(`(u32)\\I", depth - 1);
  PUT(w, " %% %u$, %u)`]", length + may_stop, length);
}

static void place(writer *w, bool wants_real, bool to_write, unsigned depth) {
  const variable *found = find_value(w, wants_real, to_write);
  PUT(w, "%s", found->name);
  if (found->shape == RECORD && (wants_real || one_in(w, 2))) {
    PUT(w, wants_real ? ".real" : ".x");
  } else if (found->shape != SCALAR) {
    PUT(w, found->shape == RECORD ? ".y" : "");
    subscript(w, found->length, depth);
  }
}

// Expressions. Each is a primary, or in brackets.

static void integer_literal(writer *w) {
  static const char *const suffixes[] = {"", "", "U", "LL", "ULL"};
  const char *suffix = PICK(w, suffixes);
  unsigned bits = one_in(w, 3) ? 64 : 32;
  if (one_in(w, 2))
    PUT(w, one_in(w, 5) ? "(-%u)" : "%u", below(w, 18));
  else
    PUT(w, "0x%" PRIx64 "%s", (uint64_t)random_value(&w->random, UR_UINT_TYPE(bits)), suffix);
}

static void binary(writer *w, const char *left, const char *op, const char *right, const char *in_c,
                   unsigned depth) {
  PUT(w, "$IN_ORDER`(");
  fill(w, left, depth);
  PUT(w, "@ %s $, `", op);
  fill(w, right, depth);
  if (in_c)
    PUT(w, "$, %s`)", in_c);
  else
    PUT(w, "$, a %s b`)", op);
}

typedef struct {
  const char *op, *right, *in_c;
} operation;

static operation integer_operation(writer *w, char constant[static 16]) {
  static const char *const plain[] = {"+", "-", "*", "&", "|", "^"};
  static const unsigned constants[] = {1, 2, 3, 4, 5, 7, 8, 10, 15, 16, 17, 31, 32, 33, 255, 256};
  snprintf(constant, 16, one_in(w, 10) ? "(-%u)" : "%u", PICK(w, constants));
  const char *right = one_in(w, 2) ? constant : "\\I";
  const char *divisor = right == constant || one_in(w, 12) ? right : "(\\I | 1)";
  switch (below(w, 10)) {
  case 0: return (operation){"/", divisor, "DIV"};
  case 1: return (operation){"%", divisor, "REM"};
  case 2: return (operation){"<<", right, "a << COUNT(b)"};
  case 3: return (operation){">>", right, "a >> COUNT(b)"};
  default: return (operation){PICK(w, plain), right, NULL};
  }
}

static void assignment(writer *w, bool of_real, unsigned depth) {
  static const char *const real_ops[] = {"+", "-", "*", "/"};
  char constant[16];
  operation how = integer_operation(w, constant);
  if (of_real)
    how = (operation){PICK(w, real_ops), "\\F", NULL};
  if (one_in(w, 2))
    how = (operation){"", of_real ? "\\F" : "\\I", "b"};
  PUT(w, "(${ LET to = &`");
  place(w, of_real, true, depth);
  PUT(w, "@ %s= $; *to = IN_ORDER(*to, `", how.op);
  fill(w, how.right, depth);
  if (how.in_c)
    PUT(w, "$, %s); }`)", how.in_c);
  else
    PUT(w, "$, a %s b); }`)", how.op);
}

static void call(writer *w, unsigned index, unsigned depth) {
  const function *callee = &w->functions[index];
  w->calls_left--;
  PUT(w, "@f%u($({ %s x = `", index, callee->scalars[0]);
  value_for(w, callee->scalars[0], depth);
  PUT(w, "@, $; %s y = `", callee->scalars[1]);
  value_for(w, callee->scalars[1], depth);
  PUT(w, "$; f%u#(x, y`", index);
  if (callee->takes_list)
    PUT(w, ", %s", find_shape(w, LIST)->name);
  if (callee->takes_record)
    PUT(w, ", %s", find_shape(w, RECORD)->name);
  PUT(w, ")$; })`");
}

static bool scalar_call(writer *w, bool wants_real, unsigned depth) {
  if (w->current == 0 || w->calls_left == 0)
    return false;
  unsigned index = below(w, w->current);
  const char *result = w->functions[index].result;
  if (result && is_real(result) != wants_real)
    return false;
  call(w, index, depth);
  PUT(w, result ? "" : wants_real ? ".real" : ".x");
  return true;
}

static void integer(writer *w, unsigned depth) {
  static const char *const patterns[] = {"(-\\I)",
                                         "(~\\I)",
                                         "\\Q",
                                         "\\Q",
                                         "(\\Q ? \\I : \\I)",
                                         "(\\Q ? \\I : \\I)",
                                         "(\\I, \\I)",
                                         "min((i32)\\I, (i32)\\I)",
                                         "max((u64)\\I, (u64)\\I)",
                                         "max((i64)\\I, (i64)\\I)",
                                         "abs((i32)\\I)",
                                         "rotl((u32)\\I, (i32)\\I)",
                                         "rotr((u64)\\I, (i32)\\I)",
                                         "((i32)popcount((u32)\\I))",
                                         "((i32)clz((u32)\\I))",
                                         "((i32)ctz((u64)\\I))",
                                         "(@(i32)$to_i32`(\\F))",
                                         "(@(i64)$to_i64`(\\F))",
                                         "draw#()",
                                         "draw#()",
                                         "draw#()"};
  unsigned choice = depth ? below(w, 20) : below(w, 4);
  char constant[16];
  if (choice == 0) {
    integer_literal(w);
  } else if (choice < 5) {
    place(w, false, false, depth);
  } else if (choice < 7) {
    PUT(w, "((%s)", PICK(w, integers));
    fill(w, "\\I)", depth - 1);
  } else if (choice < 10) {
    fill(w, PICK(w, patterns), depth - 1);
  } else if (choice == 10) {
    assignment(w, false, depth - 1);
  } else if (choice > 12 || !scalar_call(w, false, depth - 1)) {
    operation how = integer_operation(w, constant);
    binary(w, "\\I", how.op, how.right, how.in_c, depth - 1);
  }
}

static void real(writer *w, unsigned depth) {
  static const char *const literals[] = {"0.0",    "(-0.0)",  "1.0",  "0.5f", "0.1",        "0.9f",
                                         "1e-40f", "(-2.5f)", "1e30", "3.0f", "16777216.0f"};
  static const char *const ops[] = {"+", "-", "*", "/"};
  static const char *const patterns[] = {"((float)\\I)",
                                         "((double)\\I)",
                                         "((float)\\F)",
                                         "((double)\\F)",
                                         "(-\\F)",
                                         "(\\Q ? \\F : \\F)",
                                         "(\\Q ? \\I : \\F)",
                                         "floor((double)\\F)",
                                         "ceil((double)\\F)",
                                         "round((double)\\F)",
                                         "truncf((float)\\F)",
                                         "sqrt((double)\\F)",
                                         "fabs((double)\\F)",
                                         "min((double)\\F, (double)\\F)",
                                         "max((float)\\F, (float)\\F)",
                                         "((u16)\\I / 65536.0f)"};
  const char *op = PICK(w, ops);
  unsigned choice = depth ? below(w, 12) : below(w, 3);
  if (choice == 0)
    PUT(w, "%s", PICK(w, literals));
  else if (choice < 3)
    place(w, true, false, depth);
  else if (choice < 7)
    fill(w, PICK(w, patterns), depth - 1);
  else if (choice > 7 || !scalar_call(w, true, depth - 1))
    binary(w, one_in(w, 4) ? "\\I" : "\\F", op, "\\F", NULL, depth - 1);
}

static void condition(writer *w, unsigned depth) {
  static const char *const comparisons[] = {"==", "!=", "<", "<=", ">", ">="};
  static const char *const patterns[] = {"(\\Q && \\Q)", "(\\Q || \\Q)",   "(!\\Q)",
                                         "(!\\I)",       "(\\I % 3 == 0)", "((\\I & 4) != 0)"};
  if (depth && one_in(w, 2)) {
    fill(w, PICK(w, patterns), depth - 1);
    return;
  }
  const char *side = one_in(w, 5) ? "\\F" : "\\I";
  binary(w, side, PICK(w, comparisons), side, NULL, depth ? depth - 1 : 0);
}

// Statements

static void local(writer *w) {
  variable fresh = {.type = any_type(w)};
  snprintf(fresh.name, sizeof fresh.name, "v%u", w->names++);
  if (one_in(w, 8)) {
    fresh.shape = RECORD;
    fresh.length = 3;
    PUT(w, "record# %s = %s;\n", fresh.name, find_shape(w, RECORD)->name);
  } else if (one_in(w, 6)) {
    fresh.shape = LIST;
    fresh.type = w->list_type;
    fresh.length = LIST_LENGTH;
    PUT(w, "%s %s[%u] = {1, ", fresh.type, fresh.name, fresh.length);
    fill(w, "\\I};\n", 1);
  } else {
    PUT(w, "%s %s = ", fresh.type, fresh.name);
    value_for(w, fresh.type, 3);
    PUT(w, ";\n");
  }
  declare(w, fresh);
}

static void loop(writer *w, unsigned depth) {
  variable counter = {.type = integers[0], .is_fixed = true};
  snprintf(counter.name, sizeof counter.name, "n%u", w->names++);
  const char *n = declare(w, counter)->name;
  bool could_break = w->can_break;
  w->can_break = true;
  w->loops++;
  unsigned form = below(w, 4);
  PUT(w, "i32 %s = 0;\n", n);
  if (form == 0) {
    PUT(w, "for (; %s < %u; %s++) ", n, one_in(w, 8) ? 20 : below(w, 5), n);
  } else if (form == 1) {
    PUT(w, "for (; %s < ", n);
    fill(w, "(i32)(\\I & 7); ", 1);
    PUT(w, "%s++) ", n);
  } else if (form == 2) {
    PUT(w, "while (%s++ < %u && ", n, 1 + below(w, 40));
    fill(w, "\\Q) ", 2);
  } else {
    PUT(w, "do ");
  }
  block(w, depth);
  if (form == 3) {
    fill(w, "while (\\Q && ", 2);
    PUT(w, "++%s < %u);\n", n, 1 + below(w, 40));
  }
  w->loops--;
  w->can_break = could_break;
}

static void switch_statement(writer *w, unsigned depth) {
  bool could_break = w->can_break;
  w->can_break = true;
  fill(w, "switch ((i32)\\I % 4) {\n", 2);
  unsigned default_at = below(w, 5);
  for (unsigned i = 0; i < 3; i++) {
    if (i == default_at)
      PUT(w, "default: ");
    else
      PUT(w, "case %d: ", (int)i - 1);
    block(w, depth);
    PUT(w, one_in(w, 3) ? "" : "break;\n");
  }
  PUT(w, "}\n");
  w->can_break = could_break;
}

static void return_statement(writer *w) {
  const char *result = w->functions[w->current].result;
  PUT(w, "return ");
  if (result)
    value_for(w, result, 3);
  else
    PUT(w, "%s", find_shape(w, RECORD)->name);
  PUT(w, ";\n");
}

static void jump(writer *w) {
  fill(w, "if (\\Q) ", 2);
  if (w->loops && one_in(w, 3))
    PUT(w, "continue;\n");
  else if (w->can_break && !one_in(w, 3))
    PUT(w, "break;\n");
  else
    return_statement(w);
}

static void compound(writer *w, unsigned depth) {
  unsigned choice = below(w, 10);
  if (choice < 4 && w->loops < DEEPEST_LOOP) {
    loop(w, depth);
  } else if (choice == 4) {
    switch_statement(w, depth);
  } else if (choice == 5) {
    unsigned label = w->names++;
    fill(w, "if (\\Q) ", 2);
    PUT(w, "goto past%u;\n", label);
    block(w, depth);
    PUT(w, "past%u:;\n", label);
  } else {
    fill(w, "if (\\Q) ", 2);
    block(w, depth);
    if (one_in(w, 2)) {
      PUT(w, "else ");
      block(w, depth);
    }
  }
}

static void statement(writer *w, unsigned depth) {
  unsigned choice = below(w, depth ? 18 : 11);
  if (choice < 2) {
    local(w);
  } else if (choice < 4) {
    jump(w);
  } else if (choice == 4 && one_in(w, 4)) {
    fill(w, "assert(\\Q || \\Q);\n", 1);
  } else if (choice == 4) {
    const char *to = find_shape(w, RECORD)->name;
    PUT(w, "%s = %s;\n", to, find_shape(w, RECORD)->name);
  } else if (choice == 5) {
    PUT(w, "%s.x%s;\n", find_shape(w, RECORD)->name, w->names % 2 ? "++" : "--");
  } else if (choice < 11) {
    assignment(w, one_in(w, 6), 2);
    PUT(w, ";\n");
  } else {
    compound(w, depth - 1);
  }
}

static void block(writer *w, unsigned depth) {
  unsigned outer = w->variable_count;
  PUT(w, "{\n");
  for (unsigned left = 1 + below(w, 2); left > 0; left--)
    statement(w, depth);
  PUT(w, "}\n");
  w->variable_count = outer;
}

// Declarations

static void define_function(writer *w) {
  unsigned outer = w->variable_count;
  function *defined = &w->functions[w->current];
  bool is_entry = w->current == FUNCTIONS - 1;
  defined->result = !is_entry && one_in(w, 6) ? NULL : any_type(w);
  defined->takes_list = !is_entry && one_in(w, 2);
  defined->takes_record = !is_entry && one_in(w, 3);
  PUT(w, "$static `%s ", defined->result ? defined->result : "record#");
  PUT(w, is_entry ? "entry#(" : "f%u#(", w->current);
  for (unsigned i = 0; i < 2; i++) {
    const char *type = defined->scalars[i] = is_entry ? PICK(w, integers) : any_type(w);
    PUT(w, "%s%s %s", i ? ", " : "", type, declare(w, (variable){.type = type})->name);
  }
  if (defined->takes_list) {
    declare(w, (variable){"list", LIST, w->list_type, LIST_LENGTH, false});
    PUT(w, ", %s list[%s]", w->list_type, one_in(w, 2) ? "" : "4");
  }
  if (defined->takes_record) {
    declare(w, (variable){"copy", RECORD, NULL, 3, false});
    PUT(w, ", record# copy");
  }
  PUT(w, ") {\n");
  w->calls_left = 3;
  for (unsigned left = 1 + below(w, is_entry ? 6 : 3); left > 0; left--)
    statement(w, is_entry ? 3 : 2);
  return_statement(w);
  PUT(w, "}\n");
  w->variable_count = outer;
}

static void global(writer *w, const char *mark, variable fresh, const char *model_suffix) {
  const char *name = declare(w, fresh)->name;
  PUT(w, "@%s$static `%s %s", mark, fresh.shape == RECORD ? "record#" : fresh.type, name);
  if (fresh.shape == SCALAR) {
    ur_buf_printf(&w->cells, " DO(%s)", name);
  } else if (fresh.shape == RECORD) {
    ur_buf_printf(&w->cells, " DO(%s.x) DO(%s.real)", name, name);
  } else {
    PUT(w, "[%u]", fresh.length);
  }
  for (unsigned i = 0; i < fresh.length; i++)
    ur_buf_printf(&w->cells, " DO(%s%s[%u])", name, fresh.shape == RECORD ? ".y" : "", i);
  PUT(w, "@%s`;\n", model_suffix);
}

// In the order of their cells.
static void define_globals(writer *w) {
  PUT(w, "typedef struct { %s x; ", integers[below(w, UR_COUNT_OF(integers) - 1)]); // Not bool.
  PUT(w, "%s real; ", PICK(w, reals));
  PUT(w, "%s y[3]; } record#;\n", PICK(w, integers));
  w->list_type = PICK(w, integers);
  global(w, "state ", (variable){"seed#", SCALAR, "u64", 0, true}, " : 48");
  global(w, "state ", (variable){.type = PICK(w, integers)}, "");
  global(w, "state ", (variable){.type = "u8"}, " in 3..40");
  global(w, "state ", (variable){"", LIST, w->list_type, LIST_LENGTH, false}, "");
  global(w, "param ", (variable){"first#", SCALAR, "i32", 0, true}, " = 0 in -5..20");
  global(w, "param ", (variable){"second#", SCALAR, PICK(w, integers), 0, true}, " = 0");
  global(w, "", (variable){.type = PICK(w, reals)}, "");
  global(w, "", (variable){"", ARRAY, any_type(w), 5, false}, "");
  global(w, "", (variable){"", RECORD, NULL, 3, false}, "");

  const variable *table = declare(w, (variable){"table#", ARRAY, PICK(w, integers), 6, true});
  PUT(w, "$static `const %s table#[6] = {", table->type);
  for (unsigned i = 0; i < table->length; i++) {
    integer_literal(w);
    PUT(w, ", ");
  }
  PUT(w, "};\n$static `i32 draw#() { seed# = $0xffffffffffff & (`seed# * 0x%" PRIx64 "ULL + ",
      random_u64(&w->random) >> 24);
  PUT(w, "%u$)`; ", below(w, 100));
  PUT(w, "return seed# >> %u; }\n", 16 + below(w, 30));
}

static void define_runner(writer *w) {
  PUT(w, "$int run#(u128 *cells) {\nif (setjmp(stop)) return 1;\nu128 *cell = cells;\n");
  PUT(w, "\\undef DO\n\\define DO LOAD\n%s\n", w->cells.text);
  PUT(w, "LET result = entry#(first#, second#);\ncell = cells;\n");
  PUT(w, "\\undef DO\n\\define DO SAVE\n%s DO(result)\nreturn 0;\n}\n`", w->cells.text);
}

// `other` marks what is not for this form. A backslash stands for the preprocessor's #.
static void extract(ur_buf *out, const char *text, char other, const char *name_suffix) {
  char mode = '`';
  for (; *text; text++) {
    if (strchr("@$`", *text))
      mode = *text;
    else if (mode != other && *text == '#')
      ur_buf_puts(out, name_suffix);
    else if (mode != other)
      ur_buf_add(out, *text == '\\' ? "#" : text, 1);
  }
  assert_false(out->failed);
}

void random_program(ur_buf *model, ur_buf *c, uint64_t seed) {
  writer w = {.random = {seed}};
  define_globals(&w);
  for (; w.current < FUNCTIONS; w.current++)
    define_function(&w);
  define_runner(&w);
  assert_false(w.text.failed || w.cells.failed);

  char suffix[24];
  snprintf(suffix, sizeof suffix, "_%" PRIu64, seed);
  extract(model, w.text.text, '$', "");
  if (c)
    extract(c, w.text.text, '@', suffix);
  ur_buf_free(&w.text);
  ur_buf_free(&w.cells);
}
