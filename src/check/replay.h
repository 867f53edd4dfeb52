// Runs what a solver proposes on the interpreter.
#ifndef UR_CHECK_REPLAY_H
#define UR_CHECK_REPLAY_H

#include "check/traced.h"

// Where draws come from. Inputs only give those before a cut.
typedef enum {
  UR_DRAWS_THEN_MIXED, // From the inputs, and then from all over their ranges.
  UR_DRAWS_THEN_HIGHEST,
  UR_DRAWS_REAL, // From the generator.
} ur_draw_source;

// The caller sets the first four, and zeroes the rest.
typedef struct {
  ur_watcher watcher; // Optional.
  ur_draw_source source;
  uint64_t most_turns; // Of any one loop; 0 for no limit but the step budget.
  uint64_t mix;        // Picks among the sequences of mixed draws.
  ur_machine machine;
  ur_status ending; // How the run ended.
  ur_value value;
  ur_value *cells; // State and params, as it started.
  UR_LIST(ur_i128) draws;
  ur_script script;
  bool is_out_of_memory;
} ur_replay;

// Fails only for want of memory, or when cancelled. Release it even then.
ur_status ur_replay_run(ur_replay *replay, const ur_checker *checker, const ur_traced *traced,
                        const ur_value *inputs);
void ur_replay_release(ur_replay *replay);

// Keeps the run in the result's arena.
ur_status ur_replay_keep(const ur_witness **out, const ur_replay *replay, ur_checker *checker,
                         const ur_traced *traced);

// Adds " when gold = 0, odds = 3", for the params that `cause` reads, and the draws if few.
void ur_replay_name_causes(ur_buf *text, const ur_replay *replay, const ur_traced *traced,
                           ur_term cause);

#endif
