// Draws with too many values to list.
//
// Such a draw is an input of a term graph, and cells hold terms of it until one has few values. The
// run is then split by those values, counted in closed form. What it has learnt of the draws stays
// in its condition for as long as any cell depends on them; its mass is always its true chance.
#ifndef UR_ODDS_IDEAL_WIDE_H
#define UR_ODDS_IDEAL_WIDE_H

#include "odds/ideal/mass.h"
#include "odds/ideal/routine.h"
#include "solve/count.h"

// A cell holds a term as these high bits and its number. UR_NO_TERM stands for the generator's
// state, which an ideal run must not depend on.
#define UR_TERM_MARK ((ur_value)0xD1CE5EED9E3779B9 << 64 | (ur_value)0x7F4A7C15 << 32)

static inline bool ur_holds_term(ur_value cell) { return cell >> 32 == UR_TERM_MARK >> 32; }

// Each draw that a run depends on takes one of 64 slots, the lowest that is free. So runs that are
// alike hold equal terms. Set `host` and zero the rest; it must then not move.
typedef struct {
  const ur_host *host;
  ur_graph graph;
  ur_counter *counter; // NULL until the first wide draw.
  ur_rows draws;       // By input: its type, slot and range.
  UR_LIST(ur_term) inputs;
  UR_LIST(uint64_t) slots; // By term: those that it depends on.
  ur_rows prunings;        // A condition and slots,
  UR_LIST(ur_term) pruned; // and the part of it that bears on them.
  UR_LIST(ur_term) conjuncts;
} ur_wide;

void ur_wide_release(ur_wide *wide);

// UR_ERR_LIMIT, with no diagnostic, when no slot is free.
ur_status ur_wide_draw(ur_value *out, ur_wide *wide, ur_scalar type, ur_range range, uint64_t taken,
                       ur_diag *diag);

// An OPERATE action, where a or b holds a term.
ur_status ur_wide_operate(ur_value *out, ur_wide *wide, const ur_action *action, ur_value a,
                          ur_value b, ur_diag *diag);

// At least the number of values that it can take, or infinity.
double ur_wide_value_count(const ur_wide *wide, ur_term term);

// Adds the slots that these cells depend on to *taken. Drops from the condition, which is the first
// cell, all that has no bearing on those, and adds the slots of the rest.
ur_status ur_wide_prune(uint64_t *taken, ur_wide *wide, ur_value *cells, ur_cell_list list,
                        ur_diag *diag);

// Adds a row for each value of the term: the condition with that value, and the value. The masses
// are the chances under the condition. UR_ERR_LIMIT, with no diagnostic, if they cannot be counted.
ur_status ur_wide_split(ur_crowd *out, ur_wide *wide, ur_wholes *wholes, ur_term term,
                        ur_term condition, ur_diag *diag);

#endif
