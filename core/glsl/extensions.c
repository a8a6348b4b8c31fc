#include "glsl/extensions.h"

#include <stdio.h>

#include "compile/libraries.h"

lfx_version lfx_raised_version(lfx_version source) {
    uint16_t least = source.es ? 310 : 450;
    return (lfx_version){.number = source.number > least ? source.number : least, .es = source.es};
}

bool lfx_has_extension(const char *name, lfx_version version) {
    char question[256];
    version = lfx_raised_version(version);
    int length = snprintf(question, sizeof question, "#version %d%s\n#ifndef %s\n#error\n#endif\n",
                          version.number, version.es ? " es" : "", name);
    return length < (int)sizeof question && lfx_glslang_preprocesses(question);
}
