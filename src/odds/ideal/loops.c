// Loops run turn by turn, on all their states at once. One that comes back to a state is solved as
// a Markov chain instead, and one that only fades away is cut.
#include <math.h>

#include "odds/absorb.h"
#include "odds/ideal/flow.h"

enum {
  MOST_CHAIN_STATES = 100000,
  TURNS_BETWEEN_WEIGHINGS = 4,
  FIRST_WATCHED_TURN = 4, // Many loops are over by then.
  // A loop that has faded may still end by itself. It gets this long to.
  GRACE_TURNS = 1024,
  GRACE_WORK = 1 << 21,
};

// log2 of the share of a loop's mass that it may leave out.
static const double FADED = -50, BARELY_FADED = -40;

typedef struct {
  ur_flow *flow;
  ur_frame *frame;
  uint32_t head, end;
  ur_station *station;
  ur_crowd *starting, *repeating;
  ur_span span;
} loop;

static ur_status take_turn(const loop *l) {
  return ur_flow_release(l->flow, l->frame, l->head, l->end);
}

// The states, and the chances that one turn takes each to the others.
typedef struct {
  ur_rows states;
  UR_LIST(ur_transition) transitions;
  UR_LIST(mpq_t) visits;
} chain;

// UR_NO_ROW when memory runs out.
static uint32_t add_state(chain *c, const ur_value *row) {
  uint32_t number =
      UR_LIST_RESERVE(&c->visits, c->visits.count + 1) ? ur_rows_add(&c->states, row) : UR_NO_ROW;
  if (number == c->visits.count)
    mpq_init(c->visits.items[c->visits.count++]);
  return number;
}

static ur_status explore_from(chain *c, const loop *l, uint32_t from) {
  ur_flow *f = l->flow;
  ur_weight certain = {ur_whole_number(&f->wholes, 0), 0};
  if (!ur_crowd_add(l->starting, &f->wholes, ur_row_at(&c->states, from), certain))
    return ur_fail_memory(f->diag);
  UR_TRY(take_turn(l));
  for (uint32_t i = 0; i < l->repeating->rows.count; i++) {
    uint32_t to = add_state(c, ur_row_at(&l->repeating->rows, i));
    if (to == UR_NO_ROW || !UR_LIST_PUSH(&c->transitions, (ur_transition){.from = from, .to = to}))
      return ur_fail_memory(f->diag);
    mpq_ptr chance = c->transitions.items[c->transitions.count - 1].chance;
    mpq_init(chance);
    ur_mass_fraction(chance, &f->wholes, &l->repeating->masses.items[i]);
    f->memo_bytes += sizeof(ur_transition) + 64;
  }
  ur_rows_clear(&l->repeating->rows);
  return UR_OK;
}

// Stops early when there are too many states.
static ur_status explore(chain *c, const loop *l, const ur_crowd *start) {
  for (uint32_t i = 0; i < start->rows.count; i++) {
    if (add_state(c, ur_row_at(&start->rows, i)) == UR_NO_ROW)
      return ur_fail_memory(l->flow->diag);
    ur_mass_fraction(c->visits.items[i], &l->flow->wholes, &start->masses.items[i]);
  }
  uint32_t outer = l->frame->fence;
  l->frame->fence = l->end;
  ur_status status = UR_OK;
  for (uint32_t i = 0;
       i < c->states.count && c->states.count <= MOST_CHAIN_STATES && status == UR_OK; i++)
    status = explore_from(c, l, i);
  l->frame->fence = outer;
  return status;
}

static void add_stopped(const loop *l, ur_weight weight, const char *why) {
  if (!l->frame->fence)
    ur_mass_add(&l->frame->stopped, &l->flow->wholes, weight);
  if (!l->flow->answer->first_error.message[0])
    ur_diag_set(&l->flow->answer->first_error, l->span, "%s", why);
}

static ur_weight weight_of_fraction(ur_flow *f, const mpq_t fraction) {
  return (ur_weight){mpq_numref(fraction), ur_whole_of(&f->wholes, mpq_denref(fraction))};
}

// One turn from each state, weighted by how often the loop is there, gives all the ways out.
static ur_status leave_chain(const chain *c, const loop *l, const mpq_t trapped) {
  ur_flow *f = l->flow;
  if (mpq_sgn(trapped) != 0)
    add_stopped(l, weight_of_fraction(f, trapped), "this loop never ends");
  for (uint32_t i = 0; i < c->states.count; i++)
    if (mpq_sgn(c->visits.items[i]) != 0 &&
        !ur_crowd_add(l->starting, &f->wholes, ur_row_at(&c->states, i),
                      weight_of_fraction(f, c->visits.items[i])))
      return ur_fail_memory(f->diag);
  UR_TRY(take_turn(l));
  ur_rows_clear(&l->repeating->rows);
  return UR_OK;
}

