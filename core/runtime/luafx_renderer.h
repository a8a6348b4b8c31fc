/* luafx_renderer.h: the calls that every backend shares: loading a bundle, finding cached
 * pipelines, and binding all that a draw needs. Open a renderer with luafx_gl.h, luafx_vulkan.h or
 * luafx_sdl3.h.
 *
 *     lfx_load(renderer, bytes, size);
 *     lfx_parse_keys(&renderer->bundle, "lit FOG=true", &mesh.keys);
 *     for (lfx_start_mesh(renderer, &mesh); lfx_next_draw(renderer);)
 *         glDrawArrays(GL_TRIANGLES, 0, count);
 *
 * A renderer belongs to one thread, and must not be moved. A call that fails returns false or NULL,
 * leaves a message in `renderer->error`, and tells `on_error`. */
#ifndef LUAFX_RENDERER_H
#define LUAFX_RENDERER_H

#include "luafx_meshes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Only the memory is needed. */
typedef struct lfx_renderer_desc {
    /* For the caches, and for code on its way to the driver. 4 MB holds thousands of pipelines. */
    void *memory;
    size_t memory_size;
    lfx_planner_desc planning; /* capabilities, the substitute, and who hears of misses */
    lfx_fill_options filling;  /* your own blocks, and stand-ins for variables */
    /* Gives the handle for a resource that no variable gives one: for `{ Texture = name }`, or with
     * a NULL name for an unused light's texture, a storage block or a sampler state. */
    void *(*find_texture)(void *user, const lfx_resource *resource, const char *name);
    void (*on_error)(void *user, const char *message);
    void *user;
} lfx_renderer_desc;

typedef struct lfx_renderer lfx_renderer;

/* What a backend supplies. The renderer is the first member of the backend's own struct. A function
 * that returns false has called lfx_refuse. Objects move when a bundle is loaded. */
typedef struct lfx_driver {
    const char *languages; /* of the bundles that it takes, each between spaces */
    bool bakes_states;     /* its objects depend on the states, the layout and the target too */
    size_t (*object_size)(const lfx_program *program);
    bool (*create)(lfx_renderer *renderer, const lfx_program *program, void *object);
    void (*destroy)(lfx_renderer *renderer, void *object);
    /* A draw is `begin`, any number of the next two, and `end`. */
    bool (*begin)(lfx_renderer *renderer, const lfx_program *program, void *object);
    bool (*upload)(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *block,
                   const void *bytes);
    bool (*bind)(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *resource,
                 uint32_t element, void *handle);
    bool (*end)(lfx_renderer *renderer);
    void (*close)(lfx_renderer *renderer);
} lfx_driver;

/* It lasts until the next lfx_load. */
typedef struct lfx_pipeline {
    lfx_program program;
    void *object; /* starts with the API's own handle: see the backend's header */
} lfx_pipeline;

/* Private. */
typedef struct lfx_cache_slot {
    uint64_t key;
    void *value;
} lfx_cache_slot;

struct lfx_renderer {
    /* For reading. */
    lfx_bundle bundle;
    lfx_error error;
    lfx_draw draw;         /* the one that lfx_next_draw bound last */
    lfx_binder binder;     /* for lfx_bind_block, between lfx_begin_draw and lfx_end_draw */
    uint32_t object_count; /* the programs or pipelines that are alive */
    lfx_planner planner;   /* also for lfx_run_setup */
    /* The rest is for backends. */
    lfx_renderer_desc desc;
    lfx_driver driver;
    const lfx_vertex_layout *layout;
    uint64_t layout_hash, target_hash, context;
    lfx_cache_slot *slots, no_slots;
    size_t slot_mask, slots_used;
    unsigned char *records, *top, *scratch, *end;
    uint32_t next_draw;
    bool is_open, is_drawing;
    void *last_handle;
};

/* Opens a bundle, whose bytes must stay until the next lfx_load. Call it again, between frames,
 * with a rebuilt one: pipelines whose code has not changed are kept, and the others are destroyed.
 * One whose render states alone were edited goes at the load after that. On failure the old bundle
 * stays. */
