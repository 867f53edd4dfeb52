#include "sweep/opencl/source.h"

#include <math.h>

#include "sweep/opencl/expression.h"
#include "sweep/opencl/prelude.h"
#include "sweep/opencl/statements.h"
#include "term/demand.h"

enum {
  MOST_STATEMENTS = 1 << 15,
  MOST_TURNS = 1 << 16,        // For all the loops of one round.
  MOST_LOOPING_COST = 1 << 22, // A long body gets fewer, so that no round outlasts a watchdog.
};

#define ROUND_COST 4.0
#define NAME(term) ur_expression_name(w->spec->graph, term).text

typedef struct {
  const ur_kernel_spec *spec;
  ur_opencl_source *source;
  ur_statements *code;
  ur_buf *out;
  const bool *needed; // By term.
  unsigned side_by_side;
} writer;

static ur_scalar type_of(const writer *w, ur_term term) {
  return ur_node_of(w->spec->graph, term)->type;
}

// The last two rows hold a lane's round, and whether its inputs have gone astray.
static bool place_inputs(ur_opencl_source *source, const ur_kernel_spec *spec) {
  for (size_t i = 0; i < spec->input_count; i++) {
    const ur_kernel_input *input = &spec->inputs[i];
    bool in_rows = input->next || input->initial;
    uint32_t *used = in_rows ? &source->rows : &source->shared_words;
    ur_input_place place = {*used, ur_word_count(ur_node_of(spec->graph, input->term)->type),
                            in_rows};
    if (!UR_LIST_PUSH(&source->places, place))
      return false;
    *used += place.words;
    if (!input->initial) {
      source->supplied_inputs = i + 1;
      source->supplied_rows = source->rows;
    }
  }
  source->rows += 2;
  return true;
}

// The inputs that the tests and the value read, in this round or a later one.
static void find_needed(bool *needed, const ur_kernel_spec *spec) {
  for (size_t i = 0; i < spec->test_count; i++)
    needed[spec->tests[i].holds] = true;
  needed[spec->value] = true;
  for (bool grew = true; grew;) {
    ur_demand_terms(needed, spec->graph, NULL, 0);
    needed[UR_NO_TERM] = true;
    grew = false;
    for (const ur_kernel_input *at = spec->inputs; at < spec->inputs + spec->input_count; at++)
      if (needed[at->term] && !(needed[at->next] && needed[at->initial]))
        grew = needed[at->next] = needed[at->initial] = true;
  }
}

static void for_each_input(const writer *w,
                           void (*write)(const writer *, ur_kernel_input, ur_input_place)) {
  for (size_t i = 0; i < w->spec->input_count; i++)
    if (w->needed[w->spec->inputs[i].term])
      write(w, w->spec->inputs[i], w->source->places.items[i]);
}

static void load_input(const writer *w, ur_kernel_input input, ur_input_place place) {
  ur_scalar type = type_of(w, input.term);
  ur_expression bits =
      ur_expression_format("load_u%u(%s+%u%s)", 32 * place.words, place.in_rows ? "row" : "state",
                           place.first, place.in_rows ? "*lanes,lanes" : ",1");
  ur_buf_printf(w->out, "%s t%u=%s;\n", ur_expression_type(type), input.term,
                ur_expression_from_bits(type, bits.text).text);
  w->code->has_doubles |= ur_scalar_equal(type, UR_FLOAT_TYPE(64));
}

static void store_input(const writer *w, ur_kernel_input input, ur_input_place place) {
  if (place.in_rows)
    ur_buf_printf(w->out, "store_u%u(row+%u*lanes,lanes,%s);\n", 32 * place.words, place.first,
                  ur_expression_to_bits(type_of(w, input.term), NAME(input.term)).text);
}

static void start_input(const writer *w, ur_kernel_input input, ur_input_place place) {
  (void)place;
  if (!input.initial)
    return;
  ur_statements_write(w->code, input.initial);
  ur_buf_printf(w->out, "t%u=%s;\n", input.term, NAME(input.initial));
}

static void prepare_input(const writer *w, ur_kernel_input input, ur_input_place place) {
  (void)place;
  if (!input.next)
    return;
  ur_statements_write(w->code, input.next);
  ur_buf_printf(w->out, "%s n%u=%s;\n", ur_expression_type(type_of(w, input.term)), input.term,
                NAME(input.next));
}

static void step_input(const writer *w, ur_kernel_input input, ur_input_place place) {
  (void)place;
  if (input.next)
    ur_buf_printf(w->out, "t%u=n%u;\n", input.term, input.term);
}

// Adds what was written since the last time, which runs in this share of the rounds.
static void take_cost(const writer *w, double share) {
  w->source->cost += share * w->code->cost;
  w->source->worst_cost += w->code->cost;
  w->code->cost = 0;
}

static void write_start(const writer *w) {
  uint32_t rows = w->source->rows;
  ur_buf_printf(w->out,
                "kernel void " UR_OPENCL_ENTRY "(global u32 *state,global const u64 *tables,"
                "global u32 *report,global %s *values,u32 starts,u32 first,u32 end){\n"
                "size_t lanes=get_global_size(0),lane=get_global_id(0);\n"
                "global u32 *row=state+%u+lane,*progress=row+%u*lanes;\n"
                "u32 now=progress[0],astray=progress[lanes],all_turns=0;\n",
                w->source->value_bytes == 1 ? "uchar" : "u64", w->source->shared_words, rows - 2);
  for_each_input(w, load_input);
  ur_buf_puts(w->out, "if(starts){u32 lost=0;\n");
  for_each_input(w, start_input);
  ur_buf_puts(w->out, "now=0;astray=lost;}\n");
  ur_statements_forget(w->code);
  w->code->cost = ROUND_COST;
}

