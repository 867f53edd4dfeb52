// The input is a search for cards. One that is understood is put to every card.
#include "cards.h"
#include "cards/filter.h"
#include "harness.h"

static ur_status match(void *filter, const ur_card *card) {
  (void)ur_card_filter_matches(filter, card);
  return UR_OK;
}

static void search(ur_card_filter *filter) {
  ur_card_index *index = fuzz_cards();
  ur_host host = fuzz_host(NULL);
  ur_diag diag = {0};
  if (fuzz_succeeded(ur_card_filter_check_words(filter, index, &host, &diag), &diag))
    (void)fuzz_succeeded(ur_card_index_walk(index, match, filter, &diag), &diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ur_arena arena = {0};
  const ur_source *source = fuzz_decode(&arena, (fuzz_bytes){(const char *)data, size});
  ur_card_filter *filter = NULL;
  ur_diag diag = {0};
  if (source && fuzz_succeeded(ur_card_filter_parse(&filter, ur_span_all(source), &diag), &diag))
    search(filter);
  ur_card_filter_free(filter);
  ur_arena_release(&arena);
  return 0;
}
