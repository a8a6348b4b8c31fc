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
        lfx_change_clip_space(&crossing.ir, dialect->flip_y, dialect->depth_change);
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
