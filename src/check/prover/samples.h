// Guesses at inputs that make a bool hold.
#ifndef UR_CHECK_PROVER_SAMPLES_H
#define UR_CHECK_PROVER_SAMPLES_H

#include "check/prover/slice.h"

// Guess number `round` at one input: the plain key, then each end, then a mix of keys near those,
// near powers of two, and anywhere. `seed` moves on.
ur_u128 ur_sample_key(uint64_t *seed, size_t round, ur_scalar type, ur_range range);

// Whether one of so many guesses within the slice's `ranges` makes it hold. It stays in `values`.
bool ur_slice_sample(ur_slice *slice, uint64_t *seed, size_t rounds);

// Moves `values`, for which the slice holds, towards zero so that it still does.
void ur_slice_make_plain(ur_slice *slice);

#endif
