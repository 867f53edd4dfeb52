#include "api/unknowns.h"

#include "api/assign.h"
#include "api/ranges.h"
#include "api/start.h"
#include "api/values.h"
#include "lang/cells.h"

bool ur_names_unknowns(const ur_query *query) {
  return ur_has(query, "seeds") || ur_has(query, "within") || ur_has(query, "unknown") ||
         ur_has(query, "all-states");
}

static ur_status check_options(ur_query *query) {
  static const char *const state_givers[] = {"seed", "state", "seeds", "all-states"};
  for (size_t i = 0; i < UR_COUNT_OF(state_givers); i++)
    for (size_t j = 0; j < i; j++)
      UR_TRY(ur_option_excludes(query, state_givers[j], state_givers[i]));
  if (ur_names_unknowns(query) || !(ur_has(query, "seed") || ur_has(query, "state")))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "with --%s, nothing is left unknown",
              ur_has(query, "seed") ? "seed" : "state");
  ur_diag_hint(&query->diag, "add --within A..B or --unknown NAME, or drop the start point");
  return UR_ERR_INPUT;
}

static ur_status add_axis(ur_space *space, ur_axis axis, ur_diag *diag) {
  axis.live = ur_mask(axis.type.bits);
  return UR_LIST_PUSH(&space->axes, axis) ? UR_OK : ur_fail_memory(diag);
}

static const ur_type *element_type(const ur_type *type) {
  while (type->kind == UR_TYPE_ARRAY)
    type = type->element;
  return type;
}

// An enum that declares no range runs from its least enumerator to its greatest.
static ur_range declared_range(const ur_program *program, const ur_part *part, uint32_t address) {
  const ur_type *type = element_type(part->type);
  if (!type->enumerators || !type->count || part->variable->has_range)
    return ur_cell_range(program, address);
  ur_range range = {ur_mask(type->scalar.bits), 0};
  for (uint32_t i = 0; i < type->count; i++) {
    ur_u128 key = ur_key(type->scalar, type->enumerators[i].value);
    range = (ur_range){key < range.low ? key : range.low, key > range.high ? key : range.high};
  }
  return range;
}

static ur_status read_param_range(ur_range *out, ur_session *session, const ur_part *part,
                                  ur_span text) {
  const ur_type *type = element_type(part->type);
  if (type->kind != UR_TYPE_SCALAR)
    return UR_FAIL(session->diag, UR_ERR_INPUT, text, "%s is a struct, and so takes no range",
                   type->name);
  UR_TRY(ur_range_read(out, session, text, type));
  UR_TRY(ur_check_declared(session, part->variable, ur_from_key(type->scalar, out->low), text));
  return ur_check_declared(session, part->variable, ur_from_key(type->scalar, out->high), text);
}

// item = part ["=" range]
static ur_status add_param(ur_space *space, ur_session *session, bool *is_unknown, ur_span item) {
  const ur_program *program = session->program;
  ur_span name = ur_take_name(&item);
  bool has_range = name.source != NULL;
  name = has_range ? name : item;
  ur_part part;
  UR_TRY(ur_part_read(&part, session, UR_STORAGE_PARAM, name));
  ur_range range = {0};
  if (has_range)
    UR_TRY(read_param_range(&range, session, &part, item));
  for (uint32_t at = part.address; at < part.address + part.type->cells; at++) {
    if (session->is_set[at] || is_unknown[at])
      return UR_FAIL(session->diag, UR_ERR_INPUT, name, "%.*s is %s", UR_QUOTED(name),
                     is_unknown[at] ? "named twice" : "given by --set, and so is not unknown");
    is_unknown[at] = true;
    ur_axis axis = {.kind = UR_AXIS_PARAM, .address = at, .type = program->cell_types[at]};
    axis.range = has_range ? range : declared_range(program, &part, at);
    UR_TRY(add_axis(space, axis, session->diag));
  }
  return UR_OK;
}

static int compare_addresses(const void *a, const void *b) {
  uint32_t first = ((const ur_axis *)a)->address, second = ((const ur_axis *)b)->address;
  return (first > second) - (first < second);
}

// In the model's order, so that the order of the flags changes nothing.
static ur_status add_params(ur_space *space, ur_session *session) {
  ur_query *query = session->query;
  bool *is_unknown = ur_arena_array(&query->work, session->program->param_end, sizeof(bool));
  if (!is_unknown)
    return ur_fail_memory(session->diag);
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "unknown", at));) {
    ur_span rest;
    UR_TRY(ur_setting_span(&rest, query, at));
    while (rest.source)
      UR_TRY(add_param(space, session, is_unknown, ur_next_item(&rest)));
  }
  if (space->axes.count)
    qsort(space->axes.items, space->axes.count, sizeof(ur_axis), compare_addresses);
  return UR_OK;
}

// A seed() that the model does not define sets the only state variable, and so has its range.
static ur_range every_seed(const ur_program *program) {
  for (uint32_t i = 0; i < program->function_count; i++)
    if (program->functions[i] == program->seed)
      return ur_full_range(program->seed->arguments[0]->type->scalar);
  return ur_cell_range(program, 0);
}

// One number is easily taken for how many to try.
static void warn_of_lone_number(ur_session *session, ur_span text, const char *noun) {
  ur_integer number;
  if (ur_integer_parse(&number, text, NULL) != UR_OK || number.negative || !number.magnitude)
    return;
  text = ur_span_trim(text);
  ur_diag note;
  ur_diag_set(&note, UR_NOWHERE, "%s %.*s tries just that %s", text.source->name, UR_QUOTED(text),
              noun);
  ur_diag_hint(&note, "write 0..%.*s for every number up to it", UR_QUOTED(text));
  ur_host_warn(&session->query->host, &note);
}

