// `unroll cards`.
#include "table.h"

static bool has(const ur_node *card, const char *key) {
  return ur_node_kind_of(ur_node_get(card, key)) != UR_NODE_NULL && *cli_text(card, key);
}

static void print_card(const ur_node *card) {
  printf("%s%s%s\n", cli_text(card, "name"), has(card, "mana_cost") ? "  " : "",
         cli_text(card, "mana_cost"));
  puts(cli_text(card, "type_line"));
  if (has(card, "text"))
    puts(cli_text(card, "text"));
  if (has(card, "power"))
    printf("%s/%s\n", cli_text(card, "power"), cli_text(card, "toughness"));
}

static void print_answer(const ur_node *answer) {
  static const cli_column columns[] = {
      {.heading = "name", .key = "name", .kind = CLI_LEFT},
      {.heading = "cost", .key = "mana_cost", .kind = CLI_LEFT},
      {.heading = "pow", .key = "power"},
      {.heading = "tou", .key = "toughness"},
      {.heading = "type", .key = "type_line", .kind = CLI_LEFT, .is_spare = true},
      {.key = NULL},
  };
  const ur_node *cards = ur_node_get(answer, "cards");
  size_t count = (size_t)cli_number(answer, "count"), listed = ur_node_count(cards);
  if (count == 1 && listed == 1) {
    print_card(ur_node_at(cards, 0));
    return;
  }
  if (listed)
    cli_print_table(cards, columns);
  if (listed && listed < count)
    printf("%zu of %zu cards; --limit lists more\n", listed, count);
  else if (count)
    printf("%zu card%s\n", count, count == 1 ? "" : "s");
}

const cli_view cli_cards = {"cards", NULL, print_answer};
