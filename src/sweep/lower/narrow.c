// Lanes are 32 bits wide. A wider operation costs two or more, and a narrower one a mask.
#include "sweep/lower/build.h"
#include "sweep/lower/product.h"
#include "sweep/lower/rules.h"
#include "term/demand.h"

typedef struct {
  ur_u128 *read; // By old term: the bits that matter.
  bool *altered; // By old term: whether its other bits may have changed.
} narrower;

static void prepare(ur_pass *pass) {
  const ur_kernel_spec *spec = pass->spec;
  const ur_graph *from = pass->from;
  narrower *n = ur_pass_array(pass, 1, sizeof *n);
  ur_u128 *read = ur_pass_array(pass, from->nodes.count, sizeof *read);
  bool *altered = ur_pass_array(pass, from->nodes.count, sizeof *altered);
  if (!n || !read || !altered)
    return;
  for (size_t i = 0; i < spec->input_count; i++) {
    ur_kernel_input input = spec->inputs[i];
    read[input.next] = read[input.initial] = ur_mask(ur_node_of(from, input.term)->type.bits);
  }
  for (size_t i = 0; i < spec->test_count; i++)
    read[spec->tests[i].holds] = 1;
  read[spec->value] = ur_mask(ur_node_of(from, spec->value)->type.bits);
  // Even a loop of which no bit is read must end when it did.
  for (ur_term term = 1; term < from->nodes.count; term++) {
    const ur_node *node = ur_node_of(from, term);
    if (pass->needed[term] && node->kind == UR_TERM_CARRIED)
      read[ur_loop_of(from, node->count)->entered] = read[ur_loop_of(from, node->count)->again] = 1;
  }
  ur_demand_bits(read, from);
  *n = (narrower){read, altered};
  pass->context = n;
}

// Whether the low bits of the result come from the low bits of the operands alone.
static bool works_upwards(const ur_graph *graph, ur_node node, unsigned bits) {
  if (node.kind == UR_TERM_CHOICE)
    return true;
  switch (node.op) {
  case UR_OP_ADD:
  case UR_OP_SUB:
  case UR_OP_MUL:
  case UR_OP_AND:
  case UR_OP_OR:
  case UR_OP_XOR:
  case UR_OP_NEG:
  case UR_OP_NOT: return true;
  case UR_OP_SHL: return ur_is_constant(graph, node.b) && ur_constant_of(graph, node.b) < bits;
  default: return false;
  }
}

// Whether it gives the same in any type that holds its operands and its result.
static bool works_on_values(const ur_graph *graph, ur_node node, unsigned bits) {
  if (node.op == UR_OP_SHR)
    return ur_term_fits(graph, node.b, UR_UINT_TYPE(8)) && ur_greatest(graph, node.b) < bits;
  return node.op == UR_OP_DIV || node.op == UR_OP_REM || node.op == UR_OP_MIN ||
         node.op == UR_OP_MAX || node.op == UR_OP_EQ || node.op == UR_OP_LT;
}

// Converts the operands to `type`, works there, and converts back.
static ur_term redo_in(ur_graph *graph, ur_node node, ur_scalar type) {
  ur_term b = node.b ? ur_term_convert(graph, type, node.b) : UR_NO_TERM;
  ur_term result = node.kind == UR_TERM_CHOICE
                       ? ur_term_choice(graph, node.a, b, ur_term_convert(graph, type, node.c))
                       : ur_term_op(graph, node.op, ur_op_compares(node.op) ? node.type : type,
                                    ur_term_convert(graph, type, node.a), b);
  return ur_term_convert(graph, node.type, result);
}

// Whether cutting it to `bits` bits costs nothing.
static bool comes_narrow(const ur_graph *graph, ur_term term, unsigned bits) {
  return ur_is_constant(graph, term) ||
         (ur_is_op(graph, term, UR_OP_CONVERT) &&
          ur_node_of(graph, ur_node_of(graph, term)->a)->type.kind != UR_FLOAT &&
          ur_node_of(graph, ur_node_of(graph, term)->a)->type.bits <= bits);
}

