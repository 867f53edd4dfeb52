#include "solve/lattice/separate.h"

#include <stdlib.h>

enum { ROUNDS = 32 };

// Steps overshoot, which speeds them up; any factor below 2 converges.
static const double overshoot = 1.9;

static double *projector(const ur_separator *separator, unsigned k) {
  return separator->projectors + (size_t)k * separator->size * separator->room;
}

bool ur_separator_init(ur_separator *out, const ur_basis *basis, double error) {
  unsigned n = basis->size;
  size_t room = ur_vector_room(n);
  size_t matrix_bytes = n * room * sizeof(double);
  *out = (ur_separator){n, room, error, ur_basis_direction(basis, 0),
                        aligned_alloc(sizeof(ur_quad), (n + 1) * matrix_bytes)};
  if (!out->projectors)
    return false;
  memset(projector(out, n), 0, matrix_bytes);
  for (unsigned k = n; k-- > 0;) {
    const double *direction = ur_basis_direction(basis, k);
    for (unsigned i = 0; i < n; i++)
      ur_vector_add(projector(out, k) + i * room, projector(out, k + 1) + i * room, direction[i],
                    direction, n);
  }
  return true;
}

void ur_separator_free(ur_separator *separator) { free(separator->projectors); }

// Stores how far each coordinate lies outside the cube, and gives a bit for each that does.
UR_INLINE uint64_t find_excess(double *excess, const double *point, unsigned n) {
  ur_quad_bits outside = {0};
  ur_quad_bits bit = {1, 2, 4, 8};
  for (unsigned i = 0; i < n; i += 4, bit <<= 4) {
    ur_quad here = *(const ur_quad *)(point + i);
    ur_quad beyond = UR_QUAD_ABS(here) - 0.5;
    ur_quad_bits is_outside = (ur_quad_bits)(beyond > 0);
    ur_quad_bits sign = (ur_quad_bits)here & ~UR_MAGNITUDE_BITS;
    *(ur_quad *)(excess + i) = (ur_quad)(((ur_quad_bits)beyond | sign) & is_outside);
    outside |= bit & is_outside;
  }
  return (uint64_t)(outside[0] | outside[1] | outside[2] | outside[3]);
}

UR_VECTORISED static double find_separation(const ur_separator *separator, double *proof,
                                            double *point, const double *fixed, unsigned k) {
  unsigned n = separator->size;
  size_t room = separator->room;
  const double *matrix = projector(separator, k);
  _Alignas(32) double excess[UR_BASIS_LIMIT];
  for (unsigned round = 0; round < ROUNDS; round++) {
    uint64_t outside = find_excess(excess, point, n);
    if (!outside)
      return 0;
    double total = 0;
    const double *sum = projector(separator, n); // Zeros.
    for (; outside; outside &= outside - 1, sum = proof) {
      int i = __builtin_ctzll(outside);
      ur_vector_add(proof, sum, excess[i], matrix + i * room, n);
      total += fabs(excess[i]);
    }
    ur_quad gaps = {0};
    for (unsigned i = 0; i < n; i += 4) {
      ur_quad y = *(const ur_quad *)(proof + i);
      gaps += y * *(const ur_quad *)(fixed + i) - 0.5 * UR_QUAD_ABS(y);
      *(ur_quad *)(point + i) -= overshoot * (*(const ur_quad *)(excess + i) - y);
    }
    double gap = UR_QUAD_SUM(gaps) - 4 * separator->error * total;
    if (gap > 0)
      return gap;
  }
  return 0;
}

double ur_separate(const ur_separator *separator, double *proof, double *point, const double *fixed,
                   unsigned k) {
  return find_separation(separator, proof, point, fixed, k);
}

// A line misses the cube when it leaves one pair of faces before it has entered another. The proof
// weighs those two coordinates so that the line's direction cancels.
double ur_separate_line(const ur_separator *separator, double *proof, const double *fixed) {
  const double *slope = separator->first_direction;
  double half = 0.5 + 2 * separator->error;
  double enters = -INFINITY;
  double leaves = INFINITY;
  unsigned last_in = 0;
  unsigned first_out = 0;
  memset(proof, 0, separator->room * sizeof *proof);
  for (unsigned i = 0; i < separator->size; i++) {
    if (slope[i] == 0 && fabs(fixed[i]) > half) {
      proof[i] = copysign(1, fixed[i]);
      return fabs(fixed[i]) - half;
    }
    if (slope[i] == 0)
      continue;
    double middle = -fixed[i] / slope[i];
    double reach = half / fabs(slope[i]);
    if (middle - reach > enters) {
      enters = middle - reach;
      last_in = i;
    }
    if (middle + reach < leaves) {
      leaves = middle + reach;
      first_out = i;
    }
  }
  if (enters <= leaves)
    return 0;
  proof[last_in] = -1 / slope[last_in];
  proof[first_out] = 1 / slope[first_out];
  return enters - leaves;
}
