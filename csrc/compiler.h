/* Portable spellings of the extensions of GCC, Clang and MSVC. */
#ifndef PE_COMPILER_H
#define PE_COMPILER_H

#if defined(__x86_64__) || defined(_M_X64)
#define PE_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PE_ARM 1
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE __forceinline
#define NEVER_INLINE __declspec(noinline)
#define TARGET(features)
#define UNROLL
#define PREFETCH(address) (void)(address)
static inline int find_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
static inline int find_highest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
}
typedef uint64_t WordPair[2];
#define UPDATE_PAIR(left, assignment, right) \
    (left[0] assignment right[0], left[1] assignment right[1])
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define TARGET(features) __attribute__((target(features)))
#define UNROLL _Pragma("GCC unroll 16")
#define PREFETCH(address) __builtin_prefetch((const void *)(address))
static inline int find_lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int find_highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }
/* This fits one SSE2 or NEON register, and every 64-bit x86 or Arm CPU has those. */
typedef uint64_t WordPair __attribute__((vector_size(16)));
#define UPDATE_PAIR(left, assignment, right) (left assignment right)
#endif

#endif
