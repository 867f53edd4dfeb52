#include "observe/observations.h"
#include "observe/value_text.h"
#include "support/models.h"

static const char model_text[] = "state u32 s;\n"
                                 "enum Item { NOTHING, POTION, SWORD, SKIP };\n"
                                 "int roll() { s += 1; return s; }\n"
                                 "u8 small() { return roll(); }\n"
                                 "char letter() { return roll(); }\n"
                                 "bool lamp() { return roll() > 3; }\n"
                                 "double real() { return roll() / 8.0; }\n"
                                 "enum Item chest() { return (enum Item)(roll() & 3); }\n"
                                 "void rest() { s += 2; }\n";

// Floats are spelt to four digits; tests/base/test_number.c holds their ranges to the bit.
static void spell_key(ur_buf *out, const ur_type *type, ur_u128 key) {
  ur_value value = ur_from_key(type->scalar, key);
  if (type->scalar.kind == UR_FLOAT)
    ur_buf_printf(out, "%.4g", ur_as_double(type->scalar, value));
  else
    ur_value_print(out, type, value, 10);
}

static void spell_entry(ur_buf *out, const ur_entry *entry) {
  if (entry->kind == UR_ENTRY_SKIP) {
    ur_buf_printf(out, "skip:%d..%d", (int)entry->least_steps, (int)entry->most_steps);
  } else if (entry->kind == UR_ENTRY_UNSEEN) {
    ur_buf_puts(out, "?");
  } else {
    ur_buf_puts(out, entry->excluded ? "!" : "");
    spell_key(out, entry->expr->type, entry->keys.low);
    if (entry->keys.low != entry->keys.high) {
      ur_buf_puts(out, "..");
      spell_key(out, entry->expr->type, entry->keys.high);
    }
  }
}

static void note_warning(void *out, const ur_diag *warning) {
  ur_buf_printf(out, "[%u: %s] ", warning->line, warning->message);
}

// Gives any warnings, and then the entries or "LINE: message; hint".
static ur_buf read_and_spell(const char *of, const char *column, const char *text) {
  test_model model = model_compile(model_text);
  ur_observation_format format = {of ? model_expression(&model, of) : NULL, column};
  ur_source source = {.name = "seen.txt", .text = text, .length = strlen(text)};
  ur_buf out = {0};
  ur_host host = {.context = &out, .warn = note_warning};
  ur_observations seen;
  ur_diag diag;
  ur_status status = ur_observations_read(&seen, model.program, &source, format, &host, &diag);
  if (status != UR_OK) {
    assert_int_equal(status, UR_ERR_INPUT);
    ur_buf_printf(&out, "error %u: %s; %s", diag.line, diag.message, diag.hint);
  }
  for (size_t i = 0; status == UR_OK && i < seen.entries.count; i++) {
    ur_buf_puts(&out, i ? " " : "");
    spell_entry(&out, &seen.entries.items[i]);
  }
  ur_observations_release(&seen);
  model_free(&model);
  return out;
}

static void reads(const char *of, const char *column, const char *text, const char *expected) {
  ur_buf got = read_and_spell(of, column, text);
  assert_string_equal(got.text, expected);
  ur_buf_free(&got);
}

static void refuses(const char *of, const char *column, const char *text, long line,
                    const char *cause) {
  ur_buf got = read_and_spell(of, column, text);
  if (strncmp(got.text, "error ", 6) != 0 || strtol(got.text + 6, NULL, 10) != line ||
      !strstr(got.text, cause))
    fail_msg("'%s' gave: %s", text, got.text);
  ur_buf_free(&got);
}

