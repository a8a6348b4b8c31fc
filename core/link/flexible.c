/* flexible.c: declares the structs and blocks whose members vary.
 *
 * Code names such a struct and its fields only by their ids. For a variant of
 * `struct S { [A] float a; float b; }` without A, this file defines S as { float } and the id of
 * `b` as the constant 0. With A, S is { float, float } and `b` is 1. Whatever follows from the
 * layout is defined here too: the strides of arrays, and the reflection of blocks and uniforms. */
#include "link/steps.h"

typedef struct declarer {
    lfx_shader_program *program;
    lfx_store *store;
    lfx_arena *scratch;
    lfx_table memo;
    /* By the nodes that code names, for the variant at hand. */
    uint32_t *definition_of;
    uint32_t *index_of;
    bool *is_packed;
    lfx_words made;
} declarer;

static const lfx_node *node_at(const declarer *d, uint32_t node) {
    return &d->store->nodes.items[node];
}

/* A struct's definition keeps its layout as if it were a member. */
static const lfx_field_info *layout_of(const declarer *d, uint32_t type) {
    return node_at(d, d->definition_of[type])->member->field;
}

static uint32_t struct_in(const declarer *d, uint32_t type) {
    return node_at(d, type)->kind == LFX_ARRAY_NODE ? node_at(d, type)->holds : type;
}

/* A field as it was compiled, with this variant's version of the flexible type that it has. */
static lfx_field_info in_variant(const declarer *d, lfx_field_info field, uint32_t type) {
    if (!type)
        return field;
    const lfx_field_info *layout = layout_of(d, struct_in(d, type));
    field.members = layout->members;
    field.size = layout->size;
    if (node_at(d, type)->kind == LFX_ARRAY_NODE) {
        field.array_stride = lfx_room_of(layout);
        field.size = field.array_stride * field.array_length;
    }
    return field;
}

static const lfx_member_info *kept_member(declarer *d, lfx_member_info member,
                                          lfx_field_info field) {
    member.field = lfx_copy(d->store->arena, &field, sizeof field);
    return lfx_copy(d->store->arena, &member, sizeof member);
}

static uint32_t define_struct(declarer *d, uint32_t type, lfx_words fields, lfx_hash version) {
    lfx_sketch s = {.arena = d->scratch, .salt = version};
    lfx_field_info layout = {0};
    uint32_t end = 0;
    lfx_sketch_start(&s, LFX_GLOBALS, SpvOpTypeStruct, 2 + fields.count, LFX_NODE_ID, type);
    for (uint32_t i = 0; i < fields.count; i++) {
        const lfx_node *node = node_at(d, fields.items[i]);
        lfx_field_info field = {.offset = LFX_NONE};
        if (node->member->field) {
            field = in_variant(d, *node->member->field, node->holds);
            field.offset = lfx_aligned(end, lfx_alignment_of(&field));
            end = field.offset + lfx_room_of(&field);
            layout.size = field.offset + field.size;
            LFX_PUSH(d->store->arena, layout.members, field);
        }
        lfx_sketch_member(&s, LFX_NODE_ID, type, node->member, i, field.offset);
    }
    s.node = (lfx_node){.defines = type, .name = node_at(d, type)->name};
    s.node.member = kept_member(d, (lfx_member_info){0}, layout);
    return lfx_store_add(d->store, &s);
}

static void add_struct(declarer *d, uint32_t type, lfx_words fields) {
    lfx_hash version = lfx_hash_bytes(fields.items, fields.count * sizeof *fields.items);
    LFX_EACH (const uint32_t, field, fields) {
        const uint32_t holds = node_at(d, *field)->holds;
        if (holds && node_at(d, *field)->member->field)
            version = lfx_hash_add(version, d->definition_of[struct_in(d, holds)]);
    }
    uint32_t node = lfx_table_get(&d->memo, version);
    if (!node)
        node =
            lfx_table_add(d->scratch, &d->memo, version, define_struct(d, type, fields, version));
    d->definition_of[type] = node;
    LFX_PUSH(d->scratch, d->made, node);
    const lfx_field_info *layout = layout_of(d, type);
    for (uint32_t i = 0; i < fields.count; i++) {
        const lfx_field_info *own =
            i + 1 < layout->members.count ? &layout->members.items[i] : NULL;
        d->index_of[fields.items[i]] = i;
        d->is_packed[fields.items[i]] = own && own->size == 12 && own[1].offset == own->offset + 12;
    }
}

