// Every integer term gets a form: its value as a sum of x and atoms, modulo m. A mask, cast or
// remainder takes away a multiple of a quotient, and an overflow a multiple of 2^bits. What no rule
// covers is an atom by itself. A term is affine when its atoms have all cancelled.
#include "stream/reader.h"

enum { MAX_PEELING = 4 }; // Casts, masks and shifts looked through to name a quotient.

static const ur_kept_reading *kept_reading(const ur_linear *linear, ur_term term) {
  return &linear->readings.items[linear->places.items[term] - 1];
}

static void recall_form(ur_form *out, const ur_linear *linear, const ur_kept_form *kept) {
  out->affine = kept->affine;
  out->count = kept->count;
  out->lost = false;
  for (uint32_t i = 0; i < kept->count; i++)
    out->atoms[i] = linear->atoms.items[kept->first + i];
}

static bool keep_form(ur_kept_form *out, ur_linear *linear, const ur_form *form) {
  *out = (ur_kept_form){form->affine, (uint32_t)linear->atoms.count, form->count};
  for (unsigned i = 0; i < form->count; i++)
    if (linear->atoms.count == UINT32_MAX || !UR_LIST_PUSH(&linear->atoms, form->atoms[i]))
      return false;
  return true;
}

ur_range ur_linear_range_of(const ur_linear *linear, ur_term term) {
  return kept_reading(linear, term)->range;
}

void ur_linear_value_of(ur_form *out, const ur_linear *linear, ur_term term) {
  recall_form(out, linear, &kept_reading(linear, term)->value);
}

void ur_linear_spread_of(ur_spread *out, const ur_linear *linear, ur_term term, bool exact) {
  const ur_kept_reading *reading = kept_reading(linear, term);
  out->unbounded = false;
  if (reading->spread && !exact) {
    const ur_kept_spread *kept = &linear->spreads.items[reading->spread - 1];
    out->base = kept->base;
    out->width = kept->width;
    recall_form(&out->offset, linear, &kept->offset);
    return;
  }
  ur_u128 m = linear->modulus;
  ur_scalar type = ur_node_of(linear->graph, term)->type;
  ur_value least = ur_from_key(type, reading->range.low);
  out->base = (ur_value)ur_as_integer(type, least);
  out->width = reading->range.high - reading->range.low;
  recall_form(&out->offset, linear, &reading->value);
  ur_form_add_constant(&out->offset, ur_mod_negate(ur_residue(type, least, m), m), m);
}

bool ur_linear_settle(ur_reading *out, const ur_spread *spread, ur_scalar type, ur_u128 m) {
  ur_u128 first = ur_spread_first_key(spread, type);
  ur_form_set(&out->value, ur_residue(type, ur_from_key(type, first), m));
  ur_form_add(&out->value, &spread->offset, 1, m);
  if (!ur_spread_fits(spread, type))
    return false;
  out->range = ur_shared_keys(out->range, (ur_range){first, first + spread->width});
  return true;
}

static bool keeps_value(const ur_linear *linear, const ur_node *cast) {
  ur_spread spread;
  ur_linear_spread_of(&spread, linear, cast->a, true);
  ur_scalar from = ur_node_of(linear->graph, cast->a)->type;
  ur_value least = spread.base & ur_mask(cast->type.bits);
  bool is_negative = cast->type.kind == UR_SIGNED && (least & ur_sign_bit(cast->type));
  return ur_spread_fits(&spread, cast->type) &&
         (ur_value)ur_as_integer(cast->type, least) == spread.base &&
         is_negative == ur_can_be_negative(from, ur_linear_range_of(linear, cast->a));
}

static unsigned shift_count(const ur_graph *graph, const ur_node *node) {
  return (unsigned)ur_constant_of(graph, node->b) & ur_shift_mask(node->type);
}

static void add_shifted(ur_form *form, const ur_linear *linear, ur_term term, unsigned by,
                        ur_u128 weight, unsigned peeling);

// Adds weight * (t >> by), where t is the low bits of `term` read as `type`, and by < type.bits.
static void add_low_bits(ur_form *form, const ur_linear *linear, ur_term term, ur_scalar type,
                         unsigned by, ur_u128 weight, unsigned peeling) {
  ur_u128 m = linear->modulus;
  ur_u128 turn = ur_mod_mul(weight, ur_mod_two_to(type.bits - by, m), m);
  add_shifted(form, linear, term, by, weight, peeling);
  if (type.kind == UR_SIGNED) {
    add_shifted(form, linear, term, type.bits - 1U, ur_mod_negate(turn, m), peeling);
    add_shifted(form, linear, term, type.bits, turn, peeling);
  } else {
    add_shifted(form, linear, term, type.bits, ur_mod_negate(turn, m), peeling);
  }
}

