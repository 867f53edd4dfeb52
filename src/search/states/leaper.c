#include "search/states/leaper.h"

#include "base/workers.h"
#include "search/states/leap_kernel.h"

enum { KERNEL_BITS = 21, MAX_INTERPRETED_BITS = 26, LONGEST_STRIDE = 16, BATCHES_A_TURN = 32 };

static ur_status build_kernels(ur_leaper *leaper, ur_diag *diag) {
  ur_kernel **far = &leaper->kernels[UR_FULL_STRIDE];
  UR_TRY(ur_leap_kernel(&leaper->kernels[UR_ONE_STEP], &leaper->ranks, 1, leaper->host, diag));
  for (leaper->stride = LONGEST_STRIDE;; leaper->stride /= 4) {
    ur_status status = ur_leap_kernel(far, &leaper->ranks, leaper->stride, leaper->host, diag);
    if (status != UR_ERR_LIMIT || leaper->stride == 1)
      return status;
    ur_kernel_free(*far);
  }
}

static void drop_kernels(ur_leaper *leaper) {
  for (size_t i = 0; i < UR_COUNT_OF(leaper->kernels); i++) {
    ur_kernel_free(leaper->kernels[i]);
    leaper->kernels[i] = NULL;
  }
  leaper->stride = 1;
}

static ur_status choose_engine(ur_leaper *leaper, ur_diag *diag) {
  ur_diag reason = {0};
  ur_status status = leaper->ranks.bits < KERNEL_BITS ? UR_OK : build_kernels(leaper, &reason);
  if (status == UR_OK)
    return UR_OK;
  drop_kernels(leaper);
  if (status == UR_ERR_CANCELLED || status == UR_ERR_MEMORY)
    return UR_FAIL(diag, status, UR_NOWHERE, "%s", reason.message);
  if (leaper->ranks.bits <= MAX_INTERPRETED_BITS)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                 "over 2^%d states are too many to try without compiling the step: %s",
                 MAX_INTERPRETED_BITS, reason.message);
}

ur_status ur_leaper_init(ur_leaper *leaper, const ur_step *step, bool declared,
                         const ur_machine *machine, unsigned threads, ur_diag *diag) {
  *leaper = (ur_leaper){.stride = 1, .host = machine->host};
  UR_TRY(ur_ranks_init(&leaper->ranks, step, declared, diag));
  UR_TRY(choose_engine(leaper, diag));
  threads = threads ? threads : ur_core_count();
  leaper->workers = aligned_alloc(_Alignof(ur_leap_worker), threads * sizeof(ur_leap_worker));
  if (!leaper->workers)
    return ur_fail_memory(diag);
  while (leaper->threads < threads) {
    ur_leap_worker *w = &leaper->workers[leaper->threads++];
    *w = (ur_leap_worker){.inputs = calloc(UR_LEAP_ROOM, sizeof(ur_value))};
    UR_TRY(w->inputs ? ur_machine_clone(&w->machine, machine, diag) : ur_fail_memory(diag));
  }
  leaper->workers->machine.host = leaper->host;
  return UR_OK;
}

void ur_leaper_release(ur_leaper *leaper) {
  for (unsigned i = 0; i < leaper->threads; i++) {
    ur_machine_release(&leaper->workers[i].machine);
    free(leaper->workers[i].inputs);
  }
  free(leaper->workers);
  drop_kernels(leaper);
  ur_ranks_release(&leaper->ranks);
}

// Some leaps, and what it takes to redo one on the interpreter.
typedef struct {
  ur_leap *out;
  const ur_leaper *leaper;
  ur_leap_worker *worker;
  unsigned steps, lanes;
  const uint32_t *ranks; // If NULL, they count up from `first`.
  uint32_t first;
  size_t count, offset;
} batch;

static ur_status interpret(const batch *b, size_t index) {
  const ur_ranks *ranks = &b->leaper->ranks;
  ur_machine *machine = &b->worker->machine;
  uint32_t least = UINT32_MAX, rank = b->ranks ? b->ranks[index] : b->first + (uint32_t)index;
  b->out[index] = UR_LEAP_STOPPED;
  if (!ur_rank_put(machine->cells, ranks, rank))
    return UR_OK;
  for (unsigned i = 0; i < b->steps; i++) {
    ur_status status = ur_eval(NULL, machine, ranks->step->expr, &b->worker->diag);
    if (status != UR_OK)
      return status == UR_ERR_MODEL ? UR_OK : status;
    if (!ur_rank_of(&rank, ranks, machine->cells)) {
      b->out[index] = UR_LEAP_LEFT;
      return UR_OK;
    }
    least = rank < least ? rank : least;
  }
  b->out[index] = (ur_leap)rank << 32 | least;
  return UR_OK;
}

