// Mass flows through the strongly connected components in topological order. It gathers at a state
// as a fraction that is not in lowest terms, and is reduced once, when that state's turn comes.
#include "odds/absorb.h"

#include "base/list.h"
#include "odds/eliminate.h"

enum { MOST_WORK = 1 << 28, POLL_STATES = 1 << 10, CHEAP_REDUCTIONS = 8 };

typedef struct {
  size_t first, next, end; // Its transitions; `next` is the first that the search has not taken.
  uint32_t parent;
  uint32_t number, lowest; // Tarjan's, from 1.
  uint32_t component;      // From 1; 0 until it has one.
  uint32_t place;          // Within the component.
  bool can_leave;
} chain_state;

typedef struct {
  mpq_t *visits;
  const ur_transition *transitions;
  chain_state *states;
  uint32_t *open, open_count;     // Found, and in no component yet.
  uint32_t *closed, closed_count; // By component; transitions lead to earlier components.
  uint32_t numbered, components;
  UR_LIST(ur_inner_transition) inner;
  mpz_t primes; // Every prime of every denominator divides it; 0 once that would be a long number.
  mpz_t common, numerator, denominator;
  mpq_t sum;
  uint64_t work;
} chain;

static bool has_exit(chain *c, const chain_state *state) {
  for (size_t i = state->first; i < state->end; i++)
    if (c->states[c->transitions[i].to].can_leave && mpq_sgn(c->transitions[i].chance))
      return true;
  mpq_set_ui(c->sum, 0, 1);
  for (size_t i = state->first; i < state->end; i++)
    mpq_add(c->sum, c->sum, c->transitions[i].chance);
  return mpq_cmp_ui(c->sum, 1, 1) < 0;
}

static void close_component(chain *c, uint32_t root) {
  uint32_t first = c->closed_count;
  bool can_leave = false;
  c->components++;
  do {
    chain_state *state = &c->states[c->open[--c->open_count]];
    state->component = c->components;
    state->place = c->closed_count - first;
    c->closed[c->closed_count++] = c->open[c->open_count];
    can_leave = can_leave || has_exit(c, state);
  } while (c->open[c->open_count] != root);
  for (uint32_t i = first; i < c->closed_count; i++)
    c->states[c->closed[i]].can_leave = can_leave;
}

static uint32_t open_state(chain *c, uint32_t index, uint32_t parent) {
  chain_state *state = &c->states[index];
  state->number = state->lowest = ++c->numbered;
  state->parent = parent;
  return c->open[c->open_count++] = index;
}

// Tarjan's algorithm. A transition is looked at again when the search comes back along it.
static void find_components(chain *c, uint32_t root) {
  for (uint32_t at = open_state(c, root, root); !c->states[root].component;) {
    chain_state *state = &c->states[at];
    if (state->next == state->end) {
      if (state->lowest == state->number)
        close_component(c, at);
      at = state->parent;
      continue;
    }
    const ur_transition *step = &c->transitions[state->next];
    const chain_state *to = &c->states[step->to];
    if (mpq_sgn(step->chance) && !to->number) {
      at = open_state(c, step->to, at);
      continue;
    }
    if (mpq_sgn(step->chance) && !to->component && to->lowest < state->lowest)
      state->lowest = to->lowest;
    state->next++;
  }
}

static void note_denominator(chain *c, const mpz_t denominator) {
  if (!mpz_sgn(c->primes) || mpz_divisible_p(c->primes, denominator))
    return;
  mpz_lcm(c->primes, c->primes, denominator);
  if (mpz_size(c->primes) > 2)
    mpz_set_ui(c->primes, 0);
}

// A gcd with the short `primes` costs far less than one of two long numbers.
static void reduce(chain *c, mpq_t mass) {
  for (int round = 0; round < CHEAP_REDUCTIONS && mpz_sgn(c->primes); round++) {
    mpz_gcd(c->common, mpq_numref(mass), c->primes);
    if (mpz_cmp_ui(c->common, 1) != 0)
      mpz_gcd(c->common, mpq_denref(mass), c->common);
    if (mpz_cmp_ui(c->common, 1) == 0)
      return;
    mpz_divexact(mpq_numref(mass), mpq_numref(mass), c->common);
    mpz_divexact(mpq_denref(mass), mpq_denref(mass), c->common);
  }
  mpq_canonicalize(mass);
}

// Adds a * b over the least common denominator, which is quick to find for such near multiples.
static void gather(chain *c, mpq_t mass, const mpq_t a, const mpq_t b) {
  note_denominator(c, mpq_denref(b));
  mpz_mul(c->numerator, mpq_numref(a), mpq_numref(b));
  mpz_mul(c->denominator, mpq_denref(a), mpq_denref(b));
  c->work += 4 + mpz_size(c->denominator);
  if (mpq_sgn(mass) == 0) {
    mpz_set(mpq_numref(mass), c->numerator);
    mpz_set(mpq_denref(mass), c->denominator);
    return;
  }
  if (mpz_cmp(c->denominator, mpq_denref(mass)) == 0) {
    mpz_add(mpq_numref(mass), mpq_numref(mass), c->numerator);
    return;
  }
  mpz_gcd(c->common, c->denominator, mpq_denref(mass));
  mpz_divexact(c->denominator, c->denominator, c->common);
  mpz_divexact(c->common, mpq_denref(mass), c->common);
  mpz_mul(mpq_numref(mass), mpq_numref(mass), c->denominator);
  mpz_addmul(mpq_numref(mass), c->numerator, c->common);
  mpz_mul(mpq_denref(mass), mpq_denref(mass), c->denominator);
}

