#include "base/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

enum { POLL_NANOSECONDS = 100 * 1000 * 1000 };

struct lfx_watchdog {
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t wake;
    bool stopped;
    clockid_t clock;
    double deadline;
    void (*bark)(const void *context);
    const void *context;
};

static double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double lfx_wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double lfx_thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

bool lfx_executable_path(char *buffer, size_t capacity) {
    return uv_exepath(buffer, &capacity) == 0;
}

bool lfx_is_terminal(int descriptor) {
    return uv_guess_handle(descriptor) == UV_TTY;
}

static void watch(void *context) {
    lfx_watchdog *dog = context;
    uv_mutex_lock(&dog->mutex);
    while (!dog->stopped && seconds_on(dog->clock) < dog->deadline)
        uv_cond_timedwait(&dog->wake, &dog->mutex, POLL_NANOSECONDS);
    if (!dog->stopped)
        dog->bark(dog->context);
    uv_mutex_unlock(&dog->mutex);
}

lfx_watchdog *lfx_watchdog_start(double seconds, void (*bark)(const void *context),
                                 const void *context) {
    lfx_watchdog *dog = malloc(sizeof *dog);
    if (!dog)
        return NULL;
    *dog = (lfx_watchdog){
        .deadline = lfx_thread_seconds() + seconds, .bark = bark, .context = context};
    if (pthread_getcpuclockid(pthread_self(), &dog->clock) == 0 &&
        uv_mutex_init(&dog->mutex) == 0 && uv_cond_init(&dog->wake) == 0 &&
        uv_thread_create(&dog->thread, watch, dog) == 0)
        return dog;
    free(dog);
    return NULL;
}

void lfx_watchdog_stop(lfx_watchdog *watchdog) {
    uv_mutex_lock(&watchdog->mutex);
    watchdog->stopped = true;
    uv_cond_signal(&watchdog->wake);
    uv_mutex_unlock(&watchdog->mutex);
    uv_thread_join(&watchdog->thread);
    uv_cond_destroy(&watchdog->wake);
    uv_mutex_destroy(&watchdog->mutex);
    free(watchdog);
}
