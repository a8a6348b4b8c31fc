#include "splice/facts.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/ir.h"

/* What is known of an id that belongs to the node at hand. */
typedef struct own_id {
    uint32_t type, root; /* nodes; the root is the variable that it points into or came from */
    bool is_step;        /* it labels the block that steps a loop */
} own_id;

typedef struct finder {
    const lfx_store *store;
    const lfx_dialect *dialect;
    lfx_arena *arena;
    lfx_text_facts *all;
    lfx_table trait_numbers, samplers;
    bool *is_stored_member; /* by node: a struct that a block holds, outside any array */
    bool compares_apart;    /* some code compares depths with a sampler that is not the texture's */

    /* Of the node at hand. */
    lfx_node_facts *facts;
    own_id *own;
    uint32_t loop; /* the range of the labels of the divided loop that it is a part of */
    uint64_t oddities;
    bool is_stepping;
} finder;

/* One instruction of a fragment. */
typedef struct tagged {
    const uint32_t *words;
    const uint8_t *tags;
} tagged;

#define EACH_TAGGED(it, fragment)                                                                  \
    for (tagged it = {(fragment)->words.items, (fragment)->tags.items};                            \
         it.words < (fragment)->words.items + (fragment)->words.count;                             \
         it.tags += lfx_length(it.words), it.words += lfx_length(it.words))

const lfx_fragment *lfx_fragment_of(const lfx_store *store, uint32_t node, lfx_section section) {
    const lfx_node *it = &store->nodes.items[node];
    for (uint32_t i = it->first_fragment; i < it->first_fragment + it->fragment_count; i++)
        if (store->fragments.items[i].section == section)
            return &store->fragments.items[i];
    return NULL;
}

static uint32_t node_at(tagged it, uint32_t word) {
    return word < lfx_length(it.words) && it.tags[word] == LFX_NODE_ID ? it.words[word] : 0;
}

static own_id operand(const finder *f, tagged it, uint32_t word) {
    return it.tags[word] == LFX_OWN_ID ? f->own[it.words[word]]
                                       : (own_id){.root = node_at(it, word)};
}

static void add_once(lfx_arena *arena, lfx_words *list, uint32_t item) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return;
    LFX_PUSH(arena, *list, item);
}

/* Returns its number, from 1. */
static uint32_t add_trait(finder *f, uint64_t name, lfx_trait trait) {
    uint32_t number = lfx_table_add(f->arena, &f->trait_numbers, (lfx_hash){name, trait.roles},
                                    f->all->traits.count + 1);
    if (number > f->all->traits.count)
        LFX_PUSH(f->arena, f->all->traits, trait);
    add_once(f->arena, &f->facts->traits, number - 1);
    return number;
}

static uint32_t in_msl(const finder *f, uint32_t roles) {
    return f->dialect->language == LFX_MSL ? roles : 0;
}

/* Where the dialect allows no extension, code that needs one is a fault wherever it stands. */
static uint32_t as_feature(const finder *f) {
    return f->dialect->extensions.values.count ? LFX_IS_FEATURE : 0;
}

static SpvOp held_opcode(const finder *f, uint32_t variable) {
    const lfx_node_facts *nodes = f->all->nodes, *type = &nodes[nodes[variable].inner];
    while (type->inner)
        type = &nodes[type->inner];
    return type->opcode;
}

static bool is_built_in_block(const finder *f, uint32_t variable) {
    const lfx_node *node = &f->store->nodes.items[variable];
    return !node->resource && held_opcode(f, variable) == SpvOpTypeStruct &&
           (node->storage == SpvStorageClassInput || node->storage == SpvStorageClassOutput);
}

