#include "lang/cells.h"

const ur_variable *ur_cell_variable(const ur_program *program, uint32_t address) {
  uint32_t low = 0;
  for (uint32_t high = program->variable_count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    if (program->variables[middle]->address <= address)
      low = middle;
    else
      high = middle;
  }
  return program->variables[low];
}

ur_range ur_cell_range(const ur_program *program, uint32_t address) {
  const ur_variable *variable = ur_cell_variable(program, address);
  return variable->has_range || variable->kept_bits ? variable->range
                                                    : ur_full_range(program->cell_types[address]);
}
