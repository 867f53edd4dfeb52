// The little of C's preprocessor that pasted code needs, and the matching of brackets.
#include "lang/scope.h"

enum { MAX_MACRO_DEPTH = 64, MAX_CONDITIONS = 64 };

typedef struct {
  ur_token name;
  size_t first, end; // Its tokens, in `bodies`.
  size_t exported;   // Where its expansion starts in the output.
  bool is_expanding;
} macro;

typedef struct {
  ur_span span;
  bool is_on, was_on;
} condition;

typedef struct {
  ur_compiler *c;
  ur_scanner scanner;
  ur_tokens *out;
  ur_tokens bodies;
  UR_LIST(macro) macros;
  condition conditions[MAX_CONDITIONS];
  unsigned condition_count;
  size_t work;
} reader;

// Tokens from a macro take the span of its use.
static void emit(reader *r, ur_token token, unsigned depth) {
  macro *m = token.name->macro ? &r->macros.items[token.name->macro - 1] : NULL;
  if (++r->work > UR_MAX_TOKENS) {
    ur_error(r->c, token.span, "the text passes the limit of %d tokens", UR_MAX_TOKENS);
  } else if (!m || m->is_expanding) {
    UR_PUSH(r->c, r->out, token);
  } else if (depth == MAX_MACRO_DEPTH) {
    ur_error(r->c, token.span, "macros are nested more than %d deep", MAX_MACRO_DEPTH);
  } else {
    m->is_expanding = true;
    for (size_t i = m->first; i < m->end && !ur_failed(r->c); i++) {
      ur_token inner = r->bodies.items[i];
      inner.span = token.span;
      emit(r, inner, depth + 1);
    }
    m->is_expanding = false;
  }
}

static void emit_end(reader *r, ur_span at) {
  ur_token end = r->c->end[0];
  end.span = at;
  for (int i = 0; i < UR_LOOKAHEAD; i++)
    UR_PUSH(r->c, r->out, end);
}

// define = "#" "define" NAME token*
static void define(reader *r) {
  macro m = {.name = ur_scan(&r->scanner), .first = r->bodies.count};
  ur_token token = ur_scan(&r->scanner);
  if (m.name.kind != UR_TOKEN_WORD)
    ur_error(r->c, m.name.span, "expected a name after #define");
  if (ur_is(&token, "(") && !token.is_spaced)
    ur_refuse(r->c, m.name.span, "write it as a function, with types for its arguments",
              "function-like macros are not supported");
  for (; token.kind != UR_TOKEN_END; token = ur_scan(&r->scanner))
    UR_PUSH(r->c, &r->bodies, token);
  m.end = r->bodies.count;
  if (!ur_failed(r->c) && UR_PUSH(r->c, &r->macros, m))
    m.name.name->macro = (uint32_t)r->macros.count;
}

// test = "!"? (NUMBER | NAME | "defined" NAME | "defined" "(" NAME ")")
static bool test(reader *r, const ur_token *directive) {
  bool asks_defined = ur_among(directive, "ifdef ifndef ");
  bool negated = ur_is(directive, "ifndef");
  ur_token token = ur_scan(&r->scanner);
  for (; ur_among(&token, "! defined ( "); token = ur_scan(&r->scanner)) {
    negated ^= ur_is(&token, "!");
    asks_defined |= ur_is(&token, "defined");
  }
  ur_token rest = ur_scan(&r->scanner);
  while (ur_is(&rest, ")"))
    rest = ur_scan(&r->scanner);
  const macro *m = token.name->macro ? &r->macros.items[token.name->macro - 1] : NULL;
  if (rest.kind == UR_TOKEN_END && token.kind == UR_TOKEN_WORD && (asks_defined || !m))
    return (m != NULL) != negated;
  if (m && m->end == m->first + 1)
    token = r->bodies.items[m->first];
  if (rest.kind != UR_TOKEN_END || !ur_among(&token, "0 1 "))
    ur_refuse(r->c, directive->span, "keep the branch that the game was built with",
              "#%s can test only 0, 1 or one macro", directive->name->text);
  return ur_is(&token, "1") != negated;
}

static bool is_on(const reader *r) {
  return r->condition_count == 0 || r->conditions[r->condition_count - 1].is_on;
}

static void open_condition(reader *r, const ur_token *directive) {
  bool outer_is_on = is_on(r);
  bool holds = outer_is_on && test(r, directive);
  if (r->condition_count == MAX_CONDITIONS)
    ur_error(r->c, directive->span, "#if is nested more than %d deep", MAX_CONDITIONS);
  else
    r->conditions[r->condition_count++] =
        (condition){directive->span, holds, holds || !outer_is_on};
}