static uint32_t roles_of_variable(const finder *f, const lfx_node *node, bool is_fragment) {
    uint32_t roles = in_msl(f, LFX_IS_PASSED | LFX_IN_FRAME);
    if (node->storage == SpvStorageClassInput || node->storage == SpvStorageClassOutput)
        roles |= LFX_IN_FRAME | (node->resource ? 0 : as_feature(f));
    if (node->storage == SpvStorageClassOutput)
        roles |= LFX_IS_MUTABLE | in_msl(f, LFX_IS_OUTPUT) |
                 (is_fragment && node->resource ? LFX_IS_TARGET : 0);
    else if (node->resource
                 ? node->resource->kind == LFX_STORAGE_BLOCK || node->resource->kind == LFX_IMAGE
                 : node->storage != SpvStorageClassInput)
        roles |= LFX_IS_MUTABLE;
    /* MSL changes the structs that shared memory holds. */
    return roles | (node->storage == SpvStorageClassWorkgroup ? in_msl(f, LFX_IS_SWEEPING) : 0);
}

static void read_declaration(finder *f, uint32_t index, tagged it, bool is_fragment) {
    const lfx_node *node = &f->store->nodes.items[index];
    const SpvOp opcode = f->facts->opcode = lfx_opcode(it.words);
    if (opcode == SpvOpVariable || opcode == SpvOpConstantComposite)
        f->facts->inner = node_at(it, 1);
    if (opcode == SpvOpTypePointer)
        f->facts->inner = node_at(it, 3);
    if (opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray)
        f->facts->inner = node_at(it, 2);
    /* MSL declares a specialisation constant as a macro once it is the length of an array. */
    if (opcode == SpvOpTypeArray && f->all->nodes[node_at(it, 3)].opcode != SpvOpConstant)
        add_trait(f, node_at(it, 3), (lfx_trait){.roles = in_msl(f, LFX_IS_SWEEPING)});
    /* It pads a struct to the stride of an array, wherever else the struct is stored too. */
    if ((opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray) &&
        f->is_stored_member[f->facts->inner])
        add_trait(f, f->facts->inner, (lfx_trait){.roles = in_msl(f, LFX_IS_SWEEPING)});
    if (opcode == SpvOpTypeImage)
        add_trait(f, index, (lfx_trait){.roles = as_feature(f)});
    if (node->kind == LFX_VARIABLE_NODE && !is_built_in_block(f, index))
        f->facts->trait = add_trait(
            f, index, (lfx_trait){roles_of_variable(f, node, is_fragment), .variable = index});
}

/* Arithmetic, memory and control flow need no #extension in any dialect. */
static bool is_plain(lfx_instruction it) {
    SpvOp opcode = lfx_opcode(it);
    if (opcode == SpvOpExtInst)
        return it[4] <= GLSLstd450InverseSqrt ||
               (it[4] >= GLSLstd450FMin && it[4] <= GLSLstd450SmoothStep) ||
               (it[4] >= GLSLstd450Length && it[4] <= GLSLstd450Refract);
    return opcode <= SpvOpTranspose || (opcode >= SpvOpConvertFToU && opcode <= SpvOpConvertUToF) ||
           (opcode >= SpvOpSNegate && opcode <= SpvOpDot) ||
           (opcode >= SpvOpAny && opcode <= SpvOpNot) ||
           (opcode >= SpvOpPhi && opcode <= SpvOpUnreachable);
}

/* SPIRV-Cross works out from these how a resource is declared, and what the entry point takes. */
static bool is_odd(lfx_instruction it) {
    SpvOp opcode = lfx_opcode(it);
    if (opcode == SpvOpExtInst)
        return it[4] >= GLSLstd450InterpolateAtCentroid && it[4] <= GLSLstd450InterpolateAtOffset;
    return opcode == SpvOpImageRead || opcode == SpvOpImageWrite ||
           opcode == SpvOpImageTexelPointer || opcode == SpvOpArrayLength ||
           (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) || opcode > SpvOpUnreachable;
}

static bool compares_apart(const lfx_fragment *code) {
    bool combines = false, compares = false;
    EACH_TAGGED(it, code) {
        SpvOp opcode = lfx_opcode(it.words);
        combines |= opcode == SpvOpSampledImage;
        compares |= opcode == SpvOpImageSampleDrefImplicitLod ||
                    opcode == SpvOpImageSampleDrefExplicitLod ||
                    opcode == SpvOpImageSampleProjDrefImplicitLod ||
                    opcode == SpvOpImageSampleProjDrefExplicitLod || opcode == SpvOpImageDrefGather;
    }
    return combines && compares;
}

