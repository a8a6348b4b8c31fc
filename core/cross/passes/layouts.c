/* layouts.c: reads a uniform block whose layout the language cannot declare, such as std430 push
 * constants in HLSL. The block becomes an array of words, and keeps its bytes:
 *
 *     { vec4 tint; mat2 turn; }    becomes    { uvec4 words[2]; }
 *     turn[1].x                    becomes    uintBitsToFloat(words[1].z)
 */
#include "cross/passes.h"

enum { WORD = 4, REGISTER = 16 };

/* How the matrices of a member are stored. */
typedef struct matrices {
    uint32_t stride;
    bool by_rows;
} matrices;

static matrices matrices_of(const lfx_ir *ir, uint32_t type, uint32_t member) {
    return (matrices){lfx_ir_value(ir, type, member, SpvDecorationMatrixStride),
                      lfx_ir_find(ir, type, member, SpvDecorationRowMajor) != NULL};
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

typedef struct measuring {
    const lfx_ir *ir;
    const lfx_dialect *dialect;
    bool is_foreign;    /* the language would lay it out otherwise */
    bool has_odd_width; /* some scalar is not one word, or some length is not fixed */
} measuring;

static uint32_t std140_alignment(const lfx_ir *ir, uint32_t type) {
    SpvOp code = lfx_ir_op(ir, type)->code;
    if (code == SpvOpTypeVector)
        return lfx_ir_length(ir, type) == 2 ? 2 * WORD : REGISTER;
    return code == SpvOpTypeFloat || code == SpvOpTypeInt ? WORD : REGISTER;
}

static uint32_t measure(measuring *job, uint32_t id, matrices stored, uint32_t depth);

static uint32_t measure_struct(measuring *job, const lfx_op *type, uint32_t depth) {
    const lfx_dialect *dialect = job->dialect;
    bool has_offsets = depth == 0 && (dialect->language == LFX_HLSL ||
                                      (dialect->language == LFX_GLSL && dialect->version >= 440));
    uint32_t end = 0, extent = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t offset = lfx_ir_value(job->ir, type->id, i, SpvDecorationOffset);
        uint32_t alignment = std140_alignment(job->ir, type->args[i]);
        job->is_foreign |= offset < end || offset % alignment ||
                           (!has_offsets && offset != round_up(end, alignment));
        end = offset + measure(job, type->args[i], matrices_of(job->ir, type->id, i), depth + 1);
        extent = end > extent ? end : extent;
    }
    return extent;
}

/* The bytes that a type takes as it is stored. Where that is std140, the padding counts too. */
static uint32_t measure(measuring *job, uint32_t id, matrices stored, uint32_t depth) {
    const lfx_ir *ir = job->ir;
    const lfx_op *type = lfx_ir_op(ir, id);
    uint32_t length = lfx_ir_length(ir, id);
    switch (type->code) {
    case SpvOpTypeStruct: {
        uint32_t extent = measure_struct(job, type, depth);
        return job->is_foreign ? extent : round_up(extent, REGISTER);
    }
    case SpvOpTypeArray: {
        uint32_t stride = lfx_ir_value(ir, id, LFX_WHOLE, SpvDecorationArrayStride);
        job->is_foreign |= stride != round_up(measure(job, type->args[0], stored, depth), REGISTER);
        job->has_odd_width |= lfx_ir_op(ir, type->args[1])->code != SpvOpConstant;
        return length * stride;
    }
    case SpvOpTypeMatrix: {
        uint32_t rows = measure(job, type->args[0], stored, depth) / WORD;
        /* SPIRV-Cross sizes such a matrix in a struct as if it were stored by columns. */
        job->is_foreign |=
            stored.stride != REGISTER ||
            (job->dialect->language == LFX_HLSL && depth > 1 && stored.by_rows && rows != length);
        return (stored.by_rows ? rows : length) * stored.stride;
    }
    case SpvOpTypeVector:
        return length * measure(job, type->args[0], stored, depth);
    default:
        job->has_odd_width |= type->code == SpvOpTypePointer || type->args[0] != 32;
        return WORD;
    }
}