// Spells a shift of a cast, mask or shift by shifts of its operand, so that equal atoms meet.
static bool peel_shifted(ur_form *form, const ur_linear *linear, ur_term term, unsigned by,
                         ur_u128 weight, unsigned peeling) {
  const ur_graph *graph = linear->graph;
  const ur_node *node = ur_node_of(graph, term);
  unsigned masked = ur_low_mask_bits(graph, term);
  if (ur_is_op_with(graph, term, UR_OP_SHR))
    add_shifted(form, linear, node->a, by + shift_count(graph, node), weight, peeling);
  else if (masked > by)
    add_low_bits(form, linear, node->a, UR_UINT_TYPE(masked), by, weight, peeling);
  else if (!ur_is_integer_cast(graph, term))
    return false;
  else if (keeps_value(linear, node))
    add_shifted(form, linear, node->a, by, weight, peeling);
  else
    add_low_bits(form, linear, node->a, node->type, by, weight, peeling);
  return true;
}

// Adds weight * floor(value(term) / 2^by).
static void add_shifted(ur_form *form, const ur_linear *linear, ur_term term, unsigned by,
                        ur_u128 weight, unsigned peeling) {
  ur_u128 m = linear->modulus;
  ur_scalar type = ur_node_of(linear->graph, term)->type;
  if (!weight || (by >= type.bits && type.kind != UR_SIGNED))
    return;
  if (by == 0) {
    ur_form value;
    ur_linear_value_of(&value, linear, term);
    ur_form_add(form, &value, weight, m);
    return;
  }
  by = by < type.bits ? by : type.bits - 1U;
  ur_range range = ur_linear_range_of(linear, term);
  if (range.low >> by == range.high >> by) {
    ur_value known = ur_op_eval(UR_OP_SHR, type, type, ur_from_key(type, range.low), by);
    ur_form_add_constant(form, ur_mod_mul(ur_residue(type, known, m), weight, m), m);
  } else if (!peeling || term == linear->x ||
             !peel_shifted(form, linear, term, by, weight, peeling - 1)) {
    ur_form_add_atom(form, (ur_atom){weight, by, term, UR_ATOM_SHIFTED}, m);
  }
}

// Adds weight * (value(term) / divisor), rounded to zero.
static void add_quotient(ur_form *form, const ur_linear *linear, ur_term term, ur_u128 divisor,
                         ur_u128 weight) {
  const ur_graph *graph = linear->graph;
  ur_scalar type = ur_node_of(graph, term)->type;
  ur_range range = ur_linear_range_of(linear, term);
  if (!ur_can_be_negative(type, range)) {
    if (ur_from_key(type, range.high) < divisor)
      return;
    if (ur_is_power_of_two(divisor)) {
      add_shifted(form, linear, term, ur_trailing_zeros(divisor), weight, MAX_PEELING);
      return;
    }
  }
  for (unsigned i = 0; i < MAX_PEELING && term != linear->x && ur_is_integer_cast(graph, term) &&
                       keeps_value(linear, ur_node_of(graph, term));
       i++)
    term = ur_node_of(graph, term)->a;
  ur_form_add_atom(form, (ur_atom){weight, divisor, term, UR_ATOM_QUOTIENT}, linear->modulus);
}

static void read_division(ur_form *out, const ur_linear *linear, const ur_node *node) {
  ur_u128 m = linear->modulus;
  ur_value divisor = ur_constant_of(linear->graph, node->b);
  if (!divisor || ur_can_be_negative(node->type, ur_linear_range_of(linear, node->b)))
    return;
  if (node->op == UR_OP_DIV) {
    ur_form_set(out, 0);
    add_quotient(out, linear, node->a, divisor, 1);
  } else {
    ur_linear_value_of(out, linear, node->a);
    add_quotient(out, linear, node->a, divisor, ur_mod_negate(ur_mod(divisor, m), m));
  }
}