/* Whether a variable's or a parameter's declaration depends on how it is used. */
static bool is_declared_by_use(const finder *f, uint32_t variable) {
    const lfx_resource_info *resource = f->store->nodes.items[variable].resource;
    SpvOp held = held_opcode(f, variable);
    if (held == SpvOpTypeSampler || (resource && resource->kind == LFX_TEXTURE))
        return f->compares_apart;
    return held == SpvOpTypeImage;
}

static void note_counter(finder *f, uint32_t variable) {
    uint32_t loop = f->store->nodes.items[variable].counter_of;
    f->facts->welds |= loop && loop != f->loop;
}

static void note_write(finder *f, uint32_t root) {
    const lfx_node_kind kind = f->store->nodes.items[root].kind;
    if (f->all->nodes[root].is_parameter)
        add_once(f->arena, &f->facts->written, root);
    f->facts->is_impure |= kind == LFX_VARIABLE_NODE || kind == LFX_BLOCK_NODE;
    note_counter(f, root);
}

/* GLSL gets one sampler for each pair of a texture and a sampler state, under the texture's name.
 * A second pair, or one that goes through a parameter, shows only in a whole module. */
static void note_pair(finder *f, uint32_t texture, uint32_t sampler) {
    const lfx_resource_info *resource = f->store->nodes.items[texture].resource;
    const bool is_texture = resource && resource->kind == LFX_TEXTURE;
    const bool is_passed =
        f->all->nodes[texture].is_parameter && held_opcode(f, texture) == SpvOpTypeImage;
    if (f->dialect->language > LFX_ESSL || (sampler == LFX_NONE && !is_texture && !is_passed))
        return;
    f->all->stays_whole |=
        !is_texture || !sampler || (sampler != LFX_NONE && f->all->nodes[sampler].is_parameter) ||
        lfx_table_add(f->arena, &f->samplers, (lfx_hash){f->store->nodes.items[texture].range, 0},
                      sampler) != sampler;
}

static void read_control(finder *f, tagged it) {
    const SpvOp opcode = lfx_opcode(it.words);
    const lfx_node *target = &f->store->nodes.items[node_at(it, 1)];
    f->facts->shape = lfx_mix(f->facts->shape, opcode);
    f->facts->returns |= opcode == SpvOpReturn;
    f->facts->is_impure |= opcode == SpvOpKill;
    f->facts->has_loop |= opcode == SpvOpLoopMerge;
    if (opcode == SpvOpLoopMerge && it.tags[2] == LFX_OWN_ID)
        f->own[it.words[2]].is_step = true;
    if (opcode == SpvOpLoopMerge && !node_at(it, 1))
        f->is_stepping = false;
    if (opcode == SpvOpLabel)
        f->is_stepping = node_at(it, 1) ? target->offset == 1 : operand(f, it, 1).is_step;
    /* A divided loop's first label is where `break` goes. */
    if (opcode == SpvOpBranch && node_at(it, 1) && target->offset == 0)
        f->facts->welds |= f->dialect->no_break;
}

