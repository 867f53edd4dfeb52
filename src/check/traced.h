// A subject after tracing, and what the checker's passes share. check.c lists the passes.
#ifndef UR_CHECK_TRACED_H
#define UR_CHECK_TRACED_H

#include "check/check.h"
#include "check/prover.h"
#include "term/watch.h"

// The inputs of its graph are params that have a range and are not fixed, the state, ideal draws,
// and the cells of cut loops. A param with no range keeps its value, unless it is a bool.
typedef struct {
  const ur_subject *subject;
  ur_graph graph;
  ur_prover *prover; // NULL when tracing gave up; it has no events then.
  // A subject that is a call of a `draws` function of the root file is `opened`. A script would
  // skip its body, so it is replayed on the real generator.
  ur_watch watch;
  ur_term *cells;          // The program's `param_end`, as the run starts: INPUTs or constants.
  UR_LIST(ur_term) params; // Those of them that are params and INPUTs.
  ur_term value;           // UR_NO_TERM unless it is a scalar.
  ur_term finishes;        // Holds where the run ends with no error.
  ur_term trends;          // Kept by ur_traced_trends.
  bool uses_state;
  const bool *is_loose; // By cell, below `global_end`; or NULL.
} ur_traced;

typedef struct {
  const ur_check_question *question;
  const ur_program *program;
  ur_check_result *result;
  ur_traced *traced; // One for each subject.
  size_t traced_count;
  ur_diag *diag;
} ur_checker;

// Whether a cell of state or of a param takes every value in its range.
bool ur_is_explored(const ur_check_question *question, uint32_t address);

// On failure, release it all the same. UR_ERR_LIMIT means that it is too large to trace.
ur_status ur_traced_init(ur_traced *traced, const ur_check_question *question,
                         const ur_subject *subject, bool is_ideal, ur_diag *diag);
// The same over ideal draws, with more params and globals as inputs. It has no run to replay.
ur_status ur_traced_init_loose(ur_traced *traced, const ur_check_question *question,
                               const ur_subject *subject, const bool *is_loose, ur_diag *diag);
void ur_traced_release(ur_traced *traced);

// The CALL that an event lies in, or NULL.
static inline const ur_event *ur_event_caller(const ur_traced *traced, const ur_event *event) {
  return event->frame ? &traced->watch.events.items[event->frame - 1] : NULL;
}

// ur_prover_find, with *inputs allocated for the caller to free. `inputs` may be NULL.
// "Impossible" is true of real runs; "possible" only if `holds` rules out `watch.beyond`.
ur_status ur_traced_find(ur_verdict *out, ur_value **inputs, ur_traced *traced, ur_term holds,
                         ur_diag *diag);

// A bool that holds of every real run beyond a cut: its counters have not gone back.
ur_status ur_traced_trends(ur_term *out, ur_traced *traced, ur_diag *diag);

// The run that `inputs` stand for, replayed on the interpreter, in the result's arena. *out is NULL
// if that run does not end with a value; else *value, which may be NULL, gets it.
ur_status ur_check_witness(const ur_witness **out, ur_value *value, ur_checker *checker,
                           ur_traced *traced, const ur_value *inputs);

// These two copy the bug's texts, and do nothing if that kind has been found at that place. A
// finding takes the place of an open question. Count what is ruled out in `result->proved`.
ur_status ur_check_report(ur_checker *checker, ur_bug bug);
ur_status ur_check_leave_open(ur_checker *checker, ur_bug bug);
bool ur_check_has_found(const ur_checker *checker, ur_bug_kind kind, ur_span span);

// ur_check_report with this message, which it frees.
ur_status ur_check_report_text(ur_checker *checker, ur_bug bug, ur_buf *message);

#endif
