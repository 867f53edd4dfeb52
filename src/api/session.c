#include "api/session.h"

#include "api/assign.h"
#include "api/read_params.h"
#include "base/text.h"

static ur_status read_radix(ur_session *session) {
  ur_integer radix = {.magnitude = 10};
  UR_TRY(ur_option_integer(&radix, session->query, "radix"));
  ur_u128 base = radix.magnitude;
  if (radix.negative || (base != 2 && base != 8 && base != 10 && base != 16))
    return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE, "--radix must be 2, 8, 10 or 16");
  session->radix = (unsigned)base;
  return UR_OK;
}

static ur_status load(ur_session *session) {
  ur_query *query = session->query;
  const char *model = ur_text_of(query, "model");
  if (!ur_query_file(query, model))
    return ur_program_load(&session->program, model, &query->host, session->diag);
  const ur_source *source = NULL;
  UR_TRY(ur_text_read(&source, &query->work, &query->host, model, session->diag));
  return ur_program_compile(&session->program, model, source->text, source->length, &query->host,
                            session->diag);
}

static ur_status open_session(ur_session *session) {
  UR_TRY(read_radix(session));
  UR_TRY(load(session));
  session->step = session->program->step;
  return ur_session_expression(&session->step, session, "step");
}

ur_status ur_with_session(ur_query *query, ur_status (*work)(ur_session *session)) {
  ur_session session = {.query = query, .diag = &query->diag};
  ur_status status = open_session(&session);
  if (status == UR_OK)
    status = work(&session);
  if (session.stream)
    ur_stream_free(session.stream);
  ur_machine_release(&session.machine);
  ur_observations_release(&session.seen);
  if (session.program)
    ur_program_free(session.program);
  return status;
}

ur_status ur_session_expression(const ur_expr **out, ur_session *session, const char *name) {
  if (!ur_has(session->query, name))
    return UR_OK;
  ur_span text;
  UR_TRY(ur_option_span(&text, session->query, name));
  return ur_program_expression(out, session->program, text, &session->query->host, session->diag);
}

ur_status ur_session_observe(ur_session *session, const char *name, const ur_expr *of) {
  ur_query *query = session->query;
  const char *path = ur_text_of(query, name);
  ur_span text = UR_NOWHERE;
  UR_TRY(path ? ur_text_read(&text.source, &query->work, &query->host, path, session->diag)
              : ur_option_span(&text, query, "saw"));
  ur_span column = UR_NOWHERE;
  if (ur_has(query, "column"))
    UR_TRY(ur_option_span(&column, query, "column"));
  ur_observation_format format = {of, column.source ? column.source->text : NULL};
  return ur_observations_read(&session->seen, session->program, text.source, format, &query->host,
                              session->diag);
}

static ur_status set_params(ur_session *session) {
  ur_query *query = session->query;
  ur_assignment params;
  UR_TRY(ur_assignment_init(&params, session, UR_STORAGE_PARAM, session->machine.cells));
  session->is_set = params.is_set;
  for (const ur_setting *setting = NULL; (setting = ur_next_setting(query, "set", setting));) {
    ur_span text;
    UR_TRY(ur_setting_span(&text, query, setting));
    UR_TRY(ur_assign_text(&params, text));
  }
  return ur_read_params(session);
}

ur_status ur_session_start(ur_session *session) {
  ur_machine *machine = &session->machine;
  UR_TRY(ur_machine_init(machine, session->program, session->diag));
  machine->host = &session->query->host;
  UR_TRY(ur_option_count(&machine->budget, session->query, "budget", 1, INT64_MAX));
  session->spare_cells =
      ur_arena_array(&session->query->work, session->program->param_end, sizeof(ur_value));
  if (!session->spare_cells)
    return ur_fail_memory(session->diag);
  UR_TRY(set_params(session));
  return ur_machine_restart(machine, session->diag);
}

ur_status ur_session_stream(ur_session *session) {
  if (session->stream)
    return UR_OK;
  UR_TRY(ur_session_needs_step(session));
  return ur_stream_new(&session->stream, &session->machine, session->step, session->diag);
}

ur_status ur_session_needs_step(ur_session *session) {
  if (session->step)
    return UR_OK;
  ur_diag_set(session->diag, UR_NOWHERE, "%s does not say what one step is",
              session->program->name);
  ur_diag_hint(session->diag, "define step() in the model, or give --step EXPR");
  return UR_ERR_INPUT;
}

uint32_t ur_state_variable_count(const ur_program *program) {
  uint32_t count = 0;
  while (count < program->variable_count && program->variables[count]->storage == UR_STORAGE_STATE)
    count++;
  return count;
}
