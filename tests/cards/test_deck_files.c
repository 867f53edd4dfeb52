// Every deck format and its quirks, with invented cards. A deck is shown as "4 Main|S 2 Side|C 1
// Commander|", and each warning or error as "LINE: message (hint)".
#include <stdio.h>

#include "base/text.h"
#include "cards/deck/deck.h"
#include "support/scratch.h"
#include "support/testing.h"

static const char CARDS[] =
    "{\"name\":\"Moss Troll\",\"layout\":\"normal\",\"type_line\":\"Creature\"}\n"
    "{\"name\":\"Éa, Dusk's Heir\",\"layout\":\"normal\",\"type_line\":\"Creature\"}\n"
    "{\"name\":\"Ebb // Surge\",\"layout\":\"split\",\"mana_cost\":\"{U} // {R}\",\"card_faces\":["
    "{\"name\":\"Ebb\",\"mana_cost\":\"{U}\",\"type_line\":\"Instant\"},"
    "{\"name\":\"Surge\",\"mana_cost\":\"{R}\",\"type_line\":\"Instant\"}]}\n"
    "{\"name\":\"Pup // Hound\",\"layout\":\"transform\",\"card_faces\":["
    "{\"name\":\"Pup\",\"mana_cost\":\"{G}\",\"type_line\":\"Creature\"},"
    "{\"name\":\"Hound\",\"mana_cost\":\"\",\"type_line\":\"Creature\"}]}\n";

static const char *const WRITTEN_FORMATS[] = {"arena", "mtgo",       "dek", "forge",
                                              "xmage", "cockatrice", "csv"};

typedef struct {
  ur_arena arena;
  ur_deck deck;
  ur_status status;
  ur_buf cards, messages;
} reading;

static void note(void *context, const ur_diag *diag) {
  ur_buf_printf(context, "%u: %s (%s)\n", diag->line, diag->message, diag->hint);
}

static reading read_deck(ur_card_index *index, const char *text) {
  reading r = {0};
  ur_diag diag;
  const ur_source *source = NULL;
  assert_ok(ur_text_decode(&source, &r.arena, "deck", text, strlen(text), &diag), &diag);
  ur_buf_puts(&r.cards, "");
  ur_buf_puts(&r.messages, "");
  r.status =
      ur_deck_read(&r.deck, source, index, &(ur_host){.context = &r.messages, .warn = note}, &diag);
  if (r.status != UR_OK)
    note(&r.messages, &diag);
  static const char *const marks[] = {"", "S ", "C "};
  for (size_t zone = 0; zone < UR_COUNT_OF(marks); zone++)
    for (size_t i = 0; i < r.deck.entries.count; i++) {
      const ur_deck_entry *entry = &r.deck.entries.items[i];
      if (entry->zone == zone)
        ur_buf_printf(&r.cards, "%s%u %s|", marks[zone], entry->count, entry->name);
    }
  return r;
}

static void release(reading *r) {
  ur_deck_release(&r->deck);
  ur_arena_release(&r->arena);
  ur_buf_free(&r->cards);
  ur_buf_free(&r->messages);
}

static ur_card_index *open_index(void **fixture, const char *data) {
  scratch_path path = scratch_file(fixture, "cards.jsonl");
  assert_int_equal(setenv("XDG_CACHE_HOME", scratch_file(fixture, "cache").text, 1), 0);
  if (data)
    scratch_write(path.text, data, strlen(data));
  ur_card_index *index = NULL;
  ur_diag diag;
  assert_ok(ur_card_index_open(&index, data ? path.text : NULL, true, NULL, &diag), &diag);
  return index;
}

typedef struct {
  const char *text;
  const char *cards;   // NULL if it is refused.
  const char *message; // How the first starts; NULL if there must be none.
  const char *format, *title;
} example;

static void check(ur_card_index *index, const example *e) {
  reading r = read_deck(index, e->text);
  bool is_said =
      e->message ? !strncmp(r.messages.text, e->message, strlen(e->message)) : !r.messages.length;
  if (!is_said || r.status != (e->cards ? UR_OK : UR_ERR_INPUT) ||
      (e->cards && strcmp(r.cards.text, e->cards) != 0))
    fail_msg("%s\ngave %s\n%s", e->text, r.cards.text, r.messages.text);
  if (e->format)
    assert_string_equal(r.deck.format, e->format);
  if (e->title)
    assert_string_equal(r.deck.title ? r.deck.title : "", e->title);
  release(&r);
}

