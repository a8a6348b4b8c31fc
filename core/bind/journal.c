/* journal.c: the module luafx.core.journal. */
#include "bind/journal.h"

#include <stdlib.h>

#include "source/sources.h"

#define OPEN_JOURNAL "lfx.journal"

static void push_answer(lua_State *L, const lfx_hash *answer) {
    lua_pushlstring(L, (const char *)answer, answer ? sizeof *answer : 0);
}

void lfx_put_answer(lua_State *L, lfx_question question, const char *path, const lfx_hash *answer) {
    lua_pushfstring(L, "%s%c", path, (int)question);
    push_answer(L, answer);
    lua_pushvalue(L, -2);
    bool differs = lua_rawget(L, -4) != LUA_TNIL && !lua_rawequal(L, -1, -2);
    lua_pop(L, differs ? 2 : 1);
    if (differs)
        lua_pushboolean(L, false);
    lua_rawset(L, -3);
}

static void note_hash(lua_State *L, lfx_question question, const char *path, const lfx_hash *hash) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, OPEN_JOURNAL) == LUA_TTABLE)
        lfx_put_answer(L, question, path, hash);
    lua_pop(L, 1);
}

static lfx_hash hash_of_span(lfx_span span) {
    return lfx_hash_bytes(span.data, span.size);
}

/* Editors keep their swap files under names that start with a dot. */
static lfx_hash hash_of_names(const lfx_names *names) {
    lfx_hash hash = {0};
    LFX_EACH (const char *const, name, *names) {
        if (**name != '.')
            hash = lfx_hash_join(hash, lfx_hash_string(*name));
    }
    return hash;
}

void lfx_note(lua_State *L, lfx_question question, const char *path, const lfx_span *answer) {
    lfx_hash hash = answer ? hash_of_span(*answer) : (lfx_hash){0};
    note_hash(L, question, path, answer ? &hash : NULL);
}

void lfx_note_names(lua_State *L, const char *path, const lfx_names *names) {
    lfx_hash hash = names ? hash_of_names(names) : (lfx_hash){0};
    note_hash(L, LFX_ASK_NAMES, path, names ? &hash : NULL);
}

void lfx_note_kind(lua_State *L, const char *path, lfx_file_kind kind) {
    note_hash(L, LFX_ASK_KIND, path, kind == LFX_NO_FILE ? NULL : &(lfx_hash){kind, 0});
}

/* Returns false if there is nothing there. */
static bool ask(lfx_arena *scratch, int question, const char *path, lfx_hash *answer) {
    lfx_span content = {"", 0};
    lfx_names names = {0};
    const char *real;
    switch (question) {
    case LFX_ASK_KIND:
        *answer = (lfx_hash){lfx_file_kind_of(path), 0};
        return answer->low != LFX_NO_FILE;
    case LFX_ASK_NAMES:
        if (lfx_list_folder(scratch, path, &names))
            return false;
        *answer = hash_of_names(&names);
        return true;
    case LFX_ASK_SOURCE:
        if (lfx_file_kind_of(path) != LFX_PLAIN_FILE || !(real = lfx_real_path(scratch, path)))
            return false;
        *answer =
            lfx_source_identity(real, lfx_read_text(scratch, path, &content) ? NULL : &content);
        return true;
    case LFX_ASK_VARIABLE:
        if (!(real = getenv(path)))
            return false;
        content = lfx_span_of(real);
        break;
    case LFX_ASK_REAL_PATH:
        if (!(real = lfx_real_path(scratch, path)))
            return false;
        content = lfx_span_of(real);
        break;
    default:
        if ((question == LFX_ASK_TEXT ? lfx_read_text : lfx_read_bytes)(scratch, path, &content))
            return false;
    }
    *answer = hash_of_span(content);
    return true;
}

static int l_ask(lua_State *L) {
    lfx_span question = lfx_check_span(L, 1);
    luaL_argcheck(L, question.size > 0, 1, "empty");
    lfx_arena *scratch = lfx_push_scratch(L);
    const char *path = lfx_string(scratch, (lfx_span){question.data, question.size - 1});
    lfx_hash answer;
    push_answer(L, ask(scratch, question.data[question.size - 1], path, &answer) ? &answer : NULL);
    return 1;
}

static int l_switch(lua_State *L) {
    lua_settop(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, OPEN_JOURNAL);
    lua_pushvalue(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, OPEN_JOURNAL);
    return 1;
}

int lfx_open_journal(lua_State *L) {
    static const luaL_Reg functions[] = {{"ask", l_ask}, {"switch", l_switch}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
