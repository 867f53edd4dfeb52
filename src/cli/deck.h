// `unroll deck`: its tables. Each prints nothing for an answer that lacks its part.
#ifndef UR_CLI_DECK_H
#define UR_CLI_DECK_H

#include "cli.h"

// Colours, types, the curve and the chances of drawing each card.
void cli_print_deck_overview(const ur_node *answer);

void cli_print_deck_casting(const ur_node *answer);
void cli_print_deck_variants(const ur_node *answer);
void cli_print_deck_turns(const ur_node *answer);
void cli_print_deck_mulligans(const ur_node *answer);

static inline const char *cli_deck_side(const ur_node *answer) {
  return cli_holds(answer, "on_draw") ? "on the draw" : "on the play";
}

#endif
