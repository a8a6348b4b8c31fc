/* libraries.h: glslang, where its C interface falls short.
 * Every call is thread-safe, and no exception gets out. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/luafx.h"
#include "spirv/names.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both are from malloc, and either may be NULL. */
typedef struct lfx_library_result {
    uint32_t *words; /* NULL after a failure */
    size_t count;
    char *log; /* NULL after a failure means that memory ran out */
} lfx_library_result;

/* Of the library that is running: 12003004 for 12.3.4. */
unsigned lfx_glslang_version(void);

typedef enum lfx_front_end { LFX_FOR_GLSL, LFX_FOR_HLSL, LFX_FOR_LEGACY_HLSL } lfx_front_end;

/* `vulkan` is the minor version of Vulkan: 0 to 3. */
lfx_library_result lfx_glslang_compile(const char *text, lfx_front_end front_end, lfx_stage stage,
                                       uint32_t vulkan, bool with_lines);
bool lfx_glslang_preprocesses(const char *text);
/* Checks GLSL by OpenGL's rules. Gives the errors, or "", from malloc; NULL if memory ran out. */
char *lfx_glslang_check(const char *text, lfx_stage stage);

#ifdef __cplusplus
}
#endif
