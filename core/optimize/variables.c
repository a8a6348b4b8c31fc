#include "optimize/variables.h"

enum { MAX_LEAVES = 256, WHOLE_LEAF = UINT16_MAX };

/* A pointer into a held variable is an op that is never written, with these operands. */
#define HELD_POINTER SpvOpMax
enum { LEAF, POINTEE, LANE };

static bool is_leaf(const lfx_ssa_op *type) {
    return !type->leaves || type->code <= SpvOpTypeVector;
}

/* 0 for a type that is not split. A value of such a type takes one leaf. */
static uint32_t count_leaves(const lfx_ssa *ssa, const lfx_ssa_op *type) {
    if (type->code >= SpvOpTypeBool && type->code <= SpvOpTypeVector)
        return 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < lfx_ssa_length(ssa, type->id); i++) {
        uint32_t more = lfx_ssa_get(ssa, lfx_ssa_part(ssa, type->id, i))->leaves;
        count += more;
        if (!more || count > MAX_LEAVES)
            return 0;
    }
    return count;
}

/* GLSL leaves a variable undefined until it is set. Zero is what most drivers give. */
static uint32_t zero_of(lfx_ssa *ssa, uint32_t id) {
    const lfx_ssa_op *type = lfx_ssa_get(ssa, id);
    uint32_t words[4] = {0};
    lfx_ssa_op zero = {.code = SpvOpUndef, .type = id, .args = words};
    if (type->code == SpvOpTypeBool) {
        zero.code = SpvOpConstantFalse;
    } else if (type->code == SpvOpTypeInt || type->code == SpvOpTypeFloat) {
        zero.code = SpvOpConstant;
        zero.count = (type->args[0] + 31) / 32;
    } else if (type->code == SpvOpTypeVector && type->args[1] <= LFX_COUNT(words)) {
        zero.code = SpvOpConstantComposite;
        zero.count = zero.id_count = type->args[1];
        words[0] = words[1] = words[2] = words[3] = zero_of(ssa, type->args[0]);
    }
    return lfx_ssa_global(ssa, zero);
}

uint32_t lfx_variables_push(lfx_variables *v, uint32_t type, bool is_relaxed) {
    lfx_ssa *ssa = v->ssa;
    uint32_t first = v->leaves.count;
    if (is_leaf(lfx_ssa_get(ssa, type))) {
        LFX_PUSH(ssa->arena, v->leaves, (lfx_leaf){type, is_relaxed});
        LFX_PUSH(ssa->arena, v->values, zero_of(ssa, type));
        return first;
    }
    for (uint32_t i = 0; i < lfx_ssa_length(ssa, type); i++)
        lfx_variables_push(v, lfx_ssa_part(ssa, type, i), is_relaxed);
    return first;
}

uint32_t lfx_variables_get(lfx_variables *v, uint32_t leaf, uint32_t type) {
    lfx_ssa *ssa = v->ssa;
    if (is_leaf(lfx_ssa_get(ssa, type)))
        return lfx_ssa_get(ssa, v->values.items[leaf])->id;
    uint32_t count = lfx_ssa_length(ssa, type), *parts = LFX_NEW(ssa->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = lfx_ssa_part(ssa, type, i);
        parts[i] = lfx_variables_get(v, leaf, part);
        leaf += lfx_ssa_get(ssa, part)->leaves;
    }
    return lfx_ssa_make(
        ssa, (lfx_ssa_op){SpvOpCompositeConstruct, type, count, parts, .id_count = count});
}

void lfx_variables_set(lfx_variables *v, uint32_t leaf, uint32_t value) {
    lfx_ssa *ssa = v->ssa;
    const lfx_ssa_op *type = lfx_ssa_type_of(ssa, value);
    if (is_leaf(type)) {
        v->values.items[leaf] = value;
        return;
    }
    for (uint32_t i = 0; i < lfx_ssa_length(ssa, type->id); i++) {
        lfx_ssa_op extract = {SpvOpCompositeExtract, lfx_ssa_part(ssa, type->id, i),
                              LFX_SSA_ARGS(1, value, i),
                              .is_relaxed = v->leaves.items[leaf].is_relaxed};
        lfx_variables_set(v, leaf, lfx_ssa_make(ssa, extract));
        leaf += lfx_ssa_get(ssa, extract.type)->leaves;
    }
}

