/* embedded.h: the Lua modules that the executable carries. The build generates the list. */
#pragma once
#include <lua.h>
#include <stddef.h>

typedef struct lfx_embedded_file {
    const char *module; /* as `require` names it; NULL ends the list */
    const char *path;   /* as a traceback names it */
    const void *data;
    size_t size;
} lfx_embedded_file;

extern const lfx_embedded_file lfx_embedded_files[];

/* A hash of all the C and Lua that this build was made from. */
extern const char lfx_source_digest[];

/* Makes them available to `require`. */
void lfx_preload_embedded(lua_State *L);
