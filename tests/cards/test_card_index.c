#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/list.h"
#include "cards/index.h"
#include "support/scratch.h"
#include "support/testing.h"

// JSON here has ' for ".
static const char *const scryfall[] = {
    "{'name':'Gale Heron','layout':'normal','mana_cost':'{2}{U}','cmc':3.0,'colors':['U'],"
    "'all_parts':[{'name':'Egg','type_line':'Token'}],'type_line':'Creature \\u2014 Bird',"
    "'power':'2','toughness':'1+*','oracle_text':'Flying, first strike\\nWard {2}',"
    "'keywords':['Flying','First strike','Ward'],'color_identity':['U']}",
    "{'name':'Ebb // Surge','layout':'split','cmc':5,'card_faces':["
    "{'name':'Ebb','mana_cost':'{2/W}','type_line':'Instant','oracle_text':'Rest.'},"
    "{'name':'Surge','mana_cost':'{2}{B/P}','type_line':'Sorcery','oracle_text':'Run.'}]}",
    "{'name':'Sprout // Fen','layout':'modal_dfc','produced_mana':['G'],'card_faces':["
    "{'name':'Sprout','mana_cost':'{X}{G}','type_line':'Sorcery','colors':['G']},"
    "{'name':'Fen','type_line':'Land','oracle_text':'This land enters tapped.\\n{T}: Add {G}.'}]}",
    ("{'name':'Dûn Ægis','layout':'normal','type_line':'Land — Island Swamp','power':null,"
     "'oracle_text':'Dûn Ægis enters the battlefield tapped unless it rains.'}"),
    "{'name':'Gale Heron','layout':'token','type_line':'Token Creature'}",
};

static const char atomic[] =
    "{'meta':{'version':'5'},'data':{"
    "'Gale Heron':[{'name':'Gale Heron','manaCost':'{2}{U}','manaValue':3,'type':'Creature — Bird',"
    "'foreignData':[{'name':'Reiher'}],'power':'2','toughness':'1+*','colors':['U'],"
    "'text':'Flying, first strike\\nWard {2}'},{'name':'Gale Heron','type':'Instant'}],"
    "'Ebb // Surge':[{'name':'Ebb // Surge','faceName':'Ebb','side':'a','layout':'split',"
    "'manaCost':'{2/W}','manaValue':5,'type':'Instant','text':'Rest.','colors':['W']},"
    "{'faceName':'Surge','side':'b','manaCost':'{2}{B/P}','type':'Sorcery','text':'Run.'}],"
    "'Sprout // Fen':[{'faceName':'Sprout','side':'a','layout':'modal_dfc','manaCost':'{X}{G}',"
    "'type':'Sorcery'},{'faceName':'Fen','side':'b','type':'Land',"
    "'text':'This land enters tapped.\\n{T}: Add {G}.'}],"
    "'Dûn Ægis':[{'name':'Dûn Ægis','type':'Land — Island Swamp',"
    "'text':'You may sing. If you do not, it enters tapped.'}]}}";

static const char *const forge[] = {
    "Name:Gale Heron\r\nManaCost:2 U\r\nTypes:Creature Bird\r\nPT:2/1+*\r\nK:Flying\r\n"
    "K:First Strike\r\nK:Ward:2\r\nK:etbCounter:P1P1:1\r\nOracle:Flying, first strike\\nWard {2}",
    "Name:Ebb\nManaCost:2W\nTypes:Instant\nAlternateMode:Split\nOracle:Rest.\n\nALTERNATE\n\n"
    "Name:Surge\nManaCost:2 PB\nTypes:Sorcery\nOracle:Run.\n",
    "Name:Sprout\nManaCost:X G\nTypes:Sorcery\nAlternateMode:Modal\nALTERNATE\nName:Fen\n"
    "ManaCost:no cost\nTypes:Land\nOracle:Fen enters tapped.\\n{T}: Add {G}.\n",
    "# A comment\nName:Dûn Ægis\nManaCost:no cost\nTypes:Land Island Swamp\n"
    "Oracle:This land enters tapped unless it rains.\n",
    "Name:Far Shore\nTypes:Plane Nowhere\n",
};

static scratch_path write_json(void **fixture, const char *name, const char *text) {
  char *json = strdup(text);
  assert_non_null(json);
  for (char *at = json; (at = strchr(at, '\''));)
    *at = '"';
  scratch_path path = scratch_file(fixture, name);
  scratch_write(path.text, json, strlen(json));
  free(json);
  return path;
}

static scratch_path write_scryfall(void **fixture, const char *open, const char *between,
                                   const char *close) {
  ur_buf text = {0};
  for (size_t i = 0; i < UR_COUNT_OF(scryfall); i++)
    ur_buf_printf(&text, "%s%s", i ? between : open, scryfall[i]);
  ur_buf_puts(&text, close);
  scratch_path path = write_json(fixture, "data", text.text);
  ur_buf_free(&text);
  return path;
}

