#include "check/endless/states.h"

#include "base/workers.h"
#include "term/compute.h"

enum { MOST_STATES = 256 };

// Whether the deciding cells are in a set of states: at the cut, as the turn starts, as it ends.
typedef struct {
  ur_term at_cut, before, after;
} membership;

// Adds the state that `inputs` give at the cut, or as the turn ends.
static bool add_state(membership *set, const ur_cut *loop, const ur_value *inputs, bool at_cut) {
  ur_graph *graph = &loop->traced->graph;
  ur_term *terms = calloc(loop->carry_count + 1, sizeof *terms);
  ur_value *values = calloc(loop->carry_count + 1, sizeof *values);
  for (size_t i = 0; terms && i < loop->carry_count; i++)
    terms[i] = at_cut ? loop->carries[i].value : loop->carries[i].b;
  bool fits = terms && values &&
              ur_term_compute(values, graph, terms, loop->carry_count, inputs, 0) == UR_OK;
  membership is = {UR_TRUE, UR_TRUE, UR_TRUE};
  for (size_t i = 0; fits && i < loop->carry_count; i++) {
    const ur_event *carry = &loop->carries[i];
    if (!loop->decides[carry->a])
      continue;
    ur_term value = ur_term_constant(graph, ur_node_of(graph, carry->a)->type, values[i]);
    is.at_cut = ur_term_and(graph, is.at_cut, ur_same_bits(graph, carry->value, value));
    is.before = ur_term_and(graph, is.before, ur_same_bits(graph, carry->a, value));
    is.after = ur_term_and(graph, is.after, ur_same_bits(graph, carry->b, value));
  }
  *set = (membership){ur_term_or(graph, set->at_cut, is.at_cut),
                      ur_term_or(graph, set->before, is.before),
                      ur_term_or(graph, set->after, is.after)};
  free(terms);
  free(values);
  return fits;
}

// Holds where a run is in a state outside the set: at the cut, or a turn after one within it.
static ur_term strays(const ur_cut *loop, const membership *set, bool at_cut) {
  ur_graph *graph = &loop->traced->graph;
  ur_term arrives = at_cut ? loop->cut->guard : ur_term_and(graph, loop->cut->a, set->before);
  return ur_term_and(graph, arrives, ur_term_not(graph, at_cut ? set->at_cut : set->after));
}

ur_status ur_cut_states(ur_term *out, const ur_cut *loop, double deadline, ur_diag *diag) {
  membership set = {UR_FALSE, UR_FALSE, UR_FALSE};
  bool at_cut = true;
  *out = UR_TRUE;
  for (int states = 0; states <= MOST_STATES && ur_seconds() < deadline;) {
    ur_verdict verdict = UR_GAVE_UP;
    ur_value *inputs = NULL;
    UR_TRY(ur_traced_find(&verdict, &inputs, loop->traced, strays(loop, &set, at_cut), diag));
    if (inputs) {
      bool fits = add_state(&set, loop, inputs, at_cut);
      free(inputs);
      if (!fits)
        return ur_fail_memory(diag);
      states++;
    } else if (verdict == UR_PROVED_IMPOSSIBLE && at_cut) {
      at_cut = false;
    } else {
      *out = verdict == UR_PROVED_IMPOSSIBLE ? set.before : UR_TRUE;
      break;
    }
  }
  return UR_OK;
}
