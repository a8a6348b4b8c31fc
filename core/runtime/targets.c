/* targets.c: the queue of render targets. */
#include "luafx_targets.h"

#include "engine_format.h"

enum { DEFAULT_MAX_DEPTH = 4 };

void lfx_reset_targets(lfx_targets *targets) {
    targets->count = targets->taken = targets->too_deep = targets->current = 0;
}

/* `current` counts from 1, so that zero is the main view. */
static lfx_result enqueue(lfx_targets *targets, lfx_target target) {
    const lfx_target_handler *handler = &targets->handlers[target.handler];
    target.name = handler->name;
    target.parent = targets->current ? targets->current - 1 : LFX_NONE;
    target.depth = targets->current ? targets->queue[target.parent].depth + 1 : 1;
    for (uint32_t i = 0; i < targets->count; i++) {
        const lfx_target *queued = &targets->queue[i];
        if (queued->handler == target.handler && queued->texture == target.texture &&
            (handler->shared || queued->parent == target.parent))
            return LFX_OK;
    }
    if (target.depth > (targets->max_depth ? targets->max_depth : 0u + DEFAULT_MAX_DEPTH)) {
        targets->too_deep++;
        return LFX_OK;
    }
    if (targets->count == targets->capacity)
        return LFX_BUFFER_TOO_SMALL;
    targets->queue[targets->count++] = target;
    return LFX_OK;
}

static lfx_result collect_element(lfx_targets *targets, const lfx_scope *scope,
                                  const lfx_resource *resource, uint32_t element) {
    lfx_texture_use use;
    lfx_value value;
    lfx_name_texture(scope, resource, element, &use);
    if ((use.light != LFX_NONE && use.light >= scope->light_count) ||
        !lfx_scope_find(scope, use.name, use.light, &value) || !value.texture)
        return LFX_OK;
    const char *variable = lfx_final_name(scope, use.name);
    for (uint32_t i = 0; i < targets->handler_count; i++) {
        const char *name = targets->handlers[i].name;
        if (lfx_same_name(name, variable) || lfx_same_name(name, use.name)) {
            const lfx_light *light = use.light == LFX_NONE ? NULL : scope->lights[use.light];
            lfx_target target = {name, value.texture, light, 0, 0, i};
            return enqueue(targets, target);
        }
    }
    return LFX_OK;
}

static lfx_result collect_variant(lfx_targets *targets, const lfx_scope *scope,
                                  const lfx_variant *variant) {
    lfx_result result = LFX_OK;
    lfx_resource resource;
    for (uint32_t i = 0; result == LFX_OK && lfx_resource_at(variant, i, &resource); i++) {
        uint32_t elements = lfx_is_texture(&resource) ? lfx_texture_elements(&resource) : 0;
        for (uint32_t element = 0; result == LFX_OK && element < elements; element++)
            result = collect_element(targets, scope, &resource, element);
    }
    return result;
}

lfx_result lfx_collect_targets(lfx_targets *targets, const lfx_ticket *ticket,
                               const lfx_selection *selection, const lfx_stack *stack) {
    lfx_result result = lfx_ticket_is_drawable(ticket, selection, stack) ? LFX_OK : LFX_STALE;
    for (uint32_t i = 0; result == LFX_OK && i < ticket->draw_count; i++) {
        lfx_draw draw;
        result = lfx_ticket_draw(ticket, i, selection, stack, &draw);
        for (int stage = 0; result == LFX_OK && stage < LFX_STAGE_COUNT; stage++)
            result = collect_variant(targets, &draw.scope, &draw.program.stages[stage]);
    }
    return result;
}

bool lfx_set_up_next_target(lfx_targets *targets) {
    if (targets->taken >= targets->count)
        return false;
    const lfx_target *target = &targets->queue[targets->taken++];
    const lfx_target_handler *handler = &targets->handlers[target->handler];
    uint32_t outer = targets->current;
    targets->current = targets->taken;
    handler->set_up(handler->user, targets, target);
    targets->current = outer;
    return true;
}
