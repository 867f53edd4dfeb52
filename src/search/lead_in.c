#include "search/lead_in.h"

#include <math.h>

#include "solve/candidate.h"
#include "term/trace.h"

enum {
  SAMPLES = 32,
  MOST_STEPS = 1024, // Of one entry.
  MOST_EXPRESSIONS = 64,
  TERM_LIMIT = 1 << 16,
  SPARE_RUNS = 8,
};

// Beyond this a double no longer counts exactly.
static const double LONGEST = 0x1p52;

typedef struct {
  const ur_expr *expr;
  unsigned most; // Steps, in any sample.
  bool is_exact; // It is proved to take just so many.
} stride;

typedef struct {
  const ur_problem *problem;
  ur_machine machine, stepper;
  ur_value *candidate;
  stride strides[MOST_EXPRESSIONS];
  size_t stride_count;
} surveyor;

static bool stand_alike(const surveyor *s, const ur_value *cells) {
  return memcmp(s->machine.cells, cells, s->machine.program->state_end * sizeof *cells) == 0;
}

// Puts both machines at a random state.
static ur_status load_sample(surveyor *s, uint64_t number) {
  ur_candidate_sample(s->candidate, s->problem, number);
  UR_TRY(ur_candidate_load(&s->machine, s->problem, s->candidate, NULL));
  memcpy(s->stepper.cells, s->machine.cells, s->machine.program->global_end * sizeof(ur_value));
  return UR_OK;
}

static bool is_undone(surveyor *s, uint64_t number) {
  const ur_stream *stream = s->problem->stream;
  ur_states before = {0};
  bool undone = load_sample(s, number) == UR_OK &&
                ur_stream_advance(stream, &s->stepper, 1, NULL) == UR_OK &&
                ur_stream_rewind(&before, stream, &s->stepper, 1, NULL) == UR_OK &&
                before.count == 1 && stand_alike(s, before.cells);
  free(before.cells);
  return undone;
}

// Whether the axis has each residue that a multiply-add can reach from it just once.
static bool has_each_residue(const ur_axis *axis, ur_affine map, ur_u128 modulus) {
  bool from_one = axis->range.low == ur_key(axis->type, 1) && map.increment == 0;
  return axis->range.high - axis->range.low == modulus - 1 - from_one ||
         ur_axis_last(axis) == modulus - 1;
}

// Whether the step only reorders the space. One with structure loses information at every state or
// at none, but a declared range may be wider or narrower than its sequences.
static bool is_reversible(surveyor *s) {
  const ur_space *space = s->problem->space;
  ur_affine map;
  ur_u128 modulus = 0;
  if (space->axes.count == 1 && ur_stream_affine(&map, &modulus, s->problem->stream, NULL) == UR_OK)
    return has_each_residue(space->axes.items, map, modulus) && is_undone(s, 0);
  for (uint64_t i = 0; i < SAMPLES; i++) {
    if (!is_undone(s, i))
      return false;
    for (size_t a = 0; a < space->axes.count; a++) {
      const ur_axis *axis = &space->axes.items[a];
      if (!ur_range_has(axis->range, ur_key(axis->type, s->stepper.cells[axis->address])))
        return false;
    }
  }
  return true;
}

static bool globals_carry(const ur_problem *problem) {
  unsigned effects = ur_expr_effects(problem->step);
  for (size_t i = 0; i < problem->entry_count; i++)
    if (problem->entries[i].kind != UR_ENTRY_SKIP)
      effects |= ur_expr_effects(problem->entries[i].expr);
  return (effects & UR_READS_GLOBALS) && (effects & UR_WRITES_GLOBALS);
}

static bool sample_steps(unsigned *steps, surveyor *s, const ur_expr *expr, uint64_t number) {
  if (load_sample(s, number) != UR_OK || ur_eval(NULL, &s->machine, expr, NULL) != UR_OK)
    return false;
  for (*steps = 0; !stand_alike(s, s->stepper.cells); ++*steps)
    if (*steps == MOST_STEPS || ur_eval(NULL, &s->stepper, s->problem->step, NULL) != UR_OK)
      return false;
  return true;
}

static ur_status compare_traces(bool *agree, ur_tracer *a, ur_tracer *b, const ur_expr *step,
                                const stride *found) {
  ur_term value = UR_NO_TERM;
  ur_tracer_forget(a);
  for (uint32_t i = 0; i < a->program->global_end; i++)
    ur_tracer_set_cell(b, i, ur_tracer_cell(a, i));
  UR_TRY(ur_trace(&value, a, found->expr, NULL));
  for (unsigned i = 0; i < found->most; i++)
    UR_TRY(ur_trace(&value, b, step, NULL));
  *agree = true;
  for (uint32_t i = 0; *agree && i < a->program->state_end; i++)
    *agree = ur_tracer_cell(a, i) == ur_tracer_cell(b, i);
  return ur_graph_check(a->graph, NULL);
}

