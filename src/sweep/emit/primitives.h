// The instructions that kernels are made of. Each gives one vector register.
#ifndef UR_SWEEP_EMIT_PRIMITIVES_H
#define UR_SWEEP_EMIT_PRIMITIVES_H

// Columns: name, cost in simple operations, latency in cycles, meaning in C, and where compilers
// would not find the instruction, the same for x86 and for NEON. The operands are a, b and c, and k
// is the immediate. U, I and F view a register as unsigned, signed and float lanes of 32 bits; Q, L
// and D as lanes of 64. The other macros are in prelude.c.
// clang-format off
#define UR_PRIMITIVES(X)                                                                           \
  X(AND,     1, 1, "a&b", "", "")                                                                  \
  X(AND_NOT, 1, 1, "a&~b", "", "")                                                                 \
  X(OR,      1, 1, "a|b", "", "")                                                                  \
  X(XOR,     1, 1, "a^b", "", "")                                                                  \
  X(NOT,     1, 1, "~a", "", "")                                                                   \
  X(SELECT,  2, 2, "(a&b)|(~a&c)", "BLEND_BY(a,b,c)", "")                                          \
  X(ADD32,   1, 1, "a+b", "", "")                                                                  \
  X(ADD64,   1, 1, "(Q)a+(Q)b", "", "")                                                            \
  X(SUB32,   1, 1, "a-b", "", "")                                                                  \
  X(SUB64,   1, 1, "(Q)a-(Q)b", "", "")                                                            \
  X(MUL32,   2, 6, "a*b", "", "")                                                                  \
  X(MUL64,   3, 12, "(Q)a*(Q)b", "", "")                                                           \
  /* These three read the low half of each 64-bit lane. */                                         \
  X(MUL_LOW, 1, 4, "((Q)a&0xffffffff)*((Q)b&0xffffffff)", "X2(\"vpmuludq\",a,b)",                  \
                   "WIDE_PRODUCT(\"umull\",a,b)")                                                  \
  X(MUL_LOW_SIGNED, 1, 4, "((L)((Q)a<<32)>>32)*((L)((Q)b<<32)>>32)", "X2(\"vpmuldq\",a,b)",        \
                          "WIDE_PRODUCT(\"smull\",a,b)")                                           \
  X(EXTEND_SIGN, 1, 4, "(L)((Q)a<<32)>>32", "X2(\"vpmuldq\",a,(U){0}+1)", "")                      \
  /* In bits 32 to 47 of a 64-bit lane, a0 * b2 + a2 * b3, by 16-bit words; b0 and b1 are 0. */    \
  X(CROSS48, 2, 5, "(((Q)a&0xffff)*((Q)b>>32&0xffff)+((Q)a>>32&0xffff)*((Q)b>>48))<<32",           \
                   "X2(\"vpmaddwd\",X2(\"vpshufb\",a,((U){WORDS_0_AND_2})),b)", "")                \
  X(SHL32,   1, 1, "a<<k", "", "")                                                                 \
  X(SHL64,   1, 1, "(Q)a<<k", "", "")                                                              \
  X(SHR32,   1, 1, "a>>k", "", "")                                                                 \
  X(SHR64,   1, 1, "(Q)a>>k", "", "")                                                              \
  X(SAR32,   1, 1, "(I)a>>k", "", "")                                                              \
  X(SAR64,   3, 3, "(L)a>>k", "", "")                                                              \
  X(ROTL32,  3, 2, "a<<k|a>>(32-k)", "ROTATE(\"vprold\",U,32,a,k)", "")                            \
  X(ROTL64,  3, 2, "(Q)a<<k|(Q)a>>(64-k)", "ROTATE(\"vprolq\",Q,64,a,k)", "")                      \
  X(SHL32_BY, 1, 1, "a<<b", "", "")                                                                \
  X(SHL64_BY, 1, 1, "(Q)a<<(Q)b", "", "")                                                          \
  X(SHR32_BY, 1, 1, "a>>b", "", "")                                                                \
  X(SHR64_BY, 1, 1, "(Q)a>>(Q)b", "", "")                                                          \
  X(SAR32_BY, 1, 1, "(I)a>>(I)b", "", "")                                                          \
  X(SAR64_BY, 4, 4, "(L)a>>(L)b", "", "")                                                          \
  X(EQ32,    1, 1, "a==b", "", "")                                                                 \
  X(EQ64,    1, 1, "(Q)a==(Q)b", "", "")                                                           \
  X(LESS32,  1, 1, "(I)a<(I)b", "", "")                                                            \
  X(LESS64,  1, 3, "(L)a<(L)b", "", "")                                                            \
  X(BELOW32, 2, 2, "a<b", "", "")                                                                  \
  X(BELOW64, 2, 4, "(Q)a<(Q)b", "", "")                                                            \
  X(MIN32,   1, 1, "LESSER(I,a,b,a,b)", "X2(\"vpminsd\",a,b)", "N2(\"smin\",a,b)")                 \
  X(MAX32,   1, 1, "LESSER(I,a,b,b,a)", "X2(\"vpmaxsd\",a,b)", "N2(\"smax\",a,b)")                 \
  X(UMIN32,  1, 1, "LESSER(U,a,b,a,b)", "X2(\"vpminud\",a,b)", "N2(\"umin\",a,b)")                 \
  X(UMAX32,  1, 1, "LESSER(U,a,b,b,a)", "X2(\"vpmaxud\",a,b)", "N2(\"umax\",a,b)")                 \
  /* Even lanes from a, odd ones from b. */                                                        \
  X(BLEND,   1, 1, "SHUFFLE(a,b,ALTERNATE)", "", "")                                               \
  X(TWICE_EVEN, 1, 1, "SHUFFLE(a,a,EVENS_TWICE)", "", "")                                          \
  X(TWICE_ODD, 1, 1, "SHUFFLE(a,a,ODDS_TWICE)", "", "")                                            \
  X(FADD32,  1, 4, "(F)a+(F)b", "", "")                                                            \
  X(FADD64,  1, 4, "(D)a+(D)b", "", "")                                                            \
  X(FSUB32,  1, 4, "(F)a-(F)b", "", "")                                                            \
  X(FSUB64,  1, 4, "(D)a-(D)b", "", "")                                                            \
  X(FMUL32,  1, 4, "(F)a*(F)b", "", "")                                                            \
  X(FMUL64,  1, 4, "(D)a*(D)b", "", "")                                                            \
  X(FDIV32,  12, 11, "(F)a/(F)b", "", "")                                                          \
  X(FDIV64,  16, 14, "(D)a/(D)b", "", "")                                                          \
  X(FEQ32,   1, 3, "(F)a==(F)b", "", "")                                                           \
  X(FEQ64,   1, 3, "(D)a==(D)b", "", "")                                                           \
  X(FLT32,   1, 3, "(F)a<(F)b", "", "")                                                            \
  X(FLT64,   1, 3, "(D)a<(D)b", "", "")                                                            \
  X(FLE32,   1, 3, "(F)a<=(F)b", "", "")                                                           \
  X(FLE64,   1, 3, "(D)a<=(D)b", "", "")                                                           \
  X(SQRT32,  16, 14, "EACH(F,sqrtf,a)", "X1(\"vsqrtps\",a)", "N1(\"fsqrt\",\"4s\",a)")             \
  X(SQRT64,  26, 20, "EACH(D,sqrt,a)", "X1(\"vsqrtpd\",a)", "N1(\"fsqrt\",\"2d\",a)")              \
  X(RINT32,  2, 6, "EACH(F,rintf,a)", "ROUND(\"ps $8,\",a)", "N1(\"frintn\",\"4s\",a)")            \
  X(RINT64,  2, 6, "EACH(D,rint,a)", "ROUND(\"pd $8,\",a)", "N1(\"frintn\",\"2d\",a)")             \
  X(FLOOR32, 2, 6, "EACH(F,floorf,a)", "ROUND(\"ps $9,\",a)", "N1(\"frintm\",\"4s\",a)")           \
  X(FLOOR64, 2, 6, "EACH(D,floor,a)", "ROUND(\"pd $9,\",a)", "N1(\"frintm\",\"2d\",a)")            \
  X(CEIL32,  2, 6, "EACH(F,ceilf,a)", "ROUND(\"ps $10,\",a)", "N1(\"frintp\",\"4s\",a)")           \
  X(CEIL64,  2, 6, "EACH(D,ceil,a)", "ROUND(\"pd $10,\",a)", "N1(\"frintp\",\"2d\",a)")            \
  X(TRUNC32, 2, 6, "EACH(F,truncf,a)", "ROUND(\"ps $11,\",a)", "N1(\"frintz\",\"4s\",a)")          \
  X(TRUNC64, 2, 6, "EACH(D,trunc,a)", "ROUND(\"pd $11,\",a)", "N1(\"frintz\",\"2d\",a)")           \
  X(INT_TO_FLOAT, 1, 4, "__builtin_convertvector((I)a,F)", "", "")                                 \
  X(FLOAT_TO_INT, 1, 4, "__builtin_convertvector((F)a,I)", "", "")                                 \
  /* The even floats as doubles, or the odd ones if k is 1; and back from both. */                 \
  X(WIDEN,   4, 8, "widen(a,k)", "", "")                                                           \
  X(NARROW,  6, 10, "narrow(a,b)", "", "")                                                         \
  /* The low half of pool[k + a]. */                                                               \
  X(GATHER,  24, 20, "gather(pool+k,a)", "", "")
