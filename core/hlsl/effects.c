/* effects.c: it reads the tokens of all assignments in a row, so it does not count on the braces of
 * functions to match. What it looks for is never valid inside one. */
#include "hlsl/effects.h"

#include <string.h>

typedef struct reading {
    const lfx_tokens tokens;
    const lfx_symbols *symbols;
} reading;

static const lfx_token *token_at(const reading *r, uint32_t at) {
    static const lfx_token none = {0};
    return at < r->tokens.count ? &r->tokens.items[at] : &none;
}

static bool is_one_of(const reading *r, uint32_t at, const char *const *words) {
    for (; *words; words++)
        if (strcmp(lfx_spelling(r->symbols, token_at(r, at)->text), *words) == 0)
            return true;
    return false;
}

static bool is_name(const reading *r, uint32_t at) {
    return token_at(r, at)->kind == LFX_NAME;
}

/* These give the token after what starts at `at`, or `at` if no such thing does. */

static uint32_t past_braces(const reading *r, uint32_t at) {
    int depth = 0;
    for (uint32_t end = at; end < r->tokens.count; end++) {
        depth += (token_at(r, end)->text == '{') - (token_at(r, end)->text == '}');
        if (depth <= 0)
            return end > at ? end + 1 : at;
    }
    return at;
}

/* < string UIName = "Tint"; > */
static uint32_t past_annotations(const reading *r, uint32_t at) {
    if (token_at(r, at)->text != '<' || !is_name(r, at + 1) || !is_name(r, at + 2) ||
        token_at(r, at + 3)->text != '=')
        return at;
    for (uint32_t end = at + 4; end < r->tokens.count; end++)
        if (token_at(r, end)->text == '>' && token_at(r, end - 1)->text == ';')
            return end + 1;
    return at;
}

static uint32_t past_technique_or_state(const reading *r, uint32_t at) {
    static const char *const words[] = {
        "technique",         "technique10", "technique11",     "fxgroup",
        "DepthStencilState", "BlendState",  "RasterizerState", NULL};
    const uint32_t brace = past_annotations(r, at + 1 + is_name(r, at + 1));
    if (token_at(r, brace)->text != '{' || !is_one_of(r, at, words) ||
        (at && token_at(r, at - 1)->text == LFX_SYM_STRUCT))
        return at;
    return past_braces(r, brace);
}

/* `= sampler_state { ... }`, or `{ Filter = ...; }` after a sampler's name or register. */
static uint32_t past_sampler_state(const reading *r, uint32_t at) {
    static const char *const state[] = {"sampler_state", NULL};
    static const char *const types[] = {"SamplerState", "SamplerComparisonState", "sampler", NULL};
    if (token_at(r, at)->text == '=' && token_at(r, at + 2)->text == '{' &&
        is_one_of(r, at + 1, state))
        return past_braces(r, at + 2);
    if (token_at(r, at)->text != '{' || at < 2)
        return at;
    const bool has_register = token_at(r, at - 4)->text == LFX_SYM_REGISTER;
    return is_one_of(r, at - (has_register ? 7 : 2), types) ? past_braces(r, at) : at;
}

void lfx_drop_effect_syntax(lfx_shader *shader, lfx_arena *scratch) {
    const reading r = {shader->scan.tokens, &shader->sources->symbols};
    bool *is_dropped = LFX_NEW(scratch, bool, r.tokens.count);
    for (uint32_t at = 0; at < r.tokens.count;) {
        uint32_t end = past_annotations(&r, at);
        end = end > at ? end : past_technique_or_state(&r, at);
        end = end > at ? end : past_sampler_state(&r, at);
        memset(is_dropped + at, true, end - at);
        at = end > at ? end : at + 1;
    }
    lfx_runs kept = {0};
    LFX_EACH (const lfx_token_run, run, shader->scan.runs) {
        for (uint32_t at = run->first; at < run->first + run->count; at++) {
            if (is_dropped[at])
                continue;
            if (at == run->first || is_dropped[at - 1])
                LFX_PUSH(shader->sources->arena, kept, (lfx_token_run){at, 0, run->set});
            LFX_LAST(kept).count++;
        }
    }
    shader->scan.runs = kept;
}
