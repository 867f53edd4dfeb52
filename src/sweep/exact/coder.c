#include "sweep/exact/coder.h"

#include <math.h>

#include "sweep/offload/offload.h"
#include "sweep/walk/needs.h"
#include "sweep/walk/pacing.h"

enum {
  MOST_TERMS = 1 << 17,
  BYTE_VALUES = 252,
  WIDEST_SEEN = 100, // Where typical values lie further apart, too many would miss a byte's window.
  // A kernel counts turns, but the budget also counts calls. It keeps this far from the budget.
  STEPS_A_TURN = 256,
};

// Any three will do, since a value that has one of these codes goes to the interpreter.
static const uint64_t WIDE_MARKS = UINT64_C(0x7FF6A09E667F3BCC);

// Each of the bools means something only where those before it do not hold.
typedef struct {
  ur_term escapes, stops, is_excluded;
  ur_term value;
} traced;

static ur_status trace_run(traced *out, ur_coder *coder, ur_needs *needs, const ur_survey *survey,
                           ur_diag *diag) {
  ur_graph *graph = &coder->graph;
  ur_term given = UR_TRUE, gets_there = UR_TRUE;
  UR_TRY(ur_needs_of_run(needs, diag));
  if (survey->given)
    UR_TRY(ur_needs_of_value(&given, needs, survey->given, diag));
  for (size_t i = 0; i < needs->list.count; i++)
    gets_there = ur_term_and(graph, gets_there, needs->list.items[i].holds);
  size_t escapes_before = needs->escapes.count;
  UR_TRY(ur_needs_of_value(&out->value, needs, survey->expr, diag));
  out->is_excluded = ur_term_not(graph, given);
  ur_term ends =
      ur_term_or(graph, out->is_excluded, needs->list.items[needs->list.count - 1].holds);
  out->stops = ur_term_not(graph, ur_term_and(graph, gets_there, ends));
  out->escapes = UR_FALSE;
  for (size_t i = 0; i < needs->escapes.count; i++) {
    ur_escape escape = needs->escapes.items[i];
    ur_term matters = i < escapes_before ? UR_TRUE : given;
    out->escapes = ur_term_or(graph, out->escapes, ur_term_and(graph, matters, escape.holds));
    coder->left_share = fmin(coder->left_share + escape.chance, 1);
  }
  return ur_graph_check(graph, diag);
}

static ur_status trace(traced *out, ur_coder *coder, const ur_survey *survey, ur_diag *diag) {
  const ur_problem *problem = &survey->problem;
  ur_tracer tracer;
  UR_TRY(ur_tracer_init(&tracer, &coder->graph, survey->start.program, survey->start.cells, diag));
  tracer.host = problem->host;
  tracer.turns = ur_term_constant(&coder->graph, UR_UINT_TYPE(32), 0);
  ur_sampler sampler = {.graph = &coder->graph};
  ur_needs needs = {problem, &tracer, &sampler, .most_turns = survey->start.budget / STEPS_A_TURN};
  ur_status status = ur_layout_trace(&coder->layout, &tracer, problem, diag);
  if (status == UR_OK)
    status = trace_run(out, coder, &needs, survey, diag);
  ur_needs_release(&needs);
  ur_sampler_release(&sampler);
  ur_tracer_release(&tracer);
  return status;
}

// The keys that get a byte each: all that are possible, or else those around the typical ones.
static bool choose_window(ur_range *out, const ur_node *value, ur_range seen) {
  *out = value->range;
  if (value->type.kind == UR_FLOAT)
    return false;
  if (out->high - out->low < BYTE_VALUES)
    return true;
  if (seen.low > seen.high || seen.high - seen.low > WIDEST_SEEN || !ur_range_has(*out, seen.low))
    return false;
  ur_u128 margin = (BYTE_VALUES - (seen.high - seen.low)) / 2;
  if (seen.low - out->low > margin)
    out->low = seen.low - margin;
  if (out->high - out->low >= BYTE_VALUES)
    out->high = out->low + BYTE_VALUES - 1;
  return true;
}

static ur_term as_unsigned(ur_graph *graph, ur_term value) {
  ur_scalar type = ur_node_of(graph, value)->type;
  ur_scalar plain = UR_UINT_TYPE(type.bits < 8 ? 8 : type.bits);
  return type.kind == UR_FLOAT ? ur_term_op(graph, UR_OP_BITCAST, plain, value, UR_NO_TERM)
                               : ur_term_convert(graph, plain, value);
}

