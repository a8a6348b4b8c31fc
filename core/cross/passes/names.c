/* names.c: gives everything the name that it has in the text.
 *
 * SPIRV-Cross would settle clashes by the order of declaration. Here nothing clashes unless the
 * source happens to use a name that luafx derives from another. Then the interface keeps its names,
 * since reflection reports them, and the other party takes its id as a suffix. */
#include <string.h>

#include "cross/passes.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Every language reserves names with two underscores in a row. */
static char *as_identifier(lfx_arena *arena, const char *name) {
    char *out = lfx_alloc(arena, strlen(name) + 1), *end = out;
    for (; *name && *name != '('; name++)
        if (is_letter(*name) || is_digit(*name))
            *end++ = *name;
        else if (end == out || end[-1] != '_')
            *end++ = '_';
    return out;
}

static bool has_reserved_start(const char *name) {
    static const char *const starts[] = {"gl_", "GL_", "spv", "SPIRV_", "webgl_", "_webgl_"};
    for (size_t i = 0; i < LFX_COUNT(starts); i++)
        if (lfx_starts_with(name, starts[i]))
            return true;
    return name[0] == '_' && is_digit(name[1]);
}

const char *lfx_cross_name(lfx_arena *arena, const lfx_dialect *dialect, const char *name,
                           bool is_member) {
    const char *identifier = as_identifier(arena, name);
    if (strstr(name, "__") || has_reserved_start(identifier) ||
        lfx_dictionary_get(&dialect->keywords, identifier) ||
        (!is_member && lfx_dictionary_get(&dialect->builtins, identifier)))
        return as_identifier(arena, lfx_format(arena, LFX_RENAMED "%s", identifier));
    return identifier;
}

typedef struct naming {
    lfx_crossing *crossing;
    lfx_ir *ir;
    lfx_table owners; /* of the names at global scope */
    bool *is_named;   /* by id */
} naming;

enum { OVERLOADS = 1, FIRST_OWNER };
enum { LONGEST_LOCAL = 200 }; /* with its suffixes, it stays within what WebGL 1 allows */

static void check_length(const naming *job, const char *identifier, const char *source_name) {
    uint32_t limit = job->crossing->dialect->name_length;
    if (limit && strlen(identifier) > limit)
        lfx_cross_refuse(job->crossing, "Limit.name_length",
                         as_identifier(job->ir->arena, source_name), 0);
}

static const char *identifier_for(const naming *job, const char *name, bool is_member) {
    const char *identifier =
        lfx_cross_name(job->ir->arena, job->crossing->dialect, name, is_member);
    check_length(job, identifier, name);
    return identifier;
}

static const char *suffixed(const naming *job, const char *name, const char *suffix) {
    return as_identifier(job->ir->arena, lfx_format(job->ir->arena, "%s_%s", name, suffix));
}

static const char *with_id(const naming *job, const char *name, uint32_t id) {
    return suffixed(job, name, lfx_format(job->ir->arena, "%u", id));
}

static const char *verbatim(const naming *job, const char *name) {
    return lfx_format(job->ir->arena, LFX_VERBATIM "%s", name);
}

/* Returns the name's owner, which is `owner` unless another came first. */
static uint32_t claim(naming *job, const char *name, uint32_t owner) {
    return lfx_table_add(job->ir->arena, &job->owners, lfx_hash_string(name), owner);
}

static const char *claim_or_give_way(naming *job, const char *name, uint32_t owner, uint32_t id) {
    while (claim(job, name, owner) != owner) {
        job->crossing->result.has_clash = true;
        name = with_id(job, name, id);
    }
    return name;
}

static const char *claim_for_interface(naming *job, const char *source_name, uint32_t id) {
    const char *name = identifier_for(job, source_name, false);
    if (claim(job, name, FIRST_OWNER + id) != FIRST_OWNER + id)
        lfx_cross_refuse(job->crossing, "Name.clash", name, 0);
    return verbatim(job, name);
}

static void set_name(naming *job, uint32_t id, const char *name) {
    job->ir->ids.items[id].name = name;
    job->is_named[id] = true;
}

static void name_members(naming *job, const lfx_op *type, bool are_global) {
    for (uint32_t i = 0; i < type->count; i++) {
        const char *name = lfx_ir_member_name(job->ir, type->id, i);
        if (*name)
            lfx_ir_name_member(job->ir, type->id, i,
                               are_global ? claim_for_interface(job, name, type->id)
                                          : verbatim(job, identifier_for(job, name, true)));
    }
}

static bool is_in_or_out(const lfx_op *variable) {
    return variable->args[0] == SpvStorageClassInput || variable->args[0] == SpvStorageClassOutput;
}

