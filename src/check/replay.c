#include "check/replay.h"

#include "base/hash.h"
#include "base/number.h"
#include "lang/cells.h"
#include "term/compute.h"
#include "term/demand.h"

enum { MOST_DRAWS = 1 << 13, MOST_NAMED_PARAMS = 6, MOST_NAMED_DRAWS = 4 };

static ur_value next_draw(const ur_replay *replay, const ur_sight *draw) {
  size_t number = replay->script.used;
  ur_range range = {ur_key(draw->type, draw->a), ur_key(draw->type, draw->b)};
  if (number < replay->draws.count) {
    ur_value proposed = (ur_value)replay->draws.items[number] & ur_mask(draw->type.bits);
    if (ur_range_has(range, ur_key(draw->type, proposed)))
      return proposed;
  }
  if (replay->source == UR_DRAWS_THEN_HIGHEST || range.low > range.high)
    return draw->b;
  ur_u128 offset = ur_hash(ur_hash(1 + replay->mix, number), number);
  ur_u128 width = range.high - range.low;
  return ur_from_key(draw->type, range.low + (offset > width ? offset % (width + 1) : offset));
}

// A draw from an empty range gets a value too, so that the replay has a script and stops there.
static bool supply_draw(ur_replay *replay, const ur_sight *draw) {
  size_t number = replay->script.used;
  ur_i128 value = ur_as_integer(draw->type, next_draw(replay, draw));
  replay->is_out_of_memory = number == replay->draws.count && !UR_LIST_PUSH(&replay->draws, 0);
  if (replay->is_out_of_memory)
    return false;
  replay->draws.items[number] = value;
  replay->script = (ur_script){replay->draws.items, number + 1, .used = number};
  return number < MOST_DRAWS;
}

static bool see(void *context, const ur_sight *sight) {
  ur_replay *replay = context;
  if (sight->kind == UR_SEE_DRAW && replay->machine.script && !supply_draw(replay, sight))
    return false;
  if (replay->watcher.see && !replay->watcher.see(replay->watcher.context, sight))
    return false;
  return sight->kind != UR_SEE_TURN || !replay->most_turns || sight->a < replay->most_turns;
}

static bool is_scripted(const ur_event *event) {
  return event->kind == UR_EVENT_DRAW || event->kind == UR_EVENT_BEYOND;
}

// `values` has the guard and the value of each draw and cut.
static bool take_draws(ur_replay *replay, const ur_traced *traced, const ur_value *values) {
  for (size_t i = 0; i < traced->watch.events.count; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (!is_scripted(event))
      continue;
    if (values[0] && event->kind == UR_EVENT_BEYOND)
      break;
    if (values[0] &&
        !UR_LIST_PUSH(&replay->draws, ur_as_integer(event->expr->type->scalar, values[1])))
      return false;
    values += 2;
  }
  return true;
}

static bool read_inputs(ur_replay *replay, const ur_traced *traced, const ur_value *inputs,
                        uint32_t cell_count) {
  UR_LIST(ur_term) roots = {0};
  bool fits = true;
  for (uint32_t i = 0; i < cell_count && fits; i++)
    fits = UR_LIST_PUSH(&roots, traced->cells[i]);
  for (size_t i = 0; i < traced->watch.events.count && fits; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (is_scripted(event))
      fits = UR_LIST_PUSH(&roots, event->guard) && UR_LIST_PUSH(&roots, event->value);
  }
  replay->cells = calloc(roots.count + 1, sizeof *replay->cells);
  fits = fits && replay->cells &&
         ur_term_compute(replay->cells, &traced->graph, roots.items, roots.count, inputs, 0) ==
             UR_OK &&
         take_draws(replay, traced, replay->cells + cell_count);
  UR_LIST_FREE(&roots);
  return fits;
}

static bool is_read(const ur_traced *traced, ur_term input) {
  const ur_graph *graph = &traced->graph;
  for (ur_term term = input + 1; term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    if (node->a == input || node->b == input || node->c == input)
      return true;
  }
  for (size_t i = 0; i < graph->elements.count; i++)
    if (graph->elements.items[i] == input)
      return true;
  for (size_t i = 0; i < traced->watch.events.count; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (event->a == input || event->b == input || event->value == input || event->guard == input)
      return true;
  }
  return traced->value == input;
}

// A param that plays no part keeps its default, so that the replay need not set it.
static void reset_unread(ur_replay *replay, const ur_checker *checker, const ur_traced *traced) {
  const ur_value *start = checker->question->start->cells;
  for (uint32_t i = checker->program->state_end; i < checker->program->param_end; i++)
    if (replay->cells[i] != start[i] && !is_read(traced, traced->cells[i]))
      replay->cells[i] = start[i];
}

