/* blocks.c: binds a uniform block from members that the caller names. */
#include <string.h>

#include "engine_format.h"

enum { BITS_A_CHARACTER = 7 };

bool lfx_reads_loose(const lfx_variant *variant, uint32_t member) {
    const lfx_bundle *bundle = variant->bundle;
    if (variant->index >= bundle->tables[LFX_UNREAD_LOOSE].count || !lfx_variant_exists(variant))
        return true;
    const char *bits =
        lfx_string_at(bundle, lfx_record_at(bundle, LFX_UNREAD_LOOSE, variant->index), 0);
    for (; *bits && member >= BITS_A_CHARACTER; bits++)
        member -= BITS_A_CHARACTER;
    return *bits == 0 || ((unsigned char)*bits >> member & 1) == 0;
}

size_t lfx_largest_block(const lfx_bundle *bundle) {
    uint32_t largest = 0;
    for (uint32_t i = 0; i < bundle->tables[LFX_RESOURCES].count; i++) {
        lfx_record resource = lfx_record_at(bundle, LFX_RESOURCES, i);
        uint32_t kind = lfx_word(resource, LFX_RESOURCE_KIND);
        uint32_t size = lfx_word(lfx_follow(bundle, resource, LFX_RESOURCE_FIELD, LFX_FIELDS, 0),
                                 LFX_FIELD_SIZE);
        if ((kind == LFX_UNIFORM_BLOCK || kind == LFX_PUSH_CONSTANTS) && size > largest)
            largest = size;
    }
    return largest;
}

/* Where a path such as "lights[1].color" leads. */
typedef struct location {
    lfx_field field;
    size_t at;    /* where its parent starts */
    uint32_t top; /* the position of the block's member that holds it */
} location;

static bool starts_path(const char *name, const char *path) {
    size_t length = strcspn(path, ".[");
    return strncmp(name, path, length) == 0 && name[length] == 0;
}

static bool step_into(const lfx_field *parent, const char *path, lfx_field *member,
                      uint32_t *position) {
    for (*position = 0; lfx_member_at(parent, *position, member); ++*position)
        if (member->name[0] && starts_path(member->name, path))
            return true;
    return false;
}

/* Follows what comes after the first name. With `any_length`, every index is in range. */
static bool follow_path(location *place, const char *path, bool any_length) {
    for (path += strcspn(path, ".["); *path;) {
        const lfx_field parent = place->field;
        uint32_t index = 0;
        if (*path == '.') {
            if (parent.array_length || !step_into(&parent, ++path, &place->field, &index))
                return false;
            place->at += parent.offset;
            path += strcspn(path, ".[");
            continue;
        }
        size_t digits = strspn(path + 1, "0123456789");
        if (*path != '[' || digits == 0 || digits > 9 || path[1 + digits] != ']')
            return false;
        for (path++; *path != ']'; path++)
            index = index * 10 + (uint32_t)(*path - '0');
        path++;
        if (!lfx_element_at(&parent, any_length ? 0 : index, &place->field))
            return false;
    }
    return true;
}

/* A block as the stages of one program have it. */
typedef struct found_block {
    const lfx_program *program;
    const char *name;
    bool is_loose, in_stage[LFX_STAGE_COUNT];
    lfx_resource stages[LFX_STAGE_COUNT];
} found_block;

/* False for a loose uniform that the variant does not read: its type there is a placeholder. */
static bool stage_has(const found_block *block, int stage, const char *path, location *place) {
    place->at = 0;
    return block->in_stage[stage] &&
           step_into(&block->stages[stage].field, path, &place->field, &place->top) &&
           (!block->is_loose || lfx_reads_loose(&block->program->stages[stage], place->top));
}

static bool no_such_member(const found_block *block, const lfx_member *member, lfx_error *error) {
    return lfx_complain(error, "the block '%s' of '%s' has no member '%s'", block->name,
                        block->program->effect.name, member->name);
}

static bool wrong_size(const found_block *block, const lfx_member *member, const lfx_field *field,
                       lfx_error *error) {
    const char *effect = block->program->effect.name;
    if (lfx_field_numbers(field) == 0)
        return lfx_complain(error, "'%s' in the block '%s' of '%s' is a struct; name its members",
                            member->name, block->name, effect);
    return lfx_complain(error, "'%s' in the block '%s' of '%s' takes %lu floats, not %lu",
                        member->name, block->name, effect, (unsigned long)lfx_field_numbers(field),
                        (unsigned long)member->count);
}

static bool has_size(const lfx_field *field, const lfx_member *member) {
    return member->count > 0 && member->count == lfx_field_numbers(field);
}

