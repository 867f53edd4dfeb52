// A kernel that gives each candidate's ending as one code: a byte if it can, else 64 bits.
#ifndef UR_SWEEP_EXACT_CODER_H
#define UR_SWEEP_EXACT_CODER_H

#include "sweep/exact/runner.h"
#include "sweep/kernel.h"
#include "sweep/walk/layout.h"

// The candidates that make a call of a kernel on a device worth while.
enum { UR_DEVICE_READ = 1 << 19 };

// A value's code is its bits less `base`, modulo its type's size. The kernel leaves a value that
// has no code to the interpreter. In 64 bits, `base` is 0 and the three marks are neighbours.
typedef struct {
  ur_value base, mask;
  bool in_bytes;
  uint64_t excluded, stopped;
  uint64_t blank;      // The kernel never gives it. It marks a place that is not to be read.
  unsigned byte_codes; // The kernel gives only bytes below this.
} ur_coding;

static inline ur_ending ur_ending_of_code(const ur_coding *coding, uint64_t code) {
  if (code == coding->excluded || code == coding->stopped)
    return (ur_ending){code == coding->stopped ? UR_FATE_STOPPED : UR_FATE_EXCLUDED, 0};
  return (ur_ending){UR_FATE_VALUE, (coding->base + code) & coding->mask};
}

typedef struct {
  ur_graph graph;
  ur_layout layout;
  ur_coding coding;
  ur_kernel *kernel; // Not yet loaded.
  double left_share; // An estimate of the candidates that it leaves.
} ur_coder;

// `seen` holds the keys of some typical values, and is empty (low above high) if there are none.
// UR_ERR_LIMIT, UR_ERR_BUDGET and UR_ERR_INPUT mean only that there can be no kernel. The caller
// releases *out, even on failure.
ur_status ur_coder_init(ur_coder *out, const ur_survey *survey, ur_range seen, unsigned vector_bits,
                        ur_diag *diag);
void ur_coder_release(ur_coder *coder);

#endif
