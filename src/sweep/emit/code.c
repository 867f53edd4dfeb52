#include "sweep/emit/code.h"

#include <string.h>

#include "base/hash.h"

enum { MOST_INSTRUCTIONS = 1 << 15, MOST_OPERANDS = 1 << 17, SLOT_COUNT = 2 * MOST_INSTRUCTIONS };
enum { CALL_COST_A_LANE = 120 };

#define AS_TIMING(name, cost, latency, c, x86, neon) {cost, latency},
static const struct { uint8_t cost, latency; } timings[] = {UR_PRIMITIVES(AS_TIMING)};

bool ur_code_allocated(ur_code *code, bool succeeded) {
  if (!succeeded && code->status == UR_OK)
    code->status = UR_ERR_MEMORY;
  return succeeded;
}

void ur_code_init(ur_code *code, unsigned lanes) {
  *code = (ur_code){.lanes = lanes, .slots = calloc(SLOT_COUNT, sizeof(ur_reg))};
  // Register 0 reads as a constant, so that code may run on harmlessly after a failure.
  ur_code_allocated(
      code, code->slots && UR_LIST_RESERVE(&code->operands, 64) &&
                UR_LIST_PUSH(&code->instructions, (ur_instruction){.primitive = UR_DO_CONSTANT}));
}

void ur_code_release(ur_code *code) {
  UR_LIST_FREE(&code->instructions);
  UR_LIST_FREE(&code->operands);
  UR_LIST_FREE(&code->pool);
  UR_LIST_FREE(&code->walkers);
  UR_LIST_FREE(&code->tests);
  free(code->slots);
  *code = (ur_code){0};
}

ur_status ur_code_check(const ur_code *code, ur_diag *diag) {
  if (code->status == UR_ERR_LIMIT)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the model is too large to compile: it passes the limit of %d instructions",
                   MOST_INSTRUCTIONS);
  return code->status == UR_OK ? UR_OK : ur_fail_memory(diag);
}

static ur_reg *find_slot(const ur_code *code, const ur_instruction *wanted,
                         const ur_reg *operands) {
  uint64_t hash = ur_hash(wanted->primitive, wanted->immediate);
  for (uint32_t i = 0; i < wanted->count; i++)
    hash = ur_hash(hash, operands[i]);
  for (;; hash++) {
    ur_reg *slot = &code->slots[hash % SLOT_COUNT];
    const ur_instruction *found = ur_instruction_of(code, *slot);
    if (!*slot || (found->primitive == wanted->primitive && found->immediate == wanted->immediate &&
                   found->count == wanted->count &&
                   (!found->count || memcmp(&code->operands.items[found->first], operands,
                                            found->count * sizeof *operands) == 0)))
      return slot;
  }
}

ur_reg ur_code_add(ur_code *code, ur_instruction instruction, const ur_reg *operands) {
  if (code->status != UR_OK)
    return 0;
  ur_reg *slot = find_slot(code, &instruction, operands);
  if (*slot)
    return *slot;
  if (code->instructions.count == MOST_INSTRUCTIONS || code->operands.count > MOST_OPERANDS) {
    code->status = UR_ERR_LIMIT;
    return 0;
  }
  instruction.first = (uint32_t)code->operands.count;
  for (uint32_t i = 0; i < instruction.count; i++) {
    const ur_instruction *operand = ur_instruction_of(code, operands[i]);
    instruction.varies |= operand->varies;
    if (instruction.primitive < UR_DO_LOOP && operand->loop > instruction.loop)
      instruction.loop = operand->loop;
    if (!ur_code_allocated(code, UR_LIST_PUSH(&code->operands, operands[i])))
      return 0;
  }
  if (!ur_code_allocated(code, UR_LIST_PUSH(&code->instructions, instruction)))
    return 0;
  return *slot = (ur_reg)code->instructions.count - 1;
}

ur_reg ur_do(ur_code *code, ur_primitive primitive, ur_reg a, ur_reg b) {
  if (primitive == UR_DO_NOT && ur_code_is(code, a, UR_DO_NOT))
    return ur_operand_of(code, a, 0);
  if (primitive == UR_DO_AND && ur_code_is(code, b, UR_DO_NOT))
    return ur_do(code, UR_DO_AND_NOT, a, ur_operand_of(code, b, 0));
  if (primitive == UR_DO_AND && ur_code_is(code, a, UR_DO_NOT))
    return ur_do(code, UR_DO_AND_NOT, b, ur_operand_of(code, a, 0));
  return ur_code_add(code, (ur_instruction){primitive, .count = b ? 2 : 1}, (ur_reg[]){a, b});
}

ur_reg ur_do_by(ur_code *code, ur_primitive primitive, ur_reg a, uint64_t immediate) {
  if (immediate == 0 && primitive >= UR_DO_SHL32 && primitive <= UR_DO_ROTL64)
    return a;
  return ur_code_add(code, (ur_instruction){primitive, .count = 1, .immediate = immediate}, &a);
}

static bool is_zero(const ur_code *code, ur_reg reg) {
  return ur_code_is(code, reg, UR_DO_CONSTANT) && ur_instruction_of(code, reg)->immediate == 0;
}

ur_reg ur_do_select(ur_code *code, ur_reg mask, ur_reg yes, ur_reg no) {
  if (yes == no)
    return yes;
  if (is_zero(code, no))
    return ur_do(code, UR_DO_AND, yes, mask);
  if (is_zero(code, yes))
    return ur_do(code, UR_DO_AND_NOT, no, mask);
  return ur_code_add(code, (ur_instruction){UR_DO_SELECT, .count = 3}, (ur_reg[]){mask, yes, no});
}

ur_reg ur_do_constant(ur_code *code, unsigned bits, uint64_t value) {
  uint64_t pattern = bits > 32 ? value : (uint32_t)value | value << 32;
  return ur_code_add(code, (ur_instruction){UR_DO_CONSTANT, .immediate = pattern}, &(ur_reg){0});
}

double ur_instruction_cost(const ur_code *code, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(code, reg);
  switch (instruction->primitive) {
  case UR_DO_GATHER: return 4.0 * code->lanes;
  case UR_DO_PICK: return 4.0 * code->lanes + 3.0 * instruction->count;
  case UR_DO_CALL: return (double)CALL_COST_A_LANE * code->lanes;
  default:
    return instruction->primitive < UR_DO_CONSTANT ? timings[instruction->primitive].cost : 0;
  }
}

double ur_instruction_latency(const ur_code *code, ur_reg reg) {
  ur_primitive primitive = ur_instruction_of(code, reg)->primitive;
  return primitive < UR_DO_CONSTANT ? timings[primitive].latency : 0;
}

void ur_code_mark_operands(bool *marked, const ur_code *code) {
  for (ur_reg reg = (ur_reg)code->instructions.count - 1; reg > 0; reg--)
    for (uint32_t i = 0; marked[reg] && i < ur_instruction_of(code, reg)->count; i++)
      marked[ur_operand_of(code, reg, i)] = true;
}
