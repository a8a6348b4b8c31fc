/* blocks.c: glslang lays blocks out by Vulkan's rules, and turns each matrix over, so that HLSL's
 * rows are SPIR-V's columns. Engines must see neither. So every block gets new types:
 *
 *     cbuffer { float a[2]; float b; float3x4 m; }      b at 20; m has 3 rows and 4 columns
 *
 * and the code transposes a matrix as it reads or writes it. */
#include <string.h>

#include "hlsl/mending.h"
#include "hlsl/packing.h"

typedef enum packing { IN_REGISTERS, TIGHT, STD140, STD430 } packing;

typedef struct extent {
    uint32_t size, alignment;
    uint32_t stride; /* of an array, or of a matrix */
    uint32_t matrix_stride;
} extent;

typedef struct laying {
    lfx_draft *draft;
    lfx_ir *ir;
    lfx_table stored; /* from a type and how it is packed to the new type */
    packing rule;
    bool is_foreign; /* the standard rule would give other offsets */
} laying;

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static extent of_vector(uint32_t bytes, uint32_t length, packing rule) {
    const uint32_t aligned = length == 3 ? 4 : length;
    return (extent){bytes * length, .alignment = rule >= STD140 ? bytes * aligned : bytes};
}

static extent of_array(extent element, uint32_t length, packing rule) {
    extent whole = element;
    if (rule == IN_REGISTERS || rule == STD140)
        whole.alignment = round_up(element.alignment, LFX_REGISTER_BYTES);
    whole.stride = round_up(element.size, whole.alignment);
    whole.size = whole.stride * length;
    if (rule == IN_REGISTERS && length)
        whole.size -= whole.stride - element.size;
    return whole;
}

/* glslang's RowMajor is HLSL's column_major. */
static bool is_by_columns(const laying *l, uint32_t type, uint32_t member) {
    const uint32_t by_rows = lfx_hint_of(l->draft, LFX_HINT_ROW_MAJOR, lfx_ir_name(l->ir, type),
                                         lfx_ir_member_name(l->ir, type, member));
    return by_rows == LFX_NONE ? lfx_ir_find(l->ir, type, member, SpvDecorationRowMajor) != NULL
                               : !by_rows;
}

static extent extent_of(const laying *l, uint32_t type, bool by_columns, packing rule);

/* Fills in `offsets` unless it is NULL. */
static extent of_struct(const laying *l, const lfx_op *type, packing rule, uint32_t *offsets) {
    const lfx_ir *ir = l->ir;
    const bool has_registers = rule == IN_REGISTERS || rule == STD140;
    extent whole = {.alignment = has_registers ? LFX_REGISTER_BYTES : 1};
    for (uint32_t i = 0, end = 0; i < type->count; i++) {
        const extent own = extent_of(l, type->args[i], is_by_columns(l, type->id, i), rule);
        const uint32_t given = lfx_hint_of(l->draft, LFX_HINT_OFFSET, lfx_ir_name(ir, type->id),
                                           lfx_ir_member_name(ir, type->id, i));
        uint32_t offset = round_up(end, own.alignment);
        if (rule == IN_REGISTERS)
            offset = given == LFX_NONE ? lfx_packed_offset(offset, own.size) : given;
        if (offsets)
            offsets[i] = offset;
        whole.size = end = offset + own.size > end ? offset + own.size : end;
        whole.alignment = own.alignment > whole.alignment ? own.alignment : whole.alignment;
    }
    whole.size = rule == IN_REGISTERS ? whole.size : round_up(whole.size, whole.alignment);
    return whole;
}

static extent extent_of(const laying *l, uint32_t type, bool by_columns, packing rule) {
    const lfx_ir *ir = l->ir;
    const lfx_op *op = lfx_ir_op(ir, type);
    const uint32_t length = lfx_ir_length(ir, type);
    if (op->code == SpvOpTypeStruct)
        return of_struct(l, op, rule, NULL);
    if (op->code == SpvOpTypeArray || op->code == SpvOpTypeRuntimeArray)
        return of_array(extent_of(l, op->args[0], by_columns, rule), length, rule);
    const lfx_op *scalar = lfx_ir_scalar(ir, type);
    const uint32_t bytes = scalar->count ? scalar->args[0] / 8 : 4;
    if (op->code != SpvOpTypeMatrix)
        return of_vector(bytes, length ? length : 1, rule);
    const uint32_t columns = lfx_ir_length(ir, op->args[0]);
    extent matrix = of_array(of_vector(bytes, by_columns ? length : columns, rule),
                             by_columns ? columns : length, rule);
    matrix.matrix_stride = matrix.stride;
    return matrix;
}