static void check_all(void **fixture, const char *data, const example *examples, size_t count) {
  ur_card_index *index = open_index(fixture, data);
  for (size_t i = 0; i < count; i++)
    check(index, &examples[i]);
  ur_card_index_close(index);
}

#define READS(input, ...)                                                                          \
  { .text = input, .cards = __VA_ARGS__ }
#define REFUSED(input, error)                                                                      \
  { .text = (input), .message = (error) }

static void test_counts_and_names(void **fixture) {
  static const example examples[] = {
      READS("4 Elk\n4x Elk\nx4 Elk\n4* Elk\n(4) Elk\n[4] Elk\n4 x Elk\n4×Elk\n4X Elk\n4xElk",
            "40 Elk|"),
      READS("\xef\xbb\xbf  4\tMoss   Troll \r\n- 2 moss troll\r\n", "6 Moss Troll|"),
      READS("Elk x4\nElk\t2\nElk,2\nElk: 1\n1,Elk\n1,\"Éa, Heir\"", "10 Elk|1 Éa, Heir|"),
      READS("Elk\nElk\n+3 Club\nCommander Elk\nLand Tithes\nAbout Time",
            "2 Elk|1 +3 Club|1 Commander Elk|1 Land Tithes|1 About Time|", .format = "plain list"),
      READS("1 X Ray\n1 Xeno\n2 1000 Elks\n1 Ward: Elk\n1 A-Elk\n1 Hat (Worn)\n1 \"Run, Elk!\"",
            "1 X Ray|1 Xeno|2 1000 Elks|1 Ward: Elk|1 A-Elk|1 Hat (Worn)|1 \"Run, Elk!\"|"),
      READS("1 Ebb/Surge\n1 Ebb // Surge\n1 Ebb /// Surge\n1 Éa’s Elk\n1 Ea's elk",
            "3 Ebb // Surge|2 Éa's Elk|"),
      READS("17 Lands\n23 Spells", "17 Lands|23 Spells|"),
      READS("4 Elk\n0 Owl", "4 Elk|", .message = "2: the count of 'Owl' is 0"),
      READS("My deck\n\n4 Elk", "1 My deck|4 Elk|", .message = "1: 'My deck' has no count"),
      READS("Elk 4", "1 Elk 4|", .message = "1: 'Elk 4' has no count"),
      READS("4 Elk\nIsland", "4 Elk|1 Island|"),
      READS("```\n4 Elk\n```", "4 Elk|"),
      READS("10000 Elk", "10000 Elk|", .message = "1: this is taken as 10000 copies"),
      REFUSED("10000 Elk\n1 Owl", "2: a deck can have at most 10000 cards"),
      REFUSED("4 Elk\n4294967297 Owl", "2: a deck can have at most 10000 cards"),
      REFUSED("4 Elk\n-1 Owl", "2: expected a whole number"),
      REFUSED("1.5 Owl", "1: expected a whole number"),
      REFUSED("1,000 Owl", "1: expected a whole number"),
      REFUSED("4 Elk\n4", "2: expected a card's name"),
      REFUSED("", "1: there are no cards"),
      REFUSED("// Lands\nDeck\n", "1: there are no cards"),
      REFUSED("Sideboard\n4 Elk", "2: there are no cards in the main deck"),
      REFUSED("{\"deck\": []}", "1: this is JSON"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_blank_lines_and_headings(void **fixture) {
  static const example examples[] = {
      READS("\n4 Elk\n\n\n2 Owl\n\n", "4 Elk|S 2 Owl|", .format = "MTGO text"),
      READS("4 Elk\n\n2 Owl\n\n1 Yak", "4 Elk|2 Owl|1 Yak|"),
      READS("4 Elk\n\n2 Owl\nSB: 1 Yak", "4 Elk|2 Owl|S 1 Yak|"),
      READS("4 Elk\n\n2 Owl\nSIDEBOARD:\n1 Yak", "4 Elk|2 Owl|S 1 Yak|"),
      READS("4 Elk\n\n2 Owl\n\nSideboard", "4 Elk|2 Owl|"),
      READS("// Ramp\n4 Elk\n\n// Draw\n2 Owl", "4 Elk|2 Owl|"),
      READS("Creatures (4)\n4 Elk\n\nLands (2)\n2 Bog", "4 Elk|2 Bog|"),
      READS("40 Elk\n\n20 Bog", "40 Elk|S 20 Bog|", .message = "3: the 20 cards after the blank"),
      READS("Ramp (5)\n4 Elk", "4 Elk|", .message = "1: this heading says 5, but"),
      READS("4 Elk\nIsland (4)", "4 Elk|", .message = "2: this heading says 4, but"),
      READS("4 Elk\nSideboard (3)\nCreatures (1)\n1 Owl\nLands (2)\n2 Bog",
            "4 Elk|S 1 Owl|S 2 Bog|"),
      READS("Sideboard\n1 Owl\n\nSorcery\n4 Zap", "4 Zap|S 1 Owl|"),
      READS("4 Elk\n-----\n** Sideboard **\n1 Owl", "4 Elk|S 1 Owl|"),
      READS("4 Elk\n1 Sideboard\n1 Owl", "4 Elk|S 1 Owl|"),
      READS("4 Elk\n// Sideboard\n1 Owl", "4 Elk|S 1 Owl|"),
      READS("4 Creatures\n3 Elk\n1 Owl\n\n2 LANDS\n2 Bog", "3 Elk|1 Owl|2 Bog|"),
      READS("4 Creatures\n3 Elk\n1 Owl", "4 Creatures|3 Elk|1 Owl|",
            .message = "1: 'Creatures' may be a heading"),
      READS("4 Elk\nSideboard\n1 Owl\nSB: 1 Yak", "4 Elk|1 Owl|S 1 Yak|",
            .message = "3: this card is put in the main deck"),
      READS("4 Elk\n\nMaybeboard\n2 Owl\n\nTokens\n1 Yak", "4 Elk|",
            .message = "4: left out 3 cards"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_commanders_and_companions(void **fixture) {
  static const example examples[] = {
      READS("Commander\n1 Éa\n\n4 Elk", "4 Elk|C 1 Éa|"),
      READS("1x Éa *CMDR*\n\n4x Elk", "4 Elk|C 1 Éa|"),
      READS("// COMMANDER\n1 Éa (ABC) 1\n\n4 Elk (ABC) 2 F", "4 Elk|C 1 Éa|"),
      READS("98 Elk\n\n1 Éa\n1 Io", "98 Elk|C 1 Éa|C 1 Io|"),
      READS("60 Elk\n\n1 Éa", "60 Elk|S 1 Éa|"),
      READS("1 Éa\n99 Elk", "1 Éa|99 Elk|"),
      READS("Companion\n1 Owl\n\nDeck\n4 Elk\n\nSideboard\n1 Owl\n1 Yak", "4 Elk|S 1 Owl|S 1 Yak|"),
      READS("Companion\n1 Owl\n\nDeck\n4 Elk", "4 Elk|S 1 Owl|"),
      READS("Commander\n1 Éa\n\n4 Elk\n\n2 Bog", "4 Elk|2 Bog|C 1 Éa|"),
      READS("Companion\n1 Owl\n\nDeck\n4 Elk\n\n1 Owl\n1 Yak", "4 Elk|S 1 Owl|S 1 Yak|"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_text_formats(void **fixture) {
  static const example examples[] = {
      READS(
          "About\nName Big Elks\n\nDeck\n4 Elk (ABC) 187\n1 Hat (Worn) (ABC) 2\n\nSideboard\n1 Owl",
          "4 Elk|1 Hat (Worn)|S 1 Owl|", .format = "MTG Arena", .title = "Big Elks"),
      READS("Comandante\n1 Éa\n\nMazzo\n4 Elk\n\nRéserve\n1 Owl\nデッキ\n2 鹿",
            "4 Elk|2 鹿|S 1 Owl|C 1 Éa|"),
      READS(
          "[shop]\nCredits=12\n[metadata]\nName=Elks\nDeck Type=x\n[Main]\n; note\n2 Elk+|ABC\n\n1 "
          "Elk|ABC|3+\nOwl\n[Avatar]\n[sideboard]\n1 Yak+\n[Commander]\n1 Éa|ABC|[12]",
          "3 Elk|1 Owl|S 1 Yak|C 1 Éa|", .format = "Forge", .title = "Elks"),
      READS("[main]\n1 Elk\n[Novelties]\n2 Moor", "1 Elk|", .message = "4: left out 2 cards"),
      READS("NAME:Elks\nAUTHOR:x\n4 [ABC:5s*] Elk\nSB: 3 [ABC:1+] Ebb // Surge\nLAYOUT "
            "MAIN:(1,3)(NONE,false,46)|([ABC:5])\nLAYOUT SIDEBOARD:(0,0)",
            "4 Elk|S 3 Ebb // Surge|", .format = "XMage", .title = "Elks"),
      READS("// Name: Elks\n// Creatures\n    4 Elk\n// Sideboard\nSB:  2 Owl", "4 Elk|S 2 Owl|",
            .format = "Apprentice", .title = "Elks"),
      READS("MD,4,\"Éa, Heir\",AB\nSB,1,\"Owl\",AB", "4 Éa, Heir|S 1 Owl|"),
      READS("// NAME : Elks\n  3 [AB] Plains (1)\nSB:  1 [] Ebb/Surge",
            "3 Plains|S 1 Ebb // Surge|", .format = "Magic Workstation", .title = "Elks"),
      READS("//Main\n1 [ABC] Éa # !Commander\n2 Elk #ramp\n\n//Maybe\n1 Owl\n\n//Tokens\n1 Yak",
            "2 Elk|1 Owl|1 Yak|C 1 Éa|", .format = "deckstats"),
      READS("1 Elk (ABC) 820★ *F*\n1 Elk (PABC) DEF-162 *E*\n1 Pup // Hound (ABC) 146",
            "2 Elk|1 Pup // Hound|", .format = "Moxfield"),
      READS("1x Éa (abc) 1 [Commander{top}]\n1x Bog (abc) 3 [Land] ^Have it, #37d67a^\n1x Elk "
            "[Tokens]\n1x Owl (abc) 2 *F* [Maybeboard{noDeck}{noPrice},Land]\n1x Yak (abc) "
            "[Sideboard{noDeck}]\n1x Gnu [Cuts{noDeck}]",
            "1 Bog|1 Elk|S 1 Yak|C 1 Éa|", .message = "4: left out 2 cards", .format = "Archidekt"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_xml(void **fixture) {
  static const example examples[] = {
      READS("\n<?xml version='1.0' encoding='utf-16'?><Deck><Cards Quantity='4' Sideboard='false' "
            "Name='Elk &amp; Owl'/><Cards Name='Yak' Quantity='1' Sideboard='true'/><Cards "
            "Name='Éa' Quantity='1' Sideboard='true' Annotation='16777728'/></Deck>",
            "4 Elk & Owl|S 1 Yak|C 1 Éa|", .format = "MTGO .dek"),
      READS(
          "<deck><meta><game>magic</game></meta><superzone name='Deck'><card><name "
          "id='1'>Elk</name><set>a</set></card><card><name>Elk</name></card></superzone><superzone "
          "name='Sideboard'><card><name>&#201;a</name></card></superzone></deck>",
          "2 Elk|S 1 Éa|", .format = "LackeyCCG"),
      READS("<cockatrice_deck><deckname>Elks</deckname><bannerCard>Elk</bannerCard><zone "
            "name='main'><card name='Elk' number='4'/></zone><zone name='side'><card number='1' "
            "name='Owl'/></zone>\n<zone name='tokens'><card number='1' "
            "name='Yak'/></zone></cockatrice_deck>",
            "4 Elk|S 1 Owl|", .message = "2: left out 1 card ", .format = "Cockatrice",
            .title = "Elks"),
      REFUSED("<Deck>\n<Cards Quantity='1' Name='Elk'/>", "2: broken XML: it ends too soon"),
      REFUSED("<Deck>\n<Cards Quantity='1' Name='A & B'/></Deck>", "2: broken XML"),
      REFUSED("<Deck>\n<Cards Quantity='x' Name='Elk'/></Deck>", "2: 'x' is not a number"),
      REFUSED("<Deck>\n<Cards Name='Elk'/></Deck>", "2: this card's count is missing"),
      REFUSED("<Deck>\n<Cards Quantity='1'/></Deck>", "2: expected a card's name"),
      REFUSED("<Deck><Cards Quantity='1' Name='Elk' Sideboard='1'/></Deck>",
              "1: Sideboard must be"),
      REFUSED("<deck><superzone name='Deck'>\n<card/></superzone></deck>",
              "2: this card has no <name>"),
      REFUSED("<cockatrice_deck>\n<card number='1' name='Elk'/></cockatrice_deck>",
              "2: this card is in no zone"),
      REFUSED("<!DOCTYPE Deck [<!ENTITY e 'Elk'>]><Deck/>", "1: a deck cannot define entities"),
      REFUSED("<html></html>", "1: <html> does not start a deck"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_csv(void **fixture) {
  static const example examples[] = {
      READS("\"Tradelist Count\",\"Count\",\"Name\"\n\"9\",\"2\",\"Éa, \"\"Heir\"\"\"",
            "2 Éa, \"Heir\"|", .format = "CSV"),
      READS("Binder Name,Name,Set code,QUANTITY\nRed,Elk,ABC,3\n,,,\nRed,Elk,DEF,1.0", "4 Elk|"),
      READS("Card Name,Quantity,Sideboarded\nElk,4,No\nOwl,1,Yes", "4 Elk|S 1 Owl|"),
      READS(
          "section,count,name\ncommanders,1,Éa\nnonlands,4,Elk\nsideboard,1,Owl\nmaybeboard,1,Yak",
          "4 Elk|S 1 Owl|C 1 Éa|", .message = "5: left out 1 card "),
      READS("Quantity,Name,Category\n1,Éa,Commander\n4,Elk,Ramp", "4 Elk|C 1 Éa|"),
      READS("sep=;\nMy deck;\n\nCount;Name\n4;Éa, Heir\nCount;Name\n1;Elk\n5;Total",
            "4 Éa, Heir|1 Elk|"),
      READS("Name\tQty\nElk\t4", "4 Elk|"),
      READS("Name,Set\nElk,ABC", "1 Elk|", .message = "1: there is no column 'Count'"),
      REFUSED("Count,Name\n1,Éa, Heir", "2: this row has 3 cells"),
      REFUSED("Count,Name\n1,Elk\n,Owl", "3: this card's count is missing"),
      REFUSED("Count,Name\n1,Elk\n2.5,Owl", "3: '2.5' is not a number"),
      REFUSED("Count,Name\n1,Elk\n2,", "3: expected a card's name"),
      READS("```csv\nCount,Name\n# a note\n4,Elk\n```", "4 Elk|"),
      REFUSED("Count,Name\n1,Elk\n#N/A,Owl", "3: '#N/A' is not a number"),
      REFUSED("\nCount,Title\n1,Elk", "2: this header has no column 'Name'"),
      REFUSED("Count,Name\n", "1: there are no cards"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_card_data(void **fixture) {
  static const example examples[] = {
      READS("1 ea, dusk's heir\n1 Ebb\n1 Ebb/Surge\n1 Pup\n1 Pup // Hound",
            "1 Éa, Dusk's Heir|2 Ebb // Surge|2 Pup // Hound|"),
      READS("1 Island\n4 Moss Trol", "1 Island|4 Moss Trol|",
            .message = "2: unknown card 'Moss Trol' (did you mean 'Moss Troll'?)"),
  };
  check_all(fixture, CARDS, examples, UR_COUNT_OF(examples));
}

// Gives the text, which the caller frees.
static ur_buf round_trip(ur_card_index *index, const reading *original, const char *format) {
  ur_buf written = {0};
  ur_diag diag;
  assert_ok(ur_deck_write(&written, &original->deck, format, &diag), &diag);
  reading again = read_deck(index, written.text);
  assert_int_equal(again.status, UR_OK);
  assert_string_equal(again.cards.text, original->cards.text);
  if (again.deck.title)
    assert_string_equal(again.deck.title, original->deck.title);
  release(&again);
  return written;
}

static void test_totals(void **fixture) {
#define LANDS "12 Forest\n5 Island\n"
#define READ_LANDS "12 Forest|5 Island|"
  static const example examples[] = {
      READS(LANDS "Total: 17", READ_LANDS),
      READS(LANDS "17 cards", READ_LANDS),
      READS(LANDS "17 Total", READ_LANDS),
      READS(LANDS "Total;17", READ_LANDS),
      READS(LANDS "Cards: 17", READ_LANDS),
      READS(LANDS "\n**Total: 17 cards**", READ_LANDS),
      READS("17 cards\n\n" LANDS, READ_LANDS),
      READS("Forest\nIsland\nElk\nTotal: 3", "1 Forest|1 Island|1 Elk|"),
      READS(LANDS "Total (17)\n\n2 Elk\n2 cards\n\nGrand total 19", READ_LANDS "S 2 Elk|"),
      READS("Commander\n1 Elk\nCards (17)\n" LANDS, READ_LANDS "C 1 Elk|"),
      READS("Name,Count\nForest,12\nIsland,5\nSum,17", READ_LANDS),
      READS("Name,Count\nForest,12\nSubtotal,12\nIsland,5\nSubtotal,5", READ_LANDS),
      READS(
          LANDS "Total: 18", READ_LANDS,
          .message =
              "3: this is taken as a total and left out, but it says 18 and the main deck has 17"),
      READS(LANDS "17 Total War", READ_LANDS "17 Total War|"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_a_card_named_like_a_total_is_not_lost(void **fixture) {
  ur_card_index *index = open_index(fixture, NULL);
  reading r = read_deck(index, "4 Elk\n4 Total (ABC) 1");
  assert_string_equal(r.cards.text, "4 Elk|4 Total|");
  ur_buf written = round_trip(index, &r, "csv");
  written.length = 0;
  assert_int_equal(ur_deck_write(&written, &r.deck, "mtgo", NULL), UR_ERR_INPUT);
  ur_buf_free(&written);
  release(&r);
  ur_card_index_close(index);
}

static void test_doubtful_cards(void **fixture) {
  static const example examples[] = {
      READS("2024 Standard deck\n5 Island", "2024 Standard deck|5 Island|",
            .message = "1: this is taken as 2024 copies of 'Standard deck'"),
      READS("Year: 2024\n5 Island", "2024 Year|5 Island|", .message = "1: this is taken as 2024"),
      READS("12 Forest; 5 Island", "12 Forest; 5 Island|",
            .message = "1: 'Forest; 5 Island' is taken as one name"),
      READS("12 Forest,5x Island", "12 Forest,5x Island|", .message = "1: 'Forest,5x Island' is"),
      READS("200 Island\n1 Lending 10,000 Elks\n1 Shed 13: Elk",
            "200 Island|1 Lending 10,000 Elks|1 Shed 13: Elk|"),
  };
  check_all(fixture, NULL, examples, UR_COUNT_OF(examples));
}

static void test_round_trips(void **fixture) {
  static const char *const decks[] = {
      ("NAME:A <b> & \"c\"\n4 =Elk\n1 +3 Club\n2 Elk & \"Owl\", <the> Yak\n1 Deck\n1 'Tis Elk\nSB: "
       "3 =Elk"),
      "1 Ebb/Surge\n2 Pup\n3 Gnu/Yak\n1 Hat (Worn)\n\n20 Island",
      "Commander\n1 Éa, Dusk's Heir\n1 Pup\nDeck\n98 Forest",
      "Commander\n1 Pup\nDeck\n59 Forest\nSideboard\n1 Moss Troll",
  };
  ur_card_index *index = open_index(fixture, CARDS);
  for (size_t i = 0; i < UR_COUNT_OF(decks); i++) {
    reading original = read_deck(index, decks[i]);
    assert_int_equal(original.status, UR_OK);
    for (size_t f = 0; f < UR_COUNT_OF(WRITTEN_FORMATS); f++) {
      ur_buf written = {0};
      if (i >= 3 && !strcmp(WRITTEN_FORMATS[f], "mtgo"))
        assert_int_equal(ur_deck_write(&written, &original.deck, "mtgo", NULL), UR_ERR_INPUT);
      else
        written = round_trip(index, &original, WRITTEN_FORMATS[f]);
      ur_buf_free(&written);
    }
    release(&original);
  }
  ur_card_index_close(index);
}

static void test_what_is_written(void **fixture) {
  static const char *const expected[][2] = {
      {"mtgo", "1 Ebb/Surge\n2 Pup\n\n1 =Elk\n"},
      {"arena", "Deck\n1 Ebb // Surge\n2 Pup\n\nSideboard\n1 =Elk\n"},
      {"csv", "Count,Name,Section\n1,\"Ebb // Surge\",main\n2,\"Pup // "
              "Hound\",main\n1,\"'=Elk\",sideboard\n"},
  };
  ur_card_index *index = open_index(fixture, CARDS);
  reading r = read_deck(index, "1 Ebb\n2 Pup\nSB: 1 =Elk");
  for (size_t i = 0; i < UR_COUNT_OF(expected); i++) {
    ur_buf written = round_trip(index, &r, expected[i][0]);
    assert_string_equal(written.text, expected[i][1]);
    ur_buf_free(&written);
  }
  release(&r);

  r = read_deck(index, "Count,Name\n1,Elk #2");
  ur_buf written = {0};
  ur_diag diag;
  assert_int_equal(ur_deck_write(&written, &r.deck, "forge", &diag), UR_ERR_INPUT);
  assert_string_equal(diag.message, "the name 'Elk #2' would be misread in the format 'forge'");
  assert_int_equal(ur_deck_write(&written, &r.deck, "arenna", &diag), UR_ERR_INPUT);
  assert_string_equal(diag.hint, "did you mean 'arena'?");
  ur_buf_free(&written);
  release(&r);
  ur_card_index_close(index);
}

// Whatever is made of scrambled pieces is either refused at a line, or survives being written.
static void test_scrambled_lists(void **fixture) {
  static const char *const pieces[] = {
      "\n", "\n", "\n", " ", " ", "4 ",  "4 ",   "1",         "x",         "Elk",
      "Éa", "(",  ")",  "[", "]", "*",   "^",    "#",         "/",         "|",
      ",",  "\"", ":",  "<", "+", "SB:", "Deck", "Sideboard", "Commander", "Count,Name\n"};
  ur_card_index *index = open_index(fixture, NULL);
  test_random random = {7};
  int read = 0;
  for (int trial = 0; trial < 3000; trial++) {
    ur_buf text = {0};
    ur_buf_puts(&text, "");
    for (uint64_t n = random_below(&random, 14) + 1; n; n--)
      ur_buf_puts(&text, pieces[random_below(&random, UR_COUNT_OF(pieces))]);
    reading r = read_deck(index, text.text);
    if (r.status == UR_OK) {
      ur_buf written = round_trip(index, &r, trial % 2 ? "csv" : "cockatrice");
      ur_buf_free(&written);
      read++;
    } else {
      assert_int_equal(r.status, UR_ERR_INPUT);
      assert_true(r.messages.text[0] != '0');
    }
    release(&r);
    ur_buf_free(&text);
  }
  assert_true(read > 300);
  ur_card_index_close(index);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      scratch_test(test_counts_and_names),
      scratch_test(test_blank_lines_and_headings),
      scratch_test(test_commanders_and_companions),
      scratch_test(test_text_formats),
      scratch_test(test_xml),
      scratch_test(test_csv),
      scratch_test(test_card_data),
      scratch_test(test_totals),
      scratch_test(test_a_card_named_like_a_total_is_not_lost),
      scratch_test(test_doubtful_cards),
      scratch_test(test_round_trips),
      scratch_test(test_what_is_written),
      scratch_test(test_scrambled_lists),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
