// The option "vary": a map for each value of one or two params, ranked by a measure.
#include <math.h>
#include <stdio.h>

#include "api/assign.h"
#include "api/map/request.h"
#include "api/ranges.h"
#include "api/start.h"
#include "api/values.h"
#include "observe/value_text.h"

enum { MOST_VARIED = 2, SHOWN_VARIANTS = 10, MARKED_RANKS = 3, MOST_MARKED = 16 };

typedef struct {
  ur_part part;
  ur_u128 first; // A key.
  ur_sheet_axis axis;
} varied;

typedef struct {
  size_t index; // The first param changes fastest.
  const ur_pattern_measure *measure;
  double score;
  size_t rank; // Equal scores share one.
  ur_pattern pattern;
} variant;

typedef struct {
  const ur_map_request *request;
  ur_session *session;
  ur_query *query;
  varied params[MOST_VARIED];
  size_t param_count, count;
  ur_pattern_measure measure; // As --reverse leaves it.
  variant *variants;          // In the end, best first.
  ur_grid *grids;             // By index; kept only for a picture.
  ur_overlay *overlays;
} study;

// Frees `text`, and gives a copy that lasts as long as the command, or NULL.
static const char *keep(const study *s, ur_buf *text) {
  const char *copy =
      text->failed ? NULL : ur_arena_string(&s->query->work, text->text, text->length);
  ur_buf_free(text);
  return copy;
}

static ur_status read_measure(study *s) {
  const char *name = ur_text_of(s->query, "rank");
  name = name ? name : "spacing";
  const ur_pattern_measure *measure = ur_pattern_measure_named(name);
  if (measure) {
    s->measure = *measure;
    s->measure.higher_is_better ^= ur_has(s->query, "reverse");
    return UR_OK;
  }
  ur_buf names = {0};
  for (size_t i = 0; i < ur_pattern_measure_count; i++)
    ur_buf_printf(&names, "%s%s", i ? ", " : "", ur_pattern_measures[i].name);
  ur_diag_set(s->session->diag, UR_NOWHERE, "there is no measure '%s'", name);
  ur_diag_hint(s->session->diag, "--rank takes %s", names.failed ? "a measure" : names.text);
  ur_buf_free(&names);
  return UR_ERR_INPUT;
}

static ur_value value_of(const varied *param, size_t position) {
  return ur_from_key(param->part.type->scalar, param->first + position);
}

static ur_status label(const study *s, varied *param, ur_span name) {
  ur_arena *arena = &s->query->work;
  const char **labels = ur_arena_array(arena, param->axis.count, sizeof *labels);
  param->axis.name = ur_arena_string(arena, ur_span_text(name), name.length);
  param->axis.labels = labels;
  bool is_whole = labels && param->axis.name;
  for (size_t i = 0; is_whole && i < param->axis.count; i++) {
    ur_buf text = {0};
    ur_value_print(&text, param->part.type, value_of(param, i), 10);
    labels[i] = keep(s, &text);
    is_whole = labels[i];
  }
  return is_whole ? UR_OK : ur_fail_memory(s->session->diag);
}

static ur_status check_variable(const study *s, ur_part part, ur_span name) {
  const char *fault = NULL;
  if (part.type->kind != UR_TYPE_SCALAR || part.type->scalar.kind == UR_FLOAT)
    fault = "is not an integer, a bool or an enum";
  else if (s->param_count && s->params[0].part.address == part.address)
    fault = "is varied twice";
  else if (s->session->is_set[part.address])
    fault = "is given by --set, and so cannot vary";
  return fault ? UR_FAIL(s->session->diag, UR_ERR_INPUT, name, "%.*s %s", UR_QUOTED(name), fault)
               : UR_OK;
}

// item = part "=" range
static ur_status add_param(study *s, ur_span item) {
  ur_session *session = s->session;
  if (s->param_count == MOST_VARIED)
    return UR_FAIL(session->diag, UR_ERR_INPUT, item, "at most two params can vary");
  ur_span name = ur_take_name(&item);
  if (!name.source)
    return UR_FAIL(session->diag, UR_ERR_INPUT, item, "expected NAME=A..B");
  varied *param = &s->params[s->param_count];
  UR_TRY(ur_part_read(&param->part, session, UR_STORAGE_PARAM, name));
  UR_TRY(check_variable(s, param->part, name));
  ur_range range;
  UR_TRY(ur_range_read(&range, session, item, param->part.type));
  if (range.high - range.low >= UR_MOST_PANELS / s->count)
    return UR_FAIL(session->diag, UR_ERR_INPUT, item, "this makes more than %d variants",
                   UR_MOST_PANELS);
  param->first = range.low;
  param->axis.count = (size_t)(range.high - range.low) + 1;
  UR_TRY(ur_check_declared(session, param->part.variable, value_of(param, 0), item));
  UR_TRY(ur_check_declared(session, param->part.variable, value_of(param, param->axis.count - 1),
                           item));
  s->count *= param->axis.count;
  s->param_count++;
  return label(s, param, ur_span_trim(name));
}

