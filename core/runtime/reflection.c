/* reflection.c: a variant's resources, and their types. */
#include <string.h>

#include "format.h"

static lfx_record reflection_record(const lfx_variant *variant) {
    lfx_record record = lfx_record_at(variant->bundle, LFX_VARIANTS, variant->index);
    return lfx_follow(variant->bundle, record, LFX_VARIANT_REFLECTION, LFX_REFLECTIONS, 0);
}

/* Opening a bundle does not check such a word, since a bundle need not have it. */
static const char *string_or(const lfx_bundle *bundle, lfx_table_id table, lfx_record record,
                             uint32_t word, const char *otherwise) {
    bool is_there = lfx_has_word(bundle, table, word) &&
                    lfx_word(record, word) < bundle->tables[LFX_STRINGS].count;
    return is_there ? lfx_string_at(bundle, record, word) : otherwise;
}

void lfx_read_field(const lfx_bundle *bundle, uint32_t index, lfx_field *field) {
    lfx_record record = lfx_record_at(bundle, LFX_FIELDS, index);
    field->bundle = bundle;
    field->name = lfx_string_at(bundle, record, LFX_FIELD_NAME);
    field->api_name = string_or(bundle, LFX_FIELDS, record, LFX_FIELD_API_NAME, field->name);
    field->type = lfx_string_at(bundle, record, LFX_FIELD_TYPE);
    field->scalar = (lfx_scalar)lfx_word(record, LFX_FIELD_SCALAR);
    field->bits = lfx_word(record, LFX_FIELD_BITS);
    field->rows = lfx_word(record, LFX_FIELD_ROWS);
    field->columns = lfx_word(record, LFX_FIELD_COLUMNS);
    field->array_length = lfx_word(record, LFX_FIELD_ARRAY_LENGTH);
    field->offset = lfx_word(record, LFX_FIELD_OFFSET);
    field->size = lfx_word(record, LFX_FIELD_SIZE);
    field->array_stride = lfx_word(record, LFX_FIELD_ARRAY_STRIDE);
    field->matrix_stride = lfx_word(record, LFX_FIELD_MATRIX_STRIDE);
    field->row_major = lfx_word(record, LFX_FIELD_ROW_MAJOR) != 0;
    field->member_count = lfx_range_count(record, LFX_FIELD_MEMBERS);
    field->default_count = lfx_range_count(record, LFX_FIELD_DEFAULTS);
    field->index = index;
}

uint32_t lfx_resource_count(const lfx_variant *variant) {
    if (!lfx_variant_exists(variant))
        return 0;
    return lfx_range_count(reflection_record(variant), LFX_REFLECTION_RESOURCES);
}

static lfx_record resource_record(const lfx_variant *variant, uint32_t index) {
    lfx_record item = lfx_follow(variant->bundle, reflection_record(variant),
                                 LFX_REFLECTION_RESOURCES, LFX_RESOURCE_LISTS, index);
    return lfx_follow(variant->bundle, item, 0, LFX_RESOURCES, 0);
}

uint64_t lfx_reflection_hash(const lfx_variant *variant) {
    if (!lfx_variant_exists(variant))
        return 0;
    if (lfx_has_word(variant->bundle, LFX_REFLECTIONS, LFX_REFLECTION_HASH + 1))
        return lfx_long_word(reflection_record(variant), LFX_REFLECTION_HASH);
    uint64_t hash = 0; /* without a stored one, the slots are what equal code may differ in */
    for (uint32_t i = 0; i < lfx_resource_count(variant); i++)
        hash = lfx_mix(hash, lfx_long_word(resource_record(variant, i), LFX_RESOURCE_SET));
    return hash;
}

static void read_binding(const lfx_bundle *bundle, lfx_record record, lfx_resource *it) {
    it->binding_type = string_or(bundle, LFX_RESOURCES, record, LFX_RESOURCE_BINDING_TYPE, "");
    it->view_dimension = string_or(bundle, LFX_RESOURCES, record, LFX_RESOURCE_VIEW_DIMENSION, "");
    it->texel_format = string_or(bundle, LFX_RESOURCES, record, LFX_RESOURCE_TEXEL_FORMAT, "");
    it->sampler_type = string_or(bundle, LFX_RESOURCES, record, LFX_RESOURCE_SAMPLER_TYPE, "");
    it->sampler_slot = lfx_has_word(bundle, LFX_RESOURCES, LFX_RESOURCE_SAMPLER_SLOT)
                           ? lfx_word(record, LFX_RESOURCE_SAMPLER_SLOT)
                           : LFX_NONE;
}

