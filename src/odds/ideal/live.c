// Finds the cells whose values can still matter. The others are dropped before runs are compared.
//
// A set has a bit for each holder, in words of 64. A routine's sets keep only the words that it
// touches, so that many small functions cost no more than their sum.
#include "odds/ideal/routine.h"

#include "base/sorted.h"

static uint64_t *set_at(const ur_routine *routine, size_t place) {
  return routine->live + place * routine->word_count;
}

static uint64_t *changed_by(const ur_routine *routine) {
  return set_at(routine, routine->actions.count - 1);
}

static size_t word_of(const ur_routine *routine, size_t holder) {
  return ur_count_below(routine->words, routine->word_count, holder / 64);
}

static bool has(const uint64_t *set, const ur_routine *routine, size_t holder) {
  return set[word_of(routine, holder)] >> holder % 64 & 1;
}

static void include(uint64_t *set, const ur_routine *routine, size_t holder) {
  set[word_of(routine, holder)] |= 1ULL << holder % 64;
}

static void exclude(uint64_t *set, const ur_routine *routine, size_t holder) {
  set[word_of(routine, holder)] &= ~(1ULL << holder % 64);
}

static size_t first_holder(const ur_routine *routine, size_t word) {
  return (size_t)routine->words[word] * 64;
}

// The least holder in the set that is above `holder`, or 0.
static size_t next_in(const uint64_t *set, const ur_routine *routine, size_t holder) {
  size_t word = word_of(routine, holder);
  uint64_t rest = set[word] & ~UINT64_C(1) << holder % 64;
  while (!rest && ++word < routine->word_count)
    rest = set[word];
  return rest ? first_holder(routine, word) + ur_trailing_zeros(rest) : 0;
}

static bool matters_to_callers(const ur_routine *callee, size_t word) {
  return changed_by(callee)[word] || callee->live[word];
}

static const ur_routine *callee_of(const ur_routines *r, const ur_action *action) {
  return action->kind == UR_ACT_CALL ? &r->routines.items[action->target] : NULL;
}

// `touched` has a flag for each word of all holders, and is left clear.
static bool list_words(ur_routines *r, ur_routine *routine, bool *touched) {
  touched[0] = touched[routine->result / 64] = true;
  for (size_t i = 0; i < routine->actions.count; i++) {
    const ur_action *action = &routine->actions.items[i];
    const uint32_t cells[] = {action->to, action->a, action->b, action->c};
    for (size_t c = 0; c < UR_COUNT_OF(cells); c++)
      touched[r->holder_of.items[cells[c]] / 64] = true;
    touched[action->read / 64] = touched[action->written / 64] = true;
    const ur_routine *callee = callee_of(r, action);
    for (size_t w = 0; callee && w < callee->word_count; w++)
      touched[callee->words[w]] |= matters_to_callers(callee, w);
  }
  size_t count = 0;
  for (size_t w = 0; w <= r->holders.count / 64; w++)
    count += touched[w];
  routine->words = ur_arena_array(&r->arena, count, sizeof *routine->words);
  for (size_t w = 0; routine->word_count < count && routine->words; touched[w++] = false)
    if (touched[w])
      routine->words[routine->word_count++] = w;
  return routine->words != NULL;
}

static void mark_changed(const ur_routines *r, const ur_routine *routine) {
  uint64_t *changed = changed_by(routine);
  for (size_t i = 0; i < routine->actions.count; i++) {
    const ur_action *action = &routine->actions.items[i];
    include(changed, routine, r->holder_of.items[action->to]);
    include(changed, routine, action->written);
    const ur_routine *callee = callee_of(r, action);
    for (size_t w = 0; callee && w < callee->word_count; w++)
      if (matters_to_callers(callee, w))
        changed[word_of(routine, first_holder(callee, w))] |= changed_by(callee)[w];
  }
  exclude(changed, routine, 0);
  for (size_t holder = 0; (holder = next_in(changed, routine, holder));)
    if (!r->holders.items[holder].outlasts_call || !routine->function)
      exclude(changed, routine, holder);
  include(changed, routine, routine->result);
}