// Bits i to j - 1 of a are worth 2^i * (a >> i) - 2^j * (a >> j).
static void read_mask(ur_form *out, const ur_linear *linear, const ur_node *node) {
  ur_u128 m = linear->modulus;
  ur_value mask = ur_constant_of(linear->graph, node->b);
  mask |= ur_mask(ur_trailing_zeros(kept_reading(linear, node->a)->ones));
  ur_form_set(out, 0);
  for (ur_value edges = (mask ^ mask << 1) & ur_mask(node->type.bits); edges && !out->lost;
       edges &= edges - 1) {
    unsigned bit = ur_trailing_zeros(edges);
    ur_u128 weight = ur_mod_two_to(bit, m);
    add_shifted(out, linear, node->a, bit, mask >> bit & 1 ? weight : ur_mod_negate(weight, m),
                MAX_PEELING);
  }
}

// The result of a sum, a product with a constant or a cast, before it wraps. False for other terms.
static bool spread_result(ur_spread *out, const ur_linear *linear, ur_term term, bool exact) {
  const ur_graph *graph = linear->graph;
  const ur_node *node = ur_node_of(graph, term);
  ur_u128 m = linear->modulus;
  bool widens = node->type.bits > ur_node_of(graph, node->a)->type.bits;
  ur_linear_spread_of(out, linear, node->a, exact || widens);
  if (ur_is_op_with(graph, term, UR_OP_MUL)) {
    // A large unsigned factor is more often meant as a small negative one.
    ur_scalar factor_type = exact ? node->type : UR_INT_TYPE(node->type.bits);
    ur_spread_multiply(out, factor_type, ur_constant_of(graph, node->b), m);
  } else if (ur_is_op_with(graph, term, UR_OP_SHL)) {
    ur_spread_scale(out, (ur_u128)1 << shift_count(graph, node), m);
  } else if (node->op == UR_OP_NEG || node->op == UR_OP_NOT) {
    ur_spread_negate(out, m);
    out->base -= node->op == UR_OP_NOT;
  } else if (node->op == UR_OP_ADD || node->op == UR_OP_SUB ||
             ((node->op == UR_OP_OR || node->op == UR_OP_XOR) &&
              !(kept_reading(linear, node->a)->ones & kept_reading(linear, node->b)->ones))) {
    ur_spread other;
    ur_linear_spread_of(&other, linear, node->b, exact);
    if (node->op == UR_OP_SUB)
      ur_spread_negate(&other, m);
    ur_spread_add(out, &other, m);
  } else {
    return ur_is_integer_cast(graph, term);
  }
  return true;
}

// True when the result may have wrapped; *spread is then what it was before.
static bool read_arithmetic(ur_reading *out, ur_spread *spread, const ur_linear *linear,
                            ur_term term) {
  const ur_node *node = ur_node_of(linear->graph, term);
  ur_u128 m = linear->modulus;
  if (!spread_result(spread, linear, term, false) || ur_linear_settle(out, spread, node->type, m))
    return false;
  ur_spread exact;
  spread_result(&exact, linear, term, true);
  if (ur_linear_settle(out, &exact, node->type, m))
    return false;
  if (ur_is_integer_cast(linear->graph, term)) {
    ur_form_set(&out->value, 0);
    add_low_bits(&out->value, linear, node->a, node->type, 0, 1, MAX_PEELING);
  } else {
    ur_u128 turn = ur_mod_negate(ur_mod_two_to(node->type.bits, m), m);
    ur_form_add_atom(&out->value, (ur_atom){turn, 0, term, UR_ATOM_WRAPS}, m);
  }
  return true;
}

// The same result, for any operation.
static bool read_operation(ur_reading *out, ur_spread *spread, const ur_linear *linear,
                           ur_term term) {
  const ur_graph *graph = linear->graph;
  const ur_node *node = ur_node_of(graph, term);
  if (ur_is_op_with(graph, term, UR_OP_AND)) {
    read_mask(&out->value, linear, node);
  } else if (ur_is_op_with(graph, term, UR_OP_DIV) || ur_is_op_with(graph, term, UR_OP_REM)) {
    read_division(&out->value, linear, node);
  } else if (ur_is_op_with(graph, term, UR_OP_SHR)) {
    ur_form_set(&out->value, 0);
    add_shifted(&out->value, linear, node->a, shift_count(graph, node), 1, MAX_PEELING);
  } else if (!ur_linear_read_idiom(out, linear, node)) {
    return read_arithmetic(out, spread, linear, term);
  }
  return false;
}

