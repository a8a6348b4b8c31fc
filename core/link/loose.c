/* loose.c: lays out the block Globals by the rules of std140. A uniform whose type differs between
 * variants gets room for its largest version, and goes last so that the block can end early. */
#include "link/steps.h"

#include <string.h>

#include "base/sort.h"

typedef struct uniform {
    const char *name;
    uint32_t smallest; /* the version that a variant without this uniform declares */
    uint32_t room, alignment, offset;
    bool varies;
    bool is_optional; /* a variant without this uniform leaves it out */
} uniform;

struct lfx_loose_block {
    lfx_store *store;
    lfx_arena *scratch;
    LFX_VEC(uniform) uniforms;
    uint32_t *position_of; /* by range, from 1 */
    uint32_t *versions;    /* by position: those of the current variant, or 0 */
    uint32_t *indices;     /* by position: in the current variant's block */
    lfx_table declarations, index_nodes;
};

static void add_version(lfx_loose_block *block, uint32_t index) {
    const lfx_node *nodes = block->store->nodes.items;
    const lfx_field_info *field = nodes[index].member->field;
    uint32_t *position = &block->position_of[nodes[index].range];
    if (!*position) {
        LFX_PUSH(block->scratch, block->uniforms, (uniform){field->name, .smallest = index});
        *position = block->uniforms.count;
    }
    uniform *u = &block->uniforms.items[*position - 1];
    uint32_t alignment = lfx_alignment_of(field), least = nodes[u->smallest].member->field->size;
    const uint32_t room = lfx_room_of(field);
    /* Its struct could have the name, or the id, of another version that the variant has. */
    u->is_optional |= nodes[index].holds || (field->members.count && index != u->smallest);
    u->varies |= field->size != least;
    u->smallest = field->size < least ? index : u->smallest;
    u->room = room > u->room ? room : u->room;
    u->alignment = alignment > u->alignment ? alignment : u->alignment;
}

static int in_layout_order(const void *left, const void *right) {
    const uniform *a = left, *b = right;
    if (a->varies != b->varies)
        return a->varies ? 1 : -1;
    if (a->varies && a->room != b->room)
        return a->room < b->room ? -1 : 1;
    if (a->alignment != b->alignment)
        return a->alignment > b->alignment ? -1 : 1;
    return strcmp(a->name, b->name);
}

lfx_loose_block *lfx_lay_out_loose(lfx_shader_program *program, lfx_arena *scratch) {
    lfx_store *store = &program->store;
    lfx_loose_block *block = LFX_NEW(scratch, lfx_loose_block, 1);
    *block = (lfx_loose_block){.store = store,
                               .scratch = scratch,
                               .position_of = LFX_NEW(scratch, uint32_t, store->ranges.count + 1)};
    bool *is_new_member = LFX_NEW(scratch, bool, store->nodes.count);
    for (uint32_t node = 0; node < store->nodes.count; node++)
        is_new_member[node] = store->nodes.items[node].kind == LFX_MEMBER_NODE;
    for (uint32_t v = 0; v < program->count; v++) {
        LFX_EACH (const uint32_t, node, program->variants[v].landmarks) {
            if (is_new_member[*node])
                add_version(block, *node);
            is_new_member[*node] = false;
        }
    }
    lfx_sort(block->uniforms.items, block->uniforms.count, sizeof(uniform), in_layout_order);
    uint32_t end = 0, position = 0;
    LFX_EACH (uniform, u, block->uniforms) {
        u->offset = lfx_aligned(end, u->alignment);
        end = u->offset + u->room;
        block->position_of[store->nodes.items[u->smallest].range] = ++position;
    }
    block->versions = LFX_NEW(scratch, uint32_t, position);
    block->indices = LFX_NEW(scratch, uint32_t, position);
    return block;
}

enum { STRUCT_ID, POINTER_ID, OWN_IDS };

