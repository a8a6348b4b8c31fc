#include "hlsl/hlsl.h"

#include "hlsl/classify.h"
#include "hlsl/effects.h"
#include "hlsl/simplify.h"
#include "hlsl/words.h"

/* Drafts are made on many threads, so all the names that they may make up are added here. */
static void complete(lfx_shader *shader, lfx_arena *scratch) {
    lfx_drop_effect_syntax(shader, scratch);
    lfx_intern_ports(shader, scratch);
    shader->first_spare_token = shader->scan.tokens.count;
    for (lfx_symbol symbol = 0; symbol < shader->sources->symbols.spellings.count; symbol++)
        LFX_PUSH(shader->sources->arena, shader->scan.tokens, (lfx_token){.text = symbol});
}

static const char *opening(const lfx_draft *draft) {
    (void)draft;
    return "\n\n";
}

bool lfx_hlsl_is_legacy(const lfx_draft *draft) {
    return draft->listing.version.compatibility;
}

const lfx_source_language lfx_hlsl = {.name = "HLSL",
                                      .complete = complete,
                                      .ends_at_brace = lfx_hlsl_ends_at_brace,
                                      .classify = lfx_classify_hlsl,
                                      .simplify = lfx_simplify_hlsl,
                                      .classify_words = lfx_classify_hlsl_words,
                                      .opening = opening,
                                      .private_int = "static int"};
