// Terms as statements in OpenCL C, each written once.
//
// They read `tables`, count their loops' turns in `turns` against MOST_TURNS, and set `lost` where
// the interpreter must decide.
#ifndef UR_SWEEP_OPENCL_STATEMENTS_H
#define UR_SWEEP_OPENCL_STATEMENTS_H

#include "sweep/opencl/source.h"

typedef struct {
  const ur_graph *graph;
  ur_opencl_source *source; // Takes the tables and the count of statements.
  ur_buf text;
  bool *wanted, *written; // By term.
  uint32_t *table_starts; // By term: 1 + where a TABLE of constants is in `tables`.
  double cost;            // Of all that is written, with a guess at the turns of loops.
  double turn_cost;       // Of one turn of each loop.
  bool has_doubles, out_of_memory;
} ur_statements;

// False when memory runs out. The caller releases *out either way.
bool ur_statements_init(ur_statements *out, const ur_graph *graph, ur_opencl_source *source);
void ur_statements_release(ur_statements *s);

// Writes what it takes to have `root` under its name. Inputs must have theirs already.
void ur_statements_write(ur_statements *s, ur_term root);
// For when the block that holds the statements so far has been closed.
void ur_statements_forget(ur_statements *s);

// Which NaN an operation gives differs between processors. So before the bits of a term are read,
// this gives up on a lane in which it is one.
void ur_statements_refuse_nan(ur_statements *s, ur_term term);

#endif
