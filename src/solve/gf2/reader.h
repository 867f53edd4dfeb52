// Reads observations into linear equations on the bits of the first state.
#ifndef UR_SOLVE_GF2_READER_H
#define UR_SOLVE_GF2_READER_H

#include "solve/gf2/equations.h"
#include "solve/gf2/positions.h"
#include "solve/ways.h"
#include "term/parity.h"

// A cell of the state. Its unknown bits have the columns from `first_column` on.
typedef struct {
  ur_term input; // UR_NO_TERM for a position.
  ur_u128 unknown;
  uint32_t first_column;
} ur_unknown_word;

// Must not move.
typedef struct {
  const ur_problem *problem;
  ur_positions positions;
  ur_graph graph;
  ur_tracer tracer;
  ur_parities parities;
  ur_unknown_word *words; // By address.
  UR_LIST(uint32_t) address_of_input;
  ur_equations equations;
  UR_LIST(uint32_t) columns; // Scratch.
} ur_gf2_reader;

// UR_ERR_LIMIT if the state is not one for this method. The caller releases it, even on failure.
ur_status ur_gf2_reader_init(ur_gf2_reader *reader, const ur_problem *problem, ur_diag *diag);
void ur_gf2_reader_release(ur_gf2_reader *reader);

// `cells` are always the program's `global_end`. Sets them to the start at a position.
void ur_gf2_start(ur_term *cells, ur_gf2_reader *reader, const ur_value *state);

// Whether some word of the state is still linear, and not constant.
bool ur_gf2_stays_linear(ur_gf2_reader *reader, const ur_term *cells);

// These two give UR_ERR_LIMIT or UR_ERR_BUDGET for an entry that cannot be traced.
ur_status ur_gf2_skip(ur_term *cells, ur_gf2_reader *reader, const ur_entry *skip, ur_diag *diag);
ur_status ur_gf2_ways(ur_ways *out, ur_gf2_reader *reader, const ur_term *cells,
                      const ur_entry *entry, ur_diag *diag);

// Adds the equations that follow from the facts. UR_NO if they contradict the rest.
ur_status ur_gf2_require(ur_gf2_reader *reader, const ur_facts *facts, ur_diag *diag);

// Adds equations that zero the bits which neither any condition nor `cells` depend on.
ur_status ur_gf2_zero_idle_bits(ur_gf2_reader *reader, const ur_term *cells, ur_diag *diag);

// Sets the unknown bits of `state` from a value for each column.
void ur_gf2_state_of(ur_value *state, const ur_gf2_reader *reader, const uint64_t *vector);

#endif
