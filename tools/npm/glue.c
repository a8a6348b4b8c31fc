/* glue.c: the runtime as runtime.js calls it. An instance of the WebAssembly module holds one
 * bundle. Records go out through the imports, so that JavaScript knows the layout of no
 * struct. */
#include <string.h>

#include "runtime/engine_format.h"

#define EXPORTED __attribute__((visibility("default")))

/* The imports. Each adds a property to the open object, or with no name an item to the open list.
 */
void put_text(const char *name, const char *text);
void put_number(const char *name, double number);
void put_flag(const char *name, bool on);
/* False if the object of this `field` was made before; it is then not open. */
bool put_open(const char *name, bool is_list, uint32_t field);
void put_close(void);

enum { MAX_TYPE_DEPTH = 200 };

static lfx_bundle bundle;
static lfx_request request;
static lfx_picks picks;

static void open_object(const char *name) {
    put_open(name, false, LFX_NONE);
}

static void open_list(const char *name) {
    put_open(name, true, LFX_NONE);
}

static void put_unless_empty(const char *name, const char *text) {
    if (*text)
        put_text(name, text);
}

static void put_unless_none(const char *name, uint32_t number) {
    if (number != LFX_NONE)
        put_number(name, number);
}

EXPORTED lfx_result open_bundle(const void *bytes, size_t size) {
    lfx_result result = lfx_bundle_open(&bundle, bytes, size);
    put_text("platform", lfx_bundle_platform(&bundle));
    put_text("language", lfx_bundle_language(&bundle));
    open_list("effectNames");
    lfx_effect effect;
    for (uint32_t i = 0; lfx_effect_at(&bundle, i, &effect) == LFX_OK; i++)
        put_text(NULL, effect.name);
    put_close();
    return result;
}

EXPORTED void describe_result(lfx_result result) {
    put_text("text", lfx_result_text(result));
    put_flag("isMiss", lfx_is_miss(result));
}

static void put_key(const lfx_effect *effect, uint32_t index, const lfx_key *key) {
    static const char *const kinds[] = {"flag", "number", "choice"};
    open_object(NULL);
    put_text("name", key->name);
    put_text("kind", kinds[key->kind]);
    put_text("default", lfx_key_value(effect, index, key->default_value));
    open_list("values");
    for (uint32_t value = 0; value < key->built_count; value++)
        put_text(NULL, lfx_key_value(effect, index, value));
    put_close();
    put_close();
}

static void put_technique(const lfx_effect *effect, uint32_t index) {
    lfx_technique technique;
    lfx_technique_at(effect, index, &technique);
    open_object(NULL);
    put_text("name", technique.name);
    put_number("passCount", technique.pass_count);
    open_list("capabilities");
    lfx_record about = lfx_about_record(effect, index);
    for (uint32_t i = 0; about && i < lfx_range_count(about, LFX_ABOUT_CAPABILITIES); i++)
        put_text(NULL, lfx_listed_string(&bundle, about, LFX_ABOUT_CAPABILITIES, i));
    put_close();
    put_close();
}

static void put_variable(lfx_record variable) {
    const uint32_t kind = lfx_word(variable, LFX_VARIABLE_KIND);
    open_object(NULL);
    put_text("name", lfx_string_at(&bundle, variable, LFX_VARIABLE_NAME));
    if (kind == LFX_HOLDS_NUMBERS) {
        open_list("numbers");
        lfx_record number;
        for (uint32_t i = 0;
             (number = lfx_item(&bundle, variable, LFX_VARIABLE_NUMBERS, LFX_NUMBERS, i)); i++)
            put_number(NULL, lfx_double_at(number, 0));
        put_close();
    } else {
        put_text(kind == LFX_HOLDS_TEXTURE ? "texture" : "alias",
                 lfx_string_at(&bundle, variable, LFX_VARIABLE_TEXT));
    }
    put_close();
}

