#include "api/arithmetic_mode.h"

#include <langinfo.h>
#include <string.h>

ur_arithmetic_mode ur_arithmetic_mode_reset(void) {
  ur_arithmetic_mode before = {0};
  (void)fegetenv(&before.floats);
  (void)fesetenv(FE_DFL_ENV);
  if (strcmp(nl_langinfo(RADIXCHAR), ".") == 0)
    return before;
  locale_t copy = duplocale(uselocale(0));
  before.ours = copy ? newlocale(LC_NUMERIC_MASK, "C", copy) : 0;
  if (before.ours)
    before.locale = uselocale(before.ours);
  else if (copy)
    freelocale(copy);
  return before;
}

void ur_arithmetic_mode_restore(const ur_arithmetic_mode *before) {
  (void)fesetenv(&before->floats);
  if (!before->ours)
    return;
  (void)uselocale(before->locale);
  freelocale(before->ours);
}
