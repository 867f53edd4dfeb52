// Slides a window over bands of rows, and keeps a short list of the best places. Windows are then
// picked from that list. If overlaps use it up, another pass lists places clear of those picked.
#include <inttypes.h>
#include <math.h>

#include "base/share_out.h"
#include "map/squares.h"

enum {
  FIRST_LIST = 1 << 10,
  LONGEST_LIST = 1 << 18,
  BATCH_SQUARES = 1 << 17, // For one read from a kernel.
  BAND_WINDOWS = 16,       // A band is this many windows high, since it rereads its first rows.
  LEAP = 8,
  MOST_BYTES = 1 << 30,
};

// Of a window's first square, from the area's.
typedef struct {
  uint64_t squares;
  uint32_t row, column;
} place;

// One thread's. Rows from `summed` to `read` wait in the ring; `sums` covers those just before.
typedef struct {
  _Alignas(64) uint8_t *ring;
  uint32_t *sums; // By column, with a 0 at the end.
  uint64_t top, summed, read;
  UR_LIST(place) best;
  uint64_t least; // A later place needs this many squares to be listed.
} slider;

typedef struct {
  ur_squares squares;
  ur_area area;
  uint32_t width, height; // The window's.
  uint64_t batch, ring_rows;
  size_t list_length;
  slider *sliders;
  unsigned threads;
  ur_shared_job job;
  ur_window *picked;
  size_t picked_count;
} window_search;

static uint64_t at_most(uint64_t a, uint64_t b) { return a < b ? a : b; }

static int compare_places(const void *left, const void *right) {
  const place *a = left, *b = right;
  if (a->squares != b->squares)
    return a->squares > b->squares ? -1 : 1;
  if (a->row != b->row)
    return a->row < b->row ? -1 : 1;
  return (a->column > b->column) - (a->column < b->column);
}

static void trim(slider *s, size_t length) {
  if (s->best.count)
    qsort(s->best.items, s->best.count, sizeof(place), compare_places);
  if (s->best.count < length)
    return;
  s->best.count = length;
  s->least = s->best.items[length - 1].squares + 1; // A later place loses a tie.
}

static bool is_clear(const window_search *w, place at) {
  for (size_t i = 0; i < w->picked_count; i++)
    if (llabs(w->area.x + at.column - w->picked[i].area.x) < w->width &&
        llabs(w->area.y + at.row - w->picked[i].area.y) < w->height)
      return false;
  return true;
}

static bool offer(const window_search *w, slider *s, place at) {
  if (s->best.count == 2 * w->list_length)
    trim(s, w->list_length);
  return !is_clear(w, at) || UR_LIST_PUSH(&s->best, at);
}

// MOST_BYTES keeps a window so low that this cannot overflow.
static uint32_t sum_of_leap(const uint32_t *sums) {
  uint64_t both = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < LEAP; i += 2) {
    uint64_t pair;
    memcpy(&pair, sums + i, sizeof pair);
    both += pair;
  }
  return (uint32_t)both + (uint32_t)(both >> 32);
}

// Moves the window on until it has `least` squares or reaches column `end`. It leaps where even all
// the columns that come in would be too few.
static size_t slide(uint64_t *squares, const uint32_t *sums, size_t column, size_t end,
                    size_t width, uint64_t least) {
  uint64_t sum = *squares;
  const uint32_t *ahead = sums + width;
  while (column < end && sum < least) {
    uint64_t most = column + LEAP <= end ? sum + sum_of_leap(ahead + column) : least;
    if (most < least) {
      sum = most - sum_of_leap(sums + column);
      column += LEAP;
      continue;
    }
    for (size_t stop = at_most(column + LEAP, end); column < stop && sum < least; column++)
      sum += (uint64_t)ahead[column] - sums[column];
  }
  *squares = sum;
  return column;
}

