#include "sweep/lower.h"

#include "sweep/lower/linear_passes.h"
#include "sweep/lower/rules.h"

typedef ur_rule rule_maker(void);

// Drops what the rules before it left unread.
static ur_rule copy_only(void) { return (ur_rule){0}; }

// In the order that they run. Narrowing comes before division to show the true width of its
// operands, and after it to trim what it built.
static rule_maker *const passes[] = {
    ur_collapse_sums,    ur_carry_overlap, ur_carry_residues, ur_unchain_residues,
    ur_carry_quadratics, ur_carry_strides, ur_compare_rule,   ur_narrow_rule,
    ur_divide_rule,      ur_narrow_rule,   ur_cheapen_rule,   ur_gather_uniforms,
    copy_only,
};

static void move_lowered(ur_lowered *to, const ur_lowered *from) {
  ur_lowered_release(to);
  *to = *from;
  to->spec.graph = &to->graph;
}

ur_status ur_lower(ur_lowered *out, const ur_kernel_spec *spec, ur_diag *diag) {
  *out = (ur_lowered){0};
  ur_status status = UR_OK;
  for (size_t i = 0; i < sizeof passes / sizeof *passes && status == UR_OK; i++) {
    ur_lowered next;
    status = ur_pass_run(&next, i ? &out->spec : spec, passes[i](), diag);
    move_lowered(out, &next);
  }
  return status;
}

void ur_lowered_release(ur_lowered *lowered) {
  ur_graph_release(&lowered->graph);
  ur_arena_release(&lowered->arena);
  *lowered = (ur_lowered){0};
}
