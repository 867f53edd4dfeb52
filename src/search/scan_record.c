// Takes in finished stretches, from the workers or from a journal.
#include <math.h>

#include "search/scan.h"

enum { MOST_NOTED_CELLS = 32 };

// A scan gives up when the candidates that use up the step budget would take this many steps in
// all, which is about a minute.
static const double MOST_WASTED_STEPS = 4e9;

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

void ur_scan_bound(ur_scan *scan, ur_u128 first, ur_u128 last) {
  scan->is_bounded = true;
  scan->first = scan->next = first;
  scan->last = last;
}

ur_range ur_scan_range(const ur_scan *scan) {
  return (ur_range){scan->first, scan->is_bounded ? scan->last : last_candidate(scan)};
}

ur_u128 ur_scan_hole_last(const ur_scan *scan) {
  return scan->passed < scan->recorded.count ? scan->recorded.items[scan->passed].first - 1
                                             : ur_scan_range(scan).high;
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
  scan->left_out |= stretch->left_out;
  scan->miss_chance = fmax(scan->miss_chance, stretch->miss_chance);
  scan->next = stretch->last + 1;
  scan->ended = status == UR_NO || stretch->last == ur_scan_range(scan).high;
  return status == UR_NO ? UR_OK : status;
}

static ur_status take_recorded(ur_scan *scan, ur_diag *diag) {
  while (!scan->ended && scan->passed < scan->recorded.count &&
         scan->recorded.items[scan->passed].first == scan->next)
    UR_TRY(take_matches(scan, &scan->recorded.items[scan->passed++], (ur_notes){0}, diag));
  return UR_OK;
}

ur_status ur_scan_accept(ur_scan *scan, const ur_stretch *stretch, ur_notes notes, ur_diag *diag) {
  if (scan->journal)
    UR_TRY(ur_journal_add(scan->journal, stretch, diag));
  return ur_scan_take(scan, stretch, notes, diag);
}

ur_status ur_scan_take(ur_scan *scan, const ur_stretch *stretch, ur_notes notes, ur_diag *diag) {
  UR_TRY(take_matches(scan, stretch, notes, diag));
  return take_recorded(scan, diag);
}

ur_status ur_scan_check_waste(const ur_scan *scan, ur_diag *diag) {
  if (scan->ended || scan->force || scan->unfinished < UR_MOST_UNFINISHED)
    return UR_OK;
  ur_range range = ur_scan_range(scan);
  double times = ((double)(range.high - range.low) + 1) / (double)(scan->next - range.low);
  if (scan->limit && scan->found)
    times = fmin(times, (double)scan->limit / (double)scan->found);
  double budget = (double)scan->confirmer->problem->start->budget;
  if ((double)scan->unfinished * times * budget <= MOST_WASTED_STEPS)
    return UR_OK;
  if (diag)
    *diag = scan->confirmer->first_unfinished;
  ur_diag_hint(diag, "too many candidates use up the step budget; --budget changes it, and "
                     "--force goes on regardless");
  return UR_ERR_BUDGET;
}

typedef struct {
  ur_scan *scan;
  const char *path;
  ur_diag *diag;
} resumption;

static bool is_exhaustive(const ur_scan *scan) {
  return scan->confirmer->problem->effort == UR_EFFORT_EXHAUSTIVE;
}

static ur_status restore(void *context, const ur_stretch *stretch) {
  resumption *r = context;
  ur_scan *scan = r->scan;
  if (stretch->last > last_candidate(scan) || stretch->counts)
    return UR_FAIL(r->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "the journal %s records candidates that this search does not have", r->path);
  ur_range range = ur_scan_range(scan);
  if (stretch->last < range.low || stretch->first > range.high ||
      (stretch->left_out && is_exhaustive(scan)))
    return UR_OK;
  scan->has_record = true;
  ur_stretch part = ur_stretch_part(stretch, range);
  return ur_stretches_add(&scan->recorded, &part) ? UR_OK : ur_fail_memory(r->diag);
}

ur_status ur_scan_resume(ur_scan *scan, const char *path, const char *identity, const char *title,
                         ur_diag *diag) {
  resumption r = {scan, path, diag};
  UR_TRY(ur_journal_open(&scan->journal, path, identity, title, restore, &r, diag));
  if (is_exhaustive(scan))
    ur_journal_forget_left_out(scan->journal, ur_scan_range(scan));
  return take_recorded(scan, diag);
}
