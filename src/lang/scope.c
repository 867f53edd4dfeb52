#include "lang/scope.h"

#include "base/suggest.h"
#include "lang/parser.h"

static size_t hash_key(const ur_module *module, ur_space space, const ur_name *name) {
  return name->hash + (module->index * 4 + space) * (size_t)0x9E3779B1;
}

static size_t hash_of_symbol(const void *item) {
  const ur_symbol *symbol = item;
  return hash_key(symbol->module, symbol->space, symbol->name);
}

static void **slot_for(ur_compiler *c, const ur_module *module, ur_space space,
                       const ur_name *name) {
  size_t mask = c->symbols.capacity - 1;
  for (size_t slot = hash_key(module, space, name) & mask;; slot = (slot + 1) & mask) {
    const ur_symbol *symbol = c->symbols.slots[slot];
    if (!symbol || (symbol->name == name && symbol->module == module && symbol->space == space))
      return &c->symbols.slots[slot];
  }
}

static ur_symbol *in_module(ur_compiler *c, const ur_module *module, ur_space space,
                            const ur_name *name) {
  return c->symbols.capacity ? *slot_for(c, module, space, name) : NULL;
}

static ur_symbol *in_body(ur_compiler *c, ur_space space, const ur_name *name) {
  ur_symbol *symbol = name->locals[space];
  return symbol && symbol->body == c->at.body ? symbol : NULL;
}

ur_symbol *ur_defined_here(ur_compiler *c, ur_space space, const ur_name *name) {
  if (!c->at.body)
    return in_module(c, c->at.module, space, name);
  ur_symbol *symbol = in_body(c, space, name);
  return symbol && symbol->scope == c->scope ? symbol : NULL;
}

static void insert(ur_compiler *c, ur_symbol *symbol) {
  if (symbol->body) {
    symbol->hidden = symbol->name->locals[symbol->space];
    symbol->name->locals[symbol->space] = symbol;
    symbol->older = c->newest_local;
    c->newest_local = symbol;
  } else if (ur_table_reserve(c, &c->symbols, hash_of_symbol)) {
    *slot_for(c, symbol->module, symbol->space, symbol->name) = symbol;
    c->symbols.count++;
  }
}

void ur_define(ur_compiler *c, const ur_token *name, ur_symbol meaning) {
  if (ur_failed(c))
    return;
  ur_symbol *earlier = ur_defined_here(c, meaning.space, name->name);
  if (earlier && meaning.is_weak) {
    earlier->is_ambiguous = earlier->is_weak;
    return;
  }
  if (earlier && !earlier->is_weak) {
    ur_error(c, name->span, "'%s' is already defined, on line %u", name->name->text,
             ur_span_line(earlier->span));
    return;
  }
  meaning.name = name->name;
  meaning.span = name->span;
  meaning.module = c->at.module;
  meaning.body = c->at.body;
  meaning.scope = c->scope;
  ur_symbol *symbol = ur_keep(c, &meaning, sizeof meaning);
  if (symbol)
    insert(c, symbol);
}

void ur_open_scope(ur_compiler *c) { c->scope++; }

void ur_close_scope(ur_compiler *c) {
  for (; c->newest_local && c->newest_local->scope == c->scope;
       c->newest_local = c->newest_local->older)
    c->newest_local->name->locals[c->newest_local->space] = c->newest_local->hidden;
  c->scope--;
}

static bool brings_in(const ur_module *module, const ur_module *other) {
  return module->sees >> other->index & 1;
}

static const ur_symbol *passing(ur_compiler *c, const ur_module *module, const ur_query *query) {
  const ur_symbol *symbol = in_module(c, module, query->space, query->name);
  return symbol && (!query->test || query->test(c, symbol, query->context)) ? symbol : NULL;
}

