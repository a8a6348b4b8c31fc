/* renderer.c: takes a draw through a backend: its object, its blocks and its textures. */
#include "luafx_renderer.h"

#include <string.h>

#include "engine_format.h"
#include "luafx_loading.h"

uint64_t lfx_hash_more(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = (const unsigned char *)bytes;
    for (; size >= 8; size -= 8, at += 8)
        hash = lfx_mix(hash, lfx_long_word(at, 0));
    for (; size > 0; size--)
        hash = lfx_mix(hash, *at++);
    return hash;
}

void lfx_use_target(lfx_renderer *renderer, uint64_t hash) {
    renderer->target_hash = hash;
    renderer->context = renderer->driver.bakes_states ? lfx_mix(renderer->layout_hash, hash) : 0;
}

void lfx_use_layout(lfx_renderer *renderer, const lfx_vertex_layout *layout) {
    uint64_t hash = 0;
    if (layout && renderer->driver.bakes_states) {
        hash = lfx_hash_more(
            lfx_mix((uint64_t)layout->topology << 32 | layout->per_instance, layout->patch_size),
            layout->strides, sizeof layout->strides);
        for (const lfx_attribute *a = layout->attributes; a && a->name; a++)
            hash = lfx_mix(lfx_mix_text(hash, a->name), (uint64_t)a->offset << 32 |
                                                            a->buffer << 16 | a->format.count << 8 |
                                                            (uint32_t)a->format.component);
    }
    renderer->layout = layout;
    renderer->layout_hash = hash;
    lfx_use_target(renderer, renderer->target_hash);
}

bool lfx_refuse_unset(lfx_renderer *renderer, const lfx_resource *resource) {
    return lfx_refuse(renderer,
                      "nothing gives a handle for '%s': set its variable, or find_texture",
                      resource->name);
}

bool lfx_refuse_keys(lfx_renderer *renderer, const lfx_keys *keys, lfx_result result) {
    char name[sizeof renderer->error.message / 2];
    lfx_request request;
    if (lfx_unpack_keys(&renderer->bundle, keys, &request) != LFX_OK)
        return lfx_refuse(renderer, "a mesh's keys fit no effect of the bundle; make them again");
    lfx_request_name(&request, name, sizeof name);
    return lfx_refuse(renderer, "%s: %s", name, lfx_result_text(result));
}

static bool is_ready(lfx_renderer *renderer) {
    renderer->scratch = renderer->top;
    return renderer->is_drawing || lfx_refuse(renderer, "no draw has begun");
}

static bool upload_block(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *block, const void *bytes) {
    lfx_renderer *renderer = (lfx_renderer *)user;
    (void)program;
    return is_ready(renderer) && renderer->driver.upload(renderer, stage, block, bytes);
}

static bool bind_texture(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *resource, uint32_t element, void *handle,
                         const char *name) {
    lfx_renderer *renderer = (lfx_renderer *)user;
    (void)program;
    if (!handle && renderer->desc.find_texture)
        handle = renderer->desc.find_texture(renderer->desc.user, resource, name);
    if (!handle && name)
        return lfx_refuse(renderer, "find_texture gives no texture '%s' for '%s'", name,
                          resource->name);
    /* An unused light adds nothing, but most APIs want something valid in its place. */
    if (!handle && element > 0)
        handle = renderer->last_handle;
    renderer->last_handle = handle;
    return is_ready(renderer) && renderer->driver.bind(renderer, stage, resource, element, handle);
}

void lfx_connect_binder(lfx_renderer *renderer) {
    lfx_backend backend = {renderer, upload_block, bind_texture, NULL};
    renderer->binder.backend = backend;
}

static bool begin(lfx_renderer *renderer, const lfx_program *program, void *object) {
    renderer->scratch = renderer->top;
    renderer->is_drawing = object && renderer->driver.begin(renderer, program, object);
    return renderer->is_drawing;
}

bool lfx_begin_draw(lfx_renderer *renderer, const lfx_program *program) {
    return begin(renderer, program, lfx_object_of(renderer, program));
}

