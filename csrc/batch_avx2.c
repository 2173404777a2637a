/* Instantiates batch_vector.h for AVX2. */
#include "internal.h"
#ifdef PE_X86
#include "batch_x86.h"

typedef __m256i Vector;
#define LANE_COUNT 2
#define VECTOR_TARGET TARGET("avx2")
#define VECTOR_BATCH pe_batch_avx2
#define INTRINSIC(name) _mm256_##name
#define SI_INTRINSIC(name) _mm256_##name##_si256

#define v_load_table(pointer) _mm256_broadcastsi128_si256(load_lane(pointer))
#define v_has_nonzero(a) (!_mm256_testz_si256(a, a))
#define v_load_lanes(pointer, stride) \
    _mm256_inserti128_si256(_mm256_castsi128_si256(load_lane(pointer)), \
                            load_lane((pointer) + (stride)), 1)

#include "batch_vector.h"
#endif
