#include "sweep/emit/prelude.h"

#include "base/list.h"

#define AS_ROW(name, cost, latency, c, x86, neon) {#name, c, x86, neon},
static const struct { const char *name, *c, *x86, *neon; } primitives[] = {UR_PRIMITIVES(AS_ROW)};

// No header is included, because <immintrin.h> alone takes longer to compile than a kernel. Inline
// assembly, unlike the builtins, reads the same in GCC and Clang and at every width.
static const char types[] =
    "typedef unsigned long long u64;\n"
    "#define VECTOR(type,name,words) typedef type name __attribute__((vector_size(4*(words))));\n"
    "VECTOR(unsigned,U,N) VECTOR(int,I,N) VECTOR(float,F,N) VECTOR(float,HALF_F,N/2)\n"
    "VECTOR(u64,Q,N) VECTOR(long long,L,N) VECTOR(double,D,N)\n"
    "#define INLINE static inline __attribute__((always_inline))\n"
    "#define SPLAT(x) ((U)((Q){0}+(x)))\n"
    "#define LESSER(T,a,b,yes,no) ({U m=(U)((T)a<(T)b);(m&yes)|(~m&no);})\n"
    "#define EACH(T,f,a) ({T r=(T)a;for(int i=0;i<sizeof r/sizeof r[0];i++)"
    "r[i]=__builtin_##f(r[i]);r;})\n"
    "#ifdef __clang__\n"
    "#define SHUFFLE(a,b,order) __builtin_shufflevector(a,b,order)\n"
    "#define OR_MEMORY \"v\"\n"
    "#else\n"
    "#define SHUFFLE(a,b,order) __builtin_shuffle(a,b,(U){order})\n"
    "#define OR_MEMORY \"vm\"\n"
    "#endif\n";

static const char targets[] =
    "#if N==4&&defined __AVX__||N==8&&defined __AVX2__||N==16&&defined __AVX512DQ__\n"
    "#define X86\n"
    "#define X1(op,a) ({U r;__asm__(op \" %1,%0\":\"=v\"(r):\"v\"(a));r;})\n"
    "#define X2(op,a,b) ({U r;__asm__(op \" %2,%1,%0\":\"=v\"(r):\"v\"(a),OR_MEMORY(b));r;})\n"
    "#if N==16\n"
    "#define ROUND(op,a) X1(\"vrndscale\" op,a)\n"
    "#define ROTATE(op,T,bits,a,k) X1(op \" $\" #k \",\",a)\n"
    "#define BLEND_BY(a,b,c) (a&b)|(~a&c)\n"
    "#define ANY(a) __builtin_ia32_cvtd2mask512((I)(a))\n"
    "#else\n"
    "#define ROUND(op,a) X1(\"vround\" op,a)\n"
    "#define ROTATE(op,T,bits,a,k) (T)a<<k|(T)a>>(bits-k)\n"
    "#define BLEND_BY(a,b,c) "
    "({U r;__asm__(\"vblendvps %1,%2,%3,%0\":\"=x\"(r):\"x\"(a),\"x\"(b),\"x\"(c));r;})\n"
    "#if N==8\n"
    "#define ANY(a) __builtin_ia32_movmskps256((F)(a))\n"
    "#endif\n"
    "#endif\n"
    "#elif N==4&&defined __aarch64__\n"
    "#define NEON\n"
    "#define N1(op,as,a) ({U r;__asm__(op \" %0.\" as \",%1.\" as:\"=w\"(r):\"w\"(a));r;})\n"
    "#define N2(op,a,b) ({U r;__asm__(op \" %0.4s,%1.4s,%2.4s\":\"=w\"(r):\"w\"(a),\"w\"(b));r;})\n"
    "#define WIDE_PRODUCT(op,a,b) ({U r;__asm__(op \" %0.2d,%1.2s,%2.2s\":\"=w\"(r):"
    "\"w\"(N2(\"uzp1\",a,a)),\"w\"(N2(\"uzp1\",b,b)));r;})\n"
    "#endif\n"
    "#if N==4&&defined __SSE__\n"
    "#define ANY(a) __builtin_ia32_movmskps((F)(a))\n"
    "#elif !defined ANY\n"
    "#define ANY(a) ({Q m=(Q)(a);u64 r=m[0]|m[1];for(int i=2;i<N/2;i++)r|=m[i];r;})\n"
    "#endif\n";

static const char helpers[] =
    "typedef union{U all;HALF_F half[2];}halves;\n"
    "INLINE D widen(U a,int k){halves h={SHUFFLE(a,a,EVENS_FIRST)};"
    "return __builtin_convertvector(h.half[k],D);}\n"
    "INLINE U narrow(U a,U b){halves h;h.half[0]=__builtin_convertvector((D)a,HALF_F);"
    "h.half[1]=__builtin_convertvector((D)b,HALF_F);return SHUFFLE(h.all,h.all,ZIPPED);}\n"
    "INLINE U gather(const u64*table,U at){return(U){GATHERED};}\n"
    "INLINE U pick(const U*from){unsigned r[N];for(int i=0;i<N;i++)r[i]=from[1+from[0][i]][i];"
    "U all;__builtin_memcpy(&all,r,4*N);return all;}\n"
    "INLINE void store(u64*to,U even,U odd){U a=SHUFFLE(even,odd,FIRST_PAIRS);"
    "U b=SHUFFLE(even,odd,LAST_PAIRS);"
    "__builtin_memcpy(to,&a,4*N);__builtin_memcpy(to+N/2,&b,4*N);}\n"
    "INLINE void store_bytes(char*to,U a){\n"
    "#if defined X86&&N==8\n"
    "U lows=X2(\"vpshufb\",a,(U){0}+0x0c080400);\n"
    "__asm__(\"vextracti128 $1,%1,%x0;vpunpckldq %x0,%x1,%x0\":\"=&x\"(a):\"x\"(lows));\n"
    "u64 b=((Q)a)[0];\n"
    "#else\n"
    "typedef unsigned char B __attribute__((vector_size(N)));B b=__builtin_convertvector(a,B);\n"
    "#endif\n"
    "__builtin_memcpy(to,&b,N);}\n";

