#include "solve/lattice/join.h"

#include <stdlib.h>

#include "solve/lattice/reduce.h"
#include "solve/lattice/rows.h"
#include "solve/lattice/vector.h"

enum { BLOCK = 512, CELL_BITS = 5, CELLS = 1 << CELL_BITS, CHUNK = 4096 };
enum { MOST_AXES = 16, MOST_TABLES = 16, TABLE_GROUP = 4 };

// A bit for each member of a block.
typedef struct {
  ur_quad_bits half[2];
} bitset;

// Each member's box lies to one side of the middle along each axis. In a set of sides, bit k is for
// above along axis k, and bit MOST_AXES + k for below.
typedef uint32_t sides;

typedef struct {
  uint64_t origin; // What it adds to a point to get its x.
  uint32_t number;
  sides lies;
} member;

// Points that wait to be tested.
typedef struct {
  uint16_t offsets[CHUNK][MOST_TABLES]; // In bytes, of its bitsets among those of a block.
  uint64_t x[CHUNK];
  sides needs[CHUNK];
  uint16_t picked[CHUNK];
  unsigned count;
} chunk;

typedef struct {
  const ur_join *join;
  const ur_lattice_row *rows;
  uint64_t mask;
  unsigned axes, tables; // The first rows make the lattice, and the next have tables.
  unsigned cell_shift;
  int64_t least[MOST_AXES], most[MOST_AXES]; // How far any member's box is from the middle.
  member *members;                           // Those that lie alike are together.
  size_t blocks;
  sides *block_lies;
  bitset *bitsets; // For each block, table and cell.
  chunk *chunks;   // For each thread.
} joiner;

// Enough tables that few points get past them in any block, if there are the rows.
static unsigned count_tables(double *passing, const ur_lattice_problem *shape, unsigned axes) {
  unsigned tables = 0;
  for (*passing = 1; tables<MOST_TABLES && * passing * BLOCK> 0.02;)
    for (unsigned end = tables + TABLE_GROUP; tables < end; tables++)
      if (axes + tables < shape->row_count)
        *passing *= fmin(1, ur_row_share(&shape->rows[axes + tables], shape->modulus) + 1. / CELLS);
  return tables;
}

// The times are fitted to runs on one core of an AMD EPYC with AVX2.
ur_lattice_cost ur_join_estimate(const ur_lattice_problem *shape, double members) {
  ur_lattice_cost best = {.seconds = INFINITY};
  ur_u128 m = shape->modulus;
  if (!ur_is_power_of_two(m) || m < 1 << 8 || m > (ur_u128)1 << 62)
    return best;
  double blocks = ceil(members / BLOCK);
  double in_box = (double)m;
  for (unsigned axes = 1; axes <= MOST_AXES && axes <= shape->row_count; axes++) {
    in_box *= ur_row_share(&shape->rows[axes - 1], m);
    double spread = 0.85 * sqrt(axes) * pow(in_box, -1.0 / axes);
    double points = in_box * pow(1 + spread, axes);
    double tested = pow((1 + spread / 2) / (1 + spread), fmin(axes, fmax(0, log2(blocks) - 1.5)));
    double passing = 1;
    unsigned tables = count_tables(&passing, shape, axes);
    double per_block = 0.6e-9 + tested * (1e-9 + tables * 0.4e-9 + BLOCK * passing * 40e-9);
    double seconds = 1e-4 + members * 0.5e-6 + points * (40e-9 + blocks * per_block);
    if (seconds < best.seconds)
      best = (ur_lattice_cost){axes, points, .seconds = seconds};
  }
  return best;
}

static uint64_t value_at(const joiner *j, size_t number, size_t row, uint64_t x) {
  uint64_t increment = j->join->increment(j->join->context, number, row);
  return ((uint64_t)j->rows[row].map.multiplier * x + increment) & j->mask;
}

static int64_t from_middle(const joiner *j, size_t number, unsigned axis, uint64_t x) {
  uint64_t half = j->mask / 2 + 1;
  uint64_t value = value_at(j, number, axis, x) - (uint64_t)j->rows[axis].slack / 2;
  return (int64_t)((value + half) & j->mask) - (int64_t)half;
}

// Babai's nearest plane. Rounding can only cost time, since the result is measured exactly.
static member place_member(joiner *j, const ur_basis *basis, uint32_t number) {
  double offset[MOST_AXES] = {0};
  double along[MOST_AXES] = {0};
  for (unsigned i = 0; i < j->axes; i++)
    offset[i] = (double)from_middle(j, number, i, 0) * basis->axes[i].scale;
  for (unsigned k = 0; k < j->axes; k++)
    along[k] = ur_vector_dot(offset, ur_basis_direction(basis, k), j->axes);
  member placed = {0, number, 0};
  for (unsigned k = j->axes; k-- > 0;) {
    const ur_basis_vector *vector = &basis->vectors[k];
    double ratio = -along[k] / vector->along[k];
    int64_t times = fabs(ratio) < 0x1p62 ? (int64_t)(ratio + copysign(0.5, ratio)) : 0;
    ur_vector_add(along, along, (double)times, vector->along, k);
    placed.origin += (uint64_t)times * (uint64_t)vector->tag;
  }
  for (unsigned i = 0; i < j->axes; i++) {
    int64_t miss = from_middle(j, number, i, placed.origin);
    j->least[i] = miss < j->least[i] ? miss : j->least[i];
    j->most[i] = miss > j->most[i] ? miss : j->most[i];
    placed.lies |= 1U << (miss > 0 ? i : MOST_AXES + i);
  }
  return placed;
}

