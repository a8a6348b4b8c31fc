/* text_keys.c: this runs for every variant, so it reads the words without SPIR-V's grammar. A
 * literal taken for an id can only make two keys differ that need not. */
#include "splice/text_keys.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "runtime/luafx.h"

typedef struct id_facts {
    uint64_t notes;   /* a sum over its names and decorations */
    uint64_t content; /* of a global variable, or of a function as its callers see it */
    lfx_instruction definition;
    const char *name;
    uint32_t type;
    uint32_t base;   /* of a pointer: the parameter, from 1, that it points into */
    bool is_mutable; /* a global that may change, or a function that has to do with one */
} id_facts;

typedef struct keying {
    lfx_arena *arena;
    id_facts *ids;
    uint32_t bound;
    lfx_hash context;
    lfx_table features;
    lfx_text_keys keys;
} keying;

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

static uint64_t hash_of(lfx_instruction it) {
    return lfx_hash_bytes(it, lfx_length(it) * sizeof *it).low;
}

/* A variable's id goes by its name. The block of loose uniforms also keeps its types' ids. */
static void read_variable(keying *k, lfx_instruction it, uint64_t *frame) {
    id_facts *variable = &k->ids[it[2]];
    const id_facts *held = &k->ids[k->ids[it[1]].definition[3]];
    SpvStorageClass storage = (SpvStorageClass)it[3];
    variable->content =
        mix(mix(hash_of(it), variable->notes), held->notes + hash_of(held->definition)) | 1;
    variable->is_mutable = storage != SpvStorageClassInput &&
                           storage != SpvStorageClassUniformConstant &&
                           storage != SpvStorageClassPushConstant;
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        *frame += variable->content;
    /* The name that an output has in the text can depend on what other outputs there are. */
    if (storage == SpvStorageClassOutput)
        k->keys.frame.high += variable->content;
}

/* Returns the first function, or NULL for a module with specialisation constants. */
static lfx_instruction read_declarations(keying *k, lfx_instruction it, uint32_t *entry) {
    uint64_t frame = 0;
    bool has_storage = false, is_fragment = false;
    for (; lfx_opcode(it) != SpvOpFunction; it += lfx_length(it)) {
        SpvOp opcode = lfx_opcode(it);
        if (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstantOp)
            return NULL;
        if (opcode == SpvOpName || opcode == SpvOpMemberName || opcode == SpvOpDecorate ||
            opcode == SpvOpMemberDecorate) {
            k->ids[it[1]].notes += hash_of(it);
            if (opcode == SpvOpName)
                k->ids[it[1]].name = (const char *)(it + 2);
            has_storage |= opcode == SpvOpDecorate && it[2] == SpvDecorationBufferBlock;
        } else if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction) {
            k->ids[it[1]].definition = it;
        } else if (opcode == SpvOpVariable) {
            read_variable(k, it, &frame);
            k->ids[it[2]].is_mutable &= it[3] != SpvStorageClassUniform || has_storage;
        } else if (opcode == SpvOpEntryPoint) {
            *entry = it[2];
            is_fragment = it[1] == SpvExecutionModelFragment;
        } else if (opcode < SpvOpTypeVoid && opcode != SpvOpExtInstImport) {
            frame += hash_of(it);
        }
    }
    k->context = lfx_hash_add(k->context, is_fragment ? k->keys.frame.high : 0);
    k->keys.frame = lfx_hash_add(k->context, frame);
    return it;
}