// Of the files that `module` brings in, one hides another that it brings in itself.
static const ur_symbol *find_brought_in(ur_compiler *c, const ur_module *module,
                                        const ur_query *query) {
  uint64_t defining = 0;
  uint64_t hidden = 0;
  for (uint64_t rest = module->sees; rest; rest &= rest - 1) {
    const ur_module *used = c->modules[ur_trailing_zeros(rest)];
    if (passing(c, used, query)) {
      defining |= UINT64_C(1) << used->index;
      hidden |= used->sees;
    }
  }
  defining &= ~hidden;
  if (!defining)
    return NULL;
  const ur_module *first = c->modules[ur_trailing_zeros(defining)];
  const ur_module *last = c->modules[ur_bit_length(defining) - 1];
  // Files often repeat one typedef, and that is no conflict.
  const ur_symbol *symbol = in_module(c, first, query->space, query->name);
  if (first == last ||
      (symbol->type && symbol->type == in_module(c, last, query->space, query->name)->type))
    return symbol;
  if (query->span.source)
    ur_refuse(c, query->span, "bring one of them in under a name: `use FILE as NAME;`",
              "'%s' is ambiguous: both %s and %s define it", query->name->text, first->source->name,
              last->source->name);
  return NULL;
}

const ur_symbol *ur_find(ur_compiler *c, ur_query query) {
  const ur_module *module = query.inside ? query.inside : c->at.module;
  const ur_symbol *symbol = query.inside ? NULL : in_body(c, query.space, query.name);
  if (!symbol)
    symbol = passing(c, module, &query);
  return symbol ? symbol : find_brought_in(c, module, &query);
}

const ur_token *ur_skip_qualifiers(ur_compiler *c, const ur_token *token,
                                   const ur_module **inside) {
  for (; token->kind == UR_TOKEN_WORD && ur_is(token + 1, "."); token += 2) {
    const ur_symbol *symbol = ur_find(c, (ur_query){.name = token->name, .inside = *inside});
    if (symbol && symbol->inside)
      *inside = symbol->inside;
    else if (!symbol && !*inside && ur_is(token, "this"))
      *inside = c->at.module;
    else
      break;
  }
  return token;
}

static void offer_names(ur_compiler *c, const ur_query *query, ur_suggestion *suggestion) {
  const ur_module *module = query->inside ? query->inside : c->at.module;
  for (const ur_symbol *local = c->newest_local; local && !query->inside; local = local->older)
    if (local->space == query->space)
      ur_suggest_offer(suggestion, local->name->text);
  for (size_t i = 0; i < c->symbols.capacity; i++) {
    const ur_symbol *symbol = c->symbols.slots[i];
    if (symbol && symbol->space == query->space &&
        (symbol->module == module || brings_in(module, symbol->module)))
      ur_suggest_offer(suggestion, symbol->name->text);
  }
  if (query->inside)
    return;
  if (query->space == UR_SPACE_FUNCTION)
    ur_offer_builtins(c, suggestion);
  if (query->space == UR_SPACE_TYPE)
    ur_offer_types(suggestion);
}

// Says so if the name exists, but not as it was used.
static const char *other_meaning(ur_compiler *c, const ur_query *query) {
  const char *name = query->name->text;
  ur_query other = {.name = query->name, .inside = query->inside};
  other.space = query->space == UR_SPACE_VALUE ? UR_SPACE_FUNCTION : UR_SPACE_VALUE;
  if (ur_find(c, other))
    return other.space == UR_SPACE_FUNCTION
               ? ur_format(c, "'%s' is a function; call it: %s(...)", name, name)
               : ur_format(c, "'%s' names a value here", name);
  for (unsigned i = 0; i < c->module_count; i++) {
    const ur_module *module = c->modules[i];
    if (module->instance[0] && module != c->at.module &&
        in_module(c, module, query->space, query->name))
      return ur_format(c, "did you mean '%s%s'?", module->instance, name);
  }
  return NULL;
}

const ur_expr *ur_unknown_name(ur_compiler *c, ur_query query) {
  static const char kinds[][9] = {"name", "function", "type"};
  if (ur_failed(c) || ur_refuse_left_out(c, query.name->text, query.span))
    return &c->no_expr;
  const char *hint = other_meaning(c, &query);
  ur_refuse(c, query.span, hint, "unknown %s '%.*s'", kinds[query.space], UR_QUOTED(query.span));
  if (!hint) {
    ur_suggestion suggestion = {.typed = query.name->text};
    offer_names(c, &query, &suggestion);
    ur_suggest_hint(&suggestion, c->diag);
  }
  return &c->no_expr;
}