static uint32_t point_to(lfx_ssa *ssa, uint32_t leaf, uint32_t type, uint32_t lane) {
    return lfx_ssa_new(ssa, (lfx_ssa_op){HELD_POINTER, 0, LFX_SSA_ARGS(0, leaf, type, lane)})->id;
}

/* Returns a pointer to the variable, or 0 if it needs memory. */
static uint32_t hold(lfx_variables *v, const lfx_ssa_op *variable, uint32_t id) {
    lfx_ssa *ssa = v->ssa;
    const lfx_ssa_op *type = lfx_ssa_get(ssa, lfx_ssa_get(ssa, variable->type)->args[1]);
    if (!type->leaves || v->needs_memory[id])
        return 0;
    uint32_t leaf = lfx_variables_push(v, type->id, variable->is_relaxed);
    if (variable->count > 1)
        lfx_variables_set(v, leaf, variable->args[1]);
    return point_to(ssa, leaf, type->id, WHOLE_LEAF);
}

static uint32_t declare(lfx_variables *v, const lfx_ssa_op *variable, uint32_t id) {
    lfx_ssa *ssa = v->ssa;
    uint32_t pointer = hold(v, variable, id);
    if (pointer)
        return pointer;
    pointer = lfx_ssa_new(ssa, *variable)->id;
    LFX_PUSH(ssa->arena, ssa->locals, pointer);
    /* Each call must start with the initial value, also one in a loop. */
    if (variable->count > 1 && !lfx_decoration_of(ssa->source, id, SpvDecorationNonWritable)) {
        lfx_ssa_get(ssa, pointer)->count = 1;
        lfx_ssa_append(ssa, (lfx_ssa_op){SpvOpStore, 0, LFX_SSA_IDS(pointer, variable->args[1])});
    }
    return pointer;
}

static uint32_t follow(lfx_ssa *ssa, const uint32_t *base, const lfx_ssa_op *chain) {
    uint32_t leaf = base[LEAF], type = base[POINTEE], lane = base[LANE];
    for (uint32_t i = 1; i < chain->count; i++) {
        uint32_t index = lfx_ssa_get(ssa, chain->args[i])->args[0];
        if (is_leaf(lfx_ssa_get(ssa, type)))
            lane = index;
        for (uint32_t part = 0; lane == WHOLE_LEAF && part < index; part++)
            leaf += lfx_ssa_get(ssa, lfx_ssa_part(ssa, type, part))->leaves;
        type = lfx_ssa_part(ssa, type, index);
    }
    return point_to(ssa, leaf, type, lane);
}

static uint32_t load(lfx_variables *v, const uint32_t *from) {
    if (from[LANE] == WHOLE_LEAF)
        return lfx_variables_get(v, from[LEAF], from[POINTEE]);
    return lfx_ssa_make(v->ssa,
                        (lfx_ssa_op){SpvOpCompositeExtract, from[POINTEE],
                                     LFX_SSA_ARGS(1, v->values.items[from[LEAF]], from[LANE]),
                                     .is_relaxed = v->leaves.items[from[LEAF]].is_relaxed});
}

static void store(lfx_variables *v, const uint32_t *to, uint32_t value) {
    lfx_leaf leaf = v->leaves.items[to[LEAF]];
    if (to[LANE] != WHOLE_LEAF)
        value = lfx_ssa_make(
            v->ssa, (lfx_ssa_op){SpvOpCompositeInsert, leaf.type,
                                 LFX_SSA_ARGS(2, value, v->values.items[to[LEAF]], to[LANE]),
                                 .is_relaxed = leaf.is_relaxed});
    lfx_variables_set(v, to[LEAF], value);
}