static ur_status run_subject(ur_replay *replay, const ur_traced *traced) {
  ur_machine *machine = &replay->machine;
  const ur_program *program = machine->program;
  memcpy(machine->cells, replay->cells, program->param_end * sizeof(ur_value));
  UR_TRY(ur_machine_restart(machine, NULL));
  memcpy(machine->cells, replay->cells, program->state_end * sizeof(ur_value));
  if (!traced->watch.opened && replay->source != UR_DRAWS_REAL)
    machine->script = &replay->script;
  return ur_eval(&replay->value, machine, traced->subject->expr, NULL);
}

ur_status ur_replay_run(ur_replay *replay, const ur_checker *checker, const ur_traced *traced,
                        const ur_value *inputs) {
  if (!read_inputs(replay, traced, inputs, checker->program->param_end))
    return ur_fail_memory(checker->diag);
  reset_unread(replay, checker, traced);
  UR_TRY(ur_machine_clone(&replay->machine, checker->question->start, checker->diag));
  ur_watcher watcher = {see, replay};
  replay->machine.watcher = &watcher;
  replay->machine.host = checker->question->host;
  replay->ending = run_subject(replay, traced);
  replay->machine.watcher = NULL;
  replay->draws.count = replay->script.count;
  if (replay->is_out_of_memory || replay->ending == UR_ERR_MEMORY)
    return ur_fail_memory(checker->diag);
  if (replay->ending == UR_ERR_CANCELLED)
    return UR_FAIL(checker->diag, UR_ERR_CANCELLED, UR_NOWHERE, "interrupted");
  return UR_OK;
}

void ur_replay_release(ur_replay *replay) {
  ur_machine_release(&replay->machine);
  free(replay->cells);
  UR_LIST_FREE(&replay->draws);
}

ur_status ur_replay_keep(const ur_witness **out, const ur_replay *replay, ur_checker *checker,
                         const ur_traced *traced) {
  ur_arena *arena = &checker->result->arena;
  ur_witness witness = {
      ur_arena_copy(arena, replay->cells, checker->program->param_end * sizeof(ur_value)),
      checker->program->state_end && (traced->uses_state || replay->source == UR_DRAWS_REAL),
      .draw_count = replay->draws.count};
  if (witness.draw_count)
    witness.draws = ur_arena_copy(arena, replay->draws.items, witness.draw_count * sizeof(ur_i128));
  *out = ur_arena_copy(arena, &witness, sizeof witness);
  bool is_whole = *out && witness.cells && (witness.draws || !witness.draw_count);
  return is_whole ? UR_OK : ur_fail_memory(checker->diag);
}

void ur_replay_name_causes(ur_buf *text, const ur_replay *replay, const ur_traced *traced,
                           ur_term cause) {
  const ur_program *program = replay->machine.program;
  bool *is_read = calloc(traced->graph.nodes.count, sizeof *is_read);
  if (!is_read) {
    text->failed = true;
    return;
  }
  ur_demand_terms(is_read, &traced->graph, &cause, 1);
  unsigned named = 0;
  for (uint32_t cell = program->state_end; cell < program->param_end; cell++) {
    const ur_variable *param = ur_cell_variable(program, cell);
    ur_term term = traced->cells[cell];
    if (param->type->kind == UR_TYPE_SCALAR && is_read[term] &&
        !ur_is_constant(&traced->graph, term) && named < MOST_NAMED_PARAMS)
      ur_buf_printf(text, "%s %s = %s", named++ ? "," : " when", param->name,
                    ur_number_format(param->type->scalar, replay->cells[cell], 10).text);
  }
  free(is_read);
  for (size_t i = 0; replay->draws.count <= MOST_NAMED_DRAWS && i < replay->draws.count; i++) {
    const char *opening = replay->draws.count > 1 ? " (the draws are " : " (the draw is ";
    ur_buf_printf(text, "%s%s%s", i ? ", " : opening,
                  ur_number_format(UR_INT_TYPE(128), (ur_value)replay->draws.items[i], 10).text,
                  i + 1 == replay->draws.count ? ")" : "");
  }
}

ur_status ur_check_witness(const ur_witness **out, ur_value *value, ur_checker *checker,
                           ur_traced *traced, const ur_value *inputs) {
  ur_replay replay = {0};
  *out = NULL;
  ur_status status = ur_replay_run(&replay, checker, traced, inputs);
  if (status == UR_OK && replay.ending == UR_OK)
    status = ur_replay_keep(out, &replay, checker, traced);
  if (value)
    *value = replay.value;
  ur_replay_release(&replay);
  return status;
}
