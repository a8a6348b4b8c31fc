/* children.h: runs other programs side by side, with no shell, and lends them a temporary folder.
 *
 * While a set of children is open, Ctrl-C and its like only cut the wait short. They take effect
 * when it is closed, so no program and no file is left behind. Use one set at a time.
 * A call that can fail returns NULL for success, or the reason as a static string. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { LFX_MAX_CHILDREN = 256 };

typedef struct lfx_children lfx_children;

typedef struct lfx_child_ending {
    uint32_t seat;
    int64_t status;
    int signal; /* 0 unless one ended it */
} lfx_child_ending;

typedef enum lfx_children_event {
    LFX_CHILD_ENDED,
    LFX_CHILDREN_RUN_ON,
    LFX_CHILDREN_INTERRUPTED
} lfx_children_event;

const char *lfx_children_open(lfx_children **children);
/* Kills those that still run, and removes the folder with all that is in it. */
void lfx_children_close(lfx_children *children);

/* Only this user can enter it. */
const char *lfx_children_folder(const lfx_children *children);

/* Whether a child was started there, and no wait has yet told of its ending. */
bool lfx_child_is_seated(const lfx_children *children, uint32_t seat);

/* `seat` is a free one below LFX_MAX_CHILDREN. `words` end with NULL, and the first is a path, or a
 * name to look for in PATH. The child reads nothing, and its two streams go to the two files. */
const char *lfx_child_start(lfx_children *children, uint32_t seat, char **words,
                            const char *out_path, const char *error_path);

/* Except on Windows, this kills what the child has started too. A wait then tells of its ending. */
void lfx_child_kill(lfx_children *children, uint32_t seat);

/* Returns when a child has ended, or after `seconds`. */
lfx_children_event lfx_children_wait(lfx_children *children, double seconds,
                                     lfx_child_ending *ending);
