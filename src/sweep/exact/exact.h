// An expression's value at every candidate of a space: counted, or in order.
//
// A kernel gives them where one pays and there is a compiler. The interpreter takes the candidates
// that it leaves, and checks one of the others now and then.
#ifndef UR_SWEEP_EXACT_EXACT_H
#define UR_SWEEP_EXACT_EXACT_H

#include "sweep/exact/counts.h"

typedef struct ur_exact ur_exact;

// Zero-initialise to get the quickest way.
typedef struct {
  bool always_compiles; // Uses a kernel wherever one can be made.
  unsigned vector_bits; // As for ur_kernel_new.
  // Only the first candidate that stops matters: what is said of later ones then means nothing.
  bool ends_at_stop;
} ur_exact_options;

// Plans, but compiles nothing. All that the question points to outlives *out, which the caller
// frees; on failure it is NULL.
ur_status ur_exact_new(ur_exact **out, const ur_exact_question *question, ur_exact_options options,
                       ur_diag *diag);
void ur_exact_free(ur_exact *exact);

// The number of candidates; 0 if there are 2^64 or more, which are too many to go through.
uint64_t ur_exact_total(const ur_exact *exact);
// An estimate for all of them, on the clock.
double ur_exact_seconds(const ur_exact *exact);
// Whether it uses a kernel, as things stand.
bool ur_exact_is_compiled(const ur_exact *exact);

// The fewest candidates that are worth a read of a device; 0 if it uses none.
size_t ur_exact_least_read(const ur_exact *exact);

// Gets ready for the calls below. With no compiler it warns, and the estimate grows.
ur_status ur_exact_load(ur_exact *exact, ur_diag *diag);

// Adds all candidates to `out`, on all threads. If `most_seconds` is not 0 and the pace shows that
// it would take longer, gives UR_ERR_LIMIT with no diagnostic, and the estimate grows past that.
ur_status ur_exact_count(ur_counts *out, ur_exact *exact, double most_seconds, ur_diag *diag);

// The same for `count` candidates from `first`, with progress told to `host`.
ur_status ur_exact_count_range(ur_counts *out, ur_exact *exact, uint64_t first, uint64_t count,
                               double most_seconds, const ur_host *host, ur_diag *diag);

// Ranges are best a multiple of this.
uint64_t ur_exact_grain(const ur_exact *exact);

// Sets values[i], and fates[i] to a ur_fate, for candidate first + i. Callable from any thread,
// with `worker` below the question's threads; calls with one number must not overlap, and 0 is for
// the thread that the host is polled on. UR_ERR_SYSTEM if the interpreter disagrees with the
// kernel.
ur_status ur_exact_read(ur_value *values, uint8_t *fates, ur_exact *exact, unsigned worker,
                        uint64_t first, size_t count, ur_diag *diag);

// Where the values are few, they can be read several times faster, as places in a palette. This
// gives its size, which is 0 if there is none.
enum { UR_NOT_IN_PALETTE = UINT8_MAX };
unsigned ur_exact_palette(ur_ending palette[UR_NOT_IN_PALETTE], const ur_exact *exact);
// As ur_exact_read, which must then be asked about each candidate that is UR_NOT_IN_PALETTE.
ur_status ur_exact_read_places(uint8_t *places, ur_exact *exact, unsigned worker, uint64_t first,
                               size_t count, ur_diag *diag);

// With `ends_at_stop`, the least number that is known to stop; else, or if none is, UINT64_MAX.
uint64_t ur_exact_first_stop(const ur_exact *exact);

// Sets `why` to the error of a candidate that stops.
ur_status ur_exact_explain_stop(ur_diag *why, ur_exact *exact, uint64_t number, ur_diag *diag);

#endif
