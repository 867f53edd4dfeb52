// What the entries say about some of a candidate's bits, whatever the others are.
#ifndef UR_SEARCH_LOWBITS_HINTS_H
#define UR_SEARCH_LOWBITS_HINTS_H

#include "sweep/walk/layout.h"
#include "sweep/walk/needs.h"

enum { UR_HINT_AXES = 8 };

// A value, or a mask, for each axis.
typedef struct {
  ur_value on[UR_HINT_AXES];
} ur_axis_words;

unsigned ur_words_count(const ur_axis_words *mask);
// The bits of `mask` that `others` lacks.
ur_axis_words ur_words_without(const ur_axis_words *mask, const ur_axis_words *others);

// Holds for every candidate that fits, unless one of the first `escapes` does.
typedef struct {
  ur_term holds;       // Has no loop in it.
  ur_axis_words reads; // Of the open bits; never all of them.
  double bits;         // An estimate of what it adds to the hints that read less.
  size_t escapes;
  uint64_t samples;
} ur_hint;

// Set the first three and zero the rest.
typedef struct {
  const ur_problem *problem;
  ur_graph *graph;
  ur_axis_words open; // The bits that differ between candidates.
  ur_layout layout;
  UR_LIST(ur_hint) list;
  UR_LIST(ur_escape) escapes;
  ur_axis_words read; // By any entry that was traced.
  ur_tracer tracer;
  UR_LIST(ur_term) start; // The cells before the first entry.
} ur_hints;

// Traces entries until the hints are plenty or stop coming. `followed` is as in ur_needs. Each call
// replaces what the last one found.
ur_status ur_hints_find(ur_hints *hints, ur_term followed, ur_diag *diag);
void ur_hints_release(ur_hints *hints);

// The chance of the first `count` escapes.
double ur_hints_miss_chance(const ur_hints *hints, size_t count);

#endif
