#include "sweep/opencl/exactness.h"

#include "sweep/opencl/expression.h"

static const char *flaw_of_type(const ur_device *device, ur_scalar type) {
  if (type.kind != UR_FLOAT)
    return NULL;
  if (type.bits == 64)
    return device->has_doubles ? NULL : "doubles, which the device lacks";
  return device->has_float_denormals ? NULL : "floats, whose denormals the device drops";
}

static const char *flaw_of_op(const ur_device *device, const ur_graph *graph, const ur_node *node) {
  if (!ur_expression_exists(graph, node))
    return "pow, exp, log, sin or cos, whose last bit may differ on a device";
  if ((node->op == UR_OP_DIV || node->op == UR_OP_SQRT) && !device->rounds_float_divide &&
      ur_scalar_equal(node->type, UR_FLOAT_TYPE(32)))
    return "a float's quotient or square root, which the device only estimates";
  return NULL;
}

typedef struct {
  const ur_kernel_spec *spec;
  const char **flaws; // By term: what keeps it from being exact, or NULL.
  bool grew;
} flaw_finder;

static void inherit(flaw_finder *f, ur_term term, ur_term source) {
  if (f->flaws[term] || !f->flaws[source])
    return;
  f->flaws[term] = f->flaws[source];
  f->grew = true;
}

// A loop runs as a whole, so a flaw in one variable is a flaw in all.
static void inherit_from_loop(flaw_finder *f, ur_term term, uint32_t number) {
  const ur_graph *graph = f->spec->graph;
  const ur_loop *loop = ur_loop_of(graph, number);
  inherit(f, term, loop->entered);
  inherit(f, term, loop->again);
  for (uint32_t i = 0; i < loop->count; i++) {
    inherit(f, term, ur_loop_variable_of(graph, number, i)->initial);
    inherit(f, term, ur_loop_variable_of(graph, number, i)->next);
  }
}

static void spread_once(flaw_finder *f) {
  const ur_graph *graph = f->spec->graph;
  for (ur_term term = 1; term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    inherit(f, term, node->a);
    inherit(f, term, node->b);
    inherit(f, term, node->c);
    for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
      inherit(f, term, graph->elements.items[node->index + i]);
    if (node->kind == UR_TERM_RESULT)
      inherit_from_loop(f, term, node->count);
  }
  for (size_t i = 0; i < f->spec->input_count; i++) {
    inherit(f, f->spec->inputs[i].term, f->spec->inputs[i].next);
    inherit(f, f->spec->inputs[i].term, f->spec->inputs[i].initial);
  }
}

static void find_flaws(const char **flaws, const ur_kernel_spec *spec, const ur_device *device) {
  for (ur_term term = 1; term < spec->graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(spec->graph, term);
    flaws[term] = flaw_of_type(device, node->type);
    if (!flaws[term] && node->kind == UR_TERM_OP)
      flaws[term] = flaw_of_op(device, spec->graph, node);
  }
  for (flaw_finder f = {spec, flaws, true}; f.grew;) {
    f.grew = false;
    spread_once(&f);
  }
}

ur_status ur_keep_exact_tests(ur_left_out *out, ur_lowered *kernel, const ur_device *device,
                              ur_diag *diag) {
  ur_kernel_spec *spec = &kernel->spec;
  const char **flaws = ur_arena_array(&kernel->arena, spec->graph->nodes.count, sizeof *flaws);
  ur_kernel_test *kept = ur_arena_array(&kernel->arena, spec->test_count + 1, sizeof *kept);
  if (!flaws || !kept)
    return ur_fail_memory(diag);
  find_flaws(flaws, spec, device);
  *out = (ur_left_out){0, flaws[spec->value]};
  for (size_t i = 0; i < spec->test_count; i++) {
    const char *flaw = flaws[spec->tests[i].holds];
    kept[i - out->count] = spec->tests[i];
    out->count += flaw != NULL;
    out->reason = out->reason ? out->reason : flaw;
  }
  spec->tests = kept;
  spec->test_count -= out->count;
  if (out->reason && (spec->value || spec->test_count == 0))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "%s cannot be exact here: the model needs %s",
                   device->name, out->reason);
  return UR_OK;
}