TEST(events) {
  reads(NULL, NULL, "roll() == 3 # held\n\nroll(); // ran\n2 x lamp()\nrest()\nSkip 3\nskip 0..200",
        "true ? true true ? skip:3..3 skip:0..200");
  reads(NULL, NULL, "letter() == '#'\n0x10 == roll()\n2x lamp()\n2 × skip 1\n\"lamp()\",,",
        "true true true true skip:1..1 skip:1..1 true");
  refuses(NULL, NULL, "lamp()\nlamb()", 2, "lamp");
  refuses(NULL, NULL, "1 2 3", 1, "--of");
  refuses(NULL, NULL, "true\nfalse", 1, "--of");
  refuses(NULL, NULL, "lamp()\nskip", 2, "number of steps");
  refuses(NULL, NULL, "skip -1", 1, "negative");
  refuses(NULL, NULL, "skip 5..3", 1, "backwards");
  refuses(NULL, NULL, "1e9 x lamp()", 1, "the limit is 4000000");
  refuses(NULL, NULL, "# nothing\n", 0, "seen.txt holds no observations");
  refuses(NULL, "roll", "lamp()", 0, "--of");
}

TEST(equal_lines_share_an_expression) {
  test_model model = model_compile(model_text);
  ur_buf text = {0};
  for (int i = 0; i < 400; i++)
    ur_buf_printf(&text, "roll() == %d # line %d\n", i % 200, i + 1);
  ur_source source = {.name = "seen.txt", .text = text.text, .length = text.length};
  ur_observations seen;
  ur_diag diag;
  assert_ok(
      ur_observations_read(&seen, model.program, &source, (ur_observation_format){0}, NULL, &diag),
      &diag);
  const ur_entry *entries = seen.entries.items;
  for (int i = 0; i < 200; i++) {
    assert_ptr_equal(entries[i].expr, entries[i + 200].expr);
    assert_ptr_not_equal(entries[i].expr, entries[i + 1].expr);
    assert_int_equal(ur_span_line(entries[i + 200].span), i + 201);
  }
  ur_observations_release(&seen);
  model_free(&model);
  ur_buf_free(&text);
}

TEST(lists_in_any_layout) {
  static const char *const forms[] = {"249 17 -3 8",
                                      "249,17,-3,8,",
                                      "249;17\t-3\n\n8",
                                      "```csv\n2.49E+02\n17\n-3\n8\n```",
                                      "[249, 17, -3, 8]",
                                      "{0xF9, 017, -3, 2^3}",
                                      "[[249, 17],\n [-3, 8]]",
                                      "['249','17', '-3','8']",
                                      "\"249\",\"17\"\n,,\n\"-3\",\"8\"",
                                      "Roll\n249\n17\n-3\n8",
                                      "My rolls;;\n;;\n;Roll;\n;249;\n;17;\n;-3;\n;8;",
                                      "Seen on Monday\n249 17 -3 8",
                                      "| No |\n|---|\n| 249 |\n| 17 |\n| -3 |\n| 8 |",
                                      "[1] 249 17\n[3] -3 8",
                                      "249 17 # 1 2\n// 3\n-3.0 +8"};
  for (size_t i = 0; i < UR_COUNT_OF(forms); i++)
    reads("roll()", NULL, forms[i], "249 17 -3 8");
}

TEST(vague_values) {
  reads("roll()", NULL, "? 3..5 !7 !-3..5 2 x 0 2x? skip 3\nskip 0..9",
        "? 3..5 !7 !-3..5 0 0 ? ? skip:3..3 skip:0..9");
  reads("small()", NULL, "256 -1 -5..5 250..300 300..400 !256",
        "!0..255 !0..255 0..5 250..255 !0..255 0..255");
  reads("roll()", NULL, "0xffffffff 0..0xffffffff", "-1 0..2147483647");
  refuses("roll()", NULL, "1\n5..3", 2, "backwards");
  refuses("roll()", NULL, "1 ! 2", 1, "missing");
  refuses("rest()", NULL, "1", 1, "void");
}

