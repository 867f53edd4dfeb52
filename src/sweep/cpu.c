#include "sweep/cpu.h"

#ifdef __x86_64__

#include <cpuid.h>

unsigned ur_cpu_vector_bits(void) {
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    return 512;
  return __builtin_cpu_supports("avx2") ? 256 : 128;
}

const char *const *ur_cpu_options(unsigned vector_bits) {
  static const char *const wide[] = {"-march=native", "-mprefer-vector-width=512", NULL};
  static const char *const middle[] = {"-march=native", "-mno-avx512f", "-mprefer-vector-width=256",
                                       NULL};
  static const char *const narrow[] = {"-march=native", "-mno-avx512f", "-mno-avx2",
                                       "-mprefer-vector-width=128", NULL};
  return vector_bits >= 512 ? wide : vector_bits >= 256 ? middle : narrow;
}

void ur_cpu_identify(ur_buf *out) {
  static const unsigned leaves[][2] = {{1, 0}, {7, 0}, {7, 1}, {0x80000001, 0}};
  for (size_t i = 0; i < sizeof leaves / sizeof leaves[0]; i++) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(leaves[i][0], leaves[i][1], &a, &b, &c, &d);
    if (leaves[i][0] == 1)
      b = 0; // It numbers the core.
    ur_buf_printf(out, "%x %x %x %x ", a, b, c, d);
  }
  ur_buf_printf(out, "%u", ur_cpu_vector_bits()); // The system may leave a unit switched off.
}

#else

#include <sys/utsname.h>

unsigned ur_cpu_vector_bits(void) { return 128; }

// The compiler's default target serves: on AArch64 it has NEON.
const char *const *ur_cpu_options(unsigned vector_bits) {
  (void)vector_bits;
  static const char *const none[] = {NULL};
  return none;
}

void ur_cpu_identify(ur_buf *out) {
  struct utsname system;
  ur_buf_puts(out, uname(&system) == 0 ? system.machine : "unknown");
}

#endif
