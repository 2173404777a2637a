/* Instantiates batch_vector.h for AVX-512. */
#include "internal.h"
#ifdef PE_X86
#include "batch_x86.h"

typedef __m512i Vector;
#define LANE_COUNT 4
#define VECTOR_TARGET TARGET("avx512f,avx512bw")
#define VECTOR_BATCH pe_batch_avx512
#define INTRINSIC(name) _mm512_##name
#define SI_INTRINSIC(name) _mm512_##name##_si512

#define v_load_table(pointer) _mm512_broadcast_i32x4(load_lane(pointer))
#define v_has_nonzero(a) (_mm512_test_epi8_mask(a, a) != 0)

static VECTOR_TARGET ALWAYS_INLINE Vector v_load_lanes(const uint8_t *pointer, int stride) {
    Vector lanes = v_load_table(pointer);
    UNROLL for (int i = 1; i < LANE_COUNT; i++) {
        __mmask16 lane_mask = (__mmask16)(15 << 4 * i);
        lanes = _mm512_mask_broadcast_i32x4(lanes, lane_mask, load_lane(pointer + i * stride));
    }
    return lanes;
}

#include "batch_vector.h"
#endif