static bool offer_row(const window_search *w, slider *s, uint32_t row) {
  size_t end = (size_t)w->area.width - w->width + 1;
  uint64_t squares = 0;
  for (size_t i = 0; i < w->width; i++)
    squares += s->sums[i];
  for (size_t at = 0; (at = slide(&squares, s->sums, at, end, w->width, s->least)) < end; at++) {
    if (!offer(w, s, (place){squares, row, (uint32_t)at}))
      return false;
    squares += (uint64_t)s->sums[at + w->width] - s->sums[at];
  }
  return true;
}

// Blocks of a fixed size are what compilers turn into vector code most readily.
static void swap_rows(uint32_t *restrict sums, const uint8_t *restrict in,
                      const uint8_t *restrict out, size_t width) {
  for (; width >= 16; width -= 16, sums += 16, in += 16, out += 16)
    for (size_t i = 0; i < 16; i++)
      sums[i] += (uint32_t)(int8_t)(in[i] - out[i]);
  for (size_t i = 0; i < width; i++)
    sums[i] += (uint32_t)(in[i] - out[i]);
}

// The ring has one more row, of zeros, for those above the band.
static uint8_t *ring_row(const window_search *w, const slider *s, uint64_t row, uint64_t back) {
  uint64_t slot = row < s->top + back ? w->ring_rows : (row - back - s->top) % w->ring_rows;
  return s->ring + slot * w->area.width;
}

static ur_status begin_band(const window_search *w, slider *s, uint64_t top, ur_diag *diag) {
  if (!s->ring)
    s->ring = calloc(w->ring_rows + 1, w->area.width);
  free(s->sums);
  s->sums = calloc((size_t)w->area.width + 1, sizeof *s->sums);
  s->top = s->summed = s->read = top;
  return s->ring && s->sums ? UR_OK : ur_fail_memory(diag);
}

static ur_status read_rows(window_search *w, unsigned worker, uint64_t end, ur_diag *diag) {
  slider *s = &w->sliders[worker];
  uint64_t room = w->ring_rows - (s->read - s->top) % w->ring_rows;
  uint64_t rows = at_most(at_most(w->batch, room), end - s->read);
  if (w->job.ended)
    return UR_ERR_CANCELLED;
  ur_work work = {w->job.task, (double)s->read, w->area.height, 0};
  UR_TRY(ur_host_poll(worker == 0 ? w->job.host : NULL, work, diag));
  s->read += rows;
  return ur_squares_read_marks(ring_row(w, s, s->summed, 0), &w->squares, worker,
                               s->summed * w->area.width, rows * w->area.width, diag);
}

// Offers the windows whose top rows are `count` from `first` on.
static ur_status search_band(void *context, unsigned worker, uint64_t first, uint64_t count,
                             ur_diag *diag) {
  window_search *w = context;
  slider *s = &w->sliders[worker];
  if (!s->sums || first == 0 || s->summed != first + w->height - 1)
    UR_TRY(begin_band(w, s, first, diag));
  for (uint64_t end = first + count + w->height - 1; s->summed < end;) {
    UR_TRY(read_rows(w, worker, end, diag));
    if (w->squares.first_stop < s->read * w->area.width) {
      w->job.taken = w->job.total; // The bands before the stop are all taken.
      break;
    }
    for (; s->summed < s->read; s->summed++) {
      swap_rows(s->sums, ring_row(w, s, s->summed, 0), ring_row(w, s, s->summed, w->height),
                w->area.width);
      if (s->summed + 1 >= first + w->height &&
          !offer_row(w, s, (uint32_t)(s->summed + 1 - w->height)))
        return ur_fail_memory(diag);
    }
  }
  return UR_OK;
}