static ur_status read_params(study *s) {
  for (const ur_setting *at = NULL; (at = ur_next_setting(s->query, "vary", at));) {
    ur_span rest;
    UR_TRY(ur_setting_span(&rest, s->query, at));
    while (rest.source)
      UR_TRY(add_param(s, ur_next_item(&rest)));
  }
  const ur_map_request *request = s->request;
  size_t columns = s->params[0].axis.count, rows = s->param_count > 1 ? s->params[1].axis.count : 1;
  if (request->path)
    UR_TRY(ur_map_picture_check(request->format, request->question.area, columns, rows,
                                s->session->diag));
  return ur_map_needs_held(request, "--vary");
}

static size_t position_of(const study *s, size_t index, size_t param) {
  size_t columns = s->params[0].axis.count;
  return param ? index / columns : index % columns;
}

// "--set a=1 --set b=2", or NULL.
static const char *flags_of(const study *s, size_t index) {
  ur_buf text = {0};
  for (size_t i = 0; i < s->param_count; i++) {
    const ur_sheet_axis *axis = &s->params[i].axis;
    const char *quote = strchr(axis->name, '[') ? "'" : "";
    ur_buf_printf(&text, "%s--set %s%s=%s%s", i ? " " : "", quote, axis->name,
                  axis->labels[position_of(s, index, i)], quote);
  }
  return keep(s, &text);
}

// Globals and seed() may read the params, so both are worked out anew.
static ur_status try_variant(study *s, size_t index) {
  ur_session *session = s->session;
  for (size_t i = 0; i < s->param_count; i++)
    session->machine.cells[s->params[i].part.address] =
        value_of(&s->params[i], position_of(s, index, i));
  UR_TRY(ur_machine_restart(&session->machine, session->diag));
  UR_TRY(ur_start_point(session, index == 0 && ur_map_reads_state(s->request)));
  UR_TRY(ur_grid_fill(&s->grids[index], &s->request->question, session->diag));
  variant *made = &s->variants[index];
  *made = (variant){.index = index, .measure = &s->measure};
  UR_TRY(ur_pattern_analyse(&made->pattern, &s->grids[index], session->diag));
  made->score = s->measure.of(&made->pattern);
  if (s->request->path)
    return ur_overlay_make(&s->overlays[index], s->request, true);
  ur_grid_release(&s->grids[index]);
  s->grids[index] = (ur_grid){0};
  return UR_OK;
}

static ur_status try_variants(study *s) {
  ur_diag *diag = s->session->diag;
  for (size_t i = 0; i < s->count; i++) {
    ur_work work = {.task = "variants", .done = (double)i, .total = (double)s->count};
    UR_TRY(ur_host_poll(&s->query->host, work, diag));
    ur_status status = try_variant(s, i);
    const char *flags = status == UR_ERR_MODEL || status == UR_ERR_BUDGET ? flags_of(s, i) : NULL;
    size_t length = strlen(diag->message);
    if (flags)
      snprintf(diag->message + length, sizeof diag->message - length, ", with %s", flags);
    UR_TRY(status);
  }
  return UR_OK;
}

