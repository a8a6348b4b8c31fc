/* pipelines.c: a renderer's memory, and its cache of the backend's objects.
 *
 * The memory is a hash table, then records that grow upwards, then free room that serves as
 * scratch, and last the binder's block. Nothing is freed until a bundle is loaded; the records that
 * survive then move down, and the table is made again. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "engine_format.h"
#include "luafx_renderer.h"

enum { ALIGNMENT = 16, LEAST_MEMORY = 1 << 16, TABLE_SHARE = 4 };

/* A failure keeps its message, so that a driver does not compile a faulty shader in every frame. */
typedef enum record_kind { AN_OBJECT, A_FAILURE, A_PIPELINE } record_kind;

/* What it holds follows it. */
typedef struct record {
    uint64_t key, stages[LFX_STAGE_COUNT];
    uint32_t size;
    record_kind kind;
    bool is_wanted; /* since the last load */
} record;

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static record *record_at(unsigned char *place) {
    return (record *)(void *)place;
}

static void *content_of(record *r) {
    return (unsigned char *)r + aligned(sizeof *r);
}

bool lfx_refuse(lfx_renderer *renderer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): see lfx_complain */
    (void)vsnprintf(renderer->error.message, sizeof renderer->error.message, format, arguments);
    va_end(arguments);
    if (renderer->desc.on_error)
        renderer->desc.on_error(renderer->desc.user, renderer->error.message);
    return false;
}

static bool refuse_memory(lfx_renderer *renderer) {
    return lfx_refuse(renderer, "the renderer's memory of %lu bytes is too small",
                      (unsigned long)renderer->desc.memory_size);
}

void *lfx_scratch(lfx_renderer *renderer, size_t size) {
    unsigned char *start = renderer->scratch;
    if (size > (size_t)(renderer->end - start)) {
        refuse_memory(renderer);
        return NULL;
    }
    renderer->scratch += aligned(size);
    return start;
}

void *lfx_scratch_code(lfx_renderer *renderer, const lfx_variant *variant) {
    char *code = (char *)lfx_scratch(renderer, variant->size + 1);
    lfx_result result = code ? lfx_variant_text(variant, code, variant->size + 1) : LFX_OK;
    return result == LFX_OK || lfx_refuse(renderer, "%s", lfx_result_text(result)) ? code : NULL;
}

lfx_linked_resource *lfx_scratch_resources(lfx_renderer *renderer, const lfx_program *program,
                                           uint32_t *count) {
    uint32_t most = lfx_program_resources(program, NULL, 0);
    lfx_linked_resource *list = (lfx_linked_resource *)lfx_scratch(renderer, most * sizeof *list);
    *count = list ? lfx_program_resources(program, list, most) : 0;
    return list;
}

