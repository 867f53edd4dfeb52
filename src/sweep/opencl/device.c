#include "sweep/opencl/device.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64 }; // The second is for each platform.

static ur_status load(ur_opencl *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_OPENCL_SONAME);
  if (library UR_OPENCL_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_OPENCL_SONAME, "a device needs OpenCL 1.2",
                      "install ocl-icd-libopencl1, and the OpenCL driver of your card");
}

// Drivers pad their names with spaces.
static void trim(char *text) {
  size_t start = strspn(text, " "), end = strlen(text);
  while (end > start && isspace((unsigned char)text[end - 1]))
    end--;
  memmove(text, text + start, end - start);
  text[end - start] = '\0';
}

// What a driver does not answer stays as it was.
static void ask(const ur_device *device, cl_device_info what, void *answer, size_t size) {
  (void)device->cl.clGetDeviceInfo(device->id, what, size, answer, NULL);
}

// For a cl_uint or a cl_bool.
static cl_uint ask_uint(const ur_device *device, cl_device_info what) {
  cl_uint answer = 0;
  ask(device, what, &answer, sizeof answer);
  return answer;
}

// For a cl_ulong or a bit field.
static cl_ulong ask_ulong(const ur_device *device, cl_device_info what) {
  cl_ulong answer = 0;
  ask(device, what, &answer, sizeof answer);
  return answer;
}

static void read_names(ur_device *device) {
  ask(device, CL_DEVICE_NAME, device->name, sizeof device->name - 1);
  (void)device->cl.clGetPlatformInfo(device->platform_id, CL_PLATFORM_NAME,
                                     sizeof device->platform - 1, device->platform, NULL);
  trim(device->name);
  trim(device->platform);
  if (!device->name[0])
    snprintf(device->name, sizeof device->name, "device %u", device->number);
}

static void read_size(ur_device *device) {
  cl_device_type type = ask_ulong(device, CL_DEVICE_TYPE);
  device->kind = type & CL_DEVICE_TYPE_GPU   ? UR_DEVICE_GPU
                 : type & CL_DEVICE_TYPE_CPU ? UR_DEVICE_CPU
                                             : UR_DEVICE_ACCELERATOR;
  device->compute_units = ask_uint(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  device->megahertz = ask_uint(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  ask(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, &device->max_work_group, sizeof(size_t));
  device->memory_bytes = ask_ulong(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  device->max_buffer_bytes = ask_ulong(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device->max_constant_bytes = ask_ulong(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  device->shares_memory = ask_uint(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
  device->little_endian = ask_uint(device, CL_DEVICE_ENDIAN_LITTLE);
}

static void read_floats(ur_device *device) {
  const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
  cl_device_fp_config floats = ask_ulong(device, CL_DEVICE_SINGLE_FP_CONFIG);
  device->has_doubles = (ask_ulong(device, CL_DEVICE_DOUBLE_FP_CONFIG) & ieee) == ieee;
  device->has_float_denormals = (floats & ieee) == ieee;
  device->rounds_float_divide = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

static const char *why_unusable(const ur_device *device) {
  char version[256] = "", profile[64] = "";
  ask(device, CL_DEVICE_VERSION, version, sizeof version - 1);
  ask(device, CL_DEVICE_PROFILE, profile, sizeof profile - 1);
  if (!ask_uint(device, CL_DEVICE_AVAILABLE))
    return "its driver says that it is not available";
  if (!strncmp(version, "OpenCL 1.0", 10) || !strncmp(version, "OpenCL 1.1", 10))
    return "its driver is older than OpenCL 1.2";
  if (!ask_uint(device, CL_DEVICE_COMPILER_AVAILABLE))
    return "its driver has no compiler";
  if (!strcmp(profile, "EMBEDDED_PROFILE"))
    return "it has only OpenCL's embedded profile";
  return device->little_endian ? NULL : "it is big-endian";
}

// A platform whose driver is installed without its card has no devices, and says so by an error.
static ur_status add_platform(ur_device **list, size_t *count, const ur_opencl *cl,
                              cl_platform_id platform, ur_diag *diag) {
  cl_device_id ids[MOST_DEVICES];
  cl_uint found = 0;
  if (cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &found) != CL_SUCCESS)
    return UR_OK;
  for (cl_uint i = 0; i < found && i < MOST_DEVICES; i++) {
    ur_device *longer = realloc(*list, (*count + 1) * sizeof *longer);
    if (!longer)
      return ur_fail_memory(diag);
    *list = longer;
    ur_device *device = &longer[*count];
    *device = (ur_device){.cl = *cl, .platform_id = platform, .id = ids[i]};
    device->number = (unsigned)(*count)++;
    read_names(device);
    read_size(device);
    read_floats(device);
    device->unusable = why_unusable(device);
  }
  return UR_OK;
}

ur_status ur_devices_list(ur_device **out, size_t *count, ur_diag *diag) {
  *out = NULL;
  *count = 0;
  ur_opencl cl;
  UR_TRY(load(&cl, diag));
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint found = 0;
  if (cl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &found) != CL_SUCCESS)
    return UR_OK; // The loader's way to say that no driver is installed.
  ur_status status = UR_OK;
  for (cl_uint i = 0; i < found && i < MOST_PLATFORMS && status == UR_OK; i++)
    status = add_platform(out, count, &cl, platforms[i], diag);
  if (status != UR_OK) {
    free(*out);
    *out = NULL;
    *count = 0;
  }
  return status;
}

ur_status ur_fail_no_device(ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "OpenCL finds no device on this machine");
  ur_diag_hint(diag, "install the OpenCL driver of your card; to try it with no GPU, install "
                     "pocl-opencl-icd");
  return UR_ERR_SYSTEM;
}

ur_status ur_device_open(ur_device *device, ur_diag *diag) {
  if (device->unusable)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "device %u, %s, cannot be used: %s",
                   device->number, device->name, device->unusable);
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)device->platform_id, 0};
  cl_int code = CL_SUCCESS;
  device->context = device->cl.clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
  return ur_device_check(device, code, "open", diag);
}

void ur_device_close(ur_device *device) {
  if (device->context)
    (void)device->cl.clReleaseContext(device->context);
  device->context = NULL;
}

ur_status ur_device_check(const ur_device *device, cl_int code, const char *action, ur_diag *diag) {
  if (code == CL_SUCCESS)
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "%s failed to %s (OpenCL error %d)", device->name, action, code);
  ur_diag_hint(diag, "leave out --device to run on the CPU");
  return UR_ERR_SYSTEM;
}
