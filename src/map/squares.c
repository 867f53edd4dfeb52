#include "map/squares.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/number.h"
#include "base/workers.h"
#include "search/refusal.h"

enum { PIECE = 1 << 14 };

static unsigned bits_to_hold(int64_t first, uint32_t count) {
  int64_t last = first + (count - 1);
  if (first >= INT16_MIN && last <= INT16_MAX)
    return 16;
  return first >= INT32_MIN && last <= INT32_MAX ? 32 : 64;
}

static ur_status check_area(ur_area area, ur_diag *diag) {
  if (!area.width || !area.height)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the map has no squares");
  if (area.x > INT64_MAX - (area.width - 1) || area.y > INT64_MAX - (area.height - 1))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the map's coordinates do not fit in 64 bits");
  return UR_OK;
}

ur_status ur_map_declare(ur_coordinates *out, ur_program *program, ur_area area, ur_diag *diag) {
  UR_TRY(check_area(area, diag));
  unsigned across = bits_to_hold(area.x, area.width), down = bits_to_hold(area.y, area.height);
  unsigned bits = across > down ? across : down;
  UR_TRY(ur_program_add_input(&out->x, program, "x", bits, diag));
  return ur_program_add_input(&out->y, program, "y", bits, diag);
}

static ur_status make_axis(ur_axis *out, const ur_program *program, uint32_t cell, int64_t first,
                           uint32_t count, ur_diag *diag) {
  ur_scalar type = program->cell_types[cell];
  if (bits_to_hold(first, count) > type.bits)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "x and y were declared for a smaller map");
  ur_u128 low = ur_key(type, (ur_value)first & ur_mask(type.bits));
  *out = (ur_axis){UR_AXIS_PARAM, cell, type, {low, low + count - 1}, ur_mask(type.bits)};
  return UR_OK;
}

// The engine restarts the program for each candidate, so it gets one whose initial values are the
// start's. What the expression never writes counts as params, which a restart need not copy.
static ur_status freeze(ur_squares *s, ur_diag *diag) {
  UR_TRY(ur_machine_clone(&s->origin, s->question->start, diag));
  UR_TRY(ur_machine_grow(&s->origin, diag));
  unsigned effects = ur_expr_effects(s->question->expr);
  s->frozen = *s->origin.program;
  s->frozen.initial = s->origin.cells;
  s->frozen.setup = NULL;
  if (!(effects & UR_WRITES_STATE))
    s->frozen.state_end = 0;
  if (!(effects & UR_WRITES_GLOBALS))
    s->frozen.param_end = s->frozen.global_end;
  UR_TRY(ur_machine_clone(&s->start, &s->origin, diag));
  s->start.program = &s->frozen;
  s->start.host = s->question->host;
  return UR_OK;
}

static ur_status run_square(ur_squares *s, uint64_t number, ur_diag *diag) {
  ur_value place[2];
  ur_space_candidate(place, &s->space, number);
  for (int i = 0; i < 2; i++)
    s->start.cells[s->axes[i].address] = place[i];
  ur_status status = ur_eval(NULL, &s->start, s->question->expr, diag);
  if (diag && (status == UR_ERR_MODEL || status == UR_ERR_BUDGET)) {
    size_t used = strlen(diag->message);
    snprintf(diag->message + used, sizeof diag->message - used, ", at x = %s, y = %s",
             ur_number_format(s->axes[1].type, place[1], 10).text,
             ur_number_format(s->axes[0].type, place[0], 10).text);
  }
  UR_TRY(status);
  return ur_machine_restart(&s->start, diag);
}

ur_status ur_squares_refuse(const ur_squares *squares, double seconds, ur_diag *diag) {
  const ur_map_question *question = squares->question;
  ur_diag_set(diag, question->expr->span, "%" PRIu32 " by %" PRIu32 " squares would take about %s",
              question->area.width, question->area.height, ur_duration_of(seconds).text);
  ur_diag_hint(diag, "give a smaller --x or --y; --force runs it anyway");
  return UR_ERR_LIMIT;
}

static ur_status check_time(const ur_squares *s, ur_diag *diag) {
  double seconds = ur_exact_seconds(s->exact);
  return s->question->force || seconds <= UR_MOST_MAP_SECONDS ? UR_OK
                                                              : ur_squares_refuse(s, seconds, diag);
}

static ur_status start_engine(ur_squares *s, ur_diag *diag) {
  ur_exact_question over = {.start = &s->start,
                            .space = &s->space,
                            .expr = s->question->expr,
                            .threads = s->threads,
                            .host = s->question->host,
                            .offload = s->question->offload};
  UR_TRY(ur_exact_new(&s->exact, &over, (ur_exact_options){.ends_at_stop = true}, diag));
  UR_TRY(check_time(s, diag));
  UR_TRY(ur_exact_load(s->exact, diag));
  s->palette_size = ur_exact_palette(s->palette, s->exact);
  return check_time(s, diag);
}

