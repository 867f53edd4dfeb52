// Runs one state from a merging action to the next ones.
#include "odds/ideal/flow.h"

#include "base/number.h"

// A draw or a term is split into its values at once if it has this few, or if it has not very many
// and is not about to be reduced to fewer.
enum { FEW_VALUES = 64, MANY_VALUES = 4096 };

static bool is_listed(double values, const ur_action *action) {
  return values <= (action->is_reduced ? FEW_VALUES : MANY_VALUES);
}

// In one store: a processor stalls when it loads a whole cell that has just been stored in halves.
static inline void set_cell(ur_value *cell, ur_value value) {
  enum { LOW = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };
  uint64_t halves __attribute__((vector_size(sizeof *cell))) = {0, 0};
  halves[LOW] = (uint64_t)value;
  halves[!LOW] = (uint64_t)(value >> 64);
  memcpy(cell, &halves, sizeof *cell);
}

static ur_status stop(ur_flow *f, ur_frame *frame, const ur_action *action, ur_weight weight) {
  ur_diag *first = &f->answer->first_error;
  if (!frame->fence)
    ur_mass_add(&frame->stopped, &f->wholes, weight);
  if (first->message[0])
    return UR_OK;
  if (action->kind == UR_ACT_REQUIRE)
    ur_diag_set(first, action->span,
                action->expr->kind == UR_EXPR_ASSERT ? "assertion failed" : "division by zero");
  else if (action->kind == UR_ACT_INDEX)
    ur_diag_set(first, action->span, "index %s is outside an array of %u",
                ur_number_format(action->type, f->cells[action->b], 10).text,
                (unsigned)f->cells[action->c]);
  else
    ur_diag_set(first, action->span, "there is nothing to draw from: %s..%s is empty",
                ur_number_format(action->type, f->cells[action->a], 10).text,
                ur_number_format(action->type, f->cells[action->b], 10).text);
  return UR_OK;
}

// A fork in progress: the run goes on from `place` once for each way.
typedef struct {
  ur_flow *flow;
  ur_frame *frame;
  uint32_t place;
  ur_cell_list live;
  size_t row; // In `saved`.
} forking;

static ur_status begin_fork(forking *k, ur_flow *f, ur_frame *frame, uint32_t place) {
  *k = (forking){f, frame, place, .row = f->saved.count};
  return ur_flow_save(&k->live, f, frame, place);
}

static inline void restore(const forking *k) {
  ur_flow_load(k->flow, k->live, k->flow->saved.items + k->row);
}

static void replace_term(const forking *k, ur_value term, ur_value value) {
  for (uint32_t i = 1; i < k->live.count; i++)
    if (k->flow->cells[k->live.addresses[i]] == term)
      k->flow->cells[k->live.addresses[i]] = value;
}

static void add_share(ur_flow *f, ur_mass *sum, mpz_t scratch, ur_weight weight,
                      const ur_mass *share) {
  if (mpz_sgn(share->count) == 0)
    return;
  mpz_mul(scratch, weight.count, share->count);
  ur_mass_add(sum, &f->wholes, (ur_weight){scratch, weight.whole});
}

// A result sets the `changed` cells of a call, or else gives the split `term` a value.
static ur_status follow(ur_flow *f, ur_frame *frame, uint32_t place, ur_weight weight,
                        const ur_turnout *turnout, ur_cell_list changed, ur_value term) {
  forking k;
  UR_TRY(begin_fork(&k, f, frame, place));
  weight.whole = ur_whole_product(&f->wholes, weight.whole, turnout->whole);
  mpz_t count;
  ur_scratch_init(count, &f->wholes);
  if (!frame->fence) {
    add_share(f, &frame->stopped, count, weight, &turnout->stopped);
    add_share(f, &frame->left_out, count, weight, &turnout->left_out);
  }
  ur_status status = UR_OK;
  for (uint32_t i = 0; i < turnout->results.rows.count && status == UR_OK; i++) {
    const ur_value *row = ur_row_at(&turnout->results.rows, i);
    restore(&k);
    ur_flow_load(f, changed, row);
    if (term)
      replace_term(&k, term, row[1]);
    mpz_mul(count, weight.count, turnout->results.masses.items[i].count);
    status = ur_flow_run(f, frame, place, (ur_weight){count, weight.whole});
  }
  ur_scratch_clear(count, &f->wholes);
  f->saved.count = k.row;
  return status;
}