EXPORTED void describe_effect(uint32_t index) {
    lfx_effect effect, fallback;
    lfx_key key;
    lfx_effect_at(&bundle, index, &effect);
    if (lfx_effect_fallback(&effect, &fallback))
        put_text("fallback", fallback.name);
    open_list("keys");
    for (uint32_t i = 0; lfx_key_at(&effect, i, &key) == LFX_OK; i++)
        put_key(&effect, i, &key);
    put_close();
    open_list("techniques");
    for (uint32_t i = 0; i < effect.technique_count; i++)
        put_technique(&effect, i);
    put_close();
    open_list("variables");
    lfx_record info = lfx_info_record(&effect), variable;
    for (uint32_t i = 0; (variable = lfx_item(&bundle, info, LFX_INFO_VARIABLES, LFX_VARIABLES, i));
         i++)
        put_variable(variable);
    put_close();
}

EXPORTED void start_request(uint32_t index, uint32_t technique, uint32_t pass) {
    lfx_effect effect;
    lfx_effect_at(&bundle, index, &effect);
    lfx_request_init(&request, &effect);
    request.technique = technique;
    request.pass = pass;
}

EXPORTED lfx_result set_flag(uint32_t key, bool on) {
    return lfx_set_flag_at(&request, key, on);
}

EXPORTED lfx_result set_number(uint32_t key, double number) {
    return lfx_set_number_at(&request, key, number);
}

EXPORTED lfx_result set_text(uint32_t key, const char *text) {
    return lfx_set_text_at(&request, key, text);
}

EXPORTED size_t name_request(char *buffer, size_t capacity) {
    return lfx_request_name(&request, buffer, capacity);
}

EXPORTED uint32_t missed_key(lfx_stage stage) {
    return lfx_missed_key(&request, stage);
}

EXPORTED lfx_result round_up(uint32_t key, double wanted) {
    double bucket = 0;
    lfx_result result = lfx_round_up(&request.effect, key, wanted, &bucket);
    put_number("bucket", bucket);
    return result;
}

EXPORTED void describe_stages(void) {
    open_list("names");
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        put_text(NULL, lfx_stage_name((lfx_stage)stage));
    put_close();
}

/* Looks one stage up, or with LFX_STAGE_COUNT all of them and the states. */
EXPORTED lfx_result pick(lfx_stage stage) {
    if (stage == LFX_STAGE_COUNT)
        return lfx_pick(&request, &picks);
    lfx_variant variant;
    lfx_result result = lfx_lookup(&request, stage, &variant);
    picks.variants[stage] = variant.index;
    return result;
}

EXPORTED uint32_t picked(lfx_stage stage) {
    return stage == LFX_STAGE_COUNT ? picks.states : picks.variants[stage];
}

static const char *const COMPARISONS[] = {"never",   "less",      "equal",         "less-equal",
                                          "greater", "not-equal", "greater-equal", "always"};

static void put_blend(const char *name, lfx_blend blend) {
    static const char *const factors[] = {"zero",      "one",
                                          "src",       "one-minus-src",
                                          "dst",       "one-minus-dst",
                                          "src-alpha", "one-minus-src-alpha",
                                          "dst-alpha", "one-minus-dst-alpha"};
    static const char *const operations[] = {"add", "subtract", "reverse-subtract", "min", "max"};
    const bool has_factors = blend.op < LFX_MIN; /* WebGPU refuses any but "one" for the others */
    open_object(name);
    put_text("srcFactor", factors[has_factors ? blend.source : LFX_ONE]);
    put_text("dstFactor", factors[has_factors ? blend.destination : LFX_ONE]);
    put_text("operation", operations[blend.op]);
    put_close();
}

static void put_face(const char *name, lfx_stencil_face face) {
    static const char *const operations[] = {
        "keep",   "zero",           "replace",       "increment-clamp", "decrement-clamp",
        "invert", "increment-wrap", "decrement-wrap"};
    open_object(name);
    put_text("compare", COMPARISONS[face.compare]);
    put_text("failOp", operations[face.fail]);
    put_text("depthFailOp", operations[face.depth_fail]);
    put_text("passOp", operations[face.pass]);
    put_close();
}

EXPORTED void describe_states(void) {
    static const char *const culls[] = {"none", "front", "back"};
    lfx_states states;
    lfx_lookup_states(&request, &states);
    if (states.blend) {
        open_object("blend");
        put_blend("color", states.color_blend);
        put_blend("alpha", states.alpha_blend);
        put_close();
    }
    put_number("colorMask", states.color_mask);
    put_text("cull", culls[states.cull]);
    put_flag("depthTest", states.depth_test);
    put_flag("depthWrite", states.depth_write);
    put_text("depthCompare", COMPARISONS[states.depth_compare]);
    if (states.stencil) {
        open_object("stencil");
        put_number("reference", states.stencil_reference);
        put_number("readMask", states.stencil_read_mask);
        put_number("writeMask", states.stencil_write_mask);
        put_face("front", states.stencil_front);
        put_face("back", states.stencil_back);
        put_close();
    }
}

