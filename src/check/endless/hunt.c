#include "check/endless/hunt.h"

#include "check/endless/trap.h"
#include "check/prover/samples.h"

enum {
  LONG_STAY = 1 << 9, // Turns.
  MOST_TURNS = 1 << 16,
  MOST_SUSPECTS = 6,
  MOST_RANDOM_SUSPECTS = 2, // The rest are kept for the runs that the solver proposes.
  SMALL_STATES = 64,
  MOST_STATES = 1 << 12,
  STATES_WORK = 1 << 24, // Each replay computes the whole graph.
  UNIFORM_ROUND = 3,     // ur_sample_key takes every fourth guess, from this one, evenly.
};

// A run, up to a turn of the loop.
typedef struct {
  const ur_stmt *loop;
  uint64_t turn;
  ur_replay replay;
  bool is_there, is_trapped;
} stay;

static bool see(void *context, const ur_sight *sight) {
  stay *s = context;
  s->is_there |= sight->kind == UR_SEE_TURN && sight->loop == s->loop && sight->a == s->turn;
  return !s->is_there;
}

// Reports the run if it is trapped by then, and `reports`.
static ur_status try_stay(stay *s, ur_hunt *hunt, const ur_value *inputs, ur_draw_source source,
                          uint64_t turn, bool reports) {
  const ur_cut *loop = hunt->loop;
  *s = (stay){loop->cut->stmt, turn, .replay = {{see, s}, source, MOST_TURNS, .mix = hunt->seed}};
  ur_status status = ur_replay_run(&s->replay, hunt->checker, loop->traced, inputs);
  if (status == UR_OK && s->is_there)
    status = ur_is_trapped(&s->is_trapped, hunt->checker, &s->replay.machine, s->loop);
  if (status == UR_OK && s->is_trapped && reports) {
    hunt->is_found = true;
    status = ur_cut_report(hunt->checker, loop, &s->replay,
                           loop->cut->b == UR_FALSE ? "no turn has a way out of it"
                                                    : "nothing that it can draw lets it out");
  }
  ur_replay_release(&s->replay);
  return status;
}

// Small states come first, since they are the easiest to read.
static void choose_state(ur_value *inputs, ur_hunt *hunt, unsigned number) {
  const ur_traced *traced = hunt->loop->traced;
  for (uint32_t cell = 0; cell < hunt->checker->program->state_end; cell++) {
    const ur_node *node = ur_node_of(&traced->graph, traced->cells[cell]);
    if (node->kind != UR_TERM_INPUT)
      continue;
    ur_u128 key = ur_plain_key(node->type, node->range) + number;
    if (number > SMALL_STATES || !ur_range_has(node->range, key))
      key = ur_sample_key(&hunt->seed, UNIFORM_ROUND, node->type, node->range);
    inputs[node->index] = ur_from_key(node->type, key);
  }
}

// Only a real generator keeps a replay turning, so this looks for one with the same params.
static ur_status try_real_states(ur_hunt *hunt, const ur_value *inputs) {
  const ur_graph *graph = &hunt->loop->traced->graph;
  ur_value *trial = calloc(graph->input_count + 1, sizeof *trial);
  if (!trial)
    return ur_fail_memory(hunt->checker->diag);
  memcpy(trial, inputs, graph->input_count * sizeof *trial);
  size_t most = hunt->checker->program->state_end ? STATES_WORK / (graph->nodes.count + 1) + 1 : 0;
  ur_status status = UR_OK;
  for (unsigned number = 1, suspects = 0;
       number <= most && number <= MOST_STATES && suspects < MOST_SUSPECTS && !hunt->is_found;
       number++) {
    stay s;
    choose_state(trial, hunt, number);
    status = try_stay(&s, hunt, trial, UR_DRAWS_REAL, LONG_STAY, true);
    if (status != UR_OK || s.replay.ending == UR_ERR_INPUT) // `uniform` has no generator.
      break;
    suspects += s.is_there;
  }
  free(trial);
  return status;
}

ur_status ur_hunt_from(ur_hunt *hunt, const ur_value *inputs) {
  if (hunt->is_found || hunt->suspects >= MOST_SUSPECTS)
    return UR_OK;
  const ur_watch *watch = &hunt->loop->traced->watch;
  bool is_real = watch->opened || !watch->draw_count;
  uint64_t mix = hunt->seed;
  stay s;
  UR_TRY(try_stay(&s, hunt, inputs, UR_DRAWS_THEN_MIXED, LONG_STAY, is_real));
  hunt->suspects += s.is_there && !s.is_trapped;
  if (!s.is_trapped || is_real)
    return UR_OK;
  UR_TRY(try_real_states(hunt, inputs));
  hunt->seed = mix;
  for (uint64_t turn = 2; turn <= LONG_STAY && !hunt->is_found; turn *= 2)
    UR_TRY(try_stay(&s, hunt, inputs, UR_DRAWS_THEN_MIXED, turn, true));
  return UR_OK;
}

ur_status ur_hunt_at_random(ur_hunt *hunt, size_t runs) {
  const ur_graph *graph = &hunt->loop->traced->graph;
  ur_value *inputs = calloc(graph->input_count + 1, sizeof *inputs);
  ur_status status = inputs ? UR_OK : ur_fail_memory(hunt->checker->diag);
  for (size_t run = 0;
       run < runs && status == UR_OK && !hunt->is_found && hunt->suspects < MOST_RANDOM_SUSPECTS;
       run++) {
    for (ur_term term = 0; term < graph->nodes.count; term++) {
      const ur_node *node = ur_node_of(graph, term);
      if (node->kind == UR_TERM_INPUT)
        inputs[node->index] =
            ur_from_key(node->type, ur_sample_key(&hunt->seed, run, node->type, node->range));
    }
    status = ur_hunt_from(hunt, inputs);
  }
  free(inputs);
  return status;
}
