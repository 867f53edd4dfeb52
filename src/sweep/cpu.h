// What this CPU can run.
#ifndef UR_SWEEP_CPU_H
#define UR_SWEEP_CPU_H

#include "base/buf.h"

// The widest vectors that this CPU runs: 512 (AVX-512 F, DQ, BW and VL), 256 (AVX2) or 128.
unsigned ur_cpu_vector_bits(void);

// Compiler options for this CPU, with vectors of at most `vector_bits`. The list ends with NULL.
const char *const *ur_cpu_options(unsigned vector_bits);

// Appends text that differs between CPUs for which those options mean different things.
void ur_cpu_identify(ur_buf *out);

#endif
