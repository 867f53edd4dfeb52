// Writes a scheduled kernel as C. Only numbers and names of our own go into it.
#ifndef UR_SWEEP_EMIT_PRINT_H
#define UR_SWEEP_EMIT_PRINT_H

#include "sweep/emit/schedule.h"

enum {
  UR_MOST_FINDS = 160, // Vectors of them, from one run of a kernel.
  UR_MOST_ROUNDS = 1 << 22,
};

// The function that the source defines. It runs from *round until `rounds`, at most UR_MOST_ROUNDS
// later, or until it has found enough, and leaves the walkers' registers and *round ready to go on.
// Input register r of group g is vector r * groups + g of `registers`. Each word of `finds` is
// UINT32_MAX, or else (rounds since *round) * lanes + lane. Gives the number of vectors of them.
// Vectors are aligned to their size.
typedef unsigned ur_kernel_entry(uint32_t *registers, const uint64_t *pool, uint32_t *round,
                                 uint32_t rounds, uint32_t *finds, void *values,
                                 void (*call)(uint64_t request, uint32_t *registers,
                                              unsigned lanes));

// Adds the constants that the source reads to the code's pool.
ur_status ur_kernel_print(ur_buf *out, ur_code *code, const ur_schedule *schedule, ur_diag *diag);

#endif