/* The key's slot, or the empty one where it belongs. */
static lfx_cache_slot *slot_of(const lfx_renderer *renderer, uint64_t key) {
    for (size_t at = (size_t)key;; at++) {
        lfx_cache_slot *slot = &renderer->slots[at & renderer->slot_mask];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

static bool has_room(const lfx_renderer *renderer) {
    return renderer->slots_used < renderer->slot_mask / 4 * 3;
}

static void remember(lfx_renderer *renderer, uint64_t key, void *value) {
    lfx_cache_slot *slot = slot_of(renderer, key);
    renderer->slots_used += !slot->value;
    slot->key = key;
    slot->value = value;
}

static void forget_all(lfx_renderer *renderer) {
    memset(renderer->slots, 0, (renderer->slot_mask + 1) * sizeof *renderer->slots);
    renderer->slots_used = 0;
}

/* It becomes part of the records once `top` is moved past it. */
static record *start_record(lfx_renderer *renderer, uint64_t key, record_kind kind, size_t size) {
    size = aligned(sizeof(record)) + aligned(size);
    renderer->scratch = renderer->top;
    record *r = has_room(renderer) || refuse_memory(renderer)
                    ? (record *)lfx_scratch(renderer, size)
                    : NULL;
    if (!r)
        return NULL;
    memset(r, 0, size);
    r->key = key;
    r->size = (uint32_t)size;
    r->kind = kind;
    return r;
}

static void keep_record(lfx_renderer *renderer, record *r, void *value) {
    renderer->scratch = renderer->top += r->size;
    remember(renderer, r->key, value);
}

static record *create(lfx_renderer *renderer, uint64_t key, const lfx_program *program) {
    size_t size = renderer->driver.object_size(program);
    record *r =
        start_record(renderer, key, AN_OBJECT, size > sizeof(lfx_error) ? size : sizeof(lfx_error));
    if (!r)
        return NULL;
    LFX_EACH_STAGE (stage, program)
        r->stages[stage] = lfx_stage_hash(&program->stages[stage]);
    bool is_made = renderer->driver.create(renderer, program, content_of(r));
    renderer->object_count += is_made;
    if (!is_made) {
        r->kind = A_FAILURE;
        memcpy(content_of(r), &renderer->error, sizeof renderer->error);
    }
    keep_record(renderer, r, r);
    return is_made ? r : NULL;
}

void *lfx_object_of(lfx_renderer *renderer, const lfx_program *program) {
    lfx_error error;
    if (!lfx_check_fresh(program, &error)) {
        lfx_refuse(renderer, "%s", error.message);
        return NULL;
    }
    uint64_t key = program->hash;
    if (renderer->driver.bakes_states && program->stages[LFX_COMPUTE].index == LFX_NONE)
        key = lfx_mix(lfx_pipeline_hash(program), renderer->context);
    else if (renderer->driver.bakes_states)
        key = lfx_mix(key, renderer->target_hash);
    record *r = (record *)slot_of(renderer, key)->value;
    if (r && r->kind == A_FAILURE) {
        lfx_refuse(renderer, "%s", ((const lfx_error *)content_of(r))->message);
        return NULL;
    }
    if (!r && (r = create(renderer, key, program)) == NULL)
        return NULL;
    r->is_wanted = true;
    return content_of(r);
}

const lfx_pipeline *lfx_pipeline_at(lfx_renderer *renderer, const lfx_keys *keys,
                                    uint32_t technique, uint32_t pass) {
    uint64_t key = keys->hash ^ renderer->context;
    if (technique || pass)
        key = lfx_mix(key, (uint64_t)technique << 32 | pass);
    lfx_pipeline made;
    if (slot_of(renderer, key)->value)
        return (const lfx_pipeline *)slot_of(renderer, key)->value;
    lfx_result result = lfx_plan_program(&renderer->planner, keys, technique, pass, &made.program);
    if (result != LFX_OK) {
        lfx_refuse_keys(renderer, keys, result);
        return NULL;
    }
    made.object = lfx_object_of(renderer, &made.program);
    record *r = made.object ? start_record(renderer, key, A_PIPELINE, sizeof made) : NULL;
    if (!r)
        return NULL;
    memcpy(content_of(r), &made, sizeof made);
    keep_record(renderer, r, content_of(r));
    return (const lfx_pipeline *)content_of(r);
}

/* Leaves in the table, for the stages of the objects, the bundle itself where it has them. */
static void mark_stages(lfx_renderer *renderer, lfx_bundle *bundle) {
    lfx_variant variant;
    forget_all(renderer);
    for (unsigned char *at = renderer->records; at < renderer->top; at += record_at(at)->size)
        for (int stage = 0; stage < LFX_STAGE_COUNT && has_room(renderer); stage++)
            if (record_at(at)->stages[stage])
                remember(renderer, record_at(at)->stages[stage], renderer->slots);
    for (uint32_t i = 0; lfx_variant_at(bundle, i, &variant); i++) {
        lfx_cache_slot *slot = slot_of(renderer, lfx_stage_hash(&variant));
        slot->value = slot->value ? bundle : NULL;
    }
}

/* An object whose states were edited still has its code, so it goes one load later, as unwanted. */
static bool survives(const lfx_renderer *renderer, const record *r, const lfx_bundle *bundle) {
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        if (r->stages[stage] && slot_of(renderer, r->stages[stage])->value != bundle)
            return false;
    return r->kind == AN_OBJECT && (r->is_wanted || !renderer->driver.bakes_states);
}

static void keep_only(lfx_renderer *renderer, lfx_bundle *bundle) {
    unsigned char *kept = renderer->records;
    mark_stages(renderer, bundle);
    for (unsigned char *at = kept, *next; at < renderer->top; at = next) {
        record *r = record_at(at);
        size_t size = r->size;
        next = at + size;
        if (survives(renderer, r, bundle)) {
            r->is_wanted = false;
            memmove(kept, at, size);
            kept += size;
        } else if (r->kind == AN_OBJECT) {
            renderer->driver.destroy(renderer, content_of(r));
            renderer->object_count--;
        }
    }
    renderer->scratch = renderer->top = kept;
    forget_all(renderer);
    for (unsigned char *at = renderer->records; at < kept; at += record_at(at)->size)
        remember(renderer, record_at(at)->key, at);
}

bool lfx_load(lfx_renderer *renderer, const void *bytes, size_t size) {
    lfx_bundle bundle;
    char language[32];
    if (!renderer->is_open)
        return lfx_refuse(renderer, "the renderer is not open");
    lfx_result result = lfx_bundle_open(&bundle, bytes, size);
    if (result != LFX_OK)
        return lfx_refuse(renderer, "%s", lfx_result_text(result));
    (void)snprintf(language, sizeof language, " %s ", lfx_bundle_language(&bundle));
    if (!strstr(renderer->driver.languages, language))
        return lfx_refuse(renderer, "the bundle is for %s, which this backend cannot draw",
                          lfx_bundle_platform(&bundle));
    unsigned char *end = renderer->end + renderer->binder.scratch_size;
    size_t block = aligned(lfx_largest_block(&bundle));
    if (block > (size_t)(end - renderer->top))
        return refuse_memory(renderer);
    keep_only(renderer, &bundle);
    renderer->bundle = bundle;
    renderer->binder.scratch = renderer->end = end - block;
    renderer->binder.scratch_size = block;
    renderer->planner.ticket = NULL;
    renderer->is_drawing = false;
    return true;
}

bool lfx_open_renderer(lfx_renderer *renderer, const lfx_renderer_desc *desc,
                       const lfx_driver *driver) {
    memset(renderer, 0, sizeof *renderer);
    renderer->desc = *desc;
    renderer->driver = *driver;
    renderer->slots = &renderer->no_slots;
    renderer->planner.bundle = &renderer->bundle;
    renderer->planner.desc = desc->planning;
    lfx_connect_binder(renderer);
    if (!desc->memory || desc->memory_size < LEAST_MEMORY)
        return refuse_memory(renderer);
    size_t skipped = (0 - (uintptr_t)desc->memory) % ALIGNMENT, slots = 1;
    size_t size = (desc->memory_size - skipped) / ALIGNMENT * ALIGNMENT;
    unsigned char *start = (unsigned char *)desc->memory + skipped;
    while (2 * slots * sizeof *renderer->slots <= size / TABLE_SHARE)
        slots *= 2;
    renderer->slots = (lfx_cache_slot *)(void *)start;
    renderer->slot_mask = slots - 1;
    renderer->records = renderer->top = renderer->scratch = start + slots * sizeof *renderer->slots;
    renderer->end = start + size;
    forget_all(renderer);
    renderer->is_open = true;
    lfx_use_layout(renderer, NULL);
    return true;
}

void lfx_close(lfx_renderer *renderer) {
    if (!renderer->is_open)
        return;
    memset(&renderer->bundle, 0, sizeof renderer->bundle);
    keep_only(renderer, &renderer->bundle);
    renderer->driver.close(renderer);
    renderer->slots = &renderer->no_slots;
    renderer->slot_mask = 0;
    renderer->is_open = renderer->is_drawing = false;
}
