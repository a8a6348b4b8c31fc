/* simplify.c: sees through the ops that only take composites apart and put them together. */
#include "optimize/ssa.h"

enum { MAX_LANES = 4, WHOLE = MAX_LANES };

/* Where a vector's component comes from: a component of another, or the WHOLE of a scalar. */
typedef struct lane {
    uint32_t value, index;
} lane;

static bool is_vector(const lfx_ssa *ssa, uint32_t value) {
    return lfx_ssa_type_of(ssa, value)->code == SpvOpTypeVector;
}

static uint32_t lane_count(const lfx_ssa *ssa, uint32_t value) {
    return is_vector(ssa, value) ? lfx_ssa_type_of(ssa, value)->args[1] : 1;
}

static bool is_plain(const lfx_ssa_op *op, SpvOp code) {
    return op->code == code && !op->origin;
}

static lane lane_of_scalar(const lfx_ssa *ssa, uint32_t scalar) {
    const lfx_ssa_op *op = lfx_ssa_get(ssa, scalar);
    if (is_plain(op, SpvOpCompositeExtract) && is_vector(ssa, op->args[0]))
        return (lane){lfx_ssa_get(ssa, op->args[0])->id, op->args[1]};
    return (lane){op->id, WHOLE};
}

static lane lane_of(const lfx_ssa *ssa, const lfx_ssa_op *vector, uint32_t index) {
    for (;;) {
        const uint32_t *part = vector->args;
        if (is_plain(vector, SpvOpCompositeInsert)) {
            part += vector->args[2] != index;
        } else if (is_plain(vector, SpvOpVectorShuffle) && vector->args[2 + index] != UINT32_MAX) {
            index = vector->args[2 + index];
            if (index >= lane_count(ssa, *part))
                index -= lane_count(ssa, *part++);
        } else if (is_plain(vector, SpvOpCompositeConstruct) ||
                   vector->code == SpvOpConstantComposite) {
            while (index >= lane_count(ssa, *part))
                index -= lane_count(ssa, *part++);
        } else {
            return (lane){vector->id, index};
        }
        if (!is_vector(ssa, *part))
            return lane_of_scalar(ssa, *part);
        vector = lfx_ssa_get(ssa, *part);
    }
}

static uint32_t construct(lfx_ssa *ssa, lfx_ssa_op op) {
    const lfx_ssa_op *first = lfx_ssa_get(ssa, op.args[0]);
    uint32_t whole = first->code == SpvOpCompositeExtract ? first->args[0] : 0;
    bool is_constant = true, is_whole = whole && lfx_ssa_get(ssa, whole)->type == op.type;
    for (uint32_t i = 0; i < op.count; i++) {
        const lfx_ssa_op *part = lfx_ssa_get(ssa, op.args[i]);
        is_constant &= lfx_ssa_is_constant(part);
        is_whole = is_whole && is_plain(part, SpvOpCompositeExtract) && part->count == 2 &&
                   part->args[0] == whole && part->args[1] == i;
    }
    if (is_whole)
        return whole;
    if (!is_constant || op.count != lfx_ssa_length(ssa, op.type))
        return lfx_ssa_reuse(ssa, op);
    op.code = SpvOpConstantComposite;
    return lfx_ssa_global(ssa, op);
}

/* However it was written, a vector of scalars becomes one construction, and one that takes from
 * one or two vectors becomes one shuffle. */