static bool narrows_by_range(const ur_graph *graph, ur_term term, ur_scalar type) {
  ur_node node = ur_node_at(graph, term);
  bool is_choice = node.kind == UR_TERM_CHOICE;
  if (!ur_term_fits(graph, term, type))
    return false;
  // Else the work saved is spent on moving between widths, unless the wide type has no vectors.
  bool pays = type.bits == 64 || node.op == UR_OP_DIV || node.op == UR_OP_REM ||
              (comes_narrow(graph, is_choice ? node.c : node.a, type.bits) &&
               comes_narrow(graph, node.b, type.bits));
  if (works_upwards(graph, node, type.bits))
    return pays;
  return (pays || ur_op_compares(node.op)) && works_on_values(graph, node, type.bits) &&
         ur_term_fits(graph, node.a, type) && ur_term_fits(graph, node.b, type);
}

// (x & mask) >> count, where that fits a lane: one mask there does for two before.
static ur_term mask_after_shift(ur_graph *graph, ur_node node) {
  ur_term x = node.a;
  ur_value mask = 0;
  if (ur_is_integer_cast(graph, x) && ur_node_of(graph, ur_node_of(graph, x)->a)->type.bits == 64)
    x = ur_node_of(graph, x)->a;
  ur_value count = ur_constant_of(graph, node.b);
  if (!ur_match_with(graph, x, UR_OP_AND, &x, &mask) || mask >> 63 || mask >> count > UINT32_MAX)
    return UR_NO_TERM;
  ur_term field = ur_term_with(graph, UR_OP_SHR, ur_as_unsigned(graph, 64, x), count);
  field = ur_term_with(graph, UR_OP_AND, ur_as_unsigned(graph, 32, field), mask >> count);
  return ur_term_convert(graph, node.type, field);
}

// (x * y) >> count in a u128, for factors of 64 bits and a count of 64 or more.
static ur_term shift_of_product(ur_graph *graph, ur_node node) {
  ur_node product = ur_node_at(graph, node.a);
  ur_value count = ur_constant_of(graph, node.b);
  if (node.type.kind != UR_UNSIGNED || count < 64 || !ur_is_op(graph, node.a, UR_OP_MUL) ||
      !ur_term_fits(graph, product.a, UR_UINT_TYPE(64)) ||
      !ur_term_fits(graph, product.b, UR_UINT_TYPE(64)))
    return UR_NO_TERM;
  ur_term x = ur_as_unsigned(graph, 64, product.a);
  ur_term high = ur_lower_high_product(graph, x, ur_as_unsigned(graph, 64, product.b), 0);
  return ur_term_convert(graph, node.type, ur_term_with(graph, UR_OP_SHR, high, count - 64));
}

static ur_term narrow_wide(ur_graph *graph, ur_term term, unsigned width, ur_u128 read) {
  ur_node node = ur_node_at(graph, term);
  bool shifts_down = ur_is_op(graph, term, UR_OP_SHR) && ur_is_constant(graph, node.b);
  unsigned reach =
      ur_bit_length(read) + (shifts_down ? (unsigned)ur_constant_of(graph, node.b) : 0);
  for (unsigned bits = 32; bits < width; bits *= 2) {
    if (read && reach <= bits && (shifts_down || works_upwards(graph, node, bits)))
      return redo_in(graph, node, UR_UINT_TYPE(bits));
    if (narrows_by_range(graph, term, UR_UINT_TYPE(bits)))
      return redo_in(graph, node, UR_UINT_TYPE(bits));
    if (narrows_by_range(graph, term, UR_INT_TYPE(bits)))
      return redo_in(graph, node, UR_INT_TYPE(bits));
  }
  if (!shifts_down)
    return UR_NO_TERM;
  return width == 64 ? mask_after_shift(graph, node) : shift_of_product(graph, node);
}

// A u32 with the same low bits as an 8- or 16-bit term, from before it was cut if it was.
static ur_term before_cut(ur_graph *graph, ur_term term) {
  return ur_as_unsigned(graph, 32,
                        ur_is_integer_cast(graph, term) ? ur_node_of(graph, term)->a : term);
}

// The cut that this leaves after each operation is skipped by the next in a chain.
static ur_term widen_small(ur_graph *graph, ur_node node) {
  if (node.kind != UR_TERM_OP || !works_upwards(graph, node, 32))
    return UR_NO_TERM;
  ur_term b = node.b ? before_cut(graph, node.b) : UR_NO_TERM;
  return ur_term_convert(graph, node.type,
                         ur_term_apply(graph, node.op, before_cut(graph, node.a), b));
}

static bool is_clear_in(const ur_graph *graph, ur_term term, ur_u128 read) {
  return ur_is_natural(graph, term) && !(ur_mask(ur_bit_length(ur_greatest(graph, term))) & read);
}

