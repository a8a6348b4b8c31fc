/* system.h: what differs between systems, and libuv has no call for. posix.c and windows.c each
 * have all of it. */
#pragma once
#include "base/text.h"

#if defined(_WIN32)
enum { LFX_IS_WINDOWS = 1, LFX_IGNORES_CASE = 1 };
#elif defined(__APPLE__)
enum { LFX_IS_WINDOWS = 0, LFX_IGNORES_CASE = 1 };
#else
enum { LFX_IS_WINDOWS = 0, LFX_IGNORES_CASE = 0 };
#endif

/* The path to hand to libuv or the C library, valid to the end of the enclosing block. Windows
 * takes a long path only in a special form. */
#ifdef _WIN32
enum { LFX_LONGEST_PATH = 32767 };
const char *lfx_native_path(const char *path, char *buffer);
#define LFX_NATIVE(path) lfx_native_path((path), (char[LFX_LONGEST_PATH]){0})
#else
#define LFX_NATIVE(path) (path)
#endif

/* For `main`: has the streams carry bytes as they are, and a console show UTF-8 and colours. */
void lfx_prepare_process(void);

/* Between these, Ctrl-C waits, and a limit on a file's size is an error like a full disk. */
void lfx_hold_interruptions(void);
void lfx_release_interruptions(void);

/* Whether it is a device or a pipe, which can be written to but not replaced. */
bool lfx_is_device(const char *path);

/* Whether another program has it open in a way that keeps it from being replaced. */
bool lfx_is_held(const char *path);

/* The absolute path, for a file whose links libuv could not resolve. NULL if there is no such. */
char *lfx_unresolved_path(lfx_arena *arena, const char *path);

/* The same for names that differ only in letter case. Only Windows knows that of all scripts. */
char *lfx_lower_case(lfx_arena *arena, lfx_span name);

/* Sets the time of modification to now, if it may. */
void lfx_touch(const char *path);

/* How someone other than this user and root could have written it, or NULL if nobody could. */
const char *lfx_open_to_others(const char *path);

/* For one of libuv's errors, the same in every locale. NULL for a status that is no error. */
const char *lfx_words_for(int status);
