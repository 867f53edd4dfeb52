#include "search/known.h"

#include <math.h>

#include "observe/align.h"

// Copying this many cells of state takes about as long as replaying an entry.
enum { CELLS_PER_ENTRY = 8, POLL_EVERY = 256 };

typedef struct {
  ur_tally *tally;
  ur_outcome *outcome;
  ur_machine machine;
  ur_cursor cursor;
  ur_aligner aligner;
  UR_LIST(ur_value) row; // A candidate, then its gaps' lengths.
} filter;

static ur_status align(filter *f, const ur_value *candidate, ur_diag *diag) {
  const ur_problem *problem = f->tally->problem;
  UR_TRY(ur_cursor_load(&f->cursor, &f->machine, problem, candidate, diag));
  ur_status status = ur_align(&f->aligner, &f->machine, problem->stream, problem->entries,
                              problem->entry_count, f->tally->search->errors, diag);
  if (f->aligner.furthest.fitted > f->outcome->most_fitted)
    f->outcome->most_fitted = f->aligner.furthest.fitted;
  return status;
}

static ur_status add_ends(filter *f, const ur_value *candidate, ur_diag *diag) {
  size_t width = f->tally->problem->space->axes.count;
  if (!UR_LIST_RESERVE(&f->row, width + f->aligner.gap_count + 1))
    return ur_fail_memory(diag);
  for (size_t i = 0; i < width; i++)
    f->row.items[i] = candidate[i];
  for (size_t end = 0; end < f->aligner.ends.arrivals.count; end++) {
    ur_aligner_lengths(f->row.items + width, &f->aligner, end);
    UR_TRY(ur_tally_add(f->tally, f->row.items, NULL, diag));
  }
  return UR_OK;
}

static ur_status try_candidate(filter *f, const ur_value *candidate, ur_diag *diag) {
  ur_status status = align(f, candidate, NULL);
  switch (status) {
  case UR_OK: return add_ends(f, candidate, diag);
  case UR_NO:
  case UR_ERR_MODEL: return UR_OK;
  case UR_ERR_MEMORY: return ur_fail_memory(diag);
  case UR_ERR_CANCELLED: return UR_FAIL(diag, status, UR_NOWHERE, "interrupted");
  case UR_ERR_BUDGET:
    if (f->outcome->unfinished++ == 0)
      align(f, candidate, &f->outcome->first_unfinished);
    return UR_OK;
  default: align(f, candidate, diag); return status;
  }
}

static ur_status try_all(filter *f, const ur_known *known, ur_diag *diag) {
  const ur_problem *problem = f->tally->problem;
  for (size_t i = 0; i < known->count; i++) {
    ur_work work = {"filtering", (double)i, (double)known->count, f->tally->result->count};
    if (i % POLL_EVERY == POLL_EVERY - 1 || f->outcome->unfinished)
      UR_TRY(ur_host_poll(problem->host, work, diag));
    UR_TRY(try_candidate(f, &known->values.items[i * problem->space->axes.count], diag));
    f->tally->result->explanation.candidates++;
  }
  return UR_OK;
}

ur_status ur_execute_filter(ur_outcome *out, ur_tally *tally, ur_diag *diag) {
  const ur_known *known = tally->search->known;
  *out = (ur_outcome){.coverage = {.left_out = !known->complete, .miss_chance = known->miss_chance},
                      .all_replayed = true};
  tally->result->method = "filter";
  filter f = {.tally = tally, .outcome = out};
  UR_TRY(ur_machine_clone(&f.machine, tally->problem->start, diag));
  f.machine.host = tally->problem->host;
  ur_status status = try_all(&f, known, diag);
  UR_LIST_FREE(&f.row);
  ur_aligner_release(&f.aligner);
  ur_cursor_release(&f.cursor);
  ur_machine_release(&f.machine);
  return status;
}

ur_status ur_vet_patience(ur_search_result *result, const ur_search *search, double seconds,
                          ur_diag *diag) {
  double expected = exp2(result->explanation.bits_unknown - result->explanation.bits_observed);
  double length = (double)search->seen->entries.count +
                  (double)search->start->program->state_end / CELLS_PER_ENTRY;
  seconds += expected * length * UR_REPLAY_SECONDS;
  if (search->patience == 0 || seconds <= search->patience)
    return UR_OK;
  result->put_off_seconds = seconds;
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "the search was put off until more entries make it quick");
}
