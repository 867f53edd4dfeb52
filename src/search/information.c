#include "search/information.h"

#include <math.h>

#include "observe/replay.h"
#include "search/confirm.h"
#include "solve/ways.h"

enum {
  SAMPLES = 256,
  TRUSTED_HITS = 12,
  SAMPLED_ENTRIES = 4096,
  SAMPLE_BUDGET = 20000,
  MOST_KNOWN = 256,
  TERM_LIMIT = 1 << 20,
  // A larger state is slow to seed, and each turn of a loop that draws from it is slow to trace.
  MOST_SMALL_CELLS = 64,
  FEW_SAMPLES = 4,
  BRIEF_RUNS = 2048,
};

// What is known of entries that are alike.
typedef struct {
  const ur_entry *entry;
  double traced_chance; // At least the true chance, as a rule; 0 only if it is impossible.
  unsigned runs, hits;
} kind;

typedef struct {
  const ur_problem *problem;
  ur_graph graph;
  ur_tracer tracer;
  UR_LIST(ur_term) before;
  const ur_expr *traced; // The last, which the next entry usually shares,
  ur_term value;         // and what it gave.
  UR_LIST(kind) kinds;
  UR_LIST(uint32_t) kind_of; // For each entry measured.
} meter;

static bool has_large_state(const meter *m) {
  return m->problem->start->program->state_end > MOST_SMALL_CELLS;
}

static ur_fork_choice keep_loops(void *context, const ur_fork *fork) {
  (void)context;
  return fork->repeats ? UR_FORK_KEEP_LOOP : UR_FORK_MERGE;
}

// Any state, any globals: what is proved from here holds wherever the entry stands.
static ur_status make_unknown_cells(meter *m, ur_diag *diag) {
  const ur_program *program = m->problem->start->program;
  UR_TRY(ur_graph_init(&m->graph, diag));
  m->graph.limit = TERM_LIMIT;
  UR_TRY(ur_tracer_init(&m->tracer, &m->graph, program, m->problem->start->cells, diag));
  m->tracer.host = m->problem->host;
  m->tracer.choose = has_large_state(m) ? keep_loops : NULL;
  ur_tracer_forget(&m->tracer);
  for (size_t i = 0; i < m->problem->space->axes.count; i++) {
    const ur_axis *axis = &m->problem->space->axes.items[i];
    if (axis->kind == UR_AXIS_PARAM)
      ur_tracer_set_cell(&m->tracer, axis->address,
                         ur_term_input(&m->graph, axis->type, axis->range));
  }
  for (uint32_t i = 0; i < program->global_end; i++)
    if (!UR_LIST_PUSH(&m->before, ur_tracer_cell(&m->tracer, i)))
      return ur_fail_memory(diag);
  return UR_OK;
}

static ur_status trace_value(meter *m, const ur_expr *expr, ur_diag *diag) {
  if (expr == m->traced)
    return UR_OK;
  m->traced = NULL;
  for (uint32_t i = 0; i < m->before.count; i++)
    ur_tracer_set_cell(&m->tracer, i, m->before.items[i]);
  m->tracer.stopped = UR_FALSE;
  UR_TRY(ur_trace(&m->value, &m->tracer, expr, diag));
  m->traced = expr;
  return UR_OK;
}

static ur_status trace_kind(kind *k, meter *m, ur_diag *diag) {
  ur_graph *graph = &m->graph;
  UR_TRY(trace_value(m, k->entry->expr, diag));
  ur_term fits = ur_entry_condition(graph, k->entry, m->value);
  UR_TRY(ur_graph_check(graph, diag));
  ur_facts facts = {0};
  ur_status status = ur_facts_require(&facts, graph, fits, (ur_stop){0}, diag);
  k->traced_chance = facts.impossible ? 0 : fmax(ur_facts_chance(graph, &facts), 0x1p-1000);
  ur_facts_release(&facts);
  if (status != UR_OK || m->tracer.stopped != UR_TRUE)
    return status;
  // It stops with an error on every state, so any run will show the user why.
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, m->problem->start, diag));
  status = ur_eval(NULL, &machine, k->entry->expr, diag);
  ur_machine_release(&machine);
  return status;
}

static ur_status classify(meter *m, const ur_entry *entry, ur_diag *diag) {
  size_t at = m->kinds.count;
  size_t oldest = at > MOST_KNOWN ? at - MOST_KNOWN : 0;
  while (at > oldest && !ur_entries_alike(m->kinds.items[at - 1].entry, entry))
    at--;
  if (at == oldest) {
    kind fresh = {.entry = entry, .traced_chance = 1};
    ur_status status = entry->kind == UR_ENTRY_SKIP ? UR_OK : trace_kind(&fresh, m, diag);
    if (status != UR_OK && status != UR_ERR_LIMIT)
      return status;
    if (!UR_LIST_PUSH(&m->kinds, fresh))
      return ur_fail_memory(diag);
    at = m->kinds.count;
  }
  return UR_LIST_PUSH(&m->kind_of, (uint32_t)at - 1) ? UR_OK : ur_fail_memory(diag);
}

// Runs the entries from one random candidate, going on past those that differ.
static void sample(meter *m, ur_machine *machine, const ur_value *candidate, size_t count) {
  const ur_problem *problem = m->problem;
  ur_status status = ur_candidate_load(machine, problem, candidate, NULL);
  for (size_t i = 0; i < count && (status == UR_OK || status == UR_NO); i++) {
    ur_replay outcome;
    kind *k = &m->kinds.items[m->kind_of.items[i]];
    if (k->entry->kind == UR_ENTRY_SKIP)
      continue;
    status = ur_replay_entries(&outcome, machine, NULL, &problem->entries[i], 1, NULL);
    k->runs += status != UR_ERR_BUDGET;
    k->hits += status == UR_OK;
  }
}