static bool list_inner_transitions(chain *c, const uint32_t *members, uint32_t count) {
  c->inner.count = 0;
  for (uint32_t from = 0; from < count; from++) {
    const chain_state *state = &c->states[members[from]];
    for (size_t i = state->first; i < state->end; i++) {
      const chain_state *to = &c->states[c->transitions[i].to];
      if (to->component == state->component &&
          !UR_LIST_PUSH(&c->inner,
                        (ur_inner_transition){from, to->place, c->transitions[i].chance}))
        return false;
    }
  }
  return true;
}

static ur_status count_returns(chain *c, const uint32_t *members, uint32_t count,
                               const ur_host *host, ur_diag *diag) {
  if (!list_inner_transitions(c, members, count))
    return ur_fail_memory(diag);
  if (count > 1) {
    mpz_set_ui(c->primes, 0);
    return ur_eliminate_states(c->visits, members, count, c->inner.items, c->inner.count, &c->work,
                               host, diag);
  }
  if (c->inner.count) {
    mpq_set_ui(c->sum, 1, 1);
    mpq_sub(c->sum, c->sum, c->inner.items[0].chance);
    note_denominator(c, mpq_numref(c->sum));
    mpq_div(c->visits[*members], c->visits[*members], c->sum);
  }
  return UR_OK;
}

static void pass_on(chain *c, uint32_t from) {
  const chain_state *state = &c->states[from];
  for (size_t i = state->first; i < state->end; i++) {
    const ur_transition *step = &c->transitions[i];
    if (c->states[step->to].component != state->component && mpq_sgn(step->chance))
      gather(c, c->visits[step->to], c->visits[from], step->chance);
  }
}

static ur_status flow_through(chain *c, mpq_t trapped, const uint32_t *members, uint32_t count,
                              const ur_host *host, ur_diag *diag) {
  bool reached = false;
  for (uint32_t i = 0; i < count; i++) {
    mpq_ptr mass = c->visits[members[i]];
    reduce(c, mass);
    if (!c->states[members[i]].can_leave) {
      mpq_add(trapped, trapped, mass);
      mpq_set_ui(mass, 0, 1);
    }
    reached |= mpq_sgn(mass) != 0;
  }
  if (!reached)
    return UR_OK;
  UR_TRY(count_returns(c, members, count, host, diag));
  for (uint32_t i = 0; i < count; i++)
    pass_on(c, members[i]);
  return c->work > MOST_WORK ? UR_ERR_LIMIT : UR_OK;
}

static ur_status solve(chain *c, mpq_t trapped, uint32_t count, size_t transition_count,
                       const ur_host *host, ur_diag *diag) {
  size_t next = 0;
  for (uint32_t i = 0; i < count; i++) {
    c->states[i].first = c->states[i].next = next;
    while (next < transition_count && c->transitions[next].from == i)
      next++;
    c->states[i].end = next;
    note_denominator(c, mpq_denref(c->visits[i]));
  }
  for (uint32_t i = 0; i < count; i++)
    if (!c->states[i].number)
      find_components(c, i);
  for (uint32_t end = count; end > 0;) {
    const chain_state *last = &c->states[c->closed[end - 1]];
    end -= last->place + 1;
    UR_TRY(flow_through(c, trapped, c->closed + end, last->place + 1, host, diag));
    if (last->component % POLL_STATES == 0)
      UR_TRY(ur_host_poll(host, (ur_work){"solving a loop", count - end, count, 0}, diag));
  }
  return UR_OK;
}

ur_status ur_absorb(mpq_t *visits, mpq_t trapped, uint32_t count, const ur_transition *transitions,
                    size_t transition_count, const ur_host *host, ur_diag *diag) {
  if (count == 0)
    return UR_OK;
  chain c = {.visits = visits,
             .transitions = transitions,
             .states = calloc(count, sizeof *c.states),
             .open = calloc(count, sizeof *c.open),
             .closed = calloc(count, sizeof *c.closed)};
  mpz_inits(c.primes, c.common, c.numerator, c.denominator, NULL);
  mpq_init(c.sum);
  mpz_set_ui(c.primes, 1);
  ur_status status = c.states && c.open && c.closed
                         ? solve(&c, trapped, count, transition_count, host, diag)
                         : ur_fail_memory(diag);
  mpz_clears(c.primes, c.common, c.numerator, c.denominator, NULL);
  mpq_clear(c.sum);
  UR_LIST_FREE(&c.inner);
  free(c.states);
  free(c.open);
  free(c.closed);
  return status;
}
