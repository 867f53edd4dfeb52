// Drops `__attribute__((...))` and `__declspec(...)`, which may stand almost anywhere.
#include "lang/compiler.h"

static const struct {
  const char *words, *hint;
} meaningful[] = {
    {"mode __mode__ ", "write a type of that width, such as `int8_t`"},
    {"vector_size __vector_size__ ext_vector_type ", "use an array, and a loop"},
    {"constructor __constructor__ ", "drop it, and call the function from seed()"},
    {"cleanup __cleanup__ ", "call the function where the variable's scope ends"},
};

// attribute = "__attribute__" "(" "(" (NAME arguments? ","?)* ")" ")"
static void inspect(ur_compiler *c, const ur_token *open) {
  if (!ur_is(open + 1, "("))
    return;
  for (const ur_token *word = open + 2; word < open + open->reach; word = ur_after(word)) {
    if (ur_among(word, "packed __packed__ "))
      ur_warn(c, word->span, "drop it; give an enum its type, as in `enum E : u8`",
              "'packed' is ignored: sizeof counts padding, and an enum is not narrowed");
    for (size_t i = 0; i < UR_COUNT_OF(meaningful); i++)
      if (ur_among(word, meaningful[i].words))
        ur_refuse(c, word->span, meaningful[i].hint, "the attribute '%s' is not supported",
                  word->name->text);
  }
}

bool ur_drop_attributes(ur_compiler *c, ur_tokens *tokens) {
  size_t count = tokens->count, kept = 0;
  for (size_t i = 0; i < count; i++) {
    const ur_token *token = &tokens->items[i];
    if (ur_among(token, "__attribute__ __attribute __declspec ") && ur_is(token + 1, "(")) {
      inspect(c, token + 1);
      i += token[1].reach + 1;
    } else {
      tokens->items[kept++] = *token;
    }
  }
  tokens->count = kept;
  return kept < count;
}
