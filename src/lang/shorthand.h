// Initialisers of a ur_scalar, short enough for the rows of a static table.
#ifndef UR_LANG_SHORTHAND_H
#define UR_LANG_SHORTHAND_H

#include "base/value.h"

#define U(bits)                                                                                    \
  { UR_UNSIGNED, bits }
#define I(bits)                                                                                    \
  { UR_SIGNED, bits }
#define F(bits)                                                                                    \
  { UR_FLOAT, bits }

#endif