static void name_interface(naming *job, const lfx_op *variable) {
    lfx_ir *ir = job->ir;
    const lfx_op *block = lfx_ir_block(ir, variable);
    const char *name = lfx_ir_resource_name(ir, variable);
    const char *renamed = lfx_dictionary_get(&job->crossing->linkage->renamed, name);
    name = renamed && !is_in_or_out(variable) ? renamed : name;
    uint32_t id = variable->id;
    if (lfx_ir_is_builtin(ir, variable)) {
        job->is_named[id] = job->is_named[block ? block->id : id] = true;
    } else if (!block) {
        set_name(job, id, claim_for_interface(job, *name ? name : with_id(job, "lfx", id), id));
    } else if (!job->is_named[block->id]) {
        lfx_language language = job->crossing->dialect->language;
        bool is_nameless = !*lfx_ir_name(ir, id) && !is_in_or_out(variable);
        bool stays_nameless = is_nameless && language != LFX_MSL && language != LFX_WGSL &&
                              !(language == LFX_HLSL && lfx_ir_is_storage_block(ir, variable));
        /* A stage in the middle may pass a block on under the name that it came with. */
        bool is_arriving = variable->args[0] == SpvStorageClassInput &&
                           lfx_ir_stage(ir) != SpvExecutionModelFragment;
        set_name(job, block->id,
                 is_arriving ? verbatim(job, identifier_for(job, name, false))
                             : claim_for_interface(job, name, block->id));
        name_members(job, block, is_nameless);
        /* Where the stages' blocks are flattened, the instance's name links their members. */
        if (stays_nameless)
            set_name(job, id, lfx_format(ir->arena, LFX_NAMELESS "%ux", id));
        else if (is_nameless || is_in_or_out(variable))
            ir->ids.items[id].name = suffixed(job, name, is_arriving ? "input" : "block");
    }
}

static bool is_same_type(const lfx_ir *ir, const lfx_op *a, const lfx_op *b) {
    if (a == b)
        return true;
    if (a->code != b->code || (a->code != SpvOpTypeStruct && a->code != SpvOpTypeArray) ||
        lfx_ir_length(ir, a->id) != lfx_ir_length(ir, b->id))
        return false;
    for (uint32_t i = 0; i < (a->code == SpvOpTypeStruct ? a->count : 1); i++)
        if (strcmp(lfx_ir_member_name(ir, a->id, i), lfx_ir_member_name(ir, b->id, i)) != 0 ||
            !is_same_type(ir, lfx_ir_op(ir, a->args[i]), lfx_ir_op(ir, b->args[i])))
            return false;
    return true;
}

/* A struct is another type inside a block, where its bools are uints and it may be padded.
 * SPIRV-Cross declares equal structs of one name once. */
static void name_struct(naming *job, const lfx_op *type) {
    lfx_ir *ir = job->ir;
    const char *name = identifier_for(job, lfx_ir_name(ir, type->id), false);
    if (lfx_ir_find(ir, type->id, 0, SpvDecorationOffset))
        name = suffixed(job, name, "stored");
    name_members(job, type, false);
    uint32_t owner = claim(job, name, FIRST_OWNER + type->id);
    if (owner < FIRST_OWNER || job->crossing->dialect->language == LFX_WGSL ||
        !is_same_type(ir, type, lfx_ir_op(ir, owner - FIRST_OWNER)))
        name = claim_or_give_way(job, name, FIRST_OWNER + type->id, type->id);
    set_name(job, type->id, verbatim(job, name));
}

static void name_global(naming *job, const lfx_op *op, uint32_t owner) {
    const char *name = identifier_for(job, lfx_ir_name(job->ir, op->id), false);
    if (*name)
        set_name(job, op->id, claim_or_give_way(job, name, owner, op->id));
}

static void name_local(naming *job, uint32_t id) {
    const char *name = lfx_ir_name(job->ir, id);
    if (!*name || strcmp(name, "param") == 0) { /* glslang's copy of an argument */
        job->ir->ids.items[id].name = NULL;
        return;
    }
    name = with_id(job, lfx_format(job->ir->arena, "%.*s", LONGEST_LOCAL, name), id);
    if (has_reserved_start(name))
        name = suffixed(job, LFX_RENAMED, name);
    job->ir->ids.items[id].name = claim_or_give_way(job, name, FIRST_OWNER + id, id);
}

void lfx_choose_names(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    naming job = {crossing, ir, .is_named = LFX_NEW(ir->arena, bool, ir->ids.count)};
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable && op->args[0] != SpvStorageClassPrivate &&
        op->args[0] != SpvStorageClassWorkgroup)
        name_interface(&job, op);
    LFX_EACH_OP(op, ir->globals) {
        if (job.is_named[op->id] || !*lfx_ir_name(ir, op->id))
            continue;
        if (op->code == SpvOpTypeStruct)
            name_struct(&job, op);
        else
            name_global(&job, op, FIRST_OWNER + op->id);
    }
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpFunction && op->id != ir->entry_point->args[1])
        name_global(&job, op,
                    crossing->dialect->language == LFX_WGSL ? FIRST_OWNER + op->id : OVERLOADS);
    LFX_EACH_OP(op, ir->code)
    if (op->id && op->id < ir->first_new_id && op->code != SpvOpFunction)
        name_local(&job, op->id);
}
