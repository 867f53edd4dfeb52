// The command "map": an expression over a grid of x and y.
#include <inttypes.h>

#include "api/map/request.h"
#include "api/start.h"

enum { DEFAULT_WINDOWS = 5, MOST_WINDOWS = 1000 };

typedef struct {
  const ur_map_request *request;
  ur_query *query;
  uint32_t window_width, window_height;
  ur_window *windows;
  size_t window_count;
  ur_grid grid;
  ur_overlay overlay;
} survey;

static ur_status read_window_side(uint32_t *out, ur_span text, uint32_t most, const char *word,
                                  ur_diag *diag) {
  ur_integer side;
  UR_TRY(ur_integer_parse(&side, text, diag));
  if (side.negative || side.magnitude == 0 || side.magnitude > most)
    return UR_FAIL(diag, UR_ERR_INPUT, text, "a window's %s must be from 1 to the map's, %" PRIu32,
                   word, most);
  *out = (uint32_t)side.magnitude;
  return UR_OK;
}

// size = number ("x" | "X") number
static ur_status read_windows(survey *map) {
  ur_query *query = map->query;
  ur_diag *diag = &query->diag;
  if (!ur_has(query, "densest"))
    return UR_OK;
  ur_span text;
  UR_TRY(ur_option_span(&text, query, "densest"));
  uint32_t cut = (uint32_t)strcspn(ur_span_text(text), "xX");
  if (cut == 0 || cut + 1 >= text.length)
    return UR_FAIL(diag, UR_ERR_INPUT, text, "expected a width and a height, such as 16x16");
  ur_area area = map->request->question.area;
  UR_TRY(
      read_window_side(&map->window_width, ur_span_slice(text, 0, cut), area.width, "width", diag));
  UR_TRY(read_window_side(&map->window_height, ur_span_from(text, cut + 1), area.height, "height",
                          diag));
  uint64_t limit = DEFAULT_WINDOWS;
  UR_TRY(ur_option_count(&limit, query, "limit", 1, MOST_WINDOWS));
  map->window_count = limit;
  map->windows = ur_arena_array(&query->work, limit, sizeof *map->windows);
  return map->windows ? UR_OK : ur_fail_memory(diag);
}

static ur_status add_windows(survey *map) {
  UR_TRY(ur_grid_densest(map->windows, &map->window_count, &map->request->question,
                         map->window_width, map->window_height, &map->query->diag));
  ur_node *list = ur_add_node(map->query->answer, "densest", UR_NODE_LIST);
  for (size_t i = 0; i < map->window_count; i++) {
    ur_node *window = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_area(window, map->windows[i].area);
    ur_add_count(window, "count", map->windows[i].squares);
  }
  return UR_OK;
}

static void add_grids(const survey *map) {
  ur_add_traits(map->query->answer, map->request->question.expr);
  ur_add_grid_counts(map->query->answer, &map->grid);
  if (!map->request->layer_count)
    return;
  ur_node *list = ur_add_node(map->query->answer, "layers", UR_NODE_LIST);
  for (size_t i = 0; i < map->request->layer_count; i++) {
    const ur_grid *grid = &map->overlay.grids[i];
    ur_node *layer = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_string(layer, "expr", map->request->layer_names[i]);
    ur_add_traits(layer, map->request->layers[i]);
    ur_add_grid_counts(layer, grid);
    ur_node *rows = grid->values ? ur_add_node(layer, "rows", UR_NODE_LIST) : NULL;
    for (uint32_t row = 0; rows && row < grid->area.height; row++)
      ur_add_grid_row(rows, grid, row);
  }
}

static ur_status add_rows(ur_query *query, const ur_grid *grid) {
  ur_results_begin(query, "rows");
  for (uint32_t row = 0; row < grid->area.height; row++) {
    ur_add_grid_row(query->results, grid, row);
    UR_TRY(ur_results_flush(query));
  }
  return UR_OK;
}

static ur_status show(const survey *map) {
  ur_query *query = map->query;
  const ur_map_request *request = map->request;
  ur_map_scale scale;
  ur_map_scale_fit(&scale, &map->grid, 1);
  ur_map_picture picture = {.title = ur_text_of(query, "expr"),
                            .subtitle = ur_map_subtitle(query),
                            .grid = &map->grid,
                            .scale = &scale,
                            .layers = map->overlay.named,
                            .layer_count = request->layer_count,
                            .windows = map->windows,
                            .window_count = map->window_count};
  if (!picture.subtitle)
    return ur_fail_memory(&query->diag);
  ur_pattern pattern;
  UR_TRY(ur_pattern_analyse(&pattern, &map->grid, &query->diag));
  if (request->path)
    UR_TRY(ur_map_write_file(request, &picture));
  UR_TRY(ur_add_pattern(query->answer, &pattern, &query->diag));
  if (ur_has(query, "drawing"))
    return ur_add_drawing(query, &picture, !request->path);
  add_grids(map);
  return add_rows(query, &map->grid);
}

static void warn_of_size(const survey *map) {
  ur_diag note;
  ur_diag_set(&note, UR_NOWHERE,
              "%" PRIu64
              " squares are more than the %d that can be drawn, so they are only counted",
              ur_squares_in(map->request->question.area), UR_MOST_HELD_SQUARES);
  ur_diag_hint(&note, "--count asks for just that");
  ur_host_warn(&map->query->host, &note);
}

static ur_status answer_survey(survey *map) {
  ur_query *query = map->query;
  const ur_map_question *question = &map->request->question;
  UR_TRY(read_windows(map));
  UR_TRY(ur_start_point(map->request->session, ur_map_reads_state(map->request)));
  bool holds = !ur_has(query, "count") && ur_squares_in(question->area) <= UR_MOST_HELD_SQUARES;
  if (!holds && !ur_has(query, "count"))
    warn_of_size(map);
  if (map->windows)
    UR_TRY(add_windows(map));
  UR_TRY((holds ? ur_grid_fill : ur_grid_count)(&map->grid, question, &query->diag));
  UR_TRY(ur_overlay_make(&map->overlay, map->request, holds));
  ur_add_bool(query->answer, "only_counted", !holds);
  if (holds)
    return show(map);
  add_grids(map);
  return UR_OK;
}

static ur_status answer(ur_session *session) {
  ur_query *query = session->query;
  ur_map_request request;
  UR_TRY(ur_map_request_read(&request, session));
  ur_add_string(query->answer, "expr", ur_text_of(query, "expr"));
  ur_add_area(ur_add_node(query->answer, "area", UR_NODE_OBJECT), request.question.area);
  if (ur_has(query, "vary"))
    return ur_answer_variants(&request);
  survey map = {.request = &request, .query = query};
  ur_status status = answer_survey(&map);
  ur_grid_release(&map.grid);
  ur_overlay_release(&map.overlay);
  return status;
}

ur_status ur_answer_map(ur_query *query) { return ur_with_session(query, answer); }
