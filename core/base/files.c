#include "base/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

/* libuv's words for errors are the same in every locale. */
static const char *last_error(void) {
    return uv_strerror(uv_translate_sys_error(errno));
}

lfx_file_kind lfx_file_kind_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return LFX_NO_FILE;
    if (S_ISDIR(status.st_mode))
        return LFX_FOLDER;
    return S_ISREG(status.st_mode) ? LFX_PLAIN_FILE : LFX_NO_FILE;
}

const char *lfx_real_path(lfx_arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? lfx_string(arena, lfx_span_of(real)) : NULL;
}

static const char *read_file(lfx_arena *arena, const char *path, size_t limit, lfx_span *bytes) {
    struct stat status;
    if (stat(path, &status) != 0)
        return last_error();
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file";
    size_t size = (size_t)status.st_size;
    if (size > limit)
        return "it is larger than the limit of 16 MB for a text file";
    char *data = lfx_alloc(arena, size + 1);
    FILE *file = fopen(path, "rb");
    if (!file)
        return last_error();
    *bytes = (lfx_span){data, fread(data, 1, size, file)};
    const char *problem = ferror(file) ? last_error() : NULL;
    fclose(file);
    return problem;
}

const char *lfx_read_bytes(lfx_arena *arena, const char *path, lfx_span *bytes) {
    return read_file(arena, path, SIZE_MAX, bytes);
}

const char *lfx_read_text(lfx_arena *arena, const char *path, lfx_span *text) {
    lfx_span bytes = {"", 0};
    const char *problem = read_file(arena, path, LFX_MAX_TEXT_FILE_SIZE, &bytes);
    if (problem)
        return problem;
    if (lfx_starts_with(bytes.data, "\xFF\xFE") || lfx_starts_with(bytes.data, "\xFE\xFF"))
        return "it is saved as UTF-16; save it as UTF-8";
    if (memchr(bytes.data, 0, bytes.size))
        return "it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text";
    const char *from = bytes.data + (lfx_starts_with(bytes.data, "\xEF\xBB\xBF") ? 3 : 0);
    char *to = (char *)bytes.data;
    for (; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    *to = '\0';
    *text = (lfx_span){bytes.data, (size_t)(to - bytes.data)};
    return NULL;
}

typedef struct listing {
    uv_fs_t request;
    lfx_arena *arena;
    lfx_names *names;
} listing;

static void copy_names(void *context) {
    listing *list = context;
    for (uv_dirent_t entry; uv_fs_scandir_next(&list->request, &entry) == 0;)
        LFX_PUSH(list->arena, *list->names, lfx_string(list->arena, lfx_span_of(entry.name)));
}

const char *lfx_list_folder(lfx_arena *arena, const char *path, lfx_names *names) {
    listing list = {.arena = arena, .names = names};
    lfx_failure failure;
    int status = uv_fs_scandir(NULL, &list.request, path, 0, NULL);
    if (status >= 0 && !lfx_guard(copy_names, &list, &failure))
        status = UV_ENOMEM;
    uv_fs_req_cleanup(&list.request);
    return status < 0 ? uv_strerror(status) : NULL;
}

static bool holds(const char *path, lfx_span bytes) {
    struct stat status;
    if (stat(path, &status) != 0 || (size_t)status.st_size != bytes.size)
        return false;
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char block[1 << 15];
    size_t same = 0, got;
    while ((got = fread(block, 1, sizeof block, file)) > 0 && got <= bytes.size - same &&
           memcmp(block, bytes.data + same, got) == 0)
        same += got;
    fclose(file);
    return same == bytes.size;
}

static const char *make_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return last_error();
    }
    return NULL;
}

const char *lfx_save(lfx_arena *scratch, const char *path, lfx_span bytes, bool *changed) {
    *changed = !holds(path, bytes);
    if (!*changed)
        return NULL;
    /* The clock tells apart machines that share a folder and a process id. */
    char *temporary = lfx_format(scratch, "%s.%d-%llx.tmp", path, (int)uv_os_getpid(),
                                 (unsigned long long)uv_hrtime());
    const char *problem = make_parents(temporary);
    if (problem)
        return problem;
    FILE *file = fopen(temporary, "wbx");
    if (!file)
        return last_error();
    if (bytes.size && fwrite(bytes.data, 1, bytes.size, file) != bytes.size)
        problem = last_error();
    if (fclose(file) != 0 && !problem)
        problem = last_error();
    if (!problem && rename(temporary, path) != 0)
        problem = last_error();
    if (problem)
        remove(temporary);
    return problem;
}
