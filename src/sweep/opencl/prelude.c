#include "sweep/opencl/prelude.h"

// OpenCL C fuses a multiply and an add unless it is told not to.
static const char types[] = "#pragma OPENCL FP_CONTRACT OFF\n"
                            "typedef uint u32;\n"
                            "typedef ulong u64;\n"
                            "typedef ulong2 u128;\n" // The low half first.
                            "typedef float f32;\n";

// Unlike C, OpenCL C defines >> on a negative number.
static const char words[] =
    "#define WORD(N,U,S) \\\n"
    "static U small_u##N(uint a){return a;} \\\n"
    "static U add_u##N(U a,U b){return a+b;} \\\n"
    "static U sub_u##N(U a,U b){return a-b;} \\\n"
    "static U mul_u##N(U a,U b){return a*b;} \\\n"
    "static U div_u##N(U a,U b){return b?a/b:0;} \\\n"
    "static U rem_u##N(U a,U b){return b?a%b:0;} \\\n"
    "static U shl_u##N(U a,U b){return a<<(b&(N-1));} \\\n"
    "static U shr_u##N(U a,U b){return a>>(b&(N-1));} \\\n"
    "static U shr_i##N(U a,U b){return as_##U(as_##S(a)>>(int)(b&(N-1)));} \\\n"
    "static U rotl_u##N(U a,U b){return rotate(a,b&(N-1));} \\\n"
    "static U popcount_u##N(U a){return popcount(a);} \\\n"
    "static U clz_u##N(U a){return clz(a);} \\\n"
    "static u32 eq_u##N(U a,U b){return a==b;} \\\n"
    "static u32 lt_u##N(U a,U b){return a<b;} \\\n"
    "static u32 lt_i##N(U a,U b){return as_##S(a)<as_##S(b);}\n"
    "WORD(32,uint,int)\n"
    "WORD(64,ulong,long)\n"
    "static u32 extend(u32 a,u32 bits){return shr_i32(a<<(32-bits),32-bits);}\n"
    "static u32 rotl_within(u32 a,u32 b,u32 bits){b&=bits-1;return a<<b|a>>(bits-b);}\n"
    "static u64 u64_of_u32(u32 a){return a;}\n"
    "static u64 u64_of_i32(u32 a){return as_ulong((long)as_int(a));}\n"
    "static u128 u128_of_u64(u64 a){return (u128)(a,0UL);}\n"
    "static u128 u128_of_i64(u64 a){return (u128)(a,shr_i64(a,63));}\n";

static const char pairs[] =
    "static u128 small_u128(uint a){return u128_of_u64(a);}\n"
    "static u32 eq_u128(u128 a,u128 b){return (a.x==b.x)&(a.y==b.y);}\n"
    "static u32 lt_u128(u128 a,u128 b){return a.y==b.y?a.x<b.x:a.y<b.y;}\n"
    "static u32 lt_i128(u128 a,u128 b){return a.y==b.y?a.x<b.x:as_long(a.y)<as_long(b.y);}\n"
    "static u128 add_u128(u128 a,u128 b){return (u128)(a.x+b.x,a.y+b.y+(u64)(a.x+b.x<a.x));}\n"
    "static u128 sub_u128(u128 a,u128 b){return (u128)(a.x-b.x,a.y-b.y-(u64)(a.x<b.x));}\n"
    "static u128 mul_u128(u128 a,u128 b){return (u128)(a.x*b.x,mul_hi(a.x,b.x)+a.x*b.y+a.y*b.x);}\n"
    "static u128 shl_u128(u128 a,u128 b){u64 n=b.x&63;\n"
    " return b.x&64?(u128)(0UL,a.x<<n):(u128)(a.x<<n,a.y<<n|a.x>>1>>(63-n));}\n"
    "static u128 shr_u128(u128 a,u128 b){u64 n=b.x&63;\n"
    " return b.x&64?(u128)(a.y>>n,0UL):(u128)(a.x>>n|a.y<<1<<(63-n),a.y>>n);}\n"
    "static u128 shr_i128(u128 a,u128 b){u128 sign=(u128)(shr_i64(a.y,63));\n"
    " return shr_u128(a^sign,b)^sign;}\n"
    "static u128 rotl_u128(u128 a,u128 b){return shl_u128(a,b)|shr_u128(a,u128_of_u64(0-b.x));}\n"
    "static u128 popcount_u128(u128 a){return u128_of_u64(popcount(a.x)+popcount(a.y));}\n"
    "static u128 clz_u128(u128 a){return u128_of_u64(a.y?clz(a.y):64+clz(a.x));}\n"
    "static u128 div_u128(u128 a,u128 b){\n"
    " if(!(a.y|b.y)||!(b.x|b.y))return u128_of_u64(div_u64(a.x,b.x));\n"
    " u128 quotient=small_u128(0);\n"
    " for(int by=(int)clz_u128(b).x-(int)clz_u128(a).x;by>=0;by--){\n"
    "  u128 part=shl_u128(b,small_u128((uint)by));\n"
    "  quotient=add_u128(quotient,quotient);\n"
    "  if(!lt_u128(a,part)){a=sub_u128(a,part);quotient.x|=1;}}\n"
    " return quotient;}\n"
    "static u128 rem_u128(u128 a,u128 b){return "
    "b.x|b.y?sub_u128(a,mul_u128(div_u128(a,b),b)):b;}\n";

