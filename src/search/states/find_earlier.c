// Goes back a stride at a time: each sweep finds the states that land on those found last. A step
// that permutes its states goes back any distance by going on round the cycle.
#include "search/states/census.h"
#include "search/states/states.h"
#include "stream/structure.h"

enum {
  SIEVE_SIZE = 1 << 18,
  CENSUS_STEPS = 64, // Going back further costs more than a census.
  STEP_BITS = 38,    // log2 of the steps that all sweeps together may run.
};

typedef UR_LIST(uint32_t) rank_list;

typedef struct {
  ur_leaper leaper;
  rank_list targets;      // Sorted.
  bool sieve[SIEVE_SIZE]; // By the low bits of a target.
  ur_leap_size size;      // Of this sweep.
  uint32_t *found;        // Room for UR_MAX_PREIMAGES.
  atomic_size_t count;    // Of those found, kept or not.
  atomic_bool some_leave;
} retreat;

static int compare_ranks(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static ur_status sift(void *context, unsigned worker, uint32_t first, size_t count) {
  retreat *r = context;
  ur_leap leaps[UR_LEAP_ROOM];
  if (r->count > UR_MAX_PREIMAGES)
    return UR_OK;
  UR_TRY(ur_leap_run(leaps, &r->leaper, worker, r->size, first, count));
  for (size_t i = 0; i < count; i++) {
    uint32_t rank = ur_leap_last(leaps[i]);
    if (!r->sieve[rank % SIEVE_SIZE] || leaps[i] == UR_LEAP_STOPPED)
      continue;
    if (leaps[i] == UR_LEAP_LEFT) {
      if (!r->some_leave)
        r->some_leave = true;
    } else if (bsearch(&rank, r->targets.items, r->targets.count, sizeof rank, compare_ranks)) {
      size_t place = r->count++;
      if (place < UR_MAX_PREIMAGES)
        r->found[place] = first + (uint32_t)i;
    }
  }
  return UR_OK;
}

static ur_status sweep_once(retreat *r, const ur_rank_sweep *sweep, ur_diag *diag) {
  memset(r->sieve, 0, sizeof r->sieve);
  r->sieve[ur_leap_last(UR_LEAP_LEFT)] = true;
  for (size_t i = 0; i < r->targets.count; i++)
    r->sieve[r->targets.items[i] % SIEVE_SIZE] = true;
  r->count = 0;
  UR_TRY(ur_leaper_sweep(&r->leaper, sweep, diag));
  size_t count = r->count;
  if (count > UR_MAX_PREIMAGES)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "over %d states lead to this one: the step loses information", UR_MAX_PREIMAGES);
  if (!UR_LIST_RESERVE(&r->targets, count))
    return ur_fail_memory(diag);
  qsort(r->found, count, sizeof *r->found, compare_ranks);
  memcpy(r->targets.items, r->found, count * sizeof *r->found);
  r->targets.count = count;
  return UR_OK;
}

static uint64_t most_steps(const retreat *r) {
  unsigned slowness = r->leaper.kernels[UR_ONE_STEP] ? 0 : 8;
  return UINT64_C(1) << (STEP_BITS - slowness - r->leaper.ranks.bits);
}

static ur_status refuse_distance(const retreat *r, ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "the step loses information and has no known structure, so with this many states "
                 "it can go back at most %llu steps",
                 (unsigned long long)most_steps(r));
}

// UR_NO if a path might run through states that have no rank.
static ur_status sweep_back(retreat *r, ur_u128 steps, ur_diag *diag) {
  uint64_t most = most_steps(r), wanted = steps < most ? (uint64_t)steps : most;
  unsigned stride = r->leaper.stride;
  uint64_t sweeps = wanted / stride + wanted % stride;
  ur_rank_sweep sweep = {sift, NULL, r, "trying every state", 0, (double)sweeps};
  for (uint64_t left = wanted; left && r->targets.count;) {
    r->size = left >= stride ? UR_FULL_STRIDE : UR_ONE_STEP;
    left -= left >= stride ? stride : 1;
    UR_TRY(sweep_once(r, &sweep, diag));
    sweep.sweeps_done++;
    if (r->some_leave && steps > 1)
      return UR_NO;
  }
  return steps > wanted && r->targets.count ? refuse_distance(r, diag) : UR_OK;
}