static ur_card_index *open_index(const char *path) {
  ur_card_index *index;
  ur_diag diag;
  assert_ok(ur_card_index_open(&index, path, true, NULL, &diag), &diag);
  return index;
}

static const ur_card *card_named(ur_card_index *index, const char *name) {
  const ur_card *card;
  ur_diag diag = {.message = "no such card"};
  assert_ok(ur_card_find(&card, index, name, &diag), &diag);
  return card;
}

static ur_status list_name(void *context, const ur_card *card) {
  if (strncmp(card->type_line, "Basic", 5) != 0)
    ur_buf_printf(context, "%s;", card->name);
  return UR_OK;
}

static void expect_names(ur_card_index *index, const char *expected) {
  ur_buf names = {0};
  assert_int_equal(ur_card_index_walk(index, list_name, &names, NULL), UR_OK);
  assert_string_equal(names.length ? names.text : "", expected);
  ur_buf_free(&names);
}

static void expect_the_four(const char *path) {
  ur_card_index *index = open_index(path);
  expect_names(index, "Dûn Ægis;Ebb // Surge;Gale Heron;Sprout // Fen;");
  const ur_card *heron = card_named(index, " gale  HERON");
  assert_string_equal(heron->type_line, "Creature — Bird");
  assert_string_equal(heron->keywords, "flying,first strike,ward,");
  assert_string_equal(heron->toughness, "1+*");
  assert_true(heron->mana_value == 3 && heron->colours == UR_BLUE && !heron->is_land);
  const ur_card *split = card_named(index, "Ebb/Surge");
  assert_string_equal(split->mana_cost, "{2/W} // {2}{B/P}");
  assert_string_equal(split->text, "Rest.\n//\nRun.");
  assert_true(split->mana_value == 5 && split->colours == (UR_WHITE | UR_BLACK));
  const ur_card *modal = card_named(index, "Sprout");
  assert_true(modal->has_land_back && !modal->is_land && modal->mana_value == 1);
  assert_true(modal->makes == UR_GREEN && modal->entry == UR_ENTERS_TAPPED);
  const ur_card *land = card_named(index, "Dun Aegis");
  assert_true(land->is_land && land->entry == UR_MAY_ENTER_TAPPED && land->colours == 0);
  assert_true(land->makes == (UR_BLUE | UR_BLACK) && land->identity == land->makes);
  assert_int_equal(card_named(index, "Wastes")->makes, UR_COLOURLESS);
  const char *nearest;
  assert_int_equal(ur_card_nearest(&nearest, index, "gael herron", NULL), UR_OK);
  assert_string_equal(nearest, "Gale Heron");
  ur_card_index_close(index);
}

static void expect_error(const char *path, const char *words) {
  ur_card_index *index;
  ur_diag diag;
  assert_int_equal(ur_card_index_open(&index, path, true, NULL, &diag), UR_ERR_INPUT);
  assert_null(index);
  if (!strstr(diag.message, words))
    fail_msg("%s", diag.message);
}

static void basic_lands_need_no_data(__attribute__((unused)) void **fixture) {
  ur_card_index *index = open_index(NULL);
  const ur_card *card;
  assert_null(ur_card_index_source(index));
  assert_int_equal(card_named(index, "snow-covered swamp")->makes, UR_BLACK);
  assert_int_equal(ur_card_find(&card, index, "Gale Heron", NULL), UR_NO);
  ur_card_index_close(index);
}

static void every_format_gives_the_same_cards(void **fixture) {
  expect_the_four(write_scryfall(fixture, "[\n", ",\n", "\n]").text);
  expect_the_four(write_scryfall(fixture, "\xef\xbb\xbf", "\r\n\r\n", "").text);
  expect_the_four(write_json(fixture, "atomic", atomic).text);
  scratch_path folder = scratch_file(fixture, "forge");
  assert_int_equal(mkdir(folder.text, 0700), 0);
  for (size_t i = 0; i < UR_COUNT_OF(forge); i++) {
    char name[32];
    (void)snprintf(name, sizeof name, "forge/%zu.txt", i);
    scratch_write(scratch_file(fixture, name).text, forge[i], strlen(forge[i]));
  }
  expect_the_four(folder.text);
  scratch_write(scratch_file(fixture, "forge/0.txt").text, "Name:Gale", 9);
  expect_error(folder.text, "0.txt has no 'Types:' line");
}