static const char integers[] =
    "#define INTEGER(N,U) \\\n"
    "static U and_u##N(U a,U b){return a&b;} \\\n"
    "static U or_u##N(U a,U b){return a|b;} \\\n"
    "static U xor_u##N(U a,U b){return a^b;} \\\n"
    "static U not_u##N(U a){return ~a;} \\\n"
    "static U neg_u##N(U a){return sub_u##N(small_u##N(0),a);} \\\n"
    "static U rotr_u##N(U a,U b){return rotl_u##N(a,neg_u##N(b));} \\\n"
    "static U ctz_u##N(U a){return popcount_u##N(~a&sub_u##N(a,small_u##N(1)));} \\\n"
    "static U min_u##N(U a,U b){return lt_u##N(a,b)?a:b;} \\\n"
    "static U min_i##N(U a,U b){return lt_i##N(a,b)?a:b;} \\\n"
    "static U max_u##N(U a,U b){return lt_u##N(a,b)?b:a;} \\\n"
    "static U max_i##N(U a,U b){return lt_i##N(a,b)?b:a;} \\\n"
    "static u32 bool_of_u##N(U a){return !eq_u##N(a,small_u##N(0));} \\\n"
    "static u32 is_negative_i##N(U a){return lt_i##N(a,small_u##N(0));} \\\n"
    "static U signed_as_i##N(U a,U sign){return is_negative_i##N(sign)?neg_u##N(a):a;} \\\n"
    "static U abs_u##N(U a){return a;} \\\n"
    "static U abs_i##N(U a){return signed_as_i##N(a,a);} \\\n"
    "static U div_i##N(U a,U b){return signed_as_i##N(div_u##N(abs_i##N(a),abs_i##N(b)),a^b);} \\\n"
    "static U rem_i##N(U a,U b){return signed_as_i##N(rem_u##N(abs_i##N(a),abs_i##N(b)),a);}\n"
    "INTEGER(32,u32)\n"
    "INTEGER(64,u64)\n"
    "INTEGER(128,u128)\n";

// Each built-in here is one that the specification makes exact or correctly rounded. For / and sqrt
// on floats that takes a build option.
static const char reals[] =
    "#define REAL(N,F,U) \\\n"
    "static F add_f##N(F a,F b){return a+b;} \\\n"
    "static F sub_f##N(F a,F b){return a-b;} \\\n"
    "static F mul_f##N(F a,F b){return a*b;} \\\n"
    "static F div_f##N(F a,F b){return a/b;} \\\n"
    "static F rem_f##N(F a,F b){return fmod(a,b);} \\\n"
    "static F rem_by_power_f##N(F a,F b,F inverse){F size=fabs(a); \\\n"
    " return copysign(size-trunc(size*inverse)*b,a);} \\\n"
    "static F min_f##N(F a,F b){return a==b?as_##F(as_##U(a)|as_##U(b)):a!=a||a<b?a:b;} \\\n"
    "static F max_f##N(F a,F b){return a==b?as_##F(as_##U(a)&as_##U(b)):a!=a||a>b?a:b;} \\\n"
    "static F ldexp_f##N(F a,F b){return ldexp(a,convert_int(b<4000?b>-4000?b:-4000:4000));} \\\n"
    "static u32 eq_f##N(F a,F b){return a==b;} \\\n"
    "static u32 ne_f##N(F a,F b){return a!=b;} \\\n"
    "static u32 lt_f##N(F a,F b){return a<b;} \\\n"
    "static u32 le_f##N(F a,F b){return a<=b;} \\\n"
    "static F neg_f##N(F a){return -a;} \\\n"
    "static F abs_f##N(F a){return fabs(a);} \\\n"
    "static F floor_f##N(F a){return floor(a);} \\\n"
    "static F ceil_f##N(F a){return ceil(a);} \\\n"
    "static F trunc_f##N(F a){return trunc(a);} \\\n"
    "static F round_even_f##N(F a){return rint(a);} \\\n"
    "static F round_up_f##N(F a){F below=floor(a);return a-below>=0.5f?below+1:below;} \\\n"
    "static F round_f##N(F a){return copysign(round_up_f##N(fabs(a)),a);} \\\n"
    "static F sqrt_f##N(F a){return sqrt(a);}\n";

