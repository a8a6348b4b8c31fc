/* paths.h: the text of paths. They are UTF-8, and those that luafx makes have "/" on every system.
 * On Windows a backslash separates too. */
#pragma once
#include "base/text.h"

/* Whether it does not start from a folder: "/a", and on Windows "C:/a", "C:a" and "//host/a". */
bool lfx_is_rooted(const char *path);

/* Up to and with the last separator. */
size_t lfx_folder_length(const char *path);

/* A copy of a path that the system gave, in luafx's spelling. */
char *lfx_own_path(lfx_arena *arena, const char *given);

bool lfx_same_in_any_case(lfx_arena *scratch, lfx_span a, lfx_span b);

/* Whether the names that end `written` are those of the real path, but in another letter case. Such
 * a path finds its file only on Windows and macOS, and a project must build alike everywhere. */
bool lfx_is_miscased(lfx_arena *scratch, const char *written, const char *real);