static uint32_t assemble_vector(lfx_ssa *ssa, lfx_ssa_op op) {
    uint32_t count = lfx_ssa_length(ssa, op.type);
    uint32_t scalars[MAX_LANES] = {0}, shuffle[2 + MAX_LANES] = {0};
    bool is_scalars = count <= MAX_LANES, is_shuffle = is_scalars, is_in_order = true;
    for (uint32_t i = 0; i < count && (is_scalars || is_shuffle); i++) {
        lane from = lane_of(ssa, &op, i);
        scalars[i] = from.value;
        is_scalars &= from.index == WHOLE;
        bool is_second = shuffle[0] && shuffle[0] != from.value;
        is_shuffle &= from.index != WHOLE && from.value &&
                      (!shuffle[is_second] || shuffle[is_second] == from.value);
        if (is_shuffle) {
            shuffle[is_second] = from.value;
            shuffle[2 + i] = from.index + (is_second ? lane_count(ssa, shuffle[0]) : 0);
            is_in_order &= shuffle[2 + i] == i;
        }
    }
    lfx_ssa_op simpler = {.type = op.type, .is_relaxed = op.is_relaxed};
    if (is_scalars) {
        simpler.code = SpvOpCompositeConstruct;
        simpler.count = simpler.id_count = count;
        simpler.args = scalars;
        return construct(ssa, simpler);
    }
    if (!is_shuffle)
        return lfx_ssa_reuse(ssa, op);
    if (is_in_order && lfx_ssa_get(ssa, shuffle[0])->type == op.type)
        return shuffle[0];
    shuffle[1] = shuffle[1] ? shuffle[1] : shuffle[0];
    simpler.code = SpvOpVectorShuffle;
    simpler.count = 2 + count;
    simpler.id_count = 2;
    simpler.args = shuffle;
    return lfx_ssa_reuse(ssa, simpler);
}

static uint32_t extract(lfx_ssa *ssa, lfx_ssa_op op) {
    op.is_id = NULL;
    op.id_count = 1;
    for (; op.count > 1; op.args++, op.count--) {
        const lfx_ssa_op *from = lfx_ssa_get(ssa, op.args[0]);
        if (is_vector(ssa, from->id)) {
            lane found = lane_of(ssa, from, op.args[1]);
            if (found.index == WHOLE)
                return found.value;
            op.args[0] = found.value;
            op.args[1] = found.index;
            return lfx_ssa_reuse(ssa, op);
        }
        if (!is_plain(from, SpvOpCompositeConstruct) && from->code != SpvOpConstantComposite)
            return lfx_ssa_reuse(ssa, op);
        op.args[1] = lfx_ssa_get(ssa, from->args[op.args[1]])->id;
    }
    return op.args[0];
}

/* SPIR-V wants a texture to be joined with its sampler in the block that uses the pair. */
static void join_samplers_here(lfx_ssa *ssa, lfx_ssa_op *op) {
    for (uint32_t i = 0; i < op->count; i++) {
        const lfx_ssa_op *pair = lfx_ssa_is_id(op, i) ? lfx_ssa_get(ssa, op->args[i]) : NULL;
        if (pair && pair->code == SpvOpSampledImage && pair->block != ssa->current)
            op->args[i] = lfx_ssa_append(ssa, *pair);
    }
}

uint32_t lfx_ssa_make(lfx_ssa *ssa, lfx_ssa_op op) {
    if (op.origin || lfx_ssa_effect_of(ssa, &op) != LFX_SSA_PURE) {
        join_samplers_here(ssa, &op);
        return lfx_ssa_append(ssa, op);
    }
    if (op.code == SpvOpCopyObject)
        return op.args[0];
    if (op.code == SpvOpVectorExtractDynamic) {
        const lfx_ssa_op *index = lfx_ssa_get(ssa, op.args[1]);
        if (index->code == SpvOpConstant && index->args[0] < lane_count(ssa, op.args[0])) {
            op.code = SpvOpCompositeExtract;
            op.args[1] = index->args[0];
        }
    }
    if (op.code == SpvOpCompositeExtract)
        return extract(ssa, op);
    bool assembles = op.code == SpvOpCompositeConstruct || op.code == SpvOpCompositeInsert ||
                     op.code == SpvOpVectorShuffle;
    if (assembles && lfx_ssa_get(ssa, op.type)->code == SpvOpTypeVector)
        return assemble_vector(ssa, op);
    if (op.code == SpvOpCompositeConstruct)
        return construct(ssa, op);
    uint32_t folded = lfx_ssa_fold(ssa, &op);
    return folded ? folded : lfx_ssa_reuse(ssa, op);
}
