#include "sweep/lower/residues.h"

#include "sweep/lower/linear_passes.h"
#include "term/range.h"

#define U32 UR_UINT_TYPE(32)
#define MAX_MODULUS ((ur_i128)1 << 31)

// Values are of at most 64 bits here, and constants below 2^32, so no product overflows.
static ur_i128 least_of(const ur_node *node) {
  return ur_as_integer(node->type, ur_from_key(node->type, node->range.low));
}

static ur_i128 most_of(const ur_node *node) {
  return ur_as_integer(node->type, ur_from_key(node->type, node->range.high));
}

static bool is_integer(ur_scalar type) {
  return (type.kind == UR_SIGNED || type.kind == UR_UNSIGNED) && type.bits <= 64;
}

// Matches `op`(*x, *constant) on integers, for a constant from 0 to 2^32 - 1.
static bool match(const ur_graph *graph, ur_term term, ur_op op, ur_term *x, ur_i128 *constant) {
  const ur_node *node = ur_node_of(graph, term);
  const ur_node *b = ur_node_of(graph, node->b);
  if (!ur_is_op(graph, term, op) || b->kind != UR_TERM_CONSTANT || !is_integer(b->type) ||
      least_of(b) < 0 || least_of(b) > UINT32_MAX)
    return false;
  *x = node->a;
  *constant = least_of(b);
  return true;
}

// True when the term's value is that of its operand a under *map, with no wrapping.
static bool is_exact_step(ur_affine *map, const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  const ur_node *a = ur_node_of(graph, node->a);
  ur_term x = UR_NO_TERM;
  ur_i128 factor = 1;
  ur_i128 addend = 0;
  *map = UR_AFFINE_IDENTITY;
  if (ur_is_op(graph, term, UR_OP_CONVERT))
    return is_integer(a->type) && ur_range_fits(a->type, a->range, node->type);
  if (!match(graph, term, UR_OP_MUL, &x, &factor) && !match(graph, term, UR_OP_ADD, &x, &addend))
    return false;
  *map = (ur_affine){(ur_u128)factor, (ur_u128)addend};
  ur_node whole = {.type = node->type, .range = ur_full_range(node->type)};
  return least_of(a) * factor >= least_of(&whole) &&
         most_of(a) * factor + addend <= most_of(&whole);
}

// Moves the form's root back as far as it can go.
static ur_residue_form deepen(const ur_graph *graph, const ur_residue_form *forms,
                              ur_residue_form form) {
  uint32_t m = form.modulus;
  ur_affine step;
  while (is_exact_step(&step, graph, form.root)) {
    form.map = ur_affine_then((ur_affine){step.multiplier % m, step.increment % m}, form.map, m);
    form.root = ur_node_of(graph, form.root)->a;
  }
  ur_residue_form earlier = forms[form.root];
  if (!earlier.root || earlier.modulus != m)
    return form;
  return (ur_residue_form){earlier.root, m, ur_affine_then(earlier.map, form.map, m), true};
}

static bool read_remainder(ur_residue_form *out, const ur_graph *graph, ur_term term) {
  ur_term x = UR_NO_TERM;
  ur_i128 m = 0;
  if (!match(graph, term, UR_OP_REM, &x, &m) || m < 2 || m > MAX_MODULUS ||
      least_of(ur_node_of(graph, x)) < 0)
    return false;
  *out = (ur_residue_form){x, (uint32_t)m, UR_AFFINE_IDENTITY, false};
  return true;
}

// With m = a * q + r, a * (x % q) - r * (x / q) is a * x modulo m. Both products have the sign of
// x, so when each is smaller than m, their difference is too: for a negative x as well.
static bool read_schrage(ur_residue_form *out, const ur_graph *graph, const ur_residue_form *forms,
                         ur_term difference, ur_i128 m) {
  const ur_node *node = ur_node_of(graph, difference);
  ur_term remainder, quotient, x, dividend;
  ur_i128 a, r, q, divisor;
  if (!ur_is_op(graph, difference, UR_OP_SUB) ||
      !match(graph, node->a, UR_OP_MUL, &remainder, &a) ||
      !match(graph, node->b, UR_OP_MUL, &quotient, &r) ||
      !match(graph, remainder, UR_OP_REM, &x, &q) ||
      !match(graph, quotient, UR_OP_DIV, &dividend, &divisor) || dividend != x || divisor != q ||
      a == 0 || q == 0 || a * q + r != m)
    return false;
  ur_i128 least = forms[x].root ? 0 : least_of(ur_node_of(graph, x));
  ur_i128 most = forms[x].root ? forms[x].modulus - 1 : most_of(ur_node_of(graph, x));
  *out = (ur_residue_form){x, (uint32_t)m, {(ur_u128)(a % m), 0}, true};
  return most / q * r < m && -least / q * r < m;
}

