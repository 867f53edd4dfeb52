// A model's params, state and functions, for `show --outline`.
#ifndef UR_API_OUTLINE_H
#define UR_API_OUTLINE_H

#include "api/session.h"

// "integer", "float", "bool", "enum", "array" or "struct".
const char *ur_type_kind_name(const ur_type *type);

ur_status ur_add_outline(ur_session *session);

#endif