TEST(names) {
  reads("lamp()", NULL, "TRUE false 1 0 Yes no ON off !true 2",
        "true false true false true false true false !true !false..true");
  reads("chest()", NULL, "sword 'Potion' Item.NOTHING 2 NOTHING..POTION skip SWORD skip 2",
        "SWORD POTION NOTHING SWORD NOTHING..POTION SKIP SWORD skip:2..2");
  reads("letter()", NULL, "'4' ',' '#' ' ' '\\n' 'a'..'z'", "52 44 35 32 10 97..122");
  refuses("chest()", NULL, "SWORD\nSWROD", 2, "NOTHING, POTION, SWORD");
  refuses("lamp()", NULL, "true\nmaybe", 2, "neither true nor false");
}

TEST(decimals) {
  reads("real()", NULL, "0.731,-0.25 7.3e-1 73% 0.00 0.5..0.7 !0.5 inf nan 1e999",
        "0.7305..0.732 -0.26..-0.245 0.725..0.74 0.725..0.74 -0.01..0.01 0.5..0.7 !0.45..0.6 inf "
        "!-inf..inf !-nan..nan");
  reads("real()", NULL, "0,731;0,5..0,7\n1,5", "0.7305..0.732 0.5..0.7 1.45..1.6");
  reads("real()", NULL, "\"0,731\",\"0,5\"", "0.7305..0.732 0.45..0.6");
  reads("real()", "p", "P\n0,731", "0.7305..0.732");
  reads("real()", "p", "n;p\n1;1,234", "1.234..1.235");
}

TEST(what_is_ambiguous_is_refused) {
  refuses("real()", NULL, "0.5\n0,731", 2, "decimal comma");
  refuses("real()", "p", "n,p\n1,\"1,234\"", 2, "thousands");
  refuses("roll()", NULL, "19,992\n345\n1,024", 1, "thousands");
  refuses("roll()", NULL, "7\n1.234", 2, "thousands");
  refuses("roll()", NULL, "7\n1.23457E+8", 2, "rounded");
  refuses("roll()", NULL, "7\n(111)", 2, "negative");
  refuses("roll()", NULL, "Roll\nn/a\n7", 2, "n/a");
  refuses("roll()", NULL, "1,,3", 1, "empty cell");
  refuses("roll()", NULL, "1\n#N/A\n3", 2, "#N/A");
  refuses("roll()", NULL, "24g\n1", 1, "24g");
  refuses("roll()", NULL, "Rolls: 1 2 3\n4 5 6", 1, "Rolls:");
  refuses("roll()", NULL, "Roll", 1, "Roll");
}

TEST(what_is_doubtful_is_warned_about) {
  reads("lamp()", NULL, "ture\nfalse", "[1: this line is taken as a title, not as values] false");
  reads("roll()", NULL, "Roll\nmissed\n7", "[2: this line is taken as a title, not as values] 7");
  reads("roll()", NULL, "249,111",
        "[1: these commas are taken to separate values, not thousands] 249 111");
  reads("roll()", NULL, "1,7\n2,7\n3,7\n4,7\n5,7\n6,7",
        "[1: the first column counts up like row numbers, but is read as values] "
        "1 7 2 7 3 7 4 7 5 7 6 7");
  reads("roll()", "b", "a,b\n1,5\nTotal,5\nMean:,5",
        "[3: summary rows such as this are left out] 5");
}

TEST(a_table_needs_a_column) {
  static const char *const tables[] = {"Frame;Roll;Note\n0;249;ok\n1;17;",
                                       "Frame Roll\n0 249\n1 17",
                                       ",Roll\n0,249\n1,17",
                                       "#,Roll\n0,249\n1,17",
                                       "Frame\tRoll\n0\t249\n1\t17",
                                       "Who,Roll\nann,249\nbob,17",
                                       "Roll,Note\n249,\n17,late"};
  for (size_t i = 0; i < UR_COUNT_OF(tables); i++) {
    refuses("roll()", NULL, tables[i], 1, "--column");
    reads("roll()", "roll", tables[i], "249 17");
  }
}

