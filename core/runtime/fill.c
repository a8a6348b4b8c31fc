/* fill.c: fills a program's blocks and textures from the variables in scope. */
#include <stdio.h>
#include <string.h>

#include "engine_format.h"

typedef struct filling {
    lfx_binder *binder;
    const lfx_program *program;
    const lfx_scope *scope;
    const lfx_fill_options *options;
    const char *block;
    lfx_packer packer;
    bool has_initialiser; /* the block's member that is being filled */
} filling;

/* Leaves the value unset where zeros or the initialiser will do. */
static bool find_value(filling *f, const lfx_aliases *names, uint32_t light, const lfx_field *field,
                       lfx_value *value) {
    if (lfx_find_resolved(f->scope, names, light, value) || f->has_initialiser)
        return true;
    const char *variable = lfx_final_of(names);
    if (f->options && f->options->stand_in &&
        f->options->stand_in(f->options->user, variable, field, value))
        return true;
    if (!f->block)
        return lfx_complain(&f->binder->error, "nothing sets the texture '%s' of '%s'", variable,
                            f->program->effect.name);
    return lfx_complain(&f->binder->error, "nothing sets '%s' for the block '%s' of '%s'", variable,
                        f->block, f->program->effect.name);
}

/* An array may be given fewer elements than it has, since its length is often a bucket's. */
static bool fits(const lfx_field *field, const lfx_value *value) {
    lfx_field element;
    if (value->kind != LFX_NUMBERS_VALUE || value->count > lfx_field_numbers(field))
        return false;
    if (!lfx_element_at(field, 0, &element))
        return value->count == lfx_field_numbers(field);
    uint32_t each = lfx_field_numbers(&element);
    return each > 0 && value->count % each == 0;
}

static bool fill_numbers(filling *f, const lfx_field *field, size_t at, const lfx_aliases *names,
                         uint32_t light) {
    lfx_value value;
    if (!find_value(f, names, light, field, &value))
        return false;
    if (value.kind == LFX_UNSET)
        return true;
    if (!fits(field, &value))
        return lfx_complain(
            &f->binder->error,
            "'%s' in the block '%s' of '%s' takes %lu floats, but the variable '%s' "
            "has %lu",
            names->names[0], f->block, f->program->effect.name,
            (unsigned long)lfx_field_numbers(field), lfx_final_of(names),
            (unsigned long)value.count);
    lfx_pack(&f->packer, field, at, &value);
    return true;
}

static bool fill_field(filling *f, const lfx_field *field, size_t at, const char *name,
                       uint32_t light);

static bool name_member(filling *f, const char *owner, const lfx_field *member,
                        char path[LFX_MAX_NAME]) {
    size_t length = strlen(owner), own_length = strlen(member->name);
    if (length + own_length + 2 > LFX_MAX_NAME)
        return lfx_complain(&f->binder->error, "the name '%s.%s' is too long", owner, member->name);
    memcpy(path, owner, length + 1);
    path[length] = '.';
    memcpy(path + length + 1, member->name, own_length + 1);
    return true;
}

static bool fill_struct(filling *f, const lfx_field *field, size_t at, const char *name,
                        uint32_t light) {
    char path[LFX_MAX_NAME];
    lfx_field member;
    for (uint32_t i = 0; lfx_member_at(field, i, &member); i++)
        if (!name_member(f, name, &member, path) ||
            !fill_field(f, &member, at + field->offset, path, light))
            return false;
    return true;
}

static bool fill_structs(filling *f, const lfx_field *field, size_t at, const char *name,
                         uint32_t light) {
    if (field->array_length == 0)
        return fill_struct(f, field, at, name, light);
    lfx_field element;
    for (uint32_t i = 0; lfx_element_at(field, i, &element) && at + element.offset < f->packer.size;
         i++) {
        char path[LFX_MAX_NAME];
        (void)snprintf(path, sizeof path, "%s[%lu]", name, (unsigned long)i);
        if (!fill_structs(f, &element, at, path, light))
            return false;
    }
    return true;
}

static bool is_struct(const lfx_field *field) {
    return field->member_count > 0 && lfx_field_numbers(field) == 0;
}

/* Fills `part` for each light that `field` has an element for; the others stay zero. */
static bool fill_for_lights(filling *f, const lfx_field *field, const lfx_field *part, size_t at,
                            const lfx_aliases *names, const char *name) {
    uint32_t room = field->array_length && field->array_stride ? field->array_length : 1;
    for (uint32_t light = 0; light < f->scope->light_count && light < room; light++) {
        size_t own = at + (size_t)light * field->array_stride;
        if (!(is_struct(part) ? fill_structs(f, part, own, name, light)
                              : fill_numbers(f, part, own, names, light)))
            return false;
    }
    return true;
}

