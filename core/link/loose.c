/* loose.c: lays out the block Globals by the rules of std140. A uniform whose type differs between
 * variants gets room for its largest version, and goes last so that the block can end early. */
#include "link/steps.h"

#include <stdlib.h>
#include <string.h>

typedef struct uniform {
    const char *name;
    uint32_t smallest; /* the version that a variant without this uniform declares */
    uint32_t room, alignment, offset;
    bool varies;
} uniform;

struct lfx_loose_block {
    lfx_store *store;
    lfx_arena *scratch;
    LFX_VEC(uniform) uniforms;
    uint32_t *position_of; /* by range, from 1 */
    uint32_t *index_node;  /* by member node */
    uint32_t *versions;    /* by position: those of the current variant */
    lfx_table declarations;
};

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static uint32_t alignment_of(const lfx_field_info *field) {
    uint32_t alignment =
        field->members.count ? 0 : field->bits / 8 * (field->rows == 3 ? 4 : field->rows);
    LFX_EACH (const lfx_field_info, member, field->members) {
        uint32_t inner = alignment_of(member);
        alignment = inner > alignment ? inner : alignment;
    }
    bool is_padded = field->members.count || field->array_length || field->columns > 1;
    return is_padded && alignment < 16 ? 16 : (alignment ? alignment : 4);
}

static void add_version(lfx_loose_block *block, uint32_t index) {
    const lfx_node *nodes = block->store->nodes.items;
    const lfx_field_info *field = nodes[index].member->field;
    uint32_t *position = &block->position_of[nodes[index].range];
    if (!*position) {
        LFX_PUSH(block->scratch, block->uniforms, (uniform){field->name, .smallest = index});
        *position = block->uniforms.count;
    }
    uniform *u = &block->uniforms.items[*position - 1];
    uint32_t alignment = alignment_of(field), least = nodes[u->smallest].member->field->size;
    uint32_t room = field->members.count ? round_up(field->size, alignment) : field->size;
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
                               .position_of = LFX_NEW(scratch, uint32_t, store->ranges.count + 1),
                               .index_node = LFX_NEW(scratch, uint32_t, store->nodes.count)};
    bool *is_new_member = LFX_NEW(scratch, bool, store->nodes.count);
    for (uint32_t node = 0; node < store->nodes.count; node++)
        is_new_member[node] = store->nodes.items[node].kind == LFX_MEMBER_NODE;
    for (uint32_t v = 0; v < program->count; v++) {
        LFX_EACH (const uint32_t, node, program->variants[v].nodes) {
            if (is_new_member[*node])
                add_version(block, *node);
            is_new_member[*node] = false;
        }
    }
    if (block->uniforms.count)
        qsort(block->uniforms.items, block->uniforms.count, sizeof(uniform), in_layout_order);
    uint32_t end = 0, position = 0;
    LFX_EACH (uniform, u, block->uniforms) {
        u->offset = round_up(end, u->alignment);
        end = u->offset + u->room;
        block->position_of[store->nodes.items[u->smallest].range] = ++position;
    }
    block->versions = LFX_NEW(scratch, uint32_t, position);
    return block;
}

static void start(lfx_sketch *sketch, lfx_section section, SpvOp opcode, uint32_t length,
                  lfx_tag tag, uint32_t id) {
    lfx_sketch_word(sketch, section, LFX_LITERAL, lfx_first_word(opcode, length));
    lfx_sketch_word(sketch, section, tag, id);
}

static uint32_t index_constant(lfx_loose_block *block, uint32_t member, uint32_t index) {
    lfx_sketch type = {.arena = block->scratch, .node = {.own_count = 1}};
    start(&type, LFX_GLOBALS, SpvOpTypeInt, 4, LFX_OWN_ID, 0);
    lfx_sketch_literals(&type, LFX_GLOBALS, (uint32_t[]){32, 1}, 2);
    lfx_sketch constant = {.arena = block->scratch, .node.defines = member};
    start(&constant, LFX_GLOBALS, SpvOpConstant, 4, LFX_NODE_ID,
          lfx_store_add(block->store, &type));
    lfx_sketch_word(&constant, LFX_GLOBALS, LFX_NODE_ID, member);
    lfx_sketch_word(&constant, LFX_GLOBALS, LFX_LITERAL, index);
    return lfx_store_add(block->store, &constant);
}