static void read_instruction(finder *f, tagged it) {
    const SpvOp opcode = lfx_opcode(it.words);
    const uint32_t kind = opcode == SpvOpExtInst ? it.words[4] << SpvWordCountShift : opcode;
    bool has_id, has_type;
    lfx_ir_shape(opcode, &has_id, &has_type);
    if (has_type && it.tags[2] == LFX_OWN_ID)
        f->own[it.words[2]] = (own_id){
            .type = node_at(it, 1),
            .root = opcode == SpvOpAccessChain || opcode == SpvOpLoad ? operand(f, it, 3).root : 0};
    if (opcode >= SpvOpLoopMerge && opcode <= SpvOpUnreachable)
        read_control(f, it);
    if (opcode == SpvOpStore || opcode == SpvOpCopyMemory)
        note_write(f, operand(f, it, 1).root);
    if (opcode == SpvOpExtInst && (it.words[4] == GLSLstd450Modf || it.words[4] == GLSLstd450Frexp))
        note_write(f, operand(f, it, 6).root);
    if (opcode == SpvOpSampledImage)
        note_pair(f, operand(f, it, 3).root, operand(f, it, 4).root);
    else if (opcode >= SpvOpImageFetch && opcode <= SpvOpImageQuerySamples && has_type)
        note_pair(f, operand(f, it, 3).root, LFX_NONE);
    if (opcode == SpvOpLoad && f->is_stepping)
        note_counter(f, node_at(it, 3));
    if (opcode == SpvOpFunctionCall)
        add_once(f->arena, &f->facts->callees, node_at(it, 3));
    if (opcode == SpvOpAccessChain && is_built_in_block(f, node_at(it, 3))) {
        const lfx_node *block = &f->store->nodes.items[node_at(it, 3)];
        uint32_t roles = roles_of_variable(f, block, false) | in_msl(f, LFX_IS_MEMBER);
        add_trait(f, lfx_mix(node_at(it, 3), node_at(it, 4)),
                  (lfx_trait){roles, node_at(it, 3), node_at(it, 4), node_at(it, 1)});
    }
    if (!is_plain(it.words) && as_feature(f)) {
        uint32_t type = has_type && lfx_length(it.words) > 3 ? operand(f, it, 3).type : 0;
        bool is_image = opcode >= SpvOpSampledImage && opcode <= SpvOpImageQuerySamples;
        add_trait(f, lfx_mix(kind, is_image || opcode == SpvOpBitcast ? type : 0),
                  (lfx_trait){.roles = LFX_IS_FEATURE});
    }
    /* Whether WGSL allows a barrier depends on all the code before it. */
    f->all->stays_whole |= f->dialect->language == LFX_WGSL &&
                           (opcode == SpvOpControlBarrier || opcode == SpvOpMemoryBarrier);
    if (is_odd(it.words))
        f->oddities = lfx_mix(f->oddities, kind);
    if (is_odd(it.words) || (opcode >= SpvOpEmitVertex && opcode <= SpvOpMemoryBarrier))
        f->facts->effects = lfx_mix(f->facts->effects, kind);
}

static void read_code(finder *f, const lfx_node *node, const lfx_fragment *code) {
    for (uint32_t i = 0; i < node->own_count; i++)
        f->own[i] = (own_id){0};
    f->loop = 0;
    f->is_stepping = false;
    f->oddities = f->compares_apart && compares_apart(code);
    EACH_TAGGED(it, code) {
        if ((lfx_opcode(it.words) == SpvOpLoopMerge || lfx_opcode(it.words) == SpvOpLabel) &&
            node_at(it, 1))
            f->loop = f->store->nodes.items[it.words[1]].range;
    }
    EACH_TAGGED(it, code)
    read_instruction(f, it);

    uint64_t involved = 0;
    bool passes_one = false;
    LFX_EACH (const uint32_t, need, node->needs) {
        const lfx_node *named = &f->store->nodes.items[*need];
        if (named->kind == LFX_LOCAL_NODE && !named->counter_of)
            LFX_PUSH(f->arena, f->facts->locals, *need);
        bool is_variable = named->kind == LFX_VARIABLE_NODE || f->all->nodes[*need].is_parameter;
        if (is_variable || named->kind == LFX_FUNCTION_NODE)
            involved += lfx_mix(*need, 0);
        passes_one |= is_variable && f->facts->callees.count && is_declared_by_use(f, *need);
    }
    if (f->oddities || passes_one)
        add_trait(f, lfx_mix(f->oddities, involved), (lfx_trait){.roles = LFX_IS_SWEEPING});
}

/* Code names only the id, so that answers for all that its definitions hold. */
static void read_definition(finder *f, const lfx_node *node) {
    const uint32_t own = f->all->nodes[node->defines].trait;
    lfx_trait *traits = f->all->traits.items;
    for (uint32_t i = 0; own && i < node->needs.count; i++) {
        LFX_EACH (const uint32_t, trait, f->all->nodes[node->needs.items[i]].traits)
            traits[own - 1].roles |= traits[*trait].roles & LFX_IS_SWEEPING;
    }
}

