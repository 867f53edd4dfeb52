// What a program declares about one cell of state, params or globals.
#ifndef UR_LANG_CELLS_H
#define UR_LANG_CELLS_H

#include "lang/program.h"

// The variable that holds the cell at `address`, which is below the program's `global_end`.
const ur_variable *ur_cell_variable(const ur_program *program, uint32_t address);

// Appends its name, such as `party[2].luck`.
void ur_cell_name(ur_buf *out, const ur_program *program, uint32_t address);

// Its type, which is a scalar and may be an enum.
const ur_type *ur_cell_type(const ur_program *program, uint32_t address);

// The keys that the cell may start with.
ur_range ur_cell_range(const ur_program *program, uint32_t address);

#endif
