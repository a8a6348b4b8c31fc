/* survey.c: lists what the stages of a pass must agree on. */
#include <string.h>

#include "cross/passes.h"

typedef struct survey {
    lfx_ir ir;
    lfx_text text;
} survey;

LFX_PRINTF(2) static void say(survey *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *more = lfx_vformat(out->ir.arena, format, arguments);
    va_end(arguments);
    lfx_append_string(out->ir.arena, &out->text, more);
}

static const char *precision(const lfx_ir *ir, uint32_t id, uint32_t member) {
    return lfx_ir_find(ir, id, member, SpvDecorationRelaxedPrecision) ? "mediump" : "highp";
}

static void list_slots(survey *out, uint32_t type) {
    uint32_t length = lfx_ir_length(&out->ir, type);
    if (length == 0 || lfx_ir_op(&out->ir, type)->code == SpvOpTypeVector) {
        say(out, "%c", lfx_ir_scalar_letter(&out->ir, type));
        return;
    }
    for (uint32_t i = 0; i < length; i++)
        list_slots(out, lfx_ir_part(&out->ir, type, i));
}

/* With `is_padded`, a vector of three takes the room of four. */
static uint64_t bytes_of(const lfx_ir *ir, uint32_t id, bool is_padded) {
    const lfx_op *type = lfx_ir_op(ir, id);
    uint64_t length = lfx_ir_length(ir, id), bytes = 0;
    for (uint32_t i = 0; type->code == SpvOpTypeStruct && i < length; i++)
        bytes += bytes_of(ir, type->args[i], is_padded);
    if (type->code == SpvOpTypeStruct)
        return bytes;
    if (length == 0)
        return type->code == SpvOpTypeInt || type->code == SpvOpTypeFloat ? type->args[0] / 8 : 4;
    length += is_padded && type->code == SpvOpTypeVector && length == 3;
    return length * bytes_of(ir, type->args[0], is_padded);
}

static void list_varying(survey *out, const lfx_op *variable, uint32_t member) {
    const lfx_ir *ir = &out->ir;
    uint32_t id = variable->id, type = lfx_ir_vertex_type(ir, variable);
    uint32_t location = lfx_ir_location(ir, variable);
    if (member != LFX_WHOLE) {
        id = lfx_ir_block(ir, variable)->id;
        type = lfx_ir_part(ir, id, member);
        location = lfx_ir_member_location(ir, variable, member);
    }
    say(out, "%s %u %s %u %s ", variable->args[0] == SpvStorageClassInput ? "inputs" : "outputs",
        location, lfx_ir_resource_name(ir, variable),
        lfx_qualifiers_of(ir, id, member) |
            (lfx_ir_find(ir, id, member, SpvDecorationPatch) ? LFX_PATCH : 0),
        precision(ir, id, member));
    list_slots(out, type);
    say(out, "\n");
}

static void list_variable(survey *out, const lfx_op *variable) {
    const lfx_ir *ir = &out->ir;
    const lfx_op *block = lfx_ir_block(ir, variable);
    const char *name = lfx_ir_resource_name(ir, variable);
    if (lfx_ir_is_varying(ir, variable)) {
        if (!block || block->id != lfx_ir_vertex_type(ir, variable))
            list_varying(out, variable, LFX_WHOLE);
        else
            for (uint32_t member = 0; member < block->count; member++)
                list_varying(out, variable, member);
    } else if (variable->args[0] == SpvStorageClassWorkgroup) {
        uint32_t type = lfx_ir_pointee(ir, variable->id);
        say(out, "shared %s %llu %llu\n", name, (unsigned long long)bytes_of(ir, type, false),
            (unsigned long long)bytes_of(ir, type, true));
    } else if (variable->args[0] == SpvStorageClassUniformConstant) {
        say(out, "precision %s %s\n", name, precision(ir, variable->id, LFX_WHOLE));
    } else if (block && !lfx_ir_is_builtin(ir, variable)) {
        if (!*lfx_ir_name(ir, variable->id))
            say(out, "nameless %s\n", name);
        if (lfx_ir_is_readonly(ir, variable))
            say(out, "readonly %s\n", name);
    }
}

/* Many variants are surveyed, and their functions are most of them. */
static lfx_span without_functions(lfx_span spirv) {
    size_t at = 5 * sizeof(uint32_t);
    for (uint32_t word; at + sizeof word <= spirv.size;
         at += (word >> SpvWordCountShift) * sizeof word) {
        memcpy(&word, spirv.data + at, sizeof word);
        if ((word & SpvOpCodeMask) == SpvOpFunction || word >> SpvWordCountShift == 0)
            return (lfx_span){spirv.data, at};
    }
    return spirv;
}

lfx_span lfx_cross_survey(lfx_arena *arena, lfx_arena *scratch, lfx_span spirv) {
    survey out = {0};
    lfx_ir_read(&out.ir, scratch, without_functions(spirv));
    LFX_EACH_OP(op, out.ir.globals) {
        if (op->code == SpvOpVariable)
            list_variable(&out, op);
        for (uint32_t member = 0; op->code == SpvOpTypeStruct && member < op->count; member++)
            say(&out, "precision %s %s\n", lfx_ir_member_path(&out.ir, op->id, member),
                precision(&out.ir, op->id, member));
    }
    lfx_span text = out.text.count ? lfx_text_span(&out.text) : lfx_span_of("");
    return (lfx_span){lfx_string(arena, text), text.size};
}
