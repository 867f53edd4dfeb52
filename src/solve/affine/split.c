#include "solve/affine/split.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/workers.h"
#include "solve/lattice/family.h"
#include "solve/lattice/halves.h"
#include "solve/lattice/join.h"
#include "solve/lattice/rows.h"

enum { MOST_LOW_BITS = 96, MOST_PLACES = 6, MOST_JOINED = 1 << 18 };

// With fewer low parts than this, the threads share each one's search instead.
static const double SHARED_SURVIVORS = 64;

// A row modulo m about y = map(x) with the bits of `cleared` set to 0.
typedef struct {
  ur_lattice_row row;
  ur_affine map;
  ur_u128 cleared;
  size_t order; // Breaks ties, so that every C library sorts alike.
} moving_row;

typedef struct {
  ur_u128 m;
  unsigned bits;
  UR_LIST(ur_lattice_row) low_rows; // Modulo 2^bits.
  UR_LIST(moving_row) moving;
  UR_LIST(ur_lattice_row) high_rows; // `moving` for a low part of 0.
  double survivors;                  // Expected low parts.
} parts;

static ur_lattice_row high_row(const parts *p, const moving_row *moving, ur_u128 low) {
  ur_u128 y = (moving->map.multiplier * low + moving->map.increment) & ~moving->cleared;
  ur_u128 value = (moving->row.map.multiplier * y + moving->row.map.increment) & (p->m - 1);
  ur_u128 multiplier = moving->row.map.multiplier * moving->map.multiplier;
  return (ur_lattice_row){{multiplier & (p->m - 1) >> p->bits, value >> p->bits},
                          moving->row.slack >> p->bits};
}

static bool add_moving(parts *p, ur_lattice_row row, ur_affine map, unsigned shift) {
  moving_row moving = {row, map, ((ur_u128)1 << shift) - 1, p->moving.count};
  return UR_LIST_PUSH(&p->moving, moving);
}

// A row is about the low part alone if its multiplier pushes the rest out.
static bool add_plain(parts *p, ur_lattice_row row) {
  unsigned rest = ur_bit_length(p->m - 1) - p->bits;
  if (row.map.multiplier & ur_mask(rest))
    return add_moving(p, row, UR_AFFINE_IDENTITY, 0);
  ur_lattice_row low = {{row.map.multiplier >> rest, row.map.increment >> rest}, row.slack >> rest};
  p->survivors *= ur_row_share(&low, (ur_u128)1 << p->bits);
  return UR_LIST_PUSH(&p->low_rows, low);
}

static unsigned twos_in(ur_u128 divisor) { return ur_bit_length(~divisor & (divisor - 1)); }

static bool add_clue(parts *p, const ur_clue *clue) {
  const ur_clue_test *test = clue->test;
  if (test->hull_bits > 0 && !add_plain(p, ur_clue_row(clue, p->m)))
    return false;
  if (!test->divisor)
    return true;
  unsigned shift = twos_in(test->divisor) < p->bits ? twos_in(test->divisor) : p->bits;
  ur_folds folds = ur_fold(test->residue, p->m, shift);
  for (unsigned i = 0; i < folds.count; i++)
    if (!add_moving(p, folds.rows[i], clue->map, shift))
      return false;
  return true;
}

