#include "sweep/exact/pass.h"

#include <inttypes.h>

#include "base/hash.h"

enum {
  BLOCK_BYTES = 1 << 16,
  CHECKED_EVERY = 1 << 16,    // Candidates.
  ADVANCING_ROUNDS = 1 << 14, // Placing a lane then takes a jump, so a call must be longer.
};

ur_status ur_exact_worker_init(ur_exact_worker *out, const ur_survey *survey, const ur_coder *coder,
                               unsigned number, ur_diag *diag) {
  *out = (ur_exact_worker){.coder = coder, .spot = number};
  UR_TRY(ur_runner_init(&out->runner, survey, number, diag));
  if (!coder)
    return UR_OK;
  unsigned lanes = ur_kernel_lanes(coder->kernel);
  size_t round_bytes = lanes * (coder->coding.in_bytes ? 1 : sizeof(uint64_t));
  size_t rounds = coder->layout.advances ? ADVANCING_ROUNDS : BLOCK_BYTES / round_bytes;
  UR_TRY(ur_walker_init(&out->walker, &coder->layout, lanes, (uint32_t)rounds, diag));
  out->walker.machine.host = out->runner.machine.host;
  out->codes = aligned_alloc(64, (rounds * round_bytes + 63) / 64 * 64);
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

static ur_status spot_check(passing *p) {
  const ur_walker *walker = &p->worker->walker;
  p->worker->spot = ur_hash(p->worker->spot + 1, 0);
  size_t size = (size_t)p->block.rounds * walker->lanes, place = p->worker->spot % size;
  p->worker->until_check -= (int64_t)p->block.filled;
  if (p->block.filled == 0 || p->worker->until_check > 0)
    return UR_OK;
  p->worker->until_check = CHECKED_EVERY;
  while (ur_code_at(&p->block, place) == p->block.coding->blank)
    place = (place + 1) % size;
  uint64_t code = ur_code_at(&p->block, place);
  ur_u128 number;
  ur_walker_number(&number, walker, place % walker->lanes, (uint32_t)(place / walker->lanes));
  ur_ending truth, claim = ur_ending_of_code(p->block.coding, code);
  UR_TRY(run(&truth, p, (uint64_t)number));
  if (truth.fate == claim.fate && truth.value == claim.value)
    return UR_OK;
  return UR_FAIL(p->diag, UR_ERR_SYSTEM, p->worker->runner.survey->expr->span,
                 "the compiled kernel and the interpreter differ at candidate %" PRIu64,
                 (uint64_t)number);
}

static ur_status call_kernel(void *context, ur_kernel_call call) {
  passing *p = context;
  ur_exact_worker *worker = p->worker;
  const ur_walker *walker = &worker->walker;
  p->block = (ur_code_block){&worker->coder->coding, walker, worker->codes, call.rounds,
                             (size_t)call.rounds * walker->lanes};
  UR_TRY(ur_kernel_values(worker->codes, worker->coder->kernel, call, take_miss, p));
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
