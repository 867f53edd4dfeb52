#include "lang/compiler.h"

#include <stdio.h>

static void describe(ur_diag *diag, ur_span at, const char *hint, const char *format,
                     va_list arguments) {
  char message[sizeof diag->message];
  vsnprintf(message, sizeof message, format, arguments);
  ur_diag_set(diag, at, "%s", message);
  if (hint)
    ur_diag_hint(diag, "%s", hint);
}

static const ur_expr *fail(ur_compiler *c, ur_span at, const char *hint, const char *format,
                           va_list arguments) {
  if (!ur_failed(c)) {
    c->status = UR_ERR_INPUT;
    describe(c->diag, at, hint, format, arguments);
  }
  return &c->no_expr;
}

const ur_expr *ur_error(ur_compiler *c, ur_span at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const ur_expr *stand_in = fail(c, at, NULL, format, arguments);
  va_end(arguments);
  return stand_in;
}

const ur_expr *ur_refuse(ur_compiler *c, ur_span at, const char *hint, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const ur_expr *stand_in = fail(c, at, hint, format, arguments);
  va_end(arguments);
  return stand_in;
}

const ur_expr *ur_expected(ur_compiler *c, const char *what) {
  const ur_token *found = ur_peek(c);
  if (found->kind == UR_TOKEN_END)
    return ur_error(c, found->span, "expected %s, but the text ends here", what);
  return ur_error(c, found->span, "expected %s before '%.60s'", what, found->name->text);
}

void ur_warn(ur_compiler *c, ur_span at, const char *hint, const char *format, ...) {
  if (ur_failed(c) || !c->host || !c->host->warn ||
      (c->at.module->is_library && ur_in_model(c, at)))
    return;
  ur_diag warning;
  va_list arguments;
  va_start(arguments, format);
  describe(&warning, at, hint, format, arguments);
  va_end(arguments);
  ur_host_warn(c->host, &warning);
}

bool ur_have(ur_compiler *c, bool has_memory) {
  if (!has_memory && !ur_failed(c))
    c->status = ur_fail_memory(c->diag);
  return has_memory;
}

void *ur_allocate(ur_compiler *c, size_t count, size_t size) {
  if (c->arena.total > c->arena_limit) {
    ur_error(c, ur_peek(c)->span, "compiling this passes the limit of %d MB",
             UR_MAX_COMPILE_BYTES >> 20);
    return NULL;
  }
  void *memory = ur_arena_array(&c->arena, count, size);
  ur_have(c, memory != NULL);
  return memory;
}

void *ur_keep(ur_compiler *c, const void *from, size_t size) {
  void *copy = ur_allocate(c, 1, size);
  return copy && size ? memcpy(copy, from, size) : copy;
}

const char *ur_format(ur_compiler *c, const char *format, ...) {
  ur_buf buf = {0};
  va_list arguments;
  va_start(arguments, format);
  ur_buf_vprintf(&buf, format, arguments);
  va_end(arguments);
  const char *text =
      ur_have(c, !buf.failed) && buf.text ? ur_keep(c, buf.text, buf.length + 1) : "";
  ur_buf_free(&buf);
  return text ? text : "";
}

bool ur_enter(ur_compiler *c) {
  if (c->depth >= UR_MAX_PARSE_DEPTH)
    ur_too_deep(c, ur_peek(c)->span);
  if (ur_failed(c))
    return false;
  c->depth++;
  return true;
}

void ur_too_deep(ur_compiler *c, ur_span at) {
  ur_refuse(
      c, at, "chains of operators, `else if` and calls nest too; split it up, or use a table",
      "this is nested too deeply: the limits are %d levels of syntax, and %d through all calls",
      UR_MAX_PARSE_DEPTH, UR_MAX_TREE_DEPTH);
}

bool ur_table_reserve(ur_compiler *c, ur_table *table, size_t (*hash_of)(const void *item)) {
  if (table->count < table->capacity / 2)
    return true;
  size_t capacity = table->capacity ? table->capacity * 2 : 512;
  void **slots = ur_allocate(c, capacity, sizeof *slots);
  if (!slots)
    return false;
  for (size_t i = 0; i < table->capacity; i++) {
    if (!table->slots[i])
      continue;
    size_t slot = hash_of(table->slots[i]) & (capacity - 1);
    while (slots[slot])
      slot = (slot + 1) & (capacity - 1);
    slots[slot] = table->slots[i];
  }
  table->slots = slots;
  table->capacity = capacity;
  return true;
}

void ur_expect(ur_compiler *c, const char *text) {
  if (ur_accept(c, text) || ur_failed(c))
    return;
  // A missing semicolon belongs to the line that lacks it, not to the next one.
  if (text[0] == ';')
    ur_error(c, c->at.token[-1].span, "expected ';' after '%.60s'", c->at.token[-1].name->text);
  else
    ur_expected(c, ur_format(c, "'%s'", text));
}

const ur_token *ur_expect_name(ur_compiler *c) {
  const ur_token *token = ur_peek(c);
  ur_word_class word_class = token->name->word_class;
  if (token->kind != UR_TOKEN_WORD || word_class == UR_WORD_RESERVED || word_class == UR_WORD_BASIC)
    ur_expected(c, "a name");
  return ur_next(c);
}

bool ur_before(ur_compiler *c, const char *closer) {
  if (ur_peek(c)->kind != UR_TOKEN_END)
    return !ur_accept(c, closer);
  ur_expect(c, closer);
  return false;
}

void ur_skip(ur_compiler *c) { c->at.token += ur_next(c)->reach; }

void ur_skip_past(ur_compiler *c, const char *text) {
  while (ur_before(c, text))
    ur_skip(c);
}

ur_span ur_since(const ur_compiler *c, const ur_token *start) {
  ur_span span = start->span;
  if (ur_failed(c) || c->at.token <= start)
    return span;
  ur_span last = c->at.token[-1].span;
  if (last.offset >= span.offset)
    span.length = last.offset + last.length - span.offset;
  return span;
}