// A conversion to an integer only ever gets a number that fits. One from 128 bits keeps the top 64,
// the last of them set if any that it drops is, which rounds as the whole number does.
static const char conversions[] =
    "#define CONVERSIONS(N,F,U) \\\n"
    "static F f##N##_of_u32(u32 a){return convert_##F##_rte(a);} \\\n"
    "static F f##N##_of_i32(u32 a){return convert_##F##_rte(as_int(a));} \\\n"
    "static F f##N##_of_u64(u64 a){return convert_##F##_rte(a);} \\\n"
    "static F f##N##_of_i64(u64 a){return convert_##F##_rte(as_long(a));} \\\n"
    "static F f##N##_of_u128(u128 a){ \\\n"
    " if(!a.y)return f##N##_of_u64(a.x); \\\n"
    " u64 spare=clz(a.y);u128 top=shl_u128(a,u128_of_u64(spare)); \\\n"
    " return f##N##_of_u64(top.y|(u64)(top.x!=0))*f##N##_of_u64(1UL<<(63-spare))*2;} \\\n"
    "static F f##N##_of_i128(u128 a){F size=f##N##_of_u128(abs_i128(a)); \\\n"
    " return is_negative_i128(a)?-size:size;} \\\n"
    "static u32 bool_of_f##N(F a){return a!=0;} \\\n"
    "static F fit_f##N(F a,F bound){return fabs(a)<bound?a:-bound;} \\\n"
    "static u32 i8_of_f##N(F a){return as_uint(convert_int(fit_f##N(a,0x1p7f)));} \\\n"
    "static u32 i16_of_f##N(F a){return as_uint(convert_int(fit_f##N(a,0x1p15f)));} \\\n"
    "static u32 i32_of_f##N(F a){return as_uint(convert_int(fit_f##N(a,0x1p31f)));} \\\n"
    "static u64 i64_of_f##N(F a){return as_ulong(convert_long(fit_f##N(a,0x1p63f)));} \\\n"
    "static u128 i128_of_f##N(F a){a=fit_f##N(a,0x1p127f);F high=trunc(fabs(a)*0x1p-64f); \\\n"
    " u128 size=(u128)(convert_ulong(fabs(a)-high*0x1p64f),convert_ulong(high)); \\\n"
    " return a<0?neg_u128(size):size;} \\\n"
    "static u32 u32_of_f##N(F a){return (u32)i64_of_f##N(a);} \\\n"
    "static u64 u64_of_f##N(F a){ \\\n"
    " return a>=0x1p63f?i64_of_f##N(a-0x1p63f)^1UL<<63:i64_of_f##N(a);} \\\n"
    "static u128 u128_of_f##N(F a){ \\\n"
    " return a>=0x1p127f?i128_of_f##N(a-0x1p127f)^(u128)(0UL,1UL<<63):i128_of_f##N(a);}\n"
    "REAL(32,float,uint)\n"
    "CONVERSIONS(32,float,uint)\n";

static const char doubles[] = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                              "typedef double f64;\n"
                              "REAL(64,double,ulong)\n"
                              "CONVERSIONS(64,double,ulong)\n"
                              "static f32 f32_of_f64(f64 a){return convert_float_rte(a);}\n"
                              "static f64 f64_of_f32(f32 a){return convert_double(a);}\n";

void ur_opencl_prelude(ur_buf *out, bool with_doubles) {
  ur_buf_printf(out, "%s%s%s%s%s%s%s", types, words, pairs, integers, reals, conversions,
                with_doubles ? doubles : "");
}
