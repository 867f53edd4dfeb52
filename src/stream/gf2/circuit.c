// Gates are sorted by depth, and like gates run as one batch, so that a buffer's refill becomes a
// few tight loops.
#include "stream/gf2/circuit.h"

typedef struct ur_gate {
  uint32_t a, b, c; // Registers. For a lookup, a and c are the table's first element and size.
} gate;

typedef struct ur_gate_batch {
  uint8_t kind, op;
  ur_scalar operand, result;
  uint32_t count;
} batch;

typedef struct {
  uint32_t place, depth; // Its register, and the longest chain of gates that leads to it.
  bool is_needed, is_input;
} term_use;

static void mark_needed(term_use *uses, const ur_graph *graph) {
  for (size_t term = graph->nodes.count; term--;) {
    const ur_node *node = &graph->nodes.items[term];
    if (!uses[term].is_needed)
      continue;
    uses[node->a].is_needed = uses[node->b].is_needed = uses[node->c].is_needed = true;
    for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
      uses[graph->elements.items[node->index + i]].is_needed = true;
  }
}

static uint32_t deeper(uint32_t depth, const term_use *use) {
  return use->depth > depth ? use->depth : depth;
}

// Gives constants their registers, and lists the gates as keys: depth, operation, term.
static bool list_gates(uint64_t *keys, size_t *count, term_use *uses, ur_circuit *circuit,
                       const ur_graph *graph) {
  for (ur_term term = UR_FALSE; term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    term_use *use = &uses[term];
    if (!use->is_needed || use->is_input)
      continue;
    use->depth = deeper(deeper(uses[node->a].depth, &uses[node->b]), &uses[node->c]);
    if (node->kind == UR_TERM_CONSTANT) {
      use->place = (uint32_t)circuit->register_count++;
      circuit->initial[use->place] = ur_constant_of(graph, term);
    } else if (node->kind == UR_TERM_TABLE) {
      for (uint32_t i = 0; i < node->count; i++)
        use->depth = deeper(use->depth, &uses[graph->elements.items[node->index + i]]);
    } else if (node->kind == UR_TERM_OP || node->kind == UR_TERM_CHOICE ||
               node->kind == UR_TERM_LOOKUP) {
      keys[(*count)++] = (uint64_t)++use->depth << 40 | (uint64_t)node->op << 32 | term;
    } else {
      return false;
    }
  }
  return true;
}

