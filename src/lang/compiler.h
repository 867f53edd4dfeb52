// What the parts of the compiler share.
//
// The first failure sticks in `status`. From then on the parser sees the end of the file, and
// whatever builds a node gives a harmless stand-in, so no result needs testing for NULL.
#ifndef UR_LANG_COMPILER_H
#define UR_LANG_COMPILER_H

#include "base/arena.h"
#include "base/span.h"
#include "lang/lexer.h"
#include "lang/program.h"

enum {
  UR_MAX_BRACKETS = 200,    // Open at once.
  UR_MAX_PARSE_DEPTH = 600, // Grammar rules in progress; a bracket takes two.
  UR_MAX_TREE_DEPTH = 1000, // Nodes from an expression down to a leaf, through all calls.
  UR_MAX_TYPE_DEPTH = 32,
  UR_MAX_CELLS = 1 << 22,
  UR_MAX_TOKENS = 1 << 22,
  UR_MAX_MODULES = 64,
  UR_MAX_GOTOS = 1000, // In one function.
  UR_MAX_OVERLOADS = 64,
  UR_MAX_COMPILE_BYTES = 1 << 29,
};

typedef enum {
  UR_DIALECT_C,
  UR_DIALECT_C32,
  UR_DIALECT_C16,
  UR_DIALECT_JAVA,
  UR_DIALECT_CSHARP,
} ur_dialect;

// One instance of one file.
typedef struct ur_module {
  const ur_source *source;
  const char *path;     // Tells files apart.
  const char *instance; // In front of its names: "" or "cards.".
  ur_dialect dialect;
  bool is_library, is_loading;
  unsigned index;
  uint64_t sees; // A bit for each module that it brings in, directly or not.
  ur_tokens tokens;
} ur_module;

// The next three begin with the public node, and every such node is the start of one of them.
typedef struct {
  ur_variable variable;
  const ur_module *module;
  ur_value *values; // The initial cells; NULL for zeroes.
  bool is_const;
  bool may_be_written; // A `final` array: a constant unless something writes an element.
  uint32_t position;   // Among its function's arguments.
} ur_variable_info;

typedef struct ur_function_info {
  ur_function function;
  ur_module *module;
  const ur_token *start; // Of its definition.
  const ur_token *name;
  const ur_token *marks; // After its arguments; NULL until those are parsed.
  const ur_token *const *argument_names;
  struct ur_function_info *next_overload;
  bool is_busy;               // Being declared or analysed.
  unsigned height;            // Of its tree, through all calls; 0 until analysed.
  uint32_t written_arguments; // A bit for each array argument that it may write.
} ur_function_info;

typedef struct {
  ur_stmt stmt;
  bool completes;       // Control may reach the statement after it.
  bool is_target;       // Something breaks out of it.
  uint32_t first, last; // Its number and its last descendant's, while gotos are lowered.
} ur_node;

typedef struct {
  ur_node *head, *tail;
} ur_sequence;

// Somewhere that `break` or `continue` may go.
typedef struct ur_exit {
  struct ur_exit *outer;
  const ur_name *label; // A labelled exit serves only a statement that names it.
  ur_node *on_break, *on_continue;
} ur_exit;

typedef struct {
  const ur_token *label_name;
  ur_node *block; // Stands for the goto, and holds `leap`.
  ur_node *leap;  // A break, with no target until it is lowered.
  ur_node *label;
} ur_goto;

typedef struct {
  const ur_token *name;
  ur_node *marker; // An empty block.
} ur_label;

// The function whose body is being parsed.
typedef struct {
  ur_function_info *info;
  ur_node *block;
  ur_exit *exits;
  UR_LIST(ur_goto) gotos;
  UR_LIST(ur_label) labels;
  UR_LIST(const ur_variable *) locals;
  bool returns;
} ur_body;

// Where the parser is.
typedef struct {
  ur_module *module;
  const ur_token *token;
  ur_body *body; // NULL outside a function.
} ur_cursor;

// `expr` reads some bits of `whole`, as LOWORD(x) does.
typedef struct {
  const ur_expr *expr, *whole;
  unsigned shift;
} ur_part;

typedef struct {
  void **slots;
  size_t count, capacity; // The capacity is a power of two.
} ur_table;

