// A board in an answer, in enough detail to draw it, and to write it again with a change.
#ifndef UR_API_COMBAT_BOARD_H
#define UR_API_COMBAT_BOARD_H

#include "api/node.h"
#include "cards/combat/board.h"

// Adds what a creature is made of to its `node`. `index` is NULL if the board needed no card data.
ur_status ur_add_creature_parts(ur_node *node, const ur_board_file *file, unsigned side,
                                unsigned place, ur_card_index *index, ur_diag *diag);

// Adds what each creature does in `line[step]` to that combat's `node`.
void ur_add_creature_states(ur_node *node, const ur_board *board, const ur_clash *line,
                            size_t step);

#endif
