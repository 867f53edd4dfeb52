#include "search/solutions.h"

#include <math.h>

#include "observe/replay.h"

enum { ROW_KEY, ROW_ARRIVAL, ROW_CANDIDATE };

// Ranked rows are cut back to the limit when there are this many more than twice as many.
enum { SPARE_ROWS = 256 };

enum { SCRATCH_BYTES = 1 << 14 };

static const ur_value *copy_state(ur_arena *arena, const ur_tally *t, const ur_value *cells) {
  const ur_space *space = t->problem->space;
  ur_value *state = ur_arena_copy(arena, cells, t->machine.program->state_end * sizeof(ur_value));
  for (size_t i = 0; state && i < space->axes.count; i++)
    if (space->axes.items[i].kind == UR_AXIS_STATE)
      state[space->axes.items[i].address] &= space->axes.items[i].live;
  return state;
}

static ur_status need_machine(ur_tally *t, ur_diag *diag) {
  if (!t->machine.cells) {
    UR_TRY(ur_machine_clone(&t->machine, t->problem->start, diag));
    t->machine.host = t->search->host;
  }
  return UR_OK;
}

static ur_status load(ur_tally *t, const ur_value *candidate, ur_diag *diag) {
  UR_TRY(need_machine(t, diag));
  return ur_cursor_load(&t->cursor, &t->machine, t->problem, candidate, diag);
}

static ur_status observe(ur_tally *t, ur_diag *diag) {
  const ur_problem *problem = t->problem;
  ur_replay outcome;
  ur_status status = ur_replay_entries(&outcome, &t->machine, problem->stream, problem->entries,
                                       problem->entry_count, diag);
  if (status == UR_NO)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the journal holds a match that does not fit");
  return status;
}

// As `observe`, and notes the gaps and wrong entries. The problem may have fixed a gap's length.
static ur_status observe_doubts(ur_solution *solution, ur_arena *arena, ur_tally *t,
                                const ur_value *lengths, ur_diag *diag) {
  const ur_problem *problem = t->problem;
  const ur_entry *seen = t->search->seen->entries.items;
  size_t gap_count = 0;
  for (size_t i = 0; i < problem->entry_count; i++)
    gap_count += ur_entry_is_gap(&seen[i]);
  ur_gap *gaps = ur_arena_array(arena, gap_count, sizeof *gaps);
  ur_correction *wrong = ur_arena_array(arena, t->search->errors, sizeof *wrong);
  if (!gaps || !wrong)
    return ur_fail_memory(diag);
  solution->gaps = gaps;
  solution->wrong = wrong;
  for (size_t i = 0; i < problem->entry_count; i++) {
    ur_entry entry = problem->entries[i];
    if (ur_entry_is_gap(&entry))
      entry.least_steps = entry.most_steps = *lengths++;
    if (ur_entry_is_gap(&seen[i]))
      gaps[solution->gap_count++] = (ur_gap){i, entry.least_steps};
    ur_replay outcome;
    ur_status status = ur_replay_entries(&outcome, &t->machine, problem->stream, &entry, 1, diag);
    if (status == UR_NO && solution->wrong_count < t->search->errors)
      wrong[solution->wrong_count++] = (ur_correction){i, outcome.got};
    else
      UR_TRY(status);
  }
  return UR_OK;
}

// Puts the machine after the candidate's last observation.
static ur_status replay(ur_tally *t, const ur_value *candidate, ur_diag *diag) {
  UR_TRY(load(t, candidate, diag));
  return observe(t, diag);
}

static ur_status predict(ur_solution *solution, ur_value *next, ur_machine *machine,
                         const ur_search *search, ur_diag *diag) {
  solution->next = next;
  for (; search->predict && solution->next_count < search->next; solution->next_count++) {
    ur_diag stop = {0};
    ur_status status = ur_eval(&next[solution->next_count], machine, search->predict, &stop);
    if (status == UR_ERR_MODEL || status == UR_ERR_BUDGET) {
      ur_diag_hint(&stop, "the prediction ends here, after %zu values", solution->next_count);
      ur_host_warn(search->host, &stop);
      break;
    }
    if (status != UR_OK)
      return UR_FAIL(diag, status, UR_NOWHERE, "%s", stop.message);
  }
  return UR_OK;
}

// As `replay`, which a note makes needless, and copies the states before and after.
static ur_status take_states(ur_solution *solution, ur_arena *arena, ur_tally *t,
                             const ur_value *candidate, const ur_value *note, ur_diag *diag) {
  const ur_program *program = t->problem->start->program;
  note = t->has_doubts ? NULL : note;
  UR_TRY(note ? need_machine(t, diag) : load(t, candidate, diag));
  solution->state = copy_state(arena, t, note ? note : t->machine.cells);
  if (note)
    memcpy(t->machine.cells, note + program->state_end, program->global_end * sizeof *note);
  else if (t->has_doubts)
    UR_TRY(observe_doubts(solution, arena, t, candidate + t->problem->space->axes.count, diag));
  else
    UR_TRY(observe(t, diag));
  solution->after = copy_state(arena, t, t->machine.cells);
  return UR_OK;
}

