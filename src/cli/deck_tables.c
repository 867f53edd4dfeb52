#include "deck.h"
#include "table.h"

enum { BLOCK = 7 }; // Chances side by side in one table.

// Tables whose rows start with the columns `fixed`, which end at one with no key, and go on with
// `each` for every item of `heads`. Those are headed by `prefix` and the item's member `label`.
static void print_blocks(const ur_node *rows, const cli_column *fixed, cli_column each,
                         const ur_node *heads, const char *prefix, const char *label) {
  for (size_t first = 0; first < ur_node_count(heads); first += BLOCK) {
    cli_column columns[CLI_MOST_COLUMNS] = {0};
    cli_label headings[BLOCK];
    size_t count = 0;
    for (; fixed[count].key; count++)
      columns[count] = fixed[count];
    for (size_t i = 0; i < BLOCK && first + i < ur_node_count(heads); i++) {
      snprintf(headings[i].text, sizeof headings[i].text, "%s%s", prefix,
               cli_text(ur_node_at(heads, first + i), label));
      each.heading = headings[i].text;
      each.index = first + i;
      columns[count++] = each;
    }
    putchar('\n');
    cli_print_table(rows, columns);
  }
}

static void print_list(const ur_node *rows, const cli_column *columns) {
  if (!ur_node_count(rows))
    return;
  putchar('\n');
  cli_print_table(rows, columns);
}

static void print_by_turn(const ur_node *rows, const cli_column *fixed) {
  print_blocks(rows, fixed, (cli_column){.key = "percent", .list = "by_turn"},
               ur_node_get(ur_node_at(rows, 0), "by_turn"), "turn ", "turn");
}

void cli_print_deck_overview(const ur_node *answer) {
  static const cli_column colours[] = {{.heading = "colour", .key = "colour", .kind = CLI_LEFT},
                                       {.heading = "spells", .key = "spells"},
                                       {.heading = "lands", .key = "lands"},
                                       {0}};
  static const cli_column types[] = {{.heading = "type", .key = "type", .kind = CLI_LEFT},
                                     {.heading = "cards", .key = "cards"},
                                     {0}};
  static const cli_column curve[] = {
      {.heading = "mana value", .key = "mana_value"},
      {.heading = "spells", .key = "cards"},
      {.heading = "", .key = "cards", .kind = CLI_BAR, .is_spare = true},
      {0}};
  static const cli_column cards[] = {
      {.heading = "", .key = "count"}, {.heading = "card", .key = "name", .kind = CLI_LEFT}, {0}};
  if (!ur_node_get(answer, "cards"))
    return;
  print_list(ur_node_get(answer, "colours"), colours);
  print_list(ur_node_get(answer, "types"), types);
  print_list(ur_node_get(answer, "curve"), curve);
  printf("\nThe chance of having drawn at least one, %s:\n", cli_deck_side(answer));
  print_by_turn(ur_node_get(answer, "cards"), cards);
}

static void print_spells(const ur_node *answer) {
  static const cli_column spells[] = {
      {.heading = "spell", .key = "name", .kind = CLI_LEFT},
      {.heading = "cost", .key = "cost", .kind = CLI_LEFT, .is_spare = true},
      {.heading = "turn", .key = "turn"},
      {.heading = "lands", .within = "enough_lands", .key = "percent"},
      {.heading = "payable", .within = "payable", .key = "percent"},
      {.heading = "cast", .within = "cast", .key = "percent"},
      {.heading = "", .key = "note", .kind = CLI_LEFT},
      {0}};
  printf("\nThe chance of casting each spell on curve, %s:\n", cli_deck_side(answer));
  print_list(ur_node_get(answer, "casting"), spells);
  puts("\nlands    if it is drawn by that turn, there are enough lands\n"
       "payable  if it is drawn, the lands make the right colours too\n"
       "cast     it is drawn and payable\n");
}

static void print_varied_spells(const ur_node *answer) {
  static const cli_column spells[] = {{.heading = "spell", .key = "name", .kind = CLI_LEFT},
                                      {.heading = "turn", .key = "turn"},
                                      {0}};
  bool is_land = cli_holds(answer, "varies_land");
  printf("\nThe chance of %s, %s, for each count of %s:\n",
         is_land ? "paying for a drawn spell on curve" : "drawing and casting a spell on curve",
         cli_deck_side(answer), cli_text(answer, "varied"));
  cli_column each = {
      .list = "by_variant", .within = is_land ? "payable" : "cast", .key = "percent"};
  print_blocks(ur_node_get(answer, "casting"), spells, each, ur_node_get(answer, "variants"), "",
               "count");
  putchar('\n');
}

void cli_print_deck_casting(const ur_node *answer) {
  if (!ur_node_get(answer, "casting"))
    return;
  if (!ur_node_count(ur_node_get(answer, "casting"))) {
    puts("\nThe deck has no known spells to cast.");
    return;
  }
  if (ur_node_get(answer, "variants"))
    print_varied_spells(answer);
  else
    print_spells(answer);
  cli_print_paragraph(cli_text(answer, "not_modelled"));
}

void cli_print_deck_variants(const ur_node *answer) {
  const ur_node *rows = ur_node_get(answer, "variants"), *first = ur_node_at(rows, 0);
  cli_column columns[] = {{.heading = cli_text(answer, "varied"), .key = "count"},
                          {.heading = "cards", .key = "main"},
                          {.heading = "with", .key = "traded", .kind = CLI_LEFT},
                          {.heading = "", .key = "share", .kind = CLI_BAR, .is_spare = true},
                          {.heading = "chance", .key = "percent"},
                          {0}};
  if (ur_node_get(first, "by_turn") && !ur_node_get(first, "turn")) {
    columns[3] = (cli_column){0};
    print_by_turn(rows, columns);
  } else {
    print_list(rows, columns);
  }
}

void cli_print_deck_turns(const ur_node *answer) {
  static const cli_column turns[] = {
      {.heading = "turn", .key = "turn"},
      {.heading = "seen", .key = "seen"},
      {.heading = "", .key = "share", .kind = CLI_BAR, .is_spare = true},
      {.heading = "chance", .key = "percent"},
      {.heading = "fraction", .key = "probability", .is_spare = true},
      {0}};
  if (ur_node_get(answer, "probability"))
    printf("\n%s (%s)\n", cli_text(answer, "percent"), cli_text(answer, "probability"));
  else
    print_list(ur_node_get(answer, "by_turn"), turns);
}

void cli_print_deck_mulligans(const ur_node *answer) {
  const ur_node *turns = ur_node_get(answer, "by_turn");
  cli_label want;
  snprintf(want.text, sizeof want.text, "want by turn %s",
           cli_text(ur_node_at(turns, ur_node_count(turns) - 1), "turn"));
  cli_column columns[] = {{.heading = "hand", .key = "hand"},
                          {.heading = "kept", .key = "percent"},
                          {.heading = want.text, .within = "want", .key = "percent"},
                          {0}};
  print_list(ur_node_get(answer, "mulligans"), columns);
}
