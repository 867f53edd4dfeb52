// Guesses the modulus of a step from its constants.
#include "stream/linear.h"

enum { MAX_VISITED = 128 };

// Keeps the list sorted, largest first.
static void add_modulus(ur_u128 *moduli, size_t *count, ur_u128 modulus) {
  size_t place = 0;
  while (place < *count && moduli[place] > modulus)
    place++;
  if (modulus < 2 || *count == UR_MAX_MODULI || (place < *count && moduli[place] == modulus))
    return;
  memmove(moduli + place + 1, moduli + place, (*count - place) * sizeof *moduli);
  moduli[place] = modulus;
  ++*count;
}

// A modulus is divided by, masked with, compared with, added or taken away.
static void suggest(ur_u128 *moduli, size_t *count, const ur_graph *graph, const ur_node *user,
                    ur_term constant) {
  ur_scalar type = ur_node_of(graph, constant)->type;
  ur_value value = ur_constant_of(graph, constant);
  if (user->kind != UR_TERM_OP || type.kind == UR_FLOAT)
    return;
  bool bounds = user->op == UR_OP_AND || ur_op_compares(user->op);
  if (bounds || user->op == UR_OP_ADD || user->op == UR_OP_REM || user->op == UR_OP_DIV)
    add_modulus(moduli, count, value);
  if (bounds)
    add_modulus(moduli, count, value + 1);
  if (user->op == UR_OP_ADD && (value & ur_sign_bit(type)))
    add_modulus(moduli, count, -value & ur_mask(type.bits));
}

static bool has_term(const ur_term *terms, size_t count, ur_term term) {
  for (size_t i = 0; i < count; i++)
    if (terms[i] == term)
      return true;
  return false;
}

size_t ur_linear_moduli(ur_u128 out[UR_MAX_MODULI], const ur_graph *graph, ur_term next) {
  ur_term queue[MAX_VISITED] = {next};
  size_t queued = 1;
  size_t count = 0;
  for (size_t i = 0; i < queued; i++) {
    const ur_node *node = ur_node_of(graph, queue[i]);
    const ur_term operands[] = {node->a, node->b, node->c};
    for (size_t j = 0; j < UR_COUNT_OF(operands) && operands[j]; j++) {
      if (ur_is_constant(graph, operands[j]))
        suggest(out, &count, graph, node, operands[j]);
      else if (queued < MAX_VISITED && !has_term(queue, queued, operands[j]))
        queue[queued++] = operands[j];
    }
  }
  return count;
}

// The range does not depend on the modulus, so it is given either way.
static bool has_form(ur_range *range, const ur_graph *graph, ur_term x, ur_term next,
                     ur_u128 modulus) {
  *range = ur_node_of(graph, next)->range;
  ur_linear *linear;
  if (ur_linear_new(&linear, graph, x, modulus, NULL) != UR_OK)
    return false;
  ur_affine map;
  bool found = ur_linear_form(&map, linear, next);
  *range = ur_linear_range(linear, next);
  ur_linear_free(linear);
  return found;
}

bool ur_linear_modulus(ur_u128 *modulus, const ur_graph *graph, ur_term x, ur_term next) {
  unsigned type_bits = ur_node_of(graph, next)->type.bits;
  ur_range range;
  if (has_form(&range, graph, x, next, ur_mask(type_bits) + 1)) {
    *modulus = ur_mask(type_bits) + 1;
    return true;
  }
  ur_u128 span = range.high - range.low;
  ur_u128 best = 0;
  for (unsigned bits = ur_bit_length(span | 1);
       bits < type_bits && has_form(&range, graph, x, next, (ur_u128)1 << bits); bits++)
    best = (ur_u128)1 << bits;
  ur_u128 moduli[UR_MAX_MODULI];
  size_t count = ur_linear_moduli(moduli, graph, next);
  for (size_t i = 0; i < count && moduli[i] > best && moduli[i] > span; i++)
    if (moduli[i] <= ur_mask(type_bits) && has_form(&range, graph, x, next, moduli[i]))
      best = moduli[i];
  if (best)
    *modulus = best;
  return best != 0;
}