/* Keys size arrays, and platforms build different keys. So for a uniform that this variant does
 * not read, any whole number of elements will do. */
static bool could_have_size(const lfx_field *field, const lfx_member *member) {
    lfx_field element;
    if (!lfx_element_at(field, 0, &element))
        return has_size(field, member);
    uint32_t each = lfx_field_numbers(&element);
    return each > 0 && member->count > 0 && member->count % each == 0;
}

static bool check_against_effect(const found_block *block, const lfx_member *member,
                                 lfx_error *error) {
    const lfx_bundle *bundle = block->program->effect.bundle;
    lfx_record info = lfx_info_record(&block->program->effect);
    no_such_member(block, member, error);
    for (uint32_t i = 0; info && i < lfx_range_count(info, LFX_INFO_LOOSE); i++) {
        location place;
        place.at = 0;
        lfx_record item = lfx_follow(bundle, info, LFX_INFO_LOOSE, LFX_MEMBER_LISTS, i);
        lfx_read_field(bundle, lfx_word(item, 0), &place.field);
        if (!starts_path(place.field.name, member->name) ||
            !follow_path(&place, member->name, true))
            continue;
        if (could_have_size(&place.field, member))
            return true;
        wrong_size(block, member, &place.field, error);
    }
    for (uint32_t i = 0; info && i < lfx_range_count(info, LFX_INFO_UNBUILT_LOOSE); i++)
        if (starts_path(lfx_listed_string(bundle, info, LFX_INFO_UNBUILT_LOOSE, i), member->name))
            return true;
    return false;
}

static bool check_member(const found_block *block, const lfx_member *member, lfx_error *error) {
    bool is_known = false;
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        location place;
        if (!stage_has(block, stage, member->name, &place))
            continue;
        if (!follow_path(&place, member->name, false))
            return no_such_member(block, member, error);
        if (!has_size(&place.field, member))
            return wrong_size(block, member, &place.field, error);
        is_known = true;
    }
    if (is_known)
        return true;
    return block->is_loose ? check_against_effect(block, member, error)
                           : no_such_member(block, member, error);
}

static bool find_block(found_block *block) {
    bool exists = false;
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        const lfx_variant *variant = &block->program->stages[stage];
        block->in_stage[stage] =
            variant->index != LFX_NONE &&
            (lfx_resource_find(variant, LFX_UNIFORM_BLOCK, block->name, &block->stages[stage]) ||
             lfx_resource_find(variant, LFX_PUSH_CONSTANTS, block->name, &block->stages[stage]));
        exists = exists || block->in_stage[stage];
    }
    block->is_loose = strcmp(block->name, LFX_LOOSE_BLOCK) == 0;
    return exists;
}

static bool upload_members(lfx_binder *binder, const found_block *block, int stage,
                           const lfx_member *members, uint32_t count) {
    lfx_packer packer;
    if (!lfx_start_block(binder, &block->stages[stage], &packer))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        location place;
        lfx_value value = lfx_numbers_value(members[i].numbers, members[i].count);
        if (stage_has(block, stage, members[i].name, &place) &&
            follow_path(&place, members[i].name, false))
            lfx_pack(&packer, &place.field, place.at, &value);
    }
    return lfx_upload(binder, block->program, (lfx_stage)stage, &block->stages[stage]);
}

lfx_binding lfx_bind_block(lfx_binder *binder, const lfx_program *program, const char *block,
                           const lfx_member *members, uint32_t count) {
    const lfx_backend *backend = &binder->backend;
    binder->error.message[0] = 0;
    if (backend->bind_members)
        return backend->bind_members(backend->user, program, block, members, count, &binder->error);

    if (!lfx_check_fresh(program, &binder->error))
        return LFX_DRIFTED;
    found_block found;
    found.program = program;
    found.name = block;
    if (!find_block(&found))
        return LFX_ABSENT;
    for (uint32_t i = 0; i < count; i++)
        if (!check_member(&found, &members[i], &binder->error))
            return LFX_DRIFTED;
    /* A stage's block that cannot fit must fail before another stage's is uploaded. */
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        lfx_packer packer;
        if (found.in_stage[stage] && found.stages[stage].field.size > binder->scratch_size &&
            !lfx_start_block(binder, &found.stages[stage], &packer))
            return LFX_DRIFTED;
    }
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        if (found.in_stage[stage] && !upload_members(binder, &found, stage, members, count))
            return LFX_DRIFTED;
    binder->error.message[0] = 0;
    return LFX_BOUND;
}