static void read_node(finder *f, uint32_t index, bool is_fragment) {
    const lfx_node *node = &f->store->nodes.items[index];
    const lfx_fragment *code = lfx_fragment_of(f->store, index, LFX_CODE);
    const lfx_fragment *declaration =
        lfx_fragment_of(f->store, index, node->kind == LFX_LOCAL_NODE ? LFX_LOCALS : LFX_GLOBALS);
    f->facts = &f->all->nodes[index];
    if (node->defines) {
        read_definition(f, node);
        return;
    }
    if (node->kind == LFX_BLOCK_NODE) {
        uint32_t roles = LFX_IS_VERSIONED | in_msl(f, LFX_IS_PASSED | LFX_IN_FRAME);
        f->facts->trait = add_trait(f, index, (lfx_trait){roles, .variable = index});
    }
    if (node->kind == LFX_STRUCT_NODE || (node->member && node->holds))
        f->facts->trait = add_trait(f, index, (lfx_trait){.roles = LFX_IS_VERSIONED});
    /* MSL has another type for a vec3 that a scalar follows. */
    if (node->kind == LFX_FIELD_NODE && f->dialect->language == LFX_MSL && node->member &&
        node->member->field && !node->holds && node->member->field->size == 12)
        f->facts->trait = add_trait(f, index, (lfx_trait){0});
    if (declaration)
        read_declaration(f, index, (tagged){declaration->words.items, declaration->tags.items},
                         is_fragment);
    if (code)
        read_code(f, node, code);
    /* A node is stored after those that it needs. */
    LFX_EACH (const uint32_t, need, node->needs) {
        LFX_EACH (const uint32_t, trait, f->all->nodes[*need].traits)
            add_once(f->arena, &f->facts->traits, *trait);
    }
}

/* A statement may have been stored before the head of its function. */
static void survey_code(finder *f, const lfx_fragment *code) {
    f->compares_apart |= compares_apart(code);
    EACH_TAGGED(it, code) {
        if (lfx_opcode(it.words) == SpvOpFunctionParameter)
            f->all->nodes[it.words[2]] =
                (lfx_node_facts){.is_parameter = true, .inner = node_at(it, 1)};
    }
}

static void survey_type(finder *f, const lfx_fragment *type) {
    const lfx_node *node = &f->store->nodes.items[type->node];
    if (lfx_opcode(type->words.items) != SpvOpTypeStruct)
        return;
    f->all->nodes[type->node].opcode = SpvOpTypeStruct;
    LFX_EACH (const uint32_t, member, node->needs) {
        const lfx_fragment *notes = lfx_fragment_of(f->store, *member, LFX_DECORATIONS);
        if (!notes || f->all->nodes[*member].opcode != SpvOpTypeStruct)
            continue;
        EACH_TAGGED(it, notes)
        f->is_stored_member[*member] |=
            lfx_opcode(it.words) == SpvOpMemberDecorate && it.words[3] == SpvDecorationOffset;
    }
}

lfx_text_facts *lfx_find_text_facts(const lfx_shader_program *program, const lfx_dialect *dialect,
                                    lfx_arena *arena) {
    const lfx_store *store = &program->store;
    finder f = {store, dialect, arena, .all = LFX_NEW(arena, lfx_text_facts, 1)};
    f.all->nodes = LFX_NEW(arena, lfx_node_facts, store->nodes.count);
    f.is_stored_member = LFX_NEW(arena, bool, store->nodes.count);
    uint32_t most_own = 0;
    for (uint32_t node = 1; node < store->nodes.count; node++)
        if (store->nodes.items[node].own_count > most_own)
            most_own = store->nodes.items[node].own_count;
    f.own = LFX_NEW(arena, own_id, (size_t)most_own + 1);
    LFX_EACH (const lfx_fragment, fragment, store->fragments) {
        if (fragment->section == LFX_CODE)
            survey_code(&f, fragment);
        if (fragment->section == LFX_GLOBALS)
            survey_type(&f, fragment);
        if (fragment->section == LFX_ENTRY_POINT)
            f.all->entry = fragment->words.items[2];
    }
    for (uint32_t node = 1; node < store->nodes.count; node++)
        read_node(&f, node, program->shader->stage == LFX_FRAGMENT);
    lfx_survey_names(program, dialect, f.all, arena);
    return f.all;
}
