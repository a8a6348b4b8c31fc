/* cross.c: runs the passes. */
#include <string.h>

#include "cross/passes.h"

void lfx_dictionary_add(lfx_arena *arena, lfx_dictionary *dictionary, const char *key,
                        const char *value) {
    LFX_PUSH(arena, dictionary->values, value);
    lfx_table_add(arena, &dictionary->positions, lfx_hash_string(key), dictionary->values.count);
}

const char *lfx_dictionary_get(const lfx_dictionary *dictionary, const char *key) {
    uint32_t position = lfx_table_get(&dictionary->positions, lfx_hash_string(key));
    return position ? dictionary->values.items[position - 1] : NULL;
}

void lfx_cross_refuse(lfx_crossing *crossing, const char *feature, const char *detail,
                      uint32_t line) {
    lfx_arena *arena = crossing->result_arena;
    LFX_EACH (lfx_cross_fault, fault, crossing->result.faults)
        if ((fault->line == line || line == 0) && strcmp(fault->feature, feature) == 0)
            return;
    lfx_cross_fault fault = {lfx_string(arena, lfx_span_of(feature)),
                             detail ? lfx_string(arena, lfx_span_of(detail)) : NULL, line};
    LFX_PUSH(arena, crossing->result.faults, fault);
}

static bool is_position(const lfx_ir *ir, uint32_t id, uint32_t member) {
    const lfx_decoration *builtin = lfx_ir_find(ir, id, member, SpvDecorationBuiltIn);
    return builtin && builtin->values[0] == SpvBuiltInPosition;
}

/* Emits a pointer to one component of gl_Position, which `output` is or holds. 0 if it does not. */
static uint32_t point_into_position(lfx_ir *ir, lfx_op *before, const lfx_op *output,
                                    uint32_t component) {
    if (is_position(ir, output->id, LFX_WHOLE))
        return lfx_ir_emit_chain(ir, before, output->id, LFX_ARGS(lfx_ir_int(ir, component)));
    const lfx_op *block = lfx_ir_block(ir, output);
    for (uint32_t member = 0; block && member < block->count; member++)
        if (is_position(ir, block->id, member)) {
            uint32_t indices[] = {lfx_ir_int(ir, member), 0};
            indices[1] = lfx_ir_int(ir, component);
            return lfx_ir_emit_chain(ir, before, output->id, 2, indices);
        }
    return 0;
}

static void change_position(lfx_ir *ir, const lfx_dialect *dialect, const lfx_op *output) {
    lfx_op *end = lfx_ir_wrap_main(ir)->next;
    uint32_t type = lfx_ir_scalar_type(ir, 'f'), pointers[4] = {0}, values[4] = {0};
    lfx_ir_begin_edit(ir, output->id);
    for (uint32_t i = 1; i < 4; i++) {
        pointers[i] = point_into_position(ir, end, output, i);
        if (!pointers[i])
            return;
        values[i] = lfx_ir_emit(ir, end, SpvOpLoad, type, 1, &pointers[i]);
    }
    if (dialect->flip_y) {
        uint32_t y = lfx_ir_emit(ir, end, SpvOpFNegate, type, 1, &values[1]);
        lfx_ir_emit(ir, end, SpvOpStore, 0, LFX_ARGS(pointers[1], y));
    }
    uint32_t z = values[2];
    if (dialect->depth_change == LFX_HALVE_DEPTH) {
        z = lfx_ir_emit(ir, end, SpvOpFAdd, type, LFX_ARGS(z, values[3]));
        z = lfx_ir_emit(ir, end, SpvOpFMul, type, LFX_ARGS(z, lfx_ir_float(ir, 0.5f)));
    } else if (dialect->depth_change == LFX_DOUBLE_DEPTH) {
        z = lfx_ir_emit(ir, end, SpvOpFMul, type, LFX_ARGS(z, lfx_ir_float(ir, 2.0f)));
        z = lfx_ir_emit(ir, end, SpvOpFSub, type, LFX_ARGS(z, values[3]));
    }
    if (z != values[2])
        lfx_ir_emit(ir, end, SpvOpStore, 0, LFX_ARGS(pointers[2], z));
}

/* SPIRV-Cross can do this too, but in one direction for each language. */
static void change_clip_space(lfx_ir *ir, const lfx_dialect *dialect) {
    if (lfx_ir_stage(ir) != SpvExecutionModelVertex || !(dialect->flip_y || dialect->depth_change))
        return;
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable && op->args[0] == SpvStorageClassOutput)
        change_position(ir, dialect, op);
}

static void rewrite(lfx_crossing *crossing) {
    const lfx_dialect *dialect = crossing->dialect;
    lfx_apply_linkage(crossing);
    if (crossing->linkage->flattened.values.count)
        lfx_make_plain_uniforms(crossing);
    if (!lfx_dialect_keeps(dialect, "Sample.compared_level"))
        lfx_lower_shadow_gradients(&crossing->ir);
    lfx_lower_gathers(crossing);
    lfx_check_features(crossing);
    if (dialect->language != LFX_MSL)
        lfx_lower_layouts(crossing);
    if (dialect->language == LFX_HLSL)
        lfx_pad_structs(&crossing->ir);
    lfx_choose_names(crossing);
    if (dialect->no_switch)
        lfx_lower_switches(&crossing->ir);
    else if (dialect->language != LFX_WGSL)
        lfx_keep_continues_of_switches(&crossing->ir);
    if (dialect->indices.others == LFX_LOOP_INDEX || dialect->indices.samplers == LFX_LOOP_INDEX)
        lfx_find_counted_loops(crossing);
    if (dialect->marks_loops)
        lfx_mark_long_loops(&crossing->ir);
    if (dialect->no_array_values)
        lfx_split_array_stores(&crossing->ir);
    lfx_lower_indices(crossing);
    lfx_call_helpers(crossing);
    lfx_widen_interface(crossing);
    if (crossing->linkage->instances_from_zero)
        lfx_count_instances_from_zero(crossing);
}

lfx_crossed lfx_cross(lfx_arena *arena, lfx_arena *scratch, lfx_span spirv,
                      const lfx_dialect *dialect, const lfx_linkage *linkage) {
    lfx_crossing crossing = {.dialect = dialect, .linkage = linkage, .result_arena = arena};
    lfx_ir_read(&crossing.ir, scratch, spirv);
    rewrite(&crossing);
    if (!linkage->keeps_clip_space)
        change_clip_space(&crossing.ir, dialect);
    if (linkage->marks_lines && dialect->language != LFX_WGSL) /* it has no #line */
        lfx_mark_lines(&crossing.ir);

    lfx_span code = {0};
    if (crossing.result.faults.count == 0 && dialect->language == LFX_WGSL) {
        code = lfx_span_of(lfx_write_wgsl(&crossing));
    } else if (crossing.result.faults.count == 0) {
        const char *text = lfx_emit_text(&crossing);
        if (text)
            code = lfx_span_of(lfx_polish_text(&crossing, text));
    }
    if (crossing.result.faults.count == 0)
        crossing.result.text = (lfx_span){lfx_string(arena, code), code.size};
    return crossing.result;
}
