#include "compile/compile.h"

#include <stdio.h>
#include <stdlib.h>

#include "compile/bounds.h"
#include "compile/libraries.h"
#include "compile/mending.h"
#include "compile/messages.h"
#include "compile/supplied.h"
#include "glsl/dialect.h"
#include "glsl/extensions.h"
#include "glsl/samplers.h"
#include "glsl/uniforms.h"
#include "hlsl/hlsl.h"

static void refuse_strays(lfx_draft *draft) {
    for (uint32_t at = 0; at < draft->listing.tokens.count; at++) {
        if (draft->listing.tokens.items[at].kind == LFX_STRAY ||
            draft->listing.tokens.items[at].text == '#') {
            lfx_draft_fault(draft, at,
                            lfx_format(draft->arena, "%s has no use for this character",
                                       draft->shader->language->name),
                            "text pasted from a page or a document may hold unusual spaces, dashes "
                            "or quotes");
            return;
        }
    }
}

static bool is_hlsl(const lfx_draft *draft) {
    return draft->shader->language == &lfx_hlsl;
}

static lfx_hlsl_options for_hlsl(const lfx_draft *draft, const lfx_compile_options *options) {
    return (lfx_hlsl_options){options->keep_defaults,   options->prefers_registers,
                              options->aligns_uniforms, options->epilogue,
                              options->with_lines,      draft->supplied != NULL,
                              options->flip_y,          options->depth_change};
}

static void prepare_glsl(lfx_draft *draft, const lfx_compile_options *options) {
    lfx_modernize(draft);
    LFX_EACH (const lfx_rewrite, rewrite, options->rewrites)
        lfx_apply_rewrite(draft, rewrite);
    if (options->epilogue)
        lfx_add_epilogue(draft, options->epilogue);
    if (options->position_matrix)
        lfx_convert_positions(draft, options->position_matrix);
    lfx_lift_samplers(draft);
    lfx_note_uniforms(draft, options->keep_defaults, options->borrowed);
}

void lfx_prepare(lfx_draft *draft, const lfx_compile_options *options) {
    draft->edits = LFX_NEW(draft->arena, lfx_edit, draft->listing.tokens.count);
    refuse_strays(draft);
    lfx_check_source_limits(draft);
    if (lfx_draft_failed(draft) && !draft->supplied)
        return;
    const lfx_hlsl_options hlsl = for_hlsl(draft, options);
    if (is_hlsl(draft))
        lfx_prepare_hlsl(draft, &hlsl);
    else
        prepare_glsl(draft, options);
}

typedef struct adoption {
    lfx_draft *draft;
    lfx_library_result result;
    const uint32_t *words;
} adoption;

static void adopt(void *context) {
    adoption *a = context;
    if (!a->result.log)
        lfx_give_up("out of memory");
    lfx_read_log(a->draft, a->result.log);
    if (a->result.words)
        a->words = lfx_copy(a->draft->arena, a->result.words, a->result.count * sizeof(uint32_t));
}

static void flip_winding(uint32_t *words, size_t count) {
    for (size_t at = LFX_SPIRV_HEADER_WORDS; at < count; at += lfx_length(words + at)) {
        if (lfx_opcode(words + at) == SpvOpExecutionMode &&
            words[at + 2] == SpvExecutionModeVertexOrderCw)
            words[at + 2] = SpvExecutionModeVertexOrderCcw;
        else if (lfx_opcode(words + at) == SpvOpExecutionMode &&
                 words[at + 2] == SpvExecutionModeVertexOrderCcw)
            words[at + 2] = SpvExecutionModeVertexOrderCw;
    }
}

static lfx_front_end front_end_for(const lfx_draft *draft) {
    if (!is_hlsl(draft))
        return LFX_FOR_GLSL;
    return lfx_hlsl_is_legacy(draft) ? LFX_FOR_LEGACY_HLSL : LFX_FOR_HLSL;
}

static bool read_module(lfx_draft *draft, const lfx_compile_options *options, const uint32_t *words,
                        size_t count, lfx_module *module) {
    const lfx_hlsl_options hlsl = for_hlsl(draft, options);
    const lfx_span spirv = {(const char *)words, count * sizeof *words};
    if (is_hlsl(draft))
        return lfx_mend_hlsl(draft, &hlsl, spirv, module);
    return lfx_module_parse(draft->arena, words, count, module);
}

static const uint32_t *run_glslang(lfx_draft *draft, const lfx_compile_options *options,
                                   size_t *count) {
    if (lfx_draft_failed(draft))
        return NULL;
    adoption a = {.draft = draft,
                  .result = lfx_glslang_compile(lfx_draft_text(draft), front_end_for(draft),
                                                draft->shader->stage, options->vulkan,
                                                options->with_lines || is_hlsl(draft))};
    if (options->flips_winding)
        flip_winding(a.result.words, a.result.count);
    lfx_failure failure;
    bool adopted = lfx_guard(adopt, &a, &failure);
    free(a.result.words);
    free(a.result.log);
    if (!adopted)
        lfx_give_up("%s", failure.message);
    *count = a.result.count;
    return a.words;
}

bool lfx_compile(lfx_draft *draft, const lfx_compile_options *options, lfx_module *module) {
    size_t count = draft->supplied ? draft->supplied->spirv.size / sizeof(uint32_t) : 0;
    const uint32_t *words = draft->supplied ? lfx_accept_supplied(draft, draft->supplied)
                                            : run_glslang(draft, options, &count);
    if (words && read_module(draft, options, words, count, module) &&
        lfx_mend_module(draft, module)) {
        lfx_check_module_limits(draft, module);
        return !lfx_draft_failed(draft);
    }
    if (!lfx_draft_failed(draft))
        LFX_PUSH(draft->arena, draft->diags,
                 (lfx_diag){.place = draft->shader->scan.file,
                            .message = "glslang could not turn this shader into SPIR-V"});
    return false;
}

void lfx_warm_up(lfx_version version, uint32_t vulkan) {
    char text[64];
    const lfx_version raised = lfx_raised_version(version);
    snprintf(text, sizeof text, "#version %d%s\nvoid main() {}", raised.number,
             raised.es ? " es" : "");
    lfx_library_result result =
        version.number ? lfx_glslang_compile(text, LFX_FOR_GLSL, LFX_VERTEX, vulkan, false)
                       : lfx_glslang_compile("", LFX_FOR_HLSL, LFX_VERTEX, vulkan, false);
    free(result.words);
    free(result.log);
}

bool lfx_has_extension(const char *name, lfx_version version) {
    char question[256];
    version = lfx_raised_version(version);
    int length = snprintf(question, sizeof question, "#version %d%s\n#ifndef %s\n#error\n#endif\n",
                          version.number, version.es ? " es" : "", name);
    return length < (int)sizeof question && lfx_glslang_preprocesses(question);
}
