/* luafx_layers.h: the render set-ups that were built from a project's .layers files. */
#ifndef LUAFX_LAYERS_H
#define LUAFX_LAYERS_H

#include "luafx_variables.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lfx_layer {
    const lfx_bundle *bundle;
    const char *name;
    uint32_t id;         /* never 0 */
    uint32_t effect;     /* an index, or LFX_NONE for each mesh's own */
    uint32_t lights;     /* the most that it handles; LFX_NONE for each effect's promise */
    uint32_t max_passes; /* LFX_NONE for no limit */
    bool additive;       /* even the first pass adds to what earlier layers drew */
    uint32_t stamp;      /* private */
} lfx_layer;

typedef struct lfx_setup {
    const lfx_bundle *bundle;
    const char *name; /* the file's path from the project's root, with no extension */
    uint32_t index;
    uint32_t layer_count;
    uint32_t stamp; /* private */
} lfx_setup;

/* Set-ups are sorted by name. Their layers are in the order of drawing. */
uint32_t lfx_setup_count(const lfx_bundle *bundle);
bool lfx_setup_at(const lfx_bundle *bundle, uint32_t index, lfx_setup *setup);
bool lfx_setup_find(const lfx_bundle *bundle, const char *name, lfx_setup *setup);
bool lfx_layer_at(const lfx_setup *setup, uint32_t index, lfx_layer *layer);

/* One of the layer's own Variables. They can also be settings for the renderer. */
bool lfx_layer_variable(const lfx_layer *layer, const char *name, lfx_value *value);

#ifdef __cplusplus
}
#endif
#endif
