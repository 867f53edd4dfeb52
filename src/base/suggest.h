// Finds the name that someone probably meant, for "did you mean".
#ifndef UR_BASE_SUGGEST_H
#define UR_BASE_SUGGEST_H

#include "base/diag.h"

// Start with `ur_suggestion s = {.typed = name}`, then offer each known name.
typedef struct {
  const char *typed;
  const char *best; // Borrowed from the caller; NULL while nothing offered is near enough.
  unsigned distance;
} ur_suggestion;

// Of names that are equally near, the first offered is kept.
void ur_suggest_offer(ur_suggestion *suggestion, const char *name);

// Sets the hint "did you mean 'NAME'?" and gives true, if a name was near enough.
bool ur_suggest_hint(const ur_suggestion *suggestion, ur_diag *diag);

#endif
