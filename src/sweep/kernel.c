#include "sweep/kernel.h"

#include <stdio.h>

#include "sweep/compiler.h"
#include "sweep/emit/lanes.h"
#include "sweep/emit/print.h"
#include "sweep/emit/select.h"
#include "sweep/lower.h"
#include "sweep/opencl/exactness.h"
#include "sweep/opencl/launcher.h"
#include "sweep/opencl/shape.h"

// Measured with GCC 12 on a Zen 3 core.
#define OPERATION_SECONDS 1.1e-10
#define COMPILER_START_SECONDS 0.035
#define STATEMENT_SECONDS 1.5e-4
#define STATEMENT_PAIR_SECONDS 3e-8 // Giving out registers is quadratic.
// Guesses for a device's driver.
#define DRIVER_START_SECONDS 0.3
#define DRIVER_STATEMENT_SECONDS 3e-4

typedef struct {
  ur_scalar type;
  bool walks;
} supplied_input;

struct ur_kernel {
  unsigned width, groups; // Lanes in a register, and registers side by side.
  bool gives_bytes;
  UR_LIST(supplied_input) inputs;
  uint32_t input_registers;
  uint64_t *pool;
  ur_buf source;
  ur_module module;
  double seconds_each, compile_seconds, pass_chance;
  char description[448];

  // On a device, `width` is all the lanes, and these stand for the source and the module.
  const ur_device *device;
  ur_opencl_source device_source;
  ur_launcher *launcher;
  ur_left_out left_out;
};

static const char *unit_name(unsigned width) {
#ifdef __x86_64__
  return width == 16 ? "AVX-512" : width == 8 ? "AVX2" : "SSE";
#elif defined __aarch64__
  return width == 4 ? "NEON" : "vectors";
#else
  return width == 4 ? "128-bit vectors" : "vectors";
#endif
}

static void take_figures(ur_kernel *kernel, const ur_schedule *schedule) {
  kernel->groups = schedule->groups;
  kernel->seconds_each = schedule->cost * OPERATION_SECONDS / kernel->width;
  double statements = (double)schedule->statements;
  kernel->compile_seconds = COMPILER_START_SECONDS +
                            statements * (STATEMENT_SECONDS + statements * STATEMENT_PAIR_SECONDS);
  snprintf(kernel->description, sizeof kernel->description,
           "%s, %u lanes of 32 bits, %u vector%s a round", unit_name(kernel->width), kernel->width,
           kernel->groups, kernel->groups == 1 ? "" : "s");
}

static ur_status write_source(ur_kernel *kernel, ur_code *code, const ur_kernel_spec *spec,
                              ur_diag *diag) {
  UR_TRY(ur_code_select(code, spec, diag));
  ur_schedule schedule;
  ur_status status = ur_schedule_make(&schedule, code, diag);
  if (status == UR_OK)
    status = ur_kernel_print(&kernel->source, code, &schedule, diag);
  take_figures(kernel, &schedule);
  ur_schedule_release(&schedule);
  kernel->input_registers = code->input_registers;
  kernel->pool = code->pool.items;
  code->pool.items = NULL;
  return status;
}

static ur_status plan(ur_kernel *kernel, const ur_kernel_spec *spec, ur_diag *diag) {
  for (size_t i = 0; i < spec->input_count && !spec->inputs[i].initial; i++) {
    supplied_input input = {ur_node_of(spec->graph, spec->inputs[i].term)->type,
                            spec->inputs[i].next != UR_NO_TERM};
    if (!UR_LIST_PUSH(&kernel->inputs, input))
      return ur_fail_memory(diag);
  }
  ur_lowered lowered;
  ur_code code;
  ur_code_init(&code, kernel->width);
  code.gives_bytes = kernel->gives_bytes;
  ur_status status = ur_lower(&lowered, spec, diag);
  if (status == UR_OK)
    status = write_source(kernel, &code, &lowered.spec, diag);
  ur_code_release(&code);
  ur_lowered_release(&lowered);
  return status;
}

static double chance_of_all(const ur_kernel_spec *spec) {
  double chance = 1;
  for (size_t i = 0; i < spec->test_count; i++)
    chance *= spec->tests[i].chance;
  return chance;
}