// Packing goes by eight lanes at a time, at any width. `orders` has, for each mask, a byte for each
// lane that it keeps.
static const char packing[] =
    "#if N>=8\n"
    "VECTOR(unsigned,E,8) VECTOR(float,EF,8)\n"
    "#define EIGHT(a,i) ((union{U all;E part[N/8];}){a}).part[i]\n"
    "#ifdef __AVX2__\n"
    "#define BITS(a) __builtin_ia32_movmskps256((EF)a)\n"
    "#define ORDER(bytes) ({E r;__asm__(\"vpmovzxbd %1,%0\":\"=x\"(r):\"m\"(bytes));r;})\n"
    "#define PERMUTE(a,by) ({E r;__asm__(\"vpermd %1,%2,%0\":\"=x\"(r):\"x\"(a),\"x\"(by));r;})\n"
    "#else\n"
    "#define BITS(a) ({unsigned r=0;for(int i=0;i<8;i++)r|=a[i]>>31<<i;r;})\n"
    "#define ORDER(bytes) ({E r;for(int i=0;i<8;i++)r[i]=bytes>>8*i&7;r;})\n"
    "#define PERMUTE(a,by) ({E r;for(int i=0;i<8;i++)r[i]=a[by[i]];r;})\n"
    "#endif\n"
    "#define SAME(a,b) a\n"
    "#define LOWS(a,b) SHUFFLE(a,(SHUFFLE(b,b,EVENS_TWICE)),ALTERNATE)\n"
    "#define HIGHS(a,b) SHUFFLE((SHUFFLE(a,a,ODDS_TWICE)),b,ALTERNATE)\n"
    "#define UNPACK(a,b) {U low=a,high=b;a=LOWS(low,high);b=HIGHS(low,high);}\n"
    "#define PACK(queue,a,i) {E all=EIGHT(a,i),packed=PERMUTE(all,order);"
    "__builtin_memcpy((char*)queue+4*waiting,&packed,32);}\n"
    "#endif\n";

// Shuffles: which of two registers' 2n words goes to word i.
static unsigned in_order(unsigned i, unsigned n) { return i % n; }
static unsigned alternate(unsigned i, unsigned n) { return i + i % 2 * n; }
static unsigned evens_twice(unsigned i, unsigned n) { return i % n & ~1U; }
static unsigned odds_twice(unsigned i, unsigned n) { return i % n | 1; }
static unsigned evens_first(unsigned i, unsigned n) { return 2 * i % n + 2 * i / n; }
static unsigned zipped(unsigned i, unsigned n) { return i / 2 + i % 2 * (n / 2); }
static unsigned first_pairs(unsigned i, unsigned n) { return i / 4 * 2 + i % 2 + i / 2 % 2 * n; }
static unsigned last_pairs(unsigned i, unsigned n) { return first_pairs(i, n) + n / 2; }

// Of bytes, four to a word, within each 16.
static unsigned words_0_and_2(unsigned i, unsigned n) {
  return 0x05040100 + i % n / 2 % 2 * 0x08080808;
}

static void print_lists(ur_buf *out, unsigned lanes) {
  static const struct {
    const char *name;
    unsigned (*source)(unsigned i, unsigned n);
  } shuffles[] = {
      {"IN_ORDER", in_order},       {"ALTERNATE", alternate},     {"EVENS_TWICE", evens_twice},
      {"ODDS_TWICE", odds_twice},   {"EVENS_FIRST", evens_first}, {"ZIPPED", zipped},
      {"FIRST_PAIRS", first_pairs}, {"LAST_PAIRS", last_pairs},   {"WORDS_0_AND_2", words_0_and_2}};
  for (size_t s = 0; s < UR_COUNT_OF(shuffles); s++) {
    ur_buf_printf(out, "#define %s ", shuffles[s].name);
    for (unsigned i = 0; i < lanes; i++)
      ur_buf_printf(out, "%u%c", shuffles[s].source(i, lanes), i + 1 < lanes ? ',' : '\n');
  }
  ur_buf_puts(out, "#define GATHERED ");
  for (unsigned i = 0; i < lanes; i++)
    ur_buf_printf(out, "table[at[%u]]%c", i, i + 1 < lanes ? ',' : '\n');
}

static void print_macros(ur_buf *out, const char *condition, unsigned target) {
  ur_buf_printf(out, "%s\n", condition);
  for (size_t i = 0; i < UR_COUNT_OF(primitives); i++) {
    const char *own = target == 0 ? primitives[i].x86 : target == 1 ? primitives[i].neon : "";
    ur_buf_printf(out, "#define %s(a,b,c,k) (U)(%s)\n", primitives[i].name,
                  *own ? own : primitives[i].c);
  }
}

void ur_prelude_print(ur_buf *out, unsigned lanes) {
  ur_buf_printf(out, "#define N %u\n%s%s", lanes, types, targets);
  print_lists(out, lanes);
  ur_buf_puts(out, helpers);
  ur_buf_puts(out, packing);
  print_macros(out, "#if defined X86", 0);
  print_macros(out, "#elif defined NEON", 1);
  print_macros(out, "#else", 2);
  ur_buf_puts(out, "#endif\n");
}

const char *ur_primitive_name(ur_primitive primitive) { return primitives[primitive].name; }
