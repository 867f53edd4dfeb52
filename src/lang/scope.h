// What names stand for: in blocks, in files, and through `use`.
#ifndef UR_LANG_SCOPE_H
#define UR_LANG_SCOPE_H

#include "lang/compiler.h"

// One of the six meanings is set.
typedef struct ur_symbol {
  ur_name *name;
  ur_space space;
  ur_span span;
  const ur_variable *variable;
  const ur_expr *constant;     // An enumerator.
  const ur_token *macro;       // Its expansion, up to an END token.
  ur_module *inside;           // An instance or a class: where `name.x` is looked up.
  const ur_type *type;         // In UR_SPACE_TYPE.
  ur_function_info *overloads; // In UR_SPACE_FUNCTION.
  // An enumerator of Java or C#, which may share its name. It gives way to any other meaning.
  bool is_weak, is_ambiguous;

  ur_module *module;
  const ur_body *body; // Of a local.
  unsigned scope;
  struct ur_symbol *hidden, *older;
} ur_symbol;

// Adds a name to the innermost block, or outside a function to the current module.
void ur_define(ur_compiler *c, const ur_token *name, ur_symbol meaning);

// What the innermost block or the module itself already means by the name, or NULL.
ur_symbol *ur_defined_here(ur_compiler *c, ur_space space, const ur_name *name);

void ur_open_scope(ur_compiler *c);
void ur_close_scope(ur_compiler *c);

typedef bool ur_symbol_test(ur_compiler *c, const ur_symbol *symbol, const void *context);

typedef struct {
  ur_space space;
  const ur_name *name;
  const ur_module *inside; // NULL for the current block and module.
  ur_span span;            // If it has a source, a name with two meanings is an error here.
  ur_symbol_test *test;    // If not NULL, symbols that fail it are passed over.
  const void *context;
} ur_query;

// NULL when there is no such name, or no one meaning.
const ur_symbol *ur_find(ur_compiler *c, ur_query query);

// Passes the `cards.` and `this.` in front of a name. *inside stays NULL if there are none.
const ur_token *ur_skip_qualifiers(ur_compiler *c, const ur_token *token, const ur_module **inside);

// Reports that `query` found nothing, and suggests the nearest name.
const ur_expr *ur_unknown_name(ur_compiler *c, ur_query query);

#endif
