// A loop that only luck ends. It has finitely many states, so it ends sooner or later exactly when
// each one that a run can reach has some draws that lead out.
#include "base/workers.h"
#include "check/endless/escape.h"
#include "check/endless/hunt.h"
#include "check/endless/loops.h"
#include "check/endless/states.h"

enum { FIRST_RUNS = 16, LAST_RUNS = 256, MOST_COUNTERS = 8, MOST_TURNS = 8 };

typedef struct {
  ur_escape escape;
  ur_hunt hunt;
  bool is_proved;
} retry;

static bool is_settled(const retry *r) { return r->is_proved || r->hunt.is_found; }

// Gives the hunt any dead end. It may be one that no run reaches.
static ur_status seek(bool *has_none, retry *r, ur_term states, ur_term way_out) {
  ur_verdict verdict = UR_GAVE_UP;
  ur_value *inputs = NULL;
  UR_TRY(ur_escape_find_dead_end(&verdict, &inputs, &r->escape, states, way_out));
  *has_none = verdict == UR_PROVED_IMPOSSIBLE;
  ur_status status = inputs ? ur_hunt_from(&r->hunt, inputs) : UR_OK;
  free(inputs);
  return status;
}

static ur_status try_proof(retry *r, ur_term states, ur_term way_out) {
  return is_settled(r) ? UR_OK : seek(&r->is_proved, r, states, way_out);
}

// A cell that luck can always raise, or always lower, until the loop ends, cannot do so for ever.
static ur_status try_counters(retry *r, ur_term states) {
  const ur_cut *loop = r->escape.loop;
  ur_graph *graph = &loop->traced->graph;
  for (size_t i = 0, asked = 0; i < loop->carry_count && asked < MOST_COUNTERS; i++) {
    const ur_event *carry = &loop->carries[i];
    if (!loop->decides[carry->a] || ur_list_has(&r->escape.luck, carry->a))
      continue;
    ur_term rises = ur_term_op(graph, UR_OP_GT, UR_BOOL_TYPE, carry->b, carry->a);
    ur_term falls = ur_term_op(graph, UR_OP_LT, UR_BOOL_TYPE, carry->b, carry->a);
    UR_TRY(try_proof(r, states, ur_escape_now(&r->escape, rises)));
    UR_TRY(try_proof(r, states, ur_escape_now(&r->escape, falls)));
    asked++;
  }
  return UR_OK;
}

// Holds where a real run is at the cut, with the turn's cells as they are there.
static ur_term on_arrival(const ur_cut *loop) {
  ur_graph *graph = &loop->traced->graph;
  ur_term real = loop->cut->guard;
  for (const ur_event *e = loop->traced->watch.events.items; e < loop->turn; e++)
    if (e->kind == UR_EVENT_BEYOND)
      real = ur_term_and(graph, real, ur_term_not(graph, e->guard));
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++)
    if (loop->decides[carry->a])
      real = ur_term_and(graph, real, ur_same_bits(graph, carry->a, carry->value));
  return real;
}

// Holds where the turn changes a cell that has a say.
static ur_term moves(const ur_cut *loop) {
  ur_graph *graph = &loop->traced->graph;
  ur_term still = UR_TRUE;
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++)
    if (loop->decides[carry->a])
      still = ur_term_and(graph, still, ur_same_bits(graph, carry->a, carry->b));
  return ur_term_not(graph, still);
}

// Proofs take the generator's state as luck, which it is not where it can stand still.
static ur_status try_stuck_generator(retry *r) {
  const ur_cut *loop = r->escape.loop;
  ur_graph *graph = &loop->traced->graph;
  ur_term stuck =
      ur_term_not(graph, ur_term_or(graph, ur_term_not(graph, r->escape.again), moves(loop)));
  ur_verdict verdict = UR_GAVE_UP;
  ur_value *inputs = NULL;
  UR_TRY(ur_traced_find(&verdict, NULL, loop->traced, stuck, r->escape.diag));
  if (verdict == UR_FOUND_POSSIBLE)
    UR_TRY(ur_traced_find(&verdict, &inputs, loop->traced,
                          ur_term_and(graph, stuck, on_arrival(loop)), r->escape.diag));
  ur_status status = inputs ? ur_hunt_from(&r->hunt, inputs) : UR_OK;
  free(inputs);
  return status;
}

static bool goes_on(const retry *r) { return !is_settled(r) && ur_seconds() < r->escape.deadline; }

// Tries ever more knowledge of the states that runs reach.
static ur_status try_proofs(retry *r) {
  const ur_cut *loop = r->escape.loop;
  ur_graph *graph = &loop->traced->graph;
  ur_term states = ur_term_and(graph, loop->cut->guard, ur_cut_ranges(loop));
  UR_TRY(try_proof(r, states, ur_escape_within(&r->escape, 1)));
  if (!goes_on(r))
    return UR_OK;
  ur_term trends = UR_TRUE;
  UR_TRY(ur_traced_trends(&trends, loop->traced, r->escape.diag));
  states = ur_term_and(graph, states, trends);
  UR_TRY(try_counters(r, states));
  UR_TRY(try_proof(r, states, ur_escape_within(&r->escape, 2)));
  ur_term listed = UR_TRUE;
  if (goes_on(r) && !r->escape.reads_state)
    UR_TRY(ur_cut_states(&listed, loop, r->escape.deadline, r->escape.diag));
  if (listed == UR_TRUE)
    return UR_OK;
  states = ur_term_and(graph, states, listed);
  UR_TRY(try_counters(r, states));
  return try_proof(r, states, ur_escape_within(&r->escape, MOST_TURNS));
}

static ur_status judge(retry *r) {
  const ur_cut *loop = r->escape.loop;
  if (r->escape.reads_state || ur_is_first_cut(loop->traced, loop->cut))
    UR_TRY(ur_hunt_at_random(&r->hunt, FIRST_RUNS));
  if (r->escape.reads_state && !is_settled(r))
    UR_TRY(try_stuck_generator(r));
  UR_TRY(try_proofs(r));
  if (!is_settled(r))
    UR_TRY(seek(&(bool){false}, r, on_arrival(loop), ur_escape_now(&r->escape, moves(loop))));
  if (!is_settled(r))
    UR_TRY(seek(&(bool){false}, r, on_arrival(loop), ur_escape_within(&r->escape, 2)));
  return is_settled(r) ? UR_OK : ur_hunt_at_random(&r->hunt, LAST_RUNS);
}

ur_status ur_check_retry(bool *is_open, ur_checker *checker, const ur_cut *loop, double deadline) {
  retry r = {.hunt = {.checker = checker, .loop = loop}};
  ur_escape_init(&r.escape, checker, loop, deadline);
  ur_status status = judge(&r);
  // That some state lets it out says little, once a real one has kept it turning.
  r.is_proved &= !(r.escape.reads_state && r.hunt.suspects);
  ur_escape_release(&r.escape);
  UR_TRY(status);
  checker->result->proved += r.is_proved;
  *is_open = !is_settled(&r);
  if (!*is_open)
    return UR_OK;
  return ur_check_leave_open(checker,
                             ur_cut_bug(loop, "only luck ends this loop, and it was neither shown "
                                              "to have a way out always, nor seen to trap a run"));
}
