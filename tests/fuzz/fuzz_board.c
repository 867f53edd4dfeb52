// The input is a board for combat.
#include "cards.h"
#include "cards/combat/board.h"
#include "harness.h"

static ur_status open_cards(ur_card_index **out, void *index) {
  *out = index;
  return UR_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ur_arena arena = {0};
  const ur_source *source = fuzz_decode(&arena, (fuzz_bytes){(const char *)data, size});
  ur_board_cards cards = {open_cards, fuzz_cards()};
  ur_host host = fuzz_host(NULL);
  ur_board_file file = {0};
  ur_diag diag = {0};
  if (source && fuzz_succeeded(ur_board_read(&file, &arena, source, cards, &host, &diag), &diag))
    assert((file.attacking & ~ur_board_ready(&file.board)) == 0);
  UR_LIST_FREE(&file.not_modelled);
  ur_arena_release(&arena);
  return 0;
}