// Sets *is_done unless sweeps are still needed.
static ur_status go_round(bool *is_done, retreat *r, const ur_census *census, ur_u128 steps,
                          ur_diag *diag) {
  uint64_t length = 0, tail = 0;
  ur_status status = ur_census_period(&length, &tail, census, *r->targets.items, diag);
  if (status != UR_OK || tail)
    return status == UR_NO ? UR_OK : status;
  *is_done = census->tally.states == r->leaper.ranks.count;
  if (*is_done)
    return ur_census_advance(r->targets.items, census, length - (uint64_t)(steps % length), diag);
  return steps > most_steps(r) ? refuse_distance(r, diag) : UR_OK;
}

static ur_status go_back(retreat *r, const ur_value *cells, ur_u128 steps, ur_diag *diag) {
  uint32_t rank = 0;
  if (!ur_rank_of(&rank, &r->leaper.ranks, cells))
    return UR_NO;
  r->found = malloc(UR_MAX_PREIMAGES * sizeof *r->found);
  if (!r->found || !UR_LIST_PUSH(&r->targets, rank))
    return ur_fail_memory(diag);
  bool is_done = false;
  ur_status status = UR_OK;
  if (steps > CENSUS_STEPS) {
    ur_census census;
    status = ur_census_take(&census, &r->leaper, 0, diag);
    if (status == UR_OK)
      status = go_round(&is_done, r, &census, steps, diag);
    ur_census_release(&census);
  }
  return status != UR_OK || is_done ? status : sweep_back(r, steps, diag);
}

static int compare_states(const void *left, const void *right, void *context) {
  const ur_program *program = context;
  for (uint32_t i = 0; i < program->state_end; i++) {
    ur_u128 a = ur_key(program->cell_types[i], ((const ur_value *)left)[i]);
    ur_u128 b = ur_key(program->cell_types[i], ((const ur_value *)right)[i]);
    if (a != b)
      return a < b ? -1 : 1;
  }
  return 0;
}

static ur_status list_targets(ur_states *out, const retreat *r, const ur_machine *machine,
                              ur_diag *diag) {
  size_t size = machine->program->state_end;
  UR_TRY(ur_states_fill(out, machine->program, machine->cells, r->targets.count, diag));
  out->count = 0;
  for (size_t i = 0; i < r->targets.count; i++) {
    ur_value *state = out->cells + out->count * size;
    ur_rank_put(state, &r->leaper.ranks, r->targets.items[i]);
    out->count += ur_step_is_declared(r->leaper.ranks.step, state);
  }
  qsort_r(out->cells, out->count, size * sizeof(ur_value), compare_states,
          (void *)machine->program);
  return UR_OK;
}

// UR_NO if the states are too many, or do not hold every path.
static ur_status try_states(ur_states *out, const ur_step *step, bool declared,
                            const ur_machine *machine, ur_u128 steps, unsigned threads,
                            ur_diag *diag) {
  retreat *r = calloc(1, sizeof *r);
  if (!r)
    return ur_fail_memory(diag);
  ur_status status = ur_leaper_init(&r->leaper, step, declared, machine, threads, diag);
  if (status == UR_OK)
    status = go_back(r, machine->cells, steps, diag);
  if (status == UR_OK)
    status = list_targets(out, r, machine, diag);
  ur_leaper_release(&r->leaper);
  UR_LIST_FREE(&r->targets);
  free(r->found);
  free(r);
  return status;
}

static bool has_few_states(const ur_step *step) {
  ur_ranks ranks;
  bool few = ur_ranks_init(&ranks, step, true, NULL) == UR_OK && ranks.count <= UR_MAX_PLAIN_STATES;
  ur_ranks_release(&ranks);
  return few;
}

ur_status ur_find_earlier(ur_states *out, const ur_stream *stream, ur_machine *machine,
                          ur_u128 steps, unsigned threads, ur_diag *diag) {
  const ur_step *step = ur_stream_step(stream);
  if (!steps || ur_stream_covers(stream, machine) || step->moving.count > step->moving_state ||
      has_few_states(step))
    return ur_stream_rewind(out, stream, machine, steps, diag);
  *out = (ur_states){0};
  ur_status status = try_states(out, step, true, machine, steps, threads, diag);
  if (status == UR_NO)
    status = try_states(out, step, false, machine, steps, threads, diag);
  if (status != UR_NO)
    return status;
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "cannot step back: the step has no known structure at this state, and there are "
                 "over 2^32 states to try");
}
