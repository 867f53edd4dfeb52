// Finds the cells whose values can still matter. The others are dropped before runs are compared.
#include "odds/ideal/routine.h"

static size_t set_words(const ur_routines *r) { return r->holders.count / 64 + 1; }

static uint64_t *set_at(const ur_routines *r, const ur_routine *routine, size_t place) {
  return routine->live + place * set_words(r);
}

static const uint64_t *changed_by(const ur_routines *r, const ur_routine *routine) {
  return set_at(r, routine, routine->actions.count - 1);
}

static bool has(const uint64_t *set, size_t holder) { return set[holder / 64] >> holder % 64 & 1; }
static void include(uint64_t *set, size_t holder) { set[holder / 64] |= 1ULL << holder % 64; }
static void exclude(uint64_t *set, size_t holder) { set[holder / 64] &= ~(1ULL << holder % 64); }

// The least holder in the set that is above `holder`, or 0.
static size_t next_in(const ur_routines *r, const uint64_t *set, size_t holder) {
  size_t word = holder / 64;
  uint64_t rest = set[word] & ~UINT64_C(1) << holder % 64;
  while (!rest && ++word < set_words(r))
    rest = set[word];
  return rest ? word * 64 + ur_trailing_zeros(rest) : 0;
}

static void mark_changed(const ur_routines *r, const ur_routine *routine) {
  uint64_t *changed = set_at(r, routine, routine->actions.count - 1);
  for (size_t i = 0; i < routine->actions.count; i++) {
    const ur_action *action = &routine->actions.items[i];
    include(changed, r->holder_of.items[action->to]);
    include(changed, action->written);
    for (size_t w = 0; action->kind == UR_ACT_CALL && w < set_words(r); w++)
      changed[w] |= changed_by(r, &r->routines.items[action->target])[w];
  }
  exclude(changed, 0);
  for (size_t holder = 0; (holder = next_in(r, changed, holder));)
    if (!r->holders.items[holder].outlasts_call || !routine->function)
      exclude(changed, holder);
  include(changed, routine->result);
}

// Turns what is live after the action into what is live before it.
static void step_back(uint64_t *set, const ur_routines *r, const ur_action *action) {
  uint32_t set_holder = r->holder_of.items[action->to];
  if (action->kind == UR_ACT_CLEAR || r->holders.items[set_holder].count == 1)
    exclude(set, set_holder);
  if (action->writes_whole)
    exclude(set, action->written);
  if (action->kind == UR_ACT_CALL) {
    const ur_routine *callee = &r->routines.items[action->target];
    for (size_t w = 0; w < set_words(r); w++)
      set[w] = (set[w] & ~changed_by(r, callee)[w]) | callee->live[w];
  }
  include(set, r->holder_of.items[action->a]);
  include(set, r->holder_of.items[action->b]);
  include(set, r->holder_of.items[action->c]);
  include(set, action->read);
}

// Gives whether any set grew.
static bool sweep_back(const ur_routines *r, const ur_routine *routine, uint64_t *set) {
  size_t words = set_words(r);
  bool grew = false;
  for (size_t place = routine->actions.count - 1; place-- > 0;) {
    const ur_action *action = &routine->actions.items[place];
    bool jumps = action->kind == UR_ACT_JUMP || action->kind == UR_ACT_REPEAT;
    memcpy(set, set_at(r, routine, jumps ? action->target : place + 1), words * sizeof *set);
    for (size_t w = 0; action->kind == UR_ACT_BRANCH && w < words; w++)
      set[w] |= set_at(r, routine, action->target)[w];
    step_back(set, r, action);
    grew |= memcmp(set, set_at(r, routine, place), words * sizeof *set) != 0;
    memcpy(set_at(r, routine, place), set, words * sizeof *set);
  }
  return grew;
}

bool ur_routines_find_live(ur_routines *r) {
  for (size_t i = 0; i < r->routines.count; i++) {
    ur_routine *routine = &r->routines.items[i];
    // One more set is scratch.
    routine->live =
        ur_arena_array(&r->arena, routine->actions.count + 1, set_words(r) * sizeof(uint64_t));
    if (!routine->live)
      return false;
    mark_changed(r, routine);
    while (sweep_back(r, routine, set_at(r, routine, routine->actions.count)))
      continue;
  }
  return true;
}

bool ur_keeps_live(const ur_routines *r, const ur_routine *routine, uint32_t first, uint32_t last) {
  const uint64_t *set = set_at(r, routine, first);
  for (uint32_t place = first; place < last; place++) {
    uint32_t holder = r->holder_of.items[routine->actions.items[place].to];
    if (holder && has(set, holder))
      return false;
  }
  for (size_t w = 0; w < set_words(r); w++)
    if (set[w] & ~set_at(r, routine, last)[w])
      return false;
  return true;
}

ur_cell_list ur_live_cells(ur_routines *r, const ur_routine *routine, uint32_t place) {
  ur_cell_list *list = &routine->actions.items[place].live;
  if (list->addresses)
    return *list;
  const uint64_t *set = set_at(r, routine, place);
  size_t count = 1;
  for (size_t holder = 0; (holder = next_in(r, set, holder));)
    count += r->holders.items[holder].count;
  uint32_t *addresses = ur_arena_array(&r->arena, count, sizeof *addresses);
  if (!addresses)
    return *list;
  addresses[list->count++] = r->condition;
  for (size_t holder = 0; (holder = next_in(r, set, holder));)
    for (uint32_t i = 0; i < r->holders.items[holder].count; i++)
      addresses[list->count++] = r->holders.items[holder].address + i;
  list->addresses = addresses;
  return *list;
}
