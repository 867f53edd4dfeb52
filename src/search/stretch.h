// One worker's scan of one stretch of candidates.
#ifndef UR_SEARCH_STRETCH_H
#define UR_SEARCH_STRETCH_H

#include "search/scan.h"

// The most matches that a stretch holds in memory.
enum { UR_MOST_MATCHES = 1 << 16 };

// What all stretches of a run share.
typedef struct {
  const ur_scan *scan;
  const ur_method *method;
  void *work;
  atomic_bool stopped; // Setting it ends the stretches under way, with UR_ERR_CANCELLED.
} ur_scanner;

// Set `first` and `count`. The lists are reused from one scan to the next.
typedef struct {
  _Alignas(128) ur_u128 first;
  uint64_t count;
  UR_LIST(ur_u128) matches; // Ascending.
  UR_LIST(ur_value) notes;  // As in ur_notes, but a match on which `best` stopped has none.
  uint64_t unfinished;
  // It has too many matches, or too many candidates that use up the step budget, and must be
  // scanned again in parts. One of UR_MOST_UNFINISHED candidates never has.
  bool overflowed;
} ur_findings;

ur_status ur_stretch_scan(ur_findings *findings, const ur_scanner *scanner, unsigned worker);
void ur_findings_release(ur_findings *findings);

#endif
