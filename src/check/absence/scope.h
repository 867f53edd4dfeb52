// How far a claim that something never happens may reach.
//
// A subject is traced from the start of a game, but globals persist between calls; and a param may
// be held at one value. So an absence must hold in a *loose* trace too, where those are inputs.
#ifndef UR_CHECK_ABSENCE_SCOPE_H
#define UR_CHECK_ABSENCE_SCOPE_H

#include "check/absence/taken.h"
#include "check/traced.h"

typedef struct {
  ur_checker *checker;
  bool *is_loose;    // By cell, below `global_end`.
  unsigned effects;  // A subject with none of these needs no second trace.
  ur_traced *traced; // By subject; made when first needed.
  ur_taken taken;    // In either kind of trace.
} ur_loose;

// Loosens each global that some function writes. `loosens_all` adds the params that are held, and
// state whose range binds only its start. Release it whatever the status.
ur_status ur_loose_init(ur_loose *loose, ur_checker *checker, bool loosens_all);
void ur_loose_release(ur_loose *loose);

// Its `prover` is NULL if it is too large.
ur_status ur_loose_trace(ur_traced **out, ur_loose *loose, size_t subject);

// Whether the subject is a call of `function`, which has no arguments.
static inline bool ur_subject_is(const ur_subject *subject, const ur_function *function) {
  return subject->expr->kind == UR_EXPR_CALL && subject->expr->function == function &&
         !function->argument_count;
}

bool ur_is_subject(const ur_checker *checker, const ur_function *function);

// Whether the traces hold every way in which the file runs `function`.
bool ur_is_covered(const ur_checker *checker, const ur_function *function);

#endif
