// Reads one value of a model's scalar type, as a user writes it outside a model.
#ifndef UR_LANG_VALUE_PARSE_H
#define UR_LANG_VALUE_PARSE_H

#include "base/number.h"
#include "lang/tree.h"

// Reads a number (see base/number.h), a character literal, or a name. A value that `type` cannot
// hold is an error.
ur_status ur_value_parse(ur_value *out, ur_span text, const ur_type *type, ur_diag *diag);

// Whether `text` names a value: an enumerator, bare or as Type.NAME or Type::NAME; a character
// literal, true or false, of an integer type; or true, yes, on, false, no or off, of a bool. Letter
// case matters only between enumerators that differ in nothing else.
bool ur_value_named(ur_value *out, ur_span text, const ur_type *type);

#endif