bool lfx_load(lfx_renderer *renderer, const void *bytes, size_t size);

/* Destroys all that the backend made. */
void lfx_close(lfx_renderer *renderer);

/* Plans a mesh. Each lfx_next_draw then binds the pipeline, the states, the uniforms and the
 * textures of one of its draws, for you to draw the geometry. It is false past the last. */
bool lfx_start_mesh(lfx_renderer *renderer, const lfx_mesh *mesh);
bool lfx_next_draw(lfx_renderer *renderer);

/* The layout of the vertices from here on. It is borrowed; call this again if it changes. */
void lfx_use_layout(lfx_renderer *renderer, const lfx_vertex_layout *layout);

/* Binds a draw that you planned yourself. It is the next three calls in a row. */
bool lfx_bind_draw(lfx_renderer *renderer, const lfx_draw *draw);
bool lfx_begin_draw(lfx_renderer *renderer, const lfx_program *program);
/* A storage block, a sampler state or one of your `own_blocks` takes the handle in the variable of
 * its name. */
bool lfx_fill_draw(lfx_renderer *renderer, const lfx_program *program, const lfx_scope *scope);
bool lfx_end_draw(lfx_renderer *renderer);

/* Finds or makes the pipeline of exactly these keys, for the layout and the target in use. */
const lfx_pipeline *lfx_pipeline_at(lfx_renderer *renderer, const lfx_keys *keys,
                                    uint32_t technique, uint32_t pass);

/* The same for the first pass of the first technique. A hit is one probe of a table. */
static inline const lfx_pipeline *lfx_pipeline_of(lfx_renderer *renderer, const lfx_keys *keys) {
    uint64_t key = keys->hash ^ renderer->context;
    for (size_t at = (size_t)key;; at++) {
        const lfx_cache_slot *slot = &renderer->slots[at & renderer->slot_mask];
        if (!slot->value)
            return lfx_pipeline_at(renderer, keys, 0, 0);
        if (slot->key == key)
            return (const lfx_pipeline *)slot->value;
    }
}

/* Binds it, and fills its uniforms from the stack, which may be NULL. */
bool lfx_bind_pipeline(lfx_renderer *renderer, const lfx_pipeline *pipeline,
                       const lfx_stack *stack);

/* These make pipelines ahead of their first draw, for the layout and the target in use: those of
 * one mesh, or those that the usage lists ask of an effect, or with NULL of every effect. */
bool lfx_prewarm_mesh(lfx_renderer *renderer, const lfx_mesh *mesh);
bool lfx_prewarm(lfx_renderer *renderer, const char *effect);

/* ---- For backends ---- */

/* Zeroes and fills the renderer. A backend that then fails calls lfx_close, so that later calls are
 * refused. */
bool lfx_open_renderer(lfx_renderer *renderer, const lfx_renderer_desc *desc,
                       const lfx_driver *driver);
/* `hash` tells apart the targets that need pipelines of their own. */
void lfx_use_target(lfx_renderer *renderer, uint64_t hash);
uint64_t lfx_hash_more(uint64_t hash, const void *bytes, size_t size);

/* Memory that is aligned for anything, and lasts until the driver's function returns. */
void *lfx_scratch(lfx_renderer *renderer, size_t size);
/* These two are in scratch memory. The code has a NUL after it. */
void *lfx_scratch_code(lfx_renderer *renderer, const lfx_variant *variant);
lfx_linked_resource *lfx_scratch_resources(lfx_renderer *renderer, const lfx_program *program,
                                           uint32_t *count);

/* Writes the message, as snprintf does, tells `on_error`, and returns false. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
bool lfx_refuse(lfx_renderer *renderer, const char *format, ...);
/* The same, for a resource that needs a handle and has none. */
bool lfx_refuse_unset(lfx_renderer *renderer, const lfx_resource *resource);

#ifdef __cplusplus
}
#endif
#endif
