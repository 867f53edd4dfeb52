// Finds what runs may skip, or do in a cheaper way, with the same outcome.
#include "odds/ideal/routine.h"

static ur_quick_kind quick_operation(const ur_action *action) {
  if (action->result.bits > 64)
    return UR_QUICK_NONE;
  if (action->type.kind == UR_FLOAT || action->type.bits > 64)
    return UR_QUICK_OPERATE;
  switch (action->op) {
  case UR_OP_ADD: return UR_QUICK_ADD;
  case UR_OP_SUB: return UR_QUICK_SUB;
  case UR_OP_EQ: return UR_QUICK_EQ;
  case UR_OP_LT: return UR_QUICK_LT;
  case UR_OP_GT: return UR_QUICK_GT;
  default: return UR_QUICK_OPERATE;
  }
}

static ur_quick_kind quick_kind(const ur_action *action) {
  switch (action->kind) {
  case UR_ACT_MOVE: return UR_QUICK_MOVE;
  case UR_ACT_OPERATE: return quick_operation(action);
  case UR_ACT_INDEX: return action->type.bits <= 64 ? UR_QUICK_INDEX : UR_QUICK_NONE;
  case UR_ACT_LOAD: return UR_QUICK_LOAD;
  case UR_ACT_JUMP:
  case UR_ACT_BRANCH: return UR_QUICK_BRANCH;
  default: return UR_QUICK_NONE;
  }
}

// The runs that start a turn or a call all differ. They still do at a merge, if they have neither
// forked nor lost anything on the way.
static bool merges_nothing(const ur_routines *r, const ur_routine *routine, uint32_t merge) {
  const ur_action *actions = routine->actions.items;
  uint32_t first = merge;
  while (first && quick_kind(&actions[first - 1]) != UR_QUICK_NONE)
    first--;
  if (first && actions[first - 1].kind != UR_ACT_LOOP)
    return false;
  return ur_keeps_live(r, routine, first, merge);
}

// The place of the comparison that alone reads a draw, if only operations come between. Else 0.
static uint32_t comparison_of(const ur_routine *routine, uint32_t place) {
  const ur_action *draw = &routine->actions.items[place];
  for (const ur_action *next = draw + 1; draw->is_reduced && next->kind == UR_ACT_OPERATE; next++) {
    if (next->a != draw->to && next->b != draw->to)
      continue;
    bool is_alike = next->type.kind == draw->type.kind && next->type.bits == draw->type.bits;
    return is_alike && ur_op_compares(next->op) ? place + (uint32_t)(next - draw) : 0;
  }
  return 0;
}

static void find_shortcut(const ur_routines *r, ur_routine *routine, uint32_t place) {
  ur_action *action = &routine->actions.items[place];
  action->quick = quick_kind(action);
  if (action->kind == UR_ACT_MERGE && merges_nothing(r, routine, place))
    action->quick = UR_QUICK_PASS;
  else if (action->kind == UR_ACT_DRAW)
    action->target = comparison_of(routine, place);
  else if (action->quick >= UR_QUICK_INDEX) {
    action->mask = UINT64_MAX >> (64 - action->type.bits);
    action->sign = (uint64_t)(action->type.kind == UR_SIGNED) << (action->type.bits - 1);
  }
}

void ur_routines_find_shortcuts(ur_routines *r) {
  for (size_t i = 0; i < r->routines.count; i++)
    for (uint32_t place = 0; place < r->routines.items[i].actions.count; place++)
      find_shortcut(r, &r->routines.items[i], place);
}
