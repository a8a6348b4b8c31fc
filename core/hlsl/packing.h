/* packing.h: where HLSL puts the members of a cbuffer. Private to this folder. */
#pragma once
#include "draft/draft.h"

enum { LFX_REGISTER_BYTES = 16 };

/* A scalar or a vector goes after the last member, unless it would then lie in two registers. */
static inline uint32_t lfx_packed_offset(uint32_t end, uint32_t size) {
    const uint32_t left = LFX_REGISTER_BYTES - end % LFX_REGISTER_BYTES;
    return size <= left || left == LFX_REGISTER_BYTES ? end : end + left;
}

/* Whether the tokens alone show that std140, which the linker knows, gives the same offsets. */
bool lfx_packs_as_std140(const lfx_draft *draft, const lfx_listed *block);