// Goes on from `place` with each value of the term in a cell.
static ur_status split(ur_flow *f, ur_frame *frame, uint32_t place, ur_weight weight, uint32_t cell,
                       ur_span at) {
  const ur_turnout *turnout;
  UR_TRY(ur_flow_split(&turnout, f, f->cells[cell], at));
  return follow(f, frame, place, weight, turnout, (ur_cell_list){&f->routines.condition, 1},
                f->cells[cell]);
}

static ur_whole whole_after_draw(ur_flow *f, ur_station *station, ur_whole before, ur_range range) {
  uint32_t size = (uint32_t)(range.high - range.low) + 1;
  if (station->last_draw.size != size || station->last_draw.before != before)
    station->last_draw = (ur_draw_note){
        size, before, ur_whole_product(&f->wholes, before, ur_whole_of_small(&f->wholes, size))};
  return station->last_draw.after;
}

__attribute__((noinline)) static ur_status list_draw(ur_flow *f, ur_frame *frame, uint32_t place,
                                                     ur_weight weight, ur_range range) {
  const ur_action *action = &frame->routine->actions.items[place];
  forking k;
  UR_TRY(begin_fork(&k, f, frame, place + 1));
  weight.whole = whole_after_draw(f, &frame->stations[place], weight.whole, range);
  ur_status status = UR_OK;
  ur_value zero_key = ur_key(action->type, 0); // An integer and its key differ by this bit.
  for (uint32_t i = 0, last = (uint32_t)(range.high - range.low); i <= last && status == UR_OK;
       i++) {
    restore(&k);
    set_cell(&f->cells[action->to], (range.low + i) ^ zero_key);
    status = ur_flow_run(f, frame, place + 1, weight);
  }
  f->saved.count = k.row;
  return status;
}

// Works out the key of what a draw is compared with. False if that is not a plain value.
static bool find_pivot(ur_u128 *out, ur_value *cells, const ur_action *draw,
                       const ur_action *comparison) {
  for (const ur_action *action = draw + 1; action < comparison; action++) {
    ur_value a = cells[action->a], b = cells[action->b];
    if (ur_holds_term(a) || ur_holds_term(b))
      return false;
    cells[action->to] = ur_op_eval(action->op, action->type, action->result, a, b);
  }
  ur_value other = cells[comparison->a == draw->to ? comparison->b : comparison->a];
  *out = ur_key(draw->type, other);
  return !ur_holds_term(other);
}

// A draw that is only compared goes three ways at most: below the pivot, at it and above it. The
// first value of each stretch stands for all of it.
static ur_status draw_around(const forking *k, ur_weight weight, ur_range range, ur_u128 pivot) {
  ur_flow *f = k->flow;
  const ur_action *action = &k->frame->routine->actions.items[k->place - 1];
  weight.whole = whole_after_draw(f, &k->frame->stations[k->place - 1], weight.whole, range);
  mpz_t count;
  ur_scratch_init(count, &f->wholes);
  ur_status status = UR_OK;
  for (bool is_done = false; !is_done && status == UR_OK;) {
    ur_u128 last = range.low == pivot                         ? pivot
                   : range.low < pivot && pivot <= range.high ? pivot - 1
                                                              : range.high;
    restore(k);
    f->cells[action->to] = ur_from_key(action->type, range.low);
    mpz_mul_ui(count, weight.count, (uint32_t)(last - range.low) + 1);
    status = ur_flow_run(f, k->frame, k->place, (ur_weight){count, weight.whole});
    is_done = last == range.high;
    range.low = last + 1;
  }
  ur_scratch_clear(count, &f->wholes);
  f->saved.count = k->row;
  return status;
}

