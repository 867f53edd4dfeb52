#include "lang/cells.h"

#include "lang/types.h"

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

void ur_cell_name(ur_buf *out, const ur_program *program, uint32_t address) {
  const ur_variable *variable = ur_cell_variable(program, address);
  ur_buf_puts(out, variable->name);
  uint32_t offset = address - variable->address;
  for (const ur_type *type = variable->type; type->kind != UR_TYPE_SCALAR;) {
    if (type->kind == UR_TYPE_ARRAY) {
      type = type->element;
      ur_buf_printf(out, "[%u]", offset / type->cells);
      offset %= type->cells;
      continue;
    }
    const ur_field *field = &type->fields[type->count - 1];
    while (field->offset > offset)
      field--;
    ur_buf_printf(out, ".%s", field->name);
    offset -= field->offset;
    type = field->type;
  }
}

const ur_type *ur_cell_type(const ur_program *program, uint32_t address) {
  const ur_variable *variable = ur_cell_variable(program, address);
  const ur_type *type = variable->type;
  for (uint32_t offset = address - variable->address; type->kind != UR_TYPE_SCALAR;) {
    const ur_field *field = type->kind == UR_TYPE_STRUCT ? ur_field_at(type, offset) : NULL;
    type = field ? field->type : type->element;
    offset = field ? offset - field->offset : offset % type->cells;
  }
  return type;
}
