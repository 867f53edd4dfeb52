#include "sweep/offload/witness.h"

enum { MOST_PARTS = 48, MOST_DEPTH = 6, TERMS_A_PART = 64 };

#define WORD UR_UINT_TYPE(32)

typedef struct {
  ur_term items[MOST_PARTS];
  size_t count;
} parts;

static void add_part(parts *list, const ur_graph *graph, ur_term term) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] == term)
      return;
  if (list->count < MOST_PARTS && !ur_is_constant(graph, term))
    list->items[list->count++] = term;
}

// The numbers that a bool is made from. A float's own operands count too, since the kernel may
// compare those where it has no such floats.
static void add_operands(parts *list, const ur_graph *graph, ur_term term, unsigned depth) {
  const ur_node *node = ur_node_of(graph, term);
  if (node->type.kind != UR_BOOL)
    add_part(list, graph, term);
  bool is_integer = node->type.kind != UR_BOOL && node->type.kind != UR_FLOAT;
  if (is_integer || depth == MOST_DEPTH ||
      (node->kind != UR_TERM_OP && node->kind != UR_TERM_CHOICE))
    return;
  const ur_term operands[] = {node->a, node->b, node->c};
  for (size_t i = 0; i < UR_COUNT_OF(operands) && operands[i]; i++)
    add_operands(list, graph, operands[i], depth + 1);
}

static parts find_parts(const ur_kernel_spec *spec) {
  parts list = {0};
  for (size_t i = 0; i < spec->input_count && list.count < MOST_PARTS / 4; i++)
    if (spec->inputs[i].next)
      add_part(&list, spec->graph, spec->inputs[i].term);
  for (size_t i = 0; i < spec->test_count; i++) {
    add_part(&list, spec->graph, spec->tests[i].holds);
    add_operands(&list, spec->graph, spec->tests[i].holds, 0);
  }
  return list;
}

// Every NaN gives 0, since its bits are the machine's own choice.
static ur_term bits_of(ur_graph *graph, ur_term value) {
  ur_scalar type = ur_node_of(graph, value)->type;
  ur_scalar plain = UR_UINT_TYPE(type.bits < 32 ? 32 : type.bits);
  if (type.kind != UR_FLOAT)
    return ur_term_convert(graph, plain, value);
  ur_term is_number = ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, value, value);
  ur_term bits = ur_term_op(graph, UR_OP_BITCAST, plain, value, UR_NO_TERM);
  return ur_term_choice(graph, is_number, bits, ur_term_constant(graph, plain, 0));
}

static ur_term stir(ur_graph *graph, ur_term hash, ur_term word) {
  hash = ur_term_op(graph, UR_OP_XOR, WORD, hash, word);
  hash =
      ur_term_with(graph, UR_OP_MUL, ur_term_with(graph, UR_OP_ADD, hash, 0x7F4A7C15), 0x9E3779B1);
  return ur_term_op(graph, UR_OP_XOR, WORD, hash, ur_term_with(graph, UR_OP_SHR, hash, 15));
}

static ur_term add_to_hash(ur_graph *graph, ur_term hash, ur_term value) {
  ur_term bits = bits_of(graph, value);
  for (unsigned at = 0; bits && at < ur_node_of(graph, bits)->type.bits; at += 32)
    hash =
        stir(graph, hash, ur_term_convert(graph, WORD, ur_term_with(graph, UR_OP_SHR, bits, at)));
  return hash;
}

// Leaves *out as it is on failure.
static ur_status plan(ur_witness *out, ur_graph *graph, ur_term hash, ur_kernel_spec spec,
                      ur_device *device, ur_diag *diag) {
  hash = stir(graph, hash, ur_term_constant(graph, WORD, 0));
  ur_kernel_test test = {ur_term_with(graph, UR_OP_LT, hash, UINT32_C(1) << 31), 0.5};
  UR_TRY(ur_graph_check(graph, diag));
  spec.tests = &test;
  spec.test_count = 1;
  ur_kernel *kernel;
  UR_TRY(ur_kernel_new_on_device(&kernel, &spec, device, false, diag));
  ur_kernel_free(out->kernel);
  *out = (ur_witness){test.holds, kernel};
  return UR_OK;
}

static ur_status plan_what_fits(ur_witness *out, ur_graph *graph, const parts *list,
                                const ur_kernel_spec *spec, ur_device *device, ur_diag *diag) {
  ur_term hash = ur_term_constant(graph, WORD, 0);
  for (size_t i = 0; i < list->count; i++) {
    ur_term longer = add_to_hash(graph, hash, list->items[i]);
    ur_status status = plan(out, graph, longer, *spec, device, diag);
    if (status == UR_OK)
      hash = longer;
    else if (status != UR_ERR_LIMIT)
      return status;
  }
  return out->kernel ? UR_OK : UR_ERR_LIMIT;
}

ur_status ur_witness_make(ur_witness *out, ur_graph *graph, const ur_kernel_spec *spec,
                          ur_device *device, ur_diag *diag) {
  *out = (ur_witness){0};
  // A filter may have stopped at the limit, and keeps only the terms that it had finished.
  graph->limit += 2 * (size_t)MOST_PARTS * TERMS_A_PART;
  parts list = find_parts(spec);
  ur_term hash = ur_term_constant(graph, WORD, 0);
  for (size_t i = 0; i < list.count; i++)
    hash = add_to_hash(graph, hash, list.items[i]);
  ur_status status = plan(out, graph, hash, *spec, device, diag);
  return status == UR_ERR_LIMIT ? plan_what_fits(out, graph, &list, spec, device, diag) : status;
}
