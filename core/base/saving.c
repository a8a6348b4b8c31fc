#include "base/saving.h"

#include <string.h>
#include <uv.h>

#include "base/paths.h"

enum { MOST_LINKS = 40 };
/* Virus scanners open each new file for a moment, and a game may be loading the old one. */
enum { HELD_TRIES = 40, HELD_MILLISECONDS = 50 };

/* A path in the same folder as `path`. */
static const char *beside(lfx_arena *arena, const char *path, const char *name) {
    return lfx_format(arena, "%.*s%s", (int)lfx_folder_length(path), path, name);
}

const char *lfx_follow_links(lfx_arena *arena, const char *path) {
    for (int links = 0; links < MOST_LINKS; links++) {
        const char *target = lfx_link_target(arena, path);
        if (!target)
            return path;
        path = lfx_is_rooted(target) ? target : beside(arena, path, target);
    }
    return NULL;
}

static int finish(uv_fs_t *request, int status) {
    uv_fs_req_cleanup(request);
    return status;
}

static int make_folder(const char *path) {
    uv_fs_t request;
    const int status = finish(&request, uv_fs_mkdir(NULL, &request, LFX_NATIVE(path), 0777, NULL));
    const lfx_file_kind there = status < 0 ? lfx_file_kind_of(path) : LFX_FOLDER;
    return there == LFX_PLAIN_FILE                      ? UV_ENOTDIR
           : there == LFX_FOLDER || status == UV_EEXIST ? 0
                                                        : status;
}

/* From the end, since the start may be a drive or a server, which is no folder to be made. */
static int make_parents(char *path) {
    const size_t length = lfx_folder_length(path);
    if (length < 2)
        return 0;
    const char separator = path[length - 1];
    path[length - 1] = '\0';
    int status = make_folder(path);
    if (status == UV_ENOENT && (status = make_parents(path)) == 0)
        status = make_folder(path);
    path[length - 1] = separator;
    return status;
}

const char *lfx_remove(const char *path) {
    uv_fs_t request;
    const char *native = LFX_NATIVE(path);
    int status = finish(&request, uv_fs_unlink(NULL, &request, native, NULL));
    if (status != 0 && status != UV_ENOENT && lfx_file_kind_of(path) == LFX_FOLDER)
        status = finish(&request, uv_fs_rmdir(NULL, &request, native, NULL));
    return lfx_words_for(status);
}

static int move(const char *from, const char *to) {
    uv_fs_t request;
    return finish(&request, uv_fs_rename(NULL, &request, LFX_NATIVE(from), LFX_NATIVE(to), NULL));
}

const char *lfx_rename(const char *from, const char *to) {
    return lfx_words_for(move(from, to));
}

const char *lfx_make_temporary(lfx_arena *arena, lfx_file_kind kind) {
    char folder[4096];
    if (uv_os_tmpdir(folder, &(size_t){sizeof folder}) != 0)
        return NULL;
    char *path = lfx_own_path(arena, lfx_format(arena, "%s/luafx-XXXXXX", folder));
    uv_fs_t request;
    const int made =
        (kind == LFX_FOLDER ? uv_fs_mkdtemp : uv_fs_mkstemp)(NULL, &request, path, NULL);
    if (made >= 0)
        memcpy(path, request.path, strlen(path) + 1);
    if (made >= 0 && kind != LFX_FOLDER)
        lfx_close_file(made);
    return finish(&request, made) >= 0 ? path : NULL;
}

/* One file on its way. */
typedef struct job {
    lfx_saving *file;
    const char *destination;
    char *temporary;   /* NULL for a device or a pipe, which is written as it is */
    const char *spare; /* where Windows may have to put the old file */
} job;

static int write_and_close(int file, lfx_span bytes, bool flush) {
    if (file < 0)
        return file;
    int status = lfx_transfer(file, true, &bytes);
    if (status == 0 && flush) {
        uv_fs_t request;
        status = finish(&request, uv_fs_fsync(NULL, &request, file, NULL));
        if (status == UV_EINVAL || status == UV_ENOTSUP) /* as on some network file systems */
            status = 0;
    }
    const int closing = lfx_close_file(file);
    return status ? status : closing;
}

static int write_temporary(const job *j, bool flush) {
    const int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL;
    int file = lfx_open_file(j->temporary, flags);
    if (file == UV_ENOENT && (file = make_parents(j->temporary)) == 0)
        file = lfx_open_file(j->temporary, flags);
    return write_and_close(file, j->file->bytes, flush);
}

static int await_release(const char *path) {
    for (int tries = 0; lfx_is_held(path); tries++) {
        if (tries == HELD_TRIES)
            return UV_EBUSY;
        uv_sleep(HELD_MILLISECONDS);
    }
    return 0;
}

/* On Windows a file that is open, mapped or read-only cannot be overwritten, but it can step aside.
 * If it then cannot be removed, a later build sweeps it up. */
