#include "sweep/exact/blocks.h"

enum {
  BYTE_CODES = 256,
  FEW_CODES = 25, // Comparing vectors with each of more codes is slower than a histogram.
  AT_ONCE = 4,
  TILE = 8,
};

typedef uint8_t byte_vector __attribute__((vector_size(16)));

static uint64_t sum_of(byte_vector v) {
  unsigned sum = 0;
  for (unsigned i = 0; i < sizeof v; i++)
    sum += v[i];
  return sum;
}

// Counts AT_ONCE codes from `code` on, in at most 255 vectors.
static void count_some_codes(uint64_t *totals, uint8_t code, const uint8_t *bytes, size_t vectors) {
  byte_vector a = {0}, b = {0}, c = {0}, d = {0};
  for (size_t i = 0; i < vectors; i++) {
    byte_vector v;
    memcpy(&v, bytes + i * sizeof v, sizeof v);
    v -= code;
    a -= (byte_vector)(v == 0);
    b -= (byte_vector)(v == 1);
    c -= (byte_vector)(v == 2);
    d -= (byte_vector)(v == 3);
  }
  totals[code] += sum_of(a);
  totals[code + 1] += sum_of(b);
  totals[code + 2] += sum_of(c);
  totals[code + 3] += sum_of(d);
}

// The same for code 0 alone, which is all that a bool needs.
static void count_zeros(uint64_t *totals, const uint8_t *bytes, size_t vectors) {
  byte_vector zeros = {0};
#pragma GCC unroll 4
  for (size_t i = 0; i < vectors; i++) {
    byte_vector v;
    memcpy(&v, bytes + i * sizeof v, sizeof v);
    zeros -= (byte_vector)(v == 0);
  }
  totals[0] += sum_of(zeros);
}

// The last code has what the others leave, which often saves a pass.
static void count_few_codes(uint64_t *totals, const ur_code_block *block, size_t size) {
  const uint8_t *bytes = block->codes;
  unsigned last = block->coding->byte_codes - 1;
  size_t vectors = size / sizeof(byte_vector);
  for (size_t at = 0; at < vectors; at += UINT8_MAX) {
    const uint8_t *from = bytes + at * sizeof(byte_vector);
    size_t count = vectors - at < UINT8_MAX ? vectors - at : UINT8_MAX;
    if (last == 1)
      count_zeros(totals, from, count);
    else
      for (unsigned code = 0; code < last; code += AT_ONCE)
        count_some_codes(totals, (uint8_t)code, from, count);
  }
  for (size_t i = vectors * sizeof(byte_vector); i < size; i++)
    totals[bytes[i]]++;
  totals[last] = block->filled;
  for (unsigned code = 0; code < last; code++)
    totals[last] -= totals[code];
}

// Neighbours go to different tables, so that equal ones do not wait for each other. The number of
// lanes is a multiple of four.
static void count_many_codes(uint64_t *totals, const uint8_t *bytes, size_t size) {
  uint32_t tables[4][BYTE_CODES] = {0};
  for (size_t i = 0; i < size; i += 4) {
    tables[0][bytes[i]]++;
    tables[1][bytes[i + 1]]++;
    tables[2][bytes[i + 2]]++;
    tables[3][bytes[i + 3]]++;
  }
  for (unsigned code = 0; code < BYTE_CODES; code++)
    totals[code] = (uint64_t)tables[0][code] + tables[1][code] + tables[2][code] + tables[3][code];
}

// The block's first candidate that stops, unless an earlier one is known. Lanes are in order.
static uint64_t first_stop(const ur_counts *counts, const ur_code_block *block) {
  const ur_walker *walker = block->walker;
  ur_u128 number;
  if (counts->stopped && counts->first_stopped < walker->starts[0])
    return UINT64_MAX;
  for (unsigned lane = 0; lane < walker->lanes; lane++)
    for (uint32_t round = 0; ur_walker_number(&number, walker, lane, round); round++)
      if (ur_code_at(block, (size_t)round * walker->lanes + lane) == block->coding->stopped)
        return (uint64_t)number;
  return UINT64_MAX;
}

static ur_status add_code(ur_counts *counts, const ur_code_block *block, uint64_t code,
                          uint64_t count) {
  ur_ending ending = ur_ending_of_code(block->coding, code);
  uint64_t first = count && ending.fate == UR_FATE_STOPPED ? first_stop(counts, block) : 0;
  return ur_counts_add_ending(counts, ending, first, count);
}

static ur_status count_bytes(ur_counts *counts, const ur_code_block *block, size_t size) {
  uint64_t totals[BYTE_CODES] = {0};
  if (block->coding->byte_codes <= FEW_CODES)
    count_few_codes(totals, block, size);
  else
    count_many_codes(totals, block->codes, size);
  for (unsigned code = 0; code < block->coding->byte_codes; code++)
    UR_TRY(add_code(counts, block, code, totals[code]));
  return UR_OK;
}

