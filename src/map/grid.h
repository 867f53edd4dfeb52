// An expression of x and y over a rectangle of squares.
#ifndef UR_MAP_GRID_H
#define UR_MAP_GRID_H

#include "eval/machine.h"

// A grid that is held whole, to be drawn or listed, has at most this many squares.
enum { UR_MOST_HELD_SQUARES = 1 << 24 };

// Row 0 has the least y, and is drawn at the top.
typedef struct {
  int64_t x, y; // Of the first square.
  uint32_t width, height;
} ur_area;

// Adds to the program the `x` and `y` that expressions compiled from now on see, in place of any
// globals of those names. They have the dialect's int type, or a wider one if the area needs it.
typedef struct {
  uint32_t x, y; // Their cells.
} ur_coordinates;
ur_status ur_map_declare(ur_coordinates *out, ur_program *program, ur_area area, ur_diag *diag);

// Each square starts afresh from the same params, state and globals.
typedef struct {
  const ur_machine *start; // Has the params, the step budget, and any start point loaded.
  ur_coordinates coordinates;
  const ur_expr *expr; // A scalar of at most 64 bits.
  ur_area area;
  unsigned threads; // 0 for every core.
  bool force;       // Run what would take over an hour.
  const ur_host *host;
  struct ur_offload *offload; // The device for kernels; NULL for the CPU.
} ur_map_question;

typedef struct {
  ur_value value;
  uint64_t squares;
} ur_value_count;

// Zero-initialise. Where the model stops on a square, the functions below give its error, and name
// the first such square.
typedef struct {
  ur_area area;
  const ur_type *type;
  uint64_t *values;       // Their bits, row by row; NULL for a grid that was only counted.
  ur_value_count *counts; // Sorted by value.
  size_t count_count;
} ur_grid;

// UR_ERR_INPUT, before any work, past UR_MOST_HELD_SQUARES.
ur_status ur_grid_fill(ur_grid *out, const ur_map_question *question, ur_diag *diag);
// Only the counts, in memory that does not grow with the area.
ur_status ur_grid_count(ur_grid *out, const ur_map_question *question, ur_diag *diag);
void ur_grid_release(ur_grid *grid);

typedef struct {
  ur_area area;
  uint64_t squares; // In it, whose value is not 0.
} ur_window;

// The densest windows of this size, densest first, each overlapping none before it. Ties go to the
// least y, then x. On entry *count is the most to give. Memory grows with the area's width and the
// window's height alone.
ur_status ur_grid_densest(ur_window *out, size_t *count, const ur_map_question *question,
                          uint32_t width, uint32_t height, ur_diag *diag);

#endif
