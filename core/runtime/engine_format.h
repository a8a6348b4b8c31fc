/* engine_format.h: the tables and helpers that the layers for engines share. Private to luafx. */
#ifndef LUAFX_ENGINE_FORMAT_H
#define LUAFX_ENGINE_FORMAT_H

#include "format.h"
#include "luafx_renderer.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LFX_INFO_LIGHTS,
    LFX_INFO_FALLBACK,
    LFX_INFO_VARIABLES,
    LFX_INFO_TIES = LFX_INFO_VARIABLES + 2,
    LFX_INFO_TECHNIQUES = LFX_INFO_TIES + 2,
    LFX_INFO_LOOSE = LFX_INFO_TECHNIQUES + 2,    /* each version of each loose uniform */
    LFX_INFO_UNBUILT_LOOSE = LFX_INFO_LOOSE + 2, /* the names of those in code that is not built */
    LFX_INFO_PROGRAMS = LFX_INFO_UNBUILT_LOOSE + 2,
    LFX_INFO_LAYOUT_HASH = LFX_INFO_PROGRAMS + 2
};

/* A run of variables is sorted by hash. */
enum {
    LFX_VARIABLE_NAME,
    LFX_VARIABLE_HASH,
    LFX_VARIABLE_KIND,
    LFX_VARIABLE_TEXT,
    LFX_VARIABLE_NUMBERS
};
enum { LFX_HOLDS_NUMBERS, LFX_HOLDS_TEXTURE, LFX_HOLDS_ALIAS };
enum { LFX_TIE_KEY, LFX_TIE_VARIABLE };

enum {
    LFX_ABOUT_NAME,
    LFX_ABOUT_PRIORITY,
    LFX_ABOUT_NEED, /* a diagram: 0 where the keys rule the technique out */
    LFX_ABOUT_CAPABILITIES,
    LFX_ABOUT_MAX_PASSES = LFX_ABOUT_CAPABILITIES + 2,
    LFX_ABOUT_LIGHTS,
    LFX_ABOUT_PASS_LIGHTS, /* for each pass, a diagram of how many lights it is thought to hold */
    LFX_ABOUT_LIGHT_USES = LFX_ABOUT_PASS_LIGHTS + 2 /* may be absent */
};

/* Something of a pass that may take lights. Its room is a diagram, and 0 where it is absent. */
enum { LFX_USE_PASS, LFX_USE_KIND, LFX_USE_NAME, LFX_USE_ROOM };
enum {
    LFX_USE_LIGHTS, /* the struct `lights`, which always does */
    LFX_USE_KEY,    /* the key that is tied to the light count */
    LFX_USE_UNIFORM,
    LFX_USE_INITIALISED,
    LFX_USE_STRUCT
};

enum { LFX_SETUP_NAME, LFX_SETUP_LAYERS };

enum {
    LFX_LAYER_NAME,
    LFX_LAYER_EFFECT,
    LFX_LAYER_LIGHTS,
    LFX_LAYER_MAX_PASSES,
    LFX_LAYER_ADDITIVE,
    LFX_LAYER_VARIABLES,
    LFX_LAYER_KEYS = LFX_LAYER_VARIABLES + 2, /* names and values, in turn */
    LFX_LAYER_REPLACES = LFX_LAYER_KEYS + 2,  /* the bits below */
    LFX_LAYER_STATES
};

enum {
    LFX_REPLACES_BLEND = 1,
    LFX_REPLACES_COLOR_MASK = 2,
    LFX_REPLACES_CULL = 4,
    LFX_REPLACES_DEPTH_TEST = 8,
    LFX_REPLACES_DEPTH_WRITE = 16,
    LFX_REPLACES_DEPTH_COMPARE = 32,
    LFX_REPLACES_STENCIL = 64
};

enum { LFX_MAX_NAME = 192, LFX_MAX_ALIASES = 8 };

#define LFX_LOOSE_BLOCK "Globals"

/* These three give NULL where the bundle has no such record, and the two after them take that. */
static inline lfx_record lfx_info_record(const lfx_effect *effect) {
    if (!effect->bundle || lfx_is_stale(effect) ||
        effect->index >= effect->bundle->tables[LFX_EFFECT_INFOS].count)
        return NULL;
    return lfx_record_at(effect->bundle, LFX_EFFECT_INFOS, effect->index);
}

static inline lfx_record lfx_layer_record(const lfx_bundle *bundle, uint32_t id) {
    if (id == 0 || id > bundle->tables[LFX_LAYERS].count)
        return NULL;
    return lfx_record_at(bundle, LFX_LAYERS, id - 1);
}

