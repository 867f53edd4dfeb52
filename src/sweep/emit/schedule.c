#include "sweep/emit/schedule.h"

#include <math.h>

// What one core starts in a cycle, and the cycles of waiting that it hides by itself.
#define OPERATIONS_A_CYCLE 3.5
#define HIDDEN_CYCLES 16.0

enum { MOST_GROUPS = 16, MOST_INTERLEAVED_STATEMENTS = 480, SMALLEST_ROUND = 40, MOST_PACKED = 4 };
enum { MOST_CROWDED_INSTRUCTIONS = 4000 };

static uint32_t order_end(const ur_schedule *s) { return (uint32_t)s->order.count; }

// Lists it, unless it is listed already or has no place in the list.
static bool append(ur_schedule *s, ur_code *code, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(code, reg);
  if (s->place[reg] || !instruction->varies || instruction->loop ||
      instruction->primitive == UR_DO_INPUT ||
      !ur_code_allocated(code, UR_LIST_PUSH(&s->order, reg)))
    return false;
  s->place[reg] = order_end(s) - 1;
  return true;
}

// Lists what has been marked as needed since the last call.
static uint32_t append_needed(ur_schedule *s, ur_code *code) {
  ur_code_mark_operands(s->needed, code);
  for (ur_reg reg = 1; reg < code->instructions.count; reg++)
    if (s->needed[reg])
      append(s, code, reg);
  return order_end(s);
}

static void add_block(ur_schedule *s, ur_code *code, uint32_t end, bool interleaved) {
  uint32_t first = s->blocks.count ? s->blocks.items[s->blocks.count - 1].end : 1;
  ur_code_allocated(code, UR_LIST_PUSH(&s->blocks, (ur_block){first, end, interleaved}));
}

// The registers that are left for values when a few hold constants.
static unsigned free_registers(const ur_code *code) {
#ifdef __x86_64__
  return code->lanes == 16 ? 26 : 12;
#else
  (void)code;
  return 26;
#endif
}

// Whether the walkers are too many for the registers, in code that is small and has no loop.
static bool is_crowded(const ur_code *code) {
  for (ur_reg reg = 1; reg < code->instructions.count; reg++)
    if (reg > MOST_CROWDED_INSTRUCTIONS || ur_code_is(code, reg, UR_DO_LOOP))
      return false;
  return code->walkers.count > free_registers(code);
}

// Lists a register after its operands, and then steps the walkers that it read: each is then loaded
// once a round.
static void append_depth_first(ur_schedule *s, ur_code *code, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(code, reg);
  for (uint32_t i = 0; i < instruction->count && instruction->varies && !s->place[reg]; i++)
    append_depth_first(s, code, ur_operand_of(code, reg, i));
  s->needed[reg] = true;
  if (!append(s, code, reg))
    return;
  for (uint32_t i = 0; i < instruction->count; i++)
    for (size_t w = 0; w < code->walkers.count; w++)
      if (code->walkers.items[w].input == ur_operand_of(code, reg, i))
        append_depth_first(s, code, code->walkers.items[w].next);
}

static void make_order(ur_schedule *s, ur_code *code) {
  if (is_crowded(code))
    append_depth_first(s, code, s->stages.items[0].holds);
  for (size_t i = 0; i < code->walkers.count; i++)
    s->needed[code->walkers.items[i].next] = true;
  add_block(s, code, append_needed(s, code), true);
  s->needed[code->value[0]] = s->needed[code->value[1]] = true;
  for (size_t i = 0; i < s->stages.count; i++) {
    s->needed[s->stages.items[i].holds] = true;
    s->stages.items[i].end = append_needed(s, code);
  }
}

static bool first_stage_has_loop(const ur_schedule *s, const ur_code *code) {
  for (uint32_t place = 1; place < s->stages.items[0].end; place++)
    if (ur_code_is(code, s->order.items[place], UR_DO_LOOP))
      return true;
  return false;
}

// The registers that one turn hands to the next.
static unsigned carried_count(const ur_schedule *s, const ur_code *code, const ur_chain *chain) {
  uint64_t carried = 0;
  for (uint32_t place = chain->first + chain->period; place < chain->first + 2 * chain->period;
       place++)
    for (uint32_t i = 0; i < ur_instruction_of(code, s->order.items[place])->count; i++) {
      uint32_t offset = s->place[ur_operand_of(code, s->order.items[place], i)] - chain->first;
      if (offset < chain->period)
        carried |= (uint64_t)1 << offset;
    }
  return carried ? (unsigned)__builtin_popcountll(carried) : 1;
}

// A chain waits on itself at every step, so it takes as many groups as there are registers for.
static void interleave_chains(ur_schedule *s, ur_code *code) {
  s->groups = MOST_GROUPS;
  for (size_t i = 0; i < s->chains.count && s->chains.items[i].first < s->stages.items[0].end;
       i++) {
    const ur_chain *chain = &s->chains.items[i];
    unsigned room = free_registers(code) / carried_count(s, code, chain);
    s->groups = room < 1 ? 1 : room < s->groups ? room : s->groups;
    add_block(s, code, chain->first, false);
    add_block(s, code, chain->first + chain->period * chain->turns, true);
  }
}

static double longest_wait(const ur_schedule *s, ur_code *code, uint32_t end) {
  double *ready = calloc(end, sizeof *ready);
  double longest = 0;
  for (uint32_t place = 1; ready && place < end; place++) {
    ur_reg reg = s->order.items[place];
    for (uint32_t i = 0; i < ur_instruction_of(code, reg)->count; i++)
      ready[place] = fmax(ready[place], ready[s->place[ur_operand_of(code, reg, i)]]);
    ready[place] += ur_instruction_latency(code, reg);
    longest = fmax(longest, ready[place]);
  }
  ur_code_allocated(code, ready != NULL);
  free(ready);
  return longest;
}