static uint32_t transposed_type(lfx_ir *ir, uint32_t matrix) {
    const uint32_t column = lfx_ir_global(
        ir, SpvOpTypeVector, 0, LFX_ARGS(lfx_ir_scalar(ir, matrix)->id, lfx_ir_length(ir, matrix)));
    return lfx_ir_global(ir, SpvOpTypeMatrix, 0,
                         LFX_ARGS(column, lfx_ir_length(ir, lfx_ir_part(ir, matrix, 0))));
}

static uint32_t stored_type(laying *l, uint32_t type, bool by_columns);

static packing standard_rule(const laying *l) {
    return l->rule == TIGHT ? STD430 : STD140;
}

static uint32_t stored_struct(laying *l, const lfx_op *type) {
    lfx_ir *ir = l->ir;
    uint32_t *members = LFX_NEW(ir->arena, uint32_t, 3 * type->count + 1);
    uint32_t *offsets = members + type->count, *standard = offsets + type->count;
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = stored_type(l, type->args[i], is_by_columns(l, type->id, i));
    of_struct(l, type, l->rule, offsets);
    of_struct(l, type, standard_rule(l), standard);
    const uint32_t id = lfx_ir_insert(ir, &ir->globals, type->code, 0, type->count, members)->id;
    ir->ids.items[id].name = ir->ids.items[type->id].name;
    for (uint32_t i = 0; i < type->count; i++) {
        const bool by_columns = is_by_columns(l, type->id, i);
        const extent own = extent_of(l, type->args[i], by_columns, l->rule);
        const extent usual = extent_of(l, type->args[i], by_columns, standard_rule(l));
        l->is_foreign |= offsets[i] != standard[i] || own.stride != usual.stride ||
                         own.matrix_stride != usual.matrix_stride;
        lfx_ir_name_member(ir, id, i, lfx_ir_member_name(ir, type->id, i));
        lfx_ir_decorate(ir, id, i, SpvDecorationOffset, 1, &offsets[i]);
        if (own.matrix_stride) {
            lfx_ir_decorate(ir, id, i, SpvDecorationMatrixStride, 1, &own.matrix_stride);
            lfx_ir_mark(ir, id, i, by_columns ? SpvDecorationColMajor : SpvDecorationRowMajor,
                        true);
        }
    }
    for (const lfx_decoration *it = ir->ids.items[type->id].decorations; it; it = it->next)
        if (it->kind != SpvDecorationOffset &&
            (it->kind < SpvDecorationRowMajor || it->kind > SpvDecorationMatrixStride))
            lfx_ir_decorate(ir, id, it->member, it->kind, it->count, it->values);
    return id;
}

static uint32_t stored_array(laying *l, const lfx_op *type, bool by_columns) {
    lfx_ir *ir = l->ir;
    const uint32_t element = stored_type(l, type->args[0], by_columns);
    const uint32_t stride = extent_of(l, type->id, by_columns, l->rule).stride;
    const bool has_stride = lfx_ir_has(ir, type->id, SpvDecorationArrayStride);
    if (element == type->args[0] &&
        stride == lfx_ir_value(ir, type->id, LFX_WHOLE, SpvDecorationArrayStride))
        return type->id;
    lfx_op *array = lfx_ir_insert(ir, &ir->globals, type->code, 0, type->count, type->args);
    array->args[0] = element;
    if (has_stride)
        lfx_ir_decorate(ir, array->id, LFX_WHOLE, SpvDecorationArrayStride, 1, &stride);
    return array->id;
}

