/* digest.h: hashes a variant's code so that only a change to that code changes the hash.
 *
 * Variants share their pieces, so an edit to one renumbers the ids and reorders the declarations of
 * the others. The hash therefore takes declarations in any order, and knows a local by how long ago
 * the code first named it. These two have one hash:
 *
 *     float x_35 = a; y = x_35;          float x_37 = a; y = x_37;
 *
 * The code is hashed as a polynomial, so each piece is read once, and a variant costs only a step
 * for each piece and for each local that several pieces have. */
#pragma once
#include "base/hash.h"
#include "base/text.h"

typedef struct lfx_mention {
    uint32_t local, first; /* the position in the piece at which it is first named */
    uint64_t weight;       /* of all the places that name it */
} lfx_mention;

typedef struct lfx_remark {
    uint32_t local;
    uint64_t hash;
} lfx_remark;

typedef struct lfx_piece_digest {
    uint64_t code, declarations;
    uint64_t scale; /* the weight of the position after it */
    uint32_t length;
    LFX_VEC(lfx_mention) mentions;
    LFX_VEC(lfx_remark) remarks;
} lfx_piece_digest;

/* Zero with an arena is empty. */
typedef struct lfx_digests {
    lfx_arena *arena;
    LFX_VEC(lfx_piece_digest) pieces;
    LFX_VEC(struct lfx_local_use) locals;
} lfx_digests;

/* For the readers below: each call adds to the piece that was begun last. */
void lfx_digest_begin(lfx_digests *all);
void lfx_digest_word(lfx_digests *all, uint64_t word);
void lfx_digest_local(lfx_digests *all, uint32_t local);
void lfx_digest_declaration(lfx_digests *all, uint64_t hash);
/* A declaration that is about a local. */
void lfx_digest_remark(lfx_digests *all, uint32_t local, uint64_t hash);
void lfx_digest_end(lfx_digests *all);
uint64_t lfx_digest_mix(uint64_t a, uint64_t b);

/* `marks` has a byte for each word of each piece, which is not 0 for an id. */
lfx_digests lfx_digest_spirv(lfx_arena *arena, const lfx_span *pieces, const lfx_span *marks,
                             uint32_t count);
/* SPIRV-Cross's text, cut only between declarations or between the lines of functions. */
lfx_digests lfx_digest_text(lfx_arena *arena, const lfx_span *pieces, uint32_t count);

/* `pieces` count from 1. `firsts` has a zero for each of `all->locals`, and is left so.
 * Safe on several threads. */
uint64_t lfx_digest_variant(const lfx_digests *all, lfx_words pieces, uint32_t *firsts);