static int by_width(const void *left, const void *right) {
  const moving_row *a = left;
  const moving_row *b = right;
  if (a->row.slack != b->row.slack)
    return a->row.slack < b->row.slack ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

// False when memory runs out. Release the parts either way.
static bool gather(parts *p, const ur_system *system, unsigned bits) {
  *p = (parts){.m = system->modulus, .bits = bits, .survivors = exp2(bits)};
  for (size_t i = 0; i < system->clues.count; i++)
    if (!add_clue(p, &system->clues.items[i]))
      return false;
  // Low parts close to the true one pass the same weak rows for longer than chance would have it.
  p->survivors += 2;
  if (p->moving.count)
    qsort(p->moving.items, p->moving.count, sizeof *p->moving.items, by_width);
  for (size_t i = 0; i < p->moving.count; i++)
    if (!UR_LIST_PUSH(&p->high_rows, high_row(p, &p->moving.items[i], 0)))
      return false;
  return true;
}

static void release(parts *p) {
  UR_LIST_FREE(&p->low_rows);
  UR_LIST_FREE(&p->moving);
  UR_LIST_FREE(&p->high_rows);
}

static ur_lattice_problem low_problem(const parts *p) {
  return (ur_lattice_problem){(ur_u128)1 << p->bits, p->low_rows.items, p->low_rows.count};
}

static ur_lattice_problem high_problem(const parts *p) {
  return (ur_lattice_problem){ur_modulus_shift(p->m, p->bits), p->high_rows.items,
                              p->high_rows.count};
}

static double low_seconds(bool *by_halves, const parts *p) {
  ur_lattice_problem low = low_problem(p);
  double tree = ur_lattice_estimate(&low).seconds;
  double halves = ur_halves_seconds(&low, tree);
  *by_halves = halves < tree;
  return fmin(tree, halves);
}

static ur_status solve_low(ur_lattice_cost *spent, const parts *p, const ur_lattice_sink *sink,
                           ur_diag *diag) {
  bool by_halves = false;
  low_seconds(&by_halves, p);
  ur_lattice_problem low = low_problem(p);
  return (by_halves ? ur_halves_solve : ur_lattice_solve)(spent, &low, sink, diag);
}

static double one_by_one_seconds(const parts *p) {
  ur_lattice_problem high = high_problem(p);
  return ur_family_estimate(&high, p->survivors).seconds;
}

static double joined_seconds(const parts *p) {
  if (p->bits > 64 || p->survivors < SHARED_SURVIVORS)
    return INFINITY;
  ur_lattice_problem high = high_problem(p);
  double batches = ceil((p->survivors - 2) / MOST_JOINED);
  return batches * ur_join_estimate(&high, p->survivors / batches).seconds;
}

// Negative when memory runs out.
static double seconds_at(const ur_system *system, unsigned bits) {
  parts p;
  double seconds = -1;
  if (gather(&p, system, bits)) {
    bool by_halves = false;
    seconds = low_seconds(&by_halves, &p) + fmin(one_by_one_seconds(&p), joined_seconds(&p));
  }
  release(&p);
  return seconds;
}

// The places worth trying are where some divisor's factors of two end.
ur_split ur_split_plan(const ur_system *system) {
  ur_split best = {.seconds = INFINITY};
  if (!ur_is_power_of_two(system->modulus))
    return best;
  ur_u128 tried = 1;
  unsigned places = 0;
  for (size_t i = 0; i < system->clues.count && places < MOST_PLACES; i++) {
    ur_u128 divisor = system->clues.items[i].test->divisor;
    ur_u128 power = divisor & -divisor;
    if (!divisor || tried & power || twos_in(divisor) > MOST_LOW_BITS)
      continue;
    tried |= power;
    places++;
    double seconds = seconds_at(system, twos_in(divisor));
    if (seconds < 0)
      return (ur_split){.seconds = INFINITY, .lacks_memory = true};
    if (seconds < best.seconds)
      best = (ur_split){.bits = twos_in(divisor), .seconds = seconds};
  }
  return best;
}

typedef struct {
  const parts *parts;
  const ur_family *family;
  const ur_lattice_sink *sink;
  unsigned high_threads;
  ur_diag *diag;
  atomic_uint_fast64_t survivors, nodes;
  atomic_bool refused; // By the sink, whose failures are not ours to explain.
  bool explained;      // Worker 0 failed, and filled in the diagnostic.
} splitter;

// One of the two searches runs on a single thread, so the sum of their worker numbers is unique.
typedef struct {
  splitter *splitter;
  ur_u128 low;
  unsigned worker;
} survivor;

static ur_status join_parts(void *context, unsigned worker, ur_u128 high) {
  const survivor *one = context;
  splitter *s = one->splitter;
  ur_status status =
      s->sink->found(s->sink->context, one->worker + worker, one->low | high << s->parts->bits);
  if (status != UR_OK)
    s->refused = true;
  return status;
}

static ur_status solve_high(void *context, unsigned worker, ur_u128 low) {
  splitter *s = context;
  ur_lattice_row rows[UR_BASIS_LIMIT];
  for (unsigned k = 0; k < s->family->basis.size; k++)
    rows[k] = high_row(s->parts, &s->parts->moving.items[s->family->chosen[k]], low);
  survivor one = {s, low, worker};
  ur_lattice_sink sink = {join_parts, &one, s->high_threads, worker ? NULL : s->sink->host};
  double nodes = 0;
  ur_status status = ur_family_search(&nodes, s->family, rows, &sink, worker ? NULL : s->diag);
  if (worker == 0 && status != UR_OK)
    s->explained = true;
  s->survivors++;
  s->nodes += (uint64_t)nodes;
  return status;
}

static ur_status solve_parts(ur_system_cost *spent, const parts *p, const ur_family *family,
                             const ur_lattice_sink *sink, ur_diag *diag) {
  bool many = p->survivors >= SHARED_SURVIVORS;
  splitter s = {p, family, sink, many ? 1 : sink->threads, .diag = diag};
  ur_lattice_sink each = {solve_high, &s, many ? sink->threads : 1, sink->host};
  ur_status status = solve_low(&spent->lattice, p, &each, diag);
  spent->lattice.dimension = family->basis.size;
  spent->lattice.nodes += (double)s.nodes;
  spent->low_parts = (double)s.survivors;
  if (s.refused || s.explained || status == UR_OK || status == UR_ERR_CANCELLED)
    return status;
  return status == UR_ERR_LIMIT
             ? UR_FAIL(diag, status, UR_NOWHERE, "the lattice is too skewed to search safely")
             : ur_fail_memory(diag);
}

static ur_status solve_one_by_one(ur_system_cost *spent, const parts *p,
                                  const ur_lattice_sink *sink, ur_diag *diag) {
  ur_family family;
  ur_lattice_problem high = high_problem(p);
  ur_status status = ur_family_init(&family, &high, p->survivors, diag);
  if (status == UR_OK)
    status = solve_parts(spent, p, &family, sink, diag);
  ur_family_free(&family);
  return status;
}

// Low parts that wait to be solved together.
typedef struct {
  const parts *parts;
  const ur_lattice_sink *sink;
  UR_LIST(uint64_t) lows;
  ur_system_cost *spent;
  ur_diag *diag;
} batch;

static uint64_t increment_of(void *context, size_t member, size_t row) {
  const batch *b = context;
  const parts *p = b->parts;
  return (uint64_t)high_row(p, &p->moving.items[row], b->lows.items[member]).map.increment;
}

static ur_status report_member(void *context, unsigned worker, size_t member, uint64_t high) {
  const batch *b = context;
  ur_u128 x = b->lows.items[member] | (ur_u128)high << b->parts->bits;
  return b->sink->found(b->sink->context, worker, x);
}

static ur_status solve_batch(batch *b) {
  ur_join join = {high_problem(b->parts), b->lows.count, increment_of, report_member, b,
                  b->sink->threads,       b->sink->host};
  ur_lattice_cost cost;
  ur_status status = ur_join_solve(&cost, &join, b->diag);
  b->spent->lattice.dimension = cost.dimension;
  b->spent->lattice.nodes += cost.nodes;
  b->spent->low_parts += (double)b->lows.count;
  b->lows.count = 0;
  return status;
}

static ur_status add_to_batch(void *context, unsigned worker, ur_u128 low) {
  (void)worker;
  batch *b = context;
  if (b->lows.count == MOST_JOINED)
    UR_TRY(solve_batch(b));
  return UR_LIST_PUSH(&b->lows, (uint64_t)low) ? UR_OK : ur_fail_memory(b->diag);
}

static ur_status solve_joined(ur_system_cost *spent, const parts *p, const ur_lattice_sink *sink,
                              ur_diag *diag) {
  batch b = {p, sink, .spent = spent, .diag = diag};
  ur_lattice_cost low_cost;
  ur_lattice_sink each = {add_to_batch, &b, 1, sink->host};
  spent->joined = true;
  ur_status status = solve_low(&low_cost, p, &each, diag);
  if (status == UR_OK)
    status = solve_batch(&b);
  UR_LIST_FREE(&b.lows);
  return status;
}

ur_status ur_split_solve(ur_system_cost *spent, const ur_system *system, unsigned bits,
                         const ur_lattice_sink *sink, ur_diag *diag) {
  double started = ur_seconds();
  *spent = (ur_system_cost){.low_bits = bits};
  parts p;
  ur_status status = UR_OK;
  if (!gather(&p, system, bits))
    status = ur_fail_memory(diag);
  else if (joined_seconds(&p) < one_by_one_seconds(&p))
    status = solve_joined(spent, &p, sink, diag);
  else
    status = solve_one_by_one(spent, &p, sink, diag);
  release(&p);
  spent->lattice.seconds = ur_seconds() - started;
  return status;
}
