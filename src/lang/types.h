// Types, and what each dialect calls them.
#ifndef UR_LANG_TYPES_H
#define UR_LANG_TYPES_H

#include "base/suggest.h"
#include "lang/compiler.h"

extern const ur_type ur_void_type;

// Every array and struct type is the start of one of these.
typedef struct {
  ur_type type;
  uint32_t bytes, alignment, depth;
} ur_aggregate;

const ur_type *ur_scalar_type(ur_scalar scalar);
static inline const ur_type *ur_bool_type(void) { return ur_scalar_type(UR_BOOL_TYPE); }

// A `length` of 0 leaves it open.
const ur_type *ur_array_type(ur_compiler *c, const ur_type *element, uint32_t length, ur_span at);

// Makes room for a value of `type` at the end of a struct, and gives its offset in cells.
uint32_t ur_extend_struct(ur_compiler *c, ur_aggregate *whole, const ur_type *type, ur_span at);

// Fails unless values of `type` have a size.
bool ur_require_size(ur_compiler *c, const ur_type *type, ur_span at);

bool ur_same_type(const ur_type *a, const ur_type *b);
uint32_t ur_size_in_bytes(const ur_type *type);
const ur_field *ur_find_field(ur_compiler *c, const ur_type *type, const ur_token *name);
const ur_field *ur_field_at(const ur_type *type, uint32_t offset); // The one that holds that cell.
const ur_enumerator *ur_find_enumerator(const ur_type *type, const ur_name *name);

static inline bool ur_is_array(const ur_type *type) { return type->kind == UR_TYPE_ARRAY; }
static inline bool ur_is_float(const ur_type *type) { return type->scalar.kind == UR_FLOAT; }

// The rest follow the current module's dialect.
unsigned ur_int_bits(const ur_compiler *c);
unsigned ur_long_bits(const ur_compiler *c);
const ur_type *ur_int_type(const ur_compiler *c);
const ur_type *ur_char_type(const ur_compiler *c);
const ur_type *ur_size_type(const ur_compiler *c);

// A type that needs no definition and is one word, such as `u8` or `_DWORD`; else NULL.
const ur_type *ur_builtin_type(ur_compiler *c, const ur_token *name);
void ur_offer_types(ur_suggestion *suggestion);

// A constant such as `INT_MAX` or `Long.MIN_VALUE`; else NULL.
const ur_expr *ur_builtin_constant(ur_compiler *c, const char *name, ur_span at);

#endif
