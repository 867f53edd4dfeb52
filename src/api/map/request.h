// The parts of the command "map".
#ifndef UR_API_MAP_REQUEST_H
#define UR_API_MAP_REQUEST_H

#include "api/session.h"
#include "map/pattern.h"
#include "map/picture.h"

typedef struct {
  ur_session *session;
  ur_map_question question;
  const ur_expr *layers[UR_MOST_MAP_LAYERS];
  const char *layer_names[UR_MOST_MAP_LAYERS];
  size_t layer_count;
  const char *path; // Of the file to write, or NULL.
  bool is_picture;  // That file is one, in this format.
  ur_picture_format format;
} ur_map_request;

// Layers as a picture takes them. Zero-initialise; it must stay where it is.
typedef struct {
  ur_grid grids[UR_MOST_MAP_LAYERS];
  ur_map_layer named[UR_MOST_MAP_LAYERS];
} ur_overlay;

static inline uint64_t ur_squares_in(ur_area area) { return (uint64_t)area.width * area.height; }

// request.c

// Reads the options, compiles the expressions and starts the session, but not from its start point.
ur_status ur_map_request_read(ur_map_request *out, ur_session *session);

// Whether a square seems to depend on the state that it starts from.
bool ur_map_reads_state(const ur_map_request *request);

// An error, which names `what` needs it, unless the area can be held.
ur_status ur_map_needs_held(const ur_map_request *request, const char *what);

// Without `holds`, the layers are only counted. The caller releases *out, even on failure.
ur_status ur_overlay_make(ur_overlay *out, const ur_map_request *request, bool holds);
void ur_overlay_release(ur_overlay *overlay);

// json.c

void ur_add_area(ur_node *object, ur_area area);
// Adds "traits": what a front end needs to colour the values, or to run squares one after another.
void ur_add_traits(ur_node *object, const ur_expr *expr);
void ur_add_grid_counts(ur_node *object, const ur_grid *grid);
void ur_add_grid_row(ur_node *list, const ur_grid *grid, uint32_t row);

// Adds "pattern".
ur_status ur_add_pattern(ur_node *object, const ur_pattern *pattern, ur_diag *diag);

// drawing.c

// Adds "drawing": the "legend", and with `has_lines` a character for each square.
ur_status ur_add_drawing(ur_query *query, const ur_map_picture *picture, bool has_lines);

// files.c

// The model and the options that decide the squares. NULL if memory ran out.
const char *ur_map_subtitle(ur_query *query);

ur_status ur_map_write_file(const ur_map_request *request, const ur_map_picture *picture);
ur_status ur_map_write_sheet(const ur_map_request *request, const ur_map_sheet *sheet);

// variants.c

ur_status ur_answer_variants(const ur_map_request *request);

#endif
