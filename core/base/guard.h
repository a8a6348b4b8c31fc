/* guard.h: how deep code gives up when memory or a stated limit runs out.
 *
 * All memory lives in arenas that the caller owns, so unwinding needs no clean-up. A guard never
 * unwinds through a Lua, glslang or SPIRV-Cross frame: none of them calls code that gives up. */
#pragma once
#include <stdbool.h>

#ifdef __GNUC__
#define LFX_PRINTF(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#else
#define LFX_PRINTF(format_at)
#endif

typedef struct lfx_failure {
    char message[256];
} lfx_failure;

/* Runs `work`. If it gives up, returns false with the reason in `*failure`. Guards nest. */
bool lfx_guard(void (*work)(void *context), void *context, lfx_failure *failure);

/* Says what giving up does on this thread outside any guard. `leave` must not return. */
void lfx_set_last_resort(void (*leave)(void *context, const char *message), void *context);

/* Returns to this thread's innermost guard, or takes its last resort. One of them must exist. */
_Noreturn void lfx_give_up(const char *format, ...) LFX_PRINTF(1);