static void read_resource(const lfx_variant *variant, lfx_record record, lfx_resource *resource) {
    resource->kind = (lfx_resource_kind)lfx_word(record, LFX_RESOURCE_KIND);
    resource->name = lfx_string_at(variant->bundle, record, LFX_RESOURCE_NAME);
    resource->api_name = lfx_string_at(variant->bundle, record, LFX_RESOURCE_API_NAME);
    resource->note = lfx_string_at(variant->bundle, record, LFX_RESOURCE_NOTE);
    resource->set = lfx_word(record, LFX_RESOURCE_SET);
    resource->slot = lfx_word(record, LFX_RESOURCE_SLOT);
    resource->slot_count = lfx_word(record, LFX_RESOURCE_SLOT_COUNT);
    lfx_read_field(variant->bundle, lfx_word(record, LFX_RESOURCE_FIELD), &resource->field);
    bool may_write = resource->kind == LFX_STORAGE_BLOCK || resource->kind == LFX_IMAGE;
    resource->access = (resource->kind == LFX_OUTPUT ? 0u : 0u + LFX_ACCESS_READ) |
                       (resource->kind == LFX_OUTPUT || may_write ? 0u + LFX_ACCESS_WRITE : 0u);
    resource->image_format = "";
    resource->blend_index = 0;
    read_binding(variant->bundle, record, resource);
    if (!lfx_has_word(variant->bundle, LFX_RESOURCES, LFX_RESOURCE_BLEND_INDEX))
        return;
    resource->access &= ~lfx_word(record, LFX_RESOURCE_FORBIDDEN);
    resource->image_format = lfx_string_at(variant->bundle, record, LFX_RESOURCE_IMAGE_FORMAT);
    resource->blend_index = lfx_word(record, LFX_RESOURCE_BLEND_INDEX);
}

bool lfx_resource_at(const lfx_variant *variant, uint32_t index, lfx_resource *resource) {
    if (index >= lfx_resource_count(variant))
        return false;
    read_resource(variant, resource_record(variant, index), resource);
    return true;
}

bool lfx_constant_at(const lfx_variant *variant, uint32_t index, lfx_resource *constant) {
    const lfx_bundle *bundle = variant->bundle;
    if (!lfx_variant_exists(variant) ||
        !lfx_has_word(bundle, LFX_REFLECTIONS, LFX_REFLECTION_CONSTANTS + 1) ||
        index >= lfx_range_count(reflection_record(variant), LFX_REFLECTION_CONSTANTS))
        return false;
    lfx_record item = lfx_follow(bundle, reflection_record(variant), LFX_REFLECTION_CONSTANTS,
                                 LFX_RESOURCE_LISTS, index);
    read_resource(variant, lfx_follow(bundle, item, 0, LFX_RESOURCES, 0), constant);
    constant->kind = LFX_SPECIALIZATION_CONSTANT;
    return true;
}

bool lfx_resource_find(const lfx_variant *variant, lfx_resource_kind kind, const char *name,
                       lfx_resource *resource) {
    uint32_t count = lfx_resource_count(variant);
    for (uint32_t i = 0; i < count; i++) {
        lfx_record record = resource_record(variant, i);
        if (lfx_word(record, LFX_RESOURCE_KIND) == (uint32_t)kind &&
            strcmp(name, lfx_string_at(variant->bundle, record, LFX_RESOURCE_NAME)) == 0)
            return lfx_resource_at(variant, i, resource);
    }
    return false;
}

static uint32_t member_index(const lfx_field *parent, uint32_t member) {
    lfx_record record = lfx_record_at(parent->bundle, LFX_FIELDS, parent->index);
    return lfx_word(lfx_follow(parent->bundle, record, LFX_FIELD_MEMBERS, LFX_MEMBER_LISTS, member),
                    0);
}

bool lfx_member_at(const lfx_field *parent, uint32_t index, lfx_field *member) {
    /* Members come before their parents, so a walk down a damaged bundle's types still ends. */
    if (index >= parent->member_count || member_index(parent, index) >= parent->index)
        return false;
    lfx_read_field(parent->bundle, member_index(parent, index), member);
    return true;
}

bool lfx_member_find(const lfx_field *parent, const char *name, lfx_field *member) {
    for (uint32_t i = 0; i < parent->member_count; i++) {
        lfx_record record = lfx_record_at(parent->bundle, LFX_FIELDS, member_index(parent, i));
        if (strcmp(name, lfx_string_at(parent->bundle, record, LFX_FIELD_NAME)) == 0)
            return lfx_member_at(parent, i, member);
    }
    return false;
}

double lfx_field_default(const lfx_field *field, uint32_t index) {
    if (index >= field->default_count)
        return 0;
    lfx_record record = lfx_record_at(field->bundle, LFX_FIELDS, field->index);
    return lfx_double_at(lfx_follow(field->bundle, record, LFX_FIELD_DEFAULTS, LFX_NUMBERS, index),
                         0);
}

void lfx_workgroup_size(const lfx_variant *variant, uint32_t size[3]) {
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = !lfx_variant_exists(variant)
                         ? 0
                         : lfx_word(reflection_record(variant), LFX_REFLECTION_WORKGROUP + axis);
}
