// LLL on the triangle of Gram-Schmidt components, which plane rotations keep up to date.
#include "solve/lattice/reduce.h"

#include "solve/lattice/vector.h"

// A swap must shrink a squared height by this factor.
static const double lovasz = 0.99;

// Reduction cancels about as many bits as the heights differ by; a double can spare this much.
static const double strain_limit = 0x1p26;

// A component this small beside its vector's height does no harm, and may be only rounding.
static const double negligible = 0x1p-20;

// A strain within the limit is undone in far fewer swaps for each pair of vectors.
enum { SWAPS_PER_PAIR = 512 };

// Adds a multiple of the earlier vector j to vector k.
UR_INLINE void add_multiple(ur_basis *basis, unsigned k, double times, unsigned j) {
  ur_basis_vector *vector = &basis->vectors[k];
  const ur_basis_vector *by = &basis->vectors[j];
  ur_vector_add(vector->along, vector->along, times, by->along, j + 1);
  ur_vector_add(vector->at, vector->at, times, by->at, basis->size);
  vector->tag = ur_tag_add(vector->tag, times, by->tag, basis->modulus);
}

// Shortens vector k by a multiple of the earlier vector j.
UR_INLINE bool shorten(ur_basis *basis, unsigned k, unsigned j) {
  ur_basis_vector *vector = &basis->vectors[k];
  const ur_basis_vector *by = &basis->vectors[j];
  double size = fabs(vector->along[j]);
  if (size <= 0.51 * by->along[j] || size <= negligible * vector->along[k])
    return true;
  double times = -rint(vector->along[j] / by->along[j]);
  if (!isfinite(times))
    return false;
  add_multiple(basis, k, times, j);
  return true;
}

// Shortens vector k by each of the first `count`.
UR_INLINE bool shorten_by_all(ur_basis *basis, unsigned k, unsigned count) {
  for (unsigned j = count; j-- > 0;)
    if (!shorten(basis, k, j))
      return false;
  return true;
}

// Exchanges vectors k - 1 and k.
UR_INLINE void swap_down(ur_basis *basis, unsigned k) {
  ur_basis_vector moved = basis->vectors[k];
  basis->vectors[k] = basis->vectors[k - 1];
  basis->vectors[k - 1] = moved;
  double *pair = moved.along + k - 1;
  double height = sqrt(pair[0] * pair[0] + pair[1] * pair[1]);
  double cosine = pair[0] / height;
  double sine = pair[1] / height;
  pair[0] = height;
  pair[1] = 0;
  for (unsigned j = k; j < basis->size; j++) {
    pair = basis->vectors[j].along + k - 1;
    double first = pair[0];
    double second = pair[1];
    pair[0] = cosine * first + sine * second;
    pair[1] = sine * first - cosine * second;
  }
}

// The earliest place, from `earliest` on, where vector k would be lower than what stands there.
UR_INLINE unsigned best_place(const ur_basis *basis, unsigned k, unsigned earliest) {
  const double *along = basis->vectors[k].along;
  double square = along[k] * along[k];
  unsigned place = k;
  for (unsigned j = k; j-- > earliest;) {
    double height = ur_basis_height(basis, j);
    square += along[j] * along[j];
    if (square < lovasz * height * height)
      place = j;
  }
  return place;
}

UR_VECTORISED static bool reduce_range(ur_basis *basis, unsigned first, unsigned end) {
  unsigned swaps_left = SWAPS_PER_PAIR * basis->size * basis->size;
  for (unsigned k = first ? first : 1; k < end;) {
    if (!shorten(basis, k, k - 1))
      return false;
    if (best_place(basis, k, k - 1) == k) {
      if (!shorten_by_all(basis, k, k - 1))
        return false;
      k++;
    } else {
      if (swaps_left-- == 0)
        return false;
      swap_down(basis, k);
      k -= k > 1;
    }
  }
  return true;
}

static bool run_lll(ur_basis *basis) { return reduce_range(basis, 0, basis->size); }

bool ur_reduce_range(ur_basis *basis, unsigned first, unsigned end) {
  return reduce_range(basis, first, end);
}

// Euclid's algorithm on neighbouring multiples, with the matching steps on their vectors.
void ur_reduce_insert(ur_basis *basis, unsigned first, double *times, unsigned count) {
  for (unsigned j = count; j-- > 1;) {
    while (times[j] != 0) {
      double quotient = rint(times[j - 1] / times[j]);
      double rest = times[j - 1] - quotient * times[j];
      if (quotient != 0)
        add_multiple(basis, first + j, quotient, first + j - 1);
      swap_down(basis, first + j);
      times[j - 1] = times[j];
      times[j] = rest;
    }
  }
}

UR_VECTORISED static bool insert_deeply(ur_basis *basis, bool *finished, unsigned swaps) {
  unsigned k = 1;
  for (unsigned made = 0; k < basis->size && made < swaps;) {
    if (!shorten_by_all(basis, k, k))
      return false;
    unsigned place = best_place(basis, k, 0);
    for (; k > place; k--, made++)
      swap_down(basis, k);
    k++;
  }
  *finished = k >= basis->size;
  return true;
}

bool ur_reduce_deeply(ur_basis *basis, bool *finished, unsigned swaps) {
  ur_basis_refresh(basis);
  return insert_deeply(basis, finished, swaps) && run_lll(basis);
}

static double least_height(const ur_basis *basis, unsigned first) {
  double least = INFINITY;
  for (unsigned k = first; k < basis->size; k++)
    if (ur_basis_height(basis, k) < least)
      least = ur_basis_height(basis, k);
  return least;
}

static void rescale_last_axis(ur_basis *basis, double scale) {
  unsigned last = basis->size - 1;
  double factor = scale / basis->axes[last].scale;
  basis->axes[last].scale = scale;
  for (unsigned k = 0; k < basis->size; k++)
    basis->vectors[k].at[last] *= factor;
  ur_basis_refresh(basis);
}

// An axis that dwarfs the basis starts small and grows by steps that doubles can follow.
static bool feed_last_axis(ur_basis *basis, double strain) {
  double goal = basis->axes[basis->size - 1].scale;
  double scale = goal / strain;
  bool reduced = true;
  while (reduced && scale < goal) {
    scale = fmin(scale * strain_limit, goal);
    rescale_last_axis(basis, scale);
    reduced = run_lll(basis);
  }
  basis->axes[basis->size - 1].scale = goal;
  basis->strain = strain_limit;
  return reduced;
}

bool ur_reduce_with(ur_basis *basis, ur_basis_axis axis) {
  ur_basis_extend(basis, NULL, axis);
  double strain = fmax(2, ur_basis_height(basis, 0) / least_height(basis, 1));
  if (!isfinite(strain))
    return false;
  if (strain > strain_limit)
    return feed_last_axis(basis, strain);
  if (basis->strain * strain > strain_limit)
    ur_basis_refresh(basis);
  basis->strain *= strain;
  return run_lll(basis);
}
