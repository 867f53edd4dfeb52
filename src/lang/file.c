// The top level of a file.
#include "lang/parser.h"

typedef enum { ITEM_IGNORED, ITEM_USE, ITEM_ENUM, ITEM_DECLARATION } item_kind;

typedef struct {
  item_kind kind;
  const ur_token *start;
} item;

typedef UR_LIST(item) item_list;

// dialect = "dialect" NAME ";"
static void find_dialect(ur_compiler *c) {
  static const char names[][7] = {"c", "c32", "c16", "java", "csharp"};
  bool is_found = false;
  for (const ur_token *token = ur_peek(c); token->kind != UR_TOKEN_END; token = ur_after(token)) {
    if (!ur_is(token, "dialect") || token[1].kind != UR_TOKEN_WORD ||
        (token != c->at.token && !ur_among(token - 1, "; } ")))
      continue;
    size_t index = 0;
    while (index < UR_COUNT_OF(names) && !ur_is(token + 1, names[index]))
      index++;
    if (index == UR_COUNT_OF(names))
      ur_refuse(c, token[1].span, "the dialects are c, c32, c16, java and csharp",
                "unknown dialect '%s'", token[1].name->text);
    else if (is_found)
      ur_error(c, token->span, "a file has only one dialect");
    else if (!ur_is(token + 2, ";"))
      ur_error(c, token[1].span, "expected ';' after '%s'", token[1].name->text);
    else
      c->at.module->dialect = (ur_dialect)index;
    is_found = true;
  }
}

// The name of the function that starts at `token`, if one does.
static const ur_token *function_name(const ur_token *token) {
  if (ur_is(token, "typedef"))
    return NULL;
  for (; token->kind != UR_TOKEN_END && !ur_among(token, "; = { } : "); token = ur_after(token)) {
    if (token->kind != UR_TOKEN_WORD || !ur_is(token + 1, "("))
      continue;
    return token->name->word_class == UR_WORD_BASIC ? NULL : token;
  }
  return NULL;
}

// Passes a function. A prototype says nothing that the definition does not.
static bool function(ur_compiler *c, const ur_token *start, const ur_token *keyword) {
  const ur_token *name = function_name(keyword);
  if (!name)
    return false;
  const ur_token *body = ur_after(name + 1);
  while (body->kind != UR_TOKEN_END && !ur_among(body, "; { } => "))
    body = ur_after(body);
  if (ur_is(body, ";") && (name == keyword || ur_among(keyword, "state param ")))
    return false;
  c->at.token = body;
  if (ur_among(body, "{ => "))
    ur_announce_function(c, start, name);
  if (ur_is(body, "{"))
    ur_skip(c);
  else if (ur_among(body, "; => "))
    ur_skip_past(c, ";");
  else
    ur_expected(c, "'{'");
  return true;
}

static void scan_items(ur_compiler *c, item_list *items, const ur_token *end);

// container = ("class" | "namespace") NAME ... ("{" item* "}" | ";") | "extern" STRING "{" item*
// "}"
static void container(ur_compiler *c, item_list *items, const ur_token *keyword) {
  c->at.token = keyword + 1;
  const ur_token *name = ur_next(c);
  if (ur_is(keyword, "class") && !ur_defined_here(c, UR_SPACE_VALUE, name->name))
    ur_define(c, name, (ur_symbol){.inside = c->at.module, .is_weak = true});
  while (ur_peek(c)->kind != UR_TOKEN_END && !ur_among(ur_peek(c), "{ ; } "))
    ur_skip(c);
  const ur_token *open = ur_peek(c);
  if (ur_accept(c, ";"))
    return;
  ur_expect(c, "{");
  scan_items(c, items, open + open->reach);
  ur_expect(c, "}");
}

static void skip_declaration(ur_compiler *c, const ur_token *keyword) {
  bool ends_at_brace = !ur_in_c(c) && ur_among(keyword, "enum struct ");
  while (ur_peek(c)->kind != UR_TOKEN_END && !ur_sees(c, "}") && !ur_accept(c, ";")) {
    bool is_brace = ur_sees(c, "{");
    ur_skip(c);
    if (is_brace && ends_at_brace)
      return;
  }
}

// item = dialect | use | container | function | declaration | ("import" | "package" | "using") ...
// ";"
static item_kind scan_item(ur_compiler *c, item_list *items) {
  const ur_token *start = ur_peek(c);
  const ur_token *keyword = ur_skip_modifiers(c, start);
  bool has_name = keyword[1].kind == UR_TOKEN_WORD;
  if (ur_accept(c, ";"))
    return ITEM_IGNORED;
  if (ur_among(start, "public private protected ") && ur_is(start + 1, ":")) {
    c->at.token += 2;
    return ITEM_IGNORED;
  }
  if (has_name && ur_among(start, "dialect import package using ")) {
    ur_skip_past(c, ";");
    return ITEM_IGNORED;
  }
  if (ur_is(start, "use") && (has_name || start[1].kind == UR_TOKEN_STRING)) {
    skip_declaration(c, keyword);
    return ITEM_USE;
  }
  if ((has_name && ur_among(keyword, "class namespace ")) ||
      (ur_is(keyword, "extern") && keyword[1].kind == UR_TOKEN_STRING && ur_is(keyword + 2, "{"))) {
    container(c, items, keyword);
    return ITEM_IGNORED;
  }
  if (ur_is(keyword, "static") && ur_is(keyword + 1, "{"))
    ur_refuse(c, keyword->span, "put its statements in a function, and call that from seed()",
              "static initialiser blocks are not supported");
  if (ur_is(keyword, "{"))
    ur_refuse(c, keyword->span, "put it in a function, and call that from seed()",
              "a block cannot stand outside a function");
  if (function(c, start, keyword))
    return ITEM_IGNORED;
  skip_declaration(c, keyword);
  // `extern int x;` only promises a definition.
  if (ur_is(start, "extern") && ur_in_c(c))
    return ITEM_IGNORED;
  return ur_is(keyword, "enum") && ur_in_java(c) ? ITEM_ENUM : ITEM_DECLARATION;
}

static void scan_items(ur_compiler *c, item_list *items, const ur_token *end) {
  while (ur_peek(c)->kind != UR_TOKEN_END && ur_peek(c) != end) {
    item found = {.start = ur_peek(c)};
    found.kind = scan_item(c, items);
    if (ur_peek(c) == found.start)
      ur_expected(c, "a declaration");
    if (found.kind != ITEM_IGNORED)
      UR_PUSH(c, items, found);
  }
}

// file = item*
void ur_parse_file(ur_compiler *c) {
  find_dialect(c);
  item_list items = {0};
  size_t first_function = c->functions.count;
  scan_items(c, &items, NULL);
  size_t end_function = c->functions.count;
  for (item_kind kind = ITEM_USE; kind <= ITEM_DECLARATION; kind++)
    for (size_t i = 0; i < items.count && !ur_failed(c); i++) {
      c->at.token = items.items[i].start;
      if (items.items[i].kind == kind && kind == ITEM_USE)
        ur_parse_use(c);
      else if (items.items[i].kind == kind)
        ur_parse_declaration(c, &c->setup);
    }
  for (size_t i = first_function; i < end_function; i++)
    ur_define_function(c, c->functions.items[i]);
  UR_LIST_FREE(&items);
}
