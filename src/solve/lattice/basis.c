#include "solve/lattice/basis.h"

#include <stdlib.h>

#include "solve/lattice/vector.h"

bool ur_basis_init(ur_basis *basis, ur_u128 modulus, unsigned capacity) {
  basis->modulus = modulus;
  basis->capacity = capacity;
  basis->stride = ur_vector_room(capacity) | 4; // No power of two, which would crowd the cache.
  ur_basis_clear(basis);
  size_t stride = basis->stride;
  basis->directions = aligned_alloc(sizeof(ur_quad), (3 * capacity + 1) * stride * sizeof(double));
  if (!basis->directions)
    return false;
  for (unsigned k = 0; k < capacity; k++) {
    basis->vectors[k].at = basis->directions + (capacity + 2 * k) * stride;
    basis->vectors[k].along = basis->vectors[k].at + stride;
  }
  return true;
}

void ur_basis_free(ur_basis *basis) { free(basis->directions); }

void ur_basis_clear(ur_basis *basis) {
  basis->size = 0;
  basis->lifts = basis->modulus;
  basis->lift_step = 1;
  basis->strain = 1;
}

void ur_basis_copy(ur_basis *to, const ur_basis *from) {
  to->size = from->size;
  to->lifts = from->lifts;
  to->lift_step = from->lift_step;
  to->strain = from->strain;
  for (unsigned k = 0; k < from->size; k++) {
    to->axes[k] = from->axes[k];
    to->vectors[k].tag = from->vectors[k].tag;
    memcpy(to->vectors[k].at, from->vectors[k].at, 2 * sizeof(double) * from->stride);
  }
}

ur_u128 ur_tag_add_wide(ur_u128 tag, double times, ur_u128 other, ur_u128 m) {
  double size = fabs(times);
  while (size >= 0x1p63) { // Such a double is a multiple of 2^10.
    size *= 0x1p-10;
    other = ur_mod_mul(other, ur_mod(1 << 10, m), m);
  }
  if (size != 1)
    other = ur_mod_mul(other, ur_mod((uint64_t)size, m), m);
  return times < 0 ? ur_mod_sub(tag, other, m) : ur_mod_add(tag, other, m);
}

// Converting 128 bits is a slow library call.
static double as_double(ur_u128 value) {
  return value >> 63 ? (double)value : (double)(int64_t)value;
}

// The residue of least magnitude.
static double centred(ur_u128 residue, ur_u128 m) {
  ur_u128 below = m - residue;
  bool negative = residue != 0 && below < residue;
  return as_double(negative ? below : residue) * (1 - 2 * negative);
}

// For a divisor of `whole`, where 0 stands for 2^128.
static ur_u128 quotient(ur_u128 whole, ur_u128 divisor) { return (whole - divisor) / divisor + 1; }

// The lifts of a point differ only in the new coordinate. Gives the least step that they and m
// make there, with its tag, and leaves as lifts those that the new row cannot tell apart.
static ur_u128 separate_lifts(ur_basis *basis, ur_u128 *tag, ur_u128 multiplier) {
  ur_u128 rest = ur_mod(multiplier, basis->lifts);
  *tag = 0;
  if (rest == 0)
    return basis->modulus;
  ur_u128 shared = ur_gcd(rest, basis->lifts);
  ur_u128 told_apart = quotient(basis->lifts, shared);
  ur_u128 inverse = 0;
  (void)ur_mod_inverse(&inverse, rest / shared, told_apart); // Coprime by construction.
  ur_u128 spacing = basis->lift_step * shared;
  *tag = inverse * basis->lift_step;
  basis->lifts = shared;
  basis->lift_step *= told_apart;
  return spacing;
}

void ur_basis_extend(ur_basis *basis, ur_u128 *exact, ur_basis_axis axis) {
  ur_u128 m = basis->modulus;
  unsigned n = basis->size++;
  ur_basis_vector first = basis->vectors[n];
  ur_u128 spacing = separate_lifts(basis, &first.tag, axis.multiplier);
  axis.spacing = ur_modulus_size(spacing);
  basis->axes[n] = axis;

  // The new vector lies along the new axis, so with it first the old heights stay as they are.
  for (unsigned k = n; k > 0; k--) {
    ur_basis_vector vector = basis->vectors[k - 1];
    ur_u128 value = ur_mod_mul(axis.multiplier, vector.tag, m);
    if (spacing != m) {
      vector.tag = ur_mod_sub(vector.tag, ur_mod_mul(value / spacing, first.tag, m), m);
      value %= spacing;
    }
    memmove(vector.along + 1, vector.along, k * sizeof(double));
    vector.at[n] = vector.along[0] = as_double(value) * axis.scale;
    basis->vectors[k] = vector;
    if (exact)
      exact[k] = value;
  }
  memset(first.at, 0, 2 * sizeof(double) * basis->stride);
  first.at[n] = first.along[0] = axis.spacing * axis.scale;
  basis->vectors[0] = first;
  if (exact)
    exact[0] = spacing;
}

