// A kernel in OpenCL C, with a work item for each lane:
//
//   kernel void sweep(global u32 *state, global const u64 *tables, global u32 *report,
//                     global VALUE *values, u32 starts, u32 first, u32 end)
//
// A launch takes each lane from the round that it has reached towards round `end`. A lane stops
// short when the report has no room for its find, or when its loops have had their share of turns;
// the next launch runs it from that round. `starts` is 1 in a call's first launch. An exact kernel
// sets values[(round - first) * lanes + lane].
#ifndef UR_SWEEP_OPENCL_SOURCE_H
#define UR_SWEEP_OPENCL_SOURCE_H

#include "sweep/spec.h"

#define UR_OPENCL_ENTRY "sweep"

enum { UR_REPORT_FINDS = 1 << 15 };

// The report is this, zeroed before each launch, and then room for UR_REPORT_FINDS finds.
typedef struct {
  uint32_t finds;      // Counts those that had no room too.
  uint32_t lanes_back; // Those that ran to the kernel's end; all, unless the device failed.
  uint32_t stopped_short;
} ur_report_head;

typedef struct {
  uint32_t lane, round;
} ur_find;

// `state` has the 32-bit words of the inputs that all lanes share, and then rows with a word for
// each lane. An input's lowest word comes first.
typedef struct {
  uint32_t first, words;
  bool in_rows;
} ur_input_place;

typedef struct {
  ur_buf text;
  UR_LIST(uint64_t) tables;
  UR_LIST(ur_input_place) places; // By input.
  size_t supplied_inputs;
  uint32_t shared_words, supplied_rows, rows; // The caller's inputs have the first rows.
  unsigned value_bytes;                       // 0 for a filter.
  size_t statements;
  double cost, worst_cost; // Instructions in a usual round, and in one that runs every test.
} ur_opencl_source;

// The device must be able to compute the spec's tests and value. `side_by_side` lanes take each
// branch together. UR_ERR_LIMIT if it is too large. The caller releases *out, even on failure.
ur_status ur_opencl_source_write(ur_opencl_source *out, const ur_kernel_spec *spec,
                                 bool gives_bytes, unsigned side_by_side, ur_diag *diag);
void ur_opencl_source_release(ur_opencl_source *source);

#endif
