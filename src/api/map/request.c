// Reads what a map is asked to be.
#include "api/map/request.h"

#include <inttypes.h>

#include "api/out_file.h"
#include "api/start.h"

static ur_status check_options(ur_query *query) {
  UR_TRY(ur_option_excludes(query, "count", "o"));
  UR_TRY(ur_option_excludes(query, "count", "vary"));
  UR_TRY(ur_option_excludes(query, "densest", "vary"));
  UR_TRY(ur_option_needs(query, "rank", "vary"));
  UR_TRY(ur_option_needs(query, "reverse", "vary"));
  if (ur_has(query, "limit") && !ur_has(query, "densest") && !ur_has(query, "vary"))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "--limit needs --densest or --vary");
  return ur_check_out_file(query);
}

static ur_status read_side(int64_t *first, uint32_t *length, ur_query *query, const char *name) {
  ur_span text;
  UR_TRY(ur_option_span(&text, query, name));
  ur_integer low, high;
  UR_TRY(ur_integer_range_parse(&low, &high, text, &query->diag));
  low.is_pattern = high.is_pattern = false;
  ur_value from = 0, to = 0;
  if (!ur_integer_fit(&from, low, UR_INT_TYPE(64)) || !ur_integer_fit(&to, high, UR_INT_TYPE(64)))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, text, "%s must lie within -2^63..2^63-1", name);
  uint64_t span = (uint64_t)to - (uint64_t)from;
  if (span >= UINT32_MAX)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, text,
                   "a side of a map has at most %" PRIu32 " squares", UINT32_MAX);
  *first = (int64_t)ur_as_integer(UR_INT_TYPE(64), from);
  *length = (uint32_t)span + 1;
  return UR_OK;
}

static ur_status compile(const ur_expr **out, ur_session *session, const ur_setting *setting) {
  ur_span text;
  UR_TRY(ur_setting_span(&text, session->query, setting));
  UR_TRY(ur_program_expression(out, session->program, text, &session->query->host, session->diag));
  const ur_type *type = (*out)->type;
  if (type->kind == UR_TYPE_SCALAR && type->scalar.bits <= 64)
    return UR_OK;
  return UR_FAIL(session->diag, UR_ERR_INPUT, text,
                 "a square holds a bool, an enum or a number of up to 64 bits, but this is %s",
                 type->name);
}

static ur_status compile_layers(ur_map_request *request) {
  ur_session *session = request->session;
  for (const ur_setting *at = NULL; (at = ur_next_setting(session->query, "layer", at));) {
    if (request->layer_count == UR_MOST_MAP_LAYERS)
      return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE, "a map takes at most %d layers",
                     UR_MOST_MAP_LAYERS);
    request->layer_names[request->layer_count] = at->value;
    UR_TRY(compile(&request->layers[request->layer_count++], session, at));
  }
  return UR_OK;
}

static ur_status read_file_name(ur_map_request *request) {
  ur_query *query = request->session->query;
  request->path = ur_text_of(query, "o");
  if (!request->path)
    return UR_OK;
  request->is_picture = ur_picture_format_of(&request->format, request->path);
  if (request->is_picture)
    return ur_map_picture_check(request->format, request->question.area, 1, 1, &query->diag);
  if (!ur_has(query, "layer") && !ur_has(query, "vary"))
    return ur_map_needs_held(request, "a .csv");
  ur_diag_set(&query->diag, UR_NOWHERE, "a .csv holds one grid, so it cannot take --%s",
              ur_has(query, "layer") ? "layer" : "vary");
  ur_diag_hint(&query->diag, "write a .png or an .svg, or use --json");
  return UR_ERR_INPUT;
}

ur_status ur_map_request_read(ur_map_request *out, ur_session *session) {
  ur_query *query = session->query;
  *out = (ur_map_request){.session = session};
  ur_map_question *question = &out->question;
  question->start = &session->machine;
  question->force = ur_has(query, "force");
  question->host = &query->host;
  question->offload = query->offload;
  UR_TRY(check_options(query));
  UR_TRY(read_side(&question->area.x, &question->area.width, query, "x"));
  UR_TRY(read_side(&question->area.y, &question->area.height, query, "y"));
  UR_TRY(read_file_name(out));
  UR_TRY(ur_start_threads(&question->threads, session));
  UR_TRY(ur_map_declare(&question->coordinates, session->program, question->area, session->diag));
  UR_TRY(compile(&question->expr, session, ur_next_setting(query, "expr", NULL)));
  UR_TRY(compile_layers(out));
  return ur_session_start(session);
}

bool ur_map_reads_state(const ur_map_request *request) {
  const ur_machine *start = &request->session->machine;
  bool reads = ur_uses_start(start, request->question.expr);
  for (size_t i = 0; !reads && i < request->layer_count; i++)
    reads = ur_uses_start(start, request->layers[i]);
  return reads;
}

ur_status ur_map_needs_held(const ur_map_request *request, const char *what) {
  uint64_t squares = ur_squares_in(request->question.area);
  if (squares <= UR_MOST_HELD_SQUARES)
    return UR_OK;
  ur_diag *diag = request->session->diag;
  ur_diag_set(diag, UR_NOWHERE, "%s takes at most %d squares, and this map has %" PRIu64, what,
              UR_MOST_HELD_SQUARES, squares);
  ur_diag_hint(diag, "narrow --x or --y; --count and --densest take any size");
  return UR_ERR_INPUT;
}

ur_status ur_overlay_make(ur_overlay *out, const ur_map_request *request, bool holds) {
  ur_map_question question = request->question;
  for (size_t i = 0; i < request->layer_count; i++) {
    question.expr = request->layers[i];
    out->named[i] = (ur_map_layer){request->layer_names[i], &out->grids[i]};
    UR_TRY(
        (holds ? ur_grid_fill : ur_grid_count)(&out->grids[i], &question, request->session->diag));
  }
  return UR_OK;
}

void ur_overlay_release(ur_overlay *overlay) {
  for (size_t i = 0; i < UR_MOST_MAP_LAYERS; i++)
    ur_grid_release(&overlay->grids[i]);
}
