/* entry.c: the entry point. The source's inputs and outputs are private variables, and `main`
 * copies them from its parameters and to its result, one scalar or vector for each location. */
#include <string.h>

#include "cross/wgsl/writer.h"

typedef struct builtin {
    SpvBuiltIn kind;
    const char *variable, *attribute, *type;
} builtin;

static const builtin BUILTINS[] = {
    {SpvBuiltInPosition, "gl_Position", "position", "vec4f"},
    {SpvBuiltInVertexIndex, "gl_VertexIndex", "vertex_index", "u32"},
    {SpvBuiltInInstanceIndex, "gl_InstanceIndex", "instance_index", "u32"},
    {SpvBuiltInFragCoord, "gl_FragCoord", "position", "vec4f"},
    {SpvBuiltInFrontFacing, "gl_FrontFacing", "front_facing", "bool"},
    {SpvBuiltInSampleId, "gl_SampleID", "sample_index", "u32"},
    {SpvBuiltInSampleMask, "gl_SampleMask", "sample_mask", "u32"},
    {SpvBuiltInFragDepth, "gl_FragDepth", "frag_depth", "f32"},
    {SpvBuiltInNumWorkgroups, "gl_NumWorkGroups", "num_workgroups", "vec3u"},
    {SpvBuiltInWorkgroupId, "gl_WorkGroupID", "workgroup_id", "vec3u"},
    {SpvBuiltInLocalInvocationId, "gl_LocalInvocationID", "local_invocation_id", "vec3u"},
    {SpvBuiltInGlobalInvocationId, "gl_GlobalInvocationID", "global_invocation_id", "vec3u"},
    {SpvBuiltInLocalInvocationIndex, "gl_LocalInvocationIndex", "local_invocation_index", "u32"},
    {SpvBuiltInPointSize, "gl_PointSize", NULL,
     NULL}, /* a point is one pixel, so it goes nowhere */
};

static const builtin *builtin_of(const lfx_wgsl *w, uint32_t id, uint32_t member) {
    const lfx_decoration *it = lfx_ir_find(w->ir, id, member, SpvDecorationBuiltIn);
    for (size_t i = 0; it && i < LFX_COUNT(BUILTINS); i++)
        if (BUILTINS[i].kind == (SpvBuiltIn)it->values[0])
            return &BUILTINS[i];
    return NULL;
}

const char *lfx_wgsl_builtin_name(const lfx_wgsl *w, uint32_t id, uint32_t member, bool is_input) {
    const builtin *it = builtin_of(w, id, member);
    if (it && it->kind == SpvBuiltInSampleMask && is_input)
        return "gl_SampleMaskIn";
    return it ? it->variable : NULL;
}

typedef struct entry {
    lfx_wgsl *w;
    lfx_text parameters, copies, members, results;
    const lfx_op *variable;
    uint32_t location;
    uint32_t input_count; /* as WebGPU counts a fragment shader's */
} entry;

/* `path` leads to the part of the private variable, which has `own_type`. */
static void add(entry *e, const char *attributes, const char *name, const char *type,
                const char *path, const char *own_type) {
    lfx_wgsl *w = e->w;
    const char *line = LFX_SPELL(w, "    %s lfx_%s: %s,\n", attributes, name, type);
    const bool is_same = lfx_span_is(lfx_span_of(type), own_type);
    if (e->variable->args[0] == SpvStorageClassOutput) {
        lfx_append_string(w->arena, &e->members, line);
        lfx_wgsl_list(w, &e->results, is_same ? path : LFX_SPELL(w, "%s(%s)", type, path));
        return;
    }
    lfx_append_string(w->arena, &e->parameters, line);
    const uint32_t most = w->crossing->dialect->most_varyings;
    e->input_count +=
        lfx_ir_stage(w->ir) == SpvExecutionModelFragment && strcmp(name, "position") != 0;
    if (most && e->input_count > most)
        lfx_cross_refuse(w->crossing, "Limit.inputs", NULL, 0);
    const char *value = LFX_SPELL(w, is_same ? "%.0slfx_%s" : "%s(lfx_%s)", own_type, name);
    const bool is_passed = lfx_words_have(w->parameters, e->variable->id);
    lfx_append_string(w->arena, &e->copies,
                      LFX_SPELL(w, "    %s%s = %s;\n", is_passed ? "let " : "", path, value));
}

static void add_builtin(entry *e, uint32_t id, uint32_t member, uint32_t type) {
    lfx_wgsl *w = e->w;
    const builtin *it = builtin_of(w, id, member);
    if (!it || !it->attribute)
        return;
    const bool is_input = e->variable->args[0] == SpvStorageClassInput;
    const bool is_invariant =
        it->kind == SpvBuiltInPosition && lfx_ir_find(w->ir, id, member, SpvDecorationInvariant);
    const lfx_op *element = lfx_ir_element(w->ir, type);
    add(e, LFX_SPELL(w, "@builtin(%s)%s", it->attribute, is_invariant ? " @invariant" : ""),
        it->attribute, it->type,
        LFX_SPELL(w, "%s%s", lfx_wgsl_builtin_name(w, id, member, is_input),
                  element->id == type ? "" : "[0]"),
        lfx_wgsl_type(w, element->id));
}

