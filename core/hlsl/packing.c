#include "hlsl/packing.h"

#include <string.h>

#include "hlsl/syntax.h"

bool lfx_packs_as_std140(const lfx_draft *draft, const lfx_listed *block) {
    if (block->declaration->runs.count < 2)
        return false; /* it never varies, so nobody asks */
    if (lfx_text_at(draft, lfx_draft_skip_sizes(draft, block->first)) != LFX_SYM_CBUFFER ||
        lfx_find_attribute(draft, block->first, "push_constant"))
        return false;
    const lfx_declarators members = lfx_members_of(draft, block);
    uint32_t end = 0; /* within a register */
    LFX_EACH (const lfx_declarator, member, members) {
        const lfx_numeric type = lfx_numeric_at(draft, member->type);
        const uint32_t size = type.columns * 4, alignment = size == 12 ? LFX_REGISTER_BYTES : size;
        if (!type.scalar || strcmp(type.scalar, "double") == 0)
            return false;
        if (type.is_matrix || member->sizes_end > member->name + 1) {
            if (type.columns != 4 || (type.is_matrix && type.rows != 4))
                return false; /* the next member could go into its last register */
            end = 0;
        } else if (lfx_packed_offset(end, size) % alignment) {
            return false;
        } else {
            end = (lfx_packed_offset(end, size) + size) % LFX_REGISTER_BYTES;
        }
    }
    return true;
}
