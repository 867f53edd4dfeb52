#include "api/start.h"

#include "api/assign.h"
#include "base/workers.h"
#include "observe/value_text.h"
#include "search/states/states.h"

ur_status ur_seed_type(const ur_type **out, ur_session *session, const char *option) {
  const ur_program *program = session->program;
  if (program->seed) {
    *out = program->seed->arguments[0]->type;
    return UR_OK;
  }
  ur_diag_set(session->diag, UR_NOWHERE, "%s has no seed() for --%s to call", program->name,
              option);
  if (program->state_end)
    ur_diag_hint(session->diag, "define seed(n) in the model, or give %s",
                 strcmp(option, "seed") == 0 ? "--state" : "--all-states");
  return UR_ERR_INPUT;
}

ur_status ur_start_seed(ur_value *out, ur_session *session) {
  const ur_type *type = NULL;
  UR_TRY(ur_seed_type(&type, session, "seed"));
  ur_span text;
  UR_TRY(ur_option_span(&text, session->query, "seed"));
  return ur_value_parse(out, text, type, session->diag);
}

// A variable is taken as set if seed() changes it, or overwrites other contents that a second run
// finds there.
static void note_seeded(bool *is_set, const ur_machine *seeded, ur_machine *probe, ur_value seed) {
  const ur_program *program = seeded->program;
  for (uint32_t i = 0; i < program->state_end; i++)
    probe->cells[i] ^= 1;
  bool probed = ur_eval_call(NULL, probe, program->seed, &seed, NULL) == UR_OK;
  for (uint32_t v = 0; v < ur_state_variable_count(program); v++) {
    const ur_variable *variable = program->variables[v];
    bool *set = &is_set[variable->address];
    for (uint32_t i = variable->address; i < variable->address + variable->type->cells; i++)
      *set |= !probed || seeded->cells[i] != 0 || probe->cells[i] != 1;
  }
}

static ur_status apply_seed(ur_assignment *state) {
  ur_session *session = state->session;
  ur_machine *machine = &session->machine;
  ur_value seed = 0;
  UR_TRY(ur_start_seed(&seed, session));
  ur_machine probe = {0};
  UR_TRY(ur_machine_clone(&probe, machine, session->diag));
  probe.host = machine->host;
  ur_status status = ur_eval_call(NULL, machine, session->program->seed, &seed, session->diag);
  if (status == UR_OK)
    note_seeded(state->is_set, machine, &probe, seed);
  ur_machine_release(&probe);
  return status;
}

static bool is_zero(const ur_value *cells, const ur_variable *variable) {
  for (uint32_t i = 0; i < variable->type->cells; i++)
    if (cells[variable->address + i])
      return false;
  return true;
}

static void warn_of_unset(const ur_assignment *state) {
  const ur_program *program = state->session->program;
  const ur_query *query = state->session->query;
  for (uint32_t i = 0; i < ur_state_variable_count(program); i++) {
    const ur_variable *variable = program->variables[i];
    if (variable->has_value || state->is_set[variable->address] || !is_zero(state->cells, variable))
      continue;
    ur_diag warning;
    ur_diag_set(&warning, UR_NOWHERE, "nothing has set the state '%s', so it starts at 0",
                variable->name);
    if (!ur_has(query, "seed") && !ur_has(query, "state"))
      ur_diag_hint(&warning, "give a start point with --seed or --state");
    ur_host_warn(&query->host, &warning);
  }
}

// A seed outside the generator's range often leaves it stuck, as 0 does a multiplicative one.
static void warn_of_seeded_range(const ur_session *session, const ur_value *cells) {
  const ur_program *program = session->program;
  for (uint32_t v = 0; v < ur_state_variable_count(program); v++) {
    const ur_variable *variable = program->variables[v];
    for (uint32_t i = 0; variable->has_range && i < variable->type->cells; i++) {
      ur_scalar type = program->cell_types[variable->address + i];
      ur_value value = cells[variable->address + i];
      if (ur_range_has(variable->range, ur_key(type, value)))
        continue;
      ur_diag warning;
      ur_diag_set(&warning, UR_NOWHERE, "this seed puts %s in the state '%s', outside its %s..%s",
                  ur_number_format(type, value, 10).text, variable->name,
                  ur_number_format(type, ur_from_key(type, variable->range.low), 10).text,
                  ur_number_format(type, ur_from_key(type, variable->range.high), 10).text);
      ur_host_warn(&session->query->host, &warning);
      break;
    }
  }
}

