#include <math.h>

#include "base/workers.h"
#include "check/prover/smt.h"
#include "check/prover/state.h"
#include "term/compute.h"
#include "term/demand.h"

enum { MOST_CONFIRMING_TURNS = 1 << 18, MOST_KEPT_TERMS = 1 << 18 };

// Hard questions come in crowds, so once a few have taken all their time, the rest get far less.
enum { PATIENT_QUESTIONS = 2, HURRY = 50 };

ur_status ur_prover_new(ur_prover **out, ur_graph *graph, double seconds, const ur_host *host,
                        ur_diag *diag) {
  *out = calloc(1, sizeof **out);
  if (!*out)
    return ur_fail_memory(diag);
  **out = (ur_prover){.graph = graph,
                      .host = host,
                      .seconds = seconds,
                      .hurry_at = ur_seconds() + PATIENT_QUESTIONS * seconds};
  return UR_OK;
}

static void forget_flat_graph(ur_prover *prover) {
  ur_smt_free(prover->smt);
  prover->smt = NULL;
  ur_graph_release(&prover->flat);
  UR_LIST_FREE(&prover->flat_inputs);
  UR_LIST_FREE(&prover->model);
}

void ur_prover_free(ur_prover *prover) {
  if (!prover)
    return;
  forget_flat_graph(prover);
  UR_LIST_FREE(&prover->turn_bounds);
  UR_LIST_FREE(&prover->scratch);
  free(prover);
}

static bool keep_up_with_graph(ur_prover *prover) {
  bool ok = true;
  while (ok && prover->flat_inputs.count < prover->graph->input_count)
    ok = UR_LIST_PUSH(&prover->flat_inputs, UR_NO_TERM);
  while (ok && prover->turn_bounds.count < prover->graph->loop_variables.count)
    ok = UR_LIST_PUSH(&prover->turn_bounds, (ur_turn_bound){0});
  return ok;
}

static ur_value plain_value(const ur_node *node) {
  return ur_from_key(node->type, ur_plain_key(node->type, node->range));
}

ur_status ur_prover_begin(ur_value *inputs, ur_prover *prover, ur_diag *diag) {
  UR_TRY(ur_graph_check(prover->graph, diag));
  if (ur_seconds() > prover->hurry_at) {
    prover->seconds /= HURRY;
    prover->hurry_at = INFINITY;
  }
  prover->deadline = ur_seconds() + prover->seconds;
  prover->seed = 0;
  prover->model.count = 0;
  if (prover->flat.status != UR_OK || prover->flat.nodes.count > MOST_KEPT_TERMS)
    forget_flat_graph(prover);
  if (!prover->flat.nodes.count)
    UR_TRY(ur_graph_init(&prover->flat, diag));
  for (ur_term term = 0; term < prover->graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(prover->graph, term);
    if (node->kind == UR_TERM_INPUT)
      inputs[node->index] = plain_value(node);
  }
  return keep_up_with_graph(prover) ? UR_OK : ur_fail_memory(diag);
}

ur_status ur_prover_end(const ur_prover *prover, ur_status status, ur_diag *diag) {
  return status == UR_OK && prover->flat.status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}

ur_term ur_prover_flat_input(ur_prover *prover, ur_term input) {
  const ur_node *node = ur_node_of(prover->graph, input);
  ur_term *copy = &prover->flat_inputs.items[node->index];
  if (!*copy)
    *copy = ur_term_input(&prover->flat, node->type, node->range);
  return *copy;
}

ur_value ur_prover_model_value(const ur_prover *prover, const ur_node *input) {
  ur_value value = input->index < prover->model.count ? prover->model.items[input->index] : 0;
  return ur_range_has(input->range, ur_key(input->type, value)) ? value : plain_value(input);
}

void ur_prover_read_model(ur_value *inputs, const ur_prover *prover) {
  for (size_t i = 0; i < prover->flat_inputs.count; i++)
    if (prover->flat_inputs.items[i])
      inputs[i] =
          ur_prover_model_value(prover, ur_node_of(&prover->flat, prover->flat_inputs.items[i]));
}

ur_status ur_prover_needed(bool **out, const ur_prover *prover, const ur_term *roots, size_t count,
                           ur_diag *diag) {
  *out = calloc(prover->graph->nodes.count, sizeof **out);
  if (!*out)
    return ur_fail_memory(diag);
  ur_demand_terms(*out, prover->graph, roots, count);
  return UR_OK;
}

ur_status ur_prover_confirm(bool *out, const ur_prover *prover, ur_term holds,
                            const ur_value *inputs, ur_diag *diag) {
  ur_value value = false;
  ur_status status =
      ur_term_compute(&value, prover->graph, &holds, 1, inputs, MOST_CONFIRMING_TURNS);
  *out = status == UR_OK && value;
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : UR_OK;
}
