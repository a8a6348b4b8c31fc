#include "compile/supplied.h"

#include <string.h>

#include "spirv/stages.h"

lfx_place lfx_listing_place(lfx_arena *scratch, const lfx_shader *shader,
                            const lfx_value_index *values, uint32_t line, uint32_t column) {
    const lfx_symbols *symbols = &shader->sources->symbols;
    const lfx_listing listing = lfx_list(shader, scratch, values);
    const char *at = lfx_listing_text(scratch, symbols, &listing).data, *wanted = at;
    for (; line > 1 && strchr(wanted, '\n'); line--)
        wanted = strchr(wanted, '\n') + 1;
    const size_t length = strcspn(wanted, "\n");
    wanted += column && column <= length ? column - 1 : 0;
    /* Only white space stands between the tokens. */
    LFX_EACH (const lfx_token, token, listing.tokens) {
        at += strspn(at, " \n");
        at += symbols->spellings.items[token->text].size;
        if (at > wanted)
            return token->place;
    }
    return shader->scan.file;
}

static const char *problem_with(lfx_draft *draft, const uint32_t *words, size_t count) {
    const char *problem = lfx_spirv_validate(draft->arena, words, count, LFX_ANY_LAYOUT);
    lfx_module module;
    if (problem || !lfx_module_parse(draft->arena, words, count, &module))
        return problem ? problem : "it has no entry point";
    uint32_t entry_points = 0;
    LFX_EACH_INSTRUCTION (it, &module, LFX_SPIRV_HEADER_WORDS, module.functions_at)
        entry_points += lfx_opcode(it) == SpvOpEntryPoint;
    if (entry_points > 1)
        return "it has several entry points";
    return module.entry_point[1] == LFX_STAGE_ROWS[draft->shader->stage].model
               ? NULL
               : "it is for another stage";
}

const uint32_t *lfx_accept_supplied(lfx_draft *draft, const lfx_supplied *supplied) {
    draft->diags.count = 0;
    LFX_EACH (const lfx_diag, diag, supplied->diags)
        LFX_PUSH(draft->arena, draft->diags, *diag);
    if (lfx_draft_failed(draft))
        return NULL;
    const uint32_t *words = lfx_copy(draft->arena, supplied->spirv.data, supplied->spirv.size);
    const char *problem = problem_with(draft, words, supplied->spirv.size / sizeof *words);
    if (!problem)
        return words;
    lfx_diag fault = {
        .place = lfx_draft_place_of(draft, "main"),
        .message =
            lfx_format(draft->arena, "the recipe's front_end wrote no usable SPIR-V: %s", problem)};
    LFX_PUSH(draft->arena, draft->diags, fault);
    return NULL;
}
