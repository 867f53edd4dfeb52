// Loops that the tracer had to cut: shown to end, or shown on the interpreter not to.
#include <inttypes.h>

#include "check/passes.h"
#include "check/replay.h"
#include "term/demand.h"

enum {
  MOST_TURNS = 1 << 18, // Enough to see a 16-bit counter come round.
  // More turns than the tracer unrolls, so a loop that takes them is the one that was cut.
  CUT_TURNS = 1 << 15,
  DRAWING_TURNS = 1 << 12,
  MOST_COUNTERS = 16,
  MOST_RETRY_CUTS = 4,
};

typedef struct {
  ur_checker *checker;
  ur_traced *traced;
  const ur_event *cut, *carries;
  size_t carry_count;
  bool *decides;          // By term: it has a say in whether the loop goes on.
  UR_LIST(uint32_t) idle; // The cells that change, but have none.
  bool is_settled;
} cut_loop;

// Finds a repeat as Brent does: each turn is compared with the last one that is a power of two.
typedef struct {
  const cut_loop *loop;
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
  if (sight->kind != UR_SEE_TURN || sight->loop != l->loop->cut->stmt)
    return true;
  if (l->replay.source == UR_DRAWS_REAL) {
    l->is_endless = turn == DRAWING_TURNS;
  } else if (turn > first && repeats(l)) {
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

static ur_bug bug_at(const cut_loop *loop, const char *message) {
  return (ur_bug){UR_BUG_ENDLESS, loop->traced->subject, loop->cut->function, loop->cut->stmt->span,
                  .message = message};
}

static ur_status report(const cut_loop *loop, const lookout *l) {
  ur_buf text = {0};
  ur_buf_puts(&text, "this loop never ends: ");
  if (!l->period)
    ur_buf_puts(&text, loop->cut->b == UR_FALSE ? "no turn has a way out of it"
                                                : "nothing that it can draw lets it out");
  else if (l->period == 1)
    ur_buf_puts(&text, "a turn changes none of the values that it tests");
  else
    ur_buf_printf(&text, "the values that it tests repeat every %" PRIu64 " turns", l->period);
  ur_replay_name_causes(&text, &l->replay, loop->traced,
                        ur_term_and(&loop->traced->graph, loop->cut->guard, loop->cut->a));
  ur_bug bug = bug_at(loop, text.text);
  ur_status status = text.failed
                         ? ur_fail_memory(loop->checker->diag)
                         : ur_replay_keep(&bug.witness, &l->replay, loop->checker, loop->traced);
  if (status == UR_OK)
    status = ur_check_report(loop->checker, bug);
  ur_buf_free(&text);
  return status;
}

static ur_status confirm(cut_loop *loop, const ur_value *inputs, ur_draw_source source) {
  lookout l = {loop, .replay = {{see, &l}, source, .most_turns = MOST_TURNS}};
  l.earlier = calloc(loop->checker->program->cell_count + 1, sizeof *l.earlier);
  ur_status status = l.earlier ? ur_replay_run(&l.replay, loop->checker, loop->traced, inputs)
                               : ur_fail_memory(loop->checker->diag);
  if (status == UR_OK && l.is_endless)
    status = report(loop, &l);
  loop->is_settled = l.is_endless;
  ur_replay_release(&l.replay);
  free(l.earlier);
  return status;
}

// Replays one run on which `holds` does.
static ur_status try_run(cut_loop *loop, ur_term holds, ur_draw_source source) {
  ur_verdict verdict = UR_GAVE_UP;
  ur_value *inputs = NULL;
  if (loop->is_settled)
    return UR_OK;
  UR_TRY(ur_traced_find(&verdict, &inputs, loop->traced, holds, loop->checker->diag));
  ur_status status = inputs ? confirm(loop, inputs, source) : UR_OK;
  free(inputs);
  return status;
}

static ur_status is_impossible(bool *out, const cut_loop *loop, ur_term holds) {
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(ur_traced_find(&verdict, NULL, loop->traced, holds, loop->checker->diag));
  *out = verdict == UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

// The loop ends if `endless` cannot hold.
static ur_status try_proof(cut_loop *loop, ur_term endless) {
  if (loop->is_settled)
    return UR_OK;
  UR_TRY(is_impossible(&loop->is_settled, loop, endless));
  loop->checker->result->proved += loop->is_settled;
  return UR_OK;
}

// An integer that rises on every turn, or falls on every turn, cannot do so for ever.
static ur_status try_counters(cut_loop *loop) {
  ur_graph *graph = &loop->traced->graph;
  ur_term again = UR_TRUE;
  UR_TRY(ur_traced_trends(&again, loop->traced, loop->checker->diag));
  again = ur_term_and(graph, again, loop->cut->a);
  for (size_t i = 0, asked = 0; i < loop->carry_count && asked < MOST_COUNTERS; i++) {
    const ur_event *carry = &loop->carries[i];
    if (!loop->decides[carry->a] || ur_node_of(graph, carry->a)->type.kind == UR_FLOAT)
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
static ur_term stands_still(const cut_loop *loop) {
  ur_graph *graph = &loop->traced->graph;
  ur_term still = loop->cut->a;
  for (size_t i = 0; i < loop->carry_count; i++) {
    const ur_event *carry = &loop->carries[i];
    if (!loop->decides[carry->a])
      continue;
    still =
        ur_term_and(graph, still, ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, carry->a, carry->b));
    still = ur_term_and(graph, still,
                        ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, carry->a, carry->value));
  }
  return still;
}

static const ur_event *event_before(const cut_loop *loop, ur_event_kind kind) {
  const ur_event *event = loop->cut;
  while (event->kind != kind || event->stmt != loop->cut->stmt)
    event--;
  return event;
}

// False where another cut of this loop, or of one inside it, might give more cells a say.
static bool is_only_cut(const cut_loop *loop) {
  const ur_watch *watch = &loop->traced->watch;
  const ur_event *entry = event_before(loop, UR_EVENT_BEYOND);
  for (const ur_event *e = watch->events.items; e < watch->events.items + watch->events.count; e++)
    if (e->kind == UR_EVENT_CUT && e != loop->cut &&
        (e->stmt == loop->cut->stmt || (e > entry && e < loop->cut)))
      return false;
  return true;
}

static bool find_deciding_cells(cut_loop *loop) {
  const ur_graph *graph = &loop->traced->graph;
  UR_LIST(ur_term) roots = {0};
  loop->decides = calloc(graph->nodes.count, sizeof *loop->decides);
  bool fits = loop->decides && UR_LIST_RESERVE(&roots, loop->carry_count + 1) &&
              UR_LIST_RESERVE(&loop->idle, loop->carry_count);
  for (size_t known = 0; fits && (!known || roots.count > known);) {
    known = roots.count ? roots.count : 1;
    roots.items[0] = loop->cut->a;
    memset(loop->decides, 0, graph->nodes.count * sizeof *loop->decides);
    ur_demand_terms(loop->decides, graph, roots.items, known);
    roots.count = 1;
    for (size_t i = 0; i < loop->carry_count; i++)
      if (loop->decides[loop->carries[i].a])
        roots.items[roots.count++] = loop->carries[i].b;
  }
  bool can_ignore = fits && is_only_cut(loop);
  for (size_t i = 0; i < loop->carry_count && can_ignore; i++)
    if (!loop->decides[loop->carries[i].a])
      loop->idle.items[loop->idle.count++] = (uint32_t)ur_constant_of(graph, loop->carries[i].c);
  UR_LIST_FREE(&roots);
  return fits;
}

static ur_status check_plain_loop(cut_loop *loop) {
  UR_TRY(try_proof(loop, loop->cut->a));
  UR_TRY(try_counters(loop));
  UR_TRY(try_run(loop, loop->cut->guard, UR_DRAWS_THEN_MIXED));
  UR_TRY(try_run(loop, stands_still(loop), UR_DRAWS_THEN_MIXED));
  UR_TRY(try_proof(loop, loop->cut->guard));
  if (loop->is_settled)
    return UR_OK;
  return ur_check_leave_open(loop->checker,
                             bug_at(loop, "this loop can take more turns than were followed, and "
                                          "it was neither shown to end nor seen to repeat"));
}

static ur_status try_setting(cut_loop *loop, ur_term setting) {
  ur_graph *graph = &loop->traced->graph;
  bool is_trapped = false;
  // Nearly always some run leaves before the cut, and one is easy to find.
  ur_term leaves_early = ur_term_and(graph, event_before(loop, UR_EVENT_LOOP)->guard,
                                     ur_term_not(graph, loop->cut->guard));
  UR_TRY(is_impossible(&is_trapped, loop, ur_term_and(graph, leaves_early, setting)));
  if (is_trapped)
    UR_TRY(is_impossible(&is_trapped, loop, ur_term_and(graph, loop->cut->b, setting)));
  if (!is_trapped)
    return UR_OK;
  return try_run(loop, ur_term_and(graph, loop->cut->a, setting), UR_DRAWS_REAL);
}

// A retry ends sooner or later, unless no draw at all lets it out. Such a trap is looked for with
// any params, and with each at either end of its range, in the loop's first few runs.
static ur_status check_drawing_loop(cut_loop *loop) {
  ur_graph *graph = &loop->traced->graph;
  unsigned earlier = 0;
  for (const ur_event *e = loop->traced->watch.events.items; e < loop->cut; e++)
    if (e->kind == UR_EVENT_CUT && e->stmt == loop->cut->stmt && ++earlier == MOST_RETRY_CUTS)
      return UR_OK;
  UR_TRY(try_setting(loop, UR_TRUE));
  for (size_t i = 0; i < loop->traced->params.count && !loop->is_settled; i++) {
    ur_term param = loop->traced->params.items[i];
    if (!loop->decides[param])
      continue;
    ur_range range = ur_node_of(graph, param)->range;
    UR_TRY(try_setting(loop, ur_term_within(graph, param, (ur_range){range.low, range.low})));
    UR_TRY(try_setting(loop, ur_term_within(graph, param, (ur_range){range.high, range.high})));
  }
  return UR_OK;
}

// Whether what a turn draws has a say in whether the loop goes on.
static bool is_retry(const cut_loop *loop) {
  for (const ur_event *event = event_before(loop, UR_EVENT_BEYOND); event < loop->cut; event++)
    if (event->kind == UR_EVENT_DRAW && loop->decides[event->c])
      return true;
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++)
    if (loop->decides[carry->a] &&
        ur_constant_of(&loop->traced->graph, carry->c) < loop->checker->program->state_end)
      return true;
  return false;
}

static ur_status check_cut(ur_checker *checker, ur_traced *traced, const ur_event *cut) {
  const ur_event *end = traced->watch.events.items + traced->watch.events.count;
  cut_loop loop = {checker, traced, cut, .carries = cut + 1};
  while (loop.carries + loop.carry_count < end &&
         loop.carries[loop.carry_count].kind == UR_EVENT_CARRY)
    loop.carry_count++;
  ur_status status = UR_OK;
  if (!find_deciding_cells(&loop))
    status = ur_fail_memory(checker->diag);
  else if (is_retry(&loop) || (cut->value == UR_TRUE && cut->b == UR_FALSE))
    status = check_drawing_loop(&loop);
  else
    status = check_plain_loop(&loop);
  free(loop.decides);
  UR_LIST_FREE(&loop.idle);
  return status;
}

ur_status ur_check_loops(ur_checker *checker) {
  for (ur_traced *t = checker->traced; t < checker->traced + checker->traced_count; t++)
    for (size_t i = 0; i < t->watch.events.count; i++) {
      const ur_event *event = &t->watch.events.items[i];
      if (event->kind == UR_EVENT_CUT &&
          !ur_check_has_found(checker, UR_BUG_ENDLESS, event->stmt->span))
        UR_TRY(check_cut(checker, t, event));
    }
  return UR_OK;
}
