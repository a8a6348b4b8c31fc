#include "glsl/extensions.h"

#include <string.h>

lfx_version lfx_raised_version(lfx_version source) {
    uint16_t least = source.es ? 310 : 450;
    return (lfx_version){.number = source.number > least ? source.number : least, .es = source.es};
}

/* The raised versions have these built in, and luafx has already done the includes. */
static const char *const settled_extensions[] = {"GL_OES_standard_derivatives",
                                                 "GL_EXT_shader_texture_lod",
                                                 "GL_EXT_frag_depth",
                                                 "GL_EXT_draw_buffers",
                                                 "GL_EXT_shadow_samplers",
                                                 "GL_OES_texture_3D",
                                                 "GL_ARB_shader_texture_lod",
                                                 "GL_ARB_draw_buffers",
                                                 "GL_EXT_gpu_shader4",
                                                 "GL_EXT_texture_array",
                                                 "GL_ARB_shading_language_include",
                                                 "GL_GOOGLE_include_directive",
                                                 "GL_GOOGLE_cpp_style_line_directive",
                                                 NULL};

/* glslang reads `optimize` and `debug` too, but they do not change its SPIR-V. */
static const char *const heeded_pragmas[] = {
    "STDGL", "use_storage_buffer", "use_vulkan_memory_model", "use_variable_pointers", NULL};

static bool starts_with_one(const char *text, const char *const *words) {
    const lfx_span first = {text, strcspn(text, " ")};
    for (; *words; words++)
        if (lfx_span_is(first, *words))
            return true;
    return false;
}

bool lfx_is_idle_directive(const char *line) {
    const char *rest = line + strcspn(line, " ");
    rest += *rest == ' ';
    return lfx_starts_with(line, "#pragma") ? !starts_with_one(rest, heeded_pragmas)
                                            : starts_with_one(rest, settled_extensions);
}
