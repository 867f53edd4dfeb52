// Each state has one equation: its visits are the mass that enters there, plus a share of the
// visits of others. The state that makes the fewest new shares is put into the rest first
// (Markowitz's order), and the equations are then read back in reverse.
#include "odds/eliminate.h"

#include "base/heap.h"

enum { MOST_WORK = 1 << 27, POLL_WORK = 1 << 18 };

typedef struct {
  uint32_t of;
  mpq_t factor;
} share;

typedef struct {
  mpq_ptr visits;
  UR_LIST(share) shares;
  UR_LIST(uint32_t) users; // Equations that have, or had, a share of this one.
  uint32_t user_count;     // Those that still do.
  uint32_t place;          // Scratch: from 1, among the shares of the equation being changed.
  double queued;           // The cost that it was last queued with.
  bool eliminated;
} equation;

typedef struct {
  equation *equations;
  UR_LIST(uint32_t) order;
  ur_heap queue;
  mpq_t product;
  uint64_t work, polled;
  const ur_host *host;
  ur_diag *diag;
} chain_system;

static mpq_ptr new_share(chain_system *s, uint32_t user, uint32_t of) {
  equation *e = &s->equations[user];
  if (!UR_LIST_PUSH(&s->equations[of].users, user) || !UR_LIST_PUSH(&e->shares, (share){.of = of}))
    return NULL;
  s->equations[of].user_count++;
  mpq_init(e->shares.items[e->shares.count - 1].factor);
  return e->shares.items[e->shares.count - 1].factor;
}

// Moves the share of `of`, if there is one, into `out`.
static bool take_share(mpq_t out, equation *e, uint32_t of) {
  for (size_t i = 0; i < e->shares.count; i++) {
    if (e->shares.items[i].of != of)
      continue;
    mpq_swap(out, e->shares.items[i].factor);
    mpq_clear(e->shares.items[i].factor);
    e->shares.items[i] = e->shares.items[--e->shares.count];
    return true;
  }
  return false;
}

static void add_product(chain_system *s, mpq_t sum, const mpq_t a, const mpq_t b) {
  mpq_mul(s->product, a, b);
  mpq_add(sum, sum, s->product);
  uint64_t limbs = mpz_size(mpq_denref(sum));
  s->work += 4 + 8 * limbs + limbs * limbs / 8;
}

static ur_status check_work(chain_system *s) {
  if (s->work > MOST_WORK)
    return UR_ERR_LIMIT;
  if (s->work - s->polled < POLL_WORK)
    return UR_OK;
  s->polled = s->work;
  return ur_host_poll(s->host, (ur_work){.task = "solving a loop"}, s->diag);
}

static double cost_of(const equation *e) { return (double)e->shares.count * e->user_count; }

static ur_status enqueue(chain_system *s, equation *e) {
  e->queued = cost_of(e);
  return ur_heap_push(&s->queue, -e->queued, e) ? UR_OK : ur_fail_memory(s->diag);
}

// A cost that has risen is noticed when its turn comes.
static ur_status requeue(chain_system *s, equation *e) {
  return cost_of(e) < e->queued ? enqueue(s, e) : UR_OK;
}

static void remove_own_share(chain_system *s, uint32_t pivot) {
  equation *e = &s->equations[pivot];
  if (!take_share(s->product, e, pivot))
    return;
  mpz_sub(mpq_numref(s->product), mpq_denref(s->product), mpq_numref(s->product));
  mpq_div(e->visits, e->visits, s->product);
  for (size_t i = 0; i < e->shares.count; i++)
    mpq_div(e->shares.items[i].factor, e->shares.items[i].factor, s->product);
}

