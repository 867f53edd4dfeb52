#include "base/suggest.h"

#include <string.h>

enum { LONGEST = 64, EDIT = 4, CASE_CHANGE = 1 };

static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

static unsigned replace_cost(char a, char b) {
  if (a == b)
    return 0;
  return lower(a) == lower(b) ? CASE_CHANGE : EDIT;
}

// Edit distance, where swapping two neighbours is one edit and a change of case is much less.
static unsigned distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  unsigned rows[3][LONGEST + 1] = {{0}};
  for (size_t j = 0; j <= b_length; j++)
    rows[0][j] = (unsigned)j * EDIT;
  for (size_t i = 1; i <= a_length; i++) {
    unsigned *row = rows[i % 3];
    const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = (unsigned)i * EDIT;
    for (size_t j = 1; j <= b_length; j++) {
      row[j] = least(least(row[j - 1], above[j]) + EDIT,
                     above[j - 1] + replace_cost(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = least(row[j], two_above[j - 2] + EDIT);
    }
  }
  return rows[a_length % 3][b_length];
}

void ur_suggest_offer(ur_suggestion *suggestion, const char *name) {
  size_t typed = strlen(suggestion->typed), offered = strlen(name);
  if (typed > LONGEST || offered > LONGEST)
    return;
  // About one edit in three characters, and never the whole name.
  size_t longer = typed > offered ? typed : offered;
  unsigned allowed = (unsigned)((longer + 1) / 3) * EDIT + EDIT - 1;
  unsigned found = distance(suggestion->typed, typed, name, offered);
  if (found == 0 || found > allowed || (suggestion->best && found >= suggestion->distance))
    return;
  suggestion->best = name;
  suggestion->distance = found;
}

bool ur_suggest_hint(const ur_suggestion *suggestion, ur_diag *diag) {
  if (suggestion->best)
    ur_diag_hint(diag, "did you mean '%s'?", suggestion->best);
  return suggestion->best != NULL;
}
