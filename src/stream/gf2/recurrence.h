// Whole laps, by the linear recurrence that a state's sequence obeys.
//
// A vector is the words and one more value, 1 if the lap's offset applies to it and otherwise 0. On
// vectors a lap is a linear map A. If m(A) v = 0, then A^n v = r(A) v for r = x^n modulo m.
#ifndef UR_STREAM_GF2_RECURRENCE_H
#define UR_STREAM_GF2_RECURRENCE_H

#include "stream/gf2/lap.h"

// Room for one thread's work on one vector.
typedef struct {
  const ur_lap *lap;
  size_t length; // Of a vector.
  ur_value *vector;
  ur_value *registers, *sum, *residue, *weights;
  ur_polynomial annihilator, power, factor;
} ur_recurrence;

// Release `it` whatever the status.
ur_status ur_recurrence_init(ur_recurrence *it, const ur_lap *lap, ur_diag *diag);
void ur_recurrence_release(ur_recurrence *it);

// Between the vector and the words of a machine's cells, which are at place 0.
void ur_recurrence_load(ur_recurrence *it, const ur_value *cells);
void ur_recurrence_store(const ur_recurrence *it, ur_value *cells);

// Runs the laps one by one.
void ur_recurrence_run(ur_recurrence *it, size_t laps);
// Replaces the vector with power(A) times it.
void ur_recurrence_apply_power(ur_recurrence *it);
ur_status ur_recurrence_advance(ur_recurrence *it, ur_u128 laps, ur_diag *diag);

// Runs the vector on to its cycle, which takes *tail laps, and leaves its minimal polynomial there
// in `annihilator`.
ur_status ur_recurrence_settle(size_t *tail, ur_recurrence *it, ur_diag *diag);

#endif