// Takes enough groups to fill the cycles that one would wait, and to make the round's own branches
// a small part of it.
static void interleave_first_stage(ur_schedule *s, ur_code *code) {
  uint32_t end = s->stages.items[0].end;
  double work = 0;
  for (uint32_t place = 1; place < end; place++)
    work += ur_instruction_cost(code, s->order.items[place]);
  double wait = fmax(longest_wait(s, code, s->blocks.items[0].end),
                     (longest_wait(s, code, end) - HIDDEN_CYCLES) / 2);
  double wanted = fmax(wait * OPERATIONS_A_CYCLE, SMALLEST_ROUND);
  for (unsigned more = 2; more <= MOST_GROUPS / 2 && s->groups * work < wanted; more++)
    if (more * (code->walkers.count + 1) <= free_registers(code) &&
        more * end <= MOST_INTERLEAVED_STATEMENTS)
      s->groups = more;
  if (is_crowded(code) && 2 * end <= MOST_INTERLEAVED_STATEMENTS)
    s->groups = 2; // They share the constants, which then come from memory too.
  s->blocks.items[0].end = end;
  if (!code->value[0] && s->handover != UR_PACKED)
    s->handover = UR_GATED;
}

static size_t count_statements(const ur_schedule *s, const ur_code *code) {
  size_t count = (size_t)s->blocks.items[0].end * (s->groups - 1);
  for (ur_reg reg = 1; reg < code->instructions.count; reg++)
    count += s->needed[reg] && ur_instruction_of(code, reg)->varies;
  for (size_t i = 0; i < s->chains.count; i++) {
    const ur_chain *chain = &s->chains.items[i];
    count = count + (size_t)chain->period * s->groups - (size_t)chain->period * chain->turns;
  }
  return count;
}

static void make_blocks(ur_schedule *s, ur_code *code) {
  if (!first_stage_has_loop(s, code)) {
    if (s->chains.count && s->chains.items[0].first < s->stages.items[0].end)
      interleave_chains(s, code);
    else
      interleave_first_stage(s, code);
  }
  add_block(s, code, order_end(s), false);
  // Keeping a short first stage's values for the rare round that goes on would spill them in all.
  if (s->handover == UR_GATED && s->blocks.items[0].end < SMALLEST_ROUND / 2 &&
      code->status == UR_OK)
    s->blocks.items[1].first = 1;
  s->statements = count_statements(s, code);
}

static bool is_in_first_block(const ur_schedule *s, const ur_code *code, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(code, reg);
  return s->needed[reg] && instruction->varies && !instruction->loop &&
         s->place[reg] < s->blocks.items[0].end;
}

static bool holds_whole_value(const ur_schedule *s, const ur_code *code, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(code, reg);
  return instruction->even && is_in_first_block(s, code, instruction->even) &&
         is_in_first_block(s, code, instruction->odd);
}

// Whether the later stages read only a few values from the first.
static bool can_pack(const ur_schedule *s, ur_code *code) {
  bool *read = calloc(code->instructions.count, sizeof *read);
  if (!read)
    return ur_code_allocated(code, false);
  for (size_t i = 1; i < s->stages.count; i++)
    read[s->stages.items[i].holds] = true;
  size_t count = 0;
  for (ur_reg reg = (ur_reg)code->instructions.count - 1; reg > 0; reg--) {
    const ur_instruction *instruction = ur_instruction_of(code, reg);
    if (read[reg] && is_in_first_block(s, code, reg))
      count += holds_whole_value(s, code, reg) ? 1 : MOST_PACKED + 1;
    else
      for (uint32_t i = 0; read[reg] && i < instruction->count; i++)
        read[ur_operand_of(code, reg, i)] = true;
  }
  free(read);
  return count <= MOST_PACKED && s->blocks.items[0].end == s->stages.items[0].end &&
         s->blocks.count == 2 && !first_stage_has_loop(s, code);
}

static ur_status make(ur_schedule *out, ur_code *code, bool may_pack, ur_diag *diag) {
  *out = (ur_schedule){.groups = 1};
  out->cost = ur_stages_choose(out, code, may_pack);
  UR_TRY(ur_code_check(code, diag));
  out->place = calloc(code->instructions.count, sizeof *out->place);
  out->needed = calloc(code->instructions.count, sizeof *out->needed);
  if (!out->place || !out->needed || !UR_LIST_PUSH(&out->order, 0))
    return ur_fail_memory(diag);
  make_order(out, code);
  UR_TRY(ur_code_check(code, diag));
  ur_chains_find(out, code);
  make_blocks(out, code);
  return ur_code_check(code, diag);
}

ur_status ur_schedule_make(ur_schedule *out, ur_code *code, ur_diag *diag) {
  bool has_permute = code->lanes >= 8;
  UR_TRY(make(out, code, has_permute, diag));
  if (out->handover != UR_PACKED || can_pack(out, code))
    return UR_OK;
  ur_schedule_release(out);
  return make(out, code, false, diag);
}

void ur_schedule_release(ur_schedule *schedule) {
  UR_LIST_FREE(&schedule->order);
  UR_LIST_FREE(&schedule->chains);
  UR_LIST_FREE(&schedule->blocks);
  UR_LIST_FREE(&schedule->stages);
  free(schedule->place);
  free(schedule->needed);
  *schedule = (ur_schedule){0};
}
