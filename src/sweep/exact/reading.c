// Gives a stretch of candidates' endings in order.
#include "sweep/exact/blocks.h"
#include "sweep/exact/engine.h"

typedef struct {
  ur_value *values;
  uint8_t *fates;
  uint64_t first;
} reading;

static ur_status read_block(void *context, const ur_code_block *block) {
  const reading *r = context;
  ur_block_spread(r->values, r->fates, r->first, block);
  return UR_OK;
}

static ur_status read_one(void *context, uint64_t number, ur_ending ending) {
  const reading *r = context;
  r->values[number - r->first] = ending.value;
  r->fates[number - r->first] = (uint8_t)ending.fate;
  return UR_OK;
}

ur_status ur_exact_read(ur_value *values, uint8_t *fates, ur_exact *exact, unsigned worker,
                        uint64_t first, size_t count, ur_diag *diag) {
  reading r = {values, fates, first};
  return ur_exact_pass(&exact->crew[worker].worker, first, count,
                       (ur_ending_sink){read_block, read_one, &r, NULL}, diag);
}

unsigned ur_exact_palette(ur_ending palette[UR_NOT_IN_PALETTE], const ur_exact *exact) {
  const ur_coding *coding = &exact->coder.coding;
  for (unsigned code = 0; code < coding->byte_codes; code++)
    palette[code] = ur_ending_of_code(coding, code);
  return coding->byte_codes;
}

typedef struct {
  uint8_t *places;
  uint64_t first;
} placing;

static ur_status place_block(void *context, const ur_code_block *block) {
  const placing *p = context;
  ur_block_spread_bytes(p->places, p->first, block);
  return UR_OK;
}

ur_status ur_exact_read_places(uint8_t *places, ur_exact *exact, unsigned worker, uint64_t first,
                               size_t count, ur_diag *diag) {
  memset(places, UR_NOT_IN_PALETTE, count);
  if (!exact->coder.coding.byte_codes)
    return UR_OK;
  return ur_exact_pass(&exact->crew[worker].worker, first, count,
                       (ur_ending_sink){.block = place_block, .context = &(placing){places, first}},
                       diag);
}
