#include "sweep/emit/print.h"

#include <inttypes.h>

#include "sweep/emit/prelude.h"
#include "sweep/emit/printer.h"

// In vectors. A round adds at most one for each of up to 16 groups.
enum { ENOUGH_FINDS = UR_MOST_FINDS - 16, FULL_QUEUE = 64, QUEUE_ROOM = FULL_QUEUE + 16 + 1 };

static bool packs(const ur_printer *p) { return p->schedule->handover == UR_PACKED; }

static uint64_t input_number(const ur_printer *p, const ur_walker *walker) {
  return ur_instruction_of(p->code, walker->input)->immediate;
}

// Sets the walkers that the caller does not supply.
static void print_initial_values(ur_printer *p, bool *marks) {
  ur_code *code = p->code;
  for (size_t i = 0; i < code->walkers.count; i++)
    marks[code->walkers.items[i].initial] = true;
  ur_code_mark_operands(marks, code);
  p->block = NULL;
  ur_buf_puts(p->out, "if(round==0)for(unsigned g=0;g<G;g++){\n");
  for (ur_reg reg = 1; reg < code->instructions.count; reg++)
    if (marks[reg] && ur_instruction_of(code, reg)->varies)
      ur_print_instruction(p, reg);
  for (size_t i = 0; i < code->walkers.count; i++) {
    const ur_walker *walker = &code->walkers.items[i];
    if (!walker->initial)
      continue;
    ur_buf_printf(p->out, "registers[%" PRIu64 "*G+g]=", input_number(p, walker));
    ur_print_name(p, "", walker->initial, ";\n");
  }
  ur_buf_puts(p->out, "}\n");
}

static void load_walker(ur_printer *p, const ur_walker *walker) {
  ur_print_name(p, "U ", walker->input, "");
  ur_buf_printf(p->out, "=registers[%" PRIu64 "*G+%u];\n", input_number(p, walker), p->group);
}

static void save_walker(ur_printer *p, const ur_walker *walker) {
  ur_buf_printf(p->out, "registers[%" PRIu64 "*G+%u]=", input_number(p, walker), p->group);
  ur_print_name(p, "", walker->input, ";\n");
}

// One walker's next value may be another's present one, so they move on in two steps.
static void hold_next(ur_printer *p, const ur_walker *walker) {
  ur_buf_printf(p->out, "U next%u_%u=", walker->input, p->group);
  ur_print_name(p, "", walker->next, ";\n");
}

static void take_next(ur_printer *p, const ur_walker *walker) {
  ur_print_name(p, "", walker->input, "");
  ur_buf_printf(p->out, "=next%u_%u;\n", walker->input, p->group);
}

static void each_walker(ur_printer *p, void (*print)(ur_printer *p, const ur_walker *walker)) {
  p->block = p->schedule->blocks.items;
  for (size_t i = 0; i < p->code->walkers.count; i++)
    for (p->group = 0; p->group < p->schedule->groups; p->group++)
      print(p, &p->code->walkers.items[i]);
}

// Hands the block's results to the later blocks that read them.
static void print_keeping(ur_printer *p) {
  for (ur_reg reg = 1; reg < p->code->instructions.count; reg++) {
    if (!p->kept[reg] || !ur_printer_owns(p, reg))
      continue;
    for (p->group = 0; p->group < ur_printer_copies(p); p->group++) {
      if (p->block->interleaved)
        ur_buf_printf(p->out, "kept%u[%u]=", reg, p->group);
      else
        ur_buf_printf(p->out, "kept%u[g]=", reg);
      ur_print_name(p, "", reg, ";\n");
    }
  }
}

static void print_gate(ur_printer *p) {
  ur_buf_puts(p->out, "if(__builtin_expect(!!ANY(");
  for (p->group = 0; p->group < p->schedule->groups; p->group++)
    ur_print_name(p, p->group ? "|" : "", p->schedule->stages.items[0].holds, "");
  ur_buf_puts(p->out, "),0))");
}

