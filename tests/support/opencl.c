#include "support/opencl.h"

#include "support/scratch.h"

ur_device test_device;

// PoCL never frees its compiler. LeakSanitizer looks this name up.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

int opencl_set_up(void **fixture) {
  ur_device *devices = NULL;
  size_t count = 0, first = 0;
  ur_diag diag;
  if (scratch_cache_set_up(fixture))
    return 1;
  assert_ok(ur_devices_list(&devices, &count, &diag), &diag);
  while (first < count && devices[first].unusable)
    first++;
  if (first == count)
    fail_msg("no OpenCL device; install pocl-opencl-icd");
  else
    test_device = devices[first];
  free(devices);
  assert_ok(ur_device_open(&test_device, &diag), &diag);
  return 0;
}

int opencl_tear_down(void **fixture) {
  ur_device_close(&test_device);
  return scratch_tear_down(fixture);
}

ur_kernel *opencl_kernel(const ur_kernel_spec *spec, ur_device *device, bool gives_bytes) {
  ur_diag diag = {0};
  ur_kernel *kernel = NULL;
  assert_ok(ur_kernel_new_on_device(&kernel, spec, device, gives_bytes, &diag), &diag);
  if (ur_kernel_load(kernel, NULL, &diag) != UR_OK)
    fail_msg("%s: %s", diag.message, diag.hint);
  return kernel;
}

static ur_status note(void *context, unsigned lane, uint32_t round) {
  kernel_outcome *outcome = context;
  size_t place = round * outcome->lanes + lane;
  if (outcome->reported[place])
    return UR_NO;
  outcome->reported[place] = true;
  outcome->report_count++;
  if (outcome->values)
    outcome->values[place] = OVERWRITTEN;
  return UR_OK;
}

kernel_outcome opencl_run(const ur_kernel *kernel, bool is_exact, ur_kernel_call call) {
  size_t lanes = ur_kernel_lanes(kernel), size = lanes * call.rounds;
  kernel_outcome outcome = {lanes, 0, calloc(size, sizeof(bool)),
                            is_exact ? calloc(size, sizeof(uint64_t)) : NULL};
  if (!outcome.reported || (is_exact && !outcome.values))
    abort();
  assert_int_equal(is_exact ? ur_kernel_values(outcome.values, kernel, call, note, &outcome)
                            : ur_kernel_filter(kernel, call, note, &outcome),
                   UR_OK);
  return outcome;
}

void kernel_outcome_free(kernel_outcome *outcome) {
  free(outcome->reported);
  free(outcome->values);
}
