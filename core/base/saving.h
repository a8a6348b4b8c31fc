/* saving.h: writes files so that each is always whole: under a temporary name, and then renamed.
 * Missing folders are made. A file that already holds the bytes is left untouched.
 * A call that can fail returns NULL for success, or the reason as a static string. */
#pragma once
#include "base/files.h"

/* For luafx's own files, which a power cut may take. A link at `path` is replaced. */
const char *lfx_save(lfx_arena *scratch, const char *path, lfx_span bytes, bool *changed);

typedef struct lfx_saving {
    const char *path;
    lfx_span bytes;
    bool changed; /* filled in */
} lfx_saving;

/* For outputs. Links and devices are written through. No file is replaced until all are on the
 * disk, and Ctrl-C waits for the last. On failure, `*culprit` is the index of the file at fault. */
const char *lfx_save_all(lfx_arena *scratch, lfx_saving *files, uint32_t count, uint32_t *culprit);

/* Where the links at the end of a path lead, even if nothing is there. NULL for a circle. */
const char *lfx_follow_links(lfx_arena *arena, const char *path);

/* Removes a file, a link or an empty folder. */
const char *lfx_remove(const char *path);

/* Replaces what is at `to`. */
const char *lfx_rename(const char *from, const char *to);

/* Makes an empty file or folder in the system's temporary folder. NULL if it cannot. */
const char *lfx_make_temporary(lfx_arena *arena, lfx_file_kind kind);

/* Leaves alone whatever is at `path` already. */
const char *lfx_make_link(lfx_arena *scratch, const char *path, const char *target);
