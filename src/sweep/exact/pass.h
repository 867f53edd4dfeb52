// One worker's pass over a stretch of candidates.
#ifndef UR_SWEEP_EXACT_PASS_H
#define UR_SWEEP_EXACT_PASS_H

#include <stdatomic.h>

#include "sweep/exact/coder.h"
#include "sweep/walk/walker.h"

typedef struct {
  ur_runner runner;
  const ur_coder *coder; // NULL to interpret.
  ur_walker walker;
  void *codes;
  uint64_t spot; // Picks the next candidate to check.
  bool has_checked;
  int64_t until_check; // Candidates that may go by before the interpreter checks one.
  // When not NULL, the least number that any worker has seen stop. Later ones may be passed over.
  _Atomic uint64_t *first_stop;
} ur_exact_worker;

// The most rounds in one call of the coder's kernel.
uint32_t ur_block_rounds(const ur_coder *coder);

// Lowers the worker's `first_stop`, if it has one.
void ur_exact_note_stop(ur_exact_worker *worker, uint64_t number);

// The caller releases *out, even on failure. The coder's kernel is loaded.
ur_status ur_exact_worker_init(ur_exact_worker *out, const ur_survey *survey, const ur_coder *coder,
                               unsigned number, ur_diag *diag);
void ur_exact_worker_release(ur_exact_worker *worker);

// What one call of the kernel gave: a code at round * lanes + lane.
typedef struct {
  const ur_coding *coding;
  const ur_walker *walker; // Tells which candidate a place stands for.
  const void *codes;
  uint32_t rounds;
  size_t filled; // The places that are not blank.
} ur_code_block;

static inline uint64_t ur_code_at(const ur_code_block *block, size_t place) {
  return block->coding->in_bytes ? ((const uint8_t *)block->codes)[place]
                                 : ((const uint64_t *)block->codes)[place];
}

// Gets each candidate once, one way or the other, in any order. Any status but UR_OK ends the pass.
typedef struct {
  ur_status (*block)(void *context, const ur_code_block *block);
  ur_status (*one)(void *context, uint64_t number, ur_ending ending); // NULL to skip those.
  void *context;
  const atomic_bool *ended; // May be NULL. Setting it ends the pass early, with UR_ERR_CANCELLED.
} ur_ending_sink;

// UR_ERR_SYSTEM if the interpreter disagrees with the kernel; a device is refused for that.
ur_status ur_exact_pass(ur_exact_worker *worker, uint64_t first, uint64_t count,
                        ur_ending_sink sink, ur_diag *diag);

#endif
