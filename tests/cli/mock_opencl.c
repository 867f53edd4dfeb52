// Stands in for the OpenCL loader, and passes each call on to the real one but for one fault, which
// $MOCK_FAULT names:
//
//   gpu       The last device is a large NVIDIA card with no doubles and no denormals.
//   inputs    A bit of each lane's inputs is flipped on the way to the device.
//   silent    Kernels report no finds.
//   constant  The compiler gets the last digit of the number $MOCK_CONSTANT wrong.
//   compiler  No kernel compiles.
//   lost      The device is lost after $MOCK_LAUNCHES launches.
#include <stdlib.h>

#include "sweep/opencl/calls.h"
#include "sweep/opencl/source.h"

enum { NVIDIA = 0x10de, COMPUTE_UNITS = 80, LEAST_INPUT_BYTES = 256 };

static ur_opencl real;

__attribute__((constructor)) static void open_real(void) {
  ur_opencl *calls = &real;
  void *library = ur_open_library(REAL_LOADER);
  if (!(library UR_OPENCL_FUNCTIONS(UR_AS_LOOK_UP)))
    abort();
}

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static bool has_fault(const char *fault) { return strcmp(setting("MOCK_FAULT"), fault) == 0; }

static bool is_last(cl_device_id device) {
  cl_platform_id platform = NULL;
  cl_device_id all[8];
  cl_uint count = 0;
  real.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, UR_COUNT_OF(all), all, &count);
  return count && count <= UR_COUNT_OF(all) && all[count - 1] == device;
}

static cl_int get_device_info(cl_device_id device, cl_device_info what, size_t size, void *answer,
                              size_t *needed) {
  cl_int code = real.clGetDeviceInfo(device, what, size, answer, needed);
  if (!has_fault("gpu") || !is_last(device))
    return code;
  switch (what) {
  case CL_DEVICE_NAME: memcpy(answer, "  Mock GPU ", sizeof "  Mock GPU "); break;
  case CL_DEVICE_TYPE: *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU; break;
  case CL_DEVICE_VENDOR_ID: *(cl_uint *)answer = NVIDIA; break;
  case CL_DEVICE_MAX_COMPUTE_UNITS: *(cl_uint *)answer = COMPUTE_UNITS; break;
  case CL_DEVICE_DOUBLE_FP_CONFIG: *(cl_device_fp_config *)answer = 0; break;
  case CL_DEVICE_SINGLE_FP_CONFIG:
    *(cl_device_fp_config *)answer = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    break;
  default: break;
  }
  return code;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *from, cl_uint waits, const cl_event *for_these,
                           cl_event *event) {
  uint32_t *copy = has_fault("inputs") && size >= LEAST_INPUT_BYTES ? malloc(size) : NULL;
  for (size_t i = 0; copy && i < size / sizeof *copy; i++)
    copy[i] = ((const uint32_t *)from)[i] ^ 64;
  cl_int code = real.clEnqueueWriteBuffer(queue, buffer, copy ? CL_TRUE : blocks, offset, size,
                                          copy ? copy : from, waits, for_these, event);
  free(copy);
  return code;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *to, cl_uint waits, const cl_event *for_these,
                          cl_event *event) {
  (void)blocks;
  cl_int code =
      real.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, to, waits, for_these, event);
  if (has_fault("silent") && offset == 0 && size == sizeof(ur_report_head))
    ((ur_report_head *)to)->finds = 0;
  return code;
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *code) {
  const char *number = setting("MOCK_CONSTANT");
  char *text = has_fault("constant") && *number && count == 1 ? strdup(texts[0]) : NULL;
  for (char *at = text; at && (at = strstr(at, number));)
    at[strlen(number) - 1] = at[strlen(number) - 1] == '1' ? '3' : '1';
  const char *changed = text;
  cl_program program =
      real.clCreateProgramWithSource(context, count, text ? &changed : texts, lengths, code);
  free(text);
  return program;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                            void *context) {
  return has_fault("compiler")
             ? CL_BUILD_PROGRAM_FAILURE
             : real.clBuildProgram(program, count, devices, options, notify, context);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *lanes, const size_t *group, cl_uint waits,
                     const cl_event *for_these, cl_event *event) {
  static _Atomic long launches;
  if (has_fault("lost") && launches++ >= strtol(setting("MOCK_LAUNCHES"), NULL, 10))
    return CL_OUT_OF_RESOURCES;
  return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, lanes, group, waits,
                                     for_these, event);
}

static ur_opencl mocked(void) {
  ur_opencl calls = real;
  calls.clGetDeviceInfo = get_device_info;
  calls.clEnqueueWriteBuffer = write_buffer;
  calls.clEnqueueReadBuffer = read_buffer;
  calls.clCreateProgramWithSource = create_program;
  calls.clBuildProgram = build_program;
  calls.clEnqueueNDRangeKernel = launch;
  return calls;
}

// An indirect function is chosen when dlsym asks for it.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name.
#define AS_EXPORT(name)                                                                            \
  __attribute__((used)) static __typeof__(&name) choose_##name(void) { return mocked().name; }     \
  __typeof__(name) name __attribute__((ifunc("choose_" #name)));
// NOLINTEND(bugprone-macro-parentheses)

UR_OPENCL_FUNCTIONS(AS_EXPORT)
