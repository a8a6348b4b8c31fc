#include "link/ids.h"

enum { MAX_BOUND = 0x3FFFFF };

void lfx_assign_ids(lfx_shader_program *program, lfx_words nodes, lfx_arena *scratch) {
    const lfx_store *store = &program->store;
    uint32_t *sizes = LFX_NEW(scratch, uint32_t, store->ranges.count + 1);
    LFX_EACH (const uint32_t, index, nodes) {
        const lfx_node *node = &store->nodes.items[*index];
        if (node->own_count > sizes[node->range])
            sizes[node->range] = node->own_count;
    }
    program->first_id = LFX_NEW(&program->arena, uint32_t, store->ranges.count + 1);
    program->bound = 1;
    LFX_EACH (const uint32_t, index, nodes) {
        uint32_t range = store->nodes.items[*index].range;
        if (!program->first_id[range]) {
            program->first_id[range] = program->bound;
            program->bound += sizes[range];
        }
        if (program->bound > MAX_BOUND)
            lfx_give_up("a shader's variants need more than SPIR-V's limit of %d ids", MAX_BOUND);
    }
}

uint32_t lfx_id_of(const lfx_shader_program *program, uint32_t node) {
    const lfx_node *it = &program->store.nodes.items[node];
    return program->first_id[it->range] + it->offset;
}

lfx_words lfx_opening_words(const lfx_shader_program *program, lfx_arena *arena) {
    const uint32_t opening[] = {SpvMagicNumber, program->store.spirv_version,
                                program->store.generator, program->bound, 0};
    lfx_words words = {0};
    lfx_words_append(arena, &words, opening, LFX_COUNT(opening));
    return words;
}

void lfx_write_fragment(const lfx_shader_program *program, const lfx_fragment *fragment,
                        uint32_t entry_label, lfx_arena *arena, lfx_words *words) {
    const uint32_t first_own = program->first_id[program->store.nodes.items[fragment->node].range];
    LFX_RESERVE(arena, *words, words->count + fragment->words.count);
    for (uint32_t i = 0; i < fragment->words.count; i++) {
        uint32_t word = fragment->words.items[i];
        if (fragment->tags.items[i] == LFX_NODE_ID)
            word = lfx_id_of(program, word);
        else if (fragment->tags.items[i] == LFX_OWN_ID)
            word += first_own;
        else if (fragment->tags.items[i] == LFX_ENTRY_LABEL)
            word = entry_label;
        words->items[words->count++] = word;
    }
}
