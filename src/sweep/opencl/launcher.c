#include "sweep/opencl/launcher.h"

#include <math.h>
#include <pthread.h>

#include "base/workers.h"

// A desktop's driver ends a launch that takes some two seconds.
#define LAUNCH_SECONDS 0.05
#define MOST_GROWTH 4.0
// For one lane in one launch, should all lanes begin to pass their first tests.
#define MOST_LANE_COST 0x1p25

enum { MOST_VALUES = 1 << 22, LARGEST_GROUP = 256 };

// The buffers of one call. They are kept for the next.
typedef struct station {
  struct station *next;
  cl_mem state, report, values;
  uint32_t *words; // The part of `state` that the caller supplies.
  UR_LIST(ur_find) finds;
} station;

struct ur_launcher {
  const ur_device *device;
  const ur_opencl_source *source;
  size_t lanes, group;
  uint32_t most_rounds; // In a launch.
  cl_program program;
  cl_mem tables;

  pthread_mutex_t idle_lock; // Its own, so that a call can begin or end during another's launch.
  station *idle;

  pthread_mutex_t lock; // Guards the rest.
  cl_command_queue queue;
  cl_kernel kernel;
  uint32_t rounds; // That take about LAUNCH_SECONDS.
  bool has_failed;
  ur_diag failure;
};

// Keeps the first failure.
static bool succeeds(ur_launcher *l, cl_int code, const char *action) {
  if (!l->has_failed)
    l->has_failed = ur_device_check(l->device, code, action, &l->failure) != UR_OK;
  return !l->has_failed;
}

static bool make_buffer(cl_mem *out, ur_launcher *l, size_t bytes) {
  cl_int code = CL_SUCCESS;
  *out = l->device->cl.clCreateBuffer(l->device->context, CL_MEM_READ_WRITE, bytes ? bytes : 8,
                                      NULL, &code);
  return succeeds(l, code, "allocate memory");
}

static bool upload(ur_launcher *l, cl_mem buffer, const void *from, size_t bytes) {
  return !bytes || succeeds(l,
                            l->device->cl.clEnqueueWriteBuffer(l->queue, buffer, CL_TRUE, 0, bytes,
                                                               from, 0, NULL, NULL),
                            "take a kernel's inputs");
}

// Waits for the launch before it.
static bool download(void *to, ur_launcher *l, cl_mem buffer, size_t offset, size_t bytes) {
  return !bytes || succeeds(l,
                            l->device->cl.clEnqueueReadBuffer(l->queue, buffer, CL_TRUE, offset,
                                                              bytes, to, 0, NULL, NULL),
                            "run a kernel");
}

static void quote_build_log(ur_launcher *l) {
  const ur_opencl *cl = &l->device->cl;
  size_t size = 0;
  (void)cl->clGetProgramBuildInfo(l->program, l->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log && size > 1 &&
      cl->clGetProgramBuildInfo(l->program, l->device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) ==
          CL_SUCCESS)
    ur_diag_hint(&l->failure, "leave out --device to run on the CPU; the driver said: %s", log);
  free(log);
}

static bool build(ur_launcher *l) {
  const ur_device *device = l->device;
  const char *text = l->source->text.text;
  const char *options = device->rounds_float_divide
                            ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                            : "-cl-std=CL1.2 -w";
  cl_int code = CL_SUCCESS;
  l->program = device->cl.clCreateProgramWithSource(device->context, 1, &text, NULL, &code);
  if (!succeeds(l, code, "take a kernel"))
    return false;
  code = device->cl.clBuildProgram(l->program, 1, &device->id, options, NULL, NULL);
  if (!succeeds(l, code, "compile a kernel")) {
    quote_build_log(l);
    return false;
  }
  l->kernel = device->cl.clCreateKernel(l->program, UR_OPENCL_ENTRY, &code);
  return succeeds(l, code, "load a kernel");
}

