#include "link/store.h"

#include <string.h>

void lfx_sketch_word(lfx_sketch *sketch, lfx_section section, lfx_tag tag, uint32_t word) {
    LFX_PUSH(sketch->arena, sketch->sections[section].words, word);
    LFX_PUSH(sketch->arena, sketch->sections[section].tags, (uint8_t)tag);
}

void lfx_sketch_literals(lfx_sketch *sketch, lfx_section section, const uint32_t *words,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        lfx_sketch_word(sketch, section, LFX_LITERAL, words[i]);
}

uint32_t lfx_string_words(const char *string) {
    return (uint32_t)strlen(string) / 4 + 1;
}

void lfx_sketch_string(lfx_sketch *sketch, lfx_section section, const char *string) {
    uint32_t *words = LFX_NEW(sketch->arena, uint32_t, lfx_string_words(string));
    memcpy(words, string, strlen(string) + 1);
    lfx_sketch_literals(sketch, section, words, lfx_string_words(string));
}

static lfx_hash content_of(const lfx_sketch *sketch) {
    const lfx_node *node = &sketch->node;
    const uint32_t facts[] = {node->kind,       node->range,   node->offset,   node->own_count,
                              node->counter_of, node->defines, node->is_packed};
    lfx_hash hash = lfx_hash_join(sketch->salt, lfx_hash_bytes(facts, sizeof facts));
    if (node->needs.count)
        hash = lfx_hash_join(hash, lfx_hash_bytes(node->needs.items, node->needs.count * 4));
    for (int section = 0; section < LFX_SECTION_COUNT; section++) {
        const lfx_fragment *f = &sketch->sections[section];
        if (!f->words.count)
            continue;
        lfx_hash words = lfx_hash_bytes(f->words.items, f->words.count * 4);
        lfx_hash tags = lfx_hash_bytes(f->tags.items, f->tags.count);
        hash =
            lfx_hash_join(hash, (lfx_hash){words.low ^ tags.high, words.high + tags.low + section});
    }
    return hash;
}

static void add_need(lfx_arena *scratch, lfx_words *needs, lfx_table *seen, uint32_t node) {
    if (lfx_table_add(scratch, seen, (lfx_hash){node, 0}, needs->count + 1) > needs->count)
        LFX_PUSH(scratch, *needs, node);
}

uint32_t lfx_store_add(lfx_store *store, const lfx_sketch *sketch) {
    lfx_arena *arena = store->arena;
    if (!store->nodes.count)
        LFX_PUSH(arena, store->nodes, (lfx_node){0});
    lfx_hash content = content_of(sketch);
    uint32_t index = lfx_table_add(arena, &store->by_content, content, store->nodes.count);
    if (index != store->nodes.count)
        return index;

    lfx_node node = sketch->node;
    lfx_words needs = {0};
    lfx_table seen = {0};
    if (!node.range && node.own_count)
        node.range = lfx_range_named(store, "content", content);
    node.first_fragment = store->fragments.count;
    node.fragment_count = 0;
    LFX_EACH (const uint32_t, need, sketch->node.needs)
        add_need(sketch->arena, &needs, &seen, *need);
    for (int section = 0; section < LFX_SECTION_COUNT; section++) {
        lfx_fragment f = sketch->sections[section];
        if (!f.words.count)
            continue;
        for (uint32_t i = 0; i < f.words.count; i++)
            if (f.tags.items[i] == LFX_NODE_ID || f.tags.items[i] == LFX_FIELD_INDEX)
                add_need(sketch->arena, &needs, &seen, f.words.items[i]);
        f.section = section;
        f.node = index;
        f.words.items = lfx_copy(arena, f.words.items, f.words.count * sizeof *f.words.items);
        f.tags.items = lfx_copy(arena, f.tags.items, f.tags.count);
        f.words.capacity = f.tags.capacity = f.words.count;
        LFX_PUSH(arena, store->fragments, f);
        node.fragment_count++;
    }
    node.needs = (lfx_words){0};
    lfx_words_append(arena, &node.needs, needs.items, needs.count);
    LFX_PUSH(arena, store->nodes, node);
    return index;
}

uint32_t lfx_range_named(lfx_store *store, const char *kind, lfx_hash name) {
    return lfx_table_add(store->arena, &store->ranges, lfx_hash_join(lfx_hash_string(kind), name),
                         store->ranges.count + 1);
}

uint32_t lfx_id_node(lfx_store *store, lfx_node_kind kind, uint32_t range, uint32_t offset) {
    lfx_sketch sketch = {
        .node = {.kind = kind, .range = range, .offset = offset, .own_count = offset + 1}};
    return lfx_store_add(store, &sketch);
}

uint32_t lfx_function_node(lfx_store *store, const char *mangled_name, uint32_t type) {
    uint32_t range =
        lfx_range_named(store, "function", lfx_hash_add(lfx_hash_string(mangled_name), type));
    return lfx_id_node(store, LFX_FUNCTION_NODE, range, 0);
}

uint32_t lfx_block_node(lfx_store *store) {
    return lfx_id_node(store, LFX_BLOCK_NODE, lfx_range_named(store, "block", (lfx_hash){0}), 0);
}
