// Types as declarations and casts spell them.
#include "lang/parser.h"

const ur_type *ur_named_type(ur_compiler *c, const ur_token **token) {
  ur_query query = {.space = UR_SPACE_TYPE};
  const ur_token *name = ur_skip_qualifiers(c, *token, &query.inside);
  if (ur_is(name, "std") && ur_is(name + 1, "::"))
    name += 2;
  if (name->kind != UR_TOKEN_WORD)
    return NULL;
  query.name = name->name;
  const ur_symbol *symbol = ur_find(c, query);
  const ur_type *type = symbol ? symbol->type : query.inside ? NULL : ur_builtin_type(c, name);
  if (type)
    *token = name + 1;
  return type;
}

// decoration = "@" NAME arguments? | "[" ... "]"
static const ur_token *skip_decoration(const ur_compiler *c, const ur_token *token) {
  for (;;) {
    if (ur_is(token, "@") && token[1].kind == UR_TOKEN_WORD)
      token = ur_is(token + 2, "(") ? ur_after(token + 2) : token + 2;
    else if (ur_is(token, "[") && token[1].kind == UR_TOKEN_WORD && ur_in_csharp(c))
      token = ur_after(token);
    else
      return token;
  }
}

static bool is_modifier(const ur_token *token) {
  return ur_among(token, "const volatile typedef ") ||
         (token->name->word_class == UR_WORD_MODIFIER &&
          (token[1].kind == UR_TOKEN_WORD || ur_is(token + 1, "@")));
}

const ur_token *ur_skip_modifiers(const ur_compiler *c, const ur_token *token) {
  token = skip_decoration(c, token);
  while (token->name->word_class == UR_WORD_MODIFIER && is_modifier(token))
    token = skip_decoration(c, token + 1);
  return token;
}

static bool infers_type(const ur_token *token) {
  return ur_among(token, "var auto ") && token[1].kind == UR_TOKEN_WORD;
}

bool ur_starts_type(ur_compiler *c, const ur_token *token) {
  if (token->kind != UR_TOKEN_WORD)
    return false;
  if (token->name->word_class == UR_WORD_BASIC)
    return !ur_is(token + 1, ".");
  if (is_modifier(token) || infers_type(token) || ur_among(token, "struct enum union "))
    return true;
  // A variable may be called `byte` or `word`.
  const ur_symbol *value = ur_find(c, (ur_query){.name = token->name});
  if (value && !value->inside && !value->macro && token[1].kind != UR_TOKEN_WORD)
    return false;
  const ur_token *after = token;
  return ur_named_type(c, &after) && !ur_among(after, ". :: ( ");
}

typedef struct {
  unsigned longs, bits;
  bool is_seen, is_unsigned, has_sign;
  const ur_type *whole; // Of a word that takes no others.
} basic_words;

static void add_basic_word(ur_compiler *c, basic_words *words, const ur_token *word) {
  if (words->longs && ur_is(word, "double"))
    ur_refuse(c, word->span, "write double, and compare the results with the game's",
              "long double is not supported");
  if (words->whole || (words->is_seen && ur_among(word, "void float double ")))
    ur_error(c, word->span, "'%s' does not go with the type before it", word->name->text);
  words->is_seen = true;
  if (ur_is(word, "long")) {
    words->longs++;
  } else if (ur_among(word, "signed unsigned ")) {
    words->has_sign = true;
    words->is_unsigned = ur_is(word, "unsigned");
  } else if (ur_is(word, "void")) {
    words->whole = &ur_void_type;
  } else if (ur_among(word, "float double ")) {
    words->whole = ur_scalar_type(UR_FLOAT_TYPE(ur_is(word, "float") ? 32 : 64));
  } else if (ur_among(word, "char short ")) {
    words->bits = ur_is(word, "char") ? 8 : 16;
    if (words->bits == 8 && !ur_in_c(c) && !words->has_sign)
      words->whole = ur_char_type(c);
  } else if (!ur_is(word, "int")) {
    words->bits = (unsigned)strtoul(word->name->text + strlen("__int"), NULL, 10);
  }
}

static const ur_type *basic_type(const ur_compiler *c, basic_words words) {
  if (words.whole)
    return words.whole;
  if (!words.bits)
    words.bits = words.longs > 1 ? 64 : words.longs ? ur_long_bits(c) : ur_int_bits(c);
  return ur_scalar_type(words.is_unsigned ? UR_UINT_TYPE(words.bits) : UR_INT_TYPE(words.bits));
}

static bool is_mark(ur_compiler *c, const ur_token *token) {
  if (!ur_among(token, "state param ") || token[1].kind != UR_TOKEN_WORD)
    return false;
  return token[2].kind == UR_TOKEN_WORD ||
         !ur_find(c, (ur_query){.space = UR_SPACE_TYPE, .name = token->name});
}

