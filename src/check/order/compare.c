#include "check/order/compare.h"

#include "base/hash.h"
#include "check/prover/samples.h"
#include "lang/cells.h"
#include "term/trace.h"

enum { SAMPLES = 256, SMALL_STATES = 8, DEFAULT_SETTINGS = 32, SAMPLE_BUDGET = 100000 };

static ur_status run_from_start(ur_value *out, ur_machine *machine, const ur_comparison *c,
                                const ur_expr *expr) {
  const ur_program *program = c->program;
  memcpy(machine->cells, c->start, program->param_end * sizeof(ur_value));
  UR_TRY(ur_machine_restart(machine, NULL));
  memcpy(machine->cells, c->start, program->state_end * sizeof(ur_value));
  return ur_eval(out, machine, expr, NULL);
}

static bool differ_in(ur_comparison *c, const ur_type *type, const ur_value *x, const ur_value *y) {
  for (uint32_t i = 0; type->kind != UR_TYPE_VOID && i < type->cells; i++) {
    c->type = ur_type_cell(type, i);
    c->values[0] = x[i];
    c->values[1] = y[i];
    if (x[i] != y[i])
      return true;
  }
  return false;
}

static bool runs_differ(ur_comparison *c, ur_machine machines[2]) {
  ur_value values[2] = {0};
  if (run_from_start(&values[0], &machines[0], c, c->exprs[0]) != UR_OK)
    return false;
  ur_status second = run_from_start(&values[1], &machines[1], c, c->exprs[1]);
  c->second_stops = second == UR_ERR_MODEL;
  c->variable = NULL;
  if (second != UR_OK)
    return c->second_stops;
  const ur_type *type = c->exprs[0]->type;
  const ur_value *x = machines[0].cells, *y = machines[1].cells;
  if (type->kind <= UR_TYPE_SCALAR
          ? differ_in(c, type, &values[0], &values[1])
          : differ_in(c, type, x + (uint32_t)values[0], y + (uint32_t)values[1]))
    return true;
  for (uint32_t i = c->program->variable_count; i-- > 0;) {
    c->variable = c->program->variables[i];
    if (differ_in(c, c->variable->type, x + c->variable->address, y + c->variable->address))
      return true;
  }
  return false;
}

static ur_status confirm(bool *differ, ur_comparison *c, uint64_t budget) {
  ur_machine machines[2] = {0};
  ur_status status = UR_OK;
  for (size_t i = 0; i < 2 && status == UR_OK; i++) {
    status = ur_machine_init(&machines[i], c->program, c->checker->diag);
    machines[i].budget = budget;
  }
  *differ = status == UR_OK && runs_differ(c, machines);
  ur_machine_release(&machines[0]);
  ur_machine_release(&machines[1]);
  return status;
}

// Small states come first, since they make a short command.
static void pick_start(ur_comparison *c, uint64_t *seed, size_t round) {
  const ur_check_question *question = c->checker->question;
  for (uint32_t i = 0; i < c->program->param_end; i++) {
    bool is_state = i < c->program->state_end;
    ur_scalar type = c->program->cell_types[i];
    ur_range range = ur_cell_range(c->program, i);
    ur_u128 key = ur_plain_key(type, range) + 1 + ur_hash(round, i) % 9;
    if (round >= SMALL_STATES || !ur_range_has(range, key))
      key = ur_sample_key(seed, round + SMALL_STATES, type, range);
    bool varies = ur_is_explored(question, i) && (is_state || round >= DEFAULT_SETTINGS);
    c->start[i] = varies ? ur_from_key(type, key) : question->start->cells[i];
  }
}

ur_status ur_compare_samples(bool *differ, ur_comparison *c) {
  const ur_check_question *question = c->checker->question;
  uint64_t budget = question->start->budget;
  uint64_t seed = 1;
  *differ = false;
  for (size_t round = 0; round < SAMPLES && !*differ; round++) {
    UR_TRY(ur_host_poll(question->host, (ur_work){.task = "checking"}, c->checker->diag));
    pick_start(c, &seed, round);
    UR_TRY(confirm(differ, c, budget < SAMPLE_BUDGET ? budget : SAMPLE_BUDGET));
  }
  return UR_OK;
}