static int compare_keys(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) -
         (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool are_alike(batch a, batch b) {
  return a.kind == b.kind && a.op == b.op && ur_scalar_equal(a.operand, b.operand) &&
         ur_scalar_equal(a.result, b.result);
}

static bool add_gate(ur_circuit *circuit, term_use *uses, const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  const ur_node *a = ur_node_of(graph, node->a);
  gate added = {uses[node->a].place, uses[node->b].place, uses[node->c].place};
  if (node->kind == UR_TERM_LOOKUP) {
    added = (gate){(uint32_t)circuit->elements.count, added.b, a->count};
    for (uint32_t i = 0; i < a->count; i++)
      if (!UR_LIST_PUSH(&circuit->elements, uses[graph->elements.items[a->index + i]].place))
        return false;
  }
  uses[term].place = (uint32_t)circuit->register_count++;
  batch own = {node->kind, node->op, a->type, node->type, 1};
  size_t count = circuit->batches.count;
  if (!UR_LIST_RESERVE(&circuit->batches, count + 1))
    return false;
  if (count && are_alike(circuit->batches.items[count - 1], own))
    circuit->batches.items[count - 1].count++;
  else
    circuit->batches.items[circuit->batches.count++] = own;
  return UR_LIST_PUSH(&circuit->gates, added);
}

static ur_status place_terms(ur_circuit *circuit, term_use *uses, uint64_t *keys,
                             const ur_graph *graph, ur_diag *diag) {
  size_t count = 0;
  mark_needed(uses, graph);
  if (!list_gates(keys, &count, uses, circuit, graph))
    return UR_NO;
  qsort(keys, count, sizeof *keys, compare_keys);
  for (size_t i = 0; i < count; i++)
    if (!add_gate(circuit, uses, graph, (ur_term)keys[i]))
      return ur_fail_memory(diag);
  return UR_OK;
}

ur_status ur_circuit_compile(ur_circuit *circuit, const ur_graph *graph, const ur_term *inputs,
                             const ur_term *outputs, size_t width, ur_diag *diag) {
  size_t terms = graph->nodes.count;
  *circuit = (ur_circuit){.width = width, .register_count = 2 * width};
  circuit->initial = calloc(2 * width + terms, sizeof *circuit->initial);
  circuit->outputs = calloc(width + 1, sizeof *circuit->outputs);
  term_use *uses = calloc(terms, sizeof *uses);
  uint64_t *keys = calloc(terms, sizeof *keys);
  ur_status status =
      circuit->initial && circuit->outputs && uses && keys ? UR_OK : ur_fail_memory(diag);
  for (size_t i = 0; status == UR_OK && i < width; i++) {
    uses[inputs[i]].is_input = uses[outputs[i]].is_needed = true;
    uses[inputs[i]].place = (uint32_t)i;
  }
  if (status == UR_OK)
    status = place_terms(circuit, uses, keys, graph, diag);
  for (size_t i = 0; status == UR_OK && i < width; i++)
    circuit->outputs[i] = uses[outputs[i]].place;
  free(uses);
  free(keys);
  return status;
}

void ur_circuit_release(ur_circuit *circuit) {
  free(circuit->initial);
  free(circuit->outputs);
  UR_LIST_FREE(&circuit->elements);
  UR_LIST_FREE(&circuit->gates);
  UR_LIST_FREE(&circuit->batches);
  *circuit = (ur_circuit){0};
}

#define EACH_GATE(result)                                                                          \
  for (const gate *g = gates, *end = gates + like->count; g < end; g++)                            \
  *out++ = (result)

// The operations that linear generators are made of have loops of their own, for unsigned words.
static void run_operations(ur_value *out, const batch *like, const gate *gates, const ur_value *r) {
  bool is_word = like->operand.kind == UR_UNSIGNED && like->operand.bits <= 64;
  uint64_t mask = (uint64_t)ur_mask(like->operand.bits);
  uint64_t counts = like->operand.bits - 1U;
  if (like->op == UR_OP_XOR)
    EACH_GATE(r[g->a] ^ r[g->b]);
  else if (like->op == UR_OP_AND)
    EACH_GATE(r[g->a] & r[g->b]);
  else if (like->op == UR_OP_OR)
    EACH_GATE(r[g->a] | r[g->b]);
  else if (is_word && like->op == UR_OP_SHL)
    EACH_GATE((uint64_t)r[g->a] << (r[g->b] & counts) & mask);
  else if (is_word && like->op == UR_OP_SHR)
    EACH_GATE((uint64_t)r[g->a] >> (r[g->b] & counts));
  else if (is_word && like->op == UR_OP_EQ)
    EACH_GATE((uint64_t)r[g->a] == (uint64_t)r[g->b]);
  else
    EACH_GATE(ur_op_eval_inline(like->op, like->operand, like->result, r[g->a], r[g->b]));
}

void ur_circuit_run(const ur_circuit *circuit, ur_value *registers) {
  const ur_value *r = registers;
  const gate *gates = circuit->gates.items;
  ur_value *next = registers + circuit->register_count - circuit->gates.count;
  for (size_t i = 0; i < circuit->batches.count; i++) {
    const batch *like = &circuit->batches.items[i];
    ur_value *out = next;
    if (like->kind == UR_TERM_OP)
      run_operations(out, like, gates, r);
    else if (like->kind == UR_TERM_CHOICE) // A branch here would be mispredicted half the time.
      EACH_GATE(r[g->c ^ ((g->b ^ g->c) & -(uint32_t)r[g->a])]);
    else
      EACH_GATE(r[circuit->elements.items[g->a + (r[g->b] < g->c ? r[g->b] : g->c - 1)]]);
    gates += like->count;
    next += like->count;
  }
  size_t width = circuit->width;
  for (size_t i = 0; i < width; i++)
    registers[width + i] = r[circuit->outputs[i]];
  memcpy(registers, registers + width, width * sizeof *registers);
}
