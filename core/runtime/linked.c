/* linked.c: merges the stages' reflection, and reads a resource's type in the terms of the APIs. */
#include <string.h>

#include "engine_format.h"
#include "luafx_programs.h"

static bool skip(const char **text, const char *word) {
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

/* GLSL's name for the type says it all: usampler2DMSArray. */
lfx_texture_type lfx_texture_type_of(const lfx_resource *resource) {
    lfx_texture_type type = {LFX_NO_DIMENSION, LFX_SAMPLES_NOTHING, false, false};
    if (!lfx_is_texture(resource) && resource->kind != LFX_SUBPASS_INPUT)
        return type;
    const char *name = resource->field.type;
    type.sample_type = name[0] == 'u'                     ? LFX_SAMPLES_UINT
                       : name[0] == 'i' && name[1] != 'm' ? LFX_SAMPLES_INT
                                                          : LFX_SAMPLES_FLOAT;
    name += strcspn(name, "123CBM");
    type.dimension = skip(&name, "1D")       ? LFX_1D
                     : skip(&name, "3D")     ? LFX_3D
                     : skip(&name, "Cube")   ? LFX_CUBE
                     : skip(&name, "2DRect") ? LFX_RECTANGLE
                     : skip(&name, "Buffer") ? LFX_TEXEL_BUFFER
                                             : LFX_2D;
    skip(&name, "2D");
    type.is_multisampled = skip(&name, "MS");
    type.is_array = skip(&name, "Array");
    if (skip(&name, "Shadow"))
        type.sample_type = LFX_SAMPLES_DEPTH;
    return type;
}

lfx_descriptor_type lfx_descriptor_type_of(const lfx_resource *resource) {
    if (lfx_texture_type_of(resource).dimension == LFX_TEXEL_BUFFER)
        return resource->kind == LFX_IMAGE ? LFX_DESCRIBES_STORAGE_TEXEL_BUFFER
                                           : LFX_DESCRIBES_UNIFORM_TEXEL_BUFFER;
    switch (resource->kind) {
    case LFX_UNIFORM_BLOCK:
        return LFX_DESCRIBES_UNIFORM_BUFFER;
    case LFX_STORAGE_BLOCK:
        return LFX_DESCRIBES_STORAGE_BUFFER;
    case LFX_SAMPLER:
        return LFX_DESCRIBES_COMBINED_SAMPLER;
    case LFX_TEXTURE:
        return LFX_DESCRIBES_SAMPLED_IMAGE;
    case LFX_SAMPLER_STATE:
        return LFX_DESCRIBES_SAMPLER;
    case LFX_IMAGE:
        return LFX_DESCRIBES_STORAGE_IMAGE;
    case LFX_SUBPASS_INPUT:
        return LFX_DESCRIBES_INPUT_ATTACHMENT;
    case LFX_ACCELERATION_STRUCTURE:
        return LFX_DESCRIBES_ACCELERATION_STRUCTURE;
    default:
        return LFX_DESCRIBES_NOTHING;
    }
}

static lfx_linked_resource linked(const lfx_resource *resource, int stage) {
    lfx_linked_resource one = {
        *resource, 1u << stage, lfx_descriptor_type_of(resource), lfx_texture_type_of(resource), 0,
        0};
    if (resource->kind != LFX_PUSH_CONSTANTS)
        return one;
    uint32_t first = resource->field.size;
    lfx_field member;
    for (uint32_t i = 0; lfx_member_at(&resource->field, i, &member); i++)
        first = member.offset < first ? member.offset : first;
    one.range_offset = first / 4 * 4;
    one.range_size = (resource->field.size + 3) / 4 * 4 - one.range_offset;
    return one;
}

static int compare(const lfx_resource *a, const lfx_resource *b) {
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->slot != b->slot)
        return a->slot < b->slot ? -1 : 1;
    int order = strcmp(a->name, b->name);
    if (order != 0 || a->kind != LFX_PUSH_CONSTANTS)
        return order;
    /* Two stages may give one name to different parts of the push constants. */
    return a->field.index < b->field.index ? -1 : a->field.index > b->field.index;
}

static uint32_t insert(lfx_linked_resource *list, uint32_t count, uint32_t capacity,
                       const lfx_resource *resource, int stage) {
    uint32_t at = 0;
    while (at < count && at < capacity && compare(&list[at].resource, resource) < 0)
        at++;
    if (at < count && at < capacity && compare(&list[at].resource, resource) == 0) {
        list[at].stages |= 1u << stage;
        list[at].resource.access |= resource->access;
        return count;
    }
    if (count < capacity) {
        memmove(list + at + 1, list + at, (count - at) * sizeof *list);
        list[at] = linked(resource, stage);
    }
    return count + 1;
}

uint32_t lfx_program_resources(const lfx_program *program, lfx_linked_resource *resources,
                               uint32_t capacity) {
    uint32_t count = 0;
    lfx_resource resource;
    LFX_EACH_STAGE (stage, program) {
        const lfx_variant *variant = &program->stages[stage];
        for (uint32_t i = 0; lfx_resource_at(variant, i, &resource); i++)
            if ((resource.kind != LFX_INPUT || stage == LFX_VERTEX) &&
                (resource.kind != LFX_OUTPUT || stage == LFX_FRAGMENT))
                count = insert(resources, count, capacity, &resource, stage);
        for (uint32_t i = 0; lfx_constant_at(variant, i, &resource); i++)
            count = insert(resources, count, capacity, &resource, stage);
    }
    return count;
}