// Counts marks, and values that the table has already. Gives the place of the first new value.
static size_t count_known(ur_counts table, const uint64_t *codes, size_t size, uint64_t marks[3],
                          uint64_t first_mark) {
  for (size_t i = 0; i < size; i++) {
    if (codes[i] - first_mark < 3) {
      marks[codes[i] - first_mark]++;
      continue;
    }
    ur_count_slot *slot = table.slots ? ur_counts_slot(&table, codes[i]) : NULL;
    if (!slot || !slot->count)
      return i;
    slot->count++;
  }
  return size;
}

static ur_status count_words(ur_counts *counts, const ur_code_block *block, size_t size) {
  const uint64_t *codes = block->codes;
  const ur_coding *coding = block->coding;
  uint64_t marks[3] = {0};
  for (size_t i = 0; i < size; i++) {
    i += count_known(*counts, codes + i, size - i, marks, coding->excluded);
    if (i < size)
      UR_TRY(ur_counts_add(counts, codes[i], 1));
  }
  UR_TRY(add_code(counts, block, coding->excluded, marks[0]));
  return add_code(counts, block, coding->stopped, marks[1]);
}

ur_status ur_block_count(ur_counts *counts, const ur_code_block *block) {
  size_t size = (size_t)block->rounds * block->walker->lanes;
  return (block->coding->in_bytes ? count_bytes : count_words)(counts, block, size);
}

void ur_block_spread(ur_value *values, uint8_t *fates, uint64_t first, const ur_code_block *block) {
  const ur_walker *walker = block->walker;
  for (unsigned lane = 0; lane < walker->lanes; lane++) {
    ur_u128 number;
    for (uint32_t round = 0; ur_walker_number(&number, walker, lane, round); round++) {
      uint64_t code = ur_code_at(block, (size_t)round * walker->lanes + lane);
      if (code == block->coding->blank)
        continue;
      ur_ending ending = ur_ending_of_code(block->coding, code);
      values[number - first] = ending.value;
      fates[number - first] = (uint8_t)ending.fate;
    }
  }
}

// Swaps the bits of `mask` in *b with those `shift` higher in *a.
static void swap_bits(uint64_t *a, uint64_t *b, unsigned shift, uint64_t mask) {
  uint64_t differ = (*a >> shift ^ *b) & mask;
  *a ^= differ << shift;
  *b ^= differ;
}

// Takes eight rounds of eight lanes to their rows, by transposing them. Bytes are little-endian.
static void spread_tile(uint8_t *const *rows, uint32_t round, const uint8_t *codes, size_t lanes) {
  uint64_t words[TILE];
#pragma GCC unroll 8
  for (unsigned i = 0; i < TILE; i++)
    memcpy(&words[i], codes + (round + i) * lanes, TILE);
#pragma GCC unroll 4
  for (unsigned i = 0; i < 4; i++)
    swap_bits(&words[i], &words[i + 4], 32, UINT64_C(0x00000000FFFFFFFF));
#pragma GCC unroll 4
  for (unsigned i = 0; i < 4; i++)
    swap_bits(&words[i + (i & 2)], &words[i + (i & 2) + 2], 16, UINT64_C(0x0000FFFF0000FFFF));
#pragma GCC unroll 4
  for (unsigned i = 0; i < TILE; i += 2)
    swap_bits(&words[i], &words[i + 1], 8, UINT64_C(0x00FF00FF00FF00FF));
#pragma GCC unroll 8
  for (unsigned i = 0; i < TILE; i++)
    memcpy(rows[i] + round, &words[i], TILE);
}

// Gives the rounds that it has done of the eight lanes from `lane` on.
static uint32_t spread_tiles(uint8_t *out, uint64_t first, const ur_code_block *block,
                             unsigned lane) {
  const ur_walker *walker = block->walker;
  if (walker->layout->stride != 1 || lane + TILE > walker->lanes)
    return 0;
  uint32_t rounds = block->rounds;
  for (unsigned i = lane; i < lane + TILE; i++)
    rounds = walker->lengths[i] < rounds ? walker->lengths[i] : rounds;
  rounds -= rounds % TILE;
  uint8_t *rows[TILE];
  for (unsigned i = 0; i < TILE && rounds; i++)
    rows[i] = out + (walker->starts[lane + i] - first);
  const uint8_t *codes = (const uint8_t *)block->codes + lane;
  size_t lanes = walker->lanes;
  for (uint32_t round = 0; round < rounds; round += TILE)
    spread_tile(rows, round, codes, lanes);
  return rounds;
}

void ur_block_spread_bytes(uint8_t *out, uint64_t first, const ur_code_block *block) {
  const ur_walker *walker = block->walker;
  const uint8_t *codes = block->codes;
  uint32_t done = 0;
  for (unsigned lane = 0; lane < walker->lanes; lane++) {
    if (lane % TILE == 0)
      done = spread_tiles(out, first, block, lane);
    ur_u128 number;
    for (uint32_t round = done; ur_walker_number(&number, walker, lane, round); round++)
      out[number - first] = codes[(size_t)round * walker->lanes + lane];
  }
}
