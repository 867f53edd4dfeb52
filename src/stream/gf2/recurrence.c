#include "stream/gf2/recurrence.h"

#include "base/hash.h"
#include "stream/gf2/span.h"

// Laps that are run before a jump. Dead bits are then gone, and need no factor in the polynomial.
enum { WARMING_LAPS = 2 };

ur_status ur_recurrence_init(ur_recurrence *it, const ur_lap *lap, ur_diag *diag) {
  size_t length = lap->words.count + 1;
  size_t registers = lap->circuit.register_count;
  size_t size = ur_polynomial_size(lap->bits + 1);
  *it = (ur_recurrence){.lap = lap, .length = length};
  it->vector = calloc(4 * length + registers, sizeof *it->vector);
  uint64_t *words = it->annihilator.words = calloc(3 * size, sizeof *words);
  if (!it->vector || !words)
    return ur_fail_memory(diag);
  it->sum = it->vector + length;
  it->residue = it->sum + length;
  it->weights = it->residue + length;
  it->registers = it->weights + length;
  memcpy(it->registers, lap->circuit.initial, registers * sizeof *it->registers);
  it->annihilator.size = size;
  it->power = (ur_polynomial){words + size, size};
  it->factor = (ur_polynomial){words + 2 * size, size};
  return UR_OK;
}

void ur_recurrence_release(ur_recurrence *it) {
  free(it->vector);
  free(it->annihilator.words);
}

void ur_recurrence_load(ur_recurrence *it, const ur_value *cells) {
  for (size_t i = 0; i + 1 < it->length; i++)
    it->vector[i] = cells[it->lap->words.items[i].address];
  it->vector[it->length - 1] = it->lap->has_offset;
}

void ur_recurrence_store(const ur_recurrence *it, ur_value *cells) {
  for (size_t i = 0; i + 1 < it->length; i++)
    cells[it->lap->words.items[i].address] = it->vector[i];
}

static void copy_words(const ur_recurrence *it, ur_value *out, const ur_value *from) {
  memcpy(out, from, (it->length - 1) * sizeof *out);
}

// One lap of the words in the registers, which came from `start`.
static void run_lap(const ur_recurrence *it, const ur_value *start) {
  ur_circuit_run(&it->lap->circuit, it->registers);
  if (it->lap->has_offset && !start[it->length - 1])
    ur_values_xor(it->registers, it->lap->offset, it->length - 1);
}

void ur_recurrence_run(ur_recurrence *it, size_t laps) {
  copy_words(it, it->registers, it->vector);
  for (size_t i = 0; i < laps; i++)
    run_lap(it, it->vector);
  copy_words(it, it->vector, it->registers);
}

// One polynomial in A, to be applied to a vector.
typedef struct {
  ur_polynomial polynomial;
  ur_value *out;
} product;

// The products share one run through the laps. The first has the highest degree.
static void apply(const ur_recurrence *it, const ur_value *start, const product *products,
                  size_t count) {
  size_t last = it->length - 1;
  size_t degree = ur_polynomial_degree(products->polynomial);
  copy_words(it, it->registers, start);
  for (size_t j = 0; j < count; j++)
    memset(products[j].out, 0, it->length * sizeof *start);
  for (size_t i = 0; i <= degree; i++) {
    if (i)
      run_lap(it, start);
    for (size_t j = 0; j < count; j++) {
      if (!ur_row_bit(products[j].polynomial.words, i))
        continue;
      ur_values_xor(products[j].out, it->registers, last);
      products[j].out[last] ^= start[last];
    }
  }
}

void ur_recurrence_apply_power(ur_recurrence *it) {
  apply(it, it->vector, &(product){it->power, it->sum}, 1);
  memcpy(it->vector, it->sum, it->length * sizeof *it->sum);
}

static bool has_residue(const ur_recurrence *it) {
  for (size_t i = 0; i < it->length; i++)
    if (it->residue[i])
      return true;
  return false;
}