static ur_status draw(ur_flow *f, ur_frame *frame, uint32_t place, ur_weight weight) {
  const ur_action *action = &frame->routine->actions.items[place];
  ur_range range = {ur_key(action->type, f->cells[action->a]),
                    ur_key(action->type, f->cells[action->b])};
  if (action->type.kind == UR_FLOAT) {
    ur_diag_set(f->diag, action->span, "this draws a float, and floats are not evenly spaced");
    ur_diag_hint(f->diag, "draw an integer, and scale it as the game does");
    return UR_ERR_INPUT;
  }
  if (range.low > range.high)
    return stop(f, frame, action, weight);
  bool is_small = range.high - range.low < UINT32_MAX;
  if (is_small && action->target) {
    forking k;
    ur_u128 pivot;
    UR_TRY(begin_fork(&k, f, frame, place + 1));
    if (find_pivot(&pivot, f->cells, action, &frame->routine->actions.items[action->target]))
      return draw_around(&k, weight, range, pivot);
    restore(&k);
    f->saved.count = k.row;
  }
  if (is_small && is_listed((uint32_t)(range.high - range.low) + 1, action))
    return list_draw(f, frame, place, weight, range);
  ur_cell_list live = ur_live_cells(&f->routines, frame->routine, place);
  if (!live.addresses)
    return ur_fail_memory(f->diag);
  uint64_t taken = f->callers_slots;
  UR_TRY(ur_wide_prune(&taken, &f->wide, f->cells, live, f->diag));
  ur_status status =
      ur_wide_draw(&f->cells[action->to], &f->wide, action->type, range, taken, f->diag);
  if (status == UR_ERR_LIMIT)
    return ur_flow_too_large(f, action->span, "a value depends on too many wide draws at once");
  return status == UR_OK ? ur_flow_run(f, frame, place + 1, weight) : status;
}

static ur_status call(ur_flow *f, ur_frame *frame, uint32_t place, ur_weight weight) {
  const ur_routine *callee = f->frames[frame->routine->actions.items[place].target].routine;
  const ur_turnout *turnout;
  UR_TRY(ur_flow_call(&turnout, f, frame, place));
  ur_cell_list changed = ur_live_cells(&f->routines, callee, (uint32_t)callee->actions.count - 1);
  return changed.addresses ? follow(f, frame, place + 1, weight, turnout, changed, 0)
                           : ur_fail_memory(f->diag);
}

// Sets *splits if the result is a term that should be split now.
static ur_status operate_widely(bool *splits, ur_flow *f, const ur_action *action) {
  ur_value a = f->cells[action->a], b = f->cells[action->b];
  ur_value *to = &f->cells[action->to];
  if (!ur_holds_term(a) && !ur_holds_term(b)) {
    *to = ur_op_eval(action->op, action->type, action->result, a, b);
    return ur_holds_term(*to) ? ur_flow_too_large(f, action->span, "this 128-bit value is reserved")
                              : UR_OK;
  }
  UR_TRY(ur_wide_operate(to, &f->wide, action, a, b, f->diag));
  *splits = ur_holds_term(*to) && *to != UR_TERM_MARK &&
            is_listed(ur_wide_value_count(&f->wide, (ur_term)*to), action);
  return UR_OK;
}

// False if the index is out of bounds.
static bool find_element(ur_value *cells, const ur_action *action) {
  ur_u128 index = (ur_u128)ur_as_integer(action->type, cells[action->b]);
  if (index >= cells[action->c])
    return false;
  cells[action->to] = cells[action->a] + index * action->count;
  return true;
}

// Kept apart, so that the loop below holds all it needs in registers.
__attribute__((noinline)) static uint64_t operate_plainly(const ur_action *action, uint64_t a,
                                                          uint64_t b) {
  return (uint64_t)ur_op_eval_inline(action->op, action->type, action->result, a, b);
}