// A work group must divide the lanes, and a kernel with many registers allows only small ones.
static bool choose_group(ur_launcher *l) {
  size_t most = 1;
  cl_int code = l->device->cl.clGetKernelWorkGroupInfo(
      l->kernel, l->device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
  l->group = LARGEST_GROUP;
  while (l->group > 1 &&
         (l->group > most || l->lanes % l->group || l->lanes / l->group < l->device->compute_units))
    l->group /= 2;
  return succeeds(l, code, "load a kernel");
}

static bool prepare(ur_launcher *l) {
  cl_int code = CL_SUCCESS;
  size_t table_bytes = l->source->tables.count * sizeof(uint64_t);
  l->queue = l->device->cl.clCreateCommandQueue(l->device->context, l->device->id, 0, &code);
  return succeeds(l, code, "make a queue") && build(l) && choose_group(l) &&
         make_buffer(&l->tables, l, table_bytes) &&
         upload(l, l->tables, l->source->tables.items, table_bytes);
}

ur_status ur_launcher_new(ur_launcher **out, const ur_device *device,
                          const ur_opencl_source *source, unsigned lanes, ur_diag *diag) {
  ur_launcher *l = *out = malloc(sizeof *l);
  if (!l)
    return ur_fail_memory(diag);
  double most = fmin(MOST_LANE_COST / source->worst_cost,
                     source->value_bytes ? (double)MOST_VALUES / lanes : INFINITY);
  *l = (ur_launcher){device,
                     source,
                     lanes,
                     .most_rounds = (uint32_t)fmax(most, 1),
                     .idle_lock = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .rounds = 1};
  if (prepare(l))
    return UR_OK;
  ur_launcher_explain_failure(l, diag);
  ur_launcher_free(l);
  *out = NULL;
  return UR_ERR_SYSTEM;
}

static void free_buffer(const ur_launcher *l, cl_mem buffer) {
  if (buffer)
    (void)l->device->cl.clReleaseMemObject(buffer);
}

static void free_station(const ur_launcher *l, station *s) {
  free_buffer(l, s->state);
  free_buffer(l, s->report);
  free_buffer(l, s->values);
  UR_LIST_FREE(&s->finds);
  free(s->words);
  free(s);
}

void ur_launcher_free(ur_launcher *l) {
  if (!l)
    return;
  const ur_opencl *cl = &l->device->cl;
  if (l->queue) {
    (void)cl->clFinish(l->queue);
    (void)cl->clReleaseCommandQueue(l->queue);
  }
  for (station *s; (s = l->idle);) {
    l->idle = s->next;
    free_station(l, s);
  }
  free_buffer(l, l->tables);
  if (l->kernel)
    (void)cl->clReleaseKernel(l->kernel);
  if (l->program)
    (void)cl->clReleaseProgram(l->program);
  pthread_mutex_destroy(&l->idle_lock);
  pthread_mutex_destroy(&l->lock);
  free(l);
}

void ur_launcher_explain_failure(ur_launcher *l, ur_diag *diag) {
  pthread_mutex_lock(&l->lock);
  if (l->has_failed && diag)
    *diag = l->failure;
  pthread_mutex_unlock(&l->lock);
}

static size_t state_bytes(const ur_launcher *l, uint32_t rows) {
  return (l->source->shared_words + rows * l->lanes) * sizeof(uint32_t);
}

static ur_status new_station(station **out, ur_launcher *l) {
  station *s = calloc(1, sizeof *s);
  if (!s)
    return UR_ERR_MEMORY;
  s->words = malloc(state_bytes(l, l->source->supplied_rows) + 1);
  if (s->words && UR_LIST_RESERVE(&s->finds, UR_REPORT_FINDS) &&
      make_buffer(&s->state, l, state_bytes(l, l->source->rows)) &&
      make_buffer(&s->report, l, sizeof(ur_report_head) + UR_REPORT_FINDS * sizeof(ur_find)) &&
      make_buffer(&s->values, l, l->most_rounds * l->lanes * l->source->value_bytes)) {
    *out = s;
    return UR_OK;
  }
  free_station(l, s);
  return l->has_failed ? UR_ERR_SYSTEM : UR_ERR_MEMORY;
}

static ur_status take_station(station **out, ur_launcher *l) {
  pthread_mutex_lock(&l->idle_lock);
  *out = l->idle;
  if (l->idle)
    l->idle = l->idle->next;
  pthread_mutex_unlock(&l->idle_lock);
  if (*out)
    return UR_OK;
  pthread_mutex_lock(&l->lock);
  ur_status status = new_station(out, l);
  pthread_mutex_unlock(&l->lock);
  return status;
}

static void leave_station(ur_launcher *l, station *s) {
  s->finds.count = 0;
  pthread_mutex_lock(&l->idle_lock);
  s->next = l->idle;
  l->idle = s;
  pthread_mutex_unlock(&l->idle_lock);
}

static void put_inputs(uint32_t *words, const ur_launcher *l, const ur_value *values) {
  for (size_t i = 0; i < l->source->supplied_inputs; i++, values += l->lanes) {
    ur_input_place place = l->source->places.items[i];
    size_t lanes = place.in_rows ? l->lanes : 1;
    uint32_t *row = words + (place.in_rows ? l->source->shared_words : 0) + place.first * lanes;
    for (unsigned word = 0; word < place.words; word++, row += lanes)
      for (size_t lane = 0; lane < lanes; lane++)
        row[lane] = (uint32_t)(values[lane] >> 32 * word);
  }
}

// A call goes batch by batch. A batch takes all lanes from round `first` to round `end`, in one
// launch unless some stop short.
typedef struct {
  station *station;
  char *values;
  uint32_t rounds, first, end;
  bool has_started, is_unfinished;
} progress;

static bool enqueue(ur_launcher *l, const progress *p) {
  static const ur_report_head empty = {0};
  const ur_opencl *cl = &l->device->cl;
  cl_mem buffers[] = {p->station->state, l->tables, p->station->report, p->station->values};
  cl_uint numbers[] = {!p->has_started, p->first, p->end};
  cl_int code = cl->clEnqueueWriteBuffer(l->queue, p->station->report, CL_FALSE, 0, sizeof empty,
                                         &empty, 0, NULL, NULL);
  for (cl_uint i = 0; i < UR_COUNT_OF(buffers) && code == CL_SUCCESS; i++)
    code = cl->clSetKernelArg(l->kernel, i, sizeof(cl_mem), &buffers[i]);
  for (cl_uint i = 0; i < UR_COUNT_OF(numbers) && code == CL_SUCCESS; i++)
    code = cl->clSetKernelArg(l->kernel, UR_COUNT_OF(buffers) + i, sizeof(cl_uint), &numbers[i]);
  if (code == CL_SUCCESS)
    code = cl->clEnqueueNDRangeKernel(l->queue, l->kernel, 1, NULL, &l->lanes, &l->group, 0, NULL,
                                      NULL);
  return succeeds(l, code, "start a kernel");
}

// A launch that ran only part of its batch can show that the batch is too long, but not too short.
static void adapt(ur_launcher *l, uint32_t rounds, double seconds, bool is_whole) {
  double fitting = rounds * fmin(LAUNCH_SECONDS / fmax(seconds, 1e-9), MOST_GROWTH);
  if (seconds > LAUNCH_SECONDS ? fitting < l->rounds : is_whole && fitting > l->rounds)
    l->rounds = (uint32_t)fmax(fmin(fitting, l->most_rounds), 1);
}

// A driver that ends a launch need not say so, but then not every lane comes back.
static bool all_came_back(ur_launcher *l, ur_report_head head) {
  if (head.lanes_back != l->lanes) {
    l->has_failed = true;
    ur_diag_set(&l->failure, UR_NOWHERE, "%s ran only %u of a kernel's %zu lanes", l->device->name,
                head.lanes_back, l->lanes);
    ur_diag_hint(&l->failure, "leave out --device to run on the CPU");
  }
  return !l->has_failed;
}

static bool collect(ur_launcher *l, const progress *p, ur_report_head head) {
  station *s = p->station;
  size_t count = head.finds < UR_REPORT_FINDS ? head.finds : UR_REPORT_FINDS;
  size_t round_bytes = l->lanes * l->source->value_bytes;
  ur_find *finds = s->finds.items + s->finds.count;
  s->finds.count += count;
  return download(finds, l, s->report, sizeof head, count * sizeof *finds) &&
         (!p->values || p->is_unfinished ||
          download(p->values + p->first * round_bytes, l, s->values, 0,
                   (p->end - p->first) * round_bytes));
}

static bool launch(ur_launcher *l, progress *p) {
  bool resumes = p->is_unfinished;
  if (!resumes) {
    p->first = p->end;
    p->end = p->rounds - p->first > l->rounds ? p->first + l->rounds : p->rounds;
  }
  if (!p->has_started &&
      !upload(l, p->station->state, p->station->words, state_bytes(l, l->source->supplied_rows)))
    return false;
  ur_report_head head = {0};
  double start = ur_seconds();
  if (!enqueue(l, p) || !download(&head, l, p->station->report, 0, sizeof head) ||
      !all_came_back(l, head))
    return false;
  p->has_started = true;
  p->is_unfinished = head.stopped_short;
  adapt(l, p->end - p->first, ur_seconds() - start, !resumes && !p->is_unfinished);
  return collect(l, p, head);
}

// The device is free for another thread while this one reports. An exact kernel's misses wait for
// their batch's values, which they may overwrite.
static ur_status run_batches(ur_launcher *l, progress *p, ur_find_reporter *report, void *context) {
  station *s = p->station;
  while (p->is_unfinished || p->end < p->rounds) {
    if (!UR_LIST_RESERVE(&s->finds, s->finds.count + UR_REPORT_FINDS))
      return UR_ERR_MEMORY;
    pthread_mutex_lock(&l->lock);
    bool has_run = !l->has_failed && launch(l, p);
    pthread_mutex_unlock(&l->lock);
    if (!has_run)
      return UR_ERR_SYSTEM;
    if (p->values && p->is_unfinished)
      continue;
    for (size_t i = 0; i < s->finds.count; i++)
      UR_TRY(report(context, s->finds.items[i].lane, s->finds.items[i].round));
    s->finds.count = 0;
  }
  return UR_OK;
}

ur_status ur_launcher_run(void *values, ur_launcher *launcher, ur_kernel_call call,
                          ur_find_reporter *report, void *context) {
  progress p = {.values = values, .rounds = call.rounds};
  UR_TRY(take_station(&p.station, launcher));
  put_inputs(p.station->words, launcher, call.values);
  ur_status status = run_batches(launcher, &p, report, context);
  leave_station(launcher, p.station);
  return status;
}
