/* bits.h: integer arithmetic that C has no operator for. */
#pragma once
#include <stdint.h>

#define LFX_PRIME_61 ((UINT64_C(1) << 61) - 1)

static inline uint32_t lfx_count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* The position of the lowest bit that is set. One must be. */
static inline uint32_t lfx_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    return lfx_count_bits(~bits & (bits - 1));
#endif
}

/* (a * b + c) modulo LFX_PRIME_61, for numbers that are all below it. */
static inline uint64_t lfx_multiply_add_61(uint64_t a, uint64_t b, uint64_t c) {
    const uint64_t a_high = a >> 32, a_low = (uint32_t)a, b_high = b >> 32, b_low = (uint32_t)b;
    const uint64_t low = a_low * b_low, middle = a_high * b_low + a_low * b_high;
    /* 2^61 is 1 here, so the bits above it wrap around. */
    uint64_t sum = (a_high * b_high << 3) + (middle >> 29) + (middle << 32 & LFX_PRIME_61) +
                   (low >> 61) + (low & LFX_PRIME_61) + c;
    sum = (sum & LFX_PRIME_61) + (sum >> 61);
    return sum >= LFX_PRIME_61 ? sum - LFX_PRIME_61 : sum;
}
