// Every operation on one type, as terms for a kernel to compute.
#ifndef UR_TESTS_CATALOGUE_H
#define UR_TESTS_CATALOGUE_H

#include "support/testing.h"
#include "term/term.h"

enum { CATALOGUE_TERMS = 400, CATALOGUE_TYPES = 11 };

extern const ur_scalar catalogue_types[CATALOGUE_TYPES];

typedef struct {
  ur_graph graph;
  ur_term inputs[2], which;
  ur_term results[CATALOGUE_TERMS], words[CATALOGUE_TERMS];
  uint32_t count;
  ur_term chosen; // words[which]
} catalogue;

// `range_kind`, from 0 to 2, picks the inputs' range. `with_libm` adds pow, exp, log, sin and cos.
// The caller releases the graph.
void catalogue_init(catalogue *c, ur_scalar type, size_t range_kind, bool with_libm,
                    test_random *random);

// A value within the inputs' range.
ur_value catalogue_operand(const catalogue *c, test_random *random);

// Fails the test, naming `who`, unless got[i * gap] is word i for these inputs.
void catalogue_check(const catalogue *c, ur_value a, ur_value b, const uint64_t *got, size_t gap,
                     const char *who);

// A u64 that shows all of a term's value, but for which NaN it is.
ur_term word_showing(ur_graph *graph, ur_term term);

#endif
