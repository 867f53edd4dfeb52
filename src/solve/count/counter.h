// What the ways of counting share. Each takes a problem, and either tallies its outcomes or hands
// simpler problems back to ur_count_solve. All terms here are in the counter's own graph.
#ifndef UR_SOLVE_COUNT_COUNTER_H
#define UR_SOLVE_COUNT_COUNTER_H

#include "solve/count.h"

// The values of `term` where `given` holds. For a plain chance, `term` is UR_TRUE.
typedef struct {
  ur_term term, given;
} ur_count_problem;

// A term of a slice. Operands are places in the slice; place 0 stands for UR_NO_TERM.
typedef struct {
  ur_node node; // A table's `index` is into the slice's `elements`.
  ur_term term;
  ur_term image;    // What ur_count_slice_rebuild puts in its stead.
  uint32_t uses;    // As an operand or a root.
  uint64_t support; // Terms whose supports do not meet have no input in common.
} ur_count_item;

// The terms that a problem depends on, operands first.
typedef struct {
  ur_count_problem problem;
  ur_count_item *items;
  uint32_t count;
  UR_LIST(uint32_t) elements;
  uint32_t term, given; // The roots' places.
  uint32_t inputs;
  double points; // The number of ways to set the inputs.
  bool has_floats;
} ur_count_slice;

typedef struct {
  ur_value value;
  mpq_t chance;
} ur_tally_entry;

enum { UR_COUNT_INPUT_CACHE = 256 };

struct ur_counter {
  const ur_graph *source;
  const ur_host *host;
  ur_graph graph;
  double most_points; // No more than these are ever enumerated. Tests lower it.

  UR_LIST(uint32_t) slots; // By input number: which input of the question it took over from.
  ur_term inputs[UR_COUNT_INPUT_CACHE];
  UR_LIST(uint32_t) answer_of; // By condition: a place in `answers`, from 1.
  UR_LIST(mpq_t) answers;
  UR_LIST(uint32_t) places; // Scratch, by term; all 0 between uses.
  UR_LIST(ur_term) found;   // Scratch.

  // For one question. After a failure nothing more is worked out, and the tally means nothing.
  ur_status status;
  ur_diag *diag;
  UR_LIST(ur_tally_entry) tally;
  size_t initialised; // Entries of the tally, in use or not.
  size_t most_values;
  uint64_t work, polled; // Roughly in nanoseconds.
  uint32_t depth, failed_diagrams;
};

// These three give whether all is still well.
bool ur_count_fail(ur_counter *c, ur_status status);
bool ur_count_spend(ur_counter *c, uint64_t work);
static inline bool ur_count_allocated(ur_counter *c, bool done) {
  return done || ur_count_fail(c, UR_ERR_MEMORY);
}

// A uniform input that takes over from the input `old`; a constant if `range` is one key.
ur_term ur_count_input(ur_counter *c, ur_term old, ur_scalar type, ur_range range);

// slice.c. Release a slice whether or not it was made.
bool ur_count_slice_make(ur_count_slice *out, ur_counter *c, const ur_graph *graph,
                         ur_count_problem problem);
void ur_count_slice_release(ur_count_slice *slice);
// The problem with every `image` that is set put in. It leaves them all unset.
ur_count_problem ur_count_slice_rebuild(ur_counter *c, ur_count_slice *slice);
ur_count_problem ur_count_slice_replace(ur_counter *c, ur_count_slice *slice, uint32_t place,
                                        ur_term with);

static inline ur_u128 ur_range_span(ur_range range) { return range.high - range.low; }
static inline bool ur_item_is(const ur_count_item *item, ur_op op) {
  return item->node.kind == UR_TERM_OP && item->node.op == op;
}
// Whether the item is an operation whose second operand is a constant, and if so which.
static inline bool ur_item_constant(ur_value *out, const ur_count_slice *s,
                                    const ur_count_item *item) {
  const ur_node *b = &s->items[item->node.b].node;
  *out = ur_from_key(b->type, b->range.low);
  return item->node.kind == UR_TERM_OP && item->node.b && b->kind == UR_TERM_CONSTANT;
}

// tally.c
void ur_mpz_set_size(mpz_t out, ur_u128 span); // span + 1
// A new entry, whose chance the caller sets; NULL on failure.
mpq_ptr ur_tally_slot(ur_counter *c, ur_value value);
// Adds the chance (part + 1) / (whole + 1).
void ur_tally_add_share(ur_counter *c, ur_value value, ur_u128 part, ur_u128 whole);
// These two work on the entries from `first` on.
void ur_tally_scale(ur_counter *c, size_t first, const mpq_t factor);
void ur_tally_join(ur_counter *c, size_t first);

// solve.c. Appends the problem's outcomes to the tally, each value once, none with the chance 0.
void ur_count_solve(ur_counter *c, ur_count_problem problem);
// The same, for a case that has the chance (part + 1) / (whole + 1).
void ur_count_case(ur_counter *c, ur_count_problem problem, ur_u128 part, ur_u128 whole);
// The case that the input at `place` lies in `range`.
void ur_count_within(ur_counter *c, ur_count_slice *s, uint32_t place, ur_range range);
void ur_count_condition(mpq_t out, ur_counter *c, ur_term holds);

// The ways. Each gives false, having tallied nothing, when it does not apply.
bool ur_count_by_enumeration(ur_counter *c, ur_count_slice *s, double most_points);
bool ur_count_by_independence(ur_counter *c, ur_count_slice *s);
bool ur_count_by_uniform_term(ur_counter *c, ur_count_slice *s);
bool ur_count_by_period(ur_counter *c, ur_count_slice *s);
bool ur_count_by_quotient(ur_counter *c, ur_count_slice *s);
bool ur_count_by_restarting(ur_counter *c, ur_count_slice *s);
bool ur_count_by_line(ur_counter *c, ur_count_slice *s);
bool ur_count_by_facts(ur_counter *c, ur_count_slice *s);
bool ur_count_by_steps(ur_counter *c, ur_count_slice *s);
bool ur_count_without_floats(ur_counter *c, ur_count_slice *s);
bool ur_count_by_diagram(ur_counter *c, ur_count_slice *s);
bool ur_count_by_splitting(ur_counter *c, ur_count_slice *s);

#endif