static void continue_condition(reader *r, const ur_token *directive) {
  if (r->condition_count == 0) {
    ur_error(r->c, directive->span, "#%s has no #if", directive->name->text);
  } else if (ur_is(directive, "endif")) {
    r->condition_count--;
  } else {
    condition *top = &r->conditions[r->condition_count - 1];
    top->is_on = !top->was_on && (ur_is(directive, "else") || test(r, directive));
    top->was_on |= top->is_on;
  }
}

static void directive(reader *r) {
  ur_scanner *s = &r->scanner;
  s->in_directive = true;
  ur_token word = ur_scan(s);
  if (ur_among(&word, "if ifdef ifndef "))
    open_condition(r, &word);
  else if (ur_among(&word, "elif else endif "))
    continue_condition(r, &word);
  else if (is_on(r) && ur_is(&word, "define"))
    define(r);
  else if (is_on(r) && ur_is(&word, "undef"))
    ur_scan(s).name->macro = 0;
  else if (is_on(r) && !ur_among(&word, "include pragma region endregion line nullable "))
    ur_refuse(r->c, word.span, "a comment starts with //", "unknown directive '#%s'",
              word.name->text);
  while (s->at < s->end && s->source->text[s->at] != '\n')
    s->at++;
  s->in_directive = false;
  s->is_skipping = !is_on(r);
}

// Sets `reach` up to the next END token, and gives the first bracket that is wrong, if any.
static const ur_token *match_brackets(ur_compiler *c, ur_token *token) {
  ur_token *open[UR_MAX_BRACKETS];
  unsigned depth = 0;
  for (; token->kind != UR_TOKEN_END; token++) {
    char sign = token->name->text[0];
    if (sign == '(' || sign == '[' || sign == '{') {
      if (depth == UR_MAX_BRACKETS) {
        ur_error(c, token->span, "brackets are nested more than %d deep", UR_MAX_BRACKETS);
        return NULL;
      }
      open[depth++] = token;
    } else if (sign == ')' || sign == ']' || sign == '}') {
      if (depth == 0)
        return token;
      ur_token *opening = open[--depth];
      if (opening->name->text[0] != (sign == ')' ? '(' : sign - 2))
        return ur_is(opening, "{") ? token : opening;
      opening->reach = (uint32_t)(token - opening);
    }
  }
  return depth ? open[depth - 1] : NULL;
}

// Lets other files, and expressions, use the macros as constants.
static void export_macros(reader *r) {
  for (size_t i = 0; i < r->macros.count && !ur_failed(r->c); i++) {
    macro *m = &r->macros.items[i];
    if (m->name.name->macro != i + 1 || m->first == m->end)
      continue;
    m->exported = r->out->count;
    emit(r, m->name, 0);
    emit_end(r, m->name.span);
  }
  for (size_t i = 0; i < r->macros.count && !ur_failed(r->c); i++) {
    const macro *m = &r->macros.items[i];
    ur_token *expansion = r->out->items + m->exported;
    if (m->exported && !match_brackets(r->c, expansion))
      ur_define(r->c, &m->name, (ur_symbol){.macro = expansion, .is_weak = true});
  }
}

void ur_tokenize(ur_compiler *c, ur_tokens *tokens, ur_span span, bool has_directives) {
  reader r = {
      c, {c, span.source, span.offset, span.offset + span.length, false, false}, .out = tokens};
  ur_token token = ur_scan(&r.scanner);
  for (; token.kind != UR_TOKEN_END; token = ur_scan(&r.scanner)) {
    if (has_directives && ur_is(&token, "#"))
      directive(&r);
    else if (is_on(&r))
      emit(&r, token, 0);
  }
  if (r.condition_count)
    ur_error(c, r.conditions[r.condition_count - 1].span, "this has no #endif");
  emit_end(&r, token.span);
  const ur_token *wrong = ur_failed(c) ? NULL : match_brackets(c, tokens->items);
  if (wrong)
    ur_error(c, wrong->span, "this '%s' %s", wrong->name->text,
             ur_among(wrong, "( [ { ") ? "is never closed" : "closes nothing");
  if (!ur_failed(c) && ur_drop_attributes(c, tokens))
    match_brackets(c, tokens->items);
  export_macros(&r);
  for (size_t i = 0; i < r.macros.count; i++)
    r.macros.items[i].name.name->macro = 0;
  UR_LIST_FREE(&r.bodies);
  UR_LIST_FREE(&r.macros);
}
