#include "digest/digest.h"

static const uint64_t BASE = UINT64_C(0x9E3779B97F4A7C15), STEP = UINT64_C(0xD6E8FEB86659FD93);

typedef struct lfx_local_use {
    uint32_t piece, mention; /* the last piece that named it, from 1, and its entry there */
    bool is_shared;          /* several pieces name it, or a declaration does */
} local_use;

uint64_t lfx_digest_mix(uint64_t a, uint64_t b) {
    uint64_t x = (a ^ a >> 31) * BASE + b;
    x = (x ^ x >> 32) * STEP;
    x = (x ^ x >> 32) * STEP;
    return x ^ x >> 32;
}

void lfx_digest_begin(lfx_digests *all) {
    LFX_PUSH(all->arena, all->pieces, (lfx_piece_digest){.scale = 1});
}

static void advance(lfx_piece_digest *piece, uint64_t value) {
    piece->code += piece->scale * value;
    piece->scale *= BASE;
    piece->length++;
}

void lfx_digest_word(lfx_digests *all, uint64_t word) {
    advance(&LFX_LAST(all->pieces), lfx_digest_mix(word, 1));
}

static local_use *use_of(lfx_digests *all, uint32_t local) {
    while (all->locals.count <= local)
        LFX_PUSH(all->arena, all->locals, (local_use){0});
    return &all->locals.items[local];
}

void lfx_digest_local(lfx_digests *all, uint32_t local) {
    lfx_piece_digest *piece = &LFX_LAST(all->pieces);
    local_use *use = use_of(all, local);
    if (use->piece != all->pieces.count) {
        use->is_shared |= use->piece != 0;
        use->piece = all->pieces.count;
        use->mention = piece->mentions.count;
        LFX_PUSH(all->arena, piece->mentions, (lfx_mention){local, .first = piece->length});
    }
    lfx_mention *mention = &piece->mentions.items[use->mention];
    mention->weight += piece->scale * STEP;
    advance(piece, STEP * (piece->length - mention->first + 1));
}

void lfx_digest_declaration(lfx_digests *all, uint64_t hash) {
    LFX_LAST(all->pieces).declarations += lfx_digest_mix(hash, 2);
}

void lfx_digest_remark(lfx_digests *all, uint32_t local, uint64_t hash) {
    use_of(all, local)->is_shared = true;
    LFX_PUSH(all->arena, LFX_LAST(all->pieces).remarks, (lfx_remark){local, hash});
}

/* A local that one piece has to itself is settled already. */
void lfx_digest_end(lfx_digests *all) {
    LFX_EACH (lfx_piece_digest, piece, all->pieces) {
        uint32_t kept = 0;
        LFX_EACH (const lfx_mention, mention, piece->mentions) {
            if (all->locals.items[mention->local].is_shared)
                piece->mentions.items[kept++] = *mention;
        }
        piece->mentions.count = kept;
    }
}

uint64_t lfx_digest_variant(const lfx_digests *all, lfx_words pieces, uint32_t *firsts) {
    uint64_t code = 0, declarations = 0, scale = 1;
    uint32_t position = 1;
    LFX_EACH (const uint32_t, number, pieces) {
        const lfx_piece_digest *piece = &all->pieces.items[*number - 1];
        uint64_t own = piece->code;
        LFX_EACH (const lfx_mention, it, piece->mentions) {
            if (!firsts[it->local])
                firsts[it->local] = position + it->first;
            own += it->weight * (position + it->first - firsts[it->local]);
        }
        code += scale * own;
        scale *= piece->scale;
        position += piece->length;
        declarations += piece->declarations;
    }
    LFX_EACH (const uint32_t, number, pieces) {
        LFX_EACH (const lfx_remark, it, all->pieces.items[*number - 1].remarks)
            declarations += lfx_digest_mix(it->hash, firsts[it->local]);
    }
    LFX_EACH (const uint32_t, number, pieces) {
        LFX_EACH (const lfx_mention, it, all->pieces.items[*number - 1].mentions)
            firsts[it->local] = 0;
    }
    return lfx_digest_mix(code, declarations);
}
