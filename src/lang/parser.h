// The parser's parts, by file. Each checks types and builds the tree as it goes.
#ifndef UR_LANG_PARSER_H
#define UR_LANG_PARSER_H

#include "lang/build.h"
#include "lang/scope.h"

// literals.c
const ur_expr *ur_parse_number(ur_compiler *c, const ur_token *minus); // `minus` may be NULL.
const ur_expr *ur_parse_character(ur_compiler *c);
const ur_expr *ur_parse_string(ur_compiler *c);

// expressions.c
const ur_expr *ur_parse_expression(ur_compiler *c);
const ur_expr *ur_parse_question(ur_compiler *c); // An expression that is no part of a model.
const ur_expr *ur_parse_assignment(ur_compiler *c);
const ur_expr *ur_parse_conditional(ur_compiler *c);

// operands.c
const ur_expr *ur_parse_unary(ur_compiler *c);

// assignments.c
typedef struct {
  char sign[4];
  unsigned precedence;
  ur_op op;
} ur_operator;

const ur_expr *ur_apply(ur_compiler *c, const ur_operator *operation, const ur_expr *a,
                        const ur_expr *b, ur_span at);
// `operation` is NULL for a plain `=`. `part` is the compiler's, from just after the target.
const ur_expr *ur_assign(ur_compiler *c, const ur_expr *target, ur_part part,
                         const ur_operator *operation, const ur_expr *value, ur_span at);
const ur_expr *ur_increment(ur_compiler *c, const ur_expr *target, const ur_token *sign,
                            bool gives_old, ur_span at);

// calls.c
typedef struct {
  const ur_expr *arguments[UR_MAX_ARGUMENTS];
  uint32_t count;
  const char *name;
  ur_span name_span, span;
} ur_call;

// At the opening parenthesis. `start` is the first token of the name that `query` asks for.
const ur_expr *ur_parse_call(ur_compiler *c, const ur_token *start, ur_query query);
const ur_expr *ur_call_function(ur_compiler *c, const ur_function *function, const ur_call *call);

// builtins.c
const ur_expr *ur_call_builtin(ur_compiler *c, const ur_call *call); // NULL for no such name.
void ur_offer_builtins(ur_compiler *c, ur_suggestion *suggestion);

// left_out.c
bool ur_refuse_left_out(ur_compiler *c, const char *word, ur_span at); // False for other words.
const ur_expr *ur_refuse_pointer(ur_compiler *c, ur_span at);

// specifiers.c
typedef struct {
  const ur_type *type; // NULL for `var` and `auto`.
  ur_storage storage;  // STATE, PARAM, or else GLOBAL.
  bool is_const, is_static, is_typedef;
} ur_specifiers;

// The type that the name at *token stands for, which it then passes; else NULL.
const ur_type *ur_named_type(ur_compiler *c, const ur_token **token);
bool ur_starts_type(ur_compiler *c, const ur_token *token);
const ur_token *ur_skip_modifiers(const ur_compiler *c, const ur_token *token);
ur_specifiers ur_parse_specifiers(ur_compiler *c);
const ur_type *ur_parse_dimensions(ur_compiler *c, const ur_type *element);
const ur_type *ur_parse_declarator(ur_compiler *c, const ur_type *base, const ur_token **name);
const ur_type *ur_parse_type(ur_compiler *c);

// definitions.c
const ur_type *ur_parse_tagged_type(ur_compiler *c);
void ur_define_type(ur_compiler *c, const ur_token *name, const ur_type *type);

// initialisers.c
typedef struct {
  uint32_t offset;
  const ur_expr *value; // A scalar or a struct, of the type that lies there.
  const ur_expr *given; // The same, before it was converted.
} ur_entry;

typedef struct {
  const ur_type *type; // With every length known.
  UR_LIST(ur_entry) entries;
} ur_initialiser;

// The caller frees the entries. `type` may be NULL, or leave lengths open.
ur_initialiser ur_parse_initialiser(ur_compiler *c, const ur_type *type);
bool ur_is_known(const ur_initialiser *initialiser);
// Only for an initialiser that is known.
void ur_set_initial_values(ur_compiler *c, ur_variable_info *variable, const ur_initialiser *from);
// An array or struct must hold zeroes beforehand.
void ur_store_entries(ur_compiler *c, ur_sequence *out, const ur_variable *variable,
                      const ur_initialiser *from);
// An array or struct written within an expression.
const ur_expr *ur_parse_compound(ur_compiler *c, const ur_type *type);

// variables.c
void ur_parse_declaration(ur_compiler *c, ur_sequence *out);
const ur_variable *ur_declare_local(ur_compiler *c, const ur_token *name, const ur_type *type);

// statements.c
bool ur_starts_declaration(ur_compiler *c);
void ur_return(ur_compiler *c, ur_sequence *out, const ur_expr *value, ur_span at); // Or NULL.
void ur_parse_statement(ur_compiler *c, ur_sequence *out);
void ur_parse_block(ur_compiler *c, ur_sequence *out);

// loops.c, switch.c and goto.c. `label` may be NULL.
void ur_parse_loop(ur_compiler *c, ur_sequence *out, const ur_name *label);
void ur_parse_switch(ur_compiler *c, ur_sequence *out);
void ur_lower_gotos(ur_compiler *c, ur_body *body);

// functions.c
void ur_announce_function(ur_compiler *c, const ur_token *start, const ur_token *name);
void ur_declare_function(ur_compiler *c, ur_function_info *info); // Parses its signature, once.
void ur_define_function(ur_compiler *c, ur_function_info *info);

// file.c
void ur_parse_file(ur_compiler *c);

// modules.c
void ur_load_root(ur_compiler *c, const char *model);
void ur_compile_root(ur_compiler *c, const ur_source *source);
void ur_parse_use(ur_compiler *c);
const char *ur_resolve_path(ur_compiler *c, const ur_token *quoted); // From the current file.
const ur_source *ur_read_source(ur_compiler *c, const char *path, ur_span at);

// tables.c
bool ur_starts_table(const ur_token *token);
// Adds the entries of `table("FILE")`, and gives `type` with its open lengths filled in.
const ur_type *ur_parse_table(ur_compiler *c, ur_initialiser *out, const ur_type *type);
// At the opening parenthesis of a call. NULL unless it is of `table_x`, `table_y` or `table`.
const ur_expr *ur_parse_table_origin(ur_compiler *c, const ur_token *name);

// effects.c: these refuse recursion, trees that are too deep, and writes to what is read-only.
void ur_analyse_functions(ur_compiler *c);
void ur_analyse_expression(ur_compiler *c, const ur_expr *expr);

// layout.c
void ur_name_variables(ur_compiler *c);
void ur_place_variables(ur_compiler *c); // Those that have no address yet.

#endif
