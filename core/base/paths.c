#include "base/paths.h"

#include <ctype.h>
#include <string.h>

#include "base/system.h"

static bool separates(char c) {
    return c == '/' || (LFX_IS_WINDOWS && c == '\\');
}

static bool has_drive(const char *path) {
    return LFX_IS_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':';
}

bool lfx_is_rooted(const char *path) {
    return separates(path[0]) || has_drive(path);
}

static size_t start_of_name(const char *path, size_t end) {
    const size_t least = has_drive(path) ? 2 : 0;
    while (end > least && !separates(path[end - 1]))
        end--;
    return end;
}

size_t lfx_folder_length(const char *path) {
    return start_of_name(path, strlen(path));
}

char *lfx_own_path(lfx_arena *arena, const char *given) {
    char *path = lfx_string(arena, lfx_span_of(given));
    for (char *at = path; *at; at++)
        if (separates(*at))
            *at = '/';
    if (has_drive(path))
        path[0] = (char)toupper((unsigned char)path[0]);
    return path;
}

bool lfx_same_in_any_case(lfx_arena *scratch, lfx_span a, lfx_span b) {
    return strcmp(lfx_lower_case(scratch, a), lfx_lower_case(scratch, b)) == 0;
}

bool lfx_is_miscased(lfx_arena *scratch, const char *written, const char *real) {
    if (!LFX_IGNORES_CASE)
        return false;
    for (size_t a = strlen(written) + 1, b = strlen(real) + 1; a && b;) {
        const size_t a_start = start_of_name(written, a - 1), b_start = start_of_name(real, b - 1);
        const lfx_span name = {written + a_start, a - 1 - a_start};
        const lfx_span real_name = {real + b_start, b - 1 - b_start};
        a = a_start;
        if (!name.size || lfx_span_is(name, "."))
            continue;
        /* After ".." or a link, the two paths have nothing more in common. */
        if (name.size != real_name.size || memcmp(name.data, real_name.data, name.size) != 0)
            return lfx_same_in_any_case(scratch, name, real_name);
        b = b_start;
    }
    return false;
}
