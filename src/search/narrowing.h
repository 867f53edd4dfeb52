// Follows observations that grow and shrink at their end: searches when that is quick, and from
// then on only filters what it found.
#ifndef UR_SEARCH_NARROWING_H
#define UR_SEARCH_NARROWING_H

#include "search/search.h"

// Set `search`, and zero the rest.
typedef struct {
  const ur_search *search;
  UR_LIST(ur_known) known; // Each has at most half the candidates of the one before.
} ur_narrowing;

typedef enum {
  UR_PACE_QUICK,  // Put off a search that would hold up a player.
  UR_PACE_USUAL,  // As any other search.
  UR_PACE_FORCED, // However long it takes.
} ur_pace;

typedef struct {
  ur_value value;
  uint64_t count; // Of the solutions that give it next.
} ur_share;

typedef struct {
  ur_search_result result;  // Lists no solutions.
  bool ran_over;            // A search that should have been quick was stopped.
  UR_LIST(ur_share) shares; // Most solutions first.
  UR_LIST(ur_value) agreed; // The next values, as far as all solutions agree.
  bool locked;              // One solution, or all agree as far as was looked.
} ur_standing;

// Says where the search's present entries leave things, with the statuses of ur_search_run. The
// caller releases *out whatever the status.
ur_status ur_narrowing_update(ur_standing *out, ur_narrowing *narrowing, ur_pace pace,
                              ur_diag *diag);
void ur_standing_release(ur_standing *standing);

// The search, made to filter where it can. It lasts until the narrowing is next changed.
ur_search ur_narrowing_search(const ur_narrowing *narrowing);

// Call it when any entry but the first `kept` is removed or changed.
void ur_narrowing_forget(ur_narrowing *narrowing, size_t kept);
void ur_narrowing_release(ur_narrowing *narrowing);

#endif