// A 64-bit value waits as its low words, in its even register's array, and its high words.
static void print_pack(ur_printer *p, ur_reg reg, unsigned part) {
  const ur_instruction *value = ur_instruction_of(p->code, reg);
  const char *words = value->even == value->odd ? "SAME" : reg == value->even ? "LOWS" : "HIGHS";
  ur_buf_printf(p->out, "PACK(kept%u,%s(", reg, words);
  ur_print_name(p, "", value->even, ",");
  ur_print_name(p, "", value->odd, "");
  ur_buf_printf(p->out, "),%u)\n", part);
}

static void print_unpacking(ur_printer *p) {
  for (ur_reg reg = 1; reg < p->code->instructions.count; reg++) {
    const ur_instruction *value = ur_instruction_of(p->code, reg);
    if (!p->kept[reg] || value->even == value->odd)
      continue;
    if (reg == value->even)
      ur_buf_printf(p->out, "UNPACK(kept%u[g],kept%u[g])\n", value->even, value->odd);
  }
}

// Appends the lanes that pass the first stage to the `kept` arrays, and their numbers to `ids`.
static void print_packing(ur_printer *p) {
  ur_code *code = p->code;
  size_t orders = code->pool.count;
  for (unsigned mask = 0; mask < 256; mask++) {
    uint64_t order = 0;
    for (unsigned lane = 8; lane-- > 0;)
      order = mask >> lane & 1 ? order << 8 | lane : order;
    ur_code_allocated(code, UR_LIST_PUSH(&code->pool, order));
  }
  for (p->group = 0; p->group < p->schedule->groups; p->group++) {
    for (unsigned part = 0; part < code->lanes / 8; part++) {
      ur_print_name(p, "{E mask=EIGHT(", p->schedule->stages.items[0].holds, "");
      ur_buf_printf(p->out,
                    ",%u);u64 bits=(unsigned)BITS(mask);E order=ORDER(pool[%zu+bits]);"
                    "PACK(ids,id,%u)\n",
                    part, orders, part);
      for (ur_reg reg = 1; reg < code->instructions.count; reg++)
        if (p->kept[reg])
          print_pack(p, reg, part);
      ur_buf_puts(p->out, "waiting+=__builtin_popcountll(bits);}\n");
    }
    ur_buf_puts(p->out, "id+=N;\n");
  }
}

static void print_stages(ur_printer *p) {
  const ur_reg *value = p->code->value;
  p->block = &p->schedule->blocks.items[p->schedule->blocks.count - 1];
  ur_buf_puts(p->out, packs(p) ? "for(unsigned g=0;g*N<waiting;g++){"
                                 "U live=(U)((I){IN_ORDER}<(int)(waiting-g*N));"
                               : "for(unsigned g=0;g<G;g++){U live=~(U){0};");
  ur_buf_puts(p->out, "U lost={0};unsigned turns=0;\n");
  if (packs(p))
    print_unpacking(p);
  uint32_t first = p->block->first;
  for (size_t i = packs(p); i < p->schedule->stages.count; i++) {
    const ur_stage *stage = &p->schedule->stages.items[i];
    ur_print_places(p, first, stage->end);
    first = stage->end;
    if (p->code->gives_bytes) {
      ur_print_name(p, "store_bytes((char*)values+((u64)round*G+g)*N,", value[0], ");\n");
    } else if (value[0]) {
      ur_print_name(p, "store(values+((u64)round*G+g)*N,", value[0], ",");
      ur_print_name(p, "", value[1], ");\n");
    }
    ur_print_name(p, value[0] ? "live=lost|~" : "live=lost|live&", stage->holds,
                  ";if(!ANY(live))continue;\n");
  }
  if (packs(p))
    ur_buf_puts(p->out, "finds[found++]=~live|ids[g];}\n");
  else
    ur_buf_printf(p->out,
                  "finds[found++]=~live|((U){IN_ORDER}+((round-*next_round)*G+g)*N);"
                  "if(found>=%d)rounds=round+1;}\n",
                  ENOUGH_FINDS);
}