static void other_layouts_go_by_the_front(void **fixture) {
  scratch_path path = write_json(
      fixture, "data",
      "{'name':'Mole // Mole','layout':'reversible_card','card_faces':[{'name':'Mole',"
      "'type_line':'Creature'},{'name':'Mole','type_line':'Creature'}]}"
      "{'name':'Mole // Hill','layout':'transform','card_faces':[{'name':'Mole','mana_cost':'{R}',"
      "'type_line':'Creature','power':'1'},{'name':'Hill','type_line':'Land','power':'9'}]}"
      "{'name':'Inn // Nap','layout':'adventure','mana_cost':'{W}','card_faces':[{'name':'Inn',"
      "'type_line':'Land'},{'name':'Nap','mana_cost':'{W}','type_line':'Instant'}]}"
      "{'name':'Orb','set_type':'funny','type_line':'Instant'}"
      "{'name':'Orb','layout':'new','type_line':'Artifact','oracle_text':"
      "'Flying things fall.\\n{G}, {T}: Add two mana of any color.'}"
      "{'name':'Orb // Orb','layout':'art_series','type_line':'Card // Card'}");
  ur_card_index *index = open_index(path.text);
  expect_names(index, "Inn // Nap;Mole // Hill;Orb;");
  const ur_card *mole = card_named(index, "Mole"), *inn = card_named(index, "Inn /// Nap");
  assert_true(!mole->is_land && !mole->has_land_back && *mole->power == '1');
  assert_true(inn->is_land && !*inn->mana_cost && inn->identity == UR_WHITE);
  assert_int_equal(card_named(index, "Orb")->makes, UR_COLOURLESS - 1);
  assert_string_equal(card_named(index, "Orb")->keywords, "");
  ur_card_index_close(index);
}

static void faults_name_their_place(void **fixture) {
  static const char *const cases[][2] = {
      {"", "has no cards"},
      {"4 Island", "expected '{' or '['"},
      {"[\n{'name':'A','type_line':'Land'},\n{'na", "the file is cut off"},
      {"[{'name':'A','type_line':'Land'}", "cut off"},
      {"{'name':'A' 'b'}", "expected ',' or '}'"},
      {"{'comment':'A'}", "not a card"},
      {"{'name':'\xe9'}", "not UTF-8"},
      {"{'cmc':'many'}", "must be a number"},
      {"{'data':{'SET':{}}}", "use AtomicCards"},
  };
  for (size_t i = 0; i < UR_COUNT_OF(cases); i++)
    expect_error(write_json(fixture, "bad", cases[i][0]).text, cases[i][1]);
}

static bool refuse(void *context, const ur_work *work) {
  (void)context, (void)work;
  return false;
}

static void the_last_good_source_is_remembered(void **fixture) {
  scratch_path path = write_scryfall(fixture, "", "\n", ""),
               other = write_json(fixture, "other", "{'name':'Orb','type_line':'Artifact'}");
  expect_the_four(path.text);
  ur_card_index *index;
  ur_host host = {.proceed = refuse};
  assert_int_equal(ur_card_index_open(&index, other.text, true, &host, NULL), UR_ERR_CANCELLED);
  expect_error(write_json(fixture, "data", "[{").text, "cut off");
  expect_the_four(NULL);
  assert_int_equal(unlink(path.text), 0);
  expect_the_four(NULL);
  assert_int_equal(rename(other.text, path.text), 0);
  index = open_index(NULL);
  expect_names(index, "Orb;");
  ur_card_index_close(index);
}

static void no_cache_folder_is_needed(void **fixture) {
  scratch_path path = write_scryfall(fixture, "", "\n", "");
  assert_int_equal(setenv("XDG_CACHE_HOME", path.text, 1), 0);
  expect_the_four(path.text);
}

static void many_cards_span_blocks(void **fixture) {
  enum { COUNT = 3000 };
  ur_buf json = {0}, names = {0};
  for (int i = 0; i < COUNT; i++) {
    ur_buf_printf(&json, "{'name':'C%04d','type_line':'Instant','cmc':%d,'flavor_text':'%0200d'}\n",
                  i * 7 % COUNT, i * 7 % COUNT, 0);
    ur_buf_printf(&names, "C%04d;", i);
  }
  ur_card_index *index = open_index(write_json(fixture, "data", json.text).text);
  expect_names(index, names.text);
  assert_true(card_named(index, "c2999")->mana_value == 2999);
  ur_card_index_close(index);
  ur_buf_free(&json);
  ur_buf_free(&names);
}

#define cache_test(name)                                                                           \
  cmocka_unit_test_setup_teardown(name, scratch_cache_set_up, scratch_tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      cache_test(basic_lands_need_no_data),
      cache_test(every_format_gives_the_same_cards),
      cache_test(other_layouts_go_by_the_front),
      cache_test(faults_name_their_place),
      cache_test(the_last_good_source_is_remembered),
      cache_test(no_cache_folder_is_needed),
      cache_test(many_cards_span_blocks),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