// clang-format on

#define UR_PRIMITIVE_AS_ENUM(name, cost, latency, c, x86, neon) UR_DO_##name,
typedef enum {
  UR_PRIMITIVES(UR_PRIMITIVE_AS_ENUM)
  // The rest are not plain expressions; the printer knows each.
  UR_DO_CONSTANT, // The immediate, in each 64-bit lane.
  UR_DO_INPUT,    // The register of the call's inputs that the immediate numbers.
  UR_DO_PICK,     // In each lane, that lane of the operand that the first counts to among the rest.
  UR_DO_CALL,     // ur_lanes_call, with the immediate as its request.
  UR_DO_ACTIVE,   // The mask of the lanes that are still in a loop.
  UR_DO_CARRIED,  // A register of a loop's variable, as a turn begins.
  // Operands: ACTIVE, the masks `entered` and `again`, then CARRIED, initial and next for each
  // register. The immediate is the loop's number.
  UR_DO_LOOP,
  UR_DO_RESULT, // After the LOOP that is its operand, the CARRIED that the immediate names.
} ur_primitive;

// Where a primitive comes in both widths, the 64-bit one follows the 32-bit one.
static inline ur_primitive ur_of_width(ur_primitive narrow, unsigned bits) {
  return (ur_primitive)(narrow + (bits > 32));
}

#endif
