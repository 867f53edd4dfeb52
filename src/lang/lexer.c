#include "lang/compiler.h"

static uint32_t hash_text(const char *text, size_t length) {
  uint32_t hash = 2166136261U; // FNV-1a.
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)text[i]) * 16777619U;
  return hash ^ hash >> 15;
}

static size_t hash_of_name(const void *name) { return ((const ur_name *)name)->hash; }

ur_name *ur_intern(ur_compiler *c, const char *text, size_t length) {
  ur_table *table = &c->names;
  if (!ur_table_reserve(c, table, hash_of_name))
    return &c->no_name;
  uint32_t hash = hash_text(text, length);
  size_t slot = hash & (table->capacity - 1);
  for (; table->slots[slot]; slot = (slot + 1) & (table->capacity - 1)) {
    ur_name *name = table->slots[slot];
    if (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0)
      return name;
  }
  ur_name *name = ur_allocate(c, 1, sizeof *name + length + 1);
  if (!name)
    return &c->no_name;
  *name =
      (ur_name){.text = memcpy(name + 1, text, length), .length = (uint32_t)length, .hash = hash};
  table->slots[slot] = name;
  table->count++;
  return name;
}

bool ur_listed(const char *text, const char *words) {
  if (!text[0])
    return false;
  for (const char *word = words; (word = strchr(word, text[0])); word++) {
    if (word != words && word[-1] != ' ')
      continue;
    size_t length = 1;
    while (word[length] != ' ' && word[length] == text[length])
      length++;
    if (word[length] == ' ' && !text[length])
      return true;
  }
  return false;
}

static void classify(ur_compiler *c, ur_word_class word_class, const char *words) {
  for (const char *end; (end = strchr(words, ' ')); words = end + 1)
    ur_intern(c, words, (size_t)(end - words))->word_class = word_class;
}

void ur_names_init(ur_compiler *c) {
  classify(c, UR_WORD_RESERVED,
           "if else while do for switch case default break continue return goto sizeof struct "
           "enum union typedef const volatile true false ");
  classify(c, UR_WORD_BASIC,
           "void char short int long signed unsigned float double __int8 __int16 __int32 __int64 "
           "__int128 ");
  classify(c, UR_WORD_MODIFIER,
           "static final readonly constexpr extern register inline __inline __inline__ "
           "__forceinline public private protected internal virtual override sealed abstract "
           "partial unsafe synchronized strictfp transient _Noreturn __noreturn __cdecl _cdecl "
           "__cdecl16near __cdecl16far __stdcall __stdcall16far __fastcall __thiscall __pascal "
           "__usercall __vectorcall __regparm1 __regparm2 __regparm3 __far __near far near pascal "
           "cdecl WINAPI CALLBACK ");
}

static char look(const ur_scanner *s, uint32_t ahead) {
  return (char)(s->at + ahead < s->end ? s->source->text[s->at + ahead] : '\0');
}

static bool starts_word(char c) {
  return ur_is_letter(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static void skip_block_comment(ur_scanner *s) {
  ur_span opening = {s->source, s->at, 2};
  for (s->at += 2; s->at < s->end; s->at++)
    if (look(s, 0) == '*' && look(s, 1) == '/') {
      s->at += 2;
      return;
    }
  ur_error(s->compiler, opening, "this comment is never closed");
}

static void skip_space(ur_scanner *s) {
  for (;;) {
    char first = look(s, 0);
    if (first == '\n' && s->in_directive)
      return;
    if (first == ' ' || (first >= '\t' && first <= '\r')) {
      s->at++;
    } else if (first == '\\' && look(s, 1) == '\n') {
      s->at += 2;
    } else if (first == '/' && look(s, 1) == '/') {
      const char *text = s->source->text, *end = memchr(text + s->at, '\n', s->end - s->at);
      s->at = end ? (uint32_t)(end - text) : s->end;
    } else if (first == '/' && look(s, 1) == '*') {
      skip_block_comment(s);
    } else {
      return;
    }
  }
}

// Takes all that could belong to a number, and leaves its meaning to the dialect.
static void scan_number(ur_scanner *s) {
  char exponent = look(s, 0) == '0' && (look(s, 1) | 32) == 'x' ? 'p' : 'e';
  for (;; s->at++) {
    char next = look(s, 0);
    char after = look(s, 1);
    if ((next | 32) == exponent && (after == '+' || after == '-'))
      s->at++;
    else if (!(ur_is_digit(next) || starts_word(next) || (next == '.' && after != '.') ||
               (next == '\'' && (ur_is_digit(after) || starts_word(after)))))
      return;
  }
}

static void scan_quoted(ur_scanner *s) {
  ur_span opening = {s->source, s->at, 1};
  char quote = look(s, 0);
  for (s->at++; look(s, 0) && look(s, 0) != '\n'; s->at++) {
    if (look(s, 0) == quote) {
      s->at++;
      return;
    }
    if (look(s, 0) == '\\' && look(s, 1))
      s->at++;
  }
  if (!s->is_skipping)
    ur_error(s->compiler, opening, "this quote is never closed");
}

static uint32_t sign_length(const ur_scanner *s) {
  static const char signs[][5] = {
      ">>>=", ">>>", "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
      "--",   "+=",  "-=",  "*=",  "/=",  "%=", "&=", "|=", "^=", "->", "=>", "..", "::"};
  char first = look(s, 0);
  switch (first) { // The commonest, which start no longer sign.
  case '(':
  case ')':
  case '{':
  case '}':
  case ',':
  case ';': return 1;
  default: break;
  }
  for (size_t i = 0; i < UR_COUNT_OF(signs); i++) {
    if (signs[i][0] != first)
      continue;
    uint32_t length = 1;
    while (signs[i][length] && signs[i][length] == look(s, length))
      length++;
    if (!signs[i][length])
      return length;
  }
  if (!s->is_skipping && (!first || !strchr("()[]{};,.+-*/%&|^~!<>=?:#@", first)))
    ur_error(s->compiler, (ur_span){s->source, s->at, 1},
             "this character (code %d) has no meaning here", first);
  return 1;
}

static ur_token_kind scan_spelling(ur_scanner *s) {
  char first = look(s, 0);
  if (s->at >= s->end || first == '\n')
    return UR_TOKEN_END;
  if (ur_is_digit(first) || (first == '.' && ur_is_digit(look(s, 1)))) {
    scan_number(s);
    return UR_TOKEN_NUMBER;
  }
  if (first == '"' || first == '\'') {
    scan_quoted(s);
    return first == '"' ? UR_TOKEN_STRING : UR_TOKEN_CHARACTER;
  }
  if (!starts_word(first)) {
    s->at += sign_length(s);
    return UR_TOKEN_SIGN;
  }
  while (starts_word(look(s, 0)) || ur_is_digit(look(s, 0)))
    s->at++;
  return UR_TOKEN_WORD;
}

ur_token ur_scan(ur_scanner *scanner) {
  uint32_t previous = scanner->at;
  skip_space(scanner);
  uint32_t start = scanner->at;
  ur_token token = {.kind = (uint8_t)scan_spelling(scanner), .is_spaced = start != previous};
  token.span = (ur_span){scanner->source, start, scanner->at - start};
  token.name = ur_intern(scanner->compiler, scanner->source->text + start, token.span.length);
  if (token.kind == UR_TOKEN_END)
    token.span.offset = previous;
  return ur_failed(scanner->compiler) ? scanner->compiler->end[0] : token;
}
