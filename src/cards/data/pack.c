#include "cards/data/pack.h"

#include <stdint.h>
#include <string.h>

enum { TEXT_COUNT = 7 };
#define TEXTS_OF(card)                                                                             \
  {                                                                                                \
    &(card)->name, &(card)->type_line, &(card)->mana_cost, &(card)->text, &(card)->keywords,       \
        &(card)->power, &(card)->toughness                                                         \
  }

// The texts follow it, each with its NUL.
typedef struct {
  double mana_value;
  uint32_t sizes[TEXT_COUNT];
  uint8_t colours, identity, makes;
  uint8_t land; // Bit 0 is `is_land`, bit 1 is `has_land_back`, and the rest are `entry`.
} packed_header;

void ur_card_pack(ur_buf *out, const ur_card *card) {
  const char *const *texts[] = TEXTS_OF(card);
  packed_header header = {
      .mana_value = card->mana_value,
      .colours = (uint8_t)card->colours,
      .identity = (uint8_t)card->identity,
      .makes = (uint8_t)card->makes,
      .land = (uint8_t)(card->is_land | card->has_land_back << 1 | card->entry << 2)};
  for (size_t i = 0; i < TEXT_COUNT; i++)
    header.sizes[i] = (uint32_t)strlen(*texts[i]) + 1;
  ur_buf_add(out, &header, sizeof header);
  for (size_t i = 0; i < TEXT_COUNT; i++)
    ur_buf_add(out, *texts[i], header.sizes[i]);
}

size_t ur_card_unpack(ur_card *out, const char *bytes, size_t length) {
  packed_header header;
  if (length < sizeof header)
    return 0;
  memcpy(&header, bytes, sizeof header);
  *out = (ur_card){.mana_value = header.mana_value,
                   .colours = header.colours,
                   .identity = header.identity,
                   .makes = header.makes,
                   .is_land = header.land & 1,
                   .has_land_back = header.land & 2,
                   .entry = (ur_land_entry)(header.land >> 2)};
  const char **texts[] = TEXTS_OF(out);
  size_t at = sizeof header;
  for (size_t i = 0; i < TEXT_COUNT; i++) {
    size_t size = header.sizes[i];
    if (size == 0 || size > length - at || bytes[at + size - 1])
      return 0;
    *texts[i] = bytes + at;
    at += size;
  }
  return out->entry <= UR_MAY_ENTER_TAPPED ? at : 0;
}
