#include "search/judge.h"

#include "observe/align.h"

enum { POLL_EVERY = 1 << 12 };

struct ur_judge_worker {
  _Alignas(128) ur_machine machine; // Has no program until the worker first needs it.
  ur_machine walker;
  ur_cursor cursor;
  ur_aligner aligner;
  ur_value *start, *solution;
  size_t most_fitted;
};

static ur_status prepare(ur_judge_worker *w, const ur_judge *j, ur_diag *diag) {
  if (w->solution)
    return UR_OK;
  const ur_problem *problem = j->doubts->problem;
  if (!w->machine.cells)
    UR_TRY(ur_machine_clone(&w->machine, problem->start, diag));
  if (!w->walker.cells)
    UR_TRY(ur_machine_clone(&w->walker, problem->start, diag));
  w->machine.host = w->walker.host = w == j->workers ? problem->host : NULL;
  w->aligner.landings = j->doubts->landings.items;
  w->aligner.landings_count = j->doubts->landings.count;
  w->solution = calloc(2 * j->space.axes.count + 1, sizeof *w->solution);
  w->start = w->solution ? w->solution + j->space.axes.count : NULL;
  return w->solution ? UR_OK : ur_fail_memory(diag);
}

static bool has(ur_judge *j, const ur_row_set *set, const ur_value *row) {
  if (j->solutions.count == 0)
    return false;
  pthread_mutex_lock(&j->solutions.lock);
  bool found = ur_row_set_find(set, row) < set->count;
  pthread_mutex_unlock(&j->solutions.lock);
  return found;
}

// The lock must be held.
static ur_status keep_ends(ur_judge *j, ur_judge_worker *w, ur_diag *diag) {
  if (ur_row_set_find(&j->accepted, w->solution) < j->accepted.count)
    return UR_OK;
  for (size_t end = 0; end < w->aligner.ends.cells.count; end++) {
    ur_aligner_lengths(w->solution + j->accepted.width, &w->aligner, end);
    UR_TRY(ur_confirmer_keep(&j->solutions, w->solution, diag));
  }
  return ur_row_set_add(&j->accepted, w->solution) ? UR_OK : ur_fail_memory(diag);
}

static ur_status align_from(size_t from, const ur_judge *j, ur_judge_worker *w,
                            const ur_value *candidate, ur_diag *diag) {
  const ur_problem *problem = j->doubts->problem;
  UR_TRY(ur_cursor_load(&w->cursor, &w->machine, problem, candidate, diag));
  return ur_align(&w->aligner, &w->machine, problem->stream, problem->entries + from,
                  problem->entry_count - from, j->doubts->errors, diag);
}

static ur_status judge_start(ur_judge *j, ur_judge_worker *w, const ur_value *candidate,
                             ur_diag *diag) {
  for (size_t i = 0; i < j->accepted.width; i++)
    w->solution[i] = candidate[i] & j->space.axes.items[i].live;
  if (has(j, &j->accepted, w->solution))
    return UR_OK;
  ur_status status = align_from(0, j, w, w->solution, diag);
  bool is_further = status == UR_NO && w->aligner.furthest.fitted > w->most_fitted;
  if (status != UR_OK && !is_further)
    return status;
  pthread_mutex_lock(&j->solutions.lock);
  if (is_further)
    w->most_fitted = w->aligner.furthest.fitted;
  else
    status = keep_ends(j, w, diag);
  j->most_fitted = w->most_fitted > j->most_fitted ? w->most_fitted : j->most_fitted;
  pthread_mutex_unlock(&j->solutions.lock);
  return status;
}

// Puts the walker at the earliest start that the candidate's state can have come from.
static ur_status go_back(const ur_judge *j, ur_judge_worker *w, const ur_value *state,
                         ur_diag *diag) {
  const ur_problem *problem = j->doubts->problem;
  ur_states before;
  UR_TRY(ur_candidate_load(&w->walker, problem, state, diag));
  ur_status status =
      ur_stream_rewind(&before, problem->stream, &w->walker, (ur_u128)j->cover->lead_in.most, diag);
  if (status == UR_OK && before.count > 1)
    status = UR_FAIL(diag, UR_ERR_LIMIT, problem->entries[j->cover->from - 1].span,
                     "the step loses information, so the state before this gap cannot be told");
  if (status == UR_OK && before.count == 1)
    memcpy(w->walker.cells, before.cells, j->accepted.width * sizeof *before.cells);
  free(before.cells);
  return status == UR_OK && before.count == 0 ? UR_NO : status;
}

