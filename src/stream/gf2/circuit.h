// Terms compiled to be run many thousands of times.
#ifndef UR_STREAM_GF2_CIRCUIT_H
#define UR_STREAM_GF2_CIRCUIT_H

#include "term/term.h"

// Takes `width` values to as many. Threads may share it.
typedef struct {
  size_t width;
  size_t register_count; // The inputs, room for the results, then constants and gates.
  ur_value *initial;     // The registers before a first run.
  uint32_t *outputs;     // Registers, as are the elements of tables.
  UR_LIST(uint32_t) elements;
  UR_LIST(struct ur_gate) gates;
  UR_LIST(struct ur_gate_batch) batches;
} ur_circuit;

// UR_NO when an output needs a loop or another input. Release the circuit whatever the status.
ur_status ur_circuit_compile(ur_circuit *circuit, const ur_graph *graph, const ur_term *inputs,
                             const ur_term *outputs, size_t width, ur_diag *diag);
void ur_circuit_release(ur_circuit *circuit);

// Replaces the first `width` registers with the outputs. The registers start as `initial`.
void ur_circuit_run(const ur_circuit *circuit, ur_value *registers);

#endif