ur_status ur_squares_open(ur_squares *out, const ur_map_question *question, ur_diag *diag) {
  ur_area area = question->area;
  const ur_program *program = question->start->program;
  const ur_type *type = question->expr->type;
  *out = (ur_squares){.question = question,
                      .total = (uint64_t)area.width * area.height,
                      .threads = question->threads ? question->threads : ur_core_count(),
                      .space.axes = {out->axes, 2, 2},
                      .first_stop = UINT64_MAX};
  if (type->kind != UR_TYPE_SCALAR || type->scalar.bits > 64)
    return UR_FAIL(diag, UR_ERR_INPUT, question->expr->span,
                   "a map shows one value of at most 64 bits, but this is %s", type->name);
  UR_TRY(check_area(area, diag));
  UR_TRY(make_axis(&out->axes[0], program, question->coordinates.y, area.y, area.height, diag));
  UR_TRY(make_axis(&out->axes[1], program, question->coordinates.x, area.x, area.width, diag));
  UR_TRY(freeze(out, diag));
  // A model that never ends is then told so, and not that the map is too large.
  UR_TRY(run_square(out, 0, diag));
  return start_engine(out, diag);
}

void ur_squares_release(ur_squares *squares) {
  ur_exact_free(squares->exact);
  ur_machine_release(&squares->start);
  ur_machine_release(&squares->origin);
}

static void note_stop(ur_squares *s, uint64_t number) {
  uint64_t known = s->first_stop;
  while (number < known && !atomic_compare_exchange_weak(&s->first_stop, &known, number))
    continue;
}

ur_status ur_squares_check(ur_squares *squares, ur_diag *diag) {
  note_stop(squares, ur_exact_first_stop(squares->exact));
  if (squares->first_stop == UINT64_MAX)
    return UR_OK;
  UR_TRY(run_square(squares, squares->first_stop, diag));
  return UR_FAIL(diag, UR_ERR_SYSTEM, squares->question->expr->span,
                 "the compiled kernel stops on a square where the interpreter does not");
}

size_t ur_squares_batch(const ur_squares *squares, size_t usual) {
  size_t least = ur_exact_least_read(squares->exact);
  return least > usual ? least : usual;
}

ur_status ur_squares_read(uint64_t *values, ur_squares *squares, unsigned worker, uint64_t first,
                          size_t count, ur_diag *diag) {
  size_t piece = ur_squares_batch(squares, PIECE), room = count < piece ? count : piece;
  ur_value *wide = calloc(room, sizeof *wide + 1);
  if (!wide)
    return ur_fail_memory(diag);
  uint8_t *fates = (uint8_t *)(wide + room);
  ur_status status = UR_OK;
  for (size_t at = 0; at < count && status == UR_OK && first + at < squares->first_stop;
       at += room) {
    size_t size = count - at < room ? count - at : room;
    status = ur_exact_read(wide, fates, squares->exact, worker, first + at, size, diag);
    for (size_t i = 0; i < size; i++)
      values[at + i] = (uint64_t)wide[i];
    const uint8_t *stop = memchr(fates, UR_FATE_STOPPED, size);
    if (stop)
      note_stop(squares, first + at + (size_t)(stop - fates));
  }
  free(wide);
  note_stop(squares, ur_exact_first_stop(squares->exact));
  return status;
}

// Both zeros of a float are 0.
static uint8_t mark_of(const ur_squares *s, ur_value value) {
  ur_scalar type = s->question->expr->type->scalar;
  return (type.kind == UR_FLOAT ? value & ~ur_sign_bit(type) : value) != 0;
}

static ur_status mark_values(uint8_t *marks, ur_squares *s, unsigned worker, uint64_t first,
                             size_t count, ur_diag *diag) {
  size_t piece = ur_squares_batch(s, PIECE / 4), room = count < piece ? count : piece;
  uint64_t *values = malloc(room * sizeof *values);
  ur_status status = values ? UR_OK : ur_fail_memory(diag);
  for (size_t at = 0; at < count && status == UR_OK; at += room) {
    size_t size = count - at < room ? count - at : room;
    memset(values, 0, size * sizeof *values);
    status = ur_squares_read(values, s, worker, first + at, size, diag);
    for (size_t i = 0; i < size; i++)
      marks[at + i] = mark_of(s, values[i]);
  }
  free(values);
  return status;
}

// The length of the run of places, from the first on, that are marks as they stand.
static size_t count_plain(const uint8_t *places, size_t count) {
  size_t at = 0;
  for (uint64_t words[4]; at + sizeof words <= count; at += sizeof words) {
    memcpy(words, places + at, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0xFEFEFEFEFEFEFEFE))
      break;
  }
  return at;
}

ur_status ur_squares_read_marks(uint8_t *marks, ur_squares *squares, unsigned worker,
                                uint64_t first, size_t count, ur_diag *diag) {
  if (!squares->palette_size)
    return mark_values(marks, squares, worker, first, count, diag);
  UR_TRY(ur_exact_read_places(marks, squares->exact, worker, first, count, diag));
  uint8_t table[UR_NOT_IN_PALETTE + 1];
  memset(table, UR_NOT_IN_PALETTE, sizeof table);
  for (unsigned i = 0; i < squares->palette_size; i++)
    if (squares->palette[i].fate == UR_FATE_VALUE)
      table[i] = mark_of(squares, squares->palette[i].value);
  bool is_plain = table[0] == 0 && table[1] == 1;
  for (size_t at = 0; at < count;) {
    at += is_plain ? count_plain(marks + at, count - at) : 0;
    for (size_t end = count - at < 32 ? count : at + 32; at < end; at++)
      if ((marks[at] = table[marks[at]]) == UR_NOT_IN_PALETTE)
        UR_TRY(mark_values(marks + at, squares, worker, first + at, 1, diag));
  }
  return UR_OK;
}
