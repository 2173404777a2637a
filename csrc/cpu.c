/* Detects the vector instruction sets that both the CPU and the OS support. */
#include "internal.h"

#if defined(PE_X86)
enum { EAX, EBX, ECX, EDX };

#if defined(_MSC_VER)
#include <intrin.h>
static void read_cpuid(unsigned leaf, unsigned *registers) {
    __cpuidex((int *)registers, (int)leaf, 0);
}
/* Clang allows XGETBV only under this target. */
static TARGET("xsave") uint64_t read_xcr0(void) { return _xgetbv(0); }
#else
#include <cpuid.h>
static void read_cpuid(unsigned leaf, unsigned *registers) {
    __cpuid_count(leaf, 0, registers[EAX], registers[EBX], registers[ECX], registers[EDX]);
}
static uint64_t read_xcr0(void) {
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}
#endif

/* The features of the levels x86-64-v3 and x86-64-v4, which the kernels are compiled for. */
#define BIT(index) ((uint64_t)1 << (index))
#define EXTENDED_LEAF0 0x80000000u
/* SSE3, SSSE3, FMA, CMPXCHG16B, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX and F16C */
#define V3_LEAF1_ECX \
    (BIT(0) | BIT(9) | BIT(12) | BIT(13) | BIT(19) | BIT(20) | BIT(22) | BIT(23) | \
     BIT(27) | BIT(28) | BIT(29))
/* BMI1, AVX2 and BMI2 */
#define V3_LEAF7_EBX (BIT(3) | BIT(5) | BIT(8))
/* LAHF and LZCNT */
#define V3_EXTENDED_LEAF1_ECX (BIT(0) | BIT(5))
/* AVX512F, DQ, CD, BW and VL */
#define V4_LEAF7_EBX (BIT(16) | BIT(17) | BIT(28) | BIT(30) | BIT(31))
enum { XCR0_AVX_STATE = 0x06, XCR0_AVX512_STATE = 0xE6 }; /* the registers that the OS saves */

static uint64_t read_register(unsigned leaf, int index) {
    unsigned registers[4];
    read_cpuid(leaf, registers);
    return registers[index];
}

static int has_all_bits(uint64_t value, uint64_t mask) { return (value & mask) == mask; }

/* The detection sequence of Intel's manual. A leaf above the highest returns unrelated data, and
 * XGETBV faults without OSXSAVE. */
static int detect_widest_path(void) {
    int has_v3 = read_register(0, EAX) >= 7 &&
                 read_register(EXTENDED_LEAF0, EAX) > EXTENDED_LEAF0 &&
                 has_all_bits(read_register(1, ECX), V3_LEAF1_ECX) &&
                 has_all_bits(read_register(7, EBX), V3_LEAF7_EBX) &&
                 has_all_bits(read_register(EXTENDED_LEAF0 + 1, ECX), V3_EXTENDED_LEAF1_ECX) &&
                 has_all_bits(read_xcr0(), XCR0_AVX_STATE);
    if (!has_v3) return PE_PORTABLE;
    int has_v4 = has_all_bits(read_register(7, EBX), V4_LEAF7_EBX) &&
                 has_all_bits(read_xcr0(), XCR0_AVX512_STATE);
    return has_v4 ? PE_AVX512 : PE_AVX2;
}
#endif

int pe_has_path(int path) {
#if defined(PE_X86)
    /* CPUID is slow in a virtual machine. Threads that race here store the same value. */
    static volatile int widest_path = -1;
    if (widest_path < 0) widest_path = detect_widest_path();
    if (path == PE_AVX2 || path == PE_AVX512) return path <= widest_path;
#elif defined(PE_ARM)
    if (path == PE_NEON) return 1;
#endif
    return path == PE_PORTABLE;
}
