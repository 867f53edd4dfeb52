// One value of a model's scalar type, as text.
#ifndef UR_OBSERVE_VALUE_TEXT_H
#define UR_OBSERVE_VALUE_TEXT_H

#include "lang/value_parse.h"

// The first enumerator with this value, or NULL.
const char *ur_enumerator_name(const ur_type *type, ur_value value);

// Appends an enumerator's name, or else what ur_number_format gives.
void ur_value_print(ur_buf *out, const ur_type *type, ur_value value, unsigned radix);

#endif
