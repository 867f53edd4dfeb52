// Questions about a traced subject's terms, and copies of them with parts replaced.
#ifndef UR_CHECK_TERMS_H
#define UR_CHECK_TERMS_H

#include "check/traced.h"

typedef UR_LIST(ur_term) ur_term_list;

typedef struct {
  ur_term from, to;
} ur_swap;

// Set `graph`, and zero the rest. Failures go to the graph's status, as when a term is built.
typedef struct {
  ur_graph *graph;
  UR_LIST(ur_term) marks; // By term; all zero between calls.
  ur_term_list parts;     // Of the latest root, operands first.
} ur_terms;

void ur_terms_release(ur_terms *terms);

bool ur_list_has(const ur_term_list *list, ur_term term);
// Does nothing if it is there.
void ur_list_add(ur_terms *terms, ur_term_list *list, ur_term term);

// Adds the INPUTs that `root` reads, other than through `hidden`, which may be UR_NO_TERM.
void ur_add_inputs(ur_terms *terms, ur_term_list *list, ur_term root, ur_term hidden);
// Whether `root` is built from any of `list`, other than through `hidden`.
bool ur_reads_any(ur_terms *terms, ur_term root, const ur_term_list *list, ur_term hidden);

// Adds bools that all hold exactly where `holds` does.
void ur_add_conjuncts(ur_terms *terms, ur_term_list *list, ur_term holds);

// `root`, with each `from` in it replaced.
ur_term ur_replace(ur_terms *terms, ur_term root, const ur_swap *swaps, size_t count);

// Whether each of the INPUTs has its value in `values`, which is by input number.
ur_term ur_inputs_equal(ur_graph *graph, const ur_term *inputs, size_t count,
                        const ur_value *values);

// Appends "with a = 1, b = 2, " for the params among `inputs`, if there are any.
void ur_describe_setting(ur_buf *out, const ur_checker *checker, const ur_traced *traced,
                         const ur_term_list *inputs, const ur_value *values);

#endif
