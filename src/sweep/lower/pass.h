// A pass copies a kernel's terms into a new graph, operands first, and lets a rule replace each.
#ifndef UR_SWEEP_LOWER_PASS_H
#define UR_SWEEP_LOWER_PASS_H

#include "sweep/lower.h"

typedef struct {
  const ur_kernel_spec *spec;
  const ur_graph *from; // The spec's graph, which holds the "old" terms.
  ur_graph *graph;      // The new one.
  // By old term: whether the kernel needs it, how many places read it, and what stands for it in
  // the new graph.
  bool *needed;
  uint32_t *uses;
  ur_term *map;
  UR_LIST(ur_kernel_input) added;
  ur_arena scratch;
  void *context; // The rule's own.
} ur_pass;

typedef struct {
  // Runs before any term is copied. May be NULL.
  void (*prepare)(ur_pass *pass);
  // `copy` is `old` on the new operands. Gives what replaces it, or UR_NO_TERM. May be NULL.
  ur_term (*rewrite)(ur_pass *pass, ur_term old, ur_term copy);
  // The type to keep an old loop's variable in, converted on the way in and out. May be NULL.
  ur_scalar (*loop_type)(ur_pass *pass, const ur_loop_variable *variable);
  // Edits the kernel once it is copied. May be NULL.
  void (*finish)(ur_pass *pass, ur_lowered *kernel);
  // New terms may differ from old ones in bits that nothing reads, so ranges do not carry over.
  bool changes_unread_bits;
} ur_rule;

// Inputs keep their numbers. The caller releases *out, even on failure.
ur_status ur_pass_run(ur_lowered *out, const ur_kernel_spec *spec, ur_rule rule, ur_diag *diag);

// Zeroed memory that lasts as long as the pass. When there is none, the pass fails and no rule
// runs again.
void *ur_pass_array(ur_pass *pass, size_t count, size_t size);

// Records that a new term's keys lie in `range`, and gives the term.
ur_term ur_pass_bound(ur_pass *pass, ur_term term, ur_range range);

#endif
