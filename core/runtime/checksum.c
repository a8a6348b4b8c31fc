/* checksum.c: XXH64 with seed 0, written out so that a game needs no hashing library. */
#include "format.h"

#define PRIME_1 0x9E3779B185EBCA87ull
#define PRIME_2 0xC2B2AE3D27D4EB4Full
#define PRIME_3 0x165667B19E3779F9ull
#define PRIME_4 0x85EBCA77C2B2AE63ull
#define PRIME_5 0x27D4EB2F165667C5ull

static uint64_t rotate(uint64_t bits, unsigned by) {
    return bits << by | bits >> (64 - by);
}

static uint64_t mix(uint64_t lane, uint64_t input) {
    return rotate(lane + input * PRIME_2, 31) * PRIME_1;
}

static uint64_t merge(uint64_t hash, uint64_t lane) {
    return (hash ^ mix(0, lane)) * PRIME_1 + PRIME_4;
}

static uint64_t hash_stripes(const unsigned char *at, size_t count) {
    uint64_t a = PRIME_1 + PRIME_2, b = PRIME_2, c = 0, d = 0 - PRIME_1;
    for (; count > 0; count--, at += 32) {
        a = mix(a, lfx_long_word(at, 0));
        b = mix(b, lfx_long_word(at, 2));
        c = mix(c, lfx_long_word(at, 4));
        d = mix(d, lfx_long_word(at, 6));
    }
    uint64_t hash = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    return merge(merge(merge(merge(hash, a), b), c), d);
}

static uint64_t xxh64(const unsigned char *at, size_t size) {
    uint64_t hash = (size >= 32 ? hash_stripes(at, size / 32) : PRIME_5) + size;
    size_t left = size % 32;
    at += size - left;
    for (; left >= 8; left -= 8, at += 8)
        hash = rotate(hash ^ mix(0, lfx_long_word(at, 0)), 27) * PRIME_1 + PRIME_4;
    for (; left >= 4; left -= 4, at += 4)
        hash = rotate(hash ^ lfx_word(at, 0) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; left > 0; left--, at++)
        hash = rotate(hash ^ *at * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}

uint64_t lfx_bundle_checksum(const void *bytes, size_t size) {
    const size_t skipped = 4 * (LFX_HEADER_CHECKSUM + 2);
    return xxh64((const unsigned char *)bytes + skipped, size - skipped);
}