struct ur_compiler {
  ur_program program;
  ur_arena arena;
  ur_table names, symbols;
  ur_module *modules[UR_MAX_MODULES]; // The root comes first.
  unsigned module_count;
  UR_LIST(const ur_source *) tables; // The files that `table` has read.
  UR_LIST(ur_variable_info *) variables;
  size_t placed; // How many of them have addresses.
  uint32_t cell_count;
  UR_LIST(ur_value) initial;
  UR_LIST(ur_scalar) cell_types;
  UR_LIST(ur_function_info *) functions;
  ur_sequence setup;

  const ur_host *host;
  ur_diag *diag;
  ur_status status;
  size_t arena_limit;
  ur_cursor at;
  unsigned depth;
  struct ur_symbol *newest_local;
  unsigned scope;
  ur_part part;       // The latest one parsed.
  bool noted_inexact; // The note about pow and its kin has been given.
  bool is_compiled;   // Only expressions are added from here on.

  // The stand-ins.
  ur_token end[UR_LOOKAHEAD];
  ur_name no_name;
  ur_expr no_expr;
  ur_node no_node;
  ur_variable_info no_variable;
};

static inline ur_variable_info *ur_variable_info_of(const ur_variable *variable) {
  return (ur_variable_info *)variable;
}
static inline ur_function_info *ur_function_info_of(const ur_function *function) {
  return (ur_function_info *)function;
}
static inline ur_node *ur_node_of(const ur_stmt *stmt) { return (ur_node *)stmt; }

static inline bool ur_failed(const ur_compiler *c) { return c->status != UR_OK; }

// These report bad input, unless something has failed already, and give the stand-in expression.
const ur_expr *ur_error(ur_compiler *c, ur_span at, const char *format, ...) UR_PRINTF(3);
const ur_expr *ur_refuse(ur_compiler *c, ur_span at, const char *hint, const char *format, ...)
    UR_PRINTF(4);
const ur_expr *ur_expected(ur_compiler *c, const char *what);

// Says nothing about the library's text.
void ur_warn(ur_compiler *c, ur_span at, const char *hint, const char *format, ...) UR_PRINTF(4);

// Gives `has_memory`, and fails if it is false.
bool ur_have(ur_compiler *c, bool has_memory);
#define UR_PUSH(c, list, ...) ur_have(c, UR_LIST_PUSH(list, __VA_ARGS__))

// These two do give NULL when they fail. The memory lasts as long as the program.
void *ur_allocate(ur_compiler *c, size_t count, size_t size);
void *ur_keep(ur_compiler *c, const void *from, size_t size);
const char *ur_format(ur_compiler *c, const char *format, ...) UR_PRINTF(2);

// Counts one level of recursion. On true, the caller ends with ur_leave.
bool ur_enter(ur_compiler *c);
static inline void ur_leave(ur_compiler *c) { c->depth--; }
void ur_too_deep(ur_compiler *c, ur_span at);

// Makes room for one more item. Items are found by probing on from `hash_of` them.
bool ur_table_reserve(ur_compiler *c, ur_table *table, size_t (*hash_of)(const void *item));

static inline const ur_token *ur_peek(const ur_compiler *c) {
  return ur_failed(c) ? c->end : c->at.token;
}

static inline const ur_token *ur_next(ur_compiler *c) {
  const ur_token *token = ur_peek(c);
  if (token->kind != UR_TOKEN_END)
    c->at.token++;
  return token;
}

static inline bool ur_sees(const ur_compiler *c, const char *text) {
  return ur_is(ur_peek(c), text);
}

static inline bool ur_accept(ur_compiler *c, const char *text) {
  return ur_sees(c, text) && ur_next(c);
}

void ur_expect(ur_compiler *c, const char *text);
const ur_token *ur_expect_name(ur_compiler *c);

// For loops: true while there is more before `closer`, which it consumes.
bool ur_before(ur_compiler *c, const char *closer);

// Passes one token, or a whole pair of brackets.
void ur_skip(ur_compiler *c);
void ur_skip_past(ur_compiler *c, const char *text);

// From `start` to the last token consumed.
ur_span ur_since(const ur_compiler *c, const ur_token *start);

// False for the command line's text and for observations.
static inline bool ur_in_model(const ur_compiler *c, ur_span at) {
  return at.source == c->at.module->source;
}

static inline bool ur_in_java(const ur_compiler *c) {
  return c->at.module->dialect == UR_DIALECT_JAVA;
}
static inline bool ur_in_csharp(const ur_compiler *c) {
  return c->at.module->dialect == UR_DIALECT_CSHARP;
}
static inline bool ur_in_c(const ur_compiler *c) { return !ur_in_java(c) && !ur_in_csharp(c); }

#endif
