// One term as an expression in OpenCL C. Term 7 is the variable t7, and a constant is a literal.
//
// An integer of under 32 bits is a u32 whose other bits are zero, whatever its sign.
#ifndef UR_SWEEP_OPENCL_EXPRESSION_H
#define UR_SWEEP_OPENCL_EXPRESSION_H

#include "term/term.h"

typedef struct {
  char text[256];
} ur_expression;

ur_expression ur_expression_format(const char *format, ...) UR_PRINTF(1);

// The prelude's type that holds it.
const char *ur_expression_type(ur_scalar type);
// How many 32-bit words that type has.
static inline unsigned ur_word_count(ur_scalar type) { return (type.bits + 31U) / 32; }

ur_expression ur_expression_name(const ur_graph *graph, ur_term term);

// From a value to the unsigned integer with its bits, and back.
ur_expression ur_expression_to_bits(ur_scalar type, const char *value);
ur_expression ur_expression_from_bits(ur_scalar type, const char *bits);

// Whether the prelude has the operation of an OP.
bool ur_expression_exists(const ur_graph *graph, const ur_node *node);
ur_expression ur_expression_of_op(const ur_graph *graph, const ur_node *node);
// About how many instructions of a GPU that takes.
double ur_expression_cost(const ur_graph *graph, const ur_node *node);

#endif
