#include "cards.h"

#include <stdio.h>
#include <stdlib.h>

enum { CALLS_PER_OPENING = 1024 }; // An index keeps each card that it finds.

ur_card_index *fuzz_cards(void) {
  static ur_card_index *index;
  static unsigned calls;
  if (calls++ % CALLS_PER_OPENING)
    return index;
  ur_card_index_close(index);
  ur_diag diag = {0};
  if (setenv("XDG_CACHE_HOME", FUZZ_CACHE, 1) == 0 &&
      ur_card_index_open(&index, FUZZ_CARDS, false, NULL, &diag) == UR_OK)
    return index;
  fprintf(stderr, "cannot index %s: %s\n", FUZZ_CARDS, diag.message);
  abort();
}