static bool read_start(const ur_judge *j, ur_judge_worker *w) {
  for (size_t i = 0; i < j->accepted.width; i++) {
    const ur_axis *axis = &j->space.axes.items[i];
    w->start[i] = w->walker.cells[axis->address] & axis->live;
    if (!ur_range_has(axis->range, ur_key(axis->type, w->start[i])))
      return false;
  }
  return true;
}

static ur_status judge_earlier_starts(ur_judge *j, ur_judge_worker *w, ur_diag *diag) {
  uint64_t count = (uint64_t)(j->cover->lead_in.most - j->cover->lead_in.least) + 1;
  ur_status verdict = UR_NO;
  for (uint64_t done = 1; done <= count; done++) {
    ur_status status = read_start(j, w) ? judge_start(j, w, w->start, diag) : UR_NO;
    if (status == UR_OK)
      verdict = UR_OK;
    else if (status != UR_NO && status != UR_ERR_MODEL)
      return status;
    if (done % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(w->walker.host,
                          (ur_work){"tracing a state back", (double)done, (double)count, 0}, diag));
    UR_TRY(ur_stream_advance(j->doubts->problem->stream, &w->walker, 1, diag));
  }
  return verdict;
}

static ur_status judge_later_state(ur_judge *j, ur_judge_worker *w, const ur_value *state,
                                   ur_diag *diag) {
  if (has(j, &j->traced, state))
    return UR_OK;
  UR_TRY(align_from(j->cover->from, j, w, state, diag));
  UR_TRY(go_back(j, w, state, diag));
  UR_TRY(judge_earlier_starts(j, w, diag));
  pthread_mutex_lock(&j->solutions.lock);
  bool noted =
      ur_row_set_find(&j->traced, state) < j->traced.count || ur_row_set_add(&j->traced, state);
  pthread_mutex_unlock(&j->solutions.lock);
  return noted ? UR_OK : ur_fail_memory(diag);
}

ur_status ur_judge_part(void *judge, unsigned worker, const ur_value *candidate, ur_diag *diag) {
  ur_judge *j = judge;
  ur_judge_worker *w = &j->workers[worker];
  UR_TRY(prepare(w, j, diag));
  return j->cover->rewinds ? judge_later_state(j, w, candidate, diag)
                           : judge_start(j, w, candidate, diag);
}

static bool lay_out_axes(ur_judge *j) {
  const ur_space *space = j->doubts->problem->space;
  const ur_axis length = {UR_AXIS_ADVANCE, 0, UR_UINT_TYPE(128), {0, ur_mask(128)}, ur_mask(128)};
  for (size_t i = 0; i < space->axes.count + j->doubts->gap_count; i++)
    if (!UR_LIST_PUSH(&j->space.axes, i < space->axes.count ? space->axes.items[i] : length))
      return false;
  return true;
}

ur_status ur_judge_init(ur_judge *j, const ur_doubts *doubts, const ur_cover *cover,
                        ur_diag *diag) {
  const ur_problem *problem = doubts->problem;
  size_t width = problem->space->axes.count, bytes = problem->threads * sizeof *j->workers;
  *j = (ur_judge){doubts, cover, .problem = *problem, .accepted.width = width,
                  .traced.width = width};
  j->problem.space = &j->space;
  j->workers = aligned_alloc(_Alignof(ur_judge_worker), bytes);
  ur_status status =
      j->workers && lay_out_axes(j)
          ? ur_confirmer_init(&j->solutions, &j->problem, ur_confirmer_room(&j->space), diag)
          : ur_fail_memory(diag);
  if (status == UR_OK) {
    memset(j->workers, 0, bytes);
    return UR_OK;
  }
  free(j->workers);
  ur_space_release(&j->space);
  return status;
}

void ur_judge_release(ur_judge *j) {
  for (unsigned i = 0; i < j->problem.threads; i++) {
    ur_judge_worker *w = &j->workers[i];
    ur_machine_release(&w->machine);
    ur_machine_release(&w->walker);
    ur_cursor_release(&w->cursor);
    ur_aligner_release(&w->aligner);
    free(w->solution);
  }
  free(j->workers);
  ur_confirmer_release(&j->solutions);
  ur_row_set_release(&j->accepted);
  ur_row_set_release(&j->traced);
  ur_space_release(&j->space);
}