static const char *interpolation(entry *e, uint32_t type, uint32_t qualifiers) {
    if (!lfx_ir_is_varying(e->w->ir, e->variable))
        return "";
    if (qualifiers & LFX_FLAT || lfx_ir_scalar_letter(e->w->ir, type) != 'f')
        return " @interpolate(flat)";
    if (!(qualifiers & (LFX_NO_PERSPECTIVE | LFX_CENTROID | LFX_PER_SAMPLE)))
        return "";
    return LFX_SPELL(e->w, " @interpolate(%s%s)",
                     qualifiers & LFX_NO_PERSPECTIVE ? "linear" : "perspective",
                     qualifiers & LFX_PER_SAMPLE ? ", sample"
                     : qualifiers & LFX_CENTROID ? ", centroid"
                                                 : "");
}

static void add_locations(entry *e, const char *path, uint32_t type, uint32_t qualifiers) {
    lfx_wgsl *w = e->w;
    const SpvOp code = lfx_ir_op(w->ir, type)->code;
    const uint32_t length = lfx_ir_length(w->ir, type);
    for (uint32_t i = 0; code > SpvOpTypeVector && i < length; i++) {
        if (lfx_ir_find(w->ir, type, i, SpvDecorationLocation))
            e->location = lfx_ir_value(w->ir, type, i, SpvDecorationLocation);
        add_locations(e,
                      code == SpvOpTypeStruct
                          ? LFX_SPELL(w, "%s.%s", path, lfx_wgsl_member_name(w, type, i))
                          : LFX_SPELL(w, "%s[%u]", path, i),
                      lfx_ir_part(w->ir, type, i), qualifiers | lfx_qualifiers_of(w->ir, type, i));
    }
    if (code > SpvOpTypeVector)
        return;
    const char *own = lfx_wgsl_type(w, type);
    /* WebGPU wants as many components as the target has, and the other APIs do not. */
    if (e->variable->args[0] == SpvStorageClassOutput && length < 4 &&
        lfx_ir_stage(w->ir) == SpvExecutionModelFragment) {
        own = lfx_wgsl_vector(w, lfx_ir_scalar_letter(w->ir, type), 4);
        path = LFX_SPELL(w, "%s(%s, %s1)", own, path,
                         length < 2   ? "0, 0, "
                         : length < 3 ? "0, "
                                      : "");
    }
    add(e, LFX_SPELL(w, "@location(%u)%s", e->location, interpolation(e, type, qualifiers)),
        LFX_SPELL(w, "slot%u", e->location), own, path, own);
    e->location++;
}

static void add_variable(entry *e, const lfx_op *variable) {
    lfx_wgsl *w = e->w;
    const uint32_t type = lfx_ir_pointee(w->ir, variable->id);
    const lfx_op *block = lfx_ir_block(w->ir, variable);
    e->variable = variable;
    e->location = lfx_ir_location(w->ir, variable);
    if (!lfx_ir_is_builtin(w->ir, variable))
        add_locations(e, lfx_wgsl_name(w, variable->id), type,
                      lfx_qualifiers_of(w->ir, variable->id, LFX_WHOLE));
    else if (!block)
        add_builtin(e, variable->id, LFX_WHOLE, type);
    for (uint32_t i = 0; block && i < block->count; i++)
        add_builtin(e, block->id, i, block->args[i]);
}

static const char *workgroup_size(lfx_wgsl *w) {
    const uint32_t *ids = NULL;
    lfx_text list = {0};
    LFX_EACH_OP(op, w->ir->globals) {
        if (op->id &&
            lfx_ir_value(w->ir, op->id, LFX_WHOLE, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
            ids = op->args;
    }
    LFX_EACH_OP(op, w->ir->preamble) {
        if (!ids && op->code == SpvOpExecutionMode && op->args[1] == SpvExecutionModeLocalSize)
            return LFX_SPELL(w, "%u, %u, %u", op->args[2], op->args[3], op->args[4]);
        if (!ids && op->code == SpvOpExecutionModeId)
            ids = op->args + 2;
    }
    for (uint32_t axis = 0; ids && axis < 3; axis++)
        lfx_wgsl_list(w, &list, lfx_wgsl_signed_as(w, ids[axis], 'u'));
    return list.count ? list.items : "1";
}

void lfx_wgsl_write_entry(lfx_wgsl *w, lfx_text *out) {
    const SpvExecutionModel model = lfx_ir_stage(w->ir);
    entry e = {.w = w};
    lfx_text arguments = {0};
    w->op = NULL;
    LFX_EACH_OP(op, w->ir->globals) {
        if (op->code == SpvOpVariable &&
            (op->args[0] == SpvStorageClassInput || op->args[0] == SpvStorageClassOutput))
            add_variable(&e, op);
    }
    LFX_EACH (const uint32_t, id, w->parameters)
        lfx_wgsl_list(w, &arguments, lfx_wgsl_builtin_name(w, *id, LFX_WHOLE, true));
    const char *stage = model == SpvExecutionModelVertex     ? "vertex"
                        : model == SpvExecutionModelFragment ? "fragment"
                                                             : NULL;
    stage = stage ? stage : LFX_SPELL(w, "compute @workgroup_size(%s)", workgroup_size(w));
    const char *result = "";
    if (e.members.count) {
        lfx_append_string(w->arena, out,
                          LFX_SPELL(w, "\nstruct lfx_Outputs {\n%s};\n", e.members.items));
        result = LFX_SPELL(w, "    return lfx_Outputs(%s);\n", e.results.items);
    }
    lfx_append_string(w->arena, out,
                      LFX_SPELL(w, "\n@%s fn main(%s%s)%s {\n%s    %s(%s);\n%s}\n", stage,
                                e.parameters.count ? "\n" : "", lfx_text_span(&e.parameters).data,
                                *result ? " -> lfx_Outputs" : "", lfx_text_span(&e.copies).data,
                                lfx_wgsl_function_name(w, w->ir->entry_point->args[1]),
                                lfx_text_span(&arguments).data, result));
}
