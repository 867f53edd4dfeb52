// A generator's sequence of states: its structure, and moving along it.
#ifndef UR_STREAM_STREAM_H
#define UR_STREAM_STREAM_H

#include "base/modular.h"
#include "eval/machine.h"
#include "stream/cycles.h"

typedef struct ur_stream ur_stream;

enum {
  UR_MAX_PREIMAGES = 1 << 20, // States that one rewind may give.
  // For a step with no known structure:
  UR_MAX_PLAIN_STEPS =
      1000000000, // An advance, unless the states repeat within UR_MAX_PLAIN_CYCLE.
  UR_MAX_PLAIN_CYCLE = 1 << 22,
  UR_MAX_PLAIN_DISTANCE = 50000000,
  UR_MAX_PLAIN_STATES = 1 << 20, // States that a rewind tries.
};

// Reads the structure of `step`, under the params in `machine`. A step with none that is known
// still gives a stream, which moves by running the step. Threads may
// share a stream. Params, and the state and globals that the step reads but never changes, count as
// constants; for a machine in which they differ, each move reads the step again.
ur_status ur_stream_new(ur_stream **out, const ur_machine *machine, const ur_expr *step,
                        ur_diag *diag);
void ur_stream_free(ur_stream *stream);

// One line for people: "affine modulo 2^48: seed = 25214903917 * seed + 11".
const char *ur_stream_describe(const ur_stream *stream);

// Whether the step has a structure to jump by.
bool ur_stream_jumps(const ur_stream *stream);
// Whether a jump is also cheap enough to make for each of many candidates. A Twister's is not.
bool ur_stream_jumps_quickly(const ur_stream *stream);

// Leaves `machine` as `steps` runs of the step would. With structure that costs O(log steps);
// without, too many steps are refused with UR_ERR_LIMIT, and the machine is left as it was.
ur_status ur_stream_advance(const ur_stream *stream, ur_machine *machine, ur_u128 steps,
                            ur_diag *diag);

// Whole states, each of the program's `state_end` cells.
typedef struct {
  ur_value *cells; // The caller frees it.
  size_t count;
} ur_states;

// Every state that `steps` steps turn into the machine's, sorted: none or several if a step loses
// information. The machine is left as it was. The states lie within their variables' declared
// ranges. An affine step leaves out two kinds that are no part of its sequences: values outside the
// range in which it is affine, and, unless `in A..B` asks for them, values that it never gives and
// that only repeat a residue, such as a 48-bit state with higher bits set. A step that is linear
// over GF(2) leaves out positions that are off its lap. Where dead bits would give too many states,
// and wherever a state of over 1,024 bits changes, it gives only the state on the generator's own
// cycle. That one may lead to a state that differs from the machine's in dead bits.
ur_status ur_stream_rewind(ur_states *out, const ur_stream *stream, ur_machine *machine,
                           ur_u128 steps, ur_diag *diag);

// The fewest steps from the machine's state to `target`; UR_NO, with a diagnostic, when it is never
// reached. The machine is left as it was.
ur_status ur_stream_distance(ur_u128 *out, const ur_stream *stream, ur_machine *machine,
                             const ur_value *target, ur_diag *diag);

// Every cycle, by algebra, into an empty `out`. UR_NO, with no diagnostic, when that cannot tell.
ur_status ur_stream_cycles(ur_cycles *out, const ur_stream *stream, const ur_host *host,
                           ur_diag *diag);

// The length of the cycle that the machine's state leads to, and the steps to it. UR_NO, with no
// diagnostic, when algebra cannot tell and the states do not repeat within UR_MAX_PLAIN_CYCLE.
ur_status ur_stream_period(mpz_t length, uint64_t *tail, const ur_stream *stream,
                           const ur_machine *machine, ur_diag *diag);

// Whether the structure holds from the machine's state on.
bool ur_stream_covers(const ur_stream *stream, const ur_machine *machine);

const struct ur_step *ur_stream_step(const ur_stream *stream);

// The step as one multiply-add, on the only state cell that it changes.
// UR_ERR_INPUT, saying why, when it is not one.
ur_status ur_stream_affine(ur_affine *map, ur_u128 *modulus, const ur_stream *stream,
                           ur_diag *diag);

#endif