// Leaves in `end` the cells below `global_end`, then the value, then whether it has stopped.
static ur_status trace_side(ur_term *end, ur_graph *graph, const ur_comparison *c,
                            const ur_expr *expr) {
  const ur_program *program = c->program;
  ur_diag *diag = c->checker->diag;
  ur_tracer tracer;
  UR_TRY(ur_tracer_init(&tracer, graph, program, NULL, diag));
  tracer.host = c->checker->question->host;
  for (uint32_t i = program->state_end; i < program->param_end; i++)
    ur_tracer_set_cell(&tracer, i, end[i]);
  ur_status status =
      program->setup ? ur_trace_call(NULL, &tracer, program->setup, NULL, diag) : UR_OK;
  for (uint32_t i = 0; i < program->state_end; i++)
    ur_tracer_set_cell(&tracer, i, end[i]);
  if (status == UR_OK)
    status = ur_trace(&end[program->global_end], &tracer, expr, diag);
  for (uint32_t i = 0; status == UR_OK && i < program->global_end; i++)
    end[i] = ur_tracer_cell(&tracer, i);
  end[program->global_end + 1] = tracer.stopped;
  ur_tracer_release(&tracer);
  return status;
}

// Each cell below `param_end` is the input with its own address for a number.
static ur_status trace_difference(ur_term *out, ur_graph *graph, const ur_comparison *c, ur_term *x,
                                  ur_term *y) {
  const ur_program *program = c->program;
  const ur_check_question *question = c->checker->question;
  for (uint32_t i = 0; i < program->param_end; i++) {
    ur_scalar type = program->cell_types[i];
    ur_u128 key = ur_key(type, question->start->cells[i]);
    x[i] = y[i] = ur_term_input(graph, type,
                                ur_is_explored(question, i) ? ur_cell_range(program, i)
                                                            : (ur_range){key, key});
  }
  UR_TRY(trace_side(x, graph, c, c->exprs[0]));
  UR_TRY(trace_side(y, graph, c, c->exprs[1]));
  *out = UR_FALSE;
  for (uint32_t i = 0; i < program->global_end + 2; i++)
    if (x[i] != y[i])
      *out = ur_term_or(graph, *out, ur_term_op(graph, UR_OP_NE, UR_BOOL_TYPE, x[i], y[i]));
  *out = ur_term_and(graph, *out, ur_term_not(graph, x[program->global_end + 1]));
  return ur_graph_check(graph, c->checker->diag);
}

static ur_status decide(ur_verdict *out, ur_graph *graph, ur_comparison *c, ur_term differs) {
  const ur_check_question *question = c->checker->question;
  ur_prover *prover = NULL;
  UR_TRY(ur_prover_new(&prover, graph, question->seconds, question->host, c->checker->diag));
  ur_status status = ur_prover_find(out, c->start, prover, differs, c->checker->diag);
  ur_prover_free(prover);
  if (status != UR_OK || *out != UR_FOUND_POSSIBLE)
    return status;
  bool differ = false;
  status = confirm(&differ, c, question->start->budget);
  *out = differ ? UR_FOUND_POSSIBLE : UR_GAVE_UP;
  return status;
}

ur_status ur_compare_all(ur_verdict *out, ur_comparison *c) {
  *out = UR_GAVE_UP;
  if (c->exprs[0]->type->kind > UR_TYPE_SCALAR)
    return UR_OK;
  ur_graph graph;
  UR_TRY(ur_graph_init(&graph, c->checker->diag));
  size_t count = (size_t)c->program->global_end + 2;
  ur_term *ends = calloc(2 * count, sizeof *ends);
  ur_term differs = UR_FALSE;
  ur_status status = ends ? trace_difference(&differs, &graph, c, ends, ends + count)
                          : ur_fail_memory(c->checker->diag);
  if (status == UR_OK)
    status = decide(out, &graph, c, differs);
  free(ends);
  ur_graph_release(&graph);
  bool is_untraceable = status == UR_ERR_LIMIT || status == UR_ERR_BUDGET || status == UR_ERR_INPUT;
  return is_untraceable ? UR_OK : status;
}
