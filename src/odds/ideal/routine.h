// A model as flat code, in which a run is just a place and some cells. So runs can be stored, and
// equal ones merged.
#ifndef UR_ODDS_IDEAL_ROUTINE_H
#define UR_ODDS_IDEAL_ROUTINE_H

#include "base/arena.h"
#include "base/list.h"
#include "lang/program.h"

// `to`, a, b and c are cells.
typedef enum {
  UR_ACT_MOVE,    // to = a
  UR_ACT_OPERATE, // to = `op` on a and b
  UR_ACT_INDEX,   // to = the address of element b, of `count` cells, in an array of c at address a
  UR_ACT_LOAD,    // to = the cell at address a
  UR_ACT_STORE,   // The cell at address a = b
  UR_ACT_COPY,    // `count` cells at address a = those at address b
  UR_ACT_CLEAR,   // `count` cells from `to` on = 0
  UR_ACT_JUMP,    // To `target`.
  UR_ACT_BRANCH,  // To `target`, unless a holds.
  UR_ACT_REQUIRE, // The model stops unless a holds. `expr` is the assertion or the division.
  UR_ACT_DRAW,    // to = any value from a to b. `target` is the comparison that reads it, or 0.
  UR_ACT_CALL,    // Routine `target`, whose arguments have been set.
  UR_ACT_SETTLE,  // Makes a a plain value.
  UR_ACT_REJECT,  // The run does not count.
  // Runs wait at these, to be merged.
  UR_ACT_MERGE,
  UR_ACT_LOOP,   // The start of a turn; `target` is its REPEAT.
  UR_ACT_REPEAT, // The end of a turn; `target` is its LOOP.
  UR_ACT_RETURN, // The last action.
} ur_action_kind;

// How an action is done when its operands are plain values of up to 64 bits.
typedef enum {
  UR_QUICK_NONE,
  UR_QUICK_PASS, // A merge that would find no equal runs.
  UR_QUICK_MOVE,
  UR_QUICK_BRANCH,
  UR_QUICK_LOAD,
  UR_QUICK_OPERATE,
  // The commonest operations on integers, which use `mask` and `sign`.
  UR_QUICK_INDEX,
  UR_QUICK_ADD,
  UR_QUICK_SUB,
  UR_QUICK_EQ,
  UR_QUICK_LT,
  UR_QUICK_GT,
} ur_quick_kind;

// Cells that live and die together: a variable, or one temporary. Numbered from 1.
typedef struct {
  uint32_t address, count;
  bool outlasts_call;
} ur_holder;

typedef struct {
  const uint32_t *addresses;
  uint32_t count;
} ur_cell_list;

typedef struct {
  ur_action_kind kind;
  ur_op op;
  ur_scalar type, result;
  bool is_reduced;   // Its result goes only to a comparison, a remainder or the like.
  bool writes_whole; // A COPY that fills all of `written`.
  uint32_t to, a, b, c;
  uint32_t count, target;
  uint32_t read, written; // The holders that addresses point into.
  ur_quick_kind quick;
  uint64_t mask, sign; // All the bits of `type`, and its sign bit or 0.
  const ur_expr *expr;
  ur_span span;
  ur_cell_list live; // The cells that matter as it begins; see ur_live_cells.
} ur_action;

typedef struct {
  const ur_function *function; // NULL for the question itself.
  uint32_t result;             // A holder, or 0.
  UR_LIST(ur_action) actions;
  uint64_t *live; // For each action, a set of holders, as live.c lays it out.
  ur_u128 *words; // The ones that those sets keep, ascending.
  size_t word_count;
} ur_routine;

typedef struct {
  const ur_program *program;
  UR_LIST(ur_routine) routines; // Each comes after those that it calls. The question is the last.
  UR_LIST(ur_holder) holders;
  // The program's cells, then constants and temporaries: each one's first value, and its holder if
  // it can change.
  UR_LIST(ur_value) cells;
  UR_LIST(uint32_t) holder_of;
  uint32_t nowhere;   // A cell that stands for an absent operand.
  uint32_t condition; // A cell that is always live; see wide.h.
  ur_arena arena;
} ur_routines;

// `cells` are a machine's. The caller releases *out, even on failure.
ur_status ur_routines_make(ur_routines *out, const ur_program *program, const ur_value *cells,
                           const ur_expr *given, const ur_expr *expr, ur_diag *diag);
void ur_routines_release(ur_routines *routines);

// Liveness takes a bit for each pair of an action and a holder that its routine touches.
#define UR_MOST_LIVE_BITS 4e9

// Works out what is live at each action. UR_ERR_LIMIT or UR_ERR_MEMORY, with no diagnostic.
ur_status ur_routines_find_live(ur_routines *routines);

// Whether all that is live at `first` is live at `last`, and no action between sets it.
bool ur_keeps_live(const ur_routines *routines, const ur_routine *routine, uint32_t first,
                   uint32_t last);
// Sets each action's `quick`, and each draw's `target`. Needs what is live.
void ur_routines_find_shortcuts(ur_routines *routines);

// At a RETURN, that is all that the routine may have changed. Addresses are NULL when memory runs
// out.
ur_cell_list ur_live_cells(ur_routines *routines, const ur_routine *routine, uint32_t place);

#endif
