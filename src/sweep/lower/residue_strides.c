// Strength reduction modulo m: when a root grows by a fixed amount each round, so does each
// multiple of it, and an added input can hold that.
//
// Some roots do so in all but a few rounds: a seed that is read as signed, or that has 0 replaced.
// A filter can still use them. It carries the root's own residue too, and where that has fallen out
// of step, the quick tests hold by default. The original tests follow, so the answer stays exact.
#include "sweep/lower/linear_passes.h"
#include "sweep/lower/residues.h"
#include "sweep/lower/strides.h"
#include "term/compute.h"
#include "term/graph.h"

enum { SAMPLES = 6, LEAST_GUARDED_RESIDUES = 4 };
#define LEAST_WEIGHT 0.5     // An update takes three operations, and a product about ten.
#define MOST_RECHECKED 0.2   // The share of rounds that may reach the original tests.
#define RARELY_REACHED 0.002 // Tests past this point get no quick form.

typedef struct {
  ur_editor editor;
  const ur_residue_form *forms;
  const ur_term *strides;
  // The one root that is carried on trust, if any.
  ur_residue_form guarded;
  ur_i128 guarded_stride;
} reducer;

// A u32 input that holds the form's value; UR_NO_TERM when there is no room.
static ur_term carry(ur_editor *editor, ur_residue_form form, ur_i128 stride) {
  uint32_t m = form.modulus;
  ur_kernel_input *input =
      ur_editor_carry(editor, ur_build_residue(editor, form), (ur_range){0, m - 1});
  if (!input)
    return UR_NO_TERM;
  ur_u128 addend = ur_mod_mul(form.map.multiplier, ur_mod_signed(stride, m), m);
  input->next = ur_add_residue(editor, input->term, addend, m);
  return input->term;
}

static ur_term carry_term(reducer *r, ur_term term, ur_i128 stride) {
  ur_graph *graph = r->editor.graph;
  ur_term input = carry(&r->editor, r->forms[term], stride);
  return input ? ur_term_convert(graph, ur_node_of(graph, term)->type, input) : UR_NO_TERM;
}

static bool is_worth_carrying(const reducer *r, ur_term term) {
  return r->editor.origin[r->forms[term].root] == UR_FROM_SUPPLIED &&
         r->editor.weight[term] >= LEAST_WEIGHT;
}

static bool has_exact_stride(ur_i128 *out, const reducer *r, ur_term term) {
  ur_term root = r->forms[term].root;
  return is_worth_carrying(r, term) &&
         ur_exact_stride(out, r->editor.graph, root, r->strides[root]);
}

static bool is_guarded(const reducer *r, ur_term term) {
  return is_worth_carrying(r, term) && r->forms[term].root == r->guarded.root &&
         r->forms[term].modulus == r->guarded.modulus;
}

// How much the guarded root grows in one round, from a point part way through the inputs' ranges.
// `room` has space for two values an input, and `nexts` for one term.
static ur_i128 sample_stride(const reducer *r, unsigned sample, ur_value *room, ur_term *nexts) {
  const ur_kernel_spec *spec = &r->editor.kernel->spec;
  ur_graph *graph = r->editor.graph;
  ur_value *before = room;
  ur_value *after = room + graph->input_count;
  for (size_t i = 0; i < spec->input_count; i++) {
    ur_kernel_input input = spec->inputs[i];
    const ur_node *node = ur_node_of(graph, input.term);
    ur_u128 offset = (node->range.high - node->range.low) / (SAMPLES + 1) * (sample + 1);
    before[node->index] = ur_from_key(node->type, node->range.low + offset);
    nexts[node->index] = input.next ? input.next : input.term;
  }
  ur_value first = 0;
  ur_value second = 0;
  if (ur_term_compute(after, graph, nexts, graph->input_count, before, 0) != UR_OK ||
      ur_term_compute(&first, graph, &r->guarded.root, 1, before, 0) != UR_OK ||
      ur_term_compute(&second, graph, &r->guarded.root, 1, after, 0) != UR_OK)
    ur_graph_fail(graph, UR_ERR_MEMORY);
  ur_scalar type = ur_node_of(graph, r->guarded.root)->type;
  return ur_as_integer(type, second) - ur_as_integer(type, first);
}