ur_status ur_start_check_seed(ur_session *session, ur_value seed) {
  ur_machine probe;
  UR_TRY(ur_machine_clone(&probe, &session->machine, session->diag));
  if (ur_eval_call(NULL, &probe, session->program->seed, &seed, NULL) == UR_OK)
    warn_of_seeded_range(session, probe.cells);
  ur_machine_release(&probe);
  return UR_OK;
}

ur_status ur_start_point(ur_session *session, bool reads_state) {
  ur_query *query = session->query;
  UR_TRY(ur_option_excludes(query, "seed", "state"));
  ur_assignment state;
  UR_TRY(ur_assignment_init(&state, session, UR_STORAGE_STATE, session->machine.cells));
  if (ur_has(query, "seed")) {
    UR_TRY(apply_seed(&state));
    warn_of_seeded_range(session, session->machine.cells);
  }
  if (ur_has(query, "state"))
    UR_TRY(ur_assign_state(&state, "state"));
  if (reads_state)
    warn_of_unset(&state);
  return UR_OK;
}

typedef enum { USES_STATE, OVERWRITES_STATE, RESTORES_STATE } state_use;

// Told from two runs of `expr`, on states that differ in every cell.
static state_use use_of_state(const ur_machine *start, const ur_expr *expr) {
  uint32_t count = start->program->state_end;
  ur_machine a = {0}, b = {0};
  bool ran =
      ur_machine_clone(&a, start, NULL) == UR_OK && ur_machine_clone(&b, start, NULL) == UR_OK;
  for (uint32_t i = 0; ran && i < count; i++)
    b.cells[i] ^= 1;
  ran = ran && ur_eval(NULL, &a, expr, NULL) == UR_OK && ur_eval(NULL, &b, expr, NULL) == UR_OK;
  bool overwrites = ran && memcmp(a.cells, b.cells, count * sizeof(ur_value)) == 0;
  bool restores = ran && ur_expr_effects(expr) & UR_WRITES_STATE;
  for (uint32_t i = 0; restores && i < count; i++)
    restores = a.cells[i] == start->cells[i] && b.cells[i] == (start->cells[i] ^ 1);
  ur_machine_release(&a);
  ur_machine_release(&b);
  return overwrites ? OVERWRITES_STATE : restores ? RESTORES_STATE : USES_STATE;
}

bool ur_uses_start(const ur_machine *start, const ur_expr *expr) {
  return ur_expr_effects(expr) & (UR_READS_STATE | UR_WRITES_STATE) &&
         use_of_state(start, expr) == USES_STATE;
}

bool ur_start_matters(const ur_session *session) {
  for (size_t i = 0; i < session->seen.entries.count; i++) {
    const ur_entry *entry = &session->seen.entries.items[i];
    if (entry->kind == UR_ENTRY_SKIP ||
        !(ur_expr_effects(entry->expr) & (UR_READS_STATE | UR_WRITES_STATE)))
      continue;
    state_use use = use_of_state(&session->machine, entry->expr);
    if (use != RESTORES_STATE)
      return use == USES_STATE;
  }
  return false;
}

ur_status ur_start_threads(unsigned *out, ur_session *session) {
  uint64_t threads = 0;
  UR_TRY(ur_option_count(&threads, session->query, "threads", 1, UR_MAX_WORKERS));
  *out = (unsigned)threads;
  return UR_OK;
}

ur_status ur_start_moved(ur_states *out, ur_session *session, ur_integer steps) {
  *out = (ur_states){0};
  UR_TRY(ur_session_stream(session));
  ur_machine *machine = &session->machine;
  if (steps.negative) {
    unsigned threads = 0;
    UR_TRY(ur_start_threads(&threads, session));
    UR_TRY(ur_find_earlier(out, session->stream, machine, steps.magnitude, threads, session->diag));
    if (out->count)
      return UR_OK;
    return UR_FAIL(session->diag, UR_NO, UR_NOWHERE, "no state lies %s step%s before this one",
                   ur_integer_format((ur_integer){.magnitude = steps.magnitude}, 10).text,
                   steps.magnitude == 1 ? "" : "s");
  }
  UR_TRY(ur_stream_advance(session->stream, machine, steps.magnitude, session->diag));
  size_t size = session->program->state_end * sizeof(ur_value);
  out->cells = malloc(size + sizeof(ur_value));
  if (!out->cells)
    return ur_fail_memory(session->diag);
  memcpy(out->cells, machine->cells, size);
  out->count = 1;
  return UR_OK;
}