static void write_tests(const writer *w) {
  double passing = 1;
  for (size_t i = 0; i < w->spec->test_count; i++) {
    ur_statements_write(w->code, w->spec->tests[i].holds);
    ur_buf_printf(w->out, "if(!%s)break;\n", NAME(w->spec->tests[i].holds));
    w->code->cost++;
    take_cost(w, 1 - pow(1 - passing, w->side_by_side));
    passing *= fmin(w->spec->tests[i].chance, 1);
  }
}

static void write_value(const writer *w, ur_term value) {
  ur_statements_write(w->code, value);
  ur_statements_refuse_nan(w->code, value);
  ur_buf_printf(w->out, "values[(now-first)*lanes+lane]=(%s)%s;\n",
                w->source->value_bytes == 1 ? "uchar" : "u64",
                ur_expression_to_bits(type_of(w, value), NAME(value)).text);
  take_cost(w, 1);
}

// A lane that is lost while it steps its inputs stays so. One whose find has no room changes
// nothing, so it can run that round again.
static void write_rounds(const writer *w) {
  ur_buf_puts(w->out, "for(;now<end&&all_turns<MOST_TURNS;now++){\n"
                      "u32 lost=astray,turns=0,holds=0;\n");
  for_each_input(w, prepare_input);
  take_cost(w, 1);
  ur_buf_puts(w->out, "u32 goes_astray=lost;\ndo{\n");
  write_tests(w);
  if (w->spec->value)
    write_value(w, w->spec->value);
  ur_buf_printf(w->out,
                "holds=1;}while(0);\n"
                "if(lost|%sholds){u32 slot=atomic_inc(report);if(slot>=%d)break;\n"
                "report[3+2*slot]=(u32)lane;report[4+2*slot]=now;}\n",
                w->spec->value ? "!" : "", UR_REPORT_FINDS);
  for_each_input(w, step_input);
  ur_buf_puts(w->out, "astray=goes_astray;all_turns+=turns;}\n");
}

static void write_end(const writer *w) {
  for_each_input(w, store_input);
  ur_buf_puts(w->out, "progress[0]=now;progress[lanes]=astray;\n"
                      "if(now<end)atomic_or(report+2,1U);\n"
                      "atomic_inc(report+1);}\n");
}

static const char state_access[] =
    "static u32 load_u32(global u32 *at,size_t gap){return *at;}\n"
    "static u64 load_u64(global u32 *at,size_t gap){return upsample(at[gap],*at);}\n"
    "static u128 load_u128(global u32 *at,size_t gap){\n"
    " return (u128)(load_u64(at,gap),load_u64(at+2*gap,gap));}\n"
    "static void store_u32(global u32 *at,size_t gap,u32 a){*at=a;}\n"
    "static void store_u64(global u32 *at,size_t gap,u64 a){*at=(u32)a;at[gap]=(u32)(a>>32);}\n"
    "static void store_u128(global u32 *at,size_t gap,u128 a){\n"
    " store_u64(at,gap,a.x);store_u64(at+2*gap,gap,a.y);}\n";

static ur_status write_all(const writer *w, ur_diag *diag) {
  write_start(w);
  write_rounds(w);
  write_end(w);
  if (w->out->failed || w->code->out_of_memory)
    return ur_fail_memory(diag);
  if (w->source->statements > MOST_STATEMENTS)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the model is too large for a device: it passes the limit of %d statements",
                   MOST_STATEMENTS);
  double turns = fmin(MOST_TURNS, ceil(MOST_LOOPING_COST / (w->code->turn_cost + 1)));
  ur_opencl_prelude(&w->source->text, w->code->has_doubles);
  ur_buf_printf(&w->source->text, "%s#define MOST_TURNS %u\n%s", state_access, (unsigned)turns,
                w->out->text);
  return w->source->text.failed ? ur_fail_memory(diag) : UR_OK;
}

ur_status ur_opencl_source_write(ur_opencl_source *out, const ur_kernel_spec *spec,
                                 bool gives_bytes, unsigned side_by_side, ur_diag *diag) {
  *out = (ur_opencl_source){.value_bytes = !spec->value ? 0 : gives_bytes ? 1 : sizeof(uint64_t)};
  ur_statements code;
  bool *needed = calloc(spec->graph->nodes.count, sizeof *needed);
  ur_status status;
  if (ur_statements_init(&code, spec->graph, out) && needed && place_inputs(out, spec)) {
    find_needed(needed, spec);
    status = write_all(&(writer){spec, out, &code, &code.text, needed, side_by_side}, diag);
  } else {
    status = ur_fail_memory(diag);
  }
  ur_statements_release(&code);
  free(needed);
  return status;
}

void ur_opencl_source_release(ur_opencl_source *source) {
  ur_buf_free(&source->text);
  UR_LIST_FREE(&source->tables);
  UR_LIST_FREE(&source->places);
}
