#include "sweep/coset/coset_kernel.h"

#include <math.h>
#include <stdatomic.h>

#include "base/workers.h"
#include "sweep/offload/trial.h"
#include "sweep/walk/pacing.h"

enum {
  MOST_ADDED = 14,   // Directions that a lane walks by adding,
  MOST_FLIPPED = 7,  // and in Gray code order, where each costs a choice in every round.
  BATCH_BITS = 20,   // A worker takes about this many candidates at a time.
  THREADED_BITS = 22 // Fewer are not worth starting threads for.
};

// Guesses for a device: compiling a kernel and its witness, and one call.
static const double DEVICE_SETUP_SECONDS = 0.6, DEVICE_CALL_SECONDS = 1e-4;

struct ur_coset_kernel {
  const ur_problem *problem;
  size_t width;
  ur_kernel *kernel;
  ur_offload *offload;  // NULL unless the kernel is on a device.
  unsigned walked;      // How many directions a lane can walk,
  ur_value *directions; // and which.
  bool adds;            // They are neighbouring bits of one axis, lowest first.
};

// Every thread waits for the device.
double ur_coset_seconds_for(const ur_problem *problem, double cosets, unsigned count) {
  if (!ur_coset_is_for_device(problem, count))
    return ur_coset_seconds(cosets, count);
  double running = exp2(count) * UR_COSET_KERNEL_SECONDS / ur_offload_cores(problem->offload);
  return DEVICE_SETUP_SECONDS + cosets * (DEVICE_CALL_SECONDS + running) * problem->threads;
}

// The axis of a direction that is one bit, or `width`.
static size_t axis_of_bit(const ur_space *space, const ur_value *direction) {
  size_t width = space->axes.count, axis = width;
  for (size_t i = 0; i < width; i++) {
    if (!direction[i])
      continue;
    if (axis < width || direction[i] > ur_axis_bits(&space->axes.items[i]) ||
        ur_popcount(direction[i]) != 1)
      return width;
    axis = i;
  }
  return axis;
}

static unsigned run_length(const ur_space *space, const ur_coset *coset) {
  size_t width = space->axes.count;
  size_t axis = coset->count ? axis_of_bit(space, coset->directions) : width;
  unsigned length = 0;
  while (axis < width && length < coset->count && length < MOST_ADDED &&
         axis_of_bit(space, &coset->directions[length * width]) == axis &&
         coset->directions[length * width + axis] == coset->directions[axis] << length)
    length++;
  return length;
}

// After round r, Gray code flips the direction numbered as r's lowest clear bit.
static ur_term flipped(const ur_coset_kernel *k, ur_graph *graph, size_t axis, ur_term input,
                       ur_term round) {
  ur_scalar type = ur_node_of(graph, input)->type;
  ur_value bits = ur_axis_bits(&k->problem->space->axes.items[axis]);
  ur_term change = ur_term_constant(graph, type, 0);
  for (unsigned i = k->walked; i-- > 0;) {
    ur_term clear =
        ur_term_with(graph, UR_OP_EQ, ur_term_with(graph, UR_OP_AND, round, 1U << i), 0);
    ur_term direction = ur_term_constant(graph, type, k->directions[i * k->width + axis] & bits);
    change = ur_term_choice(graph, clear, direction, change);
  }
  return ur_term_op(graph, UR_OP_XOR, type, input, change);
}

// One for each axis, and then the round's number unless the kernel adds.
static void make_inputs(ur_kernel_input *inputs, const ur_coset_kernel *k, ur_graph *graph,
                        const ur_layout *layout) {
  ur_term round = ur_term_input(graph, UR_UINT_TYPE(32), (ur_range){0, ur_mask(MOST_FLIPPED)});
  inputs[k->width] = (ur_kernel_input){round, ur_term_with(graph, UR_OP_ADD, round, 1), UR_NO_TERM};
  for (size_t i = 0; i < k->width; i++) {
    ur_term input = layout->inputs.items[i].term;
    ur_term next = k->adds ? ur_term_with(graph, UR_OP_ADD, input, k->directions[i])
                           : flipped(k, graph, i, input, round);
    inputs[i] = (ur_kernel_input){input, next, UR_NO_TERM};
  }
}

// Leaves in the spec only the tests that fit.
static ur_status plan(ur_coset_kernel *k, ur_kernel_spec *spec, ur_diag *diag) {
  UR_TRY(ur_graph_check(spec->graph, diag));
  ur_diag_set(diag, UR_NOWHERE, "no test fits in a kernel");
  for (; spec->test_count > 0; spec->test_count = spec->test_count * 2 / 3) {
    ur_status status =
        k->offload
            ? ur_kernel_new_on_device(&k->kernel, spec, ur_offload_device(k->offload), false, diag)
            : ur_kernel_new(&k->kernel, spec, 0, diag);
    if (status != UR_ERR_LIMIT)
      return status;
  }
  return UR_ERR_LIMIT;
}