// When a and b have the same low k bits, 2^k * ((a >> k) - (b >> k)) is a - b. Such pairs arise
// where the simplifier has dropped a mask on the way to a product's low half, but not to its carry.
static bool cancel_pair(ur_form *form, const ur_linear *linear, ur_atom a, ur_atom b) {
  ur_u128 m = linear->modulus;
  if (a.kind != UR_ATOM_SHIFTED || b.kind != a.kind || b.by != a.by || !a.by ||
      ur_trailing_zeros(m) < a.by || ur_trailing_zeros(a.weight) < a.by ||
      ur_mod_add(a.weight, b.weight, m))
    return false;
  ur_form difference;
  ur_form_set(&difference, 0);
  add_shifted(&difference, linear, a.term, 0, 1, 0);
  add_shifted(&difference, linear, b.term, 0, m - 1, 0);
  if (!ur_form_vanishes(&difference, (ur_u128)1 << a.by))
    return false;
  ur_u128 weight = a.weight;
  a.weight = b.weight;
  b.weight = weight;
  ur_form_add_atom(form, a, m);
  ur_form_add_atom(form, b, m);
  ur_form_add(form, &difference, weight >> a.by, m);
  return true;
}

static bool cancel_some_pair(ur_form *form, const ur_linear *linear) {
  for (unsigned i = 0; i < form->count; i++)
    for (unsigned j = 0; j < i; j++)
      if (cancel_pair(form, linear, form->atoms[i], form->atoms[j]))
        return true;
  return false;
}

// The terms that must be read before `term`: none, unless a rule may cover it.
static unsigned list_operands(ur_term operands[3], const ur_linear *linear, ur_term term) {
  const ur_graph *graph = linear->graph;
  const ur_node *node = ur_node_of(graph, term);
  if (term == linear->x)
    return 0;
  if (node->kind == UR_TERM_CHOICE) {
    operands[0] = node->b;
    operands[1] = node->c;
    operands[2] = ur_linear_compared(graph, node->a);
    return operands[2] ? 3 : 2;
  }
  if (node->kind != UR_TERM_OP || ur_op_compares(node->op) || !ur_is_integer_term(graph, node->a))
    return 0;
  operands[0] = node->a;
  operands[1] = node->b;
  return node->b ? 2 : 1;
}

static ur_value possible_ones(const ur_linear *linear, ur_term term) {
  const ur_graph *graph = linear->graph;
  const ur_node *node = ur_node_of(graph, term);
  ur_value a = kept_reading(linear, node->a)->ones;
  ur_value b = node->b ? kept_reading(linear, node->b)->ones : 0;
  if (ur_is_integer_cast(graph, term))
    return (ur_value)ur_as_integer(ur_node_of(graph, node->a)->type, a);
  if (ur_is_op_with(graph, term, UR_OP_SHL) || ur_is_op_with(graph, term, UR_OP_SHR))
    return ur_op_eval(node->op, node->type, node->type, a, b);
  unsigned zeros = ur_trailing_zeros(a) + ur_trailing_zeros(b);
  switch (node->op) {
  case UR_OP_AND: return a & b;
  case UR_OP_OR:
  case UR_OP_XOR: return a | b;
  case UR_OP_ADD:
  case UR_OP_SUB: return ~ur_mask(ur_trailing_zeros(a | b));
  case UR_OP_MUL: return ur_popcount(b) == 1 ? a * b : ~ur_mask(zeros);
  default: return ~(ur_value)0;
  }
}

static ur_value ones_in_range(ur_scalar type, ur_range range) {
  if (range.low == range.high)
    return ur_from_key(type, range.low);
  return ur_mask(ur_can_be_negative(type, range) ? type.bits
                                                 : ur_bit_length(ur_from_key(type, range.high)));
}

// Makes the best of what the rules gave.
static void finish_reading(ur_reading *reading, const ur_linear *linear, ur_term term) {
  const ur_node *node = ur_node_of(linear->graph, term);
  ur_u128 m = linear->modulus;
  ur_range *range = &reading->range;
  *range = ur_shared_keys(*range, node->range);
  for (unsigned i = 0; i < UR_MAX_ATOMS && cancel_some_pair(&reading->value, linear); i++)
    continue;
  if (term == linear->x) {
    ur_form_set(&reading->value, 0);
    reading->value.affine = UR_AFFINE_IDENTITY;
  } else if (range->low == range->high && (reading->value.lost || reading->value.count)) {
    ur_form_set(&reading->value, ur_residue(node->type, ur_from_key(node->type, range->low), m));
  } else if (reading->value.lost) {
    ur_form_set(&reading->value, 0);
    ur_form_add_atom(&reading->value, (ur_atom){1, 0, term, UR_ATOM_SHIFTED}, m);
  }
}

