/* traces.c: a job's methods that tell what a search depended on, and find a token again. */
#include <string.h>

#include "bind/journal.h"
#include "bind/search.h"
#include "keys/fingerprint.h"
#include "keys/walks.h"

static int l_inputs(lua_State *L) {
    const lfx_sources *sources = &lfx_check_job(L, 1)->sources;
    lua_newtable(L);
    LFX_EACH (const lfx_probe, probe, sources->probes) {
        const lfx_file *file = &sources->files.items[probe->file];
        lfx_put_answer(L, file->is_refused ? LFX_ASK_REAL_PATH : LFX_ASK_SOURCE, probe->path,
                       probe->file ? &file->identity : NULL);
    }
    return 1;
}

static int l_fingerprint(lua_State *L) {
    const lfx_job *job = lfx_check_job(L, 1);
    lfx_set diagram = lfx_check_set(L, 2, &job->space);
    lfx_hash hash = lfx_set_fingerprint(&job->space, lfx_push_scratch(L), diagram);
    lua_pushlstring(L, (const char *)&hash, sizeof hash);
    return 1;
}

static lfx_tokens tokens_of(const lfx_shader *shader, uint32_t variant, lfx_arena *scratch) {
    lfx_value_index *values = LFX_NEW(scratch, lfx_value_index, shader->space->key_count);
    lfx_variant_example(shader, variant, values);
    return lfx_list(shader, scratch, values).tokens;
}

typedef struct spot {
    const char *file;
    lua_Integer line, column;
} spot;

static bool is_at(const lfx_shader *shader, const lfx_token *token, spot wanted) {
    return token->place.line == wanted.line && token->place.column == wanted.column &&
           strcmp(lfx_place_path(shader->sources, token->place), wanted.file) == 0;
}

/* The first variant that has a token there, or the count of variants. */
static uint32_t variant_with(const lfx_shader *shader, spot wanted, lfx_arena *scratch) {
    lfx_set where = LFX_EMPTY;
    LFX_EACH (const lfx_live_run, run, shader->live) {
        for (uint32_t at = run->first; at < run->first + run->count; at++)
            if (is_at(shader, &shader->scan.tokens.items[at], wanted))
                where = lfx_set_or(shader->space, where, run->set);
    }
    const lfx_set allowed = lfx_set_and(shader->space, where, shader->input.allowed);
    bool *occurs = LFX_NEW(scratch, bool, shader->classes.count + 1);
    lfx_set_leaves(shader->space, scratch, shader->diagram, allowed, occurs);
    uint32_t variant = 0;
    while (variant < shader->classes.count && !occurs[variant + 1])
        variant++;
    return variant;
}

static int l_find_token(lua_State *L) {
    const lfx_shader *shader = lfx_check_shader(L);
    spot wanted = {luaL_checkstring(L, 3), luaL_checkinteger(L, 4), luaL_checkinteger(L, 5)};
    uint32_t variant = variant_with(shader, wanted, lfx_push_scratch(L));
    if (variant == shader->classes.count)
        return 0;
    lfx_tokens tokens = tokens_of(shader, variant, lfx_push_scratch(L));
    for (uint32_t at = 0; at < tokens.count; at++) {
        if (is_at(shader, &tokens.items[at], wanted)) {
            lua_pushinteger(L, variant + 1);
            lua_pushinteger(L, at + 1);
            return 2;
        }
    }
    return 0;
}

static int l_token_place(lua_State *L) {
    const lfx_shader *shader = lfx_check_shader(L);
    uint32_t variant = lfx_check_number(L, 3, 1, shader->classes.count);
    lfx_tokens tokens = tokens_of(shader, variant, lfx_push_scratch(L));
    uint32_t at = lfx_check_number(L, 4, 1, tokens.count);
    lfx_diag fault = {.place = tokens.items[at].place};
    lfx_push_fault(L, lfx_check_job(L, 1), &fault);
    return 1;
}

const luaL_Reg lfx_trace_methods[] = {{"inputs", l_inputs},
                                      {"fingerprint", l_fingerprint},
                                      {"find_token", l_find_token},
                                      {"token_place", l_token_place},
                                      {0}};
