// Works out how a call or a split can turn out, once for all the runs that meet it alike.
#include "odds/ideal/flow.h"

static void free_turnout(ur_turnout *turnout) {
  if (!turnout)
    return;
  ur_crowd_release(&turnout->results);
  mpz_clears(turnout->stopped.count, turnout->left_out.count, NULL);
  free(turnout);
}

void ur_memo_release(ur_memo *memo) {
  for (size_t i = 0; i < memo->turnouts.count; i++)
    free_turnout(memo->turnouts.items[i]);
  UR_LIST_FREE(&memo->turnouts);
  ur_rows_release(&memo->keys);
}

// Sets *out to the key's turnout. *is_new says that the caller has to fill it in.
static ur_status recall(ur_turnout **out, bool *is_new, ur_flow *f, ur_memo *memo,
                        const ur_value *key) {
  uint32_t number = ur_rows_add(&memo->keys, key);
  *is_new = number == memo->turnouts.count;
  if (number == UR_NO_ROW || (*is_new && !UR_LIST_PUSH(&memo->turnouts, NULL)))
    return ur_fail_memory(f->diag);
  if (*is_new) {
    ur_turnout *fresh = memo->turnouts.items[number] = calloc(1, sizeof *fresh);
    if (!fresh)
      return ur_fail_memory(f->diag);
    mpz_inits(fresh->stopped.count, fresh->left_out.count, NULL);
  }
  *out = memo->turnouts.items[number];
  return UR_OK;
}

// Brings all its masses over the least denominator that serves them.
static ur_status settle(ur_flow *f, ur_turnout *t, size_t key_width, ur_span at) {
  ur_mass lost[] = {t->stopped, t->left_out};
  ur_whole whole = ur_whole_common(&f->wholes, lost[0].whole, lost[1].whole);
  whole = ur_crowd_level(&t->results, &f->wholes, whole);
  for (size_t i = 0; i < UR_COUNT_OF(lost); i++)
    if (mpz_sgn(lost[i].count) != 0)
      ur_mass_extend(&lost[i], &f->wholes, whole);
  t->whole = ur_crowd_reduce(&t->results, &f->wholes, whole, lost, UR_COUNT_OF(lost));
  t->stopped = lost[0];
  t->left_out = lost[1];
  size_t count = t->results.rows.count;
  f->memo_bytes +=
      600 + (2 * key_width + t->results.rows.values.capacity) * sizeof(ur_value) +
      count * (96 + mpz_size(ur_whole_number(&f->wholes, t->whole)) * sizeof(mp_limb_t));
  return ur_flow_spend(f, count, at);
}

static ur_status run_callee(ur_turnout *out, ur_flow *f, ur_frame *callee, uint64_t slots) {
  uint64_t outer = f->callers_slots;
  f->callers_slots = slots;
  ur_status status = ur_flow_routine(f, callee);
  f->callers_slots = outer;
  ur_crowd *returned = &callee->stations[callee->routine->actions.count - 1].waiting;
  out->results = *returned;
  *returned = (ur_crowd){0};
  ur_mass *own[] = {&callee->stopped, &callee->left_out},
          *taken[] = {&out->stopped, &out->left_out};
  for (size_t i = 0; i < UR_COUNT_OF(own); i++) {
    mpz_swap(taken[i]->count, own[i]->count);
    taken[i]->whole = own[i]->whole;
    own[i]->whole = 0;
  }
  return status;
}

ur_status ur_flow_call(const ur_turnout **out, ur_flow *f, ur_frame *frame, uint32_t place) {
  const ur_action *action = &frame->routine->actions.items[place];
  ur_frame *callee = &f->frames[action->target];
  size_t base = f->saved.count;
  ur_cell_list live = ur_live_cells(&f->routines, frame->routine, place), read;
  if (!live.addresses)
    return ur_fail_memory(f->diag);
  uint64_t slots = f->callers_slots;
  UR_TRY(ur_wide_prune(&slots, &f->wide, f->cells, live, f->diag));
  UR_TRY(ur_flow_save(&read, f, callee, 0));
  f->saved.items[f->saved.count] = slots;
  f->saved.count = base;
  callee->calls.keys.width = read.count + 1;
  ur_turnout *turnout;
  bool is_new;
  UR_TRY(recall(&turnout, &is_new, f, &callee->calls, f->saved.items + base));
  *out = turnout;
  if (!is_new)
    return UR_OK;
  UR_TRY(ur_flow_save(&live, f, frame, place));
  UR_TRY(run_callee(turnout, f, callee, slots));
  ur_flow_load(f, live, f->saved.items + (f->saved.count = base));
  return settle(f, turnout, read.count + 1, action->span);
}

static ur_status refuse_state(const ur_flow *f, ur_span at) {
  ur_diag_set(f->diag, at,
              "this depends on the generator's state, not just on calls of `draws` functions");
  ur_diag_hint(f->diag, "mark the function that gives random numbers with `draws A..B`, or ask for "
                        "the odds over the real generator with --all-states or --seeds");
  return UR_ERR_INPUT;
}

ur_status ur_flow_split(const ur_turnout **out, ur_flow *f, ur_value term, ur_span at) {
  if (term == UR_TERM_MARK)
    return refuse_state(f, at);
  ur_term condition = (ur_term)f->cells[f->routines.condition];
  ur_turnout *turnout;
  bool is_new;
  f->splits.keys.width = 1;
  UR_TRY(recall(&turnout, &is_new, f, &f->splits,
                &(ur_value){(ur_term)term | (ur_value)condition << 32}));
  *out = turnout;
  if (!is_new)
    return UR_OK;
  turnout->results.rows.width = 2;
  ur_status status =
      ur_wide_split(&turnout->results, &f->wide, &f->wholes, (ur_term)term, condition, f->diag);
  if (status == UR_ERR_LIMIT)
    return ur_flow_too_large(
        f, at, "this has too many values, or mixes wide draws in a way that cannot be counted");
  UR_TRY(status);
  f->next_check = 0; // Counting may have taken long.
  return settle(f, turnout, 1, at);
}