static bool keep_spread(ur_kept_reading *owner, ur_linear *linear, const ur_spread *spread) {
  ur_kept_spread kept = {.base = spread->base, .width = spread->width};
  if (!keep_form(&kept.offset, linear, &spread->offset) || !UR_LIST_PUSH(&linear->spreads, kept))
    return false;
  owner->spread = (uint32_t)linear->spreads.count;
  return true;
}

// False when memory runs out.
static bool read_term(ur_linear *linear, ur_term term, bool has_operands) {
  const ur_node *node = ur_node_of(linear->graph, term);
  ur_reading reading;
  ur_form_set(&reading.value, 0);
  reading.value.lost = true;
  reading.range = node->range;
  ur_spread spread;
  bool wrapped = false;
  ur_kept_reading kept = {.ones = ~(ur_value)0};
  if (has_operands && node->kind == UR_TERM_CHOICE) {
    ur_linear_read_choice(&reading, linear, node);
  } else if (has_operands) {
    wrapped = read_operation(&reading, &spread, linear, term);
    kept.ones = possible_ones(linear, term);
  }
  finish_reading(&reading, linear, term);
  kept.range = reading.range;
  kept.ones &= ones_in_range(node->type, reading.range);
  if (wrapped && !spread.unbounded && !spread.offset.lost &&
      spread.width < ur_mask(node->type.bits) && !keep_spread(&kept, linear, &spread))
    return false;
  if (!keep_form(&kept.value, linear, &reading.value) || !UR_LIST_PUSH(&linear->readings, kept))
    return false;
  linear->places.items[term] = (uint32_t)linear->readings.count;
  return true;
}

// Operands come before their users, so no term past `root` needs a place.
static bool make_places(ur_linear *linear, ur_term root) {
  size_t count = (size_t)root + 1;
  if (count <= linear->places.count)
    return true;
  if (!UR_LIST_RESERVE(&linear->places, count))
    return false;
  memset(linear->places.items + linear->places.count, 0,
         (count - linear->places.count) * sizeof *linear->places.items);
  linear->places.count = count;
  return true;
}

// Reads `root` and all that it needs, depth first, on a stack of its own.
static bool read_all(ur_linear *linear, ur_term root) {
  linear->pending.count = 0;
  if (root == UR_NO_TERM || !ur_is_integer_term(linear->graph, root) ||
      !make_places(linear, root) || !UR_LIST_PUSH(&linear->pending, root))
    return false;
  while (linear->pending.count) {
    size_t waiting = linear->pending.count;
    ur_term term = linear->pending.items[waiting - 1];
    if (linear->places.items[term]) {
      linear->pending.count--;
      continue;
    }
    ur_term operands[3];
    unsigned count = list_operands(operands, linear, term);
    for (unsigned i = 0; i < count; i++)
      if (!linear->places.items[operands[i]] && !UR_LIST_PUSH(&linear->pending, operands[i]))
        return false;
    if (linear->pending.count == waiting && !read_term(linear, term, count > 0))
      return false;
  }
  return true;
}

ur_status ur_linear_new(ur_linear **out, const ur_graph *graph, ur_term x, ur_u128 modulus,
                        ur_diag *diag) {
  *out = malloc(sizeof **out);
  if (!*out)
    return ur_fail_memory(diag);
  **out = (ur_linear){.graph = graph, .x = x, .modulus = modulus};
  return UR_OK;
}

void ur_linear_free(ur_linear *linear) {
  if (!linear)
    return;
  UR_LIST_FREE(&linear->places);
  UR_LIST_FREE(&linear->readings);
  UR_LIST_FREE(&linear->spreads);
  UR_LIST_FREE(&linear->atoms);
  UR_LIST_FREE(&linear->pending);
  free(linear);
}

bool ur_linear_form(ur_affine *out, ur_linear *linear, ur_term term) {
  if (!read_all(linear, term) || kept_reading(linear, term)->value.count)
    return false;
  *out = kept_reading(linear, term)->value.affine;
  return true;
}

ur_range ur_linear_range(ur_linear *linear, ur_term term) {
  return read_all(linear, term) ? ur_linear_range_of(linear, term)
                                : ur_node_of(linear->graph, term)->range;
}
