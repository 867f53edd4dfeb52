// A kernel as instructions on vector registers, with equal ones shared.
#ifndef UR_SWEEP_EMIT_CODE_H
#define UR_SWEEP_EMIT_CODE_H

#include "base/diag.h"
#include "base/list.h"
#include "sweep/emit/primitives.h"

// Numbers an instruction and the register that it sets, from 1. Operands come before their users.
typedef uint32_t ur_reg;

typedef struct {
  ur_primitive primitive;
  bool varies;           // From lane to lane or round to round. The others run once a call.
  uint32_t loop;         // As in ur_node.
  uint32_t first, count; // In `operands`.
  uint64_t immediate;
  // Where it is known to hold a value: the registers for that value's even and odd lanes. They are
  // the same one for a value of up to 32 bits.
  ur_reg even, odd;
} ur_instruction;

// An input register that goes on to `next` after each round.
typedef struct {
  ur_reg input, next;
  ur_reg initial; // 0 when the caller supplies it.
} ur_walker;

typedef struct {
  ur_reg holds; // A mask.
  double chance;
} ur_code_test;

// Building never fails by itself: `status` keeps the reason, and the builders then give 0.
typedef struct {
  unsigned lanes; // In one register, of 32 bits each.
  UR_LIST(ur_instruction) instructions;
  UR_LIST(ur_reg) operands;
  // Constants reach a kernel through this, not through its source: searches that differ only in
  // their numbers then share one compiled kernel.
  UR_LIST(uint64_t) pool;
  UR_LIST(ur_walker) walkers;
  UR_LIST(ur_code_test) tests;
  ur_reg value[2];  // Of an exact kernel, widened to 64 bits; 0 in a filter.
  bool gives_bytes; // Only the value's low byte is stored, and both of those hold it.
  uint32_t input_registers;
  ur_status status;
  ur_reg *slots;
} ur_code;

// The caller releases it, even if `status` then shows a failure.
void ur_code_init(ur_code *code, unsigned lanes);
void ur_code_release(ur_code *code);
ur_status ur_code_check(const ur_code *code, ur_diag *diag);
// Records running out of memory, and gives `succeeded`.
bool ur_code_allocated(ur_code *code, bool succeeded);

static inline const ur_instruction *ur_instruction_of(const ur_code *code, ur_reg reg) {
  return &code->instructions.items[reg];
}

static inline bool ur_code_is(const ur_code *code, ur_reg reg, ur_primitive primitive) {
  return ur_instruction_of(code, reg)->primitive == primitive;
}

static inline ur_reg ur_operand_of(const ur_code *code, ur_reg reg, uint32_t index) {
  return code->operands.items[ur_instruction_of(code, reg)->first + index];
}

// Takes `varies` and `loop` from the operands too, except that a LOOP and a RESULT keep their
// `loop`.
ur_reg ur_code_add(ur_code *code, ur_instruction instruction, const ur_reg *operands);

// Shorthands. An operand of 0 is absent.
ur_reg ur_do(ur_code *code, ur_primitive primitive, ur_reg a, ur_reg b);
ur_reg ur_do_by(ur_code *code, ur_primitive primitive, ur_reg a, uint64_t immediate);
ur_reg ur_do_select(ur_code *code, ur_reg mask, ur_reg yes, ur_reg no);
// `value` in each lane of 32 bits, or of 64 when `bits` is over 32.
ur_reg ur_do_constant(ur_code *code, unsigned bits, uint64_t value);

// In simple operations, and in cycles.
double ur_instruction_cost(const ur_code *code, ur_reg reg);
double ur_instruction_latency(const ur_code *code, ur_reg reg);

// Extends `marked` to all that the marked instructions are built from.
void ur_code_mark_operands(bool *marked, const ur_code *code);

#endif
