#include "search/planner.h"

static const ur_method *const methods[] = {&ur_method_lattice, &ur_method_interpret};

_Static_assert(UR_COUNT_OF(methods) <= UR_MOST_METHODS, "ur_plans has room for every method");

// A method that may leave cases out is not worth taking to save less time than this.
static const double INSTANT_SECONDS = 0.002;

static double rank(const ur_option *option) {
  bool certain = option->method == &ur_method_interpret;
  return certain && option->plan.seconds < INSTANT_SECONDS ? 0 : option->plan.seconds;
}

static void insert(ur_plans *plans, const ur_option *option) {
  size_t at = plans->count++;
  for (; at > 0 && rank(&plans->options[at - 1]) > rank(option); at--)
    plans->options[at] = plans->options[at - 1];
  plans->options[at] = *option;
  if (option->plan.bits_observed > plans->bits_observed)
    plans->bits_observed = option->plan.bits_observed;
}

ur_status ur_plans_make(ur_plans *out, const ur_problem *problem, ur_diag *diag) {
  *out = (ur_plans){0};
  for (size_t i = 0; i < UR_COUNT_OF(methods); i++) {
    ur_option option = {.method = methods[i]};
    ur_status status = methods[i]->plan(&option.plan, problem, diag);
    if (status == UR_OK && option.plan.work)
      insert(out, &option);
    else if (option.plan.work)
      methods[i]->release(option.plan.work);
    if (status != UR_OK && status != UR_ERR_LIMIT && status != UR_ERR_BUDGET)
      return status;
  }
  return UR_OK;
}

void ur_plans_release(ur_plans *plans) {
  for (size_t i = 0; i < plans->count; i++)
    plans->options[i].method->release(plans->options[i].plan.work);
  plans->count = 0;
}

ur_status ur_plans_run(ur_coverage *coverage, ur_plans *plans, ur_confirmer *confirmer,
                       ur_diag *diag) {
  const ur_option *cheapest = &plans->options[0];
  ur_sink sink = ur_confirmer_sink(confirmer);
  *coverage = (ur_coverage){0};
  ur_status status = cheapest->method->run(coverage, cheapest->plan.work, &sink, diag);
  ur_confirmer_sort(confirmer);
  if (confirmer->failure == UR_OK)
    return status;
  if (diag)
    *diag = confirmer->failure_diag;
  return confirmer->failure;
}