// Leaves the best places that are clear, in order, with the first slider.
static ur_status list_places(window_search *w, ur_diag *diag) {
  uint64_t rows = w->area.height - w->height + 1;
  uint64_t band = (uint64_t)BAND_WINDOWS * (w->height - 1) + w->batch;
  w->job = (ur_shared_job){.task = "finding windows",
                           .total = rows,
                           .unit = at_most(band, (rows - 1) / w->threads + 1),
                           .threads = w->threads,
                           .work = search_band,
                           .context = w,
                           .host = w->squares.question->host};
  for (unsigned i = 0; i < w->threads; i++)
    w->sliders[i].best.count = w->sliders[i].least = w->sliders[i].summed = 0;
  UR_TRY(ur_share_out(&w->job, diag));
  UR_TRY(ur_squares_check(&w->squares, diag));
  for (unsigned i = 1; i < w->threads; i++)
    for (size_t at = 0; at < w->sliders[i].best.count; at++)
      if (!UR_LIST_PUSH(&w->sliders->best, w->sliders[i].best.items[at]))
        return ur_fail_memory(diag);
  trim(w->sliders, w->list_length);
  return UR_OK;
}

static ur_status pick_windows(window_search *w, size_t wanted, ur_diag *diag) {
  double overlaps = (2.0 * w->width - 1) * (2.0 * w->height - 1);
  for (size_t most = FIRST_LIST; w->picked_count < wanted; most = LONGEST_LIST) {
    double enough = overlaps * (double)(wanted - w->picked_count - 1) + 1;
    w->list_length = (size_t)fmin(enough, (double)most);
    UR_TRY(list_places(w, diag));
    for (size_t i = 0; i < w->sliders->best.count && w->picked_count < wanted; i++) {
      place at = w->sliders->best.items[i];
      if (is_clear(w, at))
        w->picked[w->picked_count++] = (ur_window){
            {w->area.x + at.column, w->area.y + at.row, w->width, w->height}, at.squares};
    }
    if (w->sliders->best.count < w->list_length)
      break;
  }
  return UR_OK;
}

static ur_status search_windows(window_search *w, size_t wanted, ur_diag *diag) {
  uint64_t batch_squares =
      ur_exact_is_compiled(w->squares.exact) ? ur_squares_batch(&w->squares, BATCH_SQUARES) : 1;
  w->batch = at_most((batch_squares - 1) / w->area.width + 1, w->area.height);
  w->ring_rows = at_most(((w->height - 1) / w->batch + 2) * w->batch, w->area.height);
  double bytes = (double)(w->ring_rows + 1 + sizeof(uint32_t)) * w->area.width;
  if (bytes > MOST_BYTES) {
    ur_diag_set(diag, UR_NOWHERE,
                "a window %" PRIu32 " high on a map %" PRIu32 " wide would need %.0f MB", w->height,
                w->area.width, bytes / 1e6);
    ur_diag_hint(diag, "search it in narrower strips of --x");
    return UR_ERR_LIMIT;
  }
  w->threads = (unsigned)fmin(w->squares.threads, MOST_BYTES / bytes);
  w->sliders = aligned_alloc(_Alignof(slider), w->threads * sizeof(slider));
  if (!w->sliders)
    return ur_fail_memory(diag);
  memset(w->sliders, 0, w->threads * sizeof(slider));
  ur_status status = pick_windows(w, wanted, diag);
  for (unsigned i = 0; i < w->threads; i++) {
    free(w->sliders[i].ring);
    free(w->sliders[i].sums);
    UR_LIST_FREE(&w->sliders[i].best);
  }
  free(w->sliders);
  return status;
}

ur_status ur_grid_densest(ur_window *out, size_t *count, const ur_map_question *question,
                          uint32_t width, uint32_t height, ur_diag *diag) {
  ur_area area = question->area;
  size_t wanted = *count;
  *count = 0;
  if (!width || !height || width > area.width || height > area.height)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "a window of %" PRIu32 " by %" PRIu32 " does not fit a map of %" PRIu32
                   " by %" PRIu32,
                   width, height, area.width, area.height);
  window_search w = {.area = area, .width = width, .height = height, .picked = out};
  ur_status status = ur_squares_open(&w.squares, question, diag);
  if (status == UR_OK)
    status = search_windows(&w, wanted, diag);
  ur_squares_release(&w.squares);
  *count = status == UR_OK ? w.picked_count : 0;
  return status;
}