static bool is_image_operation(SpvOp opcode) {
    return opcode >= SpvOpSampledImage && opcode <= SpvOpImageQuerySamples;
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

static void note_feature(keying *k, lfx_instruction it) {
    SpvOp opcode = lfx_opcode(it);
    lfx_hash feature = {it[0], 0};
    if (opcode == SpvOpExtInst)
        feature.high = it[4];
    else if (opcode == SpvOpBitcast)
        feature.high = (uint64_t)it[1] << 32 | k->ids[it[3]].type;
    else if (is_image_operation(opcode) && opcode != SpvOpImageWrite)
        feature.high = k->ids[it[3]].type;
    uint32_t fresh = k->features.count + 1;
    if (lfx_table_add(k->arena, &k->features, feature, fresh) == fresh)
        k->keys.frame.low += lfx_hash_add(feature, 0).low;
}

static bool has_effects(SpvOp opcode) {
    return opcode == SpvOpKill || opcode == SpvOpImageWrite || opcode == SpvOpImageRead ||
           (opcode >= SpvOpEmitVertex && opcode <= SpvOpAtomicXor) || opcode > SpvOpUnreachable;
}

/* The operands from which pointers and callees can come. */
static uint32_t first_pointer_operand(SpvOp opcode) {
    if (opcode == SpvOpStore || opcode == SpvOpCopyMemory)
        return 1;
    if (opcode == SpvOpExtInst)
        return 5;
    bool takes_pointers = opcode == SpvOpFunctionCall || opcode >= SpvOpEmitVertex ||
                          (opcode >= SpvOpImageTexelPointer && opcode <= SpvOpArrayLength);
    return takes_pointers && (opcode < SpvOpPhi || opcode > SpvOpUnreachable) ? 3 : LFX_NONE;
}

static void key_function(keying *k, uint32_t id) {
    id_facts *ids = k->ids, *self = &ids[id];
    lfx_keyed_function function = {.name = self->name ? self->name : ""};
    uint64_t named = 0, written = 0, signature = self->notes + hash_of(self->definition);
    uint32_t parameters = 0;
    lfx_instruction it = self->definition;
    for (; lfx_opcode(it) != SpvOpFunctionEnd; it += lfx_length(it)) {
        const SpvOp opcode = lfx_opcode(it);
        const uint32_t length = lfx_length(it), first = first_pointer_operand(opcode);
        bool has_result = length > 2 && it[1] < k->bound && it[2] < k->bound &&
                          ids[it[1]].definition &&
                          lfx_opcode(ids[it[1]].definition) != SpvOpFunction;
        if (has_result) {
            ids[it[2]].type = it[1];
            named = mix(named, ids[it[2]].notes);
        }
        if (opcode == SpvOpFunctionParameter) {
            function.first_parameter = parameters++ ? function.first_parameter : it[2];
            ids[it[2]].base = parameters;
            signature = mix(signature, ids[it[2]].notes);
        }
        if (opcode == SpvOpFunctionCall && !ids[it[3]].content)
            key_function(k, it[3]);
        for (uint32_t i = first; i < length; i++) {
            const id_facts *operand = &ids[it[i] < k->bound ? it[i] : 0];
            named = operand->content ? mix(named, operand->content) : named;
            self->is_mutable |= operand->is_mutable;
            if (opcode == SpvOpAccessChain && i == first)
                ids[it[2]].base = operand->base;
            else if (operand->base && opcode != SpvOpLoad)
                written = mix(written, operand->base);
        }
        self->is_mutable |= has_effects(opcode);
        if (!is_plain(it))
            note_feature(k, it);
    }
    lfx_hash words = lfx_hash_bytes(self->definition, (size_t)(it - self->definition) * sizeof *it);
    function.key = lfx_hash_add(lfx_hash_join(k->context, words), named);
    /* Around a call, SPIRV-Cross keeps or forwards values by what the callee may change. */
    self->content = (self->is_mutable ? function.key.low : mix(signature, written)) | 1;
    LFX_PUSH(k->arena, k->keys.functions, function);
}

lfx_text_keys lfx_key_functions(lfx_arena *arena, const uint32_t *words, uint32_t count,
                                lfx_hash context) {
    keying k = {.arena = arena,
                .ids = LFX_NEW(arena, id_facts, words[3]),
                .bound = words[3],
                .context = context};
    uint32_t entry = 0;
    lfx_instruction it = read_declarations(&k, words + LFX_SPIRV_HEADER_WORDS, &entry);
    if (!it)
        return (lfx_text_keys){0};
    for (; it < words + count; it += lfx_length(it))
        if (lfx_opcode(it) == SpvOpFunction)
            k.ids[it[2]].definition = it;
    key_function(&k, entry);
    return k.keys;
}