UR_INLINE double coordinate(double least, double period, double guess) {
  return least + rint((guess - least) / period) * period;
}

double ur_basis_coordinate(const ur_basis *basis, unsigned axis, ur_u128 residue, double guess) {
  double scale = basis->axes[axis].scale;
  return coordinate(centred(residue, basis->modulus) * scale,
                    ur_modulus_size(basis->modulus) * scale, guess);
}

UR_INLINE void project(const ur_basis *basis, double *vector, double *along, unsigned count) {
  for (unsigned j = 0; j < count; j++) {
    const double *direction = ur_basis_direction(basis, j);
    along[j] = ur_vector_dot(vector, direction, basis->size);
    ur_vector_add(vector, vector, -along[j], direction, basis->size);
  }
}

void ur_basis_project(const ur_basis *basis, double *vector, double *along, unsigned count) {
  project(basis, vector, along, count);
}

// Modified Gram-Schmidt, a direction at a time, so that the inner steps are independent.
UR_INLINE void orthogonalise(ur_basis *basis) {
  unsigned n = basis->size;
  size_t stride = basis->stride;
  for (unsigned k = 0; k < n; k++)
    memcpy(basis->directions + k * stride, basis->vectors[k].at, stride * sizeof(double));
  for (unsigned j = 0; j < n; j++) {
    double *direction = basis->directions + j * stride;
    double height = ur_vector_length(direction, n);
    basis->vectors[j].along[j] = height;
    for (unsigned i = 0; i < n; i += 4)
      *(ur_quad *)(direction + i) /= height;
    for (unsigned k = j + 1; k < n; k++)
      basis->vectors[k].along[j] = ur_vector_dot(basis->directions + k * stride, direction, n);
    for (unsigned k = j + 1; k < n; k++) {
      double *later = basis->directions + k * stride;
      ur_vector_add(later, later, -basis->vectors[k].along[j], direction, n);
    }
  }
}

UR_VECTORISED static void refresh_basis(ur_basis *basis) {
  ur_u128 m = basis->modulus;
  double whole = ur_modulus_size(m);
  for (unsigned k = 0; k < basis->size; k++) {
    ur_basis_vector *vector = &basis->vectors[k];
    for (unsigned i = 0; i < basis->size; i++) {
      const ur_basis_axis *axis = &basis->axes[i];
      double least = centred(ur_mod_mul(axis->multiplier, vector->tag, m), m);
      vector->at[i] = coordinate(least * axis->scale, whole * axis->scale, vector->at[i]);
    }
  }
  orthogonalise(basis);
  basis->strain = 1;
}

void ur_basis_refresh(ur_basis *basis) { refresh_basis(basis); }

// Refreshed vectors are in the lattice whatever rounding did before, so their determinant is a
// whole multiple of the lattice's. Rough arithmetic can tell whether the multiple is 1.
static bool has_whole_lattice(const ur_basis *basis) {
  double bits = 0;
  for (unsigned k = 0; k < basis->size; k++)
    bits += log2(ur_basis_height(basis, k) / (basis->axes[k].spacing * basis->axes[k].scale));
  return fabs(bits) < 0.01;
}

// The length of the dual vector: row k of the inverse of the triangle of `along`s.
static double dual_length(const ur_basis *basis, unsigned k) {
  double row[UR_BASIS_LIMIT];
  memset(row, 0, ur_vector_room(basis->size) * sizeof(double));
  row[k] = 1 / ur_basis_height(basis, k);
  for (unsigned j = k + 1; j < basis->size; j++)
    row[j] = -ur_vector_dot(row, basis->vectors[j].along, j) / ur_basis_height(basis, j);
  return ur_vector_length(row, basis->size);
}

double ur_basis_condition(const ur_basis *basis) {
  if (!has_whole_lattice(basis))
    return INFINITY;
  double sum = 0;
  for (unsigned k = 0; k < basis->size; k++)
    sum += ur_vector_length(basis->vectors[k].at, basis->size) * dual_length(basis, k);
  return sum;
}