// The actions that make up most of a run, for plain values of up to 64 bits. Gives the place of the
// first that is not such.
__attribute__((always_inline)) static inline uint32_t
run_plainly(ur_value *cells, const ur_frame *frame, uint32_t place) {
  const ur_action *actions = frame->routine->actions.items, *action = &actions[place];
  for (; action->quick != UR_QUICK_NONE; action++) {
    if ((uint64_t)(cells[action->a] >> 64) | (uint64_t)(cells[action->b] >> 64))
      break;
    uint64_t a = (uint64_t)cells[action->a], b = (uint64_t)cells[action->b];
    ur_value *to = &cells[action->to];
    switch (action->quick) {
    case UR_QUICK_MOVE: set_cell(to, a); break;
    case UR_QUICK_ADD: set_cell(to, (a + b) & action->mask); break;
    case UR_QUICK_SUB: set_cell(to, (a - b) & action->mask); break;
    case UR_QUICK_EQ: set_cell(to, a == b); break;
    case UR_QUICK_LT: set_cell(to, (a ^ action->sign) < (b ^ action->sign)); break;
    case UR_QUICK_GT: set_cell(to, (a ^ action->sign) > (b ^ action->sign)); break;
    case UR_QUICK_OPERATE: set_cell(to, operate_plainly(action, a, b)); break;
    case UR_QUICK_LOAD: *to = cells[a]; break;
    case UR_QUICK_INDEX:
      if (b >= cells[action->c] || b & action->sign)
        return (uint32_t)(action - actions);
      set_cell(to, a + b * action->count);
      break;
    case UR_QUICK_BRANCH:
      if (!a && frame->fence && action->target > frame->fence)
        return (uint32_t)(action - actions);
      if (!a)
        action = &actions[action->target - 1];
      break;
    default: break;
    }
  }
  return (uint32_t)(action - actions);
}

__attribute__((noinline)) static ur_status run_fully(ur_flow *f, ur_frame *frame, uint32_t place,
                                                     ur_weight weight) {
  ur_value *cells = f->cells;
  for (bool splits = false;; place++) {
    place = run_plainly(cells, frame, place);
    const ur_action *action = &frame->routine->actions.items[place];
    if (action->kind >= UR_ACT_MERGE)
      return ur_flow_wait(f, frame, place, weight);
    ur_value a = cells[action->a], b = cells[action->b];
    bool needs_values = action->kind >= UR_ACT_BRANCH || action->kind == UR_ACT_INDEX;
    if (needs_values && (ur_holds_term(a) || ur_holds_term(b)))
      return split(f, frame, place, weight, ur_holds_term(a) ? action->a : action->b, action->span);
    switch (action->kind) {
    case UR_ACT_MOVE: cells[action->to] = a; break;
    case UR_ACT_OPERATE:
      UR_TRY(operate_widely(&splits, f, action));
      if (splits)
        return split(f, frame, place + 1, weight, action->to, action->span);
      break;
    case UR_ACT_INDEX:
      if (!find_element(cells, action))
        return stop(f, frame, action, weight);
      break;
    case UR_ACT_LOAD: cells[action->to] = cells[a]; break;
    case UR_ACT_STORE: cells[a] = b; break;
    case UR_ACT_COPY: memmove(cells + a, cells + b, action->count * sizeof *cells); break;
    case UR_ACT_CLEAR: memset(cells + action->to, 0, action->count * sizeof *cells); break;
    case UR_ACT_REQUIRE:
      if (!a)
        return stop(f, frame, action, weight);
      break;
    case UR_ACT_DRAW: return draw(f, frame, place, weight);
    case UR_ACT_CALL: return call(f, frame, place, weight);
    case UR_ACT_SETTLE: break;
    default: return UR_OK; // It is rejected, or jumps over the fence.
    }
  }
}

// Forks recurse, but each uses up an action, and every loop has a place to wait.
ur_status ur_flow_run(ur_flow *f, ur_frame *frame, uint32_t place, ur_weight weight) {
  place = run_plainly(f->cells, frame, place);
  bool waits = frame->routine->actions.items[place].kind >= UR_ACT_MERGE;
  return waits ? ur_flow_wait(f, frame, place, weight) : run_fully(f, frame, place, weight);
}
