// The command "jump": moves along a generator's sequence, measures it, or tabulates it.
#include "api/assign.h"
#include "api/jump_cycles.h"
#include "api/start.h"
#include "api/values.h"

enum { ROWS_BETWEEN_POLLS = 4096 };

static ur_status list_states(ur_session *session, const ur_states *states) {
  for (size_t i = 0; i < states->count; i++) {
    ur_add_state(session->query->results, NULL, session,
                 states->cells + i * session->program->state_end);
    UR_TRY(ur_results_flush(session->query));
  }
  return UR_OK;
}

static ur_status jump_by(ur_session *session) {
  ur_integer steps = {0};
  UR_TRY(ur_option_integer(&steps, session->query, "by"));
  UR_TRY(ur_start_point(session, true));
  ur_states states;
  ur_status status = ur_start_moved(&states, session, steps);
  if (status == UR_OK || status == UR_NO)
    ur_results_begin(session->query, "states");
  if (status == UR_OK)
    status = list_states(session, &states);
  free(states.cells);
  return status;
}

static ur_status read_target(ur_assignment *target, ur_session *session) {
  const ur_program *program = session->program;
  ur_value *cells =
      ur_arena_copy(&session->query->work, program->initial, program->state_end * sizeof *cells);
  if (!cells)
    return ur_fail_memory(session->diag);
  UR_TRY(ur_assignment_init(target, session, UR_STORAGE_STATE, cells));
  UR_TRY(ur_assign_state(target, "to"));
  for (uint32_t i = 0; i < ur_state_variable_count(program); i++)
    if (!target->is_set[program->variables[i]->address])
      return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE,
                     "--to needs a whole state, and '%s' is missing", program->variables[i]->name);
  return UR_OK;
}

static ur_status jump_to(ur_session *session) {
  ur_assignment target;
  UR_TRY(read_target(&target, session));
  UR_TRY(ur_start_point(session, true));
  UR_TRY(ur_session_stream(session));
  ur_u128 distance = 0;
  ur_status status = ur_stream_distance(&distance, session->stream, &session->machine, target.cells,
                                        session->diag);
  if (status == UR_OK)
    ur_add_wide(session->query->answer, "distance", (ur_integer){.magnitude = distance}, 10);
  else if (status == UR_NO)
    ur_add_node(session->query->answer, "distance", UR_NODE_NULL);
  return status;
}

static ur_status stride_map(ur_affine *out, ur_u128 *modulus, ur_session *session,
                            ur_integer stride) {
  UR_TRY(ur_session_stream(session));
  ur_affine step;
  UR_TRY(ur_stream_affine(&step, modulus, session->stream, session->diag));
  if (stride.negative) {
    if (!ur_mod_inverse(&step.multiplier, step.multiplier, *modulus))
      return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE,
                     "the step loses information, so no multiply-add undoes it");
    step.increment = ur_mod_sub(0, ur_mod_mul(step.multiplier, step.increment, *modulus), *modulus);
  }
  *out = ur_affine_power(step, stride.magnitude, *modulus);
  return UR_OK;
}

static void add_modulus(ur_session *session, ur_u128 modulus) {
  ur_node *answer = session->query->answer;
  if (modulus)
    ur_add_wide(answer, "modulus", (ur_integer){.magnitude = modulus}, session->radix);
  else // 2^128
    ur_add_string(answer, "modulus", "340282366920938463463374607431768211456");
}

static void add_row(ur_session *session, ur_integer steps, ur_affine map) {
  ur_node *row = ur_add_node(session->query->results, NULL, UR_NODE_OBJECT);
  ur_add_wide(row, "steps", steps, 10);
  ur_add_wide(row, "multiplier", (ur_integer){.magnitude = map.multiplier}, session->radix);
  ur_add_wide(row, "increment", (ur_integer){.magnitude = map.increment}, session->radix);
}

static ur_status jump_table(ur_session *session) {
  ur_query *query = session->query;
  ur_integer stride = {0};
  uint64_t rows = 1;
  UR_TRY(ur_option_integer(&stride, query, "table"));
  UR_TRY(ur_option_count(&rows, query, "n", 0, UINT64_MAX));
  if (rows && stride.magnitude > ur_mask(128) / rows)
    return UR_FAIL(session->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "the table's last row is past the limit of 2^128-1 steps");
  ur_affine each;
  ur_u128 modulus = 0;
  UR_TRY(stride_map(&each, &modulus, session, stride));
  add_modulus(session, modulus);
  ur_results_begin(query, "table");
  ur_affine map = UR_AFFINE_IDENTITY;
  ur_integer steps = {.negative = stride.negative};
  for (uint64_t i = 0; i < rows; i++) {
    map = ur_affine_then(map, each, modulus);
    steps.magnitude += stride.magnitude;
    add_row(session, steps, map);
    UR_TRY(ur_results_flush(query));
    if ((i + 1) % ROWS_BETWEEN_POLLS == 0)
      UR_TRY(ur_host_poll(&query->host, (ur_work){"tabulating", (double)i, (double)rows, i + 1},
                          session->diag));
  }
  return UR_OK;
}

static ur_status jump(ur_session *session) {
  UR_TRY(ur_session_start(session));
  if (ur_has(session->query, "cycles"))
    return ur_jump_cycles(session);
  if (ur_has(session->query, "by"))
    return jump_by(session);
  return ur_has(session->query, "to") ? jump_to(session) : jump_table(session);
}

ur_status ur_answer_jump(ur_query *query) {
  if (ur_has(query, "by") + ur_has(query, "to") + ur_has(query, "table") +
          ur_has(query, "cycles") !=
      1)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "jump needs exactly one of --by, --to, --table and --cycles");
  UR_TRY(ur_option_needs(query, "n", "table"));
  UR_TRY(ur_option_needs(query, "limit", "cycles"));
  UR_TRY(ur_option_needs(query, "exhaustive", "cycles"));
  UR_TRY(ur_option_excludes(query, "table", "seed"));
  UR_TRY(ur_option_excludes(query, "table", "state"));
  return ur_with_session(query, jump);
}
