#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

/* libuv's words for errors are the same in every locale. */
const char *lfx_last_error(void) {
    if (errno == EDQUOT) /* which it has no words for */
        return "the disk quota is used up";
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
        return lfx_last_error();
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file";
    size_t size = (size_t)status.st_size;
    if (size > limit)
        return "it is larger than the limit of 16 MB for a text file";
    char *data = lfx_alloc(arena, size + 1);
    FILE *file = fopen(path, "rb");
    if (!file)
        return lfx_last_error();
    *bytes = (lfx_span){data, fread(data, 1, size, file)};
    const char *problem = ferror(file) ? lfx_last_error() : NULL;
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

bool lfx_file_details(const char *path, uint64_t *size, double *modified) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *size = (uint64_t)status.st_size;
    *modified = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
    return true;
}

void lfx_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool lfx_file_identity(const char *path, uint64_t identity[2]) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    identity[0] = status.st_dev;
    identity[1] = status.st_ino;
    return true;
}

static bool is_trusted_user(uid_t user) {
    const char *before_sudo = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
    return user == 0 || user == geteuid() ||
           (before_sudo && user == strtoul(before_sudo, NULL, 10));
}

const char *lfx_open_to_others(const char *path) {
    struct stat link, status;
    if (lstat(path, &link) != 0 || stat(path, &status) != 0)
        return NULL;
    if (!is_trusted_user(link.st_uid) || !is_trusted_user(status.st_uid))
        return "belongs to another user";
    return status.st_mode & S_IWOTH ? "can be written by every user" : NULL;
}
