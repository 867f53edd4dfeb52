// A step's cycles, and the period of one state.
#ifndef UR_STREAM_CYCLES_H
#define UR_STREAM_CYCLES_H

#include <gmp.h>

#include "base/list.h"
#include "lang/program.h"

typedef struct {
  mpz_t length, count;
} ur_cycle_length;

typedef struct {
  const ur_program *program;
  size_t limit;                     // On the cycles that are listed.
  UR_LIST(ur_cycle_length) lengths; // Every length, once each, longest first.
  // The listed cycles, longest first: for each, its place in `lengths`, and `state_end` cells.
  UR_LIST(size_t) listed;
  UR_LIST(ur_value) cells;
  mpz_t states;    // How many states the answer is about, on a cycle or not.
  bool is_partial; // Some declared states are left out, or lead out of those that are covered.
} ur_cycles;

void ur_cycles_init(ur_cycles *cycles, const ur_program *program, size_t limit);
void ur_cycles_release(ur_cycles *cycles);

// Counts `count` more cycles of this length. Lengths may come in any order, and more than once.
ur_status ur_cycles_count(ur_cycles *cycles, const mpz_t length, const mpz_t count, ur_diag *diag);

static inline bool ur_cycles_has_room(const ur_cycles *cycles) {
  return cycles->listed.count < cycles->limit;
}

// Once all are counted: lists, if there is room, the cycle through the state in `cells`, whose
// length is lengths.items[place]. List the longest first, none twice, and at least one of a length
// before going on to the next.
ur_status ur_cycles_list(ur_cycles *cycles, size_t place, const ur_value *cells, ur_diag *diag);

void ur_mpz_set_wide(mpz_t out, ur_u128 value);

#endif
