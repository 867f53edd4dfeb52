// The functions of OpenCL 1.2 that are used, from a loader that is opened only when asked for.
#ifndef UR_SWEEP_OPENCL_CALLS_H
#define UR_SWEEP_OPENCL_CALLS_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "base/loader.h"

// clang-format off
#define UR_OPENCL_FUNCTIONS(X) X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) \
  X(clGetDeviceInfo) X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) \
  X(clReleaseCommandQueue) X(clCreateBuffer) X(clReleaseMemObject) X(clCreateProgramWithSource) \
  X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) \
  X(clSetKernelArg) X(clGetKernelWorkGroupInfo) X(clReleaseKernel) X(clEnqueueWriteBuffer) \
  X(clEnqueueReadBuffer) X(clEnqueueFillBuffer) X(clEnqueueNDRangeKernel) X(clWaitForEvents) \
  X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent) X(clFlush) X(clFinish)
// clang-format on

typedef struct {
  UR_OPENCL_FUNCTIONS(UR_AS_FUNCTION_POINTER)
} ur_opencl;

#endif
