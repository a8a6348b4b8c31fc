/* file_functions.h: Lua's own functions for files, as scripts need them on Windows. */
#pragma once
#include <lua.h>

/* Lets them take long paths, and has os.remove, os.rename and os.tmpname work as elsewhere. */
void lfx_mend_file_functions(lua_State *L);
