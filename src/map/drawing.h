// What the pictures of a map and of a contact sheet have in common.
#ifndef UR_MAP_DRAWING_H
#define UR_MAP_DRAWING_H

#include "base/arena.h"
#include "chart/palette.h"
#include "map/picture.h"

enum { UR_MAP_MARGIN = 28 };
enum { UR_LEAST_INSET_SIDE = 6 }; // In a smaller square, a layer's mark hides what is beneath.
enum { UR_MAP_RULE = 0xaab3bc, UR_MAP_ACCENT = 0xd55e00 }; // For frames, and for what is best.

// Zero-initialise, and set the scale.
typedef struct {
  ur_canvas canvas;
  const ur_map_scale *scale;
  ur_arena arena; // What the canvas borrows.
} ur_map_drawing;

ur_status ur_map_check_layers(size_t count, ur_diag *diag);

// The side of a square, in whole pixels, at which `area` best fits in that much room.
unsigned ur_map_square_side(ur_area area, double width, double height);

// Within the canvas's width, which must be set. Gives the y below it.
double ur_map_draw_heading(ur_map_drawing *drawing, const char *title, const char *subtitle);

// Fills `box` with the grid's squares, and the layers' marks.
void ur_map_draw_squares(ur_map_drawing *drawing, ur_box box, const ur_grid *grid,
                         const ur_map_layer *layers, size_t layer_count);

// One square with a layer's mark in it, for a legend.
void ur_map_draw_layer_sample(ur_map_drawing *drawing, ur_box box, size_t index, size_t count);

// A frame of that thickness just outside `box`.
void ur_map_draw_frame(ur_canvas *canvas, ur_box box, double thickness, ur_colour colour);

// A rank on a small tab, given its top left corner.
void ur_map_draw_badge(ur_canvas *canvas, ur_xy corner, size_t rank);

// Black or white, whichever shows better on `ground`.
ur_colour ur_map_ink_on(ur_colour ground);

// Appends the file's bytes, and releases the drawing.
ur_status ur_map_drawing_finish(ur_buf *out, ur_map_drawing *drawing, ur_picture_format format,
                                ur_diag *diag);

#endif
