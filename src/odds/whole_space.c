#include "odds/whole_space.h"

#include "base/workers.h"
#include "solve/count.h"
#include "sweep/walk/filter.h"
#include "term/demand.h"

enum { MOST_TERMS = 1 << 16, CHECKED_RUNS = 64, MOST_RUNS = 1 << 16 };

static const double SEARCH_SECONDS = 0.1; // For a run that stops.

static ur_status trace_run(ur_whole_space *whole, ur_tracer *tracer, ur_diag *diag) {
  const ur_survey *survey = whole->survey;
  ur_graph *graph = &whole->graph;
  ur_term given = UR_TRUE;
  tracer->host = survey->problem.host;
  tracer->turns = ur_term_constant(graph, UR_UINT_TYPE(32), 0);
  UR_TRY(ur_trace_space(whole->axes, tracer, survey->problem.space, diag));
  if (survey->given)
    UR_TRY(ur_trace(&given, tracer, survey->given, diag));
  ur_term stopped_before = tracer->stopped;
  tracer->stopped = UR_FALSE;
  UR_TRY(ur_trace(&whole->value, tracer, survey->expr, diag));
  whole->stops = ur_term_or(graph, stopped_before, ur_term_and(graph, given, tracer->stopped));
  whole->has_value = ur_term_and(graph, given, ur_term_not(graph, whole->stops));
  whole->turns = tracer->turns;
  return ur_graph_check(graph, diag);
}

ur_status ur_whole_space_trace(ur_whole_space *out, const ur_survey *survey, ur_diag *diag) {
  const ur_space *space = survey->problem.space;
  *out = (ur_whole_space){survey, .axes = calloc(space->axes.count + 1, sizeof(ur_term))};
  if (!out->axes)
    return ur_fail_memory(diag);
  if (ur_space_advance(space) || survey->start.budget < UR_LEAST_FILTER_BUDGET)
    return UR_ERR_LIMIT;
  UR_TRY(ur_graph_init(&out->graph, diag));
  out->graph.limit = MOST_TERMS;
  ur_tracer tracer;
  UR_TRY(ur_tracer_init(&tracer, &out->graph, survey->start.program, survey->start.cells, diag));
  ur_status status = trace_run(out, &tracer, diag);
  ur_tracer_release(&tracer);
  return status == UR_ERR_BUDGET || status == UR_ERR_INPUT ? UR_ERR_LIMIT : status;
}

void ur_whole_space_release(ur_whole_space *whole) {
  ur_graph_release(&whole->graph);
  free(whole->axes);
}

ur_status ur_whole_space_narrow(ur_space *copy, const ur_whole_space *whole, ur_diag *diag) {
  const ur_graph *graph = &whole->graph;
  ur_u128 *bits = calloc(graph->nodes.count, sizeof *bits);
  if (!bits)
    return ur_fail_memory(diag);
  const ur_term roots[] = {whole->stops, whole->has_value, whole->value, whole->turns};
  for (size_t i = 0; i < UR_COUNT_OF(roots); i++)
    bits[roots[i]] = ur_mask(ur_node_of(graph, roots[i])->type.bits);
  ur_demand_bits(bits, graph);
  for (size_t i = 0; i < copy->axes.count; i++) {
    ur_axis *axis = &copy->axes.items[i];
    ur_u128 read = bits[whole->axes[i]], free_bits = ur_axis_free_bits(axis);
    if (!read)
      axis->range.high = axis->range.low;
    else if (free_bits & ~read)
      axis->live = free_bits & read;
  }
  free(bits);
  return UR_OK;
}

typedef struct {
  ur_distribution *distribution;
  ur_diag *diag;
} collector;

static ur_status collect(void *context, ur_value value, const mpq_t chance) {
  const collector *c = context;
  return ur_distribution_add(c->distribution, value, mpq_numref(chance), mpq_denref(chance),
                             c->diag);
}

static ur_status count_terms(ur_distribution *out, ur_whole_space *whole, ur_diag *diag) {
  ur_counter *counter;
  UR_TRY(ur_counter_new(&counter, &whole->graph, whole->survey->problem.host, diag));
  ur_status status = ur_count_chance(out->error_mass, counter, whole->stops, diag);
  if (status == UR_OK)
    status = ur_count_values(counter, whole->value, whole->has_value, UR_MOST_OUTCOMES, collect,
                             &(collector){out, diag}, diag);
  ur_counter_free(counter);
  return status;
}

static bool is_possible(const ur_distribution *d, const ur_whole_space *whole, ur_ending ending) {
  if (ending.fate != UR_FATE_VALUE)
    return ending.fate == UR_FATE_STOPPED ? mpq_sgn(d->error_mass) : whole->has_value != UR_TRUE;
  ur_value value = ur_outcome_value(d->type->scalar, ending.value);
  for (size_t i = 0; i < d->outcomes.count; i++)
    if (d->outcomes.items[i].value == value)
      return true;
  return false;
}

// The terms know nothing of the step budget, so the interpreter must agree on some runs. It also
// looks for one that stops, if any does.
static ur_status confirm(ur_distribution *d, const ur_whole_space *whole, ur_runner *runner,
                         ur_diag *diag) {
  bool wants_stop = mpq_sgn(d->error_mass) != 0;
  if (wants_stop)
    ur_diag_set(&d->first_error, whole->survey->expr->span,
                "this stops with an error, too rarely for an example to turn up");
  double deadline = ur_seconds() + SEARCH_SECONDS;
  for (uint64_t i = 0; i < CHECKED_RUNS || (wants_stop && i < MOST_RUNS && ur_seconds() < deadline);
       i++) {
    ur_ending ending;
    ur_space_sample(runner->candidate, whole->survey->problem.space, i);
    UR_TRY(ur_runner_run(&ending, runner, diag));
    if (i < CHECKED_RUNS && !is_possible(d, whole, ending))
      return UR_ERR_LIMIT;
    if (wants_stop && ending.fate == UR_FATE_STOPPED) {
      wants_stop = false;
      UR_TRY(ur_runner_run(&ending, runner, &d->first_error));
    }
  }
  return UR_OK;
}

ur_status ur_whole_space_count(ur_distribution *out, ur_whole_space *whole, ur_diag *diag) {
  if (!ur_is_constant(&whole->graph, whole->turns))
    return UR_ERR_LIMIT;
  whole->graph.limit += (size_t)UR_MOST_OUTCOMES;
  ur_runner runner;
  ur_status status = ur_runner_init(&runner, whole->survey, 0, diag);
  if (status == UR_OK)
    status = count_terms(out, whole, diag);
  if (status == UR_OK)
    status = confirm(out, whole, &runner, diag);
  ur_runner_release(&runner);
  if (status == UR_OK)
    return ur_distribution_finish(out, whole->survey->given, diag);
  const ur_type *type = out->type;
  ur_distribution_release(out);
  ur_distribution_init(out, type);
  return status;
}
