#include "sweep/exact/pass.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "sweep/offload/offload.h"

enum {
  BLOCK_BYTES = 1 << 16,
  CHECKED_EVERY = 1 << 16,    // Candidates.
  ADVANCING_ROUNDS = 1 << 14, // Placing a lane then takes a jump, so a call must be longer.
  DEVICE_BLOCK_BYTES = 1 << 24,
  DEVICE_BYTES = 1 << 29, // For the blocks of all threads.
  // Candidates that are checked in a worker's first block from a device, and in the later ones.
  FIRST_DEVICE_CHECKS = 256,
  DEVICE_CHECKS = 4,
};

static size_t round_bytes(const ur_coder *coder) {
  return ur_kernel_lanes(coder->kernel) * (coder->coding.in_bytes ? 1 : sizeof(uint64_t));
}

uint32_t ur_block_rounds(const ur_coder *coder) {
  const ur_problem *problem = coder->layout.problem;
  if (!problem->offload)
    return coder->layout.advances ? ADVANCING_ROUNDS : (uint32_t)(BLOCK_BYTES / round_bytes(coder));
  size_t share = DEVICE_BYTES / problem->threads;
  size_t bytes = share < DEVICE_BLOCK_BYTES ? share : DEVICE_BLOCK_BYTES;
  return (uint32_t)((bytes - 1) / round_bytes(coder) + 1);
}

ur_status ur_exact_worker_init(ur_exact_worker *out, const ur_survey *survey, const ur_coder *coder,
                               unsigned number, ur_diag *diag) {
  *out = (ur_exact_worker){.coder = coder, .spot = number};
  UR_TRY(ur_runner_init(&out->runner, survey, number, diag));
  if (!coder)
    return UR_OK;
  unsigned lanes = ur_kernel_lanes(coder->kernel);
  uint32_t rounds = ur_block_rounds(coder);
  UR_TRY(ur_walker_init(&out->walker, &coder->layout, lanes, rounds, diag));
  out->walker.machine.host = out->runner.machine.host;
  out->codes = aligned_alloc(64, (rounds * round_bytes(coder) + 63) / 64 * 64);
  return out->codes ? UR_OK : ur_fail_memory(diag);
}

void ur_exact_worker_release(ur_exact_worker *worker) {
  ur_runner_release(&worker->runner);
  ur_walker_release(&worker->walker);
  free(worker->codes);
  *worker = (ur_exact_worker){0};
}

void ur_exact_note_stop(ur_exact_worker *worker, uint64_t number) {
  uint64_t known = worker->first_stop ? *worker->first_stop : 0;
  while (number < known && !atomic_compare_exchange_weak(worker->first_stop, &known, number))
    continue;
}

typedef struct {
  ur_exact_worker *worker;
  ur_ending_sink sink;
  ur_code_block block;
  ur_diag *diag;
} passing;

// Writing a diagnostic for each run that stops would be slow, so only a failure is run with one.
static ur_status run(ur_ending *out, passing *p, uint64_t number) {
  ur_status status = p->sink.ended && *p->sink.ended
                         ? UR_ERR_CANCELLED
                         : ur_runner_run_number(out, &p->worker->runner, number, NULL);
  if (status == UR_ERR_CANCELLED)
    return UR_FAIL(p->diag, status, UR_NOWHERE, "interrupted");
  return status == UR_OK ? UR_OK : ur_runner_run_number(out, &p->worker->runner, number, p->diag);
}

static ur_status interpret(passing *p, uint64_t first, uint64_t count) {
  for (uint64_t number = first; p->sink.one && number < first + count; number++) {
    ur_ending ending;
    if (p->worker->first_stop && number > *p->worker->first_stop)
      break;
    UR_TRY(run(&ending, p, number));
    if (ending.fate == UR_FATE_STOPPED)
      ur_exact_note_stop(p->worker, number);
    UR_TRY(p->sink.one(p->sink.context, number, ending));
  }
  return UR_OK;
}

static ur_status take_unloaded(void *context, ur_u128 first, uint32_t count, ur_status reason) {
  passing *p = context;
  if (reason == UR_ERR_CANCELLED)
    return UR_FAIL(p->diag, reason, UR_NOWHERE, "interrupted");
  return interpret(p, (uint64_t)first, count);
}

