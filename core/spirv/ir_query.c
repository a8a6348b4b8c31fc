/* ir_query.c: questions about a module's names, decorations, types and variables. */
#include "spirv/ir.h"
#include "spirv/stages.h"

const char *lfx_ir_name(const lfx_ir *ir, uint32_t id) {
    const char *name = ir->ids.items[id].name;
    return name ? name : "";
}

const char *lfx_ir_member_name(const lfx_ir *ir, uint32_t type, uint32_t member) {
    const lfx_ir_id *about = &ir->ids.items[type];
    const char *name = member < about->member_names.count ? about->member_names.items[member] : "";
    return name ? name : "";
}

const char *lfx_ir_member_path(const lfx_ir *ir, uint32_t type, uint32_t member) {
    return lfx_format(ir->arena, "%s.%s", lfx_ir_name(ir, type),
                      lfx_ir_member_name(ir, type, member));
}

lfx_decoration *lfx_ir_find(const lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind) {
    lfx_decoration *it = ir->ids.items[id].decorations;
    while (it && (it->member != member || it->kind != kind))
        it = it->next;
    return it;
}

bool lfx_ir_has(const lfx_ir *ir, uint32_t id, SpvDecoration kind) {
    return lfx_ir_find(ir, id, LFX_WHOLE, kind) != NULL;
}

uint32_t lfx_ir_value(const lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind) {
    const lfx_decoration *found = lfx_ir_find(ir, id, member, kind);
    return found && found->count ? found->values[0] : 0;
}

bool lfx_ir_is_constant(const lfx_ir *ir, uint32_t id) {
    SpvOp code = lfx_ir_op(ir, id)->code;
    return code >= SpvOpConstantTrue && code <= SpvOpSpecConstantOp;
}

bool lfx_ir_is_chain(const lfx_op *op) {
    return op->code == SpvOpAccessChain || op->code == SpvOpInBoundsAccessChain;
}

bool lfx_ir_takes_pointer(const lfx_op *op) {
    return op->code == SpvOpLoad || op->code == SpvOpStore || op->code == SpvOpArrayLength ||
           lfx_ir_is_chain(op) || (op->code >= SpvOpAtomicLoad && op->code <= SpvOpAtomicXor);
}

uint32_t lfx_ir_root(const lfx_ir *ir, uint32_t pointer) {
    while (lfx_ir_is_chain(lfx_ir_op(ir, pointer)))
        pointer = lfx_ir_op(ir, pointer)->args[0];
    return pointer;
}

uint32_t lfx_ir_number(const lfx_ir *ir, uint32_t id) {
    const lfx_op *op = lfx_ir_op(ir, id);
    return op->code == SpvOpConstant || op->code == SpvOpSpecConstant ? op->args[0] : 0;
}

uint32_t lfx_ir_pointee(const lfx_ir *ir, uint32_t pointer) {
    return lfx_ir_op(ir, lfx_ir_op(ir, pointer)->type)->args[1];
}

uint32_t lfx_ir_length(const lfx_ir *ir, uint32_t type) {
    const lfx_op *op = lfx_ir_op(ir, type);
    switch (op->code) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return op->args[1];
    case SpvOpTypeArray:
        return lfx_ir_number(ir, op->args[1]);
    case SpvOpTypeStruct:
        return op->count;
    default:
        return 0;
    }
}

uint32_t lfx_ir_part(const lfx_ir *ir, uint32_t type, uint32_t index) {
    const lfx_op *op = lfx_ir_op(ir, type);
    return op->args[op->code == SpvOpTypeStruct ? index : 0];
}

lfx_op *lfx_ir_element(const lfx_ir *ir, uint32_t type) {
    lfx_op *op = lfx_ir_op(ir, type);
    while (op->code == SpvOpTypeArray || op->code == SpvOpTypeRuntimeArray)
        op = lfx_ir_op(ir, op->args[0]);
    return op;
}

lfx_op *lfx_ir_scalar(const lfx_ir *ir, uint32_t type) {
    lfx_op *op = lfx_ir_element(ir, type);
    while (op->code == SpvOpTypeVector || op->code == SpvOpTypeMatrix)
        op = lfx_ir_op(ir, op->args[0]);
    return op;
}

