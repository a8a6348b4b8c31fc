/* watcher.h: sleeps until something happens in one of some folders. */
#pragma once
#include "base/files.h"

typedef struct lfx_watcher lfx_watcher;

/* Folders are watched and not files, because many editors save by renaming. Subfolders are not
 * included. One that the system refuses to watch is left out. Returns NULL if it cannot start. */
lfx_watcher *lfx_watcher_start(lfx_names folders);

/* Returns whether anything has happened since the last call, waiting at most `seconds` for it. */
bool lfx_watcher_wait(lfx_watcher *watcher, double seconds);

void lfx_watcher_stop(lfx_watcher *watcher);
