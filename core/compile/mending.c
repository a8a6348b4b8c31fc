#include "compile/mending.h"

#include <string.h>

/* For `texture(sampler2D(t, s), c ? a : b)` glslang joins t and s before the branches of the
 * choice. SPIR-V wants that done in the block that samples, so the instruction moves there. */
static bool move_sampled_images(uint32_t *words, const lfx_module *module) {
    enum { LENGTH = 5 };
    bool has_moved = false;
    LFX_EACH_INSTRUCTION (it, module, module->functions_at, module->count) {
        if (lfx_opcode(it) != SpvOpSampledImage)
            continue;
        lfx_instruction user = it;
        bool is_apart = false, is_found = false;
        while (!is_found && lfx_opcode(user) != SpvOpFunctionEnd) {
            user += lfx_length(user);
            is_apart |= lfx_opcode(user) == SpvOpLabel;
            for (uint32_t i = 1; i < lfx_length(user); i++)
                is_found |= lfx_is_id(module, user, i) && user[i] == it[2];
        }
        if (!is_found || !is_apart)
            continue;
        /* Earlier moves may have shifted both. */
        uint32_t *from = words + module->functions_at, *to;
        while (lfx_opcode(from) != SpvOpSampledImage || from[2] != it[2])
            from += lfx_length(from);
        for (to = from; lfx_length(to) != lfx_length(user) ||
                        memcmp(to, user, lfx_length(user) * sizeof *to) != 0;)
            to += lfx_length(to);
        memmove(from, from + LENGTH, (size_t)(to - from - LENGTH) * sizeof *from);
        memcpy(to - LENGTH, it, LENGTH * sizeof *it);
        has_moved = true;
    }
    return has_moved;
}

/* Under Vulkan's rules every shader has its origin at the upper left, so glslang keeps no trace of
 * the qualifier. The variable's name carries it instead. */
static bool mark_origin(const lfx_draft *draft, uint32_t *words, const lfx_module *module) {
    static const char usual[] = "gl_FragCoord", marked[sizeof usual] = LFX_UPPER_LEFT;
    if (!lfx_draft_qualifies(draft, usual, "origin_upper_left"))
        return false;
    LFX_EACH_INSTRUCTION (it, module, LFX_SPIRV_HEADER_WORDS, module->functions_at) {
        if (lfx_opcode(it) == SpvOpName && strcmp((const char *)(it + 2), usual) == 0)
            memcpy(words + (it + 2 - module->words), marked, sizeof marked);
    }
    return true;
}

bool lfx_mend_module(const lfx_draft *draft, lfx_module *module) {
    uint32_t *words = lfx_copy(draft->arena, module->words, module->count * sizeof *words);
    bool has_changed = move_sampled_images(words, module);
    has_changed |= mark_origin(draft, words, module);
    return !has_changed || lfx_module_parse(draft->arena, words, module->count, module);
}
