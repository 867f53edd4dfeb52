// Reads blocks of codes quickly.
#ifndef UR_SWEEP_EXACT_BLOCKS_H
#define UR_SWEEP_EXACT_BLOCKS_H

#include "sweep/exact/counts.h"
#include "sweep/exact/pass.h"

// With the statuses of ur_counts_add.
ur_status ur_block_count(ur_counts *counts, const ur_code_block *block);

// Puts each ending at its candidate's number less `first`.
void ur_block_spread(ur_value *values, uint8_t *fates, uint64_t first, const ur_code_block *block);
// The same for codes that are bytes, blank ones too.
void ur_block_spread_bytes(uint8_t *out, uint64_t first, const ur_code_block *block);

#endif