static ur_status redo(void *context, unsigned lane, uint32_t round) {
  const batch *b = context;
  size_t index = b->offset + (size_t)round * b->lanes + lane;
  return index < b->count ? interpret(b, index) : UR_OK;
}

static ur_status leap_batch(batch *b, ur_leap_size size) {
  const ur_kernel *kernel = b->leaper->kernels[size];
  b->steps = size == UR_ONE_STEP ? 1 : b->leaper->stride;
  if (!kernel) {
    for (size_t i = 0; i < b->count; i++)
      UR_TRY(interpret(b, i));
    return UR_OK;
  }
  ur_value *inputs = b->worker->inputs;
  unsigned lanes = b->lanes = ur_kernel_lanes(kernel);
  uint32_t rounds = b->ranks ? 1 : (uint32_t)((b->count + lanes - 1) / lanes);
  inputs[lanes] = lanes;
  for (; b->offset < b->count; b->offset += (size_t)rounds * lanes) {
    for (size_t lane = 0, i = b->offset; lane < lanes && i < b->count; lane++, i++)
      inputs[lane] = b->ranks ? b->ranks[i] : b->first + (uint32_t)i;
    UR_TRY(ur_kernel_values(b->out + b->offset, kernel, (ur_kernel_call){inputs, rounds}, redo, b));
  }
  return UR_OK;
}

ur_status ur_leap_each(ur_leap *out, ur_leaper *leaper, unsigned worker, ur_leap_size size,
                       const uint32_t *ranks, size_t count) {
  batch b = {out, leaper, &leaper->workers[worker], .ranks = ranks, .count = count};
  return leap_batch(&b, size);
}

ur_status ur_leap_run(ur_leap *out, ur_leaper *leaper, unsigned worker, ur_leap_size size,
                      uint32_t first, size_t count) {
  batch b = {out, leaper, &leaper->workers[worker], .first = first, .count = count};
  return leap_batch(&b, size);
}

static ur_status report(const ur_leap_worker *worker, ur_status status, ur_diag *diag) {
  if (status == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  if (status != UR_OK && diag)
    *diag = worker->diag;
  return status;
}

ur_status ur_leap_once(ur_leap *out, ur_leaper *leaper, uint32_t rank, ur_diag *diag) {
  batch b = {out, leaper, leaper->workers, .steps = 1, .first = rank};
  return report(leaper->workers, interpret(&b, 0), diag);
}

typedef struct {
  ur_leaper *leaper;
  const ur_rank_sweep *sweep;
  atomic_uint_fast64_t next;
} sharing;

static ur_status take_turns(sharing *shared, unsigned worker) {
  ur_leaper *leaper = shared->leaper;
  const ur_rank_sweep *sweep = shared->sweep;
  uint64_t total = UINT64_C(1) << leaper->ranks.bits, turn = BATCHES_A_TURN * UR_LEAP_BATCH;
  size_t count = total < UR_LEAP_BATCH ? total : UR_LEAP_BATCH;
  for (uint64_t at; !leaper->is_ending && (at = atomic_fetch_add(&shared->next, turn)) < total;) {
    for (uint64_t first = at; first < at + turn && first < total; first += count)
      UR_TRY(sweep->visit(sweep->context, worker, (uint32_t)first, count));
    ur_work work = {sweep->task, sweep->sweeps_done * (double)total + (double)at,
                    sweep->sweeps * (double)total, 0};
    UR_TRY(ur_host_poll(worker ? NULL : leaper->host, work, &leaper->workers[worker].diag));
  }
  return sweep->finish && !leaper->is_ending ? sweep->finish(sweep->context, worker) : UR_OK;
}

static void work_on_sweep(void *context, unsigned worker) {
  sharing *shared = context;
  ur_status status = shared->leaper->workers[worker].status = take_turns(shared, worker);
  if (status != UR_OK)
    shared->leaper->is_ending = true;
}

ur_status ur_leaper_sweep(ur_leaper *leaper, const ur_rank_sweep *sweep, ur_diag *diag) {
  ur_workers_run(leaper->threads, work_on_sweep, &(sharing){leaper, sweep, 0});
  for (unsigned i = 0; i < leaper->threads; i++)
    UR_TRY(report(&leaper->workers[i], leaper->workers[i].status, diag));
  return UR_OK;
}