// The place in a Gray code, where neighbours differ along one axis only.
static unsigned rank_of(sides lies) {
  unsigned rank = lies & ((1U << MOST_AXES) - 1);
  for (unsigned step = 1; step < MOST_AXES; step *= 2)
    rank ^= rank >> step;
  return rank;
}

// A counting sort. False when memory runs out.
static bool place_members(joiner *j, const ur_basis *basis) {
  size_t count = j->join->members;
  size_t ranks = (size_t)1 << j->axes;
  member *placed = malloc(count * sizeof *placed);
  size_t *starts = calloc(ranks + 1, sizeof *starts);
  bool allocated = placed && starts;
  for (uint32_t i = 0; allocated && i < count; i++) {
    placed[i] = place_member(j, basis, i);
    starts[rank_of(placed[i].lies) + 1]++;
  }
  for (size_t rank = 1; allocated && rank < ranks; rank++)
    starts[rank] += starts[rank - 1];
  for (size_t i = 0; allocated && i < count; i++)
    j->members[starts[rank_of(placed[i].lies)]++] = placed[i];
  free(placed);
  free(starts);
  return allocated;
}

static ur_status line_up(joiner *j, ur_diag *diag) {
  ur_basis basis;
  ur_status status =
      ur_basis_init(&basis, j->join->shape.modulus, j->axes) ? UR_OK : ur_fail_memory(diag);
  for (unsigned i = 0; status == UR_OK && i < j->axes; i++) {
    ur_basis_axis axis = {j->rows[i].map.multiplier, 1 / ((double)j->rows[i].slack + 1), 0, i};
    if (!ur_reduce_with(&basis, axis))
      status = ur_reduce_exactly(&basis, diag);
  }
  if (status == UR_OK) {
    ur_basis_refresh(&basis);
    status = place_members(j, &basis) ? UR_OK : ur_fail_memory(diag);
  }
  ur_basis_free(&basis);
  return status;
}

// Sets the member's bit in each cell that holds a value which satisfies the table's row.
static void enter_member(joiner *j, size_t place, unsigned table) {
  size_t row = j->axes + table;
  uint64_t first = 0;
  uint64_t last = j->mask;
  if (row < j->join->shape.row_count) {
    first = -value_at(j, j->members[place].number, row, j->members[place].origin) & j->mask;
    last = first + (uint64_t)j->rows[row].slack;
  }
  bitset *cells = j->bitsets + (place / BLOCK * j->tables + table) * CELLS;
  for (uint64_t cell = first >> j->cell_shift; cell <= last >> j->cell_shift; cell++)
    cells[cell % CELLS].half[place / 256 % 2][place / 64 % 4] |= (uint64_t)1 << place % 64;
}

// The rows that have had no test come first.
static ur_status confirm(const joiner *j, unsigned worker, const member *one, uint64_t point) {
  uint64_t x = (one->origin + point) & j->mask;
  size_t count = j->join->shape.row_count;
  size_t row = j->axes + j->tables < count ? j->axes + j->tables : 0;
  for (size_t left = count; left > 0; left--, row = row + 1 < count ? row + 1 : 0)
    if (value_at(j, one->number, row, x) > j->rows[row].slack)
      return UR_OK;
  return j->join->found(j->join->context, worker, one->number, x);
}

static ur_status confirm_all(const joiner *j, unsigned worker, size_t block, const bitset *passed,
                             uint64_t point) {
  for (size_t word = 0; word < BLOCK / 64; word++)
    for (uint64_t bits = passed->half[word / 4][word % 4]; bits; bits &= bits - 1) {
      size_t place = block * BLOCK + word * 64 + (size_t)__builtin_ctzll(bits);
      UR_TRY(confirm(j, worker, &j->members[place], point));
    }
  return UR_OK;
}

UR_INLINE ur_status test_points(const joiner *j, unsigned worker, size_t block, unsigned count,
                                unsigned tables) {
  const chunk *points = &j->chunks[worker];
  const char *bitsets = (const char *)(j->bitsets + block * tables * CELLS);
  for (unsigned i = 0; i < count; i++) {
    const uint16_t *offsets = points->offsets[points->picked[i]];
    ur_quad_bits low = ~(ur_quad_bits){0};
    ur_quad_bits high = low;
#pragma GCC unroll 16
    for (unsigned table = 0; table < tables; table++) {
      low &= ((const bitset *)(bitsets + offsets[table]))->half[0];
      high &= ((const bitset *)(bitsets + offsets[table]))->half[1];
    }
    ur_quad_bits any = low | high;
    any |= (ur_quad_bits){any[2], any[3], any[0], any[1]};
    if (__builtin_expect((any[0] | any[1]) != 0, 0))
      UR_TRY(confirm_all(j, worker, block, &(bitset){{low, high}}, points->x[points->picked[i]]));
  }
  return UR_OK;
}

