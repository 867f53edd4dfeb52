// Builds the typed tree: checks operands, spells out conversions and folds constants.
#ifndef UR_LANG_BUILD_H
#define UR_LANG_BUILD_H

#include "lang/types.h"

static inline bool ur_is_constant(const ur_expr *expr) { return expr->kind == UR_EXPR_CONSTANT; }
static inline bool ur_is_negative(const ur_expr *constant) {
  ur_scalar scalar = constant->type->scalar;
  return scalar.kind == UR_SIGNED && (constant->value & ur_sign_bit(scalar));
}

// nodes.c: operands must already have the right types.
const ur_expr *ur_new_expr(ur_compiler *c, const ur_expr *expr);
const ur_expr *ur_implicit(const ur_expr *fresh); // Marks a node that nothing else holds yet.
const ur_expr *ur_constant(ur_compiler *c, const ur_type *type, ur_value value, ur_span at);
const ur_expr *ur_operation(ur_compiler *c, ur_op op, const ur_type *result, const ur_expr *a,
                            const ur_expr *b, ur_span at);
const ur_expr *ur_choice(ur_compiler *c, const ur_expr *test, const ur_expr *yes, const ur_expr *no,
                         ur_span at);
const ur_expr *ur_then(ur_compiler *c, const ur_expr *first, const ur_expr *second);
const ur_expr *ur_assertion(ur_compiler *c, const ur_expr *claim, ur_span at);
const ur_expr *ur_place(ur_compiler *c, const ur_variable *variable, ur_span at);
const ur_expr *ur_index(ur_compiler *c, const ur_expr *array, const ur_expr *index, ur_span at);
const ur_expr *ur_select(ur_compiler *c, const ur_expr *whole, const ur_field *field, ur_span at);
const ur_expr *ur_length(ur_compiler *c, const ur_expr *array, ur_span at);
const ur_expr *ur_old_value(ur_compiler *c, const ur_expr *place);

// The variable that a place is part of, or NULL for what is no place.
ur_variable_info *ur_root_of(const ur_expr *place);

// A constant in place of reading one; else `expr`.
const ur_expr *ur_fold_read(ur_compiler *c, const ur_expr *expr);

// Converts `value`, and stores it whether or not the place is const.
const ur_expr *ur_store(ur_compiler *c, const ur_expr *place, const ur_expr *value, ur_span at);

ur_variable_info *ur_new_variable(ur_compiler *c, const char *name, const ur_type *type,
                                  ur_storage storage, ur_span at);
const ur_variable *ur_temporary(ur_compiler *c, const ur_type *type, ur_span at);

ur_node *ur_new_node(ur_compiler *c, ur_stmt_kind kind, ur_span at);
void ur_append(ur_sequence *sequence, ur_node *node);
void ur_concatenate(ur_sequence *sequence, ur_sequence more);
static inline bool ur_completes(ur_sequence sequence) {
  return !sequence.tail || sequence.tail->completes;
}
ur_node *ur_evaluate(ur_compiler *c, const ur_expr *expr);
ur_node *ur_clear(ur_compiler *c, const ur_variable *variable);
ur_node *ur_break(ur_compiler *c, ur_node *target, ur_span at);
ur_node *ur_if(ur_compiler *c, const ur_expr *test, ur_sequence yes, ur_sequence no);
ur_node *ur_exit_if(ur_compiler *c, const ur_expr *test, ur_node *target); // Implicit.
ur_node *ur_fill(ur_node *block_or_loop, ur_sequence body);

// operators.c: these follow the dialect, and report operands that will not do.
bool ur_require_number(ur_compiler *c, const ur_expr *expr);
bool ur_require_integer(ur_compiler *c, const ur_expr *expr);
const ur_expr *ur_convert(ur_compiler *c, const ur_expr *expr, const ur_type *type);
const ur_expr *ur_cast(ur_compiler *c, const ur_expr *expr, const ur_type *type, ur_span at);
const ur_expr *ur_truth(ur_compiler *c, const ur_expr *expr);
const ur_expr *ur_promote(ur_compiler *c, const ur_expr *expr);
const ur_type *ur_common_type(ur_compiler *c, const ur_expr *a, const ur_expr *b);
const ur_expr *ur_unary(ur_compiler *c, char sign, const ur_expr *a, ur_span at);
const ur_expr *ur_binary(ur_compiler *c, ur_op op, const ur_expr *a, const ur_expr *b, ur_span at);
const ur_expr *ur_unsigned_shift(ur_compiler *c, const ur_expr *a, const ur_expr *b, ur_span at);
const ur_expr *ur_conditional(ur_compiler *c, const ur_expr *test, const ur_expr *yes,
                              const ur_expr *no, ur_span at);

// Reads a `type` from `shift_by` bits up in `whole`, and notes it as the compiler's `part`.
const ur_expr *ur_read_part(ur_compiler *c, const ur_expr *whole, const ur_type *type,
                            unsigned shift_by, ur_span at);
const ur_expr *ur_replace_part(ur_compiler *c, ur_part part, const ur_expr *value, ur_span at);

// Whether converting to `type` keeps the value.
bool ur_fits(ur_compiler *c, const ur_expr *constant, const ur_type *type);
// The constant `expr` as a `type`, which must be able to hold it.
ur_value ur_fitting_constant(ur_compiler *c, const ur_expr *expr, const ur_type *type,
                             const char *what);

#endif
