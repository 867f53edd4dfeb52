// Prints instructions as C statements, for print.c.
#ifndef UR_SWEEP_EMIT_PRINTER_H
#define UR_SWEEP_EMIT_PRINTER_H

#include "sweep/emit/schedule.h"

// Register 7 is `v7`, or in an interleaved block `v7_2` for group 2. Other blocks read it as
// `kept7[2]`.
typedef struct {
  ur_buf *out;
  ur_code *code;
  const ur_schedule *schedule;
  const ur_block *block; // NULL before the first round.
  unsigned group;        // In an interleaved block.
  // By register: whether it has been named, and whether from another block than its own.
  bool *named, *kept;
} ur_printer;

// How many times the block has each instruction.
static inline unsigned ur_printer_copies(const ur_printer *p) {
  return p->block && p->block->interleaved ? p->schedule->groups : 1;
}

// Whether the register is set in the block. Walkers are in the first.
bool ur_printer_owns(const ur_printer *p, ur_reg reg);

// Prints `before`, the register's name and `after`.
void ur_print_name(ur_printer *p, const char *before, ur_reg reg, const char *after);

// A statement that declares and sets it, for the current group.
void ur_print_instruction(ur_printer *p, ur_reg reg);

// The instructions at these places of the order, for all groups of the block.
void ur_print_places(ur_printer *p, uint32_t first, uint32_t end);

#endif
