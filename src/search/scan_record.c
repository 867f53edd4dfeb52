// Takes in finished stretches, from the workers or from a journal.
#include "search/scan.h"

enum { MOST_NOTED_CELLS = 32 };

bool ur_notes_cells(const ur_problem *problem, const ur_expr *best) {
  uint32_t cells = problem->start->program->global_end;
  return !best && ur_space_advance(problem->space) && cells && cells <= MOST_NOTED_CELLS;
}

size_t ur_note_width(const ur_scan *scan) {
  const ur_program *program = scan->confirmer->problem->start->program;
  return scan->notes_cells ? program->state_end + program->global_end : 1;
}

static ur_u128 last_candidate(const ur_scan *scan) {
  ur_u128 last = 0;
  return ur_space_last(&last, scan->confirmer->problem->space) ? last : ur_mask(128);
}

static ur_status take_matches(ur_scan *scan, const ur_stretch *stretch, ur_notes notes,
                              ur_diag *diag) {
  const ur_space *space = scan->confirmer->problem->space;
  ur_value *candidate = calloc(space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? UR_OK : ur_fail_memory(diag);
  for (size_t i = 0; i < stretch->match_count && status == UR_OK; i++) {
    ur_space_candidate(candidate, space, stretch->matches[i]);
    const ur_value *note = i < notes.count ? &notes.values[i * ur_note_width(scan)] : NULL;
    status = scan->take(scan->context, candidate, note, diag);
    scan->found++;
  }
  free(candidate);
  scan->unfinished += stretch->unfinished;
  scan->next = stretch->last + 1;
  scan->ended = status == UR_NO || stretch->last == last_candidate(scan);
  return status == UR_NO ? UR_OK : status;
}

ur_status ur_scan_accept(ur_scan *scan, const ur_stretch *stretch, ur_notes notes, ur_diag *diag) {
  if (scan->journal && (!scan->has_record || stretch->first > scan->last_recorded))
    UR_TRY(ur_journal_add(scan->journal, stretch, diag));
  return take_matches(scan, stretch, notes, diag);
}

typedef struct {
  ur_scan *scan;
  const char *path;
  ur_diag *diag;
} resumption;

// Stretches are recorded in order, so holes are rare: all that follows one is scanned again.
static ur_status restore(void *context, const ur_stretch *stretch) {
  resumption *r = context;
  ur_scan *scan = r->scan;
  if (stretch->last > last_candidate(scan))
    return UR_FAIL(r->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "the journal %s records candidates that this search does not have", r->path);
  scan->has_record = true;
  scan->last_recorded = stretch->last;
  bool follows = !scan->ended && stretch->first == scan->next;
  return follows ? take_matches(scan, stretch, (ur_notes){0}, r->diag) : UR_OK;
}

ur_status ur_scan_resume(ur_scan *scan, const char *path, const char *identity, const char *title,
                         ur_diag *diag) {
  resumption r = {scan, path, diag};
  return ur_journal_open(&scan->journal, path, identity, title, restore, &r, diag);
}