static ur_status substitute(chain_system *s, uint32_t user, const equation *pivot,
                            const mpq_t factor) {
  equation *e = &s->equations[user];
  add_product(s, e->visits, factor, pivot->visits);
  for (size_t i = 0; i < e->shares.count; i++)
    s->equations[e->shares.items[i].of].place = (uint32_t)i + 1;
  for (size_t i = 0; i < pivot->shares.count; i++) {
    const share *from = &pivot->shares.items[i];
    uint32_t place = s->equations[from->of].place;
    mpq_ptr to = place ? e->shares.items[place - 1].factor : new_share(s, user, from->of);
    if (!to)
      return ur_fail_memory(s->diag);
    add_product(s, to, factor, from->factor);
  }
  for (size_t i = 0; i < e->shares.count; i++)
    s->equations[e->shares.items[i].of].place = 0;
  s->work += e->shares.count / 8;
  UR_TRY(check_work(s));
  return requeue(s, e);
}

static ur_status eliminate(chain_system *s, uint32_t pivot) {
  equation *e = &s->equations[pivot];
  e->eliminated = true;
  remove_own_share(s, pivot);
  ur_status status = UR_LIST_PUSH(&s->order, pivot) ? UR_OK : ur_fail_memory(s->diag);
  mpq_t factor;
  mpq_init(factor);
  for (size_t i = 0; i < e->users.count && status == UR_OK; i++) {
    equation *user = &s->equations[e->users.items[i]];
    if (!user->eliminated && take_share(factor, user, pivot))
      status = substitute(s, e->users.items[i], e, factor);
  }
  mpq_clear(factor);
  for (size_t i = 0; i < e->shares.count && status == UR_OK; i++) {
    equation *used = &s->equations[e->shares.items[i].of];
    used->user_count--;
    status = requeue(s, used);
  }
  return status;
}

static ur_status solve(chain_system *s, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    UR_TRY(enqueue(s, &s->equations[i]));
  while (s->order.count < count) {
    equation *e = ur_heap_pop(&s->queue);
    if (!e->eliminated)
      UR_TRY(cost_of(e) > e->queued ? enqueue(s, e) : eliminate(s, (uint32_t)(e - s->equations)));
  }
  for (uint32_t turn = count; turn-- > 0;) {
    const equation *e = &s->equations[s->order.items[turn]];
    for (size_t i = 0; i < e->shares.count; i++)
      add_product(s, e->visits, e->shares.items[i].factor,
                  s->equations[e->shares.items[i].of].visits);
    UR_TRY(check_work(s));
  }
  return UR_OK;
}

static ur_status add_transitions(chain_system *s, const ur_inner_transition *list, size_t count) {
  for (size_t i = 0; i < count; i++) {
    mpq_ptr factor = new_share(s, list[i].to, list[i].from);
    if (!factor)
      return ur_fail_memory(s->diag);
    mpq_set(factor, list[i].chance);
  }
  return UR_OK;
}

static void release_equation(equation *e) {
  for (size_t i = 0; i < e->shares.count; i++)
    mpq_clear(e->shares.items[i].factor);
  UR_LIST_FREE(&e->shares);
  UR_LIST_FREE(&e->users);
}

ur_status ur_eliminate_states(mpq_t *visits, const uint32_t *states, uint32_t count,
                              const ur_inner_transition *transitions, size_t transition_count,
                              uint64_t *work, const ur_host *host, ur_diag *diag) {
  chain_system s = {.work = *work, .polled = *work, .host = host, .diag = diag};
  s.equations = calloc(count, sizeof *s.equations);
  if (!s.equations)
    return ur_fail_memory(diag);
  mpq_init(s.product);
  for (uint32_t i = 0; i < count; i++)
    s.equations[i].visits = visits[states[i]];
  ur_status status = add_transitions(&s, transitions, transition_count);
  if (status == UR_OK)
    status = solve(&s, count);
  *work = s.work;

  for (uint32_t i = 0; i < count; i++)
    release_equation(&s.equations[i]);
  free(s.equations);
  UR_LIST_FREE(&s.order);
  ur_heap_release(&s.queue);
  mpq_clear(s.product);
  return status;
}