static void put_field(const char *name, const lfx_field *field, int depth) {
    static const char *const scalars[] = {"opaque", "struct", "bool", "int", "uint", "float"};
    if (!put_open(name, false, field->index))
        return;
    put_text("name", field->name);
    put_text("apiName", field->api_name);
    put_text("type", field->type);
    put_text("scalar", scalars[field->scalar]);
    put_number("bits", field->bits);
    put_number("rows", field->rows);
    put_number("columns", field->columns);
    put_number("arrayLength", (int32_t)field->array_length);
    put_number("offset", field->offset);
    put_number("size", field->size);
    put_number("arrayStride", field->array_stride);
    put_number("matrixStride", field->matrix_stride);
    put_flag("rowMajor", field->row_major);
    open_list("members");
    lfx_field member;
    for (uint32_t i = 0; depth < MAX_TYPE_DEPTH && lfx_member_at(field, i, &member); i++)
        put_field(NULL, &member, depth + 1);
    put_close();
    open_list("default");
    for (uint32_t i = 0; i < field->default_count; i++)
        put_number(NULL, lfx_field_default(field, i));
    put_close();
    put_close();
}

static void put_resource(const lfx_variant *variant, const lfx_resource *resource) {
    static const char *const kinds[] = {"input",
                                        "output",
                                        "uniform_block",
                                        "storage_block",
                                        "push_constants",
                                        "sampler",
                                        "texture",
                                        "sampler_state",
                                        "image",
                                        "subpass_input",
                                        "acceleration_structure",
                                        "specialization_constant"};
    open_object(NULL);
    put_text("kind", kinds[resource->kind]);
    put_text("name", resource->name);
    put_text("apiName", resource->api_name);
    put_number("set", resource->set);
    put_unless_none("slot", resource->slot);
    put_number("slotCount", resource->slot_count);
    put_unless_empty("note", resource->note);
    put_unless_empty("imageFormat", resource->image_format);
    put_unless_empty("bindingType", resource->binding_type);
    put_unless_empty("viewDimension", resource->view_dimension);
    put_unless_empty("texelFormat", resource->texel_format);
    put_unless_empty("samplerType", resource->sampler_type);
    put_unless_none("samplerSlot", resource->sampler_slot);
    put_field("field", &resource->field, 0);
    if (resource->kind == LFX_UNIFORM_BLOCK && strcmp(resource->name, LFX_LOOSE_BLOCK) == 0) {
        open_list("unread");
        lfx_field member;
        for (uint32_t i = 0; lfx_member_at(&resource->field, i, &member); i++)
            if (!lfx_reads_loose(variant, i))
                put_text(NULL, member.name);
        put_close();
    }
    put_close();
}

EXPORTED void describe_variant(uint32_t index) {
    lfx_variant variant;
    lfx_resource resource;
    uint32_t workgroup[3];
    lfx_variant_at(&bundle, index, &variant);
    put_number("size", (double)variant.size);
    open_list("hash");
    put_number(NULL, (uint32_t)(variant.hash >> 32));
    put_number(NULL, (uint32_t)variant.hash);
    put_close();
    open_list("resources");
    for (uint32_t i = 0; lfx_resource_at(&variant, i, &resource); i++)
        put_resource(&variant, &resource);
    put_close();
    open_list("constants");
    for (uint32_t i = 0; lfx_constant_at(&variant, i, &resource); i++)
        put_resource(&variant, &resource);
    put_close();
    lfx_workgroup_size(&variant, workgroup);
    open_list("workgroup");
    for (int axis = 0; axis < 3 && workgroup[axis] > 0; axis++)
        put_number(NULL, workgroup[axis]);
    put_close();
}

EXPORTED lfx_result copy_code(uint32_t index, void *buffer, size_t capacity) {
    lfx_variant variant;
    lfx_variant_at(&bundle, index, &variant);
    return lfx_variant_code(&variant, buffer, capacity);
}
