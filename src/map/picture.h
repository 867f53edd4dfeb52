// Maps and contact sheets as PNG or SVG. All text is UTF-8 and may be NULL. Every grid must have
// its `values`.
#ifndef UR_MAP_PICTURE_H
#define UR_MAP_PICTURE_H

#include "chart/picture.h"
#include "map/scale.h"

enum {
  UR_MOST_PNG_SQUARES = 4096 * 4096, // In all panels together.
  UR_MOST_SVG_SQUARES = 1024 * 1024,
  UR_LONGEST_MAP_SIDE = 16384,
  UR_MOST_PANELS = 4096,
};

// UR_ERR_INPUT if such a picture is past the limits. Does no work. `columns` and `rows` are those
// of the sheet below, or both 1 for a map.
ur_status ur_map_picture_check(ur_picture_format format, ur_area area, uint64_t columns,
                               uint64_t rows, ur_diag *diag);

// Marks the squares whose value is not 0. Its grid has the area of the one beneath.
typedef struct {
  const char *name;
  const ur_grid *grid;
} ur_map_layer;

typedef struct {
  const char *title;    // The expression.
  const char *subtitle; // The settings.
  const ur_grid *grid;
  const ur_map_scale *scale;
  const ur_map_layer *layers;
  size_t layer_count;       // Up to UR_MOST_MAP_LAYERS.
  const ur_window *windows; // Outlined, and numbered from 1.
  size_t window_count;
} ur_map_picture;

// Appends the file's bytes.
ur_status ur_map_picture_render(ur_buf *out, const ur_map_picture *picture,
                                ur_picture_format format, ur_diag *diag);

// A varied param.
typedef struct {
  const char *name;
  const char *const *labels; // Its values.
  size_t count;
} ur_sheet_axis;

typedef struct {
  const ur_grid *grid;        // All have the same area.
  const ur_map_layer *layers; // The sheet's `layer_count`, named alike in every panel.
  const char *caption;        // Its measure; short, such as "0.058".
  unsigned rank;              // From 1 for the best few, which are marked; else 0.
} ur_sheet_panel;

typedef struct {
  const char *title, *subtitle;
  const char *caption_title; // What the captions are, such as "spacing, highest is best".
  // With one param, `rows.count` is 0 or 1 and `rows.name` is NULL, and the panels flow over lines.
  ur_sheet_axis columns, rows;
  const ur_sheet_panel *panels; // Row by row.
  const ur_map_scale *scale;
  size_t layer_count;
} ur_map_sheet;

ur_status ur_map_sheet_render(ur_buf *out, const ur_map_sheet *sheet, ur_picture_format format,
                              ur_diag *diag);

#endif
