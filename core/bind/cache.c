/* cache.c: the module luafx.core.cache. */
#include <lz4.h>
#include <spirv_cross_c.h>

#include "base/hash.h"
#include "bind/bind.h"
#include "bind/embedded.h"
#include "compile/libraries.h"
#include "spirv/module.h"
#include "store/entry.h"

static int l_read(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span key = lfx_check_span(L, 2), content;
    if (!lfx_entry_read(lfx_push_scratch(L), path, key, &content))
        return 0;
    lfx_push_span(L, content);
    return 1;
}

static int l_write(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span key = lfx_check_span(L, 2), content = lfx_check_span(L, 3);
    const char *problem = lfx_entry_write(lfx_push_scratch(L), path, key, content);
    lua_pushboolean(L, !problem);
    lua_pushstring(L, problem);
    return 2;
}

/* The system and the compiler are left out, so that a team's machines share one cache. */
static int l_build_identity(lua_State *L) {
    unsigned cross[3];
    spvc_get_version(&cross[0], &cross[1], &cross[2]);
    const lfx_hash hash = lfx_hash_string(lfx_format(
        lfx_push_scratch(L), "%s %u %u.%u.%u %s %s %s", lfx_source_digest, lfx_glslang_version(),
        cross[0], cross[1], cross[2], lfx_validator_version(), LZ4_versionString(), LUA_RELEASE));
    lua_pushlstring(L, (const char *)&hash, sizeof hash);
    return 1;
}

int lfx_open_cache(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", l_read}, {"write", l_write}, {"build_identity", l_build_identity}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