// Turns what is live after the action into what is live before it.
static void step_back(uint64_t *set, const ur_routines *r, const ur_routine *routine,
                      const ur_action *action) {
  uint32_t set_holder = r->holder_of.items[action->to];
  if (action->kind == UR_ACT_CLEAR || r->holders.items[set_holder].count == 1)
    exclude(set, routine, set_holder);
  if (action->writes_whole)
    exclude(set, routine, action->written);
  const ur_routine *callee = callee_of(r, action);
  for (size_t w = 0; callee && w < callee->word_count; w++) {
    if (!matters_to_callers(callee, w))
      continue;
    uint64_t *word = &set[word_of(routine, first_holder(callee, w))];
    *word = (*word & ~changed_by(callee)[w]) | callee->live[w];
  }
  include(set, routine, r->holder_of.items[action->a]);
  include(set, routine, r->holder_of.items[action->b]);
  include(set, routine, r->holder_of.items[action->c]);
  include(set, routine, action->read);
}

// Gives whether any set grew.
static bool sweep_back(const ur_routines *r, const ur_routine *routine, uint64_t *set) {
  size_t words = routine->word_count;
  bool grew = false;
  for (size_t place = routine->actions.count - 1; place-- > 0;) {
    const ur_action *action = &routine->actions.items[place];
    bool jumps = action->kind == UR_ACT_JUMP || action->kind == UR_ACT_REPEAT;
    memcpy(set, set_at(routine, jumps ? action->target : place + 1), words * sizeof *set);
    for (size_t w = 0; action->kind == UR_ACT_BRANCH && w < words; w++)
      set[w] |= set_at(routine, action->target)[w];
    step_back(set, r, routine, action);
    grew |= memcmp(set, set_at(routine, place), words * sizeof *set) != 0;
    memcpy(set_at(routine, place), set, words * sizeof *set);
  }
  return grew;
}

static ur_status find_live(ur_routines *r, bool *touched) {
  double bits = 0;
  for (size_t i = 0; i < r->routines.count; i++) {
    ur_routine *routine = &r->routines.items[i];
    if (!list_words(r, routine, touched))
      return UR_ERR_MEMORY;
    bits += 64.0 * (double)routine->word_count * (double)routine->actions.count;
    if (bits > UR_MOST_LIVE_BITS)
      return UR_ERR_LIMIT;
    // One more set is scratch.
    routine->live = ur_arena_array(&r->arena, routine->actions.count + 1,
                                   routine->word_count * sizeof(uint64_t));
    if (!routine->live)
      return UR_ERR_MEMORY;
    mark_changed(r, routine);
    while (sweep_back(r, routine, set_at(routine, routine->actions.count)))
      continue;
  }
  return UR_OK;
}

ur_status ur_routines_find_live(ur_routines *r) {
  bool *touched = calloc(r->holders.count / 64 + 1, sizeof *touched);
  ur_status status = touched ? find_live(r, touched) : UR_ERR_MEMORY;
  free(touched);
  return status;
}

bool ur_keeps_live(const ur_routines *r, const ur_routine *routine, uint32_t first, uint32_t last) {
  const uint64_t *set = set_at(routine, first);
  for (uint32_t place = first; place < last; place++) {
    uint32_t holder = r->holder_of.items[routine->actions.items[place].to];
    if (holder && has(set, routine, holder))
      return false;
  }
  for (size_t w = 0; w < routine->word_count; w++)
    if (set[w] & ~set_at(routine, last)[w])
      return false;
  return true;
}

ur_cell_list ur_live_cells(ur_routines *r, const ur_routine *routine, uint32_t place) {
  ur_cell_list *list = &routine->actions.items[place].live;
  if (list->addresses)
    return *list;
  const uint64_t *set = set_at(routine, place);
  size_t count = 1;
  for (size_t holder = 0; (holder = next_in(set, routine, holder));)
    count += r->holders.items[holder].count;
  uint32_t *addresses = ur_arena_array(&r->arena, count, sizeof *addresses);
  if (!addresses)
    return *list;
  addresses[list->count++] = r->condition;
  for (size_t holder = 0; (holder = next_in(set, routine, holder));)
    for (uint32_t i = 0; i < r->holders.items[holder].count; i++)
      addresses[list->count++] = r->holders.items[holder].address + i;
  list->addresses = addresses;
  return *list;
}
