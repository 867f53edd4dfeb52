// The integer operations, on words whose bits are decision diagrams. Lowest bit first.
#ifndef UR_SOLVE_COUNT_CIRCUIT_H
#define UR_SOLVE_COUNT_CIRCUIT_H

#include "base/op.h"
#include "solve/count/bdd.h"

// Bits above the type's width are 0.
typedef struct {
  ur_bdd bits[128];
} ur_bdd_word;

ur_bdd_word ur_bdd_word_constant(ur_value value);
ur_bdd_word ur_bdd_word_choice(ur_bdds *b, ur_bdd test, const ur_bdd_word *yes,
                               const ur_bdd_word *no);
ur_bdd ur_bdd_word_less(ur_bdds *b, ur_scalar type, const ur_bdd_word *x, const ur_bdd_word *y);

// As ur_op_eval, for a canonical operation on integers or bools. Any other sets `failed`.
ur_bdd_word ur_bdd_word_op(ur_bdds *b, ur_op op, ur_scalar type, ur_scalar result,
                           const ur_bdd_word *x, const ur_bdd_word *y);

#endif