static void describe_on_device(ur_kernel *kernel) {
  size_t left = kernel->left_out.count;
  int length = snprintf(kernel->description, sizeof kernel->description, "OpenCL on %s, %u lanes",
                        kernel->device->name, kernel->width);
  if (left)
    snprintf(kernel->description + length, sizeof kernel->description - (size_t)length,
             ", leaving to the CPU %zu %s %s", left,
             left == 1 ? "test that needs" : "tests that need", kernel->left_out.reason);
}

static void take_device_figures(ur_kernel *kernel, ur_device_shape shape) {
  const ur_opencl_source *source = &kernel->device_source;
  kernel->width = shape.lanes;
  kernel->groups = 1;
  kernel->seconds_each = source->cost * shape.instruction_seconds;
  kernel->compile_seconds =
      DRIVER_START_SECONDS + DRIVER_STATEMENT_SECONDS * (double)source->statements;
  describe_on_device(kernel);
}

// Lowering comes first, since it turns many tests of floats into tests of integers.
static ur_status plan_on_device(ur_kernel *kernel, const ur_kernel_spec *spec, ur_diag *diag) {
  ur_device_shape shape = ur_device_shape_of(kernel->device);
  ur_lowered lowered;
  ur_status status = ur_lower(&lowered, spec, diag);
  if (status == UR_OK)
    status = ur_keep_exact_tests(&kernel->left_out, &lowered, kernel->device, diag);
  if (status == UR_OK)
    status = ur_opencl_source_write(&kernel->device_source, &lowered.spec, kernel->gives_bytes,
                                    shape.side_by_side, diag);
  if (kernel->left_out.count)
    kernel->pass_chance = chance_of_all(&lowered.spec);
  take_device_figures(kernel, shape);
  ur_lowered_release(&lowered);
  return status;
}

static ur_status new_kernel(ur_kernel **out, const ur_kernel_spec *spec, const ur_device *device,
                            unsigned vector_bits, bool gives_bytes, ur_diag *diag) {
  *out = NULL;
  ur_kernel *kernel = calloc(1, sizeof *kernel);
  if (!kernel)
    return ur_fail_memory(diag);
  kernel->width = (vector_bits ? vector_bits : ur_cpu_vector_bits()) / 32;
  kernel->gives_bytes = gives_bytes;
  kernel->pass_chance = chance_of_all(spec);
  kernel->device = device;
  ur_status status = device ? plan_on_device(kernel, spec, diag) : plan(kernel, spec, diag);
  if (status == UR_OK)
    *out = kernel;
  else
    ur_kernel_free(kernel);
  return status;
}

ur_status ur_kernel_new(ur_kernel **out, const ur_kernel_spec *spec, unsigned vector_bits,
                        ur_diag *diag) {
  return new_kernel(out, spec, NULL, vector_bits, false, diag);
}

ur_status ur_kernel_new_of_bytes(ur_kernel **out, const ur_kernel_spec *spec, unsigned vector_bits,
                                 ur_diag *diag) {
  return new_kernel(out, spec, NULL, vector_bits, true, diag);
}

ur_status ur_kernel_new_on_device(ur_kernel **out, const ur_kernel_spec *spec, ur_device *device,
                                  bool gives_bytes, ur_diag *diag) {
  return new_kernel(out, spec, device, 0, gives_bytes, diag);
}

void ur_kernel_free(ur_kernel *kernel) {
  if (!kernel)
    return;
  ur_launcher_free(kernel->launcher);
  ur_opencl_source_release(&kernel->device_source);
  ur_module_release(&kernel->module);
  UR_LIST_FREE(&kernel->inputs);
  ur_buf_free(&kernel->source);
  free(kernel->pool);
  free(kernel);
}

// A device keeps its speed down to about a quarter of the lanes that it can hold.
void ur_kernel_limit_lanes(ur_kernel *kernel, unsigned most) {
  if (kernel->width > 4.0 * most)
    kernel->seconds_each *= kernel->width / (4.0 * most);
  if (kernel->width > most)
    kernel->width = most;
  describe_on_device(kernel);
}