// These two give the value's code, and set *has_code.
static ur_term code_in_bytes(ur_term *has_code, ur_coder *coder, const traced *run,
                             ur_range window) {
  ur_graph *graph = &coder->graph;
  ur_coding *coding = &coder->coding;
  ur_scalar type = ur_node_of(graph, run->value)->type;
  coding->base = ur_from_key(type, window.low);
  coding->byte_codes = (unsigned)(window.high - window.low) + 1;
  coding->blank = UINT8_MAX;
  coding->excluded = run->is_excluded == UR_FALSE ? UINT8_MAX - 1 : coding->byte_codes++;
  coding->stopped = run->stops == UR_FALSE ? UINT8_MAX - 2 : coding->byte_codes++;
  *has_code = ur_term_within(graph, run->value, window);
  ur_term bits = ur_term_convert(graph, UR_UINT_TYPE(32), run->value);
  return ur_term_with(graph, UR_OP_SUB, bits, (uint32_t)ur_as_integer(type, coding->base));
}

static ur_term code_in_words(ur_term *has_code, ur_coder *coder, const traced *run) {
  ur_graph *graph = &coder->graph;
  ur_coding *coding = &coder->coding;
  coding->excluded = WIDE_MARKS;
  coding->stopped = WIDE_MARKS + 1;
  coding->blank = WIDE_MARKS + 2;
  ur_term bits = as_unsigned(graph, run->value);
  ur_term code = ur_term_convert(graph, UR_UINT_TYPE(64), bits);
  ur_term is_mark = ur_term_within(graph, code, (ur_range){WIDE_MARKS, coding->blank});
  *has_code = ur_term_not(graph, is_mark);
  if (coding->mask > UINT64_MAX)
    *has_code =
        ur_term_and(graph, *has_code, ur_term_within(graph, bits, (ur_range){0, UINT64_MAX}));
  return code;
}

static ur_status new_kernel(ur_coder *coder, const ur_kernel_spec *spec, unsigned vector_bits,
                            ur_diag *diag) {
  bool in_bytes = coder->coding.in_bytes;
  ur_offload *offload = coder->layout.problem->offload;
  if (!offload)
    return (in_bytes ? ur_kernel_new_of_bytes : ur_kernel_new)(&coder->kernel, spec, vector_bits,
                                                               diag);
  UR_TRY(ur_kernel_new_on_device(&coder->kernel, spec, ur_offload_device(offload), in_bytes, diag));
  ur_layout_fit_lanes(&coder->layout, coder->kernel, UR_DEVICE_READ);
  return UR_OK;
}

static ur_status make_kernel(ur_coder *coder, const traced *run, ur_range seen,
                             unsigned vector_bits, ur_diag *diag) {
  ur_graph *graph = &coder->graph;
  ur_coding *coding = &coder->coding;
  ur_range window;
  coding->mask = ur_mask(ur_node_of(graph, run->value)->type.bits);
  coding->in_bytes = choose_window(&window, ur_node_of(graph, run->value), seen);
  ur_term has_code;
  ur_term code = coding->in_bytes ? code_in_bytes(&has_code, coder, run, window)
                                  : code_in_words(&has_code, coder, run);
  ur_scalar type = UR_UINT_TYPE(coding->in_bytes ? 32 : 64);
  code = ur_term_choice(graph, run->is_excluded, ur_term_constant(graph, type, coding->excluded),
                        code);
  code = ur_term_choice(graph, run->stops, ur_term_constant(graph, type, coding->stopped), code);
  has_code = ur_term_or(graph, has_code, ur_term_or(graph, run->stops, run->is_excluded));
  ur_kernel_test test = {ur_term_and(graph, ur_term_not(graph, run->escapes), has_code),
                         1 - coder->left_share};
  UR_TRY(ur_graph_check(graph, diag));
  const ur_layout *layout = &coder->layout;
  ur_kernel_spec spec = {graph, layout->inputs.items,  layout->inputs.count,
                         &test, test.holds != UR_TRUE, code};
  return new_kernel(coder, &spec, vector_bits, diag);
}

ur_status ur_coder_init(ur_coder *out, const ur_survey *survey, ur_range seen, unsigned vector_bits,
                        ur_diag *diag) {
  *out = (ur_coder){0};
  UR_TRY(ur_graph_init(&out->graph, diag));
  out->graph.limit = MOST_TERMS;
  traced run;
  UR_TRY(trace(&run, out, survey, diag));
  return make_kernel(out, &run, seen, vector_bits, diag);
}

void ur_coder_release(ur_coder *coder) {
  ur_kernel_free(coder->kernel);
  ur_layout_release(&coder->layout);
  ur_graph_release(&coder->graph);
  *coder = (ur_coder){0};
}
