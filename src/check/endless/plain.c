// A loop that no draw can end: shown to end, or seen on the interpreter to repeat.
#include <inttypes.h>
#include <stdio.h>

#include "check/endless/hunt.h"
#include "check/endless/loops.h"

enum {
  MOST_TURNS = 1 << 18, // Enough to see a 16-bit counter come round.
  // More turns than the tracer unrolls, so a loop that takes them is the one that was cut.
  CUT_TURNS = 1 << 15,
  MOST_COUNTERS = 16,
  HUNTED_RUNS = 16,
};

typedef struct {
  ur_checker *checker;
  ur_cut at;
  UR_LIST(uint32_t) idle; // The cells that change, but have no say in whether the loop goes on.
  bool is_settled;
} plain_loop;

// Finds a repeat as Brent does: each turn is compared with the last one that is a power of two.
typedef struct {
  const plain_loop *loop;
  ur_replay replay;
  ur_value *earlier;
  uint64_t earlier_turn, period;
  size_t earlier_draws;
  bool is_endless;
} lookout;

static bool repeats(lookout *l) {
  const ur_machine *machine = &l->replay.machine;
  for (size_t i = 0; i < l->loop->idle.count; i++)
    l->earlier[l->loop->idle.items[i]] = machine->cells[l->loop->idle.items[i]];
  return l->earlier_draws == l->replay.script.used &&
         memcmp(l->earlier, machine->cells, machine->program->cell_count * sizeof(ur_value)) == 0;
}

static bool see(void *context, const ur_sight *sight) {
  lookout *l = context;
  uint64_t turn = (uint64_t)sight->a;
  uint64_t first = l->loop->idle.count ? CUT_TURNS : 1;
  if (sight->kind != UR_SEE_TURN || sight->loop != l->loop->at.cut->stmt)
    return true;
  if (turn > first && repeats(l)) {
    l->period = turn - l->earlier_turn;
    l->is_endless = true;
  } else if (turn >= first && (turn & (turn - 1)) == 0) {
    const ur_machine *machine = &l->replay.machine;
    memcpy(l->earlier, machine->cells, machine->program->cell_count * sizeof(ur_value));
    l->earlier_turn = turn;
    l->earlier_draws = l->replay.script.used;
  }
  return !l->is_endless;
}

static ur_status report(const plain_loop *loop, const lookout *l) {
  char reason[80] = "a turn changes none of the values that it tests";
  if (l->period > 1)
    snprintf(reason, sizeof reason, "the values that it tests repeat every %" PRIu64 " turns",
             l->period);
  return ur_cut_report(loop->checker, &loop->at, &l->replay, reason);
}

static ur_status confirm(plain_loop *loop, const ur_value *inputs) {
  lookout l = {loop, .replay = {{see, &l}, .most_turns = MOST_TURNS}};
  l.earlier = calloc(loop->checker->program->cell_count + 1, sizeof *l.earlier);
  ur_status status = l.earlier ? ur_replay_run(&l.replay, loop->checker, loop->at.traced, inputs)
                               : ur_fail_memory(loop->checker->diag);
  if (status == UR_OK && l.is_endless)
    status = report(loop, &l);
  loop->is_settled = l.is_endless;
  ur_replay_release(&l.replay);
  free(l.earlier);
  return status;
}

// Replays one run on which `holds` does.
static ur_status try_run(plain_loop *loop, ur_term holds) {
  ur_verdict verdict = UR_GAVE_UP;
  ur_value *inputs = NULL;
  if (loop->is_settled)
    return UR_OK;
  UR_TRY(ur_traced_find(&verdict, &inputs, loop->at.traced, holds, loop->checker->diag));
  ur_status status = inputs ? confirm(loop, inputs) : UR_OK;
  free(inputs);
  return status;
}