// Leaves it with no device if a test cannot go there, since the CPU has a kernel for them all.
static ur_status plan_on_device(ur_coset_kernel *k, ur_kernel_spec *spec, ur_diag *diag) {
  ur_kernel_spec fitting = *spec;
  ur_diag why = {0};
  k->offload = k->problem->offload;
  ur_status status = plan(k, &fitting, &why);
  if (status == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  if (status == UR_OK && !ur_kernel_tests_left_out(k->kernel)) {
    *spec = fitting;
    return UR_OK;
  }
  ur_offload_rule_out(k->offload, status == UR_OK
                                      ? "the device cannot compute every test bit for bit"
                                      : why.message);
  ur_offload_pass_over(k->offload);
  ur_kernel_free(k->kernel);
  k->kernel = NULL;
  k->offload = NULL;
  return UR_OK;
}

static ur_status try_device(const ur_coset_kernel *k, ur_graph *graph, ur_kernel_spec spec,
                            const ur_coset *like, ur_diag *diag);

static ur_status compile(ur_coset_kernel *k, ur_graph *graph, const ur_layout *layout,
                         ur_kernel_spec spec, const ur_coset *like, ur_diag *diag) {
  if (ur_coset_is_for_device(k->problem, like->count))
    UR_TRY(plan_on_device(k, &spec, diag));
  if (k->offload)
    ur_layout_fit_lanes(layout, k->kernel, exp2(like->count));
  else
    UR_TRY(plan(k, &spec, diag));
  UR_TRY(ur_offload_load(k->offload, k->kernel, k->problem->host, diag));
  return k->offload ? try_device(k, graph, spec, like, diag) : UR_OK;
}

ur_status ur_coset_kernel_new(ur_coset_kernel **out, ur_graph *graph, const ur_layout *layout,
                              const ur_kernel_test *tests, size_t test_count, const ur_coset *like,
                              ur_diag *diag) {
  ur_coset_kernel *k = *out = calloc(1, sizeof *k);
  if (!k)
    return ur_fail_memory(diag);
  const ur_space *space = layout->problem->space;
  *k = (ur_coset_kernel){layout->problem, space->axes.count, .walked = run_length(space, like)};
  unsigned flips = like->count < MOST_FLIPPED ? like->count : MOST_FLIPPED;
  k->adds = k->walked && k->walked >= flips;
  k->walked = k->adds ? k->walked : flips;
  k->directions = calloc(k->walked * k->width + 1, sizeof *k->directions);
  ur_kernel_input *inputs = calloc(k->width + 1, sizeof *inputs);
  if (!k->directions || !inputs) {
    free(inputs);
    return ur_fail_memory(diag);
  }
  for (size_t i = 0; i < k->walked * k->width; i++)
    k->directions[i] = like->directions[i];
  make_inputs(inputs, k, graph, layout);
  ur_kernel_spec spec = {graph, inputs, k->width + !k->adds, tests, test_count, UR_NO_TERM};
  ur_status status = compile(k, graph, layout, spec, like, diag);
  free(inputs);
  return status;
}

void ur_coset_kernel_free(ur_coset_kernel *kernel) {
  if (!kernel)
    return;
  ur_kernel_free(kernel->kernel);
  free(kernel->directions);
  free(kernel);
}

bool ur_coset_kernel_serves(const ur_coset_kernel *kernel, const ur_coset *coset) {
  size_t shared = coset->count < kernel->walked ? coset->count : kernel->walked;
  return !shared || memcmp(kernel->directions, coset->directions,
                           shared * kernel->width * sizeof(ur_value)) == 0;
}

typedef struct {
  const ur_coset_kernel *k;
  const ur_coset *coset;
  const ur_sink *sink;
  unsigned lanes, walked;
  uint64_t parts, batch; // A part is what one lane walks.
  atomic_uint_fast64_t next;
  _Atomic ur_status status;
} job;

typedef struct {
  job *job;
  unsigned worker;
  unsigned used;     // Lanes of this call that have a part.
  ur_value *values;  // The call's.
  ur_value *starts;  // A candidate for each lane.
  ur_value *current; // Where the next part starts.
  ur_value *hit;
} runner;

static void flip(ur_value *candidate, const job *j, uint64_t directions) {
  size_t width = j->k->width;
  for (; directions; directions &= directions - 1)
    for (size_t i = 0; i < width; i++)
      candidate[i] ^= j->coset->directions[ur_trailing_zeros(directions) * width + i];
}

static ur_status propose_hit(void *context, unsigned lane, uint32_t round) {
  runner *r = context;
  const job *j = r->job;
  if (lane >= r->used)
    return UR_OK;
  memcpy(r->hit, &r->starts[lane * j->k->width], j->k->width * sizeof *r->hit);
  flip(r->hit, j, j->k->adds ? round : round ^ round >> 1);
  return j->sink->propose(j->sink->context, r->worker, r->hit);
}

// Parts come in Gray code order too. Spare lanes repeat the first.
static void place_lanes(runner *r, uint64_t first) {
  const job *j = r->job;
  size_t width = j->k->width;
  for (unsigned lane = 0; lane < r->used; lane++) {
    uint64_t following = first + lane + 1;
    memcpy(&r->starts[lane * width], r->current, width * sizeof *r->current);
    if (following < j->parts)
      flip(r->current, j, (following & -following) << j->walked);
  }
  for (size_t i = 0; i < width; i++) {
    ur_value counted = j->k->adds ? j->k->directions[i] * ur_mask(j->walked) : 0;
    ur_value bits = ur_axis_bits(&j->k->problem->space->axes.items[i]);
    for (unsigned lane = 0; lane < j->lanes; lane++) {
      ur_value *start = &r->starts[(lane < r->used ? lane : 0) * width + i];
      *start &= ~counted;
      r->values[i * j->lanes + lane] = *start & bits;
    }
  }
}

static ur_status run_batch(runner *r, uint64_t first) {
  const job *j = r->job;
  uint64_t end = j->parts - first < j->batch ? j->parts : first + j->batch;
  memcpy(r->current, j->coset->base, j->k->width * sizeof *r->current);
  flip(r->current, j, (first ^ first >> 1) << j->walked);
  for (; first < end; first += r->used) {
    r->used = end - first < j->lanes ? (unsigned)(end - first) : j->lanes;
    place_lanes(r, first);
    ur_kernel_call call = {r->values, 1U << j->walked};
    UR_TRY(ur_offload_check(j->k->offload, j->k->kernel,
                            ur_kernel_filter(j->k->kernel, call, propose_hit, r)));
  }
  if (r->worker != 0)
    return UR_OK;
  ur_work progress = ur_coset_progress(j->coset, ldexp((double)end, (int)j->walked));
  return ur_host_poll(j->k->problem->host, progress, NULL);
}

// The caller frees `values`. False when memory runs out.
static bool init_runner(runner *r, job *j, unsigned worker) {
  size_t width = j->k->width;
  *r = (runner){j, worker,
                .values = calloc((2 * width + 1) * j->lanes + 2 * width, sizeof(ur_value))};
  if (!r->values)
    return false;
  r->starts = r->values + (width + 1) * j->lanes;
  r->current = r->starts + width * j->lanes;
  r->hit = r->current + width;
  return true;
}

static void work(void *context, unsigned worker) {
  job *j = context;
  runner r;
  if (!init_runner(&r, j, worker)) {
    j->status = UR_ERR_MEMORY;
    return;
  }
  for (uint64_t first;
       j->status == UR_OK && (first = atomic_fetch_add(&j->next, j->batch)) < j->parts;) {
    ur_status status = run_batch(&r, first);
    if (status != UR_OK)
      j->status = status;
  }
  free(r.values);
}

static void divide(job *j) {
  j->lanes = ur_kernel_lanes(j->k->kernel);
  unsigned count = j->coset->count, lane_bits = ur_bit_length(j->lanes - 1);
  j->walked = count > lane_bits ? count - lane_bits : 0;
  j->walked = j->walked < j->k->walked ? j->walked : j->k->walked;
  j->parts = (uint64_t)1 << (count - j->walked);
  j->batch = ((1U << (BATCH_BITS - j->walked)) / j->lanes + 1) * (uint64_t)j->lanes;
}

// On the coset's first call.
static ur_status try_device(const ur_coset_kernel *k, ur_graph *graph, ur_kernel_spec spec,
                            const ur_coset *like, ur_diag *diag) {
  job j = {.k = k, .coset = like};
  divide(&j);
  runner r;
  if (!init_runner(&r, &j, 0))
    return ur_fail_memory(diag);
  if (like->base)
    memcpy(r.current, like->base, k->width * sizeof *r.current);
  r.used = j.parts < j.lanes ? (unsigned)j.parts : j.lanes;
  place_lanes(&r, 0);
  ur_trial trial = {k->offload, k->problem->host,           graph, spec,
                    k->kernel,  {r.values, 1U << j.walked}, NULL};
  ur_status status = ur_trial_run(&trial, diag);
  free(r.values);
  return status;
}

ur_status ur_coset_kernel_run(const ur_coset_kernel *kernel, const ur_coset *coset,
                              const ur_sink *sink) {
  job j = {kernel, coset, sink, .status = UR_OK};
  divide(&j);
  bool is_brief = coset->count < THREADED_BITS || j.parts <= j.batch;
  ur_workers_run(is_brief ? 1 : kernel->problem->threads, work, &j);
  return j.status;
}
