#include "search/states/leap_kernel.h"

#include "term/trace.h"

#define U32 UR_UINT_TYPE(32)
#define U64 UR_UINT_TYPE(64)

enum { MAX_TERMS = 1 << 12 };

typedef struct {
  const ur_ranks *ranks;
  ur_graph graph;
  ur_tracer tracer;
  ur_term *cells;
  ur_term least, last;
  ur_term failed, has_left; // The second holds only if that was the first failure.
} leap_terms;

static ur_status trace_step(leap_terms *leap, ur_diag *diag) {
  const ur_step *step = leap->ranks->step;
  ur_graph *graph = &leap->graph;
  ur_term result;
  leap->tracer.stopped = UR_FALSE;
  UR_TRY(ur_trace(&result, &leap->tracer, step->expr, diag));
  for (size_t i = 0; i < step->moving_state; i++)
    leap->cells[i] = ur_tracer_cell(&leap->tracer, step->moving.items[i]);
  ur_term outside =
      ur_term_not(graph, ur_rank_of_terms(&leap->last, graph, leap->ranks, leap->cells));
  leap->least = ur_term_op(graph, UR_OP_MIN, U32, leap->least, leap->last);
  leap->failed = ur_term_or(graph, leap->failed, leap->tracer.stopped);
  ur_term leaves = ur_term_and(graph, ur_term_not(graph, leap->failed), outside);
  leap->has_left = ur_term_or(graph, leap->has_left, leaves);
  leap->failed = ur_term_or(graph, leap->failed, outside);
  return ur_graph_check(graph, diag);
}

static ur_term pack(leap_terms *leap) {
  ur_graph *graph = &leap->graph;
  ur_term last = ur_term_with(graph, UR_OP_SHL, ur_term_convert(graph, U64, leap->last), 32);
  ur_term both = ur_term_op(graph, UR_OP_OR, U64, last, ur_term_convert(graph, U64, leap->least));
  ur_term failure =
      ur_term_choice(graph, leap->has_left, ur_term_constant(graph, U64, UR_LEAP_LEFT),
                     ur_term_constant(graph, U64, UR_LEAP_STOPPED));
  return ur_term_choice(graph, leap->failed, failure, both);
}

static ur_status plan_kernel(ur_kernel **out, leap_terms *leap, unsigned steps, ur_diag *diag) {
  const ur_step *step = leap->ranks->step;
  ur_graph *graph = &leap->graph;
  ur_term rank = ur_term_input(graph, U32, ur_full_range(U32));
  ur_term gap = ur_term_input(graph, U32, ur_full_range(U32));
  leap->failed = ur_term_not(graph, ur_rank_put_terms(leap->cells, graph, leap->ranks, rank));
  leap->has_left = UR_FALSE;
  leap->least = ur_term_constant(graph, U32, UINT32_MAX);
  UR_TRY(ur_graph_check(graph, diag));
  for (size_t i = 0; i < step->moving_state; i++)
    ur_tracer_set_cell(&leap->tracer, step->moving.items[i], leap->cells[i]);
  while (steps--)
    UR_TRY(trace_step(leap, diag));
  ur_kernel_input inputs[] = {{.term = rank, .next = ur_term_op(graph, UR_OP_ADD, U32, rank, gap)},
                              {.term = gap}};
  ur_kernel_spec spec = {
      .graph = graph, .inputs = inputs, .input_count = UR_COUNT_OF(inputs), .value = pack(leap)};
  UR_TRY(ur_graph_check(graph, diag));
  return ur_kernel_new(out, &spec, 0, diag);
}

ur_status ur_leap_kernel(ur_kernel **out, const ur_ranks *ranks, unsigned steps,
                         const ur_host *host, ur_diag *diag) {
  const ur_step *step = ranks->step;
  *out = NULL;
  for (size_t i = 0; i < step->moving_state; i++)
    if (step->program->cell_types[step->moving.items[i]].kind == UR_FLOAT)
      return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "the state holds a float");
  leap_terms leap = {.ranks = ranks, .cells = calloc(step->moving_state + 1, sizeof(ur_term))};
  ur_status status = leap.cells ? ur_graph_init(&leap.graph, diag) : ur_fail_memory(diag);
  leap.graph.limit = MAX_TERMS;
  if (status == UR_OK)
    status = ur_tracer_init(&leap.tracer, &leap.graph, step->program, step->cells, diag);
  if (status == UR_OK)
    status = plan_kernel(out, &leap, steps, diag);
  ur_tracer_release(&leap.tracer);
  ur_graph_release(&leap.graph);
  free(leap.cells);
  return status == UR_OK ? ur_kernel_load(*out, host, diag) : status;
}
