// Where runs wait to be merged, and the limits on how many may.
#include "base/workers.h"
#include "odds/ideal/flow.h"

enum { WORK_BETWEEN_CHECKS = 1 << 16, MOST_STATES = 1 << 22, SHORT_LIMBS = 8 };

// GMP aborts when memory runs out, so this limit has to come first.
static const double MOST_BYTES = 1.5e9;
static const double LONGEST_SECONDS = 60;

ur_status ur_flow_too_large(const ur_flow *f, ur_span at, const char *reason) {
  return UR_FAIL(f->diag, UR_ERR_LIMIT, at, "the exact odds are too large to work out: %s", reason);
}

// Judges a crowd's fractions by its last, which is as long as any as a rule.
static double bytes_of(const ur_crowd *crowd) {
  size_t count = crowd->masses.count;
  size_t limbs = crowd->rows.count ? mpz_size(crowd->masses.items[crowd->rows.count - 1].count) : 0;
  return (double)(crowd->rows.values.capacity * sizeof(ur_value) + crowd->rows.slot_count * 8 +
                  count * (sizeof(ur_mass) + 32 + limbs * sizeof(mp_limb_t)));
}

static double bytes_in_use(const ur_flow *f) {
  double bytes = (double)(f->memo_bytes + f->wholes.bytes);
  for (size_t r = 0; r < f->routines.routines.count; r++)
    for (size_t i = 0; i < f->frames[r].routine->actions.count; i++)
      bytes += bytes_of(&f->frames[r].stations[i].waiting);
  return bytes;
}

ur_status ur_flow_spend(ur_flow *f, uint64_t work, ur_span at) {
  f->work += work;
  if (f->work < f->next_check)
    return UR_OK;
  f->next_check = f->work + WORK_BETWEEN_CHECKS;
  const ur_odds_question *question = f->question;
  double seconds = ur_seconds() - f->started;
  if (f->wholes.failed)
    return ur_fail_memory(f->diag);
  if (bytes_in_use(f) > MOST_BYTES)
    return ur_flow_too_large(f, at, "the states here need over 1.5 GB");
  if (question->most_seconds ? seconds > question->most_seconds
                             : seconds > LONGEST_SECONDS && !question->force)
    return ur_flow_too_large(f, at, "the states here take too long to go through");
  return ur_host_poll(question->host, (ur_work){.task = "merging states", .done = (double)f->work},
                      f->diag);
}

__attribute__((always_inline)) static inline ur_status save(ur_cell_list *out, ur_flow *f,
                                                            const ur_frame *frame, uint32_t place) {
  ur_cell_list list = frame->routine->actions.items[place].live;
  if (!list.addresses)
    list = ur_live_cells(&f->routines, frame->routine, place);
  *out = list;
  // One more is for a key to end with.
  if (!list.addresses || !UR_LIST_RESERVE(&f->saved, f->saved.count + list.count + 1))
    return ur_fail_memory(f->diag);
  ur_value *row = f->saved.items + f->saved.count;
  const ur_value *cells = f->cells;
  for (uint32_t i = 0; i < list.count; i++)
    row[i] = cells[list.addresses[i]];
  f->saved.count += list.count;
  return UR_OK;
}

ur_status ur_flow_save(ur_cell_list *out, ur_flow *f, const ur_frame *frame, uint32_t place) {
  return save(out, f, frame, place);
}

ur_status ur_flow_wait(ur_flow *f, ur_frame *frame, uint32_t place, ur_weight weight) {
  ur_crowd *waiting = &frame->stations[place].waiting;
  const ur_action *action = &frame->routine->actions.items[place];
  ur_cell_list live;
  UR_TRY(save(&live, f, frame, place));
  ur_value *row = f->saved.items + (f->saved.count -= live.count);
  if (row[0] != UR_TRUE) {
    UR_TRY(ur_wide_prune(&(uint64_t){f->callers_slots}, &f->wide, f->cells, live, f->diag));
    row[0] = f->cells[f->routines.condition];
  }
  waiting->rows.width = live.count;
  f->work += 1 + (live.count + mpz_size(weight.count)) / 16;
  if (!ur_crowd_add(waiting, &f->wholes, row, weight))
    return ur_fail_memory(f->diag);
  if (waiting->rows.count > MOST_STATES)
    return ur_flow_too_large(f, action->span, "over 4,194,304 different states reach this place");
  return f->work < f->next_check ? UR_OK : ur_flow_spend(f, 0, action->span);
}

static ur_status run_waiting(ur_flow *f, ur_frame *frame, uint32_t place) {
  ur_crowd *waiting = &frame->stations[place].waiting;
  ur_whole whole = ur_crowd_level(waiting, &f->wholes, 0);
  // A turn's denominator often cancels against the last one's numerators.
  if (frame->routine->actions.items[place].kind == UR_ACT_LOOP && waiting->rows.count > 1 &&
      mpz_size(ur_whole_number(&f->wholes, whole)) > SHORT_LIMBS)
    ur_crowd_reduce(waiting, &f->wholes, whole, NULL, 0);
  for (uint32_t i = 0; i < waiting->rows.count; i++) {
    ur_flow_load(f, frame->routine->actions.items[place].live, ur_row_at(&waiting->rows, i));
    UR_TRY(ur_flow_run(f, frame, place + 1, ur_weight_of(&waiting->masses.items[i])));
  }
  ur_rows_clear(&waiting->rows);
  return UR_OK;
}

static ur_status release_between(ur_flow *f, ur_frame *frame, uint32_t first, uint32_t end) {
  for (uint32_t place = first; place < end; place++) {
    if (!frame->stations[place].waiting.rows.count)
      continue;
    bool is_loop = frame->routine->actions.items[place].kind == UR_ACT_LOOP;
    UR_TRY(is_loop ? ur_flow_loop(f, frame, place) : run_waiting(f, frame, place));
  }
  return UR_OK;
}

ur_status ur_flow_release(ur_flow *f, ur_frame *frame, uint32_t place, uint32_t end) {
  UR_TRY(run_waiting(f, frame, place));
  return release_between(f, frame, place + 1, end);
}

ur_status ur_flow_routine(ur_flow *f, ur_frame *frame) {
  UR_TRY(ur_flow_run(f, frame, 0, (ur_weight){ur_whole_number(&f->wholes, 0), 0}));
  return release_between(f, frame, 0, (uint32_t)frame->routine->actions.count - 1);
}
