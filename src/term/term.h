// Terms: a model's values as functions of unknown inputs, in one shared, simplified graph.
#ifndef UR_TERM_TERM_H
#define UR_TERM_TERM_H

#include "base/diag.h"
#include "base/list.h"
#include "base/op.h"

// An index into a graph. Operands come before their users, and equal terms have equal indices.
typedef uint32_t ur_term;

// Every graph starts with these three.
enum { UR_NO_TERM, UR_FALSE, UR_TRUE };

typedef enum {
  UR_TERM_CONSTANT, // Its range is its one key.
  UR_TERM_INPUT,    // The unknown numbered `index`.
  // `op` on a, or a and b, as ur_op_eval defines it. What the simplifier leaves is canonical:
  // - no GT or GE; on integers no NE (it is NOT of EQ) and no LE (NOT of LT);
  // - a constant operand of ADD, MUL, AND, OR, XOR or EQ on integers is b;
  // - an integer minus a constant is an ADD; a constant shift count is already masked;
  // - x * A + C is ADD(MUL(x, A), C), however many such steps made it, with or without a mask of
  //   low bits between them.
  UR_TERM_OP,
  UR_TERM_CHOICE,  // a ? b : c. The bool a is never a NOT.
  UR_TERM_TABLE,   // `count` terms of this type from `elements[index]` on. Only a LOOKUP uses it.
  UR_TERM_LOOKUP,  // Element b, a u32, of the table a; its last element when b is past the end.
  UR_TERM_CARRIED, // Variable `index` of loop `count`, as a turn of that loop begins.
  UR_TERM_RESULT,  // Variable `index` of loop `count`, after the last turn.
} ur_term_kind;

typedef struct {
  uint8_t kind; // A ur_term_kind.
  uint8_t op;   // A ur_op.
  ur_scalar type;
  ur_term a, b, c; // UR_NO_TERM where there is no such operand.
  uint32_t index, count;
  uint32_t loop;  // The innermost loop from turn to turn of which it can change; 0 for none.
  ur_range range; // Holds every key that it can take.
} ur_node;

typedef struct {
  ur_term initial; // Outside the loop.
  ur_term carried; // Stands for the variable in the loop's body.
  ur_term next;    // Its value as a turn ends.
} ur_loop_variable;

// A loop that stayed a loop. Where `entered` holds it takes one turn, and another for as long as
// `again` holds; elsewhere its results are the initial values.
typedef struct {
  uint32_t parent; // The loop around it, or 0.
  ur_term entered, again;
  uint32_t first, count; // In `loop_variables`.
  ur_span span;
} ur_loop;

// Building a term never fails by itself: when memory or `limit` runs out, `status` keeps the reason
// and the builders give UR_NO_TERM. Check it before trusting a result. Building moves the nodes.
typedef struct {
  UR_LIST(ur_node) nodes;
  UR_LIST(ur_term) elements;
  UR_LIST(ur_loop) loops; // Numbered from 1.
  UR_LIST(ur_loop_variable) loop_variables;
  uint32_t input_count;
  size_t limit; // On nodes and elements together.
  ur_status status;
  ur_term *slots; // The hash table that finds equal terms.
  size_t slot_count;
} ur_graph;

ur_status ur_graph_init(ur_graph *graph, ur_diag *diag);
void ur_graph_release(ur_graph *graph);
// The graph's status, with a diagnostic.
ur_status ur_graph_check(const ur_graph *graph, ur_diag *diag);

static inline const ur_node *ur_node_of(const ur_graph *graph, ur_term term) {
  return &graph->nodes.items[term];
}

static inline bool ur_is_constant(const ur_graph *graph, ur_term term) {
  return ur_node_of(graph, term)->kind == UR_TERM_CONSTANT;
}

static inline ur_value ur_constant_of(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  return ur_from_key(node->type, node->range.low);
}

static inline bool ur_is_op(const ur_graph *graph, ur_term term, ur_op op) {
  const ur_node *node = ur_node_of(graph, term);
  return node->kind == UR_TERM_OP && node->op == op;
}

static inline const ur_loop *ur_loop_of(const ur_graph *graph, uint32_t number) {
  return &graph->loops.items[number];
}

static inline ur_loop_variable *ur_loop_variable_of(const ur_graph *graph, uint32_t loop,
                                                    uint32_t index) {
  return &graph->loop_variables.items[ur_loop_of(graph, loop)->first + index];
}

ur_term ur_term_constant(ur_graph *graph, ur_scalar type, ur_value value);
// A new unknown, numbered by `input_count`. It is an INPUT even if its range is one key.
ur_term ur_term_input(ur_graph *graph, ur_scalar type, ur_range range);
// `b` is UR_NO_TERM for an operation with one operand.
ur_term ur_term_op(ur_graph *graph, ur_op op, ur_scalar result, ur_term a, ur_term b);
ur_term ur_term_choice(ur_graph *graph, ur_term condition, ur_term yes, ur_term no);
// Element `index`, a u32, of `count` terms of one type. `elements` must lie outside the graph.
ur_term ur_term_lookup(ur_graph *graph, const ur_term *elements, uint32_t count, ur_term index);

// Shorthands.
ur_term ur_term_not(ur_graph *graph, ur_term a);
ur_term ur_term_and(ur_graph *graph, ur_term a, ur_term b);
ur_term ur_term_or(ur_graph *graph, ur_term a, ur_term b);
ur_term ur_term_convert(ur_graph *graph, ur_scalar to, ur_term a);
// `op` on a term and a constant of its type.
ur_term ur_term_with(ur_graph *graph, ur_op op, ur_term a, ur_value constant);
// Whether a's key lies in `range`.
ur_term ur_term_within(ur_graph *graph, ur_term a, ur_range range);

#endif
