#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

/* libuv's words for errors are the same in every locale. */
static const char *last_error(void) {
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

/* Leaves nothing behind if it fails. */
static const char *write_new(char *path, lfx_span bytes) {
    FILE *file = fopen(path, "wbx");
    if (!file && errno == ENOENT) {
        const char *problem = make_parents(path);
        if (problem)
            return problem;
        file = fopen(path, "wbx");
    }
    if (!file)
        return last_error();
    const char *problem = NULL;
    if (bytes.size && fwrite(bytes.data, 1, bytes.size, file) != bytes.size)
        problem = last_error();
    if (fclose(file) != 0 && !problem)
        problem = last_error();
    if (problem)
        remove(path);
    return problem;
}

static const char *replace_all(lfx_saving *files, char **temporaries, uint32_t count,
                               uint32_t *culprit) {
    const char *problem = NULL;
    uint32_t written = 0;
    for (; written < count && !problem; written++) {
        *culprit = written;
        if (lfx_file_kind_of(files[written].path) == LFX_FOLDER)
            problem = "it is a folder";
        else if (files[written].changed)
            problem = write_new(temporaries[written], files[written].bytes);
    }
    for (uint32_t i = 0; i < written; i++) {
        if (files[i].changed && !problem && rename(temporaries[i], files[i].path) != 0) {
            problem = last_error();
            *culprit = i;
        }
        if (files[i].changed && problem)
            remove(temporaries[i]);
    }
    return problem;
}

const char *lfx_save_all(lfx_arena *scratch, lfx_saving *files, uint32_t count, uint32_t *culprit) {
    char **temporaries = LFX_NEW(scratch, char *, count);
    for (uint32_t i = 0; i < count; i++) {
        files[i].changed = !holds(files[i].path, files[i].bytes);
        /* The clock tells apart machines that share a folder and a process id. */
        temporaries[i] = lfx_format(scratch, "%s.%d-%llx.tmp", files[i].path, (int)uv_os_getpid(),
                                    (unsigned long long)uv_hrtime() + i);
    }
    /* A limit on a file's size is then an error like a full disk, not the end of the process. */
    struct sigaction ignore = {.sa_handler = SIG_IGN}, on_too_large;
    sigaction(SIGXFSZ, &ignore, &on_too_large);
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const char *problem = replace_all(files, temporaries, count, culprit);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    sigaction(SIGXFSZ, &on_too_large, NULL);
    return problem;
}

const char *lfx_save(lfx_arena *scratch, const char *path, lfx_span bytes, bool *changed) {
    lfx_saving file = {.path = path, .bytes = bytes};
    uint32_t culprit;
    const char *problem = lfx_save_all(scratch, &file, 1, &culprit);
    *changed = file.changed;
    return problem;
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