static ur_status add_seeds(ur_space *space, ur_session *session) {
  const ur_type *type = NULL;
  UR_TRY(ur_seed_type(&type, session, "seeds"));
  ur_span text;
  UR_TRY(ur_option_span(&text, session->query, "seeds"));
  ur_axis axis = {.kind = UR_AXIS_SEED, .type = type->scalar};
  if (ur_span_is(ur_span_trim(text), "all"))
    axis.range = every_seed(session->program);
  else
    UR_TRY(ur_range_read(&axis.range, session, text, type));
  warn_of_lone_number(session, text, "seed");
  return add_axis(space, axis, session->diag);
}

static ur_status add_states(ur_space *space, ur_session *session) {
  if (session->program->state_end == 0) {
    ur_diag_set(session->diag, UR_NOWHERE, "%s has no state to recover", session->program->name);
    ur_diag_hint(session->diag, "mark the generator's variable with `state`");
    return UR_ERR_INPUT;
  }
  ur_space states;
  ur_status status = ur_space_of_states(&states, session->program, session->diag);
  for (size_t i = 0; status == UR_OK && i < states.axes.count; i++)
    status = add_axis(space, states.axes.items[i], session->diag);
  ur_space_release(&states);
  return status;
}

static ur_status add_advances(ur_space *space, ur_session *session) {
  ur_diag *diag = session->diag;
  UR_TRY(ur_session_needs_step(session));
  ur_span text;
  UR_TRY(ur_option_span(&text, session->query, "within"));
  ur_integer low, high;
  UR_TRY(ur_integer_range_parse(&low, &high, text, diag));
  if (low.negative) {
    ur_diag_set(diag, text, "a number of steps cannot be negative");
    ur_diag_hint(diag, "'unroll jump --by %s' gives an earlier state to start from",
                 ur_integer_format(low, 10).text);
    return UR_ERR_INPUT;
  }
  warn_of_lone_number(session, text, "number of steps");
  ur_axis axis = {.kind = UR_AXIS_ADVANCE, .type = UR_UINT_TYPE(128)};
  axis.range = (ur_range){low.magnitude, high.magnitude};
  return add_axis(space, axis, diag);
}

// The search calls seed() itself, since that may read unknown params.
static ur_status set_start_point(ur_space *space, ur_session *session) {
  ur_query *query = session->query;
  space->has_seed = ur_has(query, "seed");
  if (space->has_seed) {
    UR_TRY(ur_start_seed(&space->seed, session));
    return ur_has(query, "unknown") ? UR_OK : ur_start_check_seed(session, space->seed);
  }
  UR_TRY(ur_start_point(session, ur_has(query, "within") || ur_start_matters(session)));
  if (ur_has(query, "state"))
    space->state = session->machine.cells;
  return UR_OK;
}

ur_status ur_unknowns_read(ur_space *out, ur_session *session) {
  ur_query *query = session->query;
  *out = (ur_space){0};
  UR_TRY(check_options(query));
  UR_TRY(add_params(out, session));
  bool all_states = ur_has(query, "all-states") || !ur_names_unknowns(query);
  if (ur_has(query, "seeds"))
    UR_TRY(add_seeds(out, session));
  if (all_states)
    UR_TRY(add_states(out, session));
  if (ur_has(query, "within"))
    UR_TRY(add_advances(out, session));
  return all_states || ur_has(query, "seeds") ? UR_OK : set_start_point(out, session);
}

const ur_axis *ur_axis_of(const ur_space *space, ur_axis_kind kind) {
  for (size_t i = 0; i < space->axes.count; i++)
    if (space->axes.items[i].kind == kind)
      return &space->axes.items[i];
  return NULL;
}

bool ur_is_unknown(const ur_space *space, const ur_variable *param) {
  for (size_t i = 0; i < space->axes.count && space->axes.items[i].kind == UR_AXIS_PARAM; i++)
    if (space->axes.items[i].address - param->address < param->type->cells)
      return true;
  return false;
}

// An array is given whole, though only some of its elements may be unknown.
static void add_param_values(ur_node *params, const ur_session *session, const ur_space *space,
                             const ur_value *candidate) {
  const ur_program *program = session->program;
  ur_value *cells = session->spare_cells;
  memcpy(cells, session->machine.cells, program->param_end * sizeof *cells);
  for (size_t i = 0; i < space->axes.count && space->axes.items[i].kind == UR_AXIS_PARAM; i++)
    cells[space->axes.items[i].address] = candidate[i];
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *param = program->variables[i];
    if (ur_is_unknown(space, param))
      ur_add_value(params, param->name, param->type, cells + param->address, session->radix);
  }
}

void ur_add_unknowns(ur_node *solution, const ur_session *session, const ur_space *space,
                     const ur_value *candidate) {
  const ur_axis *seed = ur_axis_of(space, UR_AXIS_SEED);
  const ur_axis *advance = ur_axis_of(space, UR_AXIS_ADVANCE);
  if (ur_axis_of(space, UR_AXIS_PARAM))
    add_param_values(ur_add_node(solution, "params", UR_NODE_OBJECT), session, space, candidate);
  if (seed)
    ur_add_value(solution, "seed", session->program->seed->arguments[0]->type,
                 &candidate[seed - space->axes.items], session->radix);
  if (advance)
    ur_add_wide(solution, "advance",
                (ur_integer){.magnitude = candidate[advance - space->axes.items]}, 10);
}