// t < 0 ? t + m : t
static bool read_correction(ur_residue_form *out, const ur_graph *graph,
                            const ur_residue_form *forms, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  ur_term tested, raised;
  ur_i128 zero, m;
  return node->kind == UR_TERM_CHOICE && node->type.kind == UR_SIGNED &&
         match(graph, node->a, UR_OP_LT, &tested, &zero) && zero == 0 && tested == node->c &&
         match(graph, node->b, UR_OP_ADD, &raised, &m) && raised == tested && m >= 2 &&
         m <= MAX_MODULUS && read_schrage(out, graph, forms, tested, m);
}

ur_residue_form *ur_find_residues(const ur_editor *editor) {
  const ur_graph *graph = editor->graph;
  ur_residue_form *forms = ur_pass_array(editor->pass, editor->count, sizeof *forms);
  for (ur_term term = 1; forms && term < editor->count; term++) {
    ur_residue_form form;
    if (read_remainder(&form, graph, term) || read_correction(&form, graph, forms, term))
      forms[term] = deepen(graph, forms, form);
  }
  return forms;
}

// For a u32 below twice the modulus.
static ur_term reduce_once(const ur_editor *editor, ur_term term, uint32_t modulus) {
  ur_term less = ur_term_with(editor->graph, UR_OP_SUB, term, modulus);
  ur_term reduced = ur_term_op(editor->graph, UR_OP_MIN, U32, term, less);
  return ur_pass_bound(editor->pass, reduced, (ur_range){0, modulus - 1});
}

ur_term ur_add_residue(const ur_editor *editor, ur_term residue, ur_u128 addend, uint32_t modulus) {
  if (addend == 0)
    return residue;
  return reduce_once(editor, ur_term_with(editor->graph, UR_OP_ADD, residue, addend), modulus);
}

// The term's value modulo m, as a u32.
static ur_term reduce(const ur_editor *editor, ur_term term, uint32_t modulus) {
  ur_graph *graph = editor->graph;
  ur_node node = *ur_node_of(graph, term);
  if (modulus > ur_mask(node.type.bits - (node.type.kind == UR_SIGNED)))
    term = ur_term_convert(graph, UR_INT_TYPE(64), term);
  ur_term rest = ur_term_convert(graph, U32, ur_term_with(graph, UR_OP_REM, term, modulus));
  if (least_of(&node) >= 0)
    return rest;
  return reduce_once(editor, ur_term_with(graph, UR_OP_ADD, rest, modulus), modulus);
}

// Shoup's product: a quotient from the scaled factor is at most one too small.
static ur_term multiply(const ur_editor *editor, ur_term residue, ur_u128 factor,
                        uint32_t modulus) {
  ur_graph *graph = editor->graph;
  if (factor == 1)
    return residue;
  ur_term wide = ur_term_convert(graph, UR_UINT_TYPE(64), residue);
  ur_term scaled = ur_term_with(graph, UR_OP_MUL, wide, (factor << 32) / modulus);
  ur_term quotient = ur_term_convert(graph, U32, ur_term_with(graph, UR_OP_SHR, scaled, 32));
  ur_term product = ur_term_with(graph, UR_OP_MUL, residue, factor);
  ur_term excess = ur_term_with(graph, UR_OP_MUL, quotient, modulus);
  return reduce_once(editor, ur_term_op(graph, UR_OP_SUB, U32, product, excess), modulus);
}

ur_term ur_build_residue(const ur_editor *editor, ur_residue_form form) {
  ur_term start = reduce(editor, form.root, form.modulus);
  ur_term product = multiply(editor, start, form.map.multiplier, form.modulus);
  return ur_add_residue(editor, product, form.map.increment, form.modulus);
}

static void unchain_residues(ur_pass *pass, ur_lowered *kernel) {
  ur_editor editor;
  const ur_residue_form *forms =
      ur_editor_init(&editor, pass, kernel) ? ur_find_residues(&editor) : NULL;
  if (!forms)
    return;
  for (ur_term term = 1; term < editor.count && editor.graph->status == UR_OK; term++) {
    ur_residue_form form = forms[term];
    ur_term direct = UR_NO_TERM;
    if (form.is_chained && editor.weight[term] > 0) {
      ur_scalar type = ur_node_of(editor.graph, term)->type;
      form.root = editor.map[form.root];
      direct = ur_term_convert(editor.graph, type, ur_build_residue(&editor, form));
    }
    ur_editor_replace(&editor, term, direct);
  }
  ur_editor_commit(&editor);
}

ur_rule ur_unchain_residues(void) { return (ur_rule){.finish = unchain_residues}; }
