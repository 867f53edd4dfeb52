// Slices as formulas.
#include "check/prover/formula.h"

static Z3_ast formula_at(const ur_smt *s, const ur_slice *slice, uint32_t place) {
  return s->by_term.items[slice->steps.items[place].term];
}

// Makes plain the high bits that the range fixes, so that the gates which read them fall away.
static Z3_ast narrowed(ur_smt *s, ur_scalar type, Z3_ast a, ur_range range) {
  ur_u128 zero = ur_key(type, 0);
  if (type.kind == UR_SIGNED && range.low < zero && range.high >= zero) {
    unsigned bits = ur_bit_length((zero - range.low - 1) | (range.high - zero)) + 1;
    return ur_smt_resize(s, ur_smt_resize(s, a, bits, true), type.bits, true);
  }
  ur_value low = ur_from_key(type, range.low);
  unsigned bits = ur_bit_length(range.low ^ range.high);
  if (bits == 0 || bits >= type.bits)
    return bits ? a : ur_smt_number(s, type.bits, low);
  return UR_Z2(s, concat, ur_smt_number(s, type.bits - bits, low >> bits),
               ur_smt_field(s, a, 0, bits));
}

// Chooses among the 2^bits elements from `first` on, by the index's low bits.
static Z3_ast choose_element(ur_smt *s, const ur_slice *slice, const ur_node *table, Z3_ast index,
                             uint64_t first, unsigned bits) {
  if (bits == 0 || first >= table->count) {
    uint64_t at = first < table->count ? first : table->count - 1;
    return formula_at(s, slice, slice->elements.items[table->index + at]);
  }
  bits--;
  return UR_Z3(s, ite, ur_smt_bit_is_set(s, index, bits),
               choose_element(s, slice, table, index, first + ((uint64_t)1 << bits), bits),
               choose_element(s, slice, table, index, first, bits));
}

static Z3_ast look_up(ur_smt *s, const ur_slice *slice, const ur_node *node) {
  const ur_node *table = ur_slice_node(slice, node->a);
  Z3_ast index = formula_at(s, slice, node->b);
  return UR_Z3(s, ite, UR_Z2(s, bvult, index, ur_smt_number(s, 32, table->count)),
               choose_element(s, slice, table, index, 0, ur_bit_length(table->count - 1)),
               choose_element(s, slice, table, index, table->count, 0));
}

static Z3_ast operate(ur_smt *s, const ur_slice *slice, uint32_t place) {
  const ur_node *node = ur_slice_node(slice, place);
  ur_smt_operation o = {
      .op = node->op,
      .type = slice->steps.items[place].operand_type,
      .result = node->type,
      .a = formula_at(s, slice, node->a),
      .b = formula_at(s, slice, node->b),
      .a_range = slice->ranges[node->a],
      .b_range = slice->ranges[node->b],
      .range = slice->ranges[place],
  };
  bool has_floats = o.type.kind == UR_FLOAT || o.result.kind == UR_FLOAT;
  return has_floats ? ur_smt_float_op(s, &o) : ur_smt_integer_op(s, &o);
}

static Z3_ast translate_step(ur_smt *s, const ur_slice *slice, uint32_t place) {
  const ur_node *node = ur_slice_node(slice, place);
  switch (node->kind) {
  case UR_TERM_CONSTANT:
    return ur_smt_number(s, node->type.bits, ur_from_key(node->type, node->range.low));
  case UR_TERM_INPUT: return ur_smt_unknown(s, node->type.bits);
  case UR_TERM_OP: return operate(s, slice, place);
  case UR_TERM_CHOICE:
    return UR_Z3(s, ite, ur_smt_bit_is_set(s, formula_at(s, slice, node->a), 0),
                 formula_at(s, slice, node->b), formula_at(s, slice, node->c));
  case UR_TERM_LOOKUP: return look_up(s, slice, node);
  default: return NULL;
  }
}

// A remainder is below a positive divisor, which the solver is slow to learn from the gates.
static Z3_ast remainder_lemma(ur_smt *s, const ur_slice *slice, uint32_t place) {
  const ur_node *node = ur_slice_node(slice, place);
  Z3_ast rest = formula_at(s, slice, place);
  Z3_ast divisor = formula_at(s, slice, node->b);
  Z3_ast (*less)(Z3_context, Z3_ast, Z3_ast) =
      node->type.kind == UR_SIGNED ? s->calls.Z3_mk_bvslt : s->calls.Z3_mk_bvult;
  Z3_ast is_positive = ur_smt_binary(s, less, ur_smt_number(s, node->type.bits, 0), divisor);
  return UR_Z2(s, implies, is_positive, ur_smt_binary(s, less, rest, divisor));
}

Z3_ast ur_smt_translate(ur_smt *s, const ur_slice *slice) {
  uint32_t root = slice->root;
  while (s->by_term.count <= slice->steps.items[root].term)
    if (!UR_LIST_PUSH(&s->by_term, NULL))
      return NULL;
  for (uint32_t place = 1; place <= root; place++) {
    Z3_ast *formula = &s->by_term.items[slice->steps.items[place].term];
    s->translated += !*formula;
    if (!*formula)
      *formula = narrowed(s, ur_slice_node(slice, place)->type, translate_step(s, slice, place),
                          slice->ranges[place]);
  }
  Z3_ast truth = ur_smt_bit_is_set(s, formula_at(s, slice, root), 0);
  for (size_t i = 0; i < slice->inputs.count; i++) {
    uint32_t place = slice->inputs.items[i];
    const ur_node *node = ur_slice_node(slice, place);
    truth = ur_smt_both(s, truth,
                        ur_smt_within(s, node->type, formula_at(s, slice, place), node->range));
  }
  for (uint32_t place = 1; place <= root; place++) {
    const ur_node *node = ur_slice_node(slice, place);
    if (node->kind == UR_TERM_OP && node->op == UR_OP_REM && node->type.kind != UR_FLOAT)
      truth = ur_smt_both(s, truth, remainder_lemma(s, slice, place));
  }
  return truth;
}