// Skips an operation that changes no bit that is read.
static ur_term skip_idle(ur_graph *graph, ur_term term, ur_u128 read) {
  ur_node node = ur_node_at(graph, term);
  ur_term x = UR_NO_TERM;
  ur_value mask = 0;
  if (ur_match_with(graph, term, UR_OP_AND, &x, &mask) && !(read & ~mask))
    return x;
  if (ur_is_op(graph, term, UR_OP_XOR) || ur_is_op(graph, term, UR_OP_OR)) {
    if (is_clear_in(graph, node.a, read))
      return node.b;
    return is_clear_in(graph, node.b, read) ? node.a : UR_NO_TERM;
  }
  ur_node cut = ur_node_at(graph, node.a);
  if (ur_is_integer_cast(graph, term) && ur_is_integer_cast(graph, node.a) && cut.type.bits < 32 &&
      ur_bit_length(read) <= cut.type.bits)
    return ur_term_convert(graph, node.type, cut.a);
  return UR_NO_TERM;
}

// Every vector unit converts between floats and i32; few do other integers.
static ur_term convert_through_i32(ur_graph *graph, ur_term term) {
  ur_node node = ur_node_at(graph, term);
  ur_node a = ur_node_at(graph, node.a);
  ur_scalar i32 = UR_INT_TYPE(32);
  if (a.type.kind != UR_FLOAT || !ur_is_integer(node.type))
    return UR_NO_TERM;
  // A range short of the whole type shows that the conversion does not overflow.
  bool overflows = node.range.high - node.range.low == ur_mask(node.type.bits);
  ur_range direct = ur_op_range(UR_OP_CONVERT, a.type, i32, a.range, a.range);
  if (overflows || direct.low == 0 || direct.high == UINT32_MAX)
    return UR_NO_TERM;
  return ur_term_convert(graph, node.type, ur_term_convert(graph, i32, node.a));
}

static ur_term narrow_term(ur_graph *graph, ur_term term, ur_u128 read) {
  ur_node node = ur_node_at(graph, term);
  if (node.kind != UR_TERM_OP && node.kind != UR_TERM_CHOICE)
    return UR_NO_TERM;
  ur_scalar type = node.kind == UR_TERM_OP ? ur_node_of(graph, node.a)->type : node.type;
  if (!ur_is_integer(type))
    return ur_is_op(graph, term, UR_OP_CONVERT) ? convert_through_i32(graph, term) : UR_NO_TERM;
  ur_term skipped = skip_idle(graph, term, read);
  if (skipped || node.type.kind == UR_FLOAT)
    return skipped;
  return type.bits < 32 ? widen_small(graph, node) : narrow_wide(graph, term, type.bits, read);
}

static bool reads_altered(const ur_pass *pass, const ur_node *node) {
  const narrower *n = pass->context;
  return node->kind >= UR_TERM_LOOKUP || n->altered[node->a] || n->altered[node->b] ||
         n->altered[node->c];
}

static ur_term rewrite(ur_pass *pass, ur_term old, ur_term copy) {
  narrower *n = pass->context;
  const ur_node *node = ur_node_of(pass->from, old);
  bool all_read = n->read[old] == ur_mask(node->type.bits);
  n->altered[old] = !all_read && reads_altered(pass, node);
  if (!n->altered[old])
    ur_pass_bound(pass, copy, node->range);
  ur_term better = narrow_term(pass->graph, copy, n->read[old]);
  if (better && all_read)
    ur_pass_bound(pass, better, node->range);
  n->altered[old] |= better && !all_read;
  return better;
}

static ur_scalar loop_type(ur_pass *pass, const ur_loop_variable *variable) {
  const narrower *n = pass->context;
  ur_scalar type = ur_node_of(pass->from, variable->carried)->type;
  ur_u128 read = n->read[variable->next] | n->read[variable->carried];
  for (unsigned bits = 32; ur_is_integer(type) && bits < type.bits; bits *= 2)
    if (ur_bit_length(read) <= bits ||
        ur_term_fits(pass->from, variable->carried, UR_UINT_TYPE(bits)))
      return UR_UINT_TYPE(bits);
  return type;
}

ur_rule ur_narrow_rule(void) {
  return (ur_rule){
      .prepare = prepare, .rewrite = rewrite, .loop_type = loop_type, .changes_unread_bits = true};
}