unsigned ur_kernel_lanes(const ur_kernel *kernel) { return kernel->width * kernel->groups; }
double ur_kernel_seconds_each(const ur_kernel *kernel) { return kernel->seconds_each; }
double ur_kernel_compile_seconds(const ur_kernel *kernel) { return kernel->compile_seconds; }
const char *ur_kernel_describe(const ur_kernel *kernel) { return kernel->description; }
double ur_kernel_pass_chance(const ur_kernel *kernel) { return kernel->pass_chance; }
size_t ur_kernel_tests_left_out(const ur_kernel *kernel) { return kernel->left_out.count; }

const char *ur_kernel_source(const ur_kernel *kernel) {
  return kernel->device ? kernel->device_source.text.text : kernel->source.text;
}

ur_status ur_kernel_load(ur_kernel *kernel, const ur_host *host, ur_diag *diag) {
  if (kernel->module.entry || kernel->launcher)
    return UR_OK;
  if (kernel->device)
    return ur_launcher_new(&kernel->launcher, kernel->device, &kernel->device_source,
                           ur_kernel_lanes(kernel), diag);
  return ur_module_build(&kernel->module, kernel->source.text, 32 * kernel->width, host, diag);
}

static void put_inputs(uint32_t *registers, const ur_kernel *kernel, const ur_value *values) {
  unsigned lanes = ur_kernel_lanes(kernel);
  for (size_t i = 0; i < kernel->inputs.count; i++, values += lanes) {
    const supplied_input *input = &kernel->inputs.items[i];
    // A value's registers are `lanes` words apart, and each has its groups side by side.
    for (unsigned lane = 0; lane < (input->walks ? lanes : kernel->width); lane++)
      ur_lane_put(registers, lanes, lane, input->type, values[input->walks ? lane : 0]);
    registers += (size_t)ur_register_count(input->type) * lanes;
  }
}

static ur_status run_rounds(void *values, const ur_kernel *kernel, uint32_t *registers,
                            uint32_t rounds, ur_find_reporter *report, void *context) {
  unsigned lanes = ur_kernel_lanes(kernel);
  uint32_t *finds = registers + (size_t)kernel->input_registers * lanes;
  ur_kernel_entry *entry = NULL;
  memcpy(&entry, &kernel->module.entry, sizeof entry);
  for (uint32_t round = 0; round < rounds && lanes > 0;) {
    uint32_t first = round;
    uint32_t end = rounds - first > UR_MOST_ROUNDS ? first + UR_MOST_ROUNDS : rounds;
    unsigned count = entry(registers, kernel->pool, &round, end, finds, values, ur_lanes_call);
    for (unsigned i = 0; i < count * kernel->width; i++)
      if (finds[i] != UINT32_MAX)
        UR_TRY(report(context, finds[i] % lanes, first + finds[i] / lanes));
  }
  return UR_OK;
}

static ur_status run(void *values, const ur_kernel *kernel, ur_kernel_call call,
                     ur_find_reporter *report, void *context) {
  if (kernel->device)
    return ur_launcher_run(values, kernel->launcher, call, report, context);
  size_t vectors = (size_t)kernel->input_registers * kernel->groups + UR_MOST_FINDS;
  uint32_t *registers = aligned_alloc(64, (vectors * kernel->width + 15) / 16 * 64);
  if (!registers)
    return UR_ERR_MEMORY;
  put_inputs(registers, kernel, call.values);
  ur_status status = run_rounds(values, kernel, registers, call.rounds, report, context);
  free(registers);
  return status;
}

ur_status ur_kernel_filter(const ur_kernel *kernel, ur_kernel_call call,
                           ur_status (*hit)(void *context, unsigned lane, uint32_t round),
                           void *context) {
  return run(NULL, kernel, call, hit, context);
}

ur_status ur_kernel_values(void *values, const ur_kernel *kernel, ur_kernel_call call,
                           ur_status (*miss)(void *context, unsigned lane, uint32_t round),
                           void *context) {
  return run(values, kernel, call, miss, context);
}

ur_status ur_kernel_explain_failure(const ur_kernel *kernel, ur_status status, ur_diag *diag) {
  if (status == UR_ERR_SYSTEM && kernel->launcher)
    ur_launcher_explain_failure(kernel->launcher, diag);
  return status;
}
