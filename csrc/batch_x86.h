/* The vector operations that AVX2 and AVX-512 share. The including file defines INTRINSIC, which
 * adds the width's prefix to a name, and SI_INTRINSIC, which adds its prefix and its suffix. */
#include <immintrin.h>
#if defined(_MSC_VER) && defined(__clang__)
/* In clang-cl, <immintrin.h> may omit instruction sets that the compiler flags do not enable. Each
 * of these headers depends on those before it. */
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512bwintrin.h>
#endif

#define load_lane(pointer) _mm_loadu_si128((const __m128i *)(pointer))
#define v_splat(value) INTRINSIC(set1_epi8)((char)(value))
#define v_store(pointer, a) SI_INTRINSIC(storeu)((Vector *)(pointer), a)
#define v_lookup INTRINSIC(shuffle_epi8)
#define v_min INTRINSIC(min_epu8)
#define v_max INTRINSIC(max_epu8)
#define v_add INTRINSIC(add_epi8)
#define v_add16 INTRINSIC(add_epi16)
#define v_sub INTRINSIC(sub_epi8)
#define v_sub_saturating INTRINSIC(subs_epu8)
#define v_shift_right INTRINSIC(srli_epi16)
#define v_and SI_INTRINSIC(and)
#define v_or SI_INTRINSIC(or)
#define v_xor SI_INTRINSIC(xor)
#define v_zip_low8 INTRINSIC(unpacklo_epi8)
#define v_zip_low16 INTRINSIC(unpacklo_epi16)
#define v_zip_low32 INTRINSIC(unpacklo_epi32)
#define v_zip_low64 INTRINSIC(unpacklo_epi64)
#define v_zip_high8 INTRINSIC(unpackhi_epi8)
#define v_zip_high16 INTRINSIC(unpackhi_epi16)
#define v_zip_high32 INTRINSIC(unpackhi_epi32)
#define v_zip_high64 INTRINSIC(unpackhi_epi64)
