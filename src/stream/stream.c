// Chooses between a structure and plain steps.
#include "stream/stream.h"

#include "stream/affine.h"
#include "stream/gf2/lap.h"
#include "stream/plain.h"

static const ur_structure *const structures[] = {&ur_affine_structure, &ur_gf2_structure};

enum { FEW_STEPS = 4 }; // Running so many is no slower than jumping.

struct ur_stream {
  ur_step step;
  const ur_structure *structure; // NULL when it has none.
  void *shape;
  ur_buf description;
};

static ur_status read_structure(ur_stream *stream, ur_diag *diag) {
  for (size_t i = 0; i < UR_COUNT_OF(structures) && !stream->structure; i++) {
    ur_status status = structures[i]->read(&stream->shape, &stream->step, diag);
    if (status == UR_OK)
      stream->structure = structures[i];
    else if (status != UR_NO)
      return status;
  }
  if (stream->structure)
    stream->structure->describe(&stream->description, stream->shape);
  else
    ur_buf_puts(&stream->description, "no known structure");
  return stream->description.failed ? ur_fail_memory(diag) : UR_OK;
}

ur_status ur_stream_new(ur_stream **out, const ur_machine *machine, const ur_expr *step,
                        ur_diag *diag) {
  *out = NULL;
  ur_stream *stream = calloc(1, sizeof *stream);
  if (!stream)
    return ur_fail_memory(diag);
  ur_status status = ur_step_init(&stream->step, machine, step, diag);
  if (status == UR_OK)
    status = read_structure(stream, diag);
  if (status == UR_OK)
    *out = stream;
  else
    ur_stream_free(stream);
  return status;
}

void ur_stream_free(ur_stream *stream) {
  if (!stream)
    return;
  if (stream->structure)
    stream->structure->release(stream->shape);
  ur_step_release(&stream->step);
  ur_buf_free(&stream->description);
  free(stream);
}

const char *ur_stream_describe(const ur_stream *stream) { return stream->description.text; }

bool ur_stream_jumps(const ur_stream *stream) { return stream->structure != NULL; }

bool ur_stream_jumps_quickly(const ur_stream *stream) {
  return stream->structure == &ur_gf2_structure ? ur_lap_is_quick(stream->shape)
                                                : ur_stream_jumps(stream);
}

static bool is_covered(const ur_stream *stream, const ur_machine *machine) {
  return stream->structure && !machine->script &&
         stream->structure->covers(stream->shape, machine->cells);
}

// One move, made on a copy of the caller's machine by a stream that has its settings.
typedef struct {
  const ur_stream *stream;
  ur_stream *reread;
  ur_machine machine;
  ur_walk walk;
} move;

// End the move whatever the status.
static ur_status begin_move(move *out, const ur_stream *stream, const ur_machine *machine,
                            ur_diag *diag) {
  *out = (move){.stream = stream};
  if (!ur_step_has_settings(&stream->step, machine->cells)) {
    UR_TRY(ur_stream_new(&out->reread, machine, stream->step.expr, diag));
    out->stream = out->reread;
  }
  UR_TRY(ur_machine_clone(&out->machine, machine, diag));
  out->machine.host = machine->host;
  return ur_walk_init(&out->walk, &out->stream->step, &out->machine, diag);
}

static void end_move(move *done) {
  ur_walk_release(&done->walk);
  ur_machine_release(&done->machine);
  ur_stream_free(done->reread);
}

static ur_status run_steps(const ur_stream *stream, ur_machine *machine, unsigned steps,
                           ur_diag *diag) {
  for (unsigned i = 0; i < steps; i++)
    UR_TRY(ur_eval(NULL, machine, stream->step.expr, diag));
  return UR_OK;
}

// The last step is run, for the sake of the globals that it only overwrites.
static ur_status jump(const ur_stream *stream, ur_machine *machine, ur_u128 steps, ur_diag *diag) {
  UR_TRY(stream->structure->advance(stream->shape, machine->cells, steps - 1, diag));
  return run_steps(stream, machine, 1, diag);
}

static ur_status walk_on(move *now, ur_u128 steps, ur_diag *diag) {
  ur_walk *walk = &now->walk;
  walk->total = (double)steps;
  bool is_too_far = steps > UR_MAX_PLAIN_STEPS;
  while (steps) {
    if (is_covered(now->stream, &now->machine))
      return jump(now->stream, &now->machine, steps, diag);
    if (is_too_far && !walk->period && walk->taken > 2 * (uint64_t)UR_MAX_PLAIN_CYCLE)
      return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                     "the step has no known structure at this state, so it cannot be jumped, and "
                     "running it is limited to %d steps",
                     UR_MAX_PLAIN_STEPS);
    UR_TRY(ur_walk_next(walk, diag));
    steps--;
    if (walk->period && steps > walk->period)
      steps = (steps - 1) % walk->period + 1; // Never 0, for the same globals' sake.
  }
  return UR_OK;
}

