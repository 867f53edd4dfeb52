// Finds each cell's modulus, and the range in which its multiply-add holds.
#include "lang/cells.h"
#include "stream/affine.h"
#include "stream/linear.h"

enum { MAX_GUESSES = 8 }; // Moduli for whose ranges one cell is traced again.

static bool range_within(ur_range inner, ur_range outer) {
  return outer.low <= inner.low && inner.high <= outer.high;
}

static bool read_map(ur_affine_cell *cell, ur_range *results, const ur_step_terms *terms,
                     size_t index) {
  ur_linear *linear;
  if (ur_linear_new(&linear, &terms->graph, terms->before[index], cell->modulus, NULL) != UR_OK)
    return false;
  bool found = ur_linear_form(&cell->map, linear, terms->after[index]);
  *results = ur_linear_range(linear, terms->after[index]);
  ur_linear_free(linear);
  return found;
}

// From 0 where that holds the results, and otherwise from the least of them.
static ur_range choose_window(const ur_affine_cell *cell, ur_range results) {
  ur_u128 span = cell->modulus - 1;
  ur_u128 zero = ur_key(cell->type, 0);
  ur_u128 first = results.low >= zero && results.high - zero <= span ? zero : results.low;
  ur_u128 last_first = ur_mask(cell->type.bits) - span;
  first = first < last_first ? first : last_first;
  return (ur_range){first, first + span};
}

static bool read_closed(ur_affine_cell *cell, const ur_step_terms *terms, size_t index) {
  ur_range results;
  if (!ur_linear_modulus(&cell->modulus, &terms->graph, terms->before[index],
                         terms->after[index]) ||
      !read_map(cell, &results, terms, index) || !range_within(results, cell->domain))
    return false;
  cell->window = choose_window(cell, results);
  return true;
}

// A product by a unit never takes 1..m-1 to a multiple of m, though its range may hold 0 and m.
static bool read_nonzero(ur_affine_cell *cell, const ur_step_terms *terms, size_t index,
                         ur_u128 modulus) {
  ur_u128 zero = ur_key(cell->type, 0);
  ur_range nonzero = {zero + 1, zero + modulus - 1};
  ur_range results;
  cell->modulus = modulus;
  if (!range_within(nonzero, cell->domain) || !read_map(cell, &results, terms, index) ||
      results.low < zero || results.high - zero > modulus || cell->map.increment ||
      ur_gcd(cell->map.multiplier, modulus) != 1)
    return false;
  cell->domain = nonzero;
  cell->window = choose_window(cell, nonzero);
  return true;
}

// Traces the step with one cell in `range`. `guess`, unless it is 0, is the modulus to find.
static ur_status try_range(ur_affine_cell *cell, const ur_step *step, ur_range *ranges,
                           size_t index, ur_range range, ur_u128 guess, ur_diag *diag) {
  if (!range_within(range, ur_step_possible_range(step, cell->address)))
    return UR_NO;
  ranges[index] = cell->domain = range;
  ur_step_terms terms;
  ur_status status = ur_step_trace(&terms, step, ranges, diag);
  // Until the last cell has its range, an error may be another cell's doing.
  if (status == UR_OK && !terms.always_ends && index + 1 == step->moving.count)
    status = UR_NO;
  if (status == UR_OK &&
      !(read_closed(cell, &terms, index) && (!guess || cell->modulus == guess)) &&
      !(guess && read_nonzero(cell, &terms, index, guess)))
    status = UR_NO;
  ur_step_terms_release(&terms);
  ranges[index] = cell->domain;
  return status;
}

// Code such as `int a = a * 171 % 30269` is affine only while nothing overflows or is negative.
static ur_status find_range(ur_affine_cell *cell, const ur_step *step, ur_range *ranges,
                            size_t index, const ur_step_terms *whole, ur_diag *diag) {
  ur_status status = UR_NO;
  if (index > 0 && !whole->always_ends) // The ranges of the cells before it may be enough.
    status = try_range(cell, step, ranges, index, ranges[index], 0, diag);
  if (status == UR_NO && ur_cell_variable(step->program, cell->address)->has_range)
    status =
        try_range(cell, step, ranges, index, ur_step_declared_range(step, cell->address), 0, diag);
  ur_u128 moduli[UR_MAX_MODULI];
  size_t count = ur_linear_moduli(moduli, &whole->graph, whole->after[index]);
  ur_u128 zero = ur_key(cell->type, 0);
  unsigned guesses = 0;
  for (size_t i = 0; i < count && status == UR_NO && guesses < MAX_GUESSES; i++) {
    if (moduli[i] - 1 > ur_mask(cell->type.bits) - zero)
      continue;
    guesses++;
    ur_u128 last = zero + moduli[i] - 1;
    const ur_range tries[] = {{zero, last}, {zero + 1, last + 1}, {zero + 1, last}};
    for (size_t j = 0; j < UR_COUNT_OF(tries) && status == UR_NO; j++)
      if (tries[j].low <= tries[j].high)
        status = try_range(cell, step, ranges, index, tries[j], moduli[i], diag);
  }
  return status;
}

// Each cell is read under ranges for the others that hold their final domains, and the last trace
// shows that the step ends.
static ur_status read_cells(ur_affine_cell *cells, const ur_step *step, const ur_step_terms *whole,
                            ur_diag *diag) {
  size_t count = step->moving.count;
  ur_range ranges[UR_MAX_AFFINE_CELLS];
  for (size_t i = 0; i < count; i++) {
    uint32_t address = step->moving.items[i];
    ranges[i] = ur_step_possible_range(step, address);
    cells[i] = (ur_affine_cell){
        .address = address, .type = step->program->cell_types[address], .domain = ranges[i]};
    if (cells[i].type.kind == UR_FLOAT)
      return UR_NO;
  }
  for (size_t i = 0; i < count; i++)
    if ((!whole->always_ends && i + 1 == count) || !read_closed(&cells[i], whole, i))
      UR_TRY(find_range(&cells[i], step, ranges, i, whole, diag));
  return count || whole->always_ends ? UR_OK : UR_NO;
}

ur_status ur_affine_read(void **shape, const ur_step *step, ur_diag *diag) {
  if (!step->is_traced || step->moving.count > UR_MAX_AFFINE_CELLS)
    return UR_NO;
  ur_affine_shape *affine = malloc(sizeof *affine + step->moving.count * sizeof *affine->cells);
  if (!affine)
    return ur_fail_memory(diag);
  affine->step = step;
  ur_step_terms whole;
  ur_status status = ur_step_trace(&whole, step, NULL, diag);
  if (status == UR_OK)
    status = read_cells(affine->cells, step, &whole, diag);
  ur_step_terms_release(&whole);
  if (status == UR_OK)
    *shape = affine;
  else
    free(affine);
  return status;
}
