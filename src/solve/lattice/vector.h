// Short vectors of doubles, four at a time. Each has room for a whole number of quads, and zeros
// past its length.
#ifndef UR_SOLVE_LATTICE_VECTOR_H
#define UR_SOLVE_LATTICE_VECTOR_H

#include <math.h>
#include <stdint.h>

#ifdef __SANITIZE_THREAD__
#define UR_THREAD_SANITIZER
#elif defined(__has_feature) // Clang's way of saying so.
#if __has_feature(thread_sanitizer)
#define UR_THREAD_SANITIZER
#endif
#endif

// Compiles a hot function for AVX2 as well. The loader chooses, before ThreadSanitizer is ready.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(UR_THREAD_SANITIZER)
#define UR_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define UR_VECTORISED
#endif

// For what a UR_VECTORISED function calls, which otherwise gets only the default instructions.
#define UR_INLINE static inline __attribute__((always_inline))

typedef double ur_quad __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t ur_quad_bits __attribute__((vector_size(32), aligned(8), may_alias));

#define UR_MAGNITUDE_BITS (UINT64_MAX >> 1)
#define UR_QUAD_ABS(quad) ((ur_quad)((ur_quad_bits)(quad)&UR_MAGNITUDE_BITS))
#define UR_QUAD_SUM(quad) (((quad)[0] + (quad)[2]) + ((quad)[1] + (quad)[3]))

UR_INLINE unsigned ur_vector_room(unsigned length) { return (length + 3) & ~3U; }

// out = a + times * b
UR_INLINE void ur_vector_add(double *out, const double *a, double times, const double *b,
                             unsigned length) {
  for (unsigned i = 0; i < length; i += 4)
    *(ur_quad *)(out + i) = *(const ur_quad *)(a + i) + times * *(const ur_quad *)(b + i);
}

UR_INLINE double ur_vector_dot(const double *a, const double *b, unsigned length) {
  ur_quad sum = {0};
  for (unsigned i = 0; i < length; i += 4)
    sum += *(const ur_quad *)(a + i) * *(const ur_quad *)(b + i);
  return UR_QUAD_SUM(sum);
}

UR_INLINE double ur_vector_length(const double *a, unsigned length) {
  return sqrt(ur_vector_dot(a, a, length));
}

// The sum of the entries' magnitudes.
UR_INLINE double ur_vector_taxicab(const double *a, unsigned length) {
  ur_quad sum = {0};
  for (unsigned i = 0; i < length; i += 4)
    sum += UR_QUAD_ABS(*(const ur_quad *)(a + i));
  return UR_QUAD_SUM(sum);
}

#endif