// A stride stays exact if the expression and so many steps leave the very same terms in the state.
static ur_status prove(stride *found, const ur_problem *problem, ur_diag *diag) {
  const ur_machine *start = problem->start;
  ur_graph graph = {0};
  ur_tracer a = {0}, b = {0};
  ur_status status = ur_graph_init(&graph, NULL);
  graph.limit = TERM_LIMIT;
  if (status == UR_OK)
    status = ur_tracer_init(&a, &graph, start->program, start->cells, NULL);
  if (status == UR_OK)
    status = ur_tracer_init(&b, &graph, start->program, start->cells, NULL);
  if (status == UR_OK)
    status = compare_traces(&found->is_exact, &a, &b, problem->step, found);
  found->is_exact &= status == UR_OK;
  ur_tracer_release(&a);
  ur_tracer_release(&b);
  ur_graph_release(&graph);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : UR_OK;
}

// Gives NULL if the expression does something other than take steps, or there are too many to look
// at.
static ur_status find_stride(const stride **out, surveyor *s, const ur_expr *expr, ur_diag *diag) {
  *out = NULL;
  for (size_t i = 0; i < s->stride_count && !*out; i++)
    *out = s->strides[i].expr == expr ? &s->strides[i] : NULL;
  if (*out || s->stride_count == MOST_EXPRESSIONS)
    return UR_OK;
  stride found = {expr, 0, true};
  for (uint64_t i = 0; i < SAMPLES; i++) {
    unsigned steps = 0;
    if (!sample_steps(&steps, s, expr, i))
      return UR_OK;
    found.is_exact &= i == 0 || steps == found.most;
    found.most = steps > found.most ? steps : found.most;
  }
  if (found.is_exact)
    UR_TRY(prove(&found, s->problem, diag));
  s->strides[s->stride_count] = found;
  *out = &s->strides[s->stride_count++];
  return UR_OK;
}

// An entry whose steps vary is allowed from none to twice the most seen, and SPARE_RUNS times that
// once for all. The estimate of the miss takes each further such run to be as rare as the first,
// which no sample had.
static ur_status add_up(ur_lead_in *out, size_t *count, surveyor *s, ur_diag *diag) {
  ur_lead_in sum = {0};
  double spare = 0;
  for (size_t i = 0; i < s->problem->entry_count; i++) {
    out[i] = (ur_lead_in){sum.least, sum.most + spare, sum.miss_chance};
    *count = i + 1;
    const ur_entry *entry = &s->problem->entries[i];
    const stride *taken = NULL;
    if (entry->kind != UR_ENTRY_SKIP)
      UR_TRY(find_stride(&taken, s, entry->expr, diag));
    if (entry->kind == UR_ENTRY_SKIP) {
      sum.least += (double)entry->least_steps;
      sum.most += (double)entry->most_steps;
    } else if (taken && taken->is_exact) {
      sum.least += taken->most;
      sum.most += taken->most;
    } else if (taken) {
      sum.most += 2.0 * taken->most;
      spare = fmax(spare, SPARE_RUNS * (taken->most + 1.0));
      sum.miss_chance += pow(SAMPLES, -SPARE_RUNS);
    }
    if ((!taken && entry->kind != UR_ENTRY_SKIP) || sum.most > LONGEST)
      break;
  }
  return UR_OK;
}

// Release the surveyor whatever the status.
static ur_status open_surveyor(surveyor *s, const ur_problem *problem, ur_diag *diag) {
  *s = (surveyor){problem, .candidate = calloc(problem->space->axes.count, sizeof(ur_value))};
  if (!s->candidate)
    return ur_fail_memory(diag);
  UR_TRY(ur_machine_clone(&s->machine, problem->start, diag));
  return ur_machine_clone(&s->stepper, problem->start, diag);
}

static void release(surveyor *s) {
  ur_machine_release(&s->machine);
  ur_machine_release(&s->stepper);
  free(s->candidate);
}

bool ur_steps_only_reorder(const ur_problem *problem) {
  if (!ur_space_is_states(problem->space) || !problem->stream ||
      !ur_stream_jumps(problem->stream) || globals_carry(problem))
    return false;
  surveyor s;
  bool reorders = open_surveyor(&s, problem, NULL) == UR_OK && is_reversible(&s);
  release(&s);
  return reorders;
}

ur_status ur_lead_ins_measure(ur_lead_in *out, size_t *count, const ur_problem *problem,
                              ur_diag *diag) {
  *count = 0;
  if (!ur_steps_only_reorder(problem))
    return UR_OK;
  surveyor s;
  ur_status status = open_surveyor(&s, problem, diag);
  if (status == UR_OK)
    status = add_up(out, count, &s, diag);
  release(&s);
  return status;
}