/* A block is never shared, since it has its variable's name. */
static uint32_t stored_type(laying *l, uint32_t type, bool by_columns) {
    lfx_ir *ir = l->ir;
    const lfx_op *op = lfx_ir_op(ir, type), *element = lfx_ir_element(ir, type);
    if (op == element && op->code != SpvOpTypeStruct)
        return op->code == SpvOpTypeMatrix ? transposed_type(ir, type) : type;
    const bool is_block = lfx_ir_has(ir, element->id, SpvDecorationBlock) ||
                          lfx_ir_has(ir, element->id, SpvDecorationBufferBlock);
    const lfx_hash key = {type, l->rule * 2 + (by_columns && element->code == SpvOpTypeMatrix)};
    uint32_t known = is_block ? 0 : lfx_table_get(&l->stored, key);
    if (!known) {
        const bool was_foreign = l->is_foreign;
        l->is_foreign = false;
        known = op == element ? stored_struct(l, op) : stored_array(l, op, by_columns);
        known = known * 2 + l->is_foreign;
        lfx_table_add(ir->arena, &l->stored, key, known);
        l->is_foreign = was_foreign;
    }
    l->is_foreign |= known % 2;
    return known / 2;
}

/* A structured buffer is a block with the member "@data", and its counter is "NAME@count". */
static const char *identifier(lfx_ir *ir, const char *name) {
    char *copy = lfx_string(ir->arena, lfx_span_of(name));
    for (char *at; (at = strchr(copy, '@'));)
        *at = '_';
    return copy;
}

static void name_block(lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    const char *name = identifier(ir, lfx_ir_name(ir, variable->id));
    const char *member = lfx_ir_member_name(ir, block->id, 0);
    if (!*name)
        return;
    ir->ids.items[block->id].name = name;
    ir->ids.items[variable->id].name = lfx_format(ir->arena, "%s_block", name);
    if (member[0] == '@')
        lfx_ir_name_member(ir, block->id, 0, member + 1);
}

static void check_initial_values(lfx_draft *draft, const lfx_ir *ir) {
    LFX_EACH_OP(op, ir->code) {
        const char *name = op->code == SpvOpStore ? lfx_ir_name(ir, op->args[0]) : "";
        if (lfx_starts_with(name, LFX_DEFAULT_PREFIX) && !lfx_ir_is_constant(ir, op->args[1]))
            lfx_refuse_named(draft, name + strlen(LFX_DEFAULT_PREFIX),
                             "is a uniform, so its first value must be a constant",
                             "write 'static' before it to have it worked out in the shader");
    }
}

static bool has_only_words(const lfx_ir *ir, uint32_t type) {
    const lfx_op *scalar = lfx_ir_scalar(ir, type);
    if (scalar->code != SpvOpTypeStruct)
        return scalar->count && scalar->args[0] == 32;
    for (uint32_t i = 0; i < scalar->count; i++)
        if (!has_only_words(ir, scalar->args[i]))
            return false;
    return true;
}

static packing rule_for(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    if (lfx_ir_is_storage_block(ir, variable))
        return lfx_ir_member_name(ir, block->id, 0)[0] == '@' ? TIGHT : IN_REGISTERS;
    /* The linker lays out the loose uniforms. */
    return strcmp(lfx_ir_name(ir, block->id), LFX_GATHERED_BLOCK) == 0 ? STD140 : IN_REGISTERS;
}

lfx_foreign_blocks lfx_lay_out_blocks(lfx_draft *draft, lfx_ir *ir) {
    laying l = {draft, .ir = ir};
    lfx_words blocks = {0};
    lfx_foreign_blocks foreign = {0};
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable && lfx_ir_block(ir, op))
        LFX_PUSH(ir->arena, blocks, op->id);
    LFX_EACH (const uint32_t, id, blocks) {
        lfx_op *variable = lfx_ir_op(ir, *id);
        const char **name = &ir->ids.items[lfx_ir_block(ir, variable)->id].name;
        *name = *name && strcmp(*name, "$Global") == 0 ? LFX_GATHERED_BLOCK : *name;
        l.rule = rule_for(ir, variable);
        l.is_foreign = false;
        const uint32_t type = lfx_ir_pointee(ir, *id);
        lfx_retype_block(ir, variable, stored_type(&l, type, false));
        if (l.is_foreign && lfx_ir_op(ir, type)->code == SpvOpTypeStruct &&
            has_only_words(ir, type))
            LFX_PUSH(ir->arena, foreign,
                     (lfx_foreign_block){variable, extent_of(&l, type, false, l.rule).size});
        name_block(ir, variable);
    }
    /* What is left of the old structs is the type of values. */
    for (uint32_t id = 1; id < ir->first_new_id; id++)
        if (lfx_ir_op(ir, id) && lfx_ir_op(ir, id)->code == SpvOpTypeStruct)
            ir->ids.items[id].decorations = NULL;
    check_initial_values(draft, ir);
    return foreign;
}
