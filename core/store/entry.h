/* entry.h: one file of a cache: a checksum, a size, and lz4 data.
 * The checksum covers the key too, so a file under the wrong name is damaged like any other. */
#pragma once
#include "base/text.h"

/* Returns false if the file is absent or damaged. Reading an entry marks it as recently used. */
bool lfx_entry_read(lfx_arena *arena, const char *path, lfx_span key, lfx_span *content);

/* Returns NULL, or the reason that it failed. */
const char *lfx_entry_write(lfx_arena *scratch, const char *path, lfx_span key, lfx_span content);
