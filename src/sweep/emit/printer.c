#include "sweep/emit/printer.h"

#include <inttypes.h>

#include "sweep/emit/prelude.h"

// For all the loops of one group in one round. Lanes that are still turning then are given up.
enum { MOST_TURNS = 1 << 16 };

bool ur_printer_owns(const ur_printer *p, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(p->code, reg);
  if (!p->block || !instruction->varies || instruction->loop)
    return true;
  uint32_t place = p->schedule->place[reg];
  return place ? p->block->first <= place && place < p->block->end
               : p->block == p->schedule->blocks.items;
}

void ur_print_name(ur_printer *p, const char *before, ur_reg reg, const char *after) {
  bool interleaved = p->block && p->block->interleaved && ur_instruction_of(p->code, reg)->varies;
  bool owned = ur_printer_owns(p, reg);
  p->named[reg] = true;
  p->kept[reg] |= !owned;
  if (!owned && p->schedule->handover == UR_PACKED) // A value is packed whole.
    p->kept[ur_instruction_of(p->code, reg)->even] = p->kept[ur_instruction_of(p->code, reg)->odd] =
        true;
  if (interleaved)
    ur_buf_printf(p->out, owned ? "%sv%u_%u%s" : "%skept%u[%u]%s", before, reg, p->group, after);
  else
    ur_buf_printf(p->out, owned ? "%sv%u%s" : "%skept%u[g]%s", before, reg, after);
}

static void print_operands(ur_printer *p, ur_reg reg) {
  for (uint32_t i = 0; i < ur_instruction_of(p->code, reg)->count; i++)
    ur_print_name(p, "", ur_operand_of(p->code, reg, i), ",");
}

// Ends a primitive's macro, after its operands.
static void close_primitive(ur_printer *p, const ur_instruction *instruction) {
  ur_buf_printf(p->out, "%.*s%" PRIu64 ");\n", 3 - (int)instruction->count, ",,",
                instruction->immediate);
}

static void print_loop(ur_printer *p, ur_reg loop) {
  const ur_code *code = p->code;
  const ur_instruction *head = ur_instruction_of(code, loop);
  const ur_reg *operands = &code->operands.items[head->first];
  for (uint32_t i = 3; i < head->count; i += 3) {
    ur_print_name(p, "U ", operands[i], "=");
    ur_print_name(p, "", operands[i + 1], ";\n");
  }
  ur_print_name(p, "{U outer=live;{U live=outer&~lost&", operands[1], ";\n");
  ur_buf_printf(p->out, "while(ANY(live)){if(++turns>%d){lost|=live;break;}\n", MOST_TURNS);
  for (ur_reg reg = 1; reg < loop; reg++)
    if (p->schedule->needed[reg] && ur_instruction_of(code, reg)->loop == head->immediate)
      ur_print_instruction(p, reg);
  ur_print_name(p, "live&=", operands[2], ";\n");
  for (uint32_t i = 3; i < head->count; i += 3) {
    ur_buf_printf(p->out, "U next%u=", i);
    ur_print_name(p, "", operands[i + 2], ";\n");
  }
  for (uint32_t i = 3; i < head->count; i += 3) {
    ur_print_name(p, "", operands[i], "");
    ur_buf_printf(p->out, "=next%u;\n", i);
  }
  ur_buf_puts(p->out, "}}}\n");
}

static size_t add_to_pool(ur_printer *p, ur_reg constant) {
  ur_code *code = p->code;
  ur_code_allocated(code, UR_LIST_PUSH(&code->pool, ur_instruction_of(code, constant)->immediate));
  return code->pool.count - 1;
}

static void print_expression(ur_printer *p, ur_reg reg) {
  const ur_instruction *instruction = ur_instruction_of(p->code, reg);
  switch (instruction->primitive) {
  case UR_DO_CONSTANT: ur_buf_printf(p->out, "SPLAT(pool[%zu]);\n", add_to_pool(p, reg)); break;
  case UR_DO_INPUT:
    ur_buf_printf(p->out, "registers[%" PRIu64 "*G+%s];\n", instruction->immediate,
                  instruction->varies ? "g" : "0");
    break;
  case UR_DO_PICK:
    ur_buf_puts(p->out, "pick((U[]){");
    print_operands(p, reg);
    ur_buf_puts(p->out, "});\n");
    break;
  case UR_DO_CALL:
    ur_buf_puts(p->out, "({U r[]={");
    print_operands(p, reg);
    ur_buf_printf(p->out, "};call(%" PRIu64 ",r,N);r[0];});\n", instruction->immediate);
    break;
  case UR_DO_ACTIVE: ur_buf_puts(p->out, "live;\n"); break;
  case UR_DO_RESULT: ur_print_name(p, "", (ur_reg)instruction->immediate, ";\n"); break;
  default:
    ur_buf_printf(p->out, "%s(", ur_primitive_name(instruction->primitive));
    print_operands(p, reg);
    close_primitive(p, instruction);
  }
}

void ur_print_instruction(ur_printer *p, ur_reg reg) {
  if (ur_code_is(p->code, reg, UR_DO_LOOP)) {
    print_loop(p, reg);
  } else if (!ur_code_is(p->code, reg, UR_DO_CARRIED)) {
    ur_print_name(p, "U ", reg, "=");
    print_expression(p, reg);
  }
}

// A chain's body is named after its first turn, and the variables that outlast it after its last.
static ur_reg in_turn(const ur_printer *p, const ur_chain *chain, uint32_t turn, uint32_t offset) {
  return p->schedule->order.items[chain->first + turn * chain->period + offset];
}