static void blank_out(passing *p, unsigned lane, uint32_t round) {
  size_t place = (size_t)round * p->worker->walker.lanes + lane;
  if (p->block.coding->in_bytes)
    ((uint8_t *)p->worker->codes)[place] = (uint8_t)p->block.coding->blank;
  else
    ((uint64_t *)p->worker->codes)[place] = p->block.coding->blank;
  p->block.filled--;
}

static ur_status take_miss(void *context, unsigned lane, uint32_t round) {
  passing *p = context;
  ur_u128 number;
  if (!ur_walker_number(&number, &p->worker->walker, lane, round))
    return UR_OK;
  blank_out(p, lane, round);
  return interpret(p, (uint64_t)number, 1);
}

static ur_offload *offload_of(const passing *p) {
  return p->worker->runner.survey->problem.offload;
}

static ur_status disagree(const passing *p, uint64_t number) {
  char where[48];
  snprintf(where, sizeof where, "at candidate %" PRIu64, number);
  if (offload_of(p))
    return ur_offload_refuse(offload_of(p), where);
  return UR_FAIL(p->diag, UR_ERR_SYSTEM, p->worker->runner.survey->expr->span,
                 "the compiled kernel and the interpreter differ %s", where);
}

static ur_status check_one(passing *p) {
  const ur_walker *walker = &p->worker->walker;
  p->worker->spot = ur_hash(p->worker->spot + 1, 0);
  size_t size = (size_t)p->block.rounds * walker->lanes, place = p->worker->spot % size;
  for (size_t blanks = 0; ur_code_at(&p->block, place) == p->block.coding->blank; blanks++) {
    if (blanks == size)
      return disagree(p, (uint64_t)walker->starts[0]);
    place = (place + 1) % size;
  }
  ur_u128 number;
  ur_walker_number(&number, walker, place % walker->lanes, (uint32_t)(place / walker->lanes));
  ur_ending truth, claim = ur_ending_of_code(p->block.coding, ur_code_at(&p->block, place));
  UR_TRY(run(&truth, p, (uint64_t)number));
  return truth.fate == claim.fate && truth.value == claim.value ? UR_OK
                                                                : disagree(p, (uint64_t)number);
}

static ur_status spot_check(passing *p) {
  ur_exact_worker *worker = p->worker;
  worker->until_check -= (int64_t)p->block.filled;
  if (p->block.filled == 0 || worker->until_check > 0)
    return UR_OK;
  unsigned checks = !offload_of(p) ? 1 : worker->has_checked ? DEVICE_CHECKS : FIRST_DEVICE_CHECKS;
  worker->until_check = CHECKED_EVERY;
  worker->has_checked = true;
  while (checks--)
    UR_TRY(check_one(p));
  return UR_OK;
}

static ur_status call_kernel(void *context, ur_kernel_call call) {
  passing *p = context;
  ur_exact_worker *worker = p->worker;
  const ur_walker *walker = &worker->walker;
  p->block = (ur_code_block){&worker->coder->coding, walker, worker->codes, call.rounds,
                             (size_t)call.rounds * walker->lanes};
  const ur_kernel *kernel = worker->coder->kernel;
  UR_TRY(ur_offload_check(offload_of(p), kernel,
                          ur_kernel_values(worker->codes, kernel, call, take_miss, p)));
  for (unsigned lane = 0; lane < walker->lanes; lane++)
    for (uint32_t round = walker->lengths[lane]; round < call.rounds; round++)
      blank_out(p, lane, round);
  UR_TRY(spot_check(p));
  return p->sink.block(p->sink.context, &p->block);
}

ur_status ur_exact_pass(ur_exact_worker *worker, uint64_t first, uint64_t count,
                        ur_ending_sink sink, ur_diag *diag) {
  passing p = {worker, sink, .diag = diag};
  ur_visitor visitor = {call_kernel, take_unloaded, &p};
  bool interprets = !worker->coder || (count == 1 && sink.one);
  ur_status status = interprets ? interpret(&p, first, count)
                                : ur_walker_visit(&worker->walker, first, count, visitor);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}
