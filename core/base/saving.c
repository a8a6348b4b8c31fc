#include "base/saving.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_LINKS = 40 };

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *lfx_follow_links(lfx_arena *arena, const char *path) {
    char target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        const int length = (int)readlink(path, target, sizeof target);
        if (length <= 0)
            return path;
        path = lfx_format(arena, "%.*s%.*s", target[0] == '/' ? 0 : folder_length(path), path,
                          length, target);
    }
    return NULL;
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
            return lfx_last_error();
    }
    return NULL;
}

/* One file on its way. */
typedef struct job {
    lfx_saving *file;
    const char *destination;
    char *temporary; /* NULL for a device or a pipe, which is written as it is */
} job;

static const char *write_and_close(FILE *file, lfx_span bytes, bool flush) {
    const char *problem = NULL;
    if ((bytes.size && fwrite(bytes.data, 1, bytes.size, file) != bytes.size) || fflush(file) != 0)
        problem = lfx_last_error();
    /* Some network file systems cannot flush. */
    if (!problem && flush && fsync(fileno(file)) != 0 && errno != EINVAL && errno != ENOTSUP)
        problem = lfx_last_error();
    if (fclose(file) != 0 && !problem)
        problem = lfx_last_error();
    return problem;
}

static const char *write_temporary(const job *j, bool flush) {
    FILE *file = fopen(j->temporary, "wbx");
    if (!file && errno == ENOENT) {
        const char *problem = make_parents(j->temporary);
        if (problem)
            return problem;
        file = fopen(j->temporary, "wbx");
    }
    return file ? write_and_close(file, j->file->bytes, flush) : lfx_last_error();
}

static const char *put_in_place(const job *j) {
    if (j->temporary)
        return rename(j->temporary, j->destination) == 0 ? NULL : lfx_last_error();
    FILE *device = fopen(j->destination, "ab");
    return device ? write_and_close(device, j->file->bytes, false) : lfx_last_error();
}

static const char *replace_all(const job *jobs, uint32_t count, bool flush, uint32_t *culprit) {
    const char *problem = NULL;
    uint32_t written = 0;
    for (; written < count && !problem; written++) {
        const job *j = &jobs[ *culprit = written];
        if (!j->destination)
            problem = "it is a link that leads in a circle";
        else if (lfx_file_kind_of(j->destination) == LFX_FOLDER)
            problem = "it is a folder";
        else if (j->file->changed && j->temporary)
            problem = write_temporary(j, flush);
    }
    for (uint32_t i = 0; i < written; i++) {
        if (jobs[i].file->changed && !problem && (problem = put_in_place(&jobs[i])))
            *culprit = i;
        if (jobs[i].file->changed && problem && jobs[i].temporary)
            remove(jobs[i].temporary);
    }
    return problem;
}

static job plan(lfx_arena *scratch, lfx_saving *file, bool is_output, uint32_t index) {
    struct stat status;
    job j = {.file = file, .destination = file->path};
    file->changed = !holds(file->path, file->bytes);
    if (is_output && stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))
        return j;
    if (is_output && !(j.destination = lfx_follow_links(scratch, file->path)))
        return j;
    /* The clock tells apart machines that share a folder and a process id. */
    j.temporary =
        lfx_format(scratch, "%.*s.luafx-%d-%llx-%u.tmp", folder_length(j.destination),
                   j.destination, (int)uv_os_getpid(), (unsigned long long)uv_hrtime(), index);
    return j;
}

static const char *save(lfx_arena *scratch, lfx_saving *files, uint32_t count, bool are_outputs,
                        uint32_t *culprit) {
    job *jobs = LFX_NEW(scratch, job, count);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = plan(scratch, &files[i], are_outputs, i);
    /* A limit on a file's size is then an error like a full disk, not the end of the process. */
    struct sigaction ignore = {.sa_handler = SIG_IGN}, on_too_large;
    sigaction(SIGXFSZ, &ignore, &on_too_large);
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const char *problem = replace_all(jobs, count, are_outputs, culprit);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    sigaction(SIGXFSZ, &on_too_large, NULL);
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
    const char *problem = make_parents(lfx_string(scratch, lfx_span_of(path)));
    if (!problem && symlink(target, path) != 0 && errno != EEXIST)
        problem = lfx_last_error();
    return problem;
}
