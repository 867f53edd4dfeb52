#include "observe/value_text.h"

const char *ur_enumerator_name(const ur_type *type, ur_value value) {
  for (uint32_t i = 0; type->enumerators && i < type->count; i++)
    if (type->enumerators[i].value == value)
      return type->enumerators[i].name;
  return NULL;
}

void ur_value_print(ur_buf *out, const ur_type *type, ur_value value, unsigned radix) {
  const char *name = ur_enumerator_name(type, value);
  ur_number_text number = ur_number_format(type->scalar, value, radix);
  ur_buf_puts(out, name ? name : number.text);
}