/* What lfx_fill leaves to the renderer. */
static bool bind_handles(lfx_renderer *renderer, const lfx_program *program, lfx_stage stage,
                         const lfx_scope *scope) {
    lfx_resource resource;
    for (uint32_t i = 0; lfx_resource_at(&program->stages[stage], i, &resource); i++) {
        bool is_own = resource.kind == LFX_UNIFORM_BLOCK &&
                      lfx_is_own_block(&renderer->desc.filling, resource.name);
        if (resource.kind == LFX_INPUT || resource.kind == LFX_OUTPUT ||
            lfx_is_texture(&resource) || (lfx_is_block(&resource) && !is_own))
            continue;
        for (uint32_t element = 0; element < lfx_texture_elements(&resource); element++) {
            lfx_texture_use use;
            lfx_value value;
            lfx_name_texture(scope, &resource, element, &use);
            lfx_scope_find(scope, use.name, use.light, &value);
            if ((value.texture || !is_own) &&
                !bind_texture(renderer, program, stage, &resource, element, value.texture,
                              value.texture_name))
                return false;
        }
    }
    return true;
}

bool lfx_fill_draw(lfx_renderer *renderer, const lfx_program *program, const lfx_scope *scope) {
    renderer->error.message[0] = 0;
    if (!lfx_fill(&renderer->binder, program, scope, &renderer->desc.filling))
        return !renderer->error.message[0] && /* or the backend has said why */
               lfx_refuse(renderer, "%s", renderer->binder.error.message);
    LFX_EACH_STAGE (stage, program)
        if (!bind_handles(renderer, program, (lfx_stage)stage, scope))
            return false;
    return true;
}

bool lfx_end_draw(lfx_renderer *renderer) {
    bool is_bound = is_ready(renderer) && renderer->driver.end(renderer);
    renderer->is_drawing = false;
    return is_bound;
}

bool lfx_bind_draw(lfx_renderer *renderer, const lfx_draw *draw) {
    return lfx_begin_draw(renderer, &draw->program) &&
           lfx_fill_draw(renderer, &draw->program, &draw->scope) && lfx_end_draw(renderer);
}

bool lfx_bind_pipeline(lfx_renderer *renderer, const lfx_pipeline *pipeline,
                       const lfx_stack *stack) {
    if (!pipeline)
        return false; /* lfx_pipeline_of has said why */
    lfx_scope scope = {pipeline->program.effect, stack, NULL, 0, false, 0};
    return begin(renderer, &pipeline->program, pipeline->object) &&
           lfx_fill_draw(renderer, &pipeline->program, &scope) && lfx_end_draw(renderer);
}

bool lfx_start_mesh(lfx_renderer *renderer, const lfx_mesh *mesh) {
    lfx_result result = lfx_plan_mesh(&renderer->planner, mesh);
    renderer->next_draw = 0;
    renderer->error.message[0] = 0;
    if (mesh->layout)
        lfx_use_layout(renderer, mesh->layout);
    return result == LFX_OK || lfx_refuse_keys(renderer, &mesh->keys, result);
}

bool lfx_next_draw(lfx_renderer *renderer) {
    const lfx_ticket *ticket = renderer->planner.ticket;
    if (!ticket || renderer->next_draw >= ticket->draw_count)
        return false;
    if (!lfx_planned_draw(&renderer->planner, renderer->next_draw++, &renderer->draw))
        return lfx_refuse(renderer, "a tied variable has changed since lfx_start_mesh");
    return lfx_bind_draw(renderer, &renderer->draw);
}

bool lfx_prewarm_mesh(lfx_renderer *renderer, const lfx_mesh *mesh) {
    lfx_draw draw;
    bool is_made = lfx_start_mesh(renderer, mesh);
    for (uint32_t i = 0; is_made && lfx_planned_draw(&renderer->planner, i, &draw); i++)
        is_made = lfx_object_of(renderer, &draw.program) != NULL;
    return is_made;
}

bool lfx_prewarm(lfx_renderer *renderer, const char *effect) {
    lfx_effect each;
    lfx_program program;
    lfx_device device = {renderer->planner.desc.capabilities, NULL, NULL};
    bool are_made = true;
    if (effect && lfx_effect_find(&renderer->bundle, effect, &each) != LFX_OK)
        return lfx_refuse(renderer, "the bundle has no effect '%s'", effect);
    for (uint32_t e = 0; lfx_effect_at(&renderer->bundle, e, &each) == LFX_OK; e++) {
        bool is_wanted = !effect || strcmp(effect, each.name) == 0;
        for (uint32_t i = 0; is_wanted && lfx_listed_program_at(&each, i, &program); i++)
            if (lfx_has_capabilities(&device, &each, program.technique))
                are_made = lfx_object_of(renderer, &program) && are_made;
    }
    return are_made;
}
