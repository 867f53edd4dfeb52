#include "search/planner.h"

#include <math.h>

#include "search/lowbits/low_bits.h"
#include "search/scan.h"
#include "search/via_state.h"
#include "sweep/offload/offload.h"
#include "sweep/sweep.h"

// No search that needs a kernel ends sooner than this.
#define KERNEL_SECONDS 0.02

// Planned in this order. A method is passed over once another is within its `least_seconds`.
static const struct {
  const ur_method *method;
  double least_seconds;
} methods[] = {
    {&ur_method_lattice, 0},
    {&ur_method_gf2, 0},
    {&ur_method_via_state, 0},
    {&ur_method_interpret, 0},
    {&ur_method_low_bits, KERNEL_SECONDS},
    {&ur_method_sweep, KERNEL_SECONDS},
};

_Static_assert(UR_COUNT_OF(methods) <= UR_MOST_METHODS, "ur_plans has room for every method");

// A method that may leave cases out is not worth taking to save less time than this.
static const double INSTANT_SECONDS = 0.002;

double ur_plan_seconds(const ur_plan *plan, double share, unsigned threads) {
  return plan->setup_seconds +
         (plan->seconds - plan->setup_seconds) * share / (plan->in_sequence ? 1 : threads);
}

static double rank(const ur_option *option, const ur_plans *plans) {
  bool interprets = option->method == &ur_method_interpret;
  bool is_preferred = plans->prefers_device && option->plan.on_device;
  if (plans->prefers_device && interprets)
    return INFINITY;
  double waived = is_preferred ? option->plan.setup_seconds : 0;
  bool is_instant = ur_plan_seconds(&option->plan, option->share, 1) - waived < INSTANT_SECONDS;
  return (interprets || is_preferred) && is_instant
             ? -1
             : ur_plan_seconds(&option->plan, option->share, plans->threads) - waived;
}

void ur_plans_sort(ur_plans *plans) {
  for (size_t i = 1; i < plans->count; i++) {
    ur_option moved = plans->options[i];
    double cost = rank(&moved, plans);
    size_t at = i;
    for (; at > 0 && rank(&plans->options[at - 1], plans) > cost; at--)
      plans->options[at] = plans->options[at - 1];
    plans->options[at] = moved;
  }
}

static void insert(ur_plans *plans, const ur_option *option) {
  plans->options[plans->count++] = *option;
  ur_plans_sort(plans);
  plans->bits_observed = fmax(plans->bits_observed, option->plan.bits_observed);
  if (!plans->structure[0])
    memcpy(plans->structure, option->plan.structure, sizeof plans->structure);
}

ur_status ur_plans_make(ur_plans *out, const ur_problem *problem, ur_diag *diag) {
  *out = (ur_plans){.threads = problem->threads};
  for (size_t i = 0; i < UR_COUNT_OF(methods); i++) {
    bool is_wanted = problem->explain || (problem->offload && methods[i].method->scan);
    if (out->count && !is_wanted &&
        ur_plan_seconds(&out->options[0].plan, 1, out->threads) < methods[i].least_seconds)
      continue;
    ur_option option = {.method = methods[i].method, .share = 1};
    ur_status status = option.method->plan(&option.plan, problem, diag);
    if (status == UR_OK && option.plan.work)
      insert(out, &option);
    else if (option.plan.work)
      option.method->release(option.plan.work);
    if (status != UR_OK && status != UR_ERR_LIMIT && status != UR_ERR_BUDGET)
      return status;
  }
  return UR_OK;
}

void ur_plans_prefer_device(ur_plans *plans, const ur_problem *problem) {
  for (size_t i = 0; i < plans->count; i++)
    plans->prefers_device |= plans->options[i].plan.on_device;
  ur_plans_sort(plans);
  if (problem->offload && !plans->prefers_device && plans->options[0].method->scan)
    ur_offload_pass_over(problem->offload);
}

void ur_plans_shorten(ur_plans *plans, double share) {
  for (size_t i = 0; i < plans->count; i++)
    if (plans->options[i].method->scan)
      plans->options[i].share = share;
  ur_plans_sort(plans);
}

void ur_plans_drop(ur_plans *plans) {
  plans->options[0].method->release(plans->options[0].plan.work);
  memmove(plans->options, plans->options + 1, --plans->count * sizeof *plans->options);
}

void ur_plans_release(ur_plans *plans) {
  while (plans->count)
    ur_plans_drop(plans);
}

ur_status ur_option_run(ur_option *option, ur_confirmer *confirmer, ur_diag *diag) {
  if (option->ready)
    return UR_OK;
  ur_sink sink = ur_confirmer_sink(confirmer);
  ur_status status = option->method->run(&option->coverage, option->plan.work, &sink, diag);
  option->ready = status == UR_OK && option->method->scan;
  ur_confirmer_sort(confirmer);
  if (confirmer->failure == UR_OK)
    return status;
  if (diag)
    *diag = confirmer->failure_diag;
  return confirmer->failure;
}

static ur_status keep(void *context, const ur_value *candidate, const ur_value *note,
                      ur_diag *diag) {
  (void)note;
  return ur_confirmer_keep(context, candidate, diag);
}

ur_status ur_plans_run(ur_coverage *coverage, ur_plans *plans, ur_confirmer *confirmer,
                       ur_diag *diag) {
  ur_option *cheapest = &plans->options[0];
  ur_status status = ur_option_run(cheapest, confirmer, diag);
  while (status == UR_ERR_SYSTEM && plans->count > 1) {
    ur_plans_drop(plans);
    status = ur_option_run(cheapest, confirmer, diag);
  }
  *coverage = cheapest->coverage;
  if (status != UR_OK || !cheapest->method->scan)
    return status;
  ur_scan scan = {.confirmer = confirmer, .take = keep, .context = confirmer};
  return ur_scan_run(&scan, cheapest->method, &cheapest->plan, INFINITY, diag);
}
