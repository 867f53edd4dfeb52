// Drives a method that goes through candidates by number: shares stretches of them among threads,
// confirms what is proposed, and hands on the matches in order.
#ifndef UR_SEARCH_SCAN_H
#define UR_SEARCH_SCAN_H

#include "search/confirm.h"
#include "search/stretches.h"

// How far a search has got. One method may go on from where another left it.
typedef struct {
  ur_confirmer *confirmer;
  const ur_expr *best; // Evaluated after each match, on the worker that found it; may be NULL.
  // Gets each match in order, on the calling thread, with its note or else NULL.
  // UR_NO means that it has had enough.
  ur_status (*take)(void *context, const ur_value *candidate, const ur_value *note, ur_diag *diag);
  void *context;
  uint64_t limit;   // The matches after which `take` has had enough; 0 if it takes all.
  bool notes_cells; // Only where ur_notes_cells allows it.
  bool force;       // Go on however many candidates use up the step budget.
  bool is_bounded;  // Only the candidates `first` to `last` count. ur_scan_bound sets all three.
  ur_u128 first, last;

  // The rest starts at zero.
  bool ended;      // All matches have been taken, or `take` has had enough.
  bool has_record; // The journal held some of its candidates.
  ur_journal *journal;
  ur_u128 next;          // The matches before this candidate have been taken.
  ur_stretches recorded; // What the journal held. Those before `passed` have been taken.
  size_t passed;
  bool left_out; // These two sum up the stretches that were taken.
  double miss_chance;
  uint64_t found, unfinished;
} ur_scan;

// A worker notes what it knows of a match, to spare the calling thread a second replay. A note is
// the value of `best`, or else the state before the observations and all globals after them.
typedef struct {
  const ur_value *values;
  size_t count; // Of notes; they are for the first matches of a stretch.
} ur_notes;

// Whether the cells are at hand, and few enough to note.
bool ur_notes_cells(const ur_problem *problem, const ur_expr *best);

// The values in one note.
size_t ur_note_width(const ur_scan *scan);

// Keeps a scan that has not started to these candidates.
void ur_scan_bound(ur_scan *scan, ur_u128 first, ur_u128 last);

// All the candidates that count; at most 2^128.
ur_range ur_scan_range(const ur_scan *scan);

// The last candidate that needs scanning from `scan->next` on, before a recorded stretch or the
// end.
ur_u128 ur_scan_hole_last(const ur_scan *scan);

// Takes the matches that the journal holds up to its first hole, and has later runs add to it. The
// caller closes `scan->journal` and releases `scan->recorded`.
ur_status ur_scan_resume(ur_scan *scan, const char *path, const char *identity, const char *title,
                         ur_diag *diag);

// Scans about `most` more candidates, or all if that is INFINITY, but none past ur_scan_hole_last.
// The method's `run` has been called.
ur_status ur_scan_run(ur_scan *scan, const ur_method *method, const ur_plan *plan, double most,
                      ur_diag *diag);

// Takes the matches of the stretch that starts at `scan->next`, and records it. If it fills a
// hole, takes those of the recorded stretches after it too.
ur_status ur_scan_accept(ur_scan *scan, const ur_stretch *stretch, ur_notes notes, ur_diag *diag);

// The same for one that any journal holds already.
ur_status ur_scan_take(ur_scan *scan, const ur_stretch *stretch, ur_notes notes, ur_diag *diag);

// Passes finished stretches on, in order, in place of taking their matches.
typedef struct {
  ur_range range;
  // UR_NO ends the run after this stretch. Its one failure is UR_ERR_MEMORY.
  ur_status (*pass)(void *context, const ur_stretch *stretch, ur_notes notes);
  void *context;
} ur_relay;

// Scans the relay's range, wherever the scan stood. Leaves `scan->next` after what it passed on.
ur_status ur_scan_relay(ur_scan *scan, const ur_method *method, const ur_plan *plan,
                        const ur_relay *relay, ur_diag *diag);

// UR_ERR_BUDGET if so many of the candidates taken have used up the step budget that it is no use
// going on.
ur_status ur_scan_check_waste(const ur_scan *scan, ur_diag *diag);

#endif
