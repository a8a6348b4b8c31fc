/* emit.c: runs SPIRV-Cross on the rewritten module. */
#include <spirv_cross_c.h>

#include "cross/passes.h"

typedef struct emission {
    lfx_crossing *crossing;
    spvc_context context;
    spvc_compiler compiler;
    const char *text;
} emission;

static void set_options(spvc_compiler_options options, const lfx_crossing *crossing) {
    const lfx_dialect *dialect = crossing->dialect;
#define SET(option, value)                                                                         \
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_##option, (value))
    SET(EMIT_LINE_DIRECTIVES, crossing->linkage->marks_lines);
    switch (dialect->language) {
    case LFX_HLSL:
    case LFX_CG:
        SET(HLSL_SHADER_MODEL, dialect->language == LFX_CG ? 30 : dialect->version);
        SET(HLSL_POINT_SIZE_COMPAT, true);
        SET(HLSL_FLATTEN_MATRIX_VERTEX_INPUT_SEMANTICS, true);
        break;
    case LFX_MSL:
        SET(MSL_VERSION, dialect->version);
        SET(MSL_PLATFORM, dialect->is_ios ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS);
        SET(MSL_TEXTURE_BUFFER_NATIVE, true);
        SET(MSL_IOS_SUPPORT_BASE_VERTEX_INSTANCE, true);
        SET(MSL_ENABLE_DECORATION_BINDING, true);
        SET(MSL_PAD_FRAGMENT_OUTPUT_COMPONENTS, true);
        break;
    default:
        SET(GLSL_VERSION, dialect->version);
        SET(GLSL_ES, dialect->language == LFX_ESSL);
        SET(GLSL_ENABLE_420PACK_EXTENSION, crossing->linkage->states_bindings);
        SET(GLSL_FORCE_FLATTENED_IO_BLOCKS,
            dialect->language == LFX_ESSL && dialect->version < 320);
        SET(GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false);
        SET(GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, false);
        /* Fragment shaders of ESSL 100 may have no highp, so it shows only where it is needed. */
        SET(GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, dialect->version > 100);
    }
#undef SET
}

/* GLSL and Cg have no separate samplers, so a texture and its sampler go by the texture's name. */
static bool combine_samplers(emission *job) {
    const lfx_ir *ir = &job->crossing->ir;
    bool has_textures = false;
    LFX_EACH_OP(op, ir->globals)
    has_textures |= op->code == SpvOpVariable &&
                    lfx_ir_element(ir, lfx_ir_pointee(ir, op->id))->code == SpvOpTypeImage;
    const spvc_combined_image_sampler *pairs;
    size_t count;
    spvc_variable_id dummy;
    if (!has_textures)
        return true;
    if (spvc_compiler_build_dummy_sampler_for_combined_images(job->compiler, &dummy) ||
        spvc_compiler_build_combined_image_samplers(job->compiler) ||
        spvc_compiler_get_combined_image_samplers(job->compiler, &pairs, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        bool is_twin = false;
        for (size_t other = 0; other < count; other++) {
            if (other == i || pairs[other].image_id != pairs[i].image_id)
                continue;
            is_twin = pairs[i].sampler_id == dummy;
            if (!is_twin && pairs[other].sampler_id != dummy)
                lfx_cross_refuse(job->crossing, "Sample.two_samplers", NULL, 0);
        }
        const char *name = lfx_ir_name(ir, pairs[i].image_id);
        spvc_compiler_set_name(job->compiler, pairs[i].combined_id,
                               is_twin ? lfx_format(ir->arena, LFX_TWIN "%s", name) : name);
    }
    return true;
}

static bool name_attributes(emission *job) {
    const lfx_dialect *dialect = job->crossing->dialect;
    const lfx_dictionary *own = &job->crossing->linkage->semantics;
    for (uint32_t i = 0, left = own->values.count; left || i < dialect->attribute_semantics.count;
         i++) {
        spvc_hlsl_vertex_attribute_remap remap = {
            i, left ? lfx_dictionary_get(own, lfx_format(job->crossing->ir.arena, "%u", i))
                    : dialect->attribute_semantics.items[i]};
        if (!remap.semantic)
            continue;
        left -= left > 0;
        if (spvc_compiler_hlsl_add_vertex_attribute_remap(job->compiler, &remap, 1))
            return false;
    }
    return true;
}

static bool compile(emission *job, const char **text) {
    const lfx_dialect *dialect = job->crossing->dialect;
    spvc_backend backend = SPVC_BACKEND_GLSL;
    if (dialect->language == LFX_HLSL || dialect->language == LFX_CG)
        backend = SPVC_BACKEND_HLSL;
    if (dialect->language == LFX_MSL)
        backend = SPVC_BACKEND_MSL;
    lfx_words words = lfx_ir_write(&job->crossing->ir);
    spvc_parsed_ir parsed;
    spvc_compiler_options options;
    if (spvc_context_parse_spirv(job->context, words.items, words.count, &parsed) ||
        spvc_context_create_compiler(job->context, backend, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &job->compiler) ||
        spvc_compiler_create_compiler_options(job->compiler, &options))
        return false;
    set_options(options, job->crossing);
    const bool joins_samplers = backend == SPVC_BACKEND_GLSL || dialect->language == LFX_CG;
    return spvc_compiler_install_compiler_options(job->compiler, options) == SPVC_SUCCESS &&
           (!joins_samplers || combine_samplers(job)) &&
           (backend != SPVC_BACKEND_HLSL || name_attributes(job)) &&
           spvc_compiler_compile(job->compiler, text) == SPVC_SUCCESS;
}

/* Reflection would not list such a buffer, so no engine would bind it. */
static bool needs_hidden_buffer(spvc_compiler compiler) {
    return spvc_compiler_msl_needs_swizzle_buffer(compiler) ||
           spvc_compiler_msl_needs_buffer_size_buffer(compiler) ||
           spvc_compiler_msl_needs_output_buffer(compiler);
}

static void emit(void *context) {
    emission *job = context;
    const char *text;
    if (!compile(job, &text))
        lfx_cross_refuse(job->crossing, "Other", spvc_context_get_last_error_string(job->context),
                         0);
    else if (job->crossing->dialect->language == LFX_MSL && needs_hidden_buffer(job->compiler))
        lfx_cross_refuse(job->crossing, LFX_UNKNOWN, NULL, 0);
    else
        job->text = lfx_string(job->crossing->ir.arena, lfx_span_of(text));
}

const char *lfx_emit_text(lfx_crossing *crossing) {
    emission job = {.crossing = crossing};
    if (spvc_context_create(&job.context))
        lfx_give_up("out of memory");
    lfx_failure failure;
    bool is_done = lfx_guard(emit, &job, &failure);
    spvc_context_destroy(job.context);
    if (!is_done)
        lfx_give_up("%s", failure.message);
    return job.text;
}
