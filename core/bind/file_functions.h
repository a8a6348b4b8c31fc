/* file_functions.h: Lua's own functions for files, as scripts need them on Windows. */
#pragma once
#include <lua.h>

/* Lets them take long paths. os.remove, os.rename, os.tmpname and the standard streams then work as
 * they do elsewhere. */
void lfx_mend_file_functions(lua_State *L);
