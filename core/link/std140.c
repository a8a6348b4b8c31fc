/* std140.c: lays members out, and writes what declares them. */
#include "link/steps.h"

uint32_t lfx_aligned(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

uint32_t lfx_alignment_of(const lfx_field_info *field) {
    uint32_t alignment =
        field->members.count ? 0 : field->bits / 8 * (field->rows == 3 ? 4 : field->rows);
    LFX_EACH (const lfx_field_info, member, field->members) {
        uint32_t inner = lfx_alignment_of(member);
        alignment = inner > alignment ? inner : alignment;
    }
    bool is_padded = field->members.count || field->array_length || field->columns > 1;
    return is_padded && alignment < 16 ? 16 : (alignment ? alignment : 4);
}

uint32_t lfx_room_of(const lfx_field_info *field) {
    return field->members.count ? lfx_aligned(field->size, lfx_alignment_of(field)) : field->size;
}

void lfx_sketch_start(lfx_sketch *sketch, lfx_section section, SpvOp opcode, uint32_t length,
                      lfx_tag tag, uint32_t id) {
    lfx_sketch_word(sketch, section, LFX_LITERAL, lfx_first_word(opcode, length));
    lfx_sketch_word(sketch, section, tag, id);
}

uint32_t lfx_index_node(lfx_store *store, lfx_arena *scratch, uint32_t member, uint32_t index,
                        bool is_packed) {
    lfx_sketch type = {.arena = scratch, .node = {.own_count = 1}};
    lfx_sketch_start(&type, LFX_GLOBALS, SpvOpTypeInt, 4, LFX_OWN_ID, 0);
    lfx_sketch_literals(&type, LFX_GLOBALS, (uint32_t[]){32, 1}, 2);
    lfx_sketch constant = {.arena = scratch, .node = {.defines = member, .is_packed = is_packed}};
    lfx_sketch_start(&constant, LFX_GLOBALS, SpvOpConstant, 4, LFX_NODE_ID,
                     lfx_store_add(store, &type));
    lfx_sketch_word(&constant, LFX_GLOBALS, LFX_NODE_ID, member);
    lfx_sketch_word(&constant, LFX_GLOBALS, LFX_LITERAL, index);
    return lfx_store_add(store, &constant);
}

void lfx_sketch_member(lfx_sketch *s, lfx_tag tag, uint32_t type, const lfx_member_info *member,
                       uint32_t index, uint32_t offset) {
    lfx_sketch_word(s, LFX_GLOBALS, LFX_NODE_ID, member->type);
    lfx_sketch_start(s, LFX_NAMES, SpvOpMemberName, 3 + lfx_string_words(member->name), tag, type);
    lfx_sketch_word(s, LFX_NAMES, LFX_LITERAL, index);
    lfx_sketch_string(s, LFX_NAMES, member->name);
    if (offset != LFX_NONE) {
        lfx_sketch_start(s, LFX_DECORATIONS, SpvOpMemberDecorate, 5, tag, type);
        lfx_sketch_literals(s, LFX_DECORATIONS, (uint32_t[]){index, SpvDecorationOffset, offset},
                            3);
    }
    const uint32_t *words = member->decorations.items;
    for (uint32_t at = 0; at < member->decorations.count; at += 1 + words[at]) {
        lfx_sketch_start(s, LFX_DECORATIONS, SpvOpMemberDecorate, 3 + words[at], tag, type);
        lfx_sketch_word(s, LFX_DECORATIONS, LFX_LITERAL, index);
        lfx_sketch_literals(s, LFX_DECORATIONS, words + at + 1, words[at]);
    }
}