static uint32_t declare(lfx_loose_block *block, lfx_hash versions, uint32_t count) {
    static const char name[] = "Globals";
    lfx_store *store = block->store;
    lfx_resource_info *info = LFX_NEW(store->arena, lfx_resource_info, 1);
    *info = (lfx_resource_info){.kind = LFX_UNIFORM_BLOCK,
                                .name = name,
                                .code_name = name,
                                .set = LFX_NONE,
                                .slot = LFX_NONE,
                                .slot_count = 1,
                                .is_loose = true,
                                .field = {.name = name, .type = name, .scalar = LFX_STRUCT}};
    lfx_sketch s = {.arena = block->scratch, .salt = versions};
    s.node = (lfx_node){.range = lfx_range_named(store, "block's types", (lfx_hash){0}),
                        .own_count = OWN_IDS,
                        .defines = lfx_block_node(store),
                        .name = name,
                        .resource = info};
    lfx_sketch_start(&s, LFX_NAMES, SpvOpName, 2 + lfx_string_words(name), LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_string(&s, LFX_NAMES, name);
    lfx_sketch_start(&s, LFX_NAMES, SpvOpName, 3, LFX_NODE_ID, lfx_block_node(store));
    lfx_sketch_string(&s, LFX_NAMES, "");
    lfx_sketch_start(&s, LFX_DECORATIONS, SpvOpDecorate, 3, LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_word(&s, LFX_DECORATIONS, LFX_LITERAL, SpvDecorationBlock);
    lfx_sketch_start(&s, LFX_GLOBALS, SpvOpTypeStruct, 2 + count, LFX_OWN_ID, STRUCT_ID);
    for (uint32_t i = 0; i < block->uniforms.count; i++) {
        if (!block->versions[i])
            continue;
        const lfx_member_info *member = store->nodes.items[block->versions[i]].member;
        lfx_field_info field = *member->field;
        field.offset = block->uniforms.items[i].offset;
        info->field.size = field.offset + field.size;
        LFX_PUSH(store->arena, info->field.members, field);
        lfx_sketch_member(&s, LFX_OWN_ID, STRUCT_ID, member, block->indices[i], field.offset);
    }
    lfx_sketch_start(&s, LFX_GLOBALS, SpvOpTypePointer, 4, LFX_OWN_ID, POINTER_ID);
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_LITERAL, SpvStorageClassUniform);
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_start(&s, LFX_GLOBALS, SpvOpVariable, 4, LFX_OWN_ID, POINTER_ID);
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_NODE_ID, lfx_block_node(store));
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_LITERAL, SpvStorageClassUniform);
    return lfx_store_add(store, &s);
}

static uint32_t position_of(const lfx_loose_block *block, uint32_t member) {
    return block->position_of[block->store->nodes.items[member].range] - 1;
}

void lfx_declare_loose(lfx_loose_block *block, lfx_words members, lfx_words *nodes) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->uniforms.count; i++)
        block->versions[i] =
            block->uniforms.items[i].is_optional ? 0 : block->uniforms.items[i].smallest;
    LFX_EACH (const uint32_t, member, members)
        block->versions[position_of(block, *member)] = *member;
    for (uint32_t i = 0; i < block->uniforms.count; i++) {
        block->indices[i] = count;
        count += block->versions[i] != 0;
    }
    LFX_EACH (const uint32_t, member, members) {
        const uint32_t index = block->indices[position_of(block, *member)];
        const lfx_hash memo = {*member, (uint64_t)index << 32};
        uint32_t node = lfx_table_get(&block->index_nodes, memo);
        if (!node)
            node =
                lfx_table_add(block->scratch, &block->index_nodes, memo,
                              lfx_index_node(block->store, block->scratch, *member, index, false));
        LFX_PUSH(block->scratch, *nodes, node);
    }
    lfx_hash versions = lfx_hash_bytes(block->versions, block->uniforms.count * sizeof(uint32_t));
    uint32_t node = lfx_table_get(&block->declarations, versions);
    if (!node)
        node = lfx_table_add(block->scratch, &block->declarations, versions,
                             declare(block, versions, count));
    LFX_PUSH(block->scratch, *nodes, node);
}