// A wrong guess costs only time.
static bool guess_stride(reducer *r) {
  size_t count = r->editor.graph->input_count;
  ur_value *room = ur_pass_array(r->editor.pass, 2 * count, sizeof *room);
  ur_term *nexts = ur_pass_array(r->editor.pass, count, sizeof *nexts);
  if (!room || !nexts)
    return false;
  r->guarded_stride = sample_stride(r, 0, room, nexts);
  for (unsigned sample = 1; sample < SAMPLES; sample++)
    if (sample_stride(r, sample, room, nexts) != r->guarded_stride)
      return false;
  return r->guarded_stride != 0;
}

// Tries the root of the last chain, since the tests are nearest to that.
static bool choose_guarded(reducer *r) {
  const ur_editor *editor = &r->editor;
  const ur_kernel_spec *spec = &editor->kernel->spec;
  if (spec->value || ur_editor_reach(editor, spec->test_count) > MOST_RECHECKED)
    return false;
  size_t count = 0;
  for (ur_term term = editor->count - 1; term > UR_NO_TERM; term--) {
    ur_i128 stride = 0;
    if (!r->guarded.root && r->forms[term].is_chained && is_worth_carrying(r, term) &&
        !has_exact_stride(&stride, r, term))
      r->guarded = (ur_residue_form){r->forms[term].root, r->forms[term].modulus, {1, 0}, false};
    count += is_guarded(r, term);
  }
  return count >= LEAST_GUARDED_RESIDUES && guess_stride(r);
}

// Puts quick forms of the first tests in their place, and the originals last.
static void put_quick_tests_first(ur_editor *editor, const ur_term *quick, ur_term out_of_step) {
  ur_kernel_spec *spec = &editor->kernel->spec;
  ur_kernel_test *tests =
      ur_arena_array(&editor->kernel->arena, 2 * spec->test_count, sizeof *tests);
  if (!tests) {
    ur_graph_fail(editor->graph, UR_ERR_MEMORY);
    return;
  }
  size_t count = spec->test_count;
  memcpy(tests, spec->tests, count * sizeof *tests);
  for (size_t i = 0; i < spec->test_count && ur_editor_reach(editor, i) > RARELY_REACHED; i++) {
    ur_term original = tests[i].holds;
    if (quick[original] == original)
      continue;
    tests[i].holds = ur_term_or(editor->graph, quick[original], out_of_step);
    tests[count++] = (ur_kernel_test){original, 1};
  }
  spec->tests = tests;
  spec->test_count = count;
}

// The quick terms take over no ranges, since those need not hold out of step.
static void carry_guarded(reducer *r) {
  ur_editor *editor = &r->editor;
  ur_term *quick = ur_pass_array(editor->pass, editor->count, sizeof *quick);
  ur_term expected = quick ? carry(editor, r->guarded, r->guarded_stride) : UR_NO_TERM;
  if (!expected)
    return;
  for (ur_term term = 1; term < editor->count; term++) {
    quick[term] = is_guarded(r, term) ? carry_term(r, term, r->guarded_stride) : UR_NO_TERM;
    if (!quick[term])
      quick[term] =
          editor->weight[term] > RARELY_REACHED ? ur_editor_rebuild(editor, quick, term) : term;
  }
  ur_term actual = ur_build_residue(editor, r->guarded);
  put_quick_tests_first(editor, quick,
                        ur_term_op(editor->graph, UR_OP_NE, UR_BOOL_TYPE, expected, actual));
}

static void carry_exact(reducer *r) {
  for (ur_term term = 1; term < r->editor.count; term++) {
    ur_i128 stride = 0;
    bool is_exact = has_exact_stride(&stride, r, term);
    ur_editor_replace(&r->editor, term, is_exact ? carry_term(r, term, stride) : UR_NO_TERM);
  }
}

static void carry_residues(ur_pass *pass, ur_lowered *kernel) {
  reducer r = {0};
  if (!ur_editor_init(&r.editor, pass, kernel))
    return;
  r.forms = ur_find_residues(&r.editor);
  r.strides = ur_find_strides(&r.editor);
  if (!r.forms || !r.strides)
    return;
  if (choose_guarded(&r))
    carry_guarded(&r);
  else
    carry_exact(&r);
  ur_editor_commit(&r.editor);
}

ur_rule ur_carry_residues(void) { return (ur_rule){.finish = carry_residues}; }