static inline lfx_record lfx_item(const lfx_bundle *bundle, lfx_record owner, size_t range,
                                  lfx_table_id table, uint32_t index) {
    if (!owner || index >= lfx_range_count(owner, range))
        return NULL;
    return lfx_follow(bundle, owner, range, table, index);
}

static inline uint32_t lfx_word_or(lfx_record record, size_t word, uint32_t otherwise) {
    return record ? lfx_word(record, word) : otherwise;
}

static inline const char *lfx_listed_string(const lfx_bundle *bundle, lfx_record owner,
                                            size_t range, uint32_t index) {
    lfx_record item = lfx_item(bundle, owner, range, LFX_STRING_LISTS, index);
    return item ? lfx_string_at(bundle, item, 0) : NULL;
}

static inline lfx_record lfx_about_record(const lfx_effect *effect, uint32_t technique) {
    return lfx_item(effect->bundle, lfx_info_record(effect), LFX_INFO_TECHNIQUES,
                    LFX_TECHNIQUE_INFOS, technique);
}

/* ---- programs.c ---- */

/* The indices of a program's variants and states. */
typedef struct lfx_picks {
    uint32_t variants[LFX_STAGE_COUNT], states;
} lfx_picks;

/* The stages that the program has. */
#define LFX_EACH_STAGE(stage, program)                                                             \
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)                                          \
        if ((program)->stages[stage].index != LFX_NONE)

static inline uint64_t lfx_stage_hash(const lfx_variant *variant) {
    return lfx_mix(variant->hash, lfx_reflection_hash(variant));
}

lfx_result lfx_pick(const lfx_request *request, lfx_picks *picks);
void lfx_make_program(const lfx_effect *effect, uint32_t technique, uint32_t pass,
                      const lfx_picks *picks, lfx_program *program);

/* ---- packing.c ---- */

typedef struct lfx_packer {
    unsigned char *bytes;
    size_t size; /* nothing is written past it */
} lfx_packer;

/* Writes as much of the field as the value has numbers for. `at` is where its parent starts. */
void lfx_pack(const lfx_packer *packer, const lfx_field *field, size_t at, const lfx_value *value);
/* Zeros, then the members' initialisers. False, with a message, if the scratch is too small. */
bool lfx_start_block(lfx_binder *binder, const lfx_resource *block, lfx_packer *packer);
bool lfx_upload(lfx_binder *binder, const lfx_program *program, lfx_stage stage,
                const lfx_resource *block);
/* An array's element, as a field of the same parent. */
bool lfx_element_at(const lfx_field *array, uint32_t index, lfx_field *element);
/* False, with a message, for a program of a bundle that has been replaced. */
bool lfx_check_fresh(const lfx_program *program, lfx_error *error);
lfx_value lfx_numbers_value(const float *numbers, uint32_t count);
/* Numbers of the bundle's table. */
lfx_value lfx_stored_value(const lfx_bundle *bundle, uint32_t first, uint32_t count);

/* What a value's `source` points to. With no `source`, `first` has the bits of its one number. */
enum { LFX_AS_FLOATS, LFX_AS_STORED, LFX_AS_INTS, LFX_AS_UINTS, LFX_AS_BOOLS };

static inline bool lfx_is_block(const lfx_resource *resource) {
    return resource->kind == LFX_UNIFORM_BLOCK || resource->kind == LFX_PUSH_CONSTANTS;
}

static inline bool lfx_is_texture(const lfx_resource *resource) {
    return resource->kind == LFX_SAMPLER || resource->kind == LFX_TEXTURE ||
           resource->kind == LFX_IMAGE;
}

/* As snprintf. Returns false, for the caller to pass on. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
bool lfx_complain(lfx_error *error, const char *format, ...);

/* ---- variables.c ---- */

typedef enum lfx_given { LFX_NOT_GIVEN, LFX_LIGHT_COUNT, LFX_BASE_PASS } lfx_given;

/* A variable's name and the other names that it leads to, hashed once for many searches. */
typedef struct lfx_aliases {
    const char *names[LFX_MAX_ALIASES + 1];
    uint32_t hashes[LFX_MAX_ALIASES + 1], count;
    lfx_given given;   /* whether the last is one that the runtime sets */
    lfx_record stored; /* the layer's or the effect's value for the last, or NULL */
} lfx_aliases;

static inline const char *lfx_final_of(const lfx_aliases *names) {
    return names->names[names->count - 1];
}

bool lfx_same_name(const char *a, const char *b);
void lfx_resolve(const lfx_scope *scope, const char *name, lfx_aliases *names);
/* As lfx_scope_find. A `light` past the last asks none of them. */
bool lfx_find_resolved(const lfx_scope *scope, const lfx_aliases *names, uint32_t light,
                       lfx_value *value);