// Multiplies the annihilator by the polynomial of a random parity along the residue's sequence.
// That divides the residue's minimal polynomial, and is usually all of it.
static ur_status extend(ur_recurrence *it, uint64_t round, ur_diag *diag) {
  size_t last = it->length - 1;
  size_t count = 2 * (it->lap->bits + 1 - ur_polynomial_degree(it->annihilator));
  uint64_t *bits = calloc(ur_polynomial_size(count), sizeof *bits);
  if (!bits)
    return ur_fail_memory(diag);
  for (size_t i = 0; i <= last; i++) {
    uint64_t low = ur_hash(ur_hash(ur_hash(0, round + 1), i), 1);
    it->weights[i] = (ur_u128)ur_hash(low, 2) << 64 | low;
  }
  copy_words(it, it->registers, it->residue);
  for (size_t n = count; n--; run_lap(it, it->residue)) {
    ur_value sum = it->residue[last] & it->weights[last];
    for (size_t i = 0; i < last; i++)
      sum ^= it->registers[i] & it->weights[i];
    if (ur_popcount(sum) & 1)
      ur_row_flip(bits, n);
  }
  bool ok = ur_polynomial_of_sequence(it->factor, bits, count) &&
            ur_polynomial_multiply(it->annihilator, it->factor);
  free(bits);
  return ok ? UR_OK : ur_fail_memory(diag);
}

// Gives both the memory and `mine` the longer of their two polynomials.
static void share(ur_lap_memory *memory, ur_polynomial mine) {
  ur_polynomial known = {memory->words, mine.size};
  pthread_mutex_lock(&memory->lock);
  if (ur_polynomial_degree(mine) > ur_polynomial_degree(known))
    memcpy(known.words, mine.words, mine.size * sizeof *mine.words);
  else
    memcpy(mine.words, known.words, mine.size * sizeof *mine.words);
  pthread_mutex_unlock(&memory->lock);
}

// The run that makes the jump also proves that the polynomial annihilates this vector.
ur_status ur_recurrence_advance(ur_recurrence *it, ur_u128 laps, ur_diag *diag) {
  ur_polynomial_set_one(it->annihilator);
  share(it->lap->memory, it->annihilator);
  size_t known = ur_polynomial_degree(it->annihilator);
  if (laps <= WARMING_LAPS + (known ? 2 * known : 4 * it->lap->bits)) {
    ur_recurrence_run(it, (size_t)laps);
    return UR_OK;
  }
  ur_recurrence_run(it, WARMING_LAPS);
  uint64_t round = 0;
  for (;; round++) {
    if (!ur_polynomial_power(it->power, laps - WARMING_LAPS, false, it->annihilator))
      return ur_fail_memory(diag);
    apply(it, it->vector, (product[]){{it->annihilator, it->residue}, {it->power, it->sum}}, 2);
    if (!has_residue(it))
      break;
    UR_TRY(extend(it, round, diag));
  }
  if (round)
    share(it->lap->memory, it->annihilator);
  memcpy(it->vector, it->sum, it->length * sizeof *it->sum);
  return UR_OK;
}

ur_status ur_recurrence_settle(size_t *tail, ur_recurrence *it, ur_diag *diag) {
  ur_polynomial_set_one(it->annihilator);
  memcpy(it->residue, it->vector, it->length * sizeof *it->vector);
  for (uint64_t round = 0; has_residue(it); round++) {
    UR_TRY(extend(it, round, diag));
    apply(it, it->residue, &(product){it->factor, it->sum}, 1);
    memcpy(it->residue, it->sum, it->length * sizeof *it->sum);
  }
  memcpy(it->factor.words, it->annihilator.words, it->factor.size * sizeof(uint64_t));
  share(it->lap->memory, it->factor);
  *tail = ur_polynomial_strip(it->annihilator);
  ur_recurrence_run(it, *tail);
  return UR_OK;
}
