#include "solve/affine/field.h"

// Bits `first` to first + count - 1 of a term, all within its type.
typedef struct {
  ur_term term;
  unsigned first, count;
} field;

// Moves to the same bits in the term's operand, if they are there unchanged.
static bool descend(field *f, const ur_graph *graph) {
  const ur_node *node = ur_node_of(graph, f->term);
  if (node->kind != UR_TERM_OP || node->type.bits == 1)
    return false;
  if (node->op != UR_OP_CONVERT) {
    if ((node->op != UR_OP_AND && node->op != UR_OP_SHR) || !ur_is_constant(graph, node->b))
      return false;
    ur_value constant = ur_constant_of(graph, node->b);
    if (node->op == UR_OP_SHR)
      f->first += (unsigned)constant;
    else if (~constant >> f->first & ur_mask(f->count))
      return false;
  }
  f->term = node->a;
  ur_scalar type = ur_node_of(graph, node->a)->type;
  return type.kind != UR_FLOAT && f->first + f->count <= type.bits;
}

bool ur_field_of(ur_affine *map, unsigned *shift, const ur_graph *graph, ur_linear *linear,
                 ur_term term, ur_u128 m) {
  const ur_node *node = ur_node_of(graph, term);
  ur_u128 zero = ur_key(node->type, 0);
  if (!ur_is_power_of_two(m) || node->range.low < zero || node->range.high == zero)
    return false;
  unsigned width = ur_bit_length(m - 1);
  field f = {term, 0, ur_bit_length(node->range.high - zero)};
  while (descend(&f, graph) && f.first + f.count <= width) {
    if (ur_linear_form(map, linear, f.term)) {
      *map = ur_affine_then(*map, (ur_affine){(ur_u128)1 << (width - f.first - f.count), 0}, m);
      *shift = width - f.count;
      return true;
    }
  }
  return false;
}
