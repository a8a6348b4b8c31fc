/* backend.c: the backend that fills a draw for a device. */
#include "backend.h"

void vw_add_binding(vw_draw *draw, vw_binding binding) {
    uint32_t at = 0; /* binding a thing again replaces it */
    for (; at < draw->binding_count; at++) {
        const vw_binding *known = &draw->bindings[at];
        if (known->stage == binding.stage && known->element == binding.element &&
            known->resource.field.index == binding.resource.field.index &&
            known->resource.name == binding.resource.name)
            break;
    }
    if (at == VW_MAX_BINDINGS)
        vw_fail("the viewer binds at most %d blocks and textures at once", VW_MAX_BINDINGS);
    draw->bindings[at] = binding;
    draw->binding_count += at == draw->binding_count;
}

static bool upload_block(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *block, const void *bytes) {
    (void)program;
    vw_recorder *recorder = user;
    recorder->writes++;
    vw_binding binding = {.stage = stage,
                          .resource = *block,
                          .bytes = vw_copy(bytes, block->field.size),
                          .size = block->field.size};
    /* The elements of an array of blocks all get the same bytes. */
    do
        vw_add_binding(&recorder->draw, binding);
    while (++binding.element < block->field.array_length);
    return true;
}

static bool bind_texture(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *resource, uint32_t element, void *texture,
                         const char *name) {
    (void)program;
    vw_recorder *recorder = user;
    recorder->writes++;
    if (!texture)
        texture = recorder->find_texture(recorder->user, resource, name);
    vw_add_binding(&recorder->draw, (vw_binding){.stage = stage,
                                                 .resource = *resource,
                                                 .element = element,
                                                 .texture = texture});
    return true;
}

lfx_binder vw_record(vw_recorder *recorder, const lfx_program *program) {
    recorder->draw = (vw_draw){.states = program->states};
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        if (program->stages[stage].index != LFX_NONE)
            recorder->draw.variants[stage] = program->stages[stage];
    size_t size = lfx_largest_block(program->effect.bundle);
    return (lfx_binder){
        .backend = {.user = recorder, .upload_block = upload_block, .bind_texture = bind_texture},
        .scratch = vw_allocate(size, 1),
        .scratch_size = size};
}

uint64_t vw_recorder_writes(void *recorder) {
    return ((vw_recorder *)recorder)->writes;
}
