// The typed tree: a model after parsing, as every engine reads it.
//
// Nothing is implicit in it. Conversions are nodes; `&&`, `||`, `switch`, `goto`, `continue` and
// `return` are spelt with conditionals, blocks and breaks. There is no recursion, so each variable,
// locals included, has a fixed address in one array of cells. A cell holds one scalar.
#ifndef UR_LANG_TREE_H
#define UR_LANG_TREE_H

#include "base/diag.h"
#include "base/op.h"

typedef struct ur_type ur_type;
typedef struct ur_expr ur_expr;
typedef struct ur_stmt ur_stmt;
typedef struct ur_function ur_function;

typedef struct {
  const char *name;
  ur_value value;
} ur_enumerator;

typedef struct {
  const char *name;
  const ur_type *type;
  uint32_t offset; // In cells.
} ur_field;

typedef enum { UR_TYPE_VOID, UR_TYPE_SCALAR, UR_TYPE_ARRAY, UR_TYPE_STRUCT } ur_type_kind;

struct ur_type {
  ur_type_kind kind;
  const char *name; // As messages print it.
  uint32_t cells;
  // An array's length (0 when its reference carries it), or the number of fields or enumerators.
  uint32_t count;
  ur_scalar scalar;
  const ur_enumerator *enumerators; // Not NULL for an enum, which is a scalar.
  const ur_type *element;
  const ur_field *fields;
};

static inline bool ur_is_scalar(const ur_type *type) { return type->kind == UR_TYPE_SCALAR; }
static inline bool ur_is_bool(const ur_type *type) {
  return ur_is_scalar(type) && type->scalar.kind == UR_BOOL;
}

typedef enum {
  UR_STORAGE_STATE,
  UR_STORAGE_PARAM,    // The model never writes it.
  UR_STORAGE_GLOBAL,   // Static locals too.
  UR_STORAGE_CONSTANT, // Known when compiled; never written.
  UR_STORAGE_LOCAL,
  // An array argument, in two cells: the address of its first cell, and its length.
  UR_STORAGE_REFERENCE,
} ur_storage;

typedef struct {
  const char *name; // With its instance, where it has one: "cards.seed".
  const ur_type *type;
  ur_storage storage;
  uint32_t address;
  ur_span span;
  // For state and params whose cells are of one scalar type: the keys that each cell may start
  // with, from `in A..B` or `: BITS`, else the full range. Only `: BITS` binds later values.
  ur_range range;
  bool has_range;       // `in A..B` was written.
  bool has_value;       // `= V` was written.
  uint8_t kept_bits;    // From `: BITS`, else 0. Assignments to it hold the mask as a node.
  bool has_offset;      // `at N` was written.
  bool is_big_endian;   // `big` was written after it.
  uint64_t file_offset; // That N.
  // From `of "KIND"`, less a leading dot: a file's ending or name. NULL stands for any file.
  const char *file_kind;
} ur_variable;

// What running something may do, through all that it calls.
enum {
  UR_READS_STATE = 1 << 0,
  UR_WRITES_STATE = 1 << 1, // Passing a state array to a function that writes it counts.
  UR_READS_GLOBALS = 1 << 2,
  UR_WRITES_GLOBALS = 1 << 3,
  UR_READS_PARAMS = 1 << 4,
  UR_DRAWS = 1 << 5, // Calls a `draws` function or `uniform`.
};

// Operands are evaluated in the order a, b, c. A scalar expression gives its value; one of array or
// struct type gives the address of its first cell.
typedef enum {
  UR_EXPR_CONSTANT, // `value`.
  UR_EXPR_VARIABLE, // `variable`. This and the next two are places, and can be assigned to.
  UR_EXPR_INDEX,    // a[b], where b is any integer. Stops the run when b is outside a.
  UR_EXPR_FIELD,    // The part of the struct `a` that starts `value` cells in.
  UR_EXPR_LENGTH,   // The length of `variable`, a reference.
  UR_EXPR_OP,       // `op` on a, or a and b. An integer division by zero stops the run.
  UR_EXPR_CHOICE,   // a ? b : c, where a is a bool. Only one of b and c runs.
  UR_EXPR_SEQUENCE, // a, then b.
  // Finds the place a, notes its value, evaluates b and stores it there. Gives what was stored, or
  // with `gives_old` what was noted. A struct, or an array of fixed length, is copied.
  UR_EXPR_ASSIGN,
  UR_EXPR_OLD, // The value noted by the nearest ASSIGN whose b holds this node.
  // Evaluates all `arguments`, then sets the function's own to them and runs its body. An array
  // argument is a VARIABLE, INDEX or FIELD. A struct result is copied to `variable`, a temporary.
  UR_EXPR_CALL,
  UR_EXPR_ASSERT,  // Stops the run unless the bool a holds. Void.
  UR_EXPR_UNIFORM, // An ideal draw from a to b, which have this node's type.
} ur_expr_kind;

struct ur_expr {
  ur_expr_kind kind;
  ur_op op;
  const ur_type *type;
  const ur_expr *a, *b, *c;
  const ur_variable *variable;
  const ur_function *function;
  const ur_expr *const *arguments;
  ur_value value;
  ur_span span;
  bool gives_old;
  bool is_implicit; // The compiler added it: a promotion, or part of a lowered construct.
};

typedef enum {
  UR_STMT_EXPR,  // Evaluates `expr`.
  UR_STMT_CLEAR, // Zeroes `variable`. No local is read before it is cleared or assigned.
  UR_STMT_BLOCK, // Runs `body`.
  UR_STMT_IF,    // Runs `body` if the bool `expr` holds, else `otherwise`.
  UR_STMT_LOOP,  // Runs `body` again and again.
  UR_STMT_BREAK, // Goes on after `target`, an enclosing block or loop of this function.
} ur_stmt_kind;

struct ur_stmt {
  ur_stmt_kind kind;
  const ur_stmt *next;
  const ur_stmt *body, *otherwise; // Lists, through `next`; NULL when empty.
  const ur_stmt *target;
  const ur_expr *expr;
  const ur_variable *variable;
  ur_span span;
  bool is_implicit; // Part of a lowered construct, not a branch that the user wrote.
};

// Bounds of the function's result type. They may read its arguments and params, and do nothing
// else.
typedef struct {
  const ur_expr *low, *high; // NULL when the mark is absent.
} ur_bounds;

struct ur_function {
  const char *name; // With its instance, where it has one.
  ur_span span;
  const ur_type *type; // Of the result.
  const ur_variable *const *arguments;
  uint32_t argument_count;
  const ur_variable *result; // `return x` assigns it and breaks out of `body`. NULL for void.
  const ur_stmt *body;       // A block.
  ur_bounds draws, yields;
  bool wraps;
  bool in_root;         // Defined in the root file.
  unsigned effects;     // Of the whole call.
  unsigned own_effects; // Of its body, leaving out what it calls.
};

// The effects of evaluating `expr`.
unsigned ur_expr_effects(const ur_expr *expr);

// Whether `expr`, the value of an assignment, reads what the place held before. It may be NULL.
bool ur_expr_reads_old(const ur_expr *expr);

// The type of the cell `offset` cells into a value of `type`.
const ur_type *ur_type_cell(const ur_type *type, uint32_t offset);

#endif
