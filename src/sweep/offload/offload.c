#include "sweep/offload/offload.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "sweep/kernel.h"
#include "sweep/opencl/device.h"

enum { TYPICAL_STEPS = 8 };

struct ur_offload {
  ur_device device;
  const ur_host *host;
  double cores;
  bool was_used, has_warned;
  char reason[512];
  atomic_bool has_failed;
  ur_diag failure;
};

// A GPU comes before any other kind, a card before one within the processor, and then the larger.
static bool is_better(const ur_device *a, const ur_device *b) {
  if (!a->unusable != !b->unusable)
    return !a->unusable;
  if (a->kind != b->kind)
    return a->kind < b->kind;
  if (a->shares_memory != b->shares_memory)
    return !a->shares_memory;
  return (uint64_t)a->compute_units * a->megahertz > (uint64_t)b->compute_units * b->megahertz;
}

static size_t best_of(const ur_device *devices, size_t count) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++)
    best = is_better(&devices[i], &devices[best]) ? i : best;
  return best;
}

static void warn_of_no_gpu(const ur_device *device, const ur_host *host) {
  ur_diag note = {0};
  ur_diag_set(&note, UR_NOWHERE, "there is no GPU that OpenCL can use, so this takes device %u, %s",
              device->number, device->name);
  ur_diag_hint(&note, "it may well be slower than leaving out --device");
  ur_host_warn(host, &note);
}

static ur_status choose(ur_device *out, const ur_device *devices, size_t count, uint64_t number,
                        ur_diag *diag) {
  if (count == 0)
    return ur_fail_no_device(diag);
  if (number != UR_BEST_GPU && number >= count) {
    ur_diag_set(diag, UR_NOWHERE, "there is no device %" PRIu64 "; the last is %zu", number,
                count - 1);
    ur_diag_hint(diag, "'unroll devices' lists them");
    return UR_ERR_INPUT;
  }
  *out = devices[number == UR_BEST_GPU ? best_of(devices, count) : number];
  return ur_device_open(out, diag);
}

// A few steps of a 32-bit generator with a scrambled output.
static ur_term typical_test(ur_graph *graph, ur_term state) {
  for (int i = 0; i < TYPICAL_STEPS; i++) {
    state = ur_term_with(graph, UR_OP_MUL, state, 0x9E3779B1);
    state = ur_term_op(graph, UR_OP_XOR, UR_UINT_TYPE(32), state,
                       ur_term_with(graph, UR_OP_SHR, state, 15));
  }
  return ur_term_with(graph, UR_OP_LT, state, 1000);
}

static ur_status compare_speeds(ur_offload *offload, ur_graph *graph, ur_diag *diag) {
  ur_term counter = ur_term_input(graph, UR_UINT_TYPE(32), ur_full_range(UR_UINT_TYPE(32)));
  ur_kernel_input input = {counter, ur_term_with(graph, UR_OP_ADD, counter, 1), UR_NO_TERM};
  ur_kernel_test test = {typical_test(graph, counter), 1e-6};
  UR_TRY(ur_graph_check(graph, diag));
  ur_kernel_spec spec = {graph, &input, 1, &test, 1, UR_NO_TERM};
  ur_kernel *here = NULL, *there = NULL;
  ur_status status = ur_kernel_new(&here, &spec, 0, diag);
  if (status == UR_OK)
    status = ur_kernel_new_on_device(&there, &spec, &offload->device, false, diag);
  if (status == UR_OK)
    offload->cores = ur_kernel_seconds_each(here) / ur_kernel_seconds_each(there);
  ur_kernel_free(here);
  ur_kernel_free(there);
  return status;
}

static ur_status open_device(ur_offload *offload, uint64_t number, ur_diag *diag) {
  ur_device *devices;
  size_t count;
  UR_TRY(ur_devices_list(&devices, &count, diag));
  ur_status status = choose(&offload->device, devices, count, number, diag);
  free(devices);
  UR_TRY(status);
  if (number == UR_BEST_GPU && offload->device.kind != UR_DEVICE_GPU)
    warn_of_no_gpu(&offload->device, offload->host);
  ur_graph graph;
  UR_TRY(ur_graph_init(&graph, diag));
  status = compare_speeds(offload, &graph, diag);
  ur_graph_release(&graph);
  return status;
}

ur_status ur_offload_new(ur_offload **out, uint64_t number, const ur_host *host, ur_diag *diag) {
  *out = NULL;
  ur_offload *offload = calloc(1, sizeof *offload);
  if (!offload)
    return ur_fail_memory(diag);
  offload->host = host;
  ur_status status = open_device(offload, number, diag);
  if (status == UR_OK)
    *out = offload;
  else
    ur_offload_free(offload);
  return status;
}

void ur_offload_free(ur_offload *offload) {
  if (offload)
    ur_device_close(&offload->device);
  free(offload);
}

ur_device *ur_offload_device(ur_offload *offload) { return &offload->device; }
const char *ur_offload_name(const ur_offload *offload) { return offload->device.name; }
double ur_offload_cores(const ur_offload *offload) { return offload->cores; }
bool ur_offload_was_used(const ur_offload *offload) { return offload->was_used; }

static ur_status fail(ur_offload *offload, const ur_diag *why) {
  if (!atomic_exchange(&offload->has_failed, true))
    offload->failure = *why;
  return UR_ERR_CANCELLED;
}

ur_status ur_offload_load(ur_offload *offload, ur_kernel *kernel, const ur_host *host,
                          ur_diag *diag) {
  if (!offload)
    return ur_kernel_load(kernel, host, diag);
  ur_diag why = {0};
  ur_status status = ur_kernel_load(kernel, host, &why);
  offload->was_used |= status == UR_OK;
  if (status != UR_OK && diag)
    *diag = why;
  return status == UR_ERR_SYSTEM ? fail(offload, &why) : status;
}

void ur_offload_rule_out(ur_offload *offload, const char *reason) {
  snprintf(offload->reason, sizeof offload->reason, "%s", reason);
}

void ur_offload_pass_over(ur_offload *offload) {
  if (offload->has_warned)
    return;
  offload->has_warned = true;
  ur_diag note = {0};
  ur_diag_set(&note, UR_NOWHERE, "this runs on the CPU and not on device %u: %s",
              offload->device.number,
              offload->reason[0] ? offload->reason : "it needs no sweep, or too small a one");
  ur_host_warn(offload->host, &note);
}

ur_status ur_offload_check(ur_offload *offload, const ur_kernel *kernel, ur_status status) {
  if (!offload || status != UR_ERR_SYSTEM)
    return status;
  ur_diag why = {0};
  (void)ur_kernel_explain_failure(kernel, status, &why);
  return why.message[0] ? fail(offload, &why) : status;
}

ur_status ur_offload_refuse(ur_offload *offload, const char *where) {
  ur_diag why = {0};
  ur_diag_set(&why, UR_NOWHERE, "device %u, %s, is refused: it disagrees with the interpreter %s",
              offload->device.number, offload->device.name, where);
  ur_diag_hint(&why, "its driver may be at fault; leave out --device to run on the CPU");
  return fail(offload, &why);
}

ur_status ur_offload_outcome(const ur_offload *offload, ur_status status, ur_diag *diag) {
  if (!offload->has_failed)
    return status;
  if (diag)
    *diag = offload->failure;
  return UR_ERR_SYSTEM;
}
