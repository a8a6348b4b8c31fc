/* fuzz_runtime.c: reads everything that a bundle or a descriptor offers, for the sanitizers. */
#include "fuzz_targets.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/format.h"
#include "runtime/luafx_layers.h"
#include "runtime/luafx_loading.h"
#include "runtime/luafx_meshes.h"
#include "runtime/luafx_targets.h"

/* A game also decides how much it will allocate for a file. */
enum { MOST_BYTES = 1 << 20 };

/* Each of these returns a sum of what it read, so that no read is optimised away. */
static size_t read_field(const lfx_field *field) {
    size_t sum = strlen(field->name) + strlen(field->api_name) + strlen(field->type);
    lfx_field member;
    for (uint32_t i = 0; i < field->default_count; i++)
        sum += lfx_field_default(field, i) > 0;
    for (uint32_t i = 0; lfx_member_at(field, i, &member); i++)
        sum += read_field(&member);
    return sum + lfx_member_find(field, "tint", &member);
}

static size_t read_variant(const lfx_variant *variant) {
    size_t capacity = variant->size < MOST_BYTES ? variant->size + 1 : MOST_BYTES;
    char *code = malloc(capacity);
    size_t sum = lfx_variant_text(variant, code, capacity) + lfx_reads_loose(variant, 1);
    free(code);
    lfx_resource resource;
    for (uint32_t i = 0; lfx_resource_at(variant, i, &resource); i++)
        sum += strlen(resource.name) + strlen(resource.api_name) + strlen(resource.note) +
               read_field(&resource.field);
    uint32_t workgroup[3];
    lfx_workgroup_size(variant, workgroup);
    return sum + workgroup[2] + lfx_resource_find(variant, LFX_INPUT, "absent", &resource);
}

static bool take_block(void *sum, const lfx_program *program, lfx_stage stage,
                       const lfx_resource *block, const void *bytes) {
    (void)program, (void)stage;
    *(size_t *)sum += block->field.size ? ((const unsigned char *)bytes)[block->field.size - 1] : 0;
    return true;
}

static bool take_texture(void *sum, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *resource, uint32_t element, void *texture,
                         const char *name) {
    (void)program, (void)stage, (void)resource, (void)texture;
    *(size_t *)sum += name ? strlen(name) : 0;
    return element < 64;
}

static bool stand_in(void *user, const char *name, const lfx_field *field, lfx_value *value) {
    (void)user, (void)field, (void)value;
    return name[0] != '!';
}

static size_t fill(const lfx_program *program, const lfx_scope *scope) {
    static const float tint[4] = {1, 2, 3, 4};
    size_t sum = 0, size = lfx_largest_block(program->effect.bundle);
    size = size < MOST_BYTES / 16 ? size : MOST_BYTES / 16;
    lfx_binder binder = {.backend = {&sum, take_block, take_texture, NULL},
                         .scratch = malloc(size ? size : 1),
                         .scratch_size = size};
    size_t results = lfx_fill(&binder, program, scope, &(lfx_fill_options){.stand_in = stand_in});
    results += lfx_bind_block(&binder, program, "Globals", &(lfx_member){"tint", tint, 4}, 1);
    free(binder.scratch);
    return sum + results;
}

/* What an engine does to draw a mesh under three lights. */
static size_t draw_mesh(const lfx_request *material, const lfx_layer *layer) {
    static const char *const capabilities[] = {"depth textures", NULL};
    static const lfx_light lights[3] = {{.intensity = 1}, {.intensity = 2}, {.intensity = 3}};
    const lfx_light *chosen[3];
    lfx_choice choice;
    if (lfx_choose(material, layer, &choice) != LFX_OK)
        return 0;
    lfx_selection selection = lfx_select_lights(&choice, NULL, lights, 3, chosen, 3);
    size_t sum = 0;
    for (int first = 0; first < 2; first++) {
        lfx_device device = {.capabilities = capabilities + first};
        lfx_targets targets = {0};
        lfx_ticket ticket;
        lfx_draw draw;
        if (lfx_take_ticket(&device, &selection, NULL, &ticket) != LFX_OK)
            continue;
        sum += lfx_collect_targets(&targets, &ticket, &selection, NULL);
        for (uint32_t i = 0; lfx_ticket_draw(&ticket, i, &selection, NULL, &draw) == LFX_OK; i++)
            sum += fill(&draw.program, &draw.scope);
    }
    return sum;
}

static size_t read_passes(lfx_request *request) {
    size_t sum = lfx_request_name(request, NULL, 0);
    const lfx_effect *effect = &request->effect;
    for (request->technique = 0; request->technique < effect->technique_count; request->technique++)
        for (request->pass = 0; request->pass < lfx_pass_count(effect, request->technique);
             request->pass++) {
            lfx_variant variant;
            lfx_states states;
            sum += lfx_lookup_states(request, &states);
            for (lfx_stage stage = LFX_VERTEX; stage <= LFX_STAGE_COUNT; stage++)
                sum += lfx_lookup(request, stage, &variant) + lfx_missed_key(request, stage);
        }
    return sum;
}