const lfx_value *lfx_value_of_light(const lfx_light *light, const lfx_aliases *names);
/* Whether any light of the scope has the variable, or one that is a member of the struct. */
bool lfx_lights_supply(const lfx_scope *scope, const lfx_aliases *names);
bool lfx_lights_supply_members(const lfx_scope *scope, const char *name);
/* The name at the end of the aliases. */
const char *lfx_final_name(const lfx_scope *scope, const char *name);
/* Of a final name: whether the lights may supply it. */
bool lfx_is_light_name(const char *name);

/* One element of a texture resource. */
typedef struct lfx_texture_use {
    char name[LFX_MAX_NAME]; /* of its variable, before aliases */
    uint32_t light;          /* in the scope, and perhaps past its last; or LFX_NONE */
} lfx_texture_use;

void lfx_name_texture(const lfx_scope *scope, const lfx_resource *resource, uint32_t element,
                      lfx_texture_use *use);

static inline uint32_t lfx_texture_elements(const lfx_resource *resource) {
    uint32_t length = resource->field.array_length;
    return length == 0 || length > 0xFFFF ? 1 : length;
}

/* ---- ties.c ---- */

typedef struct lfx_tie {
    uint32_t key;
    bool is_flag;
    lfx_aliases names;
} lfx_tie;

bool lfx_tie_at(const lfx_scope *scope, uint32_t index, lfx_tie *tie);
/* Sets the count's bucket. A count that none holds is kept, so that the miss names it. */
lfx_result lfx_set_light_count(lfx_request *request, uint32_t key, double count);
/* Puts the lights that give the tied keys the same values side by side. */
void lfx_group_lights(const lfx_choice *choice, const lfx_light **lights, uint32_t count);
/* How many of the scope's lights, from the first, give the request's tied keys the same values. */
uint32_t lfx_count_alike(const lfx_scope *scope, const lfx_request *request, bool mixes_textures);

/* Hashes of what the tied variables mean to their keys. */
typedef struct lfx_tie_signature {
    uint64_t lights, stack;
    bool reads_stack;
} lfx_tie_signature;

/* Adds the ties of the scope's effect, and those of its fallbacks as far as the effect `last`. */
void lfx_sign_ties(const lfx_scope *chosen, uint32_t last, lfx_tie_signature *signature);

/* ---- holding.c ---- */

/* How many of the scope's lights one draw of the request's pass holds. */
uint32_t lfx_lights_held(const lfx_scope *scope, const lfx_request *request, lfx_record about);
/* A hash of which uniforms of the technique the scope's lights supply. */
uint64_t lfx_sign_supplies(const lfx_scope *scope, uint32_t technique);

/* ---- lights.c and tickets.c ---- */

/* A ticket's flags. */
enum { LFX_TICKET_READS_STACK = 1, LFX_TICKET_IS_FOR_ONCE = 2, LFX_TICKET_IS_SUBSTITUTED = 4 };

/* Starts a request whose keys take the values of those with the same names. */
void lfx_pass_keys_on(lfx_request *request, const lfx_effect *effect, const lfx_request *from);
uint64_t lfx_request_hash(const lfx_request *request);
/* Takes a ticket for another effect than the chosen one, and with the keys of `material`. */
lfx_result lfx_take_ticket_for(const lfx_device *device, const lfx_selection *selection,
                               const lfx_stack *stack, const lfx_effect *effect,
                               const lfx_request *material, lfx_ticket *ticket);
/* Whether lfx_ticket_draw takes it. */
bool lfx_ticket_is_drawable(const lfx_ticket *ticket, const lfx_selection *selection,
                            const lfx_stack *stack);

/* ---- compact.c ---- */

/* The two halves of lfx_unpack_keys. */
lfx_result lfx_effect_of_keys(const lfx_bundle *bundle, const lfx_keys *keys, lfx_effect *effect);
lfx_result lfx_unpack_for(const lfx_effect *effect, const lfx_keys *keys, lfx_request *request);

/* ---- pipelines.c, renderer.c and fill.c ---- */

/* Finds or makes the backend's object. */
void *lfx_object_of(lfx_renderer *renderer, const lfx_program *program);
void lfx_connect_binder(lfx_renderer *renderer);
bool lfx_refuse_keys(lfx_renderer *renderer, const lfx_keys *keys, lfx_result result);
bool lfx_is_own_block(const lfx_fill_options *options, const char *name);

/* ---- layers.c and techniques.c ---- */

void lfx_replace_states(const lfx_bundle *bundle, uint32_t layer, lfx_states *states);
bool lfx_can_add_to(const lfx_states *states);
void lfx_make_additive(lfx_states *states);
bool lfx_has_capabilities(const lfx_device *device, const lfx_effect *effect, uint32_t technique);

#ifdef __cplusplus
}
#endif
#endif
