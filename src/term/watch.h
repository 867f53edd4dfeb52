// What a watched trace records: all that the model does on the way to its result.
//
// A watched trace keeps no loop as a loop. One that does not end by itself is unrolled for some
// turns and then *cut*: the cells that it changes become new inputs, and one more turn stands for
// all the rest. So every real run is among the traced ones, and where `beyond` is false every
// traced run is real.
#ifndef UR_TERM_WATCH_H
#define UR_TERM_WATCH_H

#include "lang/tree.h"
#include "term/term.h"

typedef enum {
  UR_EVENT_OP,     // `expr` on a, or a and b, gives `value`.
  UR_EVENT_INDEX,  // `expr` takes element a of an array whose length is b, a u32.
  UR_EVENT_ASSERT, // `expr` claims a.
  UR_EVENT_BRANCH, // `stmt`, an IF, or `expr`, a CHOICE, tests a.
  UR_EVENT_CALL,   // `expr` is about to run its function. It is the `frame` of what that does.
  // These four lie in the frame of the call `expr`, unless that is a UNIFORM.
  UR_EVENT_DRAW,   // An ideal draw from a to b. `value` is the input c, clamped to those.
  UR_EVENT_RETURN, // The call gives `value`, if a scalar.
  UR_EVENT_YIELDS, // It gives `value`, and its `yields` promised a to b.
  UR_EVENT_BOUNDS, // The same for the `draws` bounds of a function whose body was run.
  UR_EVENT_LOOP,   // The loop `stmt` is entered.
  UR_EVENT_BEYOND, // It is cut here. What follows up to its CUT is the turn that stands for the
                   // rest.
  // Has the guard of the BEYOND. That turn goes round again where a holds, and
  // leaves the loop where b does. `value` is UR_TRUE if that turn draws or changes the state.
  UR_EVENT_CUT,
  // One for each cell that the loop changes, right after its CUT. The cell held `value` at the cut,
  // and that turn takes it from the input a to b. The constant c is its address. The guard is the
  // CUT's a.
  UR_EVENT_CARRY,
} ur_event_kind;

typedef struct {
  ur_event_kind kind;
  uint32_t frame;              // 1 + the index of the CALL that it lies in; 0 for none.
  const ur_function *function; // That it lies in; NULL in the traced expression itself.
  const ur_expr *expr;
  const ur_stmt *stmt;
  ur_term guard; // Holds where the run gets here, and has not stopped before. Never UR_FALSE.
  ur_term a, b, c, value;
} ur_event;

// Zero-initialise, and free `events` afterwards.
typedef struct {
  UR_LIST(ur_event) events; // In the order of any run. The code in bounds makes none.
  // A call of a `draws` function is a DRAW, and runs only the asserts that open its body.
  // `uniform` always is one.
  bool is_ideal;
  const ur_expr *opened; // A call that runs its body all the same; or NULL.
  ur_term beyond;        // Holds where a run has passed a cut. The caller starts it at UR_FALSE.
  uint32_t frame;
  const ur_function *function;
  bool is_muted;
  uint64_t draw_count;
} ur_watch;

// Whether this call is a DRAW.
static inline bool ur_is_ideal_call(const ur_watch *watch, const ur_expr *call) {
  return watch->is_ideal && call->function->draws.low && call != watch->opened;
}

#endif
