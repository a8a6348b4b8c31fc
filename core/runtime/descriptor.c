/* descriptor.c: reads an .fxd file: a byte of render states, then two paths that end in NULs. */
#include <string.h>

#include "luafx.h"

enum { TRANSPARENCY = 1, DEPTH_TESTING = 2, DEPTH_WRITING = 4, BOTH_SIDES = 8, ALL_STATES = 15 };

/* What follows the path's NUL, or NULL if it has none. */
static const char *after_path(const char *path, const char *end) {
    const char *nul = (const char *)memchr(path, 0, (size_t)(end - path));
    return nul ? nul + 1 : NULL;
}

lfx_result lfx_descriptor_open(lfx_descriptor *descriptor, const void *bytes, size_t size) {
    const lfx_descriptor empty = {false, false, false, false, "", ""};
    *descriptor = empty;
    if (size == 0)
        return LFX_TRUNCATED;
    unsigned states = *(const unsigned char *)bytes;
    if (states > ALL_STATES)
        return LFX_MALFORMED;
    const char *vertex = (const char *)bytes + 1, *end = (const char *)bytes + size;
    const char *fragment = after_path(vertex, end);
    const char *rest = fragment ? after_path(fragment, end) : NULL;
    if (!rest)
        return LFX_TRUNCATED;
    if (rest != end || *vertex == 0 || *fragment == 0)
        return LFX_MALFORMED;
    descriptor->alpha_transparency = (states & TRANSPARENCY) != 0;
    descriptor->depth_testing = (states & DEPTH_TESTING) != 0;
    descriptor->depth_writing = (states & DEPTH_WRITING) != 0;
    descriptor->draw_both_triangle_sides = (states & BOTH_SIDES) != 0;
    descriptor->vertex_path = vertex;
    descriptor->fragment_path = fragment;
    return LFX_OK;
}