static const ur_type *type_by_name(ur_compiler *c) {
  const ur_token *start = ur_peek(c);
  const ur_type *type = ur_named_type(c, &c->at.token);
  if (type)
    return type;
  ur_query query = {.space = UR_SPACE_TYPE};
  const ur_token *name = ur_skip_qualifiers(c, start, &query.inside);
  query.name = name->name;
  query.span = name->span;
  const ur_symbol *value = ur_find(c, (ur_query){.name = name->name});
  if (name->kind != UR_TOKEN_WORD || name->name->word_class == UR_WORD_RESERVED)
    ur_expected(c, "a declaration");
  else if (value && value->inside)
    ur_refuse(c, name->span, "use a struct for data, and `use FILE as NAME;` for a second instance",
              "'%s' is not a type: there are no objects", name->name->text);
  else if (!ur_find(c, query))
    ur_unknown_name(c, query);
  return ur_int_type(c);
}

// specifiers = (modifier | "state" | "param")* (BASIC+ | tagged-type | NAME | "var") dimensions
ur_specifiers ur_parse_specifiers(ur_compiler *c) {
  ur_specifiers result = {.storage = UR_STORAGE_GLOBAL};
  basic_words words = {0};
  while (!ur_failed(c)) {
    bool has_type = result.type || words.is_seen;
    if (!has_type || !ur_sees(c, "["))
      c->at.token = skip_decoration(c, c->at.token);
    const ur_token *token = ur_peek(c);
    if (is_modifier(token)) {
      result.is_const |= ur_among(token, "const final readonly constexpr ");
      result.is_static |= ur_is(token, "static");
      result.is_typedef |= ur_is(ur_next(c), "typedef");
    } else if (token->name->word_class == UR_WORD_BASIC && !result.type) {
      add_basic_word(c, &words, ur_next(c));
    } else if (has_type) {
      break;
    } else if (result.storage == UR_STORAGE_GLOBAL && is_mark(c, token)) {
      result.storage = ur_is(ur_next(c), "state") ? UR_STORAGE_STATE : UR_STORAGE_PARAM;
    } else if (infers_type(token)) {
      ur_next(c);
      return result;
    } else if (ur_among(token, "struct enum union ")) {
      result.type = ur_parse_tagged_type(c);
      if (!ur_in_c(c)) // What follows a definition there belongs to the next declaration.
        return result;
    } else {
      result.type = type_by_name(c);
    }
  }
  result.type = ur_parse_dimensions(c, result.type ? result.type : basic_type(c, words));
  return result;
}

static uint32_t dimension(ur_compiler *c) {
  if (ur_sees(c, "]") || ur_sees(c, ","))
    return 0;
  const ur_expr *length = ur_parse_conditional(c);
  if (!ur_require_integer(c, length))
    return 0;
  if (!ur_is_constant(length))
    ur_refuse(c, length->span, "there is no heap: use the greatest length that can occur",
              "an array's length must be a constant");
  else if (length->value == 0 || ur_is_negative(length))
    ur_error(c, length->span, "an array's length must be at least 1");
  return length->value > UR_MAX_CELLS ? UR_MAX_CELLS + 1 : (uint32_t)length->value;
}

// dimensions = ("[" conditional? ("," conditional?)* "]")*
const ur_type *ur_parse_dimensions(ur_compiler *c, const ur_type *element) {
  const ur_token *start = ur_peek(c);
  uint32_t lengths[UR_MAX_TYPE_DEPTH];
  unsigned count = 0;
  while (ur_accept(c, "[")) {
    do {
      if (count == UR_MAX_TYPE_DEPTH)
        return ur_error(c, start->span, "arrays are nested more than %d deep", UR_MAX_TYPE_DEPTH)
            ->type;
      lengths[count++] = dimension(c);
    } while (ur_accept(c, ","));
    ur_expect(c, "]");
  }
  while (count)
    element = ur_array_type(c, element, lengths[--count], ur_since(c, start));
  return element;
}

static void refuse_indirection(ur_compiler *c) {
  const ur_token *token = ur_peek(c);
  if (ur_among(token, "* & ") || (ur_is(token, "(") && ur_is(token + 1, "*")))
    ur_refuse_pointer(c, token->span);
}

// declarator = NAME dimensions
const ur_type *ur_parse_declarator(ur_compiler *c, const ur_type *base, const ur_token **name) {
  refuse_indirection(c);
  *name = ur_expect_name(c);
  return base ? ur_parse_dimensions(c, base) : NULL;
}

// type = specifiers
const ur_type *ur_parse_type(ur_compiler *c) {
  const ur_type *type = ur_parse_specifiers(c).type;
  refuse_indirection(c);
  return type ? type : ur_expected(c, "a type")->type;
}
