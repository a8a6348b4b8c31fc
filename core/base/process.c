#include "base/process.h"

#include <stdlib.h>
#include <uv.h>

enum { POLL_NANOSECONDS = 100 * 1000 * 1000 };

struct lfx_watchdog {
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t wake;
    bool stopped;
    double deadline, wall_deadline;
    void (*bark)(const void *context);
    const void *context;
};

double lfx_wall_seconds(void) {
    return (double)uv_hrtime() * 1e-9;
}

double lfx_processor_seconds(void) {
    uv_rusage_t used = {0};
    uv_getrusage(&used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6;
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
    while (!dog->stopped &&
           (lfx_wall_seconds() < dog->wall_deadline || lfx_processor_seconds() < dog->deadline))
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
    *dog = (lfx_watchdog){.deadline = lfx_processor_seconds() + seconds,
                          .wall_deadline = lfx_wall_seconds() + seconds,
                          .bark = bark,
                          .context = context};
    if (uv_mutex_init(&dog->mutex) == 0 && uv_cond_init(&dog->wake) == 0 &&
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
