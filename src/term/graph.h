// The graph's storage, for the files of this folder that build nodes.
#ifndef UR_TERM_GRAPH_H
#define UR_TERM_GRAPH_H

#include "term/term.h"

// The term equal to `node`, added if it is new. Fills in `loop` from the operands. A node whose
// range is one key becomes that constant.
ur_term ur_graph_intern(ur_graph *graph, ur_node node);

// The TABLE of these elements.
ur_term ur_graph_table(ur_graph *graph, const ur_term *elements, uint32_t count);

// Keeps the first reason, and gives UR_NO_TERM.
ur_term ur_graph_fail(ur_graph *graph, ur_status status);

// Starts a loop whose `count` variables have these initial values, and makes their CARRIED terms.
// Gives its number, or 0 on failure. The caller then fills in `again` and each `next`.
uint32_t ur_loop_open(ur_graph *graph, ur_loop loop, const ur_term *initial);

// Variable `index` after a loop that is filled in.
ur_term ur_loop_result(ur_graph *graph, uint32_t loop, uint32_t index);

#endif
