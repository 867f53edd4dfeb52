// Finds every way for a bool to hold, by halving the inputs' ranges until they settle it or are
// small enough to go through.
#ifndef UR_CHECK_PROVER_BOXES_H
#define UR_CHECK_PROVER_BOXES_H

#include "check/prover/slice.h"

typedef struct {
  double work; // Left to spend, in terms computed.
  bool widest_first;
  // Called with each way in the slice's `values`; false ends the search. When NULL, the first does.
  bool (*take)(void *context, const ur_slice *slice);
  void *context;
  bool found;
} ur_box_search;

// Searches within the inputs' `ranges`, and leaves those as they were. True if it saw every way.
bool ur_search_boxes(ur_box_search *search, ur_slice *slice);

#endif
