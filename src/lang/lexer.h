// Turns source text into tokens.
#ifndef UR_LANG_LEXER_H
#define UR_LANG_LEXER_H

#include <string.h>

#include "base/diag.h"
#include "base/list.h"

typedef struct ur_compiler ur_compiler;

typedef enum { UR_SPACE_VALUE, UR_SPACE_FUNCTION, UR_SPACE_TYPE } ur_space;

typedef enum {
  UR_WORD_PLAIN,
  UR_WORD_RESERVED,
  UR_WORD_BASIC,    // Part of a C type: `unsigned`, `long`.
  UR_WORD_MODIFIER, // A keyword only in front of another word: `static`, `final`.
} ur_word_class;

// Each spelling is stored once, so names compare by address.
typedef struct {
  const char *text;
  uint32_t length, hash;
  ur_word_class word_class;
  uint32_t macro; // While a file is read: its macro of this name, from 1.
  struct ur_symbol *locals[UR_SPACE_TYPE + 1];
} ur_name;

typedef enum {
  UR_TOKEN_END,
  UR_TOKEN_WORD,
  UR_TOKEN_NUMBER,
  UR_TOKEN_STRING,
  UR_TOKEN_CHARACTER,
  UR_TOKEN_SIGN,
} ur_token_kind;

typedef struct {
  ur_name *name; // The spelling, with its quotes if it has any.
  ur_span span;
  uint32_t reach; // For an opening bracket: how many tokens on it closes.
  uint8_t kind;   // A ur_token_kind.
  bool is_spaced; // White space comes before it.
} ur_token;

typedef UR_LIST(ur_token) ur_tokens;

// A list of tokens ends in this many END tokens, so that looking ahead needs no test.
enum { UR_LOOKAHEAD = 4 };

typedef struct {
  ur_compiler *compiler;
  const ur_source *source;
  uint32_t at, end;
  bool in_directive; // The line's end is the end.
  bool is_skipping;  // Under a false #if, where any text may stand.
} ur_scanner;

static inline bool ur_is(const ur_token *token, const char *text) {
  return token->name->text[0] == text[0] && strcmp(token->name->text, text) == 0;
}

// The token after this one, or after its closing bracket.
static inline const ur_token *ur_after(const ur_token *token) { return token + token->reach + 1; }

// Whether the text is one of `words`, which has a space after each.
bool ur_listed(const char *text, const char *words);
static inline bool ur_among(const ur_token *token, const char *words) {
  return ur_listed(token->name->text, words);
}

void ur_names_init(ur_compiler *c);
ur_name *ur_intern(ur_compiler *c, const char *text, size_t length);

ur_token ur_scan(ur_scanner *scanner);

// Brackets must be matched beforehand, and again if this gives true: it has dropped some tokens.
bool ur_drop_attributes(ur_compiler *c, ur_tokens *tokens);

// Appends the tokens under `span`, with directives obeyed and brackets matched. Macros that remain
// at the end become names of the current module, so `tokens` must last as long as that does.
void ur_tokenize(ur_compiler *c, ur_tokens *tokens, ur_span span, bool has_directives);

#endif