// The columns and the prediction each start from just after the last observation.
static ur_status describe(ur_solution *solution, ur_arena *arena, ur_tally *t,
                          const ur_value *candidate, const ur_value *note, ur_diag *diag) {
  const ur_search *search = t->search;
  UR_TRY(take_states(solution, arena, t, candidate, note, diag));
  solution->candidate =
      ur_arena_copy(arena, candidate, t->problem->space->axes.count * sizeof *candidate);
  ur_value *next = ur_arena_array(arena, search->next, sizeof *next);
  ur_value *show = ur_arena_array(arena, search->show_count, sizeof *show);
  if (!solution->state || !solution->after || !solution->candidate || !next || !show)
    return ur_fail_memory(diag);
  solution->show = show;
  for (size_t i = 0; i < search->show_count; i++)
    UR_TRY(ur_eval(&show[i], &t->machine, search->show[i], diag));
  if (search->show_count && search->predict)
    UR_TRY(replay(t, candidate, diag));
  return predict(solution, next, &t->machine, search, diag);
}

static ur_status list(ur_tally *t, const ur_value *candidate, const ur_value *note, ur_diag *diag) {
  const ur_search *search = t->search;
  ur_solution solution = {0};
  if (search->best) {
    UR_TRY(replay(t, candidate, diag));
    UR_TRY(ur_eval(&solution.best, &t->machine, search->best, diag));
  }
  if (!search->report) {
    UR_TRY(describe(&solution, &t->result->arena, t, candidate, note, diag));
    return UR_LIST_PUSH(&t->listed, solution) ? UR_OK : ur_fail_memory(diag);
  }
  ur_status status = describe(&solution, &t->scratch, t, candidate, note, diag);
  if (status == UR_OK)
    status = search->report(search->report_context, &solution);
  if (t->scratch.total > SCRATCH_BYTES)
    ur_arena_release(&t->scratch);
  return status;
}

// Equal values get equal keys, and a NaN ranks below every number.
static ur_u128 rank_key(ur_scalar type, ur_value value) {
  if (type.kind != UR_FLOAT)
    return ur_key(type, value);
  double real = ur_as_double(type, value);
  return isnan(real) ? 0 : ur_key(type, real == 0 ? 0 : value);
}

// Highest first, and among equals the earliest.
static int compare_rows(const void *a, const void *b) {
  const ur_value *x = a, *y = b;
  if (x[ROW_KEY] != y[ROW_KEY])
    return x[ROW_KEY] > y[ROW_KEY] ? -1 : 1;
  return (x[ROW_ARRIVAL] > y[ROW_ARRIVAL]) - (x[ROW_ARRIVAL] < y[ROW_ARRIVAL]);
}

static size_t row_width(const ur_tally *t) { return ROW_CANDIDATE + t->problem->space->axes.count; }

static void cut_rows(ur_tally *t) {
  size_t rows = t->ranked.count / row_width(t);
  if (rows > 1)
    qsort(t->ranked.items, rows, row_width(t) * sizeof(ur_value), compare_rows);
  if (rows > t->search->limit) {
    t->ranked.count = t->search->limit * row_width(t);
    t->is_cut = true;
  }
}

static ur_status rank(ur_tally *t, const ur_value *candidate, const ur_value *best, ur_diag *diag) {
  ur_value evaluated = 0;
  if (!best) {
    UR_TRY(replay(t, candidate, diag));
    UR_TRY(ur_eval(&evaluated, &t->machine, t->search->best, diag));
  }
  size_t width = row_width(t);
  ur_u128 key = rank_key(t->search->best->type->scalar, best ? *best : evaluated);
  if (t->is_cut && key <= t->ranked.items[(t->search->limit - 1) * width + ROW_KEY])
    return UR_OK;
  if (!UR_LIST_RESERVE(&t->ranked, t->ranked.count + width))
    return ur_fail_memory(diag);
  ur_value *row = &t->ranked.items[t->ranked.count];
  row[ROW_KEY] = key;
  row[ROW_ARRIVAL] = t->result->count;
  memcpy(&row[ROW_CANDIDATE], candidate, (width - ROW_CANDIDATE) * sizeof *candidate);
  t->ranked.count += width;
  size_t rows = t->ranked.count / width;
  if (rows > SPARE_ROWS && (rows - SPARE_ROWS) / 2 > t->search->limit)
    cut_rows(t);
  return UR_OK;
}

ur_status ur_tally_add(ur_tally *t, const ur_value *candidate, const ur_value *note,
                       ur_diag *diag) {
  const ur_search *search = t->search;
  t->result->count++;
  if (search->best && search->limit)
    return rank(t, candidate, note, diag);
  if (t->result->count <= search->limit)
    UR_TRY(list(t, candidate, note, diag));
  t->full = ur_search_ends_at_limit(search) && t->result->count == search->limit;
  return t->full ? UR_NO : UR_OK;
}

ur_status ur_tally_finish(ur_tally *t, ur_diag *diag) {
  cut_rows(t);
  for (size_t at = 0; at < t->ranked.count; at += row_width(t))
    UR_TRY(list(t, &t->ranked.items[at + ROW_CANDIDATE], NULL, diag));
  return UR_OK;
}

ur_status ur_tally_close(ur_tally *t, ur_diag *diag) {
  ur_search_result *result = t->result;
  size_t count = t->listed.count;
  if (count)
    result->solutions =
        ur_arena_copy(&result->arena, t->listed.items, count * sizeof *t->listed.items);
  result->listed = result->solutions ? count : 0;
  UR_LIST_FREE(&t->listed);
  UR_LIST_FREE(&t->ranked);
  ur_arena_release(&t->scratch);
  ur_cursor_release(&t->cursor);
  ur_machine_release(&t->machine);
  return result->listed == count ? UR_OK : ur_fail_memory(diag);
}