static int compare_variants(const void *left, const void *right) {
  const variant *a = left, *b = right;
  int order = ur_pattern_measure_compare(a->measure, a->score, b->score);
  return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void rank(study *s) {
  qsort(s->variants, s->count, sizeof *s->variants, compare_variants);
  for (size_t i = 0; i < s->count; i++) {
    variant *at = &s->variants[i];
    bool is_tied = i && !ur_pattern_measure_compare(&s->measure, at[-1].score, at->score);
    at->rank = is_tied ? at[-1].rank : i + 1;
  }
}

// A tie is marked whole or not at all.
static size_t last_marked_rank(const study *s) {
  size_t last = s->count > MOST_MARKED ? s->variants[MOST_MARKED].rank - 1 : s->count;
  return last < MARKED_RANKS ? last : MARKED_RANKS;
}

static ur_status fill_panels(ur_sheet_panel *panels, const study *s) {
  for (const variant *at = s->variants; at < s->variants + s->count; at++) {
    ur_buf text = {0};
    ur_buf_printf(&text, isnan(at->score) ? "none" : "%.3g", at->score);
    bool is_marked = at->rank <= last_marked_rank(s) && !isnan(at->score);
    panels[at->index] = (ur_sheet_panel){.grid = &s->grids[at->index],
                                         .layers = s->overlays[at->index].named,
                                         .caption = keep(s, &text),
                                         .rank = is_marked ? (unsigned)at->rank : 0};
    if (!panels[at->index].caption)
      return ur_fail_memory(s->session->diag);
  }
  return UR_OK;
}

static ur_status write_sheet(const study *s) {
  ur_sheet_panel *panels = ur_arena_array(&s->query->work, s->count, sizeof *panels);
  ur_map_scale scale;
  ur_map_scale_fit(&scale, s->grids, s->count);
  ur_buf text = {0};
  ur_buf_printf(&text, "%s, %s is best", s->measure.name,
                s->measure.higher_is_better ? "highest" : "lowest");
  ur_map_sheet sheet = {.title = ur_text_of(s->query, "expr"),
                        .subtitle = ur_map_subtitle(s->query),
                        .caption_title = keep(s, &text),
                        .columns = s->params[0].axis,
                        .rows = s->params[1].axis,
                        .panels = panels,
                        .scale = &scale,
                        .layer_count = s->request->layer_count};
  if (!panels || !sheet.subtitle || !sheet.caption_title)
    return ur_fail_memory(s->session->diag);
  UR_TRY(fill_panels(panels, s));
  return ur_map_write_sheet(s->request, &sheet);
}

static ur_status add_variant(ur_node *list, const study *s, const variant *which) {
  const char *flags = flags_of(s, which->index);
  if (!flags)
    return ur_fail_memory(s->session->diag);
  ur_node *item = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_count(item, "rank", which->rank);
  ur_node *params = ur_add_node(item, "params", UR_NODE_OBJECT);
  for (size_t i = 0; i < s->param_count; i++) {
    const varied *param = &s->params[i];
    ur_value value = value_of(param, position_of(s, which->index, i));
    ur_add_value(params, param->axis.name, param->part.type, &value, 10);
  }
  ur_add_string(item, "flags", flags);
  ur_add_measure(item, "score", which->score);
  return ur_add_pattern(item, &which->pattern, s->session->diag);
}

static ur_status add_ranking(const study *s, uint64_t limit) {
  ur_node *ranking = ur_add_node(s->query->answer, "ranking", UR_NODE_OBJECT);
  ur_add_string(ranking, "measure", s->measure.name);
  ur_add_string(ranking, "meaning", s->measure.help);
  ur_add_bool(ranking, "higher_is_better", s->measure.higher_is_better);
  ur_add_count(ranking, "count", s->count);
  size_t best = 1;
  while (best < s->count && s->variants[best].rank == 1)
    best++;
  ur_add_count(ranking, "tied_first", best);
  ur_node *list = ur_add_node(s->query->answer, "variants", UR_NODE_LIST);
  for (size_t i = 0; i < s->count && i < limit; i++)
    UR_TRY(add_variant(list, s, &s->variants[i]));
  return UR_OK;
}

static ur_status run_study(study *s, uint64_t limit) {
  UR_TRY(try_variants(s));
  rank(s);
  if (s->request->path)
    UR_TRY(write_sheet(s));
  return add_ranking(s, limit);
}

ur_status ur_answer_variants(const ur_map_request *request) {
  ur_query *query = request->session->query;
  study s = {.request = request, .session = request->session, .query = query, .count = 1};
  uint64_t limit = ur_has(query, "drawing") ? SHOWN_VARIANTS : UR_MOST_PANELS;
  UR_TRY(ur_option_count(&limit, query, "limit", 1, UINT64_MAX));
  if (request->layer_count && !request->path)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "with --vary, layers show only on the contact sheet: add -o sheet.png");
  UR_TRY(read_measure(&s));
  UR_TRY(read_params(&s));
  s.variants = ur_arena_array(&query->work, s.count, sizeof *s.variants);
  s.grids = ur_arena_array(&query->work, s.count, sizeof *s.grids);
  s.overlays = ur_arena_array(&query->work, s.count, sizeof *s.overlays);
  if (!s.variants || !s.grids || !s.overlays)
    return ur_fail_memory(&query->diag);
  ur_status status = run_study(&s, limit);
  for (size_t i = 0; i < s.count; i++) {
    ur_grid_release(&s.grids[i]);
    ur_overlay_release(&s.overlays[i]);
  }
  return status;
}