/* A struct goes member by member, so that each name is resolved once for all the lights. */
static bool fill_per_light(filling *f, const lfx_field *field, size_t at, const lfx_aliases *names,
                           const char *owner) {
    char path[LFX_MAX_NAME];
    lfx_field element = *field, member;
    lfx_element_at(field, 0, &element);
    if (!is_struct(&element) || element.array_length)
        return fill_for_lights(f, field, &element, at, names, owner);
    for (uint32_t i = 0; f->scope->light_count > 0 && lfx_member_at(&element, i, &member); i++) {
        lfx_aliases own;
        if (!name_member(f, owner, &member, path))
            return false;
        lfx_resolve(f->scope, path, &own);
        if (!fill_for_lights(f, field, &member, at + element.offset, &own, lfx_final_of(&own)))
            return false;
    }
    return true;
}

/* What has a light's name is still an ordinary uniform if the lights lack it and something else
 * sets it. One element of an array is not that: it is the value for each light that has none. */
static bool is_per_light(const filling *f, const lfx_field *field, const lfx_aliases *names) {
    lfx_value value;
    lfx_field element;
    if (!lfx_is_light_name(lfx_final_of(names)))
        return false;
    if (is_struct(field))
        return lfx_lights_supply_members(f->scope, lfx_final_of(names));
    if (lfx_lights_supply(f->scope, names) || !lfx_find_resolved(f->scope, names, LFX_NONE, &value))
        return true;
    return lfx_element_at(field, 0, &element) && value.count <= lfx_field_numbers(&element);
}

static bool fill_field(filling *f, const lfx_field *field, size_t at, const char *name,
                       uint32_t light) {
    lfx_aliases names;
    lfx_resolve(f->scope, name, &names);
    const char *variable = lfx_final_of(&names);
    if (light == LFX_NONE && is_struct(field) && strcmp(variable, "lights") == 0)
        return fill_per_light(f, field, at, &names, "light");
    if (light == LFX_NONE && is_per_light(f, field, &names))
        return fill_per_light(f, field, at, &names, variable);
    return is_struct(field) ? fill_structs(f, field, at, variable, light)
                            : fill_numbers(f, field, at, &names, light);
}

bool lfx_is_own_block(const lfx_fill_options *options, const char *name) {
    for (size_t i = 0; options && options->own_blocks && options->own_blocks[i]; i++)
        if (strcmp(options->own_blocks[i], name) == 0)
            return true;
    return false;
}

static bool fill_block(filling *f, lfx_stage stage, const lfx_resource *block) {
    if (!f->binder->backend.upload_block || lfx_is_own_block(f->options, block->name))
        return true;
    if (!lfx_start_block(f->binder, block, &f->packer))
        return false;
    f->block = block->name;
    bool is_loose = strcmp(block->name, LFX_LOOSE_BLOCK) == 0;
    lfx_field member;
    for (uint32_t i = 0; i < block->field.member_count; i++) {
        if ((is_loose && !lfx_reads_loose(&f->program->stages[stage], i)) ||
            !lfx_member_at(&block->field, i, &member))
            continue;
        f->has_initialiser = member.default_count > 0;
        if (!fill_field(f, &member, 0, member.name, LFX_NONE))
            return false;
    }
    return lfx_upload(f->binder, f->program, stage, block);
}

static bool fill_textures(filling *f, lfx_stage stage, const lfx_resource *resource) {
    const lfx_backend *backend = &f->binder->backend;
    f->block = NULL;
    f->has_initialiser = false;
    for (uint32_t i = 0; backend->bind_texture && i < lfx_texture_elements(resource); i++) {
        lfx_texture_use use;
        lfx_value value = {LFX_UNSET, 0, NULL, 0, NULL, NULL, NULL, 0, 0};
        lfx_name_texture(f->scope, resource, i, &use);
        bool is_unused = use.light != LFX_NONE && use.light >= f->scope->light_count;
        lfx_aliases names;
        lfx_resolve(f->scope, use.name, &names);
        if (!is_unused && !find_value(f, &names, use.light, &resource->field, &value))
            return false;
        if (value.kind == LFX_NUMBERS_VALUE)
            return lfx_complain(&f->binder->error,
                                "'%s' of '%s' is a texture, but its variable holds numbers",
                                use.name, f->program->effect.name);
        if (!backend->bind_texture(backend->user, f->program, stage, resource, i, value.texture,
                                   value.texture_name))
            return lfx_complain(&f->binder->error,
                                "the backend did not take the texture '%s' of '%s'", use.name,
                                f->program->effect.name);
    }
    return true;
}

bool lfx_fill(lfx_binder *binder, const lfx_program *program, const lfx_scope *scope,
              const lfx_fill_options *options) {
    filling f = {binder, program, scope, options, NULL, {NULL, 0}, false};
    binder->error.message[0] = 0;
    if (!lfx_check_fresh(program, &binder->error))
        return false;
    LFX_EACH_STAGE (stage, program) {
        lfx_resource resource;
        for (uint32_t i = 0; lfx_resource_at(&program->stages[stage], i, &resource); i++) {
            if (lfx_is_block(&resource) && !fill_block(&f, (lfx_stage)stage, &resource))
                return false;
            if (lfx_is_texture(&resource) && !fill_textures(&f, (lfx_stage)stage, &resource))
                return false;
        }
    }
    return true;
}
