/* registers.c: a program's resources as Direct3D's ranges of registers. */
#include <string.h>

#include "engine_format.h"
#include "luafx_programs.h"

/* D3D12_SHADER_VISIBILITY. Compute shaders and the ray stages have only 0, which is all. */
static uint32_t visibility_of(int stage) {
    static const int from_one[] = {LFX_VERTEX,   LFX_TESS_CONTROL, LFX_TESS_EVALUATION,
                                   LFX_GEOMETRY, LFX_FRAGMENT,     LFX_TASK,
                                   LFX_MESH};
    for (uint32_t i = 0; i < sizeof from_one / sizeof *from_one; i++) {
        if (from_one[i] == stage)
            return i + 1;
    }
    return 0;
}

/* A bit for each lfx_register_kind that the resource takes. */
static uint32_t kinds_of(const lfx_resource *resource) {
    switch (resource->kind) {
    case LFX_UNIFORM_BLOCK:
        return 1u << LFX_REGISTER_B;
    case LFX_PUSH_CONSTANTS:
        return 1u << LFX_ROOT_CONSTANTS;
    case LFX_STORAGE_BLOCK:
        return 1u << (resource->access & LFX_ACCESS_WRITE ? LFX_REGISTER_U : LFX_REGISTER_T);
    case LFX_IMAGE:
        return 1u << LFX_REGISTER_U;
    case LFX_SAMPLER:
        return 1u << LFX_REGISTER_T | 1u << LFX_REGISTER_S;
    case LFX_SAMPLER_STATE:
        return 1u << LFX_REGISTER_S;
    case LFX_TEXTURE:
    case LFX_SUBPASS_INPUT:
    case LFX_ACCELERATION_STRUCTURE:
        return 1u << LFX_REGISTER_T;
    default:
        return 0;
    }
}

static lfx_register_range range_of(const lfx_resource *resource, lfx_register_kind kind,
                                   int stage) {
    uint32_t count = resource->field.array_length == LFX_NONE ? LFX_NONE : resource->slot_count;
    if (kind == LFX_ROOT_CONSTANTS)
        count = (resource->field.size + 3) / 4;
    lfx_register_range range = {resource->name, kind,        resource->slot,      resource->set,
                                count,          1u << stage, visibility_of(stage)};
    return range;
}

static int compare(const lfx_register_range *a, const lfx_register_range *b) {
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return strcmp(a->name, b->name);
}

static uint32_t insert(lfx_register_range *list, uint32_t count, uint32_t capacity,
                       lfx_register_range range) {
    uint32_t at = 0;
    while (at < count && at < capacity && compare(&list[at], &range) < 0)
        at++;
    if (at < count && at < capacity && compare(&list[at], &range) == 0) {
        list[at].count = range.count > list[at].count ? range.count : list[at].count;
        list[at].visibility = list[at].stages == range.stages ? range.visibility : 0;
        list[at].stages |= range.stages;
        return count;
    }
    if (count < capacity) {
        memmove(list + at + 1, list + at, (count - at) * sizeof *list);
        list[at] = range;
    }
    return count + 1;
}

uint32_t lfx_program_registers(const lfx_program *program, lfx_register_range *ranges,
                               uint32_t capacity) {
    uint32_t count = 0;
    lfx_resource resource;
    LFX_EACH_STAGE (stage, program) {
        for (uint32_t i = 0; lfx_resource_at(&program->stages[stage], i, &resource); i++)
            for (int kind = 0; kind <= LFX_ROOT_CONSTANTS; kind++)
                if (kinds_of(&resource) >> kind & 1)
                    count = insert(ranges, count, capacity,
                                   range_of(&resource, (lfx_register_kind)kind, stage));
    }
    return count;
}