/* A part of the block. */
typedef struct place {
    uint32_t type;
    uint32_t offset;  /* in bytes */
    uint32_t further; /* the id of a number of words to add, or 0 */
    matrices stored;
    uint32_t spacing; /* between the components of a vector */
} place;

typedef struct reading {
    lfx_ir *ir;
    lfx_op *load;
    uint32_t words; /* the new variable */
} reading;

static uint32_t emit_int(reading *job, SpvOp code, uint32_t a, uint32_t b) {
    return lfx_ir_emit(job->ir, job->load, code, lfx_ir_scalar_type(job->ir, 'i'), LFX_ARGS(a, b));
}

/* `variable` is the id of an index that is not constant, or 0 to go by `index`. */
static place part_of(reading *job, place whole, uint32_t index, uint32_t variable) {
    lfx_ir *ir = job->ir;
    place part = whole;
    uint32_t step = whole.spacing;
    SpvOp code = lfx_ir_op(ir, whole.type)->code;
    part.type = lfx_ir_part(ir, whole.type, index);
    if (code == SpvOpTypeStruct) {
        part.offset += lfx_ir_value(ir, whole.type, index, SpvDecorationOffset);
        part.stored = matrices_of(ir, whole.type, index);
        return part;
    }
    if (code == SpvOpTypeArray)
        step = lfx_ir_value(ir, whole.type, LFX_WHOLE, SpvDecorationArrayStride);
    if (code == SpvOpTypeMatrix) {
        step = whole.stored.by_rows ? WORD : whole.stored.stride;
        part.spacing = whole.stored.by_rows ? whole.stored.stride : WORD;
    }
    if (!variable) {
        part.offset += index * step;
        return part;
    }
    uint32_t words = emit_int(job, SpvOpIMul, variable, lfx_ir_int(ir, step / WORD));
    part.further = whole.further ? emit_int(job, SpvOpIAdd, whole.further, words) : words;
    return part;
}

static place place_of(reading *job, const lfx_op *pointer) {
    lfx_ir *ir = job->ir;
    if (!lfx_ir_is_chain(pointer))
        return (place){.type = lfx_ir_pointee(ir, pointer->id), .spacing = WORD};
    place at = place_of(job, lfx_ir_op(ir, pointer->args[0]));
    for (uint32_t i = 1; i < pointer->count; i++) {
        bool is_fixed = lfx_ir_op(ir, pointer->args[i])->code == SpvOpConstant;
        at = part_of(job, at, lfx_ir_number(ir, pointer->args[i]), is_fixed ? 0 : pointer->args[i]);
    }
    return at;
}

static uint32_t emit_read(reading *job, place at) {
    lfx_ir *ir = job->ir;
    uint32_t length = lfx_ir_length(ir, at.type);
    if (length) {
        uint32_t *parts = LFX_NEW(ir->arena, uint32_t, length);
        for (uint32_t i = 0; i < length; i++)
            parts[i] = emit_read(job, part_of(job, at, i, 0));
        return lfx_ir_emit(ir, job->load, SpvOpCompositeConstruct, at.type, length, parts);
    }
    uint32_t path[3] = {lfx_ir_int(ir, 0)};
    if (at.further) {
        uint32_t word = emit_int(job, SpvOpIAdd, at.further, lfx_ir_int(ir, at.offset / WORD));
        path[1] = emit_int(job, SpvOpShiftRightArithmetic, word, lfx_ir_int(ir, 2));
        path[2] = emit_int(job, SpvOpBitwiseAnd, word, lfx_ir_int(ir, 3));
    } else {
        path[1] = lfx_ir_int(ir, at.offset / REGISTER);
        path[2] = lfx_ir_int(ir, at.offset % REGISTER / WORD);
    }
    uint32_t pointer = lfx_ir_emit_chain(ir, job->load, job->words, 3, path);
    uint32_t type = lfx_ir_scalar_type(ir, 'u');
    uint32_t word = lfx_ir_emit(ir, job->load, SpvOpLoad, type, 1, &pointer);
    return at.type == type ? word : lfx_ir_emit(ir, job->load, SpvOpBitcast, at.type, 1, &word);
}