bool lfx_variables_run(lfx_variables *v, const lfx_ssa_op *op, uint32_t id, uint32_t *result) {
    if (op->code == SpvOpVariable) {
        *result = declare(v, op, id);
        return true;
    }
    if (op->code != SpvOpLoad && op->code != SpvOpStore && op->code != SpvOpAccessChain)
        return false;
    const lfx_ssa_op *pointer = lfx_ssa_get(v->ssa, op->args[0]);
    if (pointer->code != HELD_POINTER)
        return false;
    if (op->code == SpvOpStore)
        store(v, pointer->args, op->args[1]);
    else
        *result =
            op->code == SpvOpLoad ? load(v, pointer->args) : follow(v->ssa, pointer->args, op);
    return true;
}

/* ---- Which variables need memory ---- */

/* Where a pointer needs memory, so does the one that it was made from. */
typedef struct derivation {
    uint32_t pointer, from;
} derivation;

typedef LFX_VEC(derivation) derivations;

static bool has_fixed_indices(const lfx_ssa *ssa, lfx_instruction chain) {
    uint32_t type = ssa->id_of[lfx_variable_type(ssa->source, chain[3])];
    for (uint32_t i = 4; i < lfx_length(chain); i++) {
        lfx_instruction index = lfx_definition(ssa->source, chain[i]);
        if (lfx_opcode(index) != SpvOpConstant || index[3] >= lfx_ssa_length(ssa, type))
            return false;
        type = lfx_ssa_part(ssa, type, index[3]);
    }
    return true;
}

static void note_arguments(const lfx_ssa *ssa, lfx_instruction call, derivations *derived) {
    lfx_instruction next = lfx_definition(ssa->source, call[3]);
    for (uint32_t i = 4; i < lfx_length(call);) {
        next += lfx_length(next);
        if (lfx_opcode(next) == SpvOpFunctionParameter)
            LFX_PUSH(ssa->arena, *derived, (derivation){next[2], call[i++]});
    }
}

static void note_uses(lfx_variables *v, lfx_instruction use, derivations *derived) {
    const lfx_ssa *ssa = v->ssa;
    SpvOp code = lfx_opcode(use);
    if (code == SpvOpFunctionCall) {
        note_arguments(ssa, use, derived);
    } else if (code == SpvOpAccessChain && has_fixed_indices(ssa, use)) {
        LFX_PUSH(ssa->arena, *derived, (derivation){use[2], use[3]});
    } else if (code != SpvOpLoad && code != SpvOpStore) {
        for (uint32_t i = 1; i < lfx_length(use); i++)
            if (lfx_is_id(ssa->source, use, i) && use[i] != lfx_result_id(ssa->source, use))
                v->needs_memory[use[i]] = true;
    }
}

static void find_needs(lfx_variables *v) {
    const lfx_module *source = v->ssa->source;
    derivations derived = {0};
    LFX_EACH_INSTRUCTION (use, source, source->functions_at, source->count)
        note_uses(v, use, &derived);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        LFX_EACH (const derivation, each, derived) {
            if (v->needs_memory[each->pointer] && !v->needs_memory[each->from])
                has_changed = v->needs_memory[each->from] = true;
        }
    }
}

void lfx_variables_start(lfx_variables *v, lfx_ssa *ssa) {
    const lfx_module *source = ssa->source;
    *v = (lfx_variables){.ssa = ssa, .needs_memory = LFX_NEW(ssa->arena, bool, source->bound)};
    LFX_EACH (const uint32_t, id, ssa->globals)
        lfx_ssa_get(ssa, *id)->leaves = count_leaves(ssa, lfx_ssa_get(ssa, *id));
    find_needs(v);
    LFX_EACH_INSTRUCTION (global, source, LFX_SPIRV_HEADER_WORDS, source->functions_at) {
        if (lfx_opcode(global) != SpvOpVariable || global[3] != SpvStorageClassPrivate)
            continue;
        uint32_t pointer = hold(v, lfx_ssa_get(ssa, ssa->id_of[global[2]]), global[2]);
        if (pointer)
            ssa->id_of[global[2]] = pointer;
    }
}