static ur_status is_impossible(bool *out, const plain_loop *loop, ur_term holds) {
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(ur_traced_find(&verdict, NULL, loop->at.traced, holds, loop->checker->diag));
  *out = verdict == UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

// The loop ends if `endless` cannot hold.
static ur_status try_proof(plain_loop *loop, ur_term endless) {
  if (loop->is_settled)
    return UR_OK;
  UR_TRY(is_impossible(&loop->is_settled, loop, endless));
  loop->checker->result->proved += loop->is_settled;
  return UR_OK;
}

// An integer that rises on every turn, or falls on every turn, cannot do so for ever.
static ur_status try_counters(plain_loop *loop) {
  ur_graph *graph = &loop->at.traced->graph;
  ur_term again = UR_TRUE;
  UR_TRY(ur_traced_trends(&again, loop->at.traced, loop->checker->diag));
  again = ur_term_and(graph, again, loop->at.cut->a);
  for (size_t i = 0, asked = 0; i < loop->at.carry_count && asked < MOST_COUNTERS; i++) {
    const ur_event *carry = &loop->at.carries[i];
    if (!loop->at.decides[carry->a] || ur_node_of(graph, carry->a)->type.kind == UR_FLOAT)
      continue;
    ur_term no_rise = ur_term_op(graph, UR_OP_LE, UR_BOOL_TYPE, carry->b, carry->a);
    ur_term no_fall = ur_term_op(graph, UR_OP_GE, UR_BOOL_TYPE, carry->b, carry->a);
    UR_TRY(try_proof(loop, ur_term_and(graph, again, no_rise)));
    UR_TRY(try_proof(loop, ur_term_and(graph, again, no_fall)));
    asked++;
  }
  return UR_OK;
}

// Holds where the turn after the cut changes nothing that has a say.
static ur_term stands_still(const plain_loop *loop) {
  ur_graph *graph = &loop->at.traced->graph;
  ur_term still = loop->at.cut->a;
  for (size_t i = 0; i < loop->at.carry_count; i++) {
    const ur_event *carry = &loop->at.carries[i];
    if (!loop->at.decides[carry->a])
      continue;
    still =
        ur_term_and(graph, still, ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, carry->a, carry->b));
    still = ur_term_and(graph, still,
                        ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, carry->a, carry->value));
  }
  return still;
}

// False where another cut of this loop, or of one inside it, might give more cells a say.
static bool is_only_cut(const plain_loop *loop) {
  const ur_watch *watch = &loop->at.traced->watch;
  for (const ur_event *e = watch->events.items; e < watch->events.items + watch->events.count; e++)
    if (e->kind == UR_EVENT_CUT && e != loop->at.cut &&
        (e->stmt == loop->at.cut->stmt || (e > loop->at.turn && e < loop->at.cut)))
      return false;
  return true;
}

static bool find_idle_cells(plain_loop *loop) {
  if (!is_only_cut(loop))
    return true;
  for (size_t i = 0; i < loop->at.carry_count; i++)
    if (!loop->at.decides[loop->at.carries[i].a] &&
        !UR_LIST_PUSH(&loop->idle, ur_carry_address(&loop->at, &loop->at.carries[i])))
      return false;
  return true;
}

static ur_status judge(plain_loop *loop) {
  UR_TRY(try_proof(loop, loop->at.cut->a));
  UR_TRY(try_counters(loop));
  UR_TRY(try_run(loop, loop->at.cut->guard));
  UR_TRY(try_run(loop, stands_still(loop)));
  UR_TRY(try_proof(loop, loop->at.cut->guard));
  if (loop->is_settled)
    return UR_OK;
  // A run that goes on drawing is never seen to repeat.
  ur_hunt hunt = {loop->checker, .loop = &loop->at};
  if (loop->at.cut->value == UR_TRUE)
    UR_TRY(ur_hunt_at_random(&hunt, HUNTED_RUNS));
  return ur_check_leave_open(
      loop->checker, ur_cut_bug(&loop->at, "this loop can take more turns than were followed, and "
                                           "it was neither shown to end nor seen to repeat"));
}

ur_status ur_check_plain_loop(ur_checker *checker, const ur_cut *at) {
  plain_loop loop = {checker, .at = *at};
  ur_status status = find_idle_cells(&loop) ? judge(&loop) : ur_fail_memory(checker->diag);
  UR_LIST_FREE(&loop.idle);
  return status;
}
