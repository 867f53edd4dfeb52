#include "sweep/walk/reach.h"

#include "term/range.h"

// A range that still grows after so many steps, as a counter's does, takes its whole type.
enum { PATIENT_STEPS = 8 };

void ur_reach_set_cells(ur_term *cells, ur_tracer *tracer, const ur_range *ranges) {
  for (uint32_t i = 0; i < tracer->program->global_end; i++) {
    ur_scalar type = tracer->program->cell_types[i];
    ur_term term = ranges[i].low == ranges[i].high
                       ? ur_term_constant(tracer->graph, type, ur_from_key(type, ranges[i].low))
                       : ur_term_input(tracer->graph, type, ranges[i]);
    ur_tracer_set_cell(tracer, i, term);
    if (cells)
      cells[i] = term;
  }
}

static ur_range range_of_cell(ur_tracer *tracer, uint32_t address) {
  ur_term term = ur_tracer_cell(tracer, address);
  return ur_node_of(tracer->graph, term)->range;
}

// Makes the ranges hold the tracer's cells too. False if they did already.
static bool grow(ur_range *ranges, ur_tracer *tracer, bool all_the_way) {
  bool grew = false;
  for (uint32_t i = 0; i < tracer->program->global_end; i++) {
    ur_range hull = ur_range_hull(ranges[i], range_of_cell(tracer, i));
    if (hull.low == ranges[i].low && hull.high == ranges[i].high)
      continue;
    ranges[i] = all_the_way ? ur_full_range(tracer->program->cell_types[i]) : hull;
    grew = true;
  }
  return grew;
}

ur_status ur_reach_ranges(ur_range *ranges, ur_tracer *tracer, const ur_expr *step,
                          size_t most_cells, ur_diag *diag) {
  uint32_t count = tracer->program->global_end;
  for (uint32_t i = 0; i < count; i++)
    ranges[i] = range_of_cell(tracer, i);
  for (unsigned steps = 0;; steps++) {
    size_t varying = 0;
    for (uint32_t i = 0; i < count; i++)
      varying += ranges[i].low != ranges[i].high;
    if (varying > most_cells)
      return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "the state is too large for a lane");
    ur_reach_set_cells(NULL, tracer, ranges);
    tracer->stopped = UR_FALSE;
    UR_TRY(ur_trace(NULL, tracer, step, diag));
    if (!grow(ranges, tracer, steps >= PATIENT_STEPS))
      return ur_graph_check(tracer->graph, diag);
  }
}
