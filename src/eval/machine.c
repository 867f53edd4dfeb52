// A machine's cells.
#include "eval/machine.h"

#include <stdlib.h>

// There is always one spare cell, so that an empty program needs no special case.
static ur_status resize(ur_machine *machine, uint32_t count, const ur_value *from, ur_diag *diag) {
  ur_value *cells = realloc(machine->cells, ((size_t)count + 1) * sizeof *cells);
  if (!cells)
    return ur_fail_memory(diag);
  uint32_t kept = machine->cell_count;
  if (count > kept)
    memcpy(cells + kept, from + kept, (count - kept) * sizeof *cells);
  cells[count] = 0;
  machine->cells = cells;
  machine->cell_count = count;
  return UR_OK;
}

ur_status ur_machine_init(ur_machine *machine, const ur_program *program, ur_diag *diag) {
  *machine = (ur_machine){.program = program, .budget = UR_DEFAULT_BUDGET};
  return resize(machine, program->cell_count, program->initial, diag);
}

ur_status ur_machine_clone(ur_machine *machine, const ur_machine *original, ur_diag *diag) {
  *machine = (ur_machine){.program = original->program, .budget = original->budget};
  return resize(machine, original->cell_count, original->cells, diag);
}

ur_status ur_machine_grow(ur_machine *machine, ur_diag *diag) {
  const ur_program *program = machine->program;
  if (machine->cell_count >= program->cell_count)
    return UR_OK;
  return resize(machine, program->cell_count, program->initial, diag);
}

void ur_machine_release(ur_machine *machine) {
  free(machine->cells);
  *machine = (ur_machine){0};
}

static void reset(ur_machine *machine, uint32_t from, uint32_t to) {
  if (to > from)
    memcpy(machine->cells + from, machine->program->initial + from, (to - from) * sizeof(ur_value));
}

ur_status ur_machine_restart(ur_machine *machine, ur_diag *diag) {
  const ur_program *program = machine->program;
  reset(machine, 0, program->state_end);
  reset(machine, program->param_end, program->global_end);
  return program->setup ? ur_eval_call(NULL, machine, program->setup, NULL, diag) : UR_OK;
}