static ur_reg operand_in_turn(const ur_printer *p, const ur_chain *chain, uint32_t turn,
                              uint32_t offset, uint32_t index) {
  return ur_operand_of(p->code, in_turn(p, chain, turn, offset), index);
}

// The offset of the instruction whose result an operand takes from the turn before; else `period`.
static uint32_t carried_offset(const ur_printer *p, const ur_chain *chain, uint32_t offset,
                               uint32_t index) {
  uint32_t source = p->schedule->place[operand_in_turn(p, chain, 1, offset, index)] - chain->first;
  return source < chain->period ? source : chain->period;
}

// Puts a constant that changes from turn to turn in the pool, and declares it. False if it is none.
static bool print_column(ur_printer *p, const ur_chain *chain, uint32_t offset, uint32_t index) {
  ur_reg first = operand_in_turn(p, chain, 0, offset, index);
  uint32_t same = 1;
  while (same < chain->turns && operand_in_turn(p, chain, same, offset, index) == first)
    same++;
  if (same == chain->turns || !ur_code_is(p->code, first, UR_DO_CONSTANT))
    return false;
  ur_buf_printf(p->out, "U c%u_%u=SPLAT(pool[%zu+turn]);\n", offset, index, p->code->pool.count);
  for (uint32_t turn = 0; turn < chain->turns; turn++)
    add_to_pool(p, operand_in_turn(p, chain, turn, offset, index));
  return true;
}

// `columns` has a bit for each operand that print_column took.
static void print_link(ur_printer *p, const ur_chain *chain, uint32_t offset, unsigned columns) {
  ur_reg reg = in_turn(p, chain, 0, offset);
  const ur_instruction *instruction = ur_instruction_of(p->code, reg);
  ur_print_name(p, "U ", reg, "=");
  ur_buf_printf(p->out, "%s(", ur_primitive_name(instruction->primitive));
  for (uint32_t i = 0; i < instruction->count; i++) {
    uint32_t carried = carried_offset(p, chain, offset, i);
    if (columns >> i & 1)
      ur_buf_printf(p->out, "c%u_%u,", offset, i);
    else if (carried < chain->period)
      ur_print_name(p, "", in_turn(p, chain, chain->turns - 1, carried), ",");
    else
      ur_print_name(p, "", ur_operand_of(p->code, reg, i), ",");
  }
  close_primitive(p, instruction);
}

// Two groups at a time: that needs few spare registers, and measures faster than one or all.
static void print_chain_turn(ur_printer *p, const ur_chain *chain, const uint8_t *columns) {
  unsigned copies = ur_printer_copies(p);
  for (unsigned pair = 0; pair < copies; pair += 2)
    for (uint32_t offset = 0; offset < chain->period; offset++)
      for (p->group = pair; p->group < pair + 2 && p->group < copies; p->group++)
        print_link(p, chain, offset, columns[offset]);
  for (p->group = 0; p->group < copies; p->group++)
    for (uint32_t offset = 0; offset < chain->period; offset++) {
      ur_print_name(p, "", in_turn(p, chain, chain->turns - 1, offset), "=");
      ur_print_name(p, "", in_turn(p, chain, 0, offset), ";\n");
    }
}

static void print_chain_start(ur_printer *p, const ur_chain *chain) {
  for (uint32_t offset = 0; offset < chain->period; offset++)
    ur_print_name(p, "U ", in_turn(p, chain, chain->turns - 1, offset), ";");
  for (uint32_t offset = 0; offset < chain->period; offset++)
    for (uint32_t i = 0; i < ur_instruction_of(p->code, in_turn(p, chain, 0, offset))->count; i++) {
      uint32_t carried = carried_offset(p, chain, offset, i);
      if (carried == chain->period)
        continue;
      ur_print_name(p, "", in_turn(p, chain, chain->turns - 1, carried), "=");
      ur_print_name(p, "", operand_in_turn(p, chain, 0, offset, i), ";\n");
    }
}

static void print_chain(ur_printer *p, const ur_chain *chain) {
  uint8_t columns[UR_LONGEST_PERIOD] = {0};
  for (p->group = 0; p->group < ur_printer_copies(p); p->group++)
    print_chain_start(p, chain);
  ur_buf_printf(p->out, "for(u64 turn=0;turn<%u;turn++){\n", chain->turns);
  for (uint32_t offset = 0; offset < chain->period; offset++)
    for (uint32_t i = 0; i < ur_instruction_of(p->code, in_turn(p, chain, 0, offset))->count; i++)
      columns[offset] |= print_column(p, chain, offset, i) << i;
  print_chain_turn(p, chain, columns);
  ur_buf_puts(p->out, "}\n");
}

static void print_straight(ur_printer *p, uint32_t first, uint32_t end) {
  for (uint32_t place = first; place < end; place++)
    for (p->group = 0; p->group < ur_printer_copies(p); p->group++)
      ur_print_instruction(p, p->schedule->order.items[place]);
}

void ur_print_places(ur_printer *p, uint32_t first, uint32_t end) {
  for (size_t i = 0; i < p->schedule->chains.count; i++) {
    const ur_chain *chain = &p->schedule->chains.items[i];
    if (chain->first < first || chain->first >= end)
      continue;
    print_straight(p, first, chain->first);
    print_chain(p, chain);
    first = chain->first + chain->period * chain->turns;
  }
  print_straight(p, first, end);
}
