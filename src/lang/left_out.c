// What the language leaves out, and what to write in its place.
#include "lang/parser.h"

static const struct {
  const char *words, *message, *hint;
} left_out[] = {
    {"malloc calloc realloc free alloca new delete NULL null nullptr ", "there is no heap",
     "use a fixed array, such as `int a[64];`, or a struct"},
    {"union ", "unions are not supported",
     "use shifts and masks, or a bit cast such as `*(float *)&x`"},
    {"try catch finally ", "exceptions cannot be caught", "test the condition with `if`"},
    {"checked ", "arithmetic always wraps", "drop it, or state the claim with assert()"},
    {"printf fprintf puts putchar scanf System.out.println System.out.print System.out.printf "
     "Console.WriteLine Console.Write std.cout ",
     "a model has no input or output", "return the value, or keep it in a global"},
    {"memcpy memmove memset System.arraycopy Arrays.fill Array.Copy Array.Clear ",
     "there are no functions on raw memory", "write a loop over the elements"},
    {"Random Math.random ", "there are no objects",
     "bring in a generator, as in `use java as random;`, and call `random.nextInt(6)`"},
    {"List ArrayList Map HashMap Dictionary vector std.vector ", "there are no collections",
     "use a fixed array and a count"},
    {"template interface ", "templates and interfaces are not supported",
     "write plain functions, which may be overloaded"},
    {"asm __asm __asm__ ", "assembly is not supported", "write what it computes in C"},
    {"ref out ", "arguments are passed by value", "return the value, or pass an array"},
    {"decimal ", "decimal is not supported", "use double, or an integer of cents"},
    {"float10 longdouble __float80 unkbyte10 _TBYTE ", "there is no 80-bit x87 float",
     "write double; it rounds sooner, so compare the results with the game's"},
    {"float2 float16 _Float16 __float128 _Float128 ", "floats have 32 or 64 bits",
     "write float or double, and compare the results with the game's"},
    {"ROUND ", "Ghidra writes it whatever the processor's rounding mode is",
     "write rint for x86's default, where halves go to even, or trunc if the game sets that mode"},
    {"undefined3 undefined5 undefined6 undefined7 uint3 int3 ",
     "integers have 8, 16, 32, 64 or 128 bits", "use the next wider type, and a mask"},
    {"__m64 __m128 __m128i __m128d __m256 __m256i __m256d ", "there are no vector types",
     "use an array, and a loop"},
    {"BigInteger ", "integers have at most 128 bits", "use i128 or u128"},
    {"static_cast reinterpret_cast const_cast dynamic_cast ", "casts are written as in C",
     "write `(int)x`, or a bit cast such as `*(float *)&x`"},
    {"typeof __typeof__ decltype ", "types are named outright", "write the type, or `auto`"},
    {"static_assert _Static_assert ", "claims are tested as the model runs",
     "drop it, or write assert() in a function"},
    {"record instanceof ", "there are no objects", "use a struct, with an enum for its kind"},
    {"and or not ", "operators are written as in C", "write &&, || or !"},
};

bool ur_refuse_left_out(ur_compiler *c, const char *word, ur_span at) {
  for (size_t i = 0; i < UR_COUNT_OF(left_out); i++)
    if (ur_listed(word, left_out[i].words)) {
      ur_refuse(c, at, left_out[i].hint, "'%s' is left out: %s", word, left_out[i].message);
      return true;
    }
  return false;
}

const ur_expr *ur_refuse_pointer(ur_compiler *c, ur_span at) {
  return ur_refuse(c, at,
                   "use the variable itself, or an array and an index; an argument `int a[]` is "
                   "passed by reference",
                   "pointers are not supported");
}
