/* Instantiates batch_vector.h for NEON. */
#include "internal.h"
#ifdef PE_ARM
#include <arm_neon.h>

typedef uint8x16_t Vector;
#define LANE_COUNT 1
#define VECTOR_TARGET
#define VECTOR_BATCH pe_batch_neon

/* Applies `operation` to vectors of bytes as if their elements had `bits` bits. */
#define WITH_ELEMENT_BITS(bits, operation, a, b) \
    vreinterpretq_u8_u##bits( \
        operation##_u##bits(vreinterpretq_u##bits##_u8(a), vreinterpretq_u##bits##_u8(b)))

#define v_load_table vld1q_u8
#define v_load_lanes(pointer, stride) vld1q_u8(pointer)
#define v_store(pointer, a) vst1q_u8((uint8_t *)(pointer), a)
#define v_splat(value) vdupq_n_u8((uint8_t)(value))
#define v_has_nonzero(a) (vmaxvq_u8(a) != 0)
#define v_lookup vqtbl1q_u8
#define v_min vminq_u8
#define v_max vmaxq_u8
#define v_add vaddq_u8
#define v_add16(a, b) WITH_ELEMENT_BITS(16, vaddq, a, b)
#define v_sub vsubq_u8
#define v_sub_saturating vqsubq_u8
#define v_shift_right vshrq_n_u8
#define v_and vandq_u8
#define v_or vorrq_u8
#define v_xor veorq_u8
#define v_zip_low8 vzip1q_u8
#define v_zip_low16(a, b) WITH_ELEMENT_BITS(16, vzip1q, a, b)
#define v_zip_low32(a, b) WITH_ELEMENT_BITS(32, vzip1q, a, b)
#define v_zip_low64(a, b) WITH_ELEMENT_BITS(64, vzip1q, a, b)
#define v_zip_high8 vzip2q_u8
#define v_zip_high16(a, b) WITH_ELEMENT_BITS(16, vzip2q, a, b)
#define v_zip_high32(a, b) WITH_ELEMENT_BITS(32, vzip2q, a, b)
#define v_zip_high64(a, b) WITH_ELEMENT_BITS(64, vzip2q, a, b)

#include "batch_vector.h"
#endif