ur_status ur_stream_advance(const ur_stream *stream, ur_machine *machine, ur_u128 steps,
                            ur_diag *diag) {
  if (steps <= FEW_STEPS)
    return run_steps(stream, machine, (unsigned)steps, diag);
  if (ur_step_has_settings(&stream->step, machine->cells) && is_covered(stream, machine))
    return jump(stream, machine, steps, diag);
  move now;
  ur_status status = begin_move(&now, stream, machine, diag);
  now.machine.script = machine->script;
  if (status == UR_OK)
    status = walk_on(&now, steps, diag);
  if (status == UR_OK)
    memcpy(machine->cells, now.machine.cells, machine->program->global_end * sizeof(ur_value));
  end_move(&now);
  return status;
}

ur_status ur_stream_rewind(ur_states *out, const ur_stream *stream, ur_machine *machine,
                           ur_u128 steps, ur_diag *diag) {
  *out = (ur_states){0};
  if (!steps)
    return ur_states_fill(out, machine->program, machine->cells, 1, diag);
  move now;
  ur_status status = begin_move(&now, stream, machine, diag);
  if (status == UR_OK && is_covered(now.stream, &now.machine))
    status = now.stream->structure->rewind(out, now.stream->shape, machine->cells, steps, diag);
  else if (status == UR_OK)
    status = ur_plain_rewind(out, &now.stream->step, &now.machine, steps, diag);
  end_move(&now);
  return status;
}

// Whether `target` differs from `cells` in a state cell that the step never changes.
static bool differs_for_ever(const ur_step *step, const ur_value *cells, const ur_value *target) {
  size_t passed = 0;
  for (uint32_t address = 0; address < step->program->state_end; address++) {
    if (passed < step->moving_state && step->moving.items[passed] == address)
      passed++;
    else if (cells[address] != target[address])
      return true;
  }
  return false;
}

static ur_status walk_to(ur_u128 *out, move *now, const ur_value *target, ur_diag *diag) {
  const ur_stream *stream = now->stream;
  ur_machine *machine = &now->machine;
  ur_walk *walk = &now->walk;
  if (differs_for_ever(&stream->step, machine->cells, target))
    return UR_NO;
  while (memcmp(machine->cells, target, machine->program->state_end * sizeof *target) != 0) {
    if (is_covered(stream, machine)) {
      UR_TRY(stream->structure->distance(out, stream->shape, machine->cells, target, machine->host,
                                         diag));
      return __builtin_add_overflow(*out, walk->taken, out) ? ur_fail_too_far(diag) : UR_OK;
    }
    if (walk->period)
      return UR_NO;
    if (walk->taken == UR_MAX_PLAIN_DISTANCE)
      return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                     "that state is not among the next %d, and the step has no known structure "
                     "with which to look further",
                     UR_MAX_PLAIN_DISTANCE);
    UR_TRY(ur_walk_next(walk, diag));
  }
  *out = walk->taken;
  return UR_OK;
}

ur_status ur_stream_distance(ur_u128 *out, const ur_stream *stream, ur_machine *machine,
                             const ur_value *target, ur_diag *diag) {
  move now;
  ur_status status = begin_move(&now, stream, machine, diag);
  if (status == UR_OK)
    status = walk_to(out, &now, target, diag);
  end_move(&now);
  if (status == UR_NO)
    ur_diag_set(diag, UR_NOWHERE, "the generator never reaches that state from this one");
  return status;
}

ur_status ur_stream_cycles(ur_cycles *out, const ur_stream *stream, const ur_host *host,
                           ur_diag *diag) {
  if (!stream->structure || !stream->structure->cycles)
    return UR_NO;
  return stream->structure->cycles(out, stream->shape, host, diag);
}

static ur_status walk_round(mpz_t length, uint64_t *tail, move *now, const ur_machine *start,
                            ur_diag *diag) {
  const ur_stream *stream = now->stream;
  ur_walk *walk = &now->walk;
  for (;;) {
    if (is_covered(stream, &now->machine) && stream->structure->period) {
      UR_TRY(stream->structure->period(length, tail, stream->shape, now->machine.cells, start->host,
                                       diag));
      *tail += walk->taken;
      return UR_OK;
    }
    if (walk->period) {
      mpz_set_ui(length, walk->period);
      return ur_walk_tail(tail, walk, start, diag);
    }
    if (walk->taken > 2 * (uint64_t)UR_MAX_PLAIN_CYCLE)
      return UR_NO;
    UR_TRY(ur_walk_next(walk, diag));
  }
}

ur_status ur_stream_period(mpz_t length, uint64_t *tail, const ur_stream *stream,
                           const ur_machine *machine, ur_diag *diag) {
  move now;
  ur_status status = begin_move(&now, stream, machine, diag);
  if (status == UR_OK)
    status = walk_round(length, tail, &now, machine, diag);
  end_move(&now);
  return status;
}

bool ur_stream_covers(const ur_stream *stream, const ur_machine *machine) {
  return is_covered(stream, machine);
}

const ur_step *ur_stream_step(const ur_stream *stream) { return &stream->step; }

ur_status ur_stream_affine(ur_affine *map, ur_u128 *modulus, const ur_stream *stream,
                           ur_diag *diag) {
  if (stream->structure != &ur_affine_structure || stream->step.moving_state != 1)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "the step is not one multiply-add on one state variable (%s)",
                   ur_stream_describe(stream));
  const ur_affine_shape *affine = stream->shape;
  *map = affine->cells[0].map;
  *modulus = affine->cells[0].modulus;
  return UR_OK;
}