UR_VECTORISED static ur_status test_block(const joiner *j, unsigned worker, size_t block) {
  chunk *points = &j->chunks[worker];
  sides lacks = ~j->block_lies[block];
  unsigned count = 0;
  for (unsigned i = 0, end = points->count; i < end; i++) {
    points->picked[count] = (uint16_t)i;
    count += (points->needs[i] & lacks) == 0;
  }
  switch (j->tables) { // So that the compiler can unroll.
  case 4: return test_points(j, worker, block, count, 4);
  case 8: return test_points(j, worker, block, count, 8);
  case 12: return test_points(j, worker, block, count, 12);
  default: return test_points(j, worker, block, count, MOST_TABLES);
  }
}

static ur_status test_chunk(const joiner *j, unsigned worker) {
  for (size_t block = 0; block < j->blocks && j->chunks[worker].count; block++)
    UR_TRY(test_block(j, worker, block));
  j->chunks[worker].count = 0;
  return UR_OK;
}

// The row that a point satisfies if it does for any member.
static ur_lattice_row widened_row(const joiner *j, unsigned axis) {
  uint64_t slack = (uint64_t)j->rows[axis].slack;
  uint64_t wide = slack + (uint64_t)(j->most[axis] - j->least[axis]);
  return (ur_lattice_row){
      {j->rows[axis].map.multiplier, (slack / 2 + (uint64_t)j->most[axis]) & j->mask},
      wide < j->mask ? wide : j->mask};
}

static ur_status add_point(void *context, unsigned worker, ur_u128 x) {
  const joiner *j = context;
  chunk *points = &j->chunks[worker];
  unsigned at = points->count++;
  points->x[at] = (uint64_t)x;
  sides needs = 0;
  for (unsigned i = 0; i < j->axes; i++) {
    ur_lattice_row row = widened_row(j, i);
    int64_t value = (int64_t)((row.map.multiplier * x + row.map.increment) & j->mask) - j->most[i];
    sides side = (sides)(value < 0) | (sides)(value > (int64_t)j->rows[i].slack) << MOST_AXES;
    needs |= row.slack < j->mask ? side << i : 0;
  }
  points->needs[at] = needs;
  for (size_t table = 0, row = j->axes; table < j->tables; table++, row++) {
    uint64_t value =
        row < j->join->shape.row_count ? (uint64_t)(j->rows[row].map.multiplier * x) : 0;
    size_t cell = (value & j->mask) >> j->cell_shift;
    points->offsets[at][table] = (uint16_t)((table * CELLS + cell) * sizeof(bitset));
  }
  return points->count == CHUNK ? test_chunk(j, worker) : UR_OK;
}

static ur_status run(ur_lattice_cost *spent, joiner *j, ur_diag *diag) {
  const ur_join *join = j->join;
  UR_TRY(line_up(j, diag));
  memset(j->bitsets, 0, j->blocks * j->tables * CELLS * sizeof(bitset));
  for (size_t place = 0; place < join->members; place++) {
    j->block_lies[place / BLOCK] |= j->members[place].lies;
    for (unsigned table = 0; table < j->tables; table++)
      enter_member(j, place, table);
  }
  ur_lattice_row rows[MOST_AXES];
  for (unsigned i = 0; i < j->axes; i++)
    rows[i] = widened_row(j, i);
  ur_lattice_problem box = {join->shape.modulus, rows, j->axes};
  ur_lattice_sink sink = {add_point, j, join->threads, join->host};
  UR_TRY(ur_lattice_solve(spent, &box, &sink, diag));
  for (unsigned worker = 0; worker < join->threads; worker++)
    UR_TRY(test_chunk(j, worker));
  return UR_OK;
}

ur_status ur_join_solve(ur_lattice_cost *spent, const ur_join *join, ur_diag *diag) {
  *spent = (ur_lattice_cost){0};
  if (join->members == 0)
    return UR_OK;
  joiner j = {join, join->shape.rows, .mask = (uint64_t)(join->shape.modulus - 1)};
  double passing = 1;
  j.axes = ur_join_estimate(&join->shape, (double)join->members).dimension;
  j.tables = count_tables(&passing, &join->shape, j.axes);
  j.cell_shift = ur_bit_length(j.mask) - CELL_BITS;
  j.blocks = (join->members + BLOCK - 1) / BLOCK;
  j.members = calloc(join->members, sizeof *j.members);
  j.block_lies = calloc(j.blocks, sizeof *j.block_lies);
  j.bitsets = aligned_alloc(sizeof(bitset), j.blocks * j.tables * CELLS * sizeof(bitset));
  j.chunks = calloc(join->threads, sizeof *j.chunks);
  bool allocated = j.members && j.block_lies && j.bitsets && j.chunks;
  ur_status status = allocated ? run(spent, &j, diag) : ur_fail_memory(diag);
  free(j.members);
  free(j.block_lies);
  free(j.bitsets);
  free(j.chunks);
  return status;
}