static ur_status take_samples(meter *m, size_t most, ur_diag *diag) {
  const ur_space *space = m->problem->space;
  size_t count = m->kind_of.count < SAMPLED_ENTRIES ? m->kind_of.count : SAMPLED_ENTRIES;
  size_t samples = count > SAMPLES ? SAMPLES * SAMPLES / count : SAMPLES;
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, m->problem->start, diag));
  machine.budget = SAMPLE_BUDGET;
  ur_value *candidate = calloc(space->axes.count + 1, sizeof *candidate);
  for (uint64_t i = 0; candidate && i < samples && i < most; i++) {
    ur_candidate_sample(candidate, m->problem, i);
    sample(m, &machine, candidate, count);
  }
  ur_machine_release(&machine);
  ur_status status = candidate ? UR_OK : ur_fail_memory(diag);
  free(candidate);
  return status;
}

// Ranges misjudge a term whose values are not spread evenly, so samples are believed where there
// are enough hits, and otherwise cap the chance.
static double bits_of(const kind *k) {
  // Too slow to sample, and the trace can say nothing: do not hold it against the search.
  if (k->runs == 0 && k->entry->kind == UR_ENTRY_SEEN && k->traced_chance == 1)
    return k->entry->expr->type->scalar.bits;
  if (k->runs == 0)
    return -log2(k->traced_chance);
  double seen = (double)k->hits / k->runs;
  double variance = k->runs * k->traced_chance * (1 - k->traced_chance);
  double spread = 3 * sqrt(fmax(k->hits, 2 * variance) + 1) / k->runs;
  if (fabs(k->traced_chance - seen) <= spread ||
      (k->hits < TRUSTED_HITS && k->traced_chance < seen))
    return -log2(k->traced_chance);
  // Never seen, and the trace cannot say how rare it is: do not hold it against the search.
  return k->hits ? -log2(seen) : k->entry->expr->type->scalar.bits + log2(k->runs);
}

static ur_status measure(ur_information *out, meter *m, double enough, ur_diag *diag) {
  const ur_problem *problem = m->problem;
  UR_TRY(make_unknown_cells(m, diag));
  double traced_bits = 0;
  for (size_t i = 0; i < problem->entry_count && traced_bits < 2 * enough; i++) {
    UR_TRY(classify(m, &problem->entries[i], diag));
    double chance = m->kinds.items[m->kind_of.items[i]].traced_chance;
    if (chance == 0) {
      out->impossible = i;
      return UR_OK;
    }
    traced_bits -= log2(chance);
  }
  // Where the trace alone finds enough, samples only guard against its being far out.
  UR_TRY(
      take_samples(m, traced_bits >= enough && has_large_state(m) ? FEW_SAMPLES : SAMPLES, diag));
  for (size_t i = 0; i < m->kind_of.count; i++)
    out->bits += bits_of(&m->kinds.items[m->kind_of.items[i]]);
  if (m->kind_of.count < problem->entry_count)
    out->bits *= (double)problem->entry_count / (double)m->kind_of.count;
  return UR_OK;
}

static ur_status measure_each(double *bits, meter *m, ur_diag *diag) {
  size_t count = m->problem->entry_count;
  UR_TRY(make_unknown_cells(m, diag));
  for (size_t i = 0; i < count; i++)
    UR_TRY(classify(m, &m->problem->entries[i], diag));
  UR_TRY(take_samples(m, FEW_SAMPLES + (has_large_state(m) ? 0 : BRIEF_RUNS / (count + 1)), diag));
  for (size_t i = 0; i < count; i++) {
    const kind *k = &m->kinds.items[m->kind_of.items[i]];
    bits[i] = k->entry->kind != UR_ENTRY_SEEN ? 0 : k->traced_chance == 0 ? INFINITY : bits_of(k);
  }
  return UR_OK;
}

static void release(meter *m) {
  UR_LIST_FREE(&m->before);
  UR_LIST_FREE(&m->kinds);
  UR_LIST_FREE(&m->kind_of);
  ur_tracer_release(&m->tracer);
  ur_graph_release(&m->graph);
}

ur_status ur_information_each(double *bits, const ur_problem *problem, ur_diag *diag) {
  meter m = {.problem = problem};
  ur_status status = measure_each(bits, &m, diag);
  release(&m);
  return status;
}

double ur_state_bits(const ur_problem *problem) {
  const ur_program *program = problem->start->program;
  if (program->global_end > program->param_end)
    return INFINITY;
  double bits = 0;
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    for (uint32_t cell = 0; cell < variable->type->cells && variable->storage == UR_STORAGE_STATE;
         cell++)
      bits += variable->kept_bits ? variable->kept_bits
                                  : program->cell_types[variable->address + cell].bits;
  }
  for (size_t i = 0; i < problem->space->axes.count; i++)
    if (problem->space->axes.items[i].kind == UR_AXIS_PARAM)
      bits += log2((double)ur_axis_last(&problem->space->axes.items[i]) + 1);
  return bits;
}

ur_status ur_information_measure(ur_information *out, const ur_problem *problem, double enough,
                                 ur_diag *diag) {
  *out = (ur_information){.impossible = problem->entry_count};
  meter m = {.problem = problem};
  ur_status status = measure(out, &m, enough, diag);
  release(&m);
  return status;
}
