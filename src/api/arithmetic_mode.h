// The caller's rounding, flushing of denormals and decimal mark must not reach an answer.
#ifndef UR_API_ARITHMETIC_MODE_H
#define UR_API_ARITHMETIC_MODE_H

#include <fenv.h>
#include <locale.h>

typedef struct {
  fenv_t floats;
  locale_t locale, ours; // Both are 0 if the locale was left alone.
} ur_arithmetic_mode;

// Gives this thread the default floating-point environment, which the threads that it starts
// inherit, and C's numbers. Returns what it had, for ur_arithmetic_mode_restore.
ur_arithmetic_mode ur_arithmetic_mode_reset(void);
void ur_arithmetic_mode_restore(const ur_arithmetic_mode *before);

#endif