char lfx_ir_scalar_letter(const lfx_ir *ir, uint32_t type) {
    const lfx_op *scalar = lfx_ir_scalar(ir, type);
    if (scalar->code == SpvOpTypeInt)
        return scalar->args[1] ? 'i' : 'u';
    if (scalar->code == SpvOpTypeFloat)
        return 'f';
    return scalar->code == SpvOpTypeBool ? 'b' : 0;
}

lfx_op *lfx_ir_block(const lfx_ir *ir, const lfx_op *variable) {
    lfx_op *type = lfx_ir_element(ir, lfx_ir_pointee(ir, variable->id));
    bool is_block = lfx_ir_has(ir, type->id, SpvDecorationBlock) ||
                    lfx_ir_has(ir, type->id, SpvDecorationBufferBlock);
    return is_block ? type : NULL;
}

bool lfx_ir_is_storage_block(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    return block && (variable->args[0] == SpvStorageClassStorageBuffer ||
                     lfx_ir_has(ir, block->id, SpvDecorationBufferBlock));
}

bool lfx_ir_is_readonly(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    for (uint32_t member = 0; member < block->count; member++)
        if (!lfx_ir_find(ir, block->id, member, SpvDecorationNonWritable))
            return lfx_ir_has(ir, variable->id, SpvDecorationNonWritable);
    return true;
}

bool lfx_ir_is_builtin(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    return block ? lfx_ir_find(ir, block->id, 0, SpvDecorationBuiltIn) != NULL
                 : lfx_ir_has(ir, variable->id, SpvDecorationBuiltIn);
}

bool lfx_ir_is_varying(const lfx_ir *ir, const lfx_op *global) {
    if (global->code != SpvOpVariable || lfx_ir_is_builtin(ir, global))
        return false;
    if (global->args[0] == SpvStorageClassInput)
        return lfx_ir_stage(ir) != SpvExecutionModelVertex;
    return global->args[0] == SpvStorageClassOutput &&
           lfx_ir_stage(ir) != SpvExecutionModelFragment;
}

uint32_t lfx_ir_vertex_type(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *type = lfx_ir_op(ir, lfx_ir_pointee(ir, variable->id));
    const lfx_op *block = lfx_ir_block(ir, variable);
    bool is_patch = lfx_ir_has(ir, variable->id, SpvDecorationPatch) ||
                    (block && lfx_ir_find(ir, block->id, 0, SpvDecorationPatch));
    bool is_arrayed = type->code == SpvOpTypeArray && !is_patch &&
                      lfx_has_arrayed(lfx_ir_stage(ir), variable->args[0]);
    return is_arrayed ? type->args[0] : type->id;
}

uint32_t lfx_ir_location(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    if (block && !lfx_ir_has(ir, variable->id, SpvDecorationLocation))
        return lfx_ir_value(ir, block->id, 0, SpvDecorationLocation);
    return lfx_ir_value(ir, variable->id, LFX_WHOLE, SpvDecorationLocation);
}

static uint32_t count_locations(const lfx_ir *ir, uint32_t type) {
    uint32_t length = lfx_ir_length(ir, type), count = 0;
    if (length == 0 || lfx_ir_op(ir, type)->code == SpvOpTypeVector)
        return length > 2 && lfx_ir_scalar(ir, type)->args[0] == 64 ? 2 : 1;
    for (uint32_t i = 0; i < length; i++)
        count += count_locations(ir, lfx_ir_part(ir, type, i));
    return count;
}

uint32_t lfx_ir_member_location(const lfx_ir *ir, const lfx_op *variable, uint32_t member) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    if (lfx_ir_find(ir, block->id, member, SpvDecorationLocation))
        return lfx_ir_value(ir, block->id, member, SpvDecorationLocation);
    return member == 0 ? lfx_ir_location(ir, variable)
                       : lfx_ir_member_location(ir, variable, member - 1) +
                             count_locations(ir, block->args[member - 1]);
}

const char *lfx_ir_resource_name(const lfx_ir *ir, const lfx_op *variable) {
    const lfx_op *block = lfx_ir_block(ir, variable);
    return lfx_ir_name(ir, block ? block->id : variable->id);
}

lfx_matrices lfx_ir_matrices_of(const lfx_ir *ir, uint32_t type, uint32_t member) {
    return (lfx_matrices){lfx_ir_value(ir, type, member, SpvDecorationMatrixStride),
                          lfx_ir_find(ir, type, member, SpvDecorationRowMajor) != NULL};
}
