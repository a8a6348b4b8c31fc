#include "base/workers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "base/system.h"

/* glslang recurses once for each term of an expression. */
enum { STACK_SIZE = 64 << 20, PROGRESS_NANOSECONDS = 100 * 1000 * 1000 };

typedef struct crew {
    const lfx_batch *batch;
    atomic_uint next, done;
    atomic_bool failed;
    lfx_failure failure;
    uv_mutex_t mutex;
    uv_cond_t one_ended;
    uint32_t ended;
} crew;

/* A thread that outlives its batch. A project runs thousands of small batches, and a new thread
 * costs more than one of them: the allocator has it adopt the heaps of the threads that ended. */
typedef struct worker {
    struct worker *next_idle;
    uv_sem_t called;
    crew *crew;
    uint32_t number;
    lfx_arena scratch;
} worker;

static struct {
    uv_mutex_t mutex;
    worker *first;
    uv_pid_t process; /* a forked child has none of its parent's threads */
} idle;

static uv_mutex_t shared_mutex;

static void make_mutexes(void) {
    uv_mutex_init(&idle.mutex);
    uv_mutex_init(&shared_mutex);
}

static void lock(uv_mutex_t *mutex) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, make_mutexes);
    uv_mutex_lock(mutex);
}

static void take_tasks(void *context) {
    worker *self = context;
    crew *team = self->crew;
    for (uint32_t index; !team->failed && (index = team->next++) < team->batch->count;) {
        team->batch->task(team->batch->context, index, self->number, &self->scratch);
        lfx_arena_release(&self->scratch);
        team->done++;
    }
}

static void work(worker *self) {
    lfx_failure failure;
    if (!lfx_guard(take_tasks, self, &failure) && !atomic_exchange(&self->crew->failed, true))
        self->crew->failure = failure;
    lfx_arena_release(&self->scratch);
    uv_mutex_lock(&self->crew->mutex);
    self->crew->ended++;
    uv_cond_signal(&self->crew->one_ended);
    uv_mutex_unlock(&self->crew->mutex);
}

static void serve(void *context) {
    worker *self = context;
    for (;;) {
        uv_sem_wait(&self->called);
        work(self);
    }
}

static worker *new_worker(void) {
    /* Windows would commit a stack of a given size at once. The executable reserves it instead. */
    const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, LFX_IS_WINDOWS ? 0 : STACK_SIZE};
    uv_thread_t thread;
    worker *made = calloc(1, sizeof *made);
    if (made && uv_sem_init(&made->called, 0) == 0) {
        if (uv_thread_create_ex(&thread, &options, serve, made) == 0)
            return made;
        uv_sem_destroy(&made->called);
    }
    free(made);
    return NULL;
}

/* Returns NULL if none is idle and no thread can be started. */
static worker *hire(void) {
    lock(&idle.mutex);
    if (idle.process != uv_os_getpid())
        idle.first = NULL;
    idle.process = uv_os_getpid();
    worker *found = idle.first;
    if (found)
        idle.first = found->next_idle;
    uv_mutex_unlock(&idle.mutex);
    return found ? found : new_worker();
}

static void dismiss(worker *done) {
    lock(&idle.mutex);
    done->next_idle = idle.first;
    idle.first = done;
    uv_mutex_unlock(&idle.mutex);
}

static void await(crew *team, uint32_t started) {
    const lfx_batch *batch = team->batch;
    uv_mutex_lock(&team->mutex);
    while (team->ended < started)
        if (uv_cond_timedwait(&team->one_ended, &team->mutex, PROGRESS_NANOSECONDS) &&
            batch->progress)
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
    if (uv_mutex_init(&team.mutex) != 0 || uv_cond_init(&team.one_ended) != 0)
        lfx_give_up("out of memory");
    worker *workers[LFX_MAX_THREADS];
    uint32_t started = 0;
    for (; started < wanted && (workers[started] = hire()); started++) {
        workers[started]->crew = &team;
        workers[started]->number = started;
        uv_sem_post(&workers[started]->called);
    }
    await(&team, started);
    for (uint32_t i = started; i > 0; i--)
        dismiss(workers[i - 1]);
    uv_cond_destroy(&team.one_ended);
    uv_mutex_destroy(&team.mutex);

    if (!started)
        lfx_give_up("cannot start a worker thread: out of memory or threads");
    if (team.failed)
        lfx_give_up("%s", team.failure.message);
}

typedef struct ranges {
    uint32_t count;
    void *context;
    lfx_range_task *task;
} ranges;

static void run_range(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    const ranges *all = context;
    const uint32_t first = index * LFX_ITEMS_A_RANGE, full = first + LFX_ITEMS_A_RANGE;
    all->task(all->context, first, full < all->count ? full : all->count, scratch);
}

void lfx_run_ranges(uint32_t count, uint32_t threads, void *context, lfx_range_task *task,
                    lfx_arena *scratch) {
    const uint32_t tasks = (count + LFX_ITEMS_A_RANGE - 1) / LFX_ITEMS_A_RANGE;
    ranges all = {count, context, task};
    if (tasks == 1)
        task(context, 0, count, scratch);
    else
        lfx_run_batch(&(lfx_batch){tasks, threads, &all, .task = run_range});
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

void lfx_locked(void (*locked_work)(void *context), void *context) {
    lfx_failure failure;
    lock(&shared_mutex);
    bool finished = lfx_guard(locked_work, context, &failure);
    uv_mutex_unlock(&shared_mutex);
    if (!finished)
        lfx_give_up("%s", failure.message);
}
