/* files.h: reading and listing files.
 * A call that can fail returns NULL for success, or the reason as a static string. */
#pragma once
#include "base/system.h"

enum { LFX_MAX_TEXT_FILE_SIZE = 16 << 20 };

typedef enum lfx_file_kind { LFX_NO_FILE, LFX_PLAIN_FILE, LFX_FOLDER } lfx_file_kind;

typedef LFX_VEC(const char *) lfx_names;

/* Follows links. Devices and pipes count as no file, since reading one may never end. */
lfx_file_kind lfx_file_kind_of(const char *path);

/* The absolute path with links resolved, or NULL if there is no such file. */
const char *lfx_real_path(lfx_arena *arena, const char *path);

/* What a link says, or NULL if the path is none. */
const char *lfx_link_target(lfx_arena *arena, const char *path);

const char *lfx_read_bytes(lfx_arena *arena, const char *path, lfx_span *bytes);

/* Every text input comes through here. Drops a UTF-8 byte-order mark, turns CRLF and CR into LF,
 * and refuses UTF-16 and binary data. A NUL follows the text. */
const char *lfx_read_text(lfx_arena *arena, const char *path, lfx_span *text);

bool lfx_file_holds(const char *path, lfx_span bytes);

/* The names are in the order of their bytes, on every system. */
const char *lfx_list_folder(lfx_arena *arena, const char *path, lfx_names *names);

/* `*modified` is in seconds since 1970. Returns false for anything but a plain file. */
bool lfx_file_details(const char *path, uint64_t *size, double *modified);

/* The same for all the paths to one file. Returns false if there is none. */
bool lfx_file_identity(const char *path, uint64_t identity[2]);

/* For saving.c. These take libuv's flags, and return a file or 0, or else one of its errors. */
int lfx_open_file(const char *path, int flags);
int lfx_close_file(int file);
/* Reads into the bytes, or writes them, and cuts `*bytes` down to what was done. */
int lfx_transfer(int file, bool writes, lfx_span *bytes);
