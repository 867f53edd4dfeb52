// `unroll deck`: what was read and asked, then the parts of the answer.
#include "deck.h"

#include <stdint.h>

enum { MOST_NAMES = 8 }; // Of one count().

static void print_names(const ur_node *names, size_t most) {
  size_t count = ur_node_count(names);
  for (size_t i = 0; i < count && i < most; i++)
    printf("%s%s", i ? "; " : "", ur_node_text(ur_node_at(names, i)));
  if (count > most)
    printf("; and %zu more", count - most);
  putchar('\n');
}

static void print_labelled(const char *label, const ur_node *names) {
  if (!ur_node_count(names))
    return;
  fputs(label, stdout);
  print_names(names, SIZE_MAX);
}

static void print_heading(const ur_node *answer) {
  if (*cli_text(answer, "title"))
    printf("%s: ", cli_text(answer, "title"));
  printf("%s in the library, %s in the sideboard (%s)\n", cli_text(answer, "main"),
         cli_text(answer, "sideboard"), cli_text(answer, "format"));
  print_labelled("Commander: ", ur_node_get(answer, "commanders"));
  size_t unknown = ur_node_count(ur_node_get(answer, "unknown"));
  if (unknown)
    printf("Unknown to the card data: %zu of the list's entries (see the warnings)\n", unknown);
}

static void print_groups(const ur_node *groups) {
  for (size_t i = 0; i < ur_node_count(groups); i++) {
    const ur_node *group = ur_node_at(groups, i), *names = ur_node_get(group, "names");
    printf("  \"%s\" is %s card%s", cli_text(group, "query"), cli_text(group, "cards"),
           cli_number(group, "cards") == 1 ? "" : "s");
    bool is_name = ur_node_count(names) == 1 &&
                   strcmp(ur_node_text(ur_node_at(names, 0)), cli_text(group, "query")) == 0;
    fputs(ur_node_count(names) && !is_name ? ": " : "", stdout);
    print_names(is_name ? NULL : names, MOST_NAMES);
  }
}

static void print_question(const ur_node *answer) {
  const ur_node *variant = ur_node_at(ur_node_get(answer, "variants"), 0);
  const char *turn = cli_text(variant ? variant : answer, "turn");
  if (!ur_node_get(answer, "groups"))
    return;
  putchar('\n');
  if (ur_node_get(answer, "want"))
    printf("Want %s by %s%s, %s\n", cli_text(answer, "want"), *turn ? "turn " : "each turn", turn,
           cli_deck_side(answer));
  if (ur_node_get(answer, "keep"))
    printf("Keep %s, or any hand of %s\n", cli_text(answer, "keep"), cli_text(answer, "down_to"));
  print_groups(ur_node_get(answer, "groups"));
}

static void print_hands(const ur_node *answer) {
  const ur_node *hands = ur_node_get(answer, "hands");
  if (hands)
    printf("\nFrom --seed %s, %s, to turn %s\n", cli_text(answer, "seed"), cli_deck_side(answer),
           cli_text(answer, "turn"));
  for (size_t i = 0; i < ur_node_count(hands) && !ferror(stdout); i++) {
    const ur_node *hand = ur_node_at(hands, i);
    putchar('\n');
    print_labelled("hand    ", ur_node_get(hand, "hand"));
    print_labelled("bottom  ", ur_node_get(hand, "bottom"));
    print_labelled("draws   ", ur_node_get(hand, "draws"));
    if (ur_node_get(hand, "wanted"))
      printf("want    %s\n", cli_holds(hand, "wanted") ? "met" : "not met");
  }
}

static void print_notes(const ur_node *answer) {
  if (ur_node_get(answer, "bottom") &&
      (ur_node_get(answer, "want") || ur_node_get(answer, "hands"))) {
    puts("\nAfter a mulligan, these go to the bottom:");
    cli_print_paragraph(cli_text(answer, "bottom"));
  }
  if (ur_node_get(answer, "casting") && ur_node_count(ur_node_get(answer, "unknown")))
    puts("Unknown cards have no colour, type or cost here, and count as no lands.");
  if (ur_node_get(answer, "cards") && !*cli_text(answer, "card_data"))
    puts("\nWithout card data only names and basic lands are known. For colours, types, the\n"
         "curve and casting, give --cards FILE once, with Scryfall's \"Oracle Cards\" bulk\n"
         "file, MTGJSON's AtomicCards or a Forge card folder.");
  if (ur_node_get(answer, "written"))
    printf("wrote %s\n", cli_text(answer, "written"));
}

static void print_answer(const ur_node *answer) {
  if (ur_node_get(answer, "error"))
    return;
  print_heading(answer);
  print_question(answer);
  cli_print_deck_overview(answer);
  cli_print_deck_variants(answer);
  cli_print_deck_casting(answer);
  cli_print_deck_turns(answer);
  cli_print_deck_mulligans(answer);
  print_hands(answer);
  print_notes(answer);
}

const cli_view cli_deck = {"deck", NULL, print_answer};
