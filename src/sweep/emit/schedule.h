// The order and shape of a kernel's code.
//
// A round takes several groups of lanes, one register wide each, so that their instructions can
// overlap. It runs its blocks in order. The last block goes through the stages one group at a time,
// and leaves a group as soon as none of its lanes is left.
#ifndef UR_SWEEP_EMIT_SCHEDULE_H
#define UR_SWEEP_EMIT_SCHEDULE_H

#include "sweep/emit/code.h"

enum { UR_LONGEST_PERIOD = 64 };

// Instructions from `first` on repeat every `period`, and become a loop again.
typedef struct {
  uint32_t first, period, turns;
} ur_chain;

typedef struct {
  uint32_t first, end;
  bool interleaved; // Each instruction is written out for each group; else a loop takes the groups.
} ur_block;

typedef struct {
  uint32_t end;
  ur_reg holds; // The lanes that pass all its tests.
} ur_stage;

// How lanes get from the first block to the rest.
typedef enum {
  UR_ALL_GO_ON,
  // In these two, the first block has the first stage.
  UR_GATED,  // A round ends there if no lane passes.
  UR_PACKED, // The lanes that pass join a queue, which the last block takes when it is full.
} ur_handover;

typedef struct {
  unsigned groups;
  // What a round runs, but for inputs and the bodies of loops. Chains, blocks and stages count
  // places in this list, whose place 0 is unused.
  UR_LIST(ur_reg) order;
  uint32_t *place; // By register; 0 for one that is not in the list.
  bool *needed;    // By register: in a round.
  UR_LIST(ur_chain) chains;
  UR_LIST(ur_block) blocks; // The first is interleaved, and has the walkers' steps.
  UR_LIST(ur_stage) stages;
  ur_handover handover;
  double cost;       // For one group, in simple operations.
  size_t statements; // Roughly, in the source.
} ur_schedule;

// May add instructions. The caller releases *out, even on failure.
ur_status ur_schedule_make(ur_schedule *out, ur_code *code, ur_diag *diag);
void ur_schedule_release(ur_schedule *schedule);

// Joins the tests into stages, whose `end` is left 0, and sets `handover` to UR_PACKED if that is
// allowed and pays. Gives the cost of one group.
double ur_stages_choose(ur_schedule *schedule, ur_code *code, bool may_pack);

// Finds the chains, once the order and the stages are set.
void ur_chains_find(ur_schedule *schedule, ur_code *code);

#endif
