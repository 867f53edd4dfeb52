// Known bits of the state are pushed back through the traced code to known bits of the seed.
// Forgetting a bit on the way is always safe: it only lets more seeds through.
#include "search/seed_map.h"

#include <math.h>

#include "base/modular.h"
#include "term/trace.h"

enum { TERM_LIMIT = 1 << 14 };

static ur_status trace_seed(ur_seed_map *map, ur_tracer *tracer, const ur_value *start,
                            ur_diag *diag) {
  ur_graph *graph = &map->graph;
  const ur_program *program = tracer->program;
  ur_term seed = ur_term_input(graph, map->axis->type, map->axis->range), result = UR_NO_TERM;
  UR_TRY(ur_trace_call(&result, tracer, program->seed, &seed, diag));
  map->state = ur_tracer_cell(tracer, 0);
  map->keeps_globals = true;
  for (uint32_t i = program->state_end; i < program->global_end && map->keeps_globals; i++) {
    ur_term cell = ur_tracer_cell(tracer, i);
    map->keeps_globals = ur_is_constant(graph, cell) && ur_constant_of(graph, cell) == start[i];
  }
  UR_TRY(ur_graph_check(graph, diag));
  return graph->loops.count > 1 ? UR_ERR_LIMIT : UR_OK;
}

ur_status ur_seed_map_init(ur_seed_map *map, const ur_machine *start, const ur_axis *axis,
                           ur_diag *diag) {
  *map = (ur_seed_map){.axis = axis};
  UR_TRY(ur_graph_init(&map->graph, diag));
  map->graph.limit = TERM_LIMIT;
  ur_tracer tracer = {0};
  ur_status status = ur_tracer_init(&tracer, &map->graph, start->program, start->cells, diag);
  if (status == UR_OK)
    status = trace_seed(map, &tracer, start->cells, diag);
  ur_tracer_release(&tracer);
  return status;
}

void ur_seed_map_release(ur_seed_map *map) { ur_graph_release(&map->graph); }

// Which bits come out known depends only on which went in, never on their values.
typedef struct {
  ur_u128 mask, value;
  bool impossible;
} known_bits;

// Carries run upwards, so arithmetic can be undone only on the lowest bits.
static void keep_lowest(known_bits *known) { known->mask &= ~(known->mask + 1); }

// Forgets bits that the operation sets to those of `value`, whatever its operand.
static void settle(known_bits *known, ur_u128 bits, ur_u128 value) {
  known->impossible |= ((known->value ^ value) & known->mask & bits) != 0;
  known->mask &= ~bits;
}

static void undo_left_shift(known_bits *known, unsigned count) {
  settle(known, ur_mask(count), 0);
  known->mask = count < 128 ? known->mask >> count : 0;
  known->value = count < 128 ? known->value >> count : 0;
}

static void undo_multiply(known_bits *known, ur_u128 factor) {
  unsigned twos = ur_trailing_zeros(factor);
  ur_u128 inverse = 0;
  undo_left_shift(known, twos);
  keep_lowest(known);
  if (factor && ur_mod_inverse(&inverse, factor >> twos, 0))
    known->value *= inverse;
}

static bool undo_with_constant(known_bits *known, const ur_node *node, ur_value constant) {
  switch (node->op) {
  case UR_OP_XOR: known->value ^= constant; return true;
  case UR_OP_AND: settle(known, ~constant, 0); return true;
  case UR_OP_OR: settle(known, constant, constant); return true;
  case UR_OP_MUL: undo_multiply(known, constant); return true;
  case UR_OP_SHL: undo_left_shift(known, (unsigned)constant); return true;
  case UR_OP_SHR:
    known->mask <<= (unsigned)constant;
    known->value <<= (unsigned)constant;
    return true;
  case UR_OP_ADD:
    keep_lowest(known);
    known->value -= constant;
    return true;
  default: return false;
  }
}

static bool is_integer(ur_scalar type) {
  return type.kind == UR_SIGNED || type.kind == UR_UNSIGNED;
}

// Gives the operand that `known` now speaks of, or UR_NO_TERM if the operation is not simple.
static ur_term undo(known_bits *known, const ur_graph *graph, const ur_node *node) {
  if (node->kind != UR_TERM_OP || !is_integer(node->type))
    return UR_NO_TERM;
  ur_scalar from = ur_node_of(graph, node->a)->type;
  switch (node->op) {
  case UR_OP_CONVERT:
  case UR_OP_BITCAST:
    if (from.kind == UR_UNSIGNED)
      settle(known, ~ur_mask(from.bits), 0);
    return node->a;
  case UR_OP_NOT: known->value = ~known->value; return node->a;
  case UR_OP_NEG:
    keep_lowest(known);
    known->value = -known->value;
    return node->a;
  case UR_OP_SUB:
    if (!ur_is_constant(graph, node->a))
      return UR_NO_TERM;
    keep_lowest(known);
    known->value = ur_constant_of(graph, node->a) - known->value;
    return node->b;
  default:
    return node->b && ur_is_constant(graph, node->b) &&
                   undo_with_constant(known, node, ur_constant_of(graph, node->b))
               ? node->a
               : UR_NO_TERM;
  }
}

// Leaves `known` speaking of the seed's key.
static bool push_back(known_bits *known, const ur_seed_map *map) {
  for (ur_term term = map->state; term;) {
    const ur_node *node = ur_node_of(&map->graph, term);
    known->mask &= ur_mask(node->type.bits);
    known->value &= known->mask;
    if (node->kind == UR_TERM_INPUT) {
      known->value = ur_key(node->type, known->value) & known->mask;
      return is_integer(node->type);
    }
    term = undo(known, &map->graph, node);
  }
  return false;
}

double ur_seed_map_fan(const ur_seed_map *map, ur_u128 mask) {
  known_bits known = {.mask = mask};
  if (!push_back(&known, map))
    return INFINITY;
  // The keys lie in at most two aligned blocks of this many bits.
  ur_u128 block = ur_mask(ur_bit_length(ur_axis_last(map->axis)));
  return ldexp(2, (int)ur_popcount(block & ~known.mask));
}

// The least key with the known bits that is not below `low`, if there is one.
static bool first_key(ur_u128 *out, known_bits known, ur_u128 free_bits, ur_u128 low) {
  *out = known.value | free_bits;
  for (ur_u128 bit = (ur_u128)1 << 127; bit; bit >>= 1)
    if ((free_bits & bit) && (*out ^ bit) >= low)
      *out ^= bit;
  return *out >= low;
}

ur_status ur_seed_map_back(const ur_seed_map *map, ur_u128 mask, ur_value state,
                           ur_status (*visit)(void *context, ur_value seed), void *context) {
  const ur_axis *axis = map->axis;
  known_bits known = {mask, state, false};
  push_back(&known, map);
  ur_u128 free_bits = ur_mask(axis->type.bits) & ~known.mask, key = 0;
  bool more = !known.impossible && first_key(&key, known, free_bits, axis->range.low);
  while (more && key <= axis->range.high) {
    UR_TRY(visit(context, ur_from_key(axis->type, key)));
    ur_u128 counter = ((key | ~free_bits) + 1) & free_bits;
    key = known.value | counter;
    more = counter != 0;
  }
  return UR_OK;
}
