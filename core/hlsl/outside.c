/* outside.c: brings a module from another compiler, above all DXC, to the form in which glslang
 * leaves one. It names things as DXC does or by the UserSemantic decoration. An input or output
 * that has neither keeps its name and its location. */
#include <string.h>

#include "hlsl/mending.h"
#include "hlsl/ports.h"

static void drop_decoration(lfx_ir *ir, uint32_t id, SpvDecoration kind) {
    for (const lfx_decoration *it = ir->ids.items[id].decorations; it; it = it->next)
        if (it->kind == kind)
            lfx_ir_mark(ir, id, it->member, kind, false);
}

/* These would ask a driver for extensions. */
static void drop_remarks(lfx_ir *ir) {
    for (uint32_t id = 1; id < ir->ids.count; id++) {
        drop_decoration(ir, id, SpvDecorationUserSemantic);
        drop_decoration(ir, id, SpvDecorationUserTypeGOOGLE);
        drop_decoration(ir, id, SpvDecorationCounterBuffer);
    }
    LFX_EACH_OP(op, ir->preamble)
    if (op->code == SpvOpExtension && lfx_starts_with((const char *)op->args, "SPV_GOOGLE_"))
        lfx_ir_remove(op);
}

static const char *semantic_of(const lfx_ir *ir, uint32_t id) {
    const lfx_decoration *given = lfx_ir_find(ir, id, LFX_WHOLE, SpvDecorationUserSemantic);
    const char *name = lfx_ir_name(ir, id);
    if (given)
        return (const char *)given->values;
    const bool is_dxc = lfx_starts_with(name, "in.var.") || lfx_starts_with(name, "out.var.");
    return is_dxc ? strrchr(name, '.') + 1 : NULL;
}

static void widen_uses(lfx_ir *ir, uint32_t variable, uint32_t narrow, uint32_t wide) {
    const uint32_t length = lfx_ir_length(ir, narrow), scalar = lfx_ir_part(ir, wide, 0);
    const uint32_t zero = lfx_ir_global(ir, SpvOpConstant, scalar, LFX_ARGS(0));
    LFX_EACH_OP(op, ir->code) {
        if ((op->code != SpvOpLoad && op->code != SpvOpStore) || op->args[0] != variable)
            continue;
        if (op->code == SpvOpStore) {
            const uint32_t parts[] = {op->args[1], zero, zero, zero};
            op->args[1] =
                lfx_ir_emit(ir, op, SpvOpCompositeConstruct, wide, length ? 5 - length : 4, parts);
            continue;
        }
        const uint32_t whole = lfx_ir_emit(ir, op, SpvOpLoad, wide, 1, &variable);
        if (length)
            lfx_ir_replace(ir, op, SpvOpVectorShuffle, 2 + length,
                           (uint32_t[]){whole, whole, 0, 1, 2});
        else
            lfx_ir_replace(ir, op, SpvOpCompositeExtract, LFX_ARGS(whole, 0));
    }
}

/* As interface.c does in the source. */
static void widen(lfx_draft *draft, lfx_ir *ir, lfx_op *variable) {
    const uint32_t type = lfx_ir_pointee(ir, variable->id), length = lfx_ir_length(ir, type);
    const lfx_op *scalar = lfx_ir_scalar(ir, type);
    if (lfx_ir_op(ir, type)->code > SpvOpTypeVector || scalar->args[0] != 32)
        return;
    const char letter = lfx_ir_scalar_letter(ir, type);
    const char *name = letter == 'f' ? "float" : (letter == 'i' ? "int" : "uint");
    LFX_PUSH(draft->arena, draft->notes,
             (lfx_note){lfx_ir_name(ir, variable->id),
                        length ? lfx_format(ir->arena, "%s%u", name, length) : name});
    if (length == 4)
        return;
    const uint32_t wide = lfx_ir_global(ir, SpvOpTypeVector, 0, LFX_ARGS(scalar->id, 4));
    widen_uses(ir, variable->id, type, wide);
    variable->type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(variable->args[0], wide));
    lfx_ir_move(variable, &ir->globals);
}

static bool has_own_location(const lfx_draft *draft, const char *name) {
    const lfx_ports ports = *(const lfx_ports *)draft->findings;
    LFX_EACH (const lfx_port, port, ports) {
        if (strcmp(lfx_spelling(draft->symbols, port->variable), name) == 0)
            return port->location != LFX_NONE;
    }
    return false;
}

static void name_port(lfx_draft *draft, lfx_ir *ir, lfx_op *variable) {
    const char *word = semantic_of(ir, variable->id);
    if (!word || lfx_ir_is_builtin(ir, variable))
        return;
    lfx_semantic semantic = lfx_read_semantic(ir->arena, word);
    const bool is_varying = lfx_ir_is_varying(ir, variable);
    const bool is_target = !is_varying && variable->args[0] == SpvStorageClassOutput;
    semantic.name = is_target ? "SV_Target" : semantic.name;
    const char *name = ir->ids.items[variable->id].name =
        lfx_port_name(ir->arena, is_varying, semantic);
    if (!is_target && !has_own_location(draft, name))
        lfx_ir_mark(ir, variable->id, LFX_WHOLE, SpvDecorationLocation, false);
    if (is_varying)
        widen(draft, ir, variable);
}

static void name_block(lfx_ir *ir, const lfx_op *variable, const lfx_op *block) {
    const char *name = lfx_ir_name(ir, variable->id), *type = lfx_ir_name(ir, block->id);
    if (lfx_starts_with(name, "counter.var."))
        ir->ids.items[variable->id].name =
            lfx_format(ir->arena, "%s@count", strrchr(name, '.') + 1);
    if (!lfx_starts_with(type, "type."))
        return;
    if (strcmp(type + strlen("type."), name) == 0) { /* a cbuffer */
        ir->ids.items[block->id].name = strcmp(name, "$Globals") == 0 ? "$Global" : name;
        ir->ids.items[variable->id].name = "";
    } else if (lfx_ir_is_storage_block(ir, variable) && block->count == 1) {
        lfx_ir_name_member(ir, block->id, 0, strstr(type, "Counter") ? "@count" : "@data");
    }
}

void lfx_adopt_outside(lfx_draft *draft, lfx_ir *ir) {
    for (uint32_t id = 1; id < ir->first_new_id; id++) {
        lfx_op *op = lfx_ir_op(ir, id);
        if (!op || op->code != SpvOpVariable || op->args[0] == SpvStorageClassFunction)
            continue;
        if (op->args[0] == SpvStorageClassInput || op->args[0] == SpvStorageClassOutput)
            name_port(draft, ir, op);
        else if (lfx_ir_block(ir, op))
            name_block(ir, op, lfx_ir_block(ir, op));
    }
    drop_remarks(ir);
    ir->ids.items[ir->entry_point->args[1]].name = "main";
}