static ur_status solve_chain(chain *c, const loop *l, const ur_crowd *start) {
  UR_TRY(explore(c, l, start));
  mpq_t trapped;
  mpq_init(trapped);
  ur_status status =
      c->states.count > MOST_CHAIN_STATES
          ? UR_ERR_LIMIT
          : ur_absorb(c->visits.items, trapped, c->states.count, c->transitions.items,
                      c->transitions.count, l->flow->question->host, l->flow->diag);
  l->station->has_many_states = status == UR_ERR_LIMIT;
  if (status == UR_OK)
    status = leave_chain(c, l, trapped);
  mpq_clear(trapped);
  // Runs that were explored before have taken this loop another way, so all must start again.
  return l->station->has_many_states ? UR_NO : status;
}

static ur_status run_as_chain(const loop *l) {
  ur_crowd start = *l->starting;
  chain c = {.states.width = start.rows.width};
  *l->starting = (ur_crowd){.rows.width = start.rows.width};
  ur_status status = solve_chain(&c, l, &start);
  l->flow->memo_bytes -= c.transitions.count * (sizeof(ur_transition) + 64);
  for (size_t i = 0; i < c.transitions.count; i++)
    mpq_clear(c.transitions.items[i].chance);
  for (size_t i = 0; i < c.visits.count; i++)
    mpq_clear(c.visits.items[i]);
  UR_LIST_FREE(&c.transitions);
  UR_LIST_FREE(&c.visits);
  ur_rows_release(&c.states);
  ur_crowd_release(&start);
  return status;
}

// How one run of a loop is going.
typedef struct {
  uint64_t turn, first_work;
  ur_rows earlier; // The states at the last turn that was a power of two.
  double log_mass; // At the start.
  uint64_t faded_turn, faded_work;
} progress;

static ur_status has_come_back(bool *out, progress *p, const loop *l) {
  const ur_rows *now = &l->starting->rows;
  *out = ur_rows_find(&p->earlier, ur_row_at(now, 0)) != UR_NO_ROW;
  if (p->turn & (p->turn - 1))
    return UR_OK;
  ur_rows_clear(&p->earlier);
  for (uint32_t i = 0; i < now->count; i++)
    if (ur_rows_add(&p->earlier, ur_row_at(now, i)) == UR_NO_ROW)
      return ur_fail_memory(l->flow->diag);
  return UR_OK;
}

static double log_share(const progress *p, const loop *l) {
  return ur_crowd_log_mass(l->starting, &l->flow->wholes) - p->log_mass;
}

// UR_NO once the loop has been given a new last turn. A number of turns, unlike a mass, cuts a run
// alike whichever others it is merged with.
static ur_status watch_fading(progress *p, const loop *l) {
  uint64_t work = l->flow->work;
  if (!p->faded_turn && p->turn > l->station->last_turn && p->turn % TURNS_BETWEEN_WEIGHINGS == 0 &&
      log_share(p, l) < FADED) {
    p->faded_turn = p->turn;
    p->faded_work = work;
  }
  if (!p->faded_turn || (!l->station->last_turn && p->turn < p->faded_turn + GRACE_TURNS &&
                         work - p->faded_work < GRACE_WORK + 8 * (p->faded_work - p->first_work)))
    return UR_OK;
  l->station->last_turn = p->faded_turn;
  return UR_NO;
}

// Ends the runs that are still in the loop, as left out or else as stopped.
static void abandon(const loop *l, bool is_left_out) {
  for (uint32_t i = 0; i < l->starting->rows.count; i++) {
    ur_weight weight = ur_weight_of(&l->starting->masses.items[i]);
    if (!is_left_out)
      add_stopped(l, weight, "this loop uses up the step budget");
    else if (!l->frame->fence)
      ur_mass_add(&l->frame->left_out, &l->flow->wholes, weight);
  }
  if (is_left_out)
    l->flow->answer->endless_loop = l->span;
  ur_rows_clear(&l->starting->rows);
}

static ur_status run_turns(progress *p, const loop *l) {
  for (; l->starting->rows.count; p->turn++) {
    bool is_chain = false;
    if (p->turn >= FIRST_WATCHED_TURN && !l->station->has_many_states && !l->station->last_turn)
      UR_TRY(has_come_back(&is_chain, p, l));
    if (is_chain)
      return run_as_chain(l);
    bool is_cut = p->turn && p->turn == l->station->last_turn && log_share(p, l) < BARELY_FADED;
    if (is_cut || p->turn >= l->flow->question->start->budget) {
      abandon(l, is_cut);
      return UR_OK;
    }
    UR_TRY(watch_fading(p, l));
    UR_TRY(take_turn(l));
    ur_crowd emptied = *l->starting;
    *l->starting = *l->repeating;
    *l->repeating = emptied;
    l->starting->rows.width = emptied.rows.width;
  }
  return UR_OK;
}

ur_status ur_flow_loop(ur_flow *f, ur_frame *frame, uint32_t head) {
  const ur_action *action = &frame->routine->actions.items[head];
  ur_station *station = &frame->stations[head];
  loop l = {f,
            frame,
            head,
            action->target,
            station,
            &station->waiting,
            &frame->stations[action->target].waiting,
            action->span};
  progress p = {.first_work = f->work,
                .earlier.width = l.starting->rows.width,
                .log_mass = ur_crowd_log_mass(l.starting, &f->wholes)};
  ur_status status = run_turns(&p, &l);
  ur_rows_release(&p.earlier);
  return status;
}