TEST(spreadsheets) {
  static const char *const sheets[] = {
      "Roll;;\n\nFrame;ROLL;Note\n0;1249;\"a; \"\"b\"\"\n9;9\"\n;;\n1;17;5\" disk\n2;;\n",
      "sep=,\n\"n\",\"Roll\"\n#1,\"1,249\"\n# 2,5\nn,Roll\n#3, 17 ,\n", "n;Roll\n1;1.249\n2;17,0",
      "# n,roll\n1,1 249\n2,17", "| n | Roll |\n|--|---|\n| 1 | 1249 |\n| 2 | 17 |"};
  for (size_t i = 0; i < UR_COUNT_OF(sheets); i++)
    reads("roll()", "roll", sheets[i], "1249 17");
  reads("roll()", "würfel", "n,WÜRFEL\n1,?\nskip 3\n2,2 x 4\n3,skip 1",
        "? skip:3..3 4 4 skip:1..1");
  reads("roll()", "2", "1,2\n2,2\n3,5", "2 2 5");
  reads("roll()", "2", "Run 3;;\nn;Roll;Note\n1;4;a, b\nn;Roll;Note\n2;?;", "4 ?");
  reads("roll()", "3", "# log\n1 a 4\n2 b 6", "4 6");
  reads("roll()", "2", "Run 3\n1 4\n2 6", "4 6");
  reads("roll()", "1", "Roll\n1\n3", "1 3");
  reads("roll()", "\"2\"", "2,1\n7,8", "7");
  refuses("roll()", "3", "1,2\n2,2", 1, "no column 3");
  refuses("roll()", "0", "1,2\n2,2", 1, "no column 0");
  refuses("roll()", "2", "n,Roll\n1,\n2,4", 2, "write ?");
  refuses("roll()", "2", "n,Roll\n1,four\n2,4", 2, "four");
  refuses("roll()", "rol", "Title\nn,Roll\n1,2", 2, "no column is headed 'rol'");
  refuses("roll()", "roll", "Roll,roll\n1,2", 1, "two columns");
  refuses("roll()", "roll", "n,Roll\n1,2\n2,\n3,4", 3, "write ?");
  refuses("roll()", "roll", "n,Roll\n1,2\n2,#REF!", 3, "#REF!");
  refuses("real()", "roll", "n,Roll\n1,0,731", 2, "3 cells");
}

TEST(any_text_gives_entries_or_an_error) {
  static const char *const pieces[] = {"1",  "0",     "234",  ",",     ";",    "\t",    " ", "\n",
                                       "\n", "\"",    "'",    ".",     "..",   "!",     "?", "x",
                                       "e",  "-",     "#",    "[",     "]",    "|",     "%", "^",
                                       "é",  "skip ", "Roll", "SWORD", "true", "lamp()"};
  static const char *const expressions[] = {NULL, "roll()", "real()", "lamp()", "chest()"};
  test_random random = {5};
  for (int round = 0; round < 5000; round++) {
    ur_buf text = {0};
    ur_buf_puts(&text, round % 3 ? "" : "n,Roll\n");
    for (uint64_t left = random_below(&random, 10); left; left--)
      ur_buf_puts(&text, pieces[random_below(&random, UR_COUNT_OF(pieces))]);
    ur_buf got = read_and_spell(expressions[round % 5], round % 6 ? NULL : "roll",
                                text.text ? text.text : "");
    assert_true(got.length > 0);
    ur_buf_free(&got);
    ur_buf_free(&text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(events),
      cmocka_unit_test(equal_lines_share_an_expression),
      cmocka_unit_test(lists_in_any_layout),
      cmocka_unit_test(vague_values),
      cmocka_unit_test(names),
      cmocka_unit_test(decimals),
      cmocka_unit_test(what_is_ambiguous_is_refused),
      cmocka_unit_test(what_is_doubtful_is_warned_about),
      cmocka_unit_test(a_table_needs_a_column),
      cmocka_unit_test(spreadsheets),
      cmocka_unit_test(any_text_gives_entries_or_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