static void print_later_blocks(ur_printer *p) {
  const ur_schedule *schedule = p->schedule;
  if (schedule->handover == UR_GATED)
    print_gate(p);
  ur_buf_puts(p->out, "{\n");
  print_keeping(p);
  for (p->block++; p->block < &schedule->blocks.items[schedule->blocks.count - 1]; p->block++) {
    ur_buf_puts(p->out, p->block->interleaved ? "{\n" : "for(unsigned g=0;g<G;g++){\n");
    ur_print_places(p, p->block->first, p->block->end);
    print_keeping(p);
    ur_buf_puts(p->out, "}\n");
  }
  print_stages(p);
  ur_buf_puts(p->out, "}\n");
}

static void print_round(ur_printer *p) {
  p->block = p->schedule->blocks.items;
  ur_print_places(p, p->block->first, p->block->end);
  (packs(p) ? print_packing : print_later_blocks)(p);
  each_walker(p, hold_next);
  each_walker(p, take_next);
}

static void print_body(ur_printer *p, bool *marks) {
  print_initial_values(p, marks);
  each_walker(p, load_walker);
  if (packs(p))
    ur_buf_printf(p->out,
                  "U ids[%d],id={IN_ORDER};u64 waiting=0;\n"
                  "for(;round<rounds&&waiting<%d*N;round++){\n",
                  QUEUE_ROOM, FULL_QUEUE);
  else
    ur_buf_puts(p->out, "for(;round<rounds;round++){\n");
  print_round(p);
  ur_buf_puts(p->out, "}\n");
  each_walker(p, save_walker);
  if (packs(p))
    print_stages(p);
  ur_buf_puts(p->out, "*next_round=round;return found;}\n");
}

// Declares what the body has named, and works out what is the same in all rounds.
static void print_head(ur_printer *p) {
  const ur_code *code = p->code;
  ur_prelude_print(p->out, code->lanes);
  ur_buf_printf(p->out,
                "#define G %u\n"
                "unsigned ur_kernel_entry(U*registers,const u64*pool,unsigned*next_round,"
                "unsigned rounds,U*finds,u64*values,void(*call)(u64,U*,unsigned)){\n"
                "unsigned round=*next_round,found=0;\n",
                p->schedule->groups);
  p->block = NULL;
  for (ur_reg reg = 1; reg < code->instructions.count; reg++)
    p->named[reg] &= !ur_instruction_of(code, reg)->varies;
  ur_code_mark_operands(p->named, code);
  for (ur_reg reg = 1; reg < code->instructions.count; reg++) {
    if (p->kept[reg])
      ur_buf_printf(p->out, "U kept%u[%u];\n", reg, packs(p) ? QUEUE_ROOM : p->schedule->groups);
    if (p->named[reg])
      ur_print_instruction(p, reg);
  }
}

ur_status ur_kernel_print(ur_buf *out, ur_code *code, const ur_schedule *schedule, ur_diag *diag) {
  size_t count = code->instructions.count;
  bool *flags = calloc(3, count);
  if (!flags)
    return ur_fail_memory(diag);
  // A rehearsal of the body finds out which registers it names, and from where.
  ur_buf rehearsal = {0};
  ur_printer p = {&rehearsal, code, schedule, .named = flags, .kept = flags + count};
  size_t pool_size = code->pool.count;
  print_body(&p, flags + 2 * count);
  ur_buf_free(&rehearsal);
  code->pool.count = pool_size;
  p.out = out;
  print_head(&p);
  print_body(&p, flags + 2 * count);
  free(flags);
  return out->failed ? ur_fail_memory(diag) : ur_code_check(code, diag);
}
