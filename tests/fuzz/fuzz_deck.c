// The input's parts: a deck in any format; a condition on its hands. A deck that is read is also
// written, and must read back with as many cards in each zone.
#include <stdio.h>
#include <stdlib.h>

#include "cards.h"
#include "cards/deck/want.h"
#include "harness.h"

static const char *const formats[] = {"arena", "mtgo",       "dek", "forge",
                                      "xmage", "cockatrice", "csv"};

static bool reads_back(const ur_deck *deck, const ur_buf *text, ur_card_index *index) {
  ur_arena arena = {0};
  ur_deck again = {0};
  const ur_source *source = fuzz_decode(&arena, (fuzz_bytes){text->text, text->length});
  bool is_same = source && ur_deck_read(&again, source, index, NULL, NULL) == UR_OK;
  for (ur_zone zone = UR_ZONE_MAIN; zone <= UR_ZONE_COMMANDER; zone++)
    is_same &= ur_deck_size(deck, zone) == ur_deck_size(&again, zone);
  ur_deck_release(&again);
  ur_arena_release(&arena);
  return is_same;
}

static void write_deck(const ur_deck *deck, const char *format, ur_card_index *index) {
  ur_buf text = {0};
  ur_diag diag = {0};
  if (fuzz_succeeded(ur_deck_write(&text, deck, format, &diag), &diag) &&
      !reads_back(deck, &text, index)) {
    fprintf(stderr, "this %s deck reads back differently:\n%s", format, text.text);
    abort();
  }
  ur_buf_free(&text);
}

static void read_want(const ur_source *source, const ur_deck *deck, ur_card_index *index,
                      const ur_host *host) {
  ur_want *want = NULL;
  ur_diag diag = {0};
  (void)fuzz_succeeded(ur_want_parse(&want, ur_span_all(source), deck, index, host, &diag), &diag);
  ur_want_free(want);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_bytes input = {(const char *)data, size};
  ur_arena arena = {0};
  const ur_source *source = fuzz_decode(&arena, fuzz_take_part(&input));
  const ur_source *want = fuzz_decode(&arena, input);
  ur_card_index *index = fuzz_cards();
  ur_host host = fuzz_host(NULL);
  ur_deck deck = {0};
  ur_diag diag = {0};
  if (source && fuzz_succeeded(ur_deck_read(&deck, source, index, &host, &diag), &diag)) {
    write_deck(&deck, formats[size % UR_COUNT_OF(formats)], index);
    if (want && want->length)
      read_want(want, &deck, index, &host);
  }
  ur_deck_release(&deck);
  ur_arena_release(&arena);
  return 0;
}
