/* survey.c: a job's methods that tell an artist what is in the sources and what the keys do. */
#include "bind/search.h"
#include "keys/walks.h"

static int l_readings(lua_State *L) {
    static const char *const uses[] = {
        [LFX_FOR_PRESENCE] = "presence", [LFX_FOR_VALUE] = "value", [LFX_FOR_TEXT] = "text"};
    const lfx_shader *shader = lfx_check_shader(L);
    lua_createtable(L, (int)shader->scan.readings.count, 0);
    for (uint32_t i = 0; i < shader->scan.readings.count; i++) {
        const lfx_reading *reading = &shader->scan.readings.items[i];
        lua_createtable(L, 0, 8);
        lfx_put_string(L, "name", lfx_spelling(&shader->sources->symbols, reading->name));
        lfx_put_string(L, "use", uses[reading->use]);
        lfx_put_integer(L, "set", reading->set);
        if (reading->key != LFX_NO_KEY)
            lfx_put_integer(L, "key", reading->key + 1);
        lfx_put_place(L, shader->sources,
                      reading->place.inclusion ? reading->place : shader->scan.file);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void push_marked(lua_State *L, const lfx_symbols *symbols, const bool *marks) {
    lua_newtable(L);
    for (lfx_symbol symbol = 1; symbol < symbols->spellings.count; symbol++)
        if (marks[symbol])
            lfx_put_boolean(L, lfx_spelling(symbols, symbol), true);
}

static int l_names(lua_State *L) {
    const lfx_sources *sources = &lfx_check_job(L, 1)->sources;
    lfx_arena *scratch = lfx_push_scratch(L);
    bool *defined = LFX_NEW(scratch, bool, sources->symbols.spellings.count);
    bool *spelled = LFX_NEW(scratch, bool, sources->symbols.spellings.count);
    LFX_EACH (const lfx_file, file, sources->files) {
        const lfx_token *tokens = file->tokens.items;
        for (uint32_t at = 0; at < file->tokens.count; at++) {
            if (tokens[at].kind != LFX_NAME)
                continue;
            spelled[tokens[at].text] = true;
            defined[tokens[at].text] |=
                at >= 2 && tokens[at - 2].text == '#' &&
                (tokens[at - 1].text == LFX_SYM_DEFINE || tokens[at - 1].text == LFX_SYM_UNDEF);
        }
    }
    push_marked(L, &sources->symbols, defined);
    push_marked(L, &sources->symbols, spelled);
    return 2;
}

static void push_lines(lua_State *L, const lfx_symbols *symbols, lfx_line tokens) {
    lua_newtable(L);
    for (uint32_t at = 0, count = 0; at < tokens.count;) {
        lfx_line line = lfx_line_at(tokens, at);
        lua_createtable(L, (int)line.count, 0);
        for (uint32_t i = 0; i < line.count; i++) {
            lua_pushstring(L, lfx_spelling(symbols, line.items[i].text));
            lua_rawseti(L, -2, i + 1);
        }
        lua_rawseti(L, -2, ++count);
        at += line.count;
    }
}

static int l_files(lua_State *L) {
    const lfx_sources *sources = &lfx_check_job(L, 1)->sources;
    lua_newtable(L);
    for (uint32_t file = 1; file < sources->files.count; file++) {
        lua_newtable(L);
        lfx_put_string(L, "path", sources->files.items[file].path);
        push_lines(L, &sources->symbols, sources->files.items[file].tokens);
        lua_setfield(L, -2, "lines");
        lua_rawseti(L, -2, file);
    }
    return 1;
}

static void add_run(lua_State *L, const char *text, lfx_set set) {
    lua_createtable(L, 0, 2);
    lfx_put_string(L, "text", text);
    lfx_put_integer(L, "set", set);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int l_runs(lua_State *L) {
    const lfx_shader *shader = lfx_check_shader(L);
    lfx_arena *scratch = lfx_push_scratch(L);
    lua_newtable(L);
    LFX_EACH (const lfx_version_set, entry, shader->scan.versions) {
        const char *version = lfx_version_text(scratch, entry->version);
        if (entry->version.number) /* HLSL has none */
            add_run(L, lfx_format(scratch, "#version %s\n", version), entry->set);
    }
    for (uint32_t at = 0; at < shader->live.count;) {
        lfx_listing listing = {0};
        lfx_set set = shader->live.items[at].set;
        for (; at < shader->live.count && shader->live.items[at].set == set; at++) {
            const lfx_live_run *run = &shader->live.items[at];
            for (uint32_t i = 0; i < run->count; i++)
                LFX_PUSH(scratch, listing.tokens, shader->scan.tokens.items[run->first + i]);
        }
        lfx_span text = lfx_listing_text(scratch, &shader->sources->symbols, &listing);
        add_run(L, lfx_string(scratch, text), set);
    }
    return 1;
}

static int l_leaves(lua_State *L) {
    lfx_space *space = &lfx_check_job(L, 1)->space;
    lfx_set diagram = lfx_check_set(L, 2, space), set = lfx_check_set(L, 3, space);
    uint32_t highest = lfx_check_number(L, 4, 0, LFX_LAST_LABEL);
    lfx_arena *scratch = lfx_push_scratch(L);
    bool *occurs = LFX_NEW(scratch, bool, highest + 1);
    lfx_set_leaves(space, scratch, diagram, set, occurs);
    lua_newtable(L);
    for (uint32_t leaf = 1, count = 0; leaf <= highest; leaf++) {
        if (occurs[leaf]) {
            lua_pushinteger(L, leaf);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static int l_compare_values(lua_State *L) {
    lfx_space *space = &lfx_check_job(L, 1)->space;
    lfx_set diagram = lfx_check_set(L, 2, space);
    uint32_t key = lfx_check_number(L, 3, 1, space->key_count);
    lfx_value_index a = (lfx_value_index)lfx_check_number(L, 4, 1, space->keys[key].arity);
    lfx_value_index b = (lfx_value_index)lfx_check_number(L, 5, 1, space->keys[key].arity);
    lua_pushinteger(L, lfx_set_compare_values(space, lfx_push_scratch(L), diagram, key, a, b));
    return 1;
}

const luaL_Reg lfx_survey_methods[] = {{"readings", l_readings},
                                       {"names", l_names},
                                       {"files", l_files},
                                       {"runs", l_runs},
                                       {"leaves", l_leaves},
                                       {"compare_values", l_compare_values},
                                       {0}};
