// A generator's sequence of states: its structure, and moving along it.
#ifndef UR_STREAM_STREAM_H
#define UR_STREAM_STREAM_H

#include "base/modular.h"
#include "eval/machine.h"

typedef struct ur_stream ur_stream;

// Reads the structure of `step`, under the params in `machine`. A step with none that is known
// still gives a stream, which moves by running the step. A stream is read-only, so threads may
// share it.
ur_status ur_stream_new(ur_stream **out, const ur_machine *machine, const ur_expr *step,
                        ur_diag *diag);
void ur_stream_free(ur_stream *stream);

// One line for people: "affine modulo 2^48: seed = 25214903917 * seed + 11".
const char *ur_stream_describe(const ur_stream *stream);

// Leaves `machine` as `steps` runs of the step would. With structure that costs O(log steps);
// without, too many steps are refused with UR_ERR_LIMIT.
ur_status ur_stream_advance(const ur_stream *stream, ur_machine *machine, ur_u128 steps,
                            ur_diag *diag);

// Whole states, each of the program's `state_end` cells.
typedef struct {
  ur_value *cells; // The caller frees it.
  size_t count;
} ur_states;

// Every state that `steps` steps turn into the machine's, sorted: none or several if a step loses
// information. The machine is left as it was.
ur_status ur_stream_rewind(ur_states *out, const ur_stream *stream, ur_machine *machine,
                           ur_u128 steps, ur_diag *diag);

// The fewest steps from the machine's state to `target`; UR_NO, with a diagnostic, when it is never
// reached. The machine is left as it was.
ur_status ur_stream_distance(ur_u128 *out, const ur_stream *stream, ur_machine *machine,
                             const ur_value *target, ur_diag *diag);

// The step as one multiply-add. UR_ERR_INPUT, saying why, when it is not one.
ur_status ur_stream_affine(ur_affine *map, ur_u128 *modulus, const ur_stream *stream,
                           ur_diag *diag);

#endif
