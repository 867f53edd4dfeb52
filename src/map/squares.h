// A map's squares as the candidates of the exact engine, numbered row by row.
#ifndef UR_MAP_SQUARES_H
#define UR_MAP_SQUARES_H

#include "map/grid.h"
#include "sweep/exact/exact.h"

typedef struct {
  const ur_map_question *question;
  uint64_t total;
  unsigned threads;
  ur_program frozen; // Restarting it leads to where the question's machine stands.
  ur_machine start, origin;
  ur_axis axes[2];
  ur_space space;
  ur_exact *exact;
  ur_ending palette[UR_NOT_IN_PALETTE];
  unsigned palette_size;
  _Atomic uint64_t first_stop; // Of those that have been read; UINT64_MAX for none.
} ur_squares;

// Refuses what would take too long. The caller releases *out, even on failure, and must not move
// it.
ur_status ur_squares_open(ur_squares *out, const ur_map_question *question, ur_diag *diag);
void ur_squares_release(ur_squares *squares);

// These read `count` squares from number `first` on, with `worker` as for ur_exact_read. A stop is
// UR_OK: it lowers `first_stop`, and what is read from there on means nothing.
ur_status ur_squares_read(uint64_t *values, ur_squares *squares, unsigned worker, uint64_t first,
                          size_t count, ur_diag *diag);
// A mark is 1 where the value is not 0, else 0.
ur_status ur_squares_read_marks(uint8_t *marks, ur_squares *squares, unsigned worker,
                                uint64_t first, size_t count, ur_diag *diag);

// Gives the error of the first square that has stopped, or UR_OK.
ur_status ur_squares_check(ur_squares *squares, ur_diag *diag);

// The error for work that would take `seconds`, which is over the limit.
enum { UR_MOST_MAP_SECONDS = 3600 };
ur_status ur_squares_refuse(const ur_squares *squares, double seconds, ur_diag *diag);

// The squares to read at once: `usual`, or more from a device.
size_t ur_squares_batch(const ur_squares *squares, size_t usual);

#endif