static int replace_file_in_use(const job *j) {
    const bool has_stepped_aside = move(j->destination, j->spare) == 0;
    const int status = move(j->temporary, j->destination);
    if (has_stepped_aside && (status == 0 || move(j->spare, j->destination) != 0))
        lfx_remove(j->spare);
    return status;
}

/* Other builds may be replacing the same file, and one that has saved the same bytes will do. */
static int replace(const job *j) {
    int status = move(j->temporary, j->destination);
    for (int tries = 0; LFX_IS_WINDOWS && status != 0 && tries < HELD_TRIES; tries++) {
        if (lfx_file_holds(j->destination, j->file->bytes)) {
            lfx_remove(j->temporary);
            return 0;
        }
        uv_sleep(tries ? HELD_MILLISECONDS : 0);
        status = replace_file_in_use(j);
    }
    return status;
}

static const char *put_in_place(const job *j) {
    if (!j->temporary) {
        const int device = lfx_open_file(j->destination, UV_FS_O_WRONLY | UV_FS_O_APPEND);
        return lfx_words_for(write_and_close(device, j->file->bytes, false));
    }
    return lfx_words_for(replace(j));
}

static const char *replace_all(const job *jobs, uint32_t count, bool are_outputs,
                               uint32_t *culprit) {
    const char *problem = NULL;
    uint32_t written = 0;
    for (; written < count && !problem; written++) {
        const job *j = &jobs[ *culprit = written];
        if (!j->destination)
            problem = "it is a link that leads in a circle";
        else if (lfx_file_kind_of(j->destination) == LFX_FOLDER)
            problem = "it is a folder";
        else if (j->file->changed && j->temporary)
            problem = lfx_words_for(write_temporary(j, are_outputs));
    }
    for (uint32_t i = 0; are_outputs && i < count && !problem; i++)
        if (jobs[i].file->changed && jobs[i].temporary)
            problem = lfx_words_for(await_release(jobs[ *culprit = i].destination));
    for (uint32_t i = 0; i < written; i++) {
        if (jobs[i].file->changed && !problem && (problem = put_in_place(&jobs[i])))
            *culprit = i;
        if (jobs[i].file->changed && problem && jobs[i].temporary)
            lfx_remove(jobs[i].temporary);
    }
    return problem;
}

/* The clock tells apart machines that share a folder and a process id. */
static char *temporary_beside(lfx_arena *scratch, const char *path, uint64_t number) {
    return lfx_format(scratch, "%.*s.luafx-%d-%llx-%llu.tmp", (int)lfx_folder_length(path), path,
                      (int)uv_os_getpid(), (unsigned long long)uv_hrtime(),
                      (unsigned long long)number);
}

static job plan(lfx_arena *scratch, lfx_saving *file, bool is_output, uint32_t index) {
    job j = {.file = file, .destination = file->path};
    file->changed = !lfx_file_holds(file->path, file->bytes);
    if (is_output && lfx_is_device(file->path))
        return j;
    if (is_output && !(j.destination = lfx_follow_links(scratch, file->path)))
        return j;
    j.temporary = temporary_beside(scratch, j.destination, 2 * (uint64_t)index);
    j.spare = temporary_beside(scratch, j.destination, 2 * (uint64_t)index + 1);
    return j;
}

static const char *save(lfx_arena *scratch, lfx_saving *files, uint32_t count, bool are_outputs,
                        uint32_t *culprit) {
    job *jobs = LFX_NEW(scratch, job, count);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = plan(scratch, &files[i], are_outputs, i);
    lfx_hold_interruptions();
    const char *problem = replace_all(jobs, count, are_outputs, culprit);
    lfx_release_interruptions();
    return problem;
}

const char *lfx_save_all(lfx_arena *scratch, lfx_saving *files, uint32_t count, uint32_t *culprit) {
    return save(scratch, files, count, true, culprit);
}

const char *lfx_save(lfx_arena *scratch, const char *path, lfx_span bytes, bool *changed) {
    lfx_saving file = {.path = path, .bytes = bytes};
    uint32_t culprit;
    const char *problem = save(scratch, &file, 1, false, &culprit);
    *changed = file.changed;
    return problem;
}

const char *lfx_make_link(lfx_arena *scratch, const char *path, const char *target) {
    /* On Windows a junction needs no privilege, as a symbolic link does. */
    const int flags = lfx_file_kind_of(target) == LFX_FOLDER ? UV_FS_SYMLINK_JUNCTION : 0;
    uv_fs_t request;
    int status = make_parents(lfx_string(scratch, lfx_span_of(path)));
    if (status == 0)
        status =
            finish(&request, uv_fs_symlink(NULL, &request, target, LFX_NATIVE(path), flags, NULL));
    if (status == 0 && !lfx_link_target(scratch, path))
        status = UV_ENOTSUP;
    return status == UV_EEXIST ? NULL : lfx_words_for(status);
}