static uint32_t declare_words(lfx_ir *ir, const lfx_op *variable, uint32_t size) {
    const char *name = lfx_ir_resource_name(ir, variable);
    uint32_t word = lfx_ir_scalar_type(ir, 'u');
    uint32_t vector = lfx_ir_global(ir, SpvOpTypeVector, 0, LFX_ARGS(word, 4));
    uint32_t count = lfx_ir_int(ir, round_up(size, REGISTER) / REGISTER);
    uint32_t array =
        lfx_ir_insert(ir, &ir->globals, SpvOpTypeArray, 0, LFX_ARGS(vector, count))->id;
    uint32_t block = lfx_ir_insert(ir, &ir->globals, SpvOpTypeStruct, 0, 1, &array)->id;
    lfx_ir_decorate(ir, array, LFX_WHOLE, SpvDecorationArrayStride, LFX_ARGS(REGISTER));
    lfx_ir_decorate(ir, block, 0, SpvDecorationOffset, LFX_ARGS(0));
    lfx_ir_mark(ir, block, LFX_WHOLE, SpvDecorationBlock, true);
    ir->ids.items[block].name = name;
    lfx_ir_name_member(ir, block, 0, lfx_format(ir->arena, "lfx_words_%s", name));
    uint32_t words = lfx_ir_add_variable(ir, (SpvStorageClass)variable->args[0], block, "")->id;
    ir->ids.items[words].decorations = ir->ids.items[variable->id].decorations;
    lfx_ir_list_in_interface(ir, words, ir->version >= 0x10400);
    return words;
}

static uint32_t root_of(const lfx_ir *ir, uint32_t pointer) {
    while (lfx_ir_is_chain(lfx_ir_op(ir, pointer)))
        pointer = lfx_ir_op(ir, pointer)->args[0];
    return pointer;
}

static void read_by_words(lfx_ir *ir, lfx_op *variable, uint32_t size) {
    reading job = {.ir = ir, .words = declare_words(ir, variable, size)};
    LFX_EACH_OP(op, ir->code) {
        if ((op->code != SpvOpLoad && !lfx_ir_is_chain(op)) ||
            root_of(ir, op->args[0]) != variable->id)
            continue;
        if (op->code != SpvOpLoad) {
            lfx_ir_remove(op);
            continue;
        }
        job.load = op;
        lfx_ir_begin_edit(ir, op->id);
        uint32_t value = emit_read(&job, place_of(&job, lfx_ir_op(ir, op->args[0])));
        lfx_ir_replace(ir, op, SpvOpCopyObject, 1, &value);
    }
    lfx_ir_mark(ir, lfx_ir_pointee(ir, variable->id), LFX_WHOLE, SpvDecorationBlock, false);
    lfx_ir_list_in_interface(ir, variable->id, false);
    lfx_ir_remove(variable);
}

void lfx_lower_layouts(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    bool has_changed = false;
    LFX_EACH_OP(op, ir->globals) {
        if (op->code != SpvOpVariable || lfx_ir_is_storage_block(ir, op) ||
            (op->args[0] != SpvStorageClassUniform && op->args[0] != SpvStorageClassPushConstant))
            continue;
        const lfx_op *block = lfx_ir_op(ir, lfx_ir_pointee(ir, op->id));
        measuring job = {ir, .dialect = crossing->dialect};
        uint32_t size = block->code == SpvOpTypeStruct ? measure_struct(&job, block, 0) : 0;
        if (job.is_foreign && !job.has_odd_width) {
            read_by_words(ir, op, size);
            has_changed = true;
        }
    }
    if (has_changed)
        lfx_remove_unused_types(ir);
}
