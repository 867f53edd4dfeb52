// A state's number is its place in sorted order. Its rank is (number ^ number >> shift) times an
// odd multiplier, modulo 2^bits. The shift is at least half the bits, so doing it again undoes it.
#include "search/states/ranks.h"

#include "base/modular.h"

#define U32 UR_UINT_TYPE(32)

static uint64_t size_of(ur_range range) { return (uint64_t)(range.high - range.low) + 1; }

static ur_scalar type_of(const ur_ranks *ranks, size_t index) {
  return ranks->step->program->cell_types[ranks->step->moving.items[index]];
}

ur_status ur_ranks_init(ur_ranks *ranks, const ur_step *step, bool declared, ur_diag *diag) {
  *ranks = (ur_ranks){.step = step, .count = 1, .multiplier = 1, .inverse = 1};
  ranks->ranges = calloc(step->moving_state + 1, sizeof *ranks->ranges);
  if (!ranks->ranges)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < step->moving_state; i++) {
    uint32_t address = step->moving.items[i];
    ur_range range = ranks->ranges[i] =
        declared ? ur_step_declared_range(step, address) : ur_step_possible_range(step, address);
    if (range.high - range.low >= (UINT64_C(1) << 32) / ranks->count)
      return UR_NO;
    ranks->count *= size_of(range);
  }
  ranks->bits = ur_bit_length(ranks->count - 1);
  if (ranks->bits > UR_SORTED_RANK_BITS) {
    ur_u128 inverse = 0;
    ranks->shift = (ranks->bits + 1) / 2;
    ranks->multiplier = UINT32_C(0x9e3779b1) >> (32 - ranks->bits) | 1;
    ur_mod_inverse(&inverse, ranks->multiplier, UINT64_C(1) << ranks->bits);
    ranks->inverse = (uint32_t)inverse;
  }
  return UR_OK;
}

void ur_ranks_release(ur_ranks *ranks) { free(ranks->ranges); }

static uint32_t fold(const ur_ranks *ranks, uint32_t x) {
  return ranks->shift ? x ^ x >> ranks->shift : x;
}

bool ur_rank_put(ur_value *cells, const ur_ranks *ranks, uint32_t rank) {
  uint64_t number = fold(ranks, rank * ranks->inverse & (uint32_t)ur_mask(ranks->bits));
  if (number >= ranks->count)
    return false;
  for (size_t i = ranks->step->moving_state; i--; number /= size_of(ranks->ranges[i]))
    cells[ranks->step->moving.items[i]] =
        ur_from_key(type_of(ranks, i), ranks->ranges[i].low + number % size_of(ranks->ranges[i]));
  return true;
}

bool ur_rank_of(uint32_t *out, const ur_ranks *ranks, const ur_value *cells) {
  uint64_t number = 0;
  for (size_t i = 0; i < ranks->step->moving_state; i++) {
    ur_u128 key = ur_key(type_of(ranks, i), cells[ranks->step->moving.items[i]]);
    if (!ur_range_has(ranks->ranges[i], key))
      return false;
    number = number * size_of(ranks->ranges[i]) + (uint64_t)(key - ranks->ranges[i].low);
  }
  *out = fold(ranks, (uint32_t)number) * ranks->multiplier & (uint32_t)ur_mask(ranks->bits);
  return true;
}

static ur_term fold_term(ur_graph *graph, const ur_ranks *ranks, ur_term x) {
  if (!ranks->shift)
    return x;
  return ur_term_op(graph, UR_OP_XOR, U32, x, ur_term_with(graph, UR_OP_SHR, x, ranks->shift));
}

static ur_term scale_term(ur_graph *graph, const ur_ranks *ranks, ur_term x, uint32_t factor) {
  return ur_term_with(graph, UR_OP_AND, ur_term_with(graph, UR_OP_MUL, x, factor),
                      ur_mask(ranks->bits));
}

ur_term ur_rank_put_terms(ur_term *cells, ur_graph *graph, const ur_ranks *ranks, ur_term rank) {
  ur_term number = fold_term(graph, ranks, scale_term(graph, ranks, rank, ranks->inverse));
  uint64_t place = 1;
  for (size_t i = ranks->step->moving_state; i--; place *= size_of(ranks->ranges[i])) {
    ur_scalar type = type_of(ranks, i);
    uint64_t size = size_of(ranks->ranges[i]);
    ur_value least = ur_from_key(type, ranks->ranges[i].low);
    if (size == 1) {
      cells[i] = ur_term_constant(graph, type, least);
      continue;
    }
    ur_term digit = ur_term_with(graph, UR_OP_DIV, number, place);
    digit = place * size == ranks->count ? ur_term_with(graph, UR_OP_MIN, digit, size - 1)
                                         : ur_term_with(graph, UR_OP_REM, digit, size);
    cells[i] = ur_term_convert(graph, type, digit);
    if (least)
      cells[i] = ur_term_with(graph, UR_OP_ADD, cells[i], least);
  }
  return ur_term_within(graph, number, (ur_range){0, ranks->count - 1});
}

ur_term ur_rank_of_terms(ur_term *out, ur_graph *graph, const ur_ranks *ranks,
                         const ur_term *cells) {
  ur_term number = ur_term_constant(graph, U32, 0), inside = UR_TRUE;
  for (size_t i = 0; i < ranks->step->moving_state; i++) {
    ur_scalar type = type_of(ranks, i);
    ur_range range = ranks->ranges[i];
    ur_value least = (uint32_t)ur_as_integer(type, ur_from_key(type, range.low));
    ur_term digit = ur_term_with(graph, UR_OP_SUB, ur_term_convert(graph, U32, cells[i]), least);
    number = ur_term_with(graph, UR_OP_MUL, number, (uint32_t)size_of(range));
    number = ur_term_op(graph, UR_OP_ADD, U32, number, digit);
    inside = ur_term_and(graph, inside, ur_term_within(graph, cells[i], range));
  }
  *out = scale_term(graph, ranks, fold_term(graph, ranks, number), ranks->multiplier);
  return inside;
}