static size_t read_program(const lfx_request *request) {
    static lfx_request back;
    lfx_program program;
    lfx_linked_resource list[8];
    lfx_vertex_input input;
    lfx_error error;
    lfx_keys keys;
    char name[256], buffer[256];
    size_t sum = lfx_request_name(request, name, sizeof name);
    sum += lfx_parse_request(request->effect.bundle, name, buffer, sizeof buffer, &back);
    if (lfx_pack_keys(request, &keys) == LFX_OK)
        sum += lfx_unpack_keys(request->effect.bundle, &keys, &back);
    if (lfx_program_find(request, &program) != LFX_OK)
        return sum;
    lfx_register_range ranges[8];
    sum += lfx_program_registers(&program, ranges, 8);
    return sum + lfx_program_resources(&program, list, 8) + (size_t)lfx_pipeline_hash(&program) +
           lfx_match_layout(&program, NULL, &input, &error);
}

static size_t read_effect(const lfx_effect *effect) {
    lfx_request request;
    lfx_key about;
    lfx_request_init(&request, effect);
    lfx_program program;
    lfx_variant variant;
    size_t sum = read_program(&request) + draw_mesh(&request, NULL);
    sum += (size_t)lfx_layout_hash(effect) + read_passes(&request);
    lfx_technique technique;
    for (uint32_t i = 0; lfx_technique_at(effect, i, &technique); i++)
        sum += strlen(technique.name);
    for (uint32_t i = 0; lfx_listed_program_at(effect, i, &program); i++)
        sum += program.pass;
    for (uint32_t i = 0; lfx_stage_variant_at(effect, 0, 0, LFX_FRAGMENT, i, &variant); i++)
        sum += variant.size;
    for (uint32_t key = 0; lfx_key_at(effect, key, &about) == LFX_OK; key++) {
        double bucket;
        sum += lfx_round_up(effect, key, 5, &bucket) + lfx_set_flag(&request, about.name, false);
        sum += lfx_set_number_at(&request, key, 7) + read_passes(&request);
        for (uint32_t value = 0; value < about.value_count; value++) {
            sum += lfx_set_text_at(&request, key, lfx_key_value(effect, key, value));
            sum += read_passes(&request);
        }
    }
    return sum;
}

static size_t read_setup(const lfx_setup *setup) {
    size_t sum = strlen(setup->name);
    lfx_layer layer;
    for (uint32_t i = 0; lfx_layer_at(setup, i, &layer); i++) {
        lfx_value value;
        lfx_effect effect;
        lfx_request request;
        sum += strlen(layer.name);
        if (lfx_layer_variable(&layer, "tint", &value))
            sum += lfx_value_number(&value, value.count - 1) > 0;
        for (uint32_t e = 0; lfx_effect_at(setup->bundle, e, &effect) == LFX_OK; e++) {
            lfx_request_init(&request, &effect);
            sum += draw_mesh(&request, &layer);
        }
    }
    return sum;
}

lfx_result open_and_read(const unsigned char *bytes, size_t size) {
    lfx_bundle bundle;
    lfx_effect effect;
    lfx_variant variant;
    lfx_setup setup;
    lfx_result result = lfx_bundle_open(&bundle, bytes, size);
    size_t sum = strlen(lfx_bundle_platform(&bundle)) + strlen(lfx_bundle_language(&bundle));
    for (uint32_t i = 0; lfx_effect_at(&bundle, i, &effect) == LFX_OK; i++)
        sum += read_effect(&effect);
    for (uint32_t i = 0; lfx_variant_at(&bundle, i, &variant); i++)
        sum += read_variant(&variant);
    for (uint32_t i = 0; lfx_setup_at(&bundle, i, &setup); i++)
        sum += read_setup(&setup);
    if (result != LFX_OK && sum != 0)
        abort();
    return result;
}

void repair_checksum(unsigned char *bytes, size_t size) {
    uint64_t checksum = lfx_bundle_checksum(bytes, size);
    for (int i = 0; i < 8; i++)
        bytes[4 * LFX_HEADER_CHECKSUM + i] = (unsigned char)(checksum >> 8 * i);
}

void fuzz_bundle(const unsigned char *data, size_t size) {
    unsigned char *bytes = size >= 4 * LFX_HEADER_WORDS ? malloc(size) : NULL;
    if (!bytes) {
        open_and_read(data, size);
        return;
    }
    memcpy(bytes, data, size);
    for (int i = 0; i < 4; i++)
        bytes[4 * LFX_HEADER_SIZE + i] = (unsigned char)(size >> 8 * i);
    repair_checksum(bytes, size);
    open_and_read(bytes, size);
    free(bytes);
}

void fuzz_descriptor(const unsigned char *data, size_t size) {
    lfx_descriptor read;
    bool is_sound = lfx_descriptor_open(&read, data, size) == LFX_OK;
    if (strlen(read.vertex_path) + strlen(read.fragment_path) != (is_sound ? size - 3 : 0))
        abort();
}