lfx_vertex_format lfx_vertex_format_of(const lfx_resource *input) {
    const lfx_field *field = &input->field;
    bool is_half = field->bits == 16, is_byte = field->bits == 8;
    lfx_vertex_format format = {is_half ? LFX_FLOAT16 : LFX_FLOAT32, field->rows};
    if (field->scalar == LFX_INT)
        format.component = is_byte ? LFX_INT8 : is_half ? LFX_INT16 : LFX_INT32;
    else if (field->scalar == LFX_UINT)
        format.component = is_byte ? LFX_UINT8 : is_half ? LFX_UINT16 : LFX_UINT32;
    else if (field->bits == 64)
        format.component = LFX_FLOAT64;
    return format;
}

uint32_t lfx_vertex_format_size(lfx_vertex_format format) {
    uint32_t each = format.component == LFX_FLOAT64   ? 8
                    : format.component >= LFX_INT8    ? 1
                    : format.component >= LFX_FLOAT16 ? 2
                                                      : 4;
    return each * format.count;
}

bool lfx_is_integer_format(lfx_vertex_format format) {
    lfx_component c = format.component;
    return c == LFX_INT32 || c == LFX_UINT32 || c == LFX_INT16 || c == LFX_UINT16 ||
           c == LFX_INT8 || c == LFX_UINT8;
}

static const char *misfit(const lfx_resource *input, const lfx_attribute *attribute) {
    if (!attribute || !attribute->name)
        return "has no attribute";
    if (attribute->buffer >= LFX_MAX_VERTEX_BUFFERS || attribute->format.count - 1 > 3 ||
        (uint32_t)attribute->format.component > LFX_FLOAT64)
        return "has a buffer or a format that is out of range";
    if (lfx_is_integer_format(attribute->format) == (input->field.scalar == LFX_FLOAT))
        return input->field.scalar == LFX_FLOAT ? "has integers" : "has floats";
    return NULL;
}

bool lfx_match_layout(const lfx_program *program, const lfx_vertex_layout *layout,
                      lfx_vertex_input *input, lfx_error *error) {
    lfx_resource wanted;
    input->count = input->buffers = 0;
    for (uint32_t i = 0;
         lfx_resource_at(&program->stages[LFX_VERTEX], i, &wanted) && wanted.kind == LFX_INPUT;
         i++) {
        const lfx_attribute *attribute = layout ? layout->attributes : NULL;
        while (attribute && attribute->name && strcmp(attribute->name, wanted.name) != 0)
            attribute++;
        const char *problem = misfit(&wanted, attribute);
        if (problem || !attribute || wanted.slot_count > LFX_MAX_ATTRIBUTES - input->count)
            return lfx_complain(error, "the vertex layout %s for '%s %s' of '%s'",
                                problem ? problem : "has no room", wanted.field.type, wanted.name,
                                program->effect.name);
        /* A dvec3 or a dvec4 takes two locations, and one attribute. */
        uint32_t step = wanted.field.bits == 64 && wanted.field.rows > 2 ? 2 : 1;
        for (uint32_t column = 0; column * step < wanted.slot_count; column++, input->count++) {
            input->locations[input->count].location = wanted.slot + column * step;
            input->locations[input->count].attribute = *attribute;
            input->locations[input->count].attribute.offset +=
                column * lfx_vertex_format_size(attribute->format);
        }
        input->buffers |= 1u << attribute->buffer;
    }
    return true;
}

static uint64_t blend_bits(const lfx_blend *blend) {
    return (uint64_t)blend->source << 8 | (uint64_t)blend->destination << 4 | (uint64_t)blend->op;
}

static uint64_t face_bits(const lfx_stencil_face *face) {
    return (uint64_t)face->compare << 12 | (uint64_t)face->fail << 8 |
           (uint64_t)face->depth_fail << 4 | (uint64_t)face->pass;
}

uint64_t lfx_pipeline_hash(const lfx_program *program) {
    const lfx_states *s = &program->states;
    uint64_t color = blend_bits(&s->color_blend) << 32 | blend_bits(&s->alpha_blend) << 16 |
                     (uint64_t)s->color_mask << 8 | (uint64_t)s->cull << 1 | (uint64_t)s->blend;
    uint64_t depth = (uint64_t)s->depth_compare << 3 | (uint64_t)s->depth_test << 2 |
                     (uint64_t)s->depth_write << 1 | (uint64_t)s->stencil;
    uint64_t stencil = face_bits(&s->stencil_front) << 40 | face_bits(&s->stencil_back) << 24 |
                       (uint64_t)s->stencil_reference << 16 | (uint64_t)s->stencil_read_mask << 8 |
                       s->stencil_write_mask;
    return lfx_mix(lfx_mix(program->hash, depth << 48 | color), stencil);
}