enum { STRUCT_ID, POINTER_ID, OWN_IDS };

static void sketch_member(lfx_sketch *s, const lfx_loose_member *member, uint32_t index,
                          uint32_t offset) {
    lfx_sketch_word(s, LFX_GLOBALS, LFX_NODE_ID, member->type);
    start(s, LFX_NAMES, SpvOpMemberName, 3 + lfx_string_words(member->name), LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_word(s, LFX_NAMES, LFX_LITERAL, index);
    lfx_sketch_string(s, LFX_NAMES, member->name);
    start(s, LFX_DECORATIONS, SpvOpMemberDecorate, 5, LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_literals(s, LFX_DECORATIONS, (uint32_t[]){index, SpvDecorationOffset, offset}, 3);
    const uint32_t *words = member->decorations.items;
    for (uint32_t at = 0; at < member->decorations.count; at += 1 + words[at]) {
        start(s, LFX_DECORATIONS, SpvOpMemberDecorate, 3 + words[at], LFX_OWN_ID, STRUCT_ID);
        lfx_sketch_word(s, LFX_DECORATIONS, LFX_LITERAL, index);
        lfx_sketch_literals(s, LFX_DECORATIONS, words + at + 1, words[at]);
    }
}

static uint32_t declare(lfx_loose_block *block, lfx_hash versions) {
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
    start(&s, LFX_NAMES, SpvOpName, 2 + lfx_string_words(name), LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_string(&s, LFX_NAMES, name);
    start(&s, LFX_NAMES, SpvOpName, 3, LFX_NODE_ID, lfx_block_node(store));
    lfx_sketch_string(&s, LFX_NAMES, "");
    start(&s, LFX_DECORATIONS, SpvOpDecorate, 3, LFX_OWN_ID, STRUCT_ID);
    lfx_sketch_word(&s, LFX_DECORATIONS, LFX_LITERAL, SpvDecorationBlock);
    start(&s, LFX_GLOBALS, SpvOpTypeStruct, 2 + block->uniforms.count, LFX_OWN_ID, STRUCT_ID);
    for (uint32_t i = 0; i < block->uniforms.count; i++) {
        const lfx_loose_member *member = store->nodes.items[block->versions[i]].member;
        lfx_field_info field = *member->field;
        field.offset = block->uniforms.items[i].offset;
        info->field.size = field.offset + field.size;
        LFX_PUSH(store->arena, info->field.members, field);
        sketch_member(&s, member, i, field.offset);
    }
    start(&s, LFX_GLOBALS, SpvOpTypePointer, 4, LFX_OWN_ID, POINTER_ID);
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_LITERAL, SpvStorageClassUniform);
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_OWN_ID, STRUCT_ID);
    start(&s, LFX_GLOBALS, SpvOpVariable, 4, LFX_OWN_ID, POINTER_ID);
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_NODE_ID, lfx_block_node(store));
    lfx_sketch_word(&s, LFX_GLOBALS, LFX_LITERAL, SpvStorageClassUniform);
    return lfx_store_add(store, &s);
}

void lfx_declare_loose(lfx_loose_block *block, lfx_words members, lfx_words *nodes) {
    for (uint32_t i = 0; i < block->uniforms.count; i++)
        block->versions[i] = block->uniforms.items[i].smallest;
    LFX_EACH (const uint32_t, member, members) {
        uint32_t index = block->position_of[block->store->nodes.items[*member].range] - 1;
        block->versions[index] = *member;
        if (!block->index_node[*member])
            block->index_node[*member] = index_constant(block, *member, index);
        LFX_PUSH(block->scratch, *nodes, block->index_node[*member]);
    }
    lfx_hash versions = lfx_hash_bytes(block->versions, block->uniforms.count * sizeof(uint32_t));
    uint32_t node = lfx_table_get(&block->declarations, versions);
    if (!node)
        node =
            lfx_table_add(block->scratch, &block->declarations, versions, declare(block, versions));
    LFX_PUSH(block->scratch, *nodes, node);
}
