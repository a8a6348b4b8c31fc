#include "base/workers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

/* glslang recurses once for each term of an expression. */
enum { STACK_SIZE = 64 << 20, PROGRESS_NANOSECONDS = 100 * 1000 * 1000 };

typedef struct crew {
    const lfx_batch *batch;
    atomic_uint next, done;
    atomic_bool failed;
    lfx_failure failure;
    uv_mutex_t mutex;
    uv_cond_t idle;
    uint32_t ended;
} crew;

typedef struct worker {
    crew *crew;
    uv_thread_t thread;
    uint32_t number;
    lfx_arena scratch;
} worker;

static void take_tasks(void *context) {
    worker *self = context;
    crew *team = self->crew;
    for (uint32_t index; !team->failed && (index = team->next++) < team->batch->count;) {
        team->batch->task(team->batch->context, index, self->number, &self->scratch);
        lfx_arena_release(&self->scratch);
        team->done++;
    }
}

static void work(void *context) {
    worker *self = context;
    lfx_failure failure;
    if (!lfx_guard(take_tasks, self, &failure) && !atomic_exchange(&self->crew->failed, true))
        self->crew->failure = failure;
    lfx_arena_release(&self->scratch);
    uv_mutex_lock(&self->crew->mutex);
    self->crew->ended++;
    uv_cond_signal(&self->crew->idle);
    uv_mutex_unlock(&self->crew->mutex);
}

static void await(crew *team, uint32_t started) {
    const lfx_batch *batch = team->batch;
    uv_mutex_lock(&team->mutex);
    while (team->ended < started)
        if (uv_cond_timedwait(&team->idle, &team->mutex, PROGRESS_NANOSECONDS) && batch->progress)
            batch->progress(batch->listener, team->done, batch->count);
    uv_mutex_unlock(&team->mutex);
}

void lfx_run_batch(const lfx_batch *batch) {
    uint32_t wanted = batch->threads ? batch->threads : lfx_core_count();
    wanted = wanted < batch->count ? wanted : batch->count;
    wanted = wanted < LFX_MAX_THREADS ? wanted : LFX_MAX_THREADS;
    if (!wanted)
        return;

    crew team = {.batch = batch};
    if (uv_mutex_init(&team.mutex) != 0 || uv_cond_init(&team.idle) != 0)
        lfx_give_up("out of memory");
    worker workers[LFX_MAX_THREADS];
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_SIZE};
    uint32_t started = 0;
    for (; started < wanted; started++) {
        workers[started] = (worker){.crew = &team, .number = started};
        if (uv_thread_create_ex(&workers[started].thread, &options, work, &workers[started]) != 0)
            break;
    }
    await(&team, started);
    for (uint32_t i = 0; i < started; i++)
        uv_thread_join(&workers[i].thread);
    uv_cond_destroy(&team.idle);
    uv_mutex_destroy(&team.mutex);

    if (!started)
        lfx_give_up("cannot start a worker thread: out of memory or threads");
    if (team.failed)
        lfx_give_up("%s", team.failure.message);
}

struct lfx_errand {
    uv_thread_t thread;
};

lfx_errand *lfx_errand_start(void (*errand_work)(void *context), void *context) {
    lfx_errand *errand = malloc(sizeof *errand);
    if (errand && uv_thread_create(&errand->thread, errand_work, context) == 0)
        return errand;
    free(errand);
    return NULL;
}

void lfx_errand_join(lfx_errand *errand) {
    uv_thread_join(&errand->thread);
    free(errand);
}

uint32_t lfx_core_count(void) {
    return uv_available_parallelism();
}

static uv_mutex_t shared_mutex;

static void make_shared_mutex(void) {
    uv_mutex_init(&shared_mutex);
}

void lfx_locked(void (*locked_work)(void *context), void *context) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, make_shared_mutex);
    lfx_failure failure;
    uv_mutex_lock(&shared_mutex);
    bool finished = lfx_guard(locked_work, context, &failure);
    uv_mutex_unlock(&shared_mutex);
    if (!finished)
        lfx_give_up("%s", failure.message);
}