/* The definition that goes with one of the variant's nodes, or for a uniform, its stand-in. */
static uint32_t define(declarer *d, uint32_t index, lfx_hash version) {
    const lfx_node node = *node_at(d, index);
    lfx_sketch s = {.arena = d->scratch, .node.defines = index, .salt = version};
    if (node.kind == LFX_FIELD_NODE)
        return lfx_index_node(d->store, d->scratch, index, d->index_of[index], d->is_packed[index]);
    if (node.kind == LFX_ARRAY_NODE) {
        const uint32_t stride = lfx_room_of(layout_of(d, node.holds));
        lfx_sketch_start(&s, LFX_DECORATIONS, SpvOpDecorate, 4, LFX_NODE_ID, index);
        lfx_sketch_literals(&s, LFX_DECORATIONS, (uint32_t[]){SpvDecorationArrayStride, stride}, 2);
        s.salt = (lfx_hash){0};
    } else if (node.kind == LFX_VARIABLE_NODE) {
        lfx_resource_info *info = lfx_copy(d->store->arena, node.resource, sizeof *node.resource);
        info->field = in_variant(d, info->field, node.holds);
        s.node.resource = info;
    } else {
        s.node = node;
        s.node.member =
            kept_member(d, *node.member, in_variant(d, *node.member->field, node.holds));
    }
    return lfx_store_add(d->store, &s);
}

static void declare_variant(declarer *d, lfx_program_variant *variant) {
    const lfx_words fields = variant->fields;
    d->made.count = 0;
    for (uint32_t first = 0, end; first < fields.count; first = end) {
        for (end = first + 1;
             end < fields.count && node_at(d, fields.items[end])->kind == LFX_FIELD_NODE;)
            end++;
        add_struct(d, fields.items[first],
                   (lfx_words){fields.items + first + 1, end - first - 1, 0});
    }
    LFX_EACH (uint32_t, index, variant->landmarks) {
        const lfx_node_kind kind = node_at(d, *index)->kind;
        const uint32_t holds = node_at(d, *index)->holds;
        if (kind != LFX_FIELD_NODE && !holds)
            continue;
        const uint32_t state = kind == LFX_FIELD_NODE
                                   ? d->index_of[*index] * 2 + d->is_packed[*index]
                                   : d->definition_of[struct_in(d, holds)];
        const lfx_hash version = {*index, (uint64_t)state << 32};
        uint32_t node = lfx_table_get(&d->memo, version);
        if (!node)
            node = lfx_table_add(d->scratch, &d->memo, version, define(d, *index, version));
        if (kind == LFX_MEMBER_NODE)
            *index = node;
        else
            LFX_PUSH(d->scratch, d->made, node);
    }
    lfx_words_append(&d->program->arena, &variant->late_nodes, d->made.items, d->made.count);
}

void lfx_declare_structs(lfx_shader_program *program, lfx_arena *scratch) {
    const uint32_t count = program->store.nodes.count;
    declarer d = {program,
                  &program->store,
                  scratch,
                  .definition_of = LFX_NEW(scratch, uint32_t, count),
                  .index_of = LFX_NEW(scratch, uint32_t, count),
                  .is_packed = LFX_NEW(scratch, bool, count)};
    for (uint32_t v = 0; v < program->count; v++)
        if (program->variants[v].progress == LFX_GATHERED && program->variants[v].fields.count)
            declare_variant(&d, &program->variants[v]);
}
