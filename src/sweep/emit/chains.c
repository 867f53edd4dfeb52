// Finds the loops that tracing unrolled, such as a Mersenne Twister's seeding. Written out, they
// would take many times longer to compile, and could not be interleaved.
#include "sweep/emit/schedule.h"

enum { FEWEST_TURNS = 8, FEWEST_INSTRUCTIONS = 96 };

typedef struct {
  const ur_code *code;
  ur_schedule *schedule;
  uint32_t *last_use; // By place: the last place that reads it.
  uint32_t period;
} finder;

// How an operand goes on from one turn to the next.
typedef enum { UNRELATED, CONSTANTS, SAME, MOVED } relation;

static relation relate(const finder *f, uint32_t place, uint32_t index) {
  const ur_reg *order = f->schedule->order.items;
  ur_reg early = ur_operand_of(f->code, order[place], index);
  ur_reg late = ur_operand_of(f->code, order[place + f->period], index);
  if (ur_code_is(f->code, early, UR_DO_CONSTANT) && ur_code_is(f->code, late, UR_DO_CONSTANT))
    return CONSTANTS;
  if (early == late)
    return SAME;
  uint32_t source = f->schedule->place[early];
  bool moves =
      source && source + f->period >= place && f->schedule->place[late] == source + f->period;
  return moves ? MOVED : UNRELATED;
}

static bool is_repeated(const finder *f, uint32_t place) {
  const ur_instruction *early = ur_instruction_of(f->code, f->schedule->order.items[place]);
  const ur_instruction *late =
      ur_instruction_of(f->code, f->schedule->order.items[place + f->period]);
  return early->primitive < UR_DO_CONSTANT && early->primitive == late->primitive &&
         early->immediate == late->immediate;
}

// Whether the instruction can be in a chain's turn that is not the last.
static bool continues(const finder *f, uint32_t place, uint32_t run_start) {
  if (!is_repeated(f, place) || f->last_use[place] > place + f->period)
    return false;
  for (uint32_t i = 0; i < ur_instruction_of(f->code, f->schedule->order.items[place])->count;
       i++) {
    relation kind = relate(f, place, i);
    if (kind == UNRELATED ||
        (place >= run_start + f->period && kind != relate(f, place - f->period, i)))
      return false;
  }
  return true;
}

// Adds the chains within a range of places, in order, preferring short periods.
static bool search(finder f, uint32_t first, uint32_t end) {
  for (; f.period <= UR_LONGEST_PERIOD && first + FEWEST_INSTRUCTIONS <= end; f.period++) {
    for (uint32_t start = first, place = first; place + f.period <= end; place++) {
      if (place + f.period < end && continues(&f, place, start))
        continue;
      ur_chain chain = {start, f.period, (place - start) / f.period + 1};
      if (chain.turns < FEWEST_TURNS || chain.turns * f.period < FEWEST_INSTRUCTIONS) {
        start = place + 1;
        continue;
      }
      finder longer = f;
      longer.period++;
      if (!search(longer, first, start) || !UR_LIST_PUSH(&f.schedule->chains, chain))
        return false;
      first = start += chain.turns * f.period;
      place = start - 1;
    }
  }
  return true;
}

static void note_uses(const finder *f) {
  const ur_code *code = f->code;
  const uint32_t *place = f->schedule->place;
  for (ur_reg reg = 1; reg < code->instructions.count; reg++)
    for (uint32_t i = 0; f->schedule->needed[reg] && i < ur_instruction_of(code, reg)->count; i++) {
      uint32_t *last = &f->last_use[place[ur_operand_of(code, reg, i)]];
      uint32_t use = place[reg] ? place[reg] : UINT32_MAX;
      *last = use > *last ? use : *last;
    }
  for (size_t i = 0; i < code->walkers.count; i++)
    f->last_use[place[code->walkers.items[i].next]] = UINT32_MAX;
  for (size_t i = 0; i < f->schedule->stages.count; i++)
    f->last_use[place[f->schedule->stages.items[i].holds]] = UINT32_MAX;
  f->last_use[place[code->value[0]]] = f->last_use[place[code->value[1]]] = UINT32_MAX;
}

void ur_chains_find(ur_schedule *schedule, ur_code *code) {
  finder f = {code, schedule, calloc(schedule->order.count, sizeof(uint32_t)), 1};
  if (!f.last_use) {
    ur_code_allocated(code, false);
    return;
  }
  note_uses(&f);
  uint32_t first = schedule->blocks.items[0].end;
  for (size_t i = 0; i < schedule->stages.count; first = schedule->stages.items[i++].end)
    ur_code_allocated(code, search(f, first, schedule->stages.items[i].end));
  free(f.last_use);
}
