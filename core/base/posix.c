/* posix.c: system.h for Linux and macOS. */
#include "base/system.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

void lfx_prepare_process(void) {}

static _Thread_local sigset_t blocked_before;
static _Thread_local struct sigaction on_too_large;

void lfx_hold_interruptions(void) {
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &on_too_large);
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &held, &blocked_before);
}

void lfx_release_interruptions(void) {
    pthread_sigmask(SIG_SETMASK, &blocked_before, NULL);
    sigaction(SIGXFSZ, &on_too_large, NULL);
}

bool lfx_is_device(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool lfx_is_held(const char *path) {
    (void)path;
    return false;
}

char *lfx_unresolved_path(lfx_arena *arena, const char *path) {
    (void)arena, (void)path;
    return NULL;
}

char *lfx_lower_case(lfx_arena *arena, lfx_span name) {
    char *lower = lfx_string(arena, name);
    for (char *at = lower; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return lower;
}

/* libuv would name the time, which only a file's owner may do, and teams share caches. */
void lfx_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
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

const char *lfx_words_for(int status) {
    if (status == uv_translate_sys_error(EDQUOT)) /* which libuv has no words for */
        return "the disk quota is used up";
    return status < 0 ? uv_strerror(status) : NULL;
}
#endif
