#include "check/absence/taken.h"

#include "term/compute.h"

// In a shorter trace, a question costs little more than following a witness.
enum { LEAST_EVENTS = 256, MOST_TURNS = 1 << 12 };

typedef struct {
  ur_value row[3];
} side;

static side side_of(const ur_event *branch, ur_value value) {
  return (side){{(uintptr_t)branch->stmt, (uintptr_t)branch->expr, value}};
}

bool ur_taken_has(const ur_taken *taken, const ur_event *branch, ur_value value) {
  const ur_row_set *sides = &taken->sides;
  return ur_row_set_find(sides, side_of(branch, value).row) < sides->count;
}

static bool is_plain_branch(const ur_graph *graph, const ur_event *event) {
  return event->kind == UR_EVENT_BRANCH && !ur_node_of(graph, event->guard)->loop &&
         !ur_node_of(graph, event->a)->loop;
}

// `terms` and `values` have room for each event's guard and test.
static ur_status follow(ur_taken *taken, const ur_traced *traced, const ur_value *inputs,
                        ur_term *terms, ur_value *values) {
  const ur_event *events = traced->watch.events.items;
  size_t count = traced->watch.events.count;
  for (size_t i = 0; i < count; i++) {
    bool is_plain = is_plain_branch(&traced->graph, &events[i]);
    terms[2 * i] = is_plain ? events[i].guard : UR_FALSE;
    terms[2 * i + 1] = is_plain ? events[i].a : UR_FALSE;
  }
  UR_TRY(ur_term_compute(values, &traced->graph, terms, 2 * count, inputs, MOST_TURNS));
  taken->sides.width = UR_COUNT_OF((side){0}.row);
  for (size_t i = 0; i < count; i++)
    if (values[2 * i] && !ur_taken_has(taken, &events[i], values[2 * i + 1]) &&
        !ur_row_set_add(&taken->sides, side_of(&events[i], values[2 * i + 1]).row))
      return UR_ERR_MEMORY;
  return UR_OK;
}

ur_status ur_taken_note(ur_taken *taken, const ur_traced *traced, const ur_value *inputs,
                        ur_diag *diag) {
  size_t count = traced->watch.events.count;
  if (count < LEAST_EVENTS || traced->watch.beyond != UR_FALSE) // Past a cut, no run is real.
    return UR_OK;
  ur_term *terms = calloc(2 * count, sizeof *terms);
  ur_value *values = calloc(2 * count, sizeof *values);
  ur_status status = terms && values ? follow(taken, traced, inputs, terms, values) : UR_ERR_MEMORY;
  free(terms);
  free(values);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : UR_OK;
}
