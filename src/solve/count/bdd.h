// Binary decision diagrams (Bryant, 1986), reduced and ordered.
#ifndef UR_SOLVE_COUNT_BDD_H
#define UR_SOLVE_COUNT_BDD_H

#include <gmp.h>
#include <stdint.h>

#include "base/list.h"

// A function of the variables. 0 and 1 are the constants, and equal functions have equal numbers.
typedef uint32_t ur_bdd;

typedef struct {
  uint32_t level; // From 1 at the bottom; 0 for a constant.
  ur_bdd no, yes;
} ur_bdd_node;

// Once `failed`, every result is meaningless.
typedef struct {
  uint64_t steps, most_steps;
  bool failed, out_of_memory;
  UR_LIST(ur_bdd_node) nodes;
  ur_bdd *slots;
  struct ur_bdd_memo *memos;
  size_t slot_count;
  UR_LIST(mpz_t) counts; // By node; 0 until known.
  mpz_t scratch;
} ur_bdds;

// False when memory runs out. Release it either way.
bool ur_bdds_init(ur_bdds *b, uint64_t most_steps);
void ur_bdds_release(ur_bdds *b);

ur_bdd ur_bdd_variable(ur_bdds *b, uint32_t level);
ur_bdd ur_bdd_if(ur_bdds *b, ur_bdd test, ur_bdd yes, ur_bdd no);

static inline ur_bdd ur_bdd_not(ur_bdds *b, ur_bdd x) { return ur_bdd_if(b, x, 0, 1); }
static inline ur_bdd ur_bdd_and(ur_bdds *b, ur_bdd x, ur_bdd y) { return ur_bdd_if(b, x, y, 0); }
static inline ur_bdd ur_bdd_or(ur_bdds *b, ur_bdd x, ur_bdd y) { return ur_bdd_if(b, x, 1, y); }
static inline ur_bdd ur_bdd_xor(ur_bdds *b, ur_bdd x, ur_bdd y) {
  return x == 0 ? y : y == 0 ? x : ur_bdd_if(b, x, ur_bdd_not(b, y), y);
}

// The settings of the variables up to `levels` where `f` holds.
void ur_bdd_count(mpz_t out, ur_bdds *b, ur_bdd f, uint32_t levels);

#endif
