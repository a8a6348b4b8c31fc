#include "glsl/glsl.h"

#include "draft/draft.h"
#include "glsl/classify.h"
#include "glsl/extensions.h"
#include "glsl/fixed_function.h"
#include "glsl/words.h"

static bool is_function(const lfx_token *tokens, lfx_words outline) {
    return outline.count >= 3 && tokens[outline.items[outline.count - 2]].text == '(';
}

static void simplify(lfx_draft *draft) {
    lfx_drop_idle_directives(draft, lfx_is_idle_directive);
}

static const char *opening(const lfx_draft *draft) {
    const lfx_version version = draft->listing.version;
    /* Drivers let an ES global start from any expression, as desktop GLSL does, and ESSL 100 lets a
     * loop index an array of samplers. */
    const char *leniency = "#extension GL_EXT_shader_non_constant_global_initializers : enable\n"
                           "#extension GL_EXT_gpu_shader5 : enable";
    return lfx_format(draft->arena, "#version %s\n%s",
                      lfx_version_text(draft->arena, lfx_raised_version(version)),
                      version.number == 100 ? leniency : "\n");
}

const lfx_source_language lfx_glsl = {.name = "GLSL",
                                      .complete = lfx_declare_fixed_function,
                                      .ends_at_brace = is_function,
                                      .classify = lfx_classify_glsl,
                                      .simplify = simplify,
                                      .classify_words = lfx_classify_glsl_words,
                                      .opening = opening,
                                      .private_int = "highp int"};
